//! `cargo xtask bench farm`: what one more chunk costs, from a film that takes no time to render.

use super::daemons::{Hosts, Slurm};
use super::studio::Studio;
use std::fs;
use std::time::Instant;
use xtask::Result;

const MANY: u32 = 11;

pub fn run() -> Result<()> {
    let (studio, slurm, hosts) = (Studio::new(xtask::release_program()?)?, Slurm::start(1001)?, Hosts::start()?);
    fs::write(studio.path("fade.pov"), "// ANIMATION 440\nbackground { rgb clock }")?;
    println!("| Through | A job of one chunk | Each further chunk |\n|---|---|---|");
    // Chunks run one after another, so that their costs add up.
    for (name, scheduler, options) in
        [("Slurm", "slurm --wait --cpus 2", &[][..]), ("SSH", "ssh --hosts one", &hosts.options())]
    {
        let time = |chunks: u32| {
            let mut command = studio.kinora(&format!("farm {scheduler} fade.pov --size 8x8 --fresh --chunks {chunks}"));
            let began = Instant::now();
            xtask::run(command.args(options).env("SLURM_CONF", slurm.config())).map(|()| began.elapsed().as_secs_f64())
        };
        let (one, many) = (time(1)?, time(MANY)?);
        println!("| {name} | {one:.1} s | {:.2} s |", (many - one) / f64::from(MANY - 1));
    }
    Ok(())
}
