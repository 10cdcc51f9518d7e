//! Rays against the true surface.
//!
//! Patches are halved until nearly flat, and a BVH holds those cells. A ray that is steep enough to cross a cell once
//! at most finds that hit by Newton steps on the patch itself. A grazing ray halves the cell further, until it misses
//! the hulls or is steep enough for them.

use super::ClosestHits;
use super::cell::Cell;
use super::patches::Patches;
use crate::Bvh;
use crate::bvh::rounded_t_max;
use crate::prelude::*;
use kinora_surface::Net;
use rayon::prelude::*;

/// How many cells are made beforehand, unless there are more patches. It is a choice that bounds memory, as is
/// [`KEPT_DEPTH`].
const CELL_BUDGET: usize = 1 << 15;
/// The halves that rays ask for are kept to this depth below the first cells, and made afresh beyond.
const KEPT_DEPTH: u32 = 4;
/// Two hits within so many tolerances of each other are one.
const SAME_HIT: f64 = 100.0;
/// No cell is halved more often than this.
const MAX_DEPTH: u32 = 80;
/// The rays of an inside test go this way, along nothing that a model is likely to be aligned with.
pub(super) const INSIDE_DIRECTION: DVec3 = DVec3::new(0.536_875_492, 0.712_630_817, 0.451_577_293);

#[derive(Debug)]
pub(super) struct Solid {
    pub patches: Patches,
    cells: Vec<Cell>,
    bvh: Bvh,
    /// Lengths below this count as none.
    tolerance: f64,
}

impl Solid {
    pub fn new(net: &Net) -> Self {
        let (patches, hull) = (Patches::new(net), net.hull());
        let tolerance = 1e-9 * hull.size().max_element() + 1e-13 * hull.centre().abs().max_element() + 1e-100;
        let depth = (CELL_BUDGET / patches.count()).clamp(1, 1 << 10).ilog2();
        let cells_of = |patch: u32| {
            let whole = Cell::new(&patches, patch, DVec2::splat(0.5), DVec2::splat(0.5), tolerance);
            let (mut waiting, mut cells) = (vec![(whole, depth)], Vec::new());
            while let Some((cell, depth)) = waiting.pop() {
                if depth == 0 || cell.0.is_fine_enough() {
                    cells.push(cell);
                } else {
                    waiting.extend(cell.0.halves(&patches, tolerance).map(|half| (half, depth - 1)));
                }
            }
            cells
        };
        let (cells, boxes): (_, Vec<Aabb>) =
            (0..patches.count() as u32).into_par_iter().flat_map_iter(cells_of).unzip();
        Self { patches, cells, bvh: Bvh::new(&boxes), tolerance }
    }

    pub fn search(&self, rays: &RayPacket, hits: &mut HitPacket) -> Lanes {
        vectorized!(simd => self.search_with(simd, rays, ClosestHits::new(rays, hits)))
    }

    /// Returns the points from which a ray crosses the surface an odd number of times.
    pub fn contains(&self, points: &Points, active: Lanes) -> Lanes {
        let mut rays = RayPacket::parallel(*points, INSIDE_DIRECTION, active);
        let (mut hits, mut odd) = (HitPacket::default(), 0);
        while rays.active != 0 {
            rays.active = self.search(&rays, &mut hits);
            odd ^= rays.active;
            // Where cells overlap, one hit is found twice.
            rays.t_min = hits.distance.map(|distance| distance + SAME_HIT * self.tolerance);
        }
        odd
    }

    #[simd]
    fn search_with<S: Simd>(&self, simd: S, rays: &RayPacket, mut closest: ClosestHits) -> Lanes {
        let Some((mut traversal, root)) = self.bvh.start(simd, rays, rays.active) else { return 0 };
        traversal.run(
            root,
            #[inline(always)]
            |cell, lanes| {
                self.visit(simd, (&self.cells[cell as usize], 0), rays, lanes, &mut closest);
                Some(rounded_t_max(simd, &closest.t_max))
            },
        );
        closest.hit_lanes
    }

    #[simd]
    fn visit<S: Simd>(
        &self,
        simd: S,
        (cell, depth): (&Cell, u32),
        rays: &RayPacket,
        lanes: Lanes,
        closest: &mut ClosestHits,
    ) {
        let mut grazing = 0;
        for half in halves(simd, lanes) {
            let ray = Ray8 { t_max: half.load(&closest.t_max), ..rays.load(half, lanes, None) };
            let unresolved = cell.formula.intersect(
                &ray,
                #[inline(always)]
                |at| self.patches.evaluate(simd, cell.patch, at),
                #[inline(always)]
                |hit, t, [u, v]| {
                    let (t, u, v) = (t.to_array(), u.to_array(), v.to_array());
                    for lane in each_lane(half.lanes(hit)) {
                        let coords = [u[lane % 8] as f32, v[lane % 8] as f32];
                        closest.commit(lane, Hit { distance: t[lane % 8], part: cell.patch, coords });
                    }
                },
            );
            grazing |= half.lanes(unresolved);
        }
        if grazing == 0 || depth == MAX_DEPTH {
            return;
        }
        let make = || cell.halves(&self.patches, self.tolerance).map(|(half, _)| half);
        let fresh;
        let parts = if depth < KEPT_DEPTH {
            &**cell.kept_halves.get_or_init(|| Box::new(make()))
        } else {
            fresh = make();
            &fresh
        };
        for part in parts {
            self.visit(simd, (part, depth + 1), rays, grazing, closest);
        }
    }
}
