//! The thread that evaluates scenes, to find their faults and the values of their names.

use super::faults::Fault;
use super::file::{File, is_scene};
use super::project::Project;
use kinora_base::Cancel;
use kinora_film::{STACK_BYTES, Timeline, Timing, locked};
use kinora_lang::{Clock, Diagnostic, Evaluator, Message, Setup, Severity, Summary};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A frame that takes longer is given up, so that an endless loop which nobody mends does not keep a core busy.
const FRAME_TIME_LIMIT: Duration = Duration::from_secs(10);

/// What one check of a scene has found.
pub struct Report {
    /// The versions of the files that were checked, with the scene first.
    pub(super) files: Vec<Arc<File>>,
    pub(super) faults: Vec<Fault>,
    pub(super) frames: Vec<FrameValues>,
    /// The paths of the files that were read as the scene language.
    pub(super) sources: Vec<PathBuf>,
}

/// The global names at the end of one frame.
pub(super) struct FrameValues {
    /// The frame's number, unless the scene is a still.
    pub number: Option<u32>,
    pub shot: Option<String>,
    pub values: FxHashMap<Arc<str>, Summary>,
}

/// The handle on the thread, which ends when this is dropped.
pub struct Checker(Arc<Shared>);

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    wakeup: Condvar,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Check>,
    running: Option<(Check, Cancel)>,
    is_closed: bool,
}

#[derive(Clone)]
struct Check {
    project: Arc<Project>,
    playhead: Option<(Timing, u32)>,
}

impl Checker {
    /// Starts the thread, which calls `on_report` after each check that is not cancelled.
    pub fn start(on_report: impl Fn(Report) + Send + 'static) -> std::io::Result<Self> {
        let shared = Arc::<Shared>::default();
        let (theirs, thread) = (shared.clone(), std::thread::Builder::new().name("checker".into()));
        thread.stack_size(STACK_BYTES).spawn(move || work(&theirs, on_report))?;
        Ok(Self(shared))
    }

    /// Checks a scene next: the frame at the `playhead`, or else the first frame of the film or of each shot. Whatever is
    /// running is cancelled, and waits for another turn if it is of another scene.
    pub fn submit(&self, project: Project, playhead: Option<(Timing, u32)>) {
        let mut queue = locked(&self.0.queue);
        if let Some((check, cancel)) = queue.running.take() {
            cancel.set();
            queue.waiting.push_back(check);
        }
        queue.waiting.retain(|check| check.project.scene().path != project.scene().path);
        queue.waiting.push_front(Check { project: Arc::new(project), playhead });
        self.0.wakeup.notify_one();
    }

    /// Drops the checks of all scenes but those that pass a test.
    pub fn retain(&self, is_wanted: impl Fn(&File) -> bool) {
        let mut queue = locked(&self.0.queue);
        queue.waiting.retain(|check| is_wanted(check.project.scene()));
        if let Some((_, cancel)) = queue.running.take_if(|(check, _)| !is_wanted(check.project.scene())) {
            cancel.set();
        }
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.retain(|_| false);
        locked(&self.0.queue).is_closed = true;
        self.0.wakeup.notify_one();
    }
}

fn work(shared: &Shared, on_report: impl Fn(Report)) {
    let mut last: Option<SceneChecker> = None;
    loop {
        let is_idle = |queue: &mut Queue| queue.waiting.is_empty() && !queue.is_closed;
        let mut queue =
            shared.wakeup.wait_while(locked(&shared.queue), is_idle).unwrap_or_else(PoisonError::into_inner);
        let (Some(check), cancel) = (queue.waiting.pop_front(), Cancel::default()) else { return };
        queue.running = Some((check.clone(), cancel.clone()));
        drop(queue);
        let Check { project, playhead } = check;
        let run = || {
            let kept = last.take().filter(|checker| checker.suits(&project));
            let mut checker = kept.unwrap_or_else(|| SceneChecker::new(&project));
            let report = checker.run(&project, playhead, cancel);
            last = Some(checker);
            report
        };
        let report = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| {
            let fault = Diagnostic::warning("a fault in kinora has stopped the check of this scene");
            project.report(&[fault], Vec::new(), Vec::new())
        });
        if locked(&shared.queue).running.take().is_some() {
            on_report(report);
        }
    }
}

/// The evaluator of one scene, which keeps the tokens and images of unchanged files from one check to the next.
struct SceneChecker {
    scene: PathBuf,
    folders: Vec<PathBuf>,
    evaluator: Evaluator,
    progress: Arc<Mutex<Progress>>,
}

/// What the evaluator's sink shares with the check.
struct Progress {
    found: Vec<Diagnostic>,
    deadline: Instant,
    cancel: Cancel,
}

impl Progress {
    fn new(cancel: Cancel) -> Self {
        Self { found: Vec::new(), deadline: Instant::now() + FRAME_TIME_LIMIT, cancel }
    }

    fn add(&mut self, diagnostic: Diagnostic) {
        let is_same =
            |known: &Diagnostic| (&known.location, &known.message) == (&diagnostic.location, &diagnostic.message);
        if diagnostic.severity != Severity::Cancelled && !self.found.iter().any(is_same) {
            self.found.push(diagnostic);
        }
    }

    fn handle_message(&mut self, message: Message) {
        match message {
            Message::Warning(warning) => self.add(warning.clone()),
            Message::Progress(location) if Instant::now() > self.deadline && !self.cancel.is_set() => {
                let text =
                    format!("the scene is still here after {FRAME_TIME_LIMIT:?}, so the rest of it is not checked");
                self.add(Diagnostic { location: Some(location.clone()), ..Diagnostic::warning(text) });
                self.cancel.set();
            }
            _ => {}
        }
    }
}

impl SceneChecker {
    fn new(project: &Project) -> Self {
        let progress = Arc::new(Mutex::new(Progress::new(Cancel::default())));
        let (sink_progress, scene) = (progress.clone(), project.scene().path.clone());
        let setup = Setup {
            sink: Arc::new(move |message| locked(&sink_progress).handle_message(message)),
            ..project.setup.clone()
        };
        Self { evaluator: Evaluator::new(&scene, setup), scene, folders: project.folders.clone(), progress }
    }

    fn suits(&self, project: &Project) -> bool {
        self.scene == project.scene().path && self.folders == project.folders
    }

    fn run(&mut self, project: &Project, playhead: Option<(Timing, u32)>, cancel: Cancel) -> Report {
        let mut unsaved = project.setup.unsaved.clone();
        for (path, &index) in project.paths.iter().filter(|&(_, &index)| project.files[index].is_open) {
            unsaved.insert(path.clone(), project.files[index].tree.text().as_bytes().into());
        }
        *locked(&self.progress) = Progress::new(cancel.clone());
        self.evaluator.revise(unsaved, cancel.clone());
        let (timing, frame) = playhead.unzip();
        let timeline = self.timeline(&timing.unwrap_or_default(), &project.setup);
        let moments = timeline.as_ref().map_or(vec![(Clock::default(), None, None)], |it| moments(it, frame));
        let (mut frames, mut sources, mut is_valid) = (Vec::new(), Vec::new(), true);
        for (clock, number, shot) in moments.into_iter().take_while(|_| !cancel.is_set()) {
            locked(&self.progress).deadline = Instant::now() + FRAME_TIME_LIMIT;
            let inspection = self.evaluator.inspect(&clock, !is_scene(&self.scene));
            is_valid &= inspection.errors.is_empty();
            inspection.errors.into_iter().for_each(|error| locked(&self.progress).add(error));
            frames.push(FrameValues { number, shot, values: inspection.values });
            sources.extend(inspection.sources);
        }
        let mut progress = locked(&self.progress);
        // A fault in the text fails the timeline too, and has then been told already.
        match timeline.err().filter(|_| is_valid && is_scene(&self.scene)) {
            None | Some(kinora_film::Error::Cancelled) => {}
            Some(kinora_film::Error::Scene(diagnostic)) => progress.add(*diagnostic),
            Some(other) => progress.add(Diagnostic { severity: Severity::Error, ..Diagnostic::warning(other) }),
        }
        sources.sort();
        sources.dedup();
        project.report(&progress.found, frames, sources)
    }

    fn timeline(&mut self, timing: &Timing, setup: &Setup) -> kinora_film::Result<Timeline> {
        Timeline::of_scene(self.evaluator.animation()?, self.evaluator.shots()?, timing, &setup.limits)
    }
}

/// Lists the clock, the number and the shot of each frame to evaluate. A shot's text is read only while it plays.
fn moments(timeline: &Timeline, playhead: Option<u32>) -> Vec<(Clock, Option<u32>, Option<String>)> {
    let numbers = match (playhead.filter(|number| timeline.frames().contains(number)), timeline.shots()) {
        (Some(number), _) => vec![number],
        (None, []) => vec![*timeline.frames().start()],
        (None, shots) => shots.iter().map(|shot| *shot.frames().start()).collect(),
    };
    let moment = |number| {
        let shot = timeline.shot_index(number).map(|index| timeline.shots()[index].shot.name.clone());
        (timeline.clock(number, 0.0), timeline.is_animated().then_some(number), shot)
    };
    numbers.into_iter().map(moment).collect()
}
