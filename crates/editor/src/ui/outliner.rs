//! The list of what is in the scene.

use super::object_menus;
use crate::action::Action;
use crate::document::{BlockId, BlockRef};
use crate::memo::Memo;
use crate::preview::Role;
use crate::session::{Generation, Session};
use crate::tools::Tool;
use crate::widgets::icons::{self, Icon};
use crate::widgets::{controls, theme};
use eframe::egui::{
    Align2, Color32, FontId, Id, Key, Panel, PointerButton, Rect, Response, ScrollArea, Sense, Stroke, TextEdit, Ui,
    Vec2, pos2, vec2,
};
use rustc_hash::FxHashSet;

const ROW: f32 = 22.0;

#[derive(Default)]
pub struct Outliner {
    filter: String,
    opened: FxHashSet<BlockId>,
    entries: Memo<(Generation, String, FxHashSet<BlockId>), [Entry]>,
    /// The selection that was last brought into view.
    revealed: Option<BlockId>,
    /// The block whose name is being typed, the name so far, and whether its field has had the focus.
    renaming: Option<(BlockId, String, bool)>,
}

struct Entry {
    id: BlockId,
    label: String,
    icon: Icon,
    depth: usize,
    copies: usize,
    has_parts: bool,
    is_keyed: bool,
    can_hide: bool,
}

impl Outliner {
    /// Turns the active block's row into a field for its name.
    pub fn rename(&mut self, session: &Session) {
        self.renaming = session.selection.map(|id| (id, session.label(id), false));
        (self.revealed, self.filter) = Default::default();
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, tools: &[Box<dyn Tool>], actions: &mut Vec<Action>) {
        Panel::top("outliner bar").frame(theme::header()).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("Scene");
                let filter = TextEdit::singleline(&mut self.filter).hint_text("Find").desired_width(f32::INFINITY);
                ui.add(filter).accessible_name("Find an object");
            });
        });
        let is_new = self.revealed != session.selection;
        if let Some((node, snapshot)) = session.node().zip(session.snapshot()).filter(|_| is_new) {
            let wholes = std::iter::successors(node.parent, |&number| snapshot.nodes[number].parent);
            self.opened.extend(wholes.map(|number| snapshot.nodes[number].id));
        }
        if let Some(BlockRef { file, block }) = is_new.then(|| session.selected_block()).flatten() {
            let source = session.document.source(file);
            self.opened.extend(source.tree.ancestors(block).skip(1).map(|whole| source.ids[whole]));
        }
        let from = (session.generation(), self.filter.clone(), self.opened.clone());
        let entries = self.entries.get(from, || self.list(session, tools).into());
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if is_new && let Some(number) = entries.iter().position(|entry| Some(entry.id) == session.selection) {
            self.revealed = session.selection;
            area = area.vertical_scroll_offset((number as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW, entries.len(), |ui, shown| {
            for number in shown {
                let response = self.row(ui, &entries[number], session);
                self.select(ui, &response, &entries, number, session);
                response.context_menu(|ui| object_menus::selection(ui, session, actions));
            }
        });
    }

    fn list(&self, session: &Session, tools: &[Box<dyn Tool>]) -> Vec<Entry> {
        let (nodes, filter) = (session.snapshot().map_or(&[][..], |it| &it.nodes), self.filter.to_lowercase());
        let (mut entries, mut parts) = (Vec::new(), vec![Vec::new(); nodes.len()]);
        let keyed: FxHashSet<_> = session.rows().iter().filter_map(|row| row.owner).collect();
        let mut pending = Vec::new();
        for (number, node) in nodes.iter().enumerate().rev() {
            node.parent.filter(|_| filter.is_empty()).map_or(&mut pending, |parent| &mut parts[parent]).push(number);
        }
        let mut pending: Vec<_> = pending.into_iter().map(|number| (number, 0)).collect();
        while let Some((number, depth)) = pending.pop() {
            let (node, has_parts) = (&nodes[number], !parts[number].is_empty());
            entries.push(Entry {
                id: node.id,
                label: node.label.clone(),
                icon: Icon::Of(node.role),
                depth,
                copies: node.copies,
                has_parts,
                is_keyed: keyed.contains(&node.id),
                can_hide: node.role != Role::Camera,
            });
            pending
                .extend(parts[number].iter().filter(|_| self.opened.contains(&node.id)).map(|&part| (part, depth + 1)));
        }
        let keywords: Vec<_> = tools.iter().flat_map(|tool| tool.keywords()).copied().collect();
        for (file, source) in session.document.sources().enumerate() {
            let (tree, playing) = (&source.tree, session.playing_shot());
            let is_listed = |block: &usize| keywords.contains(&tree.keyword(*block));
            for (block, id) in (0..source.ids.len()).filter(is_listed).map(|block| (block, source.ids[block])) {
                let wholes = Vec::from_iter(tree.ancestors(block).skip(1).filter(is_listed).map(|it| source.ids[it]));
                let is_folded = filter.is_empty() && !wholes.iter().all(|whole| self.opened.contains(whole));
                let is_elsewhere = playing
                    .and_then(|_| session.shot_of(BlockRef { file, block }))
                    .is_some_and(|shot| Some(shot) != playing);
                if !is_folded && !is_elsewhere && session.snapshot().is_none_or(|it| it.node(id).is_none()) {
                    entries.push(Entry {
                        id,
                        label: tree.block_label(block),
                        icon: Icon::Drawing,
                        depth: wholes.len(),
                        copies: 1,
                        has_parts: tree.child_blocks(block).any(|part| is_listed(&part)),
                        is_keyed: keyed.contains(&id),
                        can_hide: tree.keyword(block) == "cel",
                    });
                }
            }
        }
        entries.retain(|entry| filter.is_empty() || entry.label.to_lowercase().contains(&filter));
        entries
    }

    fn row(&mut self, ui: &mut Ui, entry: &Entry, session: &mut Session) -> Response {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let response =
            controls::area(ui, rect, Id::unique(("outliner", entry.id)), &entry.label, Sense::CLICK | Sense::DRAG);
        let (painter, is_selected) = (&ui.painter().clone(), session.is_selected(entry.id));
        if is_selected || response.hovered() {
            painter.rect_filled(
                rect,
                0.0,
                if is_selected { theme::ACCENT.gamma_multiply(0.45) } else { Color32::from_white_alpha(8) },
            );
        }
        let at = |x: f32| pos2(rect.left() + 14.0 * entry.depth as f32 + x, rect.center().y);
        if entry.has_parts {
            let (name, is_open) = (format!("Parts of {}", entry.label), self.opened.contains(&entry.id));
            let arrow = Rect::from_center_size(at(12.0), Vec2::splat(ROW));
            (if is_open { Icon::Open } else { Icon::Step(1.0) }).paint(painter, at(12.0), theme::WEAK);
            if controls::area(ui, arrow, Id::unique(("parts", entry.id)), &name, Sense::CLICK).clicked()
                && !self.opened.remove(&entry.id)
            {
                self.opened.insert(entry.id);
            }
        }
        let is_hidden = session.is_hidden(entry.id);
        let colour = theme::of_selection(is_selected, session.selection == Some(entry.id));
        let colour = colour.gamma_multiply(if is_hidden { 0.45 } else { 1.0 });
        entry.icon.paint(painter, at(30.0), if is_selected { colour } else { theme::WEAK });
        if self.renaming.as_ref().is_some_and(|(id, ..)| *id == entry.id) {
            self.name_field(ui, rect.with_min_x(at(40.0).x), session);
            return response;
        }
        let name = painter.text(at(44.0), Align2::LEFT_CENTER, &entry.label, FontId::proportional(13.5), colour);
        if entry.copies > 1 {
            painter.text(
                name.right_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                format!("× {}", entry.copies),
                theme::small(),
                theme::WEAK,
            );
        }
        if entry.is_keyed {
            painter.add(icons::diamond(rect.right_center() - vec2(42.0, 0.0), 4.0, theme::WEAK, Stroke::NONE));
        }
        if entry.can_hide {
            let eye = Rect::from_center_size(rect.right_center() - vec2(22.0, 0.0), Vec2::splat(ROW));
            let name = format!("{} {}", if is_hidden { "Show" } else { "Hide" }, entry.label);
            let toggle = controls::area(ui, eye, Id::unique(("eye", entry.id)), &name, Sense::CLICK);
            Icon::Eye(!is_hidden).paint(
                painter,
                eye.center(),
                if toggle.hovered() { theme::TEXT } else { theme::WEAK },
            );
            if toggle.on_hover_text(format!("{name} in the viewport")).clicked() {
                session.toggle_hidden(entry.id);
            }
        }
        response
    }

    fn name_field(&mut self, ui: &mut Ui, rect: Rect, session: &mut Session) {
        let Some((id, name, has_had_focus)) = &mut self.renaming else { return };
        let field = ui.place(rect, TextEdit::singleline(name)).accessible_name("New name");
        if !std::mem::replace(has_had_focus, true) {
            controls::focus_and_select(&field, name);
        } else if !field.has_focus() {
            if !ui.input(|input| input.key_pressed(Key::Escape)) && *name != session.label(*id) {
                session.name_block("Rename", *id, name);
            }
            self.renaming = None;
        }
    }

    /// Selects as a file manager does: Ctrl adds a row, and Shift or a drag takes a run of rows.
    fn select(&mut self, ui: &Ui, response: &Response, entries: &[Entry], number: usize, session: &mut Session) {
        let (id, modifiers) = (entries[number].id, ui.input(|input| input.modifiers));
        let run = |from: usize, to: usize| {
            entries[from.min(to)..=from.max(to)].iter().map(|entry| entry.id).chain([entries[to].id])
        };
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary)) {
            let rows = ((at.y - response.rect.top()) / ROW).floor() as isize;
            session.select_many(run(number, number.saturating_add_signed(rows).min(entries.len() - 1)));
        } else if response.clicked() && modifiers.command {
            session.toggle_selected(id);
        } else if response.clicked() && modifiers.shift {
            let active = entries.iter().position(|entry| Some(entry.id) == session.selection);
            session.select_also(run(active.unwrap_or(number), number));
        } else if response.clicked() || (response.secondary_clicked() && !session.is_selected(id)) {
            session.select(Some(id));
        } else {
            return;
        }
        (session.key, self.revealed) = (None, session.selection);
        if response.double_clicked() && modifiers.is_none() {
            session.frame_selection();
        }
    }
}
