//! The program's allocator, which yours may take too: mimalloc, behind a stack of freed blocks for each thread and size.
//!
//! Tracing makes and drops columns of a few kilobytes all the time. mimalloc serves those by its slow path, and goes
//! through a whole page before it hands one out again. The block freed last is found at once, and is still in the cache.

// No allocator can be written without it. With plain mimalloc, whole films take 6% more CPU time.
#![allow(unsafe_code)]

use mimalloc::MiMalloc;
#[cfg(target_os = "linux")]
use nix::sys::prctl;
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Blocks over 2 to the first power, and up to 2 to the second, are kept.
const POWERS: [u32; 2] = [9, 16];
/// Sizes are rounded up to one of four steps in each doubling.
const CLASSES: usize = 4 * (POWERS[1] - POWERS[0]) as usize;
/// A cache line, and the widest SIMD load.
const ALIGN: usize = 64;
const MAX_BYTES_IN_A_CLASS: usize = 512 << 10;
const MAX_BLOCKS_IN_A_CLASS: usize = 63;

const HUGE_PAGE: usize = 2 << 20;

static FORBADE_HUGE_PAGES: AtomicBool = AtomicBool::new(false);

/// For `#[global_allocator]`.
pub struct Recycler;

/// Turns huge pages off until a block of that size is asked for. Clearing the first few can take the system longer than
/// a small picture takes to render, while a large one renders up to a quarter sooner with them.
pub fn start_with_small_pages() {
    #[cfg(target_os = "linux")]
    if prctl::get_thp_disable() == Ok(false) {
        FORBADE_HUGE_PAGES.store(prctl::set_thp_disable(true).is_ok(), Relaxed);
    }
}

/// mimalloc, for a block that is in no class.
#[inline(always)]
fn backing(size: usize) -> MiMalloc {
    if size >= HUGE_PAGE && FORBADE_HUGE_PAGES.swap(false, Relaxed) {
        #[cfg(target_os = "linux")]
        let _ = prctl::set_thp_disable(false);
    }
    MiMalloc
}

/// Free blocks of one size. They are not linked through themselves, since reading a cold one would be a wait.
struct Stack {
    blocks: [Cell<*mut u8>; MAX_BLOCKS_IN_A_CLASS],
    count: Cell<usize>,
}

struct Stacks([Stack; CLASSES]);

thread_local! {
    static STACKS: Stacks = const { Stacks([const { Stack::new() }; CLASSES]) };
}

/// The class of a request, and the blocks of that class.
#[inline(always)]
fn classify(layout: Layout) -> Option<(usize, Layout)> {
    let last = layout.size().wrapping_sub(1);
    if !(1 << POWERS[0]..1 << POWERS[1]).contains(&last) || layout.align() > ALIGN {
        return None;
    }
    let class = 4 * (last.ilog2() - POWERS[0]) as usize + (last >> (last.ilog2() - 2)) % 4;
    Some((class, blocks_of(class)))
}

#[inline(always)]
fn blocks_of(class: usize) -> Layout {
    // SAFETY: the alignment is a power of two, and the size is small.
    unsafe { Layout::from_size_align_unchecked((5 + class % 4) << (POWERS[0] as usize - 2 + class / 4), ALIGN) }
}

impl Stack {
    const fn new() -> Self {
        Self { blocks: [const { Cell::new(null_mut()) }; MAX_BLOCKS_IN_A_CLASS], count: Cell::new(0) }
    }

    #[inline(always)]
    fn pop(&self) -> Option<*mut u8> {
        let top = self.blocks.get(self.count.get().wrapping_sub(1))?;
        self.count.set(self.count.get() - 1);
        Some(top.get())
    }

    /// `None` if there is no room.
    #[inline(always)]
    fn push(&self, block: *mut u8, size: usize) -> Option<()> {
        let count = self.count.get();
        self.blocks.get(count).filter(|_| count * size < MAX_BYTES_IN_A_CLASS)?.set(block);
        self.count.set(count + 1);
        Some(())
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        for (stack, layout) in self.0.iter().zip((0..).map(blocks_of)) {
            while let Some(block) = stack.pop() {
                // SAFETY: mimalloc gave the block, with this layout.
                unsafe { MiMalloc.dealloc(block, layout) };
            }
        }
    }
}

// SAFETY: every block comes from mimalloc, with a layout that depends on the request's alone and holds it. A block is on
// a stack only between `dealloc` and the `alloc` that takes it off.
unsafe impl GlobalAlloc for Recycler {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((class, layout)) = classify(layout) else { return unsafe { backing(layout.size()).alloc(layout) } };
        let kept = STACKS.try_with(|stacks| stacks.0[class].pop());
        kept.ok().flatten().unwrap_or_else(|| unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some((class, layout)) = classify(layout) else { return unsafe { MiMalloc.dealloc(block, layout) } };
        if STACKS.try_with(|stacks| stacks.0[class].push(block, layout.size())) != Ok(Some(())) {
            unsafe { MiMalloc.dealloc(block, layout) };
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if classify(layout).is_none() {
            return unsafe { backing(layout.size()).alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (classify(layout), classify(wanted)) {
            (None, None) => unsafe { backing(size).realloc(block, layout, size) },
            (old, new) if old == new => block,
            _ => unsafe {
                let moved = self.alloc(wanted);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[global_allocator]
    static ALLOCATOR: Recycler = Recycler;

    #[test]
    fn each_size_gets_the_smallest_class_that_holds_it() {
        for size in 0..70_000 {
            let found = classify(Layout::from_size_align(size, 8).expect("a small layout"));
            let smallest = (0..CLASSES).find(|&class| blocks_of(class).size() >= size).filter(|_| size > 512);
            assert_eq!(found.map(|(class, _)| class), smallest, "{size}");
        }
    }

    #[test]
    fn contents_survive_growing_shrinking_and_other_threads() {
        let grow = || (0..40_000u32).filter(|_| true).collect::<Vec<_>>();
        let mut numbers = std::thread::spawn(grow).join().expect("no panic");
        while !numbers.is_empty() {
            assert!(numbers.iter().copied().eq(0..numbers.len() as u32));
            drop(numbers.clone());
            assert!(vec![0u32; numbers.len()].iter().all(|&number| number == 0));
            numbers.truncate(numbers.len() * 7 / 8);
            numbers.shrink_to_fit();
        }
    }
}
