//! Triangles that stand alone, and the test that they share with meshes and height fields.

use super::{Basic, Meeting};
use crate::Primitive;
use crate::lanes::{Octet, Vectors, broadcast, splat};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use kinora_base::{Aabb, Content, DAffine3, DVec3};
use std::sync::Arc;

/// Triangles overlap by this share of their size, so that no ray slips between two.
const OVERLAP: f64 = 1e-9;

/// A triangle as a corner and the two edges that leave it.
#[derive(Clone, Copy, Debug, Content)]
pub(crate) struct Facet {
    corner: DVec3,
    edges: [DVec3; 2],
    /// As long as twice the area. Zero for a triangle that cannot be hit.
    #[content(skip)]
    pub normal: DVec3,
}

/// Where rays cross a [`Facet`].
pub(crate) struct FacetMeeting<S: Simd> {
    pub crossed: mask64x8<S>,
    pub distance: f64x8<S>,
    /// The weights of the second and third corners.
    pub weights: [f64x8<S>; 2],
}

impl Facet {
    #[inline(always)]
    pub fn new([corner, second, third]: [DVec3; 3]) -> Self {
        let edges = [second - corner, third - corner];
        Self { corner, edges, normal: edges[1].cross(edges[0]) }
    }

    /// Whether the corners lie on one line, as far as rounding can tell, or are not numbers.
    pub fn is_degenerate(&self) -> bool {
        let least = 1e-28 * self.edges[0].length_squared() * self.edges[1].length_squared();
        !(self.normal.is_finite() && self.normal.length_squared() > least)
    }

    #[inline(always)]
    pub fn meet<S: Simd>(&self, simd: S, rays: &Octet<S>) -> FacetMeeting<S> {
        let normal = broadcast(simd, self.normal);
        let inward = broadcast(simd, self.corner) - rays.origin;
        let (scale, moment) = (1.0 / rays.direction.dot(normal), inward.cross(rays.direction));
        let second = moment.dot(broadcast(simd, -self.edges[1])) * scale;
        let third = moment.dot(broadcast(simd, self.edges[0])) * scale;
        let distance = inward.dot(normal) * scale;
        let within = second.simd_ge(-OVERLAP) & third.simd_ge(-OVERLAP) & (second + third).simd_le(1.0 + OVERLAP);
        FacetMeeting { crossed: within & rays.spans(distance), distance, weights: [second, third] }
    }
}

#[derive(Clone, Debug, Content)]
pub struct Triangle {
    facet: Facet,
    /// Unit normals at the corners. Unless all leave the same side of it, POV-Ray does not draw the triangle.
    normals: Option<Box<[DVec3; 3]>>,
}

impl Primitive {
    pub fn triangle(corners: [DVec3; 3]) -> Self {
        Self::Triangle(Arc::new(Triangle { facet: Facet::new(corners), normals: None }))
    }

    pub fn smooth_triangle(corners: [DVec3; 3], normals: [DVec3; 3]) -> Self {
        let normals = Some(Box::new(normals.map(DVec3::normalize_or_zero)));
        Self::Triangle(Arc::new(Triangle { facet: Facet::new(corners), normals }))
    }
}

impl Triangle {
    pub(crate) fn moved(&self, by: &DAffine3) -> Self {
        let normals = self.normals.as_ref().map(|normals| {
            let turn = by.matrix3.inverse().transpose();
            // A stretch could otherwise bring back a triangle that POV-Ray has dropped.
            let kept = if self.is_twisted() { 0.0 } else { 1.0 };
            Box::new(normals.map(|normal| (turn * normal * kept).normalize_or_zero()))
        });
        Self { facet: Facet::new(self.corners(by)), normals }
    }

    fn is_twisted(&self) -> bool {
        self.normals.as_deref().is_some_and(|normals| {
            let sides = DVec3::from_array(normals.map(|normal| normal.dot(self.facet.normal)));
            sides.min_element() <= 0.0 && sides.max_element() >= 0.0
        })
    }

    fn corners(&self, placed: &DAffine3) -> [DVec3; 3] {
        let Facet { corner, edges, .. } = self.facet;
        [corner, corner + edges[0], corner + edges[1]].map(|corner| placed.transform_point3(corner))
    }
}

impl Basic for Triangle {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, rays: &Octet<S>) -> Option<Meeting<S>> {
        let FacetMeeting { crossed, distance, .. } = self.facet.meet(simd, rays);
        Some(Meeting { crossed, distance, part: splat(simd, 0.0), again: mask64x8::splat(simd, false) })
    }

    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, _: Vectors<S>) -> mask64x8<S> {
        mask64x8::splat(simd, false)
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, simd: S, points: Vectors<S>, _: f64x8<S>) -> Vectors<S> {
        let Facet { corner, edges, normal } = self.facet;
        let Some(&[first, second, third]) = self.normals.as_deref() else { return broadcast(simd, normal) };
        let (offset, dual) = (points - broadcast(simd, corner), normal / normal.length_squared());
        let towards_second = offset.dot(broadcast(simd, dual.cross(edges[1])));
        let towards_third = offset.dot(broadcast(simd, edges[0].cross(dual)));
        broadcast(simd, first)
            + broadcast(simd, second - first).scaled(towards_second)
            + broadcast(simd, third - first).scaled(towards_third)
    }
}

impl Triangle {
    pub(crate) fn name(&self) -> &'static str {
        if self.normals.is_some() { "smooth_triangle" } else { "triangle" }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let unseen = self.facet.is_degenerate() || self.is_twisted();
        if unseen { Aabb::EMPTY } else { Aabb::of_points(self.corners(&DAffine3::IDENTITY)) }
    }

    pub(crate) fn extent(&self, placed: &DAffine3) -> Aabb {
        Aabb::of_points(self.corners(placed)).grown(1e-10)
    }
}
