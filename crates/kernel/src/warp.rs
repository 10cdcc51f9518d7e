//! Warps: maps from the space around a pattern into the pattern's own.

use crate::math::{atan2_turns, fract, powf};
use crate::pattern::{EPSILON, cubic};
use crate::vector::{hypot, length};
use crate::{Double, Mask};
use kinora_base::{Aabb, Content, DMat3, DVec3, Triple};

/// Repeats a slab of a pattern along one axis.
#[derive(Clone, Copy, Debug, Content)]
pub struct Repeat {
    /// The axis: 0, 1 or 2.
    pub axis: usize,
    /// The thickness of the slab.
    pub width: f32,
    /// How far each copy is moved from the one before.
    pub offset: DVec3,
    /// The components that are mirrored in every other copy.
    pub flip: [bool; 3],
}

impl Repeat {
    /// Takes a point into the first copy.
    #[inline(always)]
    pub fn apply<R: Double>(&self, p: Triple<R>) -> Triple<R> {
        let (axis, width, mut p) = (self.axis.min(2), f64::from(self.width), p.into_array());
        let copy = (p[axis] / width).floor();
        // POV-Ray rounds the start of the copy to single precision.
        p[axis] -= (copy * width).round_to_single();
        let odd = (copy * 0.5).floor().lt(copy * 0.5);
        for (index, component) in p.iter_mut().enumerate() {
            if self.flip[index] {
                let mirror: f64 = if index == axis { width } else { 0.0 };
                *component = odd.select(mirror - *component, *component);
            }
            *component += copy * self.offset[index];
        }
        Triple::new(p[0], p[1], p[2])
    }
}

/// Pulls a pattern towards the centre of a ball.
#[derive(Clone, Copy, Debug, Content)]
pub struct BlackHole {
    /// The centre of the ball.
    pub centre: DVec3,
    /// The radius of the ball, outside which nothing moves.
    pub radius: f64,
    /// The pull at the centre.
    pub strength: f64,
    /// The power of the depth within the ball by which the pull grows.
    pub falloff: f64,
    /// Whether it pushes instead.
    pub inverse: bool,
    /// The spacing of its copies, or zero along an axis where it has none.
    pub repeat: DVec3,
    /// How far each copy may stray.
    pub turbulence: DVec3,
}

impl BlackHole {
    /// Makes a single black hole with POV-Ray's defaults.
    pub fn new(centre: DVec3, radius: f64) -> Self {
        let zero = DVec3::ZERO;
        Self { centre, radius, strength: 1.0, falloff: 2.0, inverse: false, repeat: zero, turbulence: zero }
    }

    /// Sets `repeat`, and makes room for the copies.
    pub fn set_repeat(&mut self, repeat: DVec3) {
        self.repeat = repeat;
        self.fit_blocks();
    }

    /// Sets `turbulence`, and makes room for the copies.
    pub fn set_turbulence(&mut self, turbulence: DVec3) {
        self.turbulence = turbulence;
        self.fit_blocks();
    }

    /// Moves and spaces the copies so that each lies inside its own block, as POV-Ray does.
    fn fit_blocks(&mut self) {
        for axis in 0..3 {
            if self.repeat[axis] > 0.0 {
                self.centre[axis] = self.centre[axis].max(self.radius);
                self.repeat[axis] = self.repeat[axis].max(self.centre[axis] + self.radius + self.turbulence[axis]);
            }
        }
    }

    /// Returns true only if the ball about its own centre holds no point of a box.
    #[inline(always)]
    pub fn misses(&self, bounds: &Aabb) -> bool {
        let gap = (bounds.min - self.centre).max(self.centre - bounds.max).max(DVec3::ZERO);
        self.radius > 0.0 && gap.length_squared() > self.radius * self.radius * (1.0 + 1e-9)
    }

    /// Warps a point, given the centre of the copy in its block.
    #[inline(always)]
    pub fn apply<R: Double>(&self, p: Triple<R>, centre: Triple<R>) -> Triple<R> {
        let offset = p - centre;
        let depth = (1.0 - length(offset) / self.radius).max(0.0);
        let inside = depth.gt(0.0);
        if !inside.any() {
            return p;
        }
        let pull = (powf(depth, self.falloff) * self.strength).min(1.0);
        inside.select(p + offset * if self.inverse { -pull } else { pull }, p)
    }
}

/// Returns the angle about the y axis, in turns from 0 to 1.
#[inline(always)]
pub fn longitude<R: Double>(p: Triple<R>) -> R {
    fract(atan2_turns(p.z, p.x))
}

/// Returns the elevation, from 0 straight down to 1 straight up.
#[inline(always)]
pub fn latitude<R: Double>(p: Triple<R>) -> R {
    atan2_turns(p.y, hypot(p.x, p.z)) * 2.0 + 0.5
}

/// Returns the angle about the tube of a torus, in turns from its inner side by way of its bottom.
#[inline(always)]
pub fn poloidal_angle<R: Double>(p: Triple<R>, major_radius: f64) -> R {
    fract(-atan2_turns(p.y, major_radius - hypot(p.x, p.z)))
}

/// Returns the position in pixels along an image's `side`, counted in a `direction` of 1 or -1. Only a `straight` axis
/// starts afresh in each unit. Beyond an image that is laid `once`, the position is NaN.
#[inline(always)]
pub fn image_position<R: Double>(at: R, [side, direction, repeat, offset]: [f64; 4], straight: bool, once: bool) -> R {
    let share = if straight { at - at.trunc() } else { at };
    let position = (share * repeat - offset) * side + EPSILON;
    let wrapped = fract(position * (direction / side)) * side;
    let inside = at.ge(0.0) & at.le(1.0) & position.ge(0.0) & position.lt(side);
    if once { inside.select(wrapped, share.constant(f64::NAN)) } else { wrapped }
}

/// The surface that a [`Mapping`] wraps a pattern around.
#[derive(Clone, Copy, Debug, Content)]
pub enum MappingShape {
    /// One slice of the pattern is extruded along z.
    Planar {
        /// The z of that slice.
        distance: f64,
    },
    /// A cylinder about the y axis.
    Cylindrical,
    /// A sphere about the origin.
    Spherical,
    /// A torus about the y axis.
    Toroidal {
        /// The radius of its ring.
        major_radius: f64,
    },
}

/// Wraps a plane of a pattern around a surface.
#[derive(Clone, Copy, Debug, Content)]
pub struct Mapping {
    /// The surface.
    pub shape: MappingShape,
    /// The unit normal of the pattern's plane. The default is z.
    pub orientation: DVec3,
    /// The power of the distance from the surface's core by which its angles are stretched. The default is 0.
    pub distance_exponent: f64,
}

impl Mapping {
    /// Takes a point to its two coordinates on the surface and its distance from the surface's core.
    #[inline(always)]
    pub fn apply<R: Double>(&self, p: Triple<R>) -> Triple<R> {
        let DVec3 { x, y, z } = self.orientation;
        let orient = DMat3::from_cols_array(&[y + z, 0.0, -x, 0.0, x + z, y, x, -y, z]);
        let radius = hypot(p.x, p.z);
        let (v, distance) = match self.shape {
            MappingShape::Planar { distance } => {
                return Triple { z: p.z.constant(distance), ..p }.times_matrix(&orient);
            }
            MappingShape::Cylindrical => (p.y, radius),
            MappingShape::Spherical => (latitude(p), length(p)),
            MappingShape::Toroidal { major_radius } => {
                (poloidal_angle(p, major_radius), hypot(radius - major_radius, p.y))
            }
        };
        let stretch = powf(distance, self.distance_exponent);
        let v = if matches!(self.shape, MappingShape::Cylindrical) { v } else { v * stretch };
        let singular = if matches!(self.shape, MappingShape::Spherical) { distance } else { radius }.eq(0.0);
        singular.select(p, Triple::new(longitude(p) * stretch, v, distance).times_matrix(&orient))
    }
}

/// Unfolds the cube about the origin that a point lies on into a cross, four faces wide and three high, that fills the
/// unit square. The result's z is half of the cube's side.
#[inline(always)]
pub fn unfold_cube<R: Double>(p: Triple<R>) -> Triple<R> {
    let (face, size) = (cubic(p), p.x.abs().max_precise(p.y.abs()).max_precise(p.z.abs()));
    let (x, y, z) = (p.x / size, p.y / size, p.z / size);
    let mut uv = (7.0 - x, y + 3.0);
    let faces = [(5.0 - z, y + 3.0), (x + 3.0, 5.0 - z), (x + 3.0, y + 3.0), (z + 1.0, y + 3.0), (x + 3.0, z + 1.0)];
    for (number, on_face) in faces.into_iter().enumerate() {
        uv = face.eq(number as f64).select(on_face, uv);
    }
    Triple::new(uv.0 / 8.0, uv.1 / 6.0, size)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: Triple<f64>, exact: [f64; 3]) {
        assert!(length(found - DVec3::from(exact)) < 1e-14, "{found:?} is not {exact:?}");
    }

    #[test]
    fn a_repeat_mirrors_and_moves_its_odd_copies() {
        let repeat = Repeat { axis: 0, width: 2.0, offset: DVec3::Z, flip: [true, true, false] };
        assert_near(repeat.apply(Triple::new(4.5, 1.0, 0.0)), [0.5, 1.0, 2.0]);
        assert_near(repeat.apply(Triple::new(-1.5, 1.0, 0.0)), [1.5, -1.0, -1.0]);
    }

    #[test]
    fn a_black_hole_pulls_by_the_square_of_the_depth() {
        let (hole, centre) = (BlackHole::new(DVec3::ZERO, 2.0), Triple::splat(0.0));
        assert_near(hole.apply(Triple::new(1.0, 0.0, 0.0), centre), [1.25, 0.0, 0.0]);
        assert_near(BlackHole { inverse: true, ..hole }.apply(Triple::new(1.0, 0.0, 0.0), centre), [0.75, 0.0, 0.0]);
        assert_near(hole.apply(Triple::new(0.0, 3.0, 0.0), centre), [0.0, 3.0, 0.0]);
    }

    #[test]
    fn an_image_repeats_from_either_end_unless_it_is_laid_once() {
        let position = |at: f64, direction, once| image_position(at, [8.0, direction, 1.0, 0.0], true, once);
        for (found, exact) in
            [(position(0.25, 1.0, true), 2.0), (position(3.25, 1.0, false), 2.0), (position(0.25, -1.0, false), 6.0)]
        {
            assert!((found - exact).abs() < 1e-9, "{found} is not {exact}");
        }
        assert!(position(1.25, 1.0, true).is_nan());
    }

    #[test]
    fn mappings_give_angles_in_turns_and_then_the_distance() {
        let map = |shape, p: [f64; 3]| {
            Mapping { shape, orientation: DVec3::Z, distance_exponent: 0.0 }.apply(DVec3::from(p).into())
        };
        assert_near(map(MappingShape::Planar { distance: 7.0 }, [1.0, 2.0, 3.0]), [1.0, 2.0, 7.0]);
        assert_near(map(MappingShape::Cylindrical, [0.0, 5.0, 2.0]), [0.25, 5.0, 2.0]);
        assert_near(map(MappingShape::Spherical, [-1.0, 1.0, 0.0]), [0.5, 0.75, 2f64.sqrt()]);
        assert_near(map(MappingShape::Toroidal { major_radius: 3.0 }, [3.0, -1.0, 0.0]), [0.0, 0.25, 1.0]);
        assert_near(unfold_cube(Triple::new(0.0, 0.0, -2.0)), [7.0 / 8.0, 0.5, 2.0]);
        assert_near(unfold_cube(Triple::new(0.0, 2.0, 1.0)), [3.0 / 8.0, 0.75, 2.0]);
    }
}
