//! Records which variables a region of the scene reads and writes, and replays that in a later frame.

use super::{Cell, GLOBALS, LOCALS, STREAMS, Slot, Variables, is_guarded};
use crate::source::Symbol;
use crate::values::Value;
use kinora_base::{Content, Digest};

/// The first use of a slot in some epoch.
#[derive(Clone, Copy)]
pub(super) struct Access {
    slot: Slot,
    last_accessed: u32,
    /// The digest of the value that was read, or `None` if it was overwritten unseen.
    seen: Option<Digest>,
}

/// Where a recording began.
#[derive(Clone, Copy)]
pub struct Mark {
    outer_epoch: u32,
    journal: usize,
    pub locals: usize,
    streams: usize,
}

/// What a recording saw and did.
#[derive(Default)]
pub struct Effects {
    /// The slots used, each with the digest of what was read. `None` stands for any value that may be overwritten.
    reads: Vec<(Slot, Option<Digest>)>,
    writes: Vec<(Slot, Value)>,
    new_locals: Vec<(Symbol, Value)>,
    new_streams: Vec<Value>,
}

impl Effects {
    pub fn has_read(&self, symbol: Symbol) -> bool {
        self.reads.iter().any(|(slot, _)| *slot == Slot::global(symbol))
    }

    /// Whether it shares no more elements of containers with the variables, whose next change has to copy them.
    pub fn shares_at_most(&self, elements: usize) -> bool {
        let values = self.writes.iter().map(|(_, value)| value).chain(self.new_locals.iter().map(|(_, value)| value));
        let (mut waiting, mut shared) = (Vec::from_iter(values), 0);
        while let Some(value) = waiting.pop() {
            shared += value.element_count();
            if shared > elements {
                return false;
            }
            waiting.extend(value.inner_containers());
        }
        true
    }
}

impl Cell {
    #[cold]
    pub(super) fn note(&mut self, slot: Slot, is_seen: bool, epoch: u32, journal: &mut Vec<Access>) {
        journal.push(Access { slot, last_accessed: self.accessed, seen: is_seen.then(|| self.value.digest()) });
        self.accessed = epoch;
    }
}

impl Variables {
    /// Returns the innermost recording's epoch, or 0 while nothing is being recorded.
    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    pub fn start_recording(&mut self) -> Mark {
        self.last_epoch += 1;
        Mark {
            outer_epoch: std::mem::replace(&mut self.epoch, self.last_epoch),
            journal: self.journal.len(),
            locals: self.locals.len(),
            streams: self.areas[STREAMS].len(),
        }
    }

    /// Returns the effects of the innermost recording, which must have ended in the scope where it began.
    pub fn effects(&self, mark: Mark) -> Effects {
        let accesses = &self.journal[mark.journal..];
        let written = accesses.iter().filter_map(|access| {
            let cell = self.areas[access.slot.area()].get(access.slot.index())?;
            (cell.written >= self.epoch).then(|| (access.slot, cell.value.clone()))
        });
        let values_from = |area: usize, first| self.areas[area].iter().skip(first).map(|cell| cell.value.clone());
        Effects {
            reads: accesses.iter().map(|access| (access.slot, access.seen)).collect(),
            writes: written.collect(),
            new_locals: self.local_names().skip(mark.locals).zip(values_from(LOCALS, mark.locals)).collect(),
            new_streams: values_from(STREAMS, mark.streams).collect(),
        }
    }

    /// Returns the variables that the innermost recording set, but for locals from `locals` on, and the streams that it
    /// opened.
    pub fn changes(&self, mark: Mark, locals: usize) -> (Vec<Slot>, std::ops::Range<usize>) {
        let written = self.effects(mark).writes.into_iter().map(|(slot, _)| slot);
        let written = written.filter(|slot| slot.area() == GLOBALS || slot.local_index().is_some_and(|at| at < locals));
        let new = (mark.locals..locals).map(|index| Slot::new(LOCALS, index));
        (written.chain(new).collect(), mark.streams..self.areas[STREAMS].len())
    }

    /// Ends the innermost recording, and leaves in the journal what is new to the enclosing recording too.
    pub fn stop_recording(&mut self, mark: Mark) {
        debug_assert!(mark.outer_epoch < self.epoch, "recordings end in the reverse of the order that they began in");
        self.epoch = mark.outer_epoch;
        self.journal.extract_if(mark.journal.., |access| access.last_accessed >= mark.outer_epoch).for_each(drop);
    }

    /// Whether the recorded region would see now what it saw then.
    pub fn agrees_with(&self, effects: &Effects) -> bool {
        effects.reads.iter().all(|&(slot, seen)| match seen {
            Some(digest) => self.get(slot).digest() == digest,
            None => !is_guarded(self.get(slot)),
        })
    }

    pub fn replay(&mut self, effects: &Effects) {
        for (slot, _) in effects.reads.iter().filter(|(_, seen)| seen.is_some()) {
            self.read(*slot);
        }
        for (slot, value) in &effects.writes {
            self.write(*slot, value.clone());
        }
        for (symbol, value) in &effects.new_locals {
            self.push_local(*symbol, value.clone());
        }
        let streams = effects.new_streams.iter().cloned();
        self.areas[STREAMS].extend(streams.map(|value| Cell { value, accessed: self.epoch, written: self.epoch }));
    }
}
