//! Which of two surfaces is seen where they coincide exactly.

use crate::{Operation, Solid, SolidKind};
use kinora_base::{Aabb, with_stack};

/// The lower one wins.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Rank {
    /// Of the leaf's root. In POV-Ray the shape of the bounding hierarchy decides, and mostly favours the smaller
    /// object, which is also the one that a scene means to show: the door in a wall. Endless objects come before all.
    size: f32,
    place: u32,
}

/// A root's leaves, as numbered from its first, from the one that wins every tie to the one that loses them all.
pub(super) fn precedence(root: &Solid) -> Vec<u32> {
    let mut leaves = Vec::new();
    if matches!(root.kind, SolidKind::Csg(..)) {
        pile_up(root, &mut leaves);
    }
    leaves.reverse();
    leaves
}

/// As measured in POV-Ray: the later operand wins, but a CSG that can refuse hits reverses the order within each.
fn pile_up(solid: &Solid, leaves: &mut Vec<u32>) {
    let SolidKind::Csg(operation, children) = &solid.kind else { return leaves.push(leaves.len() as u32) };
    for child in children {
        let first = leaves.len();
        with_stack(|| pile_up(child, leaves));
        if *operation != Operation::Union || !solid.clipped_by.is_empty() {
            leaves[first..].reverse();
        }
    }
}

/// Ranks the leaves of a root that follow those in `ranks`, up to a total of `count`.
pub(super) fn rank(ranks: &mut Vec<Rank>, count: usize, bounds: Aabb, precedence: &[u32]) {
    let (first, size) = (ranks.len(), if bounds.is_unbounded() { 0.0 } else { bounds.size().element_sum() as f32 });
    ranks.resize(count, Rank { size, place: first as u32 });
    for (place, &leaf) in (first as u32..).zip(precedence) {
        ranks[first + leaf as usize].place = place;
    }
}
