//! Planes, and the half-spaces behind them.

use super::{Basic, Meeting};
use crate::lanes::{Octet, Vectors, broadcast, splat};
use crate::{Primitive, ShadowFrustum, ShapeError};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use kinora_base::{Content, DAffine3, DVec3};

/// The inside is where `point · normal < distance`. The normal is of unit length.
#[derive(Clone, Copy, Debug, Content)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

impl Primitive {
    /// The normal may be of any length. The distance is not scaled by it.
    pub fn plane(normal: DVec3, distance: f64) -> Result<Self, ShapeError> {
        Ok(Self::Plane { normal: normal.try_normalize().ok_or(ShapeError::NoNormal("plane"))?, distance })
    }
}

impl Plane {
    /// Points this far in front still count as inside, so that a face which lies in the plane survives a cut by it.
    pub const THICKNESS: f64 = 1e-10;

    /// The same half-space, seen from the space that `to_own` leads here from.
    pub fn seen_through(self, to_own: &DAffine3) -> Self {
        let normal = to_own.matrix3.transpose() * self.normal;
        let length = normal.length();
        Self { normal: normal / length, distance: (self.distance - self.normal.dot(to_own.translation)) / length }
    }

    /// Whether all of a shaft lies on one side, by more than rounding could undo.
    pub fn misses(self, shaft: &ShadowFrustum) -> bool {
        let [from, to] = [shaft.from, shaft.to].map(|end| {
            let (middle, doubt) =
                (end.centre().dot(self.normal), end.min.abs().max(end.max.abs()).element_sum() * 1e-14);
            (middle - self.distance, end.size().dot(self.normal.abs()) * 0.5 + doubt)
        });
        let least = |(middle, reach): (f64, f64)| middle * to.0.signum() - reach;
        least(to) > 0.0 && least(from) + (least(to) - least(from)) * shaft.skipped > 0.0
    }

    pub fn reversed(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }
}

impl Basic for Plane {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, rays: &Octet<S>) -> Option<Meeting<S>> {
        let normal = broadcast(simd, self.normal);
        let distance = (self.distance - normal.dot(rays.origin)) / normal.dot(rays.direction);
        let again = mask64x8::splat(simd, false);
        Some(Meeting { crossed: rays.spans(distance), distance, part: splat(simd, 0.0), again })
    }

    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, points: Vectors<S>) -> mask64x8<S> {
        points.dot(broadcast(simd, self.normal)).simd_lt(self.distance + Self::THICKNESS)
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, simd: S, _: Vectors<S>, _: f64x8<S>) -> Vectors<S> {
        broadcast(simd, self.normal)
    }
}
