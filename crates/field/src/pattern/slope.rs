//! The patterns that read the surface instead of the point. Away from a surface they are 0.

use super::Slope;
use crate::TextureContext;
use crate::lanes::{EPSILON, Points, lanes, unit, wrap};
use fearless_simd::prelude::*;
use kinora_base::Column;
use kinora_kernel::math;
use std::f64::consts::PI;

/// The angles with these cosines, in half turns.
fn angles(cosines: &Column<f64>) -> Column<f64> {
    lanes!(Column<f64>: cosine in cosines => math::acos(cosine.max(-1.0).min(1.0)) / PI)
}

pub(super) fn angles_of_incidence(context: TextureContext) -> Column<f64> {
    let Some(surface) = context.surface else {
        return Column::zeros(context.points.len());
    };
    angles(
        &lanes!(Column<f64>: normal in surface.normals, ray in surface.ray_directions => unit(normal).dot(unit(ray))),
    )
}

impl Slope {
    pub(super) fn values(&self, context: TextureContext) -> Column<f64> {
        let Some(surface) = context.surface else {
            return Column::zeros(context.points.len());
        };
        let (direction, upward) = (self.direction.normalize_or_zero(), self.altitude.normalize_or_zero());
        let cosines = lanes!(Column<f64>: normal in surface.normals, position in surface.positions => {
            normal.dot(match self.point_at {
                true => unit(Points::broadcast(normal.x.simd, self.direction) - position),
                false => Points::broadcast(normal.x.simd, direction),
            })
        });
        let start_and_span = |[low, high]: [f64; 2]| if low == high { (0.0, 1.0) } else { (low, high - low) };
        let (slopes, altitudes) = (start_and_span(self.range), start_and_span(self.altitude_range));
        let altitude_share = match self.altitude.length() {
            0.0 => 0.0,
            length => length / (length + self.direction.length()),
        };
        lanes!(Column<f64>: angle in angles(&cosines), p in context.points => {
            let slope = (1.0 - angle - slopes.0) / slopes.1;
            let altitude = (p.dot(Points::broadcast(angle.simd, upward)) - altitudes.0) / altitudes.1;
            let value = slope * (1.0 - altitude_share) + altitude * altitude_share;
            (value - 1.0).abs().simd_lt(EPSILON).select(value - EPSILON, wrap(value))
        })
    }
}
