//! What a function samples besides arithmetic: patterns, pigments, splines and loops.

use super::{Function, Interval, MAX_RESULTS};
use crate::columns::widen;
use crate::{NoiseSettings, Pattern, PatternKind, Pigment, PigmentMap, Spline, TextureContext, Wave};
use kinora_base::{Column, Content, Shared, Triple, Vec3s, with_stack};
use smallvec::{SmallVec, smallvec};

/// Nested loops may make about 2 to this power rounds in all. It is a choice between stalling and refusing a real sum.
const MAX_ROUNDS_LOG2: u32 = 24;
/// A `poly_wave` has a known range up to this exponent.
const MAX_WAVE_EXPONENT: f32 = 100.0;
/// No wave exceeds this, since its period of 1.00001 to the power of [`MAX_WAVE_EXPONENT`] is about 1.001.
const MAX_WAVE_VALUE: f64 = 1.002;

pub(super) type Results = SmallVec<[Column<f64>; MAX_RESULTS]>;

#[derive(Debug, Content)]
pub(super) enum Source {
    Pattern(Pattern),
    Pigment(Pigment),
    Spline(Shared<Spline>),
    /// The step of a [`Graph::repeat`](super::Graph::repeat). The first argument is the number of rounds.
    Loop(Function),
}

impl Source {
    pub fn result_count(&self) -> usize {
        match self {
            Self::Pattern(_) => 1,
            Self::Pigment(_) => MAX_RESULTS,
            Self::Spline(spline) => spline.size(),
            Self::Loop(step) => step.result_count(),
        }
    }

    pub fn depth(&self) -> u32 {
        let kind = match self {
            Self::Pattern(pattern) => &pattern.kind,
            Self::Pigment(pigment) => &pigment.pattern.kind,
            Self::Loop(inner) => return inner.0.depth + 1,
            _ => return 1,
        };
        match kind {
            PatternKind::Function(function) | PatternKind::Channels { function, .. } => function.0.depth + 1,
            _ => 1,
        }
    }

    pub fn loop_depth(&self) -> u32 {
        if let Self::Loop(step) = self { step.0.loop_depth + 1 } else { 0 }
    }

    /// Returns the most rounds that a loop may make. A longer one gives NaN, so that no argument can stall a render. A
    /// loop around other loops gets fewer.
    pub fn max_rounds(step: &Function) -> u32 {
        1 << (MAX_ROUNDS_LOG2 / (step.0.loop_depth + 1)).max(4)
    }

    pub fn evaluate(&self, arguments: &[&[f64]], noise: NoiseSettings) -> Results {
        let len = arguments[0].len();
        with_stack(|| match self {
            Self::Pattern(pattern) => smallvec![pattern.values(TextureContext::in_space(noise, &points(arguments)))],
            Self::Pigment(pigment) => pigment
                .colours(TextureContext::in_space(noise, &points(arguments)))
                .into_channels()
                .iter()
                .map(widen)
                .collect(),
            Self::Spline(spline) => {
                let values: Vec<_> = arguments[0].iter().map(|&t| spline.at(t, spline.kind)).collect();
                (0..spline.size()).map(|axis| Column::from_fn(len, |index| values[index][axis])).collect()
            }
            Self::Loop(step) => repeat(step, arguments[0], &arguments[1..], noise),
        })
    }

    /// Returns what one of its results can be, whatever the arguments.
    pub fn range(&self, result: usize) -> Interval {
        match self {
            Self::Pattern(pattern) => match pattern.wave {
                Wave::Poly(exponent) if !(0.0..=MAX_WAVE_EXPONENT).contains(&exponent) => Interval::UNKNOWN,
                _ if pattern.frequency == 0.0 => Interval::UNKNOWN,
                _ => Interval::new(0.0, MAX_WAVE_VALUE),
            },
            Self::Pigment(pigment) => channel_range(pigment, result),
            Self::Spline(_) | Self::Loop(_) => Interval::UNKNOWN,
        }
    }
}

pub(super) fn points(coordinates: &[&[f64]]) -> Vec3s {
    Triple::new(0, 1, 2).map(|axis| column(coordinates[axis]))
}

fn column(values: &[f64]) -> Column<f64> {
    let mut column = Column::zeros(values.len());
    column.copy_from_slice(values);
    column
}

/// Blending never leaves the range of a map's entries.
fn channel_range(pigment: &Pigment, channel: usize) -> Interval {
    match (&pigment.pattern.kind, &pigment.map) {
        (PatternKind::Plain | PatternKind::Average | PatternKind::Image(_) | PatternKind::Channels { .. }, _) => {
            Interval::UNKNOWN
        }
        (_, Some(PigmentMap::Colours(map))) => (map.entries.iter())
            .map(|(_, colour)| Interval::point(colour.to_array()[channel].into()))
            .reduce(Interval::hull)
            .map_or(Interval::UNKNOWN, |range| range.grown(1e-5)),
        _ => Interval::UNKNOWN,
    }
}

fn repeat(step: &Function, rounds: &[f64], arguments: &[&[f64]], noise: NoiseSettings) -> Results {
    let (start, fixed) = arguments.split_at(step.result_count());
    let limit = f64::from(Source::max_rounds(step));
    let mut state: Results = start.iter().map(|values| column(values)).collect();
    let mut next = state.clone();
    let longest = rounds.iter().copied().filter(|&count| count <= limit).fold(0.0, f64::max);
    for round in 1..=longest as u32 {
        let inputs: SmallVec<[&[f64]; 16]> =
            state.iter().map(|values| &**values).chain(fixed.iter().copied()).collect();
        let mut outputs: SmallVec<[&mut [f64]; MAX_RESULTS]> = next.iter_mut().map(|values| &mut **values).collect();
        step.evaluate(&inputs, &mut outputs, noise);
        drop(inputs);
        for (values, outputs) in state.iter_mut().zip(outputs) {
            for ((value, &output), &count) in values.iter_mut().zip(&*outputs).zip(rounds) {
                *value = if f64::from(round) <= count { output } else { *value };
            }
        }
    }
    for (index, _) in rounds.iter().enumerate().filter(|&(_, &count)| count > limit) {
        state.iter_mut().for_each(|values| values[index] = f64::NAN);
    }
    state
}
