//! Clicking on cels, and moving, turning and scaling them as wholes.

use super::plane::{to_plane, to_screen};
use crate::session::Session;
use crate::widgets::canvas::{Canvas, handle};
use crate::widgets::controls::area;
use crate::widgets::theme;
use eframe::egui::{CursorIcon, Id, Pos2, Rect, Response, Sense, StrokeKind, Ui, vec2};
use kinora_base::{Aabb, DVec2, DVec3, math};
use kinora_cel::raster::rasterise;
use kinora_cel::{Cel, DAffine2, FIELD};
use kinora_syntax::{Pivot, TransformKind};

/// How near a click must come to a cel's paint, in screen points.
const REACH: f32 = 4.0;
/// How far a cel's frame stands off, in screen points.
const MARGIN: f32 = 12.0;

/// Where a drag began on the plane, and the pivot that it acts about.
pub type Grab = Option<(DVec2, Pivot)>;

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
    let found = cels.find(|(cel, _)| shows(cel)).and_then(|(_, block)| *block);
    found.inspect(|&block| session.select(Some(block))).is_some()
}

/// Draws a frame around the selected cel. Dragging within it moves the cel, and its handles turn and scale it.
pub fn show(ui: &Ui, canvas: &Canvas, session: &mut Session, grab: &mut Grab) -> Option<()> {
    let (place, cels) = (session.selected_block()?, session.snapshot()?.cels_of(session.selection?));
    let bounds = cels.map(|cel| cel.drawing.bounds()).reduce(kinora_cel::Rect::union).filter(|it| !it.is_empty())?;
    let [low, high] = [bounds.min, bounds.max].map(|corner| to_screen(canvas.rect, corner));
    let frame = Rect::from_two_pos(low, high).expand(MARGIN).intersect(canvas.painter.clip_rect().shrink(MARGIN));
    if !frame.is_positive() {
        return None;
    }
    canvas.painter.rect_stroke(frame, 0.0, (1.0, theme::SELECTED.gamma_multiply(0.7)), StrokeKind::Middle);
    let body = area(ui, frame, Id::unique("cel body"), "Move the cel", Sense::CLICK | Sense::DRAG);
    let knob = |name: &str, at| handle(ui, Id::unique(name), name, at, theme::SELECTED).on_hover_text(name);
    let grips: [(TransformKind, Response); 3] = [
        (TransformKind::Translate, body.clone().on_hover_cursor(CursorIcon::Move)),
        (TransformKind::Rotate, knob("Turn the cel", frame.right_center() + vec2(MARGIN / 2.0, 0.0))),
        (TransformKind::Scale, knob("Scale the cel", frame.right_top())),
    ];
    if let Some(at) = body.interact_pointer_pos().filter(|_| body.clicked())
        && !select_at(at, canvas, session)
    {
        session.preview.click(canvas.ray(at));
    }
    let Some((kind, grip)) = grips.into_iter().find(|(_, grip)| grip.dragged()) else {
        return grab.take().map(drop);
    };
    let now = to_plane(canvas.rect, grip.interact_pointer_pos()?);
    let &mut (start, pivot) = grab.get_or_insert_with(|| {
        let start = ui.input(|input| input.pointer.press_origin()).map_or(now, |at| to_plane(canvas.rect, at));
        // Only the cel's middle is given as its bounds, since the plane's origin is no place to turn it about.
        let middle = bounds.centre().round().extend(0.0);
        (start, session.document.tree(place.file).pivot(place.block, Aabb::new(middle, middle), session.clock()))
    });
    let [from, to] = [start, now].map(|point| point - pivot.position.truncate());
    let by = match kind {
        TransformKind::Translate => (to - from).extend(0.0),
        TransformKind::Rotate => DVec3::Z * math::atan2(from.perp_dot(to), from.dot(to)).to_degrees().round(),
        TransformKind::Scale => DVec3::splat((100.0 * to.length() / from.length().max(1.0)).round().max(1.0) / 100.0),
    };
    session.transform(kind, by, pivot);
    Some(())
}
