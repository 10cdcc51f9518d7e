//! Tilings and pavements of the plane y = 0. Their layouts and bevels were measured from POV-Ray's pictures.

mod layouts;
pub(super) mod pavement;
mod periodic;

use crate::columns::map_points;
use kinora_base::{Column, DVec2, Vec3s};
use kinora_kernel::pattern::penrose;

pub const TILINGS: u8 = 27;

pub fn tiling_values(number: u8, points: &Vec3s) -> Column<f64> {
    let aperiodic = match number {
        25 => penrose::pentagons,
        26 => penrose::kites_and_darts,
        27 => penrose::rhombs,
        _ => return periodic::values(number, points),
    };
    map_points!(point in points => aperiodic(DVec2::new(point.x, point.z)))
}
