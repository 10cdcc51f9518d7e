//! Files made of all frames: movies and contact sheets.

mod apng;
mod ffmpeg;
mod gif;
mod mix;
mod rate;
mod script;
mod sheet;
mod yuv;

pub(crate) use script::conversion_script;
pub(crate) use sheet::contact_sheet;

use crate::disk::{CacheFolder, Destination, OutputLock, digest_file};
use crate::still::Raster;
use crate::{Error, Event, Freshness, Job, Result, Soundtrack};
use ffmpeg::{Ffmpeg, Settings};
use kinora_base::{Cancel, Content, Digest};
use mix::Mix;
use rate::Rate;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A movie file to be made.
#[derive(Clone, Debug)]
pub struct Movie {
    /// Where the file goes.
    pub path: PathBuf,
    /// The file's format.
    pub kind: MovieKind,
    /// A sound file. It starts with the film's first frame, is cut or padded to fit, and is mixed with the scene's sounds.
    pub audio: Option<PathBuf>,
}

/// The format of a movie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum MovieKind {
    /// An animated GIF.
    Gif,
    /// An animated PNG.
    Apng,
    /// H.264 and AAC in MP4.
    Mp4,
    /// VP9 and Opus in WebM.
    WebM,
    /// ProRes and PCM in QuickTime.
    Mov,
    /// MPEG-1 and MP2.
    Mpeg1,
}

impl MovieKind {
    /// The kind that a file's extension names, in any case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let extension = extension.to_ascii_lowercase().replace("mpeg", "mpg");
        let kinds = [Self::Gif, Self::Apng, Self::Mp4, Self::WebM, Self::Mov, Self::Mpeg1];
        kinds.into_iter().find(|kind| kind.extension() == extension)
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Apng => "apng",
            Self::Mp4 => "mp4",
            Self::WebM => "webm",
            Self::Mov => "mov",
            Self::Mpeg1 => "mpg",
        }
    }

    /// Whether ffmpeg encodes it. These kinds, and only these, can hold sound.
    pub fn needs_ffmpeg(self) -> bool {
        !matches!(self, Self::Gif | Self::Apng)
    }

    /// Whether its pixels can be transparent.
    pub fn can_hold_alpha(self) -> bool {
        !matches!(self, Self::Mp4 | Self::Mpeg1)
    }

    /// The greatest width or height that it can have, in pixels.
    pub fn longest_side(self) -> u32 {
        match self {
            Self::Mpeg1 => 4094,
            Self::Mp4 | Self::WebM | Self::Mov => 16384,
            Self::Gif => u16::MAX.into(),
            Self::Apng => i32::MAX as u32,
        }
    }
}

/// The frames that a movie shows in a second. It takes 29.97 for the 30000/1001 that it stands for.
pub(crate) fn exact_frame_rate(frame_rate: f64) -> f64 {
    Rate::near(frame_rate).per_second()
}

/// A job's finished frames. They are read back from disk, so a long film takes no more memory than a short one.
pub(crate) struct FinishedFrames<'a> {
    /// Each frame's number and key.
    pub frames: Vec<(u32, Digest)>,
    /// What the last frame's file holds, if that is at hand.
    latest: Option<Raster>,
    destination: &'a Destination,
    size: [u32; 2],
    rate: Rate,
    job: &'a Job,
    cancel: &'a Cancel,
}

impl<'a> FinishedFrames<'a> {
    pub fn new(destination: &'a Destination, size: [u32; 2], job: &'a Job, cancel: &'a Cancel) -> Self {
        Self {
            frames: Vec::new(),
            latest: None,
            destination,
            size,
            rate: Rate::near(job.timeline.frame_rate),
            job,
            cancel,
        }
    }

    /// Adds a frame that is on the destination. Its raster spares reading it back.
    pub fn push(&mut self, number: u32, key: Digest, raster: Option<Raster>) {
        self.frames.push((number, key));
        self.latest = raster.filter(|raster| raster.bits == 8 && raster.channels == 3 + usize::from(self.has_alpha()));
    }

    /// Whether a frame is the same picture as the one before it.
    fn repeats(&self, index: usize) -> bool {
        index > 0 && self.frames[index].1 == self.frames[index - 1].1
    }

    fn has_alpha(&self) -> bool {
        self.destination.format.alpha
    }

    fn image(&self, index: usize) -> io::Result<image::DynamicImage> {
        self.cancel.check().map_err(|cancelled| io::Error::other(Error::from(cancelled)))?;
        let (number, key) = self.frames[index];
        self.destination.get(number, key).map_err(io::Error::other)
    }

    /// 8-bit RGB, or RGBA if the frames have alpha.
    fn raster(&self, index: usize) -> io::Result<Cow<'_, Raster>> {
        if let Some(raster) = self.latest.as_ref().filter(|_| index + 1 == self.frames.len()) {
            return Ok(Cow::Borrowed(raster));
        }
        let (image, [width, height]) = (self.image(index)?, self.size);
        let (channels, bytes) =
            if self.has_alpha() { (4, image.into_rgba8().into_raw()) } else { (3, image.into_rgb8().into_raw()) };
        Ok(Cow::Owned(Raster { width, height, channels, bits: 8, bytes }))
    }

    fn digest(&self) -> Digest {
        (&self.frames, &self.destination.format, self.rate).digest()
    }
}

/// The columns and rows that hold all bytes in which two pictures differ. A frame cannot be empty, so it is at least one.
fn changed(now: &[u8], before: &[u8], stride: usize) -> [Range<usize>; 2] {
    let mut bounds = None;
    let lines = now.chunks_exact(stride).zip(before.chunks_exact(stride));
    for (y, (now, before)) in lines.enumerate().filter(|(_, (now, before))| now != before) {
        let [columns, rows] = bounds.get_or_insert([Range { start: stride, end: 0 }, y..y]);
        let differs = |&x: &usize| now[x] != before[x];
        columns.start = (0..columns.start).find(differs).unwrap_or(columns.start);
        columns.end = (columns.end..stride).rfind(differs).map_or(columns.end, |x| x + 1);
        rows.end = y + 1;
    }
    bounds.unwrap_or([0..1, 0..1])
}

/// A file that is made of all frames, and made again only if they have changed.
struct CombinedFile<'a> {
    path: &'a Path,
    cache: CacheFolder,
    output_lock: OutputLock,
}

impl<'a> CombinedFile<'a> {
    fn lock(path: &'a Path) -> Result<Self> {
        let cache = CacheFolder::create_beside(path)?;
        // No frame has this number, so the lock is apart from those on the movie's frames.
        Ok(Self { path, output_lock: cache.lock(path, &[u32::MAX])?, cache })
    }

    fn is_current(&self, key: Digest) -> bool {
        self.cache.freshness(self.path, key) == Freshness::Current
    }

    /// Fills the scratch file. `fill` may wrap an [`Error`] in its `io::Error`, and that is unwrapped again.
    fn build(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut file = BufWriter::new(File::create_new(self.output_lock.scratch()).map_err(Error::writing(self.path))?);
        let filled = fill(&mut file).and_then(|()| file.flush());
        filled.map_err(|error| error.downcast().unwrap_or_else(Error::writing(self.path)))
    }

    fn publish(&self, key: Digest) -> Result<()> {
        let contents = digest_file(self.output_lock.scratch()).map_err(Error::writing(self.path))?;
        self.output_lock.publish(self.path)?;
        self.cache.record(self.path, key, contents)?;
        self.cache.tidy();
        Ok(())
    }
}

/// A movie in the making.
pub(crate) struct Assembly<'a> {
    movie: &'a Movie,
    audio: Option<Digest>,
    /// The settings of ffmpeg, for the kinds of movie that it encodes.
    settings: Option<Settings>,
    /// ffmpeg is started by the first frame that is new, and is stopped before its scratch file is removed.
    ffmpeg: Option<Result<Ffmpeg>>,
    /// The colours of the frames so far, if the movie is a GIF.
    gif_colours: Option<gif::ColourStatistics>,
    /// The scene's sounds, if it has any and the movie can hold them.
    mix: Option<Mix>,
    combined: CombinedFile<'a>,
}

impl<'a> Assembly<'a> {
    /// Fails if it is plain already that the movie cannot be made.
    pub fn new(movie: &'a Movie, finished: &FinishedFrames, soundtrack: &Soundtrack) -> Result<Self> {
        let audio = movie.audio.as_ref().map(|path| digest_file(path).map_err(Error::reading(path))).transpose()?;
        let combined = CombinedFile::lock(&movie.path)?;
        let mix = Mix::new(movie, soundtrack, finished)?;
        let settings = movie
            .kind
            .needs_ffmpeg()
            .then(|| Settings::by_trial(movie, mix.as_ref().map(Mix::path), finished, combined.output_lock.scratch()));
        let gif_colours = (movie.kind == MovieKind::Gif).then(gif::ColourStatistics::default);
        Ok(Self { movie, audio, settings: settings.transpose()?, ffmpeg: None, gif_colours, mix, combined })
    }

    /// Does what can be done with the frames so far.
    pub fn advance(&mut self, finished: &FinishedFrames, observe: &dyn Fn(Event)) -> Result<()> {
        if let Some(statistics) = &mut self.gif_colours {
            statistics.add_latest(finished);
        }
        let (Some(settings), None | Some(Ok(_))) = (&self.settings, &self.ffmpeg) else { return Ok(()) };
        let started = self.ffmpeg.take().unwrap_or_else(|| {
            if let Some(mix) = &self.mix {
                mix.write(finished.cancel, observe)?;
            }
            Ffmpeg::start(settings, finished, self.combined.output_lock.scratch())
        });
        if let Err(error) = self.ffmpeg.insert(started.and_then(|ffmpeg| ffmpeg.feed(finished))) {
            finished.cancel.check()?;
            if finished.frames.len() < finished.job.frames.len() {
                observe(Event::MovieFailed(error));
            }
        }
        Ok(())
    }

    pub fn finish(mut self, finished: &FinishedFrames, reuse: bool, observe: &dyn Fn(Event)) -> Result<()> {
        let key = (finished.digest(), self.movie.kind, self.audio, self.mix.as_ref().map(Mix::digest)).digest();
        if reuse && self.combined.is_current(key) {
            return Ok(());
        }
        observe(Event::Assembling(&self.movie.path));
        self.advance(finished, observe)?;
        match (self.ffmpeg.take(), self.gif_colours.take()) {
            (Some(ffmpeg), _) => ffmpeg?.finish(self.combined.output_lock.scratch(), finished.cancel)?,
            (None, Some(statistics)) => self.combined.build(|file| gif::write(finished, statistics, file))?,
            (None, None) => self.combined.build(|file| apng::write(finished, file))?,
        }
        self.combined.publish(key)
    }
}
