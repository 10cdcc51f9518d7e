//! The search for where a function first turns negative along each of some segments.
//!
//! It visits the points that POV-Ray's recursive halving does, so finds the same hits and leaves the same holes. But it
//! goes breadth first and takes all the segments together, which lets each level be evaluated as one batch. While there
//! are few pieces, it samples several levels ahead.

use crate::{Lanes, PACKET, each_lane};
use kinora_base::{DVec3, Triple};
use kinora_field::{Function, NoiseSettings};
use std::cell::Cell;

/// The most pieces that are halved in one round.
const BATCH: usize = 256;
/// A function that stays near zero leaves no piece to discard. Such a search gives up after this many rounds.
const MOST_ROUNDS: usize = 1 << 13;

/// A stretch of a ray. Places on it are shares of its length, and so exact in binary.
#[derive(Clone, Copy, Default)]
pub(super) struct Segment {
    pub start: DVec3,
    pub along: DVec3,
    /// The height of the function over the threshold is multiplied by this, so that it starts positive.
    pub sign: f64,
    /// Heights at the start and at the end.
    pub heights: [f64; 2],
    /// The most that the height can change over the whole length.
    pub greatest_change: f64,
    /// Pieces shorter than this are not halved again.
    pub resolution: f64,
    /// Nothing is looked for before the first of these or after the second.
    pub window: [f64; 2],
}

#[derive(Clone, Copy, Default)]
struct Piece {
    start: f64,
    heights: [f64; 2],
    lane: u32,
    /// Where the value at its middle is.
    sample: u32,
}

struct Scratch {
    pieces: [[Piece; 2 * BATCH]; 2],
    points: Triple<[f64; BATCH]>,
    values: [f64; BATCH],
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
    pub segments: &'a mut [Segment; PACKET],
    /// The far end of each segment's first piece of the finest size that ends negative, or infinity.
    pub hits: [f64; PACKET],
}

impl Search<'_> {
    pub fn run(&mut self, mut lanes: Lanes) {
        let mut scratch = SCRATCH.take().unwrap_or_else(|| {
            let (pieces, zeros) = ([[Piece::default(); 2 * BATCH]; 2], [0.0; BATCH]);
            Box::new(Scratch { pieces, points: Triple::splat(zeros), values: zeros })
        });
        let window_ends = self.segments.each_ref().map(|segment| segment.window[1]);
        let mut rounds = 0;
        while lanes != 0 && rounds < MOST_ROUNDS {
            self.descend(lanes, &mut scratch, &mut rounds);
            // A negative sample closes the window. If the function is steeper than stated, the pieces before that
            // sample may all have been discarded, and the search goes on after it.
            for lane in each_lane(std::mem::take(&mut lanes)) {
                let window = &mut self.segments[lane].window;
                if self.hits[lane] > 1.0 && window[1] < window_ends[lane] {
                    *window = [window[1], window_ends[lane]];
                    lanes |= 1 << lane;
                }
            }
        }
        SCRATCH.set(Some(scratch));
    }

    fn descend(&mut self, lanes: Lanes, scratch: &mut Scratch, rounds: &mut usize) {
        let Scratch { pieces: [pieces, halves], points, values } = scratch;
        let (mut pieces, mut halves, mut count, mut width) = (pieces, halves, 0, 1.0);
        for lane in each_lane(lanes) {
            let Segment { heights, greatest_change, resolution, .. } = self.segments[lane];
            if resolution > 1.0 && heights[1] < 0.0 {
                self.hits[lane] = 1.0;
            } else if resolution <= 1.0 && heights[0] + heights[1] < greatest_change {
                pieces[count] = Piece { start: 0.0, heights, lane: lane as u32, sample: 0 };
                count += 1;
            }
        }
        // A round has a fixed cost, which is worth about this many samples.
        let spare_samples = if self.function.cost() < 40 { 48 } else { 24 };
        let mut postponed: Vec<(Vec<Piece>, f64)> = Vec::new();
        while *rounds < MOST_ROUNDS {
            if count > BATCH {
                postponed.push((pieces[BATCH..count].to_vec(), width));
                count = BATCH;
            } else if count == 0 {
                let Some((later, later_width)) = postponed.pop() else { return };
                (count, width) = (later.len(), later_width);
                pieces[..count].copy_from_slice(&later);
            }
            *rounds += 1;
            let levels = (spare_samples / count + 1).ilog2().clamp(1, 4);
            let sample_count = self.place_samples(&mut pieces[..count], width, levels, points);
            let coordinates = points.as_ref().map(|column| &column[..sample_count]).into_array();
            self.function.evaluate(&coordinates, &mut [&mut values[..sample_count]], self.noise);
            for level in (0..levels).rev() {
                width /= 2.0;
                count = self.halve(&pieces[..count], width, values, (1 << level) / 2, halves);
                std::mem::swap(&mut pieces, &mut halves);
            }
        }
    }

    /// Lists the points that halve each piece `levels` times over.
    fn place_samples(&self, pieces: &mut [Piece], width: f64, levels: u32, points: &mut Triple<[f64; BATCH]>) -> usize {
        let each = (1 << levels) - 1;
        let spacing = width / f64::from(1u32 << levels);
        let mut count = 0;
        for piece in pieces {
            let (segment, mut place) = (&self.segments[piece.lane as usize % PACKET], piece.start);
            piece.sample = (count + each / 2) as u32;
            for _ in 0..each {
                place += spacing;
                let slot = count % BATCH;
                (points.x[slot], points.y[slot], points.z[slot]) = (segment.start + segment.along * place).into();
                count += 1;
            }
        }
        count
    }

    /// Keeps the halves, of length `width`, that may hold a hit. Their own middles are `stride` samples away.
    fn halve(
        &mut self,
        pieces: &[Piece],
        width: f64,
        values: &[f64; BATCH],
        stride: u32,
        halves: &mut [Piece; 2 * BATCH],
    ) -> usize {
        let mut count = 0;
        for &Piece { start, heights: [first, last], lane, sample } in pieces {
            let segment = &mut self.segments[lane as usize % PACKET];
            let (middle, height) = (start + width, (values[sample as usize % BATCH] - self.threshold) * segment.sign);
            let [opens, closes] = segment.window;
            let first_half_counts = (middle > opens) & (start < closes);
            let turns = first_half_counts & (height < 0.0) & (middle < closes);
            if self.any && turns {
                (self.hits[lane as usize % PACKET], segment.window[1]) = (middle, 0.0);
                continue;
            }
            let closes = std::hint::select_unpredictable(turns, middle, closes);
            segment.window[1] = closes;
            if width < segment.resolution {
                let hit = &mut self.hits[lane as usize % PACKET];
                let end = if (last < 0.0) & (middle < closes) { middle + width } else { f64::INFINITY };
                *hit = hit.min(if first_half_counts & (height < 0.0) { middle } else { end });
                segment.window[1] = closes.min(*hit);
                continue;
            }
            // Both halves are written and the count decides whether they stay, since no branch could be predicted.
            let greatest_change = segment.greatest_change * width;
            halves[count % (2 * BATCH)] = Piece { start, heights: [first, height], lane, sample: sample - stride };
            count += usize::from(first_half_counts & (first + height < greatest_change));
            halves[count % (2 * BATCH)] =
                Piece { start: middle, heights: [height, last], lane, sample: sample + stride };
            count += usize::from((middle < closes) & (height + last < greatest_change));
        }
        count
    }
}
