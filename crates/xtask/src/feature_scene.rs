//! The small scenes that each show a feature, beside the picture that POV-Ray makes of them.
//!
//! A scene may have a line `// switches: ...` and a line `// tolerance: sampled`.

use crate::compare::Tolerance;
use crate::{Result, entries, workspace_root};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct FeatureScene {
    pub path: PathBuf,
    pub tolerance: Tolerance,
    switches: Vec<String>,
}

impl FeatureScene {
    pub fn all() -> Result<Vec<Self>> {
        let mut scenes = Vec::new();
        for area in entries(&workspace_root().join("crates/kinora/tests/scenes"))? {
            for path in entries(&area)?.into_iter().filter(|path| path.extension() == Some("pov".as_ref())) {
                scenes.push(Self::at(path)?);
            }
        }
        Ok(scenes)
    }

    pub fn at(path: PathBuf) -> Result<Self> {
        let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        let switches = text.lines().find_map(|line| line.strip_prefix("// switches:")).unwrap_or_default();
        let tolerance = if text.contains("// tolerance: sampled") { Tolerance::SAMPLED } else { Tolerance::EXACT };
        Ok(Self { path, tolerance, switches: switches.split_whitespace().map(Into::into).collect() })
    }

    pub fn reference(&self) -> PathBuf {
        self.path.with_extension("png")
    }

    /// The command that makes `program`, which is kinora or POV-Ray, render the scene to a PNG file.
    pub fn command(&self, program: impl AsRef<OsStr>, output: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path.parent().unwrap_or(&self.path));
        command.arg(format!("+I{}", self.path.file_name().unwrap_or_default().display()));
        command.args(["+W96", "+H72", "-A", "-D", "+FN"]).args(&self.switches);
        command.arg(format!("+O\"{}\"", output.display()));
        command
    }

    /// Like [`Self::command`], but kinora's own include files come ahead of any that are installed.
    pub fn command_with_own_includes(&self, kinora: impl AsRef<OsStr>, output: &Path) -> Command {
        let mut command = self.command(kinora, output);
        command.arg(format!("+L\"{}\"", workspace_root().join("crates/lang/includes").display()));
        command
    }
}
