//! Messages and progress from kinora's threads, queued until the thread that called from Python passes them on.

use crate::errors::instance;
use kinora::Event;
use kinora::lang::{Diagnostic, Message};
use pyo3::prelude::*;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub struct EventQueue(Mutex<Pending>);

#[derive(Default)]
struct Pending {
    notes: Vec<Note>,
    /// The number of frames that have been traced, with a fraction for those under way.
    traced: f64,
    finished: usize,
    reused: usize,
}

enum Note {
    Debug(String),
    Warning(Diagnostic),
}

impl EventQueue {
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn push_message(&self, message: Message) {
        match message {
            Message::Debug(text) => self.pending().notes.push(Note::Debug(text.into())),
            Message::Warning(warning) => self.pending().notes.push(Note::Warning(warning.clone())),
            Message::Progress(_) | Message::Opening(_) => {}
        }
    }

    pub fn observe(&self, event: Event) {
        let mut pending = self.pending();
        if let Some(text) = event.warning() {
            pending.notes.push(Note::Warning(Diagnostic::warning(text)));
        } else if let Event::Traced(share) = event {
            pending.traced += share;
        } else if let Event::Finished { reused, .. } = event {
            pending.finished += 1;
            pending.reused += usize::from(reused);
        }
    }

    /// Counts the frames so far as done. A picture in memory is never [`Event::Finished`].
    pub fn mark_done(&self, frames: usize) {
        let mut pending = self.pending();
        (pending.traced, pending.finished, pending.reused) = (frames as f64, frames, 0);
    }

    /// Calls the methods of a `kinora._listener.Listener`.
    pub fn deliver(&self, listener: &Bound<PyAny>) -> PyResult<()> {
        let (notes, done) = {
            let mut pending = self.pending();
            (std::mem::take(&mut pending.notes), (pending.traced + pending.reused as f64).max(pending.finished as f64))
        };
        for note in notes {
            match note {
                Note::Debug(text) => listener.call_method1("debug", (text,))?,
                Note::Warning(warning) => {
                    listener.call_method1("warn", (instance(listener.py(), "SceneWarning", &warning)?,))?
                }
            };
        }
        listener.call_method1("advance", (done,)).map(drop)
    }
}
