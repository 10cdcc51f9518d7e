//! Rendering the film to files, and guessing how long that takes.

use crate::background::{Progress, Work};
use crate::document::{Source, Version};
use crate::remarks::Remarks;
use crate::rounding::grouped;
use crate::watch::Watch;
use kinora_film::{
    Dither, Engine, Error, Event, Format, ImageKind, Job, Names, Output, Shutter, StampStorage, Target, Timeline,
    Timing, refuse, units,
};
use kinora_lang::{Limits, Setup};
use kinora_render::{Antialias, Counter, Options};
use kinora_syntax::Directive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

/// How long an estimate may take, in seconds.
const ESTIMATE_SECONDS: f64 = 3.0;

/// Which of the film's frames are exported.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Part {
    #[default]
    Whole,
    Shot(String),
    /// From the first of these frames to the second.
    Frames([u32; 2]),
    /// The one picture at this many seconds.
    Still(f64),
    /// One run of neighbouring frames: its number from 1, and the count of runs.
    Shard([u32; 2]),
}

/// How pixels are sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Antialiasing {
    Draft,
    Off,
    #[default]
    On,
    /// The best sampling that meets the deadline is chosen.
    Deadline,
}

/// What the user has chosen in the export dialog: the options of `kinora render`.
#[derive(Clone, Default, PartialEq)]
pub struct ExportSettings {
    /// The file to write, whose extension picks the format.
    pub path: PathBuf,
    /// Whether the path is a folder for stock POV-Ray to render from.
    pub is_for_povray: bool,
    pub size: [u32; 2],
    /// Whether the camera is fitted to the size's shape.
    pub reframes: bool,
    pub timing: Timing,
    /// Whether the scene is a film, so that its images are numbered.
    pub is_film: bool,
    pub part: Part,
    /// Declarations such as `Count=3`, parted by semicolons.
    pub declarations: String,
    pub antialiasing: Antialiasing,
    pub threshold: f32,
    pub samples: u32,
    pub deadline_minutes: f64,
    pub quality: u8,
    pub alpha: bool,
    /// The motion blur, which is none while the shutter is never open.
    pub shutter: Shutter,
    pub audio: Option<PathBuf>,
    pub bits: u8,
    pub dither: bool,
    pub jpeg_quality: u8,
    pub depth: Option<PathBuf>,
    pub depth_scale: f32,
    pub contact_sheet: Option<PathBuf>,
    pub fresh: bool,
    pub cache_bytes: u64,
    /// A further folder in which include files, images and fonts are sought.
    pub library: Option<PathBuf>,
    pub limits: Limits,
    pub threads: usize,
    /// Whether rays and intersection tests are counted, for which every frame is traced afresh.
    pub counts_rays: bool,
    /// Whether the export is made again whenever a file that it reads is saved.
    pub watches: bool,
}

/// What a format can hold.
#[derive(Clone, Copy, Default)]
pub struct Capabilities {
    pub alpha: bool,
    pub bits: bool,
    pub sound: bool,
    pub is_jpeg: bool,
}

impl ExportSettings {
    /// Starts with the defaults of `kinora render`.
    pub fn new(size: [u32; 2], limits: Limits) -> Self {
        let Antialias { threshold, depth, .. } = Antialias::default();
        Self {
            size,
            is_film: true,
            threshold,
            samples: depth,
            deadline_minutes: 20.0,
            quality: 9,
            shutter: Shutter { open: 0.0, samples: 8 },
            bits: 8,
            jpeg_quality: 92,
            depth_scale: 10.0,
            cache_bytes: StampStorage::DEFAULT_BYTES,
            limits,
            threads: rayon::current_num_threads(),
            ..Self::default()
        }
    }

    fn is_numbered(&self) -> bool {
        self.is_film && !matches!(self.part, Part::Still(_))
    }

    /// Says what the chosen format can hold. Settings that it cannot are left out of the job.
    pub fn capabilities(&self) -> Capabilities {
        match Output::at(&self.path, true) {
            Ok(Output { target: Target::Movie(movie), .. }) => Capabilities {
                alpha: movie.kind.can_hold_alpha(),
                sound: movie.kind.needs_ffmpeg(),
                ..Capabilities::default()
            },
            Ok(Output { format: Format { kind, .. }, .. }) => Capabilities {
                alpha: kind.can_hold_alpha(),
                bits: kind.has_variable_depth(),
                sound: false,
                is_jpeg: kind == ImageKind::Jpeg,
            },
            Err(_) => Capabilities { alpha: self.is_for_povray, ..Capabilities::default() },
        }
    }

    fn options(&self) -> Options {
        // Jitter would make edges crawl.
        let antialias =
            Antialias { threshold: self.threshold, depth: self.samples, jitter: 0.0, ..Antialias::default() };
        Options {
            antialias: matches!(self.antialiasing, Antialiasing::On | Antialiasing::Deadline).then_some(antialias),
            quality: self.quality,
            alpha: self.alpha && self.capabilities().alpha,
            draft: self.antialiasing == Antialiasing::Draft,
            ..Options::new(self.size[0], self.size[1])
        }
    }

    fn output(&self) -> kinora_film::Result<Output> {
        let (mut output, capabilities) = (Output::at(&self.path, self.is_numbered())?, self.capabilities());
        if let Target::Movie(movie) = &mut output.target {
            movie.audio = self.audio.clone().filter(|_| capabilities.sound);
        }
        if let Some(path) = &self.depth {
            let Some(kind) = ImageKind::of_path(path).filter(|kind| kind.can_hold_distances()) else {
                refuse!("A depth pass needs a name that ends in .png or .exr.");
            };
            output.depth = Some((Names::of_output(path, self.is_numbered()), Format::depth(kind, self.depth_scale)));
        }
        if self.contact_sheet.as_deref().is_some_and(|path| ImageKind::of_path(path).is_none()) {
            refuse!("A contact sheet needs the name of an image, such as sheet.png.");
        }
        let format = Format {
            alpha: self.options().alpha,
            bits: if capabilities.bits { self.bits } else { 8 },
            dither: self.dither.then_some(Dither::Bayer4),
            jpeg_quality: self.jpeg_quality,
            ..output.format
        };
        Ok(Output {
            format,
            contact_sheet: self.contact_sheet.clone(),
            is_shard: matches!(self.part, Part::Shard(_)),
            stamp_storage: StampStorage::InFolder { most_bytes: self.cache_bytes },
            reuse: !self.fresh && !self.counts_rays,
            ..output
        })
    }

    fn job(&self, timeline: Timeline) -> kinora_film::Result<Job> {
        if self.is_for_povray {
            return Ok(Job::new(timeline, Output::new(Target::Nowhere, Format::new(ImageKind::Png))));
        }
        let mut job =
            Job { shutter: Some(self.shutter).filter(|it| it.open > 0.0), ..Job::new(timeline, self.output()?) };
        match self.part {
            Part::Whole => {}
            Part::Shot(ref name) => job.frames = job.timeline.shot_named(name)?.frames().collect(),
            Part::Frames([first, last]) => job.frames.retain(|number| (first..=last).contains(number)),
            Part::Still(_) if !job.timeline.is_animated() => {}
            Part::Still(seconds) => job.frames = vec![job.timeline.frame_at(seconds)],
            Part::Shard([which, count]) => job.keep_shard(which as usize, count as usize),
        }
        if job.frames.is_empty() {
            refuse!("None of the film's frames is chosen.");
        }
        Ok(job)
    }

    /// Whether the export would replace a file, if the film has this timeline.
    pub fn is_taken(&self, timeline: Timeline) -> bool {
        // Settings that make no job write nothing.
        let Ok(Job { frames, output, .. }) = self.job(timeline) else { return false };
        let has_any = |names: &Names| match names.is_sequence() {
            true => names.numbers_on_disk().any(|number| frames.binary_search(&number).is_ok()),
            false => names.unnumbered().exists(),
        };
        let has_pictures = match &output.target {
            Target::Files(names) => has_any(names),
            _ => self.path.exists(),
        };
        has_pictures
            || output.depth.iter().any(|(names, _)| has_any(names))
            || output.contact_sheet.iter().any(|path| path.exists())
    }

    /// Makes the work of estimating the export's time and size.
    pub fn estimate(&self, version: &Arc<Version>, base_setup: &Setup) -> Work {
        self.work(version, base_setup, None, |engine, job, _| {
            let estimate = engine.estimate(job, ESTIMATE_SECONDS)?;
            let (time, size) = (units::seconds(estimate.seconds), units::bytes(estimate.disk_bytes));
            Ok(format!("About {time} and {size}, for {}.", units::count(job.frames.len(), "frame")))
        })
    }

    /// Makes the work of listing the rays of one pixel, in the picture at so many seconds.
    pub fn replay(&self, version: &Arc<Version>, base_setup: &Setup, seconds: f64, pixel: [u32; 2]) -> Work {
        let path = self.path.with_extension(if self.options().alpha { "png" } else { "bmp" });
        let (depth, contact_sheet) = (None, None);
        let still =
            Self { path, is_for_povray: false, part: Part::Still(seconds), depth, contact_sheet, ..self.clone() };
        still.work(version, base_setup, None, move |engine, job, _| {
            let replay = engine.replay_pixel(job, pixel)?;
            Ok(engine.describe_pixel(&replay, pixel))
        })
    }

    /// Makes the work of exporting the text as it is now. The files that it reads go to the `watch`.
    pub fn export(&self, version: &Arc<Version>, base_setup: &Setup, watch: &Arc<Watch>) -> Work {
        let settings = self.clone();
        self.work(version, base_setup, Some(watch.clone()), move |engine, job, progress| {
            let remarks = Remarks::default();
            let verdict = match settings.is_for_povray {
                true => settings.write_for_povray(engine, job, &remarks)?,
                false => settings.render(engine, job, progress, &remarks)?,
            };
            Ok(remarks.after(&verdict))
        })
    }

    fn write_for_povray(&self, engine: &mut Engine, job: &Job, remarks: &Remarks) -> kinora_film::Result<String> {
        let summary = kinora_export::to_povray(engine, job, &self.path, &|event| remarks.observe(event))?;
        summary.notices().for_each(|notice| remarks.add(&format!("It {notice}.")));
        Ok(format!("Wrote {}. Run povray povray.ini in {}", units::count(summary.files, "file"), self.path.display()))
    }

    fn render(
        &self,
        engine: &mut Engine,
        job: &Job,
        progress: &Progress,
        remarks: &Remarks,
    ) -> kinora_film::Result<String> {
        let began = Instant::now();
        if self.antialiasing == Antialiasing::Deadline {
            let setup = Setup { dry_run: true, ..engine.setup().clone() };
            let sampling = Engine::new(engine.scene_path(), setup, self.options())?
                .sampling_for(60.0 * self.deadline_minutes, job)?;
            engine.options.antialias = sampling.antialias;
            remarks.add(&sampling.antialias.map_or("The deadline left no time for smooth edges.".into(), |chosen| {
                format!("The deadline allowed a threshold of {} with {} samples.", chosen.threshold, chosen.depth)
            }));
        }
        let (frames, job) = (job.frames.len(), &Job { stats: self.counts_rays.then(Arc::default), ..job.clone() });
        engine.run(job, &|event| match event {
            Event::Traced(share) => progress.advance(share / frames as f64),
            Event::Finished { reused: true, .. } => progress.advance(1.0 / frames as f64),
            other => remarks.observe(other),
        })?;
        if let Some(stats) = &job.stats {
            remarks.add(
                &Counter::ALL.map(|(counter, name)| format!("{} {name}", grouped(stats.get(counter)))).join("  ·  "),
            );
        }
        let path = match &job.output.target {
            Target::Files(names) => names.pattern(),
            _ if job.output.is_shard => self.path.with_file_name(".kinora"),
            _ => self.path.clone(),
        };
        let (frames, time) = (units::count(frames, "frame"), units::seconds(began.elapsed().as_secs_f64()));
        Ok(format!("Wrote {frames} in {time} to {}", path.display()))
    }

    /// Only an export has a `watch`. Any other work writes nothing.
    fn work(
        &self,
        version: &Arc<Version>,
        base_setup: &Setup,
        watch: Option<Arc<Watch>>,
        work: impl FnOnce(&mut Engine, &Job, &Progress) -> kinora_film::Result<String> + Send + 'static,
    ) -> Work {
        let (settings, scene, mut setup) = (self.clone(), version.scene.path.clone(), version.setup(base_setup));
        if let Some(watch) = &watch {
            watch.files.listen_to(&mut setup);
            version.sources.keys().chain(&self.audio).for_each(|path| watch.files.add(path));
            setup.dry_run = self.is_for_povray || matches!(self.part, Part::Shard(_));
            // The files stay as they are now, whatever is saved while the export runs. But a scene that writes files may
            // write an include anew for each frame, so one with no edits is then read from disk.
            let opens_files = |source: &Arc<Source>| source.tree.directives().any(|(_, kind)| kind == Directive::Fopen);
            if self.is_for_povray || version.sources.values().any(opens_files) {
                let is_kept = |path: &Path| *path == scene && !self.is_for_povray;
                setup.unsaved.retain(|path, bytes| is_kept(path) || crate::document::read(path).as_ref() != Ok(bytes));
            }
        }
        setup.reframes = self.reframes && !self.is_for_povray;
        setup.limits = self.limits;
        setup.library_paths.extend(self.library.clone());
        setup.protected_files.extend(self.audio.clone());
        Box::new(move |progress| {
            for declaration in settings.declarations.split(';').filter(|text| !text.trim().is_empty()) {
                let (name, value) =
                    declaration.split_once('=').ok_or("Write declarations as Name=value; Other=value")?;
                setup.declarations.retain(|(other, _)| other != name.trim());
                setup.declarations.push((name.trim().into(), value.trim().into()));
            }
            let run = || {
                let mut engine =
                    Engine::new(&scene, Setup { cancel: progress.cancel.clone(), ..setup }, settings.options())?;
                let job = engine.timeline_with(&settings.timing).and_then(|timeline| settings.job(timeline));
                let result = job.and_then(|job| work(&mut engine, &job, progress));
                if let Some(watch) = watch.filter(|watch| watch.files.changed(|path| engine.may_have_written(path))) {
                    watch.outdate();
                }
                result
            };
            run().map_err(|error| match error {
                Error::Cancelled => "Cancelled. The frames that were finished are kept for next time.".into(),
                Error::Scene(error) => format!("The scene has an error: {}", error.message),
                other => other.to_string(),
            })
        })
    }
}
