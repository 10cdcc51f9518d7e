//! How a texture layer answers to light.

use kinora_base::{Content, Rgb};

/// `albedo` is already multiplied into `diffuse`, `diffuse_back`, `phong` and `specular`.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Finish {
    pub ambient: Rgb,
    pub emission: Rgb,
    pub diffuse: f32,
    pub diffuse_back: f32,
    /// Front and back without the `albedo` factor, as radiosity uses them.
    pub raw_diffuse: [f32; 2],
    pub brilliance: f32,
    pub crand: f32,
    pub phong: f32,
    pub phong_size: f32,
    pub specular: f32,
    /// 1/roughness, or 0 for a roughness of 0.
    pub specular_exponent: f32,
    pub metallic: f32,
    pub reflection: Reflection,
    pub conserve_energy: bool,
    /// How far Fresnel's law dims what the surface scatters and emits, and shapes its highlights. 0 is not at all.
    pub fresnel: f32,
    /// Whether the pigment's transparency fades highlights and reflections too.
    pub use_alpha: bool,
    pub iridescence: Iridescence,
    pub subsurface: Option<Subsurface>,
    /// Old scenes give these three in the finish. In a top layer they override the object's interior.
    pub ior: Option<f32>,
    pub caustics: Option<f32>,
    pub refraction: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Reflection {
    pub min: Rgb,
    pub max: Rgb,
    pub fresnel: bool,
    pub falloff: f32,
    /// As written: the reflected colour is raised to its reciprocal.
    pub exponent: f32,
    pub metallic: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Iridescence {
    pub amount: f32,
    pub thickness: f32,
    pub turbulence: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Subsurface {
    /// The mean free path in millimetres.
    pub translucency: Rgb,
}

impl Default for Finish {
    fn default() -> Self {
        Self {
            ambient: Rgb::splat(0.1),
            emission: Rgb::ZERO,
            diffuse: 0.6,
            diffuse_back: 0.0,
            raw_diffuse: [0.6, 0.0],
            brilliance: 1.0,
            crand: 0.0,
            phong: 0.0,
            phong_size: 40.0,
            specular: 0.0,
            specular_exponent: 20.0,
            metallic: 0.0,
            reflection: Reflection {
                min: Rgb::ZERO,
                max: Rgb::ZERO,
                fresnel: false,
                falloff: 1.0,
                exponent: 1.0,
                metallic: 0.0,
            },
            conserve_energy: false,
            fresnel: 0.0,
            use_alpha: false,
            iridescence: Iridescence::default(),
            subsurface: None,
            ior: None,
            caustics: None,
            refraction: None,
        }
    }
}
