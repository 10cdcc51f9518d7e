//! What transforms do to circles, for the shapes that are round about an axis.

use kinora_base::{DMat3, DVec3};

/// A transform that distorts by less than this share counts as keeping a shape round.
pub(super) const MAX_SKEW: f64 = 1e-13;

/// Returns the shortest rotation that takes the z axis to a unit vector.
pub(super) fn rotation_from_z(axis: DVec3) -> DMat3 {
    let DVec3 { x, y, z } = axis;
    let sin_squared = x * x + y * y;
    if sin_squared < 1e-200 {
        return DMat3::from_diagonal(DVec3::new(1.0, z, z));
    }
    let k = (1.0 - z) / sin_squared;
    DMat3::from_cols(DVec3::new(1.0 - x * x * k, -x * y * k, -x), DVec3::new(-x * y * k, 1.0 - y * y * k, -y), axis)
}

/// Returns the half-size of the box around the unit circle in the x-y plane, once that is transformed.
pub(super) fn circle_half_size(by: &DMat3) -> DVec3 {
    (by.x_axis * by.x_axis + by.y_axis * by.y_axis).map(f64::sqrt)
}

/// Returns the factor by which a matrix scales the x-y plane, if it keeps circles there round and square to the z axis.
pub(super) fn radial_scale(matrix: &DMat3) -> Option<f64> {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = *matrix;
    let (width, height) = (x.length(), z.length());
    let skew = (x.dot(y).abs() / width + (x.dot(z).abs() + y.dot(z).abs()) / height) + (y.length() - width).abs();
    (skew < MAX_SKEW * width).then_some(width)
}
