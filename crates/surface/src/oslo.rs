//! The same surface on other knots or at a higher order: the Oslo algorithm.

use crate::net::map_lines;
use crate::{Axis, Direction, MAX_ORDER, Net, SurfaceError};
use glam::DVec4;

/// Knots closer than this share of the range differ by rounding only.
const SAME_KNOT: f64 = 1e-12;

/// The shares that a new control point takes of old ones: the discrete B-splines, from the old function `first` on.
///
/// A control point is the blossom of the curve at its inner knots. If the order rises, it is the mean of the blossoms
/// at every choice of as many of them as the old degree, and `chosen[n]` keeps that mean for choices of `n`.
fn shares(old: &Axis, new: &Axis, control: usize) -> (usize, Vec<f64>) {
    let knots = &new.unrolled()[new.function(control)..][..new.order()];
    let (span, degree, spare) = (old.span(knots[0]), old.order() - 1, new.order() - old.order());
    let mut chosen = vec![[0.0; MAX_ORDER]; old.order()];
    chosen[0][0] = 1.0;
    for (seen, &knot) in knots.iter().enumerate().skip(1) {
        for count in (seen.saturating_sub(spare).max(1)..=seen.min(degree)).rev() {
            let mut with_knot = chosen[count - 1];
            old.step(span, count, knot, &mut with_knot);
            let taken = count as f64 / seen as f64;
            for (mean, value) in chosen[count][..=count].iter_mut().zip(with_knot) {
                *mean = *mean * (1.0 - taken) + value * taken;
            }
        }
    }
    (span - degree, chosen[degree][..=degree].to_vec())
}

/// Makes a line of points for each of `rows`, from the lines of `grid` along `old`.
fn combine(grid: &[DVec4], width: usize, old: &Axis, rows: &[(usize, Vec<f64>)]) -> Vec<DVec4> {
    map_lines(grid, width, old.direction(), rows.len(), |line, combined| {
        for (point, (first, shares)) in combined.iter_mut().zip(rows) {
            *point = (*first..).zip(shares).map(|(function, share)| line[old.control(function)] * *share).sum();
        }
    })
}

/// Adds to sorted `breaks` the `more`, joining the counts of knots that are in both.
pub(crate) fn merge_breaks(
    breaks: &mut Vec<(f64, usize)>,
    more: impl IntoIterator<Item = (f64, usize)>,
    join: fn(usize, usize) -> usize,
) {
    let tolerance = (breaks[breaks.len() - 1].0 - breaks[0].0) * SAME_KNOT;
    let mut fresh = Vec::new();
    for (knot, times) in more {
        let place = breaks.partition_point(|&(other, _)| other < knot - tolerance);
        match breaks.get_mut(place).filter(|(other, _)| *other <= knot + tolerance) {
            Some((_, count)) => *count = join(*count, times),
            None => fresh.push((knot, times)),
        }
    }
    fresh.sort_by(|a, b| a.0.total_cmp(&b.0));
    let runs = fresh.chunk_by(|a, b| a.0 == b.0);
    breaks.extend(runs.map(|run| (run[0].0, run.iter().map(|&(_, times)| times).fold(0, join))));
    breaks.sort_by(|a, b| a.0.total_cmp(&b.0));
}

impl Axis {
    /// The breaks that keep this axis's smoothness at an order that is no lower.
    pub(crate) fn breaks_at_order(&self, order: usize) -> Vec<(f64, usize)> {
        self.breaks().into_iter().map(|(knot, times)| (knot, times + order - self.order())).collect()
    }
}

impl Net {
    /// Every curve of the old axis must be a curve of the new.
    pub(crate) fn on_axis(&self, new: Axis) -> Result<Self, SurfaceError> {
        let direction = new.direction();
        let old = self.axis(direction);
        if *old == new {
            return Ok(self.clone());
        }
        let mut axes = self.axes().clone();
        axes[direction as usize] = new.clone();
        crate::net::checked_count(axes.each_ref())?;
        let rows: Vec<_> = (0..new.count()).map(|control| shares(old, &new, control)).collect();
        self.mapped(axes, |grid| combine(&grid, self.size()[0], old, &rows))
    }

    /// The same surface with more knots, and a line of control points for each.
    pub fn refined(&self, direction: Direction, knots: &[f64]) -> Result<Self, SurfaceError> {
        let axis = self.axis(direction);
        let [start, end] = axis.range();
        let knots = knots.iter().map(|&knot| {
            let knot = axis.checked(knot)?;
            Ok((if axis.is_closed() && knot == end { start } else { knot }, 1))
        });
        let mut breaks = axis.breaks();
        merge_breaks(&mut breaks, knots.collect::<Result<Vec<_>, _>>()?, |a, b| a + b);
        self.on_axis(axis.of_breaks(axis.order(), axis.is_closed(), &breaks)?)
    }

    /// The same surface with each span cut into equal `parts`.
    pub fn subdivided(&self, direction: Direction, parts: usize) -> Result<Self, SurfaceError> {
        let breaks = self.axis(direction).breaks();
        let count = (breaks.len() - 1).saturating_mul(parts);
        if count > crate::MAX_POINTS {
            return Err(SurfaceError::TooLarge(count));
        }
        let cuts = breaks.windows(2).flat_map(|span| {
            (1..parts).map(move |part| span[0].0 + (span[1].0 - span[0].0) * part as f64 / parts as f64)
        });
        self.refined(direction, &cuts.collect::<Vec<_>>())
    }

    /// The same surface at a higher order.
    pub fn raised(&self, direction: Direction, order: usize) -> Result<Self, SurfaceError> {
        let axis = self.axis(direction);
        if order < axis.order() {
            return Err(SurfaceError::Lowered { direction, order: axis.order(), wanted: order });
        }
        if order > MAX_ORDER {
            return Err(SurfaceError::Order { direction, order });
        }
        self.on_axis(axis.of_breaks(order, axis.is_closed(), &axis.breaks_at_order(order))?)
    }

    /// The homogeneous Bezier points of every span: patch after patch, and point after point in each, u fastest.
    pub fn bezier_patches(&self) -> Vec<DVec4> {
        let mut grid: Vec<_> = (0..self.points().len()).map(|number| self.homogeneous(number)).collect();
        let mut width = self.size()[0];
        for axis in self.axes() {
            let (order, breaks) = (axis.order(), axis.breaks());
            let mut rows = Vec::new();
            for ends in breaks.windows(2) {
                let span = axis.span(ends[0].0);
                for point in 0..order {
                    let mut shares = vec![1.0; order];
                    for degree in 1..order {
                        axis.step(span, degree, ends[usize::from(degree + point >= order)].0, &mut shares);
                    }
                    rows.push((span + 1 - order, shares));
                }
            }
            grid = combine(&grid, width, axis, &rows);
            if axis.direction() == Direction::U {
                width = rows.len();
            }
        }
        let [across, down] = self.axes().each_ref().map(Axis::order);
        let mut patches = Vec::with_capacity(grid.len());
        for band in grid.chunks(width * down) {
            for left in (0..width).step_by(across) {
                band.chunks(width).for_each(|row| patches.extend_from_slice(&row[left..left + across]));
            }
        }
        patches
    }
}
