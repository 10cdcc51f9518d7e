//! Axis-aligned boxes.

use crate::{Content, DAffine3, DVec3};
use smallvec::SmallVec;

/// Returns the median of some points on each axis, which is near most of them even if a few lie far away.
pub fn median_point(points: impl Iterator<Item = DVec3>) -> DVec3 {
    let mut points: SmallVec<[DVec3; 16]> = points.filter(|point| point.is_finite()).collect();
    DVec3::from_array([0, 1, 2].map(|axis| {
        points.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        points.get(points.len() / 2).map_or(0.0, |point| point[axis])
    }))
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The corner with the greatest coordinates.
    pub max: DVec3,
}

impl Aabb {
    /// How far an unbounded object reaches. It is finite, as in POV-Ray, so that it can be transformed.
    pub const FAR: f64 = 1e10;
    /// The box that holds nothing, and leaves any box unchanged in a union.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
    /// The box of an unbounded shape.
    pub const EVERYTHING: Self = Self { min: DVec3::splat(-Self::FAR), max: DVec3::splat(Self::FAR) };

    /// Returns the box between two corners in any order.
    #[inline]
    pub fn new(a: DVec3, b: DVec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// Returns the box that extends by `reach` to each side of `centre`.
    #[inline]
    pub fn around(centre: DVec3, reach: DVec3) -> Self {
        Self::new(centre - reach, centre + reach)
    }

    /// Returns the smallest box that holds the points.
    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// Returns the smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the part that both boxes hold, which may be empty.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Returns the box with every face moved out by `margin`.
    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Tells whether the box holds no point. A box with a NaN holds none.
    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// Tells whether any side is as long as `FAR`.
    #[inline]
    pub fn is_unbounded(self) -> bool {
        self.size().max_element() >= Self::FAR
    }

    /// Tells whether the point is inside the box or on it.
    #[inline]
    pub fn contains(self, point: DVec3) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// Returns the lengths of the sides.
    #[inline]
    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    /// Returns the point midway between the corners.
    #[inline]
    pub fn centre(self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    /// Returns the largest coordinate, which sets the size of rounding errors.
    #[inline]
    pub fn magnitude(self) -> f64 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    /// Returns the bounds of the eight transformed corners.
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
