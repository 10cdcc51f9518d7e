//! Breaks styled text into lines, and writes them as SVG text.

use super::cascade::Computed;
use super::text::FACE;
use super::typography::Typography;
use super::xml::escaped;
use crate::sources::SourceError;
use crate::sources::fonts::{Choice, Fonts};
use glam::DVec2;
use std::rc::Rc;

/// Text may be this many pixels too wide for its line, since its author's font was not measured just as ours is.
const SLACK: f64 = 0.5;

/// How a stretch of text looks.
pub(super) struct Look {
    typography: Rc<Typography>,
    choice: Choice,
    pub size: f64,
    /// The reach of the font above and below the baseline, and the room that its line adds on each side.
    ascent: f64,
    descent: f64,
    half_leading: f64,
    /// How far the baseline is raised.
    pub rise: f64,
    pub paint: String,
    pub background: Option<String>,
}

struct Word {
    text: String,
    look: Rc<Look>,
    width: f64,
    /// Whether a line may end after it.
    can_break: bool,
}

pub(super) struct Line {
    words: Vec<Word>,
    pub size: DVec2,
    baseline: f64,
}

/// The text of a block since its last line break.
#[derive(Default)]
pub(super) struct Paragraph(Vec<Word>);

impl Look {
    /// `paint` is the property that colours the letters.
    pub fn new(own: &Computed, paint: &str, fonts: &mut Fonts) -> Result<Self, SourceError> {
        let (typography, size) = (own.typography.clone(), own.basis.em);
        let choice = fonts.first_of(&typography.families(), typography.style).ok_or(SourceError::Layout)?;
        let face = &fonts.faces[choice.face];
        let [ascent, descent, gap] = [face.metrics.ascent, -face.metrics.descent, face.metrics.leading]
            .map(|it| f64::from(it) * size / face.em());
        let height = typography.get("line-height");
        let height = height.parse().map(|factor: f64| factor * size).ok().or_else(|| own.basis.length(height, size));
        let half_leading = height.map_or(gap, |height| height - ascent - descent) / 2.0;
        let paint = Some(typography.get(paint)).filter(|paint| !paint.is_empty()).unwrap_or("black").into();
        Ok(Self { typography, choice, size, ascent, descent, half_leading, rise: 0.0, paint, background: None })
    }

    fn width(&self, text: &str, fonts: &mut Fonts) -> Result<f64, SourceError> {
        Ok(fonts.shape(text, self.choice)?.iter().map(|run| fonts.width(run)).sum::<f64>() * self.size)
    }
}

impl Word {
    fn is_space(&self) -> bool {
        self.text == " "
    }
}

/// Chinese, Japanese and Korean may break between any two letters.
fn ends_word(letter: char) -> bool {
    matches!(letter, '-' | '\u{200b}' | '\u{2e80}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}')
}

impl Paragraph {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds text that forces no break.
    pub fn add(&mut self, text: &str, look: &Rc<Look>, fonts: &mut Fonts) -> Result<(), SourceError> {
        let wraps = !matches!(look.typography.get("white-space"), "nowrap" | "pre");
        let text = look.typography.cased(text).replace(['\n', '\r', '\t'], " ");
        for piece in text.split_inclusive(|letter| letter == ' ' || ends_word(letter)) {
            let (word, space) = piece.split_at(piece.trim_end_matches(' ').len());
            for text in [word, space].into_iter().filter(|text| !text.is_empty()) {
                if text != " " || look.typography.keeps_spaces() || self.0.last().is_some_and(|last| !last.is_space()) {
                    let can_break = wraps && (text == " " || text.ends_with(ends_word));
                    self.0.push(Word {
                        text: text.into(),
                        look: look.clone(),
                        width: look.width(text, fonts)?,
                        can_break,
                    });
                }
            }
        }
        Ok(())
    }

    /// Takes its text as lines of at most a width, if they can be. There is always one, at least as high as `strut`.
    pub fn take_lines(&mut self, strut: &Look, room: f64) -> Vec<Line> {
        let (mut lines, mut words, mut width) = (Vec::new(), Vec::new(), 0.0);
        let mut waiting = std::mem::take(&mut self.0).into_iter();
        while let Some(unbroken) = waiting.as_slice().split_inclusive(|word| word.can_break).next() {
            let (count, whole) = (unbroken.len(), unbroken.iter().map(|word| word.width).sum::<f64>());
            let inked = whole - unbroken.last().filter(|last| last.is_space()).map_or(0.0, |space| space.width);
            if !words.is_empty() && inked > 0.0 && width + inked > room + SLACK {
                lines.push(Line::new(std::mem::take(&mut words), strut));
                width = 0.0;
            }
            words.extend(waiting.by_ref().take(count));
            width += whole;
        }
        lines.push(Line::new(words, strut));
        lines
    }
}

impl Line {
    fn new(mut words: Vec<Word>, strut: &Look) -> Self {
        words.truncate(words.iter().rposition(|word| !word.is_space()).map_or(0, |last| last + 1));
        let most = |reach: fn(&Look) -> f64| words.iter().map(|word| reach(&word.look)).fold(reach(strut), f64::max);
        let baseline = most(|look| look.ascent + look.half_leading + look.rise);
        let height = baseline + most(|look| look.descent + look.half_leading - look.rise);
        Self { size: DVec2::new(words.iter().map(|word| word.width).sum(), height), words, baseline }
    }

    /// Writes it with its top left at a corner.
    pub fn write(&self, corner: DVec2, fonts: &mut Fonts, out: &mut String) -> Result<(), SourceError> {
        let mut x = corner.x;
        for words in self.words.chunk_by(|one, next| Rc::ptr_eq(&one.look, &next.look)) {
            let (look, text) = (&words[0].look, words.iter().map(|word| &*word.text).collect::<String>());
            let (y, size, paint) = (corner.y + self.baseline - look.rise, look.size, escaped(&look.paint));
            if let Some(background) = &look.background {
                let size = DVec2::new(words.iter().map(|word| word.width).sum(), look.ascent + look.descent);
                write_rectangle(DVec2::new(x, y - look.ascent), size, background, out);
            }
            let (weight, decoration) = (look.choice.style.weight, escaped(look.typography.get("text-decoration")));
            let visibility = if look.typography.get("visibility") == "hidden" { "hidden" } else { "visible" };
            for run in fonts.shape(&text, look.choice)? {
                *out += &format!(
                    "<text x='{x}' y='{y}' font-family='{FACE}{}' font-size='{size}' font-weight='{weight}' \
                     fill=\"{paint}\" text-decoration=\"{decoration}\" visibility='{visibility}' \
                     xml:space='preserve'>{}</text>",
                    run.face,
                    escaped(run.text)
                );
                x += fonts.width(&run) * size;
            }
        }
        Ok(())
    }
}

pub(super) fn write_rectangle(DVec2 { x, y }: DVec2, size: DVec2, paint: &str, out: &mut String) {
    *out += &format!("<rect x='{x}' y='{y}' width='{}' height='{}' fill=\"{}\"/>", size.x, size.y, escaped(paint));
}
