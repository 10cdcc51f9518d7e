//! Directives, and among them conditionals and loops, which are jumps along the links that the lexer made.

pub mod declare;
pub mod endless;
pub mod io;
pub mod macros;
pub mod unlinked;

use super::expressions::Reach;
use super::{Parser, hundredths, other_times, record};
use crate::diagnostic::Result;
use crate::grammar::blocks;
use crate::numeric::{EPSILON, is_true};
use crate::output::recording::Extension;
use crate::source::token::{Directive, Span, Token, UNMATCHED};
use crate::values::Value;
use crate::values::variables::Slot;

/// A loop that is running.
pub struct Loop {
    pub opener: u32,
    /// How many turns are over.
    pub turn: u64,
    /// New for each turn.
    pub serial: u64,
    kind: LoopKind,
}

enum LoopKind {
    While,
    For { counter: Slot, last: f64, step: f64, body: u32 },
}

/// A loop that has gone round this often is examined for a way out.
const SUSPICIOUS_TURNS: u64 = 100;

impl Parser {
    /// Runs the directive at the cursor.
    #[inline]
    pub fn run(&mut self, directive: Directive, link: u32) -> Result<()> {
        let span = Span(self.at);
        self.span = span;
        self.skip();
        self.nested(|p| match directive {
            Directive::Declare => p.declare(false),
            Directive::Local => p.declare(true),
            Directive::Undef => p.undefine(),
            Directive::Include => p.include(span),
            Directive::Version => p.set_version(),
            Directive::Default => blocks::default(p),
            Directive::Debug | Directive::Warning | Directive::Error => p.message(directive, span),
            Directive::Fopen => p.open_file(),
            Directive::Fclose => p.close_file(),
            Directive::Read => p.read_file(),
            Directive::Write => p.write_file(),
            Directive::Other => p.other_directive(),
            _ if link == UNMATCHED => p.run_unlinked(directive, span),
            Directive::End => p.end(span, link),
            Directive::If | Directive::Ifdef | Directive::Ifndef => p.choose_branch(directive, link),
            Directive::Else | Directive::Elseif => {
                p.leave_conditional(link);
                Ok(())
            }
            Directive::Switch => p.choose_case(link),
            // Running into a clause falls through it.
            Directive::Case | Directive::Range | Directive::AnyCase => p.case_matches(directive, 0.0).map(drop),
            Directive::Break => p.break_out(span, link),
            Directive::While => p.start_while(span.0, link),
            Directive::For => p.start_for(span.0, link),
            Directive::Macro => p.define_macro(span, link),
        })
    }

    /// Old scenes put `#` before statements and macro calls too, and it means nothing there.
    fn other_directive(&mut self) -> Result<()> {
        let Token::Word(symbol) = self.token else { return Ok(()) };
        self.span = Span(self.at);
        let is_declared = self.memory.read(self.memory.slot(symbol)).is_set();
        // `#breakpoint` stops only POV-Ray's own debugging builds.
        let hash = Span(self.at - 1);
        if is_declared {
            Ok(())
        } else if self.accept_word("breakpoint")? {
            for token in [hash, Span(hash.0 + 1)] {
                record::extension(self, token, Extension::Superfluous);
            }
            Ok(())
        } else {
            Err(self.expected("a directive after `#`"))
        }
    }

    fn set_version(&mut self) -> Result<()> {
        let span = Span(self.at);
        let version = self.float_within(Reach::HELD)?;
        if hundredths(version) > 380 {
            return Err(
                self.error(span, format_args!("this scene needs language version {version}, and 3.8 is the newest"))
            );
        }
        if hundredths(version) > 370 {
            record::unsupported(self, span, format_args!("`#version {version}`: write the scene for 3.7"));
        }
        self.defaults_for_version(hundredths(version));
        self.context.version = Some(hundredths(version));
        self.optional_semicolon().map(drop)
    }

    /// What `read` finds in the parentheses after a directive, which has to end in the macro or file where it began.
    #[inline(always)]
    fn parenthesised<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let calls = self.calls.len();
        self.expect(Token::OpenParen)?;
        let value = read(self)?;
        self.expect(Token::CloseParen)?;
        if self.calls.len() != calls {
            return Err(self.error(self.span, "this `)` closes a directive that began in another macro or file"));
        }
        Ok(value)
    }

    fn condition(&mut self) -> Result<f64> {
        self.parenthesised(float_in_condition)
    }

    /// Moves past the directive at `at`, and gives it.
    #[inline(always)]
    fn enter_clause(&mut self, at: u32) -> (Directive, u32) {
        self.jump(at + 1);
        self.directive_at(at)
    }

    #[inline(always)]
    pub fn directive_at(&self, at: u32) -> (Directive, u32) {
        match self.library.token(at) {
            Token::Directive(directive, link) => (directive, link),
            _ => (Directive::End, UNMATCHED),
        }
    }

    /// Reads the condition of a conditional's clause, if it has one.
    #[inline(always)]
    pub fn is_taken(&mut self, clause: Directive) -> Result<bool> {
        Ok(match clause {
            Directive::If | Directive::Elseif => is_true(self.condition()?),
            Directive::Ifdef => self.parenthesised(Self::is_defined)?,
            Directive::Ifndef => !self.parenthesised(Self::is_defined)?,
            _ => true,
        })
    }

    fn choose_branch(&mut self, mut clause: Directive, mut next: u32) -> Result<()> {
        loop {
            let is_taken = self.is_taken(clause)?;
            if self.enters_clause(is_taken, next) {
                return Ok(());
            }
            (clause, next) = self.enter_clause(next);
        }
    }

    #[inline(always)]
    fn enters_clause(&mut self, is_taken: bool, next: u32) -> bool {
        if self.other_times.is_second_parser() { other_times::steer_clause(self, is_taken, next) } else { is_taken }
    }

    fn leave_conditional(&mut self, mut next: u32) {
        while let (Directive::Else | Directive::Elseif, link) = self.enter_clause(next) {
            next = link;
        }
    }

    fn choose_case(&mut self, mut next: u32) -> Result<()> {
        let value = self.condition()?;
        while self.at != next {
            match self.peek_held()? {
                _ if self.at == next => {}
                Token::Directive(directive, link) => self.run(directive, link)?,
                Token::Word(symbol) => self.look_up(symbol)?,
                _ => return Err(self.expected("`#case` or `#range`")),
            }
        }
        loop {
            let (clause, link) = self.enter_clause(next);
            let matches = self.case_matches(clause, value)?;
            if self.enters_clause(matches, link) {
                return Ok(());
            }
            next = link;
        }
    }

    fn case_matches(&mut self, clause: Directive, value: f64) -> Result<bool> {
        match clause {
            Directive::Case => Ok((self.condition()? - value).abs() <= EPSILON),
            Directive::Range => self.parenthesised(|p| {
                let low = float_in_condition(p)?;
                p.comma()?;
                Ok((low..=float_in_condition(p)?).contains(&value))
            }),
            _ => Ok(true),
        }
    }

    pub fn break_out(&mut self, span: Span, end: u32) -> Result<()> {
        let opener = self.directive_at(end).1;
        match self.directive_at(opener).0 {
            Directive::Macro => self.jump(end),
            Directive::Switch => self.jump(end + 1),
            _ => {
                self.loops.pop_if(|running| running.opener == opener).ok_or_else(|| self.out_of_step(span))?;
                self.jump(end + 1);
            }
        }
        Ok(())
    }

    fn enter_loop(&mut self, runs: bool, opener: u32, end: u32, kind: LoopKind) {
        if runs || (self.other_times.is_second_parser() && other_times::steer_loop(self, self.loops.len(), (opener, 0)))
        {
            self.serial += 1;
            self.loops.push(Loop { opener, turn: 0, serial: self.serial, kind });
        } else {
            self.jump(end + 1);
        }
    }

    fn start_while(&mut self, opener: u32, end: u32) -> Result<()> {
        let runs = is_true(self.condition()?);
        self.enter_loop(runs, opener, end, LoopKind::While);
        Ok(())
    }

    fn start_for(&mut self, opener: u32, end: u32) -> Result<()> {
        let (name, first, last, step) = self.parenthesised(|p| {
            let name = p.new_name()?;
            p.comma()?;
            let first = p.float()?;
            p.comma()?;
            let last = p.float()?;
            p.comma()?;
            Ok((name, first, last, p.optional_float()?.unwrap_or(1.0)))
        })?;
        if !is_true(step) {
            return Err(self.error(Span(opener), "the step of a `#for` loop cannot be 0"));
        }
        let counter = self.local_slot(name);
        self.check_overwrite(counter, name, Span(opener))?;
        if matches!(self.memory.get(counter), Value::Alias(_) | Value::ElementAlias(_)) {
            record::unsupported(self, Span(opener), "a macro's parameter as the counter of a loop");
        }
        self.memory.write(counter, Value::Float(first));
        self.enter_loop(
            is_within(first, last, step),
            opener,
            end,
            LoopKind::For { counter, last, step, body: self.at },
        );
        Ok(())
    }

    #[inline]
    fn end(&mut self, span: Span, opener: u32) -> Result<()> {
        match self.directive_at(opener).0 {
            Directive::While | Directive::For => self.next_turn(span, opener),
            Directive::Macro => {
                self.jump(span.0);
                if self.leave_finished_call() { Ok(()) } else { Err(self.out_of_step(span)) }
            }
            _ => Ok(()),
        }
    }

    fn next_turn(&mut self, end: Span, opener: u32) -> Result<()> {
        self.span = Span(opener);
        self.tick()?;
        self.serial += 1;
        let Some(running) = self.loops.last_mut().filter(|running| running.opener == opener) else {
            return Err(self.out_of_step(end));
        };
        running.serial = self.serial;
        running.turn += 1;
        let turn = running.turn;
        let goes_on = match &mut running.kind {
            &mut LoopKind::For { counter, last, step, body } => {
                let Some(Value::Float(value)) = self.memory.edit(counter) else {
                    return Err(self.error(Span(opener), "the counter of this loop is no longer a float"));
                };
                let before = std::mem::replace(value, *value + step);
                let (goes_on, is_stuck) = (is_within(*value, last, step), *value == before);
                if goes_on && is_stuck {
                    return Err(
                        self.error(Span(opener), "this loop never ends: its step is too small to change its counter")
                    );
                }
                self.jump(body);
                goes_on
            }
            LoopKind::While => {
                self.jump(opener + 1);
                let goes_on = is_true(self.condition()?);
                if goes_on && turn == SUSPICIOUS_TURNS {
                    self.refuse_if_endless(opener, self.at, end.0)?;
                }
                goes_on
            }
        };
        let outer = self.loops.len().saturating_sub(1);
        if !(goes_on || (self.other_times.is_second_parser() && other_times::steer_loop(self, outer, (opener, turn)))) {
            self.loops.pop();
            self.jump(end.0 + 1);
        }
        Ok(())
    }
}

#[inline(always)]
fn float_in_condition(p: &mut Parser) -> Result<f64> {
    let start = record::begin_expression(p, false);
    let value = p.float_within(Reach::CONDITION)?;
    record::end_expression(p, start, true);
    Ok(value)
}

#[inline(always)]
fn is_within(counter: f64, last: f64, step: f64) -> bool {
    if step > 0.0 { counter <= last + EPSILON } else { counter >= last - EPSILON }
}
