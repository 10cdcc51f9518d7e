//! Takes a packet of rays through a hierarchy of boxes.
//!
//! At each node the sixteen boxes are first tested together, against one beam that holds the whole packet or, where
//! rays are few or have parted ways, against each ray. The boxes that remain are taken nearest first, and each is
//! tested against the sixteen rays together to find the lanes that go on.

use super::{Boxes, PADDING, WIDTH};
use crate::lanes::{Half, wide_mask};
use crate::{Goal, Lanes, PACKET, Packet, each_lane};
use fearless_simd::{f32x8, f32x16, mask32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use kinora_base::DVec3;
use std::borrow::Borrow;

/// So few rays are cheaper to test one by one than as a beam.
const FEW_RAYS: u32 = 3;
/// A direction's components are raised to this share of its largest, to keep reciprocals finite. The padding covers it.
const LEAST_SLOPE: f32 = 1e-9;
const SLOT_BITS: u32 = WIDTH as u32 - 1;
const LANE_BITS: [u32; PACKET] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
const SLOTS: [u32; WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// A node of a tree of padded boxes, stored or computed.
pub(crate) trait Hierarchy: Copy {
    type Item;
    type Boxes: Borrow<Boxes>;

    /// The children's boxes, and a bit for each slot in use.
    fn boxes<S: Simd>(self, simd: S) -> (Self::Boxes, u16);

    fn child(self, slot: usize) -> Child<Self>;
}

pub(crate) enum Child<H: Hierarchy> {
    Branch(H),
    Item(H::Item),
}

/// Along one axis, a ray meets a box's low side at `low * scale + low_offset`, and its high side likewise.
#[derive(Clone, Copy)]
struct Slab<S: Simd> {
    scale: f32x16<S>,
    low_offset: f32x16<S>,
    high_offset: f32x16<S>,
}

/// A beam that holds a whole packet. Lanes 0 to 2 are its edges that pass the low sides of boxes, by axis, and lanes 4
/// to 6 those that pass the high sides. An edge passes a side at `side * scale + offset`.
struct Beam {
    scales: [f32; 8],
    offsets: [f32; 8],
    /// All bits are set if the beam then comes to the box, and none if it then leaves.
    arrives: [u16; 8],
}

/// Which rays enter each box of a node.
pub(super) struct Shortlist<S: Simd> {
    /// The boxes that may be entered.
    pub slots: u16,
    /// No ray enters a box before this distance.
    pub entries: f32x16<S>,
}

pub(crate) struct Walk<S: Simd> {
    simd: S,
    slabs: [Slab<S>; 3],
    near: f32x16<S>,
    pub(super) far: f32x16<S>,
    beam: Option<Beam>,
    pub(super) active: Lanes,
    pub(super) goal: Goal,
}

#[inline(always)]
pub(super) fn narrowed<S: Simd>(simd: S, values: &[f64; PACKET], from: f64) -> f32x16<S> {
    (Half { simd, index: 0 }.load(values) - from).narrow(Half { simd, index: 1 }.load(values) - from)
}

/// The rays' far ends, rounded up, as a [`Walk`] keeps them.
#[inline(always)]
pub(crate) fn reach<S: Simd>(simd: S, far: &[f64; PACKET]) -> f32x16<S> {
    narrowed(simd, far, 0.0) * (1.0 + PADDING)
}

impl<S: Simd> Slab<S> {
    #[inline(always)]
    fn new(origin: f32x16<S>, padding: f32x16<S>, direction: f32x16<S>) -> Self {
        let scale = 1.0 / direction;
        Self { scale, low_offset: (-padding - origin) * scale, high_offset: (padding - origin) * scale }
    }

    #[inline(always)]
    fn of_lane(&self, simd: S, lane: usize) -> Self {
        Self {
            scale: f32x16::splat(simd, self.scale[lane]),
            low_offset: f32x16::splat(simd, self.low_offset[lane]),
            high_offset: f32x16::splat(simd, self.high_offset[lane]),
        }
    }

    /// Narrows a span of distances to what lies between two sides.
    #[inline(always)]
    fn clip(&self, low: f32x16<S>, high: f32x16<S>, (entry, exit): (f32x16<S>, f32x16<S>)) -> (f32x16<S>, f32x16<S>) {
        let (low, high) = (low.mul_add(self.scale, self.low_offset), high.mul_add(self.scale, self.high_offset));
        (entry.max(low.min(high)), exit.min(low.max(high)))
    }
}

/// The greater of each two neighbouring lanes of `first` and then of `second`.
#[inline(always)]
fn fold<S: Simd>(first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
    let (even, odd) = first.deinterleave(second);
    even.max(odd)
}

/// Three vectors folded into four lanes each, leaving out the rays that are not `active`.
#[inline(always)]
fn fold_axes<S: Simd>(active: mask32x16<S>, [x, y, z]: [f32x16<S>; 3]) -> f32x16<S> {
    let least = f32x16::splat(x.simd, f32::NEG_INFINITY);
    let z = active.select(z, least);
    fold(fold(active.select(x, least), active.select(y, least)), fold(z, z))
}

impl Beam {
    #[inline(always)]
    fn new<S: Simd>(
        active: mask32x16<S>,
        [x, y, z]: [f32x16<S>; 3],
        padding: f32x16<S>,
        direction: [f32x16<S>; 3],
    ) -> Self {
        let starts = fold(
            fold_axes(active, [x + padding, y + padding, z + padding]),
            fold_axes(active, [padding - x, padding - y, padding - z]),
        );
        let speeds =
            fold(fold_axes(active, direction), fold_axes(active, [-direction[0], -direction[1], -direction[2]]));
        // The edges that pass high sides are the least, found as the greatest of the negatives.
        let (starts, speeds) = fold(starts, speeds).split();
        let per_speed = 1.0 / speeds;
        let scales = per_speed * f32x8::load_array(x.simd, [1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0]);
        let mut arrives = [0; 8];
        for (arrives, speed) in arrives.iter_mut().zip(speeds.to_array()) {
            *arrives = u16::from(speed > 0.0).wrapping_neg();
        }
        Self { scales: scales.into(), offsets: (-starts * per_speed).into(), arrives }
    }
}

impl<S: Simd> Walk<S> {
    /// `None` if no ray enters the box between `corners`, which like all boxes is measured from `centre`.
    /// A beam is not worth making for a handful of boxes.
    #[inline(always)]
    pub fn new(
        simd: S,
        rays: &Packet,
        active: Lanes,
        (centre, corners): (DVec3, [[f32; 3]; 2]),
        with_beam: bool,
    ) -> Option<Self> {
        let Packet { origin, direction, .. } = rays;
        let origin = [
            narrowed(simd, &origin.x, centre.x),
            narrowed(simd, &origin.y, centre.y),
            narrowed(simd, &origin.z, centre.z),
        ];
        let mut direction =
            [narrowed(simd, &direction.x, 0.0), narrowed(simd, &direction.y, 0.0), narrowed(simd, &direction.z, 0.0)];
        let padding = origin[0].abs().max(origin[1].abs()).max(origin[2].abs()) * PADDING;
        let least = direction[0].abs().max(direction[1].abs()).max(direction[2].abs()) * LEAST_SLOPE;
        for component in &mut direction {
            *component = component.abs().simd_lt(least).select(least, *component);
        }
        let slabs = [
            Slab::new(origin[0], padding, direction[0]),
            Slab::new(origin[1], padding, direction[1]),
            Slab::new(origin[2], padding, direction[2]),
        ];
        // A ray that is not a number hits nothing, and must not spoil the beam for the others.
        let sound = (slabs[0].low_offset + slabs[1].low_offset + slabs[2].low_offset).abs().simd_lt(f32::INFINITY);
        let near = (narrowed(simd, &rays.near, 0.0) * (1.0 - PADDING)).max(0.0);
        let mut walk = Self { simd, slabs, near, far: reach(simd, &rays.far), beam: None, active, goal: Goal::Nearest };
        walk.active &= sound.to_bitmask() as Lanes & walk.entering(corners);
        if walk.active == 0 {
            return None;
        }
        if with_beam && walk.active.count_ones() > FEW_RAYS {
            walk.beam = Some(Beam::new(wide_mask(simd, walk.active), origin, padding, direction));
        }
        Some(walk)
    }

    /// Visits each item with the rays that enter its box, roughly the nearest first if that is the goal. The visitor
    /// returns the rays' new [`reach`], if it changed.
    #[inline(always)]
    pub fn run<H: Hierarchy>(
        &mut self,
        root: H,
        goal: Goal,
        mut visit: impl FnMut(H::Item, Lanes) -> Option<f32x16<S>>,
    ) {
        let active = self.active;
        self.goal = goal;
        descend(self.simd, self, root, active, &mut visit);
    }

    #[inline(always)]
    pub(super) fn test_beam(&self, boxes: &Boxes, occupied: u16) -> Shortlist<S> {
        let simd = self.simd;
        let (mut entries, mut exits) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::INFINITY));
        let Some(beam) = &self.beam else { return Shortlist { slots: occupied, entries } };
        for axis in 0..3 {
            for (edge, side) in [(axis, &boxes.min[axis]), (axis + 4, &boxes.max[axis])] {
                let passed = f32x16::load_array_ref(simd, side).mul_add(beam.scales[edge], beam.offsets[edge]);
                let arrives = wide_mask(simd, beam.arrives[edge]);
                entries = arrives.select(entries.max(passed), entries);
                exits = arrives.select(exits, exits.min(passed));
            }
        }
        Shortlist { slots: occupied & !entries.simd_gt(exits).to_bitmask() as u16, entries }
    }

    /// Also finds the lanes that enter each box.
    #[inline(always)]
    pub(super) fn test_each_ray(&self, boxes: &Boxes, occupied: u16, lanes: Lanes) -> (Shortlist<S>, u32x16<S>) {
        let simd = self.simd;
        let (mut entries, mut entering) = (f32x16::splat(simd, f32::INFINITY), u32x16::splat(simd, 0));
        for lane in each_lane(lanes) {
            let mut span = (f32x16::splat(simd, self.near[lane]), f32x16::splat(simd, self.far[lane]));
            for axis in 0..3 {
                let (low, high) =
                    (f32x16::load_array_ref(simd, &boxes.min[axis]), f32x16::load_array_ref(simd, &boxes.max[axis]));
                span = self.slabs[axis].of_lane(simd, lane).clip(low, high, span);
            }
            let entered = span.0.simd_le(span.1);
            entries = entered.select(entries.min(span.0), entries);
            entering = entered.select(entering | LANE_BITS[lane], entering);
        }
        (Shortlist { slots: occupied & entering.simd_gt(0).to_bitmask() as u16, entries }, entering)
    }

    #[inline(always)]
    pub(super) fn entering(&self, [min, max]: [[f32; 3]; 2]) -> Lanes {
        let mut span = (self.near, self.far);
        for axis in 0..3 {
            let (low, high) = (min[axis], max[axis]);
            span = self.slabs[axis].clip(f32x16::splat(self.simd, low), f32x16::splat(self.simd, high), span);
        }
        span.0.simd_le(span.1).to_bitmask() as Lanes
    }
}

#[simd]
pub(super) fn descend<S: Simd, H: Hierarchy, V: FnMut(H::Item, Lanes) -> Option<f32x16<S>>>(
    simd: S,
    walk: &mut Walk<S>,
    node: H,
    lanes: Lanes,
    visit: &mut V,
) {
    let (boxes, occupied) = node.boxes(simd);
    let boxes: &Boxes = boxes.borrow();
    let mut list = Shortlist { slots: u16::MAX, entries: walk.near };
    if lanes.count_ones() > FEW_RAYS {
        list = walk.test_beam(boxes, occupied);
    }
    let mut entering = [0; WIDTH];
    // The slots by rank, four bits each, and the ranks that are in use.
    let (mut order, mut ranks) = (0xfedc_ba98_7654_3210_u64, 0u32);
    if list.is_longer_than_rays(lanes) {
        let each;
        (list, each) = walk.test_each_ray(boxes, occupied, lanes);
        each.store_array(&mut entering);
        ranks = list.slots.into();
        if walk.goal == Goal::Nearest && list.slots & list.slots.wrapping_sub(1) != 0 {
            (order, ranks) = (list.order(simd), (1 << list.slots.count_ones()) - 1);
        }
    } else {
        let keys = list.sort_keys(simd);
        order = 0;
        for slot in each_lane(list.slots) {
            let rank = keys.simd_lt(keys[slot]).to_bitmask().count_ones();
            entering[slot] = (lanes & walk.entering(boxes.corners(slot))).into();
            order |= (slot as u64) << (4 * rank);
            ranks |= u32::from(entering[slot] != 0) << rank;
        }
    }

    let entries = list.entries.to_array();
    for rank in each_lane(ranks as u16) {
        let slot = (order >> (4 * rank)) as usize % WIDTH;
        let lanes = entering[slot] as Lanes & walk.far.simd_ge(entries[slot]).to_bitmask() as Lanes;
        if lanes == 0 {
            continue;
        }
        match node.child(slot) {
            Child::Branch(branch) => descend(simd, walk, branch, lanes, visit),
            Child::Item(item) => {
                if let Some(far) = visit(item, lanes) {
                    walk.far = far;
                }
            }
        }
    }
}

impl<S: Simd> Shortlist<S> {
    /// Whether it is cheaper to test each ray against all boxes than each of these boxes against all rays.
    #[inline(always)]
    pub(super) fn is_longer_than_rays(&self, lanes: Lanes) -> bool {
        self.slots.count_ones() > lanes.count_ones().min(12)
    }

    /// The slots in the order of entry, four bits each.
    #[inline(always)]
    pub(super) fn order(&self, simd: S) -> u64 {
        let (keys, mut order) = (self.sort_keys(simd), 0);
        for slot in each_lane(self.slots) {
            order |= (slot as u64) << (4 * keys.simd_lt(keys[slot]).to_bitmask().count_ones());
        }
        order
    }

    /// All different, in the order of entry, and greatest for boxes that are not on the list.
    #[inline(always)]
    fn sort_keys(&self, simd: S) -> u32x16<S> {
        let keys = (self.entries.abs().bitcast::<u32x16<S>>() & !SLOT_BITS) | u32x16::load_array(simd, SLOTS);
        wide_mask(simd, self.slots).select(keys, u32x16::splat(simd, u32::MAX))
    }
}
