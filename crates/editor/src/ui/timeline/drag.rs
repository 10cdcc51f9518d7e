//! What a drag in the timeline does, and what it snaps to.

use super::Timeline;
use crate::document::BlockId;
use crate::session::{HeldKeys, KeyId, Session};
use crate::ui::marquee;
use crate::widgets::amount::TypedAmount;
use crate::widgets::theme;
use eframe::egui::{Key, Popup, Pos2, Rect, Ui};
use kinora_lang::{Transition, TransitionKind};
use kinora_sound::Clip;
use kinora_syntax::TransformKind;

/// Sounds and markers that snap to nothing move in steps of one over this many seconds.
const CUE_PRECISION: f64 = 1e3;

/// A drag that is under way.
pub(super) struct Drag {
    pub what: Dragged,
    /// The time under the pointer when it began.
    pressed: f64,
    /// Whether a key began it, so that it lasts until a click.
    pub is_grab: bool,
    /// The time that it has snapped to.
    snapped: Option<f64>,
    /// The seconds or the factor that has been typed in a grab, which takes the pointer's place.
    typed: TypedAmount,
}

/// What is being dragged, as it was at first.
pub(super) enum Dragged {
    /// Keyframes that move, and the times among theirs that may snap.
    Keys(HeldKeys, [f64; 2]),
    /// Keyframes that are scaled about a time, as another time follows the pointer.
    Scale { held: HeldKeys, pivot: f64, handle: f64 },
    /// A box from this corner, which selects keys beside these.
    Box(Pos2, Vec<KeyId>),
    /// A shot, on its way to another place in the order.
    Shot(usize),
    /// The end of a shot, and its time.
    Cut(usize, f64),
    /// The end of a shot's transition, and its time.
    Transition(usize, TransitionKind, f64),
    /// A sound or a marker, with its shot and its time.
    Cue(BlockId, Option<usize>, f64),
    /// The start (0) or the end (1) of a sound.
    Trim(BlockId, Option<usize>, Box<Clip>, usize),
}

impl Drag {
    /// Lets the selected keys follow the pointer. They are scaled about the playhead.
    pub fn grab(kind: TransformKind, session: &Session, pointed: f64) -> Option<Self> {
        let held = session.hold_keys(session.selected_keys());
        let span = held.span()?;
        let what = match kind {
            TransformKind::Scale => Dragged::Scale { held, pivot: session.seconds(), handle: pointed },
            _ => Dragged::Keys(held, span),
        };
        Some(Self { what, pressed: pointed, is_grab: true, snapped: None, typed: TypedAmount::default() })
    }
}

/// Finds what a dragged time snaps to.
struct Snapper<'a> {
    session: &'a Session,
    what: &'a Dragged,
    /// The seconds within which it snaps, unless snapping is off.
    reach: Option<f64>,
}

impl Snapper<'_> {
    /// Returns the nearest marker or beat, or else the playhead or a cut. What moves with the drag does not count.
    fn target(&self, seconds: f64) -> Option<f64> {
        let (session, reach) = (self.session, self.reach?);
        let (own, rippled) = match *self.what {
            Dragged::Cue(block, ..) | Dragged::Trim(block, ..) => (Some(block), None),
            Dragged::Cut(shot, _) => (None, Some(shot)),
            _ => (None, None),
        };
        let stays = |block, shot| (own.is_none() || block != own) && (rippled.is_none() || shot <= rippled);
        let cuts = session.shot_film(session.shots().timeline.shot_index(session.film().frame_near(seconds))).span();
        let mut others = [session.seconds()].into_iter().chain(cuts.into_iter().filter(|_| rippled.is_none()));
        session.cue_near(seconds, reach, stays).or_else(|| others.find(|time| (time - seconds).abs() <= reach))
    }

    /// Returns the time of the frame that a time snaps to, and what it has snapped to.
    fn frame(&self, seconds: f64) -> (f64, Option<f64>) {
        let target = self.target(seconds);
        (self.session.film().round_seconds(target.unwrap_or(seconds)), target)
    }

    /// Like [`Self::frame`], for sound, which is not bound to frames.
    fn exact(&self, seconds: f64) -> (f64, Option<f64>) {
        let target = self.target(seconds);
        (target.unwrap_or((seconds * CUE_PRECISION).round() / CUE_PRECISION), target)
    }
}

impl Timeline {
    pub(super) fn start_drag(&mut self, ui: &Ui, what: Dragged) {
        Popup::close_all(ui.ctx());
        let pressed = ui.input(|input| input.pointer.press_origin()).map_or(0.0, |at| self.ruler.seconds_at(at.x));
        self.drag = Some(Drag { what, pressed, is_grab: false, snapped: None, typed: TypedAmount::default() });
    }

    /// Applies the drag as far as the pointer has got, and ends it with the button or Esc.
    pub(super) fn continue_drag(&mut self, ui: &Ui, session: &mut Session) {
        let Some(mut drag) = self.drag.take() else { return };
        let (pointer, cancels, confirms, inverts) = ui.input(|input| {
            let cancels = input.key_pressed(Key::Escape) || (drag.is_grab && input.pointer.secondary_clicked());
            let is_kept = input.pointer.primary_clicked() || input.key_pressed(Key::Enter);
            let confirms = if drag.is_grab { is_kept } else { !input.pointer.primary_down() };
            (input.pointer.interact_pos(), cancels, confirms, input.modifiers.command)
        });
        if cancels {
            return session.document.abandon_step();
        }
        ui.input(|input| drag.typed.take(&input.events));
        if let Some(amount) = drag.typed.number().filter(|_| drag.is_grab) {
            drag.snapped = None;
            match drag.what {
                Dragged::Keys(ref held, _) => shift_keys(session, held, amount),
                Dragged::Scale { ref held, pivot, .. } => scale_keys(session, held, pivot, amount),
                _ => {}
            }
        } else if let Some(seconds) = pointer.map(|at| self.ruler.seconds_at(at.x)) {
            let reach = (self.is_free == inverts).then(|| self.ruler.snap_reach());
            drag.snapped = self.apply(&drag.what, seconds - drag.pressed, reach, session);
            if let (Dragged::Shot(shot), true) = (&drag.what, confirms) {
                let to = landing(session, seconds);
                session.move_shot(*shot, to);
                self.chosen_shot = None;
            }
        }
        self.drag = Some(drag).filter(|_| !confirms);
    }

    /// Makes the edit for a drag of so many seconds, and returns the time that it has snapped to.
    fn apply(&mut self, what: &Dragged, moved: f64, reach: Option<f64>, session: &mut Session) -> Option<f64> {
        let (snapper, film) = (Snapper { session, what, reach }, session.film());
        match *what {
            Dragged::Keys(ref held, ends) => {
                let [start, end] = ends.map(|end| (end, snapper.frame(end + moved)));
                let (from, (to, target)) = if start.1.1.is_none() && end.1.1.is_some() { end } else { start };
                shift_keys(session, held, to - from);
                target
            }
            Dragged::Scale { ref held, pivot, handle } => {
                let (to, target) = snapper.frame(handle + moved);
                let factor = Some((to - pivot) / (handle - pivot)).filter(|it| it.is_finite() && moved != 0.0);
                scale_keys(session, held, pivot, factor.unwrap_or(1.0));
                target
            }
            Dragged::Cut(shot, end) => {
                let ((to, target), [start, _]) = (snapper.frame(end + moved), session.shot_film(Some(shot)).span());
                session.trim_shot(shot, ((to - start) * film.frame_rate).round() as u32);
                target
            }
            Dragged::Transition(shot, kind, end) => {
                let ((to, target), [start, _]) = (snapper.frame(end + moved), session.shot_film(Some(shot)).span());
                session.set_transition(shot, Some(Transition { kind, seconds: to - start }));
                target
            }
            Dragged::Cue(block, shot, at) => {
                let (to, target) = snapper.exact(at + moved);
                self.moved_cue = session.move_cue(block, shot, to).then_some((block, to));
                target
            }
            Dragged::Trim(block, shot, ref clip, end) => {
                let heard = clip.seconds();
                let (to, target) = snapper.exact([heard.start, heard.end][end] + moved);
                session.trim_sound(block, shot, clip, end, to);
                target
            }
            Dragged::Box(..) | Dragged::Shot(_) => None,
        }
    }

    /// Draws what a drag has snapped to, its box, or where its shot will land.
    pub(super) fn paint_drag(&self, ui: &Ui, shots: Rect, session: &Session) {
        let Some((drag, pointer)) = self.drag.as_ref().zip(ui.ctx().pointer_interact_pos()) else { return };
        if let Some(seconds) = drag.snapped {
            ui.painter().vline(self.ruler.x_of(seconds), self.ruler.rect.y_range(), (1.0, theme::SELECTED));
        }
        match drag.what {
            Dragged::Box(corner, _) => marquee::paint(ui.painter(), Rect::from_two_pos(corner, pointer)),
            Dragged::Shot(shot) => {
                let seconds = self.ruler.seconds_at(pointer.x);
                let ghost = session.shot_film(Some(shot)).span().map(|end| end + seconds - drag.pressed);
                ui.painter().rect_filled(self.ruler.between(ghost, shots), 4.0, theme::SELECTED.gamma_multiply(0.25));
                let to = landing(session, seconds);
                let edge = session.shot_film(Some(to)).span()[usize::from(to > shot)];
                ui.painter().vline(self.ruler.x_of(edge), shots.y_range().expand(2.0), (3.0, theme::SELECTED));
            }
            _ => {}
        }
    }
}

/// Moves keyframes by as many of these seconds as their neighbours allow.
pub(super) fn shift_keys(session: &mut Session, held: &HeldKeys, wanted: f64) {
    let shift = held.allowed_shift(wanted);
    session.move_held(held, |seconds| seconds + shift);
}

fn scale_keys(session: &mut Session, held: &HeldKeys, pivot: f64, factor: f64) {
    let film = session.film();
    let scaled = |seconds: f64| film.round_seconds(pivot + (seconds - pivot) * factor.max(0.0));
    session.move_held(held, |seconds| if factor == 1.0 { seconds } else { scaled(seconds) });
}

/// Returns the place in the order that a shot gets if it is dropped at a time.
fn landing(session: &Session, seconds: f64) -> usize {
    session.shots().timeline.shot_index(session.film().frame_near(seconds)).unwrap_or(0)
}
