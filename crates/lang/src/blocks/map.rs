//! Blend maps, and the lists that follow patterns such as `checker`.

use super::reading::named;
use super::{normal, pigment, texture};
use crate::diagnostic::Result;
use crate::keyword::Keyword as K;
use crate::parser::Parser;
use crate::token::Token;
use kinora_base::{DVec2, Rgbft, Shared};
use kinora_field::{BlendMap, Normal, PatternKind, Pigment};
use kinora_scene::Texture;

type Map<T> = Shared<BlendMap<T>>;

pub(super) fn colours(p: &mut Parser) -> Result<Map<Rgbft>> {
    p.braced(|p| named!(p, ColourMap).map_or_else(|| bracketed(p, colour_entry), Ok))
}

pub(super) fn pigments(p: &mut Parser) -> Result<Map<Pigment>> {
    p.braced(|p| named!(p, PigmentMap).map_or_else(|| keyed(p, pigment::body), Ok))
}

pub(super) fn densities(p: &mut Parser) -> Result<Map<Pigment>> {
    p.braced(|p| named!(p, PigmentMap).map_or_else(|| keyed(p, pigment::blank_body), Ok))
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
        let key = if p.at_colour()? { 1.0 } else { p.float_or(1.0)? };
        read(p.then()?, key as f32, &mut entries)?;
        p.then()?.expect(Token::CloseBracket)?;
        p.comma()?;
    }
    if entries.is_empty() {
        return Err(p.expected("`[` to begin the map's first entry"));
    }
    Ok(BlendMap { entries }.into())
}

/// One colour, or the old form with a second key and a colour for each.
fn colour_entry(p: &mut Parser, key: f32, entries: &mut Vec<(f32, Rgbft)>) -> Result<()> {
    if p.at_colour()? {
        entries.push((key, p.colour()?));
        return Ok(());
    }
    let second = p.numeric()?;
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
    Ok(BlendMap { entries }.into())
}
