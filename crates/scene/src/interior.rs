//! What fills an object, or the air.

use kinora_base::{Content, DAffine3, Rgb};
use kinora_field::Pigment;

/// An `interior`.
#[derive(Clone, Debug, Content)]
pub struct Interior {
    /// The index of refraction. It is `None` until written, because dispersion counts only with an ior.
    pub ior: Option<f32>,
    /// The ratio of the ior for violet light to that for red.
    pub dispersion: f32,
    /// The number of bands that dispersed light is split into.
    pub dispersion_samples: u32,
    /// The exponent of faked caustics: 45 times what an `interior` block says, or what a finish says.
    pub caustics: f32,
    /// The obsolete `refraction` factor.
    pub refraction: f32,
    /// The distance over which light inside fades to half, or 0 for no fading.
    pub fade_distance: f32,
    /// The exponent of that fading.
    pub fade_power: f32,
    /// The colour that light fades towards.
    pub fade_colour: Rgb,
    /// The media that fill the object if it is hollow.
    pub media: Vec<Media>,
}

/// A `media` block: a participating medium.
#[derive(Clone, Debug, Content)]
pub struct Media {
    /// The light that is absorbed over a unit of length.
    pub absorption: Rgb,
    /// The light that is given off over a unit of length.
    pub emission: Rgb,
    /// The light that is scattered.
    pub scattering: Scattering,
    /// The `density` patterns, which are multiplied together.
    pub densities: Vec<Pigment>,
    /// The way of sampling, from 1 to 3.
    pub method: u8,
    /// The number of intervals that a ray is cut into.
    pub intervals: u32,
    /// The fewest samples in an interval.
    pub min_samples: u32,
    /// The most samples in an interval.
    pub max_samples: u32,
    /// How often method 3 may halve the gap between two samples.
    pub aa_level: u32,
    /// The difference between two samples at which it does so.
    pub aa_threshold: f32,
    /// How far samples move at random.
    pub jitter: f32,
    /// The share of intervals that go to the lit parts of a ray.
    pub ratio: f32,
    /// How sure sampling must be of its result before it stops.
    pub confidence: f32,
    /// The error in that result that is accepted.
    pub variance: f32,
    /// Whether photons are stored in the medium.
    pub collects_photons: bool,
}

/// A medium's `scattering` block.
#[derive(Clone, Copy, Debug, Content)]
pub struct Scattering {
    /// The phase function, 1 to 5.
    pub kind: u8,
    /// The light that is scattered over a unit of length.
    pub colour: Rgb,
    /// The asymmetry of the Henyey–Greenstein phase function.
    pub eccentricity: f32,
    /// The factor for the light that scattering takes out of a ray.
    pub extinction: f32,
}

impl Default for Interior {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self {
            ior: None,
            dispersion: 1.0,
            dispersion_samples: 7,
            caustics: 0.0,
            refraction: 1.0,
            fade_distance: 0.0,
            fade_power: 0.0,
            fade_colour: Rgb::ZERO,
            media: Vec::new(),
        }
    }
}

impl Default for Media {
    /// Returns the defaults from version 3.5 on.
    fn default() -> Self {
        Self {
            absorption: Rgb::ZERO,
            emission: Rgb::ZERO,
            scattering: Scattering { kind: 1, colour: Rgb::ZERO, eccentricity: 0.0, extinction: 1.0 },
            densities: Vec::new(),
            method: 3,
            intervals: 1,
            min_samples: 10,
            max_samples: 10,
            aa_level: 3,
            aa_threshold: 0.1,
            jitter: 0.0,
            ratio: 0.9,
            confidence: 0.9,
            variance: 1.0 / 128.0,
            collects_photons: true,
        }
    }
}

impl Interior {
    /// Applies a transform to the interior's media.
    pub fn transform(&mut self, by: &DAffine3) {
        self.media.iter_mut().for_each(|media| media.transform(by));
    }
}

impl Media {
    /// Applies a transform to the medium's densities.
    pub fn transform(&mut self, by: &DAffine3) {
        self.densities.iter_mut().for_each(|density| density.transform(by));
    }
}
