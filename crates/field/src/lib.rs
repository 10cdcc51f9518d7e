//! Noise, patterns, pigments, images and user functions over batches of points.

use kinora_base::{Column, Content, DAffine3, Rgbft, Rgbs, Vec3s};

// PLACEHOLDERS: the field helper replaces these with real modules, keeping the names and signatures.

/// The scene-wide choices that noise depends on.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct NoiseSettings {
    pub generator: u8,
    pub number_of_waves: u32,
}

impl Default for NoiseSettings {
    fn default() -> Self {
        Self { generator: 2, number_of_waves: 10 }
    }
}

/// Where a field is asked for its values.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub noise: NoiseSettings,
    /// In the space that the field's own transforms lead to.
    pub points: &'a Vec3s,
    /// Needed only by fields whose `reads_surface()` is true.
    pub surface: Option<SurfaceProbe<'a>>,
}

/// What slope, aoi and uv_mapping read, in world space.
#[derive(Clone, Copy)]
pub struct SurfaceProbe<'a> {
    pub positions: &'a Vec3s,
    pub normals: &'a Vec3s,
    pub ray_directions: &'a Vec3s,
    /// (u, v, 0).
    pub uvs: &'a Vec3s,
}

pub struct Colours {
    pub rgb: Rgbs,
    pub filter: Column<f32>,
    pub transmit: Column<f32>,
}

/// A solid, as the object pattern sees it.
pub trait Inside: Content + std::fmt::Debug + Send + Sync {
    fn contains(&self, points: &Vec3s) -> Column<bool>;
}

#[derive(Clone, Debug, Default, Content)]
pub struct Pigment(u8);

impl Pigment {
    pub fn colours(&self, _probe: Probe) -> Colours {
        todo!()
    }
    /// Its colour, if that is the same everywhere.
    pub fn uniform(&self) -> Option<Rgbft> {
        todo!()
    }
    /// True only if it has no filter or transmit anywhere.
    pub fn is_opaque(&self) -> bool {
        todo!()
    }
    pub fn reads_surface(&self) -> bool {
        todo!()
    }
    pub fn transform(&mut self, _by: &DAffine3) {
        todo!()
    }
}

#[derive(Clone, Debug, Default, Content)]
pub struct Normal(u8);

impl Normal {
    /// `normals` are in the space of the probe's points and need not be of unit length. The results are.
    pub fn perturb(&self, _probe: Probe, _normals: &Vec3s) -> Vec3s {
        todo!()
    }
    pub fn reads_surface(&self) -> bool {
        todo!()
    }
    pub fn transform(&mut self, _by: &DAffine3) {
        todo!()
    }
}

#[derive(Clone, Debug, Default, Content)]
pub struct Pattern(u8);

impl Pattern {
    pub fn reads_surface(&self) -> bool {
        todo!()
    }
    pub fn transform(&mut self, _by: &DAffine3) {
        todo!()
    }
}

/// Keys and entries in the order written.
#[derive(Clone, Debug, Content)]
pub struct BlendMap<T> {
    pub entries: Vec<(f32, T)>,
}

#[derive(Clone, Copy, Debug, Default, Content)]
pub struct Turbulence(u8);
