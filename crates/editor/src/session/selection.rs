//! Which objects are selected, and keeping the selected key on its track through edits.

use super::{KeyId, Session};
use crate::document::{BlockId, BlockRef, Source};
use crate::preview::{Node, Pick, Role, Snapshot};
use rustc_hash::FxHashSet;
use std::sync::Arc;

impl Session {
    /// Selects one block alone, or nothing.
    pub fn select(&mut self, id: Option<BlockId>) {
        self.select_many(id);
    }

    /// Selects these blocks alone. The last becomes the active one.
    pub fn select_many(&mut self, ids: impl IntoIterator<Item = BlockId>) {
        let ids = Vec::from_iter(ids);
        self.activate(ids.last().copied());
        self.selected = FxHashSet::from_iter(ids);
    }

    /// Adds blocks to the selection. The last becomes the active one.
    pub fn select_also(&mut self, ids: impl IntoIterator<Item = BlockId>) {
        self.select_many(Vec::from_iter(self.selected.iter().copied().chain(self.selection).chain(ids)));
    }

    /// Adds a block to the selection, or takes it out.
    pub fn toggle_selected(&mut self, id: BlockId) {
        if !self.selected.remove(&id) {
            self.select_also([id]);
        } else {
            self.activate(self.selection.filter(|&active| active != id).or(self.selected.iter().max().copied()));
        }
    }

    /// Selects a block alone, or with Shift adds it or takes it out.
    pub fn select_by_click(&mut self, id: BlockId, extends: bool) {
        if extends { self.toggle_selected(id) } else { self.select(Some(id)) }
    }

    /// Selects every whole shape and light, and every cel, that is not hidden.
    pub fn select_all_objects(&mut self) {
        let Some(snapshot) = self.status.snapshot.clone() else { return };
        let wholes = snapshot.nodes.iter().filter(|node| node.parent.is_none() && node.role != Role::Camera);
        let ids = snapshot.cel_blocks.iter().flatten().copied().chain(wholes.map(|node| node.id));
        self.select_many(Vec::from_iter(ids.filter(|&id| !self.is_hidden(id))));
    }

    /// Returns a number that grows whenever other blocks are selected.
    pub fn selection_revision(&self) -> u64 {
        self.selection_revision
    }

    fn activate(&mut self, id: Option<BlockId>) {
        self.selection_revision += 1;
        if std::mem::replace(&mut self.selection, id) != id {
            self.key = None;
        }
    }

    /// Selects what a click has hit. Each click on an object goes one part deeper.
    pub(super) fn select_pick(&mut self, pick: &Pick) {
        if std::mem::take(&mut self.click_extends) {
            if let Some(&id) = pick.iter().find(|&&id| self.is_selected(id)).or(pick.first()) {
                self.toggle_selected(id);
            }
            return;
        }
        let active = pick.iter().position(|&id| Some(id) == self.selection).filter(|_| self.selected.len() == 1);
        self.select(pick.get(active.map_or(0, |depth| depth + 1)).or(pick.first()).copied());
    }

    /// Where the camera was selected and the playhead has crossed a cut, selects the camera that the picture now has.
    pub(super) fn follow_cut(&mut self, old: Option<&Snapshot>) {
        let Some((old, new)) = old.zip(self.snapshot()).filter(|(old, new)| old.frame != new.frame) else { return };
        let [was, is] = [old, new].map(|snapshot| snapshot.camera().map(|node| node.id));
        if was.is_some() && was == self.selection && is != was {
            self.select(is);
        }
    }

    /// Whether a block is among the selected ones.
    pub fn is_selected(&self, id: BlockId) -> bool {
        self.selected.contains(&id)
    }

    /// Returns the selected blocks, the active one among them.
    pub fn selected(&self) -> &FxHashSet<BlockId> {
        &self.selected
    }

    /// Finds where the selected blocks are now, in the order written. One within another selected block is left out.
    pub fn selected_blocks(&self) -> Vec<(BlockId, BlockRef)> {
        let mut found = Vec::new();
        for (file, source) in self.document.sources().enumerate() {
            for (block, &id) in source.ids.iter().enumerate().filter(|(_, id)| self.is_selected(**id)) {
                if !source.tree.ancestors(block).skip(1).any(|around| self.is_selected(source.ids[around])) {
                    found.push((id, BlockRef { file, block }));
                }
            }
        }
        found
    }

    /// Finds where the active block is now.
    pub fn selected_block(&self) -> Option<BlockRef> {
        self.document.find(self.selection?)
    }

    /// Returns the active block's node, if it is an object or the camera of this frame.
    pub fn node(&self) -> Option<&Node> {
        self.snapshot()?.node(self.selection?)
    }

    /// Renumbers the selected key after the text has changed. Every edit through the session does this itself.
    pub fn follow_edits(&mut self) {
        let old = std::mem::replace(&mut self.followed, self.document.version().clone());
        let carry = |key: KeyId| {
            let new = self.document.source(key.file);
            old.sources.get(&new.path).map_or(Some(key), |old| carried(key, old, new))
        };
        let carry = |key: KeyId| carry(key).filter(|&key| self.track(key).is_some());
        (self.key, self.time.keys) = (self.key.and_then(carry), self.selected_keys().filter_map(carry).collect());
    }
}

/// Finds a key of one version of a file in another.
fn carried(key: KeyId, old: &Arc<Source>, new: &Arc<Source>) -> Option<KeyId> {
    if Arc::ptr_eq(old, new) {
        return Some(key);
    }
    let track = new.same_track(old, key.track)?;
    let (before, after) = (&old.tree.tracks()[key.track].keyframes, &new.tree.tracks()[track].keyframes);
    let end = before.get(key.keyframe)?.time.float();
    let moved = after.iter().position(|keyframe| keyframe.time.float() == end).filter(|_| before.len() != after.len());
    Some(KeyId { track, keyframe: moved.unwrap_or(key.keyframe).max(1), ..key })
}
