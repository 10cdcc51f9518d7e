//! A line of glyphs as POV-Ray lays it out for a `text` object: letter by letter, with no shaping.

use super::SourceError;
use super::glyph::{self, unreadable};
use crate::{Outline, Rect};
use encoding_rs::Encoding;
use glam::DVec2;
use kinora_base::Content;
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::cmap::{CmapSubtable, EncodingRecord};
use skrifa::raw::tables::glyf::{Component, CompositeGlyph, CompositeGlyphFlags, Glyph};
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// Symbol fonts keep their characters in this private part of Unicode.
const SYMBOL_PAGE: u32 = 0xf000;

/// Decides which of a font's character maps is preferred. `sys` is `Utf8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum Charset {
    /// Only ASCII is mapped.
    #[default]
    Ascii,
    /// The string is Unicode.
    Utf8,
    /// One map alone, by its platform and encoding, and the Windows code page of its numbers. 0 is Unicode.
    Map {
        /// The platform and encoding numbers of the font's table.
        pair: (u16, u16),
        /// The number of the table's character set.
        code_page: u16,
    },
}

/// Returns the encoding of a Windows code page, or `None` for Unicode.
fn encoding(code_page: u16) -> Result<Option<&'static Encoding>, SourceError> {
    let label = match code_page {
        0 | 1200 | 12000 | 20127 | 28591 | 65001 => return Ok(None),
        874 | 1250..=1258 => format!("windows-{code_page}"),
        10000 => "macintosh".into(),
        10007 => "x-mac-cyrillic".into(),
        28592..=28606 => format!("iso-8859-{}", code_page - 28590),
        _ => String::new(),
    };
    let known = Encoding::for_label(label.as_bytes());
    known.map(Some).ok_or(SourceError::UnknownCharset(code_page))
}

/// A character's number in a code page of single bytes.
fn code_in(encoding: Option<&'static Encoding>, character: char) -> Option<u32> {
    let Some(encoding) = encoding else { return Some(character.into()) };
    match encoding.encode(character.encode_utf8(&mut [0; 4])) {
        (bytes, _, false) => bytes.first().map(|&byte| byte.into()),
        _ => None,
    }
}

/// Each glyph's outlines in ems, and the bounds of their boxes. `offset` is added after each glyph.
pub fn type_line(
    font: &[u8],
    string: &str,
    charset: Charset,
    offset: DVec2,
) -> Result<(Vec<Vec<Outline>>, Rect), SourceError> {
    let font = glyph::open(font, string)?;
    let em = f64::from(font.head().map_err(unreadable)?.units_per_em().max(1));
    let (metrics, maps) =
        (font.glyph_metrics(Size::unscaled(), LocationRef::default()), character_maps(&font, charset)?);
    let (mut glyphs, mut boxes, mut pen, mut previous) = (Vec::new(), Rect::default(), DVec2::ZERO, None);
    let encoding = if let Charset::Map { code_page, .. } = charset { encoding(code_page)? } else { None };
    for character in string.chars() {
        let glyph = code_in(encoding, character).map_or(GlyphId::NOTDEF, |code| glyph_for(&maps, code));
        let composite = composite(&font, glyph);
        let lends_metrics = |part: &Component| part.flags.contains(CompositeGlyphFlags::USE_MY_METRICS);
        let lender = composite.as_ref().and_then(|composite| composite.components().find(lends_metrics));
        let measured = lender.map_or(glyph, |part| part.glyph);
        let bearing = f64::from(metrics.left_side_bearing(measured).unwrap_or(0.0));
        pen.x += previous.map_or(-bearing, |previous| kerning(&font, previous, glyph)) / em;

        let (mut outlines, hull) = glyph::outlines(&font, glyph)?;
        // Some fonts state a box that does not hold all the glyph's points.
        let stated = metrics.bounds(glyph).unwrap_or_default();
        let right =
            if composite.is_some() { stated.x_max.into() } else { bearing + f64::from(stated.x_max - stated.x_min) };
        let frame = Rect::around([DVec2::new(bearing, stated.y_min.into()), DVec2::new(right, stated.y_max.into())])
            .union(hull);
        // POV-Ray starts the box of a letter made of others at 0, which moves the letter right by its bearing.
        let frame = if composite.is_some() { frame.union(Rect::around([frame.min.with_x(0.0)])) } else { frame };
        let place = |point: DVec2| pen + (point + DVec2::X * (bearing - frame.min.x)) / em;
        outlines.iter_mut().for_each(|outline| outline.move_points(place));
        glyphs.push(outlines);
        boxes = boxes.union(Rect::around([frame.min, frame.max].map(place)));

        pen += offset + DVec2::X * f64::from(metrics.advance_width(measured).unwrap_or(0.0)) / em;
        previous = Some(glyph);
    }
    Ok((glyphs, boxes))
}

fn composite<'a>(font: &FontRef<'a>, glyph: GlyphId) -> Option<CompositeGlyph<'a>> {
    match font.loca(None).ok()?.get_glyf(glyph, &font.glyf().ok()?).ok()?? {
        Glyph::Composite(composite) => Some(composite),
        Glyph::Simple(_) => None,
    }
}

/// The font's maps from characters to glyphs, the preferred one first.
fn character_maps<'a>(font: &FontRef<'a>, charset: Charset) -> Result<Vec<CmapSubtable<'a>>, SourceError> {
    let table = font.cmap().map_err(unreadable)?;
    let mut records = table.encoding_records().to_vec();
    let pair_of = |record: &EncodingRecord| (record.platform_id() as u16, record.encoding_id());
    // Pairs of platform and encoding.
    let preferred = match charset {
        Charset::Ascii => [(1, 0), (3, 1), (0, 3), (3, 0)],
        Charset::Utf8 => [(0, 3), (3, 1), (1, 0), (3, 0)],
        Charset::Map { pair, .. } => {
            records.retain(|record| pair_of(record) == pair);
            if records.is_empty() {
                return Err(SourceError::MissingCmap(pair.0, pair.1));
            }
            [pair; 4]
        }
    };
    records.sort_by_key(|record| {
        preferred.iter().position(|&wanted| wanted == pair_of(record)).unwrap_or(preferred.len())
    });
    Ok(records.iter().filter_map(|record| record.subtable(table.offset_data()).ok()).collect())
}

fn glyph_for(maps: &[CmapSubtable], code: u32) -> GlyphId {
    let find =
        |code: u32| maps.iter().find_map(|map| map.map_codepoint(code).filter(|&glyph| glyph != GlyphId::NOTDEF));
    find(code).or_else(|| find(SYMBOL_PAGE + u32::from(u8::try_from(code).ok()?))).unwrap_or(GlyphId::NOTDEF)
}

/// The kerning of two glyphs, in font units. Only the pairs of the `kern` table count.
fn kerning(font: &FontRef, left: GlyphId, right: GlyphId) -> f64 {
    let Ok(table) = font.kern() else { return 0.0 };
    let horizontal = table.subtables().flatten().filter(|pairs| pairs.is_horizontal() && !pairs.is_cross_stream());
    let amounts = horizontal.filter_map(|pairs| match pairs.kind() {
        // The pairs should be sorted, but in some fonts are not.
        Ok(SubtableKind::Format0(table)) => {
            table.pairs().iter().find(|pair| pair.left() == left && pair.right() == right).map(|pair| pair.value())
        }
        _ => None,
    });
    amounts.map(f64::from).sum()
}
