//! The shapes whose hits have a closed form, and their constructors.

mod convex_prism;
pub(crate) mod driver;
mod shapes;
mod triangle;

pub(crate) use convex_prism::ConvexPrism;
pub use triangle::Triangle;

use crate::prelude::*;
use kinora_kernel::shape::{plane::Disc, quadric::Quadric};
use std::sync::Arc;

/// The ends of a cone or a lemon count as one point if they are closer than this.
pub(crate) const MIN_LENGTH: f64 = 1e-10;

impl Primitive {
    /// Makes a cone, or a cylinder if the radii are equal.
    pub fn cone(ends: [DVec3; 2], radii: [f64; 2], open: bool) -> Result<Self, ShapeError> {
        if ends[0].distance(ends[1]) < MIN_LENGTH {
            return Err(ShapeError::NoLength(if radii[0] == radii[1] { "cylinder" } else { "cone" }));
        }
        Ok(Self::Cone { ends, radii, open })
    }

    /// Makes a plane. The normal may be of any length, and does not scale the distance.
    pub fn plane(normal: DVec3, distance: f64) -> Result<Self, ShapeError> {
        Ok(Self::Plane { normal: normal.try_normalize().ok_or(ShapeError::NoNormal("plane"))?, distance })
    }

    /// Makes a disc with a hole of some radius. The normal may be of any length.
    pub fn disc(centre: DVec3, normal: DVec3, radius: f64, hole: f64) -> Result<Self, ShapeError> {
        Ok(Self::shape(Disc::new(centre, normal.try_normalize().ok_or(ShapeError::NoNormal("disc"))?, radius, hole)))
    }

    /// Makes a quadric from the coefficients of x², y², z²; of xy, xz, yz; and of x, y, z.
    pub fn quadric(squares: DVec3, products: DVec3, linear: DVec3, constant: f64) -> Self {
        Self::shape(Quadric::new(squares, products, linear, constant))
    }

    /// Makes a flat triangle.
    pub fn triangle(corners: [DVec3; 3]) -> Self {
        Self::Triangle(Arc::new(Triangle::new(corners, None)))
    }

    /// Makes a triangle with a normal, of any length, at each corner.
    pub fn smooth_triangle(corners: [DVec3; 3], normals: [DVec3; 3]) -> Self {
        Self::Triangle(Arc::new(Triangle::new(corners, Some(normals))))
    }
}
