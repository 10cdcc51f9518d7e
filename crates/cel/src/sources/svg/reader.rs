//! Makes parts of the SVG library's tree.

use super::pixels::{Cost, Piece, has_blending, mapped, needs_pixels};
use super::text::{OutlinedGlyph, has_synthesis, outlined_glyphs};
use super::xml::at_first;
use crate::plane::growth;
use crate::sources::fonts::Fonts;
use crate::sources::{SourceError, picture};
use crate::{
    Bitmap, Cap, Colour, Drawing, FIELD, FillRule, Gradient, GradientShape, Join, Layer, Matte, Outline, Paint, Part,
    Rect, Shows, Spread, Stroke,
};
use glam::{DAffine2, DVec2};
use kinora_base::{Digest, Gamma, Rgb, Shared};
use kurbo::{PathEl, Point};
use std::collections::{HashMap, HashSet};
use usvg::roxmltree::Document;
use usvg::tiny_skia_path::{self, PathSegment, StrokeDash};
use usvg::{Group, ImageKind, Node};

/// The most pixels in all of a file's embedded images, at 16 bytes each.
const MAX_PIXELS: usize = 2 * picture::MAX_PIXELS as usize;
/// The most dashes in a file. One short `stroke-dasharray` could otherwise fill the memory.
const MAX_DASHES: usize = 1_000_000;
const NO_SYNTHESIS: &str =
    "a font has no bold or italic face, and its letters are not thickened or slanted under a filter, blend or pattern";

/// The page is centred in the square from 0 to 1000, and fitted to it unless it is 1000 high already.
pub(super) fn drawing(
    tree: &usvg::Tree,
    document: &Document,
    fonts: &mut Fonts,
    working: Gamma,
) -> Result<Drawing, SourceError> {
    let page = place(tree.size().width(), tree.size().height());
    let scale = if page.y == FIELD { 1.0 } else { FIELD / page.max_element() };
    let page = Rect::around([-0.5, 0.5].map(|side| page * scale * side + FIELD / 2.0));
    let to_plane = DAffine2::from_cols(DVec2::X * scale, DVec2::NEG_Y * scale, page.corners()[3]);
    let overflows = document.root_element().attribute("overflow") == Some("visible");
    let window = if overflows { Rect::around([page.min - FIELD / 2.0, page.max + FIELD / 2.0]) } else { page };
    let (cost, resolution, made, bitmaps, decoded) = Default::default();
    let mut reader = Reader { document, fonts, working, made, scale, window, cost, resolution, bitmaps, decoded };
    let mut drawing = reader.whole(tree, to_plane)?;
    if !reader.cost.is_nothing() {
        let is_meant = |node: &usvg::roxmltree::Node| ["filter", "pattern", "image"].contains(&node.tag_name().name());
        let too_slow = || {
            at_first(document, is_meant, "is one of too many or too large filters, patterns, blends and images to draw")
        };
        reader.resolution = Some(reader.cost.resolution().ok_or_else(too_slow)?);
        drawing = reader.whole(tree, to_plane)?;
    }
    if !overflows {
        // Scraps are often left lying beside the page.
        drawing.parts.retain(|part| part.bounds().meets(page));
        if !drawing.bounds().is_within(page, 1.0) {
            drawing.add_layer(clip(rectangle(page), Shows::Inside, 0));
        }
    }
    Ok(Drawing::new(drawing.parts))
}

struct Reader<'a, 'h> {
    document: &'a Document<'a>,
    fonts: &'a mut Fonts<'h>,
    working: Gamma,
    made: Made,
    /// The scale from the page to the plane.
    scale: f64,
    /// Images reach no further than this.
    window: Rect,
    /// A first reading only adds up the cost of images, which settles their resolution for a second.
    cost: Cost,
    resolution: Option<f64>,
    /// The embedded images, by the digests of their files.
    bitmaps: HashMap<Digest, Shared<Bitmap>>,
    /// The number of pixels in those images.
    decoded: usize,
}

/// What one reading of the tree has made so far.
#[derive(Default)]
struct Made {
    groups: u32,
    dashes: usize,
}

pub(super) fn place(x: f32, y: f32) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

pub(super) fn affine(matrix: usvg::Transform) -> DAffine2 {
    DAffine2::from_cols(place(matrix.sx, matrix.ky), place(matrix.kx, matrix.sy), place(matrix.tx, matrix.ty))
}

fn rectangle(place: Rect) -> Drawing {
    Drawing::new(vec![Part::plain(vec![Outline::polygon(place.corners().into())])])
}

fn clip(drawing: Drawing, shows: Shows, group: u32) -> Layer {
    Layer { matte: Some(Matte::new(drawing, shows, 0.0)), group, ..Layer::default() }
}

/// Clips a drawing to a region of the file's space, unless it lies within that anyway.
fn cut_to(drawing: &mut Drawing, region: Rect, to_plane: DAffine2, group: u32) {
    let (from_plane, slack) = (to_plane.inverse(), region.size().min_element() * 1e-4);
    if !drawing.parts.iter().all(|part| part.reach().transformed(&from_plane).is_within(region, slack)) {
        let mut region = rectangle(region);
        region.transform(&to_plane);
        drawing.add_layer(clip(region, Shows::Inside, group));
    }
}

impl Reader<'_, '_> {
    fn whole(&mut self, tree: &usvg::Tree, to_plane: DAffine2) -> Result<Drawing, SourceError> {
        self.made = Made::default();
        match has_blending(tree.root()) {
            true => Ok(Drawing::new(self.pixels(Piece::Whole(tree), to_plane, "").into_iter().collect())),
            false => self.group(tree.root(), to_plane),
        }
    }

    fn at_first(&self, tag: &str, problem: &str) -> SourceError {
        at_first(self.document, |node| node.has_tag_name(tag), problem)
    }

    fn pixels(&mut self, piece: Piece, to_plane: DAffine2, id: &str) -> Option<Part> {
        let Some(resolution) = self.resolution else {
            self.cost.add(piece, to_plane, self.window);
            return None;
        };
        let group = match piece {
            Piece::Whole(tree) => Some(tree.root()),
            Piece::Node(Node::Group(group)) => Some(&**group),
            Piece::Node(_) => None,
        };
        if group.is_some_and(|group| has_synthesis(group, self.fonts)) {
            self.fonts.host.warn(NO_SYNTHESIS.into());
        }
        piece.image(to_plane, self.window, resolution, self.working).unwrap_or_else(|()| {
            self.warn(|node| node.attribute("id") == Some(id), "has a pattern on a level line, which is not drawn");
            None
        })
    }

    fn warn(&mut self, is_meant: impl Fn(&usvg::roxmltree::Node) -> bool, problem: &str) {
        self.fonts.host.warn(at_first(self.document, is_meant, problem).to_string());
    }

    fn group(&mut self, group: &Group, outer: DAffine2) -> Result<Drawing, SourceError> {
        if has_blending(group) {
            self.warn(|node| node.has_tag_name("mask"), "holds a blend mode, which is not drawn");
        }
        let (to_plane, mut drawing) = (outer * affine(group.transform()), Drawing::default());
        for child in group.children() {
            drawing.parts.extend(self.node(child, to_plane)?.parts);
        }
        self.made.groups += 1;
        let number = self.made.groups;
        for path in std::iter::successors(group.clip_path(), |path| path.clip_path()) {
            drawing.add_layer(clip(
                self.group(path.root(), to_plane * affine(path.transform()))?,
                Shows::Inside,
                number,
            ));
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            drawing.add_layer(self.mask(mask, to_plane, number)?);
        }
        if group.opacity().get() < 1.0 {
            drawing.add_layer(Layer { opacity: group.opacity().get(), group: number, ..Layer::default() });
        }
        Ok(drawing)
    }

    fn node(&mut self, node: &Node, to_plane: DAffine2) -> Result<Drawing, SourceError> {
        let mut drawing = match node {
            _ if needs_pixels(node) => {
                let parts = self.pixels(Piece::Node(node), to_plane, node.id()).into_iter().collect();
                return Ok(Drawing { parts, ..Drawing::default() });
            }
            Node::Group(inner) => return kinora_base::with_stack(|| self.group(inner, to_plane)),
            Node::Text(text) => return self.text(text, to_plane),
            Node::Path(path) if path.is_visible() => self.path(path, outlines(path.data()), &to_plane)?,
            Node::Image(image) if image.is_visible() => match image.kind() {
                ImageKind::SVG(tree) => return self.embedded(tree, to_plane),
                _ => self.image(image)?,
            },
            _ => Drawing::default(),
        };
        drawing.transform(&to_plane);
        Ok(drawing)
    }

    /// Text has a part for each glyph, so that letters morph and are written one by one.
    fn text(&mut self, text: &usvg::Text, to_plane: DAffine2) -> Result<Drawing, SourceError> {
        let (glyphs, spans) = (outlined_glyphs(text, self.fonts), text.layouted().iter());
        let rules: HashSet<_> =
            (spans.flat_map(|span| [&span.underline, &span.overline, &span.line_through]).flatten())
                .map(|rule| std::ptr::from_ref(rule.data()))
                .collect();
        let (mut drawing, mut rest) = (Drawing::default(), &glyphs[..]);
        for child in text.flattened().children() {
            // The library joins the glyphs of a span into one path.
            let joined = match child {
                Node::Path(path) if !rules.contains(&std::ptr::from_ref(path.data())) => outlines(path.data()),
                _ => Vec::new(),
            };
            let mut sums = rest.iter().scan(0, |sum, glyph| Some(std::mem::replace(sum, *sum + glyph.outline_count)));
            let own;
            (own, rest) = rest.split_at(sums.position(|before| before >= joined.len()).unwrap_or(rest.len()));
            let is_known = own.iter().map(|glyph| glyph.outline_count).sum::<usize>() == joined.len();
            let path = match child {
                Node::Path(path) if path.is_visible() && is_known && !own.is_empty() && !needs_pixels(child) => path,
                _ => {
                    if needs_pixels(child) && own.iter().any(OutlinedGlyph::is_synthesised) {
                        self.fonts.host.warn(NO_SYNTHESIS.into());
                    }
                    drawing.parts.extend(self.node(child, to_plane)?.parts);
                    continue;
                }
            };
            let mut left = &joined[..];
            let letters: Vec<_> = (own.iter())
                .map(|glyph| glyph.styled(left.split_off(..glyph.outline_count).unwrap_or_default(), self.fonts))
                .collect();
            let (whole, mut span) = (letters.concat(), Drawing::default());
            let count = whole.len();
            for part in self.path(path, whole, &to_plane)?.parts {
                match part.outlines.len() == count {
                    true => {
                        let mut outlines = part.outlines.iter().cloned();
                        span.parts.extend(own.iter().zip(&letters).map(|(glyph, letter)| Part {
                            glyph: glyph.letter,
                            ..part.with_outlines(outlines.by_ref().take(letter.len()).collect())
                        }));
                    }
                    false => span.parts.push(part),
                }
            }
            span.transform(&to_plane);
            drawing.parts.append(&mut span.parts);
        }
        Ok(drawing)
    }

    /// An SVG file within this one, cut to its own page.
    fn embedded(&mut self, tree: &usvg::Tree, to_plane: DAffine2) -> Result<Drawing, SourceError> {
        let mut drawing = kinora_base::with_stack(|| self.group(tree.root(), to_plane))?;
        self.made.groups += 1;
        let page = Rect::around([DVec2::ZERO, place(tree.size().width(), tree.size().height())]);
        cut_to(&mut drawing, page, to_plane, self.made.groups);
        Ok(drawing)
    }

    fn mask(&mut self, mask: &usvg::Mask, to_plane: DAffine2, number: u32) -> Result<Layer, SourceError> {
        let (mut matte, region) =
            (self.group(mask.root(), to_plane)?, mapped(mask.rect().to_rect(), DAffine2::IDENTITY));
        cut_to(&mut matte, region, to_plane, number);
        if mask.kind() == usvg::MaskType::Alpha {
            return Ok(clip(matte, Shows::Inside, number));
        }
        matte.recolour(|colour| {
            let shown = colour.converted(self.working, Gamma::Srgb).rgb;
            Colour { rgb: Rgb::splat(shown.dot(Rgb::new(0.2125, 0.7154, 0.0721)).min(1.0)), ..colour }
        });
        Ok(clip(matte, Shows::Light, number))
    }

    fn bitmap(&mut self, bytes: &[u8]) -> Result<Shared<Bitmap>, SourceError> {
        let key = Digest::of_bytes(bytes);
        if !self.bitmaps.contains_key(&key) {
            let unreadable = |cause| self.at_first("image", &format!("cannot be read: {cause}"));
            let bitmap = picture(bytes, self.working).map_err(unreadable)?;
            self.decoded += bitmap.pixels.len();
            self.bitmaps.insert(key, bitmap.into());
            if self.decoded > MAX_PIXELS {
                return Err(self.at_first("image", &format!("is one of images with over {MAX_PIXELS} pixels in all")));
            }
        }
        Ok(self.bitmaps[&key].clone())
    }

    fn image(&mut self, image: &usvg::Image) -> Result<Drawing, SourceError> {
        let (ImageKind::PNG(bytes) | ImageKind::JPEG(bytes) | ImageKind::GIF(bytes)) = image.kind() else {
            unreachable!("other kinds are drawn by the SVG library");
        };
        let frame = Rect::around([DVec2::ZERO, place(image.size().width(), -image.size().height())]);
        let mut drawing = Drawing::new(vec![Part::image(self.bitmap(bytes)?, frame)]);
        drawing.transform(&DAffine2::from_scale(DVec2::new(1.0, -1.0)));
        Ok(drawing)
    }

    /// Makes the parts of a path that has this shape, in the path's own space.
    fn path(&mut self, path: &usvg::Path, shape: Vec<Outline>, to_plane: &DAffine2) -> Result<Drawing, SourceError> {
        let name = Some(path.id()).filter(|id| !id.is_empty() && !id.ends_with(|last: char| last.is_ascii_digit()));
        let mut part = Part { outlines: shape, name: name.map(Into::into), ..Part::default() };
        if let Some(fill) = path.fill() {
            part.fill = Some(self.paint(fill.paint(), fill.opacity().get()));
            part.rule = if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero };
        }
        let Some(line) = path.stroke() else { return Ok(Drawing::new(vec![part])) };
        // The library drops `vector-effect`, so simplified SVG has this in its place.
        let is_unscaled = path.rendering_mode() == usvg::ShapeRendering::OptimizeSpeed;
        let undoing = if is_unscaled { self.scale / growth(to_plane) } else { 1.0 };
        let stroke = Stroke {
            paint: self.paint(line.paint(), line.opacity().get()),
            width: f64::from(line.width().get()) * undoing,
            cap: match line.linecap() {
                usvg::LineCap::Butt => Cap::Butt,
                usvg::LineCap::Round => Cap::Round,
                usvg::LineCap::Square => Cap::Square,
            },
            join: match line.linejoin() {
                usvg::LineJoin::Round => Join::Round,
                usvg::LineJoin::Bevel => Join::Bevel,
                _ => Join::Mitre(line.miterlimit().get().into()),
            },
        };
        let dashes = line
            .dasharray()
            .and_then(|lengths| path.data().dash(&StrokeDash::new(lengths.into(), line.dashoffset())?, 4.0));
        let (x, y) = (to_plane.x_axis, to_plane.y_axis);
        let is_even =
            is_unscaled || (x.length_squared() - y.length_squared()).abs() + x.dot(y).abs() < 0.02 * x.length_squared();
        let is_beneath = path.paint_order() == usvg::PaintOrder::StrokeAndFill && part.fill.is_some();
        if is_even && dashes.is_none() && !is_beneath {
            return Ok(Drawing::new(vec![Part { stroke: Some(stroke), ..part }]));
        }
        let course = dashes.as_ref().map_or_else(|| part.outlines.clone(), outlines);
        self.made.dashes += if dashes.is_some() { course.len() } else { 0 };
        if self.made.dashes > MAX_DASHES {
            return Err(self.at_first("svg", &format!("has over {MAX_DASHES} dashes")));
        }
        let rim = if is_even {
            Part { outlines: course, stroke: Some(stroke), ..Part::default() }
        } else {
            // A stretched stroke has no one width.
            let area =
                course.iter().flat_map(|outline| stroke.area(outline, 0.02 / x.length().max(y.length()))).collect();
            Part { outlines: area, rule: FillRule::NonZero, fill: Some(stroke.paint), ..Part::default() }
        };
        let parts = if is_beneath { [rim, part] } else { [part, rim] };
        Ok(Drawing::new(parts.into_iter().filter(|part| part.fill.is_some() || part.stroke.is_some()).collect()))
    }

    fn paint(&self, paint: &usvg::Paint, opacity: f32) -> Paint {
        let colour = |colour: usvg::Color, alpha: f32| Colour {
            rgb: Rgb::from([colour.red, colour.green, colour.blue].map(f32::from)) / 255.0,
            alpha: alpha * opacity,
        };
        let (base, shape, origin, axis): (&usvg::BaseGradient, _, _, _) = match paint {
            usvg::Paint::Color(even) => {
                return Paint::Colour(colour(*even, 1.0).converted(Gamma::Srgb, self.working));
            }
            usvg::Paint::Pattern(_) => unreachable!("a path with a pattern becomes an image"),
            usvg::Paint::LinearGradient(line) => {
                let start = place(line.x1(), line.y1());
                (line, GradientShape::Linear, start, place(line.x2(), line.y2()) - start)
            }
            usvg::Paint::RadialGradient(disc) => {
                let (centre, radius) = (place(disc.cx(), disc.cy()), f64::from(disc.r().get()));
                let focus = ((place(disc.fx(), disc.fy()) - centre) / radius).clamp_length_max(0.999);
                (disc, GradientShape::Radial { focus }, centre, DVec2::X * radius)
            }
        };
        let stops: Vec<_> =
            base.stops().iter().map(|stop| (stop.offset().get(), colour(stop.color(), stop.opacity().get()))).collect();
        let spread = match base.spread_method() {
            usvg::SpreadMethod::Pad => Spread::Pad,
            usvg::SpreadMethod::Reflect => Spread::Reflect,
            usvg::SpreadMethod::Repeat => Spread::Repeat,
        };
        let placement = affine(base.transform()) * DAffine2::from_cols(axis, axis.perp(), origin);
        let gradient = Gradient { shape, placement, stops: stops.into(), spread };
        Paint::Gradient(Box::new(Gradient {
            stops: gradient.converted_stops(Gamma::Srgb, self.working).into(),
            ..gradient
        }))
    }
}

fn outlines(path: &tiny_skia_path::Path) -> Vec<Outline> {
    let point = |at: tiny_skia_path::Point| Point::new(at.x.into(), at.y.into());
    Outline::from_path(path.segments().map(|segment| match segment {
        PathSegment::MoveTo(start) => PathEl::MoveTo(point(start)),
        PathSegment::LineTo(end) => PathEl::LineTo(point(end)),
        PathSegment::QuadTo(control, end) => PathEl::QuadTo(point(control), point(end)),
        PathSegment::CubicTo(first, second, end) => PathEl::CurveTo(point(first), point(second), point(end)),
        PathSegment::Close => PathEl::ClosePath,
    }))
}
