//! Places the spans of a `text` that mixes fonts, scripts or directions.
//!
//! The SVG library shapes all of a line in the font of each of its spans, and merges the results. That goes wrong as soon
//! as one of those fonts lacks a letter of the line. So such a text is cut into runs of one font, each with its own place.

use super::cascade::Computed;
use super::notes::Notes;
use super::simplify::Simplifier;
use super::text::font_attributes;
use super::values::words;
use super::xml::escaped;
use crate::sources::fonts::{Choice, Fonts};
use glam::DVec2;
use std::collections::HashMap;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;
use usvg::roxmltree::{Node, NodeId};

/// The attributes that place letters one by one.
pub(super) const PLACINGS: [&str; 5] = ["x", "y", "dx", "dy", "rotate"];

/// The spans to write in place of each text node.
pub(super) type Spans = HashMap<NodeId, Vec<String>>;

/// A text node.
struct Leaf<'a> {
    id: NodeId,
    style: Computed<'a>,
    choice: Choice,
    /// The `textPath` that it lies in.
    path: Option<NodeId>,
}

struct Letter {
    letter: char,
    leaf: usize,
    /// Its values of the `PLACINGS`.
    placing: [Option<f64>; 5],
}

#[derive(Default)]
struct Text<'a> {
    leaves: Vec<Leaf<'a>>,
    letters: Vec<Letter>,
    is_rtl: bool,
    /// The axis along which its lines run: 1 if it is upright, and otherwise 0.
    axis: usize,
    length: Option<StatedLength>,
}

/// A text's `textLength`.
#[derive(Clone, Copy)]
struct StatedLength {
    length: f64,
    /// Whether the letters are stretched, and not only the gaps between them.
    stretches: bool,
}

/// Letters of one font and one direction, placed in their line.
struct PlacedRun {
    leaf: NodeId,
    start: f64,
    width: f64,
    letter_count: usize,
    /// The end of its span: the attributes that do not depend on its start or width, and the letters.
    rest: String,
}

impl StatedLength {
    /// Spreads the runs of a line, which is now `width` long.
    fn apply(self, runs: &mut [PlacedRun], width: f64) {
        let gaps = runs.iter().map(|run| run.letter_count).sum::<usize>().saturating_sub(1);
        let (factor, gap, adjust) = match self.stretches {
            true => (self.length / width, 0.0, "spacingAndGlyphs"),
            false => (1.0, (self.length - width) / gaps.max(1) as f64, "spacing"),
        };
        let mut letters_before = 0.0;
        for run in runs {
            run.start = run.start * factor + gap * letters_before;
            run.width = run.width * factor + gap * (run.letter_count as f64 - 1.0);
            run.rest = format!("textLength='{}' lengthAdjust='{adjust}' {}", run.width, run.rest);
            letters_before += run.letter_count as f64;
        }
    }
}

/// The scripts that the SVG library misshapes in a line that starts with another.
pub(super) fn is_indic(letter: char) -> bool {
    matches!(letter, '\u{900}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

impl<'a> Simplifier<'a, '_, '_> {
    /// `None` if the SVG library lays the text out rightly, or if only a part of it has a path or a stated length.
    pub(super) fn placed_spans(&mut self, node: Node<'a, 'a>, own: &Computed<'a>) -> Option<Spans> {
        let is_rtl = own.typography.get("direction") == "rtl";
        let is_upright = ["tb", "vertical"].iter().any(|mode| own.typography.get("writing-mode").starts_with(mode));
        let is_ascii = node.descendants().all(|inner| inner.text().is_none_or(str::is_ascii));
        if self.notes.is_muted || (is_ascii && !is_rtl) {
            return None;
        }
        let axis = usize::from(is_upright);
        let length = node.attribute("textLength").and_then(|it| own.basis.length(it, own.basis.viewport[axis]));
        let stretches = node.attribute("lengthAdjust") == Some("spacingAndGlyphs");
        let length = length.filter(|&length| length > 0.0).map(|length| StatedLength { length, stretches });
        let mut text = Text { is_rtl, axis, length, ..Text::default() };
        self.add_letters(node, own, &mut text)?;
        text.letters.pop_if(|last| last.letter == ' ' && !text.leaves[last.leaf].style.typography.keeps_spaces());
        let (fonts, all) = (&mut self.context.fonts, text.letters.iter().map(|it| it.letter).collect::<String>());
        let mut choices: Vec<_> = text.leaves.iter().map(|leaf| leaf.choice).collect();
        choices.sort_by_key(|choice| choice.face);
        choices.dedup_by_key(|choice| choice.face);
        let is_mixed = |choice: Choice| {
            let runs = fonts.shape(&all, choice).unwrap_or_default();
            runs.iter().any(|run| run.face != choice.face) || (runs.len() > 1 && all.contains(is_indic))
        };
        (is_rtl || choices.into_iter().any(is_mixed)).then(|| text.spans(fonts))?
    }

    fn add_letters(&mut self, node: Node<'a, 'a>, own: &Computed<'a>, text: &mut Text<'a>) -> Option<()> {
        if !node.has_tag_name("text") && node.has_attribute("textLength") {
            return None;
        }
        let (first, typography) = (text.letters.len(), &own.typography);
        for child in node.children() {
            if let Some(words) = child.text().filter(|_| child.is_text()) {
                let choice = self.context.fonts.first_of(&typography.families(), typography.style)?;
                for letter in typography.cased(words).chars().map(|it| if it.is_ascii_whitespace() { ' ' } else { it })
                {
                    if letter != ' '
                        || typography.keeps_spaces()
                        || text.letters.last().is_some_and(|it| it.letter != ' ')
                    {
                        text.letters.push(Letter { letter, leaf: text.leaves.len(), placing: [None; 5] });
                    }
                }
                let path = node.ancestors().find(|outer| outer.has_tag_name("textPath")).map(|path| path.id());
                text.leaves.push(Leaf { id: child.id(), style: own.clone(), choice, path });
            } else if ["tspan", "a", "textPath"].contains(&child.tag_name().name()) {
                let inner = own.child(child, &[], self.rules, &mut Notes::default());
                if inner.get("display") != Some("none") {
                    kinora_base::with_stack(|| self.add_letters(child, &inner, text))?;
                }
            }
        }
        for (kind, name) in PLACINGS.into_iter().enumerate() {
            let list = words(node.attribute(name).unwrap_or_default());
            // The last angle holds for all further letters.
            let rest = list.last().filter(|_| name == "rotate").into_iter().cycle();
            for (letter, value) in text.letters[first..].iter_mut().zip(list.iter().chain(rest)) {
                letter.placing[kind] = letter.placing[kind].or(own.basis.length(value, own.basis.viewport[kind % 2]));
            }
        }
        Some(())
    }
}

impl Text<'_> {
    fn spans(&self, fonts: &mut Fonts) -> Option<Spans> {
        let path = self.leaves[self.letters.first()?.leaf].path;
        // A letter with a place of its own starts a chunk, which is ordered and anchored by itself.
        let chunks = Vec::from_iter(self.letters.chunk_by(|_, next| next.placing[..2] == [None; 2]));
        if self.letters.iter().any(|letter| self.leaves[letter.leaf].path != path)
            || (self.length.is_some() && chunks.len() > 1)
        {
            return None;
        }
        // The pen's x runs along the line and its y across it. On a path, they are measured along it and from it.
        let (mut spans, mut pen, along) = (Spans::new(), DVec2::ZERO, PLACINGS[self.axis]);
        for chunk in chunks {
            let [start, height] = [self.axis, 1 - self.axis].map(|axis| chunk[0].placing[axis]);
            pen = DVec2::new(start.unwrap_or(pen.x), height.filter(|_| path.is_none()).unwrap_or(pen.y));
            let (mut runs, mut width) = self.runs(chunk, &mut pen, fonts)?;
            if let Some(stated) = self.length.filter(|_| width > 0.0) {
                stated.apply(&mut runs, width);
                width = stated.length;
            }
            let before = match self.leaves[chunk[0].leaf].style.typography.get("text-anchor") {
                "middle" => 0.5,
                anchor => f64::from((anchor == "end") != self.is_rtl),
            };
            for PlacedRun { leaf, start, rest, .. } in runs {
                let place = pen.x - before * width + start;
                let span = format!("<tspan text-anchor='start' {along}='{place}' {rest}</tspan>");
                spans.entry(leaf).or_default().push(span);
            }
            pen.x += (1.0 - before) * width;
        }
        Some(spans)
    }

    /// Returns the runs of a chunk in the order in which they are seen, and its width. The pen follows its shifts.
    fn runs(&self, chunk: &[Letter], pen: &mut DVec2, fonts: &mut Fonts) -> Option<(Vec<PlacedRun>, f64)> {
        let line: String = chunk.iter().map(|letter| letter.letter).collect();
        let levels = ParagraphBidiInfo::new(&line, Some(if self.is_rtl { Level::rtl() } else { Level::ltr() }))
            .reordered_levels_per_char(0..line.len());
        let leveled: Vec<_> = chunk.iter().zip(levels).collect();
        let is_joined = |(a, before): &(&Letter, Level), (b, level): &(&Letter, Level)| {
            let is_moved = b.placing.iter().chain(&a.placing[4..]).flatten().any(|&value| value != 0.0);
            a.leaf == b.leaf && before == level && !is_moved
        };
        let pieces: Vec<_> = leveled.chunk_by(is_joined).collect();
        let mut heights = Vec::new();
        for piece in &pieces {
            pen.y += piece[0].0.placing[3 - self.axis].unwrap_or(0.0);
            heights.push(pen.y);
        }
        let (mut runs, mut width) = (Vec::new(), 0.0);
        let levels: Vec<_> = pieces.iter().map(|piece| piece[0].1).collect();
        for number in ParagraphBidiInfo::reorder_visual(&levels) {
            let (Letter { leaf, placing, .. }, level) = pieces[number][0];
            let Leaf { id, style, choice, path } = &self.leaves[*leaf];
            let text: String = pieces[number].iter().map(|(letter, _)| letter.letter).collect();
            *if number == 0 { &mut pen.x } else { &mut width } += placing[2 + self.axis].unwrap_or(0.0);
            let across = if path.is_some() { "dy" } else { PLACINGS[1 - self.axis] };
            for run in fonts.shape_one_way(&text, *choice, level.is_rtl()).ok()? {
                let font = font_attributes(Choice { face: run.face, ..*choice });
                let (height, turn) = (heights[number], placing[4].unwrap_or(0.0));
                let rest = format!("{across}='{height}' rotate='{turn}' {font}>{}", escaped(&run.isolated()));
                let own_width = fonts.spaced_width(&run, style.basis.em, style.typography.spacing());
                let letter_count = run.text.graphemes(true).count();
                runs.push(PlacedRun { leaf: *id, start: width, width: own_width, letter_count, rest });
                width += own_width;
            }
        }
        Some((runs, width))
    }
}
