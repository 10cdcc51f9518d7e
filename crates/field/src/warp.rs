//! Transforms and warps: the way from the world to a pattern's own space.

use crate::Turbulence;
use crate::columns::map_columns;
use crate::noise::cell_randoms;
use fearless_simd::{f64x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;
use kinora_base::{Aabb, Content, DVec3, Transform, Vec3s, vectorized};
use kinora_kernel::pattern::EPSILON;
use kinora_kernel::vector::splat;
use kinora_kernel::warp::{BlackHole, Mapping, Repeat, unfold_cube};
use std::borrow::Cow;
use std::ops::Range;

/// Black holes are culled against the bounds of this many groups of eight points at a time. The choice trades fewer
/// tests for looser bounds.
const GROUPS_AT_ONCE: usize = 32;

/// One step between a pattern and the space around it.
#[derive(Clone, Debug, Content)]
pub enum Warp {
    /// Any run of `translate`, `rotate`, `scale` and `matrix`.
    Transform(Transform),
    /// `warp { turbulence }`.
    Turbulence(Turbulence),
    /// `warp { repeat }`.
    Repeat(Repeat),
    /// `warp { black_hole }`.
    BlackHole(BlackHole),
    /// `warp { planar }`, `cylindrical`, `spherical` or `toroidal`.
    Mapping(Mapping),
    /// `warp { cubic }`.
    Cubic,
}

/// Takes points through the warps, from last to first.
pub(crate) fn apply_all<'a>(warps: &[Warp], points: &'a Vec3s) -> Cow<'a, Vec3s> {
    let mut points = Cow::Borrowed(points);
    for run in warps.chunk_by(|first, second| first.lone_hole().and(second.lone_hole()).is_some()).rev() {
        if run[0].lone_hole().is_some() {
            vectorized!(simd => apply_lone_holes(simd, run, points.to_mut()));
        } else {
            points = Cow::Owned(run[0].apply(points));
        }
    }
    points
}

/// Applies a run of black holes that do not repeat. Craters and knots come by the hundred, and few reach any one point.
#[simd]
fn apply_lone_holes<S: Simd>(simd: S, run: &[Warp], points: &mut Vec3s) {
    for first in (0..points.groups()).step_by(GROUPS_AT_ONCE) {
        let groups = first..points.groups().min(first + GROUPS_AT_ONCE);
        let mut bounds = bounds_of(simd, points, groups.clone());
        for hole in run.iter().rev().filter_map(Warp::lone_hole) {
            if !hole.misses(&bounds) {
                for group in groups.clone() {
                    let point = points.load(simd, group);
                    points.store(group, hole.apply(point, splat(point.x, hole.centre)));
                }
                bounds = bounds_of(simd, points, groups.clone());
            }
        }
    }
}

/// Returns the bounds of some groups of points. A NaN widens nothing.
#[inline(always)]
fn bounds_of<S: Simd>(simd: S, points: &Vec3s, groups: Range<usize>) -> Aabb {
    let (mut bounds, far) = (Aabb::EMPTY, f64x8::splat(simd, f64::INFINITY));
    for (axis, column) in points.as_ref().into_array().into_iter().enumerate() {
        let (mut least, mut greatest) = (far, -far);
        for group in groups.clone() {
            let values = column.load(simd, group);
            least = values.simd_lt(least).select(values, least);
            greatest = values.simd_gt(greatest).select(values, greatest);
        }
        (bounds.min[axis], bounds.max[axis]) = (least.reduce_min(), greatest.reduce_max());
    }
    bounds
}

impl Warp {
    /// Returns the black hole, if this is one that does not repeat.
    #[inline(always)]
    fn lone_hole(&self) -> Option<&BlackHole> {
        match self {
            Self::BlackHole(hole) if hole.repeat.max_element() < EPSILON => Some(hole),
            _ => None,
        }
    }

    /// Takes points through any warp but a [`Self::lone_hole`].
    fn apply(&self, points: Cow<Vec3s>) -> Vec3s {
        match self {
            Self::Transform(transform) => map_columns!(Vec3s: p in points => p.times_affine(&transform.to_inner)),
            Self::Turbulence(turbulence) => {
                let mut points = points.into_owned();
                turbulence.displace(&mut points);
                points
            }
            Self::Repeat(repeat) => map_columns!(Vec3s: p in points => repeat.apply(p)),
            Self::BlackHole(hole) => {
                let centres = vectorized!(_ => Vec3s::from_fn(
                    points.len(),
                    #[inline(always)]
                    |index| centre_of_copy(hole, points.get(index)),
                ));
                map_columns!(Vec3s: p in points, centre in centres => hole.apply(p, centre))
            }
            Self::Mapping(mapping) => map_columns!(Vec3s: p in points => mapping.apply(p)),
            Self::Cubic => map_columns!(Vec3s: p in points => unfold_cube(p)),
        }
    }
}

/// Returns the centre of the copy of a repeated black hole that lies in the point's block.
#[inline(always)]
fn centre_of_copy(hole: &BlackHole, point: DVec3) -> DVec3 {
    let block = DVec3::select(hole.repeat.cmpge(DVec3::splat(EPSILON)), (point / hole.repeat).floor(), DVec3::ZERO);
    let jitter = Vec3::from_array(cell_randoms(block.as_ivec3().as_uvec3().to_array())).as_dvec3();
    hole.centre + block * hole.repeat + jitter * hole.turbulence
}

#[cfg(test)]
mod tests {
    use super::*;
    use kinora_base::{Triple, random};

    #[test]
    fn culling_changes_nothing_of_what_black_holes_do() {
        let somewhere = |seed: u32| DVec3::from_array([0, 1, 2].map(|axis| random::unit(seed, axis).into()));
        let hole = |seed: u32| BlackHole { strength: 0.9, falloff: 0.0, ..BlackHole::new(somewhere(seed), 0.25) };
        let warps: Vec<Warp> = (0..200).map(hole).map(Warp::BlackHole).collect();
        let points = Vec3s::from_fn(1000, |index| DVec3::splat(index as f64 / 1000.0));
        let warped = apply_all(&warps, &points);
        for (point, warped) in points.iter().zip(warped.iter()) {
            let each = (0..200).rev().map(hole).fold(Triple::from(point), |p, hole| hole.apply(p, hole.centre.into()));
            assert_eq!(warped.to_array(), each.into_array());
        }
    }
}
