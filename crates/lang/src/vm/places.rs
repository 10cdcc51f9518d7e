//! Variables and their elements: reading their names and subscripts, and assigning to them.

use super::reuse::FEW_ELEMENTS;
use super::{Parser, monitor, record, tokens};
use crate::diagnostic::Result;
use crate::numeric::EPSILON;
use crate::source::token::{Span, Symbol, Token};
use crate::state::cursor::Call;
use crate::values::container::{Growth, Step};
use crate::values::variables::{Place, Slot};
use crate::values::{Value, maths};
use std::sync::Arc;
use std::time::Instant;

/// The name's binding in the newest scope, made if there is none.
#[inline(always)]
pub fn local_slot(p: &mut Parser, name: Symbol) -> Slot {
    match slot_in_scope(p, name) {
        Some(slot) => slot,
        None => {
            if record::is_on(p) && matches!(p.frame.variables.get(p.frame.variables.slot(name)), Value::Macro(_)) {
                record::unsupported(p, p.cursor.span, "a local with the name of a macro: rename one");
            }
            p.frame.variables.new_local(name).0
        }
    }
}

#[inline(always)]
pub fn slot_in_scope(p: &Parser, name: Symbol) -> Option<Slot> {
    let slot = p.frame.variables.slot(name);
    let is_in_scope = |call: &Call| slot.local_index().is_some_and(|index| index >= call.locals);
    p.cursor.calls.last().is_none_or(is_in_scope).then_some(slot)
}

/// Reads the word ahead with any subscripts, and leaves the cursor on the last of those tokens.
pub fn look_up_variable(p: &mut Parser, name: Symbol) -> Result<()> {
    let start = p.cursor.at;
    p.cursor.place = p.nested(|p| read_place(p, false))?;
    p.cursor.at -= 1;
    p.cursor.token = if p.cursor.at == start { Token::Name(name) } else { Token::Element };
    Ok(())
}

/// The same, for a word known to be a container with subscripts after it.
pub fn look_up_element(p: &mut Parser, slot: Slot) -> Result<()> {
    p.skip();
    let mut place = Place::from(slot);
    p.nested(
        #[inline(always)]
        |p| follow_subscripts(p, &mut place),
    )?;
    p.cursor.place = place;
    p.cursor.at -= 1;
    p.cursor.token = Token::Element;
    Ok(())
}

/// Whether `local` or `global` comes next, as the dictionary of that scope.
#[inline(always)]
pub fn at_scope_word(p: &mut Parser) -> bool {
    let Token::Word(word @ (Symbol::LOCAL | Symbol::GLOBAL)) = p.cursor.token else { return false };
    matches!(p.following(), Token::Dot | Token::OpenBracket)
        && !p.frame.variables.read(p.frame.variables.slot(word)).is_set()
}

/// A name and its subscripts. `creates` says whether `local.Name` may make a new local.
#[inline]
pub fn read_place(p: &mut Parser, creates: bool) -> Result<Place> {
    let slot = if at_scope_word(p) {
        scoped_slot(p, creates)?
    } else {
        tokens::new_name(p).map(|name| p.frame.variables.slot(name))?
    };
    let mut place = p.frame.variables.aliased(slot);
    follow_subscripts(p, &mut place)?;
    Ok(place)
}

#[inline(always)]
pub fn follow_subscripts(p: &mut Parser, place: &mut Place) -> Result<()> {
    while let Token::OpenBracket | Token::Dot = p.cursor.token {
        match p.frame.variables.at(place) {
            Value::Array(array) if matches!(p.cursor.token, Token::OpenBracket) => {
                let (sizes, dimensions) = (array.sizes, array.dimensions);
                place.push(Step::Index(read_subscripts(p, &sizes[..dimensions])?));
            }
            Value::Dictionary(_) => place.push(Step::Key(read_key(p)?)),
            _ => break,
        }
    }
    Ok(())
}

fn scoped_slot(p: &mut Parser, creates: bool) -> Result<Slot> {
    record::unsupported(p, Span(p.cursor.at), "`local` or `global` as a dictionary, which is syntax of 3.8");
    let is_local = p.cursor.token == Token::Word(Symbol::LOCAL);
    p.skip();
    let key = read_key(p)?;
    let Token::Word(name) = p.job.sources.word(&key) else {
        return Err(p.error(p.cursor.span, format_args!("`{key}` is a reserved word, so it cannot be a name")));
    };
    p.frame.variables.grow(p.job.sources.symbol_count());
    Ok(match (is_local, creates) {
        (true, true) => local_slot(p, name),
        (true, false) => slot_in_scope(p, name).unwrap_or(Slot::global(Symbol::NOTHING)),
        (false, _) => Slot::global(name),
    })
}

/// `[i][j]..` as one index. No sizes means an array that grows.
#[inline(always)]
fn read_subscripts(p: &mut Parser, sizes: &[usize]) -> Result<usize> {
    let unbounded = [p.job.setup.limits.elements.min(isize::MAX as u64) as usize];
    let mut index = 0;
    for &size in if sizes.is_empty() { &unbounded } else { sizes } {
        let (subscript, span) = bracketed_number(p)?;
        let Some(step) = maths::index(subscript, size) else {
            let range =
                format_args!("the subscript is {}, but has to be from 0 to {}", subscript.trunc(), size.max(1) - 1);
            return Err(p.error(span, range));
        };
        if subscript < 0.0 {
            record::unsupported(p, span, "a subscript below 0");
        }
        index = index * size + step;
    }
    Ok(index)
}

#[inline(always)]
pub fn bracketed_number(p: &mut Parser) -> Result<(f64, Span)> {
    p.expect(Token::OpenBracket)?;
    let span = Span(p.cursor.at);
    let number = p.float()? + EPSILON;
    p.expect(Token::CloseBracket)?;
    Ok((number, span))
}

/// `.Key` or `["Key"]`.
pub fn read_key(p: &mut Parser) -> Result<Arc<str>> {
    if p.accept(Token::Dot)? {
        let key = match p.peek_held()? {
            Token::Word(name) => p.job.sources.name(name).clone(),
            Token::Keyword(keyword) => keyword.text().into(),
            _ => return Err(p.expected("a key")),
        };
        p.skip();
        return Ok(key);
    }
    p.expect(Token::OpenBracket)?;
    let key = p.string()?;
    p.expect(Token::CloseBracket)?;
    Ok(key)
}

pub fn store(p: &mut Parser, place: &Place, mut value: Value, span: Span) -> Result<()> {
    store_from(p, place, &mut value, span)
}

/// Leaves anything in `value`.
pub fn store_from(p: &mut Parser, place: &Place, value: &mut Value, span: Span) -> Result<()> {
    if place.is_whole() {
        p.frame.variables.write(place.slot, std::mem::take(value));
        return Ok(());
    }
    place.with_path(
        #[inline(always)]
        |path| {
            let growth = p.frame.variables.get(place.slot).growth(path);
            check_room(p, growth, path.len() + value.depth(), span)?;
            let started = (growth.copied > FEW_ELEMENTS).then(Instant::now);
            let mut ended = Value::Unset;
            let container = p.frame.variables.edit(place.slot).unwrap_or(&mut ended);
            container.set_element(path, value, p.job.setup.reuse).map_err(|problem| p.error(span, problem))?;
            started.map_or(Ok(()), |started| note_copy(p, started))
        },
    )
}

#[cold]
fn note_copy(p: &mut Parser, started: Instant) -> Result<()> {
    p.job.reuse.copying += started.elapsed();
    monitor::tick(p)
}

#[inline(always)]
pub fn check_room(p: &Parser, growth: Growth, depth: usize, span: Span) -> Result<()> {
    const WORTH_CHECKING: usize = 1 << 16;
    if depth as u64 > p.job.setup.limits.nesting {
        return Err(p.past_limit(span, "the depth of arrays and dictionaries", "nesting"));
    }
    match growth.copied + growth.skipped {
        ..=WORTH_CHECKING => Ok(()),
        elements => monitor::check_memory(p, span, elements.saturating_mul(size_of::<Value>())),
    }
}
