//! The first stage: scenes for the frames that are not on disk already.

use super::composite::Composite;
use super::guard::InputGuard;
use super::lookahead::Lookahead;
use super::pipeline::Pipeline;
use super::write::Destinations;
use super::{Chooser, Observer, Source, Work, bytes_in_use};
use crate::disk::folder_of;
use crate::{Error, Event, Freshness, Job, Result, Soundtrack, is_same_file, refuse};
use kinora_base::Digest;
use kinora_lang::{Clock, Evaluator, Frame};
use kinora_render::Options;
use kinora_scene::Scene;
use std::collections::HashMap;
use std::path::Path;

/// The version and the source digest of kinora. They are part of every key, since another build may give other pixels.
pub const BUILD_ID: [&str; 2] = [env!("CARGO_PKG_VERSION"), env!("KINORA_SOURCE")];

/// The loop that evaluates one job's frames in order.
pub struct Evaluation<'a> {
    pub source: &'a mut Source,
    pub job: &'a Job,
    pub options: &'a Options,
    pub destinations: &'a Destinations,
    pub guard: InputGuard,
    /// The sounds and markers that are known so far, which every frame has to agree with.
    pub soundtrack: Soundtrack,
}

impl Evaluation<'_> {
    /// Submits each frame to the pipeline, and returns whether the scene read the clock.
    pub(super) fn run<'s>(
        self,
        (pipeline, scope): (&'s Pipeline, &rayon::Scope<'s>),
        observe: Observer,
        choose: Chooser,
    ) -> Result<bool> {
        let Self { source, job, options, destinations, guard, soundtrack } = self;
        let (mut soundtrack, mut tells_of_sound) = (Some(soundtrack), job.drops_sound());
        let (mut read_clock, mut seen) = (false, HashMap::new());
        let (mut lookahead, mut next) =
            (Lookahead::default(), job.frames.iter().flat_map(|&number| job.all_clocks(number)));
        let is_blurred = job.frames.first().is_some_and(|&first| job.clocks(first).len() > 1);
        let names_writes = is_blurred && source.evaluator.names_writes();
        for &number in job.frames.iter().take_while(|_| pipeline.make_room()) {
            let (mut scenes, mut clocks) = ([Vec::new(), Vec::new()], job.all_clocks(number).peekable());
            while let Some(clock) = clocks.next() {
                next.next();
                let outgoing = job.timeline.outgoing_clock(number, job.offset).filter(|_| clock.is_outgoing());
                let own = outgoing.unwrap_or_else(|| job.timeline.clock(number, job.offset));
                source.blurred_frame = is_blurred.then_some(own);
                if names_writes && number == *job.timeline.frames().start() && scenes.iter().all(Vec::is_empty) {
                    // A loop's first moment lies at its end, so the frame's own time has to show which files it starts.
                    source.evaluate_in_film(job, (number, &own), |source| source.evaluate(&own))?;
                }
                let others = pipeline.with_concurrency(|concurrency| concurrency.evaluators() - 1);
                let frame = source.evaluate_in_film(job, (number, &clock), |source| {
                    let (frame, took) = lookahead.evaluate(source, &clock, next.clone().take(others))?;
                    if let Some(took) = took {
                        pipeline.with_concurrency(|concurrency| concurrency.note_evaluating(took, bytes_in_use));
                    }
                    Ok(frame)
                });
                source.blurred_frame = None;
                source.refuse_split_feedback(job, number)?;
                let frame = frame?;
                for (path, digest) in
                    frame.files_read.iter().filter_map(|file| Some((file.path.as_ref()?, file.digest)))
                {
                    guard.check(path, number)?;
                    let has_changed = seen.insert(path.clone(), digest).is_some_and(|earlier| earlier != digest);
                    match has_changed && !source.may_have_written(path) {
                        true if job.stops_at_edit => return Err(Error::Edited(path.clone())),
                        true => {
                            // The edit may have changed the sounds too.
                            soundtrack = None;
                            observe(Event::Edited(path, number));
                        }
                        false => {}
                    }
                }
                let is_last_of_shot = clocks.peek().is_none_or(|next| next.is_outgoing() != clock.is_outgoing());
                if is_blurred && is_last_of_shot && (names_writes || source.has_written()) {
                    // The shutter's moments keep no writes, so the files move on once, as they do without blur.
                    source.evaluate_in_film(job, (number, &own), |source| source.evaluate(&own))?;
                }
                if let Some(soundtrack) = &mut soundtrack {
                    soundtrack.add_frame(number, &frame)?;
                }
                if frame.cues.has_sound() && std::mem::take(&mut tells_of_sound) {
                    observe(Event::NoSoundTrack);
                }
                read_clock |= frame.read_clock;
                scenes[usize::from(!clock.is_outgoing())].push(frame.scene);
            }
            if options.alpha && number == job.frames[0] && scenes[1].iter().all(has_opaque_background) {
                observe(Event::OpaqueBackground);
            }
            let mut composite = Composite::new(job, number, scenes, options, &source.path);
            let key = composite.key(job, options, &source.path);
            if !choose(number, key, &composite)? {
                continue;
            }
            let may_reuse = job.output.reuse && !job.output.is_stream() && destinations.all().next().is_some();
            let is_current = may_reuse && find_on_disk(destinations, (number, key), &mut composite, observe);
            if !source.setup.reuse {
                // The tokens are freed before tracing, since those of a big mesh take more room than the mesh.
                source.restart();
            }
            let work = Work {
                number,
                key,
                payload: (!is_current).then_some(composite),
                pending_write: source.pending_writes.add(),
            };
            pipeline.submit(scope, work);
        }
        Ok(read_clock)
    }
}

/// Returns whether a frame's files are current. If they are not, its composite takes what earlier runs have kept.
fn find_on_disk(
    destinations: &Destinations,
    (number, key): (u32, Digest),
    composite: &mut Composite<Vec<Scene>>,
    observe: Observer,
) -> bool {
    let found = Vec::from_iter(destinations.all().map(|destination| destination.freshness(number, key)));
    if found.iter().all(|&found| found == Freshness::Current) {
        return true;
    }
    composite.take_kept(key, destinations);
    for (destination, found) in destinations.all().zip(found) {
        if matches!(found, Freshness::Stale | Freshness::Damaged) && !composite.is_kept() {
            observe(Event::Replacing(&destination.path(number, key), found));
        }
    }
    false
}

fn has_opaque_background(scene: &Scene) -> bool {
    !scene.settings.is_legacy() && scene.atmosphere.background.is_some_and(|colour| colour.is_opaque())
}

impl Source {
    /// Evaluates one moment with the scene's files as they are, whichever frames came before.
    pub fn evaluate(&mut self, clock: &Clock) -> Result<Frame> {
        self.setup.cancel.check()?;
        let frame = match self.blurred_frame {
            Some(own) => self.evaluate_shutter_moment(clock, &own)?,
            None => self.evaluator.evaluate(clock)?,
        };
        self.note(&frame);
        Ok(frame)
    }

    /// Evaluates a moment of an open shutter, which finds the scene's files as its frame does and leaves them so.
    fn evaluate_shutter_moment(&mut self, clock: &Clock, own: &Clock) -> kinora_lang::Result<Frame> {
        self.evaluator.evaluate_provisionally(clock).or_else(|fault| {
            // A scene that starts its files under `#if (clock = 0)` has none yet for the moments beside that time.
            let frame = self.evaluator.evaluate_provisionally(own).ok();
            frame.filter(|frame| !frame.files_written.is_empty() && !self.setup.cancel.is_set()).ok_or(fault)
        })
    }

    /// Adds a frame's files to those that the scene has used.
    pub(super) fn note(&mut self, frame: &Frame) {
        for path in &frame.files_written {
            if self.written.insert(path.clone()) {
                self.written.extend(path.canonicalize());
            }
        }
        self.note_inputs(frame);
    }

    /// Adds the files that a frame has read or looked for.
    pub(super) fn note_inputs(&mut self, frame: &Frame) {
        self.has_sound |= frame.cues.has_sound();
        self.read.extend(frame.files_read.iter().filter_map(|file| file.path.clone()));
        let originals = frame.files_read.iter().filter(|file| !file.is_own_output);
        self.read_as_found.extend(originals.filter_map(|file| file.path.clone()));
        self.found.extend(frame.files_found.iter().cloned());
    }

    /// Evaluates the job's frames in order, and stops after one that stands for all the others. In a transition,
    /// `take` is given the outgoing shot before the frame's own.
    pub fn each_frame(&mut self, job: &Job, mut take: impl FnMut(u32, &Frame, &Evaluator) -> Result<()>) -> Result<()> {
        self.start_film(job);
        let mut soundtrack = Soundtrack::new(&job.timeline);
        let mut evaluate_all = || {
            for &number in &job.frames {
                if let Some(clock) = job.timeline.outgoing_clock(number, job.offset) {
                    let frame = self.evaluate_in_film(job, (number, &clock), |source| source.evaluate(&clock))?;
                    take(number, &frame, &self.evaluator)?;
                }
                let clock = job.timeline.clock(number, job.offset);
                let frame = self.evaluate_in_film(job, (number, &clock), |source| source.evaluate(&clock))?;
                soundtrack.add_frame(number, &frame)?;
                take(number, &frame, &self.evaluator)?;
                if !frame.may_vary() {
                    break;
                }
            }
            Ok(())
        };
        let result = evaluate_all();
        self.after_saving(result)
    }

    /// Whether any frame so far has written a file.
    pub fn has_written(&self) -> bool {
        !self.written.is_empty()
    }

    /// Refuses a shard whose frame looks for another's picture, since that would depend on which shard happens to be ahead.
    fn refuse_split_feedback(&self, job: &Job, number: u32) -> Result<()> {
        let absolute = |folder| std::path::absolute(folder).ok();
        for path in self.pending_writes.take_asked().iter().filter(|_| job.output.is_shard) {
            for (names, _) in job.output.sequences().filter(|(names, _)| names.is_sequence() && names.may_include(path))
            {
                let (asked, own) = (folder_of(path).to_owned(), folder_of(&names.pattern()).to_owned());
                if is_same_file(&asked, &own) || absolute(asked) == absolute(own) {
                    refuse!(
                        "frame {number} reads {}, a picture of the same film, so the film cannot be split\n\
                         render it in one piece",
                        path.display()
                    );
                }
            }
        }
        Ok(())
    }

    /// Whether the path is a file that the scene has written, or looks like one of the job's pictures.
    pub fn may_have_written(&self, path: &Path) -> bool {
        self.written.contains(path)
            || self.pending_writes.expects(path)
            || (self.has_written() && path.canonicalize().is_ok_and(|real| self.written.contains(&real)))
    }

    /// Frees the evaluator's tokens and caches.
    pub fn restart(&mut self) {
        self.evaluator.restart(self.setup.reuse);
    }
}
