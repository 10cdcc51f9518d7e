//! The shapes as values. The commonest are held in place; the rest sit behind [`Form`].

use crate::Form;
use crate::basic::{Cone, Triangle};
use kinora_base::{Aabb, Content, DAffine3, DVec3, Digester, Shared};
use std::sync::Arc;

#[derive(Clone, Debug, Content)]
pub enum Primitive {
    Sphere {
        centre: DVec3,
        radius: f64,
    },
    Box(Aabb),
    /// `normal` is of unit length.
    Plane {
        normal: DVec3,
        distance: f64,
    },
    /// A cylinder, if the radii are equal. The ends are in the order written.
    Cone {
        ends: [DVec3; 2],
        radii: [f64; 2],
        open: bool,
    },
    /// The world shares it, unless it is moved.
    Triangle(Arc<Triangle>),
    Shape(Shared<AnyForm>),
}

/// A form whose digest tells its kind from others with the same fields.
#[derive(Debug)]
pub struct AnyForm(pub Box<dyn Form>);

impl Content for AnyForm {
    fn feed(&self, digester: &mut Digester) {
        (self.0.name(), &self.0).feed(digester);
    }
}

impl AnyForm {
    pub(crate) fn shared(form: Box<dyn Form>) -> Shared<Self> {
        Shared::new(Self(form))
    }

    pub(crate) fn downcast<F: Form>(&self) -> Option<&F> {
        (&*self.0 as &dyn std::any::Any).downcast_ref()
    }
}

impl Primitive {
    pub fn form(form: impl Form) -> Self {
        Self::Shape(AnyForm::shared(Box::new(form)))
    }

    /// Its keyword in the scene language.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Sphere { .. } => "sphere",
            Self::Box(_) => "box",
            Self::Plane { .. } => "plane",
            Self::Cone { radii, .. } if radii[0] == radii[1] => "cylinder",
            Self::Cone { .. } => "cone",
            Self::Triangle(triangle) => triangle.name(),
            Self::Shape(form) => form.0.name(),
        }
    }

    /// See [`Form::extent`].
    pub fn extent(&self, placed: &DAffine3) -> Aabb {
        match *self {
            Self::Sphere { centre, radius } => Aabb::around(centre, DVec3::splat(radius)).transformed(placed),
            Self::Box(corners) => corners.transformed(placed),
            Self::Plane { .. } => Aabb::EVERYTHING,
            Self::Cone { ends, radii, open } => Cone::new(ends, radii, open).extent(placed),
            Self::Triangle(ref triangle) => triangle.extent(placed),
            Self::Shape(ref form) => form.0.extent(placed),
        }
    }

    /// See [`Form::has_inside`].
    pub fn has_inside(&self) -> bool {
        if let Self::Shape(form) = self { form.0.has_inside() } else { !matches!(self, Self::Triangle(_)) }
    }
}
