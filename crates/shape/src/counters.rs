//! Counts of the tests that rays have needed. Each thread has its own, so counting needs no atomics.

use std::cell::Cell;

/// The tests that one thread has made. They depend on which rays travel together, and pictures do not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// For each BVH node that was visited, its boxes times the rays that came to it. The nodes within meshes, height
    /// fields and surfaces count too. A packet's frustum rules out many of these pairs at once.
    pub box_tests: u64,
    /// The tests of one ray against one leaf of a world. A whole mesh is one leaf.
    pub shape_tests: u64,
}

thread_local! {
    static BOX_TESTS: Cell<u64> = const { Cell::new(0) };
    static SHAPE_TESTS: Cell<u64> = const { Cell::new(0) };
}

/// Returns what this thread has counted since it last called this function.
pub fn take() -> Counts {
    Counts { box_tests: BOX_TESTS.take(), shape_tests: SHAPE_TESTS.take() }
}

#[inline]
pub(crate) fn add_box_tests(count: u64) {
    BOX_TESTS.set(BOX_TESTS.get() + count);
}

#[inline]
pub(crate) fn add_shape_tests(count: u64) {
    SHAPE_TESTS.set(SHAPE_TESTS.get() + count);
}
