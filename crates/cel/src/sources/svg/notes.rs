//! Warnings of what a file has that is not drawn as its author saw it.

use super::xml::at;
use std::collections::HashSet;
use usvg::roxmltree::Node;

/// The most warnings for one file. Finding the line of each takes a pass over the text.
const MAX_NOTES: usize = 20;

#[derive(Default)]
pub(super) struct Notes {
    pub messages: Vec<String>,
    /// Set while the elements at hand are out of sight anyway.
    pub is_muted: bool,
    problems: HashSet<String>,
}

impl Notes {
    /// Each problem is told once, at the first element that has it.
    pub fn add(&mut self, node: Node, problem: impl Into<String>) {
        let problem = problem.into();
        if !self.is_muted && self.messages.len() < MAX_NOTES && self.problems.insert(problem.clone()) {
            self.messages.push(at(node, problem).to_string());
        }
    }
}
