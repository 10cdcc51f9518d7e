//! Which of two surfaces is seen where they coincide exactly.

use super::World;
use crate::basic::Plane;
use crate::{Operation, Ray, Solid, SolidKind};
use kinora_base::{Aabb, with_stack};

/// What ties need to know of a root that is a CSG.
#[derive(Debug)]
pub(super) struct Compound {
    first_leaf: u32,
    bounds: Aabb,
    /// For each of its leaves. The lower wins.
    places: Box<[u32]>,
}

/// For each leaf of a CSG, its place among them in a tie.
pub(super) fn places(root: &Solid) -> Option<Box<[u32]>> {
    let SolidKind::Csg(..) = root.kind else { return None };
    let mut leaves = Vec::new();
    pile_up(root, &mut leaves);
    let mut places = vec![0; leaves.len()];
    (0..).zip(leaves.iter().rev()).for_each(|(place, &leaf)| places[leaf as usize] = place);
    Some(places.into())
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

impl Compound {
    /// `bounds` have been loosened.
    pub fn new(first_leaf: usize, bounds: Aabb, places: Box<[u32]>) -> Self {
        Self { first_leaf: first_leaf as u32, bounds: bounds.grown(-2.0 * Plane::THICKNESS), places }
    }
}

impl World {
    /// The lower wins a tie.
    ///
    /// POV-Ray keeps the object whose box the ray enters first: the tank, not the water in it. Where that ties too,
    /// the shape of its hierarchy decides, and mostly for the smaller object, which is also the one that a scene means
    /// to show: the door in a wall.
    #[cold]
    pub(super) fn standing(&self, leaf: u32, ray: Ray) -> impl PartialOrd {
        let compound = self.ties[..self.ties.partition_point(|compound| compound.first_leaf <= leaf)].last();
        let within = |compound: &Compound| {
            let place = compound.places.get((leaf - compound.first_leaf) as usize)?;
            Some((compound.bounds, compound.first_leaf + place))
        };
        let (bounds, place) =
            compound.and_then(within).unwrap_or_else(|| (self.leaves[leaf as usize].shape.bounds(), leaf));
        if bounds.is_unbounded() {
            return (f32::NEG_INFINITY, 0.0, place);
        }
        // Single precision makes equal what only rounding has parted.
        let [to_min, to_max] =
            [bounds.min, bounds.max].map(|side| (side.as_vec3().as_dvec3() - ray.origin) / ray.direction);
        let entry = (0..3).map(|axis| to_min[axis].min(to_max[axis])).fold(f64::NEG_INFINITY, f64::max);
        (entry as f32, bounds.size().element_sum() as f32, place)
    }
}
