//! More evaluators, which take the next frames while the job's own takes this one.
//!
//! A scout writes no file and keeps what it has to say until its frame's turn. If any frame fails, writes a file or
//! looks for one of the job's pictures, the scouts' work is thrown away, and the rest of the job is evaluated in order.

use super::Source;
use crate::Result;
use kinora_base::{Cancel, Content};
use kinora_lang::{Clock, Diagnostic, Evaluator, Frame, Message, Setup};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Scouts {
    scouts: Vec<Scout>,
    /// For the moments that come next.
    reports: VecDeque<(Frame, Vec<Said>)>,
    /// Once set, there is no more scouting.
    recall: Cancel,
}

struct Scout {
    evaluator: Evaluator,
    said: Arc<Mutex<Vec<Said>>>,
}

enum Said {
    Debug(String),
    Warning(Box<Diagnostic>),
}

impl Scout {
    fn new(source: &Source, recall: &Cancel) -> Self {
        let (said, backlog) = (Arc::<Mutex<Vec<Said>>>::default(), source.backlog.clone());
        let (heard, cancel, to_set) = (said.clone(), source.setup.cancel.clone(), recall.clone());
        let sink = Arc::new(move |message: Message| {
            let keep = |said| heard.lock().unwrap_or_else(PoisonError::into_inner).push(said);
            match message {
                Message::Debug(text) => keep(Said::Debug(text.into())),
                Message::Warning(warning) => keep(Said::Warning(warning.clone().into())),
                Message::Opening(path) if backlog.expects(path) => to_set.set(),
                Message::Progress(_) if cancel.is_set() => to_set.set(),
                _ => {}
            }
        });
        let setup = Setup { dry_run: true, cancel: recall.clone(), sink, ..source.setup.clone() };
        Self { evaluator: Evaluator::new(&source.path, setup), said }
    }

    fn report(&mut self, clock: &Clock, recall: &Cancel) -> Option<(Frame, Vec<Said>)> {
        let Some(frame) = self.evaluator.evaluate(clock).ok().filter(|frame| frame.files_written.is_empty()) else {
            recall.set();
            return None;
        };
        // Its parts remember their digests, which saves the evaluating loop from working them out.
        frame.scene.digest();
        Some((frame, std::mem::take(&mut self.said.lock().unwrap_or_else(PoisonError::into_inner))))
    }
}

impl Scouts {
    /// The frame for `clock`, and how long it took if it was evaluated now. The scouts take the `next` clocks meanwhile.
    pub fn evaluate(
        &mut self,
        source: &mut Source,
        clock: &Clock,
        next: impl Iterator<Item = Clock>,
    ) -> Result<(Frame, Option<Duration>)> {
        if let Some((frame, said)) = self.reports.pop_front() {
            source.setup.cancel.check()?;
            for said in &said {
                (source.setup.sink)(match said {
                    Said::Debug(text) => Message::Debug(text),
                    Said::Warning(warning) => Message::Warning(warning),
                });
            }
            source.note(&frame);
            return Ok((frame, None));
        }
        let Self { scouts, recall, .. } = self;
        let next: Vec<Clock> = next.take_while(|_| !recall.is_set() && !source.has_written()).collect();
        scouts.resize_with(scouts.len().max(next.len()), || Scout::new(source, recall));
        let own = || {
            let (started, frame) = (Instant::now(), source.evaluate(clock));
            if frame.is_err() || source.has_written() {
                recall.set();
            }
            frame.map(|frame| (frame, Some(started.elapsed())))
        };
        let scouting =
            scouts.par_iter_mut().zip(&next).with_max_len(1).map(|(scout, clock)| scout.report(clock, recall));
        // The first stays on this thread. It may wait for a picture, so it must not lie on top of the task that makes it.
        let (frame, reports) = match next.len() {
            0 => ({ own }(), None),
            _ => rayon::join(own, || scouting.collect::<Option<Vec<_>>>()),
        };
        match recall.is_set() {
            true => scouts.clear(),
            false => self.reports.extend(reports.into_iter().flatten()),
        }
        frame
    }
}
