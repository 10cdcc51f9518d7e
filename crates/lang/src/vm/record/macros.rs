//! Records the definitions of macros that are past the limits of POV-Ray 3.7.

use super::{Vm, unsupported};
use crate::source::{SourceMap, Span, Symbol};
use crate::values::Value;

const MAX_PARAMETERS: usize = 55;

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
