//! The `global_settings`, as they stand when the scene ends.

use kinora_base::{Content, Gamma, Rgb};
use kinora_field::NoiseSettings;

/// A scene's `global_settings`.
#[derive(Clone, Debug, Content)]
pub struct Settings {
    /// The effective language version, times 100.
    pub version: u32,
    /// The gamma of the working space. `None` turns gamma handling off.
    pub gamma: Option<Gamma>,
    /// Rays that would add less than this to a pixel are not traced.
    pub adc_bailout: f32,
    /// The most levels of reflection and refraction.
    pub max_trace_level: u32,
    /// The factor for every finish's `ambient`.
    pub ambient_light: Rgb,
    /// The wavelengths of red, green and blue for thin films.
    pub irid_wavelength: Rgb,
    /// The scene's scale, for subsurface scattering.
    pub mm_per_unit: f64,
    /// The settings of noise and waves.
    pub noise: NoiseSettings,
    /// The settings of radiosity, if it is on.
    pub radiosity: Option<Radiosity>,
    /// The settings of photons, if they are on.
    pub photons: Option<Photons>,
    /// The settings of subsurface scattering, if it is on.
    pub subsurface: Option<SubsurfaceSettings>,
}

/// The settings that decide the converged picture, and those that say how finely to sample it.
#[derive(Clone, Debug, Content)]
pub struct Radiosity {
    /// The factor for indirect light.
    pub brightness: f32,
    /// How far indirect light loses its colour, from 0 to 1.
    pub gray_threshold: f32,
    /// The most diffuse bounces.
    pub recursion_limit: u32,
    /// Radiosity rays that would add less than this are not traced.
    pub adc_bailout: f32,
    /// The brightest value that a sample may have. It is not in effect unless positive.
    pub max_sample: f32,
    /// Whether radiosity rays see media.
    pub media: bool,
    /// Whether indirect light follows bumps.
    pub normal: bool,
    /// Whether radiosity and subsurface scattering affect each other.
    pub subsurface: bool,
    /// The number of rays that the scene asks for at each sample.
    pub count: u32,
    /// The error that is accepted when a sample is reused.
    pub error_bound: f32,
    /// The least distance over which a sample is reused, as a share of its distance from the camera.
    pub minimum_reuse: f32,
    /// The greatest such distance.
    pub maximum_reuse: f32,
}

/// The `photons` block of `global_settings`.
#[derive(Clone, Debug, Content)]
pub struct Photons {
    /// The distance between photons on a target.
    pub spacing: f64,
    /// The number of photons to shoot, which takes the place of `spacing`.
    pub count: Option<u32>,
    /// The fewest and the most photons that are gathered at a point.
    pub gather: [u32; 2],
    /// A wider gather is used if it raises the density by less than this share, or finds fewer photons than this.
    pub expand_thresholds: (f32, u32),
    /// The most photons that a ray leaves in media. With 0 it leaves none.
    pub media_steps: u32,
    /// The factor for the spacing of photons in media.
    pub media_factor: f64,
    /// How far photons' directions vary at random.
    pub jitter: f64,
    /// The trace level for photons, if it differs from the scene's.
    pub max_trace_level: Option<u32>,
    /// The `adc_bailout` for photons, if it differs from the scene's.
    pub adc_bailout: Option<f32>,
    /// The gather radius and its multiplier on surfaces, then in media. A radius of 0 is chosen automatically.
    pub radius: [f64; 4],
}

/// The `subsurface` block of `global_settings`.
#[derive(Clone, Copy, Debug, Content)]
pub struct SubsurfaceSettings {
    /// The number of samples of diffuse scattering.
    pub samples: u32,
}

impl Settings {
    /// Tells whether the shading rules from before version 3.7 apply.
    pub fn is_legacy(&self) -> bool {
        self.version < 370
    }
}

impl Default for Settings {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self {
            version: 362,
            gamma: None,
            adc_bailout: 1.0 / 255.0,
            max_trace_level: 5,
            ambient_light: Rgb::ONE,
            irid_wavelength: Rgb::new(0.70, 0.52, 0.48),
            mm_per_unit: 10.0,
            noise: NoiseSettings::default(),
            radiosity: None,
            photons: None,
            subsurface: None,
        }
    }
}

impl Default for Radiosity {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self {
            brightness: 1.0,
            gray_threshold: 0.0,
            recursion_limit: 2,
            adc_bailout: 0.01,
            max_sample: -1.0,
            media: false,
            normal: false,
            subsurface: false,
            count: 35,
            error_bound: 1.8,
            minimum_reuse: 0.015,
            maximum_reuse: 0.2,
        }
    }
}

impl Default for Photons {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self {
            spacing: 1.0,
            count: None,
            gather: [20, 100],
            expand_thresholds: (0.2, 40),
            media_steps: 0,
            media_factor: 1.0,
            jitter: 0.4,
            max_trace_level: None,
            adc_bailout: None,
            radius: [0.0, 1.0, 0.0, 1.0],
        }
    }
}

impl Default for SubsurfaceSettings {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self { samples: 50 }
    }
}
