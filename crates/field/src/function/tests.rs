//! The three ways of evaluating a function, against POV-Ray's values and against one another.

use super::*;

fn in_batch(function: &Function, arguments: &[f64]) -> f64 {
    let (columns, mut values): (Vec<_>, _) = (arguments.iter().map(|&value| [value; 11]).collect(), [0.0; 11]);
    let columns: Vec<&[f64]> = columns.iter().map(|column| &column[..]).collect();
    function.evaluate(&columns, &mut [&mut values], NoiseSettings::default());
    values[10]
}

/// Returns a function of x, y and z alone, as a scene would make it.
fn with_constants(function: &Function, constants: &[f64]) -> Function {
    let graph = Graph::default();
    let mut arguments = graph.parameters(3);
    arguments.extend(constants.iter().map(|&value| graph.constant(value)));
    graph.finish(3, &graph.call(function, &arguments)).unwrap()
}

fn golden_rows() -> impl Iterator<Item = (usize, Vec<f64>, f64)> {
    include_str!("golden/internal-functions.tsv").lines().skip(2).map(|row| {
        let fields: Vec<_> = row.split('\t').collect();
        let arguments = fields[2].split(',').map(|number| number.parse().unwrap()).collect();
        (fields[0].parse().unwrap(), arguments, fields[3].parse().unwrap())
    })
}

#[test]
fn internal_functions_give_povrays_values() {
    assert_eq!(golden_rows().count(), 78 * 8);
    for (number, arguments, expected) in golden_rows() {
        let function = Function::internal(number).unwrap();
        assert_eq!(function.parameter_count(), arguments.len());
        // Noise has single precision.
        let tolerance = if matches!(number, 29 | 58 | 59 | 76 | 78) { 2e-5 } else { 1e-9 };
        let folded = with_constants(&function, &arguments[3..]);
        let single = function.at(&arguments, NoiseSettings::default())[0];
        for found in [single, in_batch(&function, &arguments), in_batch(&folded, &arguments[..3])] {
            let error = (found - expected).abs() / expected.abs().max(1.0);
            assert!(error < tolerance, "internal({number}) of {arguments:?} gave {found}, not {expected}");
        }
    }
    assert!(Function::internal(77).is_none() && Function::internal(79).is_none());
}

/// Returns every operation, applied to x or to x and y.
fn single_operations() -> Vec<Function> {
    use {Binary::*, Unary::*};
    let graph = Graph::default();
    let (x, y) = (graph.parameter(0), graph.parameter(1));
    let rounded = [Abs, Sqrt, Floor, Ceil, Trunc, Exp, Ln, Log10].map(|unary| x.unary(unary));
    let waves = [Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh].map(|unary| x.unary(unary));
    let binaries = [Add, Subtract, Multiply, Divide, Remainder, Power, Atan2, Min, Max, Less, LessOrEqual, Equal];
    let pairs = binaries.into_iter().flat_map(|binary| [x.binary(binary, y), x.binary(binary, 0.75)]);
    let terms = rounded.into_iter().chain(waves).chain(pairs).chain([x.select(y, 2.0)]);
    terms.map(|term| graph.finish(3, &[term]).unwrap()).collect()
}

#[test]
fn batches_agree_with_single_points_and_ranges_hold_both() {
    let mut random = fastrand::Rng::with_seed(5);
    let internal =
        golden_rows().map(|(number, row, _)| with_constants(&Function::internal(number).unwrap(), &row[3..]));
    for function in single_operations().into_iter().cycle().take(2000).chain(internal) {
        let (corner, size) = ([0; 3].map(|_| random.f64() * 6.0 - 3.0), random.f64().powi(3) * 3.0);
        let range = function.range(&corner.map(|low| Interval::new(low, low + size))).grown(1e-9);
        for _ in 0..8 {
            let point = corner.map(|low| low + size * random.f64());
            let (single, batch) = (function.at(&point, NoiseSettings::default())[0], in_batch(&function, &point));
            let close = (single - batch).abs() <= 1e-9 * single.abs().max(1.0);
            assert!(close || (single.is_nan() && batch.is_nan()), "{function:?} at {point:?}: {single} or {batch}");
            assert!(range.is_unknown() || (range.low..=range.high).contains(&batch), "{function:?} at {point:?}");
        }
    }
}

#[test]
fn constant_powers_become_products_and_roots() {
    for quarters in -20..=20 {
        let (graph, exponent) = (Graph::default(), f64::from(quarters) / 4.0);
        let function = graph.finish(1, &[graph.parameter(0).pow(exponent)]).unwrap();
        assert!(function.0.nodes.iter().all(|node| node.operation != Operation::Binary(Binary::Power)));
        assert!((in_batch(&function, &[1.7]) / kinora_base::math::pow(1.7, exponent) - 1.0).abs() < 1e-14);
    }
}

#[test]
fn equal_and_constant_subexpressions_cost_nothing() {
    let graph = Graph::default();
    let (x, y) = (graph.parameter(0), graph.parameter(1));
    let value = (x * y).sin() + (y * x).sin() * graph.constant(0.0).cos() + graph.constant(-1.0).select(0.0, x.exp());
    assert_eq!(graph.finish(2, &[value]).unwrap().0.nodes.len(), 5);
}

#[test]
fn each_point_of_a_loop_runs_its_own_bounded_number_of_rounds() {
    let graph = Graph::default();
    let step = graph.finish(1, &[graph.parameter(0) * 2.0]).unwrap();
    let doubling = graph.finish(1, &graph.repeat(graph.parameter(0), step, &[graph.constant(1.0)])).unwrap();
    let mut values = [0.0; 4];
    doubling.evaluate(&[&[3.5, -2.0, 10.0, f64::INFINITY]], &mut [&mut values], NoiseSettings::default());
    assert_eq!(format!("{values:?}"), "[8.0, 1.0, 1024.0, NaN]");
}
