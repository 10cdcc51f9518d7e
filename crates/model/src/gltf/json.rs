//! The parts of a glTF 2.0 document that are read, under the specification's names and with its defaults.

use crate::error::{Result, invalid};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// Returns the item that an index refers to.
pub fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| invalid!("the {kind} index {index} is out of range: the file has {}, from 0", list.len()))
}

/// Reads a document. The specification lets an integer be written as `1.0` or `1e2`, which takes a second, slower pass.
pub fn document(text: &str) -> serde_json::Result<Document> {
    let located = match serde_json::from_str::<Document>(text) {
        Ok(document) => return Ok(document),
        Err(error) => error,
    };
    let mut value: Value = serde_json::from_str(text)?;
    restore_integers(&mut value);
    // Only the first pass knows the line of a fault.
    serde_json::from_value(value)
        .map_err(|error| if located.to_string().starts_with(&error.to_string()) { located } else { error })
}

fn restore_integers(value: &mut Value) {
    if let Some(number) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
        *value = Value::from(number as u32);
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(restore_integers),
        Value::Object(members) => members.values_mut().for_each(restore_integers),
        _ => {}
    }
}

macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$meta])* pub $field: $kind),* }
    )*};
}

objects! {
    Preamble { asset: Asset, extensions_required: Vec<String> }
    Asset { version: String }
    Document {
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }
    Scene { nodes: Vec<usize> }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        weights: Option<Vec<f64>>,
        extensions: NodeExtensions,
    }
    NodeExtensions { #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing> }
    Instancing { attributes: BTreeMap<String, usize> }
    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f64>, extras: Value }
    Primitive {
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<BTreeMap<String, usize>>,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<AnimationSampler> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    AnimationSampler { input: usize, output: usize, interpolation: String }
    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        emissive_factor: [f32; 3],
        emissive_texture: Option<TextureInfo>,
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureInfo>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_transmission")] transmission: Value,
        #[serde(rename = "KHR_materials_ior")] ior: Value,
        #[serde(rename = "KHR_materials_specular")] specular: Value,
        #[serde(rename = "KHR_materials_emissive_strength")] emissive_strength: Value,
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<Value>,
    }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureInfo>,
        glossiness_factor: Option<f32>,
    }
    TextureInfo { index: usize, tex_coord: usize, extensions: TextureInfoExtensions }
    TextureInfoExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    TextureTransform { offset: [f32; 2], rotation: f64, scale: Option<[f32; 2]>, tex_coord: Option<usize> }
    Texture { sampler: Option<usize>, source: Option<usize>, extensions: TextureExtensions }
    TextureExtensions { #[serde(rename = "EXT_texture_webp")] webp: Option<TextureSource> }
    TextureSource { source: usize }
    Sampler { mag_filter: u32, wrap_s: u32, wrap_t: u32 }
    Image { uri: Option<String>, buffer_view: Option<usize> }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")] kind: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseList, values: SparseList }
    SparseList { buffer_view: usize, byte_offset: usize, component_type: u32 }
    BufferView { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize }
    Buffer { uri: Option<String> }
}
