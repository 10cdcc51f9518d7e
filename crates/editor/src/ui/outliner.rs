//! The list of what is in the scene.

use crate::document::BlockId;
use crate::memo::Memo;
use crate::session::{Generation, Session};
use crate::tools::Tool;
use crate::widgets::icons::{self, Icon};
use crate::widgets::{controls, theme};
use eframe::egui::{
    Align2, Color32, FontId, Id, Panel, Rect, ScrollArea, Sense, Stroke, TextEdit, Ui, Vec2, pos2, vec2,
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
}

struct Entry {
    id: BlockId,
    label: String,
    icon: Icon,
    depth: usize,
    copies: usize,
    has_parts: bool,
    is_keyed: bool,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, tools: &[Box<dyn Tool>]) {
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
        let from = (session.generation(), self.filter.clone(), self.opened.clone());
        let entries = self.entries.get(from, || self.list(session, tools).into());
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if is_new && let Some(number) = entries.iter().position(|entry| Some(entry.id) == session.selection) {
            self.revealed = session.selection;
            area = area.vertical_scroll_offset((number as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW, entries.len(), |ui, shown| {
            for entry in &entries[shown] {
                self.row(ui, entry, session);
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
            });
            pending
                .extend(parts[number].iter().filter(|_| self.opened.contains(&node.id)).map(|&part| (part, depth + 1)));
        }
        let keywords: Vec<_> = tools.iter().flat_map(|tool| tool.keywords()).copied().collect();
        for source in session.document.sources() {
            for (block, &id) in source.ids.iter().enumerate() {
                let (tree, keyword) = (&source.tree, source.tree.keyword(block));
                if keywords.contains(&keyword) && session.snapshot().is_none_or(|it| it.node(id).is_none()) {
                    let (label, is_keyed) = (tree.block_label(block), keyed.contains(&id));
                    entries.push(Entry {
                        id,
                        label,
                        icon: Icon::Drawing,
                        depth: 0,
                        copies: 1,
                        has_parts: false,
                        is_keyed,
                    });
                }
            }
        }
        entries.retain(|entry| filter.is_empty() || entry.label.to_lowercase().contains(&filter));
        entries
    }

    fn row(&mut self, ui: &mut Ui, entry: &Entry, session: &mut Session) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let response = controls::area(ui, rect, Id::unique(("outliner", entry.id)), &entry.label, Sense::CLICK);
        let (painter, is_selected) = (ui.painter(), session.selection == Some(entry.id));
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
        entry.icon.paint(painter, at(30.0), if is_selected { theme::SELECTED } else { theme::WEAK });
        let colour = if is_selected { theme::SELECTED } else { theme::TEXT };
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
            painter.add(icons::diamond(rect.right_center() - vec2(18.0, 0.0), 4.0, theme::WEAK, Stroke::NONE));
        }
        if response.clicked() {
            session.select(Some(entry.id));
            (session.key, self.revealed) = (None, session.selection);
        }
        if response.double_clicked() {
            session.frame_selection();
        }
    }
}
