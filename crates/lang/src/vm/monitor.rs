//! Keeping an eye on a long evaluation: cancelling, progress and the memory limit.

use super::Parser;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::setup::Message;
use crate::source::token::Span;
use crate::state::frame::memory_in_use;
use std::time::{Duration, Instant};

/// For each turn of a loop, each call and each object.
#[inline(always)]
pub fn tick(p: &mut Parser) -> Result<()> {
    p.frame.monitor.ticks = p.frame.monitor.ticks.wrapping_add(1);
    if p.frame.monitor.ticks.is_multiple_of(128) || p.job.setup.cancel.is_set() { poll(p) } else { Ok(()) }
}

#[cold]
pub fn poll(p: &mut Parser) -> Result<()> {
    if p.job.setup.cancel.is_set() {
        return Err(Box::new(Diagnostic { severity: Severity::Cancelled, ..*p.error(p.cursor.span, "cancelled") }));
    }
    let now = Instant::now();
    if now >= p.frame.monitor.next_progress {
        p.frame.monitor.next_progress = now + Duration::from_millis(250);
        (p.job.setup.sink)(Message::Progress(&p.job.sources.locate(p.cursor.span)));
    }
    if now >= p.frame.monitor.next_memory_check {
        p.frame.monitor.next_memory_check = now + Duration::from_millis(10);
        check_memory(p, p.cursor.span, 0)?;
    }
    Ok(())
}

/// Before taking `bytes` more.
#[cold]
pub fn check_memory(p: &Parser, span: Span, bytes: usize) -> Result<()> {
    let megabytes = memory_in_use().saturating_sub(p.frame.monitor.memory_at_start).saturating_add(bytes) >> 20;
    if megabytes as u64 > p.job.setup.limits.memory {
        return Err(p.past_limit(
            span,
            format_args!("the {megabytes} megabytes that the scene needs by here"),
            "memory",
        ));
    }
    Ok(())
}
