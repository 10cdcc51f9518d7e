//! The same scenes and switches in kinora and POV-Ray. A time counts only if the pictures agree.

use super::measure::{Usage, kinora, measure};
use std::path::{Path, PathBuf};
use std::process::Command;
use xtask::compare::{Tolerance, agree};
use xtask::{Result, entries, workspace_root};

pub struct Case {
    pub scene: PathBuf,
    pub tolerance: Tolerance,
    pub switches: String,
}

impl Case {
    /// Reads a list of lines that hold a path from `folder`, "exact" or "sampled", and switches, split by tabs.
    fn list(name: &str, folder: &Path) -> Result<Vec<Self>> {
        let text = std::fs::read_to_string(workspace_root().join("benches").join(name))?;
        let case = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
            [path, tolerance, switches] => {
                let tolerance = if tolerance == "sampled" { Tolerance::SAMPLED } else { Tolerance::EXACT };
                Ok(Self { scene: folder.join(path), tolerance, switches: switches.into() })
            }
            _ => Err(format!("{name}: not three columns: {line}").into()),
        };
        text.lines().map(case).collect()
    }

    pub fn name(&self) -> String {
        self.scene.file_stem().unwrap_or_default().display().to_string()
    }

    pub fn render(&self, program: &Path, frames: &Path) -> Result<Usage> {
        let mut command = Command::new(program);
        command.current_dir(self.scene.parent().unwrap_or(&self.scene));
        command.arg(format!("+I{}.pov", self.name())).args(self.switches.split_whitespace());
        measure(command.args(["-D", "+FN"]).arg(format!("+O\"{}\"", frames.join("frame.png").display())))
    }

    /// POV-Ray's run, then kinora's.
    pub fn race(&self, kinora: &Path) -> Result<[Usage; 2]> {
        let (theirs, ours) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let usage = [self.render("povray".as_ref(), theirs.path())?, self.render(kinora, ours.path())?];
        for frame in entries(theirs.path())? {
            let own = ours.path().join(frame.file_name().unwrap_or_default());
            agree(&own, &frame, self.tolerance).map_err(|error| format!("{}: {error}", self.name()))?;
        }
        Ok(usage)
    }
}

fn table(cases: &[Case]) -> Result<()> {
    let (kinora, mut product) = (kinora()?, 1.0);
    println!("| scene | POV-Ray wall, CPU (s) | kinora wall, CPU (s) | times as fast |\n|---|---|---|---|");
    for case in cases {
        let [peer, own] = case.race(&kinora)?;
        let ratio = own.speedup_over(&peer);
        product *= ratio;
        println!("| {} | {peer} | {own} | {ratio:.1} |", case.name());
    }
    #[expect(clippy::disallowed_methods, reason = "no picture depends on it")]
    let mean = product.powf(1.0 / cases.len() as f64);
    println!("| geometric mean | | | {mean:.1} |");
    Ok(())
}

fn film_cases() -> Result<Vec<Case>> {
    Case::list("films.tsv", &workspace_root().join("benches/films"))
}

pub fn films() -> Result<()> {
    table(&film_cases()?)
}

pub fn stills(examples: &Path) -> Result<()> {
    table(&Case::list("stills.tsv", examples)?)
}

pub fn threads() -> Result<()> {
    let (kinora, frames, cores) = (kinora()?, tempfile::tempdir()?, std::thread::available_parallelism()?.get());
    println!("| scene | threads | wall (s) | times one thread |\n|---|---|---|---|");
    for case in film_cases()? {
        let mut alone = None;
        for threads in (0..=cores.ilog2()).map(|power| 1 << power) {
            let case = Case { scene: case.scene.clone(), switches: format!("{} +WT{threads}", case.switches), ..case };
            let runs = (0..3).map(|_| Ok(case.render(&kinora, frames.path())?.wall)).collect::<Result<Vec<_>>>()?;
            let wall = runs.into_iter().fold(f64::INFINITY, f64::min);
            println!("| {} | {threads} | {wall:.2} | {:.2} |", case.name(), *alone.get_or_insert(wall) / wall);
        }
    }
    Ok(())
}
