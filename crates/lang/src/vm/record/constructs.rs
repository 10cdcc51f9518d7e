//! Recording each outermost evaluation of a block or function that POV-Ray lacks.
//!
//! An export drops the construct's text, and with it whatever that text did. So its calls of `rand` and `seed` are
//! counted, to be made again, and the variables that it set are hidden from all but other constructs.

use super::{Added, Vm, check_room, extent, open_directives};
use crate::diagnostic::Result;
use crate::output::recording::{Construct, Outcome};
use crate::source::{Span, Symbol};
use crate::values::{Mark, Slot, Value};
use crate::vm::directives::macros;
use std::collections::BTreeMap;

/// A construct that is being read. It holds true if the construct is to be recorded.
#[must_use]
pub struct ConstructStart(bool);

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
pub fn begin_construct(vm: &mut Vm) -> ConstructStart {
    begin_construct_at(vm, Span(vm.cursor.at))
}

/// Begins a construct that has only now turned out to be one. `start` is its first word.
pub fn begin_construct_at(vm: &mut Vm, start: Span) -> ConstructStart {
    let Some(recorder) = vm.recorder.as_mut().filter(|recorder| !recorder.constructs.is_open()) else {
        return ConstructStart(false);
    };
    let Constructs { open, hidden, .. } = &mut recorder.constructs;
    hidden.retain(|(slot, _)| !vm.frame.variables.get(*slot).is_set());
    hidden.iter().for_each(|(slot, value)| vm.frame.variables.write(*slot, value.clone()));
    *open = Some(OpenConstruct {
        start,
        calls: vm.cursor.calls.len(),
        call_serial: vm.cursor.calls.last().map(|call| call.serial),
        mark: vm.frame.variables.start_recording(),
        draws: Vec::new(),
    });
    ConstructStart(true)
}

/// Counts a call of `rand`.
#[inline]
pub fn draw(vm: &mut Vm, stream: usize) {
    if let Some(construct) = vm.recorder.as_mut().and_then(|recorder| recorder.constructs.open.as_mut()) {
        construct
            .draws
            .push((stream, vm.cursor.calls.get(construct.calls).map_or(vm.cursor.at, |call| call.site.0 + 1)));
    }
}

/// Ends a construct. `outcome` is called only if the construct is recorded.
pub fn end_construct(vm: &mut Vm, begun: ConstructStart, outcome: impl FnOnce(&Vm) -> Outcome) -> Result<()> {
    let open = vm.recorder.as_mut().and_then(|recorder| recorder.constructs.open.take_if(|_| begun.0));
    let Some(open) = open else { return Ok(()) };
    let outcome = outcome(vm);
    let has_modifiers = matches!(
        outcome,
        Outcome::Object(..) | Outcome::ObjectText(..) | Outcome::Model(..) | Outcome::ModelItem | Outcome::DataShape(_)
    );
    if has_modifiers && vm.cursor.calls.len() == open.calls {
        check_room(vm, open.start, Added::CONDITIONAL);
    }
    let Some(end) = end_of(vm, &open, has_modifiers) else {
        let why = "it does not end in the macro, file, loop or condition that it starts in";
        let word = vm.job.spelling(open.start);
        return Err(vm.error(open.start, format_args!("this `{word}` cannot be exported, because {why}")));
    };
    let own_locals = vm.cursor.calls.get(open.calls).map_or(vm.frame.variables.local_count(), |call| call.locals);
    let (written, streams) = vm.frame.variables.changes(open.mark, own_locals);
    vm.frame.variables.stop_recording(open.mark);
    let mut draws = BTreeMap::new();
    for (stream, _) in open.draws.into_iter().filter(|&(stream, at)| stream < streams.start && at <= end) {
        *draws.entry(stream).or_default() += 1;
    }
    let construct = Construct { extent: extent(vm, open.start.0..end), outcome, seeds: streams.len(), draws };

    let Some(recorder) = &mut vm.recorder else { return Ok(()) };
    let Constructs { hidden, done, .. } = &mut recorder.constructs;
    let mut slots: Vec<_> = hidden.drain(..).map(|(slot, _)| slot).chain(written).collect();
    slots.retain(|slot| !(0..Symbol::KNOWN.len() as u32).any(|known| *slot == Slot::global(Symbol(known))));
    for slot in slots {
        let value = vm.frame.variables.overwrite(slot).map(std::mem::take).filter(Value::is_set);
        hidden.extend(value.map(|value| (slot, value)));
    }
    done.push(construct);
    Ok(())
}

/// Returns the token after a construct. The search for more of an object may have entered a macro or a condition, which
/// belongs to its modifiers.
fn end_of(vm: &mut Vm, construct: &OpenConstruct, has_modifiers: bool) -> Option<u32> {
    while vm.cursor.calls.len() > construct.calls && macros::leave_finished_call(vm) {}
    let own_call = construct.calls.checked_sub(1).and_then(|index| vm.cursor.calls.get(index));
    let entered = vm.cursor.calls.get(construct.calls);
    if own_call.map(|call| call.serial) != construct.call_serial || (entered.is_some() && !has_modifiers) {
        return None;
    }
    let end = entered.map_or(vm.cursor.at, |call| call.site.0);
    match open_directives(vm, construct.start.0..end)?.first() {
        Some(&opener) => has_modifiers.then_some(opener),
        None => (end > construct.start.0).then_some(end),
    }
}

/// Explains why a name that the scene has declared is missing during a recording.
pub fn advice_on_hidden(vm: &Vm, name: Symbol) -> Option<String> {
    let is_hidden =
        vm.recorder.as_ref()?.constructs.hidden.iter().any(|(slot, _)| *slot == vm.frame.variables.slot(name));
    let name = vm.job.name(name);
    is_hidden.then(|| format!("`{name}` is set inside a block that the export replaces by its result: set it outside"))
}
