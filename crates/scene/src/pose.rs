//! Turns objects into solids: transforms are multiplied out and inversion is pushed down to the primitives.

use crate::{Body, Combination, Object};
use kinora_base::{Aabb, DAffine3, with_stack};
use kinora_shape::{Leaf, Operation, RayKinds, Solid, SolidKind};

/// What the enclosing objects do to an object's geometry.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pose {
    pub to_world: Option<DAffine3>,
    pub inverted: bool,
}

/// Returns `inner` followed by `outer`, where `None` is the identity.
#[inline(always)]
pub(crate) fn compose(outer: Option<DAffine3>, inner: Option<&DAffine3>) -> Option<DAffine3> {
    match (outer, inner) {
        (Some(outer), Some(inner)) => Some(outer * *inner),
        _ => outer.or(inner.copied()),
    }
}

impl Pose {
    /// Returns the pose of the object's body.
    #[inline]
    pub fn within(&self, object: &Object) -> Self {
        Self {
            to_world: compose(self.to_world, object.placement.as_deref()),
            inverted: self.inverted != object.flags.inverse,
        }
    }

    /// Returns POV-Ray's box for the object, in the world. One that is endless in any way is so in all.
    pub fn extent(&self, object: &Object) -> Aabb {
        let extent = object.extent();
        if extent.is_unbounded() {
            return Aabb::EVERYTHING;
        }
        self.to_world.map_or(extent, |to_world| extent.transformed(&to_world))
    }

    /// Returns the object's geometry alone. A light has none.
    pub fn solid(&self, object: &Object) -> Option<Solid> {
        self.node(object, |child, pose, _| pose.solid(child))
    }

    /// Returns one node of the tree, whose children are made by `child_solid`.
    #[inline(always)]
    pub fn node(
        &self,
        object: &Object,
        mut child_solid: impl FnMut(&Object, &Pose, Operation) -> Option<Solid>,
    ) -> Option<Solid> {
        let Self { to_world, inverted } = self.within(object);
        let kind = match &object.body {
            Body::Light(_) => return None,
            Body::Primitive(primitive) => {
                SolidKind::Leaf(Leaf { primitive: primitive.clone(), to_world, inverted, opaque: true })
            }
            Body::Csg(csg) => {
                let operation =
                    if csg.children.is_empty() { Operation::Union } else { operation(csg.combination, inverted) };
                let subtracts = csg.combination == Combination::Difference;
                let mut solids = Vec::with_capacity(csg.children.len());
                let children = csg.children.iter().enumerate().filter_map(|(index, child)| {
                    child_solid(child, &Self { to_world, inverted: inverted != (subtracts && index > 0) }, operation)
                });
                with_stack(|| solids.extend(children));
                SolidKind::Csg(operation, solids)
            }
        };
        let upright = Self { inverted: false, ..*self };
        let solids = |limits: &[Object]| match limits {
            [] => Vec::new(),
            _ => with_stack(|| limits.iter().filter_map(|limit| upright.solid(limit)).collect()),
        };
        let extras = object.extras();
        Some(Solid {
            kind,
            clipped_by: solids(&extras.clipped_by),
            bounded_by: solids(&extras.bounded_by),
            hidden_from: RayKinds::NONE,
        })
    }
}

/// Tells whether a box around the solid's surface is sure to hold its inside too.
pub(crate) fn bounds_hold_inside(solid: &Solid) -> bool {
    match &solid.kind {
        SolidKind::Leaf(leaf) => !leaf.inverted && leaf.primitive.bounds_hold_inside(),
        SolidKind::Csg(Operation::Intersection, children) => with_stack(|| children.iter().any(bounds_hold_inside)),
        SolidKind::Csg(_, children) => with_stack(|| children.iter().all(bounds_hold_inside)),
    }
}

fn operation(combination: Combination, inverted: bool) -> Operation {
    match (combination, inverted) {
        (Combination::Intersection | Combination::Difference, false) => Operation::Intersection,
        (Combination::Intersection | Combination::Difference, true) | (Combination::Merge, false) => Operation::Merge,
        (_, false) => Operation::Union,
        (_, true) => Operation::Intersection,
    }
}
