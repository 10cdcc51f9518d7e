//! Finds the nearest sites of cellular noise, which has one site in each unit cell.
//!
//! POV-Ray tries 81 cells for every point. Here the 27 nearest fill two vectors, which are remembered from point to
//! point, and the six faces of nine beyond them are tried only when they are near enough to matter.

use super::Crackle;
use crate::columns::{map_columns, split_cells, widen, widen_vectors};
use crate::noise;
use crate::noise::cell_randoms;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use glam::{IVec3, Vec3};
use kinora_base::{BLOCK, Column, Triple, Vec3s, math, vectorized};
use kinora_kernel::math::saturate;
use kinora_kernel::noise::Metric;
use kinora_kernel::pattern::EPSILON;
use kinora_kernel::vector::splat;
use std::cell::RefCell;

/// Up to sixteen sites by axis, measured from the corner of the cell that holds the point.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sites([[f32; BLOCK]; 3]);

impl Sites {
    /// Unused places hold sites too far away to count.
    const NONE: Self = Self([[1e6; BLOCK]; 3]);

    #[inline(always)]
    fn place(&mut self, slot: usize, cell: IVec3, step: IVec3) {
        let jitter = cell_randoms(cell.wrapping_add(step).as_uvec3().to_array());
        for axis in 0..3 {
            self.0[axis][slot] = step[axis] as f32 + jitter[axis];
        }
    }

    /// Returns the measure of the way from a point to each site.
    #[inline(always)]
    fn measures<S: Simd>(&self, simd: S, metric: Metric, point: Vec3) -> f32x16<S> {
        let [x, y, z] = self.0;
        metric.measure(Triple::new(x, y, z).load(simd) - point)
    }

    fn get(&self, slot: usize) -> Vec3 {
        Vec3::from_array(self.0.each_ref().map(|axis| axis[slot % BLOCK]))
    }

    fn around(cell: IVec3) -> [Self; 2] {
        let mut sites = [Self::NONE; 2];
        for (x, y, z) in (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y, -1..=1))) {
            for z in z {
                let slot = (9 * x + 3 * y + z + 13) as usize;
                sites[slot / BLOCK].place(slot % BLOCK, cell, IVec3::new(x, y, z));
            }
        }
        sites
    }

    /// Returns the nine sites two cells away in one of the directions -x, +x, -y, +y, -z and +z.
    fn of_face(cell: IVec3, face: usize) -> Self {
        let (mut sites, axis, side) = (Self::NONE, face / 2, [-1, 1][face % 2]);
        let [outward, across, along] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        for slot in 0..9 {
            sites.place(slot as usize, cell, outward * 2 * side + across * (slot / 3 - 1) + along * (slot % 3 - 1));
        }
        sites
    }
}

/// Returns the distance from a point to each of those faces.
#[inline(always)]
fn face_gaps(point: Vec3) -> [f32; 6] {
    [1.0 + point.x, 2.0 - point.x, 1.0 + point.y, 2.0 - point.y, 1.0 + point.z, 2.0 - point.z]
}

/// The sites around one cell.
#[derive(Clone)]
struct Neighbourhood {
    cell: IVec3,
    /// A bit for each face that has been filled.
    known_faces: u8,
    near: [Sites; 2],
    faces: [Sites; 6],
}

impl Neighbourhood {
    #[inline(always)]
    fn face(&mut self, face: usize) -> &Sites {
        if self.known_faces >> face & 1 == 0 {
            self.known_faces |= 1 << face;
            self.faces[face] = Sites::of_face(self.cell, face);
        }
        &self.faces[face]
    }
}

/// The neighbourhoods of recently seen cells. Any block of four cells each way fits at once.
struct NeighbourhoodCache(Vec<Neighbourhood>);

impl NeighbourhoodCache {
    fn new() -> Self {
        let cell = IVec3::ZERO;
        Self(vec![Neighbourhood { cell, known_faces: 0, near: Sites::around(cell), faces: [Sites::NONE; 6] }; 64])
    }

    #[inline(always)]
    fn around(&mut self, cell: IVec3) -> &mut Neighbourhood {
        let slot = &mut self.0[((cell.x & 3) * 16 + (cell.y & 3) * 4 + (cell.z & 3)) as usize];
        if slot.cell != cell {
            (slot.cell, slot.known_faces, slot.near) = (cell, 0, Sites::around(cell));
        }
        slot
    }
}

thread_local! {
    static CACHE: RefCell<NeighbourhoodCache> = RefCell::new(NeighbourhoodCache::new());
}

/// Sixteen points as cells and places within them.
struct CellPoints {
    cells: [[u32; BLOCK]; 3],
    fractions: [[f32; BLOCK]; 3],
    count: usize,
}

impl CellPoints {
    #[inline(always)]
    fn new<S: Simd>(simd: S, points: &Vec3s, block: usize) -> Self {
        let count = (points.len() - block * BLOCK).min(BLOCK);
        let mut located = Self { cells: [[0; BLOCK]; 3], fractions: [[0.0; BLOCK]; 3], count };
        for (axis, column) in points.as_ref().into_array().into_iter().enumerate() {
            let (low, high) = (column.load(simd, 2 * block), column.load(simd, 2 * block + 1));
            let (cells, fractions) = split_cells(low - EPSILON, high - EPSILON);
            (located.cells[axis], located.fractions[axis]) = (cells.to_array(), fractions.to_array());
        }
        located
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> (IVec3, Vec3) {
        let ([x, y, z], [u, v, w]) = (&self.cells, &self.fractions);
        (IVec3::new(x[lane] as i32, y[lane] as i32, z[lane] as i32), Vec3::new(u[lane], v[lane], w[lane]))
    }
}

/// The three least of some measures, in order.
type Nearest<S> = [f32x16<S>; 3];

/// Merges neighbouring lanes, so that two vectors fit in one. Four rounds leave one point to a lane.
#[inline(always)]
fn merge<S: Simd>(low: Nearest<S>, high: Nearest<S>) -> Nearest<S> {
    let ((a0, b0), (a1, b1)) = (low[0].deinterleave(high[0]), low[1].deinterleave(high[1]));
    let (a2, b2) = low[2].deinterleave(high[2]);
    [a0.min(b0), a0.max(b0).min(a1.min(b1)), a1.max(b0).min(a0.max(b1)).min(a2.min(b2))]
}

/// Returns the three least measures of each point. Only the first `needed` are sure to be right.
#[simd]
fn least_measures<S: Simd>(
    simd: S,
    metric: Metric,
    needed: usize,
    points: &Vec3s,
    cache: &mut NeighbourhoodCache,
) -> Triple<Column<f32>> {
    let mut least = Triple::<Column<f32>>::zeros(points.len());
    let far = f32x16::splat(simd, f32::MAX);
    let mut pairs = [[far; 2]; BLOCK];
    for block in 0..least.groups() {
        let located = CellPoints::new(simd, points, block);
        for (lane, pair) in pairs.iter_mut().enumerate().take(located.count) {
            let (cell, point) = located.get(lane);
            let [first, second] = &cache.around(cell).near;
            let (first, second) = (first.measures(simd, metric, point), second.measures(simd, metric, point));
            *pair = [first.min(second), first.max(second)];
        }
        let mut quarters = [[far; 3]; 4];
        for (quarter, [a, b, c, d]) in quarters.iter_mut().zip(pairs.as_chunks().0) {
            *quarter = merge(merge([a[0], a[1], far], [b[0], b[1], far]), merge([c[0], c[1], far], [d[0], d[1], far]));
        }
        let mut found = merge(merge(quarters[0], quarters[1]), merge(quarters[2], quarters[3]));
        let mut unsure = found[needed - 1].simd_gt(1.0).to_bitmask() & ((1 << located.count) - 1);
        while unsure != 0 {
            let lane = unsure.trailing_zeros() as usize % BLOCK;
            unsure &= unsure - 1;
            let (cell, point) = located.get(lane);
            for (face, gap) in face_gaps(point).into_iter().enumerate() {
                if metric.lower_bound(gap) < found[needed - 1][lane] {
                    let measures = cache.around(cell).face(face).measures(simd, metric, point);
                    let mut better = measures.simd_lt(found[needed - 1][lane]).to_bitmask();
                    while better != 0 {
                        let mut measure = measures[better.trailing_zeros() as usize % BLOCK];
                        better &= better - 1;
                        for rank in &mut found {
                            if measure < rank[lane] {
                                std::mem::swap(&mut measure, &mut rank[lane]);
                            }
                        }
                    }
                }
            }
        }
        least.store(block, Triple::new(found[0], found[1], found[2]));
    }
    least
}

#[simd]
fn find_sites<S: Simd>(simd: S, metric: Metric, points: &Vec3s, cache: &mut NeighbourhoodCache) -> Vec3s {
    #[inline(always)]
    fn improve<S: Simd>(best: &mut (f32, Vec3), measures: f32x16<S>, sites: &Sites) {
        let least = measures.reduce_min();
        if least < best.0 {
            *best = (least, sites.get(measures.simd_eq(least).to_bitmask().trailing_zeros() as usize));
        }
    }
    let mut nearest = Vec3s::zeros(points.len());
    for block in 0..points.len().div_ceil(BLOCK) {
        let located = CellPoints::new(simd, points, block);
        for lane in 0..located.count {
            let (cell, point) = located.get(lane);
            let mut best = (f32::MAX, Vec3::ZERO);
            let around = cache.around(cell);
            for sites in &around.near {
                improve(&mut best, sites.measures(simd, metric, point), sites);
            }
            if metric.lower_bound(1.0) < best.0 {
                for (face, gap) in face_gaps(point).into_iter().enumerate() {
                    if metric.lower_bound(gap) < best.0 {
                        let sites = around.face(face);
                        improve(&mut best, sites.measures(simd, metric, point), sites);
                    }
                }
            }
            nearest.set(block * BLOCK + lane, cell.as_dvec3() + best.1.as_dvec3());
        }
    }
    nearest
}

/// Returns the site that is nearest to each point.
pub(crate) fn nearest_sites(metric: Metric, points: &Vec3s) -> Vec3s {
    CACHE.with_borrow_mut(|cache| vectorized!(simd => find_sites(simd, metric, points, cache)))
}

pub(super) fn values(crackle: &Crackle, generator: u8, points: &Vec3s) -> Column<f64> {
    let metric = Metric::new(crackle.metric);
    if crackle.solid {
        return widen(&noise(generator, &nearest_sites(metric, points)));
    }
    let needed = crackle.form.to_array().iter().rposition(|&factor| factor != 0.0).map_or(1, |last| last + 1);
    let measures =
        CACHE.with_borrow_mut(|cache| vectorized!(simd => least_measures(simd, metric, needed, points, cache)));
    let offset = if crackle.offset == 0.0 { 0.0 } else { math::pow(crackle.offset, crackle.metric) };
    let distances =
        widen_vectors(&measures).map(|all| map_columns!(Column<f64>: m in all => metric.distance(m + offset)));
    map_columns!(Column<f64>: d in distances => saturate(d.dot(splat(d.x, crackle.form))))
}
