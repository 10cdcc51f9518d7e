//! The crate's face: one scene file, evaluated frame after frame.

use crate::diagnostic::{Diagnostic, Location, Result, Severity};
use crate::files::search::{Search, opens_for_writing};
use crate::files::{Found, Reliance, built_in};
use crate::grammar::rigs::Posed;
use crate::output::recording::Recording;
use crate::setup::{Clock, Message, Setup, Unsaved};
use crate::source::animation::Animation;
use crate::vm::Parser;
use kinora_base::{Cancel, Digest};
use kinora_scene::{Origin, Scene};
use std::path::{Path, PathBuf};

/// Made once for a job. It notices edits to files between frames. Dropping it frees the tokens and caches.
pub struct Evaluator {
    parser: Box<Parser>,
    scene: PathBuf,
    setup: Setup,
}

/// One evaluated frame.
#[derive(Debug)]
pub struct Frame {
    pub scene: Scene,
    /// The scene file, includes, images, fonts and data, in the order first read.
    pub files_read: Vec<FileRead>,
    /// Also those that a dry run kept in memory. A scene that writes files needs its frames evaluated in order.
    pub files_written: Vec<PathBuf>,
    /// Every file that was read, tested for or written: its place in a pack, and its path.
    pub files_found: Vec<(PathBuf, PathBuf)>,
    /// See [`Evaluator::may_need_earlier_frames`].
    pub reliance: Reliance,
    pub read_clock: bool,
    /// What the first thousand `rig` blocks gave.
    pub poses: Vec<Posed>,
    /// It is empty unless [`Setup::record`] is on.
    pub recording: Recording,
}

impl Frame {
    /// If not, every frame is this one.
    pub fn may_vary(&self) -> bool {
        self.read_clock || !self.files_written.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRead {
    /// As the scene wrote it.
    pub name: String,
    /// `None` for a built-in include file or font.
    pub path: Option<PathBuf>,
    pub digest: Digest,
    /// Whether it was read as the scene language: not an image, font, drawing or the like.
    pub is_source: bool,
    /// Whether the scene had emptied the file by then, so that it read nothing but its own writing.
    pub is_own_output: bool,
}

impl FileRead {
    /// The name and bytes of the built-in file, if the scene found one.
    fn own(&self) -> Option<(String, &'static [u8])> {
        let names = ["", ".inc", ".ttf"].map(|extension| self.name.to_lowercase() + extension);
        names.into_iter().filter(|_| self.path.is_none()).find_map(|name| Some((name.clone(), built_in(&name)?)))
    }

    /// The bytes of a built-in include file or font.
    pub fn built_in(&self) -> Option<&'static [u8]> {
        self.own().map(|(_, bytes)| bytes)
    }

    /// The path that messages show, and that [`Evaluator::source_text`] takes.
    pub fn source_path(&self) -> PathBuf {
        let built_in = || self.own().map(|(name, bytes)| Found::BuiltIn { name, bytes }.path().into_owned());
        self.path.clone().or_else(built_in).unwrap_or_default()
    }
}

/// The path that stands for the text of [`Setup::declarations`].
pub const DECLARATIONS: &str = "<declarations>";

/// Where an object was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Provenance {
    pub location: Location,
    /// The macros that led there and where each was called, innermost first.
    pub calls: Vec<(String, Location)>,
}

impl Evaluator {
    pub fn new(scene: &Path, setup: Setup) -> Self {
        Self { parser: Box::new(Parser::new(scene, setup.clone())), scene: scene.to_owned(), setup }
    }

    /// Frees the tokens and caches, and sets [`Setup::reuse`]. The files that the scene has written stay.
    pub fn restart(&mut self, reuse: bool) {
        self.setup.reuse = reuse;
        let mut old = std::mem::replace(&mut self.parser, Box::new(Parser::new(&self.scene, self.setup.clone())));
        std::mem::swap(&mut self.parser.files_mut().outputs, &mut old.files_mut().outputs);
    }

    /// Replaces [`Setup::unsaved`] and [`Setup::cancel`] for the frames to come.
    pub fn revise(&mut self, unsaved: Unsaved, cancel: Cancel) {
        (self.setup.unsaved, self.setup.cancel) = (unsaved.clone(), cancel.clone());
        self.parser.revise(unsaved, cancel);
    }

    /// Reads the scene file without evaluating it.
    pub fn animation(&mut self) -> Result<Animation> {
        self.parser.animation()
    }

    /// The result depends on the clock and the files alone, among them those that earlier frames have written.
    pub fn evaluate(&mut self, clock: &Clock) -> Result<Frame> {
        if !self.setup.dry_run {
            self.follow_edits();
        }
        let frame = kinora_base::with_stack(|| self.parser.evaluate(clock));
        if frame.as_ref().is_err_and(|error| error.severity == Severity::Cancelled) {
            self.parser.files_mut().outputs.abandon_frame();
        }
        // Scenes that only make files often end with `#error`, so a frame that fails has its files saved too.
        let saved = if self.setup.dry_run { Ok(()) } else { self.save_files() };
        frame.and_then(|frame| saved.map(|()| frame))
    }

    /// Saves the files that the scene has written, with a warning for each backup and each file that is withheld.
    pub fn save_files(&mut self) -> Result<()> {
        let warn = |message| {
            (self.setup.sink)(Message::Warning(&Diagnostic {
                severity: Severity::Warning,
                ..*Diagnostic::error(message)
            }));
        };
        let saved = self.parser.files_mut().outputs.save(warn);
        saved.map_err(|(path, why)| Diagnostic::error(format_args!("cannot write `{}`: {why}", path.display())))
    }

    /// Lets the scene see the saved files that another program has changed since.
    pub fn follow_edits(&mut self) {
        self.parser.files_mut().outputs.follow_edits();
    }

    /// Forgets the files that frames have written, so that the first frame can follow. With `rewinds`, a state file that
    /// an earlier run of the film left on disk is seen as it was before that run.
    pub fn start_film(&mut self, rewinds: bool) {
        let files = self.parser.files_mut();
        files.outputs.start_film(rewinds);
        files.writers = Search::default();
    }

    /// The first frame that took a file of an earlier run for a cache, if the film has since written that file. The
    /// frames from there on are right only after [`Self::start_film`].
    pub fn stale_since(&self) -> Option<i64> {
        self.parser.files().outputs.stale_since
    }

    /// Whether the scene has missed a file only because it was rewound.
    pub fn hides_leftovers(&self) -> bool {
        self.parser.files().outputs.hides_leftovers()
    }

    /// The file that holds what the film finds at `path` before it writes there, which may be a backup.
    pub fn starting_file(&self, path: &Path) -> Option<PathBuf> {
        self.parser.files().outputs.starting_file(path)
    }

    /// Whether a frame could come out otherwise if the frames before it had been evaluated. `None` is a frame that
    /// failed. This goes by the files that the frame used, and by whether the scene's text opens any for writing.
    pub fn may_need_earlier_frames(&mut self, frame: Option<&Frame>) -> bool {
        let reliance = frame.map_or(Reliance::Data, |frame| frame.reliance);
        if matches!(reliance, Reliance::None | Reliance::Leftovers) {
            return reliance == Reliance::Leftovers;
        }
        let mut search = std::mem::take(&mut self.parser.files_mut().writers);
        let sources = frame.iter().flat_map(|frame| &frame.files_read).filter(|file| file.is_source);
        self.search(&mut search, sources.filter_map(|file| file.path.clone()).collect(), &opens_for_writing);
        let may_need = search.is_found || (search.is_incomplete && reliance == Reliance::Data);
        self.parser.files_mut().writers = search;
        may_need
    }

    /// Whether any of these words is in the scene's declarations, its text or what that includes by name.
    pub fn mentions(&self, words: &[String]) -> bool {
        let mut search = Search::default();
        let has_word = |text: &[u8]| words.iter().any(|word| memchr::memmem::find(text, word.as_bytes()).is_some());
        self.search(&mut search, Vec::new(), &has_word);
        search.is_found || self.setup.declarations.iter().any(|(_, value)| has_word(value.as_bytes()))
    }

    fn search(&self, search: &mut Search, mut paths: Vec<PathBuf>, test: &dyn Fn(&[u8]) -> bool) {
        let files = self.parser.files();
        if let Some(header) = &self.setup.header {
            search.in_text(files, format!("#include \"{}\"", header.display()).as_bytes(), test);
        }
        match &self.setup.text {
            Some(text) => search.in_text(files, text, test),
            None => paths.push(self.setup.working_folder.join(&self.scene)),
        }
        search.in_files(files, paths.into_iter(), test);
    }

    /// The text of a scene or include file of the frame evaluated last, as UTF-8 without a byte-order mark.
    pub fn source_text(&self, path: &Path) -> Option<String> {
        self.parser.library.text_of(path)
    }

    /// For an object of the frame evaluated last.
    pub fn provenance(&self, origin: Origin) -> Option<Provenance> {
        self.parser.provenance(origin)
    }
}
