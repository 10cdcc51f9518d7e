//! The thread that evaluates and renders what the window requests.

use super::film::Playback;
use super::image::{Image, final_options};
use super::message::{RenderedFrame, Request, with_mtime};
use super::motion_path::{self, PathPoint};
use super::onion_skin::{self, OnionSkin};
use super::pick;
use super::replay::Replay;
use super::resolution::DynamicResolution;
use super::shared::{Shared, Stopped, Task, Work};
use super::snapshot::{self, BlockResolver};
use crate::document::{BlockId, Sources};
use crate::viewpoint::Viewpoint;
use kinora_base::{Cancel, Cancelled, DAffine3, DVec3};
use kinora_film::{Blend, Quantiser, Timeline, locked};
use kinora_lang::{Diagnostic, Evaluator, Frame, Message, Setup, Severity};
use kinora_render::{Caps, Options, Picture, Renderer, Watch};
use kinora_scene::Scene;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How long a draft may take when the film is not playing.
const DRAFT_SECONDS: f64 = 0.05;
/// How long requests have to stop for before refining begins, and before rendering ahead does.
const DEBOUNCE: [Duration; 2] = [Duration::from_millis(120), Duration::from_millis(500)];
/// Rendering ahead stops when its pictures take this much memory.
const MAX_AHEAD_BYTES: usize = 768 << 20;
const MAX_WARNINGS: usize = 12;
/// A motion path is sampled in at most about this many frames.
const PATH_POINTS: u32 = 100;
/// A scene that evaluates faster than this gets its motion path at once, and not after the final picture.
const QUICK_EVALUATION: Duration = Duration::from_millis(2);
/// Onion skins are faint, so they are rendered at this share of the full width.
const ONION_SKIN_SCALE: f64 = 0.6;
const ONION_SKINS_A_SECOND: f64 = 10.0;

struct Worker {
    shared: Arc<Shared>,
    base_setup: Setup,
    request: Request,
    evaluator: Option<Evaluator>,
    /// The evaluator's last frame, with its number.
    evaluated: Option<(u32, Arc<Frame>)>,
    /// The shot before, if that frame lies in a transition.
    outgoing: Option<Scene>,
    replay: Replay,
    evaluating: Duration,
    includes: Sources,
    draft_renderer: Renderer,
    final_renderer: Renderer,
    outgoing_renderer: Renderer,
    quantiser: Quantiser,
    resolution: DynamicResolution,
    /// The final pictures. Frame 0 stands for all frames of a scene that never reads the clock.
    ready: BTreeMap<u32, Arc<Image>>,
    has_path: bool,
    /// Whether the warnings are of an older text.
    has_old_warnings: bool,
    /// The files that the running evaluation has looked for.
    looked_for: Arc<Mutex<BTreeSet<PathBuf>>>,
}

pub(super) fn run(shared: Arc<Shared>, base_setup: Setup) {
    let Some(request) = shared.next_request() else { return };
    let mut worker = Worker {
        shared,
        base_setup,
        request,
        evaluator: None,
        evaluated: None,
        outgoing: None,
        replay: Replay::default(),
        evaluating: Duration::ZERO,
        includes: Sources::default(),
        draft_renderer: Renderer::for_film(),
        final_renderer: Renderer::for_film(),
        outgoing_renderer: Renderer::for_film(),
        quantiser: Quantiser::default(),
        resolution: DynamicResolution::default(),
        ready: BTreeMap::new(),
        has_path: false,
        has_old_warnings: false,
        looked_for: Arc::default(),
    };
    loop {
        let (Ok(()) | Err(Stopped)) = worker.serve();
        worker.shared.mark_current();
        worker.shared.wait(Duration::MAX, |state| state.request.is_some() || state.click.is_some());
        // After a click, the same request is taken up again.
        let (Ok(()) | Err(Stopped)) = worker.serve_click();
        if !worker.shared.wait(Duration::ZERO, |state| state.request.is_some()) {
            let Some(request) = worker.shared.next_request() else { return };
            worker.take(request);
        }
    }
}

impl Worker {
    fn take(&mut self, request: Request) {
        let old = std::mem::replace(&mut self.request, request);
        let request = &self.request;
        if !old.has_scenes_of(request) {
            self.replay.forget();
            (self.evaluated, self.has_path) = (None, false);
        }
        if old.version.scene.path != request.version.scene.path || old.display.image_size != request.display.image_size
        {
            (self.evaluator, self.evaluated) = (None, None);
        }
        self.includes.retain(|path, _| !request.version.sources.contains_key(path));
        if !old.has_frames_of(request) {
            self.ready.clear();
        }
        self.has_path &= old.subject == request.subject;
        let status = &mut self.shared.state().status;
        self.has_old_warnings |= old.version.revision != request.version.revision && !status.warnings.is_empty();
        status.onion_skins = Arc::default();
        if old.subject != request.subject {
            status.path = Arc::default();
        }
        if self.ready.is_empty() {
            status.ready = Arc::default();
        }
    }

    fn serve(&mut self) -> Work {
        if let Some(playback) = self.request.playback {
            return self.play(playback);
        }
        let number = self.request.frame;
        let is_ready = self.show_ready(number);
        let frame = self.evaluate(number, Task::Evaluating)?;
        let snapshot = Arc::new(self.resolver()?.snapshot(&frame, number));
        self.shared.publish(|status| (status.snapshot, status.error) = (Some(snapshot), None));
        self.serve_click()?;
        if !is_ready {
            self.draft(number, &frame.scene, DRAFT_SECONDS)?;
        }
        self.shared.mark_current();
        if self.evaluating < QUICK_EVALUATION {
            self.trace_path()?;
        }
        self.shared.debounce(DEBOUNCE[0])?;
        if !is_ready {
            // The motion path has evaluated other frames, and a transition needs this one's outgoing shot.
            let frame = if self.blend(number).is_some() { self.evaluate(number, Task::Refining)? } else { frame };
            self.finish(number, &frame)?;
            self.show_ready(number);
        }
        self.renew_warnings()?;
        self.trace_path()?;
        self.render_onion_skins()?;
        self.shared.debounce(DEBOUNCE[1])?;
        self.render_ahead()
    }

    fn play(&mut self, playback: Playback) -> Work {
        let (film, mut last) = (self.request.film, None);
        while let Some(number) = playback.frame(&film) {
            if last.replace(number) != Some(number) && !self.show_ready(number) {
                let frame = self.evaluate(number, Task::Evaluating)?;
                self.shared.state().status.error = None;
                self.draft(number, &frame.scene, 1.0 / film.frame_rate)?;
            }
            self.shared.mark_current();
            self.serve_click()?;
            let is_late = playback.frame(&film) != Some(number);
            let pause = if is_late { Duration::ZERO } else { playback.until_next(&film) };
            self.shared.wait(pause, |state| state.request.is_some()).then_some(()).ok_or(Stopped)?;
        }
        Ok(())
    }

    fn evaluate(&mut self, number: u32, task: Task) -> Work<Arc<Frame>> {
        if let Some((_, frame)) = self.evaluated.as_ref().filter(|(last, frame)| *last == number || !frame.may_vary()) {
            return Ok(frame.clone());
        }
        let (version, cancel, began) = (&self.request.version, self.shared.begin(task)?, Instant::now());
        let image_size = self.request.display.image_size;
        let evaluator = self.evaluator.get_or_insert_with(|| {
            let (shared, looked_for) = (self.shared.clone(), self.looked_for.clone());
            let sink = Arc::new(move |message: Message| match message {
                Message::Progress(location) => shared.publish(|status| status.evaluating = Some(location.clone())),
                Message::Warning(warning) => shared.publish(|status| note(&mut status.warnings, warning)),
                Message::Opening(path) => _ = locked(&looked_for).insert(path.into()),
                Message::Debug(_) => {}
            });
            Evaluator::new(&version.scene.path, Setup { image_size, sink, ..version.setup(&self.base_setup) })
        });
        evaluator.revise(version.unsaved(), cancel);
        let (timeline, own_number) = (&self.request.timeline, self.request.number_of(number));
        let result = evaluator.animation().and_then(|_| self.replay.evaluate(evaluator, timeline, own_number));
        let result = result.map_err(|error| unless_shots_differ(error, evaluator, timeline));
        let result = result.map(|(outgoing, frame)| {
            self.outgoing = outgoing;
            Arc::new(frame)
        });
        (self.evaluated, self.evaluating) =
            (result.as_ref().ok().map(|frame| (number, frame.clone())), began.elapsed());
        self.shared.state().status.evaluating = None;
        let looked_for = std::mem::take(&mut *locked(&self.looked_for));
        result.map_err(|error| {
            // An error in a frame that nobody is looking at is shown once somebody does.
            if error.severity != Severity::Cancelled && task != Task::Refining {
                let looked_for = looked_for.into_iter().map(with_mtime).collect();
                self.shared.publish(|status| (status.error, status.looked_for) = (Some(error.into()), looked_for));
            }
            Stopped
        })
    }

    /// Evaluates afresh after an edit. An evaluator gives each warning once, so only a new one can tell which hold.
    fn renew_warnings(&mut self) -> Work {
        if !self.has_old_warnings {
            return Ok(());
        }
        let (version, found) = (&self.request.version, Arc::new(Mutex::new(Arc::default())));
        let theirs = found.clone();
        let sink = Arc::new(move |message: Message| {
            if let Message::Warning(warning) = message {
                note(&mut locked(&theirs), warning);
            }
        });
        let (cancel, base_setup) = (self.shared.begin(Task::Refining)?, version.setup(&self.base_setup));
        let image_size = self.request.display.image_size;
        let mut evaluator =
            Evaluator::new(&version.scene.path, Setup { image_size, sink, cancel, reuse: false, ..base_setup });
        let number = self.request.number_of(self.request.frame);
        Replay::default().evaluate(&mut evaluator, &self.request.timeline, number).map_err(|_| Stopped)?;
        self.has_old_warnings = false;
        self.shared.publish(|status| status.warnings = locked(&found).clone());
        Ok(())
    }

    fn resolver(&mut self) -> Work<BlockResolver<'_>> {
        Ok(BlockResolver::new(self.evaluator.as_ref().ok_or(Stopped)?, &self.request.version, &mut self.includes))
    }

    fn serve_click(&mut self) -> Work {
        let Some(ray) = self.shared.state().click.take() else { return Ok(()) };
        let frame = self.evaluate(
            self.request.playback.and_then(|it| it.frame(&self.request.film)).unwrap_or(self.request.frame),
            Task::Evaluating,
        )?;
        let pick = pick::pick(&self.displayed(&frame.scene)?, &mut self.resolver()?, ray);
        self.shared.state().pick = Some(pick);
        (self.shared.on_update)();
        Ok(())
    }

    /// Returns the scene that was evaluated last, without what is hidden.
    fn displayed(&mut self, scene: &Scene) -> Work<Scene> {
        let display = self.request.display.clone();
        Ok(display.apply(scene, &mut self.resolver()?))
    }

    /// Returns the scene as the view sees it, and the size of its picture at a share of the full width.
    fn view_scene(&self, scene: &Scene, scale: f64) -> (Scene, [u32; 2]) {
        let (mut scene, [mut width, mut height]) = (scene.clone(), self.request.view.size.map(f64::from));
        if let Some(viewpoint) = self.request.view.viewpoint {
            scene.camera = viewpoint.camera();
        } else {
            let aspect = Viewpoint::of(&scene.camera).aspect();
            (width, height) = (width.min(height * aspect), height.min(width / aspect));
        }
        (scene, [width, height].map(|side| ((side * scale).round() as u32).max(1)))
    }

    fn draft(&mut self, frame: u32, scene: &Scene, seconds: f64) -> Work {
        let (scale, cancel, began) = (self.resolution.scale(), self.shared.begin(Task::Drafting)?, Instant::now());
        let scene = self.displayed(scene)?;
        let (mut scene, [width, height]) = self.view_scene(&scene, scale);
        simplify(&mut scene);
        let options = self.request.display.options(Options { draft: true, ..Options::new(width, height) });
        let picture = render(&mut self.draft_renderer, &scene, &options, cancel.clone());
        let picture = picture.and_then(|picture| self.with_transition(frame, picture, &options, cancel));
        let image = picture.map(|picture| Arc::new(Image::of(&picture, &mut self.quantiser)));
        // Fewer pixels cannot make up for a slow evaluation or a big BVH.
        let preparing = self.draft_renderer.effort().preparing.min(began.elapsed());
        let fixed = (self.evaluating + preparing).as_secs_f64();
        if self.resolution.note((began.elapsed() - preparing).as_secs_f64() / (seconds - fixed).max(fixed / 3.0)) {
            self.draft_renderer = Renderer::for_film();
        }
        let shown =
            RenderedFrame { image: image?, frame, revision: self.request.version.revision, scale, is_finished: false };
        self.shared.publish(|status| status.shown = Some(shown));
        Ok(())
    }

    fn finish(&mut self, number: u32, frame: &Frame) -> Work {
        let scene = self.displayed(&frame.scene)?;
        let (scene, size) = self.view_scene(&scene, 1.0);
        let (options, cancel) = (self.request.display.options(final_options(size)), self.shared.begin(Task::Refining)?);
        let picture = render(&mut self.final_renderer, &scene, &options, cancel.clone())?;
        let picture = self.with_transition(number, picture, &options, cancel)?;
        for cap in Caps::default().learn(self.final_renderer.effort().caps) {
            self.shared.publish(|status| note(&mut status.warnings, &Diagnostic::warning(cap)));
        }
        let image = Arc::new(Image::of(&picture, &mut self.quantiser));
        if self.is_full() {
            self.ready.pop_last();
        }
        self.ready.insert(if frame.may_vary() { number } else { 0 }, image);
        let ready = self.ready.keys().copied().collect();
        self.shared.publish(|status| status.ready = ready);
        Ok(())
    }

    /// Returns the transition that a frame lies in. A free view shows the frame's own shot alone.
    fn blend(&self, frame: u32) -> Option<Blend> {
        self.request
            .timeline
            .blend(self.request.number_of(frame), 0.0)
            .filter(|_| self.request.view.viewpoint.is_none())
    }

    /// Mixes the shot before into a picture of the frame that was evaluated last.
    fn with_transition(
        &mut self,
        frame: u32,
        own: Picture,
        options: &Options,
        cancel: Cancel,
    ) -> Result<Picture, Cancelled> {
        let Some(blend) = self.blend(frame) else { return Ok(own) };
        let mut scene = self.outgoing.clone().filter(|_| blend.shows()[0]);
        if options.draft
            && let Some(scene) = &mut scene
        {
            simplify(scene);
        }
        let outgoing = scene.map(|scene| render(&mut self.outgoing_renderer, &scene, options, cancel)).transpose()?;
        Ok(blend.mix([own.width, own.height], [outgoing.as_ref(), Some(&own)]))
    }

    fn is_full(&self) -> bool {
        self.ready.first_key_value().is_some_and(|(_, image)| image.rgb.len() * self.ready.len() > MAX_AHEAD_BYTES)
    }

    fn ready_image(&self, frame: u32) -> Option<&Arc<Image>> {
        self.ready.get(&frame).or(self.ready.get(&0))
    }

    fn show_ready(&self, frame: u32) -> bool {
        let revision = self.request.version.revision;
        let shown =
            |image: &Arc<Image>| RenderedFrame { image: image.clone(), frame, revision, scale: 1.0, is_finished: true };
        self.ready_image(frame).map(|image| self.shared.publish(|status| status.shown = Some(shown(image)))).is_some()
    }

    fn render_ahead(&mut self) -> Work {
        for number in (self.request.frame..=self.request.film.last_frame()).chain(1..self.request.frame) {
            if !self.request.renders_ahead || self.is_full() || self.ready.contains_key(&0) {
                break;
            }
            if self.ready_image(number).is_none() {
                let frame = self.evaluate(number, Task::Refining)?;
                self.finish(number, &frame)?;
            }
        }
        Ok(())
    }

    /// Returns the subject as it stands in a frame, if it is an object of that frame.
    fn subject_in(&mut self, frame: &Frame, id: BlockId) -> Work<Option<kinora_scene::Object>> {
        let found = self.resolver()?.first(id, &mut snapshot::objects(&frame.scene), DAffine3::IDENTITY);
        Ok(found.map(|(object, to_world)| pick::placed(object, to_world)))
    }

    /// Returns where the camera, or the middle of an object, is in a frame.
    fn place_in(&mut self, frame: &Frame, id: BlockId) -> Work<Option<DVec3>> {
        Ok(match self.resolver()?.id(frame.scene.camera.origin) == Some(id) {
            true => Some(frame.scene.camera.location),
            false => self.subject_in(frame, id)?.map(|object| snapshot::bounds(&object).centre()),
        })
    }

    /// Evaluates a moment that is given as a frame with a fraction.
    fn evaluate_between(&mut self, moment: f64) -> Work<Frame> {
        let evaluator = self.evaluator.as_mut().ok_or(Stopped)?;
        evaluator.revise(self.request.version.unsaved(), self.shared.begin(Task::Refining)?);
        self.evaluated = None;
        self.replay.forget();
        let clock = self.request.timeline.clock(self.request.number_of(moment as u32), moment.fract());
        evaluator.evaluate(&clock).map_err(|_| Stopped)
    }

    fn trace_path(&mut self) -> Work {
        let Some(id) = self.request.subject.filter(|_| !self.has_path) else { return Ok(()) };
        let (last, mut path) = (self.request.film.last_frame(), Vec::new());
        for number in (1..last).step_by(last.div_ceil(PATH_POINTS) as usize).chain([last]) {
            let frame = self.evaluate(number, Task::Refining)?;
            path.extend(self.place_in(&frame, id)?.map(|place| PathPoint { frame: number.into(), place }));
            if !frame.read_clock {
                break;
            }
        }
        let path = motion_path::refined(path, |moment| {
            let frame = self.evaluate_between(moment)?;
            self.place_in(&frame, id)
        })?;
        self.has_path = true;
        self.shared.publish(|status| status.path = path.into());
        Ok(())
    }

    fn render_onion_skins(&mut self) -> Work {
        let Some(id) = self.request.subject.filter(|_| self.request.wants_onion_skins) else { return Ok(()) };
        let (film, mut onion_skins) = (self.request.film, Vec::new());
        let camera = self.evaluate(self.request.frame, Task::Refining)?.scene.camera.clone();
        for step in onion_skin::STEPS {
            let number =
                self.request.frame.saturating_add_signed(step * (film.frame_rate / ONION_SKINS_A_SECOND).ceil() as i32);
            if !(1..=film.last_frame()).contains(&number) {
                continue;
            }
            let frame = self.evaluate(number, Task::Refining)?;
            let Some(object) = self.subject_in(&frame, id)?.filter(|_| frame.read_clock) else { continue };
            let (scene, size) = self.view_scene(
                &Scene { camera: camera.clone(), ..onion_skin::alone(&frame.scene, object) },
                ONION_SKIN_SCALE,
            );
            let options = Options { alpha: true, quality: 3, ..final_options(size) };
            let picture = render(&mut Renderer::default(), &scene, &options, self.shared.begin(Task::Refining)?)?;
            onion_skins.push(OnionSkin::of(&picture, step));
        }
        self.shared.publish(|status| status.onion_skins = onion_skins.into());
        Ok(())
    }
}

/// Takes an error for a cancellation if the scene has other shots than the timeline. The overview lists them, and the
/// window then asks again.
fn unless_shots_differ(error: Box<Diagnostic>, evaluator: &mut Evaluator, timeline: &Timeline) -> Box<Diagnostic> {
    if error.severity == Severity::Cancelled || (timeline.shots().is_empty() && !evaluator.names_shots()) {
        return error;
    }
    match evaluator.shots() {
        Ok(shots) if shots.iter().map(|shot| &shot.name).eq(timeline.shots().iter().map(|it| &it.shot.name)) => error,
        Ok(_) => Box::new(Diagnostic { severity: Severity::Cancelled, ..*error }),
        Err(error) => error,
    }
}

/// Leaves out what takes too long for a draft.
fn simplify(scene: &mut Scene) {
    (scene.settings.photons, scene.settings.subsurface, scene.camera.blur.aperture) = (None, None, 0.0);
}

fn note(warnings: &mut Arc<[Diagnostic]>, new: &Diagnostic) {
    let is_known = warnings.iter().any(|old| (&old.message, &old.location) == (&new.message, &new.location));
    if !is_known && warnings.len() < MAX_WARNINGS {
        *warnings = warnings.iter().chain([new]).cloned().collect();
    }
}

fn render(renderer: &mut Renderer, scene: &Scene, options: &Options, cancel: Cancel) -> Result<Picture, Cancelled> {
    // One trip into the pool for the whole picture, not one for each of its parallel steps.
    rayon::scope(|_| renderer.render(scene, options, &Watch { cancel, ..Watch::default() }))
}
