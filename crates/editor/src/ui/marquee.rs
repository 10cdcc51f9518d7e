//! Selecting what lies within a dragged box.

use crate::preview::Role;
use crate::session::Session;
use crate::tools;
use crate::widgets::canvas::Canvas;
use crate::widgets::theme;
use eframe::egui::{CursorIcon, Key, Painter, PointerButton, Pos2, Rect, Response, StrokeKind, Ui};

#[derive(Default)]
pub struct Marquee {
    /// Whether the next drag is a box, as it is anyway with Ctrl.
    pub is_armed: bool,
    start: Option<Pos2>,
}

pub fn paint(painter: &Painter, rect: Rect) {
    painter.rect(rect, 0.0, theme::SELECTED.gamma_multiply(0.12), (1.0, theme::SELECTED), StrokeKind::Inside);
}

impl Marquee {
    /// Carries on a box, and returns whether it has the pointer.
    pub fn show(&mut self, ui: &Ui, viewport: &Response, canvas: &Canvas, session: &mut Session) -> bool {
        let (modifiers, origin, now) =
            ui.input(|it| (it.modifiers, it.pointer.press_origin(), it.pointer.latest_pos()));
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            *self = Self::default();
        }
        if self.is_armed && viewport.hovered() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        if viewport.drag_started_by(PointerButton::Primary) && (self.is_armed || modifiers.command) {
            self.start = origin;
        }
        let Some(start) = self.start else { return false };
        let rect = Rect::from_two_pos(start, now.or(viewport.interact_pointer_pos()).unwrap_or(start));
        paint(&canvas.painter, rect);
        if !viewport.dragged() {
            *self = Self::default();
            select_within(rect, canvas, session, modifiers.shift);
        }
        true
    }
}

/// Selects the whole objects, lights and cels whose middles lie in a box.
fn select_within(rect: Rect, canvas: &Canvas, session: &mut Session, extends: bool) {
    let Some(snapshot) = session.status.snapshot.clone() else { return };
    let wholes = snapshot.nodes.iter().filter(|node| node.parent.is_none());
    let objects = wholes.filter(|node| node.role != Role::Camera || session.orbit.is_some()).filter(|node| {
        let middles = node.boxes.iter().filter(|bounds| !bounds.is_unbounded()).map(|bounds| bounds.centre());
        middles.filter_map(|middle| canvas.project(middle)).any(|at| rect.contains(at))
    });
    let cels = snapshot.scene.cels.iter().zip(&snapshot.cel_blocks).filter(|_| session.orbit.is_none());
    let cels = cels.filter(|(cel, _)| rect.contains(tools::to_screen(canvas.rect, cel.drawing.bounds().centre())));
    let found = cels.filter_map(|(_, id)| *id).chain(objects.map(|node| node.id));
    let found = Vec::from_iter(found.filter(|&id| !session.is_hidden(id)));
    if extends { session.select_also(found) } else { session.select_many(found) }
}
