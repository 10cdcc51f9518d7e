//! Tilings and pavements of the plane y = 0. Their layouts and bevels were measured from POV-Ray's pictures.

mod layouts;
mod pavement;
mod penrose;
mod periodic;

use crate::lanes::each_point;
use kinora_base::{Column, DVec2, Vec3s};

pub const TILINGS: u8 = 27;

pub fn tiling_values(number: u8, points: &Vec3s) -> Column<f64> {
    let aperiodic = match number {
        25 => penrose::pentagons,
        26 => penrose::kites_and_darts,
        27 => penrose::rhombs,
        _ => return periodic::values(number, points),
    };
    each_point!(point in points => aperiodic(DVec2::new(point.x, point.z)))
}

/// Each of `kinds` kinds of tile has its own band of values, which it climbs over the bevel at its edge.
/// `depth` is the distance from that edge, in bevels.
#[inline(always)]
fn band_value(kind: f64, kinds: f64, depth: f64) -> f64 {
    // Stops short of the top, which belongs to the next kind.
    (kind + (1.0 - depth).clamp(0.0, 1.0 - 1e-6)) / kinds
}
