//! What one frame has made so far: its variables, its defaults and its settings.

use super::Job;
use super::monitor::Monitor;
use super::reuse::{Event, OpenRegions};
use super::scene::{Context, Defaults, Globals, hundredths};
use super::shots::Shots;
use crate::numeric::Numeric;
use crate::output::{Cue, Cues, Posed};
use crate::setup::{Clock, ClockKind};
use crate::source::Symbol;
use crate::values::{Slot, Value, Variables};
use kinora_base::{Content, Gamma, Shared};
use kinora_field::NoiseSettings;
use kinora_motion::retime::Frames;
use std::sync::Arc;
use std::time::SystemTime;

/// The seconds from 1970 to 2000, where `now` and `datetime` count from.
pub const MILLENNIUM: f64 = 946_684_800.0;
pub const SECONDS_A_DAY: f64 = 86_400.0;
/// The most poses that a frame keeps for an editor.
const MAX_POSES: usize = 1000;

/// The state of one frame's evaluation. Each frame starts from a new one, so none of it can leak into the next.
pub struct FrameState {
    pub variables: Variables,
    pub context: Context,
    pub globals: Globals,
    /// The picture's width and height in pixels.
    pub image_size: [u32; 2],
    /// Whether the frame has read the clock, the frame number or the time of day.
    pub read_clock: bool,
    /// What the `rig` blocks have given, for an editor to show.
    pub poses: Vec<Posed>,
    pub cues: Cues,
    /// How many key tracks, easings and functions on time have been evaluated.
    pub tracks: u64,
    pub regions: OpenRegions,
    pub shots: Shots,
    pub monitor: Monitor,
}

impl FrameState {
    /// Starts a frame that has only the built-in variables.
    pub fn new(job: &Job, clock: &Clock) -> Self {
        let (mut variables, image_size) = (Variables::default(), job.setup.image_size);
        variables.grow(job.sources.symbol_count());
        for (symbol, side) in [Symbol::IMAGE_WIDTH, Symbol::IMAGE_HEIGHT].into_iter().zip(image_size) {
            variables.write(Slot::global(symbol), Value::Float(side.into()));
        }
        let context = Context { version: job.setup.version.map(hundredths), defaults: Shared::default(), folder: None };
        let (globals, read_clock, poses, cues, tracks, regions) = Default::default();
        let (shots, monitor) = (Shots { clock: *clock, ..Shots::default() }, Monitor::new());
        let mut frame =
            Self { variables, context, globals, image_size, read_clock, poses, cues, tracks, regions, shots, monitor };
        frame.set_clock(clock);
        frame
    }

    /// Sets the built-in variables of time.
    pub fn set_clock(&mut self, clock: &Clock) {
        for (symbol, value) in [
            (Symbol::CLOCK, clock.clock),
            (Symbol::DRIFT, clock.drift),
            (Symbol::CLOCK_DELTA, clock.clock_delta),
            (Symbol::CLOCK_ON, clock.clock_on.into()),
            (Symbol::FRAME_NUMBER, clock.frame_number as f64),
            (Symbol::INITIAL_CLOCK, clock.initial_clock),
            (Symbol::FINAL_CLOCK, clock.final_clock),
            (Symbol::INITIAL_FRAME, clock.initial_frame as f64),
            (Symbol::FINAL_FRAME, clock.final_frame as f64),
            (Symbol::FRAME_RATE, if clock.frame_rate > 0.0 { clock.frame_rate } else { Clock::DEFAULT_FRAME_RATE }),
            (Symbol::CLOCK_KIND, (clock.kind as u8).into()),
            (Symbol::OUTSIDE_SHOT, clock.shot.is_some().into()),
        ] {
            self.variables.write(Slot::global(symbol), Value::Float(value));
        }
    }

    /// Makes the defaults follow a `version` that is about to be set, unless the scene has set its own.
    pub fn defaults_for_version(&mut self, version: u32) {
        let [was_new, is_new] = [self.version(), version].map(|version| version >= 380);
        if was_new != is_new && self.defaults().digest() == self.first_defaults(was_new).digest() {
            *self.defaults_mut() = self.first_defaults(is_new);
        }
    }

    /// Returns the initial defaults. From 3.8 they have a white pigment, no ambient light and the picture's shape.
    fn first_defaults(&self, is_new: bool) -> Defaults {
        let mut defaults = Defaults::default();
        if is_new {
            let (mut layer, [width, height]) = (defaults.layer().clone(), self.image_size.map(f64::from));
            layer.pigment.colour.rgb = kinora_base::Rgb::ONE;
            layer.finish.make_mut().ambient = kinora_base::Rgb::ZERO;
            defaults.texture = kinora_scene::Texture::Layers([layer].into_iter().collect()).into();
            defaults.view.make_mut().camera.right.x = width / height;
        }
        defaults
    }

    pub fn built_in(&mut self, symbol: Symbol) -> Numeric {
        self.note_time(symbol);
        self.variables.read(Slot::global(symbol)).numeric().unwrap_or(Numeric::ZERO)
    }

    #[inline]
    pub fn note_time(&mut self, symbol: Symbol) {
        self.read_clock |= matches!(symbol, Symbol::CLOCK | Symbol::FRAME_NUMBER);
    }

    pub fn now(&mut self) -> f64 {
        self.read_clock = true;
        self.regions.mark_impure();
        (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() - MILLENNIUM) / SECONDS_A_DAY
    }

    pub fn clock(&mut self) -> f64 {
        self.built_in(Symbol::CLOCK).parts[0]
    }

    /// Reads this frame's [`Clock::drift`].
    pub fn drift(&mut self) -> f64 {
        self.built_in(Symbol::DRIFT).parts[0]
    }

    /// Returns the clocks of the frames. `clock_delta` has too few digits for their step.
    pub fn frames(&mut self) -> Frames {
        self.clock_kind();
        // The variables are read so that reused work is checked against them.
        for symbol in
            [Symbol::INITIAL_CLOCK, Symbol::FINAL_CLOCK, Symbol::INITIAL_FRAME, Symbol::FINAL_FRAME, Symbol::FRAME_RATE]
        {
            self.built_in(symbol);
        }
        self.shots.present_clock().frames()
    }

    /// Whether the film has shots, and the cursor is in none of them.
    pub fn is_outside_shot(&mut self) -> bool {
        self.built_in(Symbol::OUTSIDE_SHOT).parts[0] != 0.0
    }

    /// Returns what the clock counts at the cursor.
    pub fn clock_kind(&mut self) -> ClockKind {
        self.built_in(Symbol::CLOCK_KIND);
        self.shots.present_clock().kind
    }

    /// Returns the language version times 100, which is 370 if the scene has not stated one.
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

    /// Returns the settings, camera and atmosphere for a change, and keeps the open regions from being reused.
    pub fn globals_mut(&mut self) -> &mut Globals {
        self.regions.mark_impure();
        &mut self.globals
    }

    pub fn gamma(&self) -> Option<Gamma> {
        self.globals.settings.gamma
    }

    /// Returns the space that sRGB colours are converted to. An old scene without a gamma is shown as it is computed, so
    /// its numbers are those of a screen.
    pub fn working_space(&self) -> Gamma {
        let is_linear = self.version_is_stated() && self.version() >= 370;
        self.gamma().unwrap_or(if is_linear { Gamma::Linear } else { Gamma::Srgb })
    }

    pub fn charset(&self) -> kinora_cel::sources::Charset {
        self.globals.charset
    }

    /// Returns the settings for noise that is evaluated while parsing, which in POV-Ray always has the default number
    /// of waves. The scene's settings hold generator 0 until it names one.
    pub fn noise(&self) -> NoiseSettings {
        let generator = match self.globals.settings.noise.generator {
            0 if self.version() < 350 => 1,
            0 => 2,
            named => named,
        };
        NoiseSettings { generator, ..NoiseSettings::default() }
    }

    pub fn frame_rate(&mut self) -> f64 {
        self.built_in(Symbol::FRAME_RATE).parts[0]
    }

    pub fn note_pose(&mut self, posed: Posed) {
        self.log(|| Event::Pose(posed.clone()));
        if self.poses.len() < MAX_POSES {
            self.poses.push(posed);
        }
    }

    /// Adds a sound or a marker to the shot that the cursor is in, or else to the film.
    pub fn note_cue(&mut self, cue: Arc<Cue>) {
        self.log(|| Event::Cue(cue.clone()));
        if self.shots.open.is_some() { &mut self.cues.of_shot } else { &mut self.cues.of_film }.push(cue);
    }

    pub fn log(&mut self, event: impl FnOnce() -> Event) {
        if self.variables.epoch() != 0 {
            self.regions.events.push(event());
        }
    }
}
