//! Keeping an eye on a long evaluation: cancelling, progress and the memory limit.

use super::Parser;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::setup::Message;
use crate::source::token::Span;
use std::time::{Duration, Instant};

pub struct Watch {
    ticks: u32,
    next_memory_check: Instant,
    next_progress: Instant,
    memory_at_start: usize,
}

impl Watch {
    pub fn new() -> Self {
        let now = Instant::now();
        Self {
            ticks: 0,
            next_memory_check: now,
            next_progress: now + Duration::from_secs(1),
            memory_at_start: memory_in_use(),
        }
    }
}

fn memory_in_use() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}

impl Parser {
    /// For each turn of a loop, each call and each object.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<()> {
        self.watch.ticks = self.watch.ticks.wrapping_add(1);
        if self.watch.ticks.is_multiple_of(128) || self.setup.cancel.is_set() { self.look_around() } else { Ok(()) }
    }

    #[cold]
    pub fn look_around(&mut self) -> Result<()> {
        if self.setup.cancel.is_set() {
            return Err(Box::new(Diagnostic { severity: Severity::Cancelled, ..*self.error(self.span, "cancelled") }));
        }
        let now = Instant::now();
        if now >= self.watch.next_progress {
            self.watch.next_progress = now + Duration::from_millis(250);
            (self.setup.sink)(Message::Progress(&self.library.locate(self.span)));
        }
        if now >= self.watch.next_memory_check {
            self.watch.next_memory_check = now + Duration::from_millis(10);
            self.check_memory(self.span, 0)?;
        }
        Ok(())
    }

    /// Before taking `bytes` more.
    #[cold]
    pub fn check_memory(&self, span: Span, bytes: usize) -> Result<()> {
        let megabytes = memory_in_use().saturating_sub(self.watch.memory_at_start).saturating_add(bytes) >> 20;
        if megabytes as u64 > self.setup.limits.memory {
            return Err(self.past_limit(
                span,
                format_args!("the {megabytes} megabytes that the scene needs by here"),
                "memory",
            ));
        }
        Ok(())
    }
}
