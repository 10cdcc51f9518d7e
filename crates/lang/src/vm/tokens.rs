//! The token stream.
//!
//! The cursor rests on the next token. Peeking expands it: directives and macro calls run, files and macros end, and
//! a word is looked up. So nothing may peek past the end of what it reads, or a directive would run too early.

use super::directives::{self, macros};
use super::{Vm, errors, places, record};
use crate::diagnostic::Result;
use crate::source::{Directive, Keyword, Span, Symbol, Token};
use crate::values::Value;

/// A `{` that has been read.
#[must_use]
pub struct Brace(Span);

impl Vm {
    #[inline(always)]
    pub fn jump(&mut self, to: u32) {
        self.cursor.at = to;
        self.cursor.token = self.job.sources.token(to);
    }

    /// Consumes the token just peeked.
    #[inline(always)]
    pub fn skip(&mut self) {
        self.jump(self.cursor.at + 1);
    }

    /// Returns the token after the next, as it stands in the text.
    #[inline(always)]
    pub fn following(&self) -> Token {
        self.job.sources.token(self.cursor.at + 1)
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Result<Token> {
        if !self.cursor.token.is_expanded() {
            expand(self)?;
        }
        self.cursor.span = Span(self.cursor.at);
        Ok(self.cursor.token)
    }

    /// Peeks without running a directive or macro, or looking a word up. Files and macros still end.
    #[inline(always)]
    pub fn peek_raw(&mut self) -> Result<Token> {
        while matches!(self.cursor.token, Token::Directive(Directive::End, _) | Token::EndOfFile)
            && macros::leave_finished_call(self)
        {}
        self.cursor.span = Span(self.cursor.at);
        Ok(self.cursor.token)
    }

    /// Returns the value of the word at the cursor, for a quick look before or instead of expanding it.
    #[inline(always)]
    pub fn word_value(&mut self) -> Option<&Value> {
        let Token::Word(symbol) = self.cursor.token else { return None };
        Some(self.frame.variables.read_named(symbol))
    }

    #[inline]
    pub fn next(&mut self) -> Result<Token> {
        let token = self.peek()?;
        if token != Token::EndOfFile {
            self.skip();
        }
        Ok(token)
    }

    /// Takes the next token if it is this keyword or punctuation.
    #[inline(always)]
    pub fn accept(&mut self, token: Token) -> Result<bool> {
        let found = match (self.peek()?, token) {
            (Token::Keyword(ahead), Token::Keyword(wanted)) => ahead == wanted,
            (ahead, _) => std::mem::discriminant(&ahead) == std::mem::discriminant(&token),
        };
        if found {
            self.skip();
        }
        Ok(found)
    }

    #[inline(always)]
    pub fn expect(&mut self, token: Token) -> Result<()> {
        if self.accept(token)? { Ok(()) } else { Err(errors::expected_token(self, token)) }
    }

    #[inline(always)]
    pub fn peek_keyword(&mut self) -> Result<Option<Keyword>> {
        Ok(if let Token::Keyword(keyword) = self.peek()? { Some(keyword) } else { None })
    }

    #[inline(always)]
    pub fn accept_keyword(&mut self, keyword: Keyword) -> Result<bool> {
        self.accept(Token::Keyword(keyword))
    }

    #[inline]
    pub fn expect_keyword(&mut self, keyword: Keyword) -> Result<()> {
        self.expect(Token::Keyword(keyword))
    }

    /// Reads an optional comma.
    #[inline(always)]
    pub fn comma(&mut self) -> Result<bool> {
        self.accept(Token::Comma)
    }

    #[inline]
    pub fn open(&mut self) -> Result<Brace> {
        self.expect(Token::OpenBrace)?;
        record::open_block(self);
        Ok(Brace(self.cursor.span))
    }

    #[inline]
    pub fn close(&mut self, brace: Brace) -> Result<()> {
        if !self.accept(Token::CloseBrace)? {
            return Err(errors::unclosed(self, brace.0));
        }
        record::close_block(self);
        Ok(())
    }

    /// Runs a recursive step. Each goes through here, to grow the stack and keep to the nesting limit.
    #[inline(always)]
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.cursor.nesting += 1;
        let result = if self.cursor.nesting.is_multiple_of(8) { self.deeply_nested(read) } else { read(self) };
        self.cursor.nesting -= 1;
        result
    }

    #[inline(never)]
    fn deeply_nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.cursor.nesting > self.job.setup.limits.nesting {
            return Err(self.past_limit(self.cursor.span, "the depth of brackets and blocks", "nesting"));
        }
        kinora_base::with_stack(|| read(self))
    }

    #[inline]
    pub fn braced<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let brace = self.open()?;
        let value = self.nested(read)?;
        self.close(brace)?;
        Ok(value)
    }

    /// Returns what the `Name` or `Element` just peeked stands for.
    #[inline(always)]
    pub fn value_ahead(&self) -> &Value {
        self.frame.variables.at(&self.cursor.place)
    }

    /// Returns the value of the declared name or element that comes next. A `skip` then takes it.
    #[inline]
    pub fn peek_value(&mut self) -> Result<Option<&Value>> {
        let is_identifier = matches!(self.peek()?, Token::Name(_) | Token::Element);
        Ok(is_identifier.then(|| self.value_ahead()).filter(|value| value.is_set()))
    }

    /// Takes the next token if it is an identifier that `pick` accepts.
    #[inline]
    pub fn identifier<T>(&mut self, pick: impl FnOnce(&Value) -> Option<T>) -> Result<Option<T>> {
        let picked = self.peek_value()?.and_then(pick);
        if picked.is_some() {
            record::name_item(self);
            self.skip();
        }
        Ok(picked)
    }

    /// Peeks at the next word, if the scene has given it no meaning.
    pub fn free_word(&mut self) -> Result<Option<&str>> {
        let Token::Name(symbol) = self.peek()? else { return Ok(None) };
        if self.value_ahead().is_set() {
            return Ok(None);
        }
        record::free_word(self, symbol);
        Ok(Some(self.job.name(symbol)))
    }

    /// Peeks at the word that starts a new block's next item, past a stray comma: reserved or not, declared or not.
    /// Empty if something else comes.
    pub fn word(&mut self) -> Result<std::sync::Arc<str>> {
        self.comma()?;
        Ok(match self.peek()? {
            Token::Name(symbol) => self.job.sources.name(symbol).clone(),
            Token::Keyword(keyword) => keyword.text().into(),
            _ => Default::default(),
        })
    }

    /// Returns the place of the token last peeked or read.
    #[inline(always)]
    pub fn span(&self) -> Span {
        self.cursor.span
    }

    /// Steps over the token just peeked.
    #[inline]
    pub fn past(&mut self) -> &mut Self {
        self.skip();
        self
    }

    /// Steps over a comma, if there is one.
    #[inline]
    pub fn then(&mut self) -> Result<&mut Self> {
        if self.comma()? {
            record::loose_comma(self)?;
        }
        Ok(self)
    }

    /// Peeks at the keyword of a block's next item, past a stray comma.
    #[inline]
    pub fn item(&mut self) -> Result<Option<Keyword>> {
        let keyword = match self.peek()? {
            Token::Keyword(keyword) => Some(keyword),
            Token::Comma => self.then()?.peek_keyword()?,
            _ => None,
        };
        record::item(self);
        Ok(keyword)
    }

    /// Peeks at a reserved word, or one that the scene has given no meaning. Empty if something else comes.
    #[inline]
    pub fn spelling_ahead(&mut self) -> Result<&str> {
        match self.peek()? {
            Token::Keyword(keyword) => Ok(keyword.text()),
            _ => Ok(self.free_word()?.unwrap_or_default()),
        }
    }

    /// Takes the next token if it is this word, reserved or free.
    pub fn accept_word(&mut self, word: &str) -> Result<bool> {
        let found = self.spelling_ahead()? == word;
        if found {
            self.skip();
        }
        Ok(found)
    }

    #[inline]
    pub fn next_span(&mut self) -> Result<Span> {
        self.peek()?;
        Ok(self.span())
    }
}

fn expand(vm: &mut Vm) -> Result<()> {
    loop {
        let token = vm.cursor.token;
        match token {
            Token::Word(symbol) => look_up(vm, symbol)?,
            Token::Directive(directive, link) => directives::run(vm, directive, link)?,
            Token::EndOfFile if macros::leave_finished_call(vm) => {}
            _ => return Ok(()),
        }
    }
}

/// Calls the macro that the next word names, or turns the word into a `Name` or an `Element`.
#[inline(always)]
pub fn look_up(vm: &mut Vm, symbol: Symbol) -> Result<()> {
    let mut slot = vm.frame.variables.slot(symbol);
    if let Value::Alias(target) = *vm.frame.variables.read(slot) {
        slot = target;
        vm.frame.variables.read(slot);
    }
    match *vm.frame.variables.get(slot) {
        Value::Macro(definition) => return macros::call_macro(vm, definition),
        Value::Array(_) | Value::Dictionary(_) if matches!(vm.following(), Token::OpenBracket) => {
            return places::look_up_element(vm, slot);
        }
        Value::Dictionary(_) | Value::ElementAlias(_) => return places::look_up_variable(vm, symbol),
        Value::Unset if matches!(symbol, Symbol::GLOBAL | Symbol::LOCAL) => {
            return places::look_up_variable(vm, symbol);
        }
        _ => {}
    }
    vm.cursor.place = slot.into();
    vm.cursor.token = Token::Name(symbol);
    Ok(())
}

/// Reads a name that is about to be given a meaning, so is neither looked up nor called.
#[inline]
pub fn new_name(vm: &mut Vm) -> Result<Symbol> {
    match vm.peek_raw()? {
        Token::Word(symbol) | Token::Name(symbol) => {
            vm.skip();
            Ok(symbol)
        }
        Token::Keyword(keyword) => Err(vm
            .error(vm.cursor.span, format_args!("`{keyword}` is a reserved word, so it cannot be a name"))
            .with_help("reserved words are all in small letters: put a capital in the name")),
        _ => Err(vm.expected("a name")),
    }
}
