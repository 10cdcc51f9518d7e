//! A scene in a folder whose every name is a trap for a careless script.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;
use xtask::{Result, entries, run};

/// In commands, `@` stands for this.
const NAME: &str = "it's \"a\" $HOME {} {.} `id` %j é";

/// Twelve frames. It reads files above its folder, one of them only late in the film, and keeps a count in another.
const SCENE: &str = r#"// ANIMATION 480
#version 3.7;
global_settings { assumed_gamma 1 }
#include "../$shared {}/lamp.inc"
#if (frame_number > 9) #include "../$shared {}/late.inc" #end
#declare Count = 0;
#if (frame_number > 3) #fopen In "count.txt" read #read (In, Count) #end
#if (frame_number > 2) #fopen Out "count.txt" write #write (Out, Count + 1) #fclose Out #end
camera { location <clock, 1, -4> look_at 0 }
plane { y, -1 pigment { granite } finish { reflection 0.3 } }
sphere { <Count / 9, 0, 0>, 1 pigment { marble turbulence 1 } normal { bumps 0.3 scale 0.2 } }
"#;
const LAMP: &str = "light_source { <3, 5, -4> rgb 1 area_light x, z, 12, 12 jitter }";
const LATE: &str = "torus { 1.3, 0.1 pigment { rgb <1, 0.6, 0> } }";

pub struct Studio {
    pub program: PathBuf,
    root: TempDir,
}

impl Studio {
    pub fn new(program: PathBuf) -> Result<Self> {
        let studio = Self { program, root: tempfile::tempdir()? };
        fs::create_dir_all(studio.path(""))?;
        fs::create_dir(studio.path("../$shared {}"))?;
        for (name, text) in [("@.pov", SCENE), ("../$shared {}/lamp.inc", LAMP), ("../$shared {}/late.inc", LATE)] {
            fs::write(studio.path(name), text)?;
        }
        Ok(studio)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(NAME).join(name.replace('@', NAME))
    }

    pub fn kinora(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(self.path("")).args(arguments.split(' ').map(|argument| argument.replace('@', NAME)));
        command
    }

    /// Writes a stand-in for kinora whose first worker runs `action`, and returns the option that names it.
    pub fn saboteur(&self, name: &str, action: &str) -> Result<String> {
        let (path, program) = (self.path(name), self.program.to_string_lossy());
        let script = format!(
            "#!/bin/sh\nkinora={}\nif [ -n \"$4\" ] && mkdir \"$0.once\" 2>/dev/null; then\n{action}\nfi\n\
             exec \"$kinora\" \"$@\"\n",
            shlex::try_quote(&program)?
        );
        fs::write(&path, script)?;
        run(Command::new("chmod").arg("+x").arg(&path))?;
        Ok(format!("--program={}", path.display()))
    }

    /// The two folders must hold the same files, byte for byte.
    pub fn compare(&self, local: &str, other: &str) -> Result<()> {
        let files = |folder: &str| -> Result<BTreeMap<_, _>> {
            let files = entries(&self.path(folder))?.into_iter().filter(|path| path.is_file());
            files.map(|path| Ok((path.file_name().map(PathBuf::from), fs::read(path)?))).collect()
        };
        let (wanted, found) = (files(local)?, files(other)?);
        if wanted.is_empty() || wanted != found {
            return Err(format!("{other} ({} files) differs from {local} ({} files)", found.len(), wanted.len()).into());
        }
        Ok(())
    }
}
