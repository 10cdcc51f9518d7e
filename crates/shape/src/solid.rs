//! The description of a CSG tree that a [`World`](crate::World) is built from.

use crate::{Primitive, RayKinds};
use kinora_base::{Content, DAffine3};

/// A difference is an intersection with inverted children, and inversion is pushed down to the leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Operation {
    Union,
    Merge,
    Intersection,
}

#[derive(Clone, Debug, Content)]
pub struct Solid {
    pub kind: SolidKind,
    /// Hits and the inside count only within all of these. Their leaves are not numbered.
    pub clipped_by: Vec<Solid>,
    /// A ray that neither hits nor starts in each of these sees nothing. Their leaves are not numbered.
    pub bounded_by: Vec<Solid>,
    pub hidden_from: RayKinds,
}

#[derive(Clone, Debug, Content)]
pub enum SolidKind {
    Leaf(Leaf),
    Csg(Operation, Vec<Solid>),
}

#[derive(Clone, Debug, Content)]
pub struct Leaf {
    pub primitive: Primitive,
    pub to_world: Option<DAffine3>,
    pub inverted: bool,
    /// Whether it stops a shadow ray outright.
    pub opaque: bool,
}
