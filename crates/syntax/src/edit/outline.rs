//! Adding, moving and removing the points of outlines.

use super::{Edit, format_numbers};
use crate::scanner::Punct;
use crate::tree::SyntaxTree;
use crate::views::{Outline, OutlinePoint};
use kinora_base::DVec2;
use std::ops::Range;

/// Writes an `outline` block through these points.
pub fn new_outline(points: &[DVec2], is_closed: bool, is_smooth: bool) -> String {
    let points = Vec::from_iter(points.iter().map(|point| format_numbers(&point.to_array()))).join(", ");
    format!("outline {{ {}{}{points} }}", if is_closed { "" } else { "open " }, if is_smooth { "smooth " } else { "" })
}

impl SyntaxTree {
    /// Moves a point.
    pub fn move_point(&self, point: &OutlinePoint, to: DVec2) -> Edit {
        Edit::replace(self.bytes_of(point.tokens.clone()), format_numbers(&to.to_array()))
    }

    /// Adds a point after another.
    pub fn insert_point(&self, after: &OutlinePoint, position: DVec2) -> Edit {
        Edit::insert(self.bytes_of(after.tokens.clone()).end, format!(", {}", format_numbers(&position.to_array())))
    }

    /// Removes a point and its comma, unless it is a handle or lies next to one.
    pub fn remove_point(&self, outline: &Outline, index: usize) -> Option<Edit> {
        let neighbours = &outline.points[index.saturating_sub(1)..(index + 2).min(outline.points.len())];
        let Range { start, end } = outline.points[index].tokens;
        let tokens = match self.is(end, Punct::Comma) {
            true => start..end + 1,
            false => start - usize::from(self.is(start - 1, Punct::Comma))..end,
        };
        neighbours.iter().all(|point| !point.is_handle).then(|| self.remove(tokens))
    }
}
