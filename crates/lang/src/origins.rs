//! The side table from an object's [`Origin`] to its place in the source and the macro calls that led there.

use crate::token::Span;
use kinora_scene::Origin;
use rustc_hash::FxHashMap;

/// A tree of places. Each node is an object's keyword or a macro call, under the call that it lies in.
#[derive(Default)]
pub struct Origins {
    nodes: Vec<(Origin, Span)>,
    numbers: FxHashMap<(Origin, Span), Origin>,
}

impl Origins {
    /// The default origin is the root.
    #[inline]
    pub fn child(&mut self, parent: Origin, span: Span) -> Origin {
        *self.numbers.entry((parent, span)).or_insert_with(|| {
            self.nodes.push((parent, span));
            Origin(self.nodes.len() as u32)
        })
    }

    /// Innermost first.
    pub fn spans(&self, origin: Origin) -> impl Iterator<Item = Span> {
        let node = |origin: Origin| self.nodes.get((origin.0 as usize).checked_sub(1)?);
        std::iter::successors(node(origin), move |(parent, _)| node(*parent)).map(|(_, span)| *span)
    }
}
