//! The thread that grants wishes.

use super::ghosts::{self, Ghost};
use super::outline::{self, Finder};
use super::pace::Pace;
use super::{Desk, IMAGE_SIZE, Image, Playback, Shared, Shown, Task, Wish, finished, pick, stamped};
use crate::document::{BlockId, Sources};
use crate::lens::Lens;
use kinora_base::{Cancel, Cancelled, DAffine3};
use kinora_film::Quantiser;
use kinora_lang::{Diagnostic, Evaluator, Frame, Message, Setup, Severity};
use kinora_render::{Caps, Options, Picture, Renderer, Watch};
use kinora_scene::Scene;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The seconds that a quick picture may take when the film is not playing.
const RESPONSE: f64 = 0.05;
/// How long wishes have to stop for before refining begins, and before rendering ahead does.
const REST: [Duration; 2] = [Duration::from_millis(120), Duration::from_millis(500)];
const MOST_AHEAD_BYTES: usize = 768 << 20;
const MOST_WARNINGS: usize = 12;
const PATH_POINTS: u32 = 100;

/// The work was cancelled, or the scene has an error, which has been told.
struct Stopped;

impl From<Cancelled> for Stopped {
    fn from(_: Cancelled) -> Self {
        Self
    }
}

type Work<T = ()> = Result<T, Stopped>;

struct Worker {
    shared: Arc<Shared>,
    usual: Setup,
    wish: Wish,
    evaluator: Option<Evaluator>,
    /// The evaluator's last frame, with its number.
    evaluated: Option<(u32, Arc<Frame>)>,
    evaluating: Duration,
    includes: Sources,
    quick: Renderer,
    fine: Renderer,
    quantiser: Quantiser,
    pace: Pace,
    /// Finished pictures. Frame 0 stands for all frames of a scene that never reads the clock.
    ready: BTreeMap<u32, Arc<Image>>,
    has_path: bool,
    /// Whether the warnings are of an older text.
    has_old_warnings: bool,
    /// By the evaluation that is running.
    sought: Arc<Mutex<BTreeSet<PathBuf>>>,
}

pub(super) fn run(shared: Arc<Shared>, usual: Setup) {
    let Some(wish) = shared.next_wish() else { return };
    let mut worker = Worker {
        shared,
        usual,
        wish,
        evaluator: None,
        evaluated: None,
        evaluating: Duration::ZERO,
        includes: Sources::default(),
        quick: Renderer::for_film(),
        fine: Renderer::for_film(),
        quantiser: Quantiser::default(),
        pace: Pace::default(),
        ready: BTreeMap::new(),
        has_path: false,
        has_old_warnings: false,
        sought: Arc::default(),
    };
    loop {
        let (Ok(()) | Err(Stopped)) = worker.grant();
        worker.shared.caught_up();
        worker.shared.wait(Duration::MAX, |desk| desk.wish.is_some() || desk.click.is_some());
        // After a click, the same wish is taken up again.
        let (Ok(()) | Err(Stopped)) = worker.answer_click();
        if !worker.shared.wait(Duration::ZERO, |desk| desk.wish.is_some()) {
            let Some(wish) = worker.shared.next_wish() else { return };
            worker.take(wish);
        }
    }
}

impl Shared {
    /// Returns whether the time ran out.
    fn wait(&self, time: Duration, is_called: impl Fn(&Desk) -> bool) -> bool {
        let waited = self.bell.wait_timeout_while(self.desk(), time, |desk| !is_called(desk) && !desk.is_closed);
        waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    fn rest(&self, time: Duration) -> Work {
        self.wait(time, |desk| desk.wish.is_some() || desk.click.is_some()).then_some(()).ok_or(Stopped)
    }

    fn next_wish(&self) -> Option<Wish> {
        self.wait(Duration::MAX, |desk| desk.wish.is_some());
        let mut desk = self.desk();
        desk.has_new_text = false;
        desk.wish.take().filter(|_| !desk.is_closed)
    }

    fn caught_up(&self) {
        let mut desk = self.desk();
        desk.news.is_behind &= desk.wish.is_some();
        drop(desk);
        (self.on_news)();
    }

    fn begin(&self, task: Task) -> Work<Cancel> {
        let (mut desk, cancel) = (self.desk(), Cancel::default());
        desk.task = Some((task, Instant::now(), cancel.clone()));
        desk.interrupt();
        Ok(cancel.check().map(|()| cancel.clone())?)
    }
}

impl Worker {
    fn take(&mut self, wish: Wish) {
        let old = std::mem::replace(&mut self.wish, wish);
        let wish = &self.wish;
        if (old.version.revision, old.film) != (wish.version.revision, wish.film) {
            (self.evaluated, self.has_path) = (None, false);
        }
        if old.version.scene.path != wish.version.scene.path {
            self.evaluator = None;
        }
        self.includes.retain(|path, _| !wish.version.sources.contains_key(path));
        if !old.has_frames_of(wish) {
            self.ready.clear();
        }
        self.has_path &= old.subject == wish.subject;
        let news = &mut self.shared.desk().news;
        self.has_old_warnings |= old.version.revision != wish.version.revision && !news.warnings.is_empty();
        news.ghosts = Arc::default();
        if old.subject != wish.subject {
            news.path = Arc::default();
        }
        if self.ready.is_empty() {
            news.ready = Arc::default();
        }
    }

    fn grant(&mut self) -> Work {
        if let Some(playback) = self.wish.playback {
            return self.play(playback);
        }
        let number = self.wish.frame;
        let is_ready = self.show_ready(number);
        let frame = self.evaluate(number, Task::Evaluating)?;
        let snapshot = Arc::new(self.finder()?.snapshot(&frame, number));
        self.shared.tell(|news| (news.snapshot, news.error) = (Some(snapshot), None));
        self.answer_click()?;
        if !is_ready {
            self.draft(number, &frame.scene, RESPONSE)?;
        }
        self.shared.caught_up();
        if self.evaluating < Duration::from_millis(2) {
            self.trace_path()?;
        }
        self.shared.rest(REST[0])?;
        if !is_ready {
            self.finish(number, &frame)?;
            self.show_ready(number);
        }
        self.renew_warnings()?;
        self.trace_path()?;
        self.make_ghosts()?;
        self.shared.rest(REST[1])?;
        self.render_ahead()
    }

    fn play(&mut self, playback: Playback) -> Work {
        let (film, mut last) = (self.wish.film, None);
        while let Some(number) = playback.frame(&film) {
            if last.replace(number) != Some(number) && !self.show_ready(number) {
                let frame = self.evaluate(number, Task::Evaluating)?;
                self.shared.desk().news.error = None;
                self.draft(number, &frame.scene, 1.0 / film.frame_rate)?;
            }
            self.shared.caught_up();
            self.answer_click()?;
            let is_late = playback.frame(&film) != Some(number);
            let pause = if is_late { Duration::ZERO } else { playback.until_next(&film) };
            self.shared.wait(pause, |desk| desk.wish.is_some()).then_some(()).ok_or(Stopped)?;
        }
        Ok(())
    }

    fn evaluate(&mut self, number: u32, task: Task) -> Work<Arc<Frame>> {
        if let Some((_, frame)) = self.evaluated.as_ref().filter(|(last, frame)| *last == number || !frame.read_clock) {
            return Ok(frame.clone());
        }
        let (version, cancel, began) = (&self.wish.version, self.shared.begin(task)?, Instant::now());
        let evaluator = self.evaluator.get_or_insert_with(|| {
            let (shared, sought) = (self.shared.clone(), self.sought.clone());
            let sink = Arc::new(move |message: Message| match message {
                Message::Progress(location) => shared.tell(|news| news.evaluating = Some(location.clone())),
                Message::Warning(warning) => shared.tell(|news| note(&mut news.warnings, warning)),
                Message::Opening(path) => _ = sought.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into()),
                Message::Debug(_) => {}
            });
            Evaluator::new(&version.scene.path, Setup { image_size: IMAGE_SIZE, sink, ..version.setup(&self.usual) })
        });
        evaluator.revise(version.unsaved(), cancel);
        let clock = self.wish.film.timeline().clock(number, 0.0);
        let result = evaluator.animation().and_then(|_| evaluator.evaluate(&clock)).map(Arc::new);
        (self.evaluated, self.evaluating) =
            (result.as_ref().ok().map(|frame| (number, frame.clone())), began.elapsed());
        self.shared.desk().news.evaluating = None;
        let sought = std::mem::take(&mut *self.sought.lock().unwrap_or_else(PoisonError::into_inner));
        result.map_err(|error| {
            // A fault in a frame that nobody is looking at is told once somebody does.
            if error.severity != Severity::Cancelled && task != Task::Refining {
                let sought = sought.into_iter().map(stamped).collect();
                self.shared.tell(|news| (news.error, news.sought) = (Some(error.into()), sought));
            }
            Stopped
        })
    }

    /// An evaluator gives each warning once, so only a new one can tell which still hold after an edit.
    fn renew_warnings(&mut self) -> Work {
        if !self.has_old_warnings {
            return Ok(());
        }
        let (version, found) = (&self.wish.version, Arc::new(Mutex::new(Arc::default())));
        let theirs = found.clone();
        let sink = Arc::new(move |message: Message| {
            if let Message::Warning(warning) = message {
                note(&mut theirs.lock().unwrap_or_else(PoisonError::into_inner), warning);
            }
        });
        let (cancel, usual) = (self.shared.begin(Task::Refining)?, version.setup(&self.usual));
        let mut evaluator =
            Evaluator::new(&version.scene.path, Setup { image_size: IMAGE_SIZE, sink, cancel, reuse: false, ..usual });
        evaluator.evaluate(&self.wish.film.timeline().clock(self.wish.frame, 0.0)).map_err(|_| Stopped)?;
        self.has_old_warnings = false;
        self.shared.tell(|news| news.warnings = found.lock().unwrap_or_else(PoisonError::into_inner).clone());
        Ok(())
    }

    fn finder(&mut self) -> Work<Finder<'_>> {
        Ok(Finder::new(self.evaluator.as_ref().ok_or(Stopped)?, &self.wish.version, &mut self.includes))
    }

    fn answer_click(&mut self) -> Work {
        let Some(ray) = self.shared.desk().click.take() else { return Ok(()) };
        let frame = self.evaluate(
            self.wish.playback.and_then(|it| it.frame(&self.wish.film)).unwrap_or(self.wish.frame),
            Task::Evaluating,
        )?;
        let pick = pick::pick(&frame.scene, &mut self.finder()?, ray);
        self.shared.desk().pick = Some(pick);
        (self.shared.on_news)();
        Ok(())
    }

    /// The scene as the view sees it, and the size of its picture at a share of the full width.
    fn staged(&self, scene: &Scene, scale: f64) -> (Scene, [u32; 2]) {
        let (mut scene, [mut width, mut height]) = (scene.clone(), self.wish.view.size.map(f64::from));
        if let Some(lens) = self.wish.view.lens {
            scene.camera = lens.camera();
        } else {
            let aspect = Lens::of(&scene.camera).aspect();
            (width, height) = (width.min(height * aspect), height.min(width / aspect));
        }
        (scene, [width, height].map(|side| ((side * scale).round() as u32).max(1)))
    }

    fn draft(&mut self, frame: u32, scene: &Scene, seconds: f64) -> Work {
        let (scale, cancel, began) = (self.pace.scale(), self.shared.begin(Task::Drafting)?, Instant::now());
        let (mut scene, [width, height]) = self.staged(scene, scale);
        (scene.settings.photons, scene.settings.subsurface, scene.camera.blur.aperture) = (None, None, 0.0);
        let picture = render(&mut self.quick, &scene, &Options { draft: true, ..Options::new(width, height) }, cancel);
        let image = picture.map(|picture| Arc::new(Image::of(&picture, &mut self.quantiser)));
        // Fewer pixels cannot make up for a slow evaluation or a big BVH.
        let preparing = self.quick.effort().preparing.min(began.elapsed());
        let fixed = (self.evaluating + preparing).as_secs_f64();
        if self.pace.note((began.elapsed() - preparing).as_secs_f64() / (seconds - fixed).max(fixed / 3.0)) {
            self.quick = Renderer::for_film();
        }
        let shown = Shown { image: image?, frame, revision: self.wish.version.revision, scale, is_finished: false };
        self.shared.tell(|news| news.shown = Some(shown));
        Ok(())
    }

    fn finish(&mut self, number: u32, frame: &Frame) -> Work {
        let (scene, size) = self.staged(&frame.scene, 1.0);
        let picture = render(&mut self.fine, &scene, &finished(size), self.shared.begin(Task::Refining)?)?;
        for cap in Caps::default().learn(self.fine.effort().caps) {
            self.shared.tell(|news| note(&mut news.warnings, &Diagnostic::warning(cap)));
        }
        let image = Arc::new(Image::of(&picture, &mut self.quantiser));
        if self.is_full() {
            self.ready.pop_last();
        }
        self.ready.insert(if frame.read_clock { number } else { 0 }, image);
        let ready = self.ready.keys().copied().collect();
        self.shared.tell(|news| news.ready = ready);
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.ready.first_key_value().is_some_and(|(_, image)| image.rgb.len() * self.ready.len() > MOST_AHEAD_BYTES)
    }

    fn ready_image(&self, frame: u32) -> Option<&Arc<Image>> {
        self.ready.get(&frame).or(self.ready.get(&0))
    }

    fn show_ready(&self, frame: u32) -> bool {
        let revision = self.wish.version.revision;
        let shown = |image: &Arc<Image>| Shown { image: image.clone(), frame, revision, scale: 1.0, is_finished: true };
        self.ready_image(frame).map(|image| self.shared.tell(|news| news.shown = Some(shown(image)))).is_some()
    }

    fn render_ahead(&mut self) -> Work {
        for number in (self.wish.frame..=self.wish.film.last_frame()).chain(1..self.wish.frame) {
            if !self.wish.renders_ahead || self.is_full() || self.ready.contains_key(&0) {
                break;
            }
            if self.ready_image(number).is_none() {
                let frame = self.evaluate(number, Task::Refining)?;
                self.finish(number, &frame)?;
            }
        }
        Ok(())
    }

    /// The subject as it stands in a frame, if it is an object of that frame.
    fn subject_in(&mut self, frame: &Frame, id: BlockId) -> Work<Option<kinora_scene::Object>> {
        let found = self.finder()?.first(id, &mut outline::objects(&frame.scene), DAffine3::IDENTITY);
        Ok(found.map(|(object, to_world)| pick::placed(object, to_world)))
    }

    fn trace_path(&mut self) -> Work {
        let Some(id) = self.wish.subject.filter(|_| !self.has_path) else { return Ok(()) };
        let (last, mut path) = (self.wish.film.last_frame(), Vec::new());
        for number in (1..last).step_by(last.div_ceil(PATH_POINTS) as usize).chain([last]) {
            let frame = self.evaluate(number, Task::Refining)?;
            let place = match self.finder()?.id(frame.scene.camera.origin) == Some(id) {
                true => Some(frame.scene.camera.location),
                false => self.subject_in(&frame, id)?.map(|object| outline::bounds(&object).centre()),
            };
            path.extend(place.map(|place| (number, place)));
            if !frame.read_clock {
                break;
            }
        }
        self.has_path = true;
        self.shared.tell(|news| news.path = path.into());
        Ok(())
    }

    fn make_ghosts(&mut self) -> Work {
        let Some(id) = self.wish.subject.filter(|_| self.wish.wants_ghosts) else { return Ok(()) };
        let (film, mut ghosts) = (self.wish.film, Vec::new());
        let camera = self.evaluate(self.wish.frame, Task::Refining)?.scene.camera.clone();
        for step in ghosts::STEPS {
            let number = self.wish.frame.saturating_add_signed(step * (film.frame_rate / 10.0).ceil() as i32);
            if !film.timeline().frames().contains(&number) {
                continue;
            }
            let frame = self.evaluate(number, Task::Refining)?;
            let Some(object) = self.subject_in(&frame, id)?.filter(|_| frame.read_clock) else { continue };
            let (scene, size) =
                self.staged(&Scene { camera: camera.clone(), ..ghosts::alone(&frame.scene, object) }, 0.6);
            let options = Options { alpha: true, quality: 3, ..finished(size) };
            let picture = render(&mut Renderer::default(), &scene, &options, self.shared.begin(Task::Refining)?)?;
            ghosts.push(Ghost::of(&picture, step));
        }
        self.shared.tell(|news| news.ghosts = ghosts.into());
        Ok(())
    }
}

fn note(warnings: &mut Arc<[Diagnostic]>, new: &Diagnostic) {
    let is_known = warnings.iter().any(|old| (&old.message, &old.location) == (&new.message, &new.location));
    if !is_known && warnings.len() < MOST_WARNINGS {
        *warnings = warnings.iter().chain([new]).cloned().collect();
    }
}

fn render(renderer: &mut Renderer, scene: &Scene, options: &Options, cancel: Cancel) -> Result<Picture, Cancelled> {
    // One trip into the pool for the whole picture, not one for each of its parallel steps.
    rayon::scope(|_| renderer.render(scene, options, &Watch { cancel, ..Watch::default() }))
}
