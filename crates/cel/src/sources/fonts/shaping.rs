//! A line of text as runs of glyphs, each run of one direction, script and face.

use super::{Choice, Face, FontStyle, Fonts};
use crate::sources::SourceError;
use crate::sources::glyph::unreadable;
use glam::DVec2;
use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont};
use skrifa::charmap::Charmap;
use skrifa::{MetadataProvider, Tag};
use unicode_segmentation::UnicodeSegmentation;

pub(in crate::sources) struct Run<'t> {
    pub text: &'t str,
    pub face: usize,
    is_rtl: bool,
    /// From left to right.
    pub glyphs: Vec<Glyph>,
}

/// Lengths are in the units of the run's face.
pub(in crate::sources) struct Glyph {
    /// 0 if no font has it.
    pub id: u32,
    /// Where its characters start in the run's text.
    pub cluster: usize,
    pub offset: DVec2,
    pub advance: f64,
}

/// Text that runs from right to left, with the marks that keep its ends so in a line that runs the other way.
pub(in crate::sources) fn marked_rtl(text: &str) -> String {
    let mark = |is_letter: bool| if is_letter { "" } else { "\u{200f}" };
    [mark(text.starts_with(char::is_alphabetic)), text, mark(text.ends_with(char::is_alphabetic))].concat()
}

impl Run<'_> {
    /// Its text, so that it runs the same way on a line of its own.
    pub fn isolated(&self) -> String {
        if self.is_rtl { marked_rtl(self.text) } else { self.text.into() }
    }
}

impl Face {
    /// The settings that give a style, for those axes that a variable font has.
    pub fn variations(&self, style: FontStyle) -> Vec<(Tag, f32)> {
        let mut wanted = vec![(Tag::new(b"wght"), f32::from(style.weight))];
        if style.is_italic {
            wanted.extend([(Tag::new(b"ital"), 1.0), (Tag::new(b"slnt"), -12.0)]);
        }
        wanted.retain(|&(tag, _)| self.tables().is_ok_and(|tables| tables.axes().get_by_tag(tag).is_some()));
        wanted
    }
}

/// Joiners, marks of direction, selectors of variants and tags steer shaping, and need no glyph.
fn is_invisible(letter: char) -> bool {
    matches!(u32::from(letter), 0xad | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0xfe00..=0xfe0f | 0xfeff | 0xe0000..)
}

/// Whether a grapheme is meant to be seen as a picture in colour.
fn is_emoji(grapheme: &str) -> bool {
    let asks_for_colour = |letter| matches!(letter, '\u{fe0f}' | '\u{1f1e6}'..='\u{1f1ff}' | '\u{1f300}'..='\u{1faff}');
    grapheme.contains(asks_for_colour) && !grapheme.contains('\u{fe0e}')
}

fn has_grapheme(map: &Charmap, grapheme: &str) -> bool {
    let codes = || grapheme.chars().filter(|&letter| !is_invisible(letter)).map(u32::from);
    let composed = || codes().skip(1).try_fold(codes().next()?, harfrust::unicode::compose);
    codes().all(|code| map.map(code).is_some()) || composed().is_some_and(|code| map.map(code).is_some())
}

impl Fonts<'_> {
    /// The runs of a line, from left to right. Letters that the chosen face lacks come from others.
    pub fn shape<'t>(&mut self, line: &'t str, choice: Choice) -> Result<Vec<Run<'t>>, SourceError> {
        let mut runs = Vec::new();
        if line.is_empty() {
            return Ok(runs);
        }
        let (levels, ranges) = unicode_bidi::ParagraphBidiInfo::new(line, self.base_level).visual_runs(0..line.len());
        for range in ranges {
            runs.extend(self.shape_one_way(&line[range.clone()], choice, levels[range.start].is_rtl())?);
        }
        Ok(runs)
    }

    /// The same for text that all runs in one direction.
    pub fn shape_one_way<'t>(
        &mut self,
        text: &'t str,
        choice: Choice,
        is_rtl: bool,
    ) -> Result<Vec<Run<'t>>, SourceError> {
        let (mut runs, direction) = (Vec::new(), if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
        for (text, face) in self.itemise(text, choice)? {
            runs.push(Run { text, face, is_rtl, glyphs: glyphs(&self.faces[face], choice.style, text, direction)? });
        }
        if is_rtl {
            runs.reverse();
        }
        Ok(runs)
    }

    /// The width of a run at a size, with some room added after each letter and after each space.
    pub fn spaced_width(&self, run: &Run, size: f64, [letters, words]: [f64; 2]) -> f64 {
        let ems = run.glyphs.iter().map(|glyph| glyph.advance).sum::<f64>() / self.faces[run.face].em();
        // The letters of scripts from Arabic to Gurmukhi are joined, and so are not spaced out.
        let is_spaced =
            |cluster: &&[Glyph]| !run.text[cluster[0].cluster..].starts_with(|it| matches!(it, '\u{600}'..='\u{a7f}'));
        let clusters = run.glyphs.chunk_by(|one, next| one.cluster == next.cluster).filter(is_spaced).count();
        ems * size + letters * clusters as f64 + words * run.text.matches([' ', '\u{a0}']).count() as f64
    }

    /// The face to take a grapheme from, if not from one that was chosen.
    pub fn fallback_for(&mut self, grapheme: &str, style: FontStyle) -> Option<usize> {
        let letters: Vec<_> = grapheme.chars().filter(|&letter| !is_invisible(letter)).collect();
        self.fallback(&letters, style, is_emoji(grapheme))
    }

    /// Cuts text into stretches of one script and face.
    fn itemise<'t>(&mut self, text: &'t str, choice: Choice) -> Result<Vec<(&'t str, usize)>, SourceError> {
        let Face { ref bytes, index, is_built_in, .. } = self.faces[choice.face];
        let bytes = bytes.clone();
        let map = skrifa::FontRef::from_index((*bytes).as_ref(), index).map_err(unreadable)?.charmap();
        let (mut items, mut start, mut face, mut script) = (Vec::new(), 0, choice.face, None);
        for (at, grapheme) in text.grapheme_indices(true) {
            // DejaVu has a few emoji as outlines, which would look odd among the rest.
            let is_own = has_grapheme(&map, grapheme) && !(is_built_in && is_emoji(grapheme));
            let next_face = if is_own { None } else { self.fallback_for(grapheme, choice.style) };
            let next_face = next_face.unwrap_or(choice.face);
            let next_script = grapheme.chars().next().map(|letter| harfrust::unicode::script(letter.into()));
            let next_script = next_script.filter(|script| ![Script::COMMON, Script::INHERITED].contains(script));
            if at > 0 && (next_face != face || script.zip(next_script).is_some_and(|(old, new)| old != new)) {
                items.push((&text[std::mem::replace(&mut start, at)..at], face));
                script = None;
            }
            (face, script) = (next_face, next_script.or(script));
        }
        items.push((&text[start..], face));
        Ok(items)
    }
}

fn glyphs(face: &Face, style: FontStyle, text: &str, direction: Direction) -> Result<Vec<Glyph>, SourceError> {
    let variations = face.variations(style).into_iter().map(|(tag, value)| harfrust::font::Variation::new(tag, value));
    let instance = match variations.len() {
        0 => face.shaping.clone(),
        _ => face.shaping.instance_builder().variations(variations).build(),
    };
    let mut buffer = Buffer::new();
    buffer.push_str(text);
    buffer.set_direction(direction);
    buffer.guess_segment_properties();
    harfrust::shape(&ShaperFont::new(&instance), &mut buffer, ShapeOptions::new())
        .map_err(|_| unreadable("it cannot be shaped"))?;
    let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(glyph, position)| Glyph {
        id: glyph.glyph_id,
        cluster: glyph.cluster as usize,
        offset: DVec2::new(position.x_offset.into(), position.y_offset.into()),
        advance: position.x_advance.into(),
    });
    Ok(glyphs.collect())
}
