//! What the viewport leaves out, and the shape of its picture. The film keeps all that is hidden.

use super::Session;
use crate::document::BlockId;
use crate::preview::Role;
use rustc_hash::FxHashSet;
use std::sync::Arc;

impl Session {
    /// Whether the viewport leaves a block's objects out.
    pub fn is_hidden(&self, id: BlockId) -> bool {
        self.display.hidden.contains(&id)
    }

    /// Hides a block, or shows it again.
    pub fn toggle_hidden(&mut self, id: BlockId) {
        let hidden = Arc::make_mut(&mut self.display.hidden);
        if !hidden.remove(&id) {
            hidden.insert(id);
        }
    }

    /// Hides the selected blocks, and deselects them.
    pub fn hide_selection(&mut self) {
        Arc::make_mut(&mut self.display.hidden).extend(&self.selected);
        self.select(None);
    }

    /// Shows all that is hidden.
    pub fn show_all(&mut self) {
        (self.display.hidden, self.hidden_before_solo) = Default::default();
    }

    /// Whether the viewport shows only what was soloed.
    pub fn is_solo(&self) -> bool {
        self.hidden_before_solo.is_some()
    }

    /// Hides all but the selection and the lights, or else goes back to what was shown before that.
    pub fn toggle_solo(&mut self) {
        if let Some(hidden) = self.hidden_before_solo.take() {
            return self.display.hidden = hidden;
        }
        let Some(snapshot) = self.snapshot().filter(|_| self.selection.is_some()) else { return };
        let nodes = &snapshot.nodes;
        let lineage =
            |number: usize| std::iter::successors(Some(number), |&at| nodes[at].parent).map(|at| nodes[at].id);
        let is_wanted = |number: &usize| {
            matches!(nodes[*number].role, Role::Light(_) | Role::Camera)
                || lineage(*number).any(|id| self.is_selected(id))
        };
        let kept = FxHashSet::from_iter((0..nodes.len()).filter(is_wanted).flat_map(lineage));
        let all = nodes.iter().map(|node| node.id).chain(snapshot.cel_blocks.iter().flatten().copied());
        let hidden = Arc::new(all.filter(|&id| !kept.contains(&id) && !self.is_selected(id)).collect());
        self.hidden_before_solo = Some(std::mem::replace(&mut self.display.hidden, hidden));
    }

    /// Sets `image_width` and `image_height`, and makes each camera follow them.
    pub fn set_image_size(&mut self, size: [u32; 2]) {
        const LABEL: &str = "Set aspect ratio";
        self.display.image_size = size;
        let mut has_camera = false;
        for file in 0..self.document.sources().count() {
            let source = self.document.source(file).clone();
            let cameras = Vec::from_iter((0..source.ids.len()).filter(|&block| source.tree.keyword(block) == "camera"));
            has_camera |= !cameras.is_empty();
            self.edit(LABEL, file, |tree| {
                let edits: Option<Vec<_>> = cameras.iter().map(|&camera| tree.follow_image_size(camera)).collect();
                Some(edits?.concat())
            });
        }
        if !has_camera {
            self.edit(LABEL, 0, |tree| Some(vec![tree.append_lines("camera { right x*image_width/image_height }")]));
        }
    }
}
