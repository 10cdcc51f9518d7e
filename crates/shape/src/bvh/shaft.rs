//! Finds whether any box lies between two others.

use super::walk::{Child, Hierarchy};
use super::{Bvh, Node, PADDING};
use crate::each_lane;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::Aabb;

/// All the straight ways from a point of one box to a point of another, without the first share of each.
#[derive(Clone, Copy)]
pub struct ShadowFrustum {
    pub from: Aabb,
    pub to: Aabb,
    pub skipped: f64,
}

/// For each axis, the low and the high side of a shaft: where it starts, and 1 over how far it moves.
type Sides = [[(f32, f32); 2]; 3];

impl Bvh {
    /// Whether the shaft may meet the box of an item that `counts`.
    #[inline(always)]
    pub(crate) fn meets<S: Simd>(&self, simd: S, shaft: &ShadowFrustum, counts: &dyn Fn(usize) -> bool) -> bool {
        let Some(root) = &self.root else { return false };
        let [from, to] = [shaft.from, shaft.to].map(|end| {
            let end = Aabb { min: end.min - self.centre, max: end.max - self.centre };
            end.grown(end.magnitude() * f64::from(PADDING))
        });
        let side =
            |start: f64, end: f64| (start as f32, 1.0 / (end - start).abs().max(1e-18).copysign(end - start) as f32);
        let sides = [0, 1, 2].map(|axis| [side(from.min[axis], to.min[axis]), side(from.max[axis], to.max[axis])]);
        meets(simd, &root.node, &sides, shaft.skipped as f32 * (1.0 - PADDING), counts)
    }
}

#[simd]
fn meets<S: Simd>(simd: S, node: &Node, sides: &Sides, skipped: f32, counts: &dyn Fn(usize) -> bool) -> bool {
    let (mut entry, mut exit) = (f32x16::splat(simd, skipped), f32x16::splat(simd, 1.0 + PADDING));
    for (axis, [low, high]) in sides.iter().enumerate() {
        // The shaft's low side must not have passed a box's high side, nor the other way round.
        for ((start, pace), face, leaves) in
            [(low, &node.boxes.max[axis], low.1 > 0.0), (high, &node.boxes.min[axis], high.1 < 0.0)]
        {
            let passed = (f32x16::load_array_ref(simd, face) - *start) * *pace;
            (entry, exit) = if leaves { (entry, exit.min(passed)) } else { (entry.max(passed), exit) };
        }
    }
    let met = node.occupied & !entry.simd_gt(exit * (1.0 + PADDING)).to_bitmask() as u16;
    each_lane(met).any(|slot| match node.child(slot) {
        Child::Branch(branch) => meets(simd, branch, sides, skipped, counts),
        Child::Item(item) => counts(item as usize),
    })
}
