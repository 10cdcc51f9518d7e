//! Materials as glTF describes them, and the nearest textures to them.

use crate::error::{Result, invalid};
use crate::folder::{Folder, read_by_ending};
use crate::model::Options;
use kinora_base::{Content, DAffine3, DVec2, Gamma, Rgb, Rgbft, Shared};
use kinora_field::{
    BlendMap, Image, ImageFormat, ImageMap, Interpolation, Pattern, PatternKind, Pigment, PigmentMap, Retouch,
};
use kinora_scene::{Finish, Layer};

/// The colour of a material that states none.
pub(crate) const USUAL_COLOUR: Rgb = Rgb::splat(0.8);
/// The share of light that plastic, paint and most else reflects when seen head on.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;
/// A metal keeps at least this share of its diffuse light, so that it is not black in a scene with nothing to reflect.
const METAL_DIFFUSE: f32 = 0.3;
/// A weaker reflection cannot be seen, and is not worth its rays.
const MIN_REFLECTION: f32 = 0.015;
/// Emission multiplies the pigment, so a black part of the pigment is raised to this.
const MIN_GLOWING_PIGMENT: f32 = 1e-3;

/// A material of a model. Its colours are in the scene's working space.
#[derive(Clone, Debug, Content)]
pub struct Material {
    /// The name, which may be empty or shared with others.
    pub name: String,
    pub(crate) colour: Rgb,
    /// The picture that stands for the colour and the opacity.
    pub(crate) picture: Option<Picture>,
    pub(crate) opacity: f32,
    pub(crate) metallic: f32,
    pub(crate) roughness: f32,
    /// The factor for a dielectric's highlights and reflections.
    pub(crate) specular: f32,
    pub(crate) emission: Rgb,
    /// The picture that the emission is multiplied by.
    pub(crate) emission_picture: Option<Picture>,
    pub(crate) transmission: f32,
    /// The index of refraction, if light bends as it enters.
    pub(crate) ior: Option<f32>,
    pub(crate) is_unlit: bool,
    /// Whether a vertex's colour multiplies the material's, and does not replace it.
    pub(crate) is_tinted_by_vertices: bool,
}

/// An image that lies over a mesh's uvs.
#[derive(Clone, Debug, Content)]
pub struct Picture {
    /// The pixels, in the scene's working space.
    pub image: Shared<Image>,
    /// The image's size in uv space.
    pub size: DVec2,
    /// Where its bottom left corner lies in uv space.
    pub corner: DVec2,
    /// Whether the edge goes on for ever along u and along v, so that the image does not repeat.
    pub is_clamped: [bool; 2],
    /// Whether neighbouring pixels are blended.
    pub is_smooth: bool,
}

/// One of the one or two textures whose average shows a material. It has a single layer.
#[derive(Clone, Debug, Content)]
pub struct Component {
    /// The colour, unless there is a picture.
    pub colour: Rgbft,
    /// The picture.
    pub picture: Option<Picture>,
    /// The finish.
    pub finish: Finish,
}

impl Default for Material {
    /// Returns matt white, which is what vertex colours are painted on.
    fn default() -> Self {
        Self {
            name: String::new(),
            colour: Rgb::ONE,
            picture: None,
            opacity: 1.0,
            metallic: 0.0,
            roughness: 1.0,
            specular: 0.0,
            emission: Rgb::ZERO,
            emission_picture: None,
            transmission: 0.0,
            ior: None,
            is_unlit: false,
            is_tinted_by_vertices: false,
        }
    }
}

impl Material {
    /// Returns the light grey plastic of a model that has no colour.
    pub(crate) fn grey() -> Self {
        Self { colour: USUAL_COLOUR, roughness: 0.5, specular: 1.0, ..Self::default() }
    }

    /// Returns the nearest components. They take their ambient and diffuse light from `usual`, as other objects do.
    pub(crate) fn components(&self, usual: &Finish) -> Vec<Component> {
        let filter = self.transmission * self.opacity * (1.0 - self.metallic);
        let colour = Rgbft { rgb: self.colour, filter, transmit: 1.0 - self.opacity };
        let mut component = Component { colour, picture: self.picture.clone(), finish: self.finish(usual, 1.0) };
        let glowing = |emission| Finish {
            emission,
            ambient: Rgb::ZERO,
            diffuse: 0.0,
            raw_diffuse: [0.0; 2],
            ..Finish::default()
        };
        if self.is_unlit {
            return vec![Component { finish: glowing(Rgb::ONE), ..component }];
        } else if self.emission == Rgb::ZERO {
            return vec![component];
        }
        let is_opaque = colour.is_opaque() && self.picture.as_ref().is_none_or(|picture| picture.image.is_opaque());
        match (&self.picture, &self.emission_picture) {
            (None, None) => {
                component.colour.rgb = self.colour.max(Rgb::splat(MIN_GLOWING_PIGMENT));
                component.finish.emission = self.emission / component.colour.rgb;
            }
            (_, picture) if is_opaque => {
                let finish = glowing(2.0 * self.emission);
                let glow = Component { colour: Rgbft::opaque(Rgb::ONE), picture: picture.clone(), finish };
                return vec![Component { finish: self.finish(usual, 2.0), ..component }, glow];
            }
            // An opaque component would cover the holes, so the glow takes the colour of the surface.
            (_, picture) => {
                component.finish.emission = self.emission * picture.as_ref().map_or(Rgb::ONE, |one| one.image.mean());
            }
        }
        vec![component]
    }

    /// Returns the nearest finish, with all its light multiplied by `gain`.
    fn finish(&self, usual: &Finish, gain: f32) -> Finish {
        let (metallic, gloss) = (self.metallic, (1.0 - self.roughness) * (1.0 - self.roughness));
        // Blinn's exponent gives a highlight as wide as that of GGX with alpha = roughness squared.
        let alpha = self.roughness * self.roughness;
        let exponent = (2.0 / (alpha * alpha) - 2.0).clamp(2.0, 2000.0);
        let reflectance = (DIELECTRIC_REFLECTANCE * self.specular) * (1.0 - metallic) + metallic;
        let matt = gain * (1.0 - metallic * (1.0 - self.roughness.max(METAL_DIFFUSE)));
        let mut finish = Finish {
            ambient: usual.ambient * gain,
            emission: usual.emission * gain,
            diffuse: usual.diffuse * matt,
            raw_diffuse: [usual.raw_diffuse[0] * matt, 0.0],
            specular: gain * (usual.diffuse * reflectance * (exponent + 8.0) / 8.0 * (1.0 - alpha)).min(1.0),
            specular_exponent: exponent,
            metallic,
            conserve_energy: self.transmission > 0.0,
            ..Finish::default()
        };
        // Reflections are sharp, so they fade as the surface gets rough.
        if reflectance * gloss >= MIN_REFLECTION && self.opacity == 1.0 {
            let reflection = &mut finish.reflection;
            (reflection.min, reflection.max) = (Rgb::splat(gain * reflectance * gloss), Rgb::splat(gain * gloss));
            // This is Schlick's approximation of Fresnel's law.
            (reflection.falloff, reflection.metallic) = (5.0, metallic);
        }
        finish
    }
}

/// Converts a colour in linear light to the working space.
pub(crate) fn working_colour(linear: Rgb, options: &Options) -> Rgb {
    linear.map(|part| options.working.encode(if part.is_finite() { part.max(0.0) } else { 0.0 }))
}

impl Picture {
    /// Decodes a file of colours, to be tiled and smoothed.
    pub(crate) fn decode(bytes: &[u8], retouch: &Retouch, options: &Options) -> Result<Self> {
        let image = decode_image(bytes, retouch, options.working, options)?.into();
        let size = DVec2::from_array(retouch.is_mirrored.map(|is_mirrored| if is_mirrored { 2.0 } else { 1.0 }));
        Ok(Self { image, size, corner: DVec2::ZERO, is_clamped: [false; 2], is_smooth: true })
    }

    /// Reads the image that an MTL or PLY file names. One that is missing gives a warning.
    pub(crate) fn read(
        name: &str,
        retouch: &Retouch,
        folder: &mut dyn Folder,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let Some(bytes) = read_by_ending(folder, name)? else {
            warnings.push(format!("its texture `{name}` is not in its folder, so a plain colour stands in for it"));
            return Ok(None);
        };
        Self::decode(&bytes, retouch, options).map(Some).map_err(|error| error.within(format!("the texture `{name}`")))
    }

    fn pigment(&self) -> Pigment {
        let mut map = ImageMap::new(self.image.clone());
        map.interpolation = if self.is_smooth { Interpolation::Bilinear } else { Interpolation::Nearest };
        map.is_clamped = self.is_clamped;
        let mut flat = Pigment { pattern: Pattern::new(PatternKind::Image(map.into())).into(), ..Pigment::default() };
        if (self.size, self.corner) != (DVec2::ONE, DVec2::ZERO) {
            let to_corner = DAffine3::from_translation(self.corner.extend(0.0));
            flat.transform(&(to_corner * DAffine3::from_scale(self.size.extend(1.0))));
        }
        let map = Some(PigmentMap::Pigments(BlendMap::list([flat]).into()));
        Pigment { pattern: Pattern::new(PatternKind::UvMapping).into(), map, ..Pigment::default() }
    }
}

/// Decodes an sRGB image to the curve `working`. With sRGB for that, it gives the numbers of the file.
pub(crate) fn decode_image(bytes: &[u8], retouch: &Retouch, working: Gamma, options: &Options) -> Result<Image> {
    let format =
        ImageFormat::of_contents(bytes).ok_or_else(|| invalid!("it is in no image format that can be read"))?;
    Image::retouched(bytes, format, retouch, working, options.max_pixels).map_err(|error| invalid!("{error}"))
}

impl Component {
    /// Returns the layer that looks like this.
    pub(crate) fn layer(&self) -> Layer {
        let pigment = self.picture.as_ref().map_or_else(|| Pigment::plain(self.colour), Picture::pigment);
        Layer { pigment, normal: None, finish: self.finish.clone().into() }
    }
}
