//! The language server's analysis, as the source pane uses it: hover and go to definition.

use super::source::{highlight, plain_lines};
use crate::document::Source;
use crate::session::Session;
use eframe::egui::text::CCursor;
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{Context, Key, Modifiers, Rect, Tooltip, Ui};
use kinora_lang::resolved;
use kinora_lsp::analysis::{Checker, Hover, Place, Project, Report, Workspace};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

/// The seconds that the pointer rests on a word before it is explained.
const HOVER_DELAY: f32 = 0.35;
const HOVER_WIDTH: f32 = 520.0;

/// Offsets here are bytes of a text as the pane shows it, with plain line ends.
#[derive(Default)]
pub struct Assistant {
    workspace: Option<Workspace>,
    /// The version of each of the document's files that the workspace holds.
    known: Vec<Arc<Source>>,
    /// Evaluates the scene for the values of its names, once one is asked for.
    checker: Option<(Checker, Receiver<Report>)>,
    /// The revision and the frame that it was last given.
    checked: Option<(u64, u32)>,
    /// What was last pointed at, and what is said about it.
    hover: Option<(Question, Option<Hover>)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    revision: u64,
    frame: u32,
    file: usize,
    offset: usize,
}

pub fn byte_of(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(offset, _)| offset)
}

pub fn cursor_at(text: &str, offset: usize) -> CCursor {
    CCursor::new(text.char_indices().take_while(|&(at, _)| at < offset).count())
}

/// Returns the rectangle on the screen of the cursor before a byte.
pub fn rect_at(output: &TextEditOutput, text: &str, offset: usize) -> Rect {
    output.galley.pos_from_cursor(cursor_at(text, offset)).translate(output.galley_pos.to_vec2())
}

/// Finds the byte of the character under the pointer.
fn pointed_at(output: &TextEditOutput, text: &str) -> Option<usize> {
    let pointer = output.response.response.hover_pos()? - output.galley_pos;
    let cursor = output.galley.cursor_from_pos(pointer);
    // Past the end of a line or of the text, the nearest cursor is far away.
    let is_near = output.galley.pos_from_cursor(cursor).expand2([6.0, 1.0].into()).contains(pointer.to_pos2());
    is_near.then(|| byte_of(text, cursor))
}

impl Assistant {
    /// Returns the scene's project as the document now has it, turned to one of its files.
    pub fn project(&mut self, session: &Session, file: usize) -> Option<Project> {
        let document = &session.document;
        // "Save as" moves the files.
        if self.known.iter().zip(document.sources()).any(|(known, source)| known.path != source.path) {
            *self = Self::default();
        }
        let workspace = self.workspace.get_or_insert_with(|| {
            let mut setup = document.version().setup(&session.preview.setup);
            setup.unsaved = document.version().attachments.clone();
            Workspace::new(setup)
        });
        for (index, source) in document.sources().enumerate() {
            if self.known.get(index).is_none_or(|known| !Arc::ptr_eq(known, source)) {
                workspace.open(&source.path, plain_lines(source.tree.text()));
            }
        }
        self.known = document.sources().cloned().collect();
        workspace.project_within(&document.source(0).path, &document.source(file).path)
    }

    /// Explains the word that the pointer rests on.
    pub fn hover(&mut self, ui: &Ui, session: &Session, file: usize, output: &TextEditOutput, text: &str) {
        for report in self.checker.iter().flat_map(|(_, reports)| reports.try_iter()) {
            if let Some(workspace) = &mut self.workspace {
                workspace.accept(report);
            }
            self.hover = None;
        }
        let (rested, is_down) = ui.input(|input| (input.pointer.time_since_last_movement(), input.pointer.any_down()));
        let Some(offset) = pointed_at(output, text).filter(|_| !is_down) else { return };
        let question = Question { revision: session.document.revision(), frame: session.frame, file, offset };
        let is_answered = |(asked, hover): &(Question, Option<Hover>)| {
            let is_same_word = hover.as_ref().is_some_and(|it| (it.bytes.start..=it.bytes.end).contains(&offset));
            question == if is_same_word { Question { offset, ..*asked } } else { *asked }
        };
        if !self.hover.as_ref().is_some_and(is_answered) {
            if rested < HOVER_DELAY {
                return ui.ctx().request_repaint_after_secs(HOVER_DELAY - rested);
            }
            let Some(project) = self.project(session, file) else { return };
            self.hover = Some((question, project.hover(offset)));
            if project.definition(offset).is_some() && session.playback.is_none() {
                self.check(ui.ctx(), session, project);
            }
        }
        let Some((_, Some(Hover { bytes, code, text: words, value }))) = &self.hover else { return };
        let anchor = rect_at(output, text, bytes.start).union(rect_at(output, text, bytes.end));
        let id = output.response.response.id.with("hover");
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, anchor).width(HOVER_WIDTH).show(|ui| {
            ui.set_max_width(HOVER_WIDTH);
            ui.label(highlight(code));
            ui.label(words);
            if let Some(value) = value {
                ui.label(highlight(value));
            }
        });
    }

    /// Has the frame at the playhead evaluated, unless that has been done.
    fn check(&mut self, context: &Context, session: &Session, project: Project) {
        let now = Some((session.document.revision(), session.frame));
        if std::mem::replace(&mut self.checked, now) == now {
            return;
        }
        if self.checker.is_none() {
            let ((sender, reports), context) = (channel(), context.clone());
            let checker = Checker::start(move |report| {
                if sender.send(report).is_ok() {
                    context.request_repaint();
                }
            });
            self.checker = checker.ok().map(|checker| (checker, reports));
        }
        if let Some((checker, _)) = &self.checker {
            checker.submit(project, Some((session.timing(), session.frame_number())));
        }
    }

    /// Returns the file and the byte of a definition, if F12 or a click with Ctrl has just asked for one.
    pub fn definition(
        &mut self,
        ui: &Ui,
        session: &mut Session,
        file: usize,
        output: &TextEditOutput,
        text: &str,
    ) -> Option<(usize, usize)> {
        let response = &output.response.response;
        let is_clicked = response.clicked() && ui.input(|input| input.modifiers.command);
        let offset = if is_clicked {
            pointed_at(output, text)?
        } else if response.has_focus() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F12)) {
            byte_of(text, output.cursor_range?.primary)
        } else {
            return None;
        };
        let Place { file: target, bytes } = self.project(session, file)?.definition(offset)?;
        if target.is_built_in() {
            session.confirm(format!("{} is built into kinora. Point at a name to see its definition.", target.name()));
            return None;
        }
        // The analysis may spell the path otherwise, and may have read other line ends from the disk.
        let is_target = |source: &Arc<Source>| resolved(&source.path) == resolved(&target.path);
        let open = session.document.sources().position(is_target);
        let file = open.map_or_else(|| session.document.include(&target.path), Ok);
        let file = file.map_err(|error| session.notify(error)).ok()?;
        let shown = self.project(session, file)?.file().clone();
        Some((file, shown.lines().offset(shown.tree.text(), target.lines().position(bytes.start))))
    }
}
