//! `data` blocks, and the shapes, colours and patterns that are made of arrays.

mod colours;
mod operand;
mod shapes;
mod volume;

pub use colours::colormap;
pub use shapes::{Reader, contour, object, spheres, triangles, tubes};
pub use volume::pattern;

use crate::diagnostic::Result;
use crate::output::recording::{DataArray, Datum, Outcome};
use crate::source::Token;
use crate::values::Value;
use crate::vm::{Vm, data, record};
use kinora_data::{Array, Selection};

/// Reads a `data` block as a value. The cursor is on its word.
pub fn value(vm: &mut Vm) -> Result<Value> {
    let (span, begun) = (vm.span(), record::begin_construct(vm));
    let array = vm.past().braced(body)?;
    let value = data::placed(vm, span, data::value_of(array))?;
    let is_ended = matches!(vm.cursor.token, Token::Semicolon | Token::Comma | Token::CloseParen | Token::CloseBrace);
    record::end_construct(vm, begun, |_| match &value {
        Value::Array(array) => Outcome::Array(DataArray(array.clone())),
        other => Outcome::Datum(Datum::of(other).unwrap_or(Datum::Number(vec![0.0])), !is_ended),
    })?;
    Ok(value)
}

/// Reads what is between the braces of a `data` block.
fn body(vm: &mut Vm) -> Result<Array> {
    let (span, mut selection) = (vm.next_span()?, Selection::default());
    let source = if vm.at_string()? { Ok(vm.file_name()?) } else { Err(operand::read(vm)?.array) };
    while source.is_ok() && vm.then()?.at_string()? {
        selection.names.push(vm.string()?);
    }
    let (mut step, mut periods) = (None, None);
    loop {
        match &*vm.word()? {
            "step" => step = Some((vm.span(), vm.past().float()?)),
            "period" => periods = Some((vm.span(), vm.past().numeric()?)),
            "nan" => selection.fill = Some(vm.past().float()?),
            "column" | "columns" => {
                selection.columns.push(vm.past().count()?);
                while vm.comma()? && vm.at_number()? {
                    selection.columns.push(vm.count()?);
                }
            }
            _ => break,
        }
    }
    let array = match source {
        Ok(file) => data::open(vm, &file, &selection)?,
        Err(array) => data::placed(vm, span, selection.narrow(&array))?,
    };
    match (step, periods) {
        (None, None) => Ok(array),
        (None, Some((span, _))) => Err(vm.error(span, "`period` says how steps are blended, so it needs a `step`")),
        (Some((span, step)), periods) => {
            let periods = periods.as_ref().map_or(&[][..], |(_, periods)| &periods.parts[..periods.size]);
            data::placed(vm, span, array.at_step(step, periods))
        }
    }
}
