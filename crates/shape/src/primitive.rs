//! The shapes as values. The commonest are held in place, and the rest are shared.

use crate::analytic::Triangle;
use crate::prelude::*;
use kinora_base::{Digester, Shared};
use kinora_kernel::shape::{cone::Cone, cuboid::Cuboid, plane::Plane, sphere::Sphere};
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

    /// Asks something of the primitive's shape.
    #[inline]
    fn ask<T>(&self, question: impl FnOnce(&dyn Shape) -> T) -> T {
        match *self {
            Self::Sphere { centre, radius } => question(&Sphere { centre, radius }),
            Self::Box(corners) => question(&Cuboid(corners)),
            Self::Plane { normal, distance } => question(&Plane { normal, distance }),
            Self::Cone { ends, radii, open } => question(&Cone::new(ends, radii, open)),
            Self::Triangle(ref triangle) => question(&**triangle),
            Self::Shape(ref shape) => question(&*shape.0),
        }
    }

    /// Does as [`Shape::name`].
    pub fn name(&self) -> &'static str {
        self.ask(Shape::name)
    }

    /// Does as [`Shape::extent`].
    pub fn extent(&self, to_world: &DAffine3) -> Aabb {
        self.ask(|shape| shape.extent(to_world))
    }

    /// Does as [`Shape::has_inside`].
    pub fn has_inside(&self) -> bool {
        self.ask(Shape::has_inside)
    }

    /// Does as [`Shape::bounds_hold_inside`].
    pub fn bounds_hold_inside(&self) -> bool {
        self.ask(Shape::bounds_hold_inside)
    }
}
