//! kinora's own commands and their options.

use super::farm::{Farm, Pack};
use super::values::{self, Threshold};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use kinora_film::ini::IniFilm;
use std::path::PathBuf;

/// Renders POV-Ray scenes and makes films of them.
#[derive(Parser)]
#[command(name = "kinora", version)]
#[command(after_help = "`kinora` alone, or `kinora scene.pov`, opens the editor.
POV-Ray's command line works too: kinora +Iscene.pov +W320 +H200 job.ini")]
pub struct Program {
    #[command(subcommand)]
    pub command: Command,
    /// Say nothing but warnings, errors and the scene's #debug text
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the editor, with options. Without any, `kinora scene.pov` is enough
    Edit(Edit),
    #[command(flatten)]
    Task(Box<Task>),
}

/// The commands that need no window.
#[derive(Subcommand)]
pub enum Task {
    /// Start a scene from a template
    New(super::new::New),
    /// Render a scene to a movie or to images, reusing frames that have not changed
    Render(Render),
    /// Evaluate a scene and report its faults, writing nothing
    Check(Check),
    /// Predict a render's time, memory and disk space, and find its costliest frames and objects
    Estimate(Estimate),
    /// Write a folder from which stock POV-Ray renders the same film, or the film as SVG, OBJ or WAV
    Export(Export),
    /// Render on many machines, with Slurm or over SSH
    #[command(subcommand)]
    Farm(Farm),
    /// Write a folder with the scene and every file that any frame reads
    Pack(Pack),
    /// List the effects for drawings, or describe one
    Effects(super::effects::Effects),
    /// Save drawings in a folder, and list them
    #[command(subcommand)]
    Library(super::library::Library),
    /// Install POV-Ray's include files
    #[command(subcommand)]
    Includes(super::includes::Includes),
    /// Run a language server for code editors, on standard input and output
    Lsp(super::lsp::Lsp),
    /// Remove the .kinora folder that renders keep beside their outputs
    Clean {
        /// The folder of the outputs
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Write the man pages
    Manual {
        /// Where to put them, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
    /// Print a script that completes kinora's commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Default)]
pub struct Edit {
    /// A POV-Ray scene or INI file [default: the first screen]
    pub scene: Option<PathBuf>,
    #[command(flatten)]
    pub evaluation: Evaluation,
}

#[derive(Args)]
pub struct Render {
    /// Render again whenever the scene or a file that it reads is saved
    #[arg(long, conflicts_with = "deadline")]
    pub watch: bool,
    /// Count the rays, intersection tests and noise calls. Every frame is then traced afresh
    #[arg(long)]
    pub stats: bool,
    /// Write nothing, and print the rays of this pixel, counting from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = values::pixel)]
    #[arg(conflicts_with_all = ["watch", "stats", "deadline", "shard", "shutter", "draft"])]
    pub pixel: Option<[u32; 2]>,
    #[command(flatten)]
    pub job: JobOptions,
}

#[derive(Args)]
pub struct Check {
    /// Print one JSON object, for editors
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: SceneOptions,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
pub struct Estimate {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write an image of where the costliest frame's time goes
    #[arg(long, value_name = "FILE")]
    pub heat_map: Option<PathBuf>,
    #[command(flatten)]
    pub job: JobOptions,
}

#[derive(Args)]
pub struct Export {
    /// The format to write [default: svg or wav if OUT ends so, else pov]
    #[arg(long, value_enum)]
    pub to: Option<ExportKind>,
    /// The folder to write, or for SVG and WAV the file
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// For SVG: only the picture at this time
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub at: Option<f64>,
    #[command(flatten)]
    pub scene: SceneOptions,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ExportKind {
    /// POV-Ray 3.7
    Pov,
    /// Wavefront OBJ: the B-spline surfaces alone, one file a frame
    Obj,
    /// One SVG file, animated for a film
    Svg,
    /// One WAV file: the mix of the scene's sounds
    Wav,
}

#[derive(Args)]
pub struct JobOptions {
    /// Pick the best anti-aliasing that finishes in this time, such as 20m or 2h
    #[arg(long, value_name = "TIME", value_parser = values::seconds)]
    #[arg(conflicts_with_all = ["antialias", "samples", "shard"])]
    pub deadline: Option<f64>,
    #[command(flatten)]
    pub scene: SceneOptions,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub sampling: Sampling,
    #[command(flatten)]
    pub output: OutputOptions,
}

#[derive(Args)]
pub struct SceneOptions {
    /// A POV-Ray scene or INI file. A first line like `// ANIMATION 4000` makes it a film of so many milliseconds
    pub scene: PathBuf,
    /// The INI file that was given in place of the scene.
    #[arg(skip)]
    pub ini: Option<Box<IniFilm>>,
    /// Width and height in pixels [default: 800x600]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<[u32; 2]>,
    /// Frames a second [default: the scene's // FRAME_RATE, or 25]
    #[arg(long, value_parser = values::frame_rate)]
    pub fps: Option<f64>,
    /// The film's length, in place of the scene's // ANIMATION
    #[arg(long, value_name = "TIME", value_parser = values::seconds)]
    pub duration: Option<f64>,
    /// Stop the clock one frame short of its end, so that a cycle repeats without a stutter
    #[arg(long = "loop")]
    pub cyclic: bool,
    #[command(flatten)]
    pub evaluation: Evaluation,
}

#[derive(Args, Default)]
pub struct Evaluation {
    /// Declare a name before the scene starts, as in Count=3 or "Where=<1,2,3>"
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::declaration)]
    pub declare: Vec<(String, String)>,
    /// Look for include files, images and fonts here too
    #[arg(short = 'L', long, value_name = "FOLDER")]
    pub library: Vec<PathBuf>,
    /// Change a limit: nesting, recursion, includes, elements, objects, pixels, file, memory or frames
    #[arg(long, value_name = "NAME=VALUE")]
    pub limit: Vec<String>,
    /// Threads that do all the work [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Frames")]
pub struct Selection {
    /// Only the frames of this shot. --frames and --at then count from its start
    #[arg(long, value_name = "NAME")]
    pub shot: Option<String>,
    /// Only these frames, counting from 1, as in 10-20
    #[arg(long, value_name = "RANGE", value_parser = values::frames)]
    pub frames: Option<(Option<u32>, Option<u32>)>,
    /// Only the picture at this time, written to OUT itself
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, conflicts_with_all = ["frames", "shard"])]
    pub at: Option<f64>,
    /// Only one of so many runs of neighbouring frames, as in 3/16
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    pub shard: Option<(usize, usize)>,
}

#[derive(Args)]
#[command(next_help_heading = "Sampling")]
pub struct Sampling {
    /// How much neighbouring pixels must differ to be sampled again, or off [default: 0.3]
    #[arg(long, value_name = "THRESHOLD", value_parser = values::threshold)]
    pub antialias: Option<Threshold>,
    /// Such pixels get N x N samples [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=9))]
    pub samples: Option<u32>,
    /// POV-Ray's quality level: lower ones leave out media, reflections, textures and shadows, and 10 and 11 equal 9
    #[arg(long, value_name = "0-11", default_value_t = 9, value_parser = value_parser!(u8).range(0..=11))]
    pub quality: u8,
    /// Be quick: draw B-spline surfaces through Z-buffers, with hard shadows and no anti-aliasing
    #[arg(long, conflicts_with_all = ["antialias", "samples"])]
    pub draft: bool,
    /// Leave the background see-through
    #[arg(long)]
    pub alpha: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// .gif .apng .mp4 .webm .mov .mpg, or numbered .png .jpg .ppm .tga .bmp .exr .hdr [default: SCENE.gif or .png]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// A sound track for .mp4, .webm, .mov or .mpg, which is mixed with the scene's sounds
    #[arg(long, value_name = "FILE")]
    pub audio: Option<PathBuf>,
    /// Motion blur: how long the shutter is open, as a part of a frame (0.5) or an angle (180)
    #[arg(long, value_name = "OPEN", value_parser = values::shutter)]
    pub shutter: Option<f64>,
    /// Moments in each blurred frame
    #[arg(long, value_name = "N", default_value_t = 8, requires = "shutter", value_parser = value_parser!(u32).range(2..=256))]
    pub shutter_samples: u32,
    /// Bits a channel, for .png and .ppm
    #[arg(long, value_name = "5-16", default_value_t = 8, value_parser = value_parser!(u8).range(5..=16))]
    pub bits: u8,
    /// Hide bands in smooth shades with a fixed pattern
    #[arg(long)]
    pub dither: bool,
    /// For .jpg [default: 92]
    #[arg(long, value_name = "1-100", value_parser = value_parser!(u8).range(1..=100))]
    pub jpeg_quality: Option<u8>,
    /// Also write each frame's distances from the camera: as they are in .exr, or as 16-bit shades in .png
    #[arg(long, value_name = "FILE")]
    pub depth: Option<PathBuf>,
    /// The distance that is mid-grey in those shades
    #[arg(long, value_name = "DISTANCE", default_value = "10", requires = "depth", value_parser = values::distance)]
    pub depth_scale: f32,
    /// Also write one image with thumbnails of up to 24 frames
    #[arg(long, value_name = "FILE")]
    pub contact_sheet: Option<PathBuf>,
    /// The most that .kinora keeps of frames once a job is done
    #[arg(long, value_name = "SIZE", default_value = "4GB", value_parser = values::bytes)]
    pub cache_size: u64,
    /// Render every frame again, even those that are current
    #[arg(long)]
    pub fresh: bool,
}
