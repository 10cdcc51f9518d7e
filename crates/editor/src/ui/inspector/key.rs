//! The selection's keys, and the fields of the selected key.

use crate::rounding::to_places;
use crate::session::{KeyId, Row, Session, key_numbers};
use crate::ui::easing;
use crate::widgets::controls::row;
use crate::widgets::numbers::plain_numbers;
use crate::widgets::{icons, theme, time_field};
use eframe::egui::{Button, DragValue, RichText, Stroke, Ui, vec2};
use kinora_syntax::{Expr, TransformKind};

/// Lists the keys of one track, for one to be selected.
pub fn key_list(ui: &mut Ui, session: &mut Session, row: &Row) {
    let count = session.track(row.key(0)).map_or(0, |it| it.keyframes.len() - 1);
    // Keys that are scrolled out of view only take their room.
    let pitch = ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
    let [first, last] = [ui.clip_rect().top(), ui.clip_rect().bottom() + pitch]
        .map(|y| (((y - ui.cursor().top()) / pitch) as usize).min(count));
    ui.add_space(first as f32 * pitch);
    for key in (first + 1..=last).map(|keyframe| row.key(keyframe)) {
        let times = time_field::format_key_times(session, key);
        let button = Button::selectable(session.key == Some(key), format!("     {}", row.property));
        let button = button.right_text(RichText::new(times.unwrap_or("worked out".into())).small());
        let response = ui.add(button.min_size(vec2(ui.available_width(), 20.0)));
        let mark = response.rect.left_center() + vec2(11.0, 0.0);
        ui.painter().add(icons::diamond(mark, 4.5, theme::of_kind(row.kind), Stroke::NONE));
        if response.clicked() {
            session.key = Some(key);
        }
    }
    ui.add_space((count - last) as f32 * pitch);
}

/// Shows the times, values and motion of a key. A change goes to the other selected keys too.
pub fn key_fields(ui: &mut Ui, session: &mut Session, key: KeyId) {
    let source = session.document.source(key.file).clone();
    let Some(track) = session.track(key).and(source.tree.tracks().get(key.track)) else { return };
    let tree = &source.tree;
    let (kind, keyframes) = (tree.transform_kind(track), [key.keyframe - 1, key.keyframe]);
    let written = |ui: &mut Ui, field: &Expr| {
        let text = RichText::new(&tree.text()[field.bytes.clone()]).monospace();
        ui.add(eframe::egui::Label::new(text).truncate()).on_hover_text("An expression: change it in the source");
    };
    let selected = |session: &Session| Vec::from_iter(session.selected_keys());
    let count = session.selected_keys().count();
    ui.add_space(4.0);
    row(ui, "Kind", |ui| {
        let Some(kind) = kind else { return drop(ui.monospace(tree.property(track))) };
        ui.spacing_mut().item_spacing.x = 2.0;
        for other in TransformKind::ALL {
            if ui.selectable_label(other == kind, other.word()).clicked() && other != kind {
                let keys = session.keys_like(key);
                session.edit_keys("Change kind", &keys, |tree, track, _| tree.set_transform_kind(track, other));
            }
        }
    });
    row(ui, "Time", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let (width, times) =
            ((ui.available_width() - 6.0) / 2.0, keyframes.map(|keyframe| &track.keyframes[keyframe].time));
        for (end, time) in times.into_iter().enumerate() {
            if time_field::key_time_field(ui, session, key, end, width).is_none() {
                written(ui, time);
            }
        }
    });
    for (end, name) in ["From", "To"].into_iter().enumerate() {
        row(ui, name, |ui| {
            let value = &track.keyframes[keyframes[end]].value;
            let Some(old) = key_numbers(value, kind) else { return written(ui, value) };
            let speed = if kind == Some(TransformKind::Rotate) { 1.0 } else { 0.02 };
            let Some(new) = plain_numbers(ui, name, &old, ui.available_width() - 3.0, speed) else { return };
            let Some(index) = (0..old.len()).find(|&index| new[index] != old[index]) else { return };
            let is_step = ui.ctx().dragged_id().is_some() && old.len() > 1 && kind != Some(TransformKind::Scale);
            session.change_key_values(&session.keys_like(key), end, |numbers| {
                if numbers.len() == old.len() {
                    let moved = to_places(&[numbers[index] + new[index] - old[index]], 9)[0];
                    numbers[index] = if is_step { moved } else { new[index] };
                }
            });
        });
    }
    let keyframe = &track.keyframes[key.keyframe];
    if let Some(timing) = keyframe.timing {
        let mut strength = timing.strength;
        if let Some(name) = row(ui, "Motion", |ui| easing::picker(ui, &keyframe.easing, timing)) {
            session.ease_keys(&selected(session), &name, strength);
        }
        row(ui, "Strength", |ui| {
            let field = DragValue::new(&mut strength).speed(0.02).max_decimals(2).update_while_editing(false);
            let response = ui
                .add_enabled_ui(timing.easing.has_strength(), |ui| {
                    ui.add_sized([ui.available_width() - 3.0, 22.0], field)
                })
                .inner;
            let response =
                response.accessible_name("Strength of motion").on_hover_text("How sharply it speeds up or slows down");
            if response
                .on_disabled_hover_text("Only accelerated, decelerated and ClockMod's other clocks have a strength")
                .changed()
            {
                let is_alike = |other: &KeyId| {
                    session.track(*other).is_some_and(|it| it.keyframes[other.keyframe].easing == keyframe.easing)
                };
                let keys = Vec::from_iter(session.selected_keys().filter(is_alike));
                session.ease_keys(&keys, &keyframe.easing, strength);
            }
        });
        row(ui, "Repeat", |ui| {
            let mut repeat = timing.repeat;
            let field = DragValue::new(&mut repeat).speed(0.05).max_decimals(2).update_while_editing(false);
            let field = field.range(0.01..=1e6).clamp_existing_to_range(false);
            let response = ui.add_sized([ui.available_width() - 3.0, 22.0], field).accessible_name("Repeat of motion");
            if response.on_hover_text("How many times the motion runs between the two times").changed() {
                session.edit_keys("Change repeat", &selected(session), |tree, track, key| {
                    Some(vec![tree.set_repeat(track, key.keyframe, repeat)?])
                });
            }
        });
    }
    let name = if count > 1 { format!("Delete {count} keys") } else { "Delete key".into() };
    if row(ui, "", |ui| ui.button(name).on_hover_text("Or press X over the timeline").clicked()) {
        session.delete_keys(&selected(session));
    }
}
