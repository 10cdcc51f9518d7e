//! The syntax of arrays and dictionaries: making them, and naming their elements.

use super::{Reach, any};
use crate::diagnostic::Result;
use crate::source::token::{Span, Symbol, Token};
use crate::values::Value;
use crate::values::container::{Array, MOST_DIMENSIONS, Step};
use crate::vm::{Parser, places, record};
use smallvec::SmallVec;
use std::sync::Arc;

fn set_element(p: &Parser, container: &mut Value, path: &[Step], mut value: Value, span: Span) -> Result<()> {
    places::check_room(p, container.growth(path), path.len() + value.depth(), span)?;
    container.set_element(path, &mut value, p.job.setup.reuse).map_err(|problem| p.error(span, problem))
}

/// The cursor is on `array`.
pub fn read_array(p: &mut Parser) -> Result<Value> {
    let span = p.cursor.span;
    p.skip();
    let mixed = p.cursor.token == Token::Word(Symbol::MIXED)
        && !p.frame.variables.read(p.frame.variables.slot(Symbol::MIXED)).is_set();
    if mixed {
        record::newer_word(p, Span(p.cursor.at));
        p.skip();
    }
    let (mut sizes, mut elements) = (SmallVec::<[usize; MOST_DIMENSIONS]>::new(), 1.0);
    while p.peek_held()? == Token::OpenBracket {
        let (size, span) = places::bracketed_number(p)?;
        if size < 1.0 || size.is_nan() {
            return Err(p.error(span, "each size of an array has to be at least 1"));
        } else if sizes.len() == MOST_DIMENSIONS {
            return Err(p.error(span, "an array has at most five dimensions"));
        }
        sizes.push(size as usize);
        elements *= size.trunc();
    }
    if elements > p.job.setup.limits.elements as f64 {
        return Err(p.past_limit(span, format_args!("an array of {elements} elements"), "elements"));
    }
    if sizes.is_empty() {
        record::unsupported(p, span, "an array without a size, which is syntax of 3.8");
    }
    let mut array = Value::Array(Arc::new(Array::new(&sizes, mixed)));
    if p.cursor.token == Token::OpenBrace {
        let start = p.cursor.at;
        read_initialiser(p, &mut array, &sizes, &mut 0)?;
        record::array_initialiser(p, start, sizes.len());
    }
    Ok(array)
}

fn read_initialiser(p: &mut Parser, array: &mut Value, sizes: &[usize], index: &mut usize) -> Result<()> {
    let brace = p.open()?;
    let mut count = 0;
    loop {
        let start = record::begin_expression(p, sizes.len() <= 1);
        if p.peek()? == Token::CloseBrace || sizes.first().is_some_and(|&size| count >= size) {
            record::end_expression(p, start, false);
            break;
        } else if sizes.len() > 1 {
            record::end_expression(p, start, false);
            read_initialiser(p, array, &sizes[1..], index)?;
        } else {
            let span = p.cursor.span;
            let value = any::read_value(p, Reach::ARGUMENT)?;
            record::end_expression(p, start, value.is_numeric());
            set_element(p, array, &[Step::Index(*index)], value, span)?;
            *index += 1;
        }
        count += 1;
        p.comma()?;
    }
    match sizes.first() {
        Some(&size) if count < size => {
            Err(p.error(p.cursor.span, format_args!("expected {size} elements, found {count}")))
        }
        Some(size) if p.at_number()? => {
            Err(p.error(p.cursor.span, format_args!("expected {size} elements, found more")))
        }
        _ => p.close(brace),
    }
}

/// The cursor is on `dictionary`.
pub fn read_dictionary(p: &mut Parser) -> Result<Value> {
    p.skip();
    let mut dictionary = Value::Dictionary(Arc::default());
    if p.peek_held()? == Token::OpenBrace {
        let brace = p.open()?;
        while let Token::Dot | Token::OpenBracket = p.peek()? {
            let (span, key) = (p.cursor.span, places::read_key(p)?);
            p.expect(Token::Colon)?;
            let value = any::read_value(p, Reach::SUM)?;
            set_element(p, &mut dictionary, &[Step::Key(key)], value, span)?;
            p.comma()?;
        }
        p.close(brace)?;
    }
    Ok(dictionary)
}

/// The first elements of the array that comes next.
pub fn leading_elements(p: &mut Parser, count: usize) -> Result<Vec<Value>> {
    let span = Span(p.cursor.at);
    match any::read_value(p, Reach::HELD)? {
        Value::Array(array) => Ok((0..count).map(|index| array.get(index).cloned().unwrap_or_default()).collect()),
        other => Err(p.error(span, format_args!("expected an array, found {}", other.kind()))),
    }
}
