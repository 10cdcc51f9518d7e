//! Control flow for lanes: a mask stands in for a condition, and a selection for a branch.

use kinora_base::Triple;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

/// A truth value for each lane of a [`Real`](super::Real). For a plain number it is a `bool`.
pub trait Mask:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
{
    /// Returns `value` in every lane. Only the type of `self` matters.
    fn constant(self, value: bool) -> Self;

    /// Tells whether any lane is true. Use it only to skip work whose result no lane would keep.
    fn any(self) -> bool;

    /// Takes `yes` in the lanes that are true, and `no` in the others.
    #[inline(always)]
    fn select<T: Select<Self>>(self, yes: T, no: T) -> T {
        T::select(self, yes, no)
    }
}

/// A value that a mask can choose lane by lane: a number, or a vector, array or pair of them.
pub trait Select<M>: Sized {
    /// Takes `yes` in the lanes of `mask`, and `no` in the others.
    fn select(mask: M, yes: Self, no: Self) -> Self;
}

/// Does as [`Mask::select`], for code that has the SIMD library's own `select` in scope.
#[inline(always)]
pub fn select<M, T: Select<M>>(mask: M, yes: T, no: T) -> T {
    T::select(mask, yes, no)
}

impl<M: Copy, T: Select<M>> Select<M> for Triple<T> {
    #[inline(always)]
    fn select(mask: M, yes: Self, no: Self) -> Self {
        Self::new(select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z))
    }
}

impl<M: Copy, A: Select<M>, B: Select<M>> Select<M> for (A, B) {
    #[inline(always)]
    fn select(mask: M, yes: Self, no: Self) -> Self {
        (select(mask, yes.0, no.0), select(mask, yes.1, no.1))
    }
}

impl<M: Copy, T: Select<M> + Copy, const N: usize> Select<M> for [T; N] {
    #[inline(always)]
    fn select(mask: M, yes: Self, mut no: Self) -> Self {
        for index in 0..N {
            no[index] = select(mask, yes[index], no[index]);
        }
        no
    }
}

/// Runs a bounded loop. It calls `step` with the lanes that are active, which that returns updated, until none is or
/// `limit` steps have been made. Returns the lanes that did not finish.
#[inline(always)]
pub fn repeat_while<M: Mask>(mut active: M, limit: usize, mut step: impl FnMut(M) -> M) -> M {
    for _ in 0..limit {
        if !active.any() {
            break;
        }
        active = step(active);
    }
    active
}
