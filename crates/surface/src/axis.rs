//! One direction of a net: its order and knots, and the basis functions that they give.

use crate::{MAX_POINTS, SurfaceError};
use kinora_base::Content;

/// The highest order, which is the degree plus one.
pub const MAX_ORDER: usize = 32;

/// One of a surface's two parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Direction {
    /// The parameter along a row of control points.
    U,
    /// The parameter from row to row.
    V,
}

impl Direction {
    /// u and then v.
    pub const BOTH: [Self; 2] = [Self::U, Self::V];
}

impl std::fmt::Display for Direction {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(["u", "v"][*self as usize])
    }
}

/// The order and knot vector of a surface in one direction.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Axis {
    direction: Direction,
    order: usize,
    count: usize,
    closed: bool,
    /// A closed axis is unrolled: it has `order - 1` more basis functions than control points, and they wrap round.
    knots: Vec<f64>,
}

/// The basis functions that are not zero at one parameter.
pub(crate) struct Basis {
    pub first: usize,
    pub values: [f64; MAX_ORDER],
    pub slopes: [f64; MAX_ORDER],
}

impl Axis {
    /// Even knots on 0..1, clamped if open.
    pub fn uniform(direction: Direction, order: usize, count: usize, closed: bool) -> Result<Self, SurfaceError> {
        Self::check_size(direction, order, count)?;
        let (spans, clamp) = if closed { (count, 0) } else { (count + 1 - order, order - 1) };
        let knots = (0..=spans + 2 * clamp).map(|knot| knot.saturating_sub(clamp).min(spans) as f64 / spans as f64);
        Self::new(direction, order, count, closed, knots.collect())
    }

    /// An open axis has `count + order` knots. A closed one has `count + 1`, the last being the first come round again.
    pub fn new(
        direction: Direction,
        order: usize,
        count: usize,
        closed: bool,
        mut knots: Vec<f64>,
    ) -> Result<Self, SurfaceError> {
        Self::check_size(direction, order, count)?;
        let (expected, rule, first) =
            if closed { (count + 1, "size + 1 when closed", 0) } else { (count + order, "size + order", order - 1) };
        if knots.len() != expected {
            return Err(SurfaceError::KnotCount { direction, expected, rule, found: knots.len() });
        }
        if let Some(place) = knots.iter().position(|knot| !(4.0 * knot).is_finite()) {
            return Err(SurfaceError::NotFinite { what: "knot", place: place + 1 });
        }
        if let Some(place) = knots.windows(2).position(|pair| pair[1] < pair[0]) {
            let (least, value) = (knots[place], knots[place + 1]);
            return Err(SurfaceError::FallingKnot { direction, place: place + 2, value, least });
        }
        let (start, end) = (knots[first], knots[count]);
        if start == end {
            return Err(SurfaceError::NoRange { direction, first: first + 1, last: count + 1, value: start });
        }
        if let Some(run) = knots.chunk_by(f64::eq).find(|run| run.len() > order) {
            return Err(SurfaceError::RepeatedKnot { direction, value: run[0], found: run.len(), most: order });
        }
        if closed {
            if knots[count - 1] == end {
                return Err(SurfaceError::RepeatedSeam(direction));
            }
            let before = knots[count + 1 - order..count].iter().map(|knot| start - (end - knot));
            let after = knots[1..order].iter().map(|knot| end + (knot - start));
            knots = before.chain(knots.iter().copied()).chain(after).collect();
        }
        Ok(Self { direction, order, count, closed, knots })
    }

    fn check_size(direction: Direction, order: usize, count: usize) -> Result<(), SurfaceError> {
        if !(2..=MAX_ORDER).contains(&order) {
            Err(SurfaceError::Order { direction, order })
        } else if count < order {
            Err(SurfaceError::TooFewForOrder { direction, order, count })
        } else if count > MAX_POINTS {
            Err(SurfaceError::TooLarge(count))
        } else {
            Ok(())
        }
    }

    /// From distinct knots, the ends of the range among them, and how often each comes. An open axis is clamped.
    pub(crate) fn of_breaks(&self, order: usize, closed: bool, breaks: &[(f64, usize)]) -> Result<Self, SurfaceError> {
        Self::check_size(self.direction, order, order)?;
        let mut knots = Vec::new();
        for (place, &(knot, times)) in breaks.iter().enumerate() {
            let last = place + 1 == breaks.len();
            let times = match closed {
                true if last => 1,
                false if last || place == 0 => order,
                _ => times,
            };
            knots.extend(std::iter::repeat_n(knot, times));
        }
        Self::new(self.direction, order, knots.len() - if closed { 1 } else { order }, closed, knots)
    }

    /// The parameter that the axis is for.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// The degree plus one.
    pub fn order(&self) -> usize {
        self.order
    }

    /// The number of control points.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether the surface wraps round in this direction.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// The knots, as [`Self::new`] takes them.
    pub fn knots(&self) -> &[f64] {
        if self.closed { &self.knots[self.order - 1..=self.functions()] } else { &self.knots }
    }

    pub(crate) fn unrolled(&self) -> &[f64] {
        &self.knots
    }

    fn functions(&self) -> usize {
        self.knots.len() - self.order
    }

    /// The parameters between which there is a surface.
    pub fn range(&self) -> [f64; 2] {
        [self.knots[self.order - 1], self.knots[self.functions()]]
    }

    /// The parameter at a share of the range.
    pub fn at_share(&self, share: f64) -> f64 {
        let [start, end] = self.range();
        start * (1.0 - share) + end * share
    }

    /// A parameter as a share of the range.
    pub fn share_of(&self, parameter: f64) -> f64 {
        let [start, end] = self.range();
        (parameter - start) / (end - start)
    }

    /// The distinct knots in the range, with how often each comes.
    pub fn breaks(&self) -> Vec<(f64, usize)> {
        let [start, end] = self.range();
        let runs = self.knots().chunk_by(f64::eq).map(|run| (run[0], run.len()));
        runs.filter(|(knot, _)| (start..=end).contains(knot)).collect()
    }

    /// Wraps a parameter round a closed axis, and refuses one that is off an open axis by more than rounding.
    pub fn checked(&self, value: f64) -> Result<f64, SurfaceError> {
        let range @ [start, end] = self.range();
        if (-1e-9..=1.0 + 1e-9).contains(&self.share_of(value)) {
            Ok(value.clamp(start, end))
        } else if self.closed && value.is_finite() {
            Ok(start + (value - start).rem_euclid(end - start))
        } else {
            Err(SurfaceError::OutOfRange { direction: self.direction, value, range })
        }
    }

    /// The control point that a basis function weighs.
    #[inline]
    pub(crate) fn control(&self, function: usize) -> usize {
        if self.closed { (function + self.count + self.order / 2 + 1 - self.order) % self.count } else { function }
    }

    /// A basis function of a control point: on a closed axis, the one that starts within the range.
    pub(crate) fn function(&self, control: usize) -> usize {
        if self.closed { (control + self.count - self.order / 2) % self.count + self.order - 1 } else { control }
    }

    /// The parameter that a control point belongs to: its Greville abscissa.
    pub fn place(&self, control: usize) -> f64 {
        let inner = &self.knots[self.function(control) + 1..][..self.order - 1];
        let mean = inner.iter().sum::<f64>() / inner.len() as f64;
        let [start, end] = self.range();
        if self.closed && mean >= end { mean - (end - start) } else { mean.clamp(start, end) }
    }

    /// The last knot at or before `parameter` that starts a span of the surface.
    pub(crate) fn span(&self, parameter: f64) -> usize {
        let [start, end] = self.range();
        let parameter = parameter.max(start);
        self.knots.partition_point(|&knot| knot <= parameter && knot < end) - 1
    }

    /// One step of the Cox-de Boor recurrence, from the `degree` values of the degree below.
    #[inline]
    pub(crate) fn step(&self, span: usize, degree: usize, parameter: f64, values: &mut [f64]) {
        let mut carried = 0.0;
        for (place, value) in values[..degree].iter_mut().enumerate() {
            let (low, high) = (self.knots[span + 1 + place - degree], self.knots[span + 1 + place]);
            let passed = *value * ((parameter - low) / (high - low));
            (*value, carried) = (carried + (*value - passed), passed);
        }
        values[degree] = carried;
    }

    pub(crate) fn basis(&self, parameter: f64) -> Basis {
        let (span, degree) = (self.span(parameter), self.order - 1);
        let mut basis = Basis { first: span - degree, values: [0.0; MAX_ORDER], slopes: [0.0; MAX_ORDER] };
        basis.values[0] = 1.0;
        for lower in 1..degree {
            self.step(span, lower, parameter, &mut basis.values);
        }
        for place in 0..degree {
            let width = self.knots[span + 1 + place] - self.knots[span + 1 + place - degree];
            let slope = degree as f64 * basis.values[place] / width;
            basis.slopes[place] -= slope;
            basis.slopes[place + 1] = slope;
        }
        self.step(span, degree, parameter, &mut basis.values);
        basis
    }
}
