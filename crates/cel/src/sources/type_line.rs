//! A line of glyphs as POV-Ray lays it out for a `text` object: letter by letter, with no shaping.

use super::Fault;
use super::glyph::{self, unreadable};
use crate::{Outline, Rect};
use glam::DVec2;
use kinora_base::Content;
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::cmap::CmapSubtable;
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// Symbol fonts keep their characters in this private part of Unicode.
const SYMBOL_PAGE: u32 = 0xf000;

/// Decides which of a font's character maps is preferred. `sys` is `Utf8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum Charset {
    #[default]
    Ascii,
    Utf8,
}

/// Each glyph's outlines in ems, and the bounds of their boxes. `offset` is added after each glyph.
pub fn type_line(
    font: &[u8],
    string: &str,
    charset: Charset,
    offset: DVec2,
) -> Result<(Vec<Vec<Outline>>, Rect), Fault> {
    let font = glyph::open(font, string)?;
    let em = f64::from(font.head().map_err(unreadable)?.units_per_em().max(1));
    let (metrics, maps) =
        (font.glyph_metrics(Size::unscaled(), LocationRef::default()), character_maps(&font, charset)?);
    let (mut glyphs, mut boxes, mut pen, mut previous) = (Vec::new(), Rect::default(), DVec2::ZERO, None);
    for character in string.chars() {
        let glyph = glyph_for(&maps, character);
        let bearing = f64::from(metrics.left_side_bearing(glyph).unwrap_or(0.0));
        pen.x += previous.map_or(-bearing, |previous| kerning(&font, previous, glyph)) / em;

        let (mut outlines, hull) = glyph::outlines(&font, glyph)?;
        // Some fonts state a box that does not hold all the glyph's points.
        let stated = metrics.bounds(glyph).unwrap_or_default();
        let right = bearing + f64::from(stated.x_max - stated.x_min);
        let frame = Rect::around([DVec2::new(bearing, stated.y_min.into()), DVec2::new(right, stated.y_max.into())])
            .union(hull);
        let place = |point: DVec2| pen + (point + DVec2::X * (bearing - frame.min.x)) / em;
        outlines.iter_mut().for_each(|outline| outline.move_points(place));
        glyphs.push(outlines);
        boxes = boxes.union(Rect::around([frame.min, frame.max].map(place)));

        pen += offset + DVec2::X * f64::from(metrics.advance_width(glyph).unwrap_or(0.0)) / em;
        previous = Some(glyph);
    }
    Ok((glyphs, boxes))
}

/// The font's maps from characters to glyphs, the preferred one first.
fn character_maps<'a>(font: &FontRef<'a>, charset: Charset) -> Result<Vec<CmapSubtable<'a>>, Fault> {
    // Pairs of platform and encoding.
    let preferred = match charset {
        Charset::Ascii => [(1, 0), (3, 1), (0, 3), (3, 0)],
        Charset::Utf8 => [(0, 3), (3, 1), (1, 0), (3, 0)],
    };
    let table = font.cmap().map_err(unreadable)?;
    let mut records = table.encoding_records().to_vec();
    records.sort_by_key(|record| {
        let pair = (record.platform_id() as u16, record.encoding_id());
        preferred.iter().position(|&wanted| wanted == pair).unwrap_or(preferred.len())
    });
    Ok(records.iter().filter_map(|record| record.subtable(table.offset_data()).ok()).collect())
}

fn glyph_for(maps: &[CmapSubtable], character: char) -> GlyphId {
    let find =
        |code: u32| maps.iter().find_map(|map| map.map_codepoint(code).filter(|&glyph| glyph != GlyphId::NOTDEF));
    let code = u32::from(character);
    find(code).or_else(|| find(SYMBOL_PAGE + u32::from(u8::try_from(code).ok()?))).unwrap_or(GlyphId::NOTDEF)
}

/// In font units. Only the pairs of the `kern` table count.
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
