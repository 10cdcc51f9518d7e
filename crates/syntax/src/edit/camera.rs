//! Placing a camera, and giving it the picture's shape.

use super::{Edit, Playhead, format_numbers};
use crate::tree::SyntaxTree;
use crate::views::to_vector;
use kinora_base::DVec3;
use std::ops::Range;

impl SyntaxTree {
    /// Returns the tokens of the value of a block's last item with this word.
    fn vector_item(&self, block: usize, word: &str) -> Option<Range<usize>> {
        let at = self.direct_tokens(block).filter(|&at| self.word(at) == word).last()?;
        Some(at + 1..self.expression_end(at + 1)?)
    }

    /// Like [`Self::set_item`], but without auto-key it adds no keyframe: between keyframes, the whole track moves.
    pub fn place_item(&self, block: usize, word: &str, change: [DVec3; 2], playhead: Playhead) -> Option<Vec<Edit>> {
        let tokens = self.vector_item(block, word).filter(|_| !playhead.auto_key).unwrap_or_default();
        let track = self.siblings(tokens.clone()).find_map(|at| self.track_of(at..tokens.end));
        let is_term = |start: usize| start == tokens.start || self.token_text(start - 1) == "+";
        let shifted = track
            .filter(|track| is_term(track.tokens.start) && track.keyframe_at(playhead).is_none())
            .and_then(|track| {
                let edits = track.keyframes.iter().map(|keyframe| {
                    let value = to_vector(keyframe.value.numbers.as_deref()?)? + change[1] - change[0];
                    Some(Edit::replace(keyframe.value.bytes.clone(), format_numbers(&value.to_array())))
                });
                edits.collect()
            });
        shifted.or_else(|| self.set_item(block, word, change, playhead))
    }

    /// Makes a camera take the shape of whatever picture is rendered. One that does so already needs no edit.
    pub fn follow_image_size(&self, block: usize) -> Option<Vec<Edit>> {
        const RATIO: &str = "image_width/image_height";
        let [right, up] = ["right", "up"].map(|word| self.vector_item(block, word));
        let mut tokens = right.iter().chain(&up).cloned().flatten();
        if tokens.any(|at| matches!(self.word(at), "image_width" | "image_height")) {
            return Some(Vec::new());
        }
        let plain =
            |tokens: &Option<Range<usize>>, default| tokens.clone().map_or(Some(default), |it| self.expr(it).vector());
        let across = plain(&right, DVec3::X)?.try_normalize()? * plain(&up, DVec3::Y)?.length();
        let across = if across == DVec3::X { "x".into() } else { format_numbers(&across.to_array()) };
        Some(vec![match right {
            Some(tokens) => Edit::replace(self.bytes_of(tokens), format!("{across}*{RATIO}")),
            None => self.append(block, &[format!("right {across}*{RATIO}")])?,
        }])
    }
}
