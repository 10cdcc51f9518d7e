//! Noting, for an export, each outermost evaluation of a construct that POV-Ray lacks.

use super::Parser;
use crate::baked::Baked;
use crate::diagnostic::Result;

/// A construct that is being read.
#[must_use]
pub struct Bake;

impl Parser {
    /// The construct's first word has just been peeked.
    pub fn begin_bake(&mut self) -> Bake {
        Bake
    }

    /// `result` is called only during an export. Its error completes "this cannot be exported, because".
    pub fn end_bake(
        &mut self,
        _: Bake,
        _result: impl FnOnce() -> std::result::Result<Baked, &'static str>,
    ) -> Result<()> {
        Ok(())
    }
}
