//! Distances to scattered sites, one in each unit cell.
//!
//! POV-Ray tries 81 cells for every point. Here the 27 nearest fill two vectors, which are remembered from point to
//! point, and the six faces of nine beyond them are tried only when they are near enough to matter.

use super::Crackle;
use crate::lanes::{EPSILON, lanes, power, saturate, split_cells, widen, widen_vectors};
use crate::noise;
use crate::noise::cell_draws;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use glam::{IVec3, Vec3};
use kinora_base::{BLOCK, Column, DVec3, Triple, Vec3s, math, vectorized};
use std::cell::RefCell;

#[derive(Clone, Copy)]
pub(crate) enum Metric {
    Taxicab,
    Euclidean,
    Power(f32),
    /// A plain sum of the components, which no distance bounds.
    Signed,
}

impl Metric {
    pub fn new(exponent: f64) -> Self {
        match exponent {
            1.0 => Self::Taxicab,
            2.0 => Self::Euclidean,
            _ => Self::Power(exponent as f32),
        }
    }

    /// Distances from a point to sites, before the root is taken.
    #[inline(always)]
    fn measure<S: Simd>(self, simd: S, sites: &Sites, point: Vec3) -> f32x16<S> {
        let [x, y, z] = &sites.0;
        let offset = Triple::new(
            f32x16::load_array_ref(simd, x) - point.x,
            f32x16::load_array_ref(simd, y) - point.y,
            f32x16::load_array_ref(simd, z) - point.z,
        );
        match self {
            Self::Taxicab => offset.x.abs() + offset.y.abs() + offset.z.abs(),
            Self::Euclidean => offset.dot(offset),
            Self::Power(exponent) => raise(offset.x, exponent) + raise(offset.y, exponent) + raise(offset.z, exponent),
            Self::Signed => offset.x + offset.y + offset.z,
        }
    }

    /// Whether a site at least `gap` away, which is 1 or more, could beat a measure.
    #[inline(always)]
    fn could_beat(self, gap: f32, measure: f32) -> bool {
        match self {
            Self::Taxicab => gap < measure,
            Self::Euclidean => gap * gap < measure,
            // Bernoulli's inequality.
            Self::Power(exponent) if exponent >= 1.0 => 1.0 + exponent * (gap - 1.0) < measure,
            Self::Power(_) => 1.0 < measure,
            Self::Signed => true,
        }
    }
}

/// Whole and half exponents, which are the usual ones, need no logarithm.
#[inline(always)]
fn raise<S: Simd>(offset: f32x16<S>, exponent: f32) -> f32x16<S> {
    let size = offset.abs();
    if (2.0 * exponent).fract() == 0.0 && (0.5..=8.0).contains(&exponent) {
        let mut power = if exponent.fract() == 0.0 { size } else { size.sqrt() };
        for _ in 1..exponent.ceil() as u8 {
            power *= size;
        }
        return power;
    }
    general_power(size, exponent)
}

#[simd]
fn general_power<S: Simd>(size: f32x16<S>, exponent: f32) -> f32x16<S> {
    kinora_kernel::math::exp(kinora_kernel::math::ln(size) * exponent)
}

/// Up to sixteen sites by axis, measured from the corner of the cell that holds the point.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sites([[f32; BLOCK]; 3]);

impl Sites {
    /// Unused places hold sites too far away to count.
    const NONE: Self = Self([[1e6; BLOCK]; 3]);

    #[inline(always)]
    fn place(&mut self, slot: usize, cell: IVec3, step: IVec3) {
        let draws = cell_draws(cell.wrapping_add(step).as_uvec3().to_array());
        for axis in 0..3 {
            self.0[axis][slot] = step[axis] as f32 + draws[axis];
        }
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

    /// The nine two cells away in one of the directions -x, +x, -y, +y, -z and +z.
    fn of_face(cell: IVec3, face: usize) -> Self {
        let (mut sites, axis, side) = (Self::NONE, face / 2, [-1, 1][face % 2]);
        let [outward, across, along] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        for slot in 0..9 {
            sites.place(slot as usize, cell, outward * 2 * side + across * (slot / 3 - 1) + along * (slot % 3 - 1));
        }
        sites
    }
}

/// The distance from a point to each face.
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

/// Those of recently seen cells. Any block of four cells each way fits at once.
struct Neighbourhoods(Vec<Neighbourhood>);

impl Neighbourhoods {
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
    static RECENT: RefCell<Neighbourhoods> = RefCell::new(Neighbourhoods::new());
}

/// Sixteen points as cells and places within them.
struct Located {
    cells: [[u32; BLOCK]; 3],
    fractions: [[f32; BLOCK]; 3],
    count: usize,
}

impl Located {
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
type Least<S> = [f32x16<S>; 3];

/// Joins neighbouring lanes, so that two vectors' worth fits in one. Four rounds leave one point to a lane.
#[inline(always)]
fn join<S: Simd>(low: Least<S>, high: Least<S>) -> Least<S> {
    let ((a0, b0), (a1, b1)) = (low[0].deinterleave(high[0]), low[1].deinterleave(high[1]));
    let (a2, b2) = low[2].deinterleave(high[2]);
    [a0.min(b0), a0.max(b0).min(a1.min(b1)), a1.max(b0).min(a0.max(b1)).min(a2.min(b2))]
}

/// The three least measures of each point. Only the first `needed` are sure to be right.
#[simd]
fn least_measures<S: Simd>(
    simd: S,
    metric: Metric,
    needed: usize,
    points: &Vec3s,
    recent: &mut Neighbourhoods,
) -> Triple<Column<f32>> {
    let mut least = Triple::<Column<f32>>::zeros(points.len());
    let far = f32x16::splat(simd, f32::MAX);
    let mut pairs = [[far; 2]; BLOCK];
    for block in 0..least.groups() {
        let located = Located::new(simd, points, block);
        for (lane, pair) in pairs.iter_mut().enumerate().take(located.count) {
            let (cell, point) = located.get(lane);
            let [first, second] = &recent.around(cell).near;
            let (first, second) = (metric.measure(simd, first, point), metric.measure(simd, second, point));
            *pair = [first.min(second), first.max(second)];
        }
        let mut quarters = [[far; 3]; 4];
        for (quarter, [a, b, c, d]) in quarters.iter_mut().zip(pairs.as_chunks().0) {
            *quarter = join(join([a[0], a[1], far], [b[0], b[1], far]), join([c[0], c[1], far], [d[0], d[1], far]));
        }
        let mut found = join(join(quarters[0], quarters[1]), join(quarters[2], quarters[3]));
        let mut unsure = found[needed - 1].simd_gt(1.0).to_bitmask() & ((1 << located.count) - 1);
        while unsure != 0 {
            let lane = unsure.trailing_zeros() as usize % BLOCK;
            unsure &= unsure - 1;
            let (cell, point) = located.get(lane);
            for (face, gap) in face_gaps(point).into_iter().enumerate() {
                if metric.could_beat(gap, found[needed - 1][lane]) {
                    let measures = metric.measure(simd, recent.around(cell).face(face), point);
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
fn find_sites<S: Simd>(simd: S, metric: Metric, points: &Vec3s, recent: &mut Neighbourhoods) -> Vec3s {
    #[inline(always)]
    fn improve<S: Simd>(best: &mut (f32, Vec3), measures: f32x16<S>, sites: &Sites) {
        let least = measures.reduce_min();
        if least < best.0 {
            *best = (least, sites.get(measures.simd_eq(least).to_bitmask().trailing_zeros() as usize));
        }
    }
    let mut nearest = Vec3s::zeros(points.len());
    for block in 0..points.len().div_ceil(BLOCK) {
        let located = Located::new(simd, points, block);
        for lane in 0..located.count {
            let (cell, point) = located.get(lane);
            let mut best = (f32::MAX, Vec3::ZERO);
            let around = recent.around(cell);
            for sites in &around.near {
                improve(&mut best, metric.measure(simd, sites, point), sites);
            }
            if metric.could_beat(1.0, best.0) {
                for (face, gap) in face_gaps(point).into_iter().enumerate() {
                    if metric.could_beat(gap, best.0) {
                        let sites = around.face(face);
                        improve(&mut best, metric.measure(simd, sites, point), sites);
                    }
                }
            }
            nearest.set(block * BLOCK + lane, cell.as_dvec3() + best.1.as_dvec3());
        }
    }
    nearest
}

pub(crate) fn nearest_sites(metric: Metric, points: &Vec3s) -> Vec3s {
    RECENT.with_borrow_mut(|recent| vectorized!(simd => find_sites(simd, metric, points, recent)))
}

impl Crackle {
    pub(super) fn values(&self, generator: u8, points: &Vec3s) -> Column<f64> {
        let metric = Metric::new(self.metric);
        if self.solid {
            return widen(&noise(generator, &nearest_sites(metric, points)));
        }
        let needed = self.form.to_array().iter().rposition(|&factor| factor != 0.0).map_or(1, |last| last + 1);
        let measures =
            RECENT.with_borrow_mut(|recent| vectorized!(simd => least_measures(simd, metric, needed, points, recent)));
        let offset = if self.offset == 0.0 { 0.0 } else { math::pow(self.offset, self.metric) };
        let distances = widen_vectors(&measures).map(|measures| match metric {
            Metric::Euclidean => lanes!(Column<f64>: measure in measures => (measure + offset).sqrt()),
            _ => power(&lanes!(Column<f64>: measure in measures => measure + offset), 1.0 / self.metric),
        });
        let DVec3 { x, y, z } = self.form;
        lanes!(Column<f64>: distance in distances => saturate(distance.x * x + distance.y * y + distance.z * z))
    }
}
