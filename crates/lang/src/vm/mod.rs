//! The interpreter. It parses and evaluates in one pass, since directives and macros may cut across any block.
//!
//! The methods of [`Vm`] are what every reader needs: [`tokens`], [`readers`] of operands and [`report`]s. Each
//! directive and each kind of expression is a function in the module of its grammar.

pub mod data;
pub mod directives;
pub mod errors;
pub mod expressions;
pub mod final_camera;
pub mod list;
pub mod load;
pub mod models;
pub mod monitor;
pub mod other_times;
pub mod places;
pub mod readers;
pub mod record;
pub mod recovery;
pub mod references;
pub mod report;
pub mod reuse;
pub mod scene;
pub mod tokens;

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::setup::Clock;
use crate::source::Span;
use crate::state::{Cursor, FrameState, Job};
use crate::values::Value;
use kinora_base::DVec3;
use kinora_scene::{Object, Origin};

/// The interpreter's state. Its parts lie inline, so reaching the cursor costs no more than reaching a field.
pub struct Vm {
    /// The place in the text.
    pub cursor: Cursor,
    /// What this frame has made so far.
    pub frame: FrameState,
    /// What lasts from frame to frame.
    pub job: Job,
    /// What an export needs to know of this frame, if the job is one.
    recorder: Option<Box<record::Recorder>>,
    /// The evaluations of the scene at times other than this frame's.
    pub other_times: other_times::OtherTimes,
}

/// The one way up from the interpreter to the readers of blocks, which hold expressions and are held by them.
///
/// The `grammar` layer implements it for [`Vm`], so every call is static.
pub trait Grammar {
    /// Reads one top-level item. An object is returned, and anything else goes into the frame.
    fn statement(&mut self) -> Result<Option<Object>>;
    /// Reads the block after `#default`.
    fn default_block(&mut self) -> Result<()>;
    /// Reads a block as a value, if one comes next.
    fn block_value(&mut self) -> Result<Option<Value>>;
    /// Reads a call of one of kinora's own numeric functions, if one comes next.
    fn own_number(&mut self) -> Result<Option<Numeric>>;
    /// Whether a value starts here with one of kinora's own words.
    fn at_own_value(&mut self) -> Result<bool>;
    /// Reads a drawing, and gives the corners of its box. `span` is the asking function's.
    fn drawing_extent(&mut self, span: Span) -> Result<[DVec3; 2]>;
    /// Whether a word is one of kinora's own numeric functions.
    fn is_own_number(word: &str) -> bool;
    /// Lists kinora's own words.
    fn own_words<'a>() -> impl Iterator<Item = &'a str>;
    /// Gives advice on an own word that stands where it cannot. `has_block` says whether a `{` follows it.
    fn misplaced_word(word: &str, has_block: bool) -> Option<String>;
}

impl Vm {
    pub fn new(job: Job) -> Box<Self> {
        let (cursor, recorder, other_times) = Default::default();
        Box::new(Self { cursor, frame: FrameState::new(&job, &Clock::default()), job, recorder, other_times })
    }

    /// Starts a frame, first dropping the tokens if most of them belong to files that are no longer read.
    pub fn start_frame(&mut self, clock: &Clock) {
        if self.job.sources.is_mostly_stale() {
            self.job.forget_sources();
            self.other_times = Default::default();
        }
        self.job.sources.start_frame();
        self.start_evaluation(clock);
    }

    /// Starts a frame, or a pass over the scene at another time, with a new cursor and a new frame's state.
    fn start_evaluation(&mut self, clock: &Clock) {
        self.other_times.start_evaluation();
        self.job.assets.start_frame(clock);
        self.job.reuse.frame += 1;
        (self.cursor, self.frame) = (Cursor::default(), FrameState::new(&self.job, clock));
        self.recorder = self.job.setup.record.then(Box::default);
    }

    /// Returns the origin of an object whose keyword, at `span`, has just been peeked or read.
    #[inline]
    pub fn origin(&mut self, span: Span) -> Origin {
        let calls = self.cursor.origin_of_calls(&mut self.job.origins);
        self.job.origins.child(calls, span)
    }
}
