//! The bar above the timeline: playing, stepping, and the film's length and rate.

use super::timeline::Timeline;
use crate::action::Action;
use crate::commands::Command;
use crate::session::Session;
use crate::widgets::icons::Icon;
use crate::widgets::{controls, theme, time_field};
use eframe::egui::{Align, Button, DragValue, Ui};

/// The longest film that the field sets.
const MAX_SECONDS: f64 = 3600.0;
/// The room that the controls need to stand on one line.
const BAR_WIDTH: f32 = 880.0;

pub fn show(ui: &mut Ui, session: &mut Session, timeline: &mut Timeline, actions: &mut Vec<Action>) {
    controls::split_bar(ui, BAR_WIDTH, |ui, end| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if end == Align::Min { playing(ui, session, timeline, actions) } else { rate_and_length(ui, session) }
    });
}

fn playing(ui: &mut Ui, session: &mut Session, timeline: &mut Timeline, actions: &mut Vec<Action>) {
    ui.selectable_value(&mut timeline.shows_curves, false, "Timeline").on_hover_text("A bar for each key");
    ui.selectable_value(&mut timeline.shows_curves, true, "Curves")
        .on_hover_text("A track's values over time, with Bézier handles");
    ui.add_space(8.0);
    let snap = ui.selectable_label(!timeline.is_free, "Snap");
    timeline.is_free ^=
        snap.on_hover_text("Drags snap to markers, beats, cuts and the playhead. Ctrl does the opposite").clicked();
    ui.add_space((ui.available_width() / 2.0 - 400.0).max(8.0));
    let auto_key =
        Button::new("Auto-key").fill(if session.auto_key { theme::ERROR.gamma_multiply(0.65) } else { theme::RAISED });
    let tip =
        "Moving, turning or scaling makes a key at the playhead. A first key starts at the red dot in the ruler (K)";
    session.auto_key ^= ui.add(auto_key).on_hover_text(tip).clicked();
    ui.add_space(8.0);
    for (icon, command) in [
        (Icon::End(-1.0), Command::JumpToEnd { forward: false }),
        (Icon::Key(-1.0), Command::JumpToKey { forward: false }),
        (Icon::Step(-1.0), Command::Step { forward: false }),
        (if session.playback.is_some() { Icon::Pause } else { Icon::Play }, Command::Play),
        (Icon::Step(1.0), Command::Step { forward: true }),
        (Icon::Key(1.0), Command::JumpToKey { forward: true }),
        (Icon::End(1.0), Command::JumpToEnd { forward: true }),
    ] {
        controls::icon_button(ui, icon, command, actions);
    }
    ui.add_space(8.0);
    if ui.toggle_value(&mut session.loops, "Loop").on_hover_text("Start again at the end").changed()
        && session.playback.take().is_some()
    {
        session.toggle_play();
    }
    ui.add_space(8.0);
    let (mut frame, film) = (session.frame, session.film());
    let field = DragValue::new(&mut frame).range(1..=film.last_frame()).speed(0.25);
    if ui.add_sized([48.0, 22.0], field).accessible_name("Frame").on_hover_text("The frame at the playhead").changed() {
        session.go_to(frame);
    }
    ui.weak(format!(" of {}  ·  {}", film.last_frame(), time_field::format_time(&film, session.seconds())));
}

fn rate_and_length(ui: &mut Ui, session: &mut Session) {
    let mut film = session.film();
    let rate = DragValue::new(&mut film.frame_rate).range(1.0..=240.0).speed(0.1).suffix(" fps");
    let rate = rate.update_while_editing(false).clamp_existing_to_range(false);
    let rate = rate.custom_formatter(|rate, _| kinora_syntax::format_numbers(&[rate]));
    if ui.add(rate).accessible_name("Frame rate").on_hover_text("Frames a second").changed() {
        session.edit("Set frame rate", 0, |tree| Some(vec![tree.set_frame_rate(film.frame_rate)]));
    }
    ui.add_space(6.0);
    length(ui, session);
}

/// Shows the film's length, which can be set unless shots make it.
fn length(ui: &mut Ui, session: &mut Session) {
    let film = session.film();
    if session.playing_shot().is_some() {
        let text = format!("Length {}", time_field::format_time(&film, film.span()[1]));
        ui.weak(text).on_hover_text("The film lasts as long as its shots");
        return;
    }
    if let Some(seconds) = time_field::time_field(ui, session, "Duration", 64.0, film.milliseconds / 1e3) {
        // The scene's own length would not show under the INI file's frames.
        if let Some(ini) = &mut session.ini {
            ini.timing.frames = None;
        }
        let milliseconds = seconds.min(MAX_SECONDS).max(1.0 / film.frame_rate) * 1e3;
        session.edit("Set duration", 0, |tree| Some(vec![tree.set_duration(milliseconds.round())]));
    }
    ui.weak("Length ").on_hover_text("Keys stretch with the film's length, unless the clock counts seconds");
}
