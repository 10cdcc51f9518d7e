//! Clicking on cels, and moving, turning and scaling them as wholes.

use super::plane::{to_plane, to_screen};
use crate::document::BlockId;
use crate::session::{Grip, Session};
use crate::widgets::canvas::{Canvas, handle};
use crate::widgets::controls::area;
use crate::widgets::theme;
use eframe::egui::{Color32, CursorIcon, Id, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2, vec2};
use kinora_base::{DVec2, DVec3, math};
use kinora_cel::raster::rasterise;
use kinora_cel::{Cel, DAffine2, FIELD};
use kinora_syntax::TransformKind;
use rustc_hash::FxHashMap;

/// How near a click must come to a cel's paint, in screen points.
const REACH: f32 = 4.0;
/// How far a cel's frame stands off, in screen points.
const MARGIN: f32 = 12.0;

/// The least width and height of a cel's frame, in screen points. One that has left the viewport keeps this at its edge.
const LEAST_SIDE: f32 = 28.0;

/// Where a drag began on the plane, and the cels that it acts on.
pub type Grab = Option<(DVec2, Grip)>;

/// Selects the topmost cel that shows at a place. One under a 3D picture may be hidden, so it is left to the list.
pub fn select_at(at: Pos2, canvas: &Canvas, session: &mut Session) -> bool {
    let Some(snapshot) = session.snapshot() else { return false };
    let zoom = f64::from(canvas.rect.height() / (2.0 * REACH));
    let close_up = DAffine2::from_translation(FIELD / 2.0 - to_plane(canvas.rect, at) * zoom)
        * DAffine2::from_scale(DVec2::splat(zoom));
    let shows = |cel: &Cel| {
        let mut drawing = (*cel.drawing).clone();
        drawing.transform(&close_up);
        (!cel.is_under || snapshot.scene.is_flat()) && rasterise(&[&drawing], [8, 8]).iter().any(|pixel| pixel[3] > 0.2)
    };
    let mut cels = snapshot.scene.cels.iter().zip(&snapshot.cel_blocks).rev();
    let found =
        cels.find(|(cel, id)| !id.is_some_and(|id| session.is_hidden(id)) && shows(cel)).and_then(|(_, id)| *id);
    let Some(id) = found else { return false };
    session.select_by_click(id, session.click_extends);
    true
}

/// Returns the id of the frame around the selected cels, which takes the clicks within it.
pub fn frame_id() -> Id {
    Id::unique("cel frame")
}

/// Returns the bounds of each selected block's cels.
fn selected_bounds(session: &Session) -> FxHashMap<BlockId, kinora_cel::Rect> {
    let mut found = FxHashMap::default();
    for (cel, id) in session.snapshot().into_iter().flat_map(|it| it.scene.cels.iter().zip(&it.cel_blocks)) {
        if let Some(id) = id.filter(|&id| session.is_selected(id)) {
            let bounds = cel.drawing.bounds();
            found.entry(id).and_modify(|all: &mut kinora_cel::Rect| *all = all.union(bounds)).or_insert(bounds);
        }
    }
    found.retain(|_, bounds| !bounds.is_empty());
    found
}

/// Returns the part of a frame that lies in some room, or a small one at the room's nearest edge.
fn kept_within(frame: Rect, room: Rect) -> Rect {
    let min = frame.min.max(room.min).min(room.max - Vec2::splat(LEAST_SIDE));
    Rect::from_min_max(min, frame.max.min(room.max).max(min + Vec2::splat(LEAST_SIDE)))
}

/// Draws a frame around the selected cels. Dragging within it moves them, and its handles turn and scale them.
pub fn show(ui: &Ui, canvas: &Canvas, session: &mut Session, grab: &mut Grab) -> Option<()> {
    let cels = selected_bounds(session);
    let bounds = cels.values().copied().reduce(kinora_cel::Rect::union)?;
    let [low, high] = [bounds.min, bounds.max].map(|corner| to_screen(canvas.rect, corner));
    let frame =
        kept_within(Rect::from_two_pos(low, high).expand(MARGIN), canvas.painter.clip_rect().shrink(MARGIN + 4.0));
    for stroke in [(3.0, Color32::from_black_alpha(80)), (1.0, theme::SELECTED)] {
        canvas.painter.rect_stroke(frame, 0.0, stroke, StrokeKind::Middle);
    }
    let body = area(ui, frame, frame_id(), "Move the cel", Sense::CLICK | Sense::DRAG);
    let knob = |name: &str, at| handle(ui, Id::unique(name), name, at, theme::SELECTED).on_hover_text(name);
    let grips: [(TransformKind, Response); 3] = [
        (TransformKind::Translate, body.clone().on_hover_cursor(CursorIcon::Move)),
        (TransformKind::Rotate, knob("Turn the cel", frame.right_center() + vec2(MARGIN / 2.0, 0.0))),
        (TransformKind::Scale, knob("Scale the cel", frame.right_top())),
    ];
    if let Some(at) = body.interact_pointer_pos().filter(|_| body.clicked()) {
        session.click_extends = ui.input(|input| input.modifiers.shift);
        if !select_at(at, canvas, session) {
            session.preview.click(canvas.ray(at));
        }
    }
    let Some((kind, grip)) = grips.into_iter().find(|(_, grip)| grip.dragged()) else {
        return grab.take().map(drop);
    };
    let now = to_plane(canvas.rect, grip.interact_pointer_pos()?);
    if grab.is_none() {
        let start = ui.input(|input| input.pointer.press_origin()).map_or(now, |at| to_plane(canvas.rect, at));
        *grab = session.cel_grip().map(|held| (start, held));
    }
    let &(start, ref held) = grab.as_ref()?;
    let [from, to] = [start, now].map(|point| point - held.centre.truncate());
    let by = match kind {
        TransformKind::Translate => (to - from).extend(0.0),
        TransformKind::Rotate => DVec3::Z * math::atan2(from.perp_dot(to), from.dot(to)).to_degrees().round(),
        TransformKind::Scale => DVec3::splat((100.0 * to.length() / from.length().max(1.0)).round().max(1.0) / 100.0),
    };
    session.transform(kind, by, held);
    Some(())
}
