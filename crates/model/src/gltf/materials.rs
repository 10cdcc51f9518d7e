//! glTF's materials and their textures. Only those that a mesh uses are read.

use super::buffers::{Buffers, fetch};
use super::json::{self, Document, TextureInfo, item};
use crate::error::{Result, invalid};
use crate::folder::Folder;
use crate::material::{Material, Picture, decode_image, working_colour};
use crate::model::Options;
use glam::{Affine2, Mat2, Vec2, Vec4};
use kinora_base::{Content, Digest, Gamma, Rgb, math};
use kinora_field::{Alpha, Retouch};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

pub struct Materials<'a> {
    pub options: &'a Options,
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    folder: &'a mut dyn Folder,
    /// Whether a textured primitive has vertex colours that are not all white.
    pub has_tinted_pictures: bool,
    read: Vec<Material>,
    /// The place in `read` of each material of the file.
    numbers: FxHashMap<usize, usize>,
    /// The decoded images, by their number and their changes.
    pictures: FxHashMap<Digest, Picture>,
}

/// Returns the colour with its alpha, and the texture that multiplies them.
fn base_colour(material: &json::Material) -> (Vec4, Option<&TextureInfo>) {
    let usual = &material.pbr_metallic_roughness;
    let (factor, texture) = match &material.extensions.glossiness {
        Some(older) => (older.diffuse_factor, &older.diffuse_texture),
        None => (usual.base_color_factor, &usual.base_color_texture),
    };
    (factor.map_or(Vec4::ONE, Vec4::from), texture.as_ref())
}

impl<'a> Materials<'a> {
    pub fn new(
        document: &'a Document,
        buffers: &'a Buffers<'a>,
        folder: &'a mut dyn Folder,
        options: &'a Options,
    ) -> Self {
        let (numbers, pictures) = Default::default();
        Self { options, document, buffers, folder, has_tinted_pictures: false, read: Vec::new(), numbers, pictures }
    }

    pub fn finish(self) -> Vec<Material> {
        self.read
    }

    /// Returns the model's number for a material of the file.
    pub fn number(&mut self, index: usize) -> Result<usize> {
        if !self.numbers.contains_key(&index) {
            let material = self.material(item(&self.document.materials, index, "material")?);
            self.read.push(material.map_err(|error| error.within(format_args!("material {index}")))?);
            self.numbers.insert(index, self.read.len() - 1);
        }
        Ok(self.numbers[&index])
    }

    /// Tells whether the material with this number in the model has a texture for its colour.
    pub fn has_picture(&self, number: Option<usize>) -> bool {
        number.is_some_and(|number| self.read[number].picture.is_some())
    }

    /// Returns the set of uvs that a material of the file lays its colours over, and the transform of those uvs.
    pub fn uv_mapping(&self, index: Option<usize>) -> (usize, Affine2) {
        let material = index.and_then(|index| self.document.materials.get(index));
        let texture = material.and_then(|material| base_colour(material).1.or(material.emissive_texture.as_ref()));
        let Some(texture) = texture else { return (0, Affine2::IDENTITY) };
        let json::TextureTransform { offset, rotation, scale, tex_coord } = texture.extensions.transform;
        let (sin, cos) = math::sin_cos(rotation);
        let turn = Mat2::from_cols_array(&[cos, -sin, sin, cos].map(|part| part as f32));
        let matrix = turn * Mat2::from_diagonal(scale.map_or(Vec2::ONE, Vec2::from));
        (tex_coord.unwrap_or(texture.tex_coord), Affine2::from_mat2_translation(matrix, offset.into()))
    }

    fn material(&mut self, source: &json::Material) -> Result<Material> {
        let (extensions, (colour, texture)) = (&source.extensions, base_colour(source));
        let factor = |value: &serde_json::Value, usual: f32| value.as_f64().map_or(usual, |number| number as f32);
        let [metallic, roughness] = self.metallic_and_roughness(source)?.map(|share| share.clamp(0.0, 1.0));
        let transmission = factor(&extensions.transmission["transmissionFactor"], 0.0).clamp(0.0, 1.0);
        let (cutoff, given) = (source.alpha_cutoff.unwrap_or(0.5), colour.w.clamp(0.0, 1.0));
        let (alpha, opacity) = match &*source.alpha_mode {
            "BLEND" => (Alpha::Blended, given),
            "MASK" => (Alpha::Cutoff(cutoff), f32::from(given >= cutoff)),
            _ => (Alpha::Ignored, 1.0),
        };
        let (tint, filter) = (colour.truncate(), transmission * (1.0 - metallic));
        let strength = factor(&extensions.emissive_strength["emissiveStrength"], 1.0);
        let emission = working_colour(Rgb::from(source.emissive_factor) * strength, self.options);
        let glow = source.emissive_texture.as_ref().filter(|_| emission != Rgb::ZERO);
        Ok(Material {
            name: source.name.clone().unwrap_or_default(),
            colour: working_colour(tint, self.options),
            picture: self.picture(texture, Retouch { tint, opacity: given, alpha, filter, ..Retouch::default() })?,
            opacity,
            metallic,
            roughness,
            specular: factor(&extensions.specular["specularFactor"], 1.0).clamp(0.0, 1.0),
            emission,
            emission_picture: self.picture(glow, Retouch::default())?,
            transmission,
            ior: (filter > 0.0).then(|| factor(&extensions.ior["ior"], 1.5).clamp(1.0, 10.0)),
            is_unlit: extensions.unlit.is_some(),
            is_tinted_by_vertices: true,
        })
    }

    /// A finish is the same all over, so a texture of these two counts with its mean.
    fn metallic_and_roughness(&mut self, source: &json::Material) -> Result<[f32; 2]> {
        if let Some(older) = &source.extensions.glossiness {
            return Ok([0.0, 1.0 - older.glossiness_factor.unwrap_or(1.0)]);
        }
        let (usual, mut mean) = (&source.pbr_metallic_roughness, Rgb::ONE);
        if let Some(texture) = &usual.metallic_roughness_texture {
            let (number, options) = (self.image_of(texture)?, self.options);
            let image =
                self.image(number).and_then(|bytes| decode_image(&bytes, &Retouch::default(), Gamma::Srgb, options));
            mean = image.map_err(|error| error.within(format_args!("image {number}")))?.mean();
        }
        Ok([usual.metallic_factor.unwrap_or(1.0) * mean.z, usual.roughness_factor.unwrap_or(1.0) * mean.y])
    }

    fn image_of(&self, info: &TextureInfo) -> Result<usize> {
        let texture = item(&self.document.textures, info.index, "texture")?;
        let source = texture.source.or(texture.extensions.webp.as_ref().map(|webp| webp.source));
        source.ok_or_else(|| invalid!("texture {} has no image in a format that can be read", info.index))
    }

    fn image(&mut self, number: usize) -> Result<Cow<'a, [u8]>> {
        match item(&self.document.images, number, "image")? {
            json::Image { buffer_view: Some(view), .. } => Ok(self.buffers.view(*view)?.0.into()),
            json::Image { uri: Some(uri), .. } => Ok(fetch(uri, self.folder)?.into()),
            _ => Err(invalid!("it has neither a `uri` nor a `bufferView`")),
        }
    }

    fn picture(&mut self, info: Option<&TextureInfo>, retouch: Retouch) -> Result<Option<Picture>> {
        let Some(info) = info else { return Ok(None) };
        let (number, usual) = (self.image_of(info)?, json::Sampler::default());
        let sampler = self.document.textures[info.index].sampler;
        let sampler = sampler.map_or(Ok(&usual), |index| item(&self.document.samplers, index, "sampler"))?;
        let wraps = [sampler.wrap_s, sampler.wrap_t];
        let retouch = Retouch { is_mirrored: wraps.map(|wrap| wrap == MIRRORED_REPEAT), ..retouch };
        let key = (number, &retouch).digest();
        if !self.pictures.contains_key(&key) {
            let picture = self.image(number).and_then(|bytes| Picture::decode(&bytes, &retouch, self.options));
            self.pictures.insert(key, picture.map_err(|error| error.within(format_args!("image {number}")))?);
        }
        let (is_clamped, is_smooth) = (wraps.map(|wrap| wrap == CLAMP_TO_EDGE), sampler.mag_filter != NEAREST);
        Ok(Some(Picture { is_clamped, is_smooth, ..self.pictures[&key].clone() }))
    }
}
