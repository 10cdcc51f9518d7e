//! The shapes as values. The commonest are held in place; the rest sit behind [`Form`].

use crate::Form;
use kinora_base::{Aabb, Content, DAffine3, DVec3, Digester, Shared};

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
    Form(Shared<AnyForm>),
}

/// A form whose digest tells its kind from others with the same fields.
#[derive(Debug)]
pub struct AnyForm(pub Box<dyn Form>);

impl Content for AnyForm {
    fn feed(&self, digester: &mut Digester) {
        (self.0.name(), &self.0).feed(digester);
    }
}

impl Primitive {
    pub fn form(form: impl Form) -> Self {
        Self::Form(Shared::new(AnyForm(Box::new(form))))
    }

    /// Its keyword in the scene language.
    pub fn name(&self) -> &'static str {
        todo!()
    }

    /// See [`Form::extent`].
    pub fn extent(&self, _placed: &DAffine3) -> Aabb {
        todo!()
    }

    /// See [`Form::has_inside`].
    pub fn has_inside(&self) -> bool {
        todo!()
    }
}
