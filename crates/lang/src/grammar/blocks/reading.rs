//! Small steps that the readers of all blocks share.

use crate::diagnostic::Result;
use crate::source::Token;
use crate::values::{BlockValue, Value};
use crate::vm::Vm;

/// Reads floats between `<` and `>`, more than a vector holds.
pub fn long_vector(vm: &mut Vm, numbers: &mut [f64]) -> Result<()> {
    vm.expect(Token::Less)?;
    for number in numbers {
        *number = vm.then_comma(Vm::float)?;
    }
    vm.expect(Token::Greater)
}

/// Takes the next token if it names a block that `pick` accepts.
#[inline]
pub fn named_block<T>(vm: &mut Vm, pick: impl FnOnce(&BlockValue) -> Option<T>) -> Result<Option<T>> {
    vm.identifier(|value| match value {
        Value::Block(block) => pick(block),
        _ => None,
    })
}

/// Takes the next token if it names a block of this kind, and gives the shared block.
macro_rules! named {
    ($vm:expr, $kind:ident) => {
        $crate::grammar::blocks::reading::named_block($vm, |block| match block {
            $crate::values::BlockValue::$kind(value) => Some(value.clone()),
            _ => None,
        })?
    };
}

/// Replaces `$target` by a copy of the block of this kind that the next token names, if it names one.
macro_rules! start_from_named {
    ($vm:expr, $kind:ident, $target:expr) => {
        if let Some(value) = $crate::grammar::blocks::reading::named!($vm, $kind) {
            $target = (*value).clone();
        }
    };
}

pub(super) use {named, start_from_named};
