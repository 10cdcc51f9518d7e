//! A file that takes a copy of the console's text.
//!
//! Only evaluation shows whether it is also one of the scene's inputs, so what it held stays until that is known.

use kinora_film::is_same_file;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const MOST_HELD_BYTES: usize = 16 << 20;

pub struct TextFile {
    pub path: PathBuf,
    file: File,
    state: Mutex<State>,
}

enum State {
    /// The text that is to replace what the file has.
    Holding(Vec<u8>),
    Writing,
    /// The scene reads it, so it is never written.
    Spared,
}

impl TextFile {
    pub fn open(path: PathBuf, appends: bool) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(&path)?;
        let state = if appends || file.metadata()?.len() == 0 { State::Writing } else { State::Holding(Vec::new()) };
        Ok(Self { path, file, state: state.into() })
    }

    pub fn write(&self, text: &str) -> io::Result<()> {
        let is_full = match &mut *self.state() {
            State::Holding(held) => {
                held.extend_from_slice(text.as_bytes());
                held.len() > MOST_HELD_BYTES
            }
            State::Writing => return (&self.file).write_all(text.as_bytes()),
            State::Spared => false,
        };
        if is_full { self.replace() } else { Ok(()) }
    }

    pub fn note_input(&self, input: &Path) {
        let mut state = self.state();
        if matches!(*state, State::Holding(_)) && is_same_file(input, &self.path) {
            *state = State::Spared;
        }
    }

    pub fn is_spared(&self) -> bool {
        matches!(*self.state(), State::Spared)
    }

    /// Gives up what the file had, unless it has been spared.
    pub fn replace(&self) -> io::Result<()> {
        let mut state = self.state();
        if let State::Holding(held) = &mut *state {
            let held = std::mem::take(held);
            *state = State::Writing;
            File::create(&self.path)?.write_all(&held)?;
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
