//! A shorthand that keeps a call within the instruction set that its caller chose.

/// Evaluates a long formula with the instruction set of the [`Real`](crate::Real) `$like`, as a call that its callers
/// can share.
macro_rules! outlined {
    ($like:expr, $body:expr) => {
        $crate::Real::vectorize(
            $like,
            #[inline(always)]
            || $body,
        )
    };
}
