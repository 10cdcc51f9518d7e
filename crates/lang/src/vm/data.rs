//! Arrays of data: from files, from the job, and as values of the language.

use super::Vm;
use super::load::{self, FileName};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Contents;
use crate::files::identity::open_regular;
use crate::source::{Span, Token};
use crate::state::assets::FileDependency;
use crate::values::{Array, DataElements, MAX_DIMENSIONS, Slot, Value};
use kinora_base::{Content, Digest};
use kinora_data::{DataError, Input, Selection};
use std::sync::Arc;

fn diagnostic(error: DataError) -> Box<Diagnostic> {
    Diagnostic::error(error.message).with_optional_help(error.help)
}

/// Puts a fault of an array at a place in the scene.
pub fn placed<T>(vm: &Vm, span: Span, result: std::result::Result<T, DataError>) -> Result<T> {
    result.map_err(|error| vm.placed(diagnostic(error), span))
}

/// Finds an array in a file, once for each version of that file.
pub fn open(vm: &mut Vm, file: &FileName, selection: &Selection) -> Result<kinora_data::Array> {
    let (query, found) = load::find(vm, file, &kinora_data::EXTENSIONS)?;
    let key = |digest: Digest| (digest, selection, &file.name).digest();
    let make = |vm: &mut Vm, digest, contents| {
        let path = found.path();
        let input = match contents {
            Contents::Arrays => Input::File(
                open_regular(&path)
                    .map_err(|why| vm.error(file.span, format_args!("cannot read `{}`: {why}", file.name)))?,
            ),
            contents => Input::Bytes(load::whole(vm, &found, file.span, contents)?),
        };
        load::cached(vm, key(digest), |vm| {
            placed(vm, file.span, kinora_data::open(&file.name, input, digest, selection))
        })
    };
    let known = |vm: &mut Vm, digest| vm.job.assets.cached(key(digest));
    let (array, digest) = load::load(vm, (&found, Some(file.span)), known, make)?;
    load::note_file(vm, FileDependency { query, found: Some(found), digest: Some(digest), is_source: false });
    Ok(array)
}

/// Makes a value of an array. One that is a single number, vector or string is just that.
pub fn value_of(array: kinora_data::Array) -> std::result::Result<Value, DataError> {
    let elements = DataElements::new(array);
    match elements.sizes().len() {
        0 => Ok(elements.checked(0)?.cloned().unwrap_or_default()),
        1..=MAX_DIMENSIONS => Ok(Value::Array(Arc::new(Array::of_data(elements)))),
        _ => Err(elements.source.wrong_shape("an array has at most five dimensions")),
    }
}

/// Declares the arrays that the job has in memory.
pub fn declare_given(vm: &mut Vm) -> Result<()> {
    for (name, array) in vm.job.setup.arrays.clone() {
        let Token::Word(symbol) = vm.job.sources.word(&name) else {
            return Err(Diagnostic::error(format_args!("`{name}` is a reserved word, so it cannot name an array")));
        };
        vm.frame.variables.grow(vm.job.sources.symbol_count());
        vm.frame.variables.write(Slot::global(symbol), value_of(array.named_by_default(&name)).map_err(diagnostic)?);
    }
    Ok(())
}
