//! Axis-aligned boxes.

use crate::{Content, DAffine3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    /// How far an unbounded object reaches. It is finite, as in POV-Ray, so that it can be transformed.
    pub const FAR: f64 = 1e10;
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
    pub const EVERYTHING: Self = Self { min: DVec3::splat(-Self::FAR), max: DVec3::splat(Self::FAR) };

    /// The box between two corners in any order.
    #[inline]
    pub fn new(a: DVec3, b: DVec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    #[inline]
    pub fn around(centre: DVec3, reach: DVec3) -> Self {
        Self::new(centre - reach, centre + reach)
    }

    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    #[inline]
    pub fn is_unbounded(self) -> bool {
        self.size().max_element() >= Self::FAR
    }

    #[inline]
    pub fn contains(self, point: DVec3) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    #[inline]
    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    #[inline]
    pub fn centre(self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    /// Its largest coordinate, which sets the size of rounding errors.
    #[inline]
    pub fn magnitude(self) -> f64 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    /// The bounds of the eight transformed corners.
    pub fn transformed(self, by: &DAffine3) -> Self {
        if self.is_empty() {
            return self;
        }
        (0..3).fold(Self::new(by.translation, by.translation), |sum, axis| {
            let step = Self::new(by.matrix3.col(axis) * self.min[axis], by.matrix3.col(axis) * self.max[axis]);
            Self { min: sum.min + step.min, max: sum.max + step.max }
        })
    }
}
