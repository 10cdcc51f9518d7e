//! The place in the text, and the calls and loops that led there.

use crate::diagnostic::Location;
use crate::source::{Origins, SourceMap, Span, Token};
use crate::values::{Place, Slot, Value};
use kinora_scene::Origin;

/// An origin names only the outermost calls, or recursion would fill the table.
const CALLS_IN_ORIGIN: u64 = 6;
const MAX_CALLS_SHOWN: usize = 8;

/// Where the interpreter stands in the text, and what it is in the middle of.
#[derive(Default)]
pub struct Cursor {
    /// The next token. Peeking turns a `Word` here into a `Name` or an `Element`.
    pub token: Token,
    /// The number of the next token.
    pub at: u32,
    /// The place of the token that was peeked last.
    pub span: Span,
    /// What the last `Name` or `Element` stands for.
    pub place: Place,
    /// How many brackets and blocks are open.
    pub nesting: u64,
    /// The running macros and include files, outermost first.
    pub calls: Vec<Call>,
    /// The running loops, outermost first.
    pub loops: Vec<Loop>,
    /// The running conditionals that do not end in their own file.
    pub open_conditionals: Vec<Span>,
    /// A counter that gives each call and each turn of a loop a number of its own.
    pub serial: u64,
    /// The arguments of the macro calls whose `)` has not come yet.
    pub arguments: Vec<Value>,
    /// The strings that are being put together, outermost first.
    pub text: String,
    /// The operand that a selector such as `.y` was last applied to.
    pub selected_from: [f64; 5],
}

impl Cursor {
    #[inline(always)]
    pub fn macro_depth(&self) -> u64 {
        self.calls.last().map_or(0, |call| call.macros)
    }

    #[inline]
    pub fn origin_of_calls(&mut self, origins: &mut Origins) -> Origin {
        let known = self.calls.iter().rposition(|call| call.origin.is_some());
        let mut origin = known.and_then(|index| self.calls[index].origin).unwrap_or_default();
        for call in &mut self.calls[known.map_or(0, |index| index + 1)..] {
            if call.definition.is_some() && call.macros <= CALLS_IN_ORIGIN {
                origin = origins.child(origin, call.site);
            }
            call.origin = Some(origin);
        }
        origin
    }

    /// Lists the running calls, innermost first, with repeats counted and the middle of a long chain left out.
    pub fn call_chain(&self, sources: &SourceMap) -> Vec<(String, Location)> {
        let mut sites: Vec<(Span, usize)> = Vec::new();
        for call in &self.calls {
            match sites.iter_mut().find(|(site, _)| *site == call.site) {
                Some((_, times)) => *times += 1,
                None => sites.push((call.site, 1)),
            }
        }
        if sites.len() > MAX_CALLS_SHOWN {
            sites.drain(MAX_CALLS_SHOWN / 2..sites.len() - MAX_CALLS_SHOWN / 2);
        }
        let notes = sites.into_iter().rev().map(|(site, times)| {
            let times = if times > 1 { format!(" ({times} times)") } else { String::new() };
            let note = match sources.token(site.0) {
                Token::Word(name) => format!("in `{}`, called from here{times}", sources.name(name)),
                _ => format!("in the file included here{times}"),
            };
            (note, sources.locate(site))
        });
        notes.collect()
    }

    #[inline(always)]
    pub fn position(&self) -> Position {
        let serials =
            [self.calls.last().map_or(0, |call| call.serial), self.loops.last().map_or(0, |turn| turn.serial)];
        Position { calls: self.calls.len(), loops: self.loops.len(), serials }
    }
}

/// How many calls and loops are running, and the serial number of the innermost of each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub calls: usize,
    pub loops: usize,
    pub serials: [u64; 2],
}

/// A macro or include file that is running.
pub struct Call {
    /// The macro's name where it was called, or the `#include`.
    pub site: Span,
    /// The `#macro`. `None` for an include file.
    pub definition: Option<Span>,
    pub resume: u32,
    /// How many locals and loops there were before it.
    pub locals: usize,
    pub loops: usize,
    pub serial: u64,
    /// How many of the calls so far, this one included, are macros.
    pub macros: u64,
    /// The call's origin, which is worked out when an object first needs it.
    pub origin: Option<Origin>,
}

/// A loop that is running.
pub struct Loop {
    pub opener: u32,
    /// How many turns are over.
    pub turn: u64,
    /// A number that is new for each turn.
    pub serial: u64,
    pub kind: LoopKind,
}

pub enum LoopKind {
    While,
    For { counter: Slot, last: f64, step: f64, body: u32 },
}
