//! Which effects are traced, and how deeply.

use kinora_base::Rgb;
use kinora_scene::Settings;

#[derive(Clone, Copy)]
pub(super) struct Config {
    /// Whether surfaces are lit. If not, they show their bare pigment.
    pub lighting: bool,
    pub highlights: bool,
    pub shadows: bool,
    /// Whether area lights have their extent. If not, they are points.
    pub area_lights: bool,
    pub quick_colours: bool,
    pub refraction: bool,
    pub reflection: bool,
    pub bumps: bool,
    /// Whether fog, rainbows and media are traced.
    pub atmosphere: bool,
    /// Whether radiosity and photons are traced.
    pub indirect: bool,
    pub subsurface: bool,
    /// How many radiosity gathers these rays lie within.
    pub bounces: u32,
    pub legacy: bool,
    pub ambient_light: Rgb,
    pub adc_bailout: f32,
    pub max_level: u16,
}

impl Config {
    /// Returns the configuration for camera rays at one of POV-Ray's quality levels.
    pub fn new(settings: &Settings, quality: u8) -> Self {
        let replaces_ambient = settings.radiosity.is_some() && quality >= 9 && !settings.is_legacy();
        Self {
            lighting: quality >= 2,
            highlights: quality >= 2,
            shadows: quality >= 4,
            area_lights: quality >= 5,
            quick_colours: quality < 6,
            refraction: quality >= 6,
            reflection: quality >= 8,
            bumps: quality >= 8,
            atmosphere: quality >= 9,
            indirect: quality >= 9,
            subsurface: quality >= 9 && settings.subsurface.is_some(),
            bounces: 0,
            legacy: settings.is_legacy(),
            ambient_light: if replaces_ambient { Rgb::ZERO } else { settings.ambient_light },
            adc_bailout: settings.adc_bailout,
            max_level: settings.max_trace_level.clamp(1, kinora_scene::caps::TRACE_LEVEL) as u16,
        }
    }
}
