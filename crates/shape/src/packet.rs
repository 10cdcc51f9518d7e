//! Sixteen rays that travel together.

use crate::lanes::{Points, point_of};
use kinora_base::{BLOCK, DVec3, Triple};

pub const PACKET: usize = BLOCK;

pub use kinora_base::lanes::{Lanes, each_lane, lanes_within};

/// Rays in a shape's own space. Directions keep the scale of the transform, so distances are the world's.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Packet {
    pub origin: Triple<[f64; PACKET]>,
    pub direction: Triple<[f64; PACKET]>,
    /// Only crossings with `near < distance < far` count.
    pub near: [f64; PACKET],
    pub far: [f64; PACKET],
    /// How many crossings of this shape CSG or clipping has refused on each ray. The last of them lies at `near`.
    pub refused: [u8; PACKET],
    /// The other lanes hold anything, NaN included.
    pub active: Lanes,
}

/// One lane of a [`Packet`].
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
    pub near: f64,
    pub far: f64,
}

/// Where a ray meets a surface. `part` and `coords` are the shape's own notes for finding the normal later.
#[derive(Clone, Copy, Debug, Default)]
pub struct Crossing {
    pub distance: f64,
    pub part: u32,
    pub coords: [f32; 2],
}

/// A [`Crossing`] for each lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Crossings {
    pub distance: [f64; PACKET],
    pub part: [u32; PACKET],
    pub coords: [[f32; PACKET]; 2],
}

impl Packet {
    /// Endless rays that all go one way, as the tests for being inside a closed surface send.
    pub(crate) fn parallel(origin: Points, direction: DVec3, active: Lanes) -> Self {
        let direction = Triple::from(direction).map(|component: f64| [component; PACKET]);
        Self { origin, direction, near: [0.0; PACKET], far: [f64::INFINITY; PACKET], refused: [0; PACKET], active }
    }

    #[inline(always)]
    pub fn ray(&self, lane: usize) -> Ray {
        Ray {
            origin: point_of(&self.origin, lane),
            direction: point_of(&self.direction, lane),
            near: self.near[lane],
            far: self.far[lane],
        }
    }
}

impl Ray {
    #[inline(always)]
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

impl Crossings {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Crossing {
        Crossing {
            distance: self.distance[lane],
            part: self.part[lane],
            coords: [self.coords[0][lane], self.coords[1][lane]],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, crossing: Crossing) {
        self.distance[lane] = crossing.distance;
        self.part[lane] = crossing.part;
        [self.coords[0][lane], self.coords[1][lane]] = crossing.coords;
    }
}
