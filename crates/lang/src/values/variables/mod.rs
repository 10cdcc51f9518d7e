//! Variables and random streams.
//!
//! Scoping is dynamic, so each name points straight at its newest binding, and a look-up is two array reads.

mod journal;

pub use journal::{Effects, Mark};

use crate::source::Symbol;
use crate::values::{Step, Value};
use journal::Access;
use kinora_base::Content;
use std::sync::Arc;

/// The address of a global, a local or a random stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Content)]
pub struct Slot(u32);

const GLOBALS: usize = 0;
const LOCALS: usize = 1;
const STREAMS: usize = 2;

impl Slot {
    pub const fn global(symbol: Symbol) -> Self {
        Self::new(GLOBALS, symbol.0 as usize)
    }

    const fn new(area: usize, index: usize) -> Self {
        Self((index << 2 | area) as u32)
    }

    const fn area(self) -> usize {
        self.0 as usize & 3
    }

    const fn index(self) -> usize {
        self.0 as usize >> 2
    }

    /// Returns the slot's position among the locals, if it is one of them.
    pub fn local_index(self) -> Option<usize> {
        (self.area() == LOCALS).then_some(self.index())
    }
}

/// A variable, or an element somewhere inside one. It fits two registers, as the commonest paths need no list.
#[derive(Clone, Debug, Content)]
pub struct Place {
    pub slot: Slot,
    /// The first step, if that is an index.
    index: u32,
    further: Option<Arc<Vec<Step>>>,
}

impl Place {
    const NO_INDEX: u32 = u32::MAX;

    #[inline(always)]
    pub fn is_whole(&self) -> bool {
        self.index == Self::NO_INDEX && self.further.is_none()
    }

    #[inline(always)]
    pub fn push(&mut self, step: Step) {
        match step {
            Step::Index(index) if self.is_whole() && index < Self::NO_INDEX as usize => self.index = index as u32,
            step => Arc::make_mut(self.further.get_or_insert_default()).push(step),
        }
    }

    #[inline(always)]
    pub fn with_path<T>(&self, visit: impl FnOnce(&[Step]) -> T) -> T {
        let first = (self.index != Self::NO_INDEX).then_some(Step::Index(self.index as usize));
        match &self.further {
            None => visit(first.as_slice()),
            Some(further) => visit(&[first.as_slice(), further].concat()),
        }
    }
}

impl Default for Place {
    fn default() -> Self {
        Slot::default().into()
    }
}

impl From<Slot> for Place {
    #[inline(always)]
    fn from(slot: Slot) -> Self {
        Self { slot, index: Self::NO_INDEX, further: None }
    }
}

#[derive(Clone, Default)]
struct Cell {
    value: Value,
    /// The epochs in which it was last entered in the journal, and last written.
    accessed: u32,
    written: u32,
}

/// The globals, locals and random streams of a frame.
#[derive(Default)]
pub struct Variables {
    areas: [Vec<Cell>; 4],
    /// The newest binding of each symbol.
    newest: Vec<Slot>,
    /// The name of each local, and the binding that it hides.
    locals: Vec<(Symbol, Slot)>,
    /// The innermost recording's epoch, or 0 if there is none. Each recording has an epoch above all earlier ones.
    epoch: u32,
    last_epoch: u32,
    journal: Vec<Access>,
}

impl Variables {
    /// Makes room for the names that lexing has added.
    pub fn grow(&mut self, symbols: usize) {
        self.areas[GLOBALS].resize(symbols, Cell::default());
        self.newest.extend((self.newest.len()..symbols).map(|index| Slot::new(GLOBALS, index)));
    }

    #[inline(always)]
    pub fn slot(&self, symbol: Symbol) -> Slot {
        self.newest[symbol.0 as usize]
    }

    /// Returns a value without a note in the journal, which suits one that has been read already, or a message.
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> &Value {
        self.areas[slot.area()].get(slot.index()).map_or(&Value::Unset, |cell| &cell.value)
    }

    /// Returns a variable or an element, without a note in the journal.
    #[inline(always)]
    pub fn at(&self, place: &Place) -> &Value {
        let mut value = self.get(place.slot);
        if place.index != Place::NO_INDEX {
            value = value.element(&[Step::Index(place.index as usize)]);
        }
        place.further.as_ref().map_or(value, |further| value.element(further))
    }

    #[inline(always)]
    pub fn read(&mut self, slot: Slot) -> &Value {
        let Some(cell) = self.areas[slot.area()].get_mut(slot.index()) else { return &Value::Unset };
        if cell.accessed < self.epoch {
            cell.note(slot, true, self.epoch, &mut self.journal);
        }
        &cell.value
    }

    /// Returns what a name stands for, even if it is a parameter that stands for something else.
    #[inline(always)]
    pub fn read_named(&mut self, name: Symbol) -> &Value {
        let slot = self.slot(name);
        match *self.read(slot) {
            Value::Alias(target) => self.read(target),
            Value::ElementAlias(_) => self.read_aliased_element(slot),
            _ => self.get(slot),
        }
    }

    #[inline(never)]
    fn read_aliased_element(&mut self, alias: Slot) -> &Value {
        if let Value::ElementAlias(place) = self.get(alias) {
            self.read(place.slot);
        }
        if let Value::ElementAlias(place) = self.get(alias) { self.at(place) } else { &Value::Unset }
    }

    /// Returns the state of the random stream with this number, for a draw.
    #[inline(always)]
    pub fn stream(&mut self, number: f64) -> Option<&mut f64> {
        let slot = (number > -1.0 && number < 1e9).then(|| Slot::new(STREAMS, number as u32 as usize))?;
        if let Value::Float(state) = self.edit(slot)? { Some(state) } else { None }
    }

    /// Returns a value that is to be replaced unseen, or `None` for a local whose scope has ended.
    #[inline(always)]
    pub fn overwrite(&mut self, slot: Slot) -> Option<&mut Value> {
        let cell = self.areas[slot.area()].get_mut(slot.index())?;
        if cell.accessed < self.epoch {
            cell.note(slot, is_guarded(&cell.value), self.epoch, &mut self.journal);
        }
        cell.written = self.epoch;
        Some(&mut cell.value)
    }

    #[inline(always)]
    pub fn write(&mut self, slot: Slot, value: Value) {
        if let Some(old) = self.overwrite(slot) {
            *old = value;
        }
    }

    /// Returns a value to be changed in place, which the journal counts as both read and written.
    #[inline(always)]
    pub fn edit(&mut self, slot: Slot) -> Option<&mut Value> {
        self.read(slot);
        let cell = self.areas[slot.area()].get_mut(slot.index())?;
        cell.written = self.epoch;
        Some(&mut cell.value)
    }

    #[inline(always)]
    pub fn local_count(&self) -> usize {
        self.locals.len()
    }

    pub fn local_names(&self) -> impl Iterator<Item = Symbol> {
        self.locals.iter().map(|(symbol, _)| *symbol)
    }

    #[inline(always)]
    pub fn push_local(&mut self, symbol: Symbol, value: Value) -> Slot {
        let (slot, unset) = self.new_local(symbol);
        *unset = value;
        slot
    }

    /// Gives the value to be filled in where it lies. See [`Value::set_numeric`].
    #[inline(always)]
    pub fn new_local(&mut self, symbol: Symbol) -> (Slot, &mut Value) {
        let slot = Slot::new(LOCALS, self.locals.len());
        self.locals.push((symbol, std::mem::replace(&mut self.newest[symbol.0 as usize], slot)));
        let (cells, epoch) = (&mut self.areas[LOCALS], self.epoch);
        cells.extend(std::iter::once_with(|| Cell { value: Value::Unset, accessed: epoch, written: epoch }));
        (slot, &mut cells[slot.index()].value)
    }

    #[inline]
    pub fn pop_locals(&mut self, keep: usize) {
        for &(symbol, hidden) in self.locals.iter().skip(keep).rev() {
            self.newest[symbol.0 as usize] = hidden;
        }
        debug_assert_eq!(self.locals.len(), self.areas[LOCALS].len(), "each local has one name and one cell");
        self.locals.truncate(keep);
        self.areas[LOCALS].truncate(keep);
    }

    /// Removes a name's newest binding.
    pub fn remove(&mut self, symbol: Symbol) {
        let slot = self.slot(symbol);
        self.write(slot, Value::Unset);
        if let Some(index) = slot.local_index() {
            self.newest[symbol.0 as usize] = self.locals[index].1;
            self.locals[index].0 = Symbol::REMOVED;
        }
    }

    /// Opens a random stream and gives its number.
    pub fn push_stream(&mut self, state: Value) -> usize {
        let number = self.areas[STREAMS].len();
        // The count is a variable too, so that the journal sees the number depend on earlier streams.
        self.read(Slot::global(Symbol::STREAM_COUNT));
        self.write(Slot::global(Symbol::STREAM_COUNT), Value::Float(number as f64));
        self.areas[STREAMS].push(Cell { value: state, accessed: self.epoch, written: self.epoch });
        number
    }

    pub fn slot_behind(&self, name: Symbol) -> Slot {
        match self.get(self.slot(name)) {
            Value::Alias(target) => *target,
            Value::ElementAlias(place) => place.slot,
            _ => self.slot(name),
        }
    }

    /// Returns the slot itself, or what the parameter in it stands for.
    #[inline(always)]
    pub fn aliased(&mut self, slot: Slot) -> Place {
        let place = match self.read(slot) {
            Value::Alias(target) => Place::from(*target),
            Value::ElementAlias(place) => place.clone(),
            _ => return slot.into(),
        };
        self.read(place.slot);
        place
    }
}

/// Whether declaring over the value does something other than replace it.
#[inline(always)]
pub fn is_guarded(value: &Value) -> bool {
    matches!(value, Value::Macro(_) | Value::Function(_) | Value::Alias(_) | Value::ElementAlias(_))
}
