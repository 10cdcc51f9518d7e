//! TEMPORARY signatures; they will stay.
#![allow(unused_variables, dead_code)]

use crate::blocks::{Defaults, Globals};
use crate::diagnostic::{Diagnostic, Result};
use crate::keyword::Keyword;
use crate::numeric::Numeric;
use crate::setup::Limits;
use crate::token::{Span, Symbol, Token};
use crate::value::Value;
use kinora_base::{Cancel, Content, DVec2, DVec3, Digest, Gamma, Rgb, Rgbft, Shared};
use kinora_field::NoiseSettings;
use kinora_scene::{Object, Origin, Volume};
use std::fmt::Display;
use std::sync::Arc;

pub struct Parser {}

/// A `{` that has been read, and counts towards the nesting limit until it is closed.
#[must_use]
pub struct Brace(Span);

/// A file name as written, and where.
#[derive(Clone, Debug)]
pub struct FileName {
    pub name: Arc<str>,
    pub span: Span,
}

impl Parser {
    // TOKENS. Peeking runs directives and macros, so never peek past the end of what you read (after a `}`).
    pub fn peek(&mut self) -> Result<Token> {
        todo!()
    }
    /// Peeks without running a directive or macro; one gives `Token::Directive` or its `Token::Name`. For the look
    /// for another layer after `#declare T = texture {..}`.
    pub fn peek_held(&mut self) -> Result<Token> {
        todo!()
    }
    pub fn next(&mut self) -> Result<Token> {
        todo!()
    }
    /// Consumes the token just peeked.
    pub fn skip(&mut self) {
        todo!()
    }
    pub fn accept(&mut self, token: Token) -> Result<bool> {
        todo!()
    }
    pub fn expect(&mut self, token: Token) -> Result<()> {
        todo!()
    }
    pub fn peek_keyword(&mut self) -> Result<Option<Keyword>> {
        todo!()
    }
    pub fn accept_keyword(&mut self, keyword: Keyword) -> Result<bool> {
        todo!()
    }
    pub fn expect_keyword(&mut self, keyword: Keyword) -> Result<()> {
        todo!()
    }
    /// Accepts an undeclared name with this text: a word newer than POV-Ray 3.7.
    pub fn accept_word(&mut self, word: &str) -> Result<bool> {
        todo!()
    }
    /// An optional comma.
    pub fn comma(&mut self) -> Result<bool> {
        todo!()
    }
    pub fn open(&mut self) -> Result<Brace> {
        todo!()
    }
    /// Expects `}`. The error suggests a keyword for a misspelt one and points at the open brace.
    pub fn close(&mut self, brace: Brace) -> Result<()> {
        todo!()
    }
    /// Wrap each recursive step in it: it grows the stack and enforces the nesting limit.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        todo!()
    }
    /// `{`, `read` (nested), `}`.
    pub fn braced<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        todo!()
    }
    /// The value of a `Token::Number`.
    pub fn number(&self, index: u32) -> f64 {
        todo!()
    }
    pub fn name(&self, symbol: Symbol) -> &str {
        todo!()
    }

    // IDENTIFIERS
    /// The value of the declared name or array element that comes next. Follow with `skip` to take it.
    pub fn peek_value(&mut self) -> Result<Option<&Value>> {
        todo!()
    }
    /// Takes the next token if it is an identifier that `pick` accepts.
    pub fn identifier<T>(&mut self, pick: impl FnOnce(&Value) -> Option<T>) -> Result<Option<T>> {
        todo!()
    }

    // EXPRESSIONS. Literal numbers and vectors take a fast path, so plain loops over these are right for big meshes.
    /// Whether a float, vector or colour expression without a colour keyword starts here.
    pub fn at_number(&mut self) -> Result<bool> {
        todo!()
    }
    /// Whether `color`, `rgb`.., `red`.. or a colour identifier comes next.
    pub fn at_colour(&mut self) -> Result<bool> {
        todo!()
    }
    pub fn at_string(&mut self) -> Result<bool> {
        todo!()
    }
    pub fn float(&mut self) -> Result<f64> {
        todo!()
    }
    pub fn optional_float(&mut self) -> Result<Option<f64>> {
        todo!()
    }
    /// Truncated and saturated; NaN is 0.
    pub fn int(&mut self) -> Result<i32> {
        todo!()
    }
    /// A number of list entries: an error if negative or past `limits.elements`.
    pub fn count(&mut self) -> Result<usize> {
        todo!()
    }
    /// An optional float after a keyword such as `hollow`: true if absent.
    pub fn switch(&mut self) -> Result<bool> {
        todo!()
    }
    pub fn vector(&mut self) -> Result<DVec3> {
        todo!()
    }
    /// The vector after `scale`, zeros replaced (with the warning; keyed ones vanish).
    pub fn scale_vector(&mut self) -> Result<DVec3> {
        todo!()
    }
    pub fn uv(&mut self) -> Result<DVec2> {
        todo!()
    }
    pub fn vector4(&mut self) -> Result<[f64; 4]> {
        todo!()
    }
    /// An expression of whatever size it has.
    pub fn numeric(&mut self) -> Result<Numeric> {
        todo!()
    }
    /// A whole colour with or without keywords; NaN becomes 0.
    pub fn colour(&mut self) -> Result<Rgbft> {
        todo!()
    }
    /// A colour where only red, green and blue count, as in a finish.
    pub fn rgb(&mut self) -> Result<Rgb> {
        todo!()
    }
    pub fn string(&mut self) -> Result<Arc<str>> {
        todo!()
    }

    // OBJECTS
    /// Calls `object` until it gives `None`, running directives in between. Use it for the children of CSG: it is
    /// what lets frames reuse them. `object` must consume nothing when it gives `None`.
    pub fn objects(&mut self, object: fn(&mut Self) -> Result<Option<Object>>) -> Result<Vec<Object>> {
        todo!()
    }
    /// For an object whose keyword, at `span`, has just been peeked or read.
    pub fn origin(&mut self, span: Span) -> Origin {
        todo!()
    }
    /// Cached by digest.
    pub fn volume(&mut self, object: &Shared<Object>) -> Shared<Volume> {
        todo!()
    }

    // STATE. Keep none anywhere else, or reuse across frames goes wrong.
    /// Times 100; 370 when the scene has not said.
    pub fn version(&self) -> u32 {
        todo!()
    }
    /// Whether a `#version` or the Version option has been seen.
    pub fn version_is_stated(&self) -> bool {
        todo!()
    }
    pub fn defaults(&self) -> &Defaults {
        todo!()
    }
    pub fn defaults_mut(&mut self) -> &mut Defaults {
        todo!()
    }
    /// Only for global_settings, camera, atmosphere and `finish`: work that touches it is not reused.
    pub fn globals_mut(&mut self) -> &mut Globals {
        todo!()
    }
    /// `settings.gamma` so far.
    pub fn gamma(&self) -> Option<Gamma> {
        todo!()
    }
    /// `settings.noise` so far; generator 1 before version 3.5 if `settings.noise.generator` is 0 (keep it 0 until stated).
    pub fn noise(&self) -> NoiseSettings {
        todo!()
    }
    pub fn limits(&self) -> &Limits {
        todo!()
    }
    pub fn cancel(&self) -> &Cancel {
        todo!()
    }

    // FILES
    /// A string in which backslashes are not escapes.
    pub fn file_name(&mut self) -> Result<FileName> {
        todo!()
    }
    /// Finds a file (also with each of `extensions`, such as "png", appended), and decodes it, once for each content
    /// and `options`. A missing file, or `decode`'s message, is an error at the name. A missing font of POV-Ray's
    /// becomes DejaVu here.
    pub fn asset<T: Clone + Send + 'static>(
        &mut self,
        file: &FileName,
        extensions: &[&str],
        options: &impl Content,
        decode: impl FnOnce(&[u8]) -> std::result::Result<T, String>,
    ) -> Result<T> {
        todo!()
    }
    /// Keeps any costly pure result from use to use and frame to frame.
    pub fn cached<T: Clone + Send + 'static>(
        &mut self,
        key: Digest,
        make: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        todo!()
    }

    // DIAGNOSTICS
    /// The token last peeked or read.
    pub fn span(&self) -> Span {
        todo!()
    }
    pub fn error(&self, span: Span, message: impl Display) -> Box<Diagnostic> {
        todo!()
    }
    /// "expected {what}, found .." at the token last peeked, with a suggestion for a misspelt word.
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        todo!()
    }
    /// "{what} is past the limit..", saying how to raise the limit of that name.
    pub fn past_limit(&self, span: Span, what: impl Display, limit: &str) -> Box<Diagnostic> {
        todo!()
    }
    /// Given once for each span in a film. `message` is only formatted then.
    pub fn warn(&mut self, span: Span, message: impl Display) {
        todo!()
    }
}
