//! The literals of arrays and dictionaries.

use super::{Mode, any};
use crate::diagnostic::Result;
use crate::source::{Span, Symbol, Token};
use crate::values::{Array, MAX_DIMENSIONS, Step, Value};
use crate::vm::{Vm, places, record};
use smallvec::SmallVec;
use std::sync::Arc;

fn set_element(vm: &Vm, container: &mut Value, path: &[Step], mut value: Value, span: Span) -> Result<()> {
    places::check_room(vm, container.growth(path), path.len() + value.depth(), span)?;
    container.set_element(path, &mut value, vm.job.setup.reuse).map_err(|problem| vm.error(span, problem))
}

/// Reads an array's sizes and its initialiser. The cursor is on `array`.
pub fn read_array(vm: &mut Vm) -> Result<Value> {
    let span = vm.cursor.span;
    vm.skip();
    let mixed = vm.cursor.token == Token::Word(Symbol::MIXED)
        && !vm.frame.variables.read(vm.frame.variables.slot(Symbol::MIXED)).is_set();
    if mixed {
        record::newer_word(vm, Span(vm.cursor.at));
        vm.skip();
    }
    let (mut sizes, mut elements) = (SmallVec::<[usize; MAX_DIMENSIONS]>::new(), 1.0);
    while vm.peek_raw()? == Token::OpenBracket {
        let (size, span) = places::bracketed_number(vm)?;
        if size < 1.0 || size.is_nan() {
            return Err(vm.error(span, "each size of an array has to be at least 1"));
        } else if sizes.len() == MAX_DIMENSIONS {
            return Err(vm.error(span, "an array has at most five dimensions"));
        }
        sizes.push(size as usize);
        elements *= size.trunc();
    }
    if elements > vm.job.setup.limits.elements as f64 {
        return Err(vm.past_limit(span, format_args!("an array of {elements} elements"), "elements"));
    }
    if sizes.is_empty() {
        record::unsupported(vm, span, "an array without a size, which is syntax of 3.8");
    }
    let mut array = Value::Array(Arc::new(Array::new(&sizes, mixed)));
    if vm.cursor.token == Token::OpenBrace {
        let start = vm.cursor.at;
        read_initialiser(vm, &mut array, &sizes, &mut 0)?;
        record::array_initialiser(vm, start, sizes.len());
    }
    Ok(array)
}

fn read_initialiser(vm: &mut Vm, array: &mut Value, sizes: &[usize], index: &mut usize) -> Result<()> {
    let brace = vm.open()?;
    let mut count = 0;
    loop {
        let start = record::begin_expression(vm, sizes.len() <= 1);
        if vm.peek()? == Token::CloseBrace || sizes.first().is_some_and(|&size| count >= size) {
            record::end_expression(vm, start, false);
            break;
        } else if sizes.len() > 1 {
            record::end_expression(vm, start, false);
            read_initialiser(vm, array, &sizes[1..], index)?;
        } else {
            let span = vm.cursor.span;
            let value = any::read_value(vm, Mode::ARGUMENT)?;
            record::end_expression(vm, start, value.is_numeric());
            set_element(vm, array, &[Step::Index(*index)], value, span)?;
            *index += 1;
        }
        count += 1;
        vm.comma()?;
    }
    match sizes.first() {
        Some(&size) if count < size => {
            Err(vm.error(vm.cursor.span, format_args!("expected {size} elements, found {count}")))
        }
        Some(size) if vm.at_number()? => {
            Err(vm.error(vm.cursor.span, format_args!("expected {size} elements, found more")))
        }
        _ => vm.close(brace),
    }
}

/// Reads a dictionary and its entries. The cursor is on `dictionary`.
pub fn read_dictionary(vm: &mut Vm) -> Result<Value> {
    vm.skip();
    let mut dictionary = Value::Dictionary(Arc::default());
    if vm.peek_raw()? == Token::OpenBrace {
        let brace = vm.open()?;
        while let Token::Dot | Token::OpenBracket = vm.peek()? {
            let (span, key) = (vm.cursor.span, places::read_key(vm)?);
            vm.expect(Token::Colon)?;
            let value = any::read_value(vm, Mode::SUM)?;
            set_element(vm, &mut dictionary, &[Step::Key(key)], value, span)?;
            vm.comma()?;
        }
        vm.close(brace)?;
    }
    Ok(dictionary)
}

/// Reads the first elements of the array that comes next.
pub fn leading_elements(vm: &mut Vm, count: usize) -> Result<Vec<Value>> {
    let span = Span(vm.cursor.at);
    match any::read_value(vm, Mode::RAW)? {
        Value::Array(array) => Ok((0..count).map(|index| array.get(index).cloned().unwrap_or_default()).collect()),
        other => Err(vm.error(span, format_args!("expected an array, found {}", other.kind()))),
    }
}
