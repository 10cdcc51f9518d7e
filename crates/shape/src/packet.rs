//! Packets of sixteen rays that travel together, and of their hits.

use crate::prelude::*;

/// The number of rays in a packet.
pub const PACKET: usize = kinora_base::BLOCK;

/// A point or direction for each lane of a packet.
pub type Points = kinora_base::lanes::Block3<f64>;

/// Half of a packet, in SIMD lanes.
pub(crate) type Ray8<S> = kinora_kernel::shape::Ray<f64x8<S>>;

/// Rays in a shape's own space. Directions keep the scale of the transform, so distances are the world's.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct RayPacket {
    /// Where the rays start.
    pub origin: Points,
    /// The directions, of any length.
    pub direction: Points,
    /// Hits count only beyond this distance, which is not negative.
    pub t_min: [f64; PACKET],
    /// Hits count only before this distance.
    pub t_max: [f64; PACKET],
    /// How many hits on this shape CSG or clipping has rejected on each ray. The last of them lies at `t_min`.
    pub rejected: [u8; PACKET],
    /// The lanes that hold a ray. The others hold anything, NaN included.
    pub active: Lanes,
}

/// One lane of a [`RayPacket`].
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where the ray starts.
    pub origin: DVec3,
    /// The direction, of any length.
    pub direction: DVec3,
    /// Hits count only beyond this distance.
    pub t_min: f64,
    /// Hits count only before this distance.
    pub t_max: f64,
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hit {
    /// The distance along the ray.
    pub distance: f64,
    /// The shape's own number for the face or segment that was hit.
    pub part: u32,
    /// The shape's own coordinates for the place on that part.
    pub coords: [f32; 2],
}

/// A [`Hit`] for each lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct HitPacket {
    /// The distances along the rays.
    pub distance: [f64; PACKET],
    /// The parts that were hit.
    pub part: [u32; PACKET],
    /// The first coordinates on those parts, and the second.
    pub coords: [[f32; PACKET]; 2],
}

impl RayPacket {
    /// Makes endless rays that all go one way, as the tests for being inside a closed surface send.
    pub(crate) fn parallel(origin: Points, direction: DVec3, active: Lanes) -> Self {
        let direction = Triple::from(direction).map(|component: f64| [component; PACKET]);
        Self { origin, direction, t_max: [f64::INFINITY; PACKET], active, ..Self::default() }
    }

    /// Returns the ray in one lane.
    #[inline(always)]
    pub fn ray(&self, lane: usize) -> Ray {
        let (origin, direction) = (self.origin.lane(lane), self.direction.lane(lane));
        Ray { origin, direction, t_min: self.t_min[lane], t_max: self.t_max[lane] }
    }

    /// Loads half of the rays, in the space that `to_local` leads to.
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, half: Half<S>, active: Lanes, to_local: Option<&DAffine3>) -> Ray8<S> {
        let (mut origin, mut direction) = (half.load_vectors(&self.origin), half.load_vectors(&self.direction));
        if let Some(to_local) = to_local {
            (origin, direction) = (origin.times_affine(to_local), direction.times_matrix(&to_local.matrix3));
        }
        Ray8 {
            origin,
            direction,
            t_min: half.load(&self.t_min),
            t_max: half.load(&self.t_max),
            active: half.mask(active),
        }
    }
}

impl Ray {
    /// Returns the point at a distance.
    #[inline(always)]
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

impl HitPacket {
    /// Returns the hit in one lane.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Hit {
        Hit {
            distance: self.distance[lane],
            part: self.part[lane],
            coords: [self.coords[0][lane], self.coords[1][lane]],
        }
    }

    /// Replaces the hit in one lane.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, hit: Hit) {
        (self.distance[lane], self.part[lane]) = (hit.distance, hit.part);
        [self.coords[0][lane], self.coords[1][lane]] = hit.coords;
    }

    /// Copies the `part` and `coords` of some lanes.
    #[inline(always)]
    pub(crate) fn copy_parts<S: Simd>(&mut self, simd: S, from: &Self, lanes: Lanes) {
        let (new, old) = (u32x16::load_array_ref(simd, &from.part), u32x16::load_array_ref(simd, &self.part));
        to_mask(simd, lanes).select(new, old).store_array(&mut self.part);
        for (coords, from) in self.coords.iter_mut().zip(&from.coords) {
            let (new, old) = (f32x16::load_array_ref(simd, from), f32x16::load_array_ref(simd, coords));
            to_mask(simd, lanes).select(new, old).store_array(coords);
        }
    }
}

/// Loads half of the points, in the space that `to_local` leads to.
#[inline(always)]
pub(crate) fn in_space<S: Simd>(half: Half<S>, points: &Points, to_local: Option<&DAffine3>) -> Triple<f64x8<S>> {
    match to_local {
        Some(to_local) => half.load_vectors(points).times_affine(to_local),
        None => half.load_vectors(points),
    }
}

/// Collects the normals of a formula that takes one hit at a time.
#[inline(always)]
pub(crate) fn map_hits(
    points: &Points,
    hits: &HitPacket,
    active: Lanes,
    normal: impl Fn(DVec3, Hit) -> DVec3,
) -> Points {
    let mut normals = Points::default();
    for lane in each_lane(active) {
        normals.set_lane(lane, normal(points.lane(lane), hits.get(lane)));
    }
    normals
}

/// Returns those of `lanes` that pass a test.
#[inline(always)]
pub(crate) fn lanes_where(lanes: Lanes, test: impl Fn(usize) -> bool) -> Lanes {
    each_lane(lanes).fold(0, |passed, lane| passed | Lanes::from(test(lane)) << lane)
}
