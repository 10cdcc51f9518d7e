//! Turns trees of solids into a flat list of leaves with tight boxes, and groups that say which crossings count.

use super::csg::{Bounded, Gate, Group, Member, Operands, shuffle};
use super::hull::{self, ALL};
use super::shape::{Kind, Shape};
use super::{Part, World, ties};
use crate::primitive::AnyForm;
use crate::{Bvh, Form, Leaf, Operation, Primitive, RayKinds, Solid, SolidKind};
use kinora_base::{Aabb, Shared, with_stack};
use kinora_field::NoiseSettings;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::mem::take;

/// So few simple shapes are quicker to test outright than through their boxes.
const UNBOXED_LIMIT: usize = 3;

/// How many boxes the leaves may be cut into, all together.
const PIECE_BUDGET: usize = 1 << 19;

/// Leaves are numbered from 0, depth first, in the order of adding.
pub struct WorldBuilder {
    world: World,
    /// For each leaf, a box around all of its surface that can count.
    boxes: Vec<Aabb>,
    /// For the endless leaves of the current root, the box of the innermost `bounded_by` that has one.
    gate_boxes: FxHashMap<usize, Aabb>,
    gated_boxes: Vec<Aabb>,
    compounds: Vec<Bounded>,
    copies: ties::Copies,
    /// By address, so that each gets ready once.
    forms: FxHashMap<usize, Shared<AnyForm>>,
}

/// What a solid inherits from those above it.
#[derive(Clone, Copy, Default)]
struct Setting {
    parent: Option<u32>,
    hidden_from: RayKinds,
    guarded: bool,
    is_limit: bool,
}

/// The BVH of the leaves. Slanting rods have several boxes each, unless the scene is large.
fn index(leaves: &[Part], mut boxes: Vec<Aabb>) -> Bvh {
    let limit = (PIECE_BUDGET / leaves.len().max(1)).min(8) as u32;
    let mut owners = Vec::new();
    for (leaf, part) in leaves.iter().enumerate() {
        let (Shape { kind: Kind::Cone(cone), to_local: None }, whole) = (&part.shape, boxes[leaf]) else { continue };
        let mut pieces = cone.pieces(limit).map(|piece| hull::loosened(piece).intersection(whole));
        boxes[leaf] = pieces.next().unwrap_or(whole);
        for piece in pieces {
            boxes.push(piece);
            owners.push(leaf);
        }
    }
    Bvh::numbered(boxes.len(), move |place| {
        (place.checked_sub(leaves.len()).map_or(place, |extra| owners[extra]), boxes[place])
    })
}

impl WorldBuilder {
    pub fn new(noise: NoiseSettings) -> Self {
        let world = World { noise, ..World::default() };
        Self {
            world,
            boxes: Vec::new(),
            gate_boxes: FxHashMap::default(),
            gated_boxes: Vec::new(),
            compounds: Vec::new(),
            copies: ties::Copies::default(),
            forms: FxHashMap::default(),
        }
    }

    /// Makes room for this many more leaves, and as many roots.
    pub fn reserve(&mut self, count: usize) {
        self.world.leaves.reserve_exact(count);
        self.world.roots.reserve_exact(count);
        self.boxes.reserve_exact(count);
    }

    /// Adds a root and returns conservative bounds of its surface.
    pub fn add(&mut self, solid: Solid) -> Aabb {
        let (first, places) = (self.boxes.len(), ties::places(&solid));
        let root = self.solid(solid, Setting::default());
        self.world.roots.push(root.member);
        match root.member {
            Member::Leaf(leaf) if !root.inside.is_unbounded() => self.world.leaves[leaf as usize].is_plain_root = true,
            _ => self.compounds.push(root),
        }
        let (mut bounds, gate_boxes) = (Aabb::EMPTY, take(&mut self.gate_boxes));
        for (leaf, own) in self.boxes.iter_mut().enumerate().skip(first).filter(|(_, own)| !own.is_empty()) {
            bounds = bounds.union(*own);
            if own.is_unbounded() {
                *own = Aabb::EMPTY;
                match gate_boxes.get(&leaf) {
                    Some(&gate) => {
                        self.world.gated.push(leaf as u32);
                        self.gated_boxes.push(gate);
                    }
                    None => self.world.unboxed.push(leaf as u32),
                }
            }
        }
        self.world.ties.extend(places.map(|places| ties::Compound::new(first, bounds, places)));
        let (number, leaves) = (self.world.roots.len() - 1, first as u32..self.boxes.len() as u32);
        self.copies.add(ties::Root { number, leaves, bounds });
        if bounds.is_unbounded() { Aabb::EVERYTHING } else { bounds }
    }

    pub fn build(self) -> World {
        let Self { mut world, mut boxes, gated_boxes, mut compounds, copies, forms, .. } = self;
        world.favourites = copies.favourites();
        Vec::from_iter(forms.into_values()).par_iter().for_each(|form| form.0.get_ready(world.noise));
        let boxed: Vec<usize> =
            (0..boxes.len()).filter(|&leaf| !boxes[leaf].is_empty()).take(UNBOXED_LIMIT + 1).collect();
        if boxed.len() <= UNBOXED_LIMIT && boxed.iter().all(|&leaf| world.leaves[leaf].is_cheap()) {
            for leaf in boxed {
                let (member, inside) = (Member::Leaf(leaf as u32), std::mem::replace(&mut boxes[leaf], Aabb::EMPTY));
                if take(&mut world.leaves[leaf].is_plain_root) {
                    compounds.push(Bounded { member, inside, outside: ALL, costly: false });
                }
                world.unboxed.push(leaf as u32);
            }
        }
        world.unboxed.sort_by_key(|&leaf| {
            let part = &world.leaves[leaf as usize];
            (!part.is_cheap(), !part.is_floor())
        });
        world.cheap_unboxed = world.unboxed.partition_point(|&leaf| world.leaves[leaf as usize].is_cheap());
        world.bvh = index(&world.leaves, boxes);
        world.gated_bvh = Bvh::new(&gated_boxes);
        world.compounds = Operands::new(Operation::Union, compounds, ALL);
        world
    }

    fn solid(&mut self, mut solid: Solid, mut setting: Setting) -> Bounded {
        setting.hidden_from.0 |= solid.hidden_from.0;
        if !solid.bounded_by.is_empty() {
            return self.gated(solid, setting);
        }
        if !solid.clipped_by.is_empty() {
            let clips = take(&mut solid.clipped_by);
            return self.group(Operation::Intersection, setting, |builder, setting, operands| {
                operands.reserve_exact(1 + clips.len());
                builder.gather(solid, Operation::Intersection, setting, operands);
                for clip in clips {
                    builder.gather(clip, Operation::Intersection, Setting { is_limit: true, ..setting }, operands);
                }
            });
        }
        match solid.kind {
            SolidKind::Leaf(leaf) => self.leaf(leaf, setting),
            SolidKind::Csg(operation, children) => self.group(operation, setting, |builder, setting, operands| {
                operands.reserve_exact(children.len());
                children.into_iter().for_each(|child| builder.gather(child, operation, setting, operands));
            }),
        }
    }

    /// Adds a solid to a group's operands, or its children if it is a group of the same kind.
    fn gather(&mut self, solid: Solid, operation: Operation, mut setting: Setting, operands: &mut Vec<Bounded>) {
        with_stack(|| match solid.kind {
            SolidKind::Csg(inner, children)
                if inner == operation && solid.clipped_by.is_empty() && solid.bounded_by.is_empty() =>
            {
                setting.hidden_from.0 |= solid.hidden_from.0;
                children.into_iter().for_each(|child| self.gather(child, operation, setting, operands));
            }
            _ => operands.push(self.solid(solid, setting)),
        });
    }

    fn gated(&mut self, mut solid: Solid, setting: Setting) -> Bounded {
        let (first, number) = (self.boxes.len(), self.world.groups.len());
        let bounds = take(&mut solid.bounded_by);
        let gated = self.group(Operation::Union, setting, |builder, setting, operands| {
            *operands = vec![builder.solid(solid, Setting { guarded: true, ..setting })];
        });
        for bound in bounds {
            let first_limit = self.world.limits.len();
            let built = with_stack(|| self.solid(bound, Setting { is_limit: true, ..Setting::default() }));
            self.world.groups[number]
                .gates
                .push(Gate { solid: built.member, limits: first_limit..self.world.limits.len() });
            if !built.inside.is_unbounded() {
                for leaf in (first..self.boxes.len()).filter(|&leaf| self.boxes[leaf].is_unbounded()) {
                    self.gate_boxes.entry(leaf).or_insert(built.inside);
                }
            }
        }
        gated
    }

    fn group(
        &mut self,
        operation: Operation,
        setting: Setting,
        fill: impl FnOnce(&mut Self, Setting, &mut Vec<Bounded>),
    ) -> Bounded {
        let (first, number) = (self.boxes.len(), self.world.groups.len() as u32);
        self.world.groups.push(Group {
            operation,
            operands: Operands::default(),
            gates: Vec::new(),
            parent: setting.parent,
            first_leaf: first as u32,
        });
        let mut operands = Vec::new();
        let guarded = setting.guarded || operation != Operation::Union;
        fill(self, Setting { parent: Some(number), guarded, ..setting }, &mut operands);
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
        self.world.groups[number as usize].operands = Operands::new(operation, operands, inside);
        Bounded { member: Member::Group(number), inside, outside, costly: true }
    }

    /// Narrows an intersection's bounds, and the boxes of its planes.
    fn tighten(&mut self, operands: &[Bounded], inside: Aabb) -> Aabb {
        let part = |operand: &Bounded| match operand.member {
            Member::Leaf(leaf) => Some((Some(leaf as usize), &self.world.leaves[leaf as usize])),
            Member::Limit(limit) => Some((None, &self.world.limits[limit as usize])),
            Member::Group(_) => None,
        };
        let (leaves, parts): (Vec<_>, Vec<_>) = operands.iter().filter_map(part).unzip();
        let Some((inside, faces)) = hull::tighten(&parts, inside) else { return inside };
        for (leaf, face) in leaves.into_iter().zip(faces) {
            leaf.into_iter().for_each(|leaf| self.boxes[leaf] = self.boxes[leaf].intersection(face));
        }
        inside
    }

    fn leaf(&mut self, Leaf { primitive, to_world, mut inverted, opaque }: Leaf, setting: Setting) -> Bounded {
        if let Primitive::Shape(form) = &primitive {
            self.forms.entry(std::ptr::from_ref(&**form).addr()).or_insert_with(|| form.clone());
        }
        let (mut shape, bounds) = Shape::new(primitive, to_world.as_ref());
        let bounds = hull::loosened(bounds);
        // Nothing is inside a patch, inverted or not.
        inverted &= shape.has_inside();
        let held = if shape.form().is_none_or(Form::bounds_hold_inside) { bounds } else { ALL };
        let (inside, outside) = match &mut shape.kind {
            Kind::Plane(plane) => {
                *plane = if take(&mut inverted) { plane.reversed() } else { *plane };
                [*plane, plane.reversed()].map(|side| hull::loosened(hull::upright_bounds(&[side]))).into()
            }
            _ if inverted => (ALL, held),
            _ => (held, ALL),
        };
        let costly = shape.form().is_some();
        let Setting { parent, hidden_from, guarded, is_limit } = setting;
        let part = Part { shape, parent, hidden_from, guarded, inverted, opaque, is_plain_root: false };
        let member = if is_limit {
            self.world.limits.push(part);
            Member::Limit(self.world.limits.len() as u32 - 1)
        } else {
            self.world.leaves.push(part);
            self.boxes.push(bounds);
            Member::Leaf(self.world.leaves.len() as u32 - 1)
        };
        Bounded { member, inside, outside, costly }
    }
}
