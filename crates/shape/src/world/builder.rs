//! Turns trees of solids into a flat list of leaves with tight boxes, and groups that say which hits count.

use super::csg::{BoundingSolid, Group, Member, Operand, Operands, shuffle};
use super::duplicates::Duplicates;
use super::geometry::{Geometry, GeometryKind};
use super::polytope::{self, ALL};
use super::{Prim, World, ties};
use crate::prelude::*;
use crate::primitive::AnyShape;
use crate::{Bvh, Leaf, Operation, RayKinds, Solid, SolidKind};
use kinora_base::{Shared, with_stack};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::mem::take;

/// Up to this many simple shapes are tested outright. It is an estimate of where boxes start to pay.
const UNBOXED_LIMIT: usize = 3;

/// The leaves may be cut into so many boxes, all together.
const BOX_BUDGET: usize = 1 << 19;
/// The most boxes for one leaf. Both limits are choices, which trade memory for tighter bounds.
const MAX_BOXES_PER_LEAF: usize = 8;
/// A thread clips the faces of at least so many roots at a time.
const ROOTS_PER_TASK: usize = 64;
/// The clipped faces of no more roots than this are held at once.
const ROOTS_PER_BATCH: usize = 64 * ROOTS_PER_TASK;

/// Collects solids into a [`World`]. Leaves are numbered from 0, depth first, in the order of adding.
#[derive(Default)]
pub struct WorldBuilder {
    world: World,
    /// For each leaf, a box around all of its surface that can count.
    boxes: Vec<Aabb>,
    /// For the endless leaves of the current root, the box of the innermost `bounded_by` that has one.
    bounding_boxes: FxHashMap<usize, Aabb>,
    bounded_boxes: Vec<Aabb>,
    compounds: Vec<Operand>,
    copies: ties::Copies,
    duplicates: Duplicates,
    /// The shapes by their address, so that each is prepared once.
    shapes: FxHashMap<usize, Shared<AnyShape>>,
}

/// What a solid inherits from those above it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    parent: Option<u32>,
    hidden_from: RayKinds,
    filtered: bool,
    is_limit: bool,
}

/// Builds the BVH of the leaves. Slanting rods and the flat faces of CSG have several boxes, unless the scene is large.
fn index(world: &mut World, mut boxes: Vec<Aabb>) -> Bvh {
    let count = world.leaves.len();
    let limit = (BOX_BUDGET / count.max(1)).min(MAX_BOXES_PER_LEAF) as u32;
    let groups = world.roots.iter().filter(|root| limit > 1 && matches!(root, Member::Group(_)));
    let mut owners = Vec::new();
    let mut replace_box = |boxes: &mut Vec<Aabb>, leaf: usize, pieces: &mut dyn Iterator<Item = Aabb>| {
        let whole = boxes[leaf];
        boxes[leaf] = pieces.next().map_or(Aabb::EMPTY, |piece| piece.intersection(whole));
        for piece in pieces {
            boxes.push(piece.intersection(whole));
            owners.push(leaf);
        }
    };
    for batch in Vec::from_iter(groups).chunks(ROOTS_PER_BATCH) {
        let clip = |&&root: &&Member| world.face_boxes(root, &boxes);
        let clipped: Vec<_> = batch.par_iter().with_min_len(ROOTS_PER_TASK).flat_map_iter(clip).collect();
        clipped.into_iter().for_each(|(leaf, faces)| replace_box(&mut boxes, leaf, &mut faces.into_iter()));
    }
    for (leaf, prim) in world.leaves.iter().enumerate() {
        if let Geometry { kind: GeometryKind::Cone(cone), to_local: None } = &prim.geometry {
            replace_box(&mut boxes, leaf, &mut cone.split_bounds(limit).map(polytope::padded));
        }
    }
    owners.iter().for_each(|&leaf| world.leaves[leaf].is_split = true);
    Bvh::numbered(boxes.len(), move |place| {
        (place.checked_sub(count).map_or(place, |extra| owners[extra]), boxes[place])
    })
}

/// Keeps a leaf out of the BVH. If that is how its inside was to be found, it joins the `compounds`.
fn unbox(world: &mut World, leaf: usize, boxes: &mut [Aabb], compounds: &mut Vec<Operand>) {
    let inside = std::mem::replace(&mut boxes[leaf], Aabb::EMPTY);
    if take(&mut world.leaves[leaf].is_plain_root) {
        compounds.push(Operand { member: Member::Leaf(leaf as u32), inside, outside: ALL, costly: false });
    }
}

impl WorldBuilder {
    /// Starts an empty world, whose functions will use these settings of noise.
    pub fn new(noise: NoiseSettings) -> Self {
        Self { world: World { noise, ..World::default() }, ..Self::default() }
    }

    /// Makes room for this many more leaves, and as many roots.
    pub fn reserve(&mut self, count: usize) {
        self.world.leaves.reserve_exact(count);
        self.world.roots.reserve_exact(count);
        self.boxes.reserve_exact(count);
    }

    /// Makes room for this many more roots that are CSGs, or are clipped or bounded.
    pub fn reserve_compounds(&mut self, count: usize) {
        self.world.groups.reserve_exact(count);
        self.world.ties.reserve_exact(count);
        self.compounds.reserve_exact(count);
    }

    /// Adds a root and returns conservative bounds of its surface.
    pub fn add(&mut self, solid: Solid) -> Aabb {
        let (first, places) = (self.boxes.len(), ties::places(&solid));
        let root = self.solid(solid, Inherited::default());
        self.world.roots.push(root.member);
        match root.member {
            Member::Leaf(leaf) if !root.inside.is_unbounded() => self.world.leaves[leaf as usize].is_plain_root = true,
            _ => self.compounds.push(root),
        }
        let (mut bounds, bounding_boxes) = (Aabb::EMPTY, take(&mut self.bounding_boxes));
        for (leaf, own) in self.boxes.iter_mut().enumerate().skip(first).filter(|(_, own)| !own.is_empty()) {
            bounds = bounds.union(*own);
            if own.is_unbounded() {
                *own = Aabb::EMPTY;
                match bounding_boxes.get(&leaf) {
                    Some(&bound) => {
                        self.world.bounded.push(leaf as u32);
                        self.bounded_boxes.push(bound);
                    }
                    None => self.world.unboxed.push(leaf as u32),
                }
            }
        }
        if let Some(places) = places {
            self.world.ties.push(ties::Compound::new(first, bounds, places));
        }
        let (number, leaves) = (self.world.roots.len() - 1, first as u32..self.boxes.len() as u32);
        let root = ties::Root { number, leaves, bounds };
        self.duplicates.add(&self.world, &root);
        self.copies.add(root);
        if bounds.is_unbounded() { Aabb::EVERYTHING } else { bounds }
    }

    /// Prepares the shapes and builds the BVH.
    pub fn build(self) -> World {
        let Self { mut world, mut boxes, bounded_boxes, mut compounds, copies, duplicates, shapes, .. } = self;
        world.shown_copies = copies.shown();
        let is_shown = |root: &ties::Root| world.shown_copies.iter().any(|shown| shown.number == root.number);
        let unseen = duplicates.roots.into_iter().filter(|root| !is_shown(root));
        for leaf in Vec::from_iter(unseen.flat_map(|root| root.leaves)) {
            unbox(&mut world, leaf as usize, &mut boxes, &mut compounds);
        }
        Vec::from_iter(shapes.into_values()).par_iter().for_each(|shape| shape.0.prepare(world.noise));
        let boxed: Vec<usize> =
            (0..boxes.len()).filter(|&leaf| !boxes[leaf].is_empty()).take(UNBOXED_LIMIT + 1).collect();
        if boxed.len() <= UNBOXED_LIMIT && boxed.iter().all(|&leaf| world.leaves[leaf].is_cheap()) {
            for leaf in boxed {
                unbox(&mut world, leaf, &mut boxes, &mut compounds);
                world.unboxed.push(leaf as u32);
            }
        }
        world.unboxed.sort_by_key(|&leaf| {
            let prim = &world.leaves[leaf as usize];
            (!prim.is_cheap(), !prim.is_lone_plane())
        });
        world.cheap_unboxed = world.unboxed.partition_point(|&leaf| world.leaves[leaf as usize].is_cheap());
        // The list is freed before the BVH needs its memory.
        world.compounds = Operands::new(Operation::Union, &take(&mut compounds), ALL);
        world.bvh = index(&mut world, boxes);
        world.bounded_bvh = Bvh::new(&bounded_boxes);
        world
    }

    fn solid(&mut self, mut solid: Solid, mut inherited: Inherited) -> Operand {
        inherited.hidden_from.0 |= solid.hidden_from.0;
        if !solid.bounded_by.is_empty() {
            return self.bounded(solid, inherited);
        }
        if !solid.clipped_by.is_empty() {
            let clips = take(&mut solid.clipped_by);
            return self.group(Operation::Intersection, inherited, |builder, inherited, operands| {
                operands.reserve_exact(1 + clips.len());
                builder.gather(solid, Operation::Intersection, inherited, operands);
                for clip in clips {
                    builder.gather(clip, Operation::Intersection, Inherited { is_limit: true, ..inherited }, operands);
                }
            });
        }
        match solid.kind {
            SolidKind::Leaf(leaf) => self.leaf(leaf, inherited),
            SolidKind::Csg(operation, children) => self.group(operation, inherited, |builder, inherited, operands| {
                operands.reserve_exact(children.len());
                children.into_iter().for_each(|child| builder.gather(child, operation, inherited, operands));
            }),
        }
    }

    /// Adds a solid to a group's operands, or its children if it is a group of the same kind.
    fn gather(&mut self, solid: Solid, operation: Operation, mut inherited: Inherited, operands: &mut Vec<Operand>) {
        with_stack(|| match solid.kind {
            SolidKind::Csg(inner, children)
                if inner == operation && solid.clipped_by.is_empty() && solid.bounded_by.is_empty() =>
            {
                inherited.hidden_from.0 |= solid.hidden_from.0;
                children.into_iter().for_each(|child| self.gather(child, operation, inherited, operands));
            }
            _ => operands.push(self.solid(solid, inherited)),
        });
    }

    fn bounded(&mut self, mut solid: Solid, inherited: Inherited) -> Operand {
        let (first, number) = (self.boxes.len(), self.world.groups.len());
        let bounds = take(&mut solid.bounded_by);
        let bounded = self.group(Operation::Union, inherited, |builder, inherited, operands| {
            *operands = vec![builder.solid(solid, Inherited { filtered: true, ..inherited })];
        });
        for bound in bounds {
            let first_limit = self.world.limits.len();
            let built = with_stack(|| self.solid(bound, Inherited { is_limit: true, ..Inherited::default() }));
            self.world.groups[number]
                .bounded_by
                .push(BoundingSolid { solid: built.member, limits: first_limit..self.world.limits.len() });
            if !built.inside.is_unbounded() {
                for leaf in (first..self.boxes.len()).filter(|&leaf| self.boxes[leaf].is_unbounded()) {
                    self.bounding_boxes.entry(leaf).or_insert(built.inside);
                }
            }
        }
        bounded
    }

    fn group(
        &mut self,
        operation: Operation,
        inherited: Inherited,
        fill: impl FnOnce(&mut Self, Inherited, &mut Vec<Operand>),
    ) -> Operand {
        let (first, number) = (self.boxes.len(), self.world.groups.len() as u32);
        self.world.groups.push(Group {
            operation,
            operands: Operands::default(),
            bounded_by: Vec::new(),
            parent: inherited.parent,
            first_leaf: first as u32,
        });
        let mut operands = Vec::new();
        let filtered = inherited.filtered || operation != Operation::Union;
        fill(self, Inherited { parent: Some(number), filtered, ..inherited }, &mut operands);
        shuffle(&mut operands);

        let (insides, outsides) =
            (operands.iter().map(|operand| operand.inside), operands.iter().map(|operand| operand.outside));
        let (inside, outside) = if operation == Operation::Intersection {
            let inside = self.tighten(&operands, insides.fold(ALL, Aabb::intersection));
            self.boxes[first..].iter_mut().for_each(|own| *own = own.intersection(inside));
            (inside, outsides.fold(Aabb::EMPTY, Aabb::union))
        } else {
            (insides.fold(Aabb::EMPTY, Aabb::union), outsides.fold(ALL, Aabb::intersection))
        };
        self.world.groups[number as usize].operands = Operands::new(operation, &operands, inside);
        Operand { member: Member::Group(number), inside, outside, costly: true }
    }

    /// Narrows an intersection's bounds, and the boxes of its planes.
    fn tighten(&mut self, operands: &[Operand], inside: Aabb) -> Aabb {
        let prim = |operand: &Operand| match operand.member {
            Member::Leaf(leaf) => Some((Some(leaf as usize), &self.world.leaves[leaf as usize])),
            Member::Limit(limit) => Some((None, &self.world.limits[limit as usize])),
            Member::Group(_) => None,
        };
        let (leaves, prims): (Vec<_>, Vec<_>) = operands.iter().filter_map(prim).unzip();
        let Some((inside, faces)) = polytope::tighten(&prims, inside) else { return inside };
        for (leaf, face) in leaves.into_iter().zip(faces) {
            if let Some(leaf) = leaf {
                self.boxes[leaf] = self.boxes[leaf].intersection(face);
            }
        }
        inside
    }

    fn leaf(&mut self, Leaf { primitive, to_world, mut inverted, opaque }: Leaf, inherited: Inherited) -> Operand {
        if let Primitive::Shape(shape) = &primitive {
            self.shapes.entry(std::ptr::from_ref(&**shape).addr()).or_insert_with(|| shape.clone());
        }
        let (mut geometry, bounds) = Geometry::new(primitive, to_world.as_ref());
        let bounds = polytope::padded(bounds);
        // Nothing is inside a patch, inverted or not.
        inverted &= geometry.shape().has_inside();
        let solid = if geometry.shape().bounds_hold_inside() { bounds } else { ALL };
        let (inside, outside) = match &mut geometry.kind {
            GeometryKind::Plane(plane) => {
                *plane = if take(&mut inverted) { plane.reversed() } else { *plane };
                [*plane, plane.reversed()].map(|side| polytope::padded(polytope::axis_aligned_bounds(&[side]))).into()
            }
            _ if inverted => (ALL, solid),
            _ => (solid, ALL),
        };
        let costly = !geometry.is_in_place();
        let Inherited { parent, hidden_from, filtered, is_limit } = inherited;
        let prim =
            Prim { geometry, parent, hidden_from, filtered, inverted, opaque, is_plain_root: false, is_split: false };
        let member = if is_limit {
            self.world.limits.push(prim);
            Member::Limit(self.world.limits.len() as u32 - 1)
        } else {
            self.world.leaves.push(prim);
            self.boxes.push(bounds);
            Member::Leaf(self.world.leaves.len() as u32 - 1)
        };
        Operand { member, inside, outside, costly }
    }
}
