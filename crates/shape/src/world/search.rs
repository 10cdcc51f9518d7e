//! Traces rays through a world, a packet at a time.

use super::csg::Member;
use super::shape::Kind;
use super::{Part, World};
use crate::bvh::{CROWD, Walk, reach, run_together};
use crate::lanes::{Half, keep_nearest, kept_distances, splat, tied};
use crate::{Crossings, Goal, Hits, Lanes, MISS, Occlusion, PACKET, Packet, RayKinds, Rays, each_lane, lanes_within};
use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;
use kinora_base::{Column, Triple};

/// A surface that is not this much nearer than a plane lies in it, but for rounding.
const CLEAR_OF_FLOOR: f64 = 1.0 - 1e-14;

impl Part {
    /// Whether it is a plane that stands alone. That wins over any other surface that lies in it, as in POV-Ray.
    pub(super) fn is_floor(&self) -> bool {
        self.parent.is_none() && matches!(self.shape.kind, Kind::Plane(_))
    }
}

struct Search<'a> {
    world: &'a World,
    goal: Goal,
    rays: Packet,
    kinds: [RayKinds; PACKET],
    /// The rays that are still looking.
    open: Lanes,
    /// The shadow rays that have crossed a surface.
    crossed: Lanes,
    latest: Crossings,
    best: Crossings,
    leaves: [u32; PACKET],
    /// The floor that each ray meets, if any, and how far off.
    floors: ([u32; PACKET], [f64; PACKET]),
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn new(world: &'a World, goal: Goal) -> Self {
        let (zeros, nowhere) = ([0.0; PACKET], Triple::default());
        Self {
            world,
            goal,
            rays: Packet {
                origin: nowhere,
                direction: nowhere,
                near: zeros,
                far: zeros,
                refused: [0; PACKET],
                active: 0,
            },
            kinds: [RayKinds::NONE; PACKET],
            open: 0,
            crossed: 0,
            latest: Crossings::default(),
            best: Crossings::default(),
            leaves: [MISS; PACKET],
            floors: ([MISS; PACKET], zeros),
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, rays: &Rays, block: usize) {
        (self.open, self.crossed, self.leaves) = (0, 0, [MISS; PACKET]);
        for half in Half::both(simd) {
            let (near, far) = (half.load(&rays.t_min.blocks()[block]), half.load(&rays.t_max.blocks()[block]));
            self.open |= half.lanes(near.simd_lt(far));
            half.store(&mut self.rays.near, near.max(0.0));
            half.store(&mut self.rays.far, far);
        }
        self.open &= lanes_within(rays.t_max.len(), block);
        self.rays.origin = super::block_of(&rays.origins, block);
        self.rays.direction = super::block_of(&rays.directions, block);
        self.kinds = rays.kinds.blocks()[block];
    }

    #[inline(always)]
    fn seeing(&self, part: &Part) -> Lanes {
        if part.hidden_from == RayKinds::NONE {
            return Lanes::MAX;
        }
        (0..PACKET).map(|lane| Lanes::from(self.kinds[lane].0 & part.hidden_from.0 == 0) << lane).sum()
    }

    /// Those of the lanes whose best hit so far wins a tie with this leaf.
    #[inline(always)]
    fn outranked(&self, leaf: u32, lanes: Lanes) -> Lanes {
        let standing = |leaf: u32, lane: usize| self.world.standing(leaf, self.rays.ray(lane));
        let holds =
            |&lane: &usize| self.leaves[lane] != MISS && standing(self.leaves[lane], lane) < standing(leaf, lane);
        each_lane(lanes).filter(holds).map(|lane| 1 << lane).sum()
    }

    /// Returns whether any ray now ends sooner.
    #[simd]
    fn test<S: Simd>(&mut self, simd: S, leaf: u32, mut lanes: Lanes) -> bool {
        let part = &self.world.leaves[leaf as usize];
        lanes &= self.open & self.seeing(part);
        if !part.opaque {
            lanes &= !self.crossed;
        }
        if lanes == 0 {
            return false;
        }
        let lanes =
            self.world.cross(simd, (Member::Leaf(leaf), part), &mut self.rays, (lanes, self.goal), &mut self.latest);
        if lanes == 0 {
            return false;
        }
        if self.goal == Goal::Nearest {
            let lanes = lanes & !self.outranked(leaf, lanes & tied(simd, &self.rays.far, &self.latest.distance));
            keep_nearest(simd, &mut self.rays.far, &mut self.leaves, (&self.latest.distance, leaf), lanes);
            self.best.copy_notes(simd, &self.latest, lanes);
            return true;
        }
        self.crossed |= lanes;
        if part.opaque {
            self.open &= !lanes;
            for half in Half::both(simd) {
                half.store_lanes(&mut self.rays.far, lanes, splat(simd, -1.0));
            }
        }
        part.opaque
    }

    /// Tests what is best known before the BVH is entered.
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, floor_count: usize) {
        let (floors, others) = self.world.unboxed[..self.world.cheap_unboxed].split_at(floor_count);
        for &leaf in floors {
            self.test(simd, leaf, Lanes::MAX);
        }
        if floor_count > 0 && self.goal == Goal::Nearest {
            self.floors = (self.leaves, self.rays.far);
            let on_floor = !u32x16::load_array_ref(simd, &self.leaves).simd_eq(MISS).to_bitmask() as Lanes;
            for half in Half::both(simd) {
                half.store_lanes(&mut self.rays.far, on_floor, half.load(&self.floors.1) * CLEAR_OF_FLOOR);
            }
        }
        for &leaf in others {
            self.test(simd, leaf, Lanes::MAX);
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, floor_count: usize) {
        let world = self.world;
        if !world.gated.is_empty() {
            let whole = Packet { far: [f64::INFINITY; PACKET], active: self.open, ..self.rays };
            world.gated_bvh.traverse(&whole, &mut |item, lanes, _| _ = self.test(simd, world.gated[item], lanes));
        }
        for &leaf in &world.unboxed[world.cheap_unboxed..] {
            self.test(simd, leaf, Lanes::MAX);
        }
        if floor_count > 0 && self.goal == Goal::Nearest {
            let (floors, leaves) =
                (u32x16::load_array_ref(simd, &self.floors.0), u32x16::load_array_ref(simd, &self.leaves));
            let still = (floors.simd_eq(leaves) & !floors.simd_eq(MISS)).to_bitmask() as Lanes;
            for half in Half::both(simd) {
                half.store_lanes(&mut self.rays.far, still, half.load(&self.floors.1));
            }
        }
    }
}

/// Searches along all the rays, and reports each block that has any which are not idle.
#[simd]
fn search<S: Simd>(simd: S, world: &World, rays: &Rays, goal: Goal, report: &mut dyn FnMut(usize, &Search)) {
    let floor_count = world.unboxed.iter().take_while(|&&leaf| world.leaves[leaf as usize].is_floor()).count();
    let block_count = rays.t_max.len().div_ceil(PACKET);
    let (mut searches, mut walks) = (Vec::with_capacity(CROWD), Vec::<Walk<S>>::with_capacity(CROWD));
    let (mut blocks, mut root) = ([0; CROWD], None);
    for block in 0..block_count {
        // Only the packets that enter the BVH wait for a crowd.
        if searches.len() == walks.len() {
            searches.push(Search::new(world, goal));
        }
        let search = &mut searches[walks.len()];
        search.load(simd, rays, block);
        if search.open != 0 {
            search.begin(simd, floor_count);
            if let Some((walk, node)) = world.bvh.start(simd, &search.rays, search.open) {
                (blocks[walks.len()], root) = (block, Some(node));
                walks.push(walk);
            } else {
                search.finish(simd, floor_count);
                report(block, search);
            }
        }
        if let Some(root) = root.take_if(|_| walks.len() == CROWD || block + 1 == block_count) {
            run_together(
                simd,
                &mut walks,
                (root, goal),
                #[inline(always)]
                |member, leaf, lanes| {
                    let search = &mut searches[member];
                    if search.test(simd, leaf, lanes) { Some(reach(simd, &search.rays.far)) } else { None }
                },
            );
            for (search, &block) in searches.iter_mut().zip(&blocks[..walks.len()]) {
                search.finish(simd, floor_count);
                report(block, search);
            }
            walks.clear();
        }
    }
}

#[inline(always)]
pub(super) fn nearest<S: Simd>(simd: S, world: &World, rays: &Rays) -> Hits {
    let count = rays.t_max.len();
    let (leaves, distances, parts) = (Column::filled(count, MISS), Column::zeros(count), Column::zeros(count));
    let mut hits = Hits { leaves, distances, parts, coords: [Column::zeros(count), Column::zeros(count)] };
    search(simd, world, rays, Goal::Nearest, &mut |block, search| {
        simd.vectorize(
            #[inline(always)]
            || {
                hits.leaves.blocks_mut()[block] = search.leaves;
                hits.distances.blocks_mut()[block] = kept_distances(&search.rays.far);
                hits.parts.blocks_mut()[block] = search.best.part;
                hits.coords[0].blocks_mut()[block] = search.best.coords[0];
                hits.coords[1].blocks_mut()[block] = search.best.coords[1];
            },
        )
    });
    hits
}

#[inline(always)]
pub(super) fn occlusion<S: Simd>(simd: S, world: &World, rays: &Rays) -> Column<Occlusion> {
    const BY_STOPS: [Occlusion; 4] = [Occlusion::Clear, Occlusion::Filtered, Occlusion::Clear, Occlusion::Blocked];
    let mut outcomes = Column::filled(rays.t_max.len(), Occlusion::Clear);
    search(simd, world, rays, Goal::Any, &mut |block, search| {
        let outcomes = &mut outcomes.blocks_mut()[block];
        match (search.crossed, search.crossed & !search.open) {
            (0, _) => {}
            (_, Lanes::MAX) => *outcomes = [Occlusion::Blocked; PACKET],
            (crossed, blocked) => {
                *outcomes =
                    std::array::from_fn(|lane| BY_STOPS[usize::from(crossed >> lane & 1 | (blocked >> lane & 1) << 1)]);
            }
        }
    });
    outcomes
}
