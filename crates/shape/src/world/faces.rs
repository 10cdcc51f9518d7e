//! Bounds on the part of each flat face that CSG leaves to be seen.
//!
//! A box or a prism that cuts another solid often shows one small face, while its own box holds the whole CSG. So the
//! faces are clipped by the planes of the convex operands that a hit must lie in, and what is left of them is boxed.

use super::csg::Member;
use super::geometry::GeometryKind;
use super::polytope::{box_planes, box_support, face_bounds, padded};
use super::{Prim, World};
use crate::prelude::*;
use crate::{Operation, Planes};
use kinora_base::with_stack;
use kinora_kernel::shape::plane::Plane;
use smallvec::SmallVec;

/// A face is clipped by no more planes than this, since the work grows with the square of their number.
const MAX_PLANES: usize = 400;
/// Planes are looked for this many groups down within an operand.
const MAX_DEPTH: usize = 3;
/// A leaf has a box for each of up to this many faces.
const MAX_BOXES: usize = 4;

/// A leaf, and boxes that hold all of its surface that can count. There may be none.
pub(super) type FaceBoxes = (usize, SmallVec<[Aabb; 2]>);

impl Prim {
    /// Returns the planes of the faces in the world, if the shape is a convex polyhedron or a half-space.
    fn convex_faces(&self) -> Option<Planes> {
        let to_local = self.geometry.to_local.as_deref();
        let in_world = |plane: Plane| to_local.map_or(plane, |to_local| plane.inverse_transformed(to_local));
        let faces: Planes = self.geometry.shape().convex_faces()?.into_iter().map(in_world).collect();
        faces.iter().all(|face| face.normal.is_normalized() && face.distance.is_finite()).then_some(faces)
    }
}

fn half_area(bounds: &Aabb) -> f64 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// Returns boxes around what `planes` leave of some faces, within a box.
fn clip_faces(faces: &[Plane], planes: &[Plane], within: Aabb) -> SmallVec<[Aabb; 2]> {
    let crosses = |plane: &&Plane| box_support(within, plane.normal) >= plane.distance;
    let planes: Planes =
        box_planes(within, None).into_iter().chain(faces.iter().chain(planes).filter(crosses).copied()).collect();
    let boxes = faces.iter().filter(crosses).map(|&face| padded(face_bounds(face, &planes, within)));
    let boxes: SmallVec<[Aabb; 2]> = boxes.filter(|bounds| !bounds.is_empty()).collect();
    let whole = boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union);
    let is_better_whole = boxes.len() > MAX_BOXES || boxes.iter().map(half_area).sum::<f64>() > half_area(&whole);
    if boxes.len() > 1 && is_better_whole { SmallVec::from_slice(&[whole]) } else { boxes }
}

impl World {
    /// Returns tighter boxes for the flat-faced leaves of a root, given each leaf's box so far.
    pub(super) fn face_boxes(&self, root: Member, boxes: &[Aabb]) -> Vec<FaceBoxes> {
        let mut found = Vec::new();
        self.add_face_boxes(root, boxes, &mut Planes::new(), &mut found);
        found
    }

    /// Does so for a member whose hits count only behind all of `planes`.
    fn add_face_boxes(&self, member: Member, boxes: &[Aabb], planes: &mut Planes, found: &mut Vec<FaceBoxes>) {
        match member {
            Member::Leaf(leaf) => {
                let (prim, within) = (&self.leaves[leaf as usize], boxes[leaf as usize]);
                if prim.filtered
                    && !within.is_empty()
                    && let Some(faces) = prim.convex_faces()
                {
                    found.push((leaf as usize, clip_faces(&faces, planes, within)));
                }
            }
            Member::Limit(_) => {}
            Member::Group(number) => {
                let (group, inherited) = (&self.groups[number as usize], planes.len());
                self.add_planes(member, group.operation == Operation::Intersection, MAX_DEPTH, planes);
                for operand in group.operands.members() {
                    with_stack(|| self.add_face_boxes(operand, boxes, planes, found));
                }
                planes.truncate(inherited);
            }
        }
    }

    /// Adds half-spaces that each hold a member's surface and all of its `inside`, or else all of its outside.
    fn add_planes(&self, member: Member, inside: bool, depth: usize, planes: &mut Planes) {
        if planes.len() >= MAX_PLANES {
            return;
        }
        let prim = match member {
            Member::Leaf(leaf) => &self.leaves[leaf as usize],
            Member::Limit(limit) => &self.limits[limit as usize],
            Member::Group(number) => {
                let group = &self.groups[number as usize];
                if depth > 0 && group.operation == if inside { Operation::Intersection } else { Operation::Merge } {
                    group.operands.members().for_each(|operand| self.add_planes(operand, inside, depth - 1, planes));
                }
                return;
            }
        };
        match prim.geometry.kind {
            GeometryKind::Plane(plane) if !inside => planes.push(plane.reversed()),
            _ if prim.inverted != inside => planes.extend(prim.convex_faces().unwrap_or_default()),
            _ => {}
        }
    }
}
