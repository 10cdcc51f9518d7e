//! A scene's objects with unions dissolved, inheritance settled, equal textures merged and the BVH built.

mod builder;
mod cutaway;
mod enclosures;
mod interner;
mod materials;

pub use cutaway::Cutaway;

use crate::{Interior, Light, Origin, PhotonFlags, Scene, Texture};
use kinora_base::{Aabb, Content, Digest, Rgb, Shared, Transform};
use kinora_shape::World;
use std::sync::Arc;

/// A frame's objects, ready for the renderer.
pub struct Stage {
    /// The geometry of all instances.
    pub world: World,
    /// The surface of each leaf of the world.
    pub surfaces: Vec<Surface>,
    /// The surfaces' attributes, which those that follow one another mostly share.
    pub attributes: Vec<SurfaceAttributes>,
    /// The instance for each root of the world.
    pub instances: Vec<Instance>,
    /// For each instance, a digest of all that decides how it looks and where it is. Only [`Stage::with_digests`] fills
    /// this.
    pub digests: Vec<Digest>,
    /// The bounds of each instance if there are digests, and otherwise only of the targets of photons.
    pub bounds: Vec<Aabb>,
    /// The textures. No two are equal, so hits can be grouped by texture number.
    pub textures: Vec<Shared<Texture>>,
    /// The transforms from texture or media space to the world. Number 0 is the identity.
    pub frames: Vec<Transform>,
    /// The regions that rays can be in.
    pub regions: Vec<Region>,
    /// The interiors, of which no two are equal. Number 0 is the default one.
    pub interiors: Vec<Shared<Interior>>,
    /// The textures of the surfaces that have more than one.
    pub parts: Vec<PartTextures>,
    /// Whether any shape has colours from data.
    pub has_coloured_shapes: bool,
    /// The photon flags, of which no two are equal. Number 0 says nothing.
    pub photon_flags: Vec<PhotonFlags>,
    /// The lights, in world space. Their `looks_like` objects are in the world.
    pub lights: Vec<Light>,
    /// Lists of the lights that reach a surface. Number 0 holds the global ones.
    pub light_sets: Vec<Vec<u32>>,
    enclosures: enclosures::Enclosures,
}

/// A texture and where it lies, as numbers in [`Stage::textures`] and [`Stage::frames`].
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct TextureInstance {
    /// The texture's number.
    pub texture: u32,
    /// The frame's number.
    pub frame: u32,
    /// The factor for the colour of a flat texture. It is white in a surface that has [`PartTextures`].
    pub tint: Rgb,
}

impl TextureInstance {
    /// Makes an instance without a tint.
    pub const fn new(texture: u32, frame: u32) -> Self {
        Self { texture, frame, tint: Rgb::ONE }
    }
}

/// All that shading needs to know of a leaf. The numbers index the stage's lists.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    /// The texture that is seen from outside, and from inside unless there is another.
    pub outside: TextureInstance,
    /// The region that a ray enters or leaves here.
    pub region: u32,
    /// The instance that the leaf belongs to.
    pub instance: u32,
    /// The number of the rest, in [`Stage::attributes`].
    pub attributes: u32,
}

/// The rest of a [`Surface`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceAttributes {
    /// The `interior_texture`.
    pub inside: Option<TextureInstance>,
    /// The number in [`Stage::parts`], if parts of the surface have their own textures.
    pub parts: Option<u32>,
    /// The number in [`Stage::light_sets`].
    pub light_set: u32,
    /// The number in [`Stage::photon_flags`].
    pub photon_flags: u32,
    /// Whether light on either side lights both.
    pub double_illuminate: bool,
    /// Whether textures lie in uv space.
    pub uv_mapping: bool,
}

/// Textures that take the place of [`Surface::outside`].
pub enum PartTextures {
    /// The textures that `World::texture_weights` numbers.
    Numbered {
        /// Their numbers and tints. Only a list whose colours can all be mixed before shading has tints other than
        /// white.
        textures: Arc<[(u32, Rgb)]>,
        /// The number of the frame that they share.
        frame: u32,
    },
    /// The even mix of the pieces that hold the point, for `cutaway_textures`.
    Cutaway(Cutaway),
}

/// Something that a ray can be in. Crossing any surface with this region's number toggles that.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// The number in [`Stage::interiors`].
    pub interior: u32,
    /// The number of the frame in which its media lie.
    pub frame: u32,
    /// Whether fog and media can be in it.
    pub hollow: bool,
}

/// A top-level object after unions are dissolved.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// The region of a ray that starts inside it.
    pub region: u32,
    /// Where the object was written.
    pub origin: Origin,
}

impl Stage {
    /// Stages a scene, and leaves it as it is.
    pub fn new(scene: &Scene) -> Self {
        Self::gather(scene, false).finish()
    }

    /// Takes the objects out of the scene, and frees them before the BVH needs its memory.
    pub fn taken_from(scene: &mut Scene) -> Self {
        let builder = Self::gather(scene, false);
        scene.objects.clear();
        builder.finish()
    }

    /// Stages a scene, and also works out the [`Stage::digests`].
    pub fn with_digests(scene: &Scene) -> Self {
        Self::gather(scene, true).finish()
    }

    /// Returns the attributes of a leaf's surface.
    #[inline]
    pub fn attributes_of(&self, leaf: u32) -> &SurfaceAttributes {
        &self.attributes[self.surfaces[leaf as usize].attributes as usize]
    }

    fn gather(scene: &Scene, wants_digests: bool) -> builder::Builder {
        let mut builder = builder::Builder::new(scene.settings.noise, wants_digests);
        let objects = scene.objects.iter().flat_map(|run| run.iter());
        builder.reserve(objects.clone());
        objects.for_each(|object| builder.add(object));
        builder
    }
}
