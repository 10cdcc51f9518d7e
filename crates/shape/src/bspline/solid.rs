//! Rays against the true surface.
//!
//! Patches are halved until nearly flat, and a BVH holds those cells. A ray that is steep enough to cross a cell once
//! at most finds that crossing by Newton steps on the patch itself. A grazing ray halves the cell further, until it
//! misses the hulls or is steep enough for them.

use super::Nearest;
use super::cell::{Cell, Grain};
use super::patches::Patches;
use crate::bvh::reach;
use crate::lanes::{Half, Octet, Points, halves, splat};
use crate::{Bvh, Crossing, Crossings, Goal, Lanes, Packet, each_lane};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, DVec2, DVec3, vectorized};
use kinora_surface::Net;
use rayon::prelude::*;

/// How many cells are made beforehand, unless there are more patches.
const CELL_BUDGET: usize = 1 << 15;
/// Halves that rays ask for are kept to this depth below those, and made afresh beyond.
const KEPT_DEPTH: u32 = 4;
const MOST_DEPTH: u32 = 80;
/// Newton steps converge on the only crossing while the derivatives, seen along the ray, stray by less than this.
const MOST_STRAY: f64 = 0.6;
const MOST_STEPS: usize = 8;
/// After a step this small, in cells, the error is about its square.
const LAST_STEP: f64 = 2e-5;
/// Neighbouring cells overlap by this share, so that no ray slips between them.
const OVERLAP: f64 = 1e-7;
/// The way that the rays of an inside test go: along nothing that a model is likely to be aligned with.
pub(super) const PROBE: DVec3 = DVec3::new(0.536_875_492, 0.712_630_817, 0.451_577_293);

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
                if depth == 0 || cell.0.is_tame() {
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

    pub fn search(&self, rays: &Packet, goal: Goal, found: &mut Crossings) -> Lanes {
        vectorized!(simd => self.search_with(simd, rays, Nearest::new(rays, goal, found)))
    }

    /// The points from which a ray crosses the surface an odd number of times.
    pub fn contains(&self, points: &Points, active: Lanes) -> Lanes {
        let mut rays = Packet::parallel(*points, PROBE, active);
        let (mut found, mut odd) = (Crossings::default(), 0);
        while rays.active != 0 {
            rays.active = self.search(&rays, Goal::Nearest, &mut found);
            odd ^= rays.active;
            // Where cells overlap, one crossing is found twice.
            rays.near = found.distance.map(|distance| distance + 100.0 * self.tolerance);
        }
        odd
    }

    #[simd]
    fn search_with<S: Simd>(&self, simd: S, rays: &Packet, mut nearest: Nearest) -> Lanes {
        let Some((mut walk, root)) = self.bvh.start(simd, rays, rays.active) else { return 0 };
        walk.run(
            root,
            nearest.goal,
            #[inline(always)]
            |cell, lanes| {
                self.visit(simd, (&self.cells[cell as usize], 0), rays, lanes, &mut nearest);
                Some(reach(simd, &nearest.far))
            },
        );
        nearest.crossed
    }

    #[simd]
    fn visit<S: Simd>(&self, simd: S, (cell, depth): (&Cell, u32), rays: &Packet, lanes: Lanes, nearest: &mut Nearest) {
        let mut unsettled = 0;
        for half in halves(simd, lanes) {
            unsettled |= self.cross(half, cell, &half.load_rays(rays, lanes, None), nearest);
        }
        if unsettled == 0 || depth == MOST_DEPTH {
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
            self.visit(simd, (part, depth + 1), rays, unsettled, nearest);
        }
    }

    /// Returns the lanes for which the cell must be halved.
    #[inline(always)]
    fn cross<S: Simd>(&self, half: Half<S>, cell: &Cell, rays: &Octet<S>, nearest: &mut Nearest) -> Lanes {
        let simd = half.simd;
        let (origin, direction) =
            (rays.origin.times_affine(&cell.to_frame), rays.direction.times_matrix(&cell.to_frame.matrix3));
        let (mut entry, mut exit) = (splat(simd, f64::NEG_INFINITY), splat(simd, f64::INFINITY));
        for (axis, (start, speed)) in origin.into_array().into_iter().zip(direction.into_array()).enumerate() {
            let per_speed = splat(simd, 1.0) / speed.abs().simd_lt(1e-200).select(splat(simd, 1e-200), speed);
            let (low, high) = ((-start + cell.hull.min[axis]) * per_speed, (-start + cell.hull.max[axis]) * per_speed);
            (entry, exit) = (entry.max(low.min(high)), exit.min(low.max(high)));
        }
        let inside =
            rays.active & entry.simd_le(exit) & exit.simd_gt(rays.near) & entry.simd_le(half.load(&nearest.far));
        if !inside.any_true() {
            return 0;
        }
        let middle = (entry + exit) * 0.5;
        let mut at = [splat(simd, 0.0); 2];
        if cell.grain == Grain::Sliver {
            offer(half, cell, inside & middle.simd_gt(rays.near), (middle, at), nearest);
            return 0;
        }

        let stray = direction.x.abs().max(direction.y.abs()) / direction.z.abs() * cell.slope + cell.skew;
        let mut open = if cell.grain == Grain::Flat { inside } else { inside & stray.simd_lt(MOST_STRAY) };
        let grazing = inside & !open;
        let start = origin + direction.scaled(middle);
        at = [start.x.max(-1.0).min(1.0), start.y.max(-1.0).min(1.0)];
        let start = rays.at(middle);
        for _ in 0..MOST_STEPS {
            if !open.any_true() {
                break;
            }
            let [point, along_u, along_v] = self.patches.jet(simd, cell.patch, in_patch(cell, at));
            let (normal, gap) = (along_u.cross(along_v), point - start);
            let (scale, aside) = (splat(simd, 1.0) / normal.dot(rays.direction), rays.direction.cross(gap));
            let steps =
                [along_v.dot(aside) * scale * (-1.0 / cell.reach.x), along_u.dot(aside) * scale * (1.0 / cell.reach.y)];
            let (step, aim) = (steps[0].abs().max(steps[1].abs()), [at[0] + steps[0], at[1] + steps[1]]);
            let beyond = aim[0].abs().max(aim[1].abs()) - (1.0 + OVERLAP);
            let next = [aim[0].max(-1.0).min(1.0), aim[1].max(-1.0).min(1.0)];
            let is_stuck = (next[0] - at[0]).abs().max((next[1] - at[1]).abs()).simd_lt(step * 1e-3);
            open &= (steps[0] + steps[1]).abs().simd_lt(f64::INFINITY);

            let (arrived, distance) = (step.simd_lt(LAST_STEP), middle + normal.dot(gap) * scale);
            let crossed = open & arrived & beyond.simd_le(0.0) & distance.simd_gt(rays.near);
            offer(half, cell, crossed, (distance, next), nearest);
            open &= !(arrived | is_stuck | beyond.simd_gt(step * stray * 2.5));
            at = next;
        }
        if cell.grain == Grain::Flat { 0 } else { half.lanes(grazing | open) }
    }
}

#[inline(always)]
fn in_patch<S: Simd>(cell: &Cell, at: [f64x8<S>; 2]) -> [f64x8<S>; 2] {
    [at[0] * cell.reach.x + cell.middle.x, at[1] * cell.reach.y + cell.middle.y]
}

#[inline(always)]
fn offer<S: Simd>(
    half: Half<S>,
    cell: &Cell,
    crossed: mask64x8<S>,
    (distances, at): (f64x8<S>, [f64x8<S>; 2]),
    nearest: &mut Nearest,
) {
    let [us, vs] = in_patch(cell, at);
    let (distances, us, vs) = (distances.to_array(), us.to_array(), vs.to_array());
    for lane in each_lane(half.lanes(crossed)) {
        let coords = [us[lane % 8] as f32, vs[lane % 8] as f32];
        nearest.offer(lane, Crossing { distance: distances[lane % 8], part: cell.patch, coords });
    }
}
