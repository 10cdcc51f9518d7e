//! The evaluation for an editor, which finds as many faults as it can and keeps the values of the names.

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::grammar::blocks;
use crate::setup::Clock;
use crate::source::Symbol;
use crate::values::{Slot, Summary};
use crate::vm::directives::{shots, unlinked};
use crate::vm::list::{self, List};
use crate::vm::recovery::Recovery;
use crate::vm::{Vm, scene};
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// What [`Evaluator::inspect`](crate::Evaluator::inspect) finds.
#[derive(Debug, Default)]
pub struct Inspection {
    /// The errors in the order met, without those that follow from an earlier one. A cancellation comes last.
    pub errors: Vec<Diagnostic>,
    /// The value of each global name where the evaluation ended.
    pub values: FxHashMap<Arc<str>, Summary>,
    /// The paths of the files that were read as the scene language.
    pub sources: Vec<PathBuf>,
}

pub fn inspect(vm: &mut Vm, clock: &Clock, is_fragment: bool) -> Inspection {
    debug_assert!(!vm.job.setup.reuse && !vm.job.setup.record, "a fault would leave recordings half made");
    vm.job.warnings = Default::default();
    vm.start_frame(clock);
    let mut errors = Vec::new();
    if let Err(last) = run(vm, is_fragment, &mut errors) {
        errors.push(*last);
    }
    let variables = std::mem::take(&mut vm.frame.variables);
    let values = (0..vm.job.sources.symbol_count() as u32).map(Symbol).filter_map(|symbol| {
        let value = variables.get(Slot::global(symbol));
        value.is_set().then(|| (vm.job.sources.name(symbol).clone(), value.summary()))
    });
    let values = values.collect();
    let read = vm.job.assets.finish_frame().0;
    let sources = read.into_iter().filter(|file| file.is_source).filter_map(|file| file.path).collect();
    Inspection { errors, values, sources }
}

/// Evaluates the scene, adding the errors that it gets past to `errors`.
fn run(vm: &mut Vm, is_fragment: bool, errors: &mut Vec<Diagnostic>) -> Result<()> {
    let (mut list, mut recovery) = (List::top_level(), Recovery::new(scene::scene_source(vm)?, is_fragment));
    let mut result = scene::read_scene(vm, &mut list);
    let has_no_fault = result.is_ok();
    while let Err(error) = result {
        if error.severity == Severity::Cancelled {
            return Err(error);
        }
        let outcome = recovery.recover(vm, &error);
        if outcome.is_primary && errors.iter().all(|known| known.location != error.location) {
            errors.push(*error);
        }
        if !outcome.goes_on {
            return Ok(());
        }
        result = list::read_list(vm, &mut list);
    }
    if has_no_fault {
        unlinked::check_all_ended(vm)?;
        shots::check_played(vm)?;
        blocks::finish(vm, list.into_runs())?;
    }
    Ok(())
}
