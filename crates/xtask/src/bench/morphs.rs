//! How many morphs between letters break, beside flubber and Manim. The measure is in the `morphs` bench of `cel`.

use std::path::PathBuf;
use std::process::Command;
use xtask::{Result, workspace_root};

pub fn run(fonts: &[PathBuf]) -> Result<()> {
    let mut bench = Command::new(env!("CARGO"));
    bench.current_dir(workspace_root()).args(["bench", "-p", "kinora-cel", "--bench", "morphs", "--"]);
    // Cargo runs a bench in its crate's folder.
    bench.args(["--peer", "flubber=node ../../benches/drawings/flubber_morphs.cjs"]);
    bench.args(["--peer", "Manim=python3 ../../benches/drawings/manim_morphs.py"]);
    for font in fonts {
        bench.arg(std::path::absolute(font)?);
    }
    print!("{}", xtask::output(&mut bench)?);
    Ok(())
}
