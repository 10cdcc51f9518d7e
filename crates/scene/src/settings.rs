//! `global_settings`, as they stand when the scene ends.

use kinora_base::{Content, Gamma, Rgb};
use kinora_field::NoiseSettings;

#[derive(Clone, Debug, Content)]
pub struct Settings {
    /// The effective language version, times 100.
    pub version: u32,
    /// The working space. `None` turns gamma handling off.
    pub gamma: Option<Gamma>,
    pub adc_bailout: f32,
    pub max_trace_level: u32,
    pub ambient_light: Rgb,
    pub irid_wavelength: Rgb,
    pub mm_per_unit: f64,
    pub noise: NoiseSettings,
    pub radiosity: Option<Radiosity>,
    pub photons: Option<Photons>,
    pub subsurface: Option<SubsurfaceSettings>,
}

/// The settings that decide the converged picture, and those that say how finely to sample it.
#[derive(Clone, Debug, Content)]
pub struct Radiosity {
    pub brightness: f32,
    pub gray_threshold: f32,
    pub recursion_limit: u32,
    pub adc_bailout: f32,
    /// Not in effect unless positive.
    pub max_sample: f32,
    pub media: bool,
    pub normal: bool,
    pub subsurface: bool,
    pub count: u32,
    pub error_bound: f32,
    pub minimum_reuse: f32,
    pub maximum_reuse: f32,
}

#[derive(Clone, Debug, Content)]
pub struct Photons {
    pub spacing: f64,
    /// Takes the place of `spacing`.
    pub count: Option<u32>,
    pub gather: [u32; 2],
    /// A wider gather is used if it raises the density by less than this share, or finds fewer photons than this.
    pub expand_thresholds: (f32, u32),
    pub media_steps: u32,
    pub media_factor: f64,
    pub jitter: f64,
    pub max_trace_level: Option<u32>,
    pub adc_bailout: Option<f32>,
    /// The gather radius and its multiplier on surfaces, then in media. A radius of 0 is chosen automatically.
    pub radius: [f64; 4],
}

#[derive(Clone, Copy, Debug, Content)]
pub struct SubsurfaceSettings {
    pub samples: u32,
}

impl Settings {
    /// Whether the shading rules from before version 3.7 apply.
    pub fn is_legacy(&self) -> bool {
        self.version < 370
    }
}

impl Default for Settings {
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
    fn default() -> Self {
        Self { samples: 50 }
    }
}
