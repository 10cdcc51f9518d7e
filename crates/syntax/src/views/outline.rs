//! The points of a drawing's outlines.

use crate::tree::SyntaxTree;
use kinora_base::DVec2;
use std::ops::Range;

/// An `outline` block.
pub struct Outline {
    /// The points that are written in plain numbers.
    pub points: Vec<OutlinePoint>,
    /// Whether the last point joins the first.
    pub is_closed: bool,
}

/// A point of an [`Outline`].
pub struct OutlinePoint {
    /// Where the point lies on the drawing's plane.
    pub position: DVec2,
    /// Whether the point is one of the two Bézier handles after `via`.
    pub is_handle: bool,
    pub(crate) tokens: Range<usize>,
}

impl Outline {
    /// Returns the point at the other end of the straight edge that starts at a point.
    pub fn edge_end(&self, index: usize) -> Option<&OutlinePoint> {
        let next = self.points.get(index + 1).or(self.points.first().filter(|_| self.is_closed))?;
        (!next.is_handle && !self.points[index].is_handle).then_some(next)
    }
}

impl SyntaxTree {
    /// Reads the outlines that stand directly in a cel or drawing.
    pub fn outlines(&self, block: usize) -> Vec<Outline> {
        self.child_blocks(block).filter(|&inner| self.keyword(inner) == "outline").map(|it| self.outline(it)).collect()
    }

    fn outline(&self, block: usize) -> Outline {
        let (items, mut points) = (self.items(block), Vec::new());
        for item in &items {
            for value in &item.values {
                if let Some(&[x, y]) = self.expr(value.tokens.clone()).numbers.as_deref() {
                    let (position, is_handle) = (DVec2::new(x, y), item.name() == "via");
                    points.push(OutlinePoint { position, is_handle, tokens: value.tokens.clone() });
                }
            }
        }
        Outline { points, is_closed: items.iter().all(|item| item.name() != "open") }
    }
}
