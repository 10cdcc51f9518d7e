//! `kinora render --pixel`, which prints the rays of one pixel.

use super::arguments::JobOptions;
use super::console::{Console, print};
use kinora_film::Result;
use std::sync::Arc;

pub fn run(options: &JobOptions, pixel: [u32; 2], console: &Arc<Console>) -> Result<()> {
    let engine = super::leak(options.engine(options.scene.dry_run_setup(console)?, false)?);
    let job = options.job(engine)?;
    let replay = engine.replay_pixel(&job, pixel)?;
    console.end_progress();
    print(&engine.describe_pixel(&replay, pixel))
}
