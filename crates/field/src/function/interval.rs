//! Interval arithmetic: bounds on what a function can be within a box.

use super::Function;
use super::operation::{Binary, Operation, Unary};
use smallvec::SmallVec;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The numbers from `low` to `high`. Bounds are rounded to nearest, so allow a margin when relying on them.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

impl Interval {
    /// The interval that holds anything at all, NaN included. Every comparison with its bounds is false.
    pub const UNKNOWN: Self = Self { low: f64::NAN, high: f64::NAN };

    /// Makes the interval between two numbers in either order. It is unknown unless both are finite.
    pub fn new(a: f64, b: f64) -> Self {
        match (a - b).is_finite() {
            true if a < b => Self { low: a, high: b },
            true => Self { low: b, high: a },
            false => Self::UNKNOWN,
        }
    }

    /// Makes the interval that holds one number.
    pub fn point(value: f64) -> Self {
        Self::new(value, value)
    }

    pub(super) fn is_unknown(self) -> bool {
        self.low.is_nan()
    }

    pub(super) fn hull(self, other: Self) -> Self {
        if self.is_unknown() || other.is_unknown() {
            return Self::UNKNOWN;
        }
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Widens the interval by a share of its magnitude.
    pub fn grown(self, share: f64) -> Self {
        let margin = self.abs().high * share;
        Self::new(self.low - margin, self.high + margin)
    }

    fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    fn abs(self) -> Self {
        let ends = Self::new(self.low.abs(), self.high.abs());
        if self.contains(0.0) { Self::new(0.0, ends.high) } else { ends }
    }

    /// Maps the interval through a function that only rises or only falls.
    fn monotone(self, function: impl Fn(f64) -> f64) -> Self {
        Self::new(function(self.low), function(self.high))
    }

    /// Maps two intervals through a function that is monotone in each argument.
    fn corners(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        other.monotone(|b| function(self.low, b)).hull(other.monotone(|b| function(self.high, b)))
    }

    /// Tells whether the interval holds `phase` plus some whole number of periods.
    fn contains_phase(self, phase: f64, period: f64) -> bool {
        ((self.low - phase) / period).ceil() <= (self.high - phase) / period
    }

    fn unary(self, unary: Unary) -> Self {
        let ends = |range: Self| range.monotone(|x| unary.of(x));
        let wave = |crest: f64| match (self.contains_phase(crest + PI, TAU), self.contains_phase(crest, TAU)) {
            (true, true) => Self::new(-1.0, 1.0),
            (true, false) => ends(self).hull(Self::point(-1.0)),
            (false, true) => ends(self).hull(Self::point(1.0)),
            (false, false) => ends(self),
        };
        match unary {
            Unary::Abs | Unary::Cosh => ends(self.abs()),
            Unary::Sin => wave(FRAC_PI_2),
            Unary::Cos => wave(0.0),
            Unary::Tan if self.contains_phase(FRAC_PI_2, PI) => Self::UNKNOWN,
            _ => ends(self),
        }
    }

    fn binary(self, binary: Binary, other: Self) -> Self {
        let either = Self::new(0.0, 1.0);
        match binary {
            _ if self.is_unknown() || other.is_unknown() => Self::UNKNOWN,
            Binary::Add => Self::new(self.low + other.low, self.high + other.high),
            Binary::Subtract => Self::new(self.low - other.high, self.high - other.low),
            Binary::Min | Binary::Max => Self::new(binary.of(self.low, other.low), binary.of(self.high, other.high)),
            Binary::Divide | Binary::Remainder if other.contains(0.0) => Self::UNKNOWN,
            Binary::Remainder => self.remainder(other.abs()),
            Binary::Power if self.low < 0.0 => Self::UNKNOWN,
            Binary::Atan2 if self.contains(0.0) && other.low <= 0.0 => Self::new(-PI, PI),
            Binary::Equal if self.low <= other.high && other.low <= self.high => either,
            Binary::Equal => Self::point(0.0),
            _ => self.corners(other, |a, b| binary.of(a, b)),
        }
    }

    fn remainder(self, period: Self) -> Self {
        if period.low == period.high && !self.grown(1e-12).contains_phase(0.0, period.low) {
            return self.monotone(|x| x % period.low);
        }
        Self::new(self.low.clamp(-period.high, 0.0), self.high.clamp(0.0, period.high))
    }
}

impl Function {
    /// Returns an interval that holds every value of the first result, for arguments within these intervals.
    pub fn range(&self, arguments: &[Interval]) -> Interval {
        let program = &*self.0;
        let mut ranges = SmallVec::<[Interval; 64]>::with_capacity(program.nodes.len());
        let mut sampled = 0;
        for node in &program.nodes {
            let operand = |index: usize| ranges[node.operands[index] as usize];
            let range = match node.operation {
                Operation::Constant(value) => Interval::point(value.0),
                Operation::Parameter(index) => arguments.get(index as usize).copied().unwrap_or(Interval::point(0.0)),
                Operation::Affine(scale, offset) => operand(0).monotone(|x| x * scale.0 + offset.0),
                Operation::Unary(unary) => operand(0).unary(unary),
                Operation::Binary(Binary::Multiply) if node.operands[0] == node.operands[1] => {
                    operand(0).abs().monotone(|x| x * x)
                }
                Operation::Binary(binary) => operand(0).binary(binary, operand(1)),
                Operation::Select if operand(0).high < 0.0 => operand(1),
                Operation::Select if operand(0).low >= 0.0 => operand(2),
                Operation::Select => operand(1).hull(operand(2)),
                Operation::Noise(_) | Operation::Sample(_)
                    if (0..node.operands.len()).any(|at| operand(at).is_unknown()) =>
                {
                    Interval::UNKNOWN
                }
                Operation::Noise(_) => Interval::new(0.0, 1.0),
                Operation::Sample(source) => {
                    sampled = source as usize;
                    Interval::point(0.0)
                }
                Operation::Channel(_) if operand(0).is_unknown() => Interval::UNKNOWN,
                Operation::Channel(index) => program.sources[sampled].range(index.into()),
            };
            ranges.push(range);
        }
        program.results.first().map_or(Interval::UNKNOWN, |&node| ranges[node as usize])
    }
}
