//! Variables and their elements: reading their names and subscripts, and assigning to them.

use super::reuse::FEW_ELEMENTS;
use super::{Vm, data, errors, monitor, record, tokens};
use crate::diagnostic::Result;
use crate::numeric::EPSILON;
use crate::source::{Span, Symbol, Token};
use crate::state::Call;
use crate::values::{Growth, Place, Slot, Step, Value, maths};
use std::sync::Arc;
use std::time::Instant;

/// Returns the name's binding in the newest scope, made if there is none.
#[inline(always)]
pub fn local_slot(vm: &mut Vm, name: Symbol) -> Slot {
    match slot_in_scope(vm, name) {
        Some(slot) => slot,
        None => {
            if record::is_on(vm) && matches!(vm.frame.variables.get(vm.frame.variables.slot(name)), Value::Macro(_)) {
                record::unsupported(vm, vm.cursor.span, "a local with the name of a macro: rename one");
            }
            vm.frame.variables.new_local(name).0
        }
    }
}

#[inline(always)]
pub fn slot_in_scope(vm: &Vm, name: Symbol) -> Option<Slot> {
    let slot = vm.frame.variables.slot(name);
    let is_in_scope = |call: &Call| slot.local_index().is_some_and(|index| index >= call.locals);
    vm.cursor.calls.last().is_none_or(is_in_scope).then_some(slot)
}

/// Reads the word ahead with any subscripts, and leaves the cursor on the last of those tokens.
pub fn look_up_variable(vm: &mut Vm, name: Symbol) -> Result<()> {
    let start = vm.cursor.at;
    vm.cursor.place = vm.nested(|vm| read_place(vm, false))?;
    vm.cursor.at -= 1;
    vm.cursor.token = if vm.cursor.at == start { Token::Name(name) } else { Token::Element };
    Ok(())
}

/// Does as [`look_up_variable`] for a word that is known to be a container with subscripts after it.
pub fn look_up_element(vm: &mut Vm, slot: Slot) -> Result<()> {
    vm.skip();
    let mut place = Place::from(slot);
    vm.nested(
        #[inline(always)]
        |vm| follow_subscripts(vm, &mut place),
    )?;
    vm.cursor.place = place;
    vm.cursor.at -= 1;
    vm.cursor.token = Token::Element;
    Ok(())
}

/// Whether `local` or `global` comes next, as the dictionary of that scope.
#[inline(always)]
pub fn at_scope_word(vm: &mut Vm) -> bool {
    let Token::Word(word @ (Symbol::LOCAL | Symbol::GLOBAL)) = vm.cursor.token else { return false };
    matches!(vm.following(), Token::Dot | Token::OpenBracket)
        && !vm.frame.variables.read(vm.frame.variables.slot(word)).is_set()
}

/// Reads a name and its subscripts. `creates` says whether `local.Name` may make a new local.
#[inline]
pub fn read_place(vm: &mut Vm, creates: bool) -> Result<Place> {
    let slot = if at_scope_word(vm) {
        scoped_slot(vm, creates)?
    } else {
        tokens::new_name(vm).map(|name| vm.frame.variables.slot(name))?
    };
    let mut place = vm.frame.variables.aliased(slot);
    follow_subscripts(vm, &mut place)?;
    Ok(place)
}

#[inline(always)]
pub fn follow_subscripts(vm: &mut Vm, place: &mut Place) -> Result<()> {
    while let Token::OpenBracket | Token::Dot = vm.cursor.token {
        match vm.frame.variables.at(place) {
            Value::Array(array) if matches!(vm.cursor.token, Token::OpenBracket) => {
                let (sizes, dimensions, elements) = (array.sizes, array.dimensions, array.data().cloned());
                let index = read_subscripts(vm, &sizes[..dimensions])?;
                if let Some(elements) = elements {
                    data::placed(vm, vm.cursor.span, elements.checked(index))?;
                }
                place.push(Step::Index(index));
            }
            Value::Dictionary(_) => place.push(Step::Key(read_key(vm)?)),
            _ => break,
        }
    }
    Ok(())
}

fn scoped_slot(vm: &mut Vm, creates: bool) -> Result<Slot> {
    record::unsupported(vm, Span(vm.cursor.at), "`local` or `global` as a dictionary, which is syntax of 3.8");
    let is_local = vm.cursor.token == Token::Word(Symbol::LOCAL);
    vm.skip();
    let key = read_key(vm)?;
    let Token::Word(name) = vm.job.sources.word(&key) else {
        return Err(vm.error(vm.cursor.span, format_args!("`{key}` is a reserved word, so it cannot be a name")));
    };
    vm.frame.variables.grow(vm.job.sources.symbol_count());
    Ok(match (is_local, creates) {
        (true, true) => local_slot(vm, name),
        (true, false) => slot_in_scope(vm, name).unwrap_or(Slot::global(Symbol::NOTHING)),
        (false, _) => Slot::global(name),
    })
}

/// Reads `[i][j]..` as one index. No sizes means an array that grows.
#[inline(always)]
fn read_subscripts(vm: &mut Vm, sizes: &[usize]) -> Result<usize> {
    let unbounded = [vm.job.setup.limits.elements.min(isize::MAX as u64) as usize];
    let mut index = 0;
    for &size in if sizes.is_empty() { &unbounded } else { sizes } {
        let (subscript, span) = bracketed_number(vm)?;
        let Some(step) = maths::index(subscript, size) else {
            return Err(errors::out_of_range(vm, span, subscript, size));
        };
        if subscript < 0.0 {
            record::unsupported(vm, span, "a subscript below 0");
        }
        index = index * size + step;
    }
    Ok(index)
}

#[inline(always)]
pub fn bracketed_number(vm: &mut Vm) -> Result<(f64, Span)> {
    vm.expect(Token::OpenBracket)?;
    let span = Span(vm.cursor.at);
    let number = vm.float()? + EPSILON;
    vm.expect(Token::CloseBracket)?;
    Ok((number, span))
}

/// Reads `.Key` or `["Key"]`.
pub fn read_key(vm: &mut Vm) -> Result<Arc<str>> {
    if vm.accept(Token::Dot)? {
        let key = match vm.peek_raw()? {
            Token::Word(name) => vm.job.sources.name(name).clone(),
            Token::Keyword(keyword) => keyword.text().into(),
            _ => return Err(vm.expected("a key")),
        };
        vm.skip();
        return Ok(key);
    }
    vm.expect(Token::OpenBracket)?;
    let key = vm.string()?;
    vm.expect(Token::CloseBracket)?;
    Ok(key)
}

pub fn store(vm: &mut Vm, place: &Place, mut value: Value, span: Span) -> Result<()> {
    store_from(vm, place, &mut value, span)
}

/// Does as [`store`], but takes the value by reference to spare a move. What `value` holds afterwards is unspecified.
pub fn store_from(vm: &mut Vm, place: &Place, value: &mut Value, span: Span) -> Result<()> {
    if place.is_whole() {
        vm.frame.variables.write(place.slot, std::mem::take(value));
        return Ok(());
    }
    place.with_path(
        #[inline(always)]
        |path| {
            let growth = vm.frame.variables.get(place.slot).growth(path);
            check_room(vm, growth, path.len() + value.depth(), span)?;
            let started = (growth.copied > FEW_ELEMENTS).then(Instant::now);
            let mut ended = Value::Unset;
            let container = vm.frame.variables.edit(place.slot).unwrap_or(&mut ended);
            container.set_element(path, value, vm.job.setup.reuse).map_err(|problem| vm.error(span, problem))?;
            started.map_or(Ok(()), |started| note_copy(vm, started))
        },
    )
}

#[cold]
fn note_copy(vm: &mut Vm, started: Instant) -> Result<()> {
    vm.job.reuse.copying += started.elapsed();
    monitor::tick(vm)
}

#[inline(always)]
pub fn check_room(vm: &Vm, growth: Growth, depth: usize, span: Span) -> Result<()> {
    const WORTH_CHECKING: usize = 1 << 16;
    if depth as u64 > vm.job.setup.limits.nesting {
        return Err(vm.past_limit(span, "the depth of arrays and dictionaries", "nesting"));
    }
    match growth.copied + growth.skipped {
        ..=WORTH_CHECKING => Ok(()),
        elements => monitor::check_memory(vm, span, elements.saturating_mul(size_of::<Value>())),
    }
}
