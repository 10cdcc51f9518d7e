//! What is worked out from the tokens without running them, such as formulas and dependence on the clock.

pub mod dependence;
pub mod endless;
pub mod formula;
pub mod keyed_names;
