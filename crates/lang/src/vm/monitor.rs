//! Keeping an eye on a long evaluation: cancelling, progress and the memory limit.

use super::Vm;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::setup::Message;
use crate::source::Span;
use crate::state::frame::memory_in_use;
use std::time::{Duration, Instant};

/// Counts a turn of a loop, a call or an object, and polls now and then.
#[inline(always)]
pub fn tick(vm: &mut Vm) -> Result<()> {
    vm.frame.monitor.ticks = vm.frame.monitor.ticks.wrapping_add(1);
    if vm.frame.monitor.ticks.is_multiple_of(128) || vm.job.setup.cancel.is_set() { poll(vm) } else { Ok(()) }
}

#[cold]
pub fn poll(vm: &mut Vm) -> Result<()> {
    if vm.job.setup.cancel.is_set() {
        return Err(Box::new(Diagnostic { severity: Severity::Cancelled, ..*vm.error(vm.cursor.span, "cancelled") }));
    }
    let now = Instant::now();
    if now >= vm.frame.monitor.next_progress {
        vm.frame.monitor.next_progress = now + Duration::from_millis(250);
        (vm.job.setup.sink)(Message::Progress(&vm.job.sources.locate(vm.cursor.span)));
    }
    if now >= vm.frame.monitor.next_memory_check {
        vm.frame.monitor.next_memory_check = now + Duration::from_millis(10);
        check_memory(vm, vm.cursor.span, 0)?;
    }
    Ok(())
}

/// Refuses to take `bytes` more if that would pass the memory limit.
#[cold]
pub fn check_memory(vm: &Vm, span: Span, bytes: usize) -> Result<()> {
    let megabytes = memory_in_use().saturating_sub(vm.frame.monitor.memory_at_start).saturating_add(bytes) >> 20;
    if megabytes as u64 > vm.job.setup.limits.memory {
        return Err(vm.past_limit(
            span,
            format_args!("the {megabytes} megabytes that the scene needs by here"),
            "memory",
        ));
    }
    Ok(())
}
