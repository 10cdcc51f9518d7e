//! Surfaces of the second degree.

use super::{Intersection, Ray};
use crate::roots::quadratic_roots;
use crate::{Double, Mask};
use kinora_base::{Aabb, Content, DMat3, DVec3, Triple};

/// A quadric, whose inside is where `p · (matrix p + 2 linear) + constant <= 0`. The matrix is symmetric.
#[derive(Clone, Copy, Debug, Content)]
pub struct Quadric {
    matrix: DMat3,
    linear: DVec3,
    constant: f64,
}

impl Quadric {
    /// Takes the coefficients of x², y², z²; of xy, xz, yz; and of x, y, z.
    pub fn new(squares: DVec3, products: DVec3, linear: DVec3, constant: f64) -> Self {
        let [xy, xz, yz] = (products / 2.0).to_array();
        let matrix = DMat3::from_cols_array(&[squares.x, xy, xz, xy, squares.y, yz, xz, yz, squares.z]);
        Self { matrix, linear: linear / 2.0, constant }
    }

    /// Finds the first hit. `None` is a quick way to say that no lane has one.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        let a = ray.direction.dot(ray.direction.times_matrix(&self.matrix));
        let (b, c) = (ray.direction.dot(self.normal(ray.origin, a)), self.value(ray.origin));
        let discriminant = b * b - a * c;
        if !(ray.active & discriminant.gt(0.0)).any() {
            return None;
        }
        let mut first = Intersection::none(ray);
        for t in quadratic_roots(a, b, c, discriminant) {
            first.add(discriminant.gt(0.0) & ray.in_range(t), t, 0.0);
        }
        Some(first)
    }

    /// Tells whether a point is inside.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        self.value(point).le(0.0)
    }

    /// Returns half the gradient, which at a hit is a normal.
    #[inline(always)]
    pub fn normal<R: Double>(&self, point: Triple<R>, _part: R) -> Triple<R> {
        point.times_matrix(&self.matrix) + self.linear
    }

    #[inline(always)]
    fn value<R: Double>(&self, point: Triple<R>) -> R {
        point.dot(self.normal(point, point.x) + self.linear) + self.constant
    }

    /// Returns the quadric with inside and outside swapped.
    pub fn reversed(self) -> Self {
        Self { matrix: -self.matrix, linear: -self.linear, constant: -self.constant }
    }

    /// Bounds the part of the inside that lies `within` a box. Only quadrics without mixed terms narrow the box.
    pub fn bounds_within(&self, within: Aabb) -> Aabb {
        let squares = DVec3::new(self.matrix.x_axis.x, self.matrix.y_axis.y, self.matrix.z_axis.z);
        if self.matrix != DMat3::from_diagonal(squares) || within.is_empty() {
            return within;
        }
        // Each axis adds a term of its own, which can be no more than the least of the others allows.
        let least = [0, 1, 2].map(|axis| {
            let (square, linear, low, high) = (squares[axis], self.linear[axis], within.min[axis], within.max[axis]);
            let term = |at: f64| at * (square * at + 2.0 * linear);
            if square > 0.0 { term((-linear / square).clamp(low, high)) } else { term(low).min(term(high)) }
        });
        let mut bounds = within;
        for axis in 0..3 {
            let (square, linear) = (squares[axis], self.linear[axis]);
            let room = -self.constant - least[(axis + 1) % 3] - least[(axis + 2) % 3];
            let (low, high) = if square > 0.0 {
                let root = (linear * linear + square * room).max(0.0).sqrt();
                ((-linear - root) / square, (-linear + root) / square)
            } else if square == 0.0 && linear > 0.0 {
                (f64::NEG_INFINITY, room / (2.0 * linear))
            } else if square == 0.0 && linear < 0.0 {
                (room / (2.0 * linear), f64::INFINITY)
            } else {
                continue;
            };
            (bounds.min[axis], bounds.max[axis]) = (bounds.min[axis].max(low), bounds.max[axis].min(high));
        }
        bounds
    }
}
