//! Benchmarks. Each drives the release program as a user would, beside a peer where there is one.

mod data;
mod drawings;
mod growth;
mod lesson;
mod lsp;
mod measure;
mod models;
mod morphs;
mod povray;
mod scale;
mod surfaces;

use xtask::Result;

#[derive(clap::Subcommand)]
pub enum Bench {
    /// The films of benches/films, beside POV-Ray
    Films,
    /// Stills from POV-Ray's examples, beside POV-Ray
    Stills {
        /// The folder of POV-Ray's example scenes
        #[arg(default_value = "/usr/share/doc/povray/examples")]
        examples: std::path::PathBuf,
    },
    /// Evaluation, huge scenes and memory, beside POV-Ray
    Scale,
    /// Every feature through every command, both libraries and the language server, on a small input and on one ten times as large
    Growth {
        /// Only the rows whose names hold this, such as "cels" or "export"
        #[arg(default_value = "", hide_default_value = true)]
        filter: String,
    },
    /// The same inputs in the editor's window
    Editor {
        /// Only the scenes whose names hold this
        #[arg(default_value = "", hide_default_value = true)]
        filter: String,
    },
    /// Playback in the editor, and the time from an edit to its picture, on the films of benches/films
    Playback,
    /// The language server's answers and diagnostics while typing, in scenes of 5,000 and 50,000 lines
    Lsp,
    /// Traced B-spline surfaces beside POV-Ray, and the frame rate of drafts
    Surfaces,
    /// Spheres, tubes and contours from large arrays
    Data,
    /// Morphing drawings, beside Synfig
    Drawings,
    /// A lesson with a graph and formulas, beside Manim
    Lesson {
        /// Manim's program, by its name or its full path. It needs LaTeX
        #[arg(default_value = "manim")]
        manim: std::path::PathBuf,
    },
    /// Reading large models, beside the building of their BVH and beside assimp
    Models {
        /// About how many triangles each has
        #[arg(default_value_t = 5_000_000)]
        triangles: u32,
    },
    /// How many morphs between letters break, beside flubber and Manim
    Morphs {
        /// Font files, in place of DejaVu Sans
        fonts: Vec<std::path::PathBuf>,
    },
    /// What a chunk costs through a private Slurm and sshd
    Farm,
    /// The films on 1, 2, 4... threads
    Threads,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Films => povray::films(),
            Self::Stills { examples } => povray::stills(&examples),
            Self::Data => data::run(),
            Self::Drawings => drawings::run(),
            Self::Lesson { manim } => lesson::run(&manim),
            Self::Models { triangles } => models::run(triangles),
            Self::Morphs { fonts } => morphs::run(&fonts),
            Self::Lsp => lsp::run(),
            Self::Scale => scale::run(),
            Self::Growth { filter } => growth::run(&filter),
            Self::Editor { filter } => growth::editor::run(&filter),
            Self::Playback => playback(),
            Self::Surfaces => surfaces::run(),
            Self::Farm => crate::farm::overhead::run(),
            Self::Threads => povray::threads(),
        }
    }
}

fn playback() -> Result<()> {
    let status = std::process::Command::new(xtask::release_example("bench-playback")?).status()?;
    if status.success() { Ok(()) } else { Err("the editor could not play the films".into()) }
}
