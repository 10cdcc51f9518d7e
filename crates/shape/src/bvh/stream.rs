//! Takes several packets through a hierarchy together.
//!
//! A lone packet mostly waits, on one box test after another and on branches that cannot be predicted. A stream shares
//! the branches, and its tests do not depend on each other, so the processor overlaps them.

use super::traversal::{Child, ChildHits, Hierarchy, Traversal, descend};
use super::{Boxes, WIDTH};
use crate::prelude::*;
use fearless_simd::u16x16;
use std::borrow::Borrow;

/// The most packets in a stream.
pub(crate) const STREAM: usize = 16;
/// Up to this many packets are taken one at a time. It is an estimate of where a stream starts to pay.
const FEW_PACKETS: u32 = 2;

/// The packets that have come to a node, one to a bit, and which of their rays.
struct ActivePackets {
    packets: u16,
    lanes: [Lanes; STREAM],
}

/// Does as [`Traversal::run`] for up to [`STREAM`] packets. The visitor is told the packet's number first.
#[inline(always)]
pub(crate) fn traverse_stream<S: Simd, H: Hierarchy<Item: Copy>>(
    simd: S,
    traversals: &mut [Traversal<S>],
    root: H,
    mut visit: impl FnMut(usize, H::Item, Lanes) -> Option<f32x16<S>>,
) {
    debug_assert!(traversals.len() <= STREAM);
    let mut active = ActivePackets { packets: lanes_within(traversals.len(), 0), lanes: [0; STREAM] };
    for (traversal, lanes) in traversals.iter().zip(&mut active.lanes) {
        *lanes = traversal.active;
    }
    descend_stream(simd, traversals, root, &active, &mut visit);
    crate::counters::add_box_tests(traversals.iter().map(|traversal| traversal.box_tests).sum());
}

#[simd]
fn descend_stream<S: Simd, H: Hierarchy<Item: Copy>, V: FnMut(usize, H::Item, Lanes) -> Option<f32x16<S>>>(
    simd: S,
    traversals: &mut [Traversal<S>],
    node: H,
    active: &ActivePackets,
    visit: &mut V,
) {
    if active.packets.count_ones() <= FEW_PACKETS {
        for packet in each_lane(active.packets) {
            descend(simd, &mut traversals[packet], node, active.lanes[packet], &mut for_packet(packet, visit));
        }
        return;
    }
    let (boxes, occupied) = node.boxes(simd);
    let boxes: &Boxes = boxes.borrow();
    let (mut wanted, mut divergent) = ([0; STREAM], 0);
    let mut children = ChildHits { slots: 0, entries: f32x16::splat(simd, f32::INFINITY) };
    let never = children.entries;
    for packet in each_lane(active.packets) {
        traversals[packet].box_tests += u64::from(active.lanes[packet].count_ones() * occupied.count_ones());
        let own = traversals[packet].test_frustum(boxes, occupied);
        let is_divergent = own.prefers_single_rays(active.lanes[packet]);
        divergent |= u16::from(is_divergent) << packet;
        wanted[packet] = if is_divergent { 0 } else { own.slots };
        children.entries = children.entries.min(to_mask(simd, wanted[packet]).select(own.entries, never));
        children.slots |= wanted[packet];
    }
    for packet in each_lane(divergent) {
        let (own, _) = traversals[packet].test_each_ray(boxes, occupied, active.lanes[packet]);
        wanted[packet] = own.slots;
        children = ChildHits { slots: children.slots | own.slots, entries: children.entries.min(own.entries) };
    }

    let order = children.order(simd);
    let wanted = u16x16::load_array(simd, wanted);
    for rank in 0..children.slots.count_ones() {
        let slot = (order >> (4 * rank)) as usize % WIDTH;
        let (corners, mut entering) = (boxes.corners(slot), ActivePackets { packets: 0, lanes: [0; STREAM] });
        for packet in each_lane((wanted & (1 << slot)).simd_gt(0).to_bitmask() as u16) {
            entering.lanes[packet] = active.lanes[packet] & traversals[packet].entering(corners);
            entering.packets |= u16::from(entering.lanes[packet] != 0) << packet;
        }
        match node.child(slot) {
            Child::Branch(branch) => descend_stream(simd, traversals, branch, &entering, visit),
            Child::Item(item) => {
                for packet in each_lane(entering.packets) {
                    if let Some(t_max) = visit(packet, item, entering.lanes[packet]) {
                        traversals[packet].t_max = t_max;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn for_packet<I, R>(packet: usize, visit: &mut impl FnMut(usize, I, Lanes) -> R) -> impl FnMut(I, Lanes) -> R {
    #[inline(always)]
    move |item, lanes| visit(packet, item, lanes)
}
