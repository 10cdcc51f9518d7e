//! Takes a packet of rays through a hierarchy of boxes.
//!
//! At each node the sixteen boxes are first tested together, against one beam that holds the whole packet or, where
//! rays are few or have parted ways, against each ray. The boxes that remain are taken nearest first, and each is
//! tested against the sixteen rays together to find the lanes that go on.

use super::{Boxes, PADDING, WIDTH};
use crate::lanes::{Half, wide_mask};
use crate::{Lanes, PACKET, Packet, each_lane};
use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use kinora_base::DVec3;
use std::borrow::Borrow;

/// So few rays are cheaper to test one by one than as a beam.
const FEW_RAYS: u32 = 3;
/// A direction's components are raised to this share of its largest, to keep reciprocals finite. The padding covers it.
const LEAST_SLOPE: f32 = 1e-9;
/// The sort key of a box that no ray enters. As a distance it is NaN.
const PASSED_BY: u32 = u32::MAX;
const SLOT_BITS: u32 = WIDTH as u32 - 1;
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

/// When the leading edge of the beam comes to a box along one axis, and when its trailing edge leaves.
#[derive(Clone, Copy, Default)]
struct BeamSlab {
    descending: bool,
    /// The edges move apart, so the trailing one also comes to boxes and never leaves them.
    spreading: bool,
    scales: [f32; 2],
    offsets: [f32; 2],
}

pub(crate) struct Walk<S: Simd> {
    simd: S,
    slabs: [Slab<S>; 3],
    near: f32x16<S>,
    far: f32x16<S>,
    beam: Option<[BeamSlab; 3]>,
    active: Lanes,
}

#[inline(always)]
pub(super) fn narrowed<S: Simd>(simd: S, values: &[f64; PACKET], from: f64) -> f32x16<S> {
    (Half { simd, index: 0 }.load(values) - from).narrow(Half { simd, index: 1 }.load(values) - from)
}

/// The least and the greatest of the chosen lanes.
#[inline(always)]
pub(super) fn range<S: Simd>(chosen: mask32x16<S>, low: f32x16<S>, high: f32x16<S>) -> (f32, f32) {
    let infinity = f32x16::splat(low.simd, f32::INFINITY);
    (chosen.select(low, infinity).reduce_min(), chosen.select(high, -infinity).reduce_max())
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

impl BeamSlab {
    #[inline(always)]
    fn new<S: Simd>(active: mask32x16<S>, origin: f32x16<S>, padding: f32x16<S>, direction: f32x16<S>) -> Self {
        let (low, high) = range(active, origin - padding, origin + padding);
        let (slowest, fastest) = range(active, direction, direction);
        let descending = fastest < 0.0;
        let (starts, speeds) =
            if descending { ([low, high], [slowest, fastest]) } else { ([high, low], [fastest, slowest]) };
        let scales = [1.0 / speeds[0], 1.0 / speeds[1]];
        let offsets = [-starts[0] * scales[0], -starts[1] * scales[1]];
        Self { descending, spreading: !descending & (slowest < 0.0), scales, offsets }
    }
}

impl<S: Simd> Walk<S> {
    /// `centre` is what the boxes are measured from. A beam is not worth making for a handful of boxes.
    #[inline(always)]
    pub fn new(simd: S, rays: &Packet, active: Lanes, centre: DVec3, with_beam: bool) -> Self {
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
        let active = active & sound.to_bitmask() as Lanes;
        let mut beam = None;
        if with_beam && active.count_ones() > FEW_RAYS {
            let active = wide_mask(simd, active);
            beam = Some([
                BeamSlab::new(active, origin[0], padding, direction[0]),
                BeamSlab::new(active, origin[1], padding, direction[1]),
                BeamSlab::new(active, origin[2], padding, direction[2]),
            ]);
        }
        let near = (narrowed(simd, &rays.near, 0.0) * (1.0 - PADDING)).max(0.0);
        Self { simd, slabs, near, far: reach(simd, &rays.far), beam, active }
    }

    /// Visits each item with the rays that enter its box. The visitor returns the rays' new [`reach`], if it changed.
    #[inline(always)]
    pub fn run<H: Hierarchy>(&mut self, root: H, mut visit: impl FnMut(H::Item, Lanes) -> Option<f32x16<S>>) {
        let active = self.active;
        descend(self.simd, self, root, active, &mut visit);
    }

    /// For each box, a distance before which no ray enters it, with the slot's number in its lowest bits.
    #[inline(always)]
    fn sort_keys(&self, boxes: &Boxes, occupied: u16, lanes: Lanes) -> u32x16<S> {
        let simd = self.simd;
        let rays = lanes.count_ones();
        let (entry, entered) = match &self.beam {
            _ if rays <= FEW_RAYS => self.test_each_ray(boxes, lanes),
            None => (f32x16::splat(simd, 0.0), u16::MAX),
            Some(beam) => match self.test_beam(beam, boxes) {
                (_, entered) if 2 * (entered & occupied).count_ones() > rays + 4 => self.test_each_ray(boxes, lanes),
                outcome => outcome,
            },
        };
        let keys = (entry.abs().bitcast::<u32x16<S>>() & !SLOT_BITS) | u32x16::load_array(simd, SLOTS);
        wide_mask(simd, entered & occupied).select(keys, u32x16::splat(simd, PASSED_BY))
    }

    #[inline(always)]
    fn test_beam(&self, beam: &[BeamSlab; 3], boxes: &Boxes) -> (f32x16<S>, u16) {
        let simd = self.simd;
        let (mut entry, mut exit) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::INFINITY));
        for (axis, slab) in beam.iter().enumerate() {
            let sides = [&boxes.min[axis], &boxes.max[axis]];
            let first = f32x16::load_array_ref(simd, sides[usize::from(slab.descending)]);
            let last = f32x16::load_array_ref(simd, sides[usize::from(!slab.descending)]);
            entry = entry.max(first.mul_add(slab.scales[0], slab.offsets[0]));
            let trailing = last.mul_add(slab.scales[1], slab.offsets[1]);
            if slab.spreading {
                entry = entry.max(trailing);
            } else {
                exit = exit.min(trailing);
            }
        }
        (entry, !entry.simd_gt(exit).to_bitmask() as u16)
    }

    #[inline(always)]
    fn test_each_ray(&self, boxes: &Boxes, lanes: Lanes) -> (f32x16<S>, u16) {
        let simd = self.simd;
        let mut earliest = f32x16::splat(simd, f32::INFINITY);
        for lane in each_lane(lanes) {
            let mut span = (f32x16::splat(simd, self.near[lane]), f32x16::splat(simd, self.far[lane]));
            for axis in 0..3 {
                let (low, high) =
                    (f32x16::load_array_ref(simd, &boxes.min[axis]), f32x16::load_array_ref(simd, &boxes.max[axis]));
                span = self.slabs[axis].of_lane(simd, lane).clip(low, high, span);
            }
            earliest = span.0.simd_le(span.1).select(earliest.min(span.0), earliest);
        }
        (earliest, earliest.simd_lt(f32::INFINITY).to_bitmask() as u16)
    }

    #[inline(always)]
    fn entering(&self, boxes: &Boxes, slot: usize) -> Lanes {
        let mut span = (self.near, self.far);
        for axis in 0..3 {
            let (low, high) = (boxes.min[axis][slot], boxes.max[axis][slot]);
            span = self.slabs[axis].clip(f32x16::splat(self.simd, low), f32x16::splat(self.simd, high), span);
        }
        span.0.simd_le(span.1).to_bitmask() as Lanes
    }
}

#[simd]
fn descend<S: Simd, H: Hierarchy, V: FnMut(H::Item, Lanes) -> Option<f32x16<S>>>(
    simd: S,
    walk: &mut Walk<S>,
    node: H,
    lanes: Lanes,
    visit: &mut V,
) {
    let (boxes, occupied) = node.boxes(simd);
    let boxes: &Boxes = boxes.borrow();
    let mut keys = walk.sort_keys(boxes, occupied, lanes);
    let mut next = keys.reduce_min();
    while lanes & walk.far.simd_ge(f32::from_bits(next & !SLOT_BITS)).to_bitmask() as Lanes != 0 {
        let slot = (next & SLOT_BITS) as usize;
        keys = keys.simd_eq(next).select(u32x16::splat(simd, PASSED_BY), keys);
        next = keys.reduce_min();
        let entering = lanes & walk.entering(boxes, slot);
        if entering == 0 {
            continue;
        }
        match node.child(slot) {
            Child::Branch(branch) => descend(simd, walk, branch, entering, visit),
            Child::Item(item) => {
                if let Some(far) = visit(item, entering) {
                    walk.far = far;
                }
            }
        }
    }
}
