//! Noting, for an export, each outermost evaluation of a construct that POV-Ray lacks.
//!
//! The export drops the construct's text, and with it whatever that text did. So its calls of `rand` and `seed` are
//! counted, to be made again, and the variables that it set are hidden from all but other constructs.

use super::Parser;
use super::colour::component;
use crate::baked::{Baked, BakedUse, Hint, HintedPlace};
use crate::diagnostic::Result;
use crate::memory::{Mark, Slot};
use crate::token::{Directive, Span, Symbol, Token};
use crate::value::Value;
use std::collections::{BTreeMap, BTreeSet};

/// A construct that is being read. True if it is to be noted.
#[must_use]
pub struct Bake(bool);

#[derive(Default)]
pub(super) struct Oven {
    open: Option<Construct>,
    hidden: Vec<(Slot, Value)>,
    pub done: Vec<BakedUse>,
    /// By token.
    hints: BTreeSet<(u32, Hint)>,
}

struct Construct {
    start: Span,
    calls: usize,
    call_serial: Option<u64>,
    mark: Mark,
    /// The stream of each `rand`, and the token of the construct's own text that was being read.
    draws: Vec<(usize, u32)>,
}

impl Parser {
    /// The construct's first word has just been peeked.
    pub fn begin_bake(&mut self) -> Bake {
        if !self.setup.bake || self.oven.open.is_some() {
            return Bake(false);
        }
        self.oven.hidden.retain(|(slot, _)| !self.memory.get(*slot).is_set());
        self.oven.hidden.iter().for_each(|(slot, value)| self.memory.write(*slot, value.clone()));
        self.oven.open = Some(Construct {
            start: Span(self.at),
            calls: self.calls.len(),
            call_serial: self.calls.last().map(|call| call.serial),
            mark: self.memory.start_recording(),
            draws: Vec::new(),
        });
        Bake(true)
    }

    #[inline]
    pub(super) fn note_draw(&mut self, stream: usize) {
        if let Some(construct) = &mut self.oven.open {
            construct.draws.push((stream, self.calls.get(construct.calls).map_or(self.at, |call| call.site.0 + 1)));
        }
    }

    /// `result` is called only during an export. Its error completes "this cannot be exported, because".
    pub fn end_bake(
        &mut self,
        bake: Bake,
        result: impl FnOnce() -> std::result::Result<Baked, &'static str>,
    ) -> Result<()> {
        let Some(construct) = self.oven.open.take_if(|_| bake.0) else { return Ok(()) };
        let start = construct.start;
        result().and_then(|result| self.note_baked(construct, result)).map_err(|why| {
            self.error(start, format_args!("this `{}` cannot be exported, because {why}", self.spelling(start)))
        })
    }

    fn note_baked(&mut self, construct: Construct, result: Baked) -> std::result::Result<(), &'static str> {
        let end = self.end_of(&construct, matches!(result, Baked::Object(_)));
        let end = end.ok_or("it does not end in the macro, file, loop or condition that it starts in")?;
        let own_locals = self.calls.get(construct.calls).map_or(self.memory.local_count(), |call| call.locals);
        let (written, streams) = self.memory.changes(construct.mark, own_locals);
        self.memory.stop_recording(construct.mark);
        let mut hidden: Vec<_> = self.oven.hidden.drain(..).map(|(slot, _)| slot).chain(written).collect();
        hidden.retain(|slot| !(0..Symbol::KNOWN.len() as u32).any(|known| *slot == Slot::global(Symbol(known))));
        for slot in hidden {
            let value = self.memory.overwrite(slot).map(std::mem::take).filter(Value::is_set);
            self.oven.hidden.extend(value.map(|value| (slot, value)));
        }
        let mut draws = BTreeMap::new();
        for (stream, _) in construct.draws.into_iter().filter(|&(stream, at)| stream < streams.start && at <= end) {
            *draws.entry(stream).or_default() += 1;
        }
        let offset = |token: u32| self.library.offsets.get(token) as usize;
        self.oven.done.push(BakedUse {
            file: self.library.source(construct.start).text.path().to_owned(),
            bytes: offset(construct.start.0)..offset(end),
            result,
            seeds: streams.len(),
            draws,
        });
        Ok(())
    }

    /// The token after a construct. The search for more of an object may have entered a macro or a condition, which
    /// belongs to its modifiers.
    fn end_of(&mut self, construct: &Construct, has_modifiers: bool) -> Option<u32> {
        while self.calls.len() > construct.calls && self.leave_finished_call() {}
        let own_call = construct.calls.checked_sub(1).and_then(|index| self.calls.get(index));
        let entered = self.calls.get(construct.calls);
        if own_call.map(|call| call.serial) != construct.call_serial || (entered.is_some() && !has_modifiers) {
            return None;
        }
        let end = entered.map_or(self.at, |call| call.site.0);
        let mut open = Vec::new();
        for at in construct.start.0..end {
            match self.library.token(at) {
                Token::Directive(directive, _) if directive.opens_construct() => open.push(at),
                Token::Directive(Directive::End, _) => _ = open.pop()?,
                _ => {}
            }
        }
        match open.first() {
            Some(&opener) => has_modifiers.then_some(opener),
            None => (end > construct.start.0).then_some(end),
        }
    }

    pub(super) fn hint(&mut self, span: Span, hint: Hint) {
        if self.setup.bake && self.oven.open.is_none() {
            self.oven.hints.insert((span.0, hint));
        }
    }

    pub(super) fn take_hints(&mut self) -> Vec<HintedPlace> {
        let (hints, library) = (std::mem::take(&mut self.oven.hints), &self.library);
        let place =
            |(at, hint)| (library.source(Span(at)).text.path().to_owned(), library.offsets.get(at) as usize, hint);
        hints.into_iter().map(place).collect()
    }

    /// Reads the expression that has been peeked, before which POV-Ray needs the word `color` if it `is_colour`.
    pub fn bare_colour<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
        is_colour: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        if !self.setup.bake {
            return read(self);
        }
        let (mut start, calls): (_, Vec<_>) =
            (self.start_of_peeked(), self.calls.iter().map(|call| (call.serial, call.site)).collect());
        let value = read(self)?;
        // A macro that gives nothing else may serve in sums too, so the word goes before its call.
        for (depth, &(serial, site)) in calls.iter().enumerate().rev() {
            let before = self.library.token(start.0.saturating_sub(1));
            let is_first = matches!(before, Token::CloseParen | Token::Semicolon | Token::Directive(..));
            if !is_first || self.calls.get(depth).is_some_and(|call| call.serial == serial) {
                break;
            }
            start = site;
        }
        if is_colour(&value) {
            self.hint(start, Hint::Colour);
        }
        Ok(value)
    }

    /// Where a value starts, POV-Ray needs the word `color` before `Red filter 0.5`.
    #[inline(always)]
    pub(super) fn hint_at_amended_colour(&mut self) -> Result<()> {
        if self.setup.bake
            && matches!(self.peek_value()?, Some(Value::Colour(_)))
            && matches!(self.following(), Token::Keyword(keyword) if component(keyword).is_some())
        {
            self.hint(self.start_of_peeked(), Hint::Colour);
        }
        Ok(())
    }

    /// An element has been read up to its last token, so its start lies before its subscripts.
    fn start_of_peeked(&self) -> Span {
        let mut depth = 0;
        let is_start = |&at: &u32| {
            let token = self.library.token(at);
            depth += i32::from(token == Token::CloseBracket) - i32::from(token == Token::OpenBracket);
            depth == 0 && matches!(token, Token::Word(_)) && self.library.token(at.saturating_sub(1)) != Token::Dot
        };
        let start = if self.token == Token::Element { (0..=self.span.0).rev().find(is_start) } else { None };
        start.map_or(self.span, Span)
    }

    /// Explains why a name that the scene has declared is missing during an export.
    pub(super) fn advice_on_hidden(&self, name: Symbol) -> Option<String> {
        let is_hidden = self.oven.hidden.iter().any(|(slot, _)| *slot == self.memory.slot(name));
        is_hidden.then(|| {
            format!(
                "`{}` is set inside a block that the export replaces by its result: set it outside",
                self.name(name)
            )
        })
    }
}
