//! Moving between a packet's arrays and SIMD lanes. Double precision work is done on half a packet at a time.

use crate::{Crossings, Lanes, PACKET, Packet};
use fearless_simd::{f32x16, f64x8, mask32x16, mask64x8, prelude::*, u32x16, u64x8};
use kinora_base::{DAffine3, DVec3, Triple};

/// A point or direction for each lane of a packet.
pub(crate) type Points = Triple<[f64; PACKET]>;

/// Eight points or directions.
pub(crate) type Vectors<S> = Triple<f64x8<S>>;

/// The first or last eight lanes of a packet.
#[derive(Clone, Copy)]
pub(crate) struct Half<S> {
    pub simd: S,
    pub index: usize,
}

/// Eight rays.
pub(crate) struct Octet<S: Simd> {
    pub origin: Vectors<S>,
    pub direction: Vectors<S>,
    pub near: f64x8<S>,
    pub far: f64x8<S>,
    pub active: mask64x8<S>,
}

/// The halves that have any of `lanes`.
#[inline(always)]
pub(crate) fn halves<S: Simd>(simd: S, lanes: Lanes) -> impl Iterator<Item = Half<S>> {
    (usize::from(lanes & 0xff == 0)..1 + usize::from(lanes > 0xff)).map(move |index| Half { simd, index: index & 1 })
}

impl<S: Simd> Half<S> {
    #[inline(always)]
    pub fn both(simd: S) -> [Self; 2] {
        [Self { simd, index: 0 }, Self { simd, index: 1 }]
    }

    #[inline(always)]
    pub fn load(self, values: &[f64; PACKET]) -> f64x8<S> {
        f64x8::load_array_ref(self.simd, &values.as_chunks().0[self.index])
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f64; PACKET], lanes: f64x8<S>) {
        lanes.store_array(&mut values.as_chunks_mut().0[self.index]);
    }

    /// Leaves the other lanes as they are.
    #[inline(always)]
    pub fn store_lanes(self, values: &mut [f64; PACKET], lanes: Lanes, new: f64x8<S>) {
        self.store(values, self.mask(lanes).select(new, self.load(values)));
    }

    #[inline(always)]
    pub fn load_vectors(self, points: &Points) -> Vectors<S> {
        Triple::new(self.load(&points.x), self.load(&points.y), self.load(&points.z))
    }

    /// The points in the space that `to_local` leads to.
    #[inline(always)]
    pub fn load_points(self, points: &Points, to_local: Option<&DAffine3>) -> Vectors<S> {
        match to_local {
            Some(to_local) => self.load_vectors(points).times_affine(to_local),
            None => self.load_vectors(points),
        }
    }

    #[inline(always)]
    pub fn store_vectors(self, points: &mut Points, vectors: Vectors<S>) {
        self.store(&mut points.x, vectors.x);
        self.store(&mut points.y, vectors.y);
        self.store(&mut points.z, vectors.z);
    }

    /// The rays in the space that `to_local` leads to.
    #[inline(always)]
    pub fn load_rays(self, rays: &Packet, active: Lanes, to_local: Option<&DAffine3>) -> Octet<S> {
        let (mut origin, mut direction) = (self.load_vectors(&rays.origin), self.load_vectors(&rays.direction));
        if let Some(to_local) = to_local {
            origin = origin.times_affine(to_local);
            direction = direction.times_matrix(&to_local.matrix3);
        }
        Octet { origin, direction, near: self.load(&rays.near), far: self.load(&rays.far), active: self.mask(active) }
    }

    #[inline(always)]
    pub fn mask(self, lanes: Lanes) -> mask64x8<S> {
        mask64x8::from_bitmask(self.simd, u64::from(lanes >> (8 * self.index)) & 0xff)
    }

    #[inline(always)]
    pub fn lanes(self, mask: mask64x8<S>) -> Lanes {
        (mask.to_bitmask() as Lanes) << (8 * self.index)
    }
}

impl<S: Simd> Octet<S> {
    /// The active lanes on which `distance` counts.
    #[inline(always)]
    pub fn spans(&self, distance: f64x8<S>) -> mask64x8<S> {
        self.active & distance.simd_gt(self.near) & distance.simd_lt(self.far)
    }

    #[inline(always)]
    pub fn at(&self, distance: f64x8<S>) -> Vectors<S> {
        self.origin + self.direction.scaled(distance)
    }
}

impl Crossings {
    /// Copies the `part` and `coords` of some lanes.
    #[inline(always)]
    pub(crate) fn copy_notes<S: Simd>(&mut self, simd: S, from: &Self, lanes: Lanes) {
        let (new, old) = (u32x16::load_array_ref(simd, &from.part), u32x16::load_array_ref(simd, &self.part));
        wide_mask(simd, lanes).select(new, old).store_array(&mut self.part);

        for (coords, from) in self.coords.iter_mut().zip(&from.coords) {
            let (new, old) = (f32x16::load_array_ref(simd, from), f32x16::load_array_ref(simd, coords));
            wide_mask(simd, lanes).select(new, old).store_array(coords);
        }
    }
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f64) -> f64x8<S> {
    f64x8::splat(simd, value)
}

#[inline(always)]
pub(crate) fn broadcast<S: Simd>(simd: S, vector: DVec3) -> Vectors<S> {
    Vectors::broadcast(simd, vector)
}

#[inline(always)]
pub(crate) fn wide_mask<S: Simd>(simd: S, lanes: Lanes) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, lanes.into())
}

#[inline(always)]
pub(crate) fn point_of(points: &Points, lane: usize) -> DVec3 {
    DVec3::new(points.x[lane], points.y[lane], points.z[lane])
}

#[inline(always)]
pub(crate) fn set_point(points: &mut Points, lane: usize, point: DVec3) {
    (points.x[lane], points.y[lane], points.z[lane]) = point.into();
}

/// Records the hits of the thing numbered `number`. `far` is kept one step of rounding beyond them, so that a tie is
/// still found. Distances are positive.
#[inline(always)]
pub(crate) fn keep_nearest<S: Simd>(
    simd: S,
    far: &mut [f64; PACKET],
    numbers: &mut [u32; PACKET],
    (distances, number): (&[f64; PACKET], u32),
    lanes: Lanes,
) {
    for half in Half::both(simd) {
        half.store_lanes(far, lanes, just_beyond(half.load(distances)));
    }
    let known = u32x16::load_array_ref(simd, numbers);
    wide_mask(simd, lanes).select(u32x16::splat(simd, number), known).store_array(numbers);
}

/// The lanes whose distance is no less than the one that [`keep_nearest`] has recorded in `far`.
#[inline(always)]
pub(crate) fn tied<S: Simd>(simd: S, far: &[f64; PACKET], distances: &[f64; PACKET]) -> Lanes {
    let mut tied = 0;
    for half in Half::both(simd) {
        tied |= half.lanes(just_beyond(half.load(distances)).simd_ge(half.load(far)));
    }
    tied
}

#[inline(always)]
fn just_beyond<S: Simd>(distances: f64x8<S>) -> f64x8<S> {
    (distances.bitcast::<u64x8<S>>() + 1).bitcast()
}

/// The distances of the hits that [`keep_nearest`] has recorded in `far`.
#[inline(always)]
pub(crate) fn kept_distances(far: &[f64; PACKET]) -> [f64; PACKET] {
    let mut distances = *far;
    for distance in &mut distances {
        *distance = f64::from_bits(distance.to_bits().wrapping_sub(1));
    }
    distances
}
