//! Breaks a label's text into lines.

use super::boxes::Element;
use super::layout::{Fragment, Room};
use super::line::line;
use super::look::Look;
use super::share;
use crate::sources::SourceError;
use crate::sources::fonts::Fonts;
use std::ops::Range;
use std::rc::Rc;
use unicode_segmentation::UnicodeSegmentation;

/// Text may be this many pixels too wide for its line, since its author's font was not measured just as ours is.
const SLACK: f64 = 0.5;
/// The number of spaces from one tab stop to the next.
const TAB_SIZE: f64 = 8.0;

/// The text of a block, between two blocks within it.
#[derive(Default)]
pub(super) struct Paragraph<'a>(Vec<Piece<'a>>);

pub(super) struct Piece<'a> {
    pub kind: Kind<'a>,
    pub look: Rc<Look>,
    /// For a tab, this is the distance between stops.
    width: f64,
    after: Break,
}

pub(super) enum Kind<'a> {
    Word(String),
    /// A space, which takes no room at the end of a line.
    Space,
    Tab,
    /// A margin or padding of a span.
    Gap,
    Newline,
    Box(Box<Element<'a>>),
}

/// Whether a line may end at a place.
#[derive(Clone, Copy, PartialEq)]
enum Break {
    Never,
    /// Only if a word is too long for a line of its own.
    AtNeed,
    Allowed,
}

/// Chinese, Japanese and Korean may break between any two letters.
fn ends_word(letter: char) -> bool {
    matches!(letter, '-' | '–' | '—' | '\u{200b}' | '\u{2e80}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}')
}

fn after_word(look: &Look) -> Break {
    if look.typography.get("text-wrap-mode") == "nowrap" { Break::Never } else { Break::Allowed }
}

impl Piece<'_> {
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Word(word) => Some(word),
            Kind::Space => Some(" "),
            _ => None,
        }
    }

    /// Whether it takes room wherever it stands.
    pub fn is_solid(&self) -> bool {
        matches!(self.kind, Kind::Word(_) | Kind::Box(_) | Kind::Tab)
    }
}

impl<'a> Paragraph<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|piece| matches!(piece.kind, Kind::Gap))
    }

    fn push(&mut self, kind: Kind<'a>, look: &Rc<Look>, width: f64, after: Break) {
        self.0.push(Piece { kind, look: look.clone(), width, after });
    }

    pub fn add_gap(&mut self, width: f64, look: &Rc<Look>) {
        self.push(Kind::Gap, look, width, Break::Never);
    }

    pub fn add_newline(&mut self, look: &Rc<Look>) {
        self.push(Kind::Newline, look, 0.0, Break::Never);
    }

    pub fn add_box(&mut self, element: Element<'a>, look: &Rc<Look>) {
        if let Some(last) = self.0.last_mut().filter(|last| last.is_solid() && after_word(look) == Break::Allowed) {
            last.after = Break::Allowed;
        }
        self.push(Kind::Box(element.into()), look, 0.0, after_word(look));
    }

    pub fn add_text(&mut self, text: &str, look: &Rc<Look>, fonts: &mut Fonts) -> Result<(), SourceError> {
        let (typography, wrap) = (&look.typography, after_word(look));
        let keeps_spaces = typography.keeps_spaces();
        let keeps_breaks = keeps_spaces || typography.get("white-space-collapse") == "preserve-breaks";
        let is_blank = |letter: char| letter.is_ascii_whitespace();
        for stretch in typography.cased(text).split_inclusive(|letter| is_blank(letter) || ends_word(letter)) {
            let (word, blank) = stretch.split_at(stretch.trim_end_matches(is_blank).len());
            if !word.is_empty() {
                self.add_word(word, look, if word.ends_with(ends_word) { wrap } else { Break::Never }, fonts)?;
            }
            let last = self.0.iter().rfind(|piece| !matches!(piece.kind, Kind::Gap));
            match blank {
                "" => {}
                "\n" if keeps_breaks => self.add_newline(look),
                "\t" if keeps_spaces => self.push(Kind::Tab, look, TAB_SIZE * look.width(" ", fonts)?, wrap),
                _ if keeps_spaces && wrap == Break::Never => self.add_word(" ", look, wrap, fonts)?,
                _ if keeps_spaces || last.is_some_and(Piece::is_solid) => {
                    self.push(Kind::Space, look, look.width(" ", fonts)?, wrap)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_word(&mut self, word: &str, look: &Rc<Look>, after: Break, fonts: &mut Fonts) -> Result<(), SourceError> {
        let within = match ["word-break", "overflow-wrap"].map(|name| look.typography.get(name)) {
            _ if after_word(look) == Break::Never => Break::Never,
            ["break-all", _] => Break::Allowed,
            ["break-word", _] | [_, "break-word" | "anywhere"] => Break::AtNeed,
            _ => Break::Never,
        };
        let letters: Vec<_> = if within == Break::Never { vec![word] } else { word.graphemes(true).collect() };
        // Each letter is measured with the one before it, which takes in their kerning.
        let mut before = "";
        for (number, &letter) in letters.iter().enumerate() {
            let width = look.width(&[before, letter].concat(), fonts)? - look.width(before, fonts)?;
            self.push(Kind::Word(letter.into()), look, width, if number + 1 == letters.len() { after } else { within });
            before = letter;
        }
        Ok(())
    }

    /// The pieces of each line. This settles the `widths` of tabs, and of the spaces that end lines.
    fn broken(&self, widths: &mut [f64], strut: &Look, room: f64, splits_words: bool) -> Vec<Range<usize>> {
        let (mut lines, mut start, mut next, mut x) = (Vec::new(), 0, 0, indent(strut));
        let (mut allowed, mut at_need) = (None, None);
        while let Some(piece) = self.0.get(next) {
            if matches!(piece.kind, Kind::Tab) && piece.width > 0.0 {
                widths[next] = piece.width - x.rem_euclid(piece.width);
            }
            x += widths[next];
            next += 1;
            let end = match piece.kind {
                Kind::Newline => Some(next),
                _ => allowed.or(at_need).filter(|_| piece.is_solid() && x > room + SLACK),
            };
            if let Some(end) = end {
                lines.push(start..end);
                (start, next, x, allowed, at_need) = (end, end, 0.0, None, None);
            } else if piece.after == Break::Allowed {
                allowed = Some(next);
            } else if piece.after == Break::AtNeed && splits_words {
                at_need = Some(next);
            }
        }
        if self.0[start..].iter().any(|piece| !matches!(piece.kind, Kind::Gap)) {
            lines.push(start..next);
        }
        for line in &lines {
            let ending = line.clone().rev().take_while(|&piece| !self.0[piece].is_solid());
            ending.filter(|&piece| matches!(self.0[piece].kind, Kind::Space)).for_each(|space| widths[space] = 0.0);
        }
        lines
    }

    /// Its width with every line broken that can be, and with none.
    pub fn widths(&self, strut: &Look) -> [f64; 2] {
        [(0, 0.0), (1, f64::INFINITY)].map(|(kind, room)| {
            let width = |piece: &Piece| match &piece.kind {
                Kind::Box(element) => element.outer_widths()[kind],
                _ => piece.width,
            };
            let mut widths: Vec<_> = self.0.iter().map(width).collect();
            let lines = self.broken(&mut widths, strut, room, false).into_iter();
            let of_line =
                |line: Range<usize>| f64::from(line.start == 0) * indent(strut) + widths[line].iter().sum::<f64>();
            lines.map(of_line).fold(0.0, f64::max)
        })
    }

    /// Its lines, each with a left margin that aligns it.
    pub fn lines(&self, strut: &Look, room: Room, fonts: &mut Fonts) -> Result<Vec<Fragment>, SourceError> {
        let (mut widths, mut boxes) = (Vec::new(), Vec::new());
        for piece in &self.0 {
            let fragment = match &piece.kind {
                Kind::Box(element) => Some(element.laid_out(element.fitted_width(room.width, false), room, fonts)?),
                _ => None,
            };
            widths.push(fragment.as_ref().map_or(piece.width, |fragment| fragment.outer_size().x));
            boxes.push(fragment);
        }
        let (ranges, mut lines) = (self.broken(&mut widths, strut, room.width, true), Vec::new());
        let alignment = match (strut.typography.get("text-align"), strut.typography.get("direction")) {
            ("" | "start", "rtl") => "right",
            ("end", "rtl") => "left",
            (word, _) => word,
        };
        for (number, range) in ranges.iter().enumerate() {
            let (pieces, widths) = (&self.0[range.clone()], &mut widths[range.clone()]);
            let indent = if number == 0 { indent(strut) } else { 0.0 };
            let (spare, mut stretch) = ((room.width - indent - widths.iter().sum::<f64>()).max(0.0), 0.0);
            let is_last = number + 1 == ranges.len() || matches!(self.0[range.end - 1].kind, Kind::Newline);
            if alignment == "justify" && !is_last {
                let is_space = |(piece, width): &(&Piece, &mut f64)| matches!(piece.kind, Kind::Space) && **width > 0.0;
                let spaces: Vec<_> = pieces.iter().zip(&mut *widths).filter(is_space).collect();
                stretch = spare / spaces.len().max(1) as f64;
                spaces.into_iter().for_each(|(_, width)| *width += stretch);
            }
            let mut line = line(pieces, widths, &mut boxes[range.clone()], strut, stretch, fonts)?;
            line.margins[0].x = indent + spare * share(alignment);
            lines.push(line);
        }
        Ok(lines)
    }
}

fn indent(strut: &Look) -> f64 {
    strut.typography.pixels("text-indent")
}
