//! The search for where a function first turns negative along each of sixteen segments.
//!
//! It visits the points that POV-Ray's recursive halving does, so finds the same hits and leaves the same holes. But it
//! goes breadth first and takes all the segments together, which lets each level be evaluated as one batch and culled
//! in SIMD lanes. While there are few pieces, it samples several levels ahead.

use crate::prelude::*;
use fearless_simd::u8x64;
use kinora_field::Function;
use std::cell::Cell;

/// Places on a segment run from 0 to this.
pub(super) const WHOLE: u32 = 1 << 31;
pub(super) const NO_HIT: u32 = u32::MAX;

/// The most pieces that are halved in one round.
const BATCH: usize = 256;
/// The most levels that one round samples.
const MAX_LEVELS: u32 = 3;
/// A function of lower cost than this is worth sampling further ahead. The choice trades wasted samples for fewer
/// rounds.
const CHEAP_FUNCTION: usize = 200;
/// A function that stays near zero leaves no piece to discard. Such a search gives up after this many rounds.
const MAX_ROUNDS: usize = 1 << 13;

/// The segment of each ray of a packet that is to be searched.
#[derive(Default)]
#[repr(C, align(64))]
pub(super) struct Segments {
    pub start: Points,
    pub along: Points,
    /// The function's excess over the threshold times this is its height. That starts positive, and should change by
    /// at most 1 over the whole length.
    pub scale: [f32; PACKET],
    /// The heights at the start and at the end.
    pub heights: [[f32; PACKET]; 2],
    /// Pieces shorter than this, which is at least 2, are not halved again.
    pub resolution: [u32; PACKET],
    /// The ends of the window outside which nothing is looked for.
    pub opens: [u32; PACKET],
    pub closes: [u32; PACKET],
}

/// Pieces of one length, in no order. Each list has room for a vector past its end.
#[derive(Clone)]
struct Pieces {
    /// The lanes of the segments that the pieces belong to.
    lanes: Vec<u32>,
    starts: Vec<u32>,
    /// The bits of the heights at the two ends.
    heights: [Vec<u32>; 2],
    count: usize,
    length: u32,
}

impl Pieces {
    fn new() -> Self {
        let list = || vec![0; 2 * BATCH + PACKET];
        Self { lanes: list(), starts: list(), heights: [list(), list()], count: 0, length: WHOLE }
    }

    #[inline(always)]
    fn push<S: Simd>(&mut self, kept: mask32x16<S>, lane: u32x16<S>, start: u32x16<S>, heights: [f32x16<S>; 2]) {
        lane.compress(kept).store_slice(&mut self.lanes[self.count..][..PACKET]);
        start.compress(kept).store_slice(&mut self.starts[self.count..][..PACKET]);
        heights[0].to_bits().compress(kept).store_slice(&mut self.heights[0][self.count..][..PACKET]);
        heights[1].to_bits().compress(kept).store_slice(&mut self.heights[1][self.count..][..PACKET]);
        debug_assert!(self.count <= 2 * BATCH, "a list must keep room for a vector past its end");
        self.count += kept.to_bitmask().count_ones() as usize;
    }

    /// Takes away all pieces that do not fit in a round.
    #[cold]
    fn surplus(&mut self) -> Self {
        let mut surplus = self.clone();
        let [first, last] = &mut surplus.heights;
        for list in [&mut surplus.lanes, &mut surplus.starts, first, last] {
            list.copy_within(BATCH..self.count, 0);
        }
        (surplus.count, self.count) = (self.count - BATCH, BATCH);
        surplus
    }
}

#[repr(C, align(64))]
struct Scratch {
    points: Triple<[f64; BATCH + PACKET]>,
    values: [f64; BATCH + PACKET],
    pieces: [Pieces; 2],
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

pub(super) struct Search<'a> {
    pub function: &'a Function,
    pub threshold: f64,
    pub noise: NoiseSettings,
    /// Whether any negative sample will do as a hit.
    pub any: bool,
    pub segments: &'a mut Segments,
    /// The far end of each segment's first piece of the finest size that ends negative. All start as [`NO_HIT`].
    pub hits: [u32; PACKET],
}

impl Search<'_> {
    #[simd]
    pub fn run<S: Simd>(&mut self, simd: S, mut lanes: Lanes) {
        let mut scratch = SCRATCH.take().unwrap_or_else(|| {
            let zeros = [0.0; _];
            Box::new(Scratch { points: Triple::splat(zeros), values: zeros, pieces: [Pieces::new(), Pieces::new()] })
        });
        let (window_ends, mut rounds) = (self.segments.closes, 0);
        while lanes != 0 && rounds < MAX_ROUNDS {
            self.descend(simd, lanes, &mut scratch, &mut rounds);
            // A negative sample closes the window. If the function is steeper than stated, the pieces before that
            // sample may all have been discarded, and the search goes on after it.
            let closes = load(simd, &self.segments.closes);
            let unsettled = closes.simd_lt(load(simd, &window_ends)) & closes.simd_lt(load(simd, &self.hits));
            lanes &= if self.any { 0 } else { unsettled.to_bitmask() as Lanes };
            (self.segments.opens, self.segments.closes) = (*closes, window_ends);
        }
        SCRATCH.set(Some(scratch));
    }

    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, lanes: Lanes, scratch: &mut Scratch, rounds: &mut usize) {
        let Scratch { points, values, pieces: [pieces, halves] } = scratch;
        let (mut pieces, mut halves, mut postponed) = (pieces, halves, Vec::new());
        let [first, last] = &self.segments.heights;
        let heights = [f32x16::load_array_ref(simd, first), f32x16::load_array_ref(simd, last)];
        let (numbers, starts) =
            (load(simd, &std::array::from_fn::<_, PACKET, _>(|lane| lane as u32)), u32x16::splat(simd, 0));
        (pieces.count, pieces.length) = (0, WHOLE);
        pieces.push(to_mask(simd, lanes) & (heights[0] + heights[1]).simd_lt(1.0), numbers, starts, heights);
        // A round has a fixed cost, which is worth about this many samples.
        let spare_samples = if self.function.cost() < CHEAP_FUNCTION { 4 * PACKET } else { PACKET };
        while *rounds < MAX_ROUNDS {
            if pieces.count > BATCH {
                postponed.push(pieces.surplus());
            } else if pieces.count == 0 {
                let Some(later) = postponed.pop() else { return };
                *pieces = later;
            }
            *rounds += 1;
            let fitting = (2..=MAX_LEVELS).filter(|levels| pieces.count * ((1 << levels) - 1) <= spare_samples).count();
            let levels = (1 + fitting as u32).min(pieces.length.ilog2());
            let sample_count = self.place_samples(simd, pieces, levels, points);
            let coordinates = [&points.x[..sample_count], &points.y[..sample_count], &points.z[..sample_count]];
            self.function.evaluate(&coordinates, &mut [&mut values[..sample_count]], self.noise);
            (halves.count, halves.length) = (0, pieces.length >> levels);
            match levels {
                1 => self.cull::<S, 3>(simd, pieces, values, halves),
                2 => self.cull::<S, 5>(simd, pieces, values, halves),
                _ => self.cull::<S, 9>(simd, pieces, values, halves),
            }
            std::mem::swap(&mut pieces, &mut halves);
        }
    }

    /// Lists the points that halve each piece `levels` times over: the first of every piece, then the second, and so
    /// on.
    #[inline(always)]
    fn place_samples<S: Simd>(
        &self,
        simd: S,
        pieces: &Pieces,
        levels: u32,
        points: &mut Triple<[f64; BATCH + PACKET]>,
    ) -> usize {
        let rows = (1 << levels) - 1;
        for row in 0..rows {
            for first in (0..pieces.count).step_by(PACKET) {
                let places =
                    (load(simd, &pieces.starts[first..]) + (row as u32 + 1) * (pieces.length >> levels)).widen();
                let lanes = &*load(simd, &pieces.lanes[first..]);
                for (half, place) in Half::both(simd).into_iter().zip([places.0, places.1]) {
                    // A place in the lowest bits of this number is worth its share of the whole.
                    let unit = f64x8::splat(simd, f64::from(1u32 << 21));
                    let share = f64x8::from_bits(unit.to_bits() | place) - unit;
                    let along = vector_entries(half, &self.segments.along, lanes);
                    let point = vector_entries(half, &self.segments.start, lanes) + along * share;
                    let slot = row * pieces.count + first + 8 * half.index;
                    point.x.store_slice(&mut points.x[slot..][..8]);
                    point.y.store_slice(&mut points.y[slot..][..8]);
                    point.z.store_slice(&mut points.z[slot..][..8]);
                }
            }
        }
        rows * pieces.count
    }

    /// Halves each piece until it has `SAMPLES` heights, and keeps the parts that may hold a hit.
    #[inline(always)]
    fn cull<S: Simd, const SAMPLES: usize>(&mut self, simd: S, pieces: &Pieces, values: &[f64], parts: &mut Pieces) {
        let part_count = SAMPLES - 1;
        for first in (0..pieces.count).step_by(PACKET) {
            let (lanes, start) = (load(simd, &pieces.lanes[first..]), load(simd, &pieces.starts[first..]));
            let segments = &mut *self.segments;
            let scale =
                f32x16::from_bits(entries(simd, &f32x16::load_array_ref(simd, &segments.scale).to_bits(), &lanes));
            let mut heights = [f32x16::from_bits(load(simd, &pieces.heights[0][first..])); SAMPLES];
            heights[part_count] = f32x16::from_bits(load(simd, &pieces.heights[1][first..]));
            for (row, height) in heights[1..part_count].iter_mut().enumerate() {
                let (low, high) = values[row * pieces.count + first..][..PACKET].split_at(8);
                let excess = (f64x8::from_slice(simd, low) - self.threshold)
                    .narrow(f64x8::from_slice(simd, high) - self.threshold);
                *height = excess * scale;
            }
            let (opens, closes) = (entries(simd, &segments.opens, &lanes), entries(simd, &segments.closes, &lanes));
            let resolution = entries(simd, &segments.resolution, &lanes);
            let mut alive = [mask32x16::from_bitmask(simd, (1 << (pieces.count - first).min(PACKET)) - 1); SAMPLES];
            let mut turn = u32x16::splat(simd, NO_HIT);
            let mut hit = turn;
            for level in 1..=part_count.ilog2() {
                let (length, stride) = (pieces.length >> level, part_count >> level);
                let is_finest = resolution.simd_gt(length);
                for part in (0..1 << level).rev() {
                    let (from, end) = (start + part as u32 * length, start + (part as u32 + 1) * length);
                    let (before, after) = (heights[part * stride], heights[(part + 1) * stride]);
                    let counts = alive[part / 2] & end.simd_gt(opens) & from.simd_lt(closes);
                    let turns = counts & after.simd_lt(0.0);
                    (turn, hit) = (turns.select(turn.min(end), turn), (turns & is_finest).select(hit.min(end), hit));
                    alive[part] = counts & !is_finest & (before + after).simd_lt(length as f32 / WHOLE as f32);
                }
            }
            for piece in each_lane((turn.simd_lt(closes) | hit.simd_lt(NO_HIT)).to_bitmask() as Lanes) {
                let lane = lanes[piece] as usize % PACKET;
                let (hit, turn) = if self.any { (turn[piece], 0) } else { (hit[piece], turn[piece]) };
                (self.hits[lane], segments.closes[lane]) = (self.hits[lane].min(hit), segments.closes[lane].min(turn));
            }
            let closes = entries(simd, &segments.closes, &lanes);
            for part in 0..part_count {
                let from = start + part as u32 * parts.length;
                parts.push(alive[part] & from.simd_lt(closes), lanes, from, [heights[part], heights[part + 1]]);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, list: &[u32]) -> u32x16<S> {
    u32x16::from_slice(simd, &list[..PACKET])
}

/// Tells whether one instruction picks any bytes from a whole table. Elsewhere, loading entries one by one is quicker.
#[inline(always)]
fn shuffles_tables<S: Simd>() -> bool {
    S::u8s::LEN == 64
}

/// Returns the entries of a table for sixteen lane numbers.
#[inline(always)]
fn entries<S: Simd>(simd: S, table: &[u32; PACKET], lanes: &[u32; PACKET]) -> u32x16<S> {
    if shuffles_tables::<S>() {
        let bytes = load(simd, lanes) * 0x0404_0404 + 0x0302_0100;
        return load(simd, table).swizzle_dyn(bytes.bitcast::<u8x64<S>>());
    }
    let mut entries = [0; PACKET];
    for (entry, &lane) in entries.iter_mut().zip(lanes) {
        *entry = table[lane as usize % PACKET];
    }
    load(simd, &entries)
}

/// Returns the entries of a table of vectors for half of sixteen lane numbers.
#[inline(always)]
fn vector_entries<S: Simd>(half: Half<S>, table: &Points, lanes: &[u32; PACKET]) -> Triple<f64x8<S>> {
    let simd = half.simd;
    if shuffles_tables::<S>() {
        let first_bytes = load(simd, lanes) * 0x0808_0808;
        let bytes = (first_bytes + 0x0302_0100).interleave(first_bytes + 0x0706_0504);
        let bytes: u8x64<S> = [bytes.0, bytes.1][half.index].bitcast();
        let [low, high] = Half::both(simd);
        let (low, high) = (low.load_vectors(table), high.load_vectors(table));
        let (x, y) = (low.x.concat_swizzle_dyn(high.x, bytes), low.y.concat_swizzle_dyn(high.y, bytes));
        return Triple::new(x, y, low.z.concat_swizzle_dyn(high.z, bytes));
    }
    let [mut x, mut y, mut z] = [[0.0; 8]; 3];
    for (slot, &lane) in lanes[8 * half.index..][..8].iter().enumerate() {
        [x[slot], y[slot], z[slot]] = table.lane::<DVec3>(lane as usize % PACKET).to_array();
    }
    Triple::new(f64x8::load_array(simd, x), f64x8::load_array(simd, y), f64x8::load_array(simd, z))
}
