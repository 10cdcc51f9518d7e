//! The two command lines: kinora's own, and POV-Ray's. Another program can [`run`] them, or take `render`'s options as a
//! [`Request`].

mod arguments;
mod check;
mod console;
mod deadline;
mod editor;
mod effects;
mod estimate;
mod export;
mod farm;
mod includes;
mod library;
mod limits;
mod lsp;
mod manual;
mod new;
mod pixel;
mod povray;
mod render;
mod request;
mod session;
mod signals;
mod text_file;
mod values;
mod watch;

pub use request::Request;

use arguments::{Check, Command, Edit, Estimate, Export, Program, Render, Task};
use clap::{CommandFactory, Parser};
use console::{Console, Stream};
use farm::Pack;
use kinora_film::{Error, Result, clear_cache};
use kinora_lang::{Style, has_extension};
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// The exit status for a wrong command line, which is the one that clap gives.
const USAGE_ERROR: i32 = 2;
const PANICKED: i32 = 101;
const INTERRUPTED: i32 = 130;

/// How the program was started.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The program's name, and then its arguments.
    pub arguments: Vec<OsString>,
    /// The command that starts kinora, if the running executable is not kinora itself but an interpreter. A farm's
    /// workers are started with it.
    pub command: Option<Vec<OsString>>,
}

static LAUNCH: OnceLock<Launch> = OnceLock::new();

fn launch() -> &'static Launch {
    LAUNCH.get_or_init(Launch::default)
}

/// Runs the `kinora` program and returns its exit status. It takes over the process, with its signals and rayon's global
/// pool, so call it once, on the main thread.
pub fn run(launch: Launch) -> std::io::Result<i32> {
    let all = &LAUNCH.get_or_init(|| launch).arguments;
    let arguments = all.get(1..).unwrap_or_default();
    if all.first().is_some_and(|program| is_povray(Path::new(program), arguments)) {
        return on_deep_stack(|| povray::run(arguments));
    }
    let mut console = Console::new(Style::Plain);
    let Program { command, quiet } = match arguments {
        [] => return Ok(editor::run(&Edit::default())),
        [scene] if scene.as_encoded_bytes().contains(&b'.') => {
            return Ok(editor::run(&Edit { scene: Some(scene.into()), ..Edit::default() }));
        }
        [scene, ..] if has_extension(scene, &["pov"]) => {
            let advice = format!("as in `kinora render {0} ...` or `kinora edit {0} ...`", scene.display());
            console.fail(&Error::Refused(format!("options need a command before the scene\n{advice}")));
            return Ok(USAGE_ERROR);
        }
        _ => Program::parse_from(all),
    };
    if quiet {
        console.shows_progress = false;
        console.silenced = vec![Stream::Render, Stream::Statistic];
    }
    let console = Arc::new(console);
    match command {
        Command::Edit(arguments) => Ok(editor::run(&arguments)),
        Command::Task(task) => on_deep_stack(|| exit_status(run_task(*task, &console), &console)),
    }
}

fn on_deep_stack(work: impl FnOnce() -> i32 + Send) -> std::io::Result<i32> {
    let builder = std::thread::Builder::new().stack_size(kinora_film::STACK_BYTES);
    std::thread::scope(|scope| Ok(builder.spawn_scoped(scope, work)?.join().unwrap_or(PANICKED)))
}

fn run_task(mut task: Task, console: &Arc<Console>) -> Result<()> {
    let warn = |warning| console.warn(warning);
    match &mut task {
        Task::Render(Render { job, .. }) | Task::Estimate(Estimate { job, .. }) => job.scene.read_ini(&warn)?,
        Task::Check(Check { scene, .. }) | Task::Export(Export { scene, .. }) | Task::Pack(Pack { scene, .. }) => {
            scene.read_ini(&warn)?;
        }
        Task::Farm(command) => command.job_options().map_or(Ok(()), |options| options.scene.read_ini(&warn))?,
        _ => {}
    }
    match task {
        Task::Render(arguments) if let Some(pixel) = arguments.pixel => pixel::run(&arguments.job, pixel, console),
        Task::Render(arguments) if arguments.watch => watch::run(&arguments, console),
        Task::Render(arguments) => render::run(&arguments, console),
        Task::New(arguments) => new::run(arguments, console),
        Task::Manual { folder } => manual::write_pages(&folder),
        Task::Completions { shell } => manual::print_completions(shell),
        Task::Check(arguments) => check::run(&arguments, console),
        Task::Estimate(arguments) => estimate::run(&arguments, console),
        Task::Export(arguments) => export::run(&arguments, console),
        Task::Farm(command) => farm::run(&command, console),
        Task::Pack(arguments) => farm::pack(&arguments, console),
        Task::Effects(arguments) => effects::run(&arguments),
        Task::Includes(command) => includes::run(command, console),
        Task::Library(command) => library::run(command, console),
        Task::Lsp(arguments) => lsp::run(arguments, console),
        Task::Clean { folder } => {
            farm::refuse_if_queued(&folder)?;
            let verdict = if clear_cache(&folder)? { "Removed" } else { "There is no" };
            console.say(Stream::Statistic, &format!("{verdict} {}", folder.join(".kinora").display()));
            Ok(())
        }
    }
}

fn exit_status(result: Result<()>, console: &Console) -> i32 {
    let Err(error) = result else { return 0 };
    console.fail(&error);
    if matches!(error, Error::Cancelled) { INTERRUPTED } else { 1 }
}

fn is_povray(program: &Path, arguments: &[OsString]) -> bool {
    let is_povrays = |argument: &OsString| {
        let text = argument.to_string_lossy().to_ascii_lowercase();
        let is_switch = text.starts_with(['+', '-']) && !text.starts_with("--");
        is_switch
            || text.ends_with(".ini")
            || text.ends_with(']')
            || (text.contains('=') && !text.ends_with(".pov"))
            || text.starts_with("input_file_name=")
    };
    let is_ours = |first: &OsString| first == "help" || Program::command().find_subcommand(first).is_some();
    let name = program.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match arguments {
        _ if name.starts_with("povray") => true,
        [quiet, first, ..] if (quiet == "-q" || quiet == "--quiet") && is_ours(first) => false,
        [only] if only == "-h" || only == "-V" || only == "-q" => false,
        // Building the list of commands takes a moment, so it is done only for a word that could be one.
        [first, ..] if first.as_encoded_bytes().iter().all(u8::is_ascii_lowercase) && is_ours(first) => false,
        _ => arguments.iter().any(is_povrays),
    }
}

/// Never frees `value`: the process is about to end, and taking a big scene apart takes time.
fn leak<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}
