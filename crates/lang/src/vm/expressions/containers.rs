//! The syntax of arrays and dictionaries: making them, and naming their elements.

use super::Reach;
use crate::diagnostic::Result;
use crate::numeric::EPSILON;
use crate::source::token::{Span, Symbol, Token};
use crate::values::container::{Array, Growth, MOST_DIMENSIONS, Step};
use crate::values::variables::{Place, Slot};
use crate::values::{Value, maths};
use crate::vm::reuse::FEW_ELEMENTS;
use crate::vm::{Parser, record};
use smallvec::SmallVec;
use std::sync::Arc;
use std::time::Instant;

impl Parser {
    /// Reads the word ahead with any subscripts, and leaves the cursor on the last of those tokens.
    pub fn look_up_variable(&mut self, name: Symbol) -> Result<()> {
        let start = self.at;
        self.place = self.nested(|p| p.variable(false))?;
        self.at -= 1;
        self.token = if self.at == start { Token::Name(name) } else { Token::Element };
        Ok(())
    }

    /// The same, for a word known to be a container with subscripts after it.
    pub fn look_up_element(&mut self, slot: Slot) -> Result<()> {
        self.skip();
        let mut place = Place::from(slot);
        self.nested(
            #[inline(always)]
            |p| p.follow_subscripts(&mut place),
        )?;
        self.place = place;
        self.at -= 1;
        self.token = Token::Element;
        Ok(())
    }

    /// Whether `local` or `global` comes next, as the dictionary of that scope.
    #[inline(always)]
    pub fn at_scope_word(&mut self) -> bool {
        let Token::Word(word @ (Symbol::LOCAL | Symbol::GLOBAL)) = self.token else { return false };
        matches!(self.following(), Token::Dot | Token::OpenBracket)
            && !self.memory.read(self.memory.slot(word)).is_set()
    }

    /// A name and its subscripts. `creates` says whether `local.Name` may make a new local.
    #[inline]
    pub fn variable(&mut self, creates: bool) -> Result<Place> {
        let slot = if self.at_scope_word() {
            self.scoped_slot(creates)?
        } else {
            self.new_name().map(|name| self.memory.slot(name))?
        };
        let mut place = self.aliased(slot);
        self.follow_subscripts(&mut place)?;
        Ok(place)
    }

    #[inline(always)]
    pub fn follow_subscripts(&mut self, place: &mut Place) -> Result<()> {
        while let Token::OpenBracket | Token::Dot = self.token {
            match self.memory.at(place) {
                Value::Array(array) if matches!(self.token, Token::OpenBracket) => {
                    let (sizes, dimensions) = (array.sizes, array.dimensions);
                    place.push(Step::Index(self.subscripts(&sizes[..dimensions])?));
                }
                Value::Dictionary(_) => place.push(Step::Key(self.key()?)),
                _ => break,
            }
        }
        Ok(())
    }

    fn scoped_slot(&mut self, creates: bool) -> Result<Slot> {
        record::unsupported(self, Span(self.at), "`local` or `global` as a dictionary, which is syntax of 3.8");
        let is_local = self.token == Token::Word(Symbol::LOCAL);
        self.skip();
        let key = self.key()?;
        let Token::Word(name) = self.library.word(&key) else {
            return Err(self.error(self.span, format_args!("`{key}` is a reserved word, so it cannot be a name")));
        };
        self.memory.grow(self.library.symbol_count());
        Ok(match (is_local, creates) {
            (true, true) => self.local_slot(name),
            (true, false) => self.slot_in_scope(name).unwrap_or(Slot::global(Symbol::NOTHING)),
            (false, _) => Slot::global(name),
        })
    }

    /// The slot itself, or what the parameter in it stands for.
    #[inline(always)]
    pub fn aliased(&mut self, slot: Slot) -> Place {
        let place = match self.memory.read(slot) {
            Value::Alias(target) => Place::from(*target),
            Value::ElementAlias(place) => place.clone(),
            _ => return slot.into(),
        };
        self.memory.read(place.slot);
        place
    }

    /// `[i][j]..` as one index. No sizes means an array that grows.
    #[inline(always)]
    fn subscripts(&mut self, sizes: &[usize]) -> Result<usize> {
        let unbounded = [self.setup.limits.elements.min(isize::MAX as u64) as usize];
        let mut index = 0;
        for &size in if sizes.is_empty() { &unbounded } else { sizes } {
            let (subscript, span) = self.bracketed_number()?;
            let Some(step) = maths::index(subscript, size) else {
                let range =
                    format_args!("the subscript is {}, but has to be from 0 to {}", subscript.trunc(), size.max(1) - 1);
                return Err(self.error(span, range));
            };
            if subscript < 0.0 {
                record::unsupported(self, span, "a subscript below 0");
            }
            index = index * size + step;
        }
        Ok(index)
    }

    #[inline(always)]
    fn bracketed_number(&mut self) -> Result<(f64, Span)> {
        self.expect(Token::OpenBracket)?;
        let span = Span(self.at);
        let number = self.float()? + EPSILON;
        self.expect(Token::CloseBracket)?;
        Ok((number, span))
    }

    /// `.Key` or `["Key"]`.
    fn key(&mut self) -> Result<Arc<str>> {
        if self.accept(Token::Dot)? {
            let key = match self.peek_held()? {
                Token::Word(name) => self.library.name(name).clone(),
                Token::Keyword(keyword) => keyword.text().into(),
                _ => return Err(self.expected("a key")),
            };
            self.skip();
            return Ok(key);
        }
        self.expect(Token::OpenBracket)?;
        let key = self.string()?;
        self.expect(Token::CloseBracket)?;
        Ok(key)
    }

    pub fn store(&mut self, place: &Place, mut value: Value, span: Span) -> Result<()> {
        self.store_from(place, &mut value, span)
    }

    /// Leaves anything in `value`.
    pub fn store_from(&mut self, place: &Place, value: &mut Value, span: Span) -> Result<()> {
        if place.is_whole() {
            self.memory.write(place.slot, std::mem::take(value));
            return Ok(());
        }
        place.with_path(
            #[inline(always)]
            |path| {
                let growth = self.memory.get(place.slot).growth(path);
                self.check_room(growth, path.len() + value.depth(), span)?;
                let started = (growth.copied > FEW_ELEMENTS).then(Instant::now);
                let mut ended = Value::Unset;
                let container = self.memory.edit(place.slot).unwrap_or(&mut ended);
                container.set_element(path, value, self.setup.reuse).map_err(|problem| self.error(span, problem))?;
                started.map_or(Ok(()), |started| self.note_copy(started))
            },
        )
    }

    #[cold]
    fn note_copy(&mut self, started: Instant) -> Result<()> {
        self.reuse.copying += started.elapsed();
        self.tick()
    }

    fn set_element(&self, container: &mut Value, path: &[Step], mut value: Value, span: Span) -> Result<()> {
        self.check_room(container.growth(path), path.len() + value.depth(), span)?;
        container.set_element(path, &mut value, self.setup.reuse).map_err(|problem| self.error(span, problem))
    }

    #[inline(always)]
    fn check_room(&self, growth: Growth, depth: usize, span: Span) -> Result<()> {
        const WORTH_CHECKING: usize = 1 << 16;
        if depth as u64 > self.setup.limits.nesting {
            return Err(self.past_limit(span, "the depth of arrays and dictionaries", "nesting"));
        }
        match growth.copied + growth.skipped {
            ..=WORTH_CHECKING => Ok(()),
            elements => self.check_memory(span, elements.saturating_mul(size_of::<Value>())),
        }
    }

    /// The cursor is on `array`.
    pub fn array(&mut self) -> Result<Value> {
        let span = self.span;
        self.skip();
        let mixed =
            self.token == Token::Word(Symbol::MIXED) && !self.memory.read(self.memory.slot(Symbol::MIXED)).is_set();
        if mixed {
            record::newer_word(self, Span(self.at));
            self.skip();
        }
        let (mut sizes, mut elements) = (SmallVec::<[usize; MOST_DIMENSIONS]>::new(), 1.0);
        while self.peek_held()? == Token::OpenBracket {
            let (size, span) = self.bracketed_number()?;
            if size < 1.0 || size.is_nan() {
                return Err(self.error(span, "each size of an array has to be at least 1"));
            } else if sizes.len() == MOST_DIMENSIONS {
                return Err(self.error(span, "an array has at most five dimensions"));
            }
            sizes.push(size as usize);
            elements *= size.trunc();
        }
        if elements > self.setup.limits.elements as f64 {
            return Err(self.past_limit(span, format_args!("an array of {elements} elements"), "elements"));
        }
        if sizes.is_empty() {
            record::unsupported(self, span, "an array without a size, which is syntax of 3.8");
        }
        let mut array = Value::Array(Arc::new(Array::new(&sizes, mixed)));
        if self.token == Token::OpenBrace {
            let start = self.at;
            self.initialiser(&mut array, &sizes, &mut 0)?;
            record::array_initialiser(self, start, sizes.len());
        }
        Ok(array)
    }

    fn initialiser(&mut self, array: &mut Value, sizes: &[usize], index: &mut usize) -> Result<()> {
        let brace = self.open()?;
        let mut count = 0;
        loop {
            let start = record::begin_expression(self, sizes.len() <= 1);
            if self.peek()? == Token::CloseBrace || sizes.first().is_some_and(|&size| count >= size) {
                record::end_expression(self, start, false);
                break;
            } else if sizes.len() > 1 {
                record::end_expression(self, start, false);
                self.initialiser(array, &sizes[1..], index)?;
            } else {
                let span = self.span;
                let value = self.value(Reach::ARGUMENT)?;
                record::end_expression(self, start, value.is_numeric());
                self.set_element(array, &[Step::Index(*index)], value, span)?;
                *index += 1;
            }
            count += 1;
            self.comma()?;
        }
        match sizes.first() {
            Some(&size) if count < size => {
                Err(self.error(self.span, format_args!("expected {size} elements, found {count}")))
            }
            Some(size) if self.at_number()? => {
                Err(self.error(self.span, format_args!("expected {size} elements, found more")))
            }
            _ => self.close(brace),
        }
    }

    /// The cursor is on `dictionary`.
    pub fn dictionary(&mut self) -> Result<Value> {
        self.skip();
        let mut dictionary = Value::Dictionary(Arc::default());
        if self.peek_held()? == Token::OpenBrace {
            let brace = self.open()?;
            while let Token::Dot | Token::OpenBracket = self.peek()? {
                let (span, key) = (self.span, self.key()?);
                self.expect(Token::Colon)?;
                let value = self.value(Reach::SUM)?;
                self.set_element(&mut dictionary, &[Step::Key(key)], value, span)?;
                self.comma()?;
            }
            self.close(brace)?;
        }
        Ok(dictionary)
    }

    /// The first elements of the array that comes next.
    pub(crate) fn leading_elements(&mut self, count: usize) -> Result<Vec<Value>> {
        let span = Span(self.at);
        match self.value(Reach::HELD)? {
            Value::Array(array) => Ok((0..count).map(|index| array.get(index).cloned().unwrap_or_default()).collect()),
            other => Err(self.error(span, format_args!("expected an array, found {}", other.kind()))),
        }
    }
}
