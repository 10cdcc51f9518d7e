//! Takes several packets through a hierarchy together.
//!
//! A lone packet mostly waits, on one box test after another and on branches that cannot be predicted. A crowd shares
//! the branches, and its tests do not depend on each other, so the processor overlaps them.

use super::walk::{Child, Hierarchy, Shortlist, Walk, descend};
use super::{Boxes, WIDTH};
use crate::lanes::wide_mask;
use crate::{Goal, Lanes, each_lane, lanes_within};
use fearless_simd::{f32x16, prelude::*, u16x16};
use fearless_simd_macros::simd;
use std::borrow::Borrow;

/// The most packets in a crowd.
pub(crate) const CROWD: usize = 16;
/// So few packets are quicker to take one at a time.
const FEW_PACKETS: u32 = 2;

/// The packets that have come to a node, one to a bit, and which of their rays.
struct Party {
    members: u16,
    lanes: [Lanes; CROWD],
}

/// Like [`Walk::run`], for up to [`CROWD`] walks. The visitor is told the number of the walk first.
#[inline(always)]
pub(crate) fn run_together<S: Simd, H: Hierarchy<Item: Copy>>(
    simd: S,
    walks: &mut [Walk<S>],
    (root, goal): (H, Goal),
    mut visit: impl FnMut(usize, H::Item, Lanes) -> Option<f32x16<S>>,
) {
    let mut party = Party { members: lanes_within(walks.len(), 0), lanes: [0; CROWD] };
    for (walk, lanes) in walks.iter_mut().zip(&mut party.lanes) {
        (*lanes, walk.goal) = (walk.active, goal);
    }
    descend_together(simd, walks, root, &party, &mut visit);
}

#[simd]
fn descend_together<S: Simd, H: Hierarchy<Item: Copy>, V: FnMut(usize, H::Item, Lanes) -> Option<f32x16<S>>>(
    simd: S,
    walks: &mut [Walk<S>],
    node: H,
    party: &Party,
    visit: &mut V,
) {
    if party.members.count_ones() <= FEW_PACKETS {
        for member in each_lane(party.members) {
            descend(simd, &mut walks[member], node, party.lanes[member], &mut as_member(member, visit));
        }
        return;
    }
    let (boxes, occupied) = node.boxes(simd);
    let boxes: &Boxes = boxes.borrow();
    let (mut wanted, mut scattered) = ([0; CROWD], 0);
    let mut list = Shortlist { slots: 0, entries: f32x16::splat(simd, f32::INFINITY) };
    let never = list.entries;
    for member in each_lane(party.members) {
        let own = walks[member].test_beam(boxes, occupied);
        let is_scattered = own.is_longer_than_rays(party.lanes[member]);
        scattered |= u16::from(is_scattered) << member;
        wanted[member] = if is_scattered { 0 } else { own.slots };
        list.entries = list.entries.min(wide_mask(simd, wanted[member]).select(own.entries, never));
        list.slots |= wanted[member];
    }
    for member in each_lane(scattered) {
        let (own, _) = walks[member].test_each_ray(boxes, occupied, party.lanes[member]);
        wanted[member] = own.slots;
        list = Shortlist { slots: list.slots | own.slots, entries: list.entries.min(own.entries) };
    }

    let order = list.order(simd);
    let wanted = u16x16::load_array(simd, wanted);
    for rank in 0..list.slots.count_ones() {
        let slot = (order >> (4 * rank)) as usize % WIDTH;
        let (corners, mut entering) = (boxes.corners(slot), Party { members: 0, lanes: [0; CROWD] });
        for member in each_lane((wanted & (1 << slot)).simd_gt(0).to_bitmask() as u16) {
            entering.lanes[member] = party.lanes[member] & walks[member].entering(corners);
            entering.members |= u16::from(entering.lanes[member] != 0) << member;
        }
        match node.child(slot) {
            Child::Branch(branch) => descend_together(simd, walks, branch, &entering, visit),
            Child::Item(item) => {
                for member in each_lane(entering.members) {
                    if let Some(far) = visit(member, item, entering.lanes[member]) {
                        walks[member].far = far;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn as_member<I, R>(member: usize, visit: &mut impl FnMut(usize, I, Lanes) -> R) -> impl FnMut(I, Lanes) -> R {
    #[inline(always)]
    move |item, lanes| visit(member, item, lanes)
}
