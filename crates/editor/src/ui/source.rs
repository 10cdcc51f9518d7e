//! The text itself, highlighted and in step with the selection.

use super::assistant::{Assistant, byte_of, rect_at};
use super::completion::{CompletionList, place_cursor};
use super::find::{FindBar, Found};
use crate::document::{BlockId, Source};
use crate::file_kinds::SOURCES;
use crate::session::{KeyId, Session};
use crate::widgets::theme;
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Align2, Color32, ComboBox, EventFilter, FontId, Frame, Galley, Margin, Panel, Pos2, Rangef, Rect, RichText,
    ScrollArea, Shape, TextBuffer, TextEdit, TextFormat, Ui, pos2, vec2,
};
use kinora_lang::has_extension;
use kinora_syntax::{Edit, Highlight, SyntaxTree};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Laying out more than this on each keystroke would be slow, so a larger file is only shown.
const MAX_EDITED_BYTES: usize = 300_000;
/// A pause this long ends a burst of typing.
const TYPING_PAUSE: Duration = Duration::from_secs(1);
const LINE_HEIGHT: f32 = 17.0;
const GUTTER: i8 = 40;

#[derive(Default)]
pub struct SourcePane {
    pub find: FindBar,
    file: usize,
    /// What the pane last scrolled to.
    followed: (Option<BlockId>, Option<KeyId>),
    /// The text with plain line ends, and the version that it is of.
    shown: (String, Option<Arc<Source>>),
    highlighted: LayoutJob,
    typed: Option<Instant>,
    assistant: Assistant,
    completions: CompletionList,
    /// The byte of a definition that the pane is about to show.
    destination: Option<usize>,
}

fn font() -> FontId {
    FontId::monospace(12.0)
}

pub fn highlight(text: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    let format = |color| TextFormat {
        font_id: font(),
        color,
        line_height: Some(LINE_HEIGHT),
        valign: Align::Center,
        ..Default::default()
    };
    for (bytes, class) in SyntaxTree::new(text.into()).highlights() {
        let colour = match class {
            Highlight::Block => Color32::from_rgb(120, 180, 255),
            Highlight::Keyword => Color32::from_rgb(140, 200, 205),
            Highlight::Directive => Color32::from_rgb(200, 150, 240),
            Highlight::Track => theme::SELECTED,
            Highlight::Name => theme::TEXT,
            Highlight::Number => Color32::from_rgb(225, 200, 160),
            Highlight::String => Color32::from_rgb(160, 205, 130),
            Highlight::Punct => theme::WEAK,
            Highlight::Comment | Highlight::Whitespace => Color32::from_rgb(118, 126, 138),
        };
        job.append(&text[bytes], 0.0, format(colour));
    }
    if text.is_empty() {
        // The cursor takes its height from a section.
        job.append("", 0.0, format(theme::TEXT));
    }
    job
}

pub fn plain_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Maps a byte of the text as shown to that of the file, whose lines may end in two bytes.
fn in_file(file: &str, shown: usize) -> usize {
    file.match_indices("\r\n").fold(shown, |offset, (at, _)| offset + usize::from(at < offset))
}

impl SourcePane {
    /// Whether a burst of typing, which is one step of undo, is still going on.
    pub fn is_typing(&self) -> bool {
        self.typed.is_some_and(|when| when.elapsed() < TYPING_PAUSE)
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let follows = std::mem::replace(&mut self.followed, (session.selection, session.key)) != self.followed;
        if follows {
            self.file = session
                .key
                .map(|key| key.file)
                .or(session.selected_block().map(|place| place.file))
                .unwrap_or(self.file);
        }
        Panel::top("source bar").frame(theme::header()).show(ui, |ui| self.bar(ui, session));
        let source = session.document.source(self.file).clone();
        let (tree, version) = (&source.tree, (session.document.revision(), self.file));
        let bar = Panel::top("find bar").frame(theme::header());
        let found = self.find.is_open.then(|| bar.show(ui, |ui| self.find.show(ui, &source, version)).inner);
        let block =
            session.selected_block().filter(|place| place.file == self.file).map(|place| tree.block_bytes(place.block));
        let track = session.key.filter(|key| key.file == self.file).and_then(|key| session.track(key));
        let marked = [block, track.map(|track| track.bytes.clone())];
        let marked = marked.map(|bytes| bytes.map(|bytes| source.line_of(bytes.start)..source.line_of(bytes.end) + 1));
        if tree.text().len() > MAX_EDITED_BYTES {
            let line = found.as_ref().and_then(|found| Some(source.line_of(found.matches.get(found.current)?.start)));
            let defined = self.destination.take().map(|offset| source.line_of(in_file(tree.text(), offset)));
            let wanted = defined.or(line.filter(|_| found.is_some_and(|found| found.has_moved)));
            return listing(
                ui,
                &source,
                wanted.or(marked[0].clone().filter(|_| follows).map(|lines| lines.start)),
                line,
            );
        }
        if self.shown.1.as_ref().is_none_or(|shown| !Arc::ptr_eq(shown, &source)) {
            let text = plain_lines(tree.text());
            // The list is of the text as it was typed, which an undo or a reload has replaced.
            if text != self.shown.0 {
                self.completions.close();
            }
            self.shown = (text, Some(source.clone()));
        }
        ScrollArea::both()
            .id_salt(self.file)
            .auto_shrink(false)
            .show(ui, |ui| self.text(ui, session, &source, (marked, follows), found));
    }

    fn bar(&mut self, ui: &mut Ui, session: &mut Session) {
        let document = &session.document;
        let name = |file: usize| document.source(file).name() + if document.is_modified(file) { " *" } else { "" };
        let faulty = session.status.error.as_ref().and_then(|error| Some(&error.location.as_ref()?.file));
        let read = session.snapshot().into_iter().flat_map(|snapshot| snapshot.files_read());
        let is_text = |path: &&std::path::PathBuf| has_extension(path, SOURCES);
        let mut chosen = None;
        let combo =
            ComboBox::from_id_salt("file").selected_text(name(self.file)).width(ui.available_width()).truncate();
        let list = combo.show_ui(ui, |ui| {
            (0..document.sources().count())
                .for_each(|file| drop(ui.selectable_value(&mut self.file, file, name(file))));
            for path in read.filter(is_text).chain(faulty).filter(|path| document.file_at(path).is_none()) {
                if ui.selectable_label(false, path.file_name().unwrap_or_default().to_string_lossy()).clicked() {
                    chosen = Some(path.clone());
                }
            }
        });
        list.response.accessible_name("File shown").on_hover_text("The scene, or one of its included files");
        match chosen.map(|path| session.document.include(&path)) {
            Some(Ok(file)) => self.file = file,
            Some(Err(error)) => session.notify(error),
            None => {}
        }
    }

    fn text(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        source: &Source,
        (marked, follows): ([Option<Range<usize>>; 2], bool),
        found: Option<Found>,
    ) {
        let (behind, mut text) = (ui.painter().add(Shape::Noop), self.shown.0.clone());
        let (id, destination) = (ui.make_persistent_id(("text", self.file)), self.destination.take());
        if let Some(offset) = destination {
            place_cursor(ui, id, &text, offset);
        }
        self.completions.take_input(ui, id, &mut text);
        let escape = self.completions.is_open();
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            if self.highlighted.text != text.as_str() || self.highlighted.sections.is_empty() {
                self.highlighted = highlight(text.as_str());
            }
            ui.painter().layout_job(self.highlighted.clone())
        };
        let frame = Frame::NONE.inner_margin(Margin { left: GUTTER + 4, ..Margin::same(6) });
        let editor = TextEdit::multiline(&mut text).id(id).code_editor().frame(frame).layouter(&mut layouter);
        let keys = EventFilter { escape, ..editor.get_event_filter() };
        let editor = editor.event_filter(keys);
        let output = editor.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        let response = output.response.response.clone().accessible_name("Source text");
        let lines = Lines { galley: &output.galley, origin: output.galley_pos, across: ui.clip_rect().x_range() };
        let location =
            session.status.error.as_ref().and_then(|error| error.location.as_ref()).filter(|at| at.file == source.path);
        let faulty = location.map(|at| at.line..at.line + 1);
        let tints = [
            theme::ACCENT.gamma_multiply(0.16),
            theme::SELECTED.gamma_multiply(0.1),
            theme::ERROR.gamma_multiply(0.25),
        ];
        let bands = marked
            .iter()
            .chain([&faulty])
            .zip(tints)
            .filter_map(|(range, tint)| Some(Shape::rect_filled(lines.band(range.as_ref()?)?, 0.0, tint)));
        let matches = found.map(|found| lines.mark(ui, source, &found)).unwrap_or_default();
        ui.painter().set(behind, bands.chain(matches).collect::<Vec<_>>());
        lines.number(ui, faulty.map(|line| line.start));
        if let Some(band) = marked.iter().flatten().next_back().and_then(|range| lines.band(range)).filter(|_| follows)
        {
            ui.scroll_to_rect(
                band.with_max_y(band.bottom().min(band.top() + ui.clip_rect().height() * 0.6)).expand2(vec2(0.0, 30.0)),
                None,
            );
        }
        if let Some(offset) = destination {
            ui.scroll_to_rect(
                rect_at(&output, &text, offset).expand2(vec2(f32::from(GUTTER) + 120.0, 0.0)),
                Some(Align::Center),
            );
        }
        let file = source.tree.text();
        if text != self.shown.0 {
            let Edit { range, text: new } = Edit::between(&self.shown.0, &text);
            let typed = new.replace("\r\n", "\n").replace('\n', source.tree.line_end());
            let edit = Edit::replace(in_file(file, range.start)..in_file(file, range.end), typed);
            self.typed = Some(Instant::now());
            if !session.edit("Typing", self.file, |_| Some(vec![edit])) {
                return self.completions.close();
            }
            self.shown.0.clone_from(&text);
        } else if let Some(cursor) = output.cursor_range.and_then(|range| range.single()).filter(|_| response.clicked())
        {
            session.select(session.owner_at(source, in_file(file, byte_of(&text, cursor))));
            self.followed = (session.selection, session.key);
        }
        self.completions.show(ui, &output, &text, || self.assistant.project(session, self.file));
        if !self.completions.is_open() && !self.is_typing() {
            self.assistant.hover(ui, session, self.file, &output, &text);
        }
        if let Some((file, offset)) = self.assistant.definition(ui, session, self.file, &output, &text) {
            (self.file, self.destination) = (file, Some(offset));
            ui.ctx().request_repaint();
        }
    }
}

/// Where the text's lines lie on the screen. They count from 1.
struct Lines<'a> {
    galley: &'a Galley,
    origin: Pos2,
    across: Rangef,
}

impl Lines<'_> {
    fn band(&self, lines: &Range<usize>) -> Option<Rect> {
        let [first, last] = [lines.start, lines.end - 1].map(|line| self.galley.rows.get(line.checked_sub(1)?));
        Some(Rect::from_x_y_ranges(self.across, self.origin.y + first?.min_y()..=self.origin.y + last?.max_y()))
    }

    /// Makes the marks of the matches that are in view, and scrolls to a new current one.
    fn mark(&self, ui: &Ui, source: &Source, Found { matches, current, has_moved }: &Found) -> Vec<Shape> {
        let place = |bytes: &Range<usize>| {
            let line = source.line_of(bytes.start);
            let (row, start) = (self.galley.rows.get(line - 1)?, source.lines[line - 1]);
            let x = |end| {
                let column = source.tree.text().get(start..end).map_or(0, |before| before.chars().count());
                self.origin.x + row.glyphs.get(column).map_or(row.size.x, |glyph| glyph.pos.x)
            };
            Some(Rect::from_x_y_ranges(x(bytes.start)..=x(bytes.end), self.band(&(line..line + 1))?.y_range()))
        };
        if let Some(rect) = matches.get(*current).and_then(place).filter(|_| *has_moved) {
            ui.scroll_to_rect(rect.expand2(vec2(f32::from(GUTTER) + 20.0, 60.0)), None);
        }
        let is_in_view = |bytes: &Range<usize>| {
            let line = source.line_of(bytes.start);
            self.band(&(line..line + 1)).is_some_and(|band| band.intersects(ui.clip_rect()))
        };
        let tint = |index| theme::SELECTED.gamma_multiply(if index == *current { 0.55 } else { 0.2 });
        let shown = matches.iter().enumerate().filter(|(_, bytes)| is_in_view(bytes));
        shown.filter_map(|(index, bytes)| Some(Shape::rect_filled(place(bytes)?, 2.0, tint(index)))).collect()
    }

    fn number(&self, ui: &Ui, faulty: Option<usize>) {
        let gutter = ui.clip_rect().with_max_x(self.across.min + f32::from(GUTTER));
        ui.painter().rect_filled(gutter, 0.0, theme::BACKGROUND);
        for line in 1..=self.galley.rows.len() {
            if let Some(band) = self.band(&(line..line + 1)).filter(|band| band.intersects(gutter)) {
                let colour = if faulty == Some(line) { theme::ERROR } else { theme::WEAK.gamma_multiply(0.55) };
                ui.painter().text(
                    pos2(gutter.right() - 7.0, band.center().y),
                    Align2::RIGHT_CENTER,
                    line.to_string(),
                    font(),
                    colour,
                );
            }
        }
    }
}

/// Shows a file that is too large to edit. It scrolls to the `wanted` line, and marks the `found` one.
fn listing(ui: &mut Ui, source: &Source, wanted: Option<usize>, found: Option<usize>) {
    ui.weak("  This file is too large to type in here. Keys still work, and edits made elsewhere reload.");
    let (text, height, mut area) = (source.tree.text(), LINE_HEIGHT, ScrollArea::both().auto_shrink(false));
    if let Some(line) = wanted {
        area = area.vertical_scroll_offset(line.saturating_sub(3) as f32 * height);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
    area.show_rows(ui, height, source.lines.len(), |ui, shown| {
        for line in shown {
            let words: String =
                text[source.lines[line]..].chars().take_while(|it| !"\r\n".contains(*it)).take(300).collect();
            let text = RichText::new(format!("{:>7}  {words}", line + 1)).font(font()).line_height(Some(height));
            ui.label(if found == Some(line + 1) { text.color(theme::SELECTED) } else { text });
        }
    });
}
