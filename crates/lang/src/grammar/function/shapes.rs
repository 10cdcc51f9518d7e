//! What stands between the opening brace and the modifiers of `isosurface`, `parametric` and `julia_fractal`.

use super::required;
use crate::diagnostic::Result;
use crate::grammar::blocks;
use crate::source::{Keyword, Span, Token};
use crate::vm::{Vm, load, record};
use glam::DVec4;
use kinora_base::{Aabb, Content, DVec2, Triple};
use kinora_field::Function;
use kinora_field::function::Graph;
use kinora_scene::Body;
use kinora_shape::Primitive;
use kinora_shape::implicit::{Container, Isosurface, JuliaFormula, JuliaFractal, Parametric};

/// What `all_intersections` means, and the most that `max_trace` can be.
const MAX_TRACES: u8 = 10;
const MAX_ITERATIONS: i32 = 100_000;
const MAX_PRECISION: f64 = 1e6;
/// POV-Ray's default `accuracy`.
const DEFAULT_ACCURACY: f64 = 0.001;
/// POV-Ray's default `max_gradient`.
const DEFAULT_MAX_GRADIENT: f64 = 1.1;

pub fn isosurface(vm: &mut Vm) -> Result<Primitive> {
    let (span, mut shape, mut is_solid_above) = (vm.span(), Isosurface::new(required(vm)?), false);
    let mut stated_at = None;
    loop {
        if vm.accept_keyword(Keyword::ContainedBy)? {
            shape.container = container(vm)?;
        } else if vm.accept_keyword(Keyword::Threshold)? {
            shape.threshold = vm.float()?;
        } else if vm.accept_keyword(Keyword::Accuracy)? {
            shape.accuracy = positive(vm, "accuracy", DEFAULT_ACCURACY)?;
        } else if vm.accept_keyword(Keyword::MaxGradient)? {
            stated_at = Some(vm.span());
            shape.max_gradient = positive(vm, "max_gradient", DEFAULT_MAX_GRADIENT)?;
        } else if vm.accept_keyword(Keyword::Evaluate)? {
            shape.least_gradient = Some(vm.float()?);
            // The other two steer POV-Ray's guesses while it renders.
            for _ in 0..2 {
                vm.comma()?;
                vm.float()?;
            }
        } else if vm.accept_keyword(Keyword::Open)? {
            shape.open = true;
        } else if vm.accept_keyword(Keyword::MaxTrace)? {
            shape.max_trace = blocks::capped(vm, Keyword::MaxTrace, 1..=MAX_TRACES.into())? as u8;
        } else if vm.accept_keyword(Keyword::AllIntersections)? {
            shape.max_trace = MAX_TRACES;
        } else if vm.accept_word("polarity")? {
            is_solid_above = vm.float_or(1.0)? > 0.0;
        } else {
            if is_solid_above {
                shape = shape.negated().map_err(|fault| vm.error(span, fault))?;
            }
            return load::cached(vm, ("isosurface", &shape).digest(), |vm| {
                check_gradient(vm, stated_at.unwrap_or(span), &shape);
                Ok(shape.build())
            });
        }
    }
}

/// Warns of holes. The numbers stand in the help, so that all frames of a film give the same message.
fn check_gradient(vm: &mut Vm, span: Span, shape: &Isosurface) {
    if !vm.job.warnings.is_trial_due(span) {
        return;
    }
    let Some(needed) = shape.needed_gradient(vm.frame.noise()) else { return };
    let needed = if needed < 10.0 { (needed * 10.0).ceil() / 10.0 } else { needed.ceil() };
    let message = "this isosurface has holes or dark bands, because its max_gradient is too low";
    vm.warn_with_help(span, message, format_args!("it needs `max_gradient {needed}`, and has {}", shape.max_gradient));
}

/// Reads what follows the pattern `potential`: the field of a blob or isosurface, less its threshold if that is asked
/// for.
pub fn potential(vm: &mut Vm) -> Result<Function> {
    let (span, graph) = (vm.span(), Graph::default());
    let object = vm.braced(blocks::object)?;
    let to_own = object.to_parent().inverse();
    let point = Triple::new(0, 1, 2).map(|axis| graph.parameter(axis)).times_affine(&to_own);
    let found = match &object.body {
        Body::Primitive(Primitive::Shape(form)) => form.0.potential(&graph, point),
        _ => None,
    };
    let (field, threshold) = found.ok_or_else(|| vm.error(span, "`potential` needs a blob or an isosurface"))?;
    let level = if vm.accept_keyword(Keyword::Threshold)? && vm.switch()? { threshold } else { 0.0 };
    graph.finish(3, &[field - level]).map_err(|fault| vm.error(span, fault))
}

pub fn parametric(vm: &mut Vm) -> Result<Primitive> {
    let (graph, span, mut coordinates) = (Graph::default(), vm.span(), Vec::new());
    for _ in 0..3 {
        coordinates.extend(graph.call(&required(vm)?, &graph.parameters(2)));
        vm.comma()?;
    }
    let function = graph.finish(2, &coordinates).map_err(|fault| vm.error(span, fault))?;
    let first = vm.uv()?;
    vm.comma()?;
    let mut shape = Parametric {
        function,
        corners: [first, vm.uv()?],
        container: Container::default(),
        accuracy: DEFAULT_ACCURACY,
    };
    loop {
        if vm.accept_keyword(Keyword::ContainedBy)? {
            shape.container = container(vm)?;
        } else if vm.accept_keyword(Keyword::Accuracy)? {
            let (span, accuracy) = (vm.span(), record::float_for(vm, Keyword::Accuracy, record::Accepted::Positive)?);
            shape.accuracy = positive_or(vm, span, "accuracy", accuracy, DEFAULT_ACCURACY);
        } else if vm.accept_keyword(Keyword::MaxGradient)? {
            vm.float()?;
        } else if vm.accept_keyword(Keyword::Precompute)? {
            record::float_for(vm, Keyword::Precompute, record::Accepted::Between(1.0, 20.0))?;
            while let Token::Comma | Token::Keyword(Keyword::X | Keyword::Y | Keyword::Z) = vm.peek()? {
                vm.skip();
            }
        } else {
            return load::cached(vm, ("parametric", &shape).digest(), |_| Ok(shape.build()));
        }
    }
}

pub fn julia_fractal(vm: &mut Vm) -> Result<Primitive> {
    let span = vm.span();
    let mut shape = JuliaFractal::new(DVec4::from(vm.vector4()?));
    loop {
        if let Some(formula) = formula(vm)? {
            shape.formula = formula;
        } else if vm.accept_keyword(Keyword::Quaternion)? {
            shape.hypercomplex = false;
        } else if vm.accept_keyword(Keyword::Hypercomplex)? {
            shape.hypercomplex = true;
        } else if vm.accept_keyword(Keyword::MaxIteration)? {
            shape.max_iteration = match vm.int()? {
                count @ ..=MAX_ITERATIONS => count.max(1) as u32,
                _ => return Err(vm.error(span, format_args!("max_iteration can be at most {MAX_ITERATIONS}"))),
            };
        } else if vm.accept_keyword(Keyword::Precision)? {
            shape.precision = match vm.float()?.max(1.0) {
                precision @ ..=MAX_PRECISION => precision,
                _ => return Err(vm.error(span, format_args!("precision can be at most {MAX_PRECISION}"))),
            };
        } else if vm.accept_keyword(Keyword::Slice)? {
            shape.slice = DVec4::from(vm.vector4()?).normalize_or_zero();
            if shape.slice.w == 0.0 {
                return Err(vm.error(span, "the fourth component of this fractal's slice cannot be 0"));
            }
            vm.comma()?;
            shape.slice_distance = vm.float()?;
        } else if shape.hypercomplex || shape.formula.works_on_quaternions() {
            return Ok(shape.build());
        } else {
            return Err(
                vm.error(span, "a quaternion fractal can only use sqr or cube; add `hypercomplex` for the others")
            );
        }
    }
}

/// Reads a number. Like POV-Ray, it takes the default in place of one that is not positive.
fn positive(vm: &mut Vm, name: &str, default: f64) -> Result<f64> {
    let (span, value) = (vm.span(), vm.float()?);
    Ok(positive_or(vm, span, name, value, default))
}

fn positive_or(vm: &mut Vm, span: Span, name: &str, value: f64, default: f64) -> f64 {
    if value > 0.0 {
        return value;
    }
    vm.warn(span, format_args!("{name} must be positive, so {default} is used"));
    default
}

fn container(vm: &mut Vm) -> Result<Container> {
    vm.braced(|vm| {
        let is_box = vm.accept_keyword(Keyword::Box)?;
        if !is_box && !vm.accept_keyword(Keyword::Sphere)? {
            return Err(vm.expected("box or sphere"));
        }
        vm.braced(|vm| {
            let first = vm.vector()?;
            vm.comma()?;
            Ok(match is_box {
                true => Container::Box(Aabb::new(first, vm.vector()?)),
                false => Container::Sphere { centre: first, radius: vm.float()?.abs() },
            })
        })
    })
}

fn formula(vm: &mut Vm) -> Result<Option<JuliaFormula>> {
    let formula = match vm.peek_keyword()? {
        Some(Keyword::Sqr) => JuliaFormula::Square,
        Some(Keyword::Cube) => JuliaFormula::Cube,
        Some(Keyword::Reciprocal) => JuliaFormula::Reciprocal,
        Some(Keyword::Exp) => JuliaFormula::Exp,
        Some(Keyword::Ln) => JuliaFormula::Ln,
        Some(Keyword::Sin) => JuliaFormula::Sin,
        Some(Keyword::Cos) => JuliaFormula::Cos,
        Some(Keyword::Tan) => JuliaFormula::Tan,
        Some(Keyword::Sinh) => JuliaFormula::Sinh,
        Some(Keyword::Cosh) => JuliaFormula::Cosh,
        Some(Keyword::Tanh) => JuliaFormula::Tanh,
        Some(Keyword::Asin) => JuliaFormula::Asin,
        Some(Keyword::Acos) => JuliaFormula::Acos,
        Some(Keyword::Atan) => JuliaFormula::Atan,
        Some(Keyword::Asinh) => JuliaFormula::Asinh,
        Some(Keyword::Acosh) => JuliaFormula::Acosh,
        Some(Keyword::Atanh) => JuliaFormula::Atanh,
        Some(Keyword::Pwr) => {
            vm.skip();
            vm.expect(Token::OpenParen)?;
            let real = vm.float()?;
            vm.comma()?;
            let exponent = DVec2::new(real, vm.float()?);
            return vm.expect(Token::CloseParen).map(|()| Some(JuliaFormula::Power(exponent)));
        }
        _ => return Ok(None),
    };
    vm.skip();
    Ok(Some(formula))
}
