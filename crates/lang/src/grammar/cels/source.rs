//! Drawings from files and fonts.

use super::font::{self, FontRequest};
use super::formula::{Formula, escape_letter};
use super::one_of;
use crate::diagnostic::Result;
use crate::source::Span;
use crate::values::FigureValue;
use crate::vm::{Vm, load, references};
use kinora_base::{Content, DVec2, Shared};
use kinora_cel::sources::{self, Lettering};
use kinora_cel::{Drawing, Figure, Part, Rect};
use std::sync::Arc;

fn still(drawing: Drawing) -> FigureValue {
    let points = drawing.point_count();
    FigureValue::new(Figure::Still(drawing), points)
}

/// Reads a drawing from a file. The extension may be left out, so a folder of drawings is a library of names.
pub(super) fn file(vm: &mut Vm) -> Result<FigureValue> {
    let (file, working) = (vm.file_name()?, vm.frame.working_space());
    let value = references::load(vm, &file, &["svg", "dmac", "svgz"], working.digest(), |bytes, _, host| {
        sources::drawing_in(host, bytes, working).map(still).map_err(|fault| fault.to_string())
    })?;
    Ok(FigureValue::clone(&value))
}

/// Reads an `image`, and makes it as large as fits the picture.
pub(super) fn image(vm: &mut Vm) -> Result<FigureValue> {
    if vm.peek_keyword()?.is_some_and(|keyword| kinora_field::ImageFormat::from_name(keyword.text()).is_some()) {
        vm.skip();
    }
    let (file, working, view) = (vm.file_name()?, vm.frame.working_space(), Rect::of_picture(vm.frame.image_size));
    let bitmap = load::asset(vm, &file, &["png", "jpg"], &working, |bytes| {
        sources::picture(bytes, working).map(Shared::new).map_err(|fault| fault.to_string())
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
    /// The formula that is set in place of the string.
    formula: Option<Formula>,
    typography: Typography,
    /// How many other members of the block come before it.
    position: usize,
}

#[derive(Default)]
struct Typography {
    font: FontRequest,
    lettering: Lettering,
}

impl Texts {
    /// Reads the string after `text`.
    pub fn open(&mut self, vm: &mut Vm, position: usize) -> Result<()> {
        let (span, string) = (vm.next_span()?, vm.string()?);
        check_escapes(vm, span, &string)?;
        let typography = self.early.take().map(|(_, early)| early).unwrap_or_default();
        self.texts.push(Text { span, string, formula: None, typography, position });
        Ok(())
    }

    /// Reads the string after `math`.
    pub fn open_formula(&mut self, vm: &mut Vm, position: usize) -> Result<()> {
        let (span, formula) = (vm.next_span()?, Some(Formula::read(vm)?));
        let typography = self.early.take().map(|(_, early)| early).unwrap_or_default();
        self.texts.push(Text { span, string: Arc::default(), formula, typography, position });
        Ok(())
    }

    /// Whether a formula among them has colours of its own.
    pub fn have_colours(&self) -> bool {
        self.texts.iter().flat_map(|text| &text.formula).any(Formula::has_colours)
    }

    /// Reads the item that starts with `word`, if it is one of a text's. It is for the last text so far.
    pub fn item(&mut self, vm: &mut Vm, word: &str) -> Result<bool> {
        if !matches!(word, "size" | "at" | "leading" | "align") && !font::WORDS.contains(&word) {
            return Ok(false);
        }
        let Typography { font, lettering } = match self.texts.last_mut() {
            Some(text) => &mut text.typography,
            None => &mut self.early.get_or_insert((vm.span(), Typography::default())).1,
        };
        vm.skip();
        match word {
            "size" => lettering.size = vm.float()?,
            "at" => lettering.at = anchor(vm)?,
            "leading" => lettering.leading = vm.float()?,
            "align" => {
                lettering.align = one_of(vm, &[("left", 0.0), ("centre", 0.5), ("center", 0.5), ("right", 1.0)])?
            }
            _ => font.item(vm, word)?,
        }
        Ok(true)
    }

    /// Sets the texts, and puts each in its place among the block's other members.
    pub fn insert_into(self, vm: &mut Vm, members: &mut Vec<FigureValue>) -> Result<()> {
        if let Some((span, _)) = self.early {
            let error =
                vm.error(span, format_args!("`{}` is for a `text`, and this block has none", vm.job.spelling(span)));
            return Err(error.with_help("`scale` and `translate` size and place any drawing"));
        }
        for (earlier, text) in self.texts.into_iter().enumerate() {
            members.insert(text.position + earlier, text.set(vm)?);
        }
        Ok(())
    }
}

impl Text {
    fn set(self, vm: &mut Vm) -> Result<FigureValue> {
        if let Some(formula) = &self.formula {
            if self.typography.font.is_stated() {
                vm.warn(self.span, "a formula keeps TeX's fonts: write `\\mathbf`, `\\mathit` or `\\mathsf` within it");
            }
            return formula.set(vm, self.span, self.typography.lettering);
        }
        self.typography.font.set(vm, self.span, &self.string, self.typography.lettering)
    }
}

/// Reads the place after `at`.
fn anchor(vm: &mut Vm) -> Result<DVec2> {
    /// A 3D vector this near the origin would put text off the corner of the square.
    const SCENE_SIZED: f64 = 20.0;
    let (span, place) = (vm.next_span()?, vm.numeric()?);
    let [x, y, z, ..] = place.widened(3).parts;
    if place.size > 3 {
        return Err(vm.error(span, "expected a place such as <500, 500>"));
    } else if place.size == 3 && (z != 0.0 || x.abs().max(y.abs()) < SCENE_SIZED) {
        vm.warn(span, format_args!("this looks like a point in the 3D scene, and its z is dropped: {}", super::FLAT));
    }
    Ok(DVec2::new(x, y))
}

/// Names the cause where the backslash of a TeX command or a Windows path has been read as an escape.
fn check_escapes(vm: &mut Vm, span: Span, string: &str) -> Result<()> {
    const COMMANDS: &str = "nabla ne neg neq newline ni not notin nu tan tanh tau text textbf textit textrm tfrac \
                            therefore theta tilde times to top triangle";
    let cure =
        "`math` reads TeX, and `text` does not: type a symbol itself, such as θ or ½, and `\\\\` for a backslash";
    for (at, control) in string.char_indices().filter(|(_, letter)| letter.is_ascii_control()) {
        let Some(escape) = escape_letter(control) else { continue };
        let rest = &string[at + 1..];
        let word = format!("{escape}{}", rest.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or(""));
        if !(matches!(control, '\n' | '\t') || control == '\r' && rest.starts_with('\n')) {
            let problem = format_args!(
                "the `\\{escape}` of `\\{word}` is an escape for a control character, which cannot be drawn"
            );
            return Err(vm.error(span, problem).with_help(cure));
        } else if COMMANDS.split(' ').any(|command| command == word) {
            let meaning = if control == '\n' { "a new line" } else { "a tab" };
            vm.warn(span, format_args!("the `\\{escape}` of `\\{word}` was read as {meaning}; {cure}"));
        }
    }
    Ok(())
}
