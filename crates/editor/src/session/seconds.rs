//! Converting a scene whose clock has a range to one whose clock counts seconds.

use super::Session;
use crate::file_kinds::SOURCES;
use kinora_lang::has_extension;
use kinora_syntax::{KEY_MACROS, Retiming};
use std::path::Path;

/// The notice names at most so many lines.
const MAX_LINES_NAMED: usize = 8;

impl Session {
    /// Whether the film has a clock that [`Self::convert_to_seconds`] would change.
    pub fn can_convert_to_seconds(&self) -> bool {
        !self.film().is_in_seconds() && self.playing_shot().is_none()
    }

    /// Rewrites the scene and its includes for a clock in seconds, so that every frame stays as it is, and says which
    /// uses of the clock it has rescaled. Returns whether that could be done.
    pub fn convert_to_seconds(&mut self, label: &str) -> bool {
        let files = self.open_own_includes();
        let has_own_clocks = |&file: &usize| {
            let tree = self.document.tree(file);
            tree.defines("From") || tree.includes().flatten().any(|name| name.to_lowercase().ends_with("clockmod.inc"))
        };
        if let Some(file) = files.iter().copied().find(has_own_clocks) {
            let name = self.document.source(file).name();
            self.notify(format!(
                "{name} uses ClockMod.inc or a From of its own, so it cannot be converted to seconds."
            ));
            return false;
        }
        let film = self.film();
        let [first, last] = film.ends();
        let retiming = Retiming { first, span: last - first, seconds: film.seconds_at(last) };
        let (mut keyframes, mut lines) = (0, Vec::new());
        for file in files {
            let source = self.document.source(file).clone();
            let mut retimed = source.tree.retime(0..source.tree.token_count(), retiming);
            if file == 0 {
                retimed.edits.extend(source.tree.set_clock_to_seconds(film.milliseconds));
            }
            if !self.edit(label, file, |_| Some(retimed.edits)) {
                self.document.abandon_step();
                return false;
            }
            keyframes += retimed.keyframes;
            retimed.other_uses.sort_unstable();
            let edited = self.document.source(file);
            let (name, added) = (edited.name(), edited.lines.len() - source.lines.len());
            lines.extend(retimed.other_uses.iter().map(|&at| format!("{name}:{}", source.line_of(at) + added)));
        }
        self.time.is_converted = true;
        lines.dedup();
        let others = match lines.len().saturating_sub(MAX_LINES_NAMED) {
            _ if lines.is_empty() => "Nothing else uses the clock".into(),
            0 => format!("Other uses of the clock were rescaled at {}", lines.join(", ")),
            more => format!(
                "Other uses of the clock were rescaled at {} and {more} more lines",
                lines[..MAX_LINES_NAMED].join(", ")
            ),
        };
        let ini = if self.ini.is_some() { " Render the scene itself from now on, and not its INI file." } else { "" };
        self.notify(format!("The clock now counts seconds, and {keyframes} keyframes have new times. {others}.{ini}"));
        true
    }

    /// Opens the includes that the frame has read or the text names, and lists the files that are the user's own.
    fn open_own_includes(&mut self) -> Vec<usize> {
        let scene = self.document.source(0).path.clone();
        let mut file = 0;
        let is_source = |path: &&std::path::PathBuf| has_extension(path, SOURCES);
        let mut paths =
            Vec::from_iter(self.snapshot().into_iter().flat_map(|it| it.files_read()).filter(is_source).cloned());
        while file < self.document.sources().count() {
            paths.extend(self.document.tree(file).includes().flatten().map(|name| scene.with_file_name(name)));
            for path in paths.drain(..) {
                // A name that is not beside the scene is a library's, or belongs to a branch that is never taken.
                let _ = self.document.include(&path);
            }
            file += 1;
        }
        let is_key_macros = |path: &Path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(KEY_MACROS));
        let own = self.document.sources().enumerate().filter(|(_, it)| !it.is_library && !is_key_macros(&it.path));
        own.map(|(file, _)| file).collect()
    }
}
