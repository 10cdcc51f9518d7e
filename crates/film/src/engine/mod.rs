//! Runs a job: frames are evaluated, traced and encoded side by side on rayon's threads, and written in order.

mod backlog;
mod evaluate;
mod guard;
mod pace;
mod pipeline;
mod scouts;
mod write;

use crate::disk::write_whole;
use crate::still::{Exposure, Quantiser};
use crate::{Encoder, Error, Event, Format, Job, Result, Summary, Timeline, check_picture_size, is_same_file};
use backlog::{Backlog, Ticket};
use evaluate::Evaluation;
use guard::Guard;
use kinora_base::Digest;
use kinora_lang::{Animation, Diagnostic, Evaluator, Frame, Message, Setup};
use kinora_render::{Effort, Options, Picture, Renderer, Watch};
use kinora_scene::Scene;
use pipeline::Pipeline;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Instant;

pub(crate) use evaluate::PAINTER;
pub use guard::overwrites;
pub(crate) use pace::{Pace, bytes_in_use};
pub(crate) use write::{Shelves, Writer};

/// For every thread that touches a scene: deep nesting is deep recursion. Only what is used takes memory.
pub const STACK_BYTES: usize = 64 << 20;

/// Starts rayon's global pool, with a thread for each core unless told otherwise. Only the first call counts.
pub fn start_threads(count: Option<usize>) {
    static STARTED: Once = Once::new();
    // It fails if the program has a pool of its own, which then serves.
    let builder = rayon::ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).stack_size(STACK_BYTES);
    STARTED.call_once(|| drop(builder.build_global()));
}

/// One scene, with all that is worth keeping from frame to frame and from job to job.
pub struct Engine {
    /// The size must stay as it was given to [`Engine::new`].
    pub options: Options,
    pub(crate) source: Source,
    pub(crate) renderer: Renderer,
}

/// The evaluator, and the ends of its sink that a job holds.
pub(crate) struct Source {
    pub path: PathBuf,
    pub setup: Setup,
    pub evaluator: Evaluator,
    backlog: Arc<Backlog>,
    /// Set while frames are evaluated only for the files that they write.
    muted: Arc<AtomicBool>,
    /// By the scene, in any frame so far: as it named them, and with links resolved.
    written: HashSet<PathBuf>,
    pub read: HashSet<PathBuf>,
    /// See [`Frame::files_found`].
    pub found: BTreeSet<(PathBuf, PathBuf)>,
}

/// A frame on its way: first its scenes, then its picture. It has neither if it is on disk already.
struct Work<T> {
    number: u32,
    key: Digest,
    load: Option<T>,
    ticket: Ticket,
}

type Observer<'a> = &'a (dyn Fn(Event) + Sync);

/// Is shown each frame's number, key and scenes, and says whether the frame goes on to be rendered.
type Chooser<'a> = &'a (dyn Fn(u32, Digest, &[Scene]) -> Result<bool> + Sync);

impl Engine {
    /// Set [`Setup::reuse`] if more than one job will be run. A job of several frames sets it by itself.
    pub fn new(scene: &Path, mut setup: Setup, options: Options) -> Result<Self> {
        start_threads(None);
        setup.image_size = [options.width, options.height];
        check_picture_size(setup.image_size, setup.limits.pixels)?;
        let (backlog, muted) = (Arc::new(Backlog::default()), Arc::new(AtomicBool::new(false)));
        let (sink, waiting, is_muted) = (setup.sink, backlog.clone(), muted.clone());
        // Each of several evaluators gives the same warnings.
        let warned = Mutex::new(HashSet::new());
        let is_new = move |warning: &Diagnostic| {
            warned
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert((warning.location.clone(), warning.message.clone()))
        };
        setup.sink = Arc::new(move |message| {
            match message {
                Message::Debug(_) if is_muted.load(Ordering::Relaxed) => return,
                Message::Warning(warning) if !is_new(warning) => return,
                Message::Opening(path) => waiting.wait_for(path),
                _ => {}
            }
            sink(message);
        });
        let renderer = if setup.reuse { Renderer::for_film() } else { Renderer::default() };
        let evaluator = Evaluator::new(scene, setup.clone());
        let source = Source {
            path: scene.into(),
            setup,
            evaluator,
            backlog,
            muted,
            written: HashSet::new(),
            read: HashSet::new(),
            found: BTreeSet::new(),
        };
        Ok(Self { options, source, renderer })
    }

    /// What the scene's `// ANIMATION` and `// FRAME_RATE` comments say.
    pub fn animation(&mut self) -> Result<Animation> {
        Ok(self.source.evaluator.animation()?)
    }

    /// The film that those comments describe, or a still.
    pub fn timeline(&mut self) -> Result<Timeline> {
        let Animation { milliseconds, frame_rate } = self.animation()?;
        Timeline::checked(milliseconds.map(|length| length / 1000.0), frame_rate, false, &self.source.setup.limits)
    }

    /// Evaluates a job's frames without rendering them. It stops at a frame that stands for all the others.
    pub fn evaluate(&mut self, job: &Job, mut take: impl FnMut(u32, &Frame)) -> Result<()> {
        self.prepare(job);
        self.source.each_frame(job, |number, frame| {
            take(number, frame);
            Ok(())
        })
    }

    /// Writes a picture of the caller's, unless that would overwrite anything that the scene has read.
    pub fn save(&self, picture: &Picture, path: &Path, format: Format) -> Result<()> {
        if self.source.read.iter().any(|input| is_same_file(input, path)) {
            return Err(overwrites(path));
        }
        write_whole(path, &Encoder::new(format).encode(picture).map_err(Error::writing(path))?)
    }

    /// Whether a change to this file could be the doing of the scene or of the last job.
    pub fn may_have_written(&self, path: &Path) -> bool {
        self.source.may_have_written(path)
    }

    /// Recording work for later frames costs a little, so a single picture goes without.
    pub(crate) fn prepare(&mut self, job: &Job) {
        let catches_up = job.catch_up && job.frames.first() > Some(job.timeline.frames().start());
        let is_film = job.frames.len() > 1 || job.shutter.is_some();
        if !self.source.setup.reuse && (is_film || catches_up) {
            self.source.setup.reuse = true;
            self.source.restart();
            self.renderer = if is_film { Renderer::for_film() } else { Renderer::default() };
        }
    }

    /// Frames that were finished stay on disk, whatever goes wrong later.
    pub fn run(&mut self, job: &Job, observe: &(dyn Fn(Event) + Sync)) -> Result<Summary> {
        self.run_chosen(job, Shelves::open, observe, &|_, _, _| Ok(true))
    }

    pub(crate) fn run_chosen(
        &mut self,
        job: &Job,
        open_shelves: impl FnOnce(&Job) -> Result<Shelves>,
        observe: Observer,
        choose: Chooser,
    ) -> Result<Summary> {
        let options = Options { depth: job.output.depth.is_some(), ..self.options.clone() };
        let cancel = self.source.setup.cancel.clone();
        self.prepare(job);
        job.output.check_size([options.width, options.height])?;
        let guard = Guard::new(job, &self.source.path)?;
        let shelves = open_shelves(job)?;
        let writer = Writer::new(job, &shelves, &options, &cancel)?;
        self.source.backlog.expect(job.output.sequences().map(|(names, _)| names.clone()).collect());
        let renderer = std::mem::take(&mut self.renderer);
        let pipeline = Pipeline::new((job, &options, &self.source.setup), renderer, writer, observe);
        let evaluation = Evaluation { source: &mut self.source, job, options: &options, shelves: &shelves, guard };
        let evaluated = rayon::scope(|scope| evaluation.run((&pipeline, scope), observe, choose));
        let writer;
        (self.renderer, writer) = pipeline.finish();
        // The error of the earliest frame counts.
        let (writer, read_clock) = (writer?, evaluated?);
        Ok(Summary { read_clock, ..writer.finish(observe)? })
    }
}

/// What one frame at a time is traced with.
struct Easel {
    renderer: Renderer,
    quantiser: Quantiser,
}

impl From<Renderer> for Easel {
    fn from(renderer: Renderer) -> Self {
        Self { renderer, quantiser: Quantiser::default() }
    }
}

impl Easel {
    fn paint(
        &mut self,
        mut scenes: Vec<Scene>,
        is_still: bool,
        options: &Options,
        format: &Format,
        watch: &Watch,
    ) -> Result<(Option<Exposure>, Effort)> {
        let started = Instant::now();
        if let [scene] = &scenes[..]
            && let Some(flat) = self.quantiser.paint_flat(scene, options, format)
        {
            watch.cancel.check()?;
            watch.progress.inspect(|progress| progress(1.0));
            return Ok((Some(flat), Effort { preparing: started.elapsed(), ..Effort::default() }));
        }
        let picture = match scenes.pop_if(|_| is_still) {
            Some(scene) => Some(self.renderer.render_once(scene, options, watch)?),
            None => expose(&mut self.renderer, &scenes, options, watch)?,
        };
        Ok((picture.map(Exposure::Picture), self.renderer.effort()))
    }
}

/// The mean picture of the scenes, with the depth of the middle one.
pub(crate) fn expose(
    renderer: &mut Renderer,
    scenes: &[Scene],
    options: &Options,
    watch: &Watch,
) -> Result<Option<Picture>> {
    let mut mean: Option<Picture> = None;
    for (before, scene) in scenes.iter().enumerate() {
        let picture = renderer.render(scene, options, watch)?;
        let Some(mean) = &mut mean else {
            mean = Some(picture);
            continue;
        };
        // A running mean leaves what stands still exactly as it is.
        let weight = 1.0 / (before + 1) as f32;
        for (mean, value) in mean.pixels.as_flattened_mut().iter_mut().zip(picture.pixels.as_flattened()) {
            *mean += (value.min(f32::MAX) - *mean).max(f32::MIN) * weight;
        }
        if before == scenes.len() / 2 {
            mean.depth = picture.depth;
        }
    }
    Ok(mean)
}
