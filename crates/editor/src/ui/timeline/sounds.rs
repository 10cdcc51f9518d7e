//! The lanes of sounds, with their waveforms and beats.

use super::drag::Dragged;
use super::{Timeline, label_within, menu};
use crate::document::BlockId;
use crate::preview::PlacedCue;
use crate::session::Session;
use crate::ui::key_values;
use crate::widgets::{controls, theme};
use eframe::egui::{Color32, CursorIcon, DragValue, Id, Mesh, PointerButton, Rect, Sense, StrokeKind, Ui, vec2};
use kinora_film::Sound;
use kinora_sound::Clip;
use std::sync::Arc;

const MAX_LANES: usize = 3;
/// The height of all lanes together, by their number.
const HEIGHTS: [f32; MAX_LANES + 1] = [0.0, 38.0, 56.0, 66.0];
/// Beats nearer to each other than so many screen points are not drawn.
const MIN_BEAT_SPACING: f32 = 5.0;
const FILL: Color32 = Color32::from_rgb(36, 62, 54);
const WAVE: Color32 = Color32::from_rgb(92, 170, 134);

/// The sounds, sorted into lanes so that few overlap.
#[derive(Default)]
pub(super) struct Lanes {
    sounds: Arc<[PlacedCue<Sound>]>,
    /// The indices of each lane's sounds, in the order that they start.
    lanes: Vec<Vec<usize>>,
}

impl Lanes {
    /// Takes in the film's sounds, and returns the height that they need.
    pub fn height(&mut self, session: &Session) -> f32 {
        let sounds = &session.status.overview.sounds;
        if !Arc::ptr_eq(&self.sounds, sounds) {
            let mut order = Vec::from_iter(0..sounds.len());
            order.sort_by_key(|&index| sounds[index].cue.clip.samples().start);
            let (mut lanes, mut ends) = (Vec::<Vec<usize>>::new(), [i64::MIN; MAX_LANES]);
            for index in order {
                let heard = sounds[index].cue.clip.samples();
                let lane = (0..MAX_LANES).min_by_key(|&lane| ends[lane].max(heard.start)).unwrap_or(0);
                lanes.resize(lanes.len().max(lane + 1), Vec::new());
                lanes[lane].push(index);
                ends[lane] = ends[lane].max(heard.end);
            }
            *self = Self { sounds: sounds.clone(), lanes };
        }
        HEIGHTS[self.lanes.len()]
    }
}

impl Timeline {
    pub(super) fn show_sounds(&mut self, ui: &Ui, area: Rect, session: &mut Session) {
        let Lanes { sounds, lanes } = std::mem::take(&mut self.lanes);
        let height = area.height() / lanes.len() as f32;
        for (number, indices) in lanes.iter().enumerate() {
            let lane = area.with_max_y(area.top() + height).translate(vec2(0.0, height * number as f32)).shrink(2.0);
            let mut drawn = f32::NEG_INFINITY;
            for &index in indices {
                let PlacedCue { cue: sound, block } = &sounds[index];
                let moved = self.moved_cue.filter(|(moved, _)| Some(*moved) == *block);
                let clip = Clip { at: moved.map_or(sound.clip.at, |(_, seconds)| seconds), ..sound.clip.clone() };
                let rect = self.ruler.between([clip.seconds().start, clip.seconds().end], lane);
                let rect = rect.with_max_x(rect.right().max(rect.left() + 3.0));
                let is_hidden = rect.width() <= 3.0 && rect.left() < drawn;
                if is_hidden || !rect.intersects(lane) {
                    continue;
                }
                drawn = rect.right();
                self.paint_sound(ui, rect, &clip, &sound.cue.name);
                if let Some(block) = *block {
                    self.respond_to_sound(ui, rect, (block, index), sound, session);
                }
            }
        }
        self.lanes = Lanes { sounds, lanes };
    }

    fn paint_sound(&self, ui: &Ui, rect: Rect, clip: &Clip, file: &str) {
        let (painter, seen) = (ui.painter(), rect.intersect(ui.clip_rect()));
        painter.rect_filled(rect, 3.0, FILL);
        let (times, mut wave) =
            (self.ruler.seconds_at(seen.left())..self.ruler.seconds_at(seen.right()), Mesh::default());
        for (column, [low, high]) in clip.peaks(times.clone(), seen.width() as usize).into_iter().enumerate() {
            let (x, y) = (seen.left() + column as f32, |level: f32| {
                rect.center().y - level.clamp(-1.0, 1.0) * (rect.height() / 2.0 - 1.0)
            });
            wave.add_colored_rect(Rect::from_x_y_ranges(x..=x + 1.0, y(high) - 0.5..=y(low) + 0.5), WAVE);
        }
        painter.add(wave);
        let spacing =
            clip.tempo.map_or(0.0, |tempo| self.ruler.x_of(60.0 / tempo.beats_a_minute) - self.ruler.x_of(0.0));
        for beat in clip.beats(times).take_while(|_| spacing >= MIN_BEAT_SPACING) {
            painter.vline(self.ruler.x_of(beat), rect.bottom() - 6.0..=rect.bottom(), (1.0, theme::TEXT));
        }
        let (name, backing) = (file.rsplit(['/', '\\']).next().unwrap_or(file), painter.add(eframe::egui::Shape::Noop));
        let label = label_within(painter, rect.with_max_y(rect.top() + 15.0), name, theme::TEXT);
        if label.is_positive() {
            let behind = label.expand2(vec2(3.0, 0.0)).intersect(rect);
            painter.set(backing, eframe::egui::Shape::rect_filled(behind, 2.0, FILL.gamma_multiply(0.85)));
        }
    }

    fn respond_to_sound(
        &mut self,
        ui: &Ui,
        rect: Rect,
        (block, index): (BlockId, usize),
        sound: &Sound,
        session: &mut Session,
    ) {
        let name = format!("Sound {}", sound.cue.name);
        let response = controls::area(ui, rect, Id::unique(("sound", index)), &name, Sense::CLICK | Sense::DRAG);
        let response = response.on_hover_cursor(CursorIcon::Grab);
        if session.is_selected(block) {
            ui.painter().rect_stroke(rect, 3.0, (1.5, theme::SELECTED), StrokeKind::Inside);
        }
        if response.clicked() {
            session.select(Some(block));
        } else if response.drag_started_by(PointerButton::Primary) {
            self.start_drag(ui, Dragged::Cue(block, sound.shot, sound.clip.at));
        }
        menu::with_fields(&response, |ui| sound_menu(ui, block, sound, session));
        for (end, x) in [rect.left(), rect.right()].into_iter().enumerate().filter(|_| rect.width() > 24.0) {
            let (grip, name) = (
                Rect::from_x_y_ranges(x - 4.0..=x + 4.0, rect.y_range()),
                format!("{} of {name}", ["Start", "End"][end]),
            );
            let response = controls::area(ui, grip, Id::unique(("sound", index, end)), &name, Sense::DRAG);
            if response.on_hover_cursor(CursorIcon::ResizeHorizontal).drag_started_by(PointerButton::Primary) {
                self.start_drag(ui, Dragged::Trim(block, sound.shot, Box::new(sound.clip.clone()), end));
            }
        }
    }
}

fn sound_menu(ui: &mut Ui, block: BlockId, sound: &Sound, session: &mut Session) {
    let typed = menu::time_row(ui, session, "Start", "Start of the sound", sound.clip.at);
    for (label, word, suffix, speed, range) in [
        ("Gain", "gain", " dB", 0.1, -120.0..=120.0),
        ("Fade in", "fade_in", " s", 0.01, 0.0..=f64::MAX),
        ("Fade out", "fade_out", " s", 0.01, 0.0..=f64::MAX),
        ("Tempo", "tempo", " bpm", 0.2, 0.0..=1000.0),
        ("First beat", "first_beat", " s", 0.005, 0.0..=f64::MAX),
    ] {
        let has_meaning = word != "first_beat" || sound.clip.tempo.is_some();
        let Some(mut number) = session.cue_number(block, word).filter(|_| has_meaning) else { continue };
        let field = DragValue::new(&mut number).suffix(suffix).speed(speed).range(range).max_decimals(3);
        let field = field.custom_formatter(|number, _| key_values::short(&[number]));
        let field = field.clamp_existing_to_range(false).update_while_editing(false);
        if menu::field_row(ui, label, |ui| {
            ui.add_sized([menu::FIELD_WIDTH, 22.0], field).accessible_name(format!("{label} of the sound"))
        })
        .changed()
        {
            session.set_sound(block, &[(word, number)]);
        }
    }
    ui.separator();
    if let Some(seconds) = typed.or(menu::item(ui, "Move to the playhead").then(|| session.seconds())) {
        session.move_cue(block, sound.shot, seconds);
    }
    if menu::item(ui, "Delete sound") {
        session.delete_cue(block);
    }
}
