//! The crate's entry point: one scene file, evaluated frame after frame.

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::Reliance;
use crate::files::search::{Search, may_state_cues, opens_for_writing};
use crate::grammar::blocks;
use crate::inspection::{self, Inspection};
use crate::output::{Frame, Provenance, Shot};
use crate::setup::{Clock, Message, Setup, Unsaved};
use crate::shot_list;
use crate::source::animation::{self, Animation};
use crate::state::Job;
use crate::values::Variables;
use crate::vm::directives::{shots, unlinked};
use crate::vm::{Vm, list, record, scene};
use kinora_base::Cancel;
use kinora_scene::Origin;
use std::path::{Path, PathBuf};

/// Evaluates one scene file, frame after frame, and notices edits to its files between frames. It owns the tokens and
/// caches, so a job makes one and keeps it.
pub struct Evaluator {
    vm: Box<Vm>,
    /// Lists the shots. It is kept only under [`Setup::reuse`].
    lister: Option<Box<Vm>>,
}

impl Evaluator {
    /// Makes an evaluator for the scene file at this path. Nothing is read until a frame is asked for.
    pub fn new(scene: &Path, setup: Setup) -> Self {
        Self { vm: Vm::new(Job::new(scene, setup)), lister: None }
    }

    /// Frees the tokens and caches, and sets [`Setup::reuse`]. The files that the scene has written stay.
    pub fn restart(&mut self, reuse: bool) {
        let job = Job::new(&self.vm.job.scene, Setup { reuse, ..self.vm.job.setup.clone() });
        let mut old = std::mem::replace(&mut self.vm, Vm::new(job));
        std::mem::swap(&mut self.vm.job.assets.files.outputs, &mut old.job.assets.files.outputs);
    }

    /// Replaces [`Setup::unsaved`] and [`Setup::cancel`] for the frames to come.
    pub fn revise(&mut self, unsaved: Unsaved, cancel: Cancel) {
        revise(&mut self.vm, unsaved, cancel);
    }

    /// Reads the scene file without evaluating it.
    pub fn animation(&mut self) -> Result<Animation> {
        self.vm.start_frame(&Clock::default());
        let start = scene::scene_source(&mut self.vm)?;
        animation::read(self.vm.job.sources.source(start))
    }

    /// Lists the film's shots, by evaluating the text outside them. A scene that can have none is not evaluated.
    pub fn shots(&mut self) -> Result<Vec<Shot>> {
        kinora_scene::enter_pool!(self.shots());
        let (animation, search) = (self.animation()?, self.search_for_shots());
        if !search.is_found && !search.is_incomplete {
            return Ok(Vec::new());
        }
        let mut lister = self.lister.take().unwrap_or_else(|| shot_list::lister_for(&self.vm.job));
        let Setup { unsaved, cancel, reuse, .. } = self.vm.job.setup.clone();
        revise(&mut lister, unsaved, cancel);
        let frame_rate = animation.frame_rate.unwrap_or(Clock::DEFAULT_FRAME_RATE);
        let shots = shot_list::list(&mut lister, frame_rate, search.is_found);
        self.lister = reuse.then_some(lister);
        let shots = shots?;
        if !shots.is_empty() {
            let (start, seconds) = (scene::scene_source(&mut self.vm)?, shots.iter().map(|shot| shot.seconds).sum());
            if let Some(warning) = animation::beside_shots(self.vm.job.sources.source(start), seconds) {
                self.vm.job.warnings.say(*warning, &self.vm.job.setup);
            }
        }
        Ok(shots)
    }

    /// Whether there is a `#shot` in the scene's text, or in what that includes by name.
    pub fn names_shots(&mut self) -> bool {
        self.search_for_shots().is_found
    }

    fn search_for_shots(&mut self) -> Search {
        let mut search = Search::up_to(shot_list::LONGEST_SEARCHED);
        self.vm.start_frame(&Clock::default());
        search.is_found =
            scene::scene_source(&mut self.vm).is_ok_and(|start| self.vm.job.sources.source(start).notes.has_shots);
        self.search(&mut search, Vec::new(), &shot_list::has_shot);
        search
    }

    /// Evaluates one frame. The result depends only on the clock and the files, among them those that earlier frames
    /// have written.
    pub fn evaluate(&mut self, clock: &Clock) -> Result<Frame> {
        kinora_scene::enter_pool!(self.evaluate(clock));
        if !self.vm.job.setup.dry_run {
            self.follow_edits();
        }
        let frame = kinora_base::with_stack(|| evaluate(&mut self.vm, clock));
        self.vm.job.assets.files.outputs.undo_provisional();
        if frame.as_ref().is_err_and(|error| error.severity == Severity::Cancelled) {
            self.vm.job.assets.files.outputs.abandon_frame();
        }
        // Scenes that only make files often end with `#error`, so a frame that fails has its files saved too.
        let saved = if self.vm.job.setup.dry_run { Ok(()) } else { self.save_files() };
        frame.and_then(|frame| saved.map(|()| frame))
    }

    /// Evaluates one moment as [`Self::evaluate`] does, but then takes back what it has written to files.
    pub fn evaluate_provisionally(&mut self, clock: &Clock) -> Result<Frame> {
        self.vm.job.assets.files.outputs.keeps_no_writes = true;
        let frame = self.evaluate(clock);
        self.vm.job.assets.files.outputs.keeps_no_writes = false;
        frame
    }

    /// Evaluates one frame for an editor, as if it were the film's first, and saves no file. It goes on after a faulty
    /// statement, and gives every warning again. [`Setup::reuse`] and [`Setup::record`] have to be off.
    ///
    /// A file that `is_fragment` is meant to be included, so that a name which it does not declare is no fault.
    pub fn inspect(&mut self, clock: &Clock, is_fragment: bool) -> Inspection {
        self.start_film(true);
        kinora_base::with_stack(|| inspection::inspect(&mut self.vm, clock, is_fragment))
    }

    /// Saves the files that the scene has written, with a warning for each backup and each file that is withheld.
    pub fn save_files(&mut self) -> Result<()> {
        let warn = |message: String| (self.vm.job.setup.sink)(Message::Warning(&Diagnostic::warning(message)));
        let saved = self.vm.job.assets.files.outputs.save(warn);
        saved.map_err(|(path, why)| Diagnostic::error(format_args!("cannot write `{}`: {why}", path.display())))
    }

    /// Lets the scene see the saved files that another program has changed since.
    pub fn follow_edits(&mut self) {
        self.vm.job.assets.files.outputs.follow_edits();
    }

    /// Forgets the files that frames have written, so that the first frame can follow. With `rewinds`, a state file that
    /// an earlier run of the film left on disk is seen as it was before that run.
    pub fn start_film(&mut self, rewinds: bool) {
        let files = &mut self.vm.job.assets.files;
        files.outputs.start_film(rewinds);
        files.writers = Search::default();
    }

    /// Returns the first frame that took a file of an earlier run for a cache, if the film has since written that file.
    /// The frames from there on are right only after [`Self::start_film`].
    pub fn stale_since(&self) -> Option<i64> {
        self.vm.job.assets.files.outputs.stale_since
    }

    /// Whether the scene has missed a file only because it was rewound.
    pub fn hides_leftovers(&self) -> bool {
        self.vm.job.assets.files.outputs.hides_leftovers()
    }

    /// Returns the file that holds what the film finds at `path` before it writes there, which may be a backup.
    pub fn starting_file(&self, path: &Path) -> Option<PathBuf> {
        self.vm.job.assets.files.outputs.starting_file(path)
    }

    /// Whether a frame could come out otherwise if the frames before it had been evaluated. `None` is a frame that
    /// failed. This goes by the files that the frame used, and by whether the scene's text opens any for writing.
    pub fn may_need_earlier_frames(&mut self, frame: Option<&Frame>) -> bool {
        let reliance = frame.map_or(Reliance::Data, |frame| frame.reliance);
        if matches!(reliance, Reliance::None | Reliance::Leftovers) {
            return reliance == Reliance::Leftovers;
        }
        let mut search = std::mem::take(&mut self.vm.job.assets.files.writers);
        let sources = frame.iter().flat_map(|frame| &frame.files_read).filter(|file| file.is_source);
        self.search(&mut search, sources.filter_map(|file| file.path.clone()).collect(), &opens_for_writing);
        let may_need = search.is_found || (search.is_incomplete && reliance == Reliance::Data);
        self.vm.job.assets.files.writers = search;
        may_need
    }

    /// Whether any of these words is in the scene's declarations, its text or what that includes by name.
    pub fn mentions(&self, words: &[String]) -> bool {
        let mut search = Search::default();
        let has_word = |text: &[u8]| words.iter().any(|word| memchr::memmem::find(text, word.as_bytes()).is_some());
        self.search(&mut search, Vec::new(), &has_word);
        search.is_found || self.vm.job.setup.declarations.iter().any(|(_, value)| has_word(value.as_bytes()))
    }

    /// Whether the scene's text, or what that includes by name, seems to open a file for writing.
    pub fn names_writes(&self) -> bool {
        let mut search = Search::default();
        self.search(&mut search, Vec::new(), &opens_for_writing);
        search.is_found
    }

    /// Whether any frame could have a `sound` or a `marker`, going by the text alone.
    pub fn may_have_cues(&self) -> bool {
        let mut search = Search::default();
        self.search(&mut search, Vec::new(), &may_state_cues);
        search.is_found || search.is_incomplete
    }

    fn search(&self, search: &mut Search, mut paths: Vec<PathBuf>, test: &dyn Fn(&[u8]) -> bool) {
        let files = &self.vm.job.assets.files;
        if let Some(header) = &self.vm.job.setup.header {
            search.in_text(files, format!("#include \"{}\"", header.display()).as_bytes(), test);
        }
        match &self.vm.job.setup.text {
            Some(text) => search.in_text(files, text, test),
            None => paths.push(self.vm.job.setup.working_folder.join(&self.vm.job.scene)),
        }
        search.in_files(files, paths.into_iter(), test);
    }

    /// Returns the text of a scene or include file of the frame evaluated last, as UTF-8 without a byte-order mark.
    pub fn source_text(&self, path: &Path) -> Option<String> {
        self.vm.job.sources.text_of(path)
    }

    /// Says where an object of the frame evaluated last was written.
    pub fn provenance(&self, origin: Origin) -> Option<Provenance> {
        self.vm.job.provenance(origin)
    }
}

fn revise(vm: &mut Vm, unsaved: Unsaved, cancel: Cancel) {
    let Job { setup, assets, .. } = &mut vm.job;
    (assets.files.unsaved, setup.unsaved, setup.cancel) = (unsaved.clone(), unsaved, cancel);
    vm.other_times.forget_setup();
}

fn evaluate(vm: &mut Vm, clock: &Clock) -> Result<Frame> {
    vm.start_frame(clock);
    let mut list = list::List::top_level();
    scene::read_scene(vm, &mut list)?;
    unlinked::check_all_ended(vm)?;
    shots::check_played(vm)?;
    let mut scene = blocks::finish(vm, list.into_runs())?;
    if vm.job.setup.reframes {
        scene.camera.reframe(vm.job.setup.image_size);
    }
    vm.frame.variables = Variables::default();
    vm.job.forget_unused_memos(clock.shot.is_some());
    let (files_read, files_written) = vm.job.assets.finish_frame();
    let files_found = std::mem::take(&mut vm.job.assets.files.found);
    let mut frame = Frame {
        poses: std::mem::take(&mut vm.frame.poses),
        cues: std::mem::take(&mut vm.frame.cues),
        recording: record::finish(vm),
        scene,
        clock: *clock,
        files_read,
        files_written,
        files_found,
        reliance: vm.job.assets.files.reliance,
        read_clock: vm.frame.read_clock,
    };
    vm.other_times.finish_frame(&mut frame);
    Ok(frame)
}
