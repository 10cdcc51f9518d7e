//! How much of each pixel a polygon covers.
//!
//! Each edge leaves, in the cells that it passes, the change in coverage from the pixel on the left. Only those cells are
//! visited, and between them lie runs of even coverage.

use crate::FillRule;
use glam::DVec2;
use std::ops::Range;

/// Heights are rounded to this share of a pixel, so that the edges of a polygon cancel exactly.
const STEPS: i64 = 1 << 12;
const FULL: i32 = 1 << 16;

pub(super) struct Edge {
    /// The height of the edge's upper end, in steps.
    top: i64,
    bottom: i64,
    x_at_top: f64,
    x_per_step: f64,
    /// The coverage that one step adds.
    weight: i32,
}

impl Edge {
    /// `None` if it is level, or misses the picture's rows.
    pub fn new(start: DVec2, end: DVec2, height: u32) -> Option<Self> {
        let (upper, lower, sign) = if start.y < end.y { (start, end, 1) } else { (end, start, -1) };
        let [top, bottom] = [upper.y, lower.y].map(|y| (y.clamp(0.0, height.into()) * STEPS as f64 + 0.5) as i64);
        let x_at =
            |y: f64| upper.x + (lower.x - upper.x) * ((y.clamp(0.0, height.into()) - upper.y) / (lower.y - upper.y));
        (top < bottom).then(|| {
            let x_at_top = x_at(upper.y);
            let x_per_step = (x_at(lower.y) - x_at_top) / (bottom - top) as f64;
            Self { top, bottom, x_at_top, x_per_step, weight: sign * (FULL / STEPS as i32) }
        })
    }

    #[inline]
    pub fn crosses(&self, rows: &Range<usize>) -> bool {
        self.top < rows.end as i64 * STEPS && self.bottom > rows.start as i64 * STEPS
    }
}

/// Room for a band of rows. It is all zero between shapes.
pub(super) struct Cells {
    changes: Vec<i32>,
    /// A bit for each cell.
    touched: Vec<u64>,
    stride: usize,
}

impl Cells {
    pub fn new(width: usize, rows: usize) -> Self {
        let stride = width.next_multiple_of(64);
        Self { changes: vec![0; stride * rows], touched: vec![0; stride / 64 * rows], stride }
    }

    /// Tells `paint` the row, columns and coverage of each run that is not empty.
    #[inline]
    pub fn cover(
        &mut self,
        edges: &[Edge],
        rule: FillRule,
        [columns, rows]: [Range<usize>; 2],
        mut paint: impl FnMut(usize, Range<usize>, f32),
    ) {
        let (top, bottom) = (rows.start as i64 * STEPS, rows.end as i64 * STEPS);
        for edge in edges.iter().filter(|edge| edge.crosses(&rows)) {
            let x_at = |y: i64| edge.x_at_top + edge.x_per_step * (y - edge.top) as f64;
            let (mut y, end) = (edge.top.max(top), edge.bottom.min(bottom));
            while y < end {
                let next = ((y / STEPS + 1) * STEPS).min(end);
                let row_start = ((y - top) / STEPS) as usize * self.stride;
                self.add(row_start, [x_at(y), x_at(next)], (next - y) as i32 * edge.weight, &columns);
                y = next;
            }
        }
        for (row, row_start) in rows.zip((0..).step_by(self.stride)) {
            let (mut sum, mut from) = (0, columns.start);
            let mut end_run = |sum: i32, run: Range<usize>| {
                let cover = match rule {
                    FillRule::NonZero => sum.saturating_abs().min(FULL),
                    FillRule::EvenOdd => FULL - ((sum & (2 * FULL - 1)) - FULL).abs(),
                };
                if cover != 0 {
                    paint(row, run, cover as f32 / FULL as f32);
                }
            };
            for word in columns.start / 64..columns.end.div_ceil(64) {
                let mut bits = std::mem::take(&mut self.touched[row_start / 64 + word]);
                while bits != 0 {
                    let column = word * 64 + bits.trailing_zeros() as usize;
                    end_run(sum, from..column);
                    (sum, from) = (sum.wrapping_add(std::mem::take(&mut self.changes[row_start + column])), column);
                    bits &= bits - 1;
                }
            }
            end_run(sum, from..columns.end);
        }
    }

    /// Adds the piece of an edge that lies in one row.
    #[inline]
    fn add(&mut self, row_start: usize, [a, b]: [f64; 2], amount: i32, columns: &Range<usize>) {
        let (left, right) = if a < b { (a, b) } else { (b, a) };
        // The integral of the share of a pixel that lies to the right of a place `reach` from its right side.
        let swept = |reach: f64| if reach < 1.0 { reach.max(0.0) * reach / 2.0 } else { reach - 0.5 };
        let mut so_far = 0;
        for column in (left as i64).max(columns.start as i64)..columns.end as i64 {
            let side = (column + 1) as f64;
            let is_past = right <= column as f64;
            let share = match () {
                () if is_past => 1.0,
                () if right - left < 1e-6 || left >= side - 1.0 && right <= side => side - (left + right) / 2.0,
                () => (swept(side - left) - swept(side - right)) / (right - left),
            };
            let (total, cell) = ((f64::from(amount) * share) as i32, row_start + column as usize);
            self.changes[cell] = self.changes[cell].wrapping_add(total.wrapping_sub(so_far));
            self.touched[cell / 64] |= 1 << (cell % 64);
            so_far = total;
            if is_past {
                break;
            }
        }
    }
}
