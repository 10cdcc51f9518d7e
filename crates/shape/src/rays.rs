//! Batches of rays and of what they hit.

use kinora_base::{Column, Vec3s};

/// A set of kinds of ray, one to a bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, kinora_base::Content)]
pub struct RayKinds(pub u8);

impl RayKinds {
    pub const NONE: Self = Self(0);
    pub const CAMERA: Self = Self(1);
    pub const REFLECTION: Self = Self(2);
    pub const SHADOW: Self = Self(4);
    pub const RADIOSITY: Self = Self(8);
}

/// Rays in world space with unit directions. Each run of sixteen is traced as a packet, so keep like with like.
#[derive(Clone, Debug, Default)]
pub struct Rays {
    pub origins: Vec3s,
    pub directions: Vec3s,
    /// Only hits with `t_min < distance < t_max` count. A ray with `t_max <= t_min` is idle and costs nothing.
    pub t_min: Column<f64>,
    pub t_max: Column<f64>,
    /// A ray does not see solids that are hidden from any of its kinds.
    pub kinds: Column<RayKinds>,
}

/// The leaf of a ray that hit nothing.
pub const MISS: u32 = u32::MAX;

/// One slot for each ray.
#[derive(Clone, Debug, Default)]
pub struct Hits {
    /// The number of the leaf, counted in the order of adding, or [`MISS`].
    pub leaves: Column<u32>,
    pub distances: Column<f64>,
    pub parts: Column<u32>,
    pub coords: [Column<f32>; 2],
}

impl Hits {
    pub fn gather(&self, slots: &[u32]) -> Self {
        Self {
            leaves: self.leaves.gather(slots),
            distances: self.distances.gather(slots),
            parts: self.parts.gather(slots),
            coords: self.coords.each_ref().map(|coords| coords.gather(slots)),
        }
    }
}

/// What lies on a shadow ray.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Occlusion {
    #[default]
    Clear,
    /// Surfaces, but no opaque one.
    Filtered,
    Blocked,
}

/// What a search must find out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    Nearest,
    /// Only whether there is a crossing.
    Any,
}
