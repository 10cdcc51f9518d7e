//! Recording each outermost evaluation of a block or function that POV-Ray lacks.
//!
//! An export drops the construct's text, and with it whatever that text did. So its calls of `rand` and `seed` are
//! counted, to be made again, and the variables that it set are hidden from all but other constructs.

use super::{Parser, extent, open_directives};
use crate::diagnostic::Result;
use crate::output::recording::{Construct, Outcome};
use crate::source::token::{Span, Symbol};
use crate::values::Value;
use crate::values::variables::{Mark, Slot};
use crate::vm::directives::macros;
use std::collections::BTreeMap;

/// A construct that is being read. It holds true if the construct is to be recorded.
#[must_use]
pub struct Begun(bool);

#[derive(Default)]
pub(super) struct Constructs {
    open: Option<OpenConstruct>,
    /// The variables that constructs have set, with their values.
    hidden: Vec<(Slot, Value)>,
    pub done: Vec<Construct>,
}

struct OpenConstruct {
    start: Span,
    calls: usize,
    call_serial: Option<u64>,
    mark: Mark,
    /// The stream of each `rand`, and the token of the construct's own text that was being read.
    draws: Vec<(usize, u32)>,
}

impl Constructs {
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }
}

/// Begins the construct whose first word has just been peeked.
pub fn begin_construct(p: &mut Parser) -> Begun {
    let Some(recorder) = p.recorder.as_mut().filter(|recorder| !recorder.constructs.is_open()) else {
        return Begun(false);
    };
    let Constructs { open, hidden, .. } = &mut recorder.constructs;
    hidden.retain(|(slot, _)| !p.frame.variables.get(*slot).is_set());
    hidden.iter().for_each(|(slot, value)| p.frame.variables.write(*slot, value.clone()));
    *open = Some(OpenConstruct {
        start: Span(p.cursor.at),
        calls: p.cursor.calls.len(),
        call_serial: p.cursor.calls.last().map(|call| call.serial),
        mark: p.frame.variables.start_recording(),
        draws: Vec::new(),
    });
    Begun(true)
}

/// Counts a call of `rand`.
#[inline]
pub fn draw(p: &mut Parser, stream: usize) {
    if let Some(construct) = p.recorder.as_mut().and_then(|recorder| recorder.constructs.open.as_mut()) {
        construct.draws.push((stream, p.cursor.calls.get(construct.calls).map_or(p.cursor.at, |call| call.site.0 + 1)));
    }
}

/// Ends a construct. `outcome` is called only if the construct is recorded.
pub fn end_construct(p: &mut Parser, begun: Begun, outcome: impl FnOnce(&Parser) -> Outcome) -> Result<()> {
    let open = p.recorder.as_mut().and_then(|recorder| recorder.constructs.open.take_if(|_| begun.0));
    let Some(open) = open else { return Ok(()) };
    let outcome = outcome(p);
    let Some(end) = end_of(p, &open, matches!(outcome, Outcome::Object(..) | Outcome::ObjectText(..))) else {
        let why = "it does not end in the macro, file, loop or condition that it starts in";
        let word = p.job.spelling(open.start);
        return Err(p.error(open.start, format_args!("this `{word}` cannot be exported, because {why}")));
    };
    let own_locals = p.cursor.calls.get(open.calls).map_or(p.frame.variables.local_count(), |call| call.locals);
    let (written, streams) = p.frame.variables.changes(open.mark, own_locals);
    p.frame.variables.stop_recording(open.mark);
    let mut draws = BTreeMap::new();
    for (stream, _) in open.draws.into_iter().filter(|&(stream, at)| stream < streams.start && at <= end) {
        *draws.entry(stream).or_default() += 1;
    }
    let construct = Construct { extent: extent(p, open.start.0..end), outcome, seeds: streams.len(), draws };

    let Some(recorder) = &mut p.recorder else { return Ok(()) };
    let Constructs { hidden, done, .. } = &mut recorder.constructs;
    let mut slots: Vec<_> = hidden.drain(..).map(|(slot, _)| slot).chain(written).collect();
    slots.retain(|slot| !(0..Symbol::KNOWN.len() as u32).any(|known| *slot == Slot::global(Symbol(known))));
    for slot in slots {
        let value = p.frame.variables.overwrite(slot).map(std::mem::take).filter(Value::is_set);
        hidden.extend(value.map(|value| (slot, value)));
    }
    done.push(construct);
    Ok(())
}

/// The token after a construct. The search for more of an object may have entered a macro or a condition, which
/// belongs to its modifiers.
fn end_of(p: &mut Parser, construct: &OpenConstruct, has_modifiers: bool) -> Option<u32> {
    while p.cursor.calls.len() > construct.calls && macros::leave_finished_call(p) {}
    let own_call = construct.calls.checked_sub(1).and_then(|index| p.cursor.calls.get(index));
    let entered = p.cursor.calls.get(construct.calls);
    if own_call.map(|call| call.serial) != construct.call_serial || (entered.is_some() && !has_modifiers) {
        return None;
    }
    let end = entered.map_or(p.cursor.at, |call| call.site.0);
    match open_directives(p, construct.start.0..end)?.first() {
        Some(&opener) => has_modifiers.then_some(opener),
        None => (end > construct.start.0).then_some(end),
    }
}

/// Explains why a name that the scene has declared is missing during a recording.
pub fn advice_on_hidden(p: &Parser, name: Symbol) -> Option<String> {
    let is_hidden =
        p.recorder.as_ref()?.constructs.hidden.iter().any(|(slot, _)| *slot == p.frame.variables.slot(name));
    let name = p.job.name(name);
    is_hidden.then(|| format!("`{name}` is set inside a block that the export replaces by its result: set it outside"))
}
