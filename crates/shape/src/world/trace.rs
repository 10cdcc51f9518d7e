//! Traces rays through a world, a packet at a time.

use super::crossings::HitLog;
use super::csg::Member;
use super::geometry::GeometryKind;
use super::{Prim, World};
use crate::bvh::{STREAM, Traversal, rounded_t_max, traverse_stream};
use crate::prelude::*;
use crate::{Hits, MISS, Occlusion, RayKinds, Rays};
use kinora_base::Column;
use std::cell::{Cell, RefCell};

/// A surface that is not this much nearer than a plane lies in it, but for rounding.
pub(super) const CLEAR_OF_PLANE: f64 = 1.0 - 1e-14;

/// A packet remembers so many of the leaves that it has been tested against.
const MAILBOXES: usize = 8;

impl Prim {
    /// Tells whether the primitive is a plane that stands alone. That wins over any other surface that lies in it, as
    /// in POV-Ray.
    pub(super) fn is_lone_plane(&self) -> bool {
        self.parent.is_none() && matches!(self.geometry.kind, GeometryKind::Plane(_))
    }
}

/// Returns the next number above a positive one.
#[inline(always)]
fn next_up<S: Simd>(t: f64x8<S>) -> f64x8<S> {
    (t.bitcast::<fearless_simd::u64x8<S>>() + 1).bitcast()
}

/// What is asked of a world, for all the packets of a batch.
struct Query<'a> {
    world: &'a World,
    /// Where all hits go, if more than the closest are wanted.
    log: Option<&'a RefCell<HitLog>>,
    /// How many of the world's unboxed leaves are lone planes. They come first.
    plane_count: usize,
}

/// One packet's way through a world.
#[derive(Default)]
struct PacketTrace {
    /// The packet's number among all that are being traced.
    block: usize,
    rays: RayPacket,
    kinds: [RayKinds; PACKET],
    /// The rays that are still looking.
    open: Lanes,
    /// The shadow rays that have hit a surface.
    hit_lanes: Lanes,
    shape_tests: u64,
    /// Some leaves with several boxes, by their lowest bits, and the rays that have been tested against them.
    mailboxes: [(u32, Lanes); MAILBOXES],
    latest: HitPacket,
    best: HitPacket,
    leaves: [u32; PACKET],
    /// The lone plane that each ray hits, if any, and how far off.
    lone_planes: ([u32; PACKET], [f64; PACKET]),
}

thread_local! {
    /// The traces of a stream, which are kept since making them anew costs as much as a short traversal.
    static TRACES: Cell<Option<Box<[PacketTrace; STREAM]>>> = const { Cell::new(None) };
}

impl PacketTrace {
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, rays: &Rays, mode: TraceMode, block: usize) {
        (self.open, self.hit_lanes, self.leaves, self.mailboxes) = (0, 0, [MISS; PACKET], [(MISS, 0); MAILBOXES]);
        for half in Half::both(simd) {
            let (t_min, t_max) = (half.load(&rays.t_min.blocks()[block]), half.load(&rays.t_max.blocks()[block]));
            self.open |= half.lanes(t_min.simd_lt(t_max));
            half.store(&mut self.rays.t_min, t_min.max(0.0));
            half.store(&mut self.rays.t_max, t_max);
            half.store_vectors(&mut self.rays.origin, rays.origins.load(simd, 2 * block + half.index));
            half.store_vectors(&mut self.rays.direction, rays.directions.load(simd, 2 * block + half.index));
        }
        self.open &= lanes_within(rays.t_max.len(), block);
        (self.kinds, self.block, self.rays.mode) = (rays.kinds.blocks()[block], block, mode);
    }

    #[inline(always)]
    fn visible_to(&self, prim: &Prim) -> Lanes {
        if prim.hidden_from == RayKinds::NONE {
            return Lanes::MAX;
        }
        (0..PACKET).map(|lane| Lanes::from(self.kinds[lane].0 & prim.hidden_from.0 == 0) << lane).sum()
    }

    /// Returns those of the lanes whose best hit so far wins a tie with this leaf.
    #[inline(always)]
    fn loses_tie(&self, world: &World, leaf: u32, lanes: Lanes) -> Lanes {
        let rank = |leaf: u32, lane: usize| world.tie_rank(leaf, self.rays.ray(lane));
        lanes_where(lanes, |lane| self.leaves[lane] != MISS && rank(self.leaves[lane], lane) < rank(leaf, lane))
    }

    /// Records the latest hits, unless they lose a tie. `t_max` is kept one step of rounding beyond a hit, so that a
    /// tie is still found.
    #[inline(always)]
    fn commit<S: Simd>(&mut self, simd: S, world: &World, leaf: u32, lanes: Lanes) {
        debug_assert!(each_lane(lanes).all(|lane| self.latest.distance[lane] >= 0.0), "a hit lies behind its ray");
        let mut tied = 0;
        for half in Half::both(simd) {
            tied |= half.lanes(next_up(half.load(&self.latest.distance)).simd_ge(half.load(&self.rays.t_max)));
        }
        let lanes = lanes & !self.loses_tie(world, leaf, lanes & tied);
        for half in Half::both(simd) {
            half.store_lanes(&mut self.rays.t_max, lanes, next_up(half.load(&self.latest.distance)));
        }
        let known = u32x16::load_array_ref(simd, &self.leaves);
        to_mask(simd, lanes).select(u32x16::splat(simd, leaf), known).store_array(&mut self.leaves);
        self.best.copy_parts(simd, &self.latest, lanes);
    }

    /// Tests one leaf, and returns whether any ray now ends sooner.
    #[simd]
    fn test<S: Simd>(&mut self, simd: S, query: &Query, leaf: u32, mut lanes: Lanes) -> bool {
        let prim = &query.world.leaves[leaf as usize];
        lanes &= self.open & self.visible_to(prim);
        if !prim.opaque {
            lanes &= !self.hit_lanes;
        }
        if prim.is_split {
            let mailbox = &mut self.mailboxes[leaf as usize % MAILBOXES];
            let tested = if mailbox.0 == leaf { mailbox.1 } else { 0 };
            (*mailbox, lanes) = ((leaf, tested | lanes), lanes & !tested);
        }
        if lanes == 0 {
            return false;
        }
        self.shape_tests += u64::from(lanes.count_ones());
        if let Some(log) = query.log {
            return log.borrow_mut().add_hits(simd, query.world, leaf, (&mut self.rays, self.block), lanes);
        }
        let target = (Member::Leaf(leaf), prim);
        let lanes = query.world.intersect_prim(simd, target, &mut self.rays, lanes, &mut self.latest).lanes;
        debug_assert!(lanes & !self.open == 0, "a ray that has finished has a hit");
        if lanes == 0 {
            return false;
        }
        if self.rays.mode == TraceMode::ClosestHit {
            self.commit(simd, query.world, leaf, lanes);
            return true;
        }
        self.hit_lanes |= lanes;
        if prim.opaque {
            self.open &= !lanes;
            for half in Half::both(simd) {
                half.store_lanes(&mut self.rays.t_max, lanes, f64x8::splat(simd, -1.0));
            }
        }
        prim.opaque
    }

    /// Tests the cheap leaves that have no box, whose hits may shorten the way through the BVH.
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, query: &Query) {
        let (lone_planes, others) = query.world.unboxed[..query.world.cheap_unboxed].split_at(query.plane_count);
        for &leaf in lone_planes {
            self.test(simd, query, leaf, Lanes::MAX);
        }
        if query.plane_count > 0 && self.rays.mode == TraceMode::ClosestHit {
            self.lone_planes = (self.leaves, self.rays.t_max);
            let on_plane = !u32x16::load_array_ref(simd, &self.leaves).simd_eq(MISS).to_bitmask() as Lanes;
            for half in Half::both(simd) {
                half.store_lanes(&mut self.rays.t_max, on_plane, half.load(&self.lone_planes.1) * CLEAR_OF_PLANE);
            }
        }
        for &leaf in others {
            self.test(simd, query, leaf, Lanes::MAX);
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, query: &Query) {
        let world = query.world;
        if !world.bounded.is_empty() {
            let whole = RayPacket { t_max: [f64::INFINITY; PACKET], active: self.open, ..self.rays };
            world
                .bounded_bvh
                .traverse(&whole, &mut |item, lanes, _| _ = self.test(simd, query, world.bounded[item], lanes));
        }
        for &leaf in &world.unboxed[world.cheap_unboxed..] {
            self.test(simd, query, leaf, Lanes::MAX);
        }
        if query.plane_count > 0 && self.rays.mode == TraceMode::ClosestHit {
            let (lone_planes, leaves) =
                (u32x16::load_array_ref(simd, &self.lone_planes.0), u32x16::load_array_ref(simd, &self.leaves));
            let still = (lone_planes.simd_eq(leaves) & !lone_planes.simd_eq(MISS)).to_bitmask() as Lanes;
            for half in Half::both(simd) {
                half.store_lanes(&mut self.rays.t_max, still, half.load(&self.lone_planes.1));
            }
        }
    }
}

/// Traces all the rays, and reports each block that has any which are not idle. Given a `log`, the hits go there instead.
#[simd]
fn trace<S: Simd>(
    simd: S,
    world: &World,
    rays: &Rays,
    (mode, log): (TraceMode, Option<&RefCell<HitLog>>),
    report: &mut dyn FnMut(usize, &PacketTrace),
) {
    debug_assert!([rays.origins.len(), rays.directions.len(), rays.t_min.len()] == [rays.t_max.len(); 3]);
    debug_assert!(log.is_none() || mode == TraceMode::ClosestHit, "a log needs the hits in order");
    let plane_count = world.unboxed.iter().take_while(|&&leaf| world.leaves[leaf as usize].is_lone_plane()).count();
    let block_count = rays.t_max.len().div_ceil(PACKET);
    let query = &Query { world, log, plane_count };
    let (mut traces, mut traversals) = (TRACES.take().unwrap_or_default(), Vec::<Traversal<S>>::with_capacity(STREAM));
    let mut root = None;
    for block in 0..block_count {
        // Only the packets that enter the BVH wait for a stream.
        let trace = &mut traces[traversals.len()];
        trace.load(simd, rays, mode, block);
        if trace.open != 0 {
            trace.begin(simd, query);
            if let Some((traversal, node)) = world.bvh.start(simd, &trace.rays, trace.open) {
                root = Some(node);
                traversals.push(traversal);
            } else {
                trace.finish(simd, query);
                report(block, trace);
            }
        }
        if let Some(root) = root.take_if(|_| traversals.len() == STREAM || block + 1 == block_count) {
            traverse_stream(
                simd,
                &mut traversals,
                root,
                #[inline(always)]
                |packet, leaf, lanes| {
                    let trace = &mut traces[packet];
                    if trace.test(simd, query, leaf, lanes) {
                        Some(rounded_t_max(simd, &trace.rays.t_max))
                    } else {
                        None
                    }
                },
            );
            for trace in &mut traces[..traversals.len()] {
                trace.finish(simd, query);
                report(trace.block, trace);
            }
            traversals.clear();
        }
    }
    crate::counters::add_shape_tests(traces.iter_mut().map(|trace| std::mem::take(&mut trace.shape_tests)).sum());
    TRACES.set(Some(traces));
}

#[inline(always)]
pub(super) fn intersect<S: Simd>(simd: S, world: &World, rays: &Rays) -> Hits {
    let mut hits = Hits::missed(rays.t_max.len());
    trace(simd, world, rays, (TraceMode::ClosestHit, None), &mut |block, trace| {
        simd.vectorize(
            #[inline(always)]
            || {
                hits.leaves.blocks_mut()[block] = trace.leaves;
                for (distance, t_max) in hits.distances.blocks_mut()[block].iter_mut().zip(trace.rays.t_max) {
                    *distance = f64::from_bits(t_max.to_bits().wrapping_sub(1));
                }
                hits.parts.blocks_mut()[block] = trace.best.part;
                hits.coords[0].blocks_mut()[block] = trace.best.coords[0];
                hits.coords[1].blocks_mut()[block] = trace.best.coords[1];
            },
        )
    });
    hits
}

#[inline(always)]
pub(super) fn occluded<S: Simd>(simd: S, world: &World, rays: &Rays) -> Column<Occlusion> {
    const BY_STOPS: [Occlusion; 4] = [Occlusion::Clear, Occlusion::Filtered, Occlusion::Clear, Occlusion::Blocked];
    let mut outcomes = Column::filled(rays.t_max.len(), Occlusion::Clear);
    trace(simd, world, rays, (TraceMode::AnyHit, None), &mut |block, trace| {
        let outcomes = &mut outcomes.blocks_mut()[block];
        match (trace.hit_lanes, trace.hit_lanes & !trace.open) {
            (0, _) => {}
            (_, Lanes::MAX) => *outcomes = [Occlusion::Blocked; PACKET],
            (hit_lanes, blocked) => {
                *outcomes = std::array::from_fn(|lane| {
                    BY_STOPS[usize::from(hit_lanes >> lane & 1 | (blocked >> lane & 1) << 1)]
                });
            }
        }
    });
    outcomes
}

/// Fills a log with the first hits of each ray.
#[inline(always)]
pub(super) fn cross<S: Simd>(simd: S, world: &World, rays: &Rays, log: &RefCell<HitLog>) {
    trace(simd, world, rays, (TraceMode::ClosestHit, Some(log)), &mut |_, _| {});
}
