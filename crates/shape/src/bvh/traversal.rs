//! Takes a packet of rays through a hierarchy of boxes.
//!
//! At each node the sixteen boxes are first tested together, against one frustum that holds the whole packet or, where
//! rays are few or have parted ways, against each ray. The boxes that remain are taken nearest first, and each is
//! tested against the sixteen rays together to find the lanes that go on.

use super::{Boxes, PADDING, WIDTH};
use crate::prelude::*;
use fearless_simd::f32x4;
use std::borrow::Borrow;
use std::hint::select_unpredictable;

/// Up to this many rays are tested one by one. It is an estimate of where a frustum starts to pay.
const FEW_RAYS: u32 = 3;
/// A direction's components are raised to this share of its largest, to keep reciprocals finite. The padding covers it.
const MIN_SLOPE: f32 = 1e-9;
/// If a frustum leaves more boxes than this, even a full packet is tested ray by ray. It is an estimate of where
/// testing 16 rays against each box costs as much as 16 boxes against each ray.
const MAX_BOXES_FOR_PACKET: u32 = 12;
const SLOT_BITS: u32 = WIDTH as u32 - 1;
const LANE_BITS: [u32; PACKET] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
const SLOTS: [u32; WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// A node of a tree of padded boxes, stored or computed.
pub(crate) trait Hierarchy: Copy {
    type Item;
    type Boxes: Borrow<Boxes>;

    /// Returns the children's boxes, and a bit for each slot in use.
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

/// A frustum that holds a whole packet. On each axis, one of its planes comes to a box's near side and another passes
/// the far side. A plane is at a side at the distance `side * scale + offset`.
struct Frustum {
    /// The scales of the near planes and of the far ones, by axis.
    scales: [[f32; 4]; 2],
    offsets: [[f32; 4]; 2],
    /// A bit for each axis on which the near side is the low one.
    rising: u8,
    /// A bit for each axis along which rays go both ways. The frustum then comes to the far side too, and never leaves.
    spreading: u8,
}

/// The children of a node that a packet may enter.
pub(super) struct ChildHits<S: Simd> {
    /// The boxes that may be entered.
    pub slots: u16,
    /// No ray enters a box before this distance.
    pub entries: f32x16<S>,
}

pub(crate) struct Traversal<S: Simd> {
    simd: S,
    slabs: [Slab<S>; 3],
    t_min: f32x16<S>,
    pub(super) t_max: f32x16<S>,
    frustum: Option<Frustum>,
    pub(super) active: Lanes,
    mode: TraceMode,
    pub(super) box_tests: u64,
}

#[inline(always)]
pub(super) fn narrowed<S: Simd>(simd: S, values: &[f64; PACKET], from: f64) -> f32x16<S> {
    (Half { simd, index: 0 }.load(values) - from).narrow(Half { simd, index: 1 }.load(values) - from)
}

/// Returns the rays' `t_max`, rounded up, as a [`Traversal`] keeps it.
#[inline(always)]
pub(crate) fn rounded_t_max<S: Simd>(simd: S, t_max: &[f64; PACKET]) -> f32x16<S> {
    narrowed(simd, t_max, 0.0) * (1.0 + PADDING)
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

    /// Narrows an interval of distances to what lies between two sides.
    #[inline(always)]
    fn clip(&self, low: f32x16<S>, high: f32x16<S>, (entry, exit): (f32x16<S>, f32x16<S>)) -> (f32x16<S>, f32x16<S>) {
        let (low, high) = (low.mul_add(self.scale, self.low_offset), high.mul_add(self.scale, self.high_offset));
        (entry.max(low.min(high)), exit.min(low.max(high)))
    }
}

/// Returns the greatest `active` lane of each of three vectors, and the last of them again.
#[inline(always)]
fn greatest<S: Simd>(active: mask32x16<S>, [x, y, z]: [f32x16<S>; 3]) -> f32x4<S> {
    #[inline(always)]
    fn to_four<S: Simd>(active: mask32x16<S>, lanes: f32x16<S>) -> f32x4<S> {
        let (low, high) = active.select(lanes, f32x16::splat(lanes.simd, f32::NEG_INFINITY)).split();
        let (low, high) = low.max(high).split();
        low.max(high)
    }
    #[inline(always)]
    fn by_pairs<S: Simd>(first: f32x4<S>, second: f32x4<S>) -> f32x4<S> {
        let (even, odd) = first.deinterleave(second);
        even.max(odd)
    }
    let z = to_four(active, z);
    by_pairs(by_pairs(to_four(active, x), to_four(active, y)), by_pairs(z, z))
}

impl Frustum {
    #[inline(always)]
    fn new<S: Simd>(
        active: mask32x16<S>,
        [x, y, z]: [f32x16<S>; 3],
        padding: f32x16<S>,
        direction: [f32x16<S>; 3],
    ) -> Self {
        // The rays that are highest on an axis pass the low sides of boxes, and those that are lowest the high sides.
        let highest = (greatest(active, [x + padding, y + padding, z + padding]), greatest(active, direction));
        let lowest = (
            -greatest(active, [padding - x, padding - y, padding - z]),
            -greatest(active, [-direction[0], -direction[1], -direction[2]]),
        );
        let (rising, falling) = (highest.1.simd_gt(0.0), lowest.1.simd_lt(0.0));
        let starts = [rising.select(highest.0, lowest.0), rising.select(lowest.0, highest.0)];
        let scales = [1.0 / rising.select(highest.1, lowest.1), 1.0 / rising.select(lowest.1, highest.1)];
        Self {
            scales: [scales[0].into(), scales[1].into()],
            offsets: [(-starts[0] * scales[0]).into(), (-starts[1] * scales[1]).into()],
            rising: rising.to_bitmask() as u8,
            spreading: (rising & falling).to_bitmask() as u8,
        }
    }
}

impl<S: Simd> Traversal<S> {
    /// Starts a traversal, unless no ray enters the box between `corners`. Like all boxes, that is measured from
    /// `centre`.
    #[inline(always)]
    pub fn new(
        simd: S,
        rays: &RayPacket,
        active: Lanes,
        (centre, corners): (DVec3, [[f32; 3]; 2]),
        with_frustum: bool,
    ) -> Option<Self> {
        let RayPacket { origin, direction, .. } = rays;
        let origin = [
            narrowed(simd, &origin.x, centre.x),
            narrowed(simd, &origin.y, centre.y),
            narrowed(simd, &origin.z, centre.z),
        ];
        let mut direction =
            [narrowed(simd, &direction.x, 0.0), narrowed(simd, &direction.y, 0.0), narrowed(simd, &direction.z, 0.0)];
        let padding = origin[0].abs().max(origin[1].abs()).max(origin[2].abs()) * PADDING;
        let least = direction[0].abs().max(direction[1].abs()).max(direction[2].abs()) * MIN_SLOPE;
        for component in &mut direction {
            *component = component.abs().simd_lt(least).select(least, *component);
        }
        let slabs = [
            Slab::new(origin[0], padding, direction[0]),
            Slab::new(origin[1], padding, direction[1]),
            Slab::new(origin[2], padding, direction[2]),
        ];
        // A ray that is not a number hits nothing, and must not spoil the frustum for the others.
        let valid = (slabs[0].low_offset + slabs[1].low_offset + slabs[2].low_offset).abs().simd_lt(f32::INFINITY);
        let t_min = (narrowed(simd, &rays.t_min, 0.0) * (1.0 - PADDING)).max(0.0);
        let mut traversal = Self {
            simd,
            slabs,
            t_min,
            t_max: rounded_t_max(simd, &rays.t_max),
            frustum: None,
            active,
            mode: rays.mode,
            box_tests: 0,
        };
        traversal.active &= valid.to_bitmask() as Lanes & traversal.entering(corners);
        if traversal.active == 0 {
            return None;
        }
        if with_frustum && traversal.active.count_ones() > FEW_RAYS {
            traversal.frustum = Some(Frustum::new(to_mask(simd, traversal.active), origin, padding, direction));
        }
        Some(traversal)
    }

    /// Visits each item with the rays that enter its box, roughly the nearest first if the closest hit is wanted. The
    /// visitor returns the rays' new [`rounded_t_max`], if it changed.
    #[inline(always)]
    pub fn run<H: Hierarchy>(&mut self, root: H, mut visit: impl FnMut(H::Item, Lanes) -> Option<f32x16<S>>) {
        let active = self.active;
        descend(self.simd, self, root, active, &mut visit);
        crate::counters::add_box_tests(self.box_tests);
    }

    #[inline(always)]
    pub(super) fn test_frustum(&self, boxes: &Boxes, occupied: u16) -> ChildHits<S> {
        let simd = self.simd;
        let (mut entries, exits) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::INFINITY));
        let Some(frustum) = &self.frustum else { return ChildHits { slots: occupied, entries } };
        let Frustum { scales, offsets, rising, spreading } = frustum;
        let mut fars = [exits; 3];
        for (axis, far) in fars.iter_mut().enumerate() {
            let (low, high) = (&boxes.min[axis], &boxes.max[axis]);
            let rises = rising >> axis & 1 != 0;
            let sides = [select_unpredictable(rises, low, high), select_unpredictable(rises, high, low)];
            entries = entries.max(f32x16::load_array_ref(simd, sides[0]).mul_add(scales[0][axis], offsets[0][axis]));
            *far = f32x16::load_array_ref(simd, sides[1]).mul_add(scales[1][axis], offsets[1][axis]);
        }
        if *spreading != 0 {
            for (axis, far) in fars.iter_mut().enumerate() {
                let spreads = mask32x16::splat(simd, spreading >> axis & 1 != 0);
                (entries, *far) = (spreads.select(entries.max(*far), entries), spreads.select(exits, *far));
            }
        }
        let exits = fars[0].min(fars[1]).min(fars[2]);
        ChildHits { slots: occupied & !entries.simd_gt(exits).to_bitmask() as u16, entries }
    }

    /// Tests each ray against all boxes, and also returns the lanes that enter each box.
    #[inline(always)]
    pub(super) fn test_each_ray(&self, boxes: &Boxes, occupied: u16, lanes: Lanes) -> (ChildHits<S>, u32x16<S>) {
        let simd = self.simd;
        let (mut entries, mut entering) = (f32x16::splat(simd, f32::INFINITY), u32x16::splat(simd, 0));
        for lane in each_lane(lanes) {
            let mut interval = (f32x16::splat(simd, self.t_min[lane]), f32x16::splat(simd, self.t_max[lane]));
            for axis in 0..3 {
                let (low, high) =
                    (f32x16::load_array_ref(simd, &boxes.min[axis]), f32x16::load_array_ref(simd, &boxes.max[axis]));
                interval = self.slabs[axis].of_lane(simd, lane).clip(low, high, interval);
            }
            let entered = interval.0.simd_le(interval.1);
            entries = entered.select(entries.min(interval.0), entries);
            entering = entered.select(entering | LANE_BITS[lane], entering);
        }
        (ChildHits { slots: occupied & entering.simd_gt(0).to_bitmask() as u16, entries }, entering)
    }

    #[inline(always)]
    pub(super) fn entering(&self, [min, max]: [[f32; 3]; 2]) -> Lanes {
        let mut interval = (self.t_min, self.t_max);
        for axis in 0..3 {
            let (low, high) = (min[axis], max[axis]);
            interval = self.slabs[axis].clip(f32x16::splat(self.simd, low), f32x16::splat(self.simd, high), interval);
        }
        interval.0.simd_le(interval.1).to_bitmask() as Lanes
    }
}

#[simd]
pub(super) fn descend<S: Simd, H: Hierarchy, V: FnMut(H::Item, Lanes) -> Option<f32x16<S>>>(
    simd: S,
    traversal: &mut Traversal<S>,
    node: H,
    lanes: Lanes,
    visit: &mut V,
) {
    let (boxes, occupied) = node.boxes(simd);
    let boxes: &Boxes = boxes.borrow();
    traversal.box_tests += u64::from(lanes.count_ones() * occupied.count_ones());
    let mut children = ChildHits { slots: u16::MAX, entries: traversal.t_min };
    if lanes.count_ones() > FEW_RAYS {
        children = traversal.test_frustum(boxes, occupied);
    }
    let mut entering = [0; WIDTH];
    // `order` holds the slots by rank, four bits each, and `ranks` has a bit for each rank in use.
    let (mut order, mut ranks) = (0xfedc_ba98_7654_3210_u64, 0u32);
    if children.prefers_single_rays(lanes) {
        let each;
        (children, each) = traversal.test_each_ray(boxes, occupied, lanes);
        each.store_array(&mut entering);
        ranks = children.slots.into();
        if traversal.mode == TraceMode::ClosestHit && children.slots & children.slots.wrapping_sub(1) != 0 {
            (order, ranks) = (children.order(simd), (1 << children.slots.count_ones()) - 1);
        }
    } else {
        let keys = children.sort_keys(simd);
        order = 0;
        for slot in each_lane(children.slots) {
            let rank = keys.simd_lt(keys[slot]).to_bitmask().count_ones();
            entering[slot] = (lanes & traversal.entering(boxes.corners(slot))).into();
            order |= (slot as u64) << (4 * rank);
            ranks |= u32::from(entering[slot] != 0) << rank;
        }
    }

    let entries = children.entries.to_array();
    for rank in each_lane(ranks as u16) {
        let slot = (order >> (4 * rank)) as usize % WIDTH;
        let lanes = entering[slot] as Lanes & traversal.t_max.simd_ge(entries[slot]).to_bitmask() as Lanes;
        if lanes == 0 {
            continue;
        }
        match node.child(slot) {
            Child::Branch(branch) => descend(simd, traversal, branch, lanes, visit),
            Child::Item(item) => {
                if let Some(t_max) = visit(item, lanes) {
                    traversal.t_max = t_max;
                }
            }
        }
    }
}

impl<S: Simd> ChildHits<S> {
    /// Tells whether it is cheaper to test each ray against all boxes than each of these boxes against all rays.
    #[inline(always)]
    pub(super) fn prefers_single_rays(&self, lanes: Lanes) -> bool {
        self.slots.count_ones() > lanes.count_ones().min(MAX_BOXES_FOR_PACKET)
    }

    /// Returns the slots in the order of entry, four bits each.
    #[inline(always)]
    pub(super) fn order(&self, simd: S) -> u64 {
        let (keys, mut order) = (self.sort_keys(simd), 0);
        for slot in each_lane(self.slots) {
            order |= (slot as u64) << (4 * keys.simd_lt(keys[slot]).to_bitmask().count_ones());
        }
        order
    }

    /// Returns keys that all differ, rise in the order of entry, and are greatest for boxes that are missed.
    #[inline(always)]
    fn sort_keys(&self, simd: S) -> u32x16<S> {
        let keys = (self.entries.abs().bitcast::<u32x16<S>>() & !SLOT_BITS) | u32x16::load_array(simd, SLOTS);
        to_mask(simd, self.slots).select(keys, u32x16::splat(simd, u32::MAX))
    }
}
