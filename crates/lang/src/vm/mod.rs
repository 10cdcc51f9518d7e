//! The parser, which is also the interpreter: its state, and the evaluation of one frame.

pub mod directives;
pub mod expressions;
pub mod formula;
pub mod list;
pub mod load;
pub mod monitor;
pub mod other_times;
pub mod record;
pub mod report;
pub mod reuse;
pub mod tokens;

pub use crate::values::maths::selected_component;
pub use load::FileName;

use crate::diagnostic::{Diagnostic, Result};
use crate::evaluator::{DECLARATIONS, Frame, Provenance};
use crate::files::Files;
use crate::grammar::blocks::{self, Defaults, Globals};
use crate::grammar::rigs::Posed;
use crate::setup::{Clock, Limits, Setup, Unsaved};
use crate::source::Library;
use crate::source::animation::{self, Animation};
use crate::source::origins::Origins;
use crate::source::token::{Span, Symbol, Token};
use crate::values::Value;
use crate::values::variables::{Memory, Place, Slot};
use directives::macros;
use expressions::keyed_names;
use kinora_base::{Content, Digest, Gamma, Shared};
use kinora_field::NoiseSettings;
use kinora_scene::Origin;
use std::path::{Path, PathBuf};

pub struct Parser {
    /// The next token, and its place. See [`stream`].
    token: Token,
    at: u32,
    /// Of the token last peeked.
    span: Span,
    /// What the last `Name` or `Element` stands for.
    place: Place,
    nesting: u64,
    memory: Memory,
    pub(crate) library: Library,
    formulas: formula::Formulas,

    calls: Vec<macros::Call>,
    loops: Vec<directives::Loop>,
    /// The running conditionals that do not end in their own file.
    unended: Vec<Span>,
    /// Those of the macro calls whose `)` has not come yet.
    arguments: Vec<Value>,
    /// The strings that are being put together, outermost first.
    text: String,
    /// A long string, and its number of characters.
    counted_text: (std::sync::Arc<str>, usize),
    /// Numbers each call and each turn of a loop.
    serial: u64,

    context: Context,
    globals: Globals,
    read_clock: bool,
    other_times: other_times::OtherTimes,
    /// How many key tracks, easings and other clocks have been evaluated.
    tracks: u64,
    keyed_names: keyed_names::KeyedNames,
    /// The operand that a selector such as `.y` was last applied to.
    selected_from: [f64; 5],

    scene: PathBuf,
    setup: Setup,
    assets: load::Assets,
    origins: Origins,
    reuse: reuse::Reuse,
    pub warnings: report::Warnings,
    watch: monitor::Watch,
    recorder: Option<Box<record::Recorder>>,
    poses: Vec<Posed>,
    pub(crate) recent_textures: blocks::RecentTextures,
}

/// What, besides variables, decides the meaning of the text that follows.
#[derive(Clone, Default, Content)]
struct Context {
    version: Option<u32>,
    defaults: Shared<Defaults>,
}

impl Parser {
    pub fn new(scene: &Path, setup: Setup) -> Self {
        Self {
            token: Token::EndOfFile,
            at: 0,
            span: Span::default(),
            place: Slot::default().into(),
            nesting: 0,
            memory: Memory::default(),
            library: Library::default(),
            formulas: Default::default(),
            calls: Vec::new(),
            loops: Vec::new(),
            unended: Vec::new(),
            arguments: Vec::new(),
            text: String::new(),
            counted_text: Default::default(),
            serial: 0,
            context: Context::default(),
            globals: Globals::default(),
            read_clock: false,
            other_times: Default::default(),
            tracks: 0,
            keyed_names: Default::default(),
            selected_from: [0.0; 5],
            scene: scene.to_owned(),
            assets: load::Assets::new(scene, &setup),
            setup,
            origins: Origins::default(),
            reuse: reuse::Reuse::default(),
            warnings: report::Warnings::default(),
            watch: monitor::Watch::new(),
            recorder: None,
            poses: Vec::new(),
            recent_textures: blocks::RecentTextures::default(),
        }
    }

    pub fn revise(&mut self, unsaved: Unsaved, cancel: kinora_base::Cancel) {
        (self.assets.files.unsaved, self.setup.cancel) = (unsaved, cancel);
        self.other_times.forget_setup();
    }

    pub fn files(&self) -> &Files {
        &self.assets.files
    }

    pub fn files_mut(&mut self) -> &mut Files {
        &mut self.assets.files
    }

    pub fn animation(&mut self) -> Result<Animation> {
        self.start_frame(&Clock::default());
        let start = self.scene_source()?;
        animation::read(self.library.source(start))
    }

    pub fn evaluate(&mut self, clock: &Clock) -> Result<Frame> {
        self.start_frame(clock);
        let mut list = list::List::top_level();
        self.read_scene(&mut list)?;
        self.check_all_ended()?;
        let scene = blocks::finish(self, list.into_runs())?;
        self.memory = Memory::default();
        self.forget_unused_records();
        let (files_read, files_written) = self.assets.finish_frame();
        let files_found = std::mem::take(&mut self.assets.files.found);
        let mut frame = Frame {
            poses: std::mem::take(&mut self.poses),
            recording: record::finish(self),
            scene,
            files_read,
            files_written,
            files_found,
            reliance: self.assets.files.reliance,
            read_clock: self.read_clock,
        };
        self.other_times.finish_frame(&mut frame);
        Ok(frame)
    }

    fn read_scene(&mut self, list: &mut list::List) -> Result<()> {
        let scene = self.scene_source()?;
        if self.library.source(scene).text.is_empty() {
            self.warn(scene, "the scene file is empty (0 bytes)");
        }
        if let Some(doubt) = animation::doubt(self.library.source(scene)) {
            self.warnings.say(*doubt, &self.setup);
        }
        for start in [self.declarations_source()?, self.header_source()?, Some(scene)].into_iter().flatten() {
            self.jump(start.0);
            self.read_list(list)?;
        }
        Ok(())
    }

    fn start_frame(&mut self, clock: &Clock) {
        if self.library.is_mostly_stale() {
            (self.library, self.formulas, self.origins, self.reuse, self.other_times) = Default::default();
            self.keyed_names = Default::default();
            self.warnings.forget_spans();
        }
        self.library.start_frame();
        self.start_evaluation(clock);
    }

    fn start_evaluation(&mut self, clock: &Clock) {
        self.other_times.start_evaluation(clock);
        self.assets.start_frame(clock);
        self.reuse.start_frame();
        self.watch = monitor::Watch::new();
        self.recorder = self.setup.record.then(Box::default);
        self.poses.clear();
        self.calls.clear();
        self.loops.clear();
        self.unended.clear();
        self.arguments.clear();
        self.text.clear();
        (self.nesting, self.read_clock) = (0, false);
        self.context = Context { version: self.setup.version.map(hundredths), defaults: Shared::default() };
        self.globals = Globals::default();
        self.memory = Memory::default();
        self.memory.grow(self.library.symbol_count());
        for (symbol, value) in [
            (Symbol::IMAGE_WIDTH, self.setup.image_size[0].into()),
            (Symbol::IMAGE_HEIGHT, self.setup.image_size[1].into()),
            (Symbol::CLOCK, clock.clock),
            (Symbol::DRIFT, clock.drift),
            (Symbol::CLOCK_DELTA, clock.clock_delta),
            (Symbol::CLOCK_ON, clock.clock_on.into()),
            (Symbol::FRAME_NUMBER, clock.frame_number as f64),
            (Symbol::INITIAL_CLOCK, clock.initial_clock),
            (Symbol::FINAL_CLOCK, clock.final_clock),
            (Symbol::INITIAL_FRAME, clock.initial_frame as f64),
            (Symbol::FINAL_FRAME, clock.final_frame as f64),
            (Symbol::FRAME_RATE, if clock.frame_rate > 0.0 { clock.frame_rate } else { 25.0 }),
        ] {
            self.memory.write(Slot::global(symbol), Value::Float(value));
        }
    }

    fn scene_source(&mut self) -> Result<Span> {
        let path = self.setup.working_folder.join(&self.scene);
        match self.setup.text.clone() {
            Some(text) => self.source_from(&path, Digest::of_bytes(&text), &text),
            None => self.source_at(path),
        }
    }

    fn header_source(&mut self) -> Result<Option<Span>> {
        let Some(header) = &self.setup.header else { return Ok(None) };
        let found = self.assets.files.find(&header.to_string_lossy(), &["inc".to_owned()]);
        let missing = || Diagnostic::error(format!("cannot find the header file `{}`", header.display()));
        self.source_of(header.to_string_lossy().into(), &found.ok_or_else(missing)?).map(Some)
    }

    fn declarations_source(&mut self) -> Result<Option<Span>> {
        let lines = self.setup.declarations.iter().map(|(name, value)| format!("#declare {name} = {value};\n"));
        let text: String = lines.collect();
        let source = || self.source_from(Path::new(DECLARATIONS), text.digest(), text.as_bytes());
        (!text.is_empty()).then(source).transpose()
    }

    pub fn provenance(&self, origin: Origin) -> Option<Provenance> {
        let mut spans = self.origins.spans(origin);
        let location = self.library.locate(spans.next()?);
        Some(Provenance {
            location,
            calls: spans.map(|span| (self.spelling(span), self.library.locate(span))).collect(),
        })
    }

    /// Times 100; 370 when the scene has not said.
    #[inline]
    pub fn version(&self) -> u32 {
        self.context.version.unwrap_or(370)
    }

    /// Whether a `#version` or the Version option has been seen.
    pub fn version_is_stated(&self) -> bool {
        self.context.version.is_some()
    }

    pub fn defaults(&self) -> &Defaults {
        &self.context.defaults
    }

    pub fn defaults_mut(&mut self) -> &mut Defaults {
        self.context.defaults.make_mut()
    }

    /// Work that touches these is never reused.
    pub fn globals_mut(&mut self) -> &mut Globals {
        self.reuse.spoil();
        &mut self.globals
    }

    pub fn gamma(&self) -> Option<Gamma> {
        self.globals.settings.gamma
    }

    pub fn charset(&self) -> kinora_cel::sources::Charset {
        self.globals.charset
    }

    /// For noise evaluated while parsing, which in POV-Ray always has the default number of waves. The settings hold
    /// generator 0 until the scene names one.
    pub fn noise(&self) -> NoiseSettings {
        let generator = match self.globals.settings.noise.generator {
            0 if self.version() < 350 => 1,
            0 => 2,
            named => named,
        };
        NoiseSettings { generator, ..NoiseSettings::default() }
    }

    pub fn image_size(&self) -> [u32; 2] {
        self.setup.image_size
    }

    pub fn frame_rate(&mut self) -> f64 {
        self.frame_variable(Symbol::FRAME_RATE).parts[0]
    }

    pub fn note_pose(&mut self, posed: Posed) {
        self.log(|| reuse::Event::Pose(posed.clone()));
        self.poses.extend((self.poses.len() < 1000).then_some(posed));
    }

    pub fn limits(&self) -> &Limits {
        &self.setup.limits
    }
}

fn hundredths(version: f64) -> u32 {
    (version * 100.0).round() as u32
}
