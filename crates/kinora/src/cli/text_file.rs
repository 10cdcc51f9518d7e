//! A file that takes a copy of the console's text, or the job's settings.
//!
//! Only evaluation shows whether it is also one of the scene's inputs. So a file that already holds something stays as
//! it is until the job has ended, and the new text waits in memory.

use kinora_film::locked;
use kinora_lang::{back_up, is_same_file, save_scene_text};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Past this much waiting text, the old file is backed up and the text goes to disk.
const MAX_WAITING_BYTES: usize = 256 << 20;

pub struct TextFile {
    pub path: PathBuf,
    policy: Policy,
    state: Mutex<State>,
}

/// What becomes of the file's old contents.
#[derive(PartialEq)]
pub enum Policy {
    Replace,
    Append,
    /// They are replaced once a backup has been made.
    BackUp,
    /// An INI file that may be a stranger's named the file, so it is treated like one that this scene writes.
    AsScene {
        scene: PathBuf,
        appends: bool,
    },
}

enum State {
    Waiting {
        text: Vec<u8>,
        needs_backup: bool,
    },
    Writing(File),
    /// The scene reads the file, so it is never written.
    Spared,
    Finished,
}

impl TextFile {
    pub fn open(path: PathBuf, policy: Policy) -> io::Result<Self> {
        // An empty file loses nothing, but one that an INI file names could be a program or have other links.
        let is_trusted = matches!(policy, Policy::Replace | Policy::Append);
        let is_new = !fs::metadata(&path).is_ok_and(|old| old.is_file() && (old.len() > 0 || !is_trusted));
        let file = File::options().create(true).append(true).open(&path)?;
        let waiting = State::Waiting { text: Vec::new(), needs_backup: policy == Policy::BackUp };
        Ok(Self { path, policy, state: if is_new { State::Writing(file) } else { waiting }.into() })
    }

    pub fn write(&self, more: &str) -> io::Result<()> {
        let mut state = locked(&self.state);
        match &mut *state {
            State::Waiting { text, .. } => {
                text.extend_from_slice(more.as_bytes());
                if text.len() > MAX_WAITING_BYTES {
                    self.flush(text, true)?;
                    *state = State::Writing(File::options().append(true).open(&self.path)?);
                }
                Ok(())
            }
            State::Writing(file) => file.write_all(more.as_bytes()),
            State::Spared | State::Finished => Ok(()),
        }
    }

    /// Leaves the file as it is, if `input` is that file. Returns whether it does so.
    pub fn spare_if(&self, input: &Path) -> bool {
        let is_input = self.is_waiting() && is_same_file(input, &self.path);
        if is_input {
            *locked(&self.state) = State::Spared;
        }
        is_input
    }

    /// Asks for a backup of a file that could be an input.
    pub fn require_backup(&self) {
        if let State::Waiting { needs_backup, .. } = &mut *locked(&self.state) {
            *needs_backup = true;
        }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(*locked(&self.state), State::Waiting { .. })
    }

    pub fn is_spared(&self) -> bool {
        matches!(*locked(&self.state), State::Spared)
    }

    /// Writes any text that is waiting. Returns a warning for the user, such as where a backup is.
    pub fn finish(&self) -> io::Result<Option<String>> {
        let state = std::mem::replace(&mut *locked(&self.state), State::Finished);
        match (state, &self.policy) {
            (State::Waiting { text, needs_backup }, _) => self.flush(&text, needs_backup),
            // Saving the file anew records that it is not the user's, so the next run needs no backup of it.
            (State::Writing(file), Policy::AsScene { scene, .. }) if self.path.is_file() => {
                drop(file);
                let text = fs::read(&self.path)?;
                fs::remove_file(&self.path)?;
                save_scene_text(scene, &self.path, &text)
            }
            _ => Ok(None),
        }
    }

    fn flush(&self, text: &[u8], needs_backup: bool) -> io::Result<Option<String>> {
        if let Policy::AsScene { scene, appends } = &self.policy {
            let old = if *appends { fs::read(&self.path)? } else { Vec::new() };
            return save_scene_text(scene, &self.path, &[&old, text].concat());
        }
        let appends = self.policy == Policy::Append;
        let needs_backup = needs_backup && !appends && fs::read(&self.path)? != text;
        let backup = needs_backup.then(|| back_up(&self.path)).transpose()?;
        if self.policy == Policy::BackUp {
            // A new file has neither the old one's links nor its executable bit.
            fs::remove_file(&self.path)?;
        }
        File::options()
            .create(true)
            .write(true)
            .append(appends)
            .truncate(!appends)
            .open(&self.path)?
            .write_all(text)?;
        Ok(backup.map(|backup| format!("the old contents of {} are kept in {}", self.path.display(), backup.display())))
    }
}
