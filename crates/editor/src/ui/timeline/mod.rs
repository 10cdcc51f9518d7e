//! The lanes under the ruler: markers, shots and sounds, and then a row for each track.

mod bars;
mod drag;
mod markers;
mod menu;
mod rows;
mod shots;
mod sounds;

pub use menu::film_menu;

use super::curves::Curves;
use super::ruler::{self, Ruler};
use crate::action::Action;
use crate::commands::Command;
use crate::document::BlockId;
use crate::session::Session;
use crate::session::additions::Media;
use crate::widgets::{controls, theme};
use drag::Drag;
use eframe::egui::{Align2, Button, Color32, Id, Key, Painter, Rect, Response, Sense, TextEdit, Ui, UiBuilder, vec2};
use kinora_syntax::TransformKind;

const NAMES_WIDTH: f32 = 210.0;

/// Something that has a name which can be typed over.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Shot(usize),
    Marker(BlockId),
}

#[derive(Default)]
pub struct Timeline {
    pub shows_curves: bool,
    /// Whether snapping to markers, beats and cuts is turned off.
    pub is_free: bool,
    ruler: Ruler,
    curves: Curves,
    rows: rows::Scroll,
    lanes: sounds::Lanes,
    drag: Option<Drag>,
    /// The shot that was clicked last, until something else is.
    chosen_shot: Option<usize>,
    /// What is being renamed, the text so far, and whether the field has yet to get the focus.
    renaming: Option<(Named, String, bool)>,
    /// The time that a sound or a marker has been dragged to, which is shown until the scene has been evaluated.
    moved_cue: Option<(BlockId, f64)>,
    /// The time under the pointer, while that is over the timeline.
    pointed: Option<f64>,
}

impl Timeline {
    /// Whether keys are following the pointer, so that shortcuts have to wait.
    pub fn is_grabbing(&self) -> bool {
        self.drag.as_ref().is_some_and(|drag| drag.is_grab)
    }

    /// Returns what the status bar says while the pointer is over the timeline.
    pub fn hint(&self) -> Option<&'static str> {
        self.pointed.map(|_| match self.is_grabbing() {
            true => "Type: seconds, or a factor      Click or Enter: keep      Esc: cancel      Ctrl: no snapping",
            false => {
                "Shift+click or drag a box: select keys      G, S: move, scale in time      Ctrl+C, Ctrl+V: copy, paste      \
                 M: marker      Ctrl+K: split      Right click: more"
            }
        })
    }

    /// Carries out a command of the timeline's, or one that means keys while the pointer is over it. Returns whether
    /// it was one.
    pub fn execute(&mut self, command: Command, session: &mut Session) -> bool {
        let keys = Vec::from_iter(session.selected_keys());
        match (command, self.pointed) {
            (Command::AddShot, _) => session.add_shot(None),
            (Command::SplitShot, _) => session.split_shot(),
            (Command::AddMarker, _) => session.add_marker(),
            (Command::JumpToCut { forward }, _) => session.jump_to_cut(forward),
            (Command::Delete, Some(_)) if let Some(shot) = self.chosen_shot.take() => session.delete_shot(shot),
            (Command::Delete, Some(_)) if !keys.is_empty() => session.delete_keys(&keys),
            (Command::Copy, Some(_)) if !keys.is_empty() => session.copy_keys(),
            (Command::Paste, Some(_)) if session.has_copied_keys() => session.paste_keys(),
            (Command::SelectAll, Some(_)) => {
                let rows = session.rows();
                session.select_keys(Vec::from_iter(rows.iter().flat_map(|row| session.keys_of(row))));
            }
            (Command::Rename, _) if let Some(index) = self.chosen_shot => {
                let name = session.shots().timeline.shots().get(index).map(|placed| placed.shot.name.clone());
                if let Some(name) = name {
                    self.start_renaming(Named::Shot(index), &name);
                }
            }
            (Command::Grab(kind), Some(pointed)) if !keys.is_empty() && kind != TransformKind::Rotate => {
                self.drag = Drag::grab(kind, session, pointed);
            }
            _ => return false,
        }
        true
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
        let (_, whole) = ui.allocate_space(ui.available_size());
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(whole));
        ui.set_clip_rect(whole);
        self.continue_drag(ui, session);
        self.ruler.show(ui, whole.with_min_x(whole.left() + NAMES_WIDTH), session);
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(whole));
        self.pointed = pointer.map(|at| self.ruler.seconds_at(at.x));
        let is_overview_current = session.status.overview.revision == Some(session.document.revision());
        self.moved_cue.take_if(|_| is_overview_current);
        self.chosen_shot.take_if(|_| session.key.is_some() || session.selection.is_some());

        let mut rest = whole.with_min_y(whole.top() + ruler::HEIGHT);
        let mut next_lane = |height: f32| {
            let lane;
            (lane, rest) = rest.split_top_bottom_at_y(rest.top() + height);
            lane.with_min_x(whole.left() + NAMES_WIDTH)
        };
        let markers = (!session.status.overview.markers.is_empty()).then(|| next_lane(markers::HEIGHT));
        let (shots, sounds) = (next_lane(shots::HEIGHT), next_lane(self.lanes.height(session)));
        self.show_rows(ui, rest, session);
        ui.set_clip_rect(whole);
        controls::action_on_click(lane_name(ui, shots, "Shots"), Command::AddShot, actions);
        if sounds.is_positive() && lane_name(ui, sounds, "Sound").on_hover_text("Add a sound at the playhead").clicked()
        {
            actions.push(Action::PickMedia(Media::Sound));
        }
        if let Some(lane) = markers {
            controls::action_on_click(lane_name(ui, lane, "Markers"), Command::AddMarker, actions);
        }
        ui.set_clip_rect(self.ruler.rect);
        self.show_sounds(ui, sounds, session);
        self.show_shots(ui, shots, session);
        if let Some(lane) = markers {
            self.show_markers(ui, lane, session);
        }
        self.paint_drag(ui, shots, session);
        self.ruler.paint_playhead(ui.painter(), session);
        if self.is_grabbing() {
            // The click that ends a grab must not select what lies under it.
            controls::area(ui, whole, Id::unique("grab"), "Moving keys", Sense::CLICK);
        }
    }

    fn start_renaming(&mut self, what: Named, name: &str) {
        self.renaming = Some((what, name.into(), true));
    }

    /// Shows a field over something's name while that is being renamed, and returns the new name once it is given.
    fn rename_field(&mut self, ui: &mut Ui, what: Named, over: Rect) -> Option<String> {
        let (_, text, wants_focus) = self.renaming.as_mut().filter(|(named, ..)| *named == what)?;
        let left = over.left().min(self.ruler.rect.right() - 130.0).max(self.ruler.rect.left());
        let rect = Rect::from_x_y_ranges(left..=left + 130.0, over.y_range());
        let field = ui.place(rect, TextEdit::singleline(text).id(Id::unique("new name"))).accessible_name("New name");
        if std::mem::take(wants_focus) {
            controls::focus_and_select(&field, text);
            return None;
        }
        let (_, name, _) = self.renaming.take_if(|_| !ui.memory(|memory| memory.has_focus(field.id)))?;
        (!ui.input(|input| input.key_pressed(Key::Escape))).then(|| name.trim().to_owned())
    }
}

/// Names a lane in the left column, and returns the button that adds to it.
fn lane_name(ui: &mut Ui, lane: Rect, name: &str) -> Response {
    let rect = Rect::from_x_y_ranges(lane.left() - NAMES_WIDTH..=lane.left(), lane.y_range());
    ui.painter().hline(rect.left()..=lane.right(), lane.bottom(), (1.0, theme::LINE));
    ui.painter().text(rect.left_center() + vec2(10.0, 0.0), Align2::LEFT_CENTER, name, theme::small(), theme::WEAK);
    let place = Rect::from_center_size(rect.right_center() - vec2(16.0, 0.0), vec2(20.0, 16.0));
    ui.place(place, Button::new("+").small().frame_when_inactive(false)).accessible_name(format!("Add to {name}"))
}

/// Writes a label at the left of what is in view of a rectangle, cut off at its right edge. Returns the room taken.
fn label_within(painter: &Painter, rect: Rect, text: &str, colour: Color32) -> Rect {
    let seen = rect.intersect(painter.clip_rect());
    if seen.width() < 16.0 {
        return Rect::NOTHING;
    }
    let painter = painter.with_clip_rect(seen.with_max_x(seen.right() - 3.0));
    painter.text(seen.left_center() + vec2(7.0, 0.0), Align2::LEFT_CENTER, text, theme::small(), colour)
}
