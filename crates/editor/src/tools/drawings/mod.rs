//! Drawing and reshaping outlines with the mouse, over a picture if wanted, and picking drawings from a library.

mod library;
pub mod placing;
pub mod plane;

use crate::document::BlockRef;
use crate::session::Session;
use crate::tools::tool::Tool;
use crate::widgets::canvas::{Canvas, handle};
use crate::widgets::controls::{area, row, section};
use crate::widgets::theme;
use eframe::egui::{Button, Color32, ComboBox, CursorIcon, Id, Key, Pos2, Rect, Sense, TextureHandle, Ui, pos2};
use kinora_base::DVec2;
use kinora_cel::PointMap;
use kinora_syntax::{OutlinePoint, new_outline, quote};
use library::Library;
use plane::{to_plane, to_screen};

/// How far a dragged pen goes between points, and how near its start a click closes it, in screen points.
const PEN_STEP: f32 = 14.0;

/// The line along an edge bends with the effects in so many pieces.
const GUIDE_PIECES: usize = 8;

/// An outline is recognised in the rendered cels by so many of its points.
const MATCHED_POINTS: usize = 32;

/// The tool for the outlines and placement of cels and drawings.
#[derive(Default)]
pub struct DrawingTool {
    grab: placing::Grab,
    /// The points so far, while an outline is being drawn.
    pen: Option<Vec<DVec2>>,
    is_smooth: bool,
    /// A picture to trace, with its name. It is no part of the scene.
    tracing: Option<(String, TextureHandle)>,
    library: Library,
}

fn selected(session: &Session) -> Option<BlockRef> {
    session
        .selected_block()
        .filter(|place| matches!(session.document.tree(place.file).keyword(place.block), "cel" | "drawing"))
}

impl Tool for DrawingTool {
    fn keywords(&self) -> &'static [&'static str] {
        &["cel", "drawing"]
    }

    fn overlay(&mut self, ui: &mut Ui, canvas: &Canvas, session: &mut Session) -> bool {
        let Some(place) = selected(session).filter(|_| session.orbit.is_none()) else {
            self.pen = None;
            return false;
        };
        if let Some((_, texture)) = &self.tracing {
            let size = texture.resolution_vec2() * (canvas.rect.size() / texture.resolution_vec2()).min_elem();
            let (whole, tint) = (Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::from_white_alpha(120));
            canvas.painter.image(texture.id(), Rect::from_center_size(canvas.rect.center(), size), whole, tint);
        }
        let point_map = point_map(session, place).unwrap_or_default();
        if self.pen.is_some() {
            self.draw(ui, canvas, session, place, &point_map)
        } else {
            placing::show(ui, canvas, session, &mut self.grab);
            reshape(ui, canvas, session, place, &point_map)
        }
        true
    }

    fn click(&mut self, at: Pos2, canvas: &Canvas, session: &mut Session) -> bool {
        session.orbit.is_none() && placing::select_at(at, canvas, session)
    }

    fn inspector(&mut self, ui: &mut Ui, session: &mut Session) {
        if selected(session).is_none() {
            return;
        }
        section(ui, "Outlines");
        ui.horizontal(|ui| {
            if ui.add(Button::new("Draw an outline").selected(self.pen.is_some())).clicked() {
                self.pen = self.pen.is_none().then(Vec::new);
            }
            ui.checkbox(&mut self.is_smooth, "Smooth");
        });
        ui.weak(match self.pen {
            Some(_) => {
                "Click or drag to draw. Click the first point to close the outline, or press Enter to leave it open."
            }
            None => "Drag a point to move it, or right-click to remove it. Click the middle of an edge to add one.",
        });
        row(ui, "Trace over", |ui| {
            let current = self.tracing.as_ref().map_or("Nothing", |(name, _)| name).to_owned();
            ComboBox::from_id_salt("tracing").selected_text(current).show_ui(ui, |ui| {
                if ui.button("Nothing").clicked() {
                    self.tracing = None;
                }
                if let Some(picked) = library::pick_picture(ui, session) {
                    self.tracing = Some(picked);
                }
            });
        });
    }

    fn add_menu(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.separator();
        if ui.button("New drawing").clicked() {
            session.add_block("Add drawing", "cel {\n  fill rgb <1, 0.7, 0.1>\n  stroke rgb 1 width 4\n}");
            self.pen = Some(Vec::new());
        }
        ui.menu_button("From the library", |ui| {
            if let Some(name) = self.library.pick(ui, session) {
                session.add_block("Add drawing", &format!("cel {{\n  {}\n}}", quote(&name)));
            }
        });
    }
}

impl DrawingTool {
    fn draw(
        &mut self,
        ui: &mut Ui,
        canvas: &Canvas,
        session: &mut Session,
        BlockRef { file, block }: BlockRef,
        point_map: &PointMap,
    ) {
        let Some(points) = &mut self.pen else { return };
        let paper = area(ui, canvas.rect, Id::unique("pen"), "Paper", Sense::CLICK | Sense::DRAG)
            .on_hover_cursor(CursorIcon::Crosshair);
        let mut closed = ui.input(|input| input.key_pressed(Key::Enter)).then_some(false);
        if let Some(at) = paper.interact_pointer_pos() {
            let is_near = |point: &DVec2| to_screen(canvas.rect, *point).distance(at) < PEN_STEP;
            if points.len() > 2 && is_near(&points[0]) {
                closed = (paper.clicked() || paper.drag_stopped()).then_some(true);
            } else if (paper.clicked() || paper.dragged()) && !points.last().is_some_and(is_near) {
                points.push(to_plane(canvas.rect, at));
            }
        }
        let mut line: Vec<_> = points.iter().map(|&point| to_screen(canvas.rect, point)).collect();
        line.iter().for_each(|&at| _ = canvas.painter.circle_filled(at, 3.0, theme::SELECTED));
        line.extend(paper.hover_pos());
        canvas.painter.line(line, (1.5, theme::SELECTED));
        if let Some(closed) = closed.filter(|_| points.len() > 1) {
            let written: Vec<_> = points.iter().map(|&point| point_map.origin(point, point).round()).collect();
            let text = new_outline(&written, closed, self.is_smooth);
            session.edit("Draw outline", file, |tree| Some(vec![tree.append(block, &[text])?]));
            self.pen = None;
        } else if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.pen = None;
        }
    }
}

/// Finds how a block's outlines are mapped to the picture, by their points in the cels as they were last drawn.
fn point_map(session: &Session, BlockRef { file, block }: BlockRef) -> Option<PointMap> {
    let tree = session.document.tree(file);
    let first = tree.outlines(block).into_iter().map(|outline| outline.points).find(|points| !points.is_empty());
    let own = first.into_iter().flatten().filter(|point| !point.is_handle).map(|point| point.position);
    let own: Vec<_> = own.take(MATCHED_POINTS).collect();
    // The point that is being dragged is ahead of the picture.
    let is_meant = |outline: &kinora_cel::Outline| {
        own.iter().filter(|point| !outline.points.contains(point)).nth(usize::from(own.len() > 2)).is_none()
    };
    let snapshot = session.snapshot()?;
    // A drawing is shown where the first cel that uses it puts it.
    let cels = snapshot.cels_of(session.selection?).chain(&snapshot.scene.cels).filter(|_| !own.is_empty());
    cels.filter_map(|cel| cel.recipe.as_ref())
        .find_map(|recipe| PointMap::of(&recipe.figure, &recipe.moment, &is_meant))
}

fn reshape(ui: &Ui, canvas: &Canvas, session: &mut Session, BlockRef { file, block }: BlockRef, point_map: &PointMap) {
    let source = session.document.source(file).clone();
    for (number, outline) in source.tree.outlines(block).iter().enumerate() {
        let end_of = |index: usize| outline.edge_end(index).map(|next| next.position);
        let pieces = |(index, point): (usize, &OutlinePoint)| {
            let (start, end) = (point.position, end_of(index).unwrap_or(point.position));
            (0..=GUIDE_PIECES).map(move |piece| start.lerp(end, piece as f64 / GUIDE_PIECES as f64))
        };
        let seen = point_map.carry(outline.points.iter().enumerate().flat_map(pieces).collect());
        for (index, (point, guide)) in outline.points.iter().zip(seen.chunks(GUIDE_PIECES + 1)).enumerate() {
            let guide: Vec<_> = guide.iter().map(|&place| to_screen(canvas.rect, place)).collect();
            let (at, id) = (guide[0], Id::unique(("outline point", number, index)));
            if let Some(end) = end_of(index) {
                let (name, halfway) = (format!("Edge {}.{}", number + 1, index + 1), guide[GUIDE_PIECES / 2]);
                canvas.painter.line(guide, (1.0, theme::ACCENT));
                if at.distance(halfway) > PEN_STEP
                    && handle(ui, id.with("edge"), &name, halfway, theme::RAISED).clicked()
                {
                    session.edit("Add point", file, |tree| {
                        Some(vec![tree.insert_point(point, point.position.midpoint(end).round())])
                    });
                }
            }
            let colour = if point.is_handle { theme::FUTURE } else { theme::TEXT };
            let response = handle(ui, id, &format!("Point {}.{}", number + 1, index + 1), at, colour);
            if let Some(to) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                let place = point_map.origin(to_plane(canvas.rect, to), point.position).round();
                session.drag("Move point", file, |tree| {
                    Some(vec![tree.move_point(tree.outlines(block).get(number)?.points.get(index)?, place)])
                });
            } else if response.secondary_clicked() {
                session.edit("Remove point", file, |tree| Some(vec![tree.remove_point(outline, index)?]));
            }
        }
    }
}
