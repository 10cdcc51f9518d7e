//! Surfaces of the second degree.

use super::{Basic, Meeting, basic_form_methods, quadratic_roots};
use crate::lanes::{Octet, Vectors, broadcast, splat};
use crate::{Form, Primitive};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec3};

/// The inside is where `p · (matrix p + 2 linear) + constant <= 0`. The matrix is symmetric.
#[derive(Clone, Copy, Debug, Content)]
pub(crate) struct Quadric {
    matrix: DMat3,
    linear: DVec3,
    constant: f64,
}

impl Primitive {
    /// The coefficients of x², y², z²; of xy, xz, yz; and of x, y, z.
    pub fn quadric(squares: DVec3, products: DVec3, linear: DVec3, constant: f64) -> Self {
        let [xy, xz, yz] = (products / 2.0).to_array();
        let matrix = DMat3::from_cols_array(&[squares.x, xy, xz, xy, squares.y, yz, xz, yz, squares.z]);
        Self::form(Quadric { matrix, linear: linear / 2.0, constant })
    }
}

impl Quadric {
    pub fn reversed(self) -> Self {
        Self { matrix: -self.matrix, linear: -self.linear, constant: -self.constant }
    }

    /// Bounds of the part of the inside that lies `within` a box. Only quadrics without mixed terms narrow it.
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
                let reach = (linear * linear + square * room).max(0.0).sqrt();
                ((-linear - reach) / square, (-linear + reach) / square)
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

    /// Half the gradient.
    #[inline(always)]
    fn slope<S: Simd>(&self, simd: S, points: Vectors<S>) -> Vectors<S> {
        points.times_matrix(&self.matrix) + broadcast(simd, self.linear)
    }

    #[inline(always)]
    fn value<S: Simd>(&self, simd: S, points: Vectors<S>) -> f64x8<S> {
        points.dot(self.slope(simd, points) + broadcast(simd, self.linear)) + self.constant
    }
}

impl Basic for Quadric {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, rays: &Octet<S>) -> Option<Meeting<S>> {
        let a = rays.direction.dot(rays.direction.times_matrix(&self.matrix));
        let b = rays.direction.dot(self.slope(simd, rays.origin));
        let c = self.value(simd, rays.origin);
        let discriminant = b * b - a * c;
        let real = discriminant.simd_gt(0.0);
        if !(rays.active & real).any_true() {
            return None;
        }
        let none = mask64x8::splat(simd, false);
        let mut first = Meeting { crossed: none, distance: rays.far, part: splat(simd, 0.0), again: none };
        for distance in quadratic_roots(a, b, c, discriminant) {
            first.offer(real & rays.spans(distance), distance, 0.0);
        }
        Some(first)
    }

    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, points: Vectors<S>) -> mask64x8<S> {
        self.value(simd, points).simd_le(0.0)
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, simd: S, points: Vectors<S>, _: f64x8<S>) -> Vectors<S> {
        self.slope(simd, points)
    }
}

impl Form for Quadric {
    fn name(&self) -> &'static str {
        "quadric"
    }

    fn bounds(&self) -> Aabb {
        self.bounds_within(Aabb::EVERYTHING)
    }

    fn extent(&self, placed: &DAffine3) -> Aabb {
        let bounds = self.bounds();
        if bounds.is_unbounded() { Aabb::EVERYTHING } else { bounds.transformed(placed) }
    }

    basic_form_methods!();
}
