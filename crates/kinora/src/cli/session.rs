//! From options to an engine and a job.

use super::arguments::{JobOptions, OutputOptions, Sampling, SceneOptions, Selection};
use super::console::Console;
use super::limits::Limits;
use super::values::{FRAME_RATES, Threshold};
use super::{INTERRUPTED, povray, signals};
use kinora_film::{
    Dither, Engine, Format, ImageKind, Job, Keeping, Names, Output, Result, Shutter, Target, Timeline, refuse,
    start_threads,
};
use kinora_lang::Setup;
use kinora_render::{Antialias, Options};
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl SceneOptions {
    /// Also starts the threads and catches Ctrl-C, so call it once.
    pub fn setup(&self, console: &Arc<Console>) -> Result<Setup> {
        start_threads(self.threads.map(usize::from));
        let installed = povray::default_library_paths().unwrap_or_else(|error| {
            console.warn(format!("POV-Ray's library paths are not used: {error}"));
            Vec::new()
        });
        let mut declarations = self.declare.clone();
        declarations.retain(|pair| self.declare.iter().rfind(|(name, _)| *name == pair.0) == Some(pair));
        Ok(Setup {
            library_paths: [self.library.clone(), installed].concat(),
            declarations,
            image_size: self.size,
            limits: Limits::with(&self.limit)?.scene,
            cancel: signals::cancel_on_interrupt(INTERRUPTED),
            sink: console.sink(),
            ..Setup::default()
        })
    }

    pub fn timeline(&self, animation: kinora_lang::Animation) -> Result<Timeline> {
        let frame_rate = self.fps.or(animation.frame_rate).unwrap_or(Timeline::DEFAULT_FRAME_RATE);
        if !FRAME_RATES.contains(&frame_rate) {
            refuse!("// FRAME_RATE {frame_rate} in {} is not between 0.01 and 1000", self.scene.display());
        }
        let Some(seconds) = self.duration.or(animation.milliseconds.map(|length| length / 1000.0)) else {
            return Ok(Timeline::still(None));
        };
        Limits::with(&self.limit)?.check_frames((seconds * frame_rate).round())?;
        Ok(Timeline::film(seconds, frame_rate, self.cyclic))
    }

    pub fn no_duration(&self) -> String {
        format!(
            "{} has no duration\ngive it a first line such as `// ANIMATION 4000`, in milliseconds, or pass --duration",
            self.scene.display()
        )
    }

    /// The selected frames, going nowhere.
    pub fn job(&self, selection: &Selection, animation: kinora_lang::Animation) -> Result<Job> {
        let nowhere = Output::new(Target::Nowhere, Format::new(ImageKind::Png));
        let mut job = Job::new(self.timeline(animation)?, nowhere);
        let last = *job.timeline.frames().end();
        if !job.timeline.is_animated() {
            let is_first = selection.frames.is_none_or(|(first, last)| first.max(last) == Some(1));
            if selection.at > Some(0.0) || !is_first {
                refuse!("{}", self.no_duration());
            }
        } else if let Some(at) = selection.at {
            let seconds = self.duration.or(animation.milliseconds.map(|length| length / 1000.0)).unwrap_or_default();
            if at > seconds * (1.0 + 1e-9) {
                refuse!("--at {at} is past the end of the film, which lasts {seconds} s");
            }
            let (number, offset) = job.timeline.locate(if at > 0.0 { at / seconds } else { 0.0 });
            (job.frames, job.offset) = (vec![number], offset);
        } else if let Some((from, to)) = selection.frames {
            if let Some(outside) = [from, to].into_iter().flatten().find(|frame| !(1..=last).contains(frame)) {
                refuse!("--frames asks for frame {outside}, but the film has frames 1 to {last}");
            }
            job.frames = (from.unwrap_or(1)..=to.unwrap_or(last)).collect();
        }
        if let Some((which, count)) = selection.shard {
            let start = |shard: usize| (job.frames.len() * shard).div_ceil(count);
            job.frames = job.frames[start(which - 1)..start(which)].to_vec();
        }
        Ok(job)
    }
}

impl Sampling {
    pub fn options(&self, [width, height]: [u32; 2]) -> Options {
        // Jitter would make edges crawl.
        let defaults = Antialias { jitter: 0.0, ..Antialias::default() };
        let Threshold(threshold) = self.antialias.unwrap_or(Threshold(Some(defaults.threshold)));
        let depth = self.samples.unwrap_or(defaults.depth);
        let antialias = threshold.filter(|_| !self.draft).map(|threshold| Antialias { threshold, depth, ..defaults });
        Options {
            antialias,
            quality: self.quality.min(9),
            alpha: self.alpha,
            draft: self.draft,
            ..Options::new(width, height)
        }
    }
}

impl JobOptions {
    /// `is_repeated` says whether the engine will run more than one job.
    pub fn engine(&self, mut setup: Setup, is_repeated: bool) -> Result<Engine> {
        let scene = &self.scene;
        setup.reuse = is_repeated;
        // Shards run side by side, so each keeps the scene's own files to itself.
        setup.dry_run |= self.selection.shard.is_some();
        setup.writable_folders = Vec::from_iter(self.output.output.as_deref().map(folder_of));
        Engine::new(&scene.scene, setup, self.sampling.options(scene.size))
    }

    pub fn job(&self, engine: &mut Engine) -> Result<Job> {
        let job = self.scene.job(&self.selection, engine.animation()?)?;
        let numbered = job.timeline.is_animated() && self.selection.at.is_none();
        let mut output = self.output.output(&self.scene.scene, numbered, self.sampling.alpha)?;
        output.is_shard = self.selection.shard.is_some();
        let shutter = self.output.shutter.map(|open| Shutter { open, samples: self.output.shutter_samples });
        Ok(Job { output, shutter, ..job })
    }
}

fn is_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator) || (path.is_dir() && path.extension().is_none())
}

fn folder_of(output: &Path) -> PathBuf {
    if is_folder(output) { output } else { output.parent().unwrap_or(output) }.into()
}

impl OutputOptions {
    pub fn output(&self, scene: &Path, numbered: bool, alpha: bool) -> Result<Output> {
        let named = |extension| Path::new(scene.file_name().unwrap_or_default()).with_extension(extension);
        let path = match &self.output {
            Some(folder) if is_folder(folder) => folder.join(named("png")),
            Some(path) => path.clone(),
            None => named(if numbered { "gif" } else { "png" }),
        };
        let mut output = Output::at(&path, numbered)?;
        let kind = output.format.kind;
        let (holds_alpha, holds_bits, holds_sound) = match &mut output.target {
            Target::Movie(movie) => {
                movie.audio = self.audio.clone();
                (movie.kind.can_hold_alpha(), false, movie.kind.needs_ffmpeg())
            }
            _ => (kind.can_hold_alpha(), kind.has_variable_depth(), false),
        };
        for (is_unmet, option, formats) in [
            (alpha && !holds_alpha, "--alpha", ".webm, .mov, .gif, .apng, .png, .tga, .bmp or .exr"),
            (self.bits != 8 && !holds_bits, "--bits", ".png or .ppm"),
            (self.audio.is_some() && !holds_sound, "--audio", ".mp4, .webm, .mov or .mpg"),
        ] {
            if is_unmet {
                refuse!("{option} needs an output ending in {formats}, not {}", path.display());
            }
        }
        let jpeg_quality = self.jpeg_quality.unwrap_or(output.format.jpeg_quality);
        let dither = self.dither.then_some(Dither::Bayer4);
        let depth = |path: &PathBuf| {
            let kind = image_kind(path, "--depth", |kind| kind == ImageKind::Exr || kind.has_variable_depth())?;
            let format = Format {
                grey: true,
                display_gamma: kinora_base::Gamma::Linear,
                depth_scale: Some(self.depth_scale),
                ..Format::new(kind)
            };
            Result::Ok((Names::new(path, if numbered { 6 } else { 0 }), format))
        };
        self.contact_sheet.iter().try_for_each(|path| image_kind(path, "--contact-sheet", |_| true).map(drop))?;
        Ok(Output {
            format: Format { alpha, bits: self.bits, dither, jpeg_quality, ..output.format },
            depth: self.depth.as_ref().map(depth).transpose()?,
            contact_sheet: self.contact_sheet.clone(),
            keeping: Keeping::InFolder { most_bytes: self.cache_size },
            reuse: !self.fresh,
            ..output
        })
    }
}

pub fn image_kind(path: &Path, option: &str, fits: impl Fn(ImageKind) -> bool) -> Result<ImageKind> {
    match path.extension().and_then(|extension| ImageKind::from_extension(extension.to_str()?)) {
        Some(kind) if fits(kind) => Ok(kind),
        _ => refuse!("{option} needs an image such as a .png or .exr, not {}", path.display()),
    }
}
