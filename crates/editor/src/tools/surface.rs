//! B-spline surfaces: shows the control net, drags and keys its points, and refines it where it is clicked.

use crate::session::Session;
use crate::tools::tool::Tool;
use crate::widgets::canvas::{Canvas, handle};
use crate::widgets::controls::{area, row, section};
use crate::widgets::theme;
use eframe::egui::{Id, Pos2, Sense, Ui};
use kinora_base::{DAffine3, DVec3};
use kinora_scene::{Object, Volume};
use kinora_syntax::{Edit, SyntaxTree};

/// A denser net shows only the lines through the point under the pointer.
const MAX_DRAWN: usize = 5000;
/// How near the pointer must come to a control point, on the screen.
const PICK_RADIUS: f32 = 7.0;
const NEW_SURFACE: &str = "bspline {\n  size 6, 6\n  function { 2 * u - 1 }, function { 0.5 }, function { 2 * v - 1 }\n  \
    pigment { rgb <0.9, 0.5, 0.2> }\n}";

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Move,
    Refine,
    Hide,
}

/// The tool for `bspline` blocks.
#[derive(Default)]
pub struct SurfaceTool {
    mode: Mode,
    /// The control point under the pointer, and where in the world it was before any drag.
    active_point: Option<(usize, DVec3)>,
}

impl SurfaceTool {
    /// Drags the control point under the pointer, and returns whether there is one.
    fn drag(&mut self, ui: &Ui, canvas: &Canvas, session: &mut Session, net: &ProjectedNet) -> Option<bool> {
        let place = session.selected_block()?;
        if !ui.input(|input| input.pointer.any_down()) {
            let pointer = ui.ctx().pointer_hover_pos();
            let near = |(number, at): (usize, &Option<Pos2>)| Some((number, at.as_ref()?.distance(pointer?)));
            let nearest = net.places.iter().enumerate().filter_map(near).min_by(|a, b| a.1.total_cmp(&b.1));
            self.active_point =
                nearest.filter(|&(_, gap)| gap < PICK_RADIUS).map(|(number, _)| (number, net.points[number]));
        }
        let (number, start) = self.active_point?;
        let (indices, at) = ([number % net.width, number / net.width], (*net.places.get(number)?)?);
        let name = format!("Control point {}, {}", indices[0], indices[1]);
        let response = handle(ui, Id::unique("control point"), &name, at, theme::SELECTED);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            const LABEL: &str = "Move control point";
            let by = net.to_world.inverse().transform_vector3(canvas.unproject(pointer, start) - start);
            let playhead = session.playhead();
            session.drag(LABEL, place.file, |tree| tree.move_control_point(place.block, indices, by, playhead));
        }
        Some(true)
    }
}

/// A net in the world and on the screen.
struct ProjectedNet {
    to_world: DAffine3,
    width: usize,
    points: Vec<DVec3>,
    places: Vec<Option<Pos2>>,
}

fn refine(
    session: &mut Session,
    object: &Object,
    outer: DAffine3,
    (origin, direction): (DVec3, DVec3),
) -> Option<bool> {
    let (place, inverse, noise) =
        (session.selected_block()?, outer.inverse(), session.snapshot()?.scene.settings.noise);
    let (point, _) =
        Volume::new(object, noise).trace(inverse.transform_point3(origin), inverse.transform_vector3(direction))?;
    let to_net = object.to_parent().inverse();
    let at = object.as_bspline()?.net().nearest(to_net.transform_point3(point));
    Some(session.edit("Refine", place.file, |tree| tree.refine_surface(place.block, at)))
}

/// Returns the keyword of the selected block.
fn keyword(session: &Session) -> Option<&str> {
    session.selected_block().map(|place| session.document.tree(place.file).keyword(place.block))
}

impl Tool for SurfaceTool {
    fn overlay(&mut self, ui: &mut Ui, canvas: &Canvas, session: &mut Session) -> bool {
        let selected = session.node().and_then(|node| Some((node.surface.clone()?, node.to_world)));
        let Some((object, outer)) = selected.filter(|_| self.mode != Mode::Hide) else { return false };
        let Some(net) = object.as_bspline().map(|spline| spline.net()) else { return false };
        let (to_world, [width, height]) =
            (outer * object.placement.as_deref().copied().unwrap_or_default(), net.size());
        let points: Vec<DVec3> = net.points().iter().map(|&point| to_world.transform_point3(point)).collect();
        let places = points.iter().map(|&point| canvas.project(point)).collect();
        let shown = ProjectedNet { to_world, width, points, places };

        let [closed_u, closed_v] = net.axes().each_ref().map(|axis| axis.is_closed());
        let is_drawn = |number: usize| {
            let is_in_line = |(active_point, _): (usize, _)| {
                active_point % width == number % width || active_point / width == number / width
            };
            width * height <= MAX_DRAWN || self.active_point.is_some_and(is_in_line)
        };
        for number in (0..width * height).filter(|&number| is_drawn(number)) {
            let (column, line) = (number % width, number / width);
            let across = (closed_u || column + 1 < width).then_some(line * width + (column + 1) % width);
            let down = (closed_v || line + 1 < height).then_some((line + 1) % height * width + column);
            for next in across.into_iter().chain(down) {
                canvas.line(shown.points[number], shown.points[next], (1.0, theme::TEXT.gamma_multiply(0.4)));
            }
            if let Some(at) = shown.places[number] {
                canvas.painter.circle_filled(at, 2.0, theme::TEXT);
            }
        }
        if keyword(session) != Some("bspline") {
            return false;
        }
        if self.mode == Mode::Move {
            let was_dragging = ui.ctx().drag_stopped_id() == Some(Id::unique("control point"));
            if was_dragging && session.auto_key && session.frame > 1 {
                session.make_film("Move control point");
            }
            return self.drag(ui, canvas, session, &shown).unwrap_or(false);
        }
        let response = area(ui, canvas.rect, Id::unique("refine"), "Refine here", Sense::CLICK);
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked())
            && refine(session, &object, outer, canvas.ray(at)).is_none()
        {
            session.notify("Click on the selected surface to refine it there.");
        }
        true
    }

    fn inspector(&mut self, ui: &mut Ui, session: &mut Session) {
        let size = session.node().and_then(|node| Some(node.surface.as_ref()?.as_bspline()?.net().size()));
        let Some(([width, height], place)) = size.zip(session.selected_block()) else { return };
        section(ui, &format!("Control net, {width} by {height}"));
        let is_own = keyword(session) == Some("bspline");
        let modes: &[_] = match is_own {
            true => &[(Mode::Move, "Drag"), (Mode::Refine, "Refine"), (Mode::Hide, "Hide")],
            false => &[(Mode::Move, "Show"), (Mode::Hide, "Hide")],
        };
        row(ui, "Points", |ui| {
            modes.iter().for_each(|&(mode, name)| _ = ui.selectable_value(&mut self.mode, mode, name))
        });
        if !is_own && keyword(session) != Some("object") {
            ui.weak("These points are worked out from another surface. Change that one in the source.");
        } else if !is_own && ui.button("Sculpt this copy").clicked() {
            let rename = |tree: &SyntaxTree| Edit::replace(tree.keyword_bytes(place.block), "bspline");
            session.edit("Sculpt", place.file, |tree| Some(vec![rename(tree)]));
        }
    }

    fn add_menu(&mut self, ui: &mut Ui, session: &mut Session) {
        if ui.button("B-spline surface").clicked() {
            session.add_block("Add surface", NEW_SURFACE);
        }
    }
}
