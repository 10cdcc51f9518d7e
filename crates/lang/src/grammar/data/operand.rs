//! An array where a block takes one: a `data` block, the name of one, or one of the language's own.

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Keyword, Span, Token};
use crate::values::{self, Value};
use crate::vm::{Vm, data, load, monitor, record};
use kinora_base::Content;
use kinora_data::{Array, DataError};

/// The memory that is allowed for each number that is read, with all that is built from it.
const BYTES_A_NUMBER: usize = 16;

#[derive(Clone, Content)]
pub struct Operand {
    pub array: Array,
    /// Whether the scene wrote its elements, so that colours among them need no conversion.
    pub is_written: bool,
    #[content(skip)]
    pub span: Span,
}

impl Operand {
    /// Puts a fault of the array at its place in the scene.
    pub fn check<T>(&self, vm: &Vm, result: std::result::Result<T, DataError>) -> Result<T> {
        data::placed(vm, self.span, result)
    }

    /// Reads the array's numbers in some way, if they are within the limits.
    pub fn load<T>(&self, vm: &Vm, read: impl FnOnce(&Array) -> std::result::Result<T, DataError>) -> Result<T> {
        let (rows, count) = (self.array.shape().first().copied().unwrap_or(1), self.array.count());
        if rows as u64 > vm.job.limits().elements {
            return Err(vm.past_limit(self.span, format_args!("{}, with {rows} rows,", self.array.name()), "elements"));
        } else if count > 1 << 16 {
            monitor::check_memory(vm, self.span, count.saturating_mul(BYTES_A_NUMBER))?;
        }
        self.check(vm, read(&self.array))
    }

    /// Returns the least and the greatest number of all the array's steps, so that a scale holds still through a film.
    pub fn range(&self, vm: &mut Vm) -> Result<[f64; 2]> {
        let whole = self.array.all_steps();
        load::cached(vm, (&whole, "range").digest(), |vm| self.check(vm, whole.range()))
    }
}

/// Whether an array comes next, and not a number.
pub fn is_ahead(vm: &mut Vm) -> Result<bool> {
    Ok(vm.peek()? == Token::Keyword(Keyword::Array)
        || matches!(vm.peek_value()?, Some(Value::Array(_)))
        || vm.free_word()? == Some("data"))
}

/// Reads an array. A vector serves too, since that is what a step of a few numbers becomes when it is declared.
pub fn read(vm: &mut Vm) -> Result<Operand> {
    let span = vm.next_span()?;
    if vm.accept_word("data")? {
        return Ok(Operand { array: vm.braced(super::body)?, is_written: false, span });
    } else if !is_ahead(vm)? && !vm.at_number()? {
        return Err(vm.expected("an array or a `data` block"));
    }
    let is_name = matches!(vm.cursor.token, Token::Name(_) | Token::Element);
    let name = if is_name { vm.job.spelling(record::start_of_operand(vm, span)) } else { "array".into() };
    let array = match vm.any_value()? {
        Value::Array(array) => match array.data() {
            Some(elements) => return Ok(Operand { array: elements.source.clone(), is_written: false, span }),
            None => of_written(vm, span, &array, &name)?,
        },
        other => match other.numeric() {
            Some(number) => return of_number(vm, span, number, &name),
            None => return Err(vm.error(span, format_args!("expected an array, found {}", other.kind()))),
        },
    };
    Ok(Operand { array, is_written: true, span })
}

/// Makes an array of a number's components.
pub fn of_number(vm: &Vm, span: Span, number: Numeric, name: &str) -> Result<Operand> {
    let array = data::placed(vm, span, Array::new(&[number.size], number.parts[..number.size].to_vec()))?;
    Ok(Operand { array: array.named(name), is_written: true, span })
}

/// Copies the numbers of one of the language's arrays. A colour gives its red, green and blue.
fn of_written(vm: &Vm, span: Span, array: &values::Array, name: &str) -> Result<Array> {
    let mut shape = Vec::from_iter((0..array.dimensions.max(1)).map(|dimension| array.size(dimension)));
    let (mut numbers, mut width) = (Vec::new(), None);
    for index in 0..shape.iter().product() {
        let element = array.get(index).unwrap_or(&Value::Unset);
        let number = element.numeric().map(|number| (number.parts, if number.size == 5 { 3 } else { number.size }));
        let Some((parts, size)) = number.filter(|&(_, size)| *width.get_or_insert(size) == size) else {
            let problem =
                format_args!("`{name}` needs numbers of one size, but its element {index} is {}", element.kind());
            return Err(vm.error(span, problem));
        };
        numbers.extend_from_slice(&parts[..size]);
    }
    shape.extend(width.filter(|&width| width > 1));
    Ok(data::placed(vm, span, Array::new(&shape, numbers))?.named(name))
}
