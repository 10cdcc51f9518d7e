//! The scene's sounds as one WAV file, for ffmpeg to read beside the frames.

use super::{FinishedFrames, Movie, ffmpeg};
use crate::disk::{CacheFolder, OutputLock};
use crate::{Error, Event, Result, Soundtrack};
use kinora_base::{Cancel, Content, Digest};
use kinora_sound::{Audio, Clip, Mixer, SoundError, write_wav};
use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;

/// The samples of sound that ffmpeg is tried with.
const TRIAL_SAMPLES: i64 = 4800;

/// The sound of one job's movie.
pub struct Mix {
    clips: Vec<Clip>,
    /// The samples that play during the job's frames.
    samples: Range<i64>,
    /// The file is this lock's scratch file, so it is removed even after a job is killed.
    file: OutputLock,
}

impl Mix {
    /// Makes the mix of a movie whose scene has sounds. Until [`Self::write`], its file holds a moment of silence.
    pub fn new(movie: &Movie, soundtrack: &Soundtrack, finished: &FinishedFrames) -> Result<Option<Self>> {
        let (mut clips, frames) = (soundtrack.clips(), &finished.job.frames);
        let Some(&first) = frames.first().filter(|_| !clips.is_empty() && movie.kind.needs_ffmpeg()) else {
            return Ok(None);
        };
        // No frame has this number, and the movie's own lock has the next.
        let file = CacheFolder::create_beside(&movie.path)?.lock(&movie.path, &[u32::MAX - 1])?;
        if let Some(path) = &movie.audio {
            clips.push(Clip::new(open_any(path, file.scratch(), finished.cancel)?));
        }
        write(&mut Mixer::new([]), 0..TRIAL_SAMPLES, file.scratch(), finished.cancel)?;
        Ok(Some(Self { clips, samples: soundtrack.samples_of(first..=first + (frames.len() - 1) as u32), file }))
    }

    pub fn path(&self) -> &Path {
        self.file.scratch()
    }

    /// A digest of all that is heard. A sound that lies wholly outside the job's frames is no part of it.
    pub fn digest(&self) -> Digest {
        let is_heard =
            |clip: &&Clip| clip.samples().start < self.samples.end && self.samples.start < clip.samples().end;
        (Vec::from_iter(self.clips.iter().filter(is_heard).map(Content::digest)), self.samples.start).digest()
    }

    /// Fills the file.
    pub fn write(&self, cancel: &Cancel, observe: &dyn Fn(Event)) -> Result<()> {
        let mut mixer = Mixer::new(self.clips.clone());
        write(&mut mixer, self.samples.clone(), self.path(), cancel)?;
        if let Some(decibels) = mixer.clipping() {
            observe(Event::Clipped(decibels));
        }
        Ok(())
    }
}

fn write(mixer: &mut Mixer, samples: Range<i64>, path: &Path, cancel: &Cancel) -> Result<()> {
    let _ = fs::remove_file(path);
    let written = File::create_new(path).and_then(|mut file| write_wav(mixer, samples, &mut file, cancel));
    cancel.check()?;
    written.map_err(Error::writing(path))
}

/// Opens a file of any format that ffmpeg reads, as a movie's `audio` may be.
fn open_any(path: &Path, scratch: &Path, cancel: &Cancel) -> Result<Audio> {
    let read = |path| fs::read(path).map_err(Error::reading(path));
    let mut audio = Audio::open(read(path)?);
    if let Err(SoundError::UnknownFormat | SoundError::Unsupported(_)) = audio {
        ffmpeg::convert_to_wav(path, scratch, cancel)?;
        audio = Audio::open(read(scratch)?);
    }
    audio.map_err(|why| Error::reading(path)(std::io::Error::other(why)))
}
