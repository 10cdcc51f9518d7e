//! The scenes in examples/. The comment that opens each gives its duration, its caption and the time of its poster.

use crate::{Result, entries};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Example {
    pub path: PathBuf,
    /// The first two sentences of the comment.
    pub caption: String,
    /// In seconds, from `// Poster: 1.5`, or else the middle of the film. A still has none.
    poster: Option<f64>,
}

impl Example {
    pub fn all(folder: &Path) -> Result<Vec<Self>> {
        entries(folder)?.into_iter().filter(|path| path.extension() == Some("pov".as_ref())).map(Self::read).collect()
    }

    fn read(path: PathBuf) -> Result<Self> {
        let text = std::fs::read_to_string(&path)?;
        let (mut prose, mut middle, mut poster) = (Vec::new(), None, None);
        for line in text.lines().map_while(|line| line.strip_prefix("//")).map(str::trim) {
            match line.split_once(' ') {
                Some(("ANIMATION", milliseconds)) => middle = Some(milliseconds.parse::<f64>()? / 2000.0),
                Some(("Poster:", seconds)) => poster = Some(seconds.parse()?),
                Some(("CLOCK" | "FRAME_RATE" | "kinora", _)) => {}
                _ => prose.push(line),
            }
        }
        let caption: String = prose.join(" ").split_inclusive(". ").take(2).collect();
        Ok(Self { path, caption: caption.trim().into(), poster: poster.or(middle) })
    }

    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().display().to_string()
    }

    /// The command that makes `kinora` render the poster, saying nothing but warnings and errors.
    pub fn command(&self, kinora: impl AsRef<OsStr>, size: &str, output: &Path) -> Command {
        let mut command = Command::new(kinora);
        command.args(["render", "--quiet", "--size", size]).arg(&self.path).arg("-o").arg(output);
        command.args(self.poster.map(|seconds| format!("--at={seconds}")));
        command
    }
}
