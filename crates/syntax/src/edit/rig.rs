//! The targets of a pose's inverse kinematics.

use super::{Edit, Playhead};
use crate::tree::SyntaxTree;
use crate::views::Item;
use kinora_base::DVec3;
use std::ops::Range;

impl SyntaxTree {
    /// Lists each `reach "joint", point` of a rig block, as the joint's name and the point's tokens.
    pub fn reach_targets(&self, block: usize) -> Vec<(&str, Range<usize>)> {
        let reaches = self.items(block).into_iter().filter(|item| item.name() == "reach");
        let target = |item: Item| match &item.values[..] {
            [joint, point] => Some((self.string(joint.tokens.start)?, point.tokens.clone())),
            _ => None,
        };
        reaches.filter_map(target).collect()
    }

    /// Moves a joint's target from `old` to `new`, or gives the joint one. A target that the scene works out stays.
    pub fn set_reach_target(
        &self,
        block: usize,
        joint: &str,
        [old, new]: [DVec3; 2],
        playhead: Playhead,
    ) -> Option<Vec<Edit>> {
        let name = joint.replace('\\', "\\\\").replace('"', "\\\"");
        let Some((_, point)) = self.reach_targets(block).into_iter().find(|(other, _)| *other == name) else {
            return Some(vec![
                self.append(block, &[format!("reach \"{name}\", {}", playhead.format_change(old, new))])?,
            ]);
        };
        let is_editable = self.track_at(point.start).is_some() || self.expr(point.clone()).numbers.is_some();
        self.set_vector(point, [old, new], playhead).filter(|_| is_editable)
    }
}
