//! Blend maps, and the lists that follow patterns such as `checker`.

use super::reading::named;
use super::{image, normal, pigment, texture};
use crate::diagnostic::Result;
use crate::source::token::Token;
use crate::vm::{Parser, record};
use glam::FloatExt;
use kinora_base::{DVec2, Gamma, Rgbft, Shared};
use kinora_field::{BlendMap, Blending, Normal, PatternKind, Pigment};
use kinora_scene::Texture;
use kinora_syntax::keyword::Keyword as K;

type Map<T> = Shared<BlendMap<T>>;

pub(super) fn colours(p: &mut Parser) -> Result<Map<Rgbft>> {
    p.braced(|p| named!(p, ColourMap).map_or_else(|| blended_colours(p), Ok))
}

/// The `blend_mode` and `blend_gamma` that may come before a map's entries.
fn blending(p: &mut Parser) -> Result<Option<Blending>> {
    let mut blending =
        Blending { mode: 0, gamma: Gamma::Power(2.5), working: p.frame.gamma().unwrap_or(Gamma::Linear) };
    loop {
        match p.then()?.spelling_ahead()? {
            "blend_mode" => blending.mode = p.past().choice("the blend_mode", 0..=3)?,
            "blend_gamma" => blending.gamma = image::gamma(p.past())?,
            _ => return Ok((blending.mode != 0).then_some(blending)),
        }
    }
}

fn blended_colours(p: &mut Parser) -> Result<Map<Rgbft>> {
    const STEPS: u8 = 64;
    let (blending, map) = (blending(p)?, bracketed(p, colour_entry)?);
    let Some(blending) = blending else { return Ok(map) };
    // Short straight steps follow the curve, and cost less at each point than it does.
    let steps = map.entries.windows(2).flat_map(|pair| {
        let [(start, first), (end, second)] = [pair[0], pair[1]];
        let [from, to] = [first, second].map(|colour| blending.coordinates(colour.rgb));
        (1..=STEPS).map(move |step| {
            let share = f32::from(step) / f32::from(STEPS);
            let rgb = blending.colour(from.lerp(to, share));
            let (filter, transmit) =
                (first.filter.lerp(second.filter, share), first.transmit.lerp(second.transmit, share));
            (if step == STEPS { end } else { start.lerp(end, share) }, Rgbft { rgb, filter, transmit })
        })
    });
    Ok(BlendMap::new(map.entries[..1].iter().copied().chain(steps).collect()).into())
}

pub(super) fn pigments(p: &mut Parser) -> Result<Map<Pigment>> {
    p.braced(|p| named!(p, PigmentMap).map_or_else(|| blended_pigments(p, pigment::body), Ok))
}

pub(super) fn densities(p: &mut Parser) -> Result<Map<Pigment>> {
    p.braced(|p| named!(p, PigmentMap).map_or_else(|| blended_pigments(p, pigment::blank_body), Ok))
}

fn blended_pigments(p: &mut Parser, read: fn(&mut Parser) -> Result<Pigment>) -> Result<Map<Pigment>> {
    let (blending, mut map) = (blending(p)?, keyed(p, read)?);
    map.make_mut().blending = blending;
    Ok(map)
}

pub(super) fn normals(p: &mut Parser) -> Result<Map<Normal>> {
    p.braced(|p| named!(p, NormalMap).map_or_else(|| keyed(p, normal::body), Ok))
}

pub(super) fn slopes(p: &mut Parser) -> Result<Map<DVec2>> {
    p.braced(|p| named!(p, SlopeMap).map_or_else(|| keyed(p, Parser::uv), Ok))
}

pub(super) fn textures(p: &mut Parser) -> Result<Map<Shared<Texture>>> {
    p.braced(|p| named!(p, TextureMap).map_or_else(|| keyed(p, |p| texture::body(p).map(texture::fixed)), Ok))
}

fn keyed<T>(p: &mut Parser, read: fn(&mut Parser) -> Result<T>) -> Result<Map<T>> {
    bracketed(p, |p, key, entries| {
        entries.push((key, read(p)?));
        Ok(())
    })
}

/// `[key ..]` entries. The key is 1 if left out, which suits the weights of `average`.
fn bracketed<T>(p: &mut Parser, read: impl Fn(&mut Parser, f32, &mut Vec<(f32, T)>) -> Result<()>) -> Result<Map<T>> {
    let mut entries = Vec::new();
    while p.accept(Token::OpenBracket)? {
        if entries.len() >= 256 {
            record::unsupported(p, p.span(), "a map of more than 256 entries");
        }
        record::open_block(p);
        let key = if p.at_colour()? { 1.0 } else { p.float_or(1.0)? };
        read(p.then()?, key as f32, &mut entries)?;
        p.then()?.expect(Token::CloseBracket)?;
        record::close_block(p);
        p.then()?;
    }
    if entries.is_empty() {
        return Err(p.expected("`[` to begin the map's first entry"));
    }
    Ok(BlendMap::new(entries).into())
}

/// One colour, or the old form with a second key and a colour for each.
fn colour_entry(p: &mut Parser, key: f32, entries: &mut Vec<(f32, Rgbft)>) -> Result<()> {
    if p.at_colour()? {
        entries.push((key, p.colour()?));
        return Ok(());
    }
    let second = record::bare_colour(p, Parser::numeric, |number, next| {
        (2..5).contains(&number.size) || (number.size == 1 && next == Token::CloseBracket)
    })?;
    if second.size == 1 && p.then()?.peek()? != Token::CloseBracket {
        entries.extend([(key, p.colour()?), (second.parts[0] as f32, p.then()?.colour()?)]);
    } else {
        let parts = if second.size == 1 { [second.parts[0]; 5] } else { second.parts };
        entries.push((key, Rgbft::from_array(parts.map(|part| if part.is_nan() { 0.0 } else { part as f32 }))));
    }
    Ok(())
}

/// The blocks of a list pattern, each starting with `keyword`. `missing` stands in for those left out.
pub(super) fn list<T: Clone>(
    p: &mut Parser,
    kind: &PatternKind,
    keyword: K,
    read: fn(&mut Parser) -> Result<T>,
    missing: T,
) -> Result<BlendMap<T>> {
    let count = kind.list_len().unwrap_or(0);
    let mut entries = Vec::with_capacity(count);
    while entries.len() < count && p.item()? == Some(keyword) {
        entries.push(read(p.past())?);
    }
    p.comma()?;
    entries.resize(count, missing);
    Ok(BlendMap::list(entries))
}

/// The colours of a list pattern. Those left out are the pattern's own.
pub(super) fn colour_list(p: &mut Parser, kind: &PatternKind) -> Result<Map<Rgbft>> {
    let mut entries = kind.default_colours().to_vec();
    for (_, colour) in &mut entries {
        if p.then()?.at_colour_or_number()? {
            *colour = p.colour()?;
        }
    }
    p.comma()?;
    Ok(BlendMap::new(entries).into())
}
