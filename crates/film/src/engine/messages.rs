//! Holds back what an evaluation says, until it is known that the evaluation counts.

use crate::locked;
use kinora_lang::{Diagnostic, Message};
use std::sync::Mutex;

/// A message that outlives its evaluation.
pub enum OwnedMessage {
    Debug(String),
    Warning(Box<Diagnostic>),
}

impl OwnedMessage {
    /// `None` for a message that means something only at the moment when it is sent.
    pub fn of(message: Message) -> Option<Self> {
        match message {
            Message::Debug(text) => Some(Self::Debug(text.into())),
            Message::Warning(warning) => Some(Self::Warning(warning.clone().into())),
            Message::Progress(_) | Message::Opening(_) => None,
        }
    }

    pub fn borrowed(&self) -> Message<'_> {
        match self {
            Self::Debug(text) => Message::Debug(text),
            Self::Warning(warning) => Message::Warning(warning),
        }
    }
}

/// What becomes of `#debug` text and warnings.
#[derive(Default)]
pub enum Mode {
    #[default]
    Pass,
    /// `#debug` text is dropped, since the frame is evaluated only for the files that it writes.
    Mute,
    /// Both are buffered, since the frame may have to be evaluated again.
    Buffer(Vec<OwnedMessage>),
}

/// Lies between the evaluator and the job's sink.
#[derive(Default)]
pub struct MessageFilter(Mutex<Mode>);

impl MessageFilter {
    /// Returns the messages that were buffered.
    pub fn set(&self, mode: Mode) -> Vec<OwnedMessage> {
        if let Mode::Buffer(buffered) = std::mem::replace(&mut *locked(&self.0), mode) { buffered } else { Vec::new() }
    }

    pub fn send(&self, message: Message, sink: impl Fn(Message)) {
        let mut mode = locked(&self.0);
        match (&mut *mode, message) {
            (Mode::Mute, Message::Debug(_)) => {}
            (Mode::Buffer(buffered), Message::Debug(_) | Message::Warning(_)) => {
                buffered.extend(OwnedMessage::of(message));
            }
            // The user of a slow frame should not have to wait for its text.
            (Mode::Buffer(_), Message::Progress(_)) => {
                drop(mode);
                self.set(Mode::Pass).iter().map(OwnedMessage::borrowed).chain([message]).for_each(sink);
            }
            _ => {
                drop(mode);
                sink(message);
            }
        }
    }
}
