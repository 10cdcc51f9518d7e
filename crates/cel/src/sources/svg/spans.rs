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
use usvg::roxmltree::{Node, NodeId};

/// The attributes that place letters one by one.
pub(super) const PLACINGS: [&str; 5] = ["x", "y", "dx", "dy", "rotate"];

/// The spans to write in place of each text node.
pub(super) type Spans = HashMap<NodeId, String>;

/// A text node.
struct Leaf<'a> {
    id: NodeId,
    style: Computed<'a>,
    choice: Choice,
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
}

/// The scripts that the SVG library misshapes in a line that starts with another.
pub(super) fn is_indic(letter: char) -> bool {
    matches!(letter, '\u{900}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

impl<'a> Simplifier<'a, '_, '_> {
    /// `None` if the SVG library lays the text out rightly, or if it is upright, on a path or of a stated length.
    pub(super) fn placed_spans(&mut self, node: Node<'a, 'a>, own: &Computed<'a>) -> Option<Spans> {
        let is_rtl = own.typography.get("direction") == "rtl";
        let is_upright = ["tb", "vertical"].iter().any(|mode| own.typography.get("writing-mode").starts_with(mode));
        let is_ascii = node.descendants().all(|inner| inner.text().is_none_or(str::is_ascii));
        if self.notes.is_muted || is_upright || (is_ascii && !is_rtl) {
            return None;
        }
        let mut text = Text::default();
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
        (is_rtl || choices.into_iter().any(is_mixed)).then(|| text.spans(fonts, is_rtl))?
    }

    fn add_letters(&mut self, node: Node<'a, 'a>, own: &Computed<'a>, text: &mut Text<'a>) -> Option<()> {
        if node.has_tag_name("textPath") || node.has_attribute("textLength") {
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
                text.leaves.push(Leaf { id: child.id(), style: own.clone(), choice });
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
    fn spans(&self, fonts: &mut Fonts, is_rtl: bool) -> Option<Spans> {
        let (mut spans, mut pen) = (Spans::new(), DVec2::ZERO);
        // A letter with a place of its own starts a chunk, which is ordered and anchored by itself.
        for chunk in self.letters.chunk_by(|_, next| next.placing[..2] == [None; 2]) {
            pen = DVec2::new(chunk[0].placing[0].unwrap_or(pen.x), chunk[0].placing[1].unwrap_or(pen.y));
            let line: String = chunk.iter().map(|letter| letter.letter).collect();
            let levels = ParagraphBidiInfo::new(&line, Some(if is_rtl { Level::rtl() } else { Level::ltr() }))
                .reordered_levels_per_char(0..line.len());
            let leveled: Vec<_> = chunk.iter().zip(levels).collect();
            let is_joined = |(a, before): &(&Letter, Level), (b, level): &(&Letter, Level)| {
                let is_moved = b.placing.iter().chain(&a.placing[4..]).flatten().any(|&value| value != 0.0);
                a.leaf == b.leaf && before == level && !is_moved
            };
            let pieces: Vec<_> = leveled.chunk_by(is_joined).collect();
            let mut heights = Vec::new();
            for piece in &pieces {
                pen.y += piece[0].0.placing[3].unwrap_or(0.0);
                heights.push(pen.y);
            }
            let (mut placed, mut width) = (Vec::new(), 0.0);
            let levels: Vec<_> = pieces.iter().map(|piece| piece[0].1).collect();
            for number in ParagraphBidiInfo::reorder_visual(&levels) {
                let (Letter { leaf, placing, .. }, level) = pieces[number][0];
                let Leaf { id, style, choice } = &self.leaves[*leaf];
                let text: String = pieces[number].iter().map(|(letter, _)| letter.letter).collect();
                *if number == 0 { &mut pen.x } else { &mut width } += placing[2].unwrap_or(0.0);
                for run in fonts.shape_one_way(&text, *choice, level.is_rtl()).ok()? {
                    let font = font_attributes(Choice { face: run.face, ..*choice });
                    let (y, turn) = (heights[number], placing[4].unwrap_or(0.0));
                    placed.push((*id, width, format!("y='{y}' rotate='{turn}' {font}>{}", escaped(&run.isolated()))));
                    width += fonts.spaced_width(&run, style.basis.em, style.typography.spacing());
                }
            }
            let before = match self.leaves[chunk[0].leaf].style.typography.get("text-anchor") {
                "middle" => 0.5,
                anchor => f64::from((anchor == "end") != is_rtl),
            };
            for (id, offset, rest) in placed {
                let x = pen.x - before * width + offset;
                *spans.entry(id).or_default() += &format!("<tspan text-anchor='start' x='{x}' {rest}</tspan>");
            }
            pen.x += (1.0 - before) * width;
        }
        Some(spans)
    }
}
