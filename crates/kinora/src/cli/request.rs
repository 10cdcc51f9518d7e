//! The options of `kinora render`, for a program that takes them from users of its own.

use super::arguments::JobOptions;
use super::console::plain_diagnostic;
use super::deadline::MAY_BE_MISSED;
use super::render::warn_of_outputs;
use clap::Parser;
use kinora_film::{Engine, Error, Job, Observer, Result, Summary};
use kinora_lang::{Message, Setup, Severity};
use std::ffi::OsString;

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Arguments {
    #[command(flatten)]
    options: JobOptions,
}

/// A job as the arguments of `kinora render` describe it, with the same defaults and checks. Unlike the command, it
/// prints nothing and catches no signal: warnings go to [`Setup::sink`].
///
/// ```
/// use kinora::{Setup, cli::Request};
///
/// let text = b"// ANIMATION 2000\nbackground { rgb clock }";
/// let mut request = Request::parse(["fade.pov", "--size=8x6", "--at=2"].map(Into::into))?;
/// let (mut engine, job) = request.start(Setup { text: Some(text.into()), ..Setup::default() })?;
/// assert_eq!(engine.job_picture(&job, job.frames[0], &|_event| {})?.pixels, [[1.0; 4]; 48]);
/// # Ok::<(), kinora::Error>(())
/// ```
pub struct Request(JobOptions);

impl Request {
    /// Reads what follows `kinora render` on a command line, but for `--watch`, `--stats` and `--pixel`.
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let refusal = |error: clap::Error| {
            // The first paragraph has the fault, and the others the command's usage.
            let text = error.to_string();
            Error::Refused(text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().trim().into())
        };
        Ok(Self(Arguments::try_parse_from(arguments).map_err(refusal)?.options))
    }

    /// The number of threads that was asked for. It is for the caller to make such a [pool](crate::threads::pool).
    pub fn threads(&self) -> Option<usize> {
        self.0.scene.evaluation.threads.map(usize::from)
    }

    /// Loads the scene and plans the job. The request sets the library paths, declarations and limits of `setup`.
    pub fn start(&mut self, setup: Setup) -> Result<(Engine, Job)> {
        let (options, warn) = (&mut self.0, warner(&setup));
        options.scene.read_ini(&warn)?;
        let setup = options.scene.applied_to(setup, &warn)?;
        let mut engine = options.engine(setup.clone(), false)?;
        let job = options.job(&mut engine)?;
        if let Some(deadline) = options.deadline {
            let sampling = options.trial_engine(setup)?.sampling_for(deadline, &job)?;
            engine.options.antialias = sampling.antialias;
            if !sampling.fits {
                warn(MAY_BE_MISSED.into());
            }
        }
        Ok((engine, job))
    }

    /// Renders the job that [`Self::start`] gave to its outputs.
    pub fn run(&self, engine: &mut Engine, job: &Job, observe: Observer) -> Result<Summary> {
        let summary = engine.run(job, observe)?;
        warn_of_outputs(&self.0, job, summary, &warner(engine.setup()));
        Ok(summary)
    }
}

fn warner(setup: &Setup) -> impl Fn(String) + use<> {
    let sink = setup.sink.clone();
    move |text| sink(Message::Warning(&plain_diagnostic(Severity::Warning, text)))
}
