//! Packets of sixteen rays that travel together, and of their hits.

use crate::prelude::*;
use fearless_simd::f64x4;
use kinora_base::lanes::Quarter;
use kinora_kernel::shape as formulas;
use std::ops::{Add, Mul};

/// The number of rays in a packet.
pub const PACKET: usize = kinora_base::BLOCK;

/// A point or direction for each lane of a packet.
pub type Points = kinora_base::lanes::Block3<f64>;

/// Half of a packet, in SIMD lanes.
pub(crate) type Ray8<S> = formulas::Ray<f64x8<S>>;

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
    /// What is asked of the rays.
    pub mode: TraceMode,
}

/// What a search must find out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TraceMode {
    /// The first hit is wanted.
    #[default]
    ClosestHit,
    /// It matters only whether there is a hit. Some shapes can tell that sooner than they can find the first.
    AnyHit,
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
    pub fn parallel(origin: Points, direction: DVec3, active: Lanes) -> Self {
        let direction = Triple::from(direction).map(|component: f64| [component; PACKET]);
        Self { origin, direction, t_max: [f64::INFINITY; PACKET], active, ..Self::default() }
    }

    /// Returns the ray in one lane.
    #[inline(always)]
    pub fn ray(&self, lane: usize) -> Ray {
        let (origin, direction) = (self.origin.lane(lane), self.direction.lane(lane));
        Ray { origin, direction, t_min: self.t_min[lane], t_max: self.t_max[lane] }
    }

    /// Loads a group of the rays, in the space that `to_local` leads to.
    #[inline(always)]
    pub(crate) fn load<G: Doubles>(
        &self,
        group: G,
        active: Lanes,
        to_local: Option<&DAffine3>,
    ) -> formulas::Ray<G::Vector> {
        let (origin, direction) = (in_space(group, &self.origin, to_local), in_space(group, &self.direction, None));
        formulas::Ray {
            origin,
            direction: if let Some(to_local) = to_local {
                direction.times_matrix(&to_local.matrix3)
            } else {
                direction
            },
            t_min: group.vector(&self.t_min),
            t_max: group.vector(&self.t_max),
            active: group.vector_mask(active),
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

/// The loads that halves and quarters of a packet share, so that one generic function serves both.
pub(crate) trait Doubles: Copy {
    type Vector: kinora_kernel::Real + Add<f64, Output = Self::Vector> + Mul<f64, Output = Self::Vector>;

    fn vector(self, values: &[f64; PACKET]) -> Self::Vector;

    fn vector_mask(self, lanes: Lanes) -> <Self::Vector as kinora_kernel::Real>::Mask;
}

macro_rules! doubles {
    ($group:ident, $vector:ident) => {
        impl<S: Simd> Doubles for $group<S> {
            type Vector = $vector<S>;

            #[inline(always)]
            fn vector(self, values: &[f64; PACKET]) -> Self::Vector {
                self.load(values)
            }

            #[inline(always)]
            fn vector_mask(self, lanes: Lanes) -> <Self::Vector as kinora_kernel::Real>::Mask {
                self.mask(lanes)
            }
        }
    };
}

doubles!(Half, f64x8);
doubles!(Quarter, f64x4);

/// Loops over the halves or the quarters that have any of some lanes, whichever fill one register. A formula on two
/// registers at once runs out of them, and does idle work for a packet with few rays.
macro_rules! each_register {
    ($group:ident in $simd:ident, $lanes:expr => $body:block) => {
        if const { S::f64s::LEN >= 8 } {
            for $group in halves($simd, $lanes) $body
        } else {
            for $group in kinora_base::lanes::quarters($simd, $lanes) $body
        }
    };
}
pub(crate) use each_register;

/// Loads a group of the points, in the space that `to_local` leads to.
#[inline(always)]
pub(crate) fn in_space<G: Doubles>(group: G, points: &Points, to_local: Option<&DAffine3>) -> Triple<G::Vector> {
    let points = Triple::new(group.vector(&points.x), group.vector(&points.y), group.vector(&points.z));
    if let Some(to_local) = to_local { points.times_affine(to_local) } else { points }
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
