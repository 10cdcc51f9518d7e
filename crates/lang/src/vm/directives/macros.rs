//! Macros and include files: the two things that open a scope and later return.

use crate::diagnostic::Result;
use crate::source::token::{Directive, Span, Symbol, Token};
use crate::values::Value;
use crate::values::variables::Slot;
use crate::vm::{Parser, record};
use kinora_scene::Origin;

/// A macro or include file that is running.
pub struct Call {
    /// The macro's name where it was called, or the `#include`.
    pub site: Span,
    /// The `#macro`. `None` for an include file.
    pub definition: Option<Span>,
    resume: u32,
    /// How many locals and loops there were before it.
    pub locals: usize,
    loops: usize,
    pub serial: u64,
    /// How many of the calls so far, this one included, are macros.
    pub macros: u64,
    /// Worked out when an object first needs it.
    origin: Option<Origin>,
}

/// An origin names only the outermost calls, or recursion would fill the table.
const CALLS_IN_ORIGIN: u64 = 6;

/// Records what POV-Ray 3.7 would refuse in the definition of a macro.
#[cold]
fn check_definition(p: &mut Parser, name: Symbol, definition: Span) {
    const MOST_PARAMETERS: usize = 55;
    let mut at = Parser::parameters_of(definition);
    let parameters: Vec<_> = std::iter::from_fn(|| p.next_parameter(&mut at)).collect();
    let what = if parameters.iter().any(|&(_, is_optional)| is_optional) {
        "an `optional` parameter, which is syntax of 3.8"
    } else if parameters.len() > MOST_PARAMETERS {
        "a macro with more than 55 parameters"
    } else if !matches!(p.memory.get(p.memory.slot(name)), Value::Unset | Value::Macro(_)) {
        "a macro under a name that is in use: `#undef` it first"
    } else if p.version() < 310 {
        "a macro under a `#version` below 3.1"
    } else {
        return;
    };
    record::unsupported(p, definition, what);
}

/// Records a call that is past the limits of POV-Ray 3.7. `macros` of the running calls are macros.
#[cold]
fn check_call(p: &mut Parser, site: Span, macros: u64) {
    let is_macro = p.calls.last().is_some_and(|call| call.definition.is_some());
    if p.calls.len() > 98 {
        record::unsupported(p, site, "macros and includes that nest more than 98 deep");
    } else if p.calls.len() as u64 - macros > 31 {
        record::unsupported(p, site, "includes that nest more than 31 deep");
    } else if is_macro && p.version() < 310 {
        record::unsupported(p, site, "a macro under a `#version` below 3.1");
    }
}

impl Parser {
    pub fn define_macro(&mut self, definition: Span, end: u32) -> Result<()> {
        let name = self.new_name()?;
        if self.peek_held()? != Token::OpenParen {
            return Err(self.expected_token(Token::OpenParen));
        }
        self.skip();
        if record::is_on(self) {
            check_definition(self, name, definition);
        }
        // Calls read the parameters straight from here, so nothing else may stand among them.
        while self.token != Token::CloseParen {
            match self.token {
                Token::Comma => self.skip(),
                Token::Word(_) | Token::Keyword(_) => drop(self.new_name()?),
                _ => {
                    self.span = Span(self.at);
                    return Err(self.expected("a parameter or `)`"));
                }
            }
        }
        self.memory.write(Slot::global(name), Value::Macro(definition));
        self.jump(end + 1);
        Ok(())
    }

    /// The parameter at or after `at`, and whether it is optional. Moves `at` past it, or past the `)`.
    #[inline(always)]
    pub fn next_parameter(&self, at: &mut u32) -> Option<(Symbol, bool)> {
        loop {
            *at += 1;
            match (self.library.token(*at - 1), self.library.token(*at)) {
                (Token::Comma, _) => {}
                (Token::Word(Symbol::OPTIONAL), Token::Word(name)) => {
                    *at += 1;
                    return Some((name, true));
                }
                (Token::Word(name), _) => return Some((name, false)),
                _ => return None,
            }
        }
    }

    /// Where the parameters start: after `#macro`, the name and `(`.
    pub fn parameters_of(definition: Span) -> u32 {
        definition.0 + 3
    }

    /// The cursor is on the macro's name.
    pub fn call_macro(&mut self, definition: Span) -> Result<()> {
        let site = Span(self.at);
        self.span = site;
        self.tick()?;
        self.skip();
        let first = self.arguments.len();
        self.nested(|p| p.read_arguments(site, definition))?;
        let macros = self.macro_depth() + 1;
        if macros > self.setup.limits.recursion {
            let what = format_args!("`{}` calls itself without end, or the depth of macro calls", self.spelling(site));
            return Err(self.past_limit(site, what, "recursion"));
        }
        self.enter_call(site, Some(definition), macros);
        let (mut at, mut argument) = (Self::parameters_of(definition), first);
        while let Some((name, _)) = self.next_parameter(&mut at) {
            let value = &mut self.arguments[argument];
            if value.is_set() {
                self.memory.new_local(name).1.take_from(value);
            }
            argument += 1;
        }
        self.arguments.truncate(first);
        self.jump(at);
        Ok(())
    }

    /// Pushes one argument for each parameter.
    #[inline]
    fn read_arguments(&mut self, site: Span, definition: Span) -> Result<()> {
        let locals = self.memory.local_count();
        if !self.accept(Token::OpenParen)? {
            return Err(self.error(site, format_args!("`{}` is a macro, so `(` has to follow it", self.spelling(site))));
        }
        let mut at = Self::parameters_of(definition);
        while let Some((name, is_optional)) = self.next_parameter(&mut at) {
            let start = record::begin_expression(self, false);
            match self.peek()? {
                Token::Comma | Token::CloseParen if is_optional => self.arguments.push(Value::Unset),
                Token::Comma | Token::CloseParen => {
                    let problem = format_args!("has no argument for `{}`", self.name(name));
                    return Err(self.wrong_arguments(site, definition, problem));
                }
                _ if is_optional && self.accept_unset()? => self.arguments.push(Value::Unset),
                _ => self.argument(locals)?,
            }
            if start.is_some() {
                let is_numeric = !matches!(self.arguments.last(), Some(Value::Block(_)));
                record::end_expression(self, start, is_numeric);
            }
            self.comma()?;
        }
        match self.accept(Token::CloseParen)? {
            true => Ok(()),
            false if self.at_number()? || self.at_string()? || self.peek_value()?.is_some() => {
                Err(self.wrong_arguments(site, definition, format_args!("has too many arguments")))
            }
            false => Err(self.expected_token(Token::CloseParen)),
        }
    }

    pub fn include(&mut self, site: Span) -> Result<()> {
        let file = self.file_name()?;
        self.tick()?;
        let macros = self.macro_depth();
        if self.calls.len() as u64 - macros >= self.setup.limits.includes {
            let what = format_args!("`{}` includes itself without end, or the depth of includes", file.name);
            return Err(self.past_limit(site, what, "includes"));
        }
        let start = self.source_named(&file, &["inc"])?;
        self.enter_call(site, None, macros);
        self.jump(start.0);
        Ok(())
    }

    #[inline(always)]
    pub fn macro_depth(&self) -> u64 {
        self.calls.last().map_or(0, |call| call.macros)
    }

    #[inline(always)]
    fn enter_call(&mut self, site: Span, definition: Option<Span>, macros: u64) {
        self.serial += 1;
        let (locals, loops) = (self.memory.local_count(), self.loops.len());
        let (resume, serial) = (self.at, self.serial);
        let call = || Call { site, definition, resume, locals, loops, serial, macros, origin: None };
        self.calls.extend(std::iter::once_with(call));
        if record::is_on(self) {
            check_call(self, site, macros);
        }
    }

    /// Returns from the running macro or include file, if the cursor is at its end.
    #[inline]
    pub fn leave_finished_call(&mut self) -> bool {
        let token = self.token;
        let Some(call) = self.calls.pop_if(|call| match call.definition {
            Some(definition) => matches!(token, Token::Directive(Directive::End, opener) if opener == definition.0),
            None => matches!(token, Token::EndOfFile),
        }) else {
            return false;
        };
        self.memory.pop_locals(call.locals);
        self.loops.truncate(call.loops);
        self.jump(call.resume);
        true
    }

    /// For an object whose keyword, at `span`, has just been peeked or read.
    #[inline]
    pub fn origin(&mut self, span: Span) -> Origin {
        let calls = self.origin_of_calls();
        self.origins.child(calls, span)
    }

    #[inline]
    pub fn origin_of_calls(&mut self) -> Origin {
        let known = self.calls.iter().rposition(|call| call.origin.is_some());
        let mut origin = known.and_then(|index| self.calls[index].origin).unwrap_or_default();
        for call in &mut self.calls[known.map_or(0, |index| index + 1)..] {
            if call.definition.is_some() && call.macros <= CALLS_IN_ORIGIN {
                origin = self.origins.child(origin, call.site);
            }
            call.origin = Some(origin);
        }
        origin
    }
}
