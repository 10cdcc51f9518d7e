//! Records the macros and calls that are past the limits of POV-Ray 3.7.

use super::{Vm, unsupported};
use crate::source::{SourceMap, Span, Symbol};
use crate::values::Value;

const MAX_PARAMETERS: usize = 55;
const MAX_CALL_DEPTH: usize = 98;
const MAX_INCLUDE_DEPTH: u64 = 31;

/// Records what POV-Ray 3.7 would refuse in the definition of a macro.
#[cold]
pub fn check_definition(vm: &mut Vm, name: Symbol, definition: Span) {
    let mut at = SourceMap::parameters_of(definition);
    let parameters: Vec<_> = std::iter::from_fn(|| vm.job.sources.next_parameter(&mut at)).collect();
    let what = if parameters.iter().any(|&(_, is_optional)| is_optional) {
        "an `optional` parameter, which is syntax of 3.8"
    } else if parameters.len() > MAX_PARAMETERS {
        "a macro with more than 55 parameters"
    } else if !matches!(vm.frame.variables.get(vm.frame.variables.slot(name)), Value::Unset | Value::Macro(_)) {
        "a macro under a name that is in use: `#undef` it first"
    } else if vm.frame.version() < 310 {
        "a macro under a `#version` below 3.1"
    } else {
        return;
    };
    unsupported(vm, definition, what);
}

/// Records a call that is past the limits of POV-Ray 3.7. `macros` of the running calls are macros.
#[cold]
pub fn check_call(vm: &mut Vm, site: Span, macros: u64) {
    let is_macro = vm.cursor.calls.last().is_some_and(|call| call.definition.is_some());
    if vm.cursor.calls.len() > MAX_CALL_DEPTH {
        unsupported(vm, site, "macros and includes that nest more than 98 deep");
    } else if vm.cursor.calls.len() as u64 - macros > MAX_INCLUDE_DEPTH {
        unsupported(vm, site, "includes that nest more than 31 deep");
    } else if is_macro && vm.frame.version() < 310 {
        unsupported(vm, site, "a macro under a `#version` below 3.1");
    }
}
