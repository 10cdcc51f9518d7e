//! The readers of blocks and of kinora's own words.

pub mod blocks;
pub mod cels;
pub mod cues;
pub mod data;
pub mod function;
pub mod models;
pub mod paths;
pub mod rigs;
pub mod surfaces;
pub mod words;

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::Span;
use crate::values::Value;
use crate::vm::{Grammar, Vm};
use kinora_base::DVec3;
use kinora_scene::Object;

impl Grammar for Vm {
    #[inline]
    fn statement(&mut self) -> Result<Option<Object>> {
        blocks::statement(self)
    }

    fn default_block(&mut self) -> Result<()> {
        blocks::default(self)
    }

    fn block_value(&mut self) -> Result<Option<Value>> {
        blocks::value(self)
    }

    fn own_number(&mut self) -> Result<Option<Numeric>> {
        words::number(self)
    }

    fn at_own_value(&mut self) -> Result<bool> {
        words::at_value(self)
    }

    fn drawing_extent(&mut self, span: Span) -> Result<[DVec3; 2]> {
        cels::layout::extent(self, span)
    }

    fn is_own_number(word: &str) -> bool {
        words::is_number(word)
    }

    fn own_words<'a>() -> impl Iterator<Item = &'a str> {
        words::all()
    }

    fn misplaced_word(word: &str, has_block: bool) -> Option<String> {
        words::proper_place(word, has_block)
    }
}
