//! Lines of text, shaped for their script. Each glyph is a part.

use super::SourceError;
use super::glyph::{self, unreadable};
use crate::{Drawing, FIELD, FillRule, Outline, Part, Rect};
use glam::DVec2;
use harfrust::{Buffer, Direction, Font, Script, ShapeOptions, ShaperFont};
use kinora_base::Content;
use skrifa::instance::{LocationRef, Size};
use skrifa::{GlyphId, MetadataProvider};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

/// The size and place of text.
#[derive(Clone, Copy, Debug, Content)]
pub struct Lettering {
    /// The size of an em.
    pub size: f64,
    /// The block of lines is centred on this height.
    pub at: DVec2,
    /// The share of each line's width that lies to the left of `at`.
    pub align: f64,
    /// The distance from line to line, in ems.
    pub leading: f64,
}

impl Default for Lettering {
    fn default() -> Self {
        Self { size: 120.0, at: DVec2::splat(FIELD / 2.0), align: 0.5, leading: 1.25 }
    }
}

/// Text that has been set. A glyph's outlines are kept once, however often it comes.
#[derive(Clone, Debug, Default, Content)]
pub struct Text {
    /// The glyphs' outlines in the font's units, each with a box around it and its character.
    shapes: Vec<(Vec<Outline>, Rect, char)>,
    /// The number of a shape, and its origin in those units.
    glyphs: Vec<(usize, DVec2)>,
    em: f64,
    lettering: Lettering,
    pub(crate) rest: Rect,
}

impl Text {
    /// The text with a part for each glyph.
    pub fn drawing(&self) -> Drawing {
        self.drawing_of(|_| true)
    }

    /// Draws the glyphs whose boxes are wanted. The first is always there, since a style looks at what parts there are.
    pub(crate) fn drawing_of(&self, is_wanted: impl Fn(Rect) -> bool) -> Drawing {
        let wanted = self.glyphs.iter().enumerate().filter(|&(number, &(shape, origin))| {
            let hull = self.shapes[shape].1;
            number == 0 || is_wanted(Rect::around([hull.min, hull.max].map(|corner| self.place(origin + corner))))
        });
        Drawing { parts: wanted.map(|(_, &glyph)| self.part(glyph)).collect(), rest: self.rest }
    }

    /// The number of points in all glyphs.
    pub fn point_count(&self) -> usize {
        self.glyphs.iter().flat_map(|&(shape, _)| &self.shapes[shape].0).map(|outline| outline.points.len()).sum()
    }

    fn place(&self, at: DVec2) -> DVec2 {
        self.lettering.at + at * self.lettering.size / self.em
    }

    fn part(&self, (shape, origin): (usize, DVec2)) -> Part {
        let mut outlines = self.shapes[shape].0.clone();
        outlines.iter_mut().for_each(|outline| outline.move_points(|at| self.place(origin + at)));
        Part { rule: FillRule::NonZero, glyph: Some(self.shapes[shape].2), ..Part::plain(outlines) }
    }
}

/// `font` is the bytes of a TrueType or OpenType file.
pub fn text(
    font: impl AsRef<[u8]> + Send + Sync + 'static,
    string: &str,
    lettering: &Lettering,
) -> Result<Text, SourceError> {
    let font: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(font);
    let glyphs = glyph::open((*font).as_ref(), string)?;
    let shaping = Font::new(font.clone(), 0).ok_or_else(|| unreadable("it cannot be shaped"))?;
    let (shaper, metrics) = (ShaperFont::new(&shaping), glyphs.metrics(Size::unscaled(), LocationRef::default()));
    let (em, string) = (f64::from(metrics.units_per_em.max(1)), string.replace('\t', " "));
    let capitals = metrics.cap_height.filter(|&height| height > 0.0).map_or(0.72 * em, f64::from);
    let mut baseline = ((string.lines().count() as f64 - 1.0) * lettering.leading * em - capitals) / 2.0;
    let (mut text, mut numbers) = (Text { em, lettering: *lettering, ..Text::default() }, BTreeMap::new());
    for line in string.lines() {
        let (mut pen, mut placed) = (0.0, Vec::new());
        for (run, direction) in runs(line) {
            let mut buffer = Buffer::new();
            buffer.push_str(run);
            buffer.set_direction(direction);
            buffer.guess_segment_properties();
            harfrust::shape(&shaper, &mut buffer, ShapeOptions::new())
                .map_err(|_| unreadable("it cannot be shaped"))?;
            for (glyph, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
                let letter = run.get(glyph.cluster as usize..).and_then(|rest| rest.chars().next()).unwrap_or('?');
                if glyph.glyph_id == 0 {
                    return Err(SourceError::MissingLetter(letter));
                }
                let offset = DVec2::new(pen + f64::from(position.x_offset), position.y_offset.into());
                placed.push((glyph.glyph_id, letter, offset));
                pen += f64::from(position.x_advance);
            }
        }
        for (glyph, letter, offset) in placed {
            if let Entry::Vacant(entry) = numbers.entry(glyph) {
                entry.insert(text.shapes.len());
                let (outlines, hull) = glyph::outlines(&glyphs, GlyphId::new(glyph))?;
                // A composed letter, a ligature or a joined form goes by its own character, if it has one.
                let (map, glyph) = (glyphs.charmap(), GlyphId::new(glyph));
                let own = || map.mappings().find(|entry| entry.1 == glyph).and_then(|entry| char::from_u32(entry.0));
                let letter = if map.map(letter) == Some(glyph) { letter } else { own().unwrap_or(letter) };
                text.shapes.push((outlines, hull, letter));
            }
            let (shape, origin) = (numbers[&glyph], offset + DVec2::new(-pen * lettering.align, baseline));
            if !text.shapes[shape].0.is_empty() {
                text.glyphs.push((shape, origin));
            }
        }
        baseline -= lettering.leading * em;
    }
    text.rest = text.glyphs.iter().map(|&glyph| text.part(glyph).bounds()).fold(Rect::default(), Rect::union);
    Ok(text)
}

/// Stretches of one script and direction, from left to right.
fn runs(line: &str) -> Vec<(&str, Direction)> {
    let mut runs = Vec::new();
    if line.is_empty() {
        return runs;
    }
    let (levels, ranges) = unicode_bidi::ParagraphBidiInfo::new(line, None).visual_runs(0..line.len());
    for range in ranges {
        let direction = if levels[range.start].is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
        let (stretch, first, mut start, mut current) = (&line[range], runs.len(), 0, None);
        for (at, letter) in stretch.char_indices() {
            let script = harfrust::unicode::script(letter.into());
            if ![Script::COMMON, Script::INHERITED].contains(&script)
                && current.replace(script).is_some_and(|before| before != script)
            {
                runs.push((&stretch[std::mem::replace(&mut start, at)..at], direction));
            }
        }
        runs.push((&stretch[start..], direction));
        if direction == Direction::RightToLeft {
            runs[first..].reverse();
        }
    }
    runs
}
