//! A scene's objects with unions dissolved, inheritance settled, equal textures merged and the BVH built.

mod builder;
mod cutaway;
mod enclosures;
mod interner;
mod wardrobe;

pub use cutaway::Cutaway;

use crate::{Interior, Light, Origin, PhotonFlags, Scene, Texture};
use kinora_base::{Aabb, Content, Digest, Rgb, Shared, Transform};
use kinora_shape::World;
use std::sync::Arc;

pub struct Stage {
    pub world: World,
    /// One for each leaf of the world.
    pub surfaces: Vec<Surface>,
    /// Surfaces that follow one another mostly share them.
    pub attributes: Vec<SurfaceAttributes>,
    /// One for each root of the world.
    pub instances: Vec<Instance>,
    /// For each item, of all that decides how it looks and where it is. Empty unless made [`Stage::with_digests`].
    pub digests: Vec<Digest>,
    /// Of each item if there are digests, and otherwise only of the targets of photons.
    pub bounds: Vec<Aabb>,
    /// No two are equal, so hits can be grouped by texture number.
    pub textures: Vec<Shared<Texture>>,
    /// From texture or media space to the world. Number 0 is the identity.
    pub frames: Vec<Transform>,
    pub regions: Vec<Region>,
    /// No two are equal. Number 0 is the default interior.
    pub interiors: Vec<Shared<Interior>>,
    pub parts: Vec<PartTextures>,
    /// No two are equal. Number 0 says nothing.
    pub photon_flags: Vec<PhotonFlags>,
    /// In world space. Their `looks_like` objects are in the world.
    pub lights: Vec<Light>,
    /// Lists of the lights that reach a surface. Number 0 holds the global ones.
    pub light_sets: Vec<Vec<u32>>,
    enclosures: enclosures::Enclosures,
}

/// A texture and where it lies, as numbers in [`Stage::textures`] and [`Stage::frames`].
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct TextureInstance {
    pub texture: u32,
    pub frame: u32,
    /// Multiplies the colour of a flat texture. White in a surface that has [`PartTextures`].
    pub tint: Rgb,
}

impl TextureInstance {
    pub const fn new(texture: u32, frame: u32) -> Self {
        Self { texture, frame, tint: Rgb::ONE }
    }
}

/// All that shading needs to know of a leaf. The numbers index the stage's lists.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub outside: TextureInstance,
    pub region: u32,
    pub instance: u32,
    pub attributes: u32,
}

/// The rest of a [`Surface`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceAttributes {
    /// The `interior_texture`.
    pub inside: Option<TextureInstance>,
    pub parts: Option<u32>,
    pub light_set: u32,
    pub photon_flags: u32,
    pub double_illuminate: bool,
    pub uv_mapping: bool,
}

/// Textures that take the place of [`Surface::outside`].
pub enum PartTextures {
    /// Those that `World::texture_weights` numbers, with their tints, and their frame. Only a list whose colours can all
    /// be mixed before shading has tints other than white.
    Numbered { textures: Arc<[(u32, Rgb)]>, frame: u32 },
    /// `cutaway_textures`: the even mix of the pieces that hold the point.
    Cutaway(Cutaway),
}

/// Something that a ray can be in. Crossing any surface with this region's number toggles that.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub interior: u32,
    /// Where its media lie.
    pub frame: u32,
    pub hollow: bool,
}

/// A top-level object after unions are dissolved.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// The region of a ray that starts inside it.
    pub region: u32,
    pub origin: Origin,
}

impl Stage {
    pub fn new(scene: &Scene) -> Self {
        Self::gather(scene, false).finish()
    }

    /// Takes the objects out of the scene, and frees them before the BVH needs its memory.
    pub fn taken_from(scene: &mut Scene) -> Self {
        let builder = Self::gather(scene, false);
        scene.objects.clear();
        builder.finish()
    }

    /// Also works out the [`Stage::digests`].
    pub fn with_digests(scene: &Scene) -> Self {
        Self::gather(scene, true).finish()
    }

    #[inline]
    pub fn attributes_of(&self, leaf: u32) -> &SurfaceAttributes {
        &self.attributes[self.surfaces[leaf as usize].attributes as usize]
    }

    fn gather(scene: &Scene, wants_digests: bool) -> builder::Builder {
        let mut builder = builder::Builder::new(scene.settings.noise, wants_digests);
        let objects = scene.objects.iter().flat_map(|run| run.iter());
        builder.reserve(objects.clone().map(|object| object.count() as usize).sum());
        objects.for_each(|object| builder.add(object));
        builder
    }
}
