//! How a texture layer answers to light.

use kinora_base::{Content, Rgb};

/// A `finish`. Its `albedo` is already multiplied into `diffuse`, `diffuse_back`, `phong` and `specular`.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Finish {
    /// The factor for the scene's ambient light.
    pub ambient: Rgb,
    /// The share of the pigment's colour that glows by itself.
    pub emission: Rgb,
    /// The strength of diffuse reflection.
    pub diffuse: f32,
    /// The strength of diffuse light from the far side.
    pub diffuse_back: f32,
    /// The front and back `diffuse` without the `albedo` factor, as radiosity uses them.
    pub raw_diffuse: [f32; 2],
    /// The exponent of the cosine in diffuse reflection.
    pub brilliance: f32,
    /// The most that random grain darkens diffuse light.
    pub crand: f32,
    /// The strength of the Phong highlight.
    pub phong: f32,
    /// The exponent of the Phong highlight.
    pub phong_size: f32,
    /// The strength of the Blinn highlight.
    pub specular: f32,
    /// The reciprocal of `roughness`, or 0 for a roughness of 0.
    pub specular_exponent: f32,
    /// How far highlights take the pigment's colour.
    pub metallic: f32,
    /// The mirror reflection.
    pub reflection: Reflection,
    /// Whether what is reflected is taken from what is transmitted.
    pub conserve_energy: bool,
    /// How far Fresnel's law dims what the surface scatters and emits, and shapes its highlights. 0 is not at all.
    pub fresnel: f32,
    /// Whether the pigment's transparency fades highlights and reflections too.
    pub use_alpha: bool,
    /// The colours of a thin film.
    pub iridescence: Iridescence,
    /// The scattering of light beneath the surface.
    pub subsurface: Option<Subsurface>,
    /// The index of refraction. Old scenes give it in the finish, and in a top layer it overrides the object's
    /// interior.
    pub ior: Option<f32>,
    /// The exponent of faked caustics, which overrides the interior's as `ior` does.
    pub caustics: Option<f32>,
    /// The obsolete `refraction` factor, which overrides the interior's as `ior` does.
    pub refraction: Option<f32>,
}

/// A finish's mirror reflection.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Reflection {
    /// The reflectance when the surface is seen head on.
    pub min: Rgb,
    /// The reflectance at a grazing angle.
    pub max: Rgb,
    /// Whether Fresnel's law blends the two.
    pub fresnel: bool,
    /// The exponent that blends them otherwise.
    pub falloff: f32,
    /// The `exponent` as written. The reflected colour is raised to its reciprocal.
    pub exponent: f32,
    /// How far reflections take the pigment's colour.
    pub metallic: f32,
}

/// A finish's `irid` block, for the colours of a thin film.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Iridescence {
    /// The strength of the effect.
    pub amount: f32,
    /// The film's thickness.
    pub thickness: f32,
    /// How much noise varies the thickness.
    pub turbulence: f32,
}

/// A finish's `subsurface` block.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Subsurface {
    /// The mean free path in millimetres.
    pub translucency: Rgb,
}

impl Default for Finish {
    /// Returns POV-Ray's defaults.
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
