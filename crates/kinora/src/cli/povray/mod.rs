//! POV-Ray's own command line.

mod shell;
mod streams;

use super::console::{Console, Stream};
use super::signals::cancel_on_interrupt;
use kinora_film::ini::{Reader, Settings};
use kinora_film::{Engine, Error, Job, Result, Target, overwrites, refuse, start_threads};
use kinora_lang::{Limits, Message, Setup, Style};
use shell::Shell;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use streams::TextOutputs;

const INTERRUPTED: i32 = 2;
const VERSION: &str = concat!("POV-Ray 3.7 compatible: kinora ", env!("CARGO_PKG_VERSION"));
const HELP: &str = "
Usage: povray [+/-switch | Key=value | file.ini[section] | scene.pov]...

  +Ifile  +Ofile  +Lfolder   the scene, the picture (- for standard output), a library path
  +Wn +Hn                    width and height
  +SCn +ECn +SRn +ERn        the columns and rows to render
  +A0.n  +AMn  +Rn  -J       anti-aliasing: threshold, method, depth, no jitter
  +Qn  +UA  +TH              quality 0 to 9, alpha, dithering
  +Fx                        type: N png, J jpeg, P ppm, T or C tga, B bmp, E exr, H hdr
  +Kn  +KFIn +KFFn  +KC      the clock; first and last frame; a cyclic animation
  +SFn +EFn +STPn            the frames to render
  +C                         keep frames that are whole and current
  +WTn                       threads
  Declare=Name=n             a number for the scene

  --allow-shell              run the shell-outs of INI files
  --limit NAME=VALUE         change one of kinora's limits

All other options of POV-Ray 3.7 are accepted too.";

/// Returns the exit status.
pub fn run(arguments: &[OsString]) -> i32 {
    let mut console = Arc::new(Console::new(Style::Ascii));
    let asks = |words: &[&str]| arguments.iter().any(|argument| words.iter().any(|word| argument == word));
    if asks(&["--help", "-help", "-h", "-H", "-?"]) {
        console.say(Stream::Render, &format!("{VERSION}\n{HELP}"));
        return 0;
    }
    if asks(&["--version", "-version", "--V"]) {
        console.say(Stream::Render, VERSION);
        return 0;
    }
    let mut texts = TextOutputs::default();
    let result = render(arguments, &mut console, &mut texts);
    let result = texts.spared_file().map_or(result, |input| Err(overwrites(input)));
    if let Err(error) = &result {
        console.fail(error);
    }
    let finished = texts.finish(&console).inspect_err(|error| console.fail(error));
    let result = result.and(finished);
    let Err(error) = result else { return 0 };
    if matches!(error, Error::Cancelled) { INTERRUPTED } else { 1 }
}

/// Returns the library paths of the default INI file and of `POVINC`.
pub fn default_library_paths() -> Result<Vec<PathBuf>> {
    Ok(Reader::with_defaults()?.settings.library_paths())
}

pub struct Request {
    reader: Reader,
    limits: Limits,
    allows_shell: bool,
}

pub fn read(arguments: &[OsString]) -> Result<Request> {
    let (mut reader, mut limits, mut allows_shell) = (Reader::with_defaults()?, Vec::new(), false);
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("--allow-shell") => allows_shell = true,
            Some("--limit") => {
                limits.push(arguments.next().map(|limit| limit.to_string_lossy().into()).unwrap_or_default())
            }
            Some(text) if text.starts_with("--limit=") => limits.push(text["--limit=".len()..].into()),
            Some("--benchmark" | "-benchmark") => {
                refuse!("POV-Ray's built-in benchmark is not part of kinora: render its benchmark.pov as a scene")
            }
            Some(text) => reader.read_argument(text)?,
            None => refuse!("the argument {} is not UTF-8 text", argument.display()),
        }
    }
    Ok(Request { reader, limits: super::limits::changed_by(&limits)?, allows_shell })
}

fn render(arguments: &[OsString], console: &mut Arc<Console>, texts: &mut TextOutputs) -> Result<()> {
    let Request { reader: Reader { settings, warnings, files, .. }, limits, allows_shell } = read(arguments)?;
    let commands: Vec<_> =
        settings.0.iter().filter(|set| set.key.ends_with("_Command") && !set.value.is_empty()).collect();
    let runs_commands = allows_shell && !commands.is_empty();
    let (name, found) = match settings.scene() {
        // A command may be about to write it.
        Err(error) if runs_commands => {
            settings.text("Input_File_Name").map(|name| (name.into(), Some(name.into()))).ok_or(error)?
        }
        scene => scene?,
    };
    let scene = found.as_ref().unwrap_or(&name);
    if let Some(console) = Arc::get_mut(console) {
        texts.direct(console, &settings, scene, &files)?;
    }
    warnings.into_iter().for_each(|warning| console.warn(warning));
    for command in commands.iter().filter(|_| !allows_shell) {
        console
            .warn(format!("{} {} is not run\n--allow-shell runs an INI file's commands", command.key, command.source));
    }
    let (options, job) = (settings.options(&limits)?, settings.job(&name, &limits)?);
    let job = Job { inputs: files.clone(), ..job };
    texts.create_ini(&settings, scene, &files)?;

    let destination = match &job.output.target {
        Target::Files(names) => names.pattern(),
        _ => name.clone(),
    };
    let (cancel, listener) = (cancel_on_interrupt(INTERRUPTED), console.clone());
    let text_files = texts.files.clone();
    let setup = Setup {
        text: found.is_none().then(|| read_input(&limits)).transpose()?,
        writable_folders: Vec::from_iter(destination.parent().map(PathBuf::from).filter(|_| chose_output(&settings))),
        protected_files: files,
        reuse: runs_commands,
        limits,
        cancel: cancel.clone(),
        sink: Arc::new(move |message| {
            listener.handle_message(message);
            if let Message::Opening(path) = message
                && text_files.iter().any(|file| file.spare_if(path))
            {
                cancel.set();
            }
        }),
        ..settings.setup()?
    };
    start_threads(settings.whole("Work_Threads").filter(|&count| count > 0).map(|count| count.min(512) as usize));
    let size = [options.width, options.height];
    let engine = super::leak(Engine::new(scene, setup, options)?);
    let job = settings.with_scene_time(job, engine)?;
    console.begin_progress(job.frames.len());
    let observe = |event: kinora_film::Event| console.observe(event);
    let summary = match runs_commands {
        true => Shell { settings: &settings, scene, job: &job, size }.run(engine, &observe),
        false => engine.run(&job, &observe),
    };
    let summary = texts.spare_inputs(engine, &job, summary)?;
    if !matches!(job.output.target, Target::Stderr) {
        console.sum_up(summary, &destination.to_string_lossy());
    }
    Ok(())
}

/// An INI file that came with the scene must not widen where the scene may write.
fn chose_output(settings: &Settings) -> bool {
    settings.get("Output_File_Name").is_some_and(|setting| setting.ini_folder().is_none())
}

fn read_input(limits: &Limits) -> Result<Vec<u8>> {
    let (mut text, most) = (Vec::new(), limits.file.saturating_mul(1 << 20));
    std::io::stdin().take(most).read_to_end(&mut text).map_err(Error::reading(Path::new("standard input")))?;
    if text.len() as u64 == most {
        refuse!("standard input is past the limit of {} MB (--limit file=N raises it)", limits.file);
    }
    Ok(text)
}
