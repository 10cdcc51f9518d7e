//! The patterns and their modifiers, as pigments, normals, textures and densities all take them.

use super::reading::named;
use super::{image, object, pigment, transform, warp};
use crate::diagnostic::Result;
use crate::grammar::{data, function};
use crate::source::{Keyword as K, Span, Token};
use crate::vm::{Vm, load};
use kinora_field::{Fractal, FractalFormula, Pattern, PatternKind as Kind, Slope, Wave};
use std::sync::Arc;

/// Reads the entries that follow the keyword of a list pattern such as `checker`.
pub(super) type ListReader<'a> = &'a mut dyn FnMut(&mut Vm, &Kind) -> Result<()>;

/// Reads the block in `function { pattern {..} }`.
pub fn pattern(vm: &mut Vm) -> Result<Pattern> {
    let span = vm.span();
    vm.braced(|vm| {
        let mut pattern = named!(vm, Pigment).map(|pigment| Pattern::clone(&pigment.pattern)).unwrap_or_default();
        while item(vm, &mut pattern, &mut |_, _| Ok(()))? {}
        check(vm, span, &pattern)?;
        Ok(pattern)
    })
}

/// Refuses a finished pattern that cannot be rendered.
pub(super) fn check(vm: &Vm, span: Span, pattern: &Pattern) -> Result<()> {
    pattern.kind.fault().map_or(Ok(()), |fault| Err(vm.error(span, fault)))
}

/// Reads a pattern or a modifier, if one comes next.
pub(super) fn item(vm: &mut Vm, pattern: &mut Pattern, list: ListReader) -> Result<bool> {
    if let Some(kind) = kind(vm, list)? {
        pattern.set_kind(kind);
        return Ok(true);
    }
    if let Kind::Named(named) = &mut pattern.kind
        && let Some(setting) = named.parameter(vm.spelling_ahead()?)
    {
        *setting = vm.past().single()?;
        return Ok(true);
    }
    let Some(keyword) = vm.peek_keyword()? else { return Ok(false) };
    Ok(modifier(vm, keyword, pattern)? || parameter(vm, keyword, &mut pattern.kind)?)
}

fn kind(vm: &mut Vm, list: ListReader) -> Result<Option<Kind>> {
    let keyword = vm.item()?;
    let word = vm.spelling_ahead()?;
    if let Some(kind) = Kind::named(word).or_else(|| (word == "brick").then(|| Kind::Brick(Default::default()))) {
        vm.skip();
        if kind.list_len().is_some() {
            list(vm, &kind)?;
        }
        return Ok(Some(kind));
    }
    if vm.accept_word("potential")? {
        return Ok(Some(Kind::Function(function::potential(vm)?)));
    }
    if vm.free_word()? == Some("volume") {
        return data::pattern(vm).map(Some);
    }
    let Some(keyword) = keyword else { return Ok(None) };
    Ok(Some(match keyword {
        K::Average | K::Crackle | K::Facets | K::Pavement => {
            vm.skip();
            match keyword {
                K::Crackle => Kind::Crackle(Box::default()),
                K::Facets => Kind::Facets(Default::default()),
                K::Pavement => Kind::Pavement(Default::default()),
                _ => Kind::Average,
            }
        }
        K::Gradient => Kind::Gradient(vm.past().vector()?),
        K::Spiral1 => Kind::Spiral1 { arms: vm.past().int()? },
        K::Spiral2 => Kind::Spiral2 { arms: vm.past().int()? },
        K::Tiling => Kind::Tiling(vm.past().choice("the tiling's number", 1..=27)?),
        K::Mandel | K::Julia => fractal(vm, FractalFormula::Power(2))?,
        K::Magnet => match vm.past().choice("the magnet's type", 1..=2)? {
            1 => fractal(vm, FractalFormula::Magnet1)?,
            _ => fractal(vm, FractalFormula::Magnet2)?,
        },
        K::Slope => Kind::Slope(Box::new(slope(vm.past())?)),
        K::Function => Kind::Function(function::of_point(vm.past())?),
        K::PigmentPattern => Kind::Pigment(vm.past().braced(pigment::blank_body)?.into()),
        K::ImagePattern => Kind::ImagePattern(vm.past().braced(|vm| image::map(vm, image::Purpose::Data, None))?),
        K::DensityFile => Kind::DensityFile { file: image::density_file(vm.past())?, interpolation: 0 },
        K::Object => vm.past().braced(|vm| {
            let solid = object::required(vm)?.into();
            let kind = Kind::Object(Arc::new(load::volume_of(vm, &solid)));
            list(vm, &kind)?;
            Ok(kind)
        })?,
        _ => return Ok(None),
    }))
}

/// Reads a modifier that every pattern takes.
pub(super) fn modifier(vm: &mut Vm, keyword: K, pattern: &mut Pattern) -> Result<bool> {
    match keyword {
        K::Frequency => pattern.frequency = vm.past().single()?,
        K::Phase => pattern.phase = vm.past().single()?,
        K::PolyWave => pattern.wave = Wave::Poly(vm.past().float_or(1.0)? as f32),
        K::RampWave | K::TriangleWave | K::SineWave | K::ScallopWave | K::CubicWave => {
            vm.skip();
            pattern.wave = match keyword {
                K::TriangleWave => Wave::Triangle,
                K::SineWave => Wave::Sine,
                K::ScallopWave => Wave::Scallop,
                K::CubicWave => Wave::Cubic,
                _ => Wave::Ramp,
            };
        }
        K::NoiseGenerator => pattern.generator |= vm.past().choice("noise_generator", 0..=3)?,
        K::Warp => warp::warp(vm.past(), &mut pattern.warps)?,
        _ => match transform::movement(vm, keyword)? {
            Some(movement) => pattern.transform(&movement.matrix),
            None => return warp::turbulence_item(vm, keyword, &mut pattern.turbulence),
        },
    }
    Ok(true)
}

/// Reads a modifier that only this kind of pattern takes.
fn parameter(vm: &mut Vm, keyword: K, kind: &mut Kind) -> Result<bool> {
    match (kind, keyword) {
        (Kind::Brick(brick), K::BrickSize) => brick.size = vm.past().vector()?,
        (Kind::Brick(brick), K::Mortar) => brick.mortar = vm.past().single()?,
        (Kind::Crackle(crackle), K::Form) => crackle.form = vm.past().vector()?,
        (Kind::Crackle(crackle), K::Metric) => crackle.metric = vm.past().vector()?.x,
        (Kind::Crackle(crackle), K::Offset) => crackle.offset = vm.past().float()?,
        (Kind::Crackle(crackle), K::Solid) => crackle.solid = vm.past().switch()?,
        (Kind::DensityFile { interpolation, .. }, K::Interpolate) => *interpolation = vm.past().clamped(0..=9)? as u8,
        (Kind::Facets(facets), K::Coords) => facets.coords = vm.past().float()?,
        (Kind::Facets(facets), K::Metric) => facets.metric = vm.past().vector()?.x,
        (Kind::Facets(facets), K::Size) => facets.size = vm.past().float()?,
        (Kind::Fractal(fractal), K::Exponent) if matches!(fractal.formula, FractalFormula::Power(_)) => {
            fractal.formula = FractalFormula::Power(vm.past().int()?);
        }
        (Kind::Fractal(fractal), K::Exterior) => {
            fractal.exterior = (vm.past().choice("the exterior type", 0..=8)?, vm.float_or(1.0)?);
        }
        (Kind::Fractal(fractal), K::Interior) => {
            fractal.interior = (vm.past().choice("the interior type", 0..=6)?, vm.float_or(1.0)?);
        }
        (Kind::Pavement(pavement), K::NumberOfSides) => pavement.sides = vm.past().choice(keyword, 3..=6)?,
        (Kind::Pavement(pavement), K::NumberOfTiles) => pavement.tiles = vm.past().choice(keyword, 1..=6)?,
        (Kind::Pavement(pavement), K::Pattern) => pavement.pattern = vm.past().choice(keyword, 1..=u8::MAX)?,
        (Kind::Pavement(pavement), K::Exterior) => pavement.exterior = vm.past().choice(keyword, 0..=2)?,
        (Kind::Pavement(pavement), K::Interior) => pavement.interior = vm.past().choice(keyword, 0..=2)?,
        (Kind::Pavement(pavement), K::Form) => pavement.form = vm.past().choice(keyword, 0..=3)?,
        _ => return Ok(false),
    }
    Ok(true)
}

/// A batch of points cannot be interrupted, so its work is bounded.
const MAX_ITERATIONS: u32 = 1_000_000;

/// Starts at `mandel` or `julia`.
fn fractal(vm: &mut Vm, formula: FractalFormula) -> Result<Kind> {
    let julia = if vm.accept_keyword(K::Julia)? {
        Some(vm.uv()?)
    } else {
        vm.expect_keyword(K::Mandel)?;
        None
    };
    match (vm.then()?.next_span()?, vm.at_least(0)?) {
        (_, iterations @ ..=MAX_ITERATIONS) => Ok(Kind::Fractal(Box::new(Fractal::new(formula, julia, iterations)))),
        (span, _) => {
            Err(vm.error(span, format_args!("a fractal pattern can have at most {MAX_ITERATIONS} iterations")))
        }
    }
}

fn slope(vm: &mut Vm) -> Result<Slope> {
    if vm.peek()? != Token::OpenBrace {
        return Ok(Slope { direction: vm.vector()?, ..Slope::default() });
    }
    let range = |vm: &mut Vm| Ok([vm.float_or(0.0)?, vm.float_or(0.0)?]) as Result<_>;
    vm.braced(|vm| {
        let point_at = vm.accept_keyword(K::PointAt)?;
        let mut slope = Slope { point_at, direction: vm.vector()?, range: range(vm)?, ..Slope::default() };
        if vm.then()?.accept_keyword(K::Altitude)? {
            slope.altitude = vm.vector()?;
            slope.altitude_range = range(vm)?;
        }
        Ok(slope)
    })
}
