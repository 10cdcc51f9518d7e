//! Small functions of points and angles in the plane.

use glam::{DMat2, DVec2};
use kinora_base::math;

/// The ends of each side of the closed polygon through some points.
pub fn sides(points: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// The mean of some points, of which there is at least one.
pub(crate) fn mean(points: &[DVec2]) -> DVec2 {
    points.iter().sum::<DVec2>() / points.len() as f64
}

/// The unit vector at this angle, by the portable sine.
pub(crate) fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = math::sin_cos(angle);
    DVec2::new(cos, sin)
}

pub(crate) fn bearing(vector: DVec2) -> f64 {
    math::atan2(vector.y, vector.x)
}

/// The signed angle from one vector to another, the shorter way round.
pub(crate) fn angle_between(from: DVec2, to: DVec2) -> f64 {
    math::atan2(from.perp_dot(to), from.dot(to))
}

pub(crate) fn rotation(angle: f64) -> DMat2 {
    let x_axis = direction(angle);
    DMat2::from_cols(x_axis, x_axis.perp())
}

/// The factor by which a map scales widths.
pub(crate) fn growth(affine: &glam::DAffine2) -> f64 {
    affine.matrix2.determinant().abs().sqrt()
}
