//! The description of a CSG tree that a [`World`](crate::World) is built from.

use crate::{Primitive, RayKinds};
use kinora_base::{Content, DAffine3};

/// How a CSG combines solids. A difference is an intersection with inverted children, and inversion is pushed down to
/// the leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Operation {
    /// All children's surfaces count.
    Union,
    /// A child's surface counts where it is outside all the others.
    Merge,
    /// A child's surface counts where it is inside all the others.
    Intersection,
}

/// A node of a CSG tree.
#[derive(Clone, Debug, Content)]
pub struct Solid {
    /// The primitive or the children.
    pub kind: SolidKind,
    /// Hits and the inside count only within all of these. Their leaves are not numbered.
    pub clipped_by: Vec<Solid>,
    /// A ray that neither hits nor starts in each of these sees nothing. Their leaves are not numbered.
    pub bounded_by: Vec<Solid>,
    /// The kinds of ray that do not see the solid.
    pub hidden_from: RayKinds,
}

/// What a solid is made of.
#[derive(Clone, Debug, Content)]
pub enum SolidKind {
    /// A single primitive.
    Leaf(Leaf),
    /// A combination of solids.
    Csg(Operation, Vec<Solid>),
}

/// A primitive in its place in the world.
#[derive(Clone, Debug, Content)]
pub struct Leaf {
    /// The shape.
    pub primitive: Primitive,
    /// The shape's transform, if it has one.
    pub to_world: Option<DAffine3>,
    /// Whether inside and outside are swapped.
    pub inverted: bool,
    /// Whether the leaf stops a shadow ray outright.
    pub opaque: bool,
}
