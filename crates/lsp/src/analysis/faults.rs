//! The evaluator's diagnostics, at the places where the user can see them.

use super::checker::{FrameValues, Report};
use super::file::{File, Place};
use super::names::term_at;
use super::project::Project;
use super::workspace::Workspace;
use kinora_cel::effects;
use kinora_lang::{Diagnostic, Location, Severity, did_you_mean};
use kinora_syntax::schema;
use std::path::PathBuf;
use std::sync::Arc;

/// A file with more is no scene, or has had one mistake pasted all over it.
const MAX_UNKNOWN_BLOCKS: usize = 40;

/// An error or a warning in an open file.
#[derive(Clone)]
pub struct Fault {
    /// What is marked.
    pub place: Place,
    /// Whether the scene cannot be rendered as it is.
    pub is_error: bool,
    /// What is wrong, with a line for each piece of advice.
    pub message: String,
    /// Other places that matter, each with a note.
    pub related: Vec<(String, Place)>,
}

impl Project {
    pub(super) fn report(&self, found: &[Diagnostic], frames: Vec<FrameValues>, sources: Vec<PathBuf>) -> Report {
        let mut faults = Vec::from_iter(found.iter().flat_map(|diagnostic| self.faults_of(diagnostic)));
        for file in self.files.iter().filter(|file| file.is_open) {
            for fault in self.unknown_blocks(file).take(MAX_UNKNOWN_BLOCKS) {
                let is_there =
                    |known: &Fault| Arc::ptr_eq(&known.place.file, file) && known.place.bytes == fault.place.bytes;
                if !faults.iter().any(is_there) {
                    faults.push(fault);
                }
            }
        }
        Report { files: self.files.clone(), faults, frames, sources }
    }

    /// Finds the misspelt words before braces, which shows them even in text that no checked frame reaches.
    fn unknown_blocks(&self, file: &Arc<File>) -> impl Iterator<Item = Fault> {
        file.tree.blocks().iter().map(|block| block.keyword).filter(|&token| file.is_name(token)).filter_map(|token| {
            let word = file.tree.word(token);
            let (what, known) = match file.tree.word(token.wrapping_sub(1)) {
                _ if schema::vocabulary().contains_key(word) || effects::find(word).is_some() => return None,
                // A count may stand before a brace, and an effect's parameter before a list.
                _ if self.resolve(file, token).is_some() || term_at(&file.tree, token).is_some() => return None,
                "fx" => ("effect", Vec::from_iter(effects::all().map(|kind| kind.name))),
                _ => ("block", schema::blocks().iter().map(|spec| spec.name).collect()),
            };
            let help = did_you_mean(word, known)?;
            let message = format!("there is no {what} `{word}`\nhelp: {help}");
            Some(Fault { place: file.place(token), is_error: false, message, related: Vec::new() })
        })
    }

    /// Marks a diagnostic once in each open file that it passes through: where it lies, or else at the innermost call or
    /// `#include` that leads there.
    fn faults_of(&self, Diagnostic { severity, message, location, related, help, .. }: &Diagnostic) -> Vec<Fault> {
        let cause = location.as_ref().and_then(|location| self.place_of(location));
        let notes = Vec::from_iter(related.iter().filter_map(|(note, at)| Some((note.clone(), self.place_of(at)?))));
        let message = help.iter().fold(message.clone(), |text, help| format!("{text}\nhelp: {help}"));
        let fault = |place: &Place, message, related| Fault {
            place: place.clone(),
            is_error: *severity == Severity::Error,
            message,
            related,
        };
        let indirect = |place: &Place| {
            let name = |at: &Location| format!("{}:{}: ", at.file.file_name().unwrap_or_default().display(), at.line);
            let cause = cause.iter().map(|cause| ("the fault lies here".to_owned(), cause.clone()));
            fault(place, location.as_ref().map(name).unwrap_or_default() + &message, cause.collect())
        };
        let mut faults = Vec::from_iter(cause.iter().map(|cause| fault(cause, message.clone(), notes.clone())));
        for (_, place) in &notes {
            if faults.iter().all(|known| !Arc::ptr_eq(&known.place.file, &place.file)) {
                faults.push(indirect(place));
            }
        }
        if faults.is_empty() {
            faults.push(indirect(&Place { file: self.scene().clone(), bytes: 0..0 }));
        }
        faults.retain(|fault| fault.place.file.is_open);
        faults
    }

    fn place_of(&self, Location { file, line, column, marked, .. }: &Location) -> Option<Place> {
        let file = self.files[*self.paths.get(file)?].clone();
        let text = file.tree.text();
        // The evaluator does not count a byte-order mark.
        let columns = column.saturating_sub(1) + usize::from(*line == 1 && text.starts_with('\u{feff}'));
        let start = file.lines().advance(text, line.saturating_sub(1), columns, |_| 1);
        Some(Place { bytes: start..text.floor_char_boundary(start + marked.len()), file })
    }
}

impl Workspace {
    /// Keeps a report, unless an open file has changed since. Returns the open files whose faults it may have changed.
    pub fn accept(&mut self, report: Report) -> Vec<Arc<File>> {
        let is_current = |file: &Arc<File>| self.file(&file.path).is_some_and(|now| Arc::ptr_eq(now, file));
        if !report.files.iter().filter(|file| file.is_open).all(is_current) {
            return Vec::new();
        }
        let (scene, mut files) = (report.files[0].path.clone(), report.files.clone());
        files.extend(self.reports.insert(scene, Arc::new(report)).iter().flat_map(|old| old.files.clone()));
        self.open.values().filter(|open| files.iter().any(|file| file.path == open.path)).cloned().collect()
    }

    /// Lists the faults that the scenes' last checks have found in this version of a file, in the order of the text.
    pub fn faults(&self, file: &Arc<File>) -> Vec<&Fault> {
        let all = self.reports.values().flat_map(|report| &report.faults);
        let mut faults = Vec::from_iter(all.filter(|fault| Arc::ptr_eq(&fault.place.file, file)));
        faults.sort_by_key(|fault| (fault.place.bytes.start, &fault.message));
        faults.dedup_by_key(|fault| (fault.place.bytes.start, &fault.message));
        faults
    }
}
