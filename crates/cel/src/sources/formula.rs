//! Formulas in TeX's notation, which RaTeX lays out in KaTeX's fonts. Each glyph and each rule is a part.

use super::{Lettering, glyph};
use crate::{Colour, Drawing, FillRule, Outline, Paint, Part, Rect, Stroke};
use glam::{DAffine2, DVec2};
use kinora_base::{Gamma, Rgb};
use kurbo::PathEl;
use ratex_font::FontId;
use ratex_layout::{FallbackGlyphMetrics, LayoutOptions};
use ratex_types::color::Color;
use ratex_types::display_item::{DisplayItem, DisplayList};
use ratex_types::path_command::PathCommand;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use std::ops::Range;

/// The baseline lies this many ems below a formula's place, as that of a line of text does.
const BASELINE: f64 = 0.36;
/// The width of the lines that cancel a term, in ems.
const LINE_WIDTH: f64 = 0.046;
/// A dashed rule's dashes and gaps are this many times as long as it is thick.
const DASH: f64 = 4.0;
const MAX_DASHES: f64 = 1000.0;
const MAX_BYTES: usize = 100_000;
/// The colour of what no `\color` has painted. No formula can name it.
const UNPAINTED: Color = Color::new(-1.0, -1.0, -1.0, 1.0);
/// The character that stretched signs go by, so that a morph takes each to another of its kind.
const STRETCHED: char = '⎰';

/// Why a formula cannot be set.
#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
pub struct FormulaError {
    /// What is wrong.
    pub problem: String,
    /// The bytes of the formula that are at fault, if they are known.
    pub bytes: Option<Range<usize>>,
}

impl FormulaError {
    fn new(problem: impl ToString) -> Self {
        Self { problem: problem.to_string(), bytes: None }
    }
}

/// Sets a formula in display style. `working` is the space that its colours are converted to.
pub fn formula(tex: &str, lettering: &Lettering, working: Gamma) -> Result<Drawing, FormulaError> {
    let list = kinora_base::with_stack(|| lay_out(tex))?;
    let (mut drawing, mut digits) = (Drawing::default(), Rect::default());
    for item in &list.items {
        digits = digits.union(room_for_digit(item));
        let part = part(item, working).map_err(|letter| FormulaError {
            problem: format!("the fonts of formulas have no {letter:?} (U+{:04X})", u32::from(letter)),
            bytes: tex.find(letter).map(|start| start..start + letter.len_utf8()),
        })?;
        if !part.outlines.is_empty() {
            drawing.parts.push(part);
        }
    }
    let corner = DVec2::new(-list.width * lettering.align, list.height - BASELINE);
    let [x_axis, y_axis, corner] = [DVec2::X, DVec2::NEG_Y, corner].map(|vector| vector * lettering.size);
    let to_plane = DAffine2::from_cols(x_axis, y_axis, lettering.at + corner);
    drawing.transform(&to_plane);
    if !drawing.outlines().flat_map(|outline| &outline.points).all(|point| point.is_finite()) {
        return Err(FormulaError::new("a length in it is infinite or undefined"));
    }
    Ok(Drawing { rest: drawing.bounds().union(digits.transformed(&to_plane)), ..drawing })
}

/// The box that any digit would fit in, if the item is one. With it, a formula's box at rest stays put while it counts.
fn room_for_digit(item: &DisplayItem) -> Rect {
    let DisplayItem::GlyphPath { x, y, scale, ref font, char_code: 0x30..=0x39, .. } = *item else {
        return Rect::default();
    };
    let hulls = ('0'..='9').filter_map(|digit| Some(Glyph::named(font, digit)?.hull));
    Rect::around(hulls.flat_map(|hull| hull.corners()).map(|at| DVec2::new(x + at.x * scale, y - at.y * scale)))
}

/// Lists what is to be drawn, in ems from the formula's upper left corner with y down.
fn lay_out(tex: &str) -> Result<DisplayList, FormulaError> {
    if tex.len() > MAX_BYTES {
        return Err(FormulaError::new(format_args!("it has {} bytes, and may have {MAX_BYTES}", tex.len())));
    }
    let mut nodes = Vec::new();
    for (body, is_words) in stretches(tex) {
        let source = if is_words { as_text(&tex[body.clone()]) } else { tex[body.clone()].into() };
        nodes.extend(ratex_parser::Parser::new(&source).parse().map_err(|error| {
            let bytes = error.loc.filter(|_| !is_words).map(|place| body.start + place.start..body.start + place.end);
            FormulaError { problem: error.message, bytes: bytes.filter(|bytes| tex.get(bytes.clone()).is_some()) }
        })?);
    }
    let metrics = tex.chars().filter(|letter| !letter.is_ascii()).filter_map(|letter| {
        let Glyph { hull, advance, .. } = Glyph::fallback(letter)?;
        Some((
            letter,
            FallbackGlyphMetrics { width: advance, height: hull.max.y.max(0.0), depth: -hull.min.y.min(0.0) },
        ))
    });
    let options = LayoutOptions::default().with_color(UNPAINTED);
    let tree = ratex_layout::layout_with_fallback_metrics(&nodes, &options, std::sync::Arc::new(metrics.collect()));
    ratex_layout::validate_layout(&tree).map_err(FormulaError::new)?;
    Ok(ratex_layout::to_display_list(&tree))
}

/// Cuts a string into formulas and the words around them, and says which are words. Without `$`, it is all one formula.
fn stretches(tex: &str) -> Vec<(Range<usize>, bool)> {
    let (start, trimmed) = (tex.len() - tex.trim_start().len(), tex.trim());
    let within = |(open, close): (&str, &str)| trimmed.strip_prefix(open)?.strip_suffix(close);
    if let Some(body) = [("$$", "$$"), (r"\[", r"\]"), (r"\(", r"\)")].into_iter().find_map(within) {
        return vec![(start + 2..start + 2 + body.len(), false)];
    }
    // A `$` within braces is that of a `\text`, and the parser's to read.
    let (mut signs, mut depth, mut bytes) = (Vec::new(), 0, tex.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'{' => depth += 1,
            b'}' => depth -= 1,
            b'$' if depth == 0 => signs.push(at),
            _ => {}
        }
    }
    if signs.is_empty() || signs.len() % 2 == 1 {
        return vec![(0..tex.len(), false)];
    }
    let starts = [start].into_iter().chain(signs.iter().map(|sign| sign + 1));
    let ranges = starts.zip(signs.iter().copied().chain([start + trimmed.len()])).map(|(start, end)| start..end);
    ranges.zip([true, false].into_iter().cycle()).filter(|(range, _)| !range.is_empty()).collect()
}

/// The TeX that shows words as they are. Only `\$` is an escape in them.
fn as_text(words: &str) -> String {
    let mut tex = String::from(r"\text{");
    for letter in words.replace(r"\$", "$").chars() {
        match letter {
            '\\' => tex.push_str(r"\textbackslash{}"),
            '^' => tex.push_str(r"\textasciicircum{}"),
            // The text font's own degree sign has wide margins.
            '°' => tex.push_str(r"${}^\circ$"),
            '~' => tex.push_str(r"\textasciitilde{}"),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => tex.extend(['\\', letter]),
            _ => tex.push(letter),
        }
    }
    tex + "}"
}

/// A character of a font, in ems with y up.
struct Glyph {
    outlines: Vec<Outline>,
    hull: Rect,
    advance: f64,
}

impl Glyph {
    fn of(font: &[u8], letter: char) -> Option<Self> {
        let font = FontRef::new(font).ok()?;
        let (id, size, location) = (font.charmap().map(letter)?, Size::unscaled(), LocationRef::default());
        let em = f64::from(font.metrics(size, location).units_per_em);
        let ((mut outlines, hull), to_ems) = (glyph::outlines(&font, id).ok()?, DAffine2::from_scale(DVec2::ONE / em));
        outlines.iter_mut().for_each(|outline| outline.transform(&to_ems));
        let advance = f64::from(font.glyph_metrics(size, location).advance_width(id)?) / em;
        Some(Self { outlines, hull: hull.transformed(&to_ems), advance })
    }

    /// A character that KaTeX's fonts lack, such as a Cyrillic letter.
    fn fallback(letter: char) -> Option<Self> {
        Self::of(dejavu::serif::regular(), letter).or_else(|| Self::of(dejavu::sans::regular(), letter))
    }

    /// A character of the font that the layout has named, or else of the nearest that has it.
    fn named(font: &str, letter: char) -> Option<Self> {
        let of_katex = |font: &str| {
            let slot = ratex_font::katex_ttf_glyph_char(FontId::parse(font)?, letter.into());
            Self::of(&ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{font}.ttf"))?, slot)
        };
        of_katex(font).or_else(|| of_katex("Main-Regular")).or_else(|| Self::fallback(letter))
    }
}

/// Draws an item, or returns the character that no font has.
fn part(item: &DisplayItem, working: Gamma) -> Result<Part, char> {
    let paint = |colour: Color| match colour {
        Color { r, g, b, a } if colour != UNPAINTED => {
            Paint::Colour(Colour { rgb: Rgb::new(r, g, b), alpha: a }.converted(Gamma::Srgb, working))
        }
        _ => Paint::Plain,
    };
    let filled = |outlines, letter, colour| Part {
        rule: FillRule::NonZero,
        glyph: Some(letter),
        fill: Some(paint(colour)),
        ..Part::plain(outlines)
    };
    let rectangle = |x: f64, y: f64, width: f64, height: f64| {
        Outline::polygon(Rect::around([DVec2::new(x, y), DVec2::new(x + width, y + height)]).corners().into())
    };
    Ok(match *item {
        DisplayItem::GlyphPath { x, y, scale, ref font, char_code, color } => {
            let letter = char::from_u32(char_code).unwrap_or(char::REPLACEMENT_CHARACTER);
            let mut outlines = Glyph::named(font, letter).ok_or(letter)?.outlines;
            let place = |at: DVec2| DVec2::new(x + at.x * scale, y - at.y * scale);
            outlines.iter_mut().for_each(|outline| outline.move_points(place));
            filled(outlines, letter, color)
        }
        DisplayItem::Line { x, y, width, thickness, color, dashed } => {
            let count = if dashed { (width / (2.0 * DASH * thickness)).ceil().clamp(1.0, MAX_DASHES) } else { 1.0 };
            let dash = width / (2.0 * count - 1.0);
            let piece = |index| rectangle(x + 2.0 * dash * f64::from(index), y - thickness / 2.0, dash, thickness);
            filled((0..count as u32).map(piece).collect(), Part::RULE, color)
        }
        DisplayItem::Rect { x, y, width, height, color } => {
            filled(vec![rectangle(x, y, width, height)], Part::RULE, color)
        }
        DisplayItem::Path { x, y, ref commands, fill, color } => {
            let mut outlines = Outline::from_path(commands.iter().map(path_element));
            outlines.iter_mut().for_each(|outline| outline.move_points(|at| at + DVec2::new(x, y)));
            if !fill {
                // As an area, a line takes the formula's `fill`.
                let pen = Stroke::round(Paint::Plain, LINE_WIDTH);
                outlines = outlines.iter().flat_map(|outline| pen.area(outline, LINE_WIDTH / 100.0)).collect();
            }
            filled(outlines, STRETCHED, color)
        }
    })
}

fn path_element(command: &PathCommand) -> PathEl {
    match *command {
        PathCommand::MoveTo { x, y } => PathEl::MoveTo((x, y).into()),
        PathCommand::LineTo { x, y } => PathEl::LineTo((x, y).into()),
        PathCommand::QuadTo { x1, y1, x, y } => PathEl::QuadTo((x1, y1).into(), (x, y).into()),
        PathCommand::CubicTo { x1, y1, x2, y2, x, y } => {
            PathEl::CurveTo((x1, y1).into(), (x2, y2).into(), (x, y).into())
        }
        PathCommand::Close => PathEl::ClosePath,
    }
}
