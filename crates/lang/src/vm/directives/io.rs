//! Messages, and the files that a scene opens itself.

use crate::diagnostic::{Diagnostic, Result};
use crate::numeric::Numeric;
use crate::numeric::format::general;
use crate::output::recording::Purpose;
use crate::setup::Message;
use crate::source::token::{Directive, Span, Token};
use crate::values::Value;
use crate::values::variables::Slot;
use crate::vm::expressions::Reach;
use crate::vm::reuse::Event;
use crate::vm::{Parser, record};
use kinora_syntax::keyword::Keyword;
use std::sync::Arc;

/// The size in bytes, whether signed and whether big-endian.
fn binary_word(keyword: Keyword) -> Option<(usize, bool, bool)> {
    Some(match keyword {
        Keyword::Uint8 => (1, false, false),
        Keyword::Sint8 => (1, true, false),
        Keyword::Uint16be => (2, false, true),
        Keyword::Uint16le => (2, false, false),
        Keyword::Sint16be => (2, true, true),
        Keyword::Sint16le => (2, true, false),
        Keyword::Sint32be => (4, true, true),
        Keyword::Sint32le => (4, true, false),
        _ => return None,
    })
}

impl Parser {
    pub fn message(&mut self, directive: Directive, span: Span) -> Result<()> {
        let text = self.string()?;
        match directive {
            Directive::Error => return Err(self.error(span, text.trim())),
            Directive::Warning => self.warn_with_text(span, text.trim()),
            _ => self.debug(text),
        }
        Ok(())
    }

    pub fn debug(&mut self, text: Arc<str>) {
        (self.setup.sink)(Message::Debug(&text));
        self.log(|| Event::Debug(text));
    }

    pub fn open_file(&mut self) -> Result<()> {
        let handle = Slot::global(self.new_name()?);
        let file = self.file_name()?;
        self.release(handle)?;
        let value = match self.peek_keyword()? {
            Some(Keyword::Read) => Value::Input(self.data_named(&file)?),
            Some(mode @ (Keyword::Write | Keyword::Append)) => {
                self.before_writing();
                let opened = self.assets.files.open_output(&file.name, mode == Keyword::Append);
                Value::Output(
                    opened.map_err(|why| self.error(file.span, format_args!("cannot write `{}`: {why}", file.name)))?,
                )
            }
            _ => return Err(self.expected("`read`, `write` or `append`")),
        };
        match self.token {
            Token::Keyword(Keyword::Write) => record::file_purpose(self, Purpose::Write),
            Token::Keyword(Keyword::Append) => record::file_purpose(self, Purpose::Append),
            _ => record::opened(self, handle, &file),
        }
        self.skip();
        self.memory.write(handle, value);
        Ok(())
    }

    pub fn close_file(&mut self) -> Result<()> {
        let handle = self.variable(false)?.slot;
        self.release(handle)
    }

    /// Closes the file, if the slot holds one.
    fn release(&mut self, handle: Slot) -> Result<()> {
        match *self.memory.read(handle) {
            Value::Output(number) => {
                self.before_writing();
                self.assets.files.outputs.close(number);
            }
            Value::Input(_) => {}
            _ => return Ok(()),
        }
        self.memory.write(handle, Value::Unset);
        Ok(())
    }

    fn before_writing(&mut self) {
        self.reuse.spoil();
        self.assets.forget_lookups();
    }

    fn cannot_write(&self, why: std::io::Error) -> Box<Diagnostic> {
        self.error(self.span, format_args!("cannot write to the file: {why}"))
    }

    pub fn read_file(&mut self) -> Result<()> {
        self.expect(Token::OpenParen)?;
        let Some(&Value::Input(Span(mut at))) = self.peek_value()? else {
            return Err(self.expected("a file that is open for reading"));
        };
        let handle = self.place.slot;
        self.skip();
        loop {
            if self.peek_held()? == Token::Comma {
                self.skip();
            }
            if self.peek_held()? == Token::CloseParen {
                break;
            }
            let (span, target) = (self.span, self.target(false)?);
            if let Some(value) = self.datum(&mut at)? {
                // After a final comma, it takes one more `#read` to find the end.
                let is_at_end = self.library.token(at) == Token::EndOfFile;
                record::datum(self, handle, &value, is_at_end);
                if !target.is_whole() && !self.memory.at(&target).is_set() {
                    record::unsupported(self, span, "`#read` into an element that has no value yet");
                }
                self.store(&target, value, span)?;
                at += u32::from(self.is_separator(at)?);
                self.memory.write(handle, if is_at_end { Value::Unset } else { Value::Input(Span(at)) });
            } else {
                if !self.memory.at(&target).is_set() {
                    self.warn(span, "the data file has ended, so this gets no value");
                }
                self.memory.write(handle, Value::Unset);
            }
        }
        self.skip();
        Ok(())
    }

    /// Of the token after a value in a data file.
    fn is_separator(&self, at: u32) -> Result<bool> {
        let token = |offset: i32| self.library.token(at.wrapping_add_signed(offset));
        let may_be_decimal = |first: i32| {
            matches!([first, first + 1, first + 2].map(token), [Token::Number(_), Token::Comma, Token::Number(_)])
        };
        match token(0) {
            Token::Semicolon if may_be_decimal(-3) || may_be_decimal(1 + i32::from(token(1) == Token::Minus)) => {
                Err(self
                    .data_error(at, "beside this `;`, a comma may be a decimal comma or part two numbers")
                    .with_help("write decimals with a point, and use one kind of separator"))
            }
            separator => Ok(matches!(separator, Token::Comma | Token::Semicolon)),
        }
    }

    /// The literal at `at` in a data file, which it moves past. `None` at the end.
    fn datum(&self, at: &mut u32) -> Result<Option<Value>> {
        let value = match self.library.token(*at) {
            Token::EndOfFile => return Ok(None),
            Token::Text(index) => Value::Text(self.library.texts[index as usize].value.clone()),
            Token::Vector { size, first } => self.library.numerals.vector(size, first).into(),
            Token::Less => {
                *at += 1;
                let mut vector = Numeric { parts: [0.0; 5], size: 0 };
                while vector.size < 2 || (vector.size < 5 && self.library.token(*at) != Token::Greater) {
                    vector.parts[vector.size] = self.signed_number(at)?;
                    vector.size += 1;
                    *at += u32::from(self.library.token(*at) == Token::Comma);
                }
                if self.library.token(*at) != Token::Greater {
                    return Err(self.bad_datum(*at));
                }
                vector.into()
            }
            _ => return Ok(Some(Value::Float(self.signed_number(at)?))),
        };
        *at += 1;
        Ok(Some(value))
    }

    fn signed_number(&self, at: &mut u32) -> Result<f64> {
        let sign = self.library.token(*at);
        if let Token::Plus | Token::Minus = sign {
            if self.library.source(Span(*at)).findings.joining_sign == Some(Span(*at)) {
                let error = self.data_error(*at, "this sign comes straight after a number, so its meaning is unclear");
                return Err(error.with_help("put a comma between numbers, and double quotes round a date"));
            }
            *at += 1;
        }
        let Token::Number(index) = self.library.token(*at) else { return Err(self.bad_datum(*at)) };
        *at += 1;
        Ok(if sign == Token::Minus { -self.number(index) } else { self.number(index) })
    }

    fn bad_datum(&self, at: u32) -> Box<Diagnostic> {
        let rule = "a data file holds only numbers, vectors and strings, with commas between them";
        match self.library.token(at) {
            Token::Comma | Token::Semicolon => self.data_error(at, "a value is missing before this separator"),
            Token::Word(_) | Token::Keyword(_) => self
                .data_error(at, rule)
                .with_help("text needs double quotes, and `#` or `//` makes a heading a comment"),
            Token::Directive(..) => self.data_error(at, rule).with_help(
                "a spreadsheet writes `#` in a cell that has no value, and a comment needs a blank after it",
            ),
            _ => self.data_error(at, rule),
        }
    }

    fn data_error(&self, at: u32, problem: &str) -> Box<Diagnostic> {
        self.error(Span(at), problem).with_note("it is being read here", self.library.locate(self.span))
    }

    pub fn write_file(&mut self) -> Result<()> {
        self.expect(Token::OpenParen)?;
        let number = self.identifier(|value| if let Value::Output(number) = value { Some(*number) } else { None })?;
        let number = number.ok_or_else(|| self.expected("a file that is open for writing"))?;
        self.comma()?;
        while !self.accept(Token::CloseParen)? {
            let bytes = self.then_comma(Self::item_to_write)?;
            self.before_writing();
            self.assets.files.outputs.write(number, &bytes).map_err(|why| self.cannot_write(why))?;
            if self.assets.files.outputs.bytes >> 20 >= self.setup.limits.file {
                return Err(self.past_limit(self.span, "the number of megabytes that the scene has written", "file"));
            }
        }
        Ok(())
    }

    fn item_to_write(&mut self) -> Result<Vec<u8>> {
        if self.at_string()? {
            return Ok(self.string()?.as_bytes().to_vec());
        }
        let word = self.peek_keyword()?.and_then(binary_word);
        if word.is_some() {
            self.skip();
        }
        let value = self.numeric_or_colour(Reach::SUM)?;
        let parts = value.parts[..value.size].iter();
        let Some((size, is_signed, is_big_endian)) = word else {
            let text = parts.map(|&part| general(part)).collect::<Vec<_>>().join(",");
            return Ok(if value.size == 1 { text } else { format!("<{text}> ") }.into_bytes());
        };
        let range = 1i64 << (8 * size);
        let least = if is_signed { -range / 2 } else { 0 };
        let encode = |part: &f64| {
            let mut bytes = ((part + 0.5).floor() as i64).clamp(least, least + range - 1).to_le_bytes();
            if is_big_endian {
                bytes[..size].reverse();
            }
            bytes.into_iter().take(size)
        };
        Ok(parts.flat_map(encode).collect())
    }
}
