//! MP4, WebM, QuickTime and MPEG-1, by piping raw frames to ffmpeg.

mod process;
mod recipe;
mod settings;

pub use settings::Settings;

use super::rate::Rate;
use super::{FinishedFrames, yuv};
use crate::{Error, Raster, Result};
use kinora_base::Cancel;
use process::{Process, add_input, command, file_url};
use std::borrow::Cow;
use std::path::Path;

/// An ffmpeg that is encoding a movie.
pub struct Ffmpeg {
    process: Process,
    rate: Rate,
    /// How many finished frames it has taken.
    taken: usize,
    /// How many frames of the movie those made.
    sent: usize,
    /// The matrix that frames are converted with, unless ffmpeg converts them.
    matrix: Option<yuv::Matrix>,
    /// The last frame taken, as ffmpeg gets it.
    frame: Vec<u8>,
}

const TASK: &str = "encode the movie, whose frames are kept for the next run";

impl Ffmpeg {
    pub fn start(settings: &Settings, finished: &FinishedFrames, scratch: &Path) -> Result<Self> {
        let (job, per_second) = (finished.job, finished.rate.per_second());
        let start = f64::from(finished.frames[0].0.saturating_sub(*job.timeline.frames().start())) / per_second;
        let length = job.frames.len() as f64 / per_second;
        // The first frame of a fade says nothing of the picture behind it.
        let fades_in = job.timeline.blend(finished.frames[0].0, job.offset).is_some();
        let is_flat = !fades_in && is_flat_colour(&*raster(finished, 0)?);
        let process = Process::start(&mut settings.command(start, length, is_flat, scratch))?;
        Ok(Self { process, rate: settings.rate, taken: 0, sent: 0, matrix: settings.matrix, frame: Vec::new() })
    }

    /// Sends the finished frames that it has not had.
    pub fn feed(mut self, finished: &FinishedFrames) -> Result<Self> {
        for index in self.taken..finished.frames.len() {
            if !finished.repeats(index) {
                let raster = raster(finished, index)?;
                match self.matrix {
                    Some(matrix) => yuv::convert(&raster, matrix, &mut self.frame),
                    None => self.frame = with_even_sides(raster.bytes.clone(), raster.width as usize, raster.channels),
                }
            }
            // The first frame is sent even if it is due to be dropped, so that the movie cannot be empty.
            let due = finished.rate.ticks_before(index + 1, self.rate).max(1);
            while self.sent < due {
                if let Err(cause) = self.process.write(&self.frame) {
                    self.process.finish(TASK, finished.cancel)?;
                    return Err(Error::Ffmpeg(format!("ffmpeg could not {TASK}: {cause}")));
                }
                self.sent += 1;
            }
        }
        self.taken = finished.frames.len();
        Ok(self)
    }

    /// Waits for the file, then counts its frames.
    pub fn finish(self, scratch: &Path, cancel: &Cancel) -> Result<()> {
        self.process.finish(TASK, cancel)?;
        let mut count = command();
        add_input(&mut count, scratch).args("-map 0:v:0 -c copy -f framecrc -".split(' '));
        let listing = Process::start(&mut count)?.finish("read back the movie that it made", cancel)?;
        match listing.lines().filter(|line| line.starts_with("0,")).count() {
            found if found == self.sent => Ok(()),
            found => Err(Error::Ffmpeg(format!("ffmpeg could not {TASK}: it wrote {found} of {} frames", self.sent))),
        }
    }
}

/// Writes the first sound track of any file as a WAV file of floats.
pub fn convert_to_wav(path: &Path, output: &Path, cancel: &Cancel) -> Result<()> {
    let mut convert = command();
    add_input(&mut convert, path);
    convert.args("-map 0:a:0 -c:a pcm_f32le -rf64 auto -f wav -y".split(' ')).arg(file_url(output));
    Process::start(&mut convert)?.finish(&format!("find sound in {}", path.display()), cancel).map(drop)
}

fn raster<'a>(finished: &'a FinishedFrames, index: usize) -> Result<Cow<'a, Raster>> {
    finished.raster(index).map_err(|error| error.downcast().unwrap_or(Error::Cancelled))
}

/// Whether over 95% of a frame's samples equal the one above and to the left.
fn is_flat_colour(raster: &Raster) -> bool {
    let diagonal = (raster.width as usize + 1) * raster.channels;
    let changes = raster.bytes.iter().zip(raster.bytes.iter().skip(diagonal)).filter(|(a, b)| a != b).count();
    changes < raster.bytes.len() / 20
}

/// Repeats the last column and row where needed, since colour is stored for pairs of pixels.
fn with_even_sides(mut bytes: Vec<u8>, width: usize, channels: usize) -> Vec<u8> {
    let mut stride = width * channels;
    if width % 2 == 1 {
        bytes =
            bytes.chunks_exact(stride).flat_map(|row| [row, &row[stride - channels..]]).collect::<Vec<_>>().concat();
        stride += channels;
    }
    if bytes.len() / stride % 2 == 1 {
        bytes.extend_from_within(bytes.len() - stride..);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_sides_repeat_their_edge() {
        assert_eq!(with_even_sides(vec![1, 2, 3], 3, 1), [1, 2, 3, 3, 1, 2, 3, 3]);
    }

    #[test]
    fn a_shape_or_an_empty_background_is_flat_colour_but_a_ramp_is_not() {
        let is_flat = |shade: fn(usize) -> u8| {
            is_flat_colour(&Raster {
                width: 100,
                height: 100,
                channels: 1,
                bits: 8,
                bytes: (0..10_000).map(shade).collect(),
            })
        };
        assert!(is_flat(|at| u8::from(at > 4000)) && is_flat(|_| 0) && !is_flat(|at| (at / 200) as u8));
    }
}
