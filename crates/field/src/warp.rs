//! Transforms and warps: the way from the world to a pattern's own space.

use crate::Turbulence;
use crate::columns::map_columns;
use crate::noise::cell_randoms;
use glam::Vec3;
use kinora_base::{Content, DVec3, Transform, Vec3s};
use kinora_kernel::pattern::EPSILON;
use kinora_kernel::vector::splat;
use kinora_kernel::warp::{BlackHole, Mapping, Repeat, unfold_cube};
use std::borrow::Cow;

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

impl Warp {
    /// Takes points one step towards the pattern.
    pub(crate) fn apply(&self, points: Cow<Vec3s>) -> Vec3s {
        match self {
            Self::Transform(transform) => map_columns!(Vec3s: p in points => p.times_affine(&transform.to_inner)),
            Self::Turbulence(turbulence) => {
                let mut points = points.into_owned();
                turbulence.displace(&mut points);
                points
            }
            Self::Repeat(repeat) => map_columns!(Vec3s: p in points => repeat.apply(p)),
            Self::BlackHole(hole) if hole.repeat.max_element() < EPSILON => {
                map_columns!(Vec3s: p in points => hole.apply(p, splat(p.x, hole.centre)))
            }
            Self::BlackHole(hole) => {
                let centres = kinora_base::vectorized!(_ => Vec3s::from_fn(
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
