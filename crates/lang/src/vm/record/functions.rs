//! Records the user functions that are past the limits of POV-Ray 3.7.

use super::{Vm, recorder, unsupported};
use crate::diagnostic::Result;
use crate::source::Span;
use kinora_base::{Content, Digest};
use kinora_field::Function;
use rustc_hash::FxHashMap;
use std::mem::{replace, take};

const MAX_PARAMETERS: usize = 56;
const MAX_SERIES: usize = 56;
const MAX_CALLS: usize = 1024;

#[derive(Default)]
pub(super) struct Functions {
    /// How deep the calls of each function nest.
    depths: FxHashMap<Digest, usize>,
    /// The same for the function that is being read, so far.
    depth: usize,
    /// How many sums and products are open.
    series: usize,
}

/// Reads the definition of a function, which starts at `span`.
pub fn function(vm: &mut Vm, span: Span, read: impl FnOnce(&mut Vm) -> Result<Function>) -> Result<Function> {
    let Some(outer) = recorder(vm).map(|recorder| take(&mut recorder.functions.depth)) else { return read(vm) };
    let function = read(vm)?;
    let Some(functions) = recorder(vm).map(|recorder| &mut recorder.functions) else { return Ok(function) };
    let depth = replace(&mut functions.depth, outer);
    functions.depths.entry(function.digest()).or_insert(depth);
    if function.parameter_count() > MAX_PARAMETERS {
        unsupported(vm, span, format_args!("a function with more than {MAX_PARAMETERS} parameters"));
    } else if depth > MAX_CALLS {
        unsupported(vm, span, format_args!("functions that call one another more than {MAX_CALLS} deep"));
    }
    Ok(function)
}

/// Records that the function which is being read calls another.
pub fn function_call(vm: &mut Vm, callee: &Function) {
    if let Some(Functions { depths, depth, .. }) = recorder(vm).map(|recorder| &mut recorder.functions) {
        *depth = (*depth).max(1 + depths.get(&callee.digest()).unwrap_or(&0));
    }
}

/// Reads the `sum` or `prod` at `span`.
pub fn series<T>(vm: &mut Vm, span: Span, read: impl FnOnce(&mut Vm) -> T) -> T {
    let Some(open) = recorder(vm).map(|recorder| &mut recorder.functions.series) else { return read(vm) };
    let outer = replace(open, *open + 1);
    if outer == MAX_SERIES {
        unsupported(vm, span, format_args!("sums and products that nest more than {MAX_SERIES} deep"));
    }
    let series = read(vm);
    if let Some(recorder) = recorder(vm) {
        recorder.functions.series = outer;
    }
    series
}
