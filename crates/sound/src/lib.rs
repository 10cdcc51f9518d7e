//! Sound files, and their mix on a film's clock.
//!
//! An [`Audio`] is a file that has been checked. A [`Clip`] places a part of one in time, and a [`Mixer`] adds clips up.
//! The mix is stereo at [`RATE`], and each of its samples depends only on the clips and its own index. So any part of a
//! film has the samples that the whole has there.

#![deny(missing_docs)]

mod audio;
mod clip;
mod decoder;
mod downmix;
mod mixer;
mod read;
mod resample;
mod write;

pub use audio::{Audio, Peak};
pub use clip::{Clip, Tempo};
pub use mixer::Mixer;
pub use write::write_wav;

/// The samples that the mix has in a second.
pub const RATE: u32 = 48_000;

/// One sample of the left and the right channel. Full scale is from -1 to 1.
pub type Stereo = [f32; 2];

/// The extensions of the files that can be read. A file's format is told from its contents.
pub const EXTENSIONS: &[&str] = &["wav", "flac", "mp3", "ogg"];

/// The index of the mix's sample that is nearest to a time.
pub fn sample_at(seconds: f64) -> i64 {
    /// This is thousands of years, and far enough from the ends of `i64` for any arithmetic on indices.
    const FARTHEST: i64 = 1 << 53;
    ((seconds * f64::from(RATE)).round() as i64).clamp(-FARTHEST, FARTHEST)
}

/// Why a file cannot be used as a sound.
#[derive(Debug, thiserror::Error)]
pub enum SoundError {
    /// The file is in none of the formats that can be read.
    #[error("it is not a WAV, FLAC, MP3 or Ogg Vorbis file; {CONVERT}")]
    UnknownFormat,
    /// The format is known, but its samples are stored in this way, which has no decoder.
    #[error("it holds {0}, which kinora cannot decode; {CONVERT}")]
    Unsupported(String),
    /// The file is damaged in this way.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// The file is past this limit.
    #[error("a sound may have {0}")]
    PastLimit(&'static str),
}

const CONVERT: &str = "`ffmpeg -i FILE sound.flac` converts it";

type Result<T> = std::result::Result<T, SoundError>;

impl SoundError {
    fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}
