//! What to render, and what is told about it.

use crate::{Freshness, Output, Result, Timeline, refuse, units};
use kinora_lang::Clock;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Job {
    pub timeline: Timeline,
    /// Rising, in even steps.
    pub frames: Vec<u32>,
    /// Moves each frame's moment by this part of a frame.
    pub offset: f64,
    pub shutter: Option<Shutter>,
    /// Whether the frames that the job skips are evaluated too, if the others may rely on files that they write.
    pub catch_up: bool,
    /// Whether an edit to the scene's files ends the job with [`Error::Edited`](crate::Error::Edited).
    pub stops_at_edit: bool,
    pub output: Output,
    /// Files that must not be overwritten, besides those that the scene reads.
    pub inputs: Vec<PathBuf>,
}

/// Motion blur: each frame is the mean of several moments around its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shutter {
    /// The part of a frame's time that it is open for.
    pub open: f64,
    pub samples: u32,
}

impl Job {
    /// All frames.
    pub fn new(timeline: Timeline, output: Output) -> Self {
        let frames = timeline.frames().collect();
        Self {
            timeline,
            frames,
            offset: 0.0,
            shutter: None,
            catch_up: true,
            stops_at_edit: false,
            output,
            inputs: Vec::new(),
        }
    }

    /// Whether the job has every frame of its film, each at its own moment.
    pub fn is_whole_film(&self) -> bool {
        self.offset == 0.0 && self.frames.iter().copied().eq(self.timeline.frames())
    }

    /// The moments that make up a frame.
    pub(crate) fn clocks(&self, number: u32) -> impl ExactSizeIterator<Item = Clock> + Clone {
        let shutter = self.shutter.filter(|shutter| shutter.open > 0.0 && self.timeline.is_animated());
        let Shutter { open, samples } = shutter.unwrap_or(Shutter { open: 0.0, samples: 1 });
        let own = self.timeline.clock(number, self.offset).clock;
        (0..samples.max(1)).map(move |sample| {
            let from_middle = (f64::from(sample) + 0.5) / f64::from(samples.max(1)) - 0.5;
            let clock = self.timeline.clock(number, self.offset + open * from_middle);
            Clock { drift: clock.clock - own, ..clock }
        })
    }
}

/// News of a running job. It comes from several threads.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// This share of a frame was traced.
    Traced(f64),
    /// A frame is on disk.
    Finished { number: u32, reused: bool },
    /// A file is in the way that cannot be kept.
    Replacing(&'a Path, Freshness),
    /// One of the scene's files changed before this frame, so the frames before it show another scene.
    Edited(&'a Path, u32),
    /// Alpha was asked for, but the first frame's `background` leaves nothing to see through.
    OpaqueBackground,
    /// A frame got less sampling than its scene asked for. Each cap is told once.
    Capped(kinora_render::Cap),
    /// All frames are done, and this file is being made of them.
    Assembling(&'a Path),
    /// The movie cannot be made. Frames are still rendered and kept, and then the job fails.
    MovieFailed(&'a crate::Error),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub rendered: usize,
    pub reused: usize,
    /// Whether any frame depended on the clock.
    pub read_clock: bool,
}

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
