//! Batches of rays and of what they hit.

use kinora_base::{Column, Vec3s};

/// A set of kinds of ray, one to a bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, kinora_base::Content)]
pub struct RayKinds(pub u8);

impl RayKinds {
    /// The empty set. A ray of no kind sees everything.
    pub const NONE: Self = Self(0);
    /// The rays that `no_image` hides from.
    pub const CAMERA: Self = Self(1);
    /// The rays that `no_reflection` hides from.
    pub const REFLECTION: Self = Self(2);
    /// The rays that `no_shadow` hides from.
    pub const SHADOW: Self = Self(4);
    /// The rays that `no_radiosity` hides from.
    pub const RADIOSITY: Self = Self(8);
}

/// Rays in world space with unit directions. Each run of sixteen is traced as a packet, so keep like with like.
#[derive(Clone, Debug, Default)]
pub struct Rays {
    /// Where the rays start.
    pub origins: Vec3s,
    /// The directions, of unit length.
    pub directions: Vec3s,
    /// Hits count only beyond this distance.
    pub t_min: Column<f64>,
    /// Hits count only before this distance. A ray with `t_max <= t_min` is idle and costs nothing.
    pub t_max: Column<f64>,
    /// The kinds of each ray. It does not see solids that are hidden from any of them.
    pub kinds: Column<RayKinds>,
}

impl Rays {
    /// Returns the rays in some slots.
    pub fn gather(&self, slots: &[u32]) -> Self {
        Self {
            origins: self.origins.gather(slots),
            directions: self.directions.gather(slots),
            t_min: self.t_min.gather(slots),
            t_max: self.t_max.gather(slots),
            kinds: self.kinds.gather(slots),
        }
    }
}

/// The leaf of a ray that hit nothing.
pub const MISS: u32 = u32::MAX;

/// What a batch of rays has hit, with one slot for each ray.
#[derive(Clone, Debug, Default)]
pub struct Hits {
    /// The number of the leaf, counted in the order of adding, or [`MISS`].
    pub leaves: Column<u32>,
    /// The distances along the rays.
    pub distances: Column<f64>,
    /// Each hit's [`Hit::part`](crate::Hit::part).
    pub parts: Column<u32>,
    /// Each hit's [`Hit::coords`](crate::Hit::coords).
    pub coords: [Column<f32>; 2],
}

impl Hits {
    /// Returns the hit in one slot.
    #[inline]
    pub fn get(&self, slot: usize) -> crate::Hit {
        let coords = [self.coords[0][slot], self.coords[1][slot]];
        crate::Hit { distance: self.distances[slot], part: self.parts[slot], coords }
    }

    /// Returns so many slots that have hit nothing.
    #[inline]
    pub(crate) fn missed(count: usize) -> Self {
        let (leaves, distances, parts) = (Column::filled(count, MISS), Column::zeros(count), Column::zeros(count));
        Self { leaves, distances, parts, coords: [Column::zeros(count), Column::zeros(count)] }
    }

    /// Returns the hits in some slots.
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
    /// There is no surface.
    #[default]
    Clear,
    /// There are surfaces, but no opaque one.
    Filtered,
    /// There is an opaque surface.
    Blocked,
}
