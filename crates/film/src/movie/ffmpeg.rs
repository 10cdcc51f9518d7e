//! MP4, WebM, QuickTime and MPEG-1, by piping raw frames to ffmpeg.

use super::rate::Rate;
use super::{Movie, MovieKind, Reel, yuv};
use crate::{Error, Raster, Result};
use kinora_base::Cancel;
use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// ffmpeg's names for the parts of one kind of movie.
struct Recipe {
    container: &'static str,
    encoder: &'static str,
    options: &'static str,
    pixels: &'static str,
    matrix: &'static str,
    sound: &'static str,
}

fn recipe(kind: MovieKind, alpha: bool) -> Recipe {
    let mp4 = Recipe {
        container: "mp4",
        encoder: "libx264",
        options: "-crf 17 -preset veryfast -movflags +faststart",
        pixels: "yuv420p",
        matrix: "bt709",
        sound: "aac -b:a 192k",
    };
    match kind {
        MovieKind::WebM => Recipe {
            container: "webm",
            encoder: "libvpx-vp9",
            options: "-crf 22 -b:v 0 -row-mt 1 -cpu-used 4",
            pixels: if alpha { "yuva420p" } else { "yuv420p" },
            sound: "libopus -b:a 160k",
            ..mp4
        },
        MovieKind::Mov => Recipe {
            container: "mov",
            encoder: "prores_ks",
            options: if alpha { "-profile:v 4444 -vendor apl0" } else { "-profile:v hq -vendor apl0" },
            pixels: if alpha { "yuva444p10le" } else { "yuv422p10le" },
            sound: "pcm_s16le",
            ..mp4
        },
        // MPEG-1 has no tags: it is always BT.601.
        MovieKind::Mpeg1 => Recipe {
            container: "mpeg",
            encoder: "mpeg1video",
            options: "-q:v 2",
            matrix: "smpte170m",
            sound: "mp2 -b:a 224k -ar 44100 -ac 2",
            ..mp4
        },
        _ => mp4,
    }
}

/// MPEG-1 knows eight rates. Frames are repeated to fill one, evenly if that can be done.
fn stored_rate(kind: MovieKind, rate: Rate) -> Rate {
    let (whole, ntsc) = (Rate::whole, Rate::ntsc);
    let legal = [ntsc(24), whole(24), whole(25), ntsc(30), whole(30), whole(50), ntsc(60), whole(60)];
    let is_multiple = |legal: &Rate| {
        (u32::from(legal.frames) * u32::from(rate.seconds))
            .is_multiple_of(u32::from(rate.frames) * u32::from(legal.seconds))
    };
    if kind == MovieKind::Mpeg1 { legal.into_iter().find(is_multiple).unwrap_or(whole(60)) } else { rate }
}

/// So that a name with a colon or a leading dash is still a file.
fn file_url(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-nostdin", "-loglevel", "error"]);
    command
}

/// A running ffmpeg, which is stopped if it is dropped.
struct Process {
    child: Child,
    /// Standard output and error, read as they come so that it never waits for us.
    said: [Option<JoinHandle<String>>; 2],
}

impl Process {
    fn start(command: &mut Command) -> Result<Self> {
        fn collect(mut pipe: impl Read + Send + 'static) -> JoinHandle<String> {
            thread::spawn(move || {
                let mut bytes = Vec::new();
                let _ = pipe.read_to_end(&mut bytes);
                String::from_utf8_lossy(&bytes).into_owned()
            })
        }
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.map_err(|cause| {
            Error::Ffmpeg(format!(
                "this kind of movie needs ffmpeg, which cannot be started: {cause}\nInstall ffmpeg and put it on the \
                 PATH, or render to .gif, .apng or image files, which need nothing else."
            ))
        })?;
        Ok(Self { said: [child.stdout.take().map(collect), child.stderr.take().map(collect)], child })
    }

    /// Ends its input and returns its output. A failure is told as one to do `task`.
    fn finish(mut self, task: &str, cancel: &Cancel) -> Result<String> {
        drop(self.child.stdin.take());
        let status = loop {
            cancel.check()?;
            match self.child.try_wait() {
                Ok(Some(status)) => break status,
                Ok(None) => thread::sleep(Duration::from_millis(2)),
                Err(cause) => return Err(Error::Ffmpeg(format!("ffmpeg could not {task}: {cause}"))),
            }
        };
        let [output, errors] = self.said.each_mut().map(|said| said.take()?.join().ok()).map(Option::unwrap_or_default);
        if status.success() {
            return Ok(output);
        }
        let lines: Vec<_> = errors.lines().take(8).collect();
        Err(Error::Ffmpeg(format!("ffmpeg could not {task} ({status})\n{}", lines.join("\n")).trim_end().into()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn check_ready(movie: &Movie, cancel: &Cancel) -> Result<()> {
    let encoder = recipe(movie.kind, false).encoder;
    let listing = Process::start(command().arg("-encoders"))?.finish("list its encoders", cancel);
    if listing.is_ok_and(|listing| listing.contains("Encoders:") && !listing.contains(encoder)) {
        let extension = movie.kind.extension();
        return Err(Error::Ffmpeg(format!("this ffmpeg was built without {encoder}, which .{extension} needs")));
    }
    if let Some(audio) = &movie.audio {
        let mut probe = command();
        probe.arg("-i").arg(file_url(audio)).args("-map 0:a:0 -t 0.1 -f null -".split(' '));
        Process::start(&mut probe)?.finish(&format!("find sound in {}", audio.display()), cancel)?;
    }
    Ok(())
}

pub struct Ffmpeg {
    process: Process,
    rate: Rate,
    /// Frames of the reel that were taken, and frames of the movie that they made.
    taken: usize,
    sent: usize,
    /// Unless ffmpeg is to convert the colours.
    matrix: Option<yuv::Matrix>,
    frame: Vec<u8>,
}

const TASK: &str = "encode the movie, whose frames are kept for the next run";

impl Ffmpeg {
    pub fn start(movie: &Movie, reel: &Reel, scratch: &Path) -> Result<Self> {
        let Recipe { container, encoder, options, pixels, matrix, sound } = recipe(movie.kind, reel.has_alpha());
        let (rate, [width, height]) = (stored_rate(movie.kind, reel.rate), reel.size);
        let own_matrix = if movie.kind == MovieKind::Mpeg1 { yuv::BT_601 } else { yuv::BT_709 };
        let own_matrix = (pixels == "yuv420p" && !reel.has_alpha()).then_some(own_matrix);
        let given = match (own_matrix, reel.has_alpha()) {
            (Some(_), _) => pixels,
            (None, true) => "rgba",
            (None, false) => "rgb24",
        };
        let mut command = command();
        let add = |command: &mut Command, words: String| {
            command.args(words.split(' '));
        };
        let [even_width, even_height] = [width, height].map(|side| side.next_multiple_of(2));
        add(&mut command, format!("-f rawvideo -pixel_format {given} -video_size {even_width}x{even_height}"));
        add(&mut command, format!("-framerate {}/{} -i pipe:0", rate.frames, rate.seconds));
        if let Some(audio) = &movie.audio {
            let (job, per_second) = (reel.job, reel.rate.per_second());
            let start = f64::from(reel.frames[0].0.saturating_sub(*job.timeline.frames().start())) / per_second;
            let length = job.frames.len() as f64 / per_second;
            command.arg("-i").arg(file_url(audio));
            add(&mut command, format!("-map 0:v -map 1:a:0 -map_metadata -1 -map_chapters -1 -c:a {sound}"));
            add(&mut command, format!("-af apad,atrim=start={start:.6}:duration={length:.6},asetpts=PTS-STARTPTS"));
        }
        let scale = format!("scale=out_color_matrix={matrix}:out_range=tv:flags=accurate_rnd+full_chroma_int,");
        let convert = if own_matrix.is_some() { "" } else { &scale };
        let tag = format!("setparams=range=tv:colorspace={matrix}:color_primaries=bt709:color_trc=iec61966-2-1");
        add(&mut command, format!("-vf {convert}format={pixels},{tag} -c:v {encoder} {options}"));
        // Flat colour is drawn far quicker than it is encoded, and is small either way. This saves x264 a third.
        if movie.kind == MovieKind::Mp4 && is_flat_colour(&*raster(reel, 0)?) {
            add(&mut command, "-bf 0 -rc-lookahead 5".into());
        }
        add(
            &mut command,
            format!("-color_range tv -colorspace {matrix} -color_primaries bt709 -color_trc iec61966-2-1"),
        );
        add(&mut command, format!("-fflags +bitexact -f {container} -y"));
        let process = Process::start(command.arg(file_url(scratch)))?;
        // The usual 64 kB would make the two programs take turns fifty times a frame. A refusal only costs time.
        #[cfg(target_os = "linux")]
        process.child.stdin.iter().for_each(|pipe| _ = nix::fcntl::fcntl(pipe, nix::fcntl::F_SETPIPE_SZ(1 << 20)));
        Ok(Self { process, rate, taken: 0, sent: 0, matrix: own_matrix, frame: Vec::new() })
    }

    /// Sends the frames of the reel that it has not had.
    pub fn feed(mut self, reel: &Reel) -> Result<Self> {
        for index in self.taken..reel.frames.len() {
            let raster = raster(reel, index)?;
            match self.matrix {
                Some(matrix) => yuv::convert(&raster, matrix, &mut self.frame),
                None => self.frame = with_even_sides(raster.bytes.clone(), raster.width as usize, raster.channels),
            }
            for _ in 0..reel.rate.ticks_of(index, self.rate).max(usize::from(index == 0)) {
                let pipe = self.process.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe.into());
                if let Err(cause) = pipe.and_then(|pipe| pipe.write_all(&self.frame)) {
                    self.process.finish(TASK, reel.cancel)?;
                    return Err(Error::Ffmpeg(format!("ffmpeg could not {TASK}: {cause}")));
                }
                self.sent += 1;
            }
        }
        self.taken = reel.frames.len();
        Ok(self)
    }

    /// Waits for the file, then counts its frames.
    pub fn finish(self, scratch: &Path, cancel: &Cancel) -> Result<()> {
        self.process.finish(TASK, cancel)?;
        let mut count = command();
        count.arg("-i").arg(file_url(scratch)).args("-map 0:v:0 -c copy -f framecrc -".split(' '));
        let listing = Process::start(&mut count)?.finish("read back the movie that it made", cancel)?;
        match listing.lines().filter(|line| line.starts_with("0,")).count() {
            found if found == self.sent => Ok(()),
            found => Err(Error::Ffmpeg(format!("ffmpeg could not {TASK}: it wrote {found} of {} frames", self.sent))),
        }
    }
}

fn raster<'a>(reel: &'a Reel, index: usize) -> Result<Cow<'a, Raster>> {
    reel.raster(index).map_err(|error| error.downcast().unwrap_or(Error::Cancelled))
}

/// Whether it has something on it, and yet nearly every sample is like the one above and to its left.
fn is_flat_colour(raster: &Raster) -> bool {
    let diagonal = (raster.width as usize + 1) * raster.channels;
    let changes = raster.bytes.iter().zip(raster.bytes.iter().skip(diagonal)).filter(|(a, b)| a != b).count();
    (1..raster.bytes.len() / 20).contains(&changes)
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
    fn a_shape_is_flat_colour_but_a_ramp_or_a_blank_first_frame_is_not() {
        let is_flat = |shade: fn(usize) -> u8| {
            is_flat_colour(&Raster {
                width: 100,
                height: 100,
                channels: 1,
                bits: 8,
                bytes: (0..10_000).map(shade).collect(),
            })
        };
        assert!(is_flat(|at| u8::from(at > 4000)) && !is_flat(|at| (at / 200) as u8) && !is_flat(|_| 0));
    }

    #[test]
    fn mpeg_1_takes_a_rate_that_shows_all_frames_equally_long() {
        let stored = [25, 12, 10, 15, 7].map(|rate| stored_rate(MovieKind::Mpeg1, Rate::whole(rate)));
        assert_eq!(stored, [25, 24, 30, 30, 60].map(Rate::whole));
    }
}
