//! What to render, and what is told about it.

use crate::{Freshness, Output, Result, Target, Timeline, refuse, units};
use kinora_lang::Clock;
use std::path::{Path, PathBuf};

/// Which frames of a film to render, and where they go.
#[derive(Clone, Debug)]
pub struct Job {
    /// The frame numbers and the clock of the whole film.
    pub timeline: Timeline,
    /// The numbers of the frames to render. They rise in even steps.
    pub frames: Vec<u32>,
    /// Moves each frame's moment by this part of a frame.
    pub offset: f64,
    /// The motion blur, if any.
    pub shutter: Option<Shutter>,
    /// Whether the frames that the job skips are evaluated too, if the others may rely on files that they write.
    pub catch_up: bool,
    /// Whether an edit to the scene's files ends the job with [`Error::Edited`](crate::Error::Edited).
    pub stops_at_edit: bool,
    /// Where the pictures go.
    pub output: Output,
    /// Files that must not be overwritten, besides those that the scene reads.
    pub inputs: Vec<PathBuf>,
    /// Where the frames' rays and tests are counted, if anywhere.
    pub stats: Option<std::sync::Arc<kinora_render::Stats>>,
}

/// Motion blur: each frame is the mean of several moments around its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shutter {
    /// The part of a frame's time for which the shutter is open.
    pub open: f64,
    /// The number of moments in each frame.
    pub samples: u32,
}

impl Job {
    /// Makes a job of all of the film's frames.
    pub fn new(timeline: Timeline, output: Output) -> Self {
        let frames = timeline.frames().collect();
        Self {
            timeline,
            frames,
            offset: 0.0,
            shutter: None,
            stats: None,
            catch_up: true,
            stops_at_edit: false,
            output,
            inputs: Vec::new(),
        }
    }

    /// Cuts the frames into `count` even runs, and keeps only run number `which`, counting from 1.
    pub fn keep_shard(&mut self, which: usize, count: usize) {
        let start = |shard: usize| (self.frames.len() * shard.min(count)).div_ceil(count.max(1));
        let run = start(which.saturating_sub(1))..start(which);
        self.frames = self.frames[run].to_vec();
    }

    /// Whether a viewer would miss the scene's sounds in what the job makes.
    pub(crate) fn drops_sound(&self) -> bool {
        let is_kept = !self.output.is_shard && !matches!(self.output.target, Target::Nowhere);
        is_kept && self.frames.len() > 1 && !self.output.has_sound_track()
    }

    /// Whether the job has every frame of its film, each at its own moment.
    pub fn is_whole_film(&self) -> bool {
        self.offset == 0.0 && self.frames.iter().copied().eq(self.timeline.frames())
    }

    /// The moments that make up the picture of a frame's own shot.
    pub(crate) fn clocks(&self, number: u32) -> impl ExactSizeIterator<Item = Clock> + Clone {
        let own = self.timeline.clock(number, self.offset);
        self.offsets().map(move |offset| self.timeline.clock(number, offset).drifting_from(&own))
    }

    /// The moments of the shot before, if the frame lies in a transition, and then those of its own shot.
    pub(crate) fn all_clocks(&self, number: u32) -> impl Iterator<Item = Clock> + Clone {
        let own = self.timeline.outgoing_clock(number, self.offset);
        let outgoing =
            move |offset| own.and_then(|own| Some(self.timeline.outgoing_clock(number, offset)?.drifting_from(&own)));
        self.offsets().map_while(outgoing).chain(self.clocks(number))
    }

    /// How many frames after a frame's time each of its moments lies.
    fn offsets(&self) -> impl ExactSizeIterator<Item = f64> + Clone {
        let shutter = self.shutter.filter(|shutter| shutter.open > 0.0 && self.timeline.is_animated());
        let Shutter { open, samples } = shutter.unwrap_or(Shutter { open: 0.0, samples: 1 });
        let from_middle = move |sample| (f64::from(sample) + 0.5) / f64::from(samples.max(1)) - 0.5;
        (0..samples.max(1)).map(move |sample| self.offset + open * from_middle(sample))
    }
}

/// Something that has happened in a running job. Events come from several threads.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// This share of a frame was traced.
    Traced(f64),
    /// A frame is on disk.
    Finished {
        /// The frame's number.
        number: u32,
        /// Whether the frame was on disk already.
        reused: bool,
    },
    /// The file at this path is stale or damaged, so its frame is rendered again.
    Replacing(&'a Path, Freshness),
    /// One of the scene's files changed before this frame, so the frames before it show another scene.
    Edited(&'a Path, u32),
    /// So many images of a longer version of the film came after its last frame, and have gone into the cache.
    Shortened(usize),
    /// The first file had to be replaced though it is the user's, and its old contents are kept in the second.
    BackedUp(&'a Path, &'a Path),
    /// Alpha was asked for, but the first frame's `background` leaves nothing to see through.
    OpaqueBackground,
    /// The scene has sounds, but the output has no sound track for them. This is told once.
    NoSoundTrack,
    /// The mix goes this many decibels past full scale, and is clipped there.
    Clipped(f64),
    /// A frame got less sampling than its scene asked for. Each cap is told once.
    Capped(kinora_render::Cap),
    /// All frames are done, and this file is being made of them.
    Assembling(&'a Path),
    /// The movie cannot be made. Frames are still rendered and kept, and then the job fails.
    MovieFailed(&'a crate::Error),
}

/// Receives a job's events, from any of its threads.
pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

impl Event<'_> {
    /// The text of the warning that a user should get, if this calls for one. A second line is advice.
    pub fn warning(&self) -> Option<String> {
        Some(match self {
            Self::Edited(path, number) => format!(
                "{} changed before frame {number}\nrun the job again to bring the earlier frames up to date",
                path.display()
            ),
            Self::BackedUp(path, backup) => {
                format!("{} is written anew, and its old contents are kept in {}", path.display(), backup.display())
            }
            Self::Capped(cap) => cap.to_string(),
            Self::OpaqueBackground => "the scene's `background` is opaque, so the alpha channel is too\n\
                                       for a see-through one, remove it or give its colour `transmit 1`"
                .into(),
            Self::NoSoundTrack => "this format has no sound track, so the scene's sounds are left out\n\
                                   .mp4, .webm, .mov and .mpg have one, and `kinora export --to wav` writes the mix"
                .into(),
            Self::Clipped(decibels) => {
                format!("the mix is {decibels:.1} dB too loud, so it clips\nlower the sounds' `gain`")
            }
            Self::MovieFailed(error) => format!("{error}\nThe other frames are rendered all the same."),
            Self::Traced(_)
            | Self::Finished { .. }
            | Self::Replacing(..)
            | Self::Shortened(_)
            | Self::Assembling(_) => {
                return None;
            }
        })
    }
}

/// What a finished job did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The number of frames that were rendered.
    pub rendered: usize,
    /// The number of frames that were on disk already.
    pub reused: usize,
    /// The number of pictures that were traced. A frame of a transition takes up to two, and none if both were kept.
    pub traced: usize,
    /// Whether any frame depended on the clock.
    pub read_clock: bool,
}

/// Refuses a picture that has no pixels, or more than `most_pixels`.
pub fn check_picture_size([width, height]: [u32; 2], most_pixels: u64) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        refuse!("a picture of {width} x {height} has no pixels");
    }
    if pixels > most_pixels {
        let needed = units::bytes(pixels as f64 * size_of::<[f32; 4]>() as f64);
        refuse!(
            "a picture of {width} x {height} needs {needed} of memory: it has {pixels} pixels and the limit is \
             {most_pixels} (--limit pixels=N raises it)"
        );
    }
    Ok(())
}
