//! Lets a long evaluation be cancelled, report its progress and keep to the memory limit.

use super::Vm;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::setup::Message;
use crate::source::Span;

/// Counts a turn of a loop, a call or an object, and polls now and then.
#[inline(always)]
pub fn tick(vm: &mut Vm) -> Result<()> {
    if vm.frame.monitor.tick() || vm.job.setup.cancel.is_set() { poll(vm) } else { Ok(()) }
}

/// Stops if the job has been cancelled, and makes any report or check that is due.
#[cold]
pub fn poll(vm: &mut Vm) -> Result<()> {
    if vm.job.setup.cancel.is_set() {
        return Err(Box::new(Diagnostic { severity: Severity::Cancelled, ..*vm.error(vm.cursor.span, "cancelled") }));
    }
    let [reports_progress, checks_memory] = vm.frame.monitor.due();
    if reports_progress {
        (vm.job.setup.sink)(Message::Progress(&vm.job.sources.locate(vm.cursor.span)));
    }
    if checks_memory {
        check_memory(vm, vm.cursor.span, 0)?;
    }
    Ok(())
}

/// Refuses to take `bytes` more if that would pass the memory limit.
#[cold]
pub fn check_memory(vm: &Vm, span: Span, bytes: usize) -> Result<()> {
    let megabytes = vm.frame.monitor.memory_growth().saturating_add(bytes) >> 20;
    if megabytes as u64 > vm.job.setup.limits.memory {
        let what = format_args!("the {megabytes} megabytes that the scene needs by here");
        return Err(vm.past_limit(span, what, "memory"));
    }
    Ok(())
}
