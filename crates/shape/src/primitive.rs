//! The shapes as values. The commonest are held in place, and the rest sit behind [`Shape`].

use crate::analytic::Triangle;
use crate::prelude::*;
use kinora_base::{Digester, Shared};
use kinora_kernel::shape::cone::Cone;
use std::sync::Arc;

/// One shape, without a transform.
#[derive(Clone, Debug, Content)]
pub enum Primitive {
    /// A sphere.
    Sphere {
        /// The centre.
        centre: DVec3,
        /// The radius.
        radius: f64,
    },
    /// A box whose faces are square to the axes.
    Box(Aabb),
    /// A plane, and the half-space behind it.
    Plane {
        /// The normal, of unit length.
        normal: DVec3,
        /// The distance from the origin, along the normal.
        distance: f64,
    },
    /// A cone, or a cylinder if the radii are equal.
    Cone {
        /// The centres of the ends, in the order written.
        ends: [DVec3; 2],
        /// The radii at those ends.
        radii: [f64; 2],
        /// Whether it has no caps.
        open: bool,
    },
    /// A triangle. The world shares it, unless it is transformed.
    Triangle(Arc<Triangle>),
    /// Any other shape.
    Shape(Shared<AnyShape>),
}

/// A boxed shape, whose digest tells its kind from others with the same fields.
#[derive(Debug)]
pub struct AnyShape(pub Box<dyn Shape>);

impl Content for AnyShape {
    fn feed(&self, digester: &mut Digester) {
        (self.0.name(), &self.0).feed(digester);
    }
}

impl AnyShape {
    /// Wraps a shape so that copies can share it.
    pub fn shared(shape: Box<dyn Shape>) -> Shared<Self> {
        Shared::new(Self(shape))
    }

    /// Returns the shape if it is of this type.
    pub fn downcast<T: Shape>(&self) -> Option<&T> {
        (&*self.0 as &dyn std::any::Any).downcast_ref()
    }
}

impl Primitive {
    /// Makes a primitive of any shape.
    pub fn shape(shape: impl Shape) -> Self {
        Self::Shape(AnyShape::shared(Box::new(shape)))
    }

    /// Returns the primitive's keyword in the scene language.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Sphere { .. } => "sphere",
            Self::Box(_) => "box",
            Self::Plane { .. } => "plane",
            Self::Cone { radii, .. } if radii[0] == radii[1] => "cylinder",
            Self::Cone { .. } => "cone",
            Self::Triangle(triangle) if triangle.normals.is_some() => "smooth_triangle",
            Self::Triangle(_) => "triangle",
            Self::Shape(shape) => shape.0.name(),
        }
    }

    /// Does as [`Shape::extent`].
    pub fn extent(&self, to_world: &DAffine3) -> Aabb {
        match *self {
            Self::Sphere { centre, radius } => Aabb::around(centre, DVec3::splat(radius)).transformed(to_world),
            Self::Box(corners) => corners.transformed(to_world),
            Self::Plane { .. } => Aabb::EVERYTHING,
            Self::Cone { ends, radii, open } => Cone::new(ends, radii, open).extent(to_world),
            Self::Triangle(ref triangle) => triangle.extent(to_world),
            Self::Shape(ref shape) => shape.0.extent(to_world),
        }
    }

    /// Does as [`Shape::has_inside`].
    pub fn has_inside(&self) -> bool {
        if let Self::Shape(shape) = self { shape.0.has_inside() } else { !matches!(self, Self::Triangle(_)) }
    }
}
