//! ffmpeg's command line for a movie, and the trial that settles it before any frame is rendered.

use super::process::{Process, add_input, command, file_url, threads};
use super::recipe::{Encoder, Recipe, SoundRecipe, X264, X264_FLAT, stored_rate};
use crate::movie::rate::Rate;
use crate::movie::{FinishedFrames, yuv};
use crate::{Error, Movie, MovieKind, Result};
use kinora_base::Cancel;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The seconds of sound that are read to learn its layout, and encoded in the trial.
const TRIAL_SECONDS: f64 = 0.1;

/// Settings with which the installed ffmpeg has been seen to make this movie.
pub struct Settings {
    /// The rate that the file holds.
    pub(super) rate: Rate,
    /// The matrix that frames are converted with, unless ffmpeg converts them.
    pub(super) matrix: Option<yuv::Matrix>,
    recipe: Recipe,
    /// The width and height, rounded up to even numbers.
    size: [u32; 2],
    has_alpha: bool,
    encoder: Encoder,
    sound: Option<Sound>,
}

struct Sound {
    path: PathBuf,
    /// Whether the file is the job's own mix, which has been cut to its frames.
    is_mix: bool,
    encoder: &'static str,
    /// The layout that the sound is converted to and its count of channels, unless it keeps its own.
    layout: Option<(&'static str, u32)>,
}

impl Settings {
    /// Finds the best encoders that work, by encoding one frame of the movie's size and rate, with its sound.
    /// The file `mix` takes the place of the movie's `audio`.
    pub fn by_trial(movie: &Movie, mix: Option<&Path>, finished: &FinishedFrames, scratch: &Path) -> Result<Self> {
        let recipe = Recipe::of(movie.kind, finished.has_alpha());
        let sound = match (mix, &movie.audio) {
            (Some(mix), _) => Some(Sound::of_mix(mix, &recipe.sound)),
            (None, Some(path)) => Some(Sound::probe(path, &recipe.sound, finished.cancel)?),
            (None, None) => None,
        };
        let matrix = if movie.kind == MovieKind::Mpeg1 { yuv::BT_601 } else { yuv::BT_709 };
        let mut settings = Self {
            rate: stored_rate(movie.kind, finished.rate),
            matrix: (recipe.pixel_format == "yuv420p" && !finished.has_alpha()).then_some(matrix),
            size: finished.size.map(|side| side.next_multiple_of(2)),
            has_alpha: finished.has_alpha(),
            encoder: recipe.encoders[0],
            recipe,
            sound,
        };
        // Most builds have the first choices, so the list of encoders is asked for only after a failure.
        let Err(failure) = settings.try_one_frame(movie, scratch, finished.cancel) else { return Ok(settings) };
        let listing = Process::start(command().arg("-encoders"))?.finish("list its encoders", finished.cancel);
        let Some(listing) = listing.ok().filter(|listing| listing.contains("Encoders:")) else { return Err(failure) };
        let first_present = |names: &[&str]| {
            let is_listed = |name: &&str| listing.lines().any(|line| line.split_whitespace().nth(1) == Some(name));
            names.iter().position(is_listed).ok_or_else(|| {
                let (names, extension) = (names.join(" or "), movie.kind.extension());
                Error::Ffmpeg(format!("this ffmpeg was built without {names}, which .{extension} needs"))
            })
        };
        let encoders = settings.recipe.encoders;
        settings.encoder = encoders[first_present(&encoders.iter().map(|(name, _)| *name).collect::<Vec<_>>())?];
        if let Some(sound) = &mut settings.sound {
            sound.encoder = settings.recipe.sound.encoders[first_present(settings.recipe.sound.encoders)?];
        }
        settings.try_one_frame(movie, scratch, finished.cancel).map(|()| settings)
    }

    fn try_one_frame(&self, movie: &Movie, scratch: &Path, cancel: &Cancel) -> Result<()> {
        let ([width, height], (_, bits)) = (self.size, self.input_format());
        let mut process = Process::start(&mut self.command(0.0, TRIAL_SECONDS, false, scratch))?;
        // If the pipe breaks, ffmpeg's own message says why.
        let _ = process.write(&vec![0; width as usize * height as usize * bits / 8]);
        let (extension, per_second) = (movie.kind.extension(), self.rate.per_second() as f32);
        let sound = movie.audio.as_ref().map(|path| format!(" with the sound of {}", path.display()));
        let task = format!("make a .{extension} of {width} x {height} at {per_second} frames a second");
        let outcome = process.finish(&(task + &sound.unwrap_or_default()), cancel);
        let _ = std::fs::remove_file(scratch);
        outcome.map(drop)
    }

    /// ffmpeg's name for the frames that it is sent, and their bits to a pixel.
    fn input_format(&self) -> (&'static str, usize) {
        match (self.matrix, self.has_alpha) {
            (Some(_), _) => ("yuv420p", 12),
            (None, true) => ("rgba", 32),
            (None, false) => ("rgb24", 24),
        }
    }

    /// The command that encodes frames from its standard input, with `length` seconds of the sound from `start`.
    pub(super) fn command(&self, start: f64, length: f64, is_flat_colour: bool, output: &Path) -> Command {
        let Recipe { container, pixel_format, colour_matrix, .. } = self.recipe;
        let (encoder, options) = if self.encoder == X264 && is_flat_colour { X264_FLAT } else { self.encoder };
        let ([width, height], (input_format, _)) = (self.size, self.input_format());
        let rate = format!("{}/{}", self.rate.frames, self.rate.seconds);
        let mut command = command();
        let add = |command: &mut Command, words: &str| {
            command.args(words.split(' '));
        };
        add(&mut command, &format!("-f rawvideo -pixel_format {input_format} -video_size {width}x{height}"));
        add(&mut command, &format!("-framerate {rate} -i pipe:0"));
        if let Some(sound) = &self.sound {
            add_input(&mut command, &sound.path);
            add(&mut command, "-map 0:v -map 1:a:0 -map_metadata -1 -map_chapters -1");
            add(&mut command, &sound.options(&self.recipe.sound, start, length));
        }
        let scale = format!("scale=out_color_matrix={colour_matrix}:out_range=tv:flags=accurate_rnd+full_chroma_int,");
        let convert = if self.matrix.is_some() { "" } else { &scale };
        let tag = format!("setparams=range=tv:colorspace={colour_matrix}:color_primaries=bt709:color_trc=iec61966-2-1");
        // Without `-r`, ffmpeg guesses a rate from the time stamps. It takes 119.88 for 120, and repeats frames to fit.
        add(&mut command, &format!("-vf {convert}format={pixel_format},{tag} -r {rate} -c:v {encoder} {options}"));
        add(&mut command, &format!("-threads {} -color_range tv -colorspace {colour_matrix}", threads()));
        add(
            &mut command,
            &format!("-color_primaries bt709 -color_trc iec61966-2-1 -fflags +bitexact -f {container} -y"),
        );
        command.arg(file_url(output));
        command
    }
}

impl Sound {
    fn of_mix(path: &Path, recipe: &SoundRecipe) -> Self {
        Self { path: path.into(), is_mix: true, encoder: recipe.encoders[0], layout: Some(("stereo", 2)) }
    }

    /// Has ffmpeg read the start of a file, and choose the nearest of the recipe's layouts.
    fn probe(path: &Path, recipe: &SoundRecipe, cancel: &Cancel) -> Result<Self> {
        let mut probe = command();
        add_input(&mut probe, path).args(["-map", "0:a:0", "-t", &TRIAL_SECONDS.to_string()]);
        if !recipe.layouts.is_empty() {
            let names: Vec<_> = recipe.layouts.iter().map(|(name, _)| *name).collect();
            probe.args(["-af", &format!("aformat=channel_layouts={}", names.join("|"))]);
        }
        let task = format!("find sound in {} that this kind of movie can hold", path.display());
        let listing = Process::start(probe.args(["-f", "framecrc", "-"]))?.finish(&task, cancel)?;
        let chosen = listing.lines().find_map(|line| line.strip_prefix("#channel_layout_name 0: "));
        let layout = recipe.layouts.iter().copied().find(|&(name, _)| Some(name) == chosen);
        Ok(Self { path: path.into(), is_mix: false, encoder: recipe.encoders[0], layout })
    }

    fn options(&self, recipe: &SoundRecipe, start: f64, length: f64) -> String {
        let cut = format!("apad,atrim=start={start:.6}:duration={length:.6},asetpts=PTS-STARTPTS");
        let mut options = format!("-af {}", if self.is_mix { "anull" } else { &cut });
        options.extend(self.layout.map(|(name, _)| format!(",aformat=channel_layouts={name}")));
        options.extend(recipe.sample_rates.map(|rates| format!(",aformat=sample_rates={rates}")));
        let channels = self.layout.map_or(2, |(_, channels)| channels);
        options.extend(recipe.kilobits.map(|kilobits| format!(" -b:a {}k", kilobits * channels)));
        options + " -c:a " + self.encoder
    }
}
