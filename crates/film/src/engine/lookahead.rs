//! More evaluators, which take the next frames speculatively while the job's own evaluator takes this one.
//!
//! A worker saves no file, and buffers its messages until its frame's turn. If any frame fails, writes a file or looks
//! for one of the job's pictures, the workers' results are thrown away, and the rest of the job is evaluated in order.

use super::Source;
use super::messages::OwnedMessage;
use crate::{Result, locked};
use kinora_base::{Cancel, Content};
use kinora_lang::{Clock, Evaluator, Frame, Message, Setup};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Lookahead {
    workers: Vec<Worker>,
    /// The results for the moments that come next, in order.
    ready: VecDeque<(Frame, Vec<OwnedMessage>)>,
    /// Stops the workers, for the rest of the job.
    stop: Cancel,
}

struct Worker {
    evaluator: Evaluator,
    messages: Arc<Mutex<Vec<OwnedMessage>>>,
}

impl Worker {
    fn new(source: &Source, stop: &Cancel) -> Self {
        let (messages, pending_writes) = (Arc::<Mutex<Vec<OwnedMessage>>>::default(), source.pending_writes.clone());
        let (buffer, cancel, to_set) = (messages.clone(), source.setup.cancel.clone(), stop.clone());
        let sink = Arc::new(move |message: Message| match message {
            Message::Opening(path) if pending_writes.expects(path) => to_set.set(),
            Message::Progress(_) if cancel.is_set() => to_set.set(),
            _ => locked(&buffer).extend(OwnedMessage::of(message)),
        });
        let setup = Setup { dry_run: true, cancel: stop.clone(), sink, ..source.setup.clone() };
        Self { evaluator: Evaluator::new(&source.path, setup), messages }
    }

    fn evaluate(&mut self, clock: &Clock, stop: &Cancel) -> Option<(Frame, Vec<OwnedMessage>)> {
        let Some(frame) = self.evaluator.evaluate(clock).ok().filter(|frame| frame.files_written.is_empty()) else {
            stop.set();
            return None;
        };
        // The scene's parts remember their digests, which saves the evaluating loop from working them out.
        frame.scene.digest();
        Some((frame, std::mem::take(&mut locked(&self.messages))))
    }
}

impl Lookahead {
    /// The frame for `clock`, and how long it took if it was evaluated now. The workers take the `next` clocks meanwhile.
    pub fn evaluate(
        &mut self,
        source: &mut Source,
        clock: &Clock,
        next: impl Iterator<Item = Clock>,
    ) -> Result<(Frame, Option<Duration>)> {
        if source.has_written() {
            // A replay of skipped frames may have written files that the workers did not see.
            self.ready.clear();
        }
        if let Some((frame, messages)) = self.ready.pop_front() {
            source.setup.cancel.check()?;
            messages.iter().for_each(|message| (source.setup.sink)(message.borrowed()));
            source.note(&frame);
            return Ok((frame, None));
        }
        let Self { workers, stop, .. } = self;
        let next: Vec<Clock> = next.take_while(|_| !stop.is_set() && !source.has_written()).collect();
        workers.resize_with(workers.len().max(next.len()), || Worker::new(source, stop));
        let own = || {
            let (started, frame) = (Instant::now(), source.evaluate(clock));
            if frame.is_err() || source.has_written() {
                stop.set();
            }
            frame.map(|frame| (frame, Some(started.elapsed())))
        };
        let ahead =
            workers.par_iter_mut().zip(&next).with_max_len(1).map(|(worker, clock)| worker.evaluate(clock, stop));
        // The job's own frame stays on this thread. It may wait for a picture, so it must not lie on the stack above the
        // task that makes that picture.
        let (frame, results) = match next.len() {
            0 => ({ own }(), None),
            _ => rayon::join(own, || ahead.collect::<Option<Vec<_>>>()),
        };
        match stop.is_set() {
            true => workers.clear(),
            false => self.ready.extend(results.into_iter().flatten()),
        }
        frame
    }
}
