//! The crate's face: one scene file, evaluated frame after frame.

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::Reliance;
use crate::files::search::{Search, opens_for_writing};
use crate::grammar::blocks;
use crate::output::{Frame, Provenance};
use crate::setup::{Clock, Message, Setup, Unsaved};
use crate::source::animation::{self, Animation};
use crate::state::Job;
use crate::values::Variables;
use crate::vm::directives::unlinked;
use crate::vm::{Vm, list, record, scene};
use kinora_base::Cancel;
use kinora_scene::Origin;
use std::path::{Path, PathBuf};

/// Evaluates one scene file, frame after frame, and notices edits to its files between frames. It owns the tokens and
/// caches, so a job makes one and keeps it.
pub struct Evaluator {
    vm: Box<Vm>,
}

impl Evaluator {
    pub fn new(scene: &Path, setup: Setup) -> Self {
        Self { vm: Vm::new(Job::new(scene, setup)) }
    }

    /// Frees the tokens and caches, and sets [`Setup::reuse`]. The files that the scene has written stay.
    pub fn restart(&mut self, reuse: bool) {
        let job = Job::new(&self.vm.job.scene, Setup { reuse, ..self.vm.job.setup.clone() });
        let mut old = std::mem::replace(&mut self.vm, Vm::new(job));
        std::mem::swap(&mut self.vm.job.assets.files.outputs, &mut old.job.assets.files.outputs);
    }

    /// Replaces [`Setup::unsaved`] and [`Setup::cancel`] for the frames to come.
    pub fn revise(&mut self, unsaved: Unsaved, cancel: Cancel) {
        let Job { setup, assets, .. } = &mut self.vm.job;
        (assets.files.unsaved, setup.unsaved, setup.cancel) = (unsaved.clone(), unsaved, cancel);
        self.vm.other_times.forget_setup();
    }

    /// Reads the scene file without evaluating it.
    pub fn animation(&mut self) -> Result<Animation> {
        self.vm.start_frame(&Clock::default());
        let start = scene::scene_source(&mut self.vm)?;
        animation::read(self.vm.job.sources.source(start))
    }

    /// Evaluates one frame. The result depends only on the clock and the files, among them those that earlier frames
    /// have written.
    pub fn evaluate(&mut self, clock: &Clock) -> Result<Frame> {
        if !self.vm.job.setup.dry_run {
            self.follow_edits();
        }
        let frame = kinora_base::with_stack(|| evaluate(&mut self.vm, clock));
        if frame.as_ref().is_err_and(|error| error.severity == Severity::Cancelled) {
            self.vm.job.assets.files.outputs.abandon_frame();
        }
        // Scenes that only make files often end with `#error`, so a frame that fails has its files saved too.
        let saved = if self.vm.job.setup.dry_run { Ok(()) } else { self.save_files() };
        frame.and_then(|frame| saved.map(|()| frame))
    }

    /// Saves the files that the scene has written, with a warning for each backup and each file that is withheld.
    pub fn save_files(&mut self) -> Result<()> {
        let warn = |message| {
            (self.vm.job.setup.sink)(Message::Warning(&Diagnostic {
                severity: Severity::Warning,
                ..*Diagnostic::error(message)
            }));
        };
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

fn evaluate(vm: &mut Vm, clock: &Clock) -> Result<Frame> {
    vm.start_frame(clock);
    let mut list = list::List::top_level();
    scene::read_scene(vm, &mut list)?;
    unlinked::check_all_ended(vm)?;
    let scene = blocks::finish(vm, list.into_runs())?;
    vm.frame.variables = Variables::default();
    vm.job.forget_unused_memos();
    let (files_read, files_written) = vm.job.assets.finish_frame();
    let files_found = std::mem::take(&mut vm.job.assets.files.found);
    let mut frame = Frame {
        poses: std::mem::take(&mut vm.frame.poses),
        recording: record::finish(vm),
        scene,
        files_read,
        files_written,
        files_found,
        reliance: vm.job.assets.files.reliance,
        read_clock: vm.frame.read_clock,
    };
    vm.other_times.finish_frame(&mut frame);
    Ok(frame)
}
