//! The outlines of a font's glyphs.

use super::SourceError;
use crate::{Outline, Rect};
use glam::DVec2;
use kurbo::{PathEl, Point};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// Under an effect, a glyph takes over a kilobyte.
pub(super) const MAX_CHARACTERS: usize = 100_000;

pub(super) fn unreadable(cause: impl std::fmt::Display) -> SourceError {
    SourceError::UnreadableFont(cause.to_string())
}

/// The first font of a file or collection, if the string is not too long to set in it.
pub(super) fn open<'a>(font: &'a [u8], string: &str) -> Result<FontRef<'a>, SourceError> {
    match string.chars().count() {
        ..=MAX_CHARACTERS => FontRef::from_index(font, 0).map_err(unreadable),
        length => Err(SourceError::TextTooLong(length)),
    }
}

/// A glyph's outlines in the font's units, with the box around all its points, on the curve or off it.
pub(super) fn outlines(font: &FontRef, glyph: GlyphId) -> Result<(Vec<Outline>, Rect), SourceError> {
    let (mut path, mut hull) = (Vec::new(), Rect::default());
    let outline = font.outline_glyphs().get(glyph).ok_or_else(|| unreadable("a letter has no outline"))?;
    outline.draw((Size::unscaled(), LocationRef::default()), &mut path).map_err(unreadable)?;
    let mut point = |x: f32, y: f32| {
        hull.include(DVec2::new(x.into(), y.into()));
        Point::new(x.into(), y.into())
    };
    let outlines = Outline::from_path(path.into_iter().map(|element| match element {
        PathElement::MoveTo { x, y } => PathEl::MoveTo(point(x, y)),
        PathElement::LineTo { x, y } => PathEl::LineTo(point(x, y)),
        PathElement::QuadTo { cx0, cy0, x, y } => PathEl::QuadTo(point(cx0, cy0), point(x, y)),
        PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
            PathEl::CurveTo(point(cx0, cy0), point(cx1, cy1), point(x, y))
        }
        PathElement::Close => PathEl::ClosePath,
    }));
    Ok((outlines, hull))
}
