//! All that is said on standard error: messages, and one progress bar that they never tear.

use super::text_file::TextFile;
use indicatif::{ProgressBar, ProgressStyle};
use kinora_film::{Error, Event, Freshness, Summary, locked, units};
use kinora_lang::{Diagnostic, Message, Severity, Style};
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// POV-Ray's classes of text, each of which can be silenced or copied to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Debug,
    Fatal,
    Render,
    Statistic,
    Warning,
}

pub struct Console {
    pub style: Style,
    pub silenced: Vec<Stream>,
    pub copies: Vec<(Stream, Arc<TextFile>)>,
    pub shows_progress: bool,
    progress: Mutex<Progress>,
}

struct Progress {
    bar: Option<ProgressBar>,
    began: Instant,
    /// When progress was last shown.
    shown: Option<Instant>,
    frames: usize,
    finished: usize,
    reused: usize,
    /// In frames, with the part of the current one.
    traced: f64,
    told_stale: bool,
}

impl Progress {
    fn new(frames: usize) -> Self {
        let began = Instant::now();
        Self { bar: None, began, shown: None, frames, finished: 0, reused: 0, traced: 0.0, told_stale: false }
    }

    fn share(&self) -> f64 {
        ((self.traced + self.reused as f64).max(self.finished as f64) / self.frames.max(1) as f64).min(1.0)
    }

    fn describe(&self) -> String {
        let mut text = format!("{:.0}%", (self.share() * 100.0).floor());
        if self.frames > 1 {
            text += &format!(", frame {} of {}", (self.finished + 1).min(self.frames), self.frames);
        }
        if self.traced > 0.0 {
            let frames_left = (1.0 - self.share()) * self.frames as f64;
            text +=
                &format!(", {} left", units::seconds(self.began.elapsed().as_secs_f64() / self.traced * frames_left));
        }
        text
    }
}

impl Console {
    /// `piped` is the style for when nobody is watching.
    pub fn new(piped: Style) -> Self {
        let style = match io::stderr().is_terminal() {
            true if std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) => Style::Coloured,
            true => Style::Plain,
            false => piped,
        };
        let progress = Mutex::new(Progress::new(1));
        Self { style, silenced: Vec::new(), copies: Vec::new(), shows_progress: true, progress }
    }

    pub fn say(&self, stream: Stream, line: &str) {
        self.write(stream, |_| format!("{line}\n"));
    }

    pub fn warn(&self, message: String) {
        self.report(&plain_diagnostic(Severity::Warning, message));
    }

    pub fn fail(&self, error: &Error) {
        self.end_progress();
        match error {
            Error::Scene(diagnostic) => self.report(diagnostic),
            Error::Cancelled => self.say(Stream::Fatal, "Interrupted. Finished frames are kept."),
            other => self.report(&plain_diagnostic(Severity::Error, other.to_string())),
        }
    }

    pub fn report(&self, diagnostic: &Diagnostic) {
        let stream = if diagnostic.severity == Severity::Warning { Stream::Warning } else { Stream::Fatal };
        self.write(stream, |style| diagnostic.render(style) + "\n");
    }

    pub fn sink(self: &Arc<Self>) -> Arc<dyn Fn(Message) + Send + Sync> {
        let console = self.clone();
        Arc::new(move |message| console.handle_message(message))
    }

    pub fn handle_message(&self, message: Message) {
        match message {
            Message::Debug(text) => self.write(Stream::Debug, |_| text.into()),
            Message::Warning(diagnostic) => self.report(diagnostic),
            Message::Progress(place) => self.show(&mut locked(&self.progress), 1.0, |_| format!("evaluating {place}")),
            Message::Opening(_) => {}
        }
    }

    fn note_writing(&self, file: &TextFile, result: io::Result<()>) {
        if let Err(cause) = result {
            self.print(&format!("warning: cannot write {}: {cause}\n", file.path.display()));
        }
    }

    pub fn begin_progress(&self, frames: usize) {
        self.end_progress();
        *locked(&self.progress) = Progress::new(frames);
    }

    pub fn observe(&self, event: Event) {
        const QUIET_START: f64 = 10.0;
        if let Some(warning) = event.warning() {
            return self.warn(warning);
        }
        let mut progress = locked(&self.progress);
        match event {
            Event::Traced(share) => progress.traced += share,
            Event::Finished { reused, .. } => {
                progress.finished += 1;
                progress.reused += usize::from(reused);
            }
            Event::Replacing(path, found) => {
                let cause = match found {
                    Freshness::Damaged => "is damaged or not kinora's: rendering it again",
                    _ if std::mem::replace(&mut progress.told_stale, true) => return,
                    _ => "is stale, since the scene or its settings changed: rendering such frames again",
                };
                drop(progress);
                return self.say(Stream::Render, &format!("{} {cause}", path.display()));
            }
            Event::Shortened(count) => {
                drop(progress);
                let images = units::count(count, "image");
                return self.say(
                    Stream::Render,
                    &format!("The film is shorter now: moved {images} after its end into the cache."),
                );
            }
            Event::Assembling(path) => {
                progress.shown.take_if(|_| io::stderr().is_terminal());
                return self.show(&mut progress, QUIET_START, |_| format!("writing {}", path.display()));
            }
            _ => {}
        }
        self.show(&mut progress, QUIET_START, Progress::describe);
    }

    pub fn end_progress(&self) {
        if let Some(bar) = locked(&self.progress).bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Says what a job did. `destination` is where it put it.
    pub fn sum_up(&self, summary: Summary, destination: &str) {
        self.end_progress();
        let time = units::seconds(locked(&self.progress).began.elapsed().as_secs_f64());
        let reused = if summary.reused > 0 { format!(", {} reused", summary.reused) } else { String::new() };
        let rendered = units::count(summary.rendered, "frame");
        self.say(Stream::Statistic, &format!("{destination}: {rendered} rendered{reused} in {time}"));
    }

    /// A terminal gets a bar. A log gets a line now and then, from `quiet_start` seconds on.
    fn show(&self, progress: &mut Progress, quiet_start: f64, describe: impl Fn(&Progress) -> String) {
        const TICK: Duration = Duration::from_millis(100);
        let (age, since_shown) = (progress.began.elapsed(), progress.shown.map_or(Duration::MAX, |at| at.elapsed()));
        if !self.shows_progress || age < TICK || since_shown < TICK {
            return;
        }
        static IS_TERMINAL: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| io::stderr().is_terminal());
        if *IS_TERMINAL {
            let (share, text) = (progress.share(), describe(progress));
            let bar = progress.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("[{bar:30}] {wide_msg}");
                ProgressBar::new(1000).with_style(style.unwrap_or(ProgressStyle::default_bar()).progress_chars("=> "))
            });
            bar.set_position((share * 1000.0) as u64);
            bar.set_message(text);
        } else if age.as_secs_f64() >= quiet_start && since_shown >= (age / 10).max(Duration::from_secs(5)) {
            self.print(&(describe(progress) + "\n"));
        } else {
            return;
        }
        progress.shown = Some(Instant::now());
    }

    fn write(&self, stream: Stream, text: impl Fn(Style) -> String) {
        for (_, file) in self.copies.iter().filter(|(copied, _)| *copied == stream) {
            self.note_writing(file, file.write(&text(Style::Plain)));
        }
        if !self.silenced.contains(&stream) {
            match &locked(&self.progress).bar {
                Some(bar) => bar.suspend(|| self.print(&text(self.style))),
                None => self.print(&text(self.style)),
            }
        }
    }

    /// A closed standard error is no reason to lose a render.
    fn print(&self, text: &str) {
        let is_refused = |character: char| self.style == Style::Ascii && !character.is_ascii();
        let _ = io::stderr().write_all(text.replace(is_refused, "?").as_bytes());
    }
}

/// Lines after the first are advice.
pub fn plain_diagnostic(severity: Severity, text: String) -> Diagnostic {
    let (message, help) = text.split_once('\n').map_or((&*text, None), |(first, rest)| (first, Some(rest.into())));
    Diagnostic { severity, help: Vec::from_iter(help), ..Diagnostic::warning(message) }
}

/// Prints a command's result.
pub fn print(text: &str) -> kinora_film::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
        .map_err(Error::writing("to standard output".as_ref()))
}
