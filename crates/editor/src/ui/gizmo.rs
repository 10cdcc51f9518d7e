//! Moving, turning and scaling the selection: by handles, or by G, R and S as in Blender.

use crate::memo::Memo;
use crate::rounding::round_number;
use crate::session::{Generation, Grip, Session};
use crate::viewpoint::Viewpoint;
use crate::widgets::amount::TypedAmount;
use crate::widgets::canvas::Canvas;
use crate::widgets::theme;
use eframe::egui::{
    Align2, Color32, CursorIcon, Key, PointerButton, Pos2, Rect, Response, Shape, Stroke, Ui, Vec2, vec2,
};
use kinora_base::{DMat3, DVec3, axis_rotation, math};
use kinora_syntax::{TransformKind, format_numbers};
use std::f32::consts::{PI, TAU};
use std::rc::Rc;

/// The length of the gizmo's axes, in screen points.
const LENGTH: f64 = 76.0;
/// How near the pointer must come to a handle, in screen points.
const REACH: f32 = 9.0;

#[derive(Default)]
pub struct Gizmo {
    pub kind: TransformKind,
    /// The transform whose key was pressed. Its grab starts wherever the pointer is.
    pub request: Option<TransformKind>,
    grab: Option<Grab>,
    /// The selected objects, by the selection's revision and by whether the view is free.
    grip: Memo<(Generation, u64, bool, TransformKind), Option<Grip>>,
}

/// The selection's pivot and the axes of the space that it is written in.
#[derive(Clone, Copy)]
struct Anchor {
    centre: DVec3,
    axes: DMat3,
    on_screen: Pos2,
}

struct Grab {
    kind: TransformKind,
    axis: Option<usize>,
    anchor: Anchor,
    grip: Rc<Option<Grip>>,
    /// A typed amount takes the pointer's place.
    typed: TypedAmount,
    start: Pos2,
    last: Pos2,
    /// How far the pointer has gone around the pivot, clockwise, whole turns included.
    swept: f32,
    ends_with_click: bool,
    /// Whether it is of cels, which stay on their plane.
    is_flat: bool,
}

impl Gizmo {
    pub fn is_grabbing(&self) -> bool {
        self.grab.is_some()
    }

    /// Draws the gizmo or carries on a grab, and returns whether it has the pointer.
    pub fn show(&mut self, ui: &Ui, viewport: &Response, canvas: &Canvas, session: &mut Session) -> bool {
        if let Some(grab) = &mut self.grab {
            if !grab.follow(ui, canvas, session) {
                self.grab = None;
            }
            return true;
        }
        let kind = self.request.unwrap_or(self.kind);
        let from = (session.generation(), session.selection_revision(), session.orbit.is_some(), kind);
        let grip = self.grip.get(from, || session.grip(kind).into());
        let Some(anchor) = Option::as_ref(&grip).and_then(|grip| Anchor::of(grip, canvas)) else { return false };
        let handles = anchor.handles(self.kind, canvas);
        let nearest = |at: Pos2| {
            let distances = handles.iter().map(|(axis, line)| (*axis, distance(line, at)));
            distances.filter(|(_, distance)| *distance < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(axis, _)| axis)
        };
        let hovered = viewport.hover_pos().and_then(nearest);
        handles.iter().for_each(|(axis, line)| self.paint(canvas, *axis, line, hovered == Some(*axis)));
        if hovered.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        let pressed =
            ui.input(|input| input.pointer.press_origin()).filter(|_| viewport.drag_started_by(PointerButton::Primary));
        let by_handle = pressed.and_then(|at| Some((nearest(at)?, at)));
        let pointer = ui.ctx().pointer_latest_pos().unwrap_or(anchor.on_screen);

        let by_handle = by_handle.map(|(axis, at)| Grab {
            axis,
            ends_with_click: false,
            ..Grab::new(self.kind, anchor, &grip, at)
        });
        self.grab = by_handle.or(self.request.map(|kind| Grab::new(kind, anchor, &grip, pointer)));
        // Keys that were typed straight after the first have come in the same frame.
        self.is_grabbing() && self.show(ui, viewport, canvas, session)
    }

    /// Starts or carries on a grab of the selected cels, which have no axes to show. Returns whether it has the pointer.
    pub fn grab_cels(&mut self, ui: &Ui, canvas: &Canvas, session: &mut Session) -> bool {
        let plane = Canvas {
            rect: canvas.rect,
            viewpoint: Viewpoint::of_cels(canvas.viewpoint.aspect()),
            painter: canvas.painter.clone(),
        };
        if let Some(kind) = self.request.filter(|_| session.orbit.is_none() && session.node().is_none())
            && let Some(grip) = session.cel_grip()
            && let Some(anchor) = Anchor::of(&grip, &plane)
        {
            let pointer = ui.ctx().pointer_latest_pos().unwrap_or(anchor.on_screen);
            self.grab = Some(Grab { is_flat: true, ..Grab::new(kind, anchor, &Rc::new(Some(grip)), pointer) });
        }
        let Some(grab) = self.grab.as_mut().filter(|grab| grab.is_flat) else { return false };
        if !grab.follow(ui, &plane, session) {
            self.grab = None;
        }
        true
    }

    fn paint(&self, canvas: &Canvas, axis: Option<usize>, line: &[Pos2], is_lit: bool) {
        let (painter, shade) = (&canvas.painter, Color32::from_black_alpha(90));
        let colour = if is_lit { theme::SELECTED } else { axis.map_or(Color32::WHITE, |axis| theme::AXES[axis]) };
        let (first, tip) = (line[0], line[line.len() - 1]);
        if axis.is_none() {
            painter.circle(first, 6.0, shade, (1.6, colour));
            return;
        }
        painter.line(line.into(), (4.2, shade));
        painter.line(line.into(), (2.2, colour));
        let way = (tip - first).normalized();
        match self.kind {
            TransformKind::Translate => {
                let head =
                    vec![tip + way * 11.0, tip - way * 2.0 + way.rot90() * 5.0, tip - way * 2.0 - way.rot90() * 5.0];
                painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
            }
            TransformKind::Scale => {
                painter.rect_filled(Rect::from_center_size(tip, Vec2::splat(9.0)), 1.0, colour);
            }
            TransformKind::Rotate => {}
        }
    }
}

fn distance(line: &[Pos2], at: Pos2) -> f32 {
    let to_segment = |&[a, b]: &[Pos2; 2]| {
        at.distance(a.lerp(b, ((at - a).dot(b - a) / (b - a).length_sq().max(1e-6)).clamp(0.0, 1.0)))
    };
    line.array_windows().map(to_segment).fold(f32::INFINITY, f32::min)
}

impl Anchor {
    fn of(&Grip { centre, axes, .. }: &Grip, canvas: &Canvas) -> Option<Self> {
        Some(Self { centre, axes, on_screen: canvas.project(centre)? })
    }

    fn axis(&self, axis: usize) -> DVec3 {
        self.axes.col(axis).normalize_or(DVec3::AXES[axis])
    }

    /// Returns the point of an axis's ring at an angle that `rotate` counts as positive.
    fn on_ring(&self, canvas: &Canvas, axis: usize, radians: f64) -> Option<Pos2> {
        let spoke = (self.axes * (axis_rotation(DVec3::AXES[axis], radians) * DVec3::AXES[(axis + 1) % 3])).normalize();
        canvas.project(self.centre + spoke * (0.85 * LENGTH * canvas.unit_at(self.centre)))
    }

    /// Lists each handle's axis and line. The one in the middle has no axis.
    fn handles(&self, kind: TransformKind, canvas: &Canvas) -> Vec<(Option<usize>, Vec<Pos2>)> {
        let line = |axis: usize| -> Option<Vec<Pos2>> {
            if kind == TransformKind::Rotate {
                return (0..=48)
                    .map(|step| self.on_ring(canvas, axis, f64::from(step) * f64::from(TAU) / 48.0))
                    .collect();
            }
            let tip = canvas.project(self.centre + self.axis(axis) * (LENGTH * canvas.unit_at(self.centre)))?;
            // An axis that points at the viewer cannot be dragged along.
            (tip.distance(self.on_screen) > 16.0)
                .then(|| vec![self.on_screen + (tip - self.on_screen).normalized() * 12.0, tip])
        };
        let middle = (kind != TransformKind::Rotate).then(|| (None, vec![self.on_screen; 2]));
        (0..3).filter_map(|axis| Some((Some(axis), line(axis)?))).chain(middle).collect()
    }
}

impl Grab {
    fn new(kind: TransformKind, anchor: Anchor, grip: &Rc<Option<Grip>>, start: Pos2) -> Self {
        let (grip, typed) = (grip.clone(), TypedAmount::default());
        Self {
            kind,
            axis: None,
            anchor,
            grip,
            typed,
            start,
            last: start,
            swept: 0.0,
            ends_with_click: true,
            is_flat: false,
        }
    }

    /// Transforms the selection after the pointer, and returns whether the grab goes on.
    fn follow(&mut self, ui: &Ui, canvas: &Canvas, session: &mut Session) -> bool {
        let input = ui.input(|input| input.clone());
        if input.key_pressed(Key::Escape) || input.pointer.secondary_clicked() {
            session.document.abandon_step();
            return false;
        }
        let axes: &[Key] = match (self.is_flat, self.kind) {
            (false, _) => &[Key::X, Key::Y, Key::Z],
            (true, TransformKind::Rotate) => &[],
            (true, _) => &[Key::X, Key::Y],
        };
        if let Some(axis) = axes.iter().position(|&key| input.key_pressed(key)) {
            self.axis = (self.axis != Some(axis)).then_some(axis);
        }
        let (at, centre) = (input.pointer.latest_pos().unwrap_or(self.last), self.anchor.on_screen);
        self.swept += ((at - centre).angle() - (self.last - centre).angle() + PI).rem_euclid(TAU) - PI;
        self.last = at;
        self.typed.take(&input.events);
        let by = self.typed_amount(canvas).or_else(|| self.amount(canvas, input.modifiers.command));
        if let Some((by, grip)) = by.filter(|by| by.is_finite()).zip(Option::as_ref(&self.grip)) {
            session.transform(self.kind, by, grip);
            let text = format!("{} {}", self.kind.word(), format_numbers(&by.to_array()));
            for (offset, colour) in [(1.0, Color32::BLACK), (0.0, Color32::WHITE)] {
                canvas.painter.text(
                    canvas.painter.clip_rect().shrink2(vec2(130.0, 30.0)).clamp(at)
                        + vec2(18.0 + offset, 14.0 + offset),
                    Align2::LEFT_TOP,
                    &text,
                    theme::small(),
                    colour,
                );
            }
        }
        if let Some(axis) = self.axis {
            let reach = self.anchor.axis(axis) * (2000.0 * canvas.unit_at(self.anchor.centre));
            canvas.line(self.anchor.centre - reach, self.anchor.centre + reach, (1.2, theme::AXES[axis]));
        }
        if self.kind != TransformKind::Translate {
            canvas.painter.extend(Shape::dashed_line(&[centre, at], (1.0, Color32::WHITE), 4.0, 4.0));
        }
        match self.ends_with_click {
            true => !input.pointer.primary_released() && !input.key_pressed(Key::Enter),
            false => input.pointer.primary_down(),
        }
    }

    /// Returns the typed transform. With no axis, a move is along x and a scaling is even.
    fn typed_amount(&self, canvas: &Canvas) -> Option<DVec3> {
        let number = self.typed.number()?;
        Some(match self.kind {
            TransformKind::Translate => DVec3::AXES[self.axis.unwrap_or(0)] * number,
            TransformKind::Rotate => DVec3::AXES[self.turning_axis(canvas)] * number,
            TransformKind::Scale => {
                DVec3::ONE + self.axis.map_or(DVec3::ONE, |axis| DVec3::AXES[axis]) * (number - 1.0)
            }
        })
    }

    /// Returns the chosen axis, or else the one that points most nearly at the viewer.
    fn turning_axis(&self, canvas: &Canvas) -> usize {
        let facing = |axis: &usize| self.anchor.axis(*axis).dot(canvas.viewpoint.direction).abs();
        self.axis.or((0..3).max_by(|a, b| facing(a).total_cmp(&facing(b)))).unwrap_or_default()
    }

    /// Returns the whole transform so far, rounded to what the pointer can tell apart.
    fn amount(&self, canvas: &Canvas, in_steps: bool) -> Option<DVec3> {
        let Anchor { centre, axes, on_screen, .. } = self.anchor;
        let round = |amount: DVec3, step: f64| (amount / step).round() * step;
        Some(match self.kind {
            TransformKind::Translate => {
                let unit = canvas.unit_at(centre) / axes.x_axis.length();
                let step =
                    if in_steps { round_number(20.0 * unit) } else { math::pow(10.0, math::log10(unit).floor()) };
                let along = |axis: usize, at: Pos2| {
                    // This finds where the axis comes nearest to the pointer's ray.
                    let (origin, ray) = canvas.ray(at);
                    let across = axes.col(axis).reject_from_normalized(ray);
                    (origin - centre).dot(across) / across.length_squared()
                };
                let free =
                    || axes.inverse() * (canvas.unproject(self.last, centre) - canvas.unproject(self.start, centre));
                round(
                    self.axis.map_or_else(free, |axis| {
                        DVec3::AXES[axis] * (along(axis, self.last) - along(axis, self.start))
                    }),
                    step,
                )
            }
            TransformKind::Rotate => {
                let axis = self.turning_axis(canvas);
                let [a, b] = [0.0, 1.5].map(|angle| Some(self.anchor.on_ring(canvas, axis, angle)? - on_screen));
                let degrees = self.swept.to_degrees() * (a?.x * b?.y - a?.y * b?.x).signum();
                round(DVec3::AXES[axis] * f64::from(degrees), if in_steps { 15.0 } else { 1.0 })
            }
            TransformKind::Scale => {
                // From the middle handle there is no distance to compare with.
                let factor = match self.start.distance(on_screen) {
                    ..=REACH => math::exp(f64::from(self.last.x - self.start.x) / 120.0),
                    first => f64::from(self.last.distance(on_screen) / first),
                };
                let step = if in_steps { 0.1 } else { 0.01 };
                round(DVec3::ONE + self.axis.map_or(DVec3::ONE, |axis| DVec3::AXES[axis]) * (factor - 1.0), step)
                    .max(DVec3::splat(step))
            }
        })
    }
}
