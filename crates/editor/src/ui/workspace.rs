//! The panes around an open scene.

use super::inspector::Inspector;
use super::outliner::Outliner;
use super::source::SourcePane;
use super::timeline::Timeline;
use super::viewport::Viewport;
use super::{diagnostics, transport};
use crate::action::Action;
use crate::commands::Command;
use crate::session::Session;
use crate::tools::{self, Tool};
use crate::widgets::theme;
use eframe::egui::{Align, CentralPanel, Frame, Layout, Panel, ScrollArea, Ui, UiBuilder};
use kinora_syntax::TransformKind;
use std::time::Duration;

/// How long a notice stays in the status bar.
const NOTICE_TIME: Duration = Duration::from_secs(6);

pub struct Workspace {
    pub session: Session,
    pub tools: Vec<Box<dyn Tool>>,
    viewport: Viewport,
    timeline: Timeline,
    outliner: Outliner,
    source: SourcePane,
    inspector: Inspector,
    shows_source: bool,
    /// Whether the pointer is over the viewport. X deletes an object there, and the selected key elsewhere.
    is_over_viewport: bool,
}

impl Workspace {
    pub fn new(session: Session) -> Self {
        let (viewport, timeline, outliner, source) = Default::default();
        Self {
            session,
            tools: tools::all(),
            viewport,
            timeline,
            outliner,
            source,
            inspector: Inspector::default(),
            shows_source: true,
            is_over_viewport: false,
        }
    }

    /// Whether an object is following the pointer, so that keys such as X mean something else.
    pub fn holds_keyboard(&self) -> bool {
        self.viewport.gizmo.is_grabbing() || self.timeline.is_grabbing()
    }

    pub fn execute(&mut self, command: Command) {
        let session = &mut self.session;
        session.document.end_step();
        match command {
            _ if self.timeline.execute(command, session) => {}
            Command::Undo => session.document.undo(),
            Command::Redo => session.document.redo(),
            Command::Duplicate => {
                let is_copied = session.duplicate_selection();
                if is_copied {
                    session.notify("The copy lies on the original. Press G to move it.");
                }
            }
            Command::Delete => match session.key.filter(|_| !self.is_over_viewport) {
                Some(_) => session.delete_keys(&Vec::from_iter(session.selected_keys())),
                None => session.delete_selection(),
            },
            Command::Deselect => session.select(None),
            Command::SelectAll => session.select_all_objects(),
            Command::BoxSelect => self.viewport.marquee.is_armed ^= true,
            Command::Copy => session.copy_objects(),
            Command::Paste => session.paste_objects(),
            Command::Group => session.group_selection(),
            Command::Rename => self.outliner.rename(session),
            Command::Hide => session.hide_selection(),
            Command::ShowAll => session.show_all(),
            Command::Solo => session.toggle_solo(),
            Command::Solid => session.display.is_solid ^= true,
            Command::Grab(kind) => self.viewport.gizmo.request = Some(kind),
            Command::AddKey(kind) => session.add_key(kind),
            Command::AutoKey => session.auto_key ^= true,
            Command::Play => session.toggle_play(),
            Command::Step { forward } => {
                session.go_to(session.frame.saturating_add_signed(if forward { 1 } else { -1 }))
            }
            Command::JumpToKey { forward } => session.jump_to_key(forward),
            Command::JumpToEnd { forward } => session.go_to(if forward { u32::MAX } else { 1 }),
            Command::LookThroughCamera if session.orbit.is_some() => session.orbit = None,
            Command::LookThroughCamera => session.free_view().into_iter().for_each(|orbit| orbit.zoom(-0.5)),
            Command::SetCamera => session.set_camera_from_view(),
            Command::FrameSelection => session.frame_selection(),
            Command::Face(side) => session.free_view().into_iter().for_each(|orbit| orbit.face(side)),
            Command::Find => {
                self.shows_source = true;
                self.source.find.open();
            }
            Command::ToggleSource => self.shows_source ^= true,
            Command::ToggleCurves => self.timeline.shows_curves ^= true,
            _ => {}
        }
        session.document.end_step();
        session.follow_edits();
    }

    pub fn show(&mut self, ui: &mut Ui, is_in_front: bool, actions: &mut Vec<Action>) {
        let Self { session, tools, viewport, timeline, outliner, source, .. } = self;
        session.poll();
        let (plain, rows) = (Frame::NONE.fill(theme::PANEL), session.rows());
        Panel::bottom("status").frame(theme::header()).show(ui, |ui| status(ui, session, viewport, timeline));
        Panel::right("side").frame(plain).default_size(330.0).size_range(310.0..=520.0).show(ui, |ui| {
            let height = ui.available_height();
            let top = Panel::top("outliner").frame(plain).resizable(true).default_size(0.28 * height).min_size(90.0);
            top.show(ui, |ui| outliner.show(ui, session, tools, actions));
            // Rows fill the pane's width, so one that overflowed it would widen the pane on every redraw.
            let (_, rest) = ui.allocate_space(ui.available_size());
            let ui = &mut ui.new_child(UiBuilder::new().max_rect(rest));
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                // The scroll bar lies over this margin, and not over the diamonds.
                Frame::NONE.inner_margin(10).show(ui, |ui| {
                    self.inspector.show(ui, session, &rows, actions);
                    tools.iter_mut().for_each(|tool| tool.inspector(ui, session));
                });
            });
        });
        let bottom = Panel::bottom("timeline").frame(plain).resizable(true).default_size(270.0);
        bottom.size_range(130.0..=0.7 * ui.available_height().max(200.0)).show(ui, |ui| {
            Panel::top("transport").frame(theme::header()).show(ui, |ui| {
                transport::show(ui, session, timeline, actions);
            });
            timeline.show(ui, session, actions);
        });
        if self.shows_source {
            let width = ui.available_width();
            let left = Panel::left("source").frame(Frame::NONE.fill(theme::BACKGROUND)).default_size(0.32 * width);
            left.size_range(180.0..=(width - 420.0).max(180.0)).show(ui, |ui| source.show(ui, session));
        }
        let centre = CentralPanel::default()
            .frame(Frame::NONE.fill(theme::BACKGROUND))
            .show(ui, |ui| viewport.show(ui, session, tools, actions));
        self.is_over_viewport = centre.response.contains_pointer();

        if !ui.input(|input| input.pointer.any_down())
            && !viewport.gizmo.is_grabbing()
            && !timeline.is_grabbing()
            && !source.is_typing()
            && !self.inspector.is_typing
        {
            session.document.end_step();
        }
        session.update_preview(is_in_front);
        if let Some(text) = session.for_clipboard.take() {
            ui.ctx().copy_text(text);
        }
        if session.playback.is_some() || session.preview.status().is_behind {
            ui.ctx().request_repaint_after(Duration::from_millis(100));
        }
    }
}

fn status(ui: &mut Ui, session: &Session, viewport: &Viewport, timeline: &Timeline) {
    let notice = session.notice.as_ref().filter(|(_, when)| when.elapsed() < NOTICE_TIME);
    let is_cel = |id| session.snapshot().is_some_and(|snapshot| snapshot.cels_of(id).next().is_some());
    let hint = match session.node() {
        _ if viewport.gizmo.is_grabbing() => "X, Y or Z: along one axis      Type: an exact amount      Ctrl: in steps      Click or Enter: keep      Esc: cancel".into(),
        _ if let Some(hint) = timeline.hint() => hint.into(),
        Some(_) => {
            let keys = TransformKind::ALL.map(|kind| Command::Grab(kind).describe().1.logical_key.name()).join(", ");
            format!("{keys}: move, rotate, scale      I: add a key      K: auto-key      Shift+click: select more      Click again: select a part      Space: play")
        }
        None if session.selection.is_some_and(is_cel) => "G, R, S: move, rotate, scale      K: auto-key      Shift+click: select more      Space: play".into(),
None => "Click: select      Ctrl+drag: select many      Drag: orbit      Shift+drag: pan      Scroll: zoom      0: camera      Space: play      F1: all shortcuts".to_owned(),
    };
    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal(|ui| {
        match notice {
            Some((notice, _)) if session.is_confirmation => {
                ui.label(eframe::egui::RichText::new(notice).small().color(theme::READY))
            }
            Some((notice, _)) => ui.label(eframe::egui::RichText::new(notice).small().color(theme::SELECTED)),
            None => ui.label(eframe::egui::RichText::new(hint).small().weak()),
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            diagnostics::show_warnings(ui, &session.status.warnings)
        });
    });
}
