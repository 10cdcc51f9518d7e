//! What fills an object, or the air.

use kinora_base::{Content, DAffine3, Rgb};
use kinora_field::Pigment;

#[derive(Clone, Debug, Content)]
pub struct Interior {
    /// `None` until written, because dispersion counts only with an ior.
    pub ior: Option<f32>,
    pub dispersion: f32,
    pub dispersion_samples: u32,
    /// The exponent of faked caustics: 45 times what an `interior` block says, or what a finish says.
    pub caustics: f32,
    /// The obsolete `refraction` factor.
    pub refraction: f32,
    pub fade_distance: f32,
    pub fade_power: f32,
    pub fade_colour: Rgb,
    pub media: Vec<Media>,
}

#[derive(Clone, Debug, Content)]
pub struct Media {
    pub absorption: Rgb,
    pub emission: Rgb,
    pub scattering: Scattering,
    /// Multiplied together.
    pub densities: Vec<Pigment>,
    pub method: u8,
    pub intervals: u32,
    pub min_samples: u32,
    pub max_samples: u32,
    pub aa_level: u32,
    pub aa_threshold: f32,
    pub jitter: f32,
    pub ratio: f32,
    pub confidence: f32,
    pub variance: f32,
    pub collects_photons: bool,
}

#[derive(Clone, Copy, Debug, Content)]
pub struct Scattering {
    /// The phase function, 1 to 5.
    pub kind: u8,
    pub colour: Rgb,
    pub eccentricity: f32,
    pub extinction: f32,
}

impl Default for Interior {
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
    /// The defaults from version 3.5 on.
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
    pub fn transform(&mut self, by: &DAffine3) {
        self.media.iter_mut().for_each(|media| media.transform(by));
    }
}

impl Media {
    pub fn transform(&mut self, by: &DAffine3) {
        self.densities.iter_mut().for_each(|density| density.transform(by));
    }
}
