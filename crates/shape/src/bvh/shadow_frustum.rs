//! Shaft culling, which finds whether any box lies between two others.

use super::traversal::{Child, Hierarchy};
use super::{Bvh, Node, PADDING};
use crate::prelude::*;
use kinora_kernel::shape::plane::Plane;

/// All the shadow rays from a point of one box to a point of another.
#[derive(Clone, Copy)]
pub struct ShadowFrustum {
    /// The box in which the rays start.
    pub from: Aabb,
    /// The box in which the rays end.
    pub to: Aabb,
    /// The share of each ray, from its start, in which hits do not count.
    pub skipped: f64,
}

/// For each axis, the low and the high side of a frustum: where it starts, and 1 over how far it moves.
type Sides = [[(f32, f32); 2]; 3];

impl ShadowFrustum {
    /// Tells whether all of the frustum lies on one side of a plane, by more than rounding could undo.
    pub(crate) fn misses(&self, Plane { normal, distance }: Plane) -> bool {
        let [from, to] = [self.from, self.to].map(|end| {
            let error = end.min.abs().max(end.max.abs()).element_sum() * 1e-14;
            (end.centre().dot(normal) - distance, end.size().dot(normal.abs()) * 0.5 + error)
        });
        let least = |(height, spread): (f64, f64)| height * to.0.signum() - spread;
        least(to) > 0.0 && least(from) + (least(to) - least(from)) * self.skipped > 0.0
    }
}

impl Bvh {
    /// Tells whether the frustum may overlap the box of an item that `counts`.
    #[inline(always)]
    pub(crate) fn overlaps<S: Simd>(&self, simd: S, frustum: &ShadowFrustum, counts: &dyn Fn(usize) -> bool) -> bool {
        let Some(root) = &self.root else { return false };
        let [from, to] = [frustum.from, frustum.to].map(|end| {
            let end = Aabb { min: end.min - self.centre, max: end.max - self.centre };
            end.grown(end.magnitude() * f64::from(PADDING))
        });
        let side =
            |start: f64, end: f64| (start as f32, 1.0 / (end - start).abs().max(1e-18).copysign(end - start) as f32);
        let sides = [0, 1, 2].map(|axis| [side(from.min[axis], to.min[axis]), side(from.max[axis], to.max[axis])]);
        overlaps(simd, &root.node, &sides, frustum.skipped as f32 * (1.0 - PADDING), counts)
    }
}

#[simd]
fn overlaps<S: Simd>(simd: S, node: &Node, sides: &Sides, t_min: f32, counts: &dyn Fn(usize) -> bool) -> bool {
    let (mut entry, mut exit) = (f32x16::splat(simd, t_min), f32x16::splat(simd, 1.0 + PADDING));
    for (axis, [low, high]) in sides.iter().enumerate() {
        // The frustum's low side must not have passed a box's high side, nor the other way round.
        for ((start, inv_speed), face, leaves) in
            [(low, &node.boxes.max[axis], low.1 > 0.0), (high, &node.boxes.min[axis], high.1 < 0.0)]
        {
            let t = (f32x16::load_array_ref(simd, face) - *start) * *inv_speed;
            (entry, exit) = if leaves { (entry, exit.min(t)) } else { (entry.max(t), exit) };
        }
    }
    let met = node.occupied & !entry.simd_gt(exit * (1.0 + PADDING)).to_bitmask() as u16;
    each_lane(met).any(|slot| match node.child(slot) {
        Child::Branch(branch) => overlaps(simd, branch, sides, t_min, counts),
        Child::Item(item) => counts(item as usize),
    })
}
