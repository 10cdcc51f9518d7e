//! Live text, which the SVG library lays out in the fonts that it is given here.

use super::cascade::Computed;
use super::pixels::{Piece, mapped};
use super::reader::affine;
use super::simplify::Simplifier;
use super::spans::is_indic;
use super::xml::escaped;
use crate::sources::fonts::{Choice, Face, FontStyle, Fonts, Synthesis};
use crate::sources::{SourceError, glyph};
use crate::{Outline, Part, Rect};
use glam::{DAffine2, DVec2};
use kinora_base::Gamma;
use skrifa::GlyphId;
use std::collections::BTreeSet;
use std::sync::Mutex;
use usvg::roxmltree::Node;
use usvg::{FontData, FontFamily, FontKey, FontResolver};

/// Starts the name by which simplified SVG asks for a face by its number.
const FACE: &str = "kinora-face-";
/// The pixels to an em of a glyph in colour: enough for 2160 lines, within bounds.
const PIXELS_PER_UNIT: f64 = 2.16;
const PIXELS_PER_EM: [f64; 2] = [128.0, 768.0];

pub(super) struct Resolver<'f, 'h>(pub Mutex<&'f mut Fonts<'h>>);

fn style(font: &usvg::Font) -> FontStyle {
    FontStyle {
        weight: font.weight(),
        is_italic: font.style() != usvg::FontStyle::Normal,
        width: font.stretch() as u16 + 1,
    }
}

fn data(face: &Face) -> FontData {
    FontData { data: face.bytes.clone(), index: face.index }
}

/// The attributes by which simplified SVG asks for a face in a style.
pub(super) fn font_attributes(Choice { face, style }: Choice) -> String {
    let slant = if style.is_italic { "italic" } else { "normal" };
    format!("font-family='{FACE}{face}' font-weight='{}' font-style='{slant}'", style.weight)
}

/// The SVG library neither thickens nor slants a face, so each glyph's key says what is still to be done to it.
fn key(fonts: &Fonts, Choice { face, style }: Choice) -> Option<FontKey> {
    let Synthesis { thickens, slants } = Synthesis::new(fonts.faces.get(face)?, style);
    Some(FontKey((face as u64) << 2 | u64::from(thickens) << 1 | u64::from(slants)))
}

fn face_of<'f>(fonts: &'f Fonts, FontKey(key): FontKey) -> Option<(&'f Face, Synthesis)> {
    Some((fonts.faces.get((key >> 2) as usize)?, Synthesis { thickens: key & 2 != 0, slants: key & 1 != 0 }))
}

impl FontResolver for Resolver<'_, '_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let name =
            |family: &FontFamily| if let FontFamily::Named(name) = family { name.clone() } else { family.to_string() };
        let names: Vec<_> = font.families().iter().map(name).collect();
        let numbered = names.first()?.strip_prefix(FACE).and_then(|number| number.parse().ok());
        let (mut fonts, style) = (self.0.lock().ok()?, style(font));
        let choice = numbered.map(|face| Choice { face, style }).or_else(|| fonts.first_of(&names, style))?;
        key(&fonts, choice)
    }

    fn select_fallback(&self, letter: char, font: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        let (mut fonts, style) = (self.0.lock().ok()?, style(font));
        let face = fonts.fallback_for(&letter.to_string(), style)?;
        key(&fonts, Choice { face, style })
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        face_of(*self.0.lock().ok()?, key).map(|(face, _)| data(face))
    }
}

/// Answers every request with one face.
struct OneFace(FontData);

impl FontResolver for OneFace {
    fn select_font(&self, _: &usvg::Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(self.0.clone())
    }
}

/// An emoji or the like as an image about its origin, in units of which `em` make an em. It is shown `size` high.
pub fn colour_glyph(face: &Face, letters: &str, em: f64, size: f64, working: Gamma) -> Result<Part, SourceError> {
    let text = format!("<svg width='1' height='1'><text font-size='{em}'>{}</text></svg>", escaped(letters));
    let tree = super::convert(&text, &OneFace(data(face)))?;
    let upright = DAffine2::from_scale(DVec2::new(1.0, -1.0));
    let bounds = tree.root().layer_bounding_box();
    let bounds = bounds.ok_or_else(|| glyph::unreadable("its colour glyphs are in a format that is not read"))?;
    let Rect { min, max } = mapped(bounds.to_rect(), upright).grown(em / 50.0);
    let window = Rect { min: min.max(DVec2::splat(-4.0 * em)), max: max.min(DVec2::splat(4.0 * em)) };
    let resolution = (size.abs() * PIXELS_PER_UNIT).clamp(PIXELS_PER_EM[0], PIXELS_PER_EM[1]) / em;
    let image = Piece::Whole(&tree).image(upright, window, resolution, working).ok().flatten();
    Ok(Part { glyph: letters.chars().next(), ..image.unwrap_or_default() })
}

/// Warns of the letters that no font has, and of lines that may be shaped wrongly. Those are the ones that
/// [`spans`](super::spans) leaves to the SVG library.
pub(super) fn check(tree: &usvg::Tree, fonts: &mut Fonts) {
    let (mut missing, mut mixed, mut has_small_capitals) = (BTreeSet::new(), None, false);
    // The SVG library shapes all of a line by its first script.
    let is_mixed = |line: &&str| {
        line.contains(is_indic) && line.chars().find(|it| it.is_alphabetic()).is_some_and(|it| !is_indic(it))
    };
    visit_texts(tree.root(), &mut |text| {
        let glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
        missing.extend(glyphs.filter(|glyph| glyph.id.0 == 0).filter_map(|glyph| glyph.text.chars().next()));
        has_small_capitals |= text.chunks().iter().flat_map(usvg::TextChunk::spans).any(usvg::TextSpan::small_caps);
        mixed =
            mixed.take().or_else(|| text.chunks().iter().map(usvg::TextChunk::text).find(is_mixed).map(String::from));
    });
    let (unmixed, missing): (Vec<_>, Vec<_>) =
        missing.into_iter().partition(|&letter| fonts.fallback(&[letter], FontStyle::default(), false).is_some());
    if let Some(letter) = unmixed.first() {
        fonts.host.warn(format!("{letter:?} needs another font than the rest of its line: give it its own <text>"));
    }
    if let Some(&first) = missing.first() {
        let others =
            if missing.len() > 1 { format!(", or {} more of its letters", missing.len() - 1) } else { String::new() };
        fonts.host.warn(format!("no installed font has {first:?} (U+{:04X}){others}", u32::from(first)));
    }
    if has_small_capitals {
        fonts.host.warn("small capitals are drawn as lower case unless their font has them".into());
    }
    if let Some(line) = mixed {
        fonts.host.warn(format!("the letters of `{line}` may be joined wrongly: give each script its own <text>"));
    }
}

fn visit_texts(group: &usvg::Group, visit: &mut dyn FnMut(&usvg::Text)) {
    for child in group.children() {
        match child {
            usvg::Node::Text(text) => visit(text),
            usvg::Node::Group(inner) => kinora_base::with_stack(|| visit_texts(inner, visit)),
            _ => {}
        }
        child.subroots(|root| kinora_base::with_stack(|| visit_texts(root, visit)));
    }
}

/// Whether a group holds letters that are to be thickened or slanted.
pub(super) fn has_synthesis(group: &usvg::Group, fonts: &Fonts) -> bool {
    let mut found = false;
    visit_texts(group, &mut |text| found |= outlined_glyphs(text, fonts).iter().any(OutlinedGlyph::is_synthesised));
    found
}

/// A glyph of a text, which has outlines.
pub(super) struct OutlinedGlyph {
    pub letter: Option<char>,
    pub outline_count: usize,
    /// Its font, and the map from that font's units, if it is to be thickened or slanted.
    synthesis: Option<(FontKey, DAffine2)>,
}

impl OutlinedGlyph {
    pub fn is_synthesised(&self) -> bool {
        self.synthesis.is_some()
    }

    /// Its outlines in the style that was asked for, given those that the SVG library drew.
    pub fn styled(&self, outlines: &[Outline], fonts: &Fonts) -> Vec<Outline> {
        let restyled = |(key, placement): (FontKey, DAffine2)| {
            let ((face, synthesis), placement) = (face_of(fonts, key)?, kurbo::Affine::new(placement.to_cols_array()));
            let path: kurbo::BezPath = outlines.iter().flat_map(Outline::to_path).collect();
            let upright = Some(placement.inverse() * path).filter(kurbo::BezPath::is_finite)?;
            Some(Outline::from_path(placement * synthesis.apply(upright, face)))
        };
        self.synthesis.and_then(restyled).unwrap_or_else(|| outlines.into())
    }
}

/// The glyphs are in the order drawn.
pub(super) fn outlined_glyphs(text: &usvg::Text, fonts: &Fonts) -> Vec<OutlinedGlyph> {
    let outlined = |glyph: &usvg::layout::PositionedGlyph| {
        let (face, synthesis) = face_of(fonts, glyph.font)?;
        if face.has_colour && glyph::is_in_colour(face, glyph.id.0) {
            return None;
        }
        let outline_count = glyph::outlines(&face.tables().ok()?, GlyphId::new(glyph.id.0)).ok()?.0.len();
        let synthesis = (synthesis != Synthesis::default()).then(|| (glyph.font, affine(glyph.outline_transform())));
        (outline_count > 0).then(|| OutlinedGlyph { letter: glyph.text.chars().next(), outline_count, synthesis })
    };
    text.layouted().iter().flat_map(|span| &span.positioned_glyphs).filter_map(outlined).collect()
}

/// Writes what stands within a `text`, or within a span or a link.
pub(super) fn write_contents<'a>(
    simplifier: &mut Simplifier<'a, '_, '_>,
    node: Node<'a, 'a>,
    own: &Computed<'a>,
) -> Result<(), SourceError> {
    for child in node.children() {
        match (child.text().filter(|_| child.is_text()), &mut simplifier.spans) {
            (Some(_), Some(spans)) => simplifier.out.extend(spans.remove(&child.id()).into_iter().flatten()),
            (None, Some(spans)) if !child.descendants().any(|inner| spans.contains_key(&inner.id())) => {}
            // The SVG library leaves a path at the end of the first span in it, so each span gets the path anew.
            (None, Some(spans)) if child.has_tag_name("textPath") => {
                let mut all = std::mem::take(spans);
                for leaf in child.descendants().map(|inner| inner.id()) {
                    for span in all.remove(&leaf).into_iter().flatten() {
                        simplifier.spans = Some([(leaf, vec![span])].into());
                        simplifier.element(child, own)?;
                    }
                }
            }
            (Some(text), None) => simplifier.out.push_str(&escaped(&own.typography.cased(text))),
            (None, _) => simplifier.element(child, own)?,
        }
    }
    Ok(())
}
