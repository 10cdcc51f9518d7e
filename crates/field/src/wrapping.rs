//! Ways to wrap a plane around a shape, for mapping warps and image maps.

use crate::lanes::{lanes, radii, turns, wrap};
use kinora_base::{Column, Vec3s};

/// The angle about the y axis, in turns from 0 to 1.
pub fn longitudes(points: &Vec3s) -> Column<f64> {
    lanes!(Column<f64>: angle in turns(&points.z, &points.x) => wrap(angle))
}

/// From 0 straight down to 1 straight up.
pub fn latitudes(points: &Vec3s) -> Column<f64> {
    lanes!(Column<f64>: angle in turns(&points.y, &radii(points)) => angle * 2.0 + 0.5)
}

/// The angle about the ring of a torus, in turns from its inner side by way of its bottom.
pub fn ring_angles(points: &Vec3s, major_radius: f64) -> Column<f64> {
    let inward = lanes!(Column<f64>: radius in radii(points) => major_radius - radius);
    lanes!(Column<f64>: angle in turns(&points.y, &inward) => wrap(-angle))
}
