//! A pose's goals and its walk.

use super::item::Item;
use crate::strings::unescape;
use crate::tree::{Block, SyntaxTree, TokenKind};
use kinora_base::DVec3;
use std::ops::Range;

/// A `reach "joint", point` with its options.
#[derive(Clone, Debug)]
pub struct Reach {
    /// The joint's name.
    pub joint: String,
    /// The tokens of the goal and its options.
    pub tokens: Range<usize>,
    /// The tokens of the point.
    pub point: Range<usize>,
    /// The tokens of the weight's value, if there is one.
    pub weight: Option<Range<usize>>,
    /// Whether the point is given around the rig at rest.
    pub is_relative: bool,
}

/// Whether an item belongs to the goal before it.
pub(super) fn is_goal_option(item: &Item) -> bool {
    matches!(item.name(), "from" | "pole" | "weight" | "relative")
}

impl SyntaxTree {
    /// Lists the `reach` goals of a rig block whose joints are named by plain strings.
    pub fn reaches(&self, block: usize) -> Vec<Reach> {
        let items = self.items(block);
        let goals = items.chunk_by(|_, next| is_goal_option(next));
        let reaches = goals.filter(|goal| goal[0].name() == "reach").filter_map(|goal| {
            let [joint, point] = &goal[0].values[..] else { return None };
            let option = |name| goal.iter().rfind(|item| item.name() == name);
            Some(Reach {
                joint: unescape(self.string(joint.tokens.start)?),
                tokens: goal[0].tokens.start..goal.last()?.tokens.end,
                point: point.tokens.clone(),
                weight: option("weight").and_then(|item| Some(item.values.first()?.tokens.clone())),
                is_relative: option("relative").is_some(),
            })
        });
        reaches.collect()
    }

    /// Lists the points of a rig block's walk with their tokens, if all are written in plain numbers.
    pub fn walk_points(&self, block: usize) -> Option<Vec<(Range<usize>, DVec3)>> {
        let child = |block, word| self.child_blocks(block).filter(|&inner| self.keyword(inner) == word).last();
        let path = &self.blocks()[child(child(block, "walk")?, "path")?];
        let point = |tokens: Range<usize>| Some((tokens.clone(), self.expr(tokens).vector()?));
        self.split_at_commas(path.keyword + 2..path.close?).map(point).collect()
    }

    /// Finds the rig block of a declared walk that a block names. Together they are a character.
    pub fn walk_used_by(&self, block: usize) -> Option<usize> {
        self.pose_used_by(block).filter(|&rig| self.child_blocks(rig).any(|inner| self.keyword(inner) == "walk"))
    }

    /// Finds the rig block of the first declared pose that a block names.
    pub fn pose_used_by(&self, block: usize) -> Option<usize> {
        let Block { keyword, end, .. } = self.blocks()[block];
        (keyword..end).filter(|&at| self.kind(at) == TokenKind::Name).find_map(|at| {
            let value = self.definition_of(at)?.token + 2;
            self.block_at(value + 1).filter(|_| self.word(value) == "rig" && self.declared_name(value).is_some())
        })
    }
}
