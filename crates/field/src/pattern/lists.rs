//! The list patterns that take more than a line: each gives a position in a list.

use super::Brick;
use crate::lanes::{EPSILON, lanes, wrap};
use fearless_simd::{f64x8, prelude::*};
use kinora_base::{Column, Vec3s};

impl Brick {
    pub(super) fn values(&self, points: &Vec3s) -> Column<f64> {
        let mortar = f64::from((f64::from(self.mortar) - 2.0 * EPSILON) as f32);
        let (size, gap) = (self.size, mortar / self.size);
        lanes!(Column<f64>: p in points => {
            let (zero, half) = (f64x8::splat(p.x.simd, 0.0), f64x8::splat(p.x.simd, 0.5));
            let course = (p.y + (mortar + EPSILON)) / size.y;
            let stagger = wrap(course * 0.5).simd_le(0.5).select(zero, half);
            let in_mortar = wrap(course).simd_le(gap.y)
                | wrap((p.x + (mortar + EPSILON)) / size.x + stagger).simd_le(gap.x)
                | wrap((p.z + (mortar + EPSILON)) / size.z + (half - stagger)).simd_le(gap.z);
            in_mortar.select(zero, half + half)
        })
    }
}

/// The band that a value falls in, of `count` that repeat, and how far into it the value is.
#[inline(always)]
fn band(value: f64, count: u8) -> (usize, f64) {
    let whole = value.floor();
    ((whole as i64).rem_euclid(count.into()) as usize, value - whole)
}

#[inline(always)]
pub(super) fn hexagon(x: f64, z: f64) -> u8 {
    let (column, across) = band(2.0 * x.abs(), 6);
    let (row, up) = band(if z < 0.0 { z + 5.196_152_424 } else { z } / 0.866_025_404, 6);
    let edge = if (column + row) % 2 == 0 { across } else { 1.0 - across };
    match column {
        0 | 5 => [0, 1, 1, 2, 2, 0][row],
        2 | 3 => [2, 2, 0, 0, 1, 1][row],
        _ if up < if edge == 0.0 { 1e-4 } else { edge } => [0, 2, 1][row % 3],
        _ => [2, 1, 0][row % 3],
    }
}

#[inline(always)]
pub(super) fn triangular(x: f64, z: f64) -> u8 {
    let (column, across) = band(x, 3);
    let (_, up) = band(z / 3f64.sqrt(), 1);
    let height = up.min(1.0 - up);
    let colours = if height >= across {
        [1, 3, 5]
    } else if height >= 1.0 - across {
        [3, 5, 1]
    } else {
        [0, 4, 2]
    };
    if up < 0.5 { colours[column] } else { 5 - colours[column] }
}
