//! The stages after evaluation, as tasks of the pool: each starts those that it has made possible, and none waits.

use super::composite::{Composite, Side, SidePicture};
use super::concurrency::{Concurrency, bytes_in_use};
use super::pending_writes::help_until;
use super::write::{Encoders, Files, Writer};
use super::{Observer, Tracer, Work};
use crate::still::Rendered;
use crate::{Error, Event, Job, Result, locked};
use kinora_base::Digest;
use kinora_lang::Setup;
use kinora_render::{Caps, Journal, Options, Renderer, Watch};
use kinora_scene::Scene;
use rayon::Scope;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

/// Traces, encodes and writes the frames that are submitted to it.
pub struct Pipeline<'a> {
    job: &'a Job,
    options: &'a Options,
    cancel: kinora_base::Cancel,
    observe: Observer<'a>,
    is_still: bool,
    /// These are copied for each frame that is encoded beside another.
    encoders: Encoders<'a>,
    state: Mutex<State<'a>>,
    /// Only the task that has set `is_writing` locks the writer.
    writer: Mutex<Writer<'a>>,
}

/// The queues between the stages. A frame is known by its place in the order of submission.
#[derive(Default)]
struct State<'a> {
    concurrency: Concurrency,
    to_trace: VecDeque<(usize, Work<Composite<Vec<Scene>>>)>,
    to_write: BTreeMap<usize, Result<Work<Files>>>,
    /// The last tracer in the list was used last, so it has the most to reuse.
    idle_tracers: Vec<Tracer>,
    idle_encoders: Vec<Encoders<'a>>,
    submitted: usize,
    being_traced: usize,
    written: usize,
    is_writing: bool,
    caps_told: Caps,
    failure: Option<Error>,
}

impl State<'_> {
    /// Stops the job. Dropping the queued frames ends their pending writes, so that nothing waits for them.
    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
        self.to_trace.clear();
        self.to_write.clear();
    }
}

/// Stops the job if its task panics, so that the panic reaches the caller.
struct PanicGuard<'a, 'b>(&'b Pipeline<'a>);

impl Drop for PanicGuard<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            locked(&self.0.state).fail(Error::Cancelled);
        }
    }
}

impl<'a> Pipeline<'a> {
    pub(super) fn new(
        (job, options, setup): (&'a Job, &'a Options, &Setup),
        renderer: Renderer,
        writer: Writer<'a>,
        observe: Observer<'a>,
    ) -> Self {
        let concurrency = Concurrency::new(rayon::current_num_threads(), job.frames.len(), setup.limits.memory);
        let state = State { concurrency, idle_tracers: vec![renderer.into()], ..State::default() };
        let (cancel, encoders) = (setup.cancel.clone(), writer.encoders());
        Self {
            job,
            options,
            cancel,
            observe,
            is_still: !setup.reuse,
            encoders,
            state: state.into(),
            writer: writer.into(),
        }
    }

    pub fn with_concurrency<T>(&self, visit: impl FnOnce(&mut Concurrency) -> T) -> T {
        visit(&mut locked(&self.state).concurrency)
    }

    /// Works on earlier frames until there is room for another. Returns false if the job has failed.
    pub fn make_room(&self) -> bool {
        help_until(|| {
            let State { concurrency, to_trace, submitted, written, failure, .. } = &*locked(&self.state);
            let has_room = to_trace.len() < concurrency.renderers().max(concurrency.evaluators());
            failure.is_some() || (has_room && submitted - written < concurrency.frames_under_way())
        });
        locked(&self.state).failure.is_none()
    }

    pub(super) fn submit<'s>(&'s self, scope: &Scope<'s>, work: Work<Composite<Vec<Scene>>>) {
        let mut state = locked(&self.state);
        if state.failure.is_none() {
            let place = state.submitted;
            state.submitted += 1;
            state.to_trace.push_back((place, work));
            self.start_tracing(scope, &mut state);
        }
    }

    /// Returns the warmest renderer and the writer. Call it once the scope has ended.
    pub fn finish(self) -> (Renderer, Result<Writer<'a>>) {
        let State { mut idle_tracers, failure, .. } = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        let writer = self.writer.into_inner().unwrap_or_else(PoisonError::into_inner);
        (idle_tracers.pop().map(|tracer| tracer.renderer).unwrap_or_default(), failure.map_or(Ok(writer), Err))
    }

    fn start_tracing<'s>(&'s self, scope: &Scope<'s>, state: &mut State) {
        while state.being_traced < state.concurrency.renderers()
            && let Some((place, work)) = state.to_trace.pop_front()
        {
            state.being_traced += 1;
            let tracer = state.idle_tracers.pop().unwrap_or_else(|| Renderer::for_film().into());
            scope.spawn(move |scope| self.process(scope, tracer, place, work));
        }
    }

    fn process<'s>(&'s self, scope: &Scope<'s>, mut tracer: Tracer, place: usize, work: Work<Composite<Vec<Scene>>>) {
        let (_panic_guard, Work { number, key, payload, pending_write }) = (PanicGuard(self), work);
        let traced = payload.map(|composite| self.trace(&mut tracer, number, composite)).transpose();
        let mut state = locked(&self.state);
        state.being_traced -= 1;
        state.idle_tracers.push(tracer);
        self.start_tracing(scope, &mut state);
        drop(state);
        let files = traced.and_then(|traced| traced.map(|composite| self.encode(number, key, composite)).transpose());
        self.write_in_order(place, files.map(|payload| Work { number, key, payload, pending_write }));
    }

    fn trace(&self, tracer: &mut Tracer, number: u32, composite: Composite<Vec<Scene>>) -> Result<Composite<Rendered>> {
        let (moments, mut sides) = (composite.scenes().count(), [None, None]);
        if moments == 0 && !composite.is_kept() {
            (self.observe)(Event::Traced(1.0));
        }
        tracer.outgoing.take_if(|_| composite.sides[0].is_none());
        for (index, side) in composite.sides.into_iter().enumerate() {
            let Some(Side { key, picture }) = side else { continue };
            let picture = match picture {
                SidePicture::Kept(files) => Some(SidePicture::Kept(files)),
                SidePicture::New(scenes) => {
                    self.trace_side(tracer, (number, key), scenes, moments, index == 0)?.map(SidePicture::New)
                }
            };
            sides[index] = picture.map(|picture| Side { key, picture });
        }
        Ok(Composite { blend: composite.blend, sides })
    }

    /// Traces the scenes of one picture. Its frame has so many `moments` to trace in all.
    fn trace_side(
        &self,
        tracer: &mut Tracer,
        (number, key): (u32, Digest),
        scenes: Vec<Scene>,
        moments: usize,
        is_outgoing: bool,
    ) -> Result<Option<Rendered>> {
        let progress = |share: f64| (self.observe)(Event::Traced(share / moments as f64));
        let tiles = self.encoders.tiles(number, key);
        let journal = tiles.as_ref().map(|tiles| tiles as &dyn Journal);
        let stats = self.job.stats.as_deref();
        let watch = Watch { cancel: self.cancel.clone(), progress: Some(&progress), journal, stats };
        let (rendered, effort) =
            tracer.trace(scenes, (self.is_still, is_outgoing), self.options, &self.job.output.format, &watch)?;
        self.with_concurrency(|concurrency| {
            concurrency.note_tracing(effort);
            concurrency.note_frame(bytes_in_use);
        });
        let caps = locked(&self.state).caps_told.learn(effort.caps);
        caps.for_each(|cap| (self.observe)(Event::Capped(cap)));
        Ok(rendered)
    }

    fn encode(&self, number: u32, key: Digest, composite: Composite<Rendered>) -> Result<Files> {
        let idle = locked(&self.state).idle_encoders.pop();
        let (mut encoders, started) = (idle.unwrap_or_else(|| self.encoders.another()), Instant::now());
        let files = encoders.encode_composite(number, key, composite, [self.options.width, self.options.height]);
        let mut state = locked(&self.state);
        state.concurrency.note_encoding(started.elapsed());
        state.idle_encoders.push(encoders);
        files
    }

    /// Writes all the frames whose turn has come, unless another task is doing so.
    fn write_in_order(&self, place: usize, work: Result<Work<Files>>) {
        let mut state = locked(&self.state);
        if state.failure.is_none() {
            state.to_write.insert(place, work);
        }
        while let (false, next) = (state.is_writing, state.written)
            && let Some(work) = state.to_write.remove(&next)
        {
            state.is_writing = true;
            drop(state);
            let put = |work| locked(&self.writer).put(work, self.observe);
            let result = work.and_then(put);
            state = locked(&self.state);
            (state.is_writing, state.written) = (false, next + 1);
            if let Err(error) = result {
                state.fail(error);
            }
        }
    }
}
