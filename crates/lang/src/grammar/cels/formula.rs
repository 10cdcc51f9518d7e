//! `math`, whose string is read as TeX reads it.

use super::FigureValue;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Keyword, Span, Token};
use crate::vm::{Vm, load};
use kinora_base::Content;
use kinora_cel::Figure;
use kinora_cel::sources::{self, FormulaError, Lettering};

/// A formula's TeX, and where the scene has it.
#[derive(Default)]
pub(super) struct Formula {
    tex: String,
    /// The stretches that stand in the scene just as they do here, each as its first byte and its literal's number.
    literals: Vec<(usize, usize)>,
}

impl Formula {
    /// Reads the string after `math`.
    pub fn read(vm: &mut Vm) -> Result<Self> {
        let mut formula = Self::default();
        formula.push_string(vm)?;
        Ok(formula)
    }

    fn push_string(&mut self, vm: &mut Vm) -> Result<()> {
        if vm.accept_keyword(Keyword::Concat)? {
            vm.expect(Token::OpenParen)?;
            while !vm.accept(Token::CloseParen)? {
                vm.then_comma(|vm| vm.nested(|vm| self.push_string(vm)))?;
            }
            return Ok(());
        }
        let (string, literals) = (vm.text()?, &vm.job.sources.texts);
        // Names and arguments share a literal's string, which so leads back to the way that it was written.
        match literals.iter().position(|literal| std::ptr::eq(&*literal.value, &*string)) {
            Some(number) if !is_escaped(&literals[number].written) => {
                self.literals.push((self.tex.len(), number));
                self.tex.push_str(&literals[number].written);
            }
            _ => self.tex.push_str(&with_commands_restored(&string)),
        }
        Ok(())
    }

    /// Whether the formula gives any of its glyphs a colour.
    pub fn has_colours(&self) -> bool {
        self.tex.contains("color")
    }

    /// Sets the formula whose string starts at `span`.
    pub fn set(&self, vm: &mut Vm, span: Span, lettering: Lettering) -> Result<FigureValue> {
        let working = vm.frame.working_space();
        load::cached(vm, ("math", &self.tex, lettering, working).digest(), |vm| {
            let drawing = sources::formula(&self.tex, &lettering, working).map_err(|why| self.error(vm, span, why))?;
            let points = drawing.point_count();
            Ok(FigureValue::new(Figure::Still(drawing), points))
        })
    }

    /// Marks the faulty part within the string, wherever that was written.
    fn error(&self, vm: &Vm, span: Span, FormulaError { problem, bytes }: FormulaError) -> Box<Diagnostic> {
        let mut error = vm.error(span, format_args!("this formula cannot be set: {problem}"));
        let (sources, bytes) = (&vm.job.sources, bytes.unwrap_or(0..self.tex.len()));
        let place = self.literals.iter().rev().find_map(|&(start, number)| {
            let offset = bytes.start.checked_sub(start).filter(|&at| at <= sources.texts[number].written.len())?;
            let token = Span(sources.tokens.iter().position(|&token| token == Token::Text(number as u32))? as u32);
            let after_quote = sources.offsets.get(token.0) as usize + 1;
            Some(sources.source(token).text.locate(after_quote + offset, |_| bytes.len().max(1)))
        });
        match place {
            Some(place) => error.location = Some(place),
            None => error.help.push(format!("from the fault on, it reads `{:.60}`", &self.tex[bytes.start..])),
        }
        error
    }
}

/// Whether a string has every backslash doubled, as other strings need, and so has `\\frac` for `\frac`.
fn is_escaped(written: &str) -> bool {
    let starts_command = |rest: &str| rest.bytes().take_while(u8::is_ascii_alphabetic).count() > 1;
    written.split(r"\\").all(|rest| !rest.contains('\\')) && written.split(r"\\").skip(1).any(starts_command)
}

/// Returns the letter of the escape that gives a control character, such as `n` for a new line.
pub(super) fn escape_letter(control: char) -> Option<&'static str> {
    "\x07\x08\x0c\n\r\t\x0b".find(control).map(|index| &"abfnrtv"[index..=index])
}

/// Puts back the starts of commands that were read as escapes, such as the `\f` of `\frac`.
fn with_commands_restored(string: &str) -> String {
    let mut tex = String::new();
    for (at, letter) in string.char_indices() {
        match escape_letter(letter) {
            Some(escape) if string[at + 1..].starts_with(|next: char| next.is_ascii_alphabetic()) => {
                tex.extend(["\\", escape]);
            }
            _ => tex.push(letter),
        }
    }
    tex
}
