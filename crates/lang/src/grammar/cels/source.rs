//! Drawings from files and fonts.

use super::{one_of, working_space};
use crate::diagnostic::Result;
use crate::source::token::Span;
use crate::values::block::Art;
use crate::vm::{Parser, load};
use kinora_base::{Content, DVec2, Digest, Shared};
use kinora_cel::sources::{self, Lettering};
use kinora_cel::{Drawing, Figure, Part, Rect};
use std::sync::Arc;

fn still(drawing: Drawing) -> Art {
    let points = drawing.point_count();
    Art::new(Figure::Still(drawing), points)
}

/// The extension may be left out, so a folder of drawings is a library of names.
pub(super) fn file(p: &mut Parser) -> Result<Art> {
    let (file, working) = (p.file_name()?, working_space(p));
    load::asset(p, &file, &["svg", "dmac"], &working, |bytes| {
        sources::drawing(bytes, working).map(still).map_err(|fault| fault.0)
    })
}

/// As large as fits the picture.
pub(super) fn image(p: &mut Parser) -> Result<Art> {
    if p.peek_keyword()?.is_some_and(|keyword| kinora_field::ImageFormat::from_name(keyword.text()).is_some()) {
        p.skip();
    }
    let (file, working, view) = (p.file_name()?, working_space(p), Rect::of_picture(p.frame.image_size));
    let bitmap = load::asset(p, &file, &["png", "jpg"], &working, |bytes| {
        sources::picture(bytes, working).map(Shared::new).map_err(|fault| fault.0)
    })?;
    let size = DVec2::new(bitmap.width.into(), bitmap.height.into());
    let half = size * (view.size() / size).min_element() / 2.0;
    Ok(still(Drawing::new(vec![Part::image(bitmap, Rect::around([view.centre() - half, view.centre() + half]))])))
}

/// The `text` items of a block, which are set when it ends, since their lettering may come later.
#[derive(Default)]
pub(super) struct Texts {
    texts: Vec<Text>,
    /// The lettering that came before any text, for the first, and where it began.
    early: Option<(Span, Typography)>,
}

struct Text {
    span: Span,
    string: Arc<str>,
    typography: Typography,
    /// How many other members of the block come before it.
    position: usize,
}

#[derive(Default)]
struct Typography {
    font: Option<(Digest, Arc<[u8]>)>,
    lettering: Lettering,
}

impl Texts {
    /// Reads the string after `text`.
    pub fn open(&mut self, p: &mut Parser, position: usize) -> Result<()> {
        let (span, string) = (p.next_span()?, p.string()?);
        check_escapes(p, span, &string)?;
        let typography = self.early.take().map(|(_, early)| early).unwrap_or_default();
        self.texts.push(Text { span, string, typography, position });
        Ok(())
    }

    /// Reads the item that starts with `word`, if it is one of a text's. It is for the last text so far.
    pub fn item(&mut self, p: &mut Parser, word: &str) -> Result<bool> {
        if !matches!(word, "font" | "ttf" | "size" | "at" | "leading" | "align") {
            return Ok(false);
        }
        let Typography { font, lettering } = match self.texts.last_mut() {
            Some(text) => &mut text.typography,
            None => &mut self.early.get_or_insert((p.span(), Typography::default())).1,
        };
        p.skip();
        match word {
            "size" => lettering.size = p.float()?,
            "at" => lettering.at = anchor(p)?,
            "leading" => lettering.leading = p.float()?,
            "align" => lettering.align = one_of(p, &[("left", 0.0), ("centre", 0.5), ("center", 0.5), ("right", 1.0)])?,
            _ => {
                let file = p.file_name()?;
                let kept = |bytes: &[u8]| Ok((Digest::of_bytes(bytes), Arc::<[u8]>::from(bytes)));
                *font = Some(load::asset(p, &file, &["ttf", "otf"], &"font", kept)?);
            }
        }
        Ok(true)
    }

    /// Sets the texts, and puts each in its place among the block's other members.
    pub fn insert_into(self, p: &mut Parser, members: &mut Vec<Art>) -> Result<()> {
        if let Some((span, _)) = self.early {
            let error =
                p.error(span, format_args!("`{}` is for a `text`, and this block has none", p.job.spelling(span)));
            return Err(error.with_help("`scale` and `translate` size and place any drawing"));
        }
        for (earlier, text) in self.texts.into_iter().enumerate() {
            members.insert(text.position + earlier, text.set(p)?);
        }
        Ok(())
    }
}

impl Text {
    fn set(self, p: &mut Parser) -> Result<Art> {
        let Self { span, string, typography: Typography { font, lettering }, .. } = self;
        load::cached(p, (font.as_ref().map(|(digest, _)| *digest), &string, lettering).digest(), |p| {
            let text = match font {
                Some((_, bytes)) => sources::text(bytes, &string, &lettering),
                None => sources::text(dejavu::sans::regular(), &string, &lettering),
            };
            let text = text.map_err(|fault| p.error(span, fault))?;
            let points = text.point_count();
            Ok(Art::new(Figure::Text(text.into()), points))
        })
    }
}

/// The place after `at`.
fn anchor(p: &mut Parser) -> Result<DVec2> {
    /// A 3D vector this near the origin would put text off the corner of the square.
    const SCENE_SIZED: f64 = 20.0;
    let (span, place) = (p.next_span()?, p.numeric()?);
    let [x, y, z, ..] = place.widened(3).parts;
    if place.size > 3 {
        return Err(p.error(span, "expected a place such as <500, 500>"));
    } else if place.size == 3 && (z != 0.0 || x.abs().max(y.abs()) < SCENE_SIZED) {
        p.warn(span, format_args!("this looks like a point in the 3D scene, and its z is dropped: {}", super::FLAT));
    }
    Ok(DVec2::new(x, y))
}

/// Names the cause where the backslash of a TeX command or a Windows path has been read as an escape.
fn check_escapes(p: &mut Parser, span: Span, string: &str) -> Result<()> {
    const COMMANDS: &str = "nabla ne neg neq newline ni not notin nu tan tanh tau text textbf textit textrm tfrac \
                            therefore theta tilde times to top triangle";
    let cure = "kinora does not read TeX: type a symbol itself, such as θ or ½, and `\\\\` for a backslash";
    for (at, control) in string.char_indices().filter(|(_, letter)| letter.is_ascii_control()) {
        let Some(escape) = "\x07\x08\x0c\n\r\t\x0b".find(control).map(|index| &"abfnrtv"[index..=index]) else {
            continue;
        };
        let rest = &string[at + 1..];
        let word = format!("{escape}{}", rest.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or(""));
        if !(matches!(control, '\n' | '\t') || control == '\r' && rest.starts_with('\n')) {
            let problem = format_args!(
                "the `\\{escape}` of `\\{word}` is an escape for a control character, which cannot be drawn"
            );
            return Err(p.error(span, problem).with_help(cure));
        } else if COMMANDS.split(' ').any(|command| command == word) {
            let meaning = if control == '\n' { "a new line" } else { "a tab" };
            p.warn(span, format_args!("the `\\{escape}` of `\\{word}` was read as {meaning}; {cure}"));
        }
    }
    Ok(())
}
