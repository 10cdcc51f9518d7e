//! Transforms and warps: the way from the world to a pattern's own space.

use crate::Turbulence;
use crate::lanes::{EPSILON, each_point, lanes, length, power, radii, radius};
use crate::noise::cell_draws;
use crate::wrapping::{latitudes, longitudes, ring_angles};
use fearless_simd::prelude::*;
use glam::Vec3;
use kinora_base::{Column, Content, DMat3, DVec3, Transform, Triple, Vec3s};
use kinora_kernel::select;
use std::borrow::Cow;

/// One step between a pattern and the space around it.
#[derive(Clone, Debug, Content)]
pub enum Warp {
    Transform(Transform),
    Turbulence(Turbulence),
    /// `axis` is 0, 1 or 2, and `flip` tells which components are mirrored in every other copy.
    Repeat {
        axis: usize,
        width: f32,
        offset: DVec3,
        flip: [bool; 3],
    },
    BlackHole(BlackHole),
    /// `orientation` is of unit length, z by default; `distance_exponent` is 0 by default.
    Mapping {
        shape: MappingShape,
        orientation: DVec3,
        distance_exponent: f64,
    },
    Cubic,
}

#[derive(Clone, Copy, Debug, Content)]
pub enum MappingShape {
    Planar { distance: f64 },
    Cylindrical,
    Spherical,
    Toroidal { major_radius: f64 },
}

#[derive(Clone, Copy, Debug, Content)]
pub struct BlackHole {
    pub centre: DVec3,
    pub radius: f64,
    pub strength: f64,
    pub falloff: f64,
    pub inverse: bool,
    /// Zero along the axes where it does not repeat.
    pub repeat: DVec3,
    pub turbulence: DVec3,
}

impl BlackHole {
    pub fn new(centre: DVec3, radius: f64) -> Self {
        let zero = DVec3::ZERO;
        Self { centre, radius, strength: 1.0, falloff: 2.0, inverse: false, repeat: zero, turbulence: zero }
    }

    /// Sets `repeat`, moving and spacing the copies so that each lies inside its own block.
    pub fn set_repeat(&mut self, repeat: DVec3) {
        self.repeat = repeat;
        self.fit_blocks();
    }

    /// Sets `turbulence`, with the same care as [`Self::set_repeat`].
    pub fn set_turbulence(&mut self, turbulence: DVec3) {
        self.turbulence = turbulence;
        self.fit_blocks();
    }

    fn fit_blocks(&mut self) {
        for axis in 0..3 {
            if self.repeat[axis] > 0.0 {
                self.centre[axis] = self.centre[axis].max(self.radius);
                self.repeat[axis] = self.repeat[axis].max(self.centre[axis] + self.radius + self.turbulence[axis]);
            }
        }
    }
}

impl Warp {
    /// Takes points one step towards the pattern.
    pub(crate) fn apply(&self, points: Cow<Vec3s>) -> Vec3s {
        match *self {
            Self::Transform(ref transform) => lanes!(Vec3s: p in points => p.times_affine(&transform.to_inner)),
            Self::Turbulence(turbulence) => {
                let mut points = points.into_owned();
                turbulence.displace(&mut points);
                points
            }
            Self::Repeat { axis, width, offset, flip } => repeat(&points, axis, width.into(), offset, flip),
            Self::BlackHole(ref hole) => hole.apply(&points),
            Self::Mapping { shape, orientation, distance_exponent } => {
                shape.apply(&points, orientation, distance_exponent)
            }
            Self::Cubic => Vec3s::from_fn(points.len(), |index| unfold_cube(points.get(index))),
        }
    }
}

fn repeat(points: &Vec3s, axis: usize, width: f64, offset: DVec3, flip: [bool; 3]) -> Vec3s {
    let axis = axis.min(2);
    lanes!(Vec3s: p in points => {
        let mut p = p.into_array();
        let copy = (p[axis] / width).floor();
        let start = copy * width;
        // POV-Ray rounds this to single precision.
        p[axis] -= start.narrow(start).widen().0;
        let odd = (copy * 0.5).floor().simd_lt(copy * 0.5);
        for component in 0..3 {
            if flip[component] {
                let mirrored = if component == axis { width } else { 0.0 } - p[component];
                p[component] = odd.select(mirrored, p[component]);
            }
            p[component] += copy * offset[component];
        }
        Triple::new(p[0], p[1], p[2])
    })
}

impl BlackHole {
    fn apply(&self, points: &Vec3s) -> Vec3s {
        let offsets: Vec3s = if self.repeat.max_element() < EPSILON {
            lanes!(Vec3s: p in points => p - Triple::<fearless_simd::f64x8<_>>::broadcast(p.x.simd, self.centre))
        } else {
            each_point!(point in points => point - self.centre_for(point)).iter().copied().collect()
        };
        let depths = lanes!(Column<f64>: offset in offsets => (1.0 - length(offset) / self.radius).max(0.0));
        let sign = if self.inverse { -1.0 } else { 1.0 };
        lanes!(Vec3s: p in points, offset in offsets, depth in depths, pull in power(&depths, self.falloff) => {
            select(depth.simd_gt(0.0), p + offset.scaled((pull * self.strength).min(1.0) * sign), p)
        })
    }

    #[inline(always)]
    fn centre_for(&self, point: DVec3) -> DVec3 {
        let block = DVec3::select(self.repeat.cmpge(DVec3::splat(EPSILON)), (point / self.repeat).floor(), DVec3::ZERO);
        let scatter = Vec3::from_array(cell_draws(block.as_ivec3().as_uvec3().to_array())).as_dvec3();
        self.centre + block * self.repeat + scatter * self.turbulence
    }
}

impl MappingShape {
    fn apply(self, points: &Vec3s, orientation: DVec3, exponent: f64) -> Vec3s {
        let DVec3 { x, y, z } = orientation;
        let turn = DMat3::from_cols_array(&[y + z, 0.0, -x, 0.0, x + z, y, x, -y, z]);
        let (across, distances) = match self {
            Self::Planar { distance } => {
                let flat = Vec3s::new(points.x.clone(), points.y.clone(), Column::filled(points.len(), distance));
                return lanes!(Vec3s: p in flat => p.times_matrix(&turn));
            }
            Self::Cylindrical => (points.y.clone(), radii(points)),
            Self::Spherical => (latitudes(points), lanes!(Column<f64>: p in points => length(p))),
            Self::Toroidal { major_radius } => {
                let distances = lanes!(Column<f64>: p in points => {
                    let outward = radius(p) - major_radius;
                    (outward * outward + p.y * p.y).sqrt()
                });
                (ring_angles(points, major_radius), distances)
            }
        };
        let stretches = power(&distances, exponent);
        let flat = Vec3s::new(longitudes(points), across, distances);
        lanes!(Vec3s: p in points, flat in flat, stretch in stretches => {
            let across = if matches!(self, Self::Cylindrical) { flat.y } else { flat.y * stretch };
            let from_axis = if matches!(self, Self::Spherical) { flat.z } else { p.x * p.x + p.z * p.z };
            select(from_axis.simd_eq(0.0), p, Triple::new(flat.x * stretch, across, flat.z).times_matrix(&turn))
        })
    }
}

/// Which of +x, +y, +z, -x, -y and -z a point lies towards.
#[inline(always)]
pub(crate) fn cube_face(point: DVec3) -> usize {
    let size = point.abs().max_element();
    [point.x, point.y, point.z, -point.x, -point.y].iter().position(|&reach| reach == size).unwrap_or(5)
}

/// Lays the faces of a cube out as a cross, four wide and three high.
fn unfold_cube(point: DVec3) -> DVec3 {
    let size = point.abs().max_element();
    let DVec3 { x, y, z } = point / size;
    let (across, up) = match cube_face(point) {
        0 => (5.0 - z, 3.0 + y),
        1 => (3.0 + x, 5.0 - z),
        2 => (3.0 + x, 3.0 + y),
        3 => (1.0 + z, 3.0 + y),
        4 => (3.0 + x, 1.0 + z),
        _ => (7.0 - x, 3.0 + y),
    };
    DVec3::new(across / 8.0, up / 6.0, size)
}
