//! Which of two surfaces is seen where they coincide exactly.

use super::World;
use crate::prelude::*;
use crate::{Operation, Ray, Solid, SolidKind};
use kinora_base::with_stack;
use kinora_kernel::shape::plane::Plane;
use std::ops::Range;

/// POV-Ray's hierarchy has a single level over so many bounded roots, or over any number that share one box. The number
/// was found by experiment.
const MAX_IN_ONE_LEVEL: usize = 4;

/// A bounded root.
#[derive(Clone, Debug)]
pub(super) struct Root {
    pub number: usize,
    pub leaves: Range<u32>,
    pub bounds: Aabb,
}

impl Root {
    fn has_box_of(&self, other: &Self) -> bool {
        let corners = |root: &Self| [root.bounds.min, root.bounds.max].map(|corner| corner.as_vec3());
        corners(self) == corners(other)
    }
}

/// Finds the copies that POV-Ray shows in place of the first, where several roots have the same box.
///
/// As measured, that happens only if the scene has an endless object, such as a plane, and the hierarchy has a single
/// level. Of two copies it then shows the second, and of n more the one with (n - 3) / 2 before it.
#[derive(Default)]
pub(super) struct Copies {
    has_endless_root: bool,
    has_more_levels: bool,
    roots: Vec<Root>,
}

impl Copies {
    pub fn add(&mut self, root: Root) {
        if root.bounds.is_empty() || self.has_more_levels {
            return;
        }
        if root.bounds.is_unbounded() {
            self.has_endless_root = true;
            return;
        }
        let first_few = self.roots.get(..MAX_IN_ONE_LEVEL).unwrap_or_default();
        self.has_more_levels = !first_few.iter().all(|other| other.has_box_of(&root));
        self.roots.push(root);
    }

    pub fn shown(mut self) -> Vec<Root> {
        let mut shown = Vec::new();
        while let Some(first) = self.roots.first().filter(|_| self.has_endless_root && !self.has_more_levels).cloned() {
            let copies: Vec<Root> =
                self.roots.extract_if(.., |root| root.number == first.number || root.has_box_of(&first)).collect();
            let place = if copies.len() == 2 { 1 } else { copies.len().saturating_sub(3) / 2 };
            if place > 0 {
                shown.push(copies[place].clone());
            }
        }
        shown
    }
}

/// What ties need to know of a root that is a CSG.
#[derive(Debug)]
pub(super) struct Compound {
    first_leaf: u32,
    bounds: Aabb,
    /// The rank of each of its leaves. The lower wins.
    places: Box<[u32]>,
}

/// Returns, for each leaf of a CSG, its rank among them in a tie.
pub(super) fn places(root: &Solid) -> Option<Box<[u32]>> {
    let SolidKind::Csg(..) = root.kind else { return None };
    let mut leaves = Vec::new();
    push_in_tie_order(root, &mut leaves);
    let mut places = vec![0; leaves.len()];
    for (place, &leaf) in (0..).zip(leaves.iter().rev()) {
        places[leaf as usize] = place;
    }
    Some(places.into())
}

/// Lists leaves as measured in POV-Ray: the later operand wins, but a CSG that can reject hits reverses the order
/// within each.
fn push_in_tie_order(solid: &Solid, leaves: &mut Vec<u32>) {
    let SolidKind::Csg(operation, children) = &solid.kind else { return leaves.push(leaves.len() as u32) };
    for child in children {
        let first = leaves.len();
        with_stack(|| push_in_tie_order(child, leaves));
        if *operation != Operation::Union || !solid.clipped_by.is_empty() {
            leaves[first..].reverse();
        }
    }
}

impl Compound {
    /// Takes `bounds` that have been padded.
    pub fn new(first_leaf: usize, bounds: Aabb, places: Box<[u32]>) -> Self {
        Self { first_leaf: first_leaf as u32, bounds: bounds.grown(-2.0 * Plane::THICKNESS), places }
    }
}

impl World {
    /// Returns the numbers of the roots that win their ties only because of what else the world holds.
    pub fn shown_copies(&self) -> impl Iterator<Item = usize> {
        self.shown_copies.iter().map(|root| root.number)
    }

    /// Returns a leaf's rank in a tie. The lower wins.
    ///
    /// POV-Ray keeps the object whose box the ray enters first: the tank, not the water in it. Where that ties too, the
    /// shape of its hierarchy decides, and mostly for the smaller object, which is also the one that a scene means to
    /// show: the door in a wall.
    #[cold]
    pub(super) fn tie_rank(&self, leaf: u32, ray: Ray) -> impl PartialOrd {
        let compound = self.ties[..self.ties.partition_point(|compound| compound.first_leaf <= leaf)].last();
        let within = |compound: &Compound| {
            let place = compound.places.get((leaf - compound.first_leaf) as usize)?;
            Some((compound.bounds, compound.first_leaf + place))
        };
        let (bounds, place) =
            compound.and_then(within).unwrap_or_else(|| (self.leaves[leaf as usize].geometry.bounds(), leaf));
        if bounds.is_unbounded() {
            return (f32::NEG_INFINITY, 0.0, false, place);
        }
        // Single precision makes equal what only rounding has parted.
        let [to_min, to_max] =
            [bounds.min, bounds.max].map(|side| (side.as_vec3().as_dvec3() - ray.origin) / ray.direction);
        let entry = (0..3).map(|axis| to_min[axis].min(to_max[axis])).fold(f64::NEG_INFINITY, f64::max);
        let is_shown_copy = self.shown_copies.iter().any(|root| root.leaves.contains(&leaf));
        (entry as f32, bounds.size().element_sum() as f32, !is_shown_copy, place)
    }
}
