//! Surfaces made from other things: a grid of points to pass through, a profile to revolve, or sections to loft.

use crate::net::map_lines;
use crate::oslo::merge_breaks;
use crate::{Axis, Direction, Net, SurfaceError};
use glam::DVec4;
use kinora_base::DVec3;

impl Axis {
    /// The axis on 0..1 that best suits evenly spaced samples: when open, its knots are means of their parameters.
    pub fn for_fit(direction: Direction, order: usize, count: usize, closed: bool) -> Result<Self, SurfaceError> {
        let uniform = Self::uniform(direction, order, count, closed)?;
        if closed {
            return Ok(uniform);
        }
        let mut knots = uniform.knots().to_vec();
        for (place, knot) in knots.iter_mut().enumerate().take(count).skip(order) {
            *knot = (place as f64 - order as f64 / 2.0) / (count - 1) as f64;
        }
        Self::new(direction, order, count, false, knots)
    }

    /// The parameters of `samples` evenly spaced points, as a fit takes them.
    pub fn sites(&self, samples: usize) -> Vec<f64> {
        // On a closed axis of odd order, the basis functions peak between the knots.
        let shift = if self.is_closed() && self.order() % 2 == 1 { 0.5 } else { 0.0 };
        let steps = (samples - usize::from(!self.is_closed())) as f64;
        (0..samples).map(|sample| self.at_share((sample as f64 + shift) / steps)).collect()
    }
}

/// The least-squares fit along one axis: the Cholesky factor of its normal equations.
struct Fitter {
    /// For each sample, the control points that it weighs.
    samples: Vec<Vec<(usize, f64)>>,
    /// Each row from its first entry that is not zero to the diagonal. Only the last rows of a closed axis are long.
    rows: Vec<Vec<f64>>,
}

impl Fitter {
    fn new(axis: &Axis, found: usize) -> Result<Self, SurfaceError> {
        let (count, order) = (axis.count(), axis.order());
        let unsettled = SurfaceError::Unsettled { direction: axis.direction(), found, count, order };
        if found < count {
            return Err(unsettled);
        }
        let terms = |site| {
            let basis = axis.basis(site);
            (0..order).map(|term| (axis.control(basis.first + term), basis.values[term])).collect()
        };
        let samples: Vec<Vec<_>> = axis.sites(found).into_iter().map(terms).collect();
        let length = |row: usize| if axis.is_closed() && row + order > count { row + 1 } else { order.min(row + 1) };
        let mut rows: Vec<_> = (0..count).map(|row| vec![0.0; length(row)]).collect();
        for terms in &samples {
            for &(row, first) in terms {
                for &(column, second) in terms.iter().filter(|(column, _)| *column <= row) {
                    rows[row][length(row) - 1 - (row - column)] += first * second;
                }
            }
        }
        for number in 0..count {
            let (above, below) = rows.split_at_mut(number);
            let row = &mut below[0];
            let last = row.len() - 1;
            for (place, other) in above[number - last..].iter().enumerate() {
                let known: f64 = row[..place].iter().rev().zip(other.iter().rev().skip(1)).map(|(a, b)| a * b).sum();
                row[place] = (row[place] - known) / other[other.len() - 1];
            }
            let pivot = row[last] - row[..last].iter().map(|entry| entry * entry).sum::<f64>();
            if pivot <= 1e-12 * row[last] {
                return Err(unsettled);
            }
            row[last] = pivot.sqrt();
        }
        Ok(Self { samples, rows })
    }

    fn solve(&self, samples: &[DVec4], controls: &mut [DVec4]) {
        controls.fill(DVec4::ZERO);
        for (terms, &sample) in self.samples.iter().zip(samples) {
            terms.iter().for_each(|&(control, value)| controls[control] += sample * value);
        }
        for (number, row) in self.rows.iter().enumerate() {
            let last = row.len() - 1;
            let known: DVec4 = controls[number - last..number].iter().zip(row).map(|(x, entry)| *x * *entry).sum();
            controls[number] = (controls[number] - known) / row[last];
        }
        for (number, row) in self.rows.iter().enumerate().rev() {
            let last = row.len() - 1;
            let solved = controls[number] / row[last];
            controls[number] = solved;
            controls[number - last..number].iter_mut().zip(row).for_each(|(x, entry)| *x -= solved * *entry);
        }
    }
}

fn fit_along(grid: &[DVec4], size: [usize; 2], axis: &Axis) -> Result<Vec<DVec4>, SurfaceError> {
    let fitter = Fitter::new(axis, size[axis.direction() as usize])?;
    Ok(map_lines(grid, size[0], axis.direction(), axis.count(), |line, controls| fitter.solve(line, controls)))
}

impl Net {
    /// The surface nearest to a grid of points, which lie at each axis's [sites](Axis::sites). With as many control
    /// points as there are points, it passes through them.
    pub fn fitted(axes: [Axis; 2], size: [usize; 2], points: &[DVec3]) -> Result<Self, SurfaceError> {
        if points.len() != size[0] * size[1] {
            return Err(SurfaceError::Count { what: "points", size, found: points.len() });
        }
        let grid: Vec<_> = points.iter().map(|point| point.extend(1.0)).collect();
        let grid = fit_along(&grid, size, &axes[0])?;
        let grid = fit_along(&grid, [axes[0].count(), size[1]], &axes[1])?;
        Self::new(axes, grid.into_iter().map(DVec4::truncate).collect())
    }

    /// Turns a control polygon about the y axis, as `rotate y` would. The circles, which run in u, are exact.
    pub fn revolved(along: Axis, profile: &[DVec3]) -> Result<Self, SurfaceError> {
        let knots = (0..9).map(|knot| f64::from(knot / 2) / 4.0).collect();
        let around = Axis::new(Direction::U, 3, 8, true, knots)?;
        let square = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
        let ring = |point: &DVec3| {
            square.map(|(cos, sin)| {
                let (cos, sin) = (f64::from(cos), f64::from(sin));
                DVec3::new(point.x * cos + point.z * sin, point.y, point.z * cos - point.x * sin)
            })
        };
        let weights = [1.0, std::f64::consts::FRAC_1_SQRT_2].repeat(4 * profile.len());
        Self::new([around, along], profile.iter().flat_map(ring).collect())?.with_weights(weights)
    }

    /// The surface through curves that run in u, given by their control polygons. These may differ in length.
    pub fn lofted(orders: [usize; 2], closed: [bool; 2], sections: &[Vec<DVec3>]) -> Result<Self, SurfaceError> {
        let across = Axis::for_fit(Direction::V, orders[1], sections.len(), closed[1])?;
        let axis_of = |section: &Vec<_>| Axis::uniform(Direction::U, orders[0], section.len(), closed[0]);
        let axes = sections.iter().map(axis_of).collect::<Result<Vec<_>, _>>()?;
        let mut breaks = axes[0].breaks();
        axes.iter().for_each(|axis| merge_breaks(&mut breaks, axis.breaks(), usize::max));
        let common = axes[0].of_breaks(orders[0], closed[0], &breaks)?;
        let mut grid = Vec::with_capacity(crate::net::checked_count([&common, &across])?);
        for (axis, section) in axes.into_iter().zip(sections) {
            let ribbon = Self::new([axis, Axis::uniform(Direction::V, 2, 2, false)?], section.repeat(2))?;
            let ribbon = ribbon.on_axis(common.clone())?;
            grid.extend((0..common.count()).map(|number| ribbon.homogeneous(number)));
        }
        let grid = fit_along(&grid, [common.count(), sections.len()], &across)?;
        Self::new([common, across], grid.into_iter().map(DVec4::truncate).collect())
    }
}
