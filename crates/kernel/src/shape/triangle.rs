//! Triangles, for those that stand alone and for meshes, height fields and parametric surfaces.

use super::Ray;
use crate::Double;
use crate::vector::splat;
use kinora_base::{Content, DVec3, Triple};

/// Triangles overlap by this share of their size, so that no ray slips between two.
const OVERLAP: f64 = 1e-9;
/// Edges whose angle has a smaller squared sine than this are in line, as far as rounding can tell.
const MIN_SINE_SQUARED: f64 = 1e-28;

/// A flat triangle, held as a corner and the two edges that leave it.
#[derive(Clone, Copy, Debug, Content)]
pub struct Facet {
    corner: DVec3,
    edges: [DVec3; 2],
    /// The normal, which is as long as twice the area.
    #[content(skip)]
    pub normal: DVec3,
}

impl Facet {
    /// Makes a triangle from its corners.
    #[inline(always)]
    pub fn new([corner, second, third]: [DVec3; 3]) -> Self {
        Self::from_edges(corner, [second - corner, third - corner])
    }

    /// Makes a triangle from a corner and the edges that lead to the other two.
    #[inline(always)]
    pub fn from_edges(corner: DVec3, edges: [DVec3; 2]) -> Self {
        Self { corner, edges, normal: edges[1].cross(edges[0]) }
    }

    /// Tells whether the corners lie on one line or are not numbers.
    #[inline]
    pub fn is_degenerate(&self) -> bool {
        let least = MIN_SINE_SQUARED * self.edges[0].length_squared() * self.edges[1].length_squared();
        !(self.normal.is_finite() && self.normal.length_squared() > least)
    }

    /// Returns the distance at which a line meets the triangle's plane, by Cramer's rule, and the barycentric
    /// coordinates of the second and third corners there.
    #[inline(always)]
    pub fn intersect_plane<R: Double>(&self, origin: Triple<R>, direction: Triple<R>) -> (R, [R; 2]) {
        let (normal, to_corner) = (splat(origin.x, self.normal), splat(origin.x, self.corner) - origin);
        let (inv_det, moment) = (1.0 / direction.dot(normal), to_corner.cross(direction));
        let u = moment.dot(splat(inv_det, -self.edges[1])) * inv_det;
        let v = moment.dot(splat(inv_det, self.edges[0])) * inv_det;
        (to_corner.dot(normal) * inv_det, [u, v])
    }

    /// Returns the lanes that hit the triangle, with the results of [`Self::intersect_plane`].
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> (R::Mask, R, [R; 2]) {
        let (t, [u, v]) = self.intersect_plane(ray.origin, ray.direction);
        (u.ge(-OVERLAP) & v.ge(-OVERLAP) & (u + v).le(1.0 + OVERLAP) & ray.in_range(t), t, [u, v])
    }

    /// Blends the normals of the three corners at a point of the triangle.
    #[inline(always)]
    pub fn smooth_normal<R: Double>(&self, [first, second, third]: [DVec3; 3], point: Triple<R>) -> Triple<R> {
        let (offset, dual, like) = (point - self.corner, self.normal / self.normal.length_squared(), point.x);
        let u = offset.dot(splat(like, dual.cross(self.edges[1])));
        let v = offset.dot(splat(like, self.edges[0].cross(dual)));
        splat(like, first) + splat(like, second - first) * u + splat(like, third - first) * v
    }

    /// Returns the corners.
    #[inline]
    pub fn corners(&self) -> [DVec3; 3] {
        [self.corner, self.corner + self.edges[0], self.corner + self.edges[1]]
    }
}
