//! What is shown with a block though it is written in another: the words of a caption's parts, and a character's walk.

use super::properties::{Panel, section};
use crate::document::{BlockRef, Source};
use crate::session::{Evaluated, Session};
use eframe::egui::{Id, Ui};
use kinora_syntax::Properties;

/// The words of further parts are shown once those are selected.
const MAX_LETTERED: usize = 12;

/// Reads the properties of the blocks that are shown with one.
pub fn of(source: &Source, block: usize) -> Vec<Properties> {
    let tree = &source.tree;
    let within = |outer: usize, keyword: &'static str| {
        tree.child_blocks(outer)
            .filter(move |&inner| tree.keyword(inner) == keyword)
            .filter_map(|it| tree.properties(it))
    };
    let lettered = within(block, "drawing").filter(|part| part.written("text").is_some()).take(MAX_LETTERED);
    lettered.chain(tree.walk_used_by(block).into_iter().flat_map(|rig| within(rig, "walk"))).collect()
}

/// Shows those properties, which were read from the file with this index.
pub fn show(ui: &mut Ui, session: &mut Session, (source, file): (&Source, usize), parts: &[Properties]) {
    for (block, part) in parts.iter().filter_map(|part| Some((part.block?, part))) {
        let (playhead, id) = (session.playhead_in(BlockRef { file, block }), source.ids[block]);
        let mut panel = Panel { playhead, session, id, source, evaluated: &Evaluated::default() };
        match part.written("text") {
            Some(text) => {
                let title = source.tree.block_name(block).unwrap_or("Text");
                panel.rows(ui, part.spec, text, title, &format!("Words of {title}"));
            }
            None => {
                _ = section(ui, Id::unique("walk of a character"), "Walk", true, |ui| panel.list(ui, part, &Vec::new()))
            }
        }
    }
}
