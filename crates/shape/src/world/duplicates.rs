//! Finds roots that repeat an earlier one exactly, as when a loop does not move what it makes. They lose every tie with
//! it, so rays need not test them.

use super::csg::{Group, Member};
use super::geometry::GeometryKind;
use super::ties::Root;
use super::{Prim, World};
use crate::prelude::*;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// So many earlier roots are remembered. That finds the repeats of a loop's body at a fixed cost for each root.
const REMEMBERED: usize = 256;

#[derive(Default)]
pub(super) struct Duplicates {
    /// Earlier roots, by a hash of their bounds.
    recent: Vec<Option<Root>>,
    /// The roots that repeat another.
    pub roots: Vec<Root>,
}

impl Duplicates {
    /// Looks at the root that was last added to the world.
    pub fn add(&mut self, world: &World, root: &Root) {
        if root.bounds.is_empty() || root.bounds.is_unbounded() {
            return;
        }
        self.recent.resize(REMEMBERED, None);
        let corners = [root.bounds.min, root.bounds.max].map(|corner| corner.to_array().map(f64::to_bits));
        match &mut self.recent[FxBuildHasher.hash_one(corners) as usize % REMEMBERED] {
            Some(earlier) if earlier.bounds == root.bounds && world.repeats(earlier, root) => {
                self.roots.push(root.clone())
            }
            slot => *slot = Some(root.clone()),
        }
    }
}

impl Prim {
    /// Tells whether rays meet the two alike, but for the groups above them.
    fn is_like(&self, other: &Self) -> bool {
        let flags = |prim: &Self| (prim.hidden_from, prim.filtered, prim.inverted, prim.opaque);
        let identity = |prim: &Self| (prim.geometry.shape().name(), prim.geometry.shape().digest());
        flags(self) == flags(other)
            && self.geometry.to_local == other.geometry.to_local
            && match (&self.geometry.kind, &other.geometry.kind) {
                (GeometryKind::Shape(own), GeometryKind::Shape(other)) => {
                    own.ptr_eq(other) || own.digest() == other.digest()
                }
                _ => identity(self) == identity(other),
            }
    }
}

impl World {
    fn repeats(&self, earlier: &Root, root: &Root) -> bool {
        let mut pairs = vec![(self.roots[earlier.number], self.roots[root.number])];
        while let Some(pair) = pairs.pop() {
            let is_alike = match pair {
                (Member::Leaf(own), Member::Leaf(other)) => {
                    own - earlier.leaves.start == other - root.leaves.start
                        && self.leaves[own as usize].is_like(&self.leaves[other as usize])
                }
                (Member::Limit(own), Member::Limit(other)) => {
                    self.limits[own as usize].is_like(&self.limits[other as usize])
                }
                (Member::Group(own), Member::Group(other)) => {
                    let [own, other] = [own, other].map(|number| &self.groups[number as usize]);
                    pairs.extend(own.operands.members().zip(other.operands.members()));
                    pairs.extend(
                        own.bounded_by.iter().zip(&other.bounded_by).map(|(own, other)| (own.solid, other.solid)),
                    );
                    let form = |group: &Group| (group.operation, group.operands.len(), group.bounded_by.len());
                    form(own) == form(other)
                }
                _ => false,
            };
            if !is_alike {
                return false;
            }
        }
        true
    }
}
