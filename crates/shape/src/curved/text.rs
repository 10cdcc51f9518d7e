//! A line of glyphs from a font, laid out as POV-Ray does and extruded.

use super::outline::Outline;
use super::prism::{Extrusion, Sweep};
use super::shape::{Shape, nothing};
use super::spline::Bezier;
use super::{Made, ShapeError, require, require_finite};
use kinora_base::{Aabb, Content, DAffine3, DVec2, DVec3, rotation};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::cmap::CmapSubtable;
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// POV-Ray turns all text by this many degrees about each axis.
const TILT: f64 = 0.001;
/// A glyph takes some kilobytes.
const MOST_CHARACTERS: usize = 100_000;
/// Symbol fonts keep their characters in this private part of Unicode.
const SYMBOL_PAGE: u32 = 0xf000;

type Glyph = Vec<Bezier<DVec2>>;

/// Decides which of a font's character maps is preferred. `sys` is `Utf8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum Charset {
    #[default]
    Ascii,
    Utf8,
}

/// `font` is the bytes of a TrueType or OpenType file or collection. The z of `offset` is ignored.
pub fn text(font: &[u8], string: &str, charset: Charset, thickness: f64, offset: DVec3) -> Result<Made, ShapeError> {
    require_finite("text", thickness.is_finite() && offset.is_finite())?;
    let length = string.chars().count();
    require(length <= MOST_CHARACTERS, || {
        format!("a text may have {MOST_CHARACTERS} characters, but this has {length}")
    })?;
    let font = FontRef::from_index(font, 0).map_err(unreadable)?;
    let (glyphs, boxes) = lay_out(&font, string, charset, offset.truncate())?;
    if glyphs.is_empty() {
        return Ok(nothing("text", Aabb::EVERYTHING));
    }
    let to_shape = rotation(DVec3::splat(TILT));
    let extent = Aabb::new(boxes.min.with_z(-1e-6), boxes.max.with_z(thickness + 1e-6));
    let extent = extent.transformed(&DAffine3::from_mat3(to_shape));
    let (outline, heights) = (Outline::new(&glyphs), [0.0, thickness]);
    let body = Extrusion { outline, sweep: Sweep::Linear, heights, cap_normals: Some([-1.0, 1.0]), to_shape };
    let bounds = body.swept(body.outline.bounds());
    Ok(Shape { name: "text", source: (glyphs, thickness, extent).digest(), bounds, extent, body }.made())
}

fn unreadable(cause: impl std::fmt::Display) -> ShapeError {
    ShapeError::Invalid(format!("this font cannot be read as TrueType or OpenType: {cause}"))
}

/// Each glyph's curves in ems, and the bounds of their boxes.
fn lay_out(font: &FontRef, string: &str, charset: Charset, offset: DVec2) -> Result<(Vec<Glyph>, Aabb), ShapeError> {
    let em = f64::from(font.head().map_err(unreadable)?.units_per_em().max(1));
    let (metrics, outlines) = (font.glyph_metrics(Size::unscaled(), LocationRef::default()), font.outline_glyphs());
    let maps = character_maps(font, charset)?;
    let (mut glyphs, mut boxes, mut pen, mut previous) = (Vec::new(), Aabb::EMPTY, DVec2::ZERO, None);
    for character in string.chars() {
        let glyph = glyph_for(&maps, character);
        let bearing = f64::from(metrics.left_side_bearing(glyph).unwrap_or(0.0));
        pen.x += previous.map_or(-bearing, |previous| kerning(font, previous, glyph)) / em;

        let mut path = Vec::new();
        let outline = outlines.get(glyph).ok_or_else(|| unreadable(format!("it has no outline for {character:?}")))?;
        outline.draw((Size::unscaled(), LocationRef::default()), &mut path).map_err(unreadable)?;
        // Some fonts state a box that does not hold all the glyph's points.
        let stated = metrics.bounds(glyph).unwrap_or_default();
        let width = f64::from(stated.x_max - stated.x_min);
        let mut frame = Aabb::new(
            DVec3::new(bearing, stated.y_min.into(), 0.0),
            DVec3::new(bearing + width, stated.y_max.into(), 0.0),
        );
        let curves = curves(&path, |x, y| {
            let point = DVec3::new(x.into(), y.into(), 0.0);
            frame = frame.union(Aabb::new(point, point));
            point.truncate()
        });
        let place = |point: DVec2| pen + (point + DVec2::X * (bearing - frame.min.x)) / em;
        glyphs.push(curves.into_iter().map(|curve| Bezier(curve.0.map(place))).collect());
        boxes = boxes.union(Aabb::of_points([frame.min, frame.max].map(|corner| place(corner.truncate()).extend(0.0))));

        pen += offset + DVec2::X * f64::from(metrics.advance_width(glyph).unwrap_or(0.0)) / em;
        previous = Some(glyph);
    }
    Ok((glyphs, boxes))
}

/// The font's maps from characters to glyphs, the preferred one first.
fn character_maps<'a>(font: &FontRef<'a>, charset: Charset) -> Result<Vec<CmapSubtable<'a>>, ShapeError> {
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

fn curves(path: &[PathElement], mut place: impl FnMut(f32, f32) -> DVec2) -> Glyph {
    let (mut curves, mut start, mut here) = (Vec::with_capacity(path.len()), DVec2::ZERO, DVec2::ZERO);
    for &element in path {
        let curve = match element {
            PathElement::MoveTo { x, y } => {
                (start, here) = (place(x, y), place(x, y));
                continue;
            }
            PathElement::LineTo { x, y } => Bezier::line(here, place(x, y)),
            PathElement::QuadTo { cx0, cy0, x, y } => Bezier::quadratic(here, place(cx0, cy0), place(x, y)),
            PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                Bezier([here, place(cx0, cy0), place(cx1, cy1), place(x, y)])
            }
            PathElement::Close => Bezier::line(here, start),
        };
        here = curve.0[3];
        curves.push(curve);
    }
    curves
}
