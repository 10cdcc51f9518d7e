//! Live text, which the SVG library lays out in the fonts that it is given here.

use super::cascade::Computed;
use super::pixels::{Piece, mapped};
use super::simplify::Simplifier;
use super::xml::escaped;
use crate::sources::fonts::{Face, FontStyle, Fonts};
use crate::sources::{SourceError, glyph};
use crate::{Part, Rect};
use glam::{DAffine2, DVec2};
use kinora_base::Gamma;
use skrifa::GlyphId;
use std::collections::BTreeSet;
use std::sync::Mutex;
use usvg::roxmltree::Node;
use usvg::{FontData, FontFamily, FontKey, FontResolver};

/// Starts the name by which simplified SVG asks for a face by its number.
pub(super) const FACE: &str = "kinora-face-";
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

impl FontResolver for Resolver<'_, '_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let name =
            |family: &FontFamily| if let FontFamily::Named(name) = family { name.clone() } else { family.to_string() };
        let names: Vec<_> = font.families().iter().map(name).collect();
        let numbered = names.first()?.strip_prefix(FACE).and_then(|number| number.parse().ok());
        numbered.or_else(|| Some(self.0.lock().ok()?.first_of(&names, style(font))?.face as u64)).map(FontKey)
    }

    fn select_fallback(&self, letter: char, font: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(self.0.lock().ok()?.fallback_for(&letter.to_string(), style(font))? as u64))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.0.lock().ok()?.faces.get(key.0 as usize).map(data)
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

/// Warns of the letters that no font has, and of lines that may be shaped wrongly.
pub(super) fn check(tree: &usvg::Tree, fonts: &mut Fonts) {
    let (mut missing, mut mixed) = (BTreeSet::new(), None);
    let is_indic = |letter: char| matches!(letter, '\u{900}'..='\u{109f}' | '\u{1780}'..='\u{17ff}');
    // The SVG library shapes all of a line by its first script.
    let is_mixed = |line: &&str| {
        line.contains(is_indic) && line.chars().find(|it| it.is_alphabetic()).is_some_and(|it| !is_indic(it))
    };
    visit_texts(tree.root(), &mut |text| {
        let glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
        missing.extend(glyphs.filter(|glyph| glyph.id.0 == 0).filter_map(|glyph| glyph.text.chars().next()));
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

/// Each glyph of a text that has outlines, in the order drawn: its character, and how many outlines it has.
pub(super) fn outlined_glyphs(text: &usvg::Text, fonts: &Fonts) -> Vec<(Option<char>, usize)> {
    let mut glyphs = Vec::new();
    for glyph in text.layouted().iter().flat_map(|span| &span.positioned_glyphs) {
        let letter = glyph.text.chars().next();
        let face = fonts.faces.get(glyph.font.0 as usize);
        let face = face.filter(|face| !face.has_colour || !glyph::is_in_colour(face, glyph.id.0));
        let outlines = face.and_then(|face| glyph::outlines(&face.tables().ok()?, GlyphId::new(glyph.id.0)).ok());
        glyphs.extend(outlines.map(|(outlines, _)| (letter, outlines.len())).filter(|&(_, count)| count > 0));
    }
    glyphs
}

/// Writes what stands within a `text`, or within a span or a link.
pub(super) fn write_contents<'a>(
    simplifier: &mut Simplifier<'a, '_, '_>,
    node: Node<'a, 'a>,
    own: &Computed<'a>,
) -> Result<(), SourceError> {
    for child in node.children() {
        match child.text().filter(|_| child.is_text()).map(|text| own.typography.cased(text)) {
            Some(text) if write_runs(simplifier, child, own, &text).is_some() => {}
            Some(text) => simplifier.out.push_str(&escaped(&text)),
            None => simplifier.element(child, own)?,
        }
    }
    Ok(())
}

/// The SVG library mixes fonts only where each gives equally many glyphs. So a plain line that needs several is written
/// as a span for each, in its place. `None` if the text is no such line.
fn write_runs(simplifier: &mut Simplifier, node: Node, own: &Computed, text: &str) -> Option<()> {
    let typography = &own.typography;
    let is_spaced = own.basis.length(typography.get("letter-spacing"), 0.0).is_some_and(|gap| gap != 0.0);
    let is_upright = ["tb", "vertical"].iter().any(|mode| typography.get("writing-mode").starts_with(mode));
    if text.is_ascii() || is_spaced || is_upright || simplifier.notes.is_muted {
        return None;
    }
    let is_alone = |node: &Node| !node.has_siblings();
    let holders = node.ancestors().take_while(is_alone).filter_map(|inner| inner.parent_element());
    let is_plain = |holder: &Node| {
        ["text", "tspan"].contains(&holder.tag_name().name())
            && !["dx", "rotate", "textLength"].iter().any(|&name| holder.has_attribute(name))
    };
    let x = own
        .basis
        .length(holders.take_while(is_plain).find_map(|holder| holder.attribute("x"))?, own.basis.viewport.x)?;
    let line = match typography.keeps_spaces() {
        true => text.replace(['\n', '\r', '\t'], " "),
        false => text.split_ascii_whitespace().collect::<Vec<_>>().join(" "),
    };
    let fonts = &mut simplifier.context.fonts;
    let choice = fonts.first_of(&typography.families(), typography.style)?;
    let runs = fonts.shape(&line, choice).ok().filter(|runs| runs.iter().any(|run| run.face != choice.face))?;
    let widths: Vec<_> = runs.iter().map(|run| fonts.width(run) * own.basis.em).collect();
    let share = match typography.get("text-anchor") {
        "middle" => 0.5,
        "end" => 1.0,
        _ => 0.0,
    };
    let mut x = x - share * widths.iter().sum::<f64>();
    for (run, width) in runs.iter().zip(widths) {
        let (face, text) = (run.face, escaped(run.text));
        simplifier.out += &format!(
            "<tspan x='{x}' text-anchor='start' font-family='{FACE}{face}' xml:space='preserve'>{text}</tspan>"
        );
        x += width;
    }
    Some(())
}
