//! The timers that pace a long evaluation's reports of progress and its checks of memory.

use std::time::{Duration, Instant};

/// How many turns, calls and objects pass between two looks at the time.
const TICKS_A_POLL: u32 = 128;
const FIRST_PROGRESS: Duration = Duration::from_secs(1);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);
const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// Watches the time and the memory that one frame takes.
pub struct Monitor {
    ticks: u32,
    next_memory_check: Instant,
    next_progress: Instant,
    memory_at_start: usize,
}

impl Monitor {
    pub fn new() -> Self {
        let now = Instant::now();
        Self { ticks: 0, next_memory_check: now, next_progress: now + FIRST_PROGRESS, memory_at_start: memory_in_use() }
    }

    /// Counts a unit of work, and says whether it is time to poll.
    #[inline(always)]
    pub fn tick(&mut self) -> bool {
        self.ticks = self.ticks.wrapping_add(1);
        self.ticks.is_multiple_of(TICKS_A_POLL)
    }

    /// Says whether a report of progress is due, and whether a check of memory is.
    pub fn due(&mut self) -> [bool; 2] {
        let now = Instant::now();
        let timers =
            [(&mut self.next_progress, PROGRESS_INTERVAL), (&mut self.next_memory_check, MEMORY_CHECK_INTERVAL)];
        timers.map(|(next, interval)| {
            let is_due = now >= *next;
            *next = if is_due { now + interval } else { *next };
            is_due
        })
    }

    /// Returns the bytes that the process has grown by since the frame began.
    pub fn memory_growth(&self) -> usize {
        memory_in_use().saturating_sub(self.memory_at_start)
    }
}

fn memory_in_use() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}
