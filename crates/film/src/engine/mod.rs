//! Runs a job: frames are evaluated, traced and encoded side by side on rayon's threads, and written in order.

mod composite;
mod concurrency;
mod evaluate;
mod guard;
mod lookahead;
mod messages;
mod pending_writes;
mod picture;
mod pipeline;
mod replay;
mod sound;
mod write;

use crate::disk::write_whole;
use crate::still::{Quantiser, Rendered};
use crate::{
    Encoder, Error, Format, Job, Observer, Result, Soundtrack, Summary, Timeline, Timing, check_picture_size,
    is_same_file, locked,
};
use evaluate::Evaluation;
use kinora_base::Digest;
use kinora_lang::{Animation, Clock, Diagnostic, Evaluator, Frame, Message, Setup, resolved};
use kinora_render::{Effort, Options, Picture, Renderer, Watch};
use kinora_scene::Scene;
use messages::MessageFilter;
use pending_writes::{PendingWrite, PendingWrites};
use pipeline::Pipeline;
use replay::Replay;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub(crate) use composite::{Composite, SideKeys};
pub(crate) use concurrency::{Concurrency, SCENE_AND_STAGE, bytes_in_use};
pub(crate) use evaluate::BUILD_ID;
pub(crate) use guard::InputGuard;
pub use guard::overwrites;
pub(crate) use write::{Destinations, Encoders, Writer};

/// One scene, with all that is worth keeping from frame to frame and from job to job.
pub struct Engine {
    /// How frames are sampled. The size must stay as it was given to [`Engine::new`].
    pub options: Options,
    pub(crate) source: Source,
    pub(crate) renderer: Renderer,
}

/// A scene's evaluator, and what its frames have done with files.
pub(crate) struct Source {
    pub path: PathBuf,
    pub setup: Setup,
    pub evaluator: Evaluator,
    pending_writes: Arc<PendingWrites>,
    messages: Arc<MessageFilter>,
    replay: Replay,
    /// The frame's own clock, while a moment of its open shutter is evaluated.
    blurred_frame: Option<Clock>,
    /// The files that any frame so far has written, both as the scene named them and with links resolved.
    written: HashSet<PathBuf>,
    pub read: HashSet<PathBuf>,
    /// The files in `read` that held anything but the scene's own writing.
    pub read_as_found: HashSet<PathBuf>,
    /// Whether any frame so far has had a sound.
    pub has_sound: bool,
    /// See [`Frame::files_found`].
    pub found: BTreeSet<(PathBuf, PathBuf)>,
}

/// A frame on its way: first its scenes, then its picture. It has neither if it is on disk already.
struct Work<T> {
    number: u32,
    key: Digest,
    payload: Option<T>,
    pending_write: PendingWrite,
}

/// A callback that is shown each frame's number, key and scenes, and says whether the frame goes on to be rendered.
type Chooser<'a> = &'a (dyn Fn(u32, Digest, &Composite<Vec<Scene>>) -> Result<bool> + Sync);

impl Engine {
    /// Makes an engine for a scene file. Set [`Setup::reuse`] if more than one job will be run. A job of several frames
    /// sets it by itself.
    pub fn new(scene: &Path, mut setup: Setup, options: Options) -> Result<Self> {
        setup.image_size = [options.width, options.height];
        check_picture_size(setup.image_size, setup.limits.pixels)?;
        let (pending_writes, messages) = (Arc::new(PendingWrites::default()), Arc::new(MessageFilter::default()));
        let (sink, waiting, filter) = (setup.sink, pending_writes.clone(), messages.clone());
        // Each of several evaluators gives the same warnings.
        let warned = Mutex::new(HashSet::new());
        let is_new =
            move |warning: &Diagnostic| locked(&warned).insert((warning.location.clone(), warning.message.clone()));
        let deliver = move |message: Message| {
            match message {
                Message::Warning(warning) if !is_new(warning) => return,
                Message::Opening(path) => waiting.wait_for(path),
                _ => {}
            }
            sink(message);
        };
        setup.sink = Arc::new(move |message| filter.send(message, &deliver));
        let renderer = if setup.reuse { Renderer::for_film() } else { Renderer::default() };
        // A frame may be evaluated again, so its files are saved only once it is known to count.
        let evaluator = Evaluator::new(scene, Setup { dry_run: true, ..setup.clone() });
        let source = Source {
            path: scene.into(),
            setup,
            evaluator,
            pending_writes,
            messages,
            replay: Replay::default(),
            blurred_frame: None,
            written: HashSet::new(),
            read: HashSet::new(),
            read_as_found: HashSet::new(),
            has_sound: false,
            found: BTreeSet::new(),
        };
        Ok(Self { options, source, renderer })
    }

    /// What the scene's `// ANIMATION` and `// FRAME_RATE` comments say.
    pub fn animation(&mut self) -> Result<Animation> {
        Ok(self.source.evaluator.animation()?)
    }

    /// The film that the scene's header and shots describe, or a still.
    pub fn timeline(&mut self) -> Result<Timeline> {
        self.timeline_with(&Timing::default())
    }

    /// Like [`Self::timeline`], with what `timing` gives in place of what the scene says.
    pub fn timeline_with(&mut self, timing: &Timing) -> Result<Timeline> {
        Timeline::of_scene(self.animation()?, self.source.evaluator.shots()?, timing, &self.source.setup.limits)
    }

    /// Finds the film's sounds and markers, and checks their files. `visit` is shown the frames that this evaluates.
    pub fn soundtrack(&self, timeline: &Timeline, visit: impl FnMut(&Frame)) -> Result<Soundtrack> {
        Soundtrack::of_film(&mut self.source.quiet_evaluator(), timeline, visit)
    }

    /// Evaluates a job's frames without rendering them. It stops at a frame that stands for all the others.
    pub fn evaluate(&mut self, job: &Job, mut take: impl FnMut(u32, &Frame)) -> Result<()> {
        self.try_each_frame(job, |number, frame, _| {
            take(number, frame);
            Ok(())
        })
    }

    /// Like [`Self::evaluate`], but ends at the first error of `take`, and shows it the evaluator too.
    pub fn try_each_frame(
        &mut self,
        job: &Job,
        mut take: impl FnMut(u32, &Frame, &Evaluator) -> Result<()>,
    ) -> Result<()> {
        self.try_each_side(
            job,
            |number, frame, evaluator| if frame.clock.is_outgoing() { Ok(()) } else { take(number, frame, evaluator) },
        )
    }

    /// Like [`Self::try_each_frame`], but in a transition `take` is given the outgoing shot too, before the frame's own.
    pub fn try_each_side(&mut self, job: &Job, take: impl FnMut(u32, &Frame, &Evaluator) -> Result<()>) -> Result<()> {
        self.prepare(job);
        self.source.each_frame(job, take)
    }

    /// Whether some frames of the last job took a file that an earlier run left for the film's own. The next job will not.
    pub fn has_shown_stale_state(&self) -> bool {
        self.source.replay.has_delivered_stale
    }

    /// The scene file, as it was given to [`Self::new`].
    pub fn scene_path(&self) -> &Path {
        &self.source.path
    }

    /// The settings with which the scene is evaluated.
    pub fn setup(&self) -> &Setup {
        &self.source.setup
    }

    /// Writes a picture of the caller's, unless that would overwrite a file that a frame of the job's film reads.
    pub fn save(&self, job: &Job, picture: &Picture, path: &Path, format: Format) -> Result<()> {
        self.refuse_input(job, path, false)?;
        write_whole(path, &Encoder::new(format).encode(picture).map_err(Error::writing(path))?)
    }

    /// Refuses a further output if a frame of the job's film reads that file. Unless the job `has_run` to its end and
    /// covers the whole film, that takes a dry run of all frames.
    pub fn refuse_input(&self, job: &Job, path: &Path, has_run: bool) -> Result<()> {
        if !resolved(path).is_file() {
            return Ok(());
        }
        // The caller may write through a hard link.
        let real = resolved(path);
        let mut inputs = self.source.read.iter().chain(&job.inputs);
        if inputs.any(|input| is_same_file(input, &real)) {
            return Err(overwrites(path));
        }
        if has_run && job.is_whole_film() {
            return Ok(());
        }
        self.source
            .for_each_input(job, |input, _| if is_same_file(input, &real) { Err(overwrites(path)) } else { Ok(()) })
    }

    /// Whether the scene's text has the name of this file, going by the text alone.
    pub fn names_file(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().display();
        self.source.evaluator.mentions(&['"', '/', '\\'].map(|opening| format!("{opening}{name}\"")))
    }

    /// Whether the scene's text has a name that starts as this file's does, from which it could work that name out.
    pub fn may_name_file(&self, path: &Path) -> bool {
        self.source.evaluator.mentions(&guard::name_prefixes(path))
    }

    /// Whether a change to this file could be the doing of the scene or of the last job.
    pub fn may_have_written(&self, path: &Path) -> bool {
        self.source.may_have_written(path)
    }

    /// Turns on reuse for a job of several moments. Recording work costs a little, so a single picture goes without.
    pub(crate) fn prepare(&mut self, job: &Job) {
        if !self.source.setup.reuse && !self.source.setup.record && (job.frames.len() > 1 || job.shutter.is_some()) {
            self.source.setup.reuse = true;
            self.source.restart();
            self.renderer = Renderer::for_film();
        }
    }

    /// Renders a job. Frames that were finished stay on disk, whatever goes wrong later.
    pub fn run(&mut self, job: &Job, observe: Observer) -> Result<Summary> {
        kinora_scene::enter_pool!(self.run(job, observe));
        let summary = self.run_chosen(job, Destinations::open, observe, &|_, _, _| Ok(true))?;
        if self.source.replay.has_delivered_stale && !job.output.is_stream() {
            // The evaluator now knows which file to rewind.
            return self.run_chosen(job, Destinations::open, observe, &|_, _, _| Ok(true));
        }
        Ok(summary)
    }

    /// Checks a job whose frames will go to [`Self::run_part`] a few at a time, and starts its film.
    pub fn begin(&mut self, job: &Job) -> Result<()> {
        kinora_scene::enter_pool!(self.begin(job));
        job.output.check_size([self.options.width, self.options.height])?;
        self.source.start_film(job);
        InputGuard::new(job, &self.source)?.check_film_if_at_risk(job, &self.source)
    }

    /// Renders the next frames of a job that was given to [`Self::begin`]. Other programs may change files in between.
    pub fn run_part(&mut self, part: &Job, observe: Observer) -> Result<Summary> {
        kinora_scene::enter_pool!(self.run_part(part, observe));
        self.source.evaluator.follow_edits();
        let guard = InputGuard::new(part, &self.source)?;
        self.run_pipeline(part, (&Destinations::open(part)?, guard), observe, &|_, _, _| Ok(true))
    }

    pub(crate) fn run_chosen(
        &mut self,
        job: &Job,
        open_destinations: impl FnOnce(&Job) -> Result<Destinations>,
        observe: Observer,
        choose: Chooser,
    ) -> Result<Summary> {
        job.output.check_size([self.options.width, self.options.height])?;
        let guard = InputGuard::new(job, &self.source)?;
        let destinations = open_destinations(job)?;
        guard.check_film_if_at_risk(job, &self.source)?;
        self.source.start_film(job);
        self.run_pipeline(job, (&destinations, guard), observe, choose)
    }

    fn run_pipeline(
        &mut self,
        job: &Job,
        (destinations, guard): (&Destinations, InputGuard),
        observe: Observer,
        choose: Chooser,
    ) -> Result<Summary> {
        let options = Options { depth: job.output.depth.is_some(), ..self.options.clone() };
        let cancel = self.source.setup.cancel.clone();
        self.prepare(job);
        let soundtrack = self.source.soundtrack(job, &guard)?;
        let writer = Writer::new(job, destinations, &options, &soundtrack, &cancel)?;
        self.source.pending_writes.expect(job.output.sequences().map(|(names, _)| names.clone()).collect());
        let renderer = std::mem::take(&mut self.renderer);
        let pipeline = Pipeline::new((job, &options, &self.source.setup), renderer, writer, observe);
        let evaluation =
            Evaluation { source: &mut self.source, job, options: &options, destinations, guard, soundtrack };
        let evaluated = rayon::scope(|scope| evaluation.run((&pipeline, scope), observe, choose));
        let writer;
        (self.renderer, writer) = pipeline.finish();
        let evaluated = self.source.after_saving(evaluated);
        // The error of the earliest frame counts.
        let (writer, read_clock) = (writer?, evaluated?);
        Ok(Summary { read_clock, ..writer.finish(observe)? })
    }
}

/// The renderers and the quantiser that one frame at a time is traced with.
struct Tracer {
    renderer: Renderer,
    /// The outgoing shot's renderer while a transition lasts, so that each side has its own work to reuse.
    outgoing: Option<Renderer>,
    quantiser: Quantiser,
}

impl From<Renderer> for Tracer {
    fn from(renderer: Renderer) -> Self {
        Self { renderer, outgoing: None, quantiser: Quantiser::default() }
    }
}

impl Tracer {
    fn trace(
        &mut self,
        mut scenes: Vec<Scene>,
        (is_still, is_outgoing): (bool, bool),
        options: &Options,
        format: &Format,
        watch: &Watch,
    ) -> Result<(Option<Rendered>, Effort)> {
        let renderer = match is_outgoing && !is_still {
            true => self.outgoing.get_or_insert_with(|| std::mem::replace(&mut self.renderer, Renderer::for_film())),
            false => &mut self.renderer,
        };
        if let [scene] = &mut scenes[..] {
            if is_still {
                renderer.take_objects(scene);
            }
            if let Some(raster) = self.quantiser.render(renderer, scene, options, format, watch)? {
                return Ok((Some(Rendered::Raster(raster, scene.settings.gamma)), renderer.effort()));
            }
        }
        let picture = render_mean(renderer, &scenes, options, watch)?;
        Ok((picture.map(Rendered::Picture), renderer.effort()))
    }
}

/// Renders the mean picture of the scenes, with the depth of the middle one.
pub(crate) fn render_mean(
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
