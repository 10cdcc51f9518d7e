//! What a job tells the evaluator: once, and for each frame.

mod clock;
pub mod standard;

pub use clock::{Clock, ClockKind, ShotClock};

use crate::diagnostic::{Diagnostic, Location};
use kinora_base::Cancel;
use std::path::PathBuf;
use std::sync::Arc;

/// The path that stands for the text of [`Setup::declarations`].
pub const DECLARATIONS: &str = "<declarations>";

/// Files as an editor holds them, by the path at which a scene finds each.
pub type Unsaved = std::collections::HashMap<PathBuf, Arc<[u8]>>;

/// What a job tells the evaluator once, before its first frame.
#[derive(Clone)]
pub struct Setup {
    /// The folders to search after the working folder, and before the scene's own folder and POV-Ray's install folders.
    pub library_paths: Vec<PathBuf>,
    /// The folders that may hold POV-Ray's own include files, which are searched last.
    pub standard_folders: Vec<PathBuf>,
    /// Names declared before the scene starts, each with the source text of its value.
    pub declarations: Vec<(String, String)>,
    /// Arrays in memory, which are declared under these names before all else. They are read in place.
    pub arrays: Vec<(String, kinora_data::Array)>,
    /// The language version until the scene gives one, such as 3.5.
    pub version: Option<f64>,
    /// The values of `image_width` and `image_height`, in pixels.
    pub image_size: [u32; 2],
    /// Whether a camera of another shape than [`Self::image_size`] shows more or less at its sides, and is not stretched.
    pub reframes: bool,
    /// A file to include before the scene.
    pub header: Option<PathBuf>,
    /// Text to evaluate in place of the scene file's contents, such as standard input.
    pub text: Option<Vec<u8>>,
    /// Contents to read in place of the files at these paths, which need not exist.
    pub unsaved: Unsaved,
    /// What relative file names start from. Empty means the process's own.
    pub working_folder: PathBuf,
    /// Where the scene may write, besides its own folder and the working folder.
    pub writable_folders: Vec<PathBuf>,
    /// Inputs of the job that the scene may not change, such as its INI files.
    pub protected_files: Vec<PathBuf>,
    /// Whether files that the scene writes stay in memory, where it can read them back, until they are saved by
    /// [`Evaluator::save_files`](crate::Evaluator::save_files).
    pub dry_run: bool,
    /// Whether to record work for later frames to reuse. Leave it off for a single picture.
    pub reuse: bool,
    /// Whether each frame gets a [`Recording`](crate::recording::Recording), for an export. `reuse` has to be off then.
    pub record: bool,
    /// Bounds on what the scene may ask for.
    pub limits: Limits,
    /// Setting this, from any thread, stops the evaluation with [`Severity::Cancelled`](crate::Severity::Cancelled).
    pub cancel: Cancel,
    /// Receives each message as it arises. The default drops them.
    pub sink: Arc<dyn Fn(Message) + Send + Sync>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            library_paths: Vec::new(),
            standard_folders: standard::default_folders(),
            declarations: Vec::new(),
            arrays: Vec::new(),
            version: None,
            image_size: [800, 600],
            reframes: false,
            header: None,
            text: None,
            unsaved: Unsaved::new(),
            working_folder: PathBuf::new(),
            writable_folders: Vec::new(),
            protected_files: Vec::new(),
            dry_run: false,
            reuse: false,
            record: false,
            limits: Limits::default(),
            cancel: Cancel::default(),
            sink: Arc::new(|_| {}),
        }
    }
}

/// What an evaluation says as it goes.
#[derive(Clone, Copy, Debug)]
pub enum Message<'a> {
    /// The text of a `#debug`, with its own line ends.
    Debug(&'a str),
    /// A warning. Each is given once in an evaluator's life.
    Warning(&'a Diagnostic),
    /// Where an evaluation is that has run for over a second. Comes a few times a second.
    Progress(&'a Location),
    /// A path that is about to be read or tested for, whether or not it exists. The sink may wait for it to be written.
    Opening(&'a std::path::Path),
}

/// Bounds on what a scene may ask for, well above real use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most brackets and blocks inside one another.
    pub nesting: u64,
    /// The most macro calls inside one another.
    pub recursion: u64,
    /// The most include files inside one another.
    pub includes: u64,
    /// The most elements of one array or of a list in a shape, and the most bytes of one string.
    pub elements: u64,
    /// The most objects in a scene, counting every copy of a declared one.
    pub objects: u64,
    /// The most pixels of one image.
    pub pixels: u64,
    /// The most megabytes of one file, read or written.
    pub file: u64,
    /// The most megabytes that the process may grow by while one frame is evaluated.
    pub memory: u64,
    /// The most frames of a film.
    pub frames: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            nesting: 2500,
            recursion: 1000,
            includes: 64,
            elements: 100_000_000,
            objects: 30_000_000,
            pixels: 1 << 28,
            file: 2048,
            memory: 4096,
            frames: 1_000_000,
        }
    }
}

impl Limits {
    /// Returns each limit with the name that messages and `--limit NAME=VALUE` use.
    pub fn by_name(&mut self) -> [(&'static str, &mut u64); 9] {
        [
            ("nesting", &mut self.nesting),
            ("recursion", &mut self.recursion),
            ("includes", &mut self.includes),
            ("elements", &mut self.elements),
            ("objects", &mut self.objects),
            ("pixels", &mut self.pixels),
            ("file", &mut self.file),
            ("memory", &mut self.memory),
            ("frames", &mut self.frames),
        ]
    }
}
