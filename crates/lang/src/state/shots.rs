//! How far an evaluation has got among the film's shots.

use crate::output::Shot;
use crate::setup::Clock;
use crate::source::Span;
use kinora_base::Gamma;
use rustc_hash::FxHashMap;

/// The shots that one evaluation has come to.
#[derive(Default)]
pub struct Shots {
    /// The frame's time, which names the shot that plays.
    pub clock: Clock,
    /// The number of shots so far.
    pub count: usize,
    /// The shot that is being evaluated.
    pub open: Option<OpenShot>,
    /// Set while the shots are being listed.
    pub listing: Option<Listing>,
}

#[derive(Clone, Copy, Debug)]
pub struct OpenShot {
    pub directive: Span,
    /// The first token after the header.
    pub body: Span,
    /// Whether the header gives the clock's range.
    pub has_range: bool,
    /// The `#include` of a whole animation, and the version and the gamma that it was spared.
    pub set_aside: Option<(Span, Option<u32>, Option<Gamma>)>,
}

#[derive(Default)]
pub struct Listing {
    pub shots: Vec<Shot>,
    /// The index of each name.
    pub indices: FxHashMap<String, usize>,
    /// The index of a shot that is evaluated too, for the names that it declares.
    pub played: Option<usize>,
}

impl Shots {
    /// The built-in variables that hold at the cursor.
    pub fn present_clock(&self) -> Clock {
        if self.open.is_some() { self.clock.in_shot() } else { self.clock }
    }
}
