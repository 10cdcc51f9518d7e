//! Triangles, for those that stand alone and for meshes, height fields and parametric surfaces.

use super::{Intersection, Ray};
use crate::vector::splat;
use crate::{Double, Mask};
use kinora_base::{Aabb, Content, DAffine3, DVec3, Triple};

/// Triangles overlap by this share of their size, so that no ray slips between two.
const OVERLAP: f64 = 1e-9;
/// Edges whose angle has a smaller squared sine than this are in line, as far as rounding can tell.
const MIN_SINE_SQUARED: f64 = 1e-28;
/// POV-Ray's box for a triangle has this margin.
const EXTENT_MARGIN: f64 = 1e-10;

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
}

/// A `triangle` or a `smooth_triangle`.
#[derive(Clone, Debug, Content)]
pub struct Triangle {
    facet: Facet,
    /// The unit normals at the corners of a smooth triangle. They are boxed to keep flat ones small.
    pub normals: Option<Box<[DVec3; 3]>>,
}

impl Triangle {
    /// Makes a triangle. The normals may have any length.
    pub fn new(corners: [DVec3; 3], normals: Option<[DVec3; 3]>) -> Self {
        Self { facet: Facet::new(corners), normals: normals.map(|all| Box::new(all.map(DVec3::normalize_or_zero))) }
    }

    /// Finds the hit.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        let (hit, t, _) = self.facet.intersect(ray);
        Some(Intersection::only(hit, t))
    }

    /// Tells that no point is inside.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        point.x.is_nan().constant(false)
    }

    /// Returns the normal at a hit, which for a smooth triangle is blended from the corners'.
    #[inline(always)]
    pub fn normal<R: Double>(&self, point: Triple<R>, part: R) -> Triple<R> {
        let Facet { corner, edges, normal } = self.facet;
        let Some(&[first, second, third]) = self.normals.as_deref() else { return splat(part, normal) };
        let (offset, dual) = (point - corner, normal / normal.length_squared());
        let (u, v) = (offset.dot(splat(part, dual.cross(edges[1]))), offset.dot(splat(part, edges[0].cross(dual))));
        splat(part, first) + splat(part, second - first) * u + splat(part, third - first) * v
    }

    /// Returns the transformed triangle.
    pub fn transformed(&self, by: &DAffine3) -> Self {
        // A stretch could otherwise bring back a triangle that POV-Ray has dropped.
        let kept = if self.is_twisted() { 0.0 } else { 1.0 };
        let normals = self.normals.as_deref().map(|normals| {
            let inverse_transpose = by.matrix3.inverse().transpose();
            normals.map(|normal| inverse_transpose * normal * kept)
        });
        Self::new(self.corners(by), normals)
    }

    /// Tells whether the normals do not all leave the same side. POV-Ray does not draw such a triangle.
    fn is_twisted(&self) -> bool {
        self.normals.as_deref().is_some_and(|normals| {
            let sides = DVec3::from_array(normals.map(|normal| normal.dot(self.facet.normal)));
            sides.min_element() <= 0.0 && sides.max_element() >= 0.0
        })
    }

    fn corners(&self, to_world: &DAffine3) -> [DVec3; 3] {
        let Facet { corner, edges, .. } = self.facet;
        [corner, corner + edges[0], corner + edges[1]].map(|corner| to_world.transform_point3(corner))
    }

    /// Returns tight bounds, which are empty for a triangle that is not drawn.
    pub fn bounds(&self) -> Aabb {
        let unseen = self.facet.is_degenerate() || self.is_twisted();
        if unseen { Aabb::EMPTY } else { Aabb::of_points(self.corners(&DAffine3::IDENTITY)) }
    }

    /// Returns POV-Ray's box.
    pub fn extent(&self, to_world: &DAffine3) -> Aabb {
        Aabb::of_points(self.corners(to_world)).grown(EXTENT_MARGIN)
    }
}
