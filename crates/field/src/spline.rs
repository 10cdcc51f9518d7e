//! Curves through points given at values of a parameter.

use kinora_base::Content;
use std::collections::VecDeque;
use std::sync::OnceLock;

type Point = [f64; 5];

/// How a spline runs between its points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum SplineKind {
    /// Straight lines join the points.
    #[default]
    Linear,
    /// Each piece is a parabola through three points.
    Quadratic,
    /// Each piece is a Catmull-Rom cubic.
    Cubic,
    /// The pieces are cubics whose second derivatives agree.
    Natural,
}

/// A curve of two to five components, which stays at its end points outside their range.
#[derive(Clone, Debug, Default, Content)]
pub struct Spline {
    /// The kind that the scene declared it with.
    pub kind: SplineKind,
    /// The points, sorted by parameter. Scenes add them at either end.
    entries: VecDeque<(f64, Point)>,
    size: usize,
    /// The natural spline's second derivative at each entry.
    #[content(skip)]
    second_derivatives: OnceLock<Vec<Point>>,
}

impl Spline {
    /// Adds a point whose first `size` components count. It replaces one at the same parameter, except that POV-Ray
    /// keeps the last of several points.
    pub fn insert(&mut self, parameter: f64, point: [f64; 5], size: usize) {
        self.size = self.size.max(size).min(5);
        self.second_derivatives.take();
        let (place, count) = (self.entries.partition_point(|entry| entry.0 < parameter), self.entries.len());
        match self.entries.get_mut(place) {
            Some(entry) if entry.0 == parameter => {
                if count == 1 || place + 1 < count {
                    entry.1 = point;
                }
            }
            _ => self.entries.insert(place, (parameter, point)),
        }
    }

    /// Tells whether the spline has no points.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns how many components the spline's values have.
    pub fn size(&self) -> usize {
        self.size.max(2)
    }

    /// Returns the spline's value when it is interpolated as `kind`.
    pub fn at(&self, t: f64, kind: SplineKind) -> [f64; 5] {
        let entries = &self.entries;
        let count = entries.len();
        if count < 2 {
            return entries.front().map_or([0.0; 5], |entry| entry.1);
        }
        if kind == SplineKind::Cubic && count == 2 {
            return std::array::from_fn(|axis| (entries[0].1[axis] + entries[1].1[axis]) / 2.0);
        }
        // The outer points of a cubic spline only steer it.
        let margin = usize::from(kind == SplineKind::Cubic);
        let next = entries.partition_point(|entry| entry.0 < t);
        if next <= margin || next + margin >= count {
            return entries[next.clamp(margin, count - 1 - margin)].1;
        }
        let index = next - 1;
        let ((start, from), (end, to)) = (entries[index], entries[next]);
        let (width, u) = (end - start, (t - start) / (end - start));
        std::array::from_fn(|axis| {
            let line = from[axis] + u * (to[axis] - from[axis]);
            let slope = |segment| self.slope(segment, axis);
            match kind {
                SplineKind::Quadratic if count > 2 => {
                    let first = index.saturating_sub(1);
                    let curvature = (slope(first + 1) - slope(first)) / (entries[first + 2].0 - entries[first].0);
                    line + curvature * (t - start) * (t - end)
                }
                SplineKind::Linear | SplineKind::Quadratic => line,
                SplineKind::Cubic => {
                    let (leaving, arriving) = (slope(index - 1) - slope(index), slope(next) - slope(index));
                    line + width * u * (1.0 - u) * (leaving * (1.0 - u) - arriving * u) / 2.0
                }
                SplineKind::Natural => {
                    let second_derivatives = self.second_derivatives.get_or_init(|| self.solve_second_derivatives());
                    let curvature =
                        second_derivatives[index][axis] * (2.0 - u) + second_derivatives[next][axis] * (1.0 + u);
                    line - width * width * u * (1.0 - u) * curvature / 6.0
                }
            }
        })
    }

    fn slope(&self, segment: usize, axis: usize) -> f64 {
        let [from, to] = [&self.entries[segment], &self.entries[segment + 1]];
        (to.1[axis] - from.1[axis]) / (to.0 - from.0)
    }

    /// Solves the tridiagonal system that makes the first derivative continuous.
    fn solve_second_derivatives(&self) -> Vec<Point> {
        let count = self.entries.len();
        let width = |segment: usize| self.entries[segment + 1].0 - self.entries[segment].0;
        let (mut second_derivatives, mut coupling) = (vec![[0.0; 5]; count], vec![0.0; count]);
        for index in 1..count - 1 {
            let (before, after) = (width(index - 1), width(index));
            let pivot = 2.0 * (before + after) - before * coupling[index - 1];
            coupling[index] = after / pivot;
            second_derivatives[index] = std::array::from_fn(|axis| {
                (6.0 * (self.slope(index, axis) - self.slope(index - 1, axis))
                    - before * second_derivatives[index - 1][axis])
                    / pivot
            });
        }
        for index in (1..count - 1).rev() {
            second_derivatives[index] = std::array::from_fn(|axis| {
                second_derivatives[index][axis] - coupling[index] * second_derivatives[index + 1][axis]
            });
        }
        second_derivatives
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_parameter_replaces_any_point_but_the_last() {
        let mut spline = Spline::default();
        for (parameter, value) in [(0.0, 1.0), (0.0, 2.0), (1.0, 3.0), (1.0, 4.0), (2.0, 5.0), (1.0, 6.0), (2.0, 7.0)] {
            spline.insert(parameter, [value; 5], 2);
        }
        assert_eq!([0.0, 1.0, 2.0].map(|t| spline.at(t, SplineKind::Linear)[0]), [2.0, 6.0, 5.0]);
    }

    #[test]
    fn points_may_come_in_any_order() {
        let [rising, falling, mixed] = [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [2, 4, 0, 3, 1]].map(|order| {
            let mut spline = Spline::default();
            order.map(f64::from).into_iter().for_each(|t| spline.insert(t, [t * t; 5], 2));
            (spline.at(2.5, SplineKind::Quadratic)[0], spline.digest())
        });
        assert_eq!((rising.0, falling, mixed), (6.25, rising, rising));
    }
}
