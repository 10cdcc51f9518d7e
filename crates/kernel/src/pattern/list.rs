//! The patterns that choose among the entries of a list. Each returns an entry's number, counted from 0.

use super::EPSILON;
use crate::math::{fract, modulo};
use crate::{Double, Mask};
use kinora_base::{Content, DVec3, Triple};

/// Alternates between 0 and 1 in unit cubes.
#[inline(always)]
pub fn checker<R: Double>(p: Triple<R>) -> R {
    fract(((p.x + EPSILON).floor() + (p.y + EPSILON).floor() + (p.z + EPSILON).floor()) * 0.5) * 2.0
}

/// Tells which of +x, +y, +z, -x, -y and -z the point lies towards. A tie goes to the earlier.
#[inline(always)]
pub fn cubic<R: Double>(p: Triple<R>) -> R {
    let size = p.x.abs().max_precise(p.y.abs()).max_precise(p.z.abs());
    let mut face = size.constant(5.0);
    for (number, reach) in [(4.0, -p.y), (3.0, -p.x), (2.0, p.z), (1.0, p.y), (0.0, p.x)] {
        face = reach.eq(size).select(size.constant(number), face);
    }
    face
}

/// Tiles the plane y = 0 with unit squares of four kinds.
#[inline(always)]
pub fn square<R: Double>(p: Triple<R>) -> R {
    let (column, row) = (fract(p.x.floor() * 0.5) * 2.0, fract(p.z.floor() * 0.5) * 2.0);
    column.eq(0.0).select(row, 3.0 - row)
}

/// Tiles the plane y = 0 with hexagons of three kinds, whose sides are 1.
#[inline(always)]
pub fn hexagon<R: Double>(p: Triple<R>) -> R {
    /// Half of a hexagon's height, to POV-Ray's digits.
    const ROW_HEIGHT: f64 = 0.866_025_404;
    /// The height of six rows, after which the tiling repeats.
    const PERIOD: f64 = 5.196_152_424;
    let (u, v) = (p.x.abs() * 2.0, p.z.lt(0.0).select(p.z + PERIOD, p.z) / ROW_HEIGHT);
    let (column, row) = (modulo(u.floor(), 6.0), modulo(v.floor(), 6.0));
    // Columns 1 and 4 hold the slanted edges. The others lie within one stack of hexagons.
    let edge = modulo(column + row, 2.0).eq(0.0).select(fract(u), 1.0 - fract(u));
    // POV-Ray replaces an edge of 0 by this number.
    let below_edge = fract(v).lt(edge.eq(0.0).select(edge.constant(1e-4), edge));
    let slanted = modulo(below_edge.select(-row, 2.0 - row), 3.0);
    let stacked = modulo(((column - 2.5).abs().lt(1.0).select(row + 4.0, row + 1.0) * 0.5).floor(), 3.0);
    (column.eq(1.0) | column.eq(4.0)).select(slanted, stacked)
}

/// Tiles the plane y = 0 with triangles of six kinds, whose sides are 1.
#[inline(always)]
pub fn triangular<R: Double>(p: Triple<R>) -> R {
    let (column, across, up) = (modulo(p.x.floor(), 3.0), fract(p.x), fract(p.z / 3f64.sqrt()));
    let height = up.min(1.0 - up);
    // A column has a triangle at its left, one at its right and one between them.
    let side = height.ge(across).select(column, height.ge(1.0 - across).select(column + 3.0, column + 6.0));
    let lower = side.gather(&[1.0, 3.0, 5.0, 3.0, 5.0, 1.0, 0.0, 4.0, 2.0]);
    up.lt(0.5).select(lower, 5.0 - lower)
}

/// Courses of bricks, each shifted by half a brick from the one below.
#[derive(Clone, Copy, Debug, Content)]
pub struct Brick {
    /// The size of a brick with its mortar.
    pub size: DVec3,
    /// The thickness of the mortar.
    pub mortar: f32,
}

impl Default for Brick {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self { size: DVec3::new(8.0, 3.0, 4.5), mortar: 0.5 }
    }
}

impl Brick {
    /// Returns 0 in the mortar and 1 in a brick.
    #[inline(always)]
    pub fn value<R: Double>(&self, p: Triple<R>) -> R {
        let mortar = f64::from((f64::from(self.mortar) - 2.0 * EPSILON) as f32);
        let (size, joint) = (self.size, mortar / self.size);
        let p = p + DVec3::splat(mortar + EPSILON);
        let course = p.y / size.y;
        let shift = fract(course * 0.5).le(0.5).select(course.constant(0.0), course.constant(0.5));
        let in_mortar = fract(course).le(joint.y)
            | fract(p.x / size.x + shift).le(joint.x)
            | fract(p.z / size.z + (0.5 - shift)).le(joint.z);
        in_mortar.select(course.constant(0.0), course.constant(1.0))
    }
}

/// Returns the value of `tiling` in a tile of one `kind` among `kinds`. Each kind has its own band of values, which
/// rise over the bevel at the tile's edge. `depth` is the distance from that edge, in widths of the bevel.
#[inline(always)]
pub fn bevelled_tile<R: Double>(kind: R, kinds: f64, depth: R) -> R {
    // The top of a band belongs to the next kind.
    (kind + (1.0 - depth).max(0.0).min(1.0 - 1e-6)) / kinds
}
