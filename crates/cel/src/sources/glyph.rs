//! The outlines of a font's glyphs.

use super::SourceError;
use super::fonts::Face;
use crate::{Outline, Rect};
use glam::DVec2;
use kurbo::{BezPath, PathEl, Point};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// The most characters in a text. Under an effect, each glyph takes over a kilobyte.
pub(super) const MAX_CHARACTERS: usize = 100_000;

pub(super) fn unreadable(cause: impl std::fmt::Display) -> SourceError {
    SourceError::UnreadableFont(cause.to_string())
}

pub(super) fn check_length(string: &str) -> Result<(), SourceError> {
    match string.chars().count() {
        ..=MAX_CHARACTERS => Ok(()),
        length => Err(SourceError::TextTooLong(length)),
    }
}

/// The first font of a file or collection, if the string is not too long to set in it.
pub(super) fn open<'a>(font: &'a [u8], string: &str) -> Result<FontRef<'a>, SourceError> {
    check_length(string)?;
    FontRef::from_index(font, 0).map_err(unreadable)
}

/// Whether a glyph is a picture with colours of its own, in any of OpenType's four formats.
pub(super) fn is_in_colour(face: &Face, glyph: u32) -> bool {
    let glyph = GlyphId::new(glyph);
    face.tables().is_ok_and(|font| {
        font.color_glyphs().get(glyph).is_some()
            || font.bitmap_strikes().glyph_for_size(Size::unscaled(), glyph).is_some()
            || font.svg().is_ok_and(|table| table.glyph_data(glyph).is_some())
    })
}

/// A glyph's path in the font's units, at a place among the variations of a variable font.
pub(super) fn path(font: &FontRef, glyph: GlyphId, location: LocationRef) -> Result<BezPath, SourceError> {
    let mut path = Vec::new();
    let outline = font.outline_glyphs().get(glyph).ok_or_else(|| unreadable("a letter has no outline"))?;
    outline.draw((Size::unscaled(), location), &mut path).map_err(unreadable)?;
    let point = |x: f32, y: f32| Point::new(x.into(), y.into());
    let elements = path.into_iter().map(|element| match element {
        PathElement::MoveTo { x, y } => PathEl::MoveTo(point(x, y)),
        PathElement::LineTo { x, y } => PathEl::LineTo(point(x, y)),
        PathElement::QuadTo { cx0, cy0, x, y } => PathEl::QuadTo(point(cx0, cy0), point(x, y)),
        PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
            PathEl::CurveTo(point(cx0, cy0), point(cx1, cy1), point(x, y))
        }
        PathElement::Close => PathEl::ClosePath,
    });
    Ok(elements.collect())
}

/// A glyph's outlines in the font's units, with the box around all its points, on the curve or off it.
pub(super) fn outlines(font: &FontRef, glyph: GlyphId) -> Result<(Vec<Outline>, Rect), SourceError> {
    let path = path(font, glyph, LocationRef::default())?;
    let kurbo::Rect { x0, y0, x1, y1 } = path.control_box();
    let hull =
        Rect::around([DVec2::new(x0, y0), DVec2::new(x1, y1)].into_iter().filter(|_| !path.elements().is_empty()));
    Ok((Outline::from_path(path), hull))
}
