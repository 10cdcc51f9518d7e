//! The internal functions that are noise, or octaves of it.

use super::{Graph, Parameters, Term};
use kinora_base::Triple;

pub(super) fn value(number: usize, parameters: Parameters) -> Option<Term> {
    let [x, y, z, a, ..] = parameters;
    Some(match number {
        29 => heterogeneous_multifractal(parameters),
        58 => ridge(parameters),
        59 => ridged_multifractal(parameters),
        76 => x.graph.noise(None, Triple::new(x, y, z)),
        78 => noise(Triple::new(x, y, z), a),
        _ => return None,
    })
}

/// The generator's number counts modulo 4, and 0 means 1.
fn noise<'g>(point: Triple<Term<'g>>, generator: Term<'g>) -> Term<'g> {
    let generator = generator.trunc().wrapped(4.0);
    let [first, second, third] = [1, 2, 3].map(|number| generator.graph.noise(Some(number), point));
    (generator - 2.0).select(first, (generator - 3.0).select(second, third))
}

/// Returns the noise of one octave. All three fractals take the generator as their sixth parameter.
fn octave<'g>([x, y, z, _, _, _, _, _, generator, ..]: Parameters<'g>, frequency: Term<'g>) -> Term<'g> {
    noise(Triple::new(x, y, z) * frequency, generator)
}

/// Returns the state after `rounds` steps from `start`.
fn repeat<'g, const N: usize>(
    parameters: Parameters<'g>,
    rounds: Term<'g>,
    start: [Term<'g>; N],
    step: impl for<'s> Fn(Parameters<'s>, [Term<'s>; N]) -> [Term<'s>; N],
) -> [Term<'g>; N] {
    const USED: usize = 9;
    let inner = Graph::default();
    let next = step(std::array::from_fn(|at| inner.parameter(N + at)), std::array::from_fn(|at| inner.parameter(at)));
    let end = rounds.graph.repeat(rounds, inner.compact(N + USED, &next), &[&start, &parameters[..USED]].concat());
    std::array::from_fn(|index| end[index])
}

fn heterogeneous_multifractal(parameters: Parameters) -> Term {
    fn signal<'g>(parameters: Parameters<'g>, frequency: Term<'g>) -> Term<'g> {
        let [_, _, _, _, _, _, offset, ..] = parameters;
        2.0 * octave(parameters, frequency) + (offset - 1.0)
    }
    let [x, _, _, roughness, lacunarity, octaves, ..] = parameters;
    let start = [signal(parameters, x.graph.constant(1.0)), lacunarity, lacunarity.pow(-roughness)];
    let [sum, frequency, weight] = repeat(parameters, octaves.ceil() - 1.0, start, |parameters, state| {
        let ([_, _, _, roughness, lacunarity, _, _, heterogeneity, ..], [sum, frequency, weight]) = (parameters, state);
        let gain = signal(parameters, frequency) * weight * sum.pow(heterogeneity.trunc().max(0.0));
        [sum + gain, frequency * lacunarity, weight * lacunarity.pow(-roughness)]
    });
    let rest = octaves - octaves.trunc();
    rest.where_zero(sum, sum * (1.0 + rest * weight * signal(parameters, frequency)))
}

fn ridge(parameters: Parameters) -> Term {
    fn signal<'g>(parameters: Parameters<'g>, frequency: Term<'g>) -> Term<'g> {
        let [_, _, _, _, _, _, offset, ridge, ..] = parameters;
        (octave(parameters, frequency) - ridge).abs() / ridge.max(1.0 - ridge) - offset
    }
    let [x, _, _, _, octaves, _, offset, ..] = parameters;
    let start = [0.0, 0.0, 1.0, 1.0].map(|value| x.graph.constant(value));
    let [sum, total, frequency, weight] = repeat(parameters, octaves.max(1.0), start, |parameters, state| {
        let ([_, _, _, lambda, _, omega, ..], [sum, total, frequency, weight]) = (parameters, state);
        [sum + weight * signal(parameters, frequency), total + weight, frequency * lambda, weight * omega]
    });
    let rest = (octaves - octaves.trunc()) * weight;
    rest.where_zero(sum, sum + rest * signal(parameters, frequency)) / (offset.max(1.0 - offset) * (total + rest))
}

fn ridged_multifractal(parameters: Parameters) -> Term {
    let [x, _, _, _, _, octaves, ..] = parameters;
    let start = [0.0, 1.0, 1.0, 1.0].map(|value| x.graph.constant(value));
    let [sum, ..] = repeat(parameters, octaves.ceil().max(1.0), start, |parameters, state| {
        let ([_, _, _, roughness, lacunarity, _, offset, gain, ..], [sum, share, frequency, weight]) =
            (parameters, state);
        let signal = (offset - (2.0 * octave(parameters, frequency) - 1.0).abs()).squared() * share;
        let next_weight = weight * lacunarity.pow(-roughness);
        [sum + signal * weight, (gain * signal).clamp(0.0, 1.0), frequency * lacunarity, next_weight]
    });
    sum
}
