//! The patterns and their modifiers, as pigments, normals, textures and densities all take them.

use super::reading::named;
use super::{image, object, pigment, transform, warp};
use crate::diagnostic::Result;
use crate::grammar::function;
use crate::source::token::{Span, Token};
use crate::vm::{Parser, load};
use kinora_field::{Fractal, FractalFormula, Pattern, PatternKind as Kind, Slope, Wave};
use kinora_syntax::keyword::Keyword as K;
use std::sync::Arc;

/// Reads the entries that follow the keyword of a list pattern such as `checker`.
pub(super) type ListReader<'a> = &'a mut dyn FnMut(&mut Parser, &Kind) -> Result<()>;

/// The block in `function { pattern {..} }`.
pub fn pattern(p: &mut Parser) -> Result<Pattern> {
    let span = p.span();
    p.braced(|p| {
        let mut pattern = named!(p, Pigment).map(|pigment| Pattern::clone(&pigment.pattern)).unwrap_or_default();
        while item(p, &mut pattern, &mut |_, _| Ok(()))? {}
        check(p, span, &pattern)?;
        Ok(pattern)
    })
}

/// Refuses a finished pattern that cannot be rendered.
pub(super) fn check(p: &Parser, span: Span, pattern: &Pattern) -> Result<()> {
    pattern.kind.fault().map_or(Ok(()), |fault| Err(p.error(span, fault)))
}

/// Reads a pattern or a modifier, if one comes next.
pub(super) fn item(p: &mut Parser, pattern: &mut Pattern, list: ListReader) -> Result<bool> {
    if let Some(kind) = kind(p, list)? {
        pattern.set_kind(kind);
        return Ok(true);
    }
    if let Kind::Named(named) = &mut pattern.kind
        && let Some(setting) = named.parameter(p.spelling_ahead()?)
    {
        *setting = p.past().single()?;
        return Ok(true);
    }
    let Some(keyword) = p.peek_keyword()? else { return Ok(false) };
    Ok(modifier(p, keyword, pattern)? || parameter(p, keyword, &mut pattern.kind)?)
}

fn kind(p: &mut Parser, list: ListReader) -> Result<Option<Kind>> {
    let keyword = p.item()?;
    let word = p.spelling_ahead()?;
    if let Some(kind) = Kind::named(word).or_else(|| (word == "brick").then(|| Kind::Brick(Default::default()))) {
        p.skip();
        if kind.list_len().is_some() {
            list(p, &kind)?;
        }
        return Ok(Some(kind));
    }
    if p.accept_word("potential")? {
        return Ok(Some(Kind::Function(function::potential(p)?)));
    }
    let Some(keyword) = keyword else { return Ok(None) };
    Ok(Some(match keyword {
        K::Average | K::Crackle | K::Facets | K::Pavement => {
            p.skip();
            match keyword {
                K::Crackle => Kind::Crackle(Box::default()),
                K::Facets => Kind::Facets(Default::default()),
                K::Pavement => Kind::Pavement(Default::default()),
                _ => Kind::Average,
            }
        }
        K::Gradient => Kind::Gradient(p.past().vector()?),
        K::Spiral1 => Kind::Spiral1 { arms: p.past().int()? },
        K::Spiral2 => Kind::Spiral2 { arms: p.past().int()? },
        K::Tiling => Kind::Tiling(p.past().choice("the tiling's number", 1..=27)?),
        K::Mandel | K::Julia => fractal(p, FractalFormula::Power(2))?,
        K::Magnet => match p.past().choice("the magnet's type", 1..=2)? {
            1 => fractal(p, FractalFormula::Magnet1)?,
            _ => fractal(p, FractalFormula::Magnet2)?,
        },
        K::Slope => Kind::Slope(Box::new(slope(p.past())?)),
        K::Function => Kind::Function(function::of_point(p.past())?),
        K::PigmentPattern => Kind::Pigment(p.past().braced(pigment::blank_body)?.into()),
        K::ImagePattern => Kind::ImagePattern(p.past().braced(|p| image::map(p, image::Purpose::Data, None))?),
        K::DensityFile => Kind::DensityFile { file: image::density_file(p.past())?, interpolation: 0 },
        K::Object => p.past().braced(|p| {
            let solid = object::required(p)?.into();
            let kind = Kind::Object(Arc::new(load::volume_of(p, &solid)));
            list(p, &kind)?;
            Ok(kind)
        })?,
        _ => return Ok(None),
    }))
}

/// Reads a modifier that every pattern takes.
pub(super) fn modifier(p: &mut Parser, keyword: K, pattern: &mut Pattern) -> Result<bool> {
    match keyword {
        K::Frequency => pattern.frequency = p.past().single()?,
        K::Phase => pattern.phase = p.past().single()?,
        K::PolyWave => pattern.wave = Wave::Poly(p.past().float_or(1.0)? as f32),
        K::RampWave | K::TriangleWave | K::SineWave | K::ScallopWave | K::CubicWave => {
            p.skip();
            pattern.wave = match keyword {
                K::TriangleWave => Wave::Triangle,
                K::SineWave => Wave::Sine,
                K::ScallopWave => Wave::Scallop,
                K::CubicWave => Wave::Cubic,
                _ => Wave::Ramp,
            };
        }
        K::NoiseGenerator => pattern.generator |= p.past().choice("noise_generator", 0..=3)?,
        K::Warp => warp::warp(p.past(), &mut pattern.warps)?,
        _ => match transform::movement(p, keyword)? {
            Some(movement) => pattern.transform(&movement.matrix),
            None => return warp::turbulence_item(p, keyword, &mut pattern.turbulence),
        },
    }
    Ok(true)
}

/// Reads a modifier that only this kind of pattern takes.
fn parameter(p: &mut Parser, keyword: K, kind: &mut Kind) -> Result<bool> {
    match (kind, keyword) {
        (Kind::Brick(brick), K::BrickSize) => brick.size = p.past().vector()?,
        (Kind::Brick(brick), K::Mortar) => brick.mortar = p.past().single()?,
        (Kind::Crackle(crackle), K::Form) => crackle.form = p.past().vector()?,
        (Kind::Crackle(crackle), K::Metric) => crackle.metric = p.past().vector()?.x,
        (Kind::Crackle(crackle), K::Offset) => crackle.offset = p.past().float()?,
        (Kind::Crackle(crackle), K::Solid) => crackle.solid = p.past().switch()?,
        (Kind::DensityFile { interpolation, .. }, K::Interpolate) => *interpolation = p.past().clamped(0..=9)? as u8,
        (Kind::Facets(facets), K::Coords) => facets.coords = p.past().float()?,
        (Kind::Facets(facets), K::Metric) => facets.metric = p.past().vector()?.x,
        (Kind::Facets(facets), K::Size) => facets.size = p.past().float()?,
        (Kind::Fractal(fractal), K::Exponent) if matches!(fractal.formula, FractalFormula::Power(_)) => {
            fractal.formula = FractalFormula::Power(p.past().int()?);
        }
        (Kind::Fractal(fractal), K::Exterior) => {
            fractal.exterior = (p.past().choice("the exterior type", 0..=8)?, p.float_or(1.0)?);
        }
        (Kind::Fractal(fractal), K::Interior) => {
            fractal.interior = (p.past().choice("the interior type", 0..=6)?, p.float_or(1.0)?);
        }
        (Kind::Pavement(pavement), K::NumberOfSides) => pavement.sides = p.past().choice(keyword, 3..=6)?,
        (Kind::Pavement(pavement), K::NumberOfTiles) => pavement.tiles = p.past().choice(keyword, 1..=6)?,
        (Kind::Pavement(pavement), K::Pattern) => pavement.pattern = p.past().choice(keyword, 1..=u8::MAX)?,
        (Kind::Pavement(pavement), K::Exterior) => pavement.exterior = p.past().choice(keyword, 0..=2)?,
        (Kind::Pavement(pavement), K::Interior) => pavement.interior = p.past().choice(keyword, 0..=2)?,
        (Kind::Pavement(pavement), K::Form) => pavement.form = p.past().choice(keyword, 0..=3)?,
        _ => return Ok(false),
    }
    Ok(true)
}

/// A batch of points cannot be interrupted, so its work is bounded.
const MOST_ITERATIONS: u32 = 1_000_000;

/// Starts at `mandel` or `julia`.
fn fractal(p: &mut Parser, formula: FractalFormula) -> Result<Kind> {
    let julia = if p.accept_keyword(K::Julia)? {
        Some(p.uv()?)
    } else {
        p.expect_keyword(K::Mandel)?;
        None
    };
    match (p.then()?.next_span()?, p.at_least(0)?) {
        (_, iterations @ ..=MOST_ITERATIONS) => Ok(Kind::Fractal(Box::new(Fractal::new(formula, julia, iterations)))),
        (span, _) => {
            Err(p.error(span, format_args!("a fractal pattern can have at most {MOST_ITERATIONS} iterations")))
        }
    }
}

fn slope(p: &mut Parser) -> Result<Slope> {
    if p.peek()? != Token::OpenBrace {
        return Ok(Slope { direction: p.vector()?, ..Slope::default() });
    }
    let range = |p: &mut Parser| Ok([p.float_or(0.0)?, p.float_or(0.0)?]) as Result<_>;
    p.braced(|p| {
        let point_at = p.accept_keyword(K::PointAt)?;
        let mut slope = Slope { point_at, direction: p.vector()?, range: range(p)?, ..Slope::default() };
        if p.then()?.accept_keyword(K::Altitude)? {
            slope.altitude = p.vector()?;
            slope.altitude_range = range(p)?;
        }
        Ok(slope)
    })
}
