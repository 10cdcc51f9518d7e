//! Adding, copying, deleting, naming and grouping objects.

use super::Session;
use crate::document::{BlockId, BlockRef};
use crate::preview::Role;
use crate::rounding::rounded;
use kinora_syntax::{Edit, SyntaxTree, format_numbers};
use rustc_hash::FxHashSet;

impl Session {
    /// Puts lines where new text goes, and selects the objects among them.
    pub fn add_block(&mut self, label: &str, lines: &str) {
        self.edit_and_select(|session| session.insert_lines(label, lines));
    }

    /// Makes an edit, and selects the outermost blocks that it adds. A declaration is passed over for what uses it.
    fn edit_and_select(&mut self, edit: impl FnOnce(&mut Self) -> bool) -> bool {
        let old = FxHashSet::from_iter(self.document.sources().flat_map(|source| source.ids.iter().copied()));
        let is_done = edit(self);
        let mut added = Vec::new();
        for source in self.document.sources() {
            let is_new = |block: usize| !old.contains(&source.ids[block]);
            let blocks = source.tree.blocks().iter().enumerate();
            let outermost = blocks.filter(|(number, block)| is_new(*number) && !block.parent.is_some_and(is_new));
            let placed = outermost.filter(|(_, block)| source.tree.declared_name(block.keyword).is_none());
            added.extend(placed.map(|(number, _)| source.ids[number]));
        }
        if is_done {
            self.select_many(added);
        }
        is_done
    }

    /// Makes one edit for each selected block, and returns whether all could be made.
    fn edit_selected(&mut self, label: &str, make: impl Fn(&SyntaxTree, usize) -> Option<Edit>) -> bool {
        let blocks = self.selected_blocks();
        let mut files = blocks.chunk_by(|a, b| a.1.file == b.1.file);
        !blocks.is_empty()
            && files.all(|blocks| {
                self.edit(label, blocks[0].1.file, |tree| {
                    blocks.iter().map(|(_, place)| make(tree, place.block)).collect()
                })
            })
    }

    /// Copies the selected blocks and selects the copies. Returns whether that could be done.
    pub fn duplicate_selection(&mut self) -> bool {
        self.edit_and_select(|session| session.edit_selected("Duplicate", SyntaxTree::duplicate_block))
    }

    /// Deletes the selected blocks. A camera that follows one of them is left aiming at where that was.
    pub fn delete_selection(&mut self) {
        for (id, place) in self.selected_blocks() {
            let centre = self.snapshot().and_then(|it| it.node(id)).map(|node| rounded(node.boxes[0].centre(), 10.0));
            let point = format_numbers(&centre.unwrap_or_default().to_array());
            if let Some(edits) = self.document.tree(place.file).unname_centre(place.block, &point) {
                self.edit("Delete", place.file, |_| Some(edits));
            }
        }
        if self.edit_selected("Delete", SyntaxTree::remove_object) {
            self.select(None);
        }
    }

    /// Remembers the text of the selected blocks, which other programs can paste too.
    pub fn copy_objects(&mut self) {
        let text_of = |(_, place): (BlockId, BlockRef)| self.document.tree(place.file).copy_object(place.block);
        let texts = Vec::from_iter(self.selected_blocks().into_iter().filter_map(text_of));
        if !texts.is_empty() {
            self.copied_objects = Some(texts.join("\n"));
            self.for_clipboard = self.copied_objects.clone();
        }
    }

    /// Whether there are objects to paste.
    pub fn has_copied_objects(&self) -> bool {
        self.copied_objects.is_some()
    }

    /// Adds the objects that were copied, where they were, and selects them.
    pub fn paste_objects(&mut self) {
        if let Some(text) = self.copied_objects.clone() {
            self.add_block("Paste", &text);
        }
    }

    /// Puts the selected objects into a union, and selects that.
    pub fn group_selection(&mut self) {
        let blocks = self.selected_blocks();
        let Some(file) = blocks.first().map(|(_, place)| place.file) else { return };
        let is_object = |id| self.snapshot().and_then(|it| it.node(id)).is_some_and(|node| node.role != Role::Camera);
        if !blocks.iter().all(|&(id, _)| is_object(id)) {
            return self.notify("Only shapes and lights can be grouped.");
        }
        let numbers = Vec::from_iter(blocks.iter().map(|(_, place)| place.block));
        let is_one_file = blocks.iter().all(|(_, place)| place.file == file);
        match self.document.tree(file).group_blocks(&numbers, "Group").filter(|_| is_one_file) {
            Some(edits) => _ = self.edit_and_select(|session| session.edit("Group", file, |_| Some(edits))),
            None => self.notify("These cannot be grouped: they lie in different shots, groups or loops, or rely on what is declared between them."),
        }
    }

    /// Names a block, within the step of undo that has this label. An empty name changes nothing.
    pub fn name_block(&mut self, label: &str, id: BlockId, name: &str) {
        if let Some(BlockRef { file, block }) = self.document.find(id) {
            self.edit(label, file, |tree| Some(Vec::from_iter(tree.rename_block(block, name))));
        }
    }

    /// Whether the active object is a character, whose walk shows its way better than a motion path.
    pub(super) fn is_walker_active(&self) -> bool {
        let place = self.snapshot().filter(|snapshot| !snapshot.poses.is_empty()).and_then(|_| self.selected_block());
        place.is_some_and(|place| self.document.tree(place.file).walk_used_by(place.block).is_some())
    }

    /// Whether the selected blocks lie in a shot, or else outside all shots. A film with no shots has no answer.
    pub fn is_selection_in_shot(&self) -> Option<bool> {
        self.playing_shot().and(self.selected_block()).map(|place| self.shot_of(place).is_some())
    }

    /// Moves the selected objects out of their shots so that all shots show them, or else into the playing shot.
    /// Their keys keep their times in the movie.
    pub fn move_selection_between_shots(&mut self) {
        let (shots, Some(leaves)) = (self.shots(), self.is_selection_in_shot()) else { return };
        let edits = |&(_, place): &(BlockId, BlockRef)| {
            let index = if leaves { self.shot_of(place) } else { self.playing_shot() };
            let (film, (file, shot)) = (self.shot_film(index), shots.written(index?)?);
            (file == 0 && place.file == 0 && film.is_in_seconds() && shots.film.is_in_seconds()).then_some(())?;
            let mover = if leaves { SyntaxTree::move_out_of_shot } else { SyntaxTree::move_into_shot };
            mover(self.document.tree(0), place.block, shot, film.span()[0])
        };
        match self.selected_blocks().iter().map(edits).collect::<Option<Vec<_>>>() {
            Some(edits) => _ = self.edit("Move between shots", 0, |_| Some(edits.concat())),
            None => self.notify(
                "That cannot move: it is part of a group, loop or include, or its place is tied to a declaration.",
            ),
        }
    }
}
