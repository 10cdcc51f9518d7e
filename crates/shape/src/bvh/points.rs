//! Finds the boxes that hold a packet of points.

use super::traversal::narrowed;
use super::{Bvh, Node};
use crate::prelude::*;

struct PointQuery<'a, S: Simd> {
    points: [f32x16<S>; 3],
    /// The box around the points, by axis.
    ranges: [(f32, f32); 3],
    open: Lanes,
    visit: &'a mut dyn FnMut(usize, Lanes) -> Lanes,
}

impl Bvh {
    /// Does as [`Self::traverse_points`], for callers that are in lane code already.
    #[inline(always)]
    pub(crate) fn traverse_points_with<S: Simd>(
        &self,
        simd: S,
        points: &Points,
        active: Lanes,
        visit: &mut dyn FnMut(usize, Lanes) -> Lanes,
    ) {
        let Some(root) = self.root.as_deref().filter(|_| active != 0) else { return };
        let x = narrowed(simd, &points.x, self.centre.x);
        let y = narrowed(simd, &points.y, self.centre.y);
        let z = narrowed(simd, &points.z, self.centre.z);
        let valid = to_mask(simd, active) & !(x + y + z).is_nan();
        let ranges = [range(valid, x), range(valid, y), range(valid, z)];
        descend(simd, &mut PointQuery { points: [x, y, z], ranges, open: active, visit }, &root.node, active);
    }
}

/// Returns the least and the greatest of the chosen lanes.
#[inline(always)]
fn range<S: Simd>(chosen: mask32x16<S>, values: f32x16<S>) -> (f32, f32) {
    let infinity = f32x16::splat(values.simd, f32::INFINITY);
    (chosen.select(values, infinity).reduce_min(), chosen.select(values, -infinity).reduce_max())
}

#[simd]
fn descend<S: Simd>(simd: S, query: &mut PointQuery<'_, S>, node: &Node, lanes: Lanes) {
    let mut slots = to_mask(simd, node.occupied);
    for (axis, &(low, high)) in query.ranges.iter().enumerate() {
        slots &= f32x16::load_array_ref(simd, &node.boxes.min[axis]).simd_le(high)
            & f32x16::load_array_ref(simd, &node.boxes.max[axis]).simd_ge(low);
    }
    for slot in each_lane(slots.to_bitmask() as u16) {
        let mut inside = to_mask(simd, lanes & query.open);
        for (axis, points) in query.points.iter().enumerate() {
            inside &= points.simd_ge(node.boxes.min[axis][slot]) & points.simd_le(node.boxes.max[axis][slot]);
        }
        let inside = inside.to_bitmask() as Lanes;
        if inside != 0 {
            match node.branches.get(slot) {
                Some(branch) => descend(simd, query, branch, inside),
                None => query.open &= !(query.visit)(node.items[slot] as usize, inside),
            }
        }
    }
}
