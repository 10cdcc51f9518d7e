//! Rendering the film to files, and guessing how long that takes, on threads of their own.

use crate::document::Version;
use crate::preview::final_options;
use kinora_base::Cancel;
use kinora_film::{Engine, Error, Event, Format, ImageKind, Job, Output, STACK_BYTES, Target, Timeline, units};
use kinora_lang::Setup;
use kinora_render::Options;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// What the user has chosen in the export dialog.
#[derive(Clone, PartialEq)]
pub struct ExportSettings {
    /// The file to write, whose extension picks the format.
    pub path: PathBuf,
    /// Whether the path is a folder for stock POV-Ray to render from.
    pub is_for_povray: bool,
    pub size: [u32; 2],
    pub antialiases: bool,
    pub timeline: Timeline,
}

/// An export or estimate that is under way, whose outcome is a sentence. Dropping it cancels it.
pub struct BackgroundJob {
    cancel: Cancel,
    /// How much has been traced, in millionths of a frame.
    traced: Arc<AtomicU64>,
    frames: usize,
    outcome: Arc<OnceLock<Result<String, String>>>,
    pub began: Instant,
}

impl ExportSettings {
    fn job(&self) -> kinora_film::Result<Job> {
        let output = match self.is_for_povray {
            true => Output::new(Target::Nowhere, Format::new(ImageKind::Png)),
            false => Output::at(&self.path, self.timeline.is_animated())?,
        };
        Ok(Job::new(self.timeline.clone(), output))
    }

    /// Whether the export would replace a file.
    pub fn is_taken(&self) -> bool {
        match Output::at(&self.path, self.timeline.is_animated()).map(|output| output.target) {
            Ok(Target::Files(names)) => names.of(1).exists(),
            _ => self.path.exists(),
        }
    }

    /// Starts estimating the export's time and size.
    pub fn estimate(&self, version: &Version, base_setup: &Setup) -> BackgroundJob {
        self.start(version, version.setup(base_setup), |engine, job, _| {
            let estimate = engine.estimate(job, 3.0)?;
            Ok(format!("About {} and {}", units::seconds(estimate.seconds), units::bytes(estimate.disk_bytes)))
        })
    }

    /// Starts the export.
    pub fn run(&self, version: &Version, base_setup: &Setup) -> BackgroundJob {
        let (settings, began) = (self.clone(), Instant::now());
        let mut setup = Setup { dry_run: self.is_for_povray, ..version.setup(base_setup) };
        // A file with no edits is read from disk, since the scene may write it anew for each frame.
        setup.unsaved.retain(|path, bytes| crate::document::read(path).as_ref() != Ok(bytes));
        self.start(version, setup, move |engine, job, traced| {
            if settings.is_for_povray {
                let shipment = kinora_export::to_povray(engine, job, &settings.path)?;
                let notices: String = shipment.notices().map(|notice| format!("\nIt {notice}.")).collect();
                let files = units::count(shipment.files, "file");
                return Ok(format!("Wrote {files}. Run povray povray.ini in {}{notices}", settings.path.display()));
            }
            engine.run(job, &|event| {
                let share = match event {
                    Event::Traced(share) => share,
                    Event::Finished { reused, .. } => f64::from(u8::from(reused)),
                    _ => 0.0,
                };
                traced.fetch_add((share * 1e6) as u64, Ordering::Relaxed);
            })?;
            let path = if let Target::Files(names) = &job.output.target { names.pattern() } else { settings.path };
            let (frames, time) =
                (units::count(job.frames.len(), "frame"), units::seconds(began.elapsed().as_secs_f64()));
            Ok(format!("Wrote {frames} in {time} to {}", path.display()))
        })
    }

    fn start(
        &self,
        version: &Version,
        setup: Setup,
        work: impl FnOnce(&mut Engine, &Job, &AtomicU64) -> kinora_film::Result<String> + Send + 'static,
    ) -> BackgroundJob {
        let (cancel, frames, began) = (setup.cancel.clone(), self.timeline.frames().count(), Instant::now());
        let running = BackgroundJob { cancel, traced: Arc::default(), frames, outcome: Arc::default(), began };
        let (settings, scene, traced, outcome) =
            (self.clone(), version.scene.path.clone(), running.traced.clone(), running.outcome.clone());
        let options =
            if self.antialiases { final_options(self.size) } else { Options::new(self.size[0], self.size[1]) };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let result = Timeline::check_length(frames as f64, &setup.limits)
                .and_then(|()| work(&mut Engine::new(&scene, setup, options)?, &settings.job()?, &traced));
            outcome.get_or_init(|| {
                result.map_err(|error| match error {
                    Error::Cancelled => "Cancelled. The frames that were finished are kept for next time.".into(),
                    Error::Scene(error) => format!("The scene has an error: {}", error.message),
                    other => other.to_string(),
                })
            });
        });
        if let Err(cause) = thread {
            running.outcome.get_or_init(|| Err(format!("cannot start a thread: {cause}")));
        }
        running
    }
}

impl BackgroundJob {
    /// Returns the share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.traced.load(Ordering::Relaxed) as f64 / 1e6 / self.frames as f64).min(1.0)
    }

    /// Returns what to tell the user, once the job has ended.
    pub fn outcome(&self) -> Option<&Result<String, String>> {
        self.outcome.get()
    }

    /// Asks the job to stop.
    pub fn cancel(&self) {
        self.cancel.set();
    }
}

impl Drop for BackgroundJob {
    fn drop(&mut self) {
        self.cancel();
    }
}
