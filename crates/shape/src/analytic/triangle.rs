//! Triangles that stand alone.

use kinora_base::{Aabb, Content, DAffine3, DVec3, Triple};
use kinora_kernel::shape::{Intersection, Ray, triangle::Facet};
use kinora_kernel::{Double, Mask, vector::splat};

/// POV-Ray's box for a triangle has this margin.
const EXTENT_MARGIN: f64 = 1e-10;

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
        let Some(normals) = &self.normals else { return splat(part, self.facet.normal) };
        self.facet.smooth_normal(**normals, point)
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
        self.facet.corners().map(|corner| to_world.transform_point3(corner))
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
