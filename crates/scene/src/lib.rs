//! One frame as plain, shared, immutable data.
//!
//! A [`Scene`] holds objects as the language describes them. A [`Stage`] is the same objects with inheritance
//! settled and the BVH built, ready for the renderer.

#![deny(missing_docs)]

mod atmosphere;
mod camera;
pub mod caps;
mod extent;
mod finish;
mod interior;
mod light;
mod object;
mod placed;
mod pose;
mod settings;
mod stage;
mod texture;
pub mod threads;
mod union_index;
mod volume;

pub use atmosphere::{Atmosphere, Fog, FogKind, Rainbow, SkySphere};
pub use camera::{Camera, FocalBlur, MeshCamera, Projection, UserCamera};
pub use finish::{Finish, Iridescence, Reflection, Subsurface};
pub use interior::{Interior, Media, Scattering};
pub use light::{AreaLight, Light, LightKind, Spotlight};
pub use object::{Body, Combination, Csg, Extras, Flags, Movement, Object, Origin, PhotonFlags};
pub use placed::Placed;
pub use settings::{Photons, Radiosity, Settings, SubsurfaceSettings};
pub use stage::{Cutaway, Instance, PartTextures, Region, Stage, Surface, SurfaceAttributes, TextureInstance};
pub use texture::{Layer, Texture};
pub use union_index::UnionIndex;
pub use volume::Volume;

use kinora_base::{Content, Shared};

/// All that one frame shows. Equal digests mean equal pictures.
#[derive(Clone, Debug, Default, Content)]
pub struct Scene {
    /// The `global_settings`.
    pub settings: Settings,
    /// The last camera.
    pub camera: Camera,
    /// What lies between and beyond the objects.
    pub atmosphere: Atmosphere,
    /// The shapes and lights in the order written. They come in runs, so that frames can share the runs that did not
    /// change.
    pub objects: Vec<Shared<Vec<Object>>>,
    /// The drawings, from the back to the front.
    pub cels: Vec<kinora_cel::Cel>,
}

impl Scene {
    /// Tells whether the scene is cels on a plain background, with nothing to trace.
    pub fn is_flat(&self) -> bool {
        let Atmosphere { sky_sphere, fogs, rainbows, media, background: _ } = &self.atmosphere;
        let is_clear = sky_sphere.is_none() && fogs.is_empty() && rainbows.is_empty() && media.is_empty();
        !self.cels.is_empty() && is_clear && self.objects.iter().all(|run| run.is_empty())
    }
}
