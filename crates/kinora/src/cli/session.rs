//! From options to an engine and a job.

use super::arguments::{Evaluation, JobOptions, OutputOptions, Sampling, SceneOptions, Selection};
use super::console::Console;
use super::values::Threshold;
use super::{INTERRUPTED, limits, povray, signals};
use kinora_film::ini::IniFilm;
use kinora_film::{
    Dither, Engine, Format, ImageKind, Job, Names, Output, Result, Shutter, StampStorage, Target, Timing, refuse,
    start_threads,
};
use kinora_lang::{Message, Setup};
use kinora_render::{Antialias, Options};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Takes the text of a warning.
pub type Warn<'a> = &'a dyn Fn(String);

impl Evaluation {
    /// Makes the evaluator's setup from these options, and starts the threads.
    pub fn setup(&self, console: &Console) -> Result<Setup> {
        start_threads(self.threads.map(usize::from));
        self.applied_to(Setup::default(), &|warning| console.warn(warning))
    }

    /// Sets the library paths, the declarations and the limits.
    pub fn applied_to(&self, setup: Setup, warn: Warn) -> Result<Setup> {
        let installed = povray::default_library_paths().unwrap_or_else(|error| {
            warn(format!("POV-Ray's library paths are not used: {error}"));
            Vec::new()
        });
        let mut declarations = self.declare.clone();
        declarations.retain(|pair| self.declare.iter().rfind(|(name, _)| *name == pair.0) == Some(pair));
        Ok(Setup {
            library_paths: [self.library.clone(), installed].concat(),
            declarations,
            limits: limits::changed_by(&self.limit)?,
            ..setup
        })
    }
}

impl SceneOptions {
    /// If an INI file was given, puts its scene in its place and keeps what else it says.
    pub fn read_ini(&mut self, warn: Warn) -> Result<()> {
        self.ini = IniFilm::read(&self.scene, &limits::changed_by(&self.evaluation.limit)?)?.map(Box::new);
        if let Some(ini) = &self.ini {
            ini.warnings.iter().cloned().for_each(warn);
            self.scene = ini.scene.clone();
        }
        Ok(())
    }

    /// The picture's width and height.
    pub fn size(&self) -> [u32; 2] {
        let [width, height] = self.ini.as_ref().map(|ini| ini.size).unwrap_or_default();
        self.size.unwrap_or([width.unwrap_or(800), height.unwrap_or(600)])
    }

    /// Sets what the options and any INI file say of evaluating.
    pub fn applied_to(&self, setup: Setup, warn: Warn) -> Result<Setup> {
        let mut setup = self.evaluation.applied_to(setup, warn)?;
        if let Some(ini) = &self.ini {
            ini.add_to(&mut setup);
        }
        Ok(setup)
    }

    /// Makes the evaluator's setup. It also starts the threads and catches Ctrl-C, so call it once.
    pub fn setup(&self, console: &Arc<Console>) -> Result<Setup> {
        start_threads(self.evaluation.threads.map(usize::from));
        let setup = self.applied_to(Setup::default(), &|warning| console.warn(warning))?;
        Ok(Setup { cancel: signals::cancel_on_interrupt(INTERRUPTED), sink: console.sink(), ..setup })
    }

    /// Like [`Self::setup`], but the scene writes no files and prints no `#debug` text.
    pub fn dry_run_setup(&self, console: &Arc<Console>) -> Result<Setup> {
        let (setup, console) = (self.setup(console)?, console.clone());
        let sink = Arc::new(move |message: Message| {
            if !matches!(message, Message::Debug(_)) {
                console.handle_message(message);
            }
        });
        Ok(Setup { dry_run: true, sink, ..setup })
    }

    /// Makes an engine for a dry run, with a job of the whole film or of one moment.
    pub fn dry_run_job(&self, at: Option<f64>, options: Options, console: &Arc<Console>) -> Result<(&mut Engine, Job)> {
        let engine = super::leak(Engine::new(&self.scene, self.dry_run_setup(console)?, options)?);
        let mut job = self.job(&Selection { at, ..Selection::default() }, engine)?;
        if at.is_none() {
            // An INI file's subset is for rendering.
            job.frames = job.timeline.frames().collect();
        }
        Ok((engine, job))
    }

    /// Returns options that give only the size, for work that makes no picture.
    pub fn plain_options(&self) -> Options {
        let [width, height] = self.size();
        Options::new(width, height)
    }

    pub fn no_duration(&self) -> String {
        format!(
            "{} has no duration\ngive it a first line such as `// ANIMATION 4000`, in milliseconds, or pass --duration",
            self.scene.display()
        )
    }

    /// Makes a job of the selected frames, with no output.
    pub fn job(&self, selection: &Selection, engine: &mut Engine) -> Result<Job> {
        let given = self.ini.as_ref().map(|ini| ini.timing.clone()).unwrap_or_default();
        let timing =
            Timing { seconds: self.duration, frame_rate: self.fps, cyclic: self.cyclic || given.cyclic, ..given };
        let mut job =
            Job::new(engine.timeline_with(&timing)?, Output::new(Target::Nowhere, Format::new(ImageKind::Png)));
        let shot = selection.shot.as_ref().map(|name| job.timeline.shot_named(name)).transpose()?;
        let (what, frames, start, seconds) = match shot {
            Some(shot) => ("shot", shot.frames(), shot.start(), shot.seconds()),
            None => ("film", job.timeline.frames(), 0.0, job.timeline.seconds()),
        };
        if !job.timeline.is_animated() {
            let is_first = selection.frames.is_none_or(|(first, last)| first.max(last) == Some(1));
            if selection.at > Some(0.0) || !is_first {
                refuse!("{}", self.no_duration());
            }
        } else if let Some(at) = selection.at {
            if at > seconds * (1.0 + 1e-9) {
                refuse!("--at {at} is past the end of the {what}, which lasts {seconds} s");
            }
            // The very end of a shot still belongs to it.
            let (number, offset) = job.timeline.moment_at(start + at);
            let within = number.min(*frames.end());
            (job.frames, job.offset) = (vec![within], offset + f64::from(number - within));
        } else {
            let before = shot.map_or(0, |_| frames.start() - 1);
            let ((first, last), (from, to)) =
                ((frames.start() - before, frames.end() - before), selection.frames.unwrap_or_default());
            if let Some(outside) = [from, to].into_iter().flatten().find(|frame| !(first..=last).contains(frame)) {
                refuse!("--frames asks for frame {outside}, but the {what} has frames {first} to {last}");
            }
            job.frames = (before + from.unwrap_or(first)..=before + to.unwrap_or(last)).collect();
        }
        if let Some(ini) = &self.ini {
            job.inputs = ini.files.clone();
            if let (Some(subset), None, None) = (&ini.subset, self.duration, shot)
                && selection.frames.is_none()
                && selection.at.is_none()
            {
                job.frames.retain(|number| subset.binary_search(number).is_ok());
                if job.frames.is_empty() {
                    refuse!("{} picks none of the film's frames", ini.files[0].display());
                }
            }
        }
        if let Some((which, count)) = selection.shard {
            job.keep_shard(which, count);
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
        // Shards run side by side, so the scene's own files are left to the run that gathers their frames.
        setup.dry_run |= self.selection.shard.is_some();
        setup.protected_files.extend(self.output.audio.clone());
        setup.writable_folders = Vec::from_iter(self.output.output.as_deref().map(folder_of));
        Engine::new(&scene.scene, setup, self.sampling.options(scene.size()))
    }

    /// An engine for estimates. It writes and says nothing, since the real run gives the warnings.
    pub fn trial_engine(&self, setup: Setup) -> Result<Engine> {
        self.engine(Setup { dry_run: true, sink: Arc::new(|_| {}), ..setup }, true)
    }

    pub fn job(&self, engine: &mut Engine) -> Result<Job> {
        let job = self.scene.job(&self.selection, engine)?;
        let numbered = job.timeline.is_animated() && self.selection.at.is_none();
        // One frame of a film is one picture, unless an output is named.
        let is_one_frame = job.frames.len() == 1 && !job.is_whole_film() && self.selection.shard.is_none();
        let numbered = numbered && !(is_one_frame && self.output.output.is_none());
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
            let kind = image_kind(path, "--depth", ImageKind::can_hold_distances)?;
            let format = Format::depth(kind, self.depth_scale);
            Result::Ok((Names::of_output(path, numbered), format))
        };
        self.contact_sheet.iter().try_for_each(|path| image_kind(path, "--contact-sheet", |_| true).map(drop))?;
        Ok(Output {
            format: Format { alpha, bits: self.bits, dither, jpeg_quality, ..output.format },
            depth: self.depth.as_ref().map(depth).transpose()?,
            contact_sheet: self.contact_sheet.clone(),
            stamp_storage: StampStorage::InFolder { most_bytes: self.cache_size },
            reuse: !self.fresh,
            ..output
        })
    }
}

pub fn image_kind(path: &Path, option: &str, fits: impl Fn(ImageKind) -> bool) -> Result<ImageKind> {
    match ImageKind::of_path(path) {
        Some(kind) if fits(kind) => Ok(kind),
        _ => refuse!("{option} needs an image such as a .png or .exr, not {}", path.display()),
    }
}
