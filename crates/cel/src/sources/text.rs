//! Lines of text, shaped for their script. Each glyph is a part.

use super::Fault;
use super::glyph::{self, unreadable};
use crate::{Drawing, FIELD, FillRule, Part};
use glam::DVec2;
use harfrust::{Buffer, Direction, Font, Script, ShapeOptions, ShaperFont};
use kinora_base::Content;
use skrifa::instance::{LocationRef, Size};
use skrifa::{GlyphId, MetadataProvider};

#[derive(Clone, Copy, Debug, Content)]
pub struct Lettering {
    /// Of an em.
    pub size: f64,
    /// The block of lines is centred on this height.
    pub at: DVec2,
    /// The share of each line's width that lies to the left of `at`.
    pub align: f64,
    /// From line to line, in ems.
    pub leading: f64,
}

impl Default for Lettering {
    fn default() -> Self {
        Self { size: 120.0, at: DVec2::splat(FIELD / 2.0), align: 0.5, leading: 1.25 }
    }
}

/// `font` is the bytes of a TrueType or OpenType file.
pub fn text(font: &[u8], string: &str, lettering: &Lettering) -> Result<Drawing, Fault> {
    let glyphs = glyph::open(font, string)?;
    let shaping = Font::new(font.to_vec(), 0).ok_or_else(|| unreadable("it cannot be shaped"))?;
    let (shaper, metrics) = (ShaperFont::new(&shaping), glyphs.metrics(Size::unscaled(), LocationRef::default()));
    let (em, string) = (f64::from(metrics.units_per_em.max(1)), string.replace('\t', " "));
    let capitals = metrics.cap_height.filter(|&height| height > 0.0).map_or(0.72 * em, f64::from);
    let mut baseline = ((string.lines().count() as f64 - 1.0) * lettering.leading * em - capitals) / 2.0;
    let mut parts = Vec::new();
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
                if glyph.glyph_id == 0 {
                    let letter = run.get(glyph.cluster as usize..).and_then(|rest| rest.chars().next()).unwrap_or('?');
                    let code = u32::from(letter);
                    return Err(Fault(format!("the font has no {letter:?} (U+{code:04X}): name another after `font`")));
                }
                placed.push((glyph.glyph_id, DVec2::new(pen + f64::from(position.x_offset), position.y_offset.into())));
                pen += f64::from(position.x_advance);
            }
        }
        for (glyph, offset) in placed {
            let (mut outlines, _) = glyph::outlines(&glyphs, GlyphId::new(glyph))?;
            let origin = offset + DVec2::new(-pen * lettering.align, baseline);
            outlines
                .iter_mut()
                .for_each(|outline| outline.move_points(|at| lettering.at + (origin + at) * lettering.size / em));
            parts.extend((!outlines.is_empty()).then(|| Part { rule: FillRule::NonZero, ..Part::plain(outlines) }));
        }
        baseline -= lettering.leading * em;
    }
    Ok(Drawing::new(parts))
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
