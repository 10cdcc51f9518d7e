//! The side table from an object's [`Origin`] to its place in the source and the macro calls that led there.

use super::Span;
use kinora_scene::Origin;
use rustc_hash::FxHashMap;

/// A tree of places. Each node is an object's keyword or a macro call, under the call that it lies in.
#[derive(Default)]
pub struct Origins {
    nodes: Vec<(Origin, Span)>,
    numbers: FxHashMap<(Origin, Span), Origin>,
}

/// The bit that marks the number of a node. Without it, an origin is a span directly under the root, plus 1. An
/// exported scene may have millions of those, and they need no nodes.
const NODE: u32 = 1 << 31;

impl Origins {
    /// Returns the origin of a span under `parent`. The default origin is the root.
    #[inline]
    pub fn child(&mut self, parent: Origin, span: Span) -> Origin {
        if parent == Origin::default() && span.0 < NODE - 1 {
            return Origin(span.0 + 1);
        }
        *self.numbers.entry((parent, span)).or_insert_with(|| {
            self.nodes.push((parent, span));
            Origin(NODE | (self.nodes.len() as u32 - 1))
        })
    }

    /// Lists the spans that lead to an origin, innermost first.
    pub fn spans(&self, origin: Origin) -> impl Iterator<Item = Span> {
        let node = |Origin(number)| match number & NODE {
            0 => Some((Origin::default(), Span(number.checked_sub(1)?))),
            _ => self.nodes.get((number - NODE) as usize).copied(),
        };
        std::iter::successors(node(origin), move |&(parent, _)| node(parent)).map(|(_, span)| span)
    }
}
