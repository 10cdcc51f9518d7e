//! `user_defined` pigments and cameras, whose components are a list of functions.

use super::of_point;
use crate::diagnostic::Result;
use crate::source::Keyword;
use crate::vm::Vm;
use kinora_field::function::Graph;
use kinora_field::{Function, PatternKind};

/// Reads the braces after a pigment's `user_defined`: red, green, blue, filter and transmit.
pub fn channels(vm: &mut Vm) -> Result<PatternKind> {
    let (function, given) = components(vm, [0.0; 5])?;
    Ok(PatternKind::Channels { function, is_opaque: !given[3] && !given[4] })
}

/// Reads up to `N` functions in braces as one with `N` results, and says which of them were given.
pub fn components<const N: usize>(vm: &mut Vm, defaults: [f64; N]) -> Result<(Function, [bool; N])> {
    let (span, graph) = (vm.span(), Graph::default());
    let (mut results, mut given) = (defaults.map(|default| graph.constant(default)), [false; N]);
    vm.braced(|vm| {
        for (result, given) in results.iter_mut().zip(&mut given) {
            *given = vm.accept_keyword(Keyword::Function)?;
            if *given {
                *result = graph.call(&of_point(vm)?, &graph.parameters(3))[0];
            }
            vm.comma()?;
        }
        Ok(())
    })?;
    Ok((graph.finish(3, &results).map_err(|fault| vm.error(span, fault))?, given))
}
