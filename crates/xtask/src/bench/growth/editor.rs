//! The growing scenes in the editor's window.

use super::{CASES, FAIR_GROWTH, GROWTH, Measure, Trial};
use crate::bench::measure::measure_printing;
use std::process::Command;
use xtask::Result;

/// An action of fewer milliseconds than this is mostly noise.
const SHORTEST: f64 = 10.0;

/// Runs the scenes whose names hold `filter`.
pub fn run(filter: &str) -> Result<()> {
    let (editor, printed) = (xtask::release_example("bench-editor")?, tempfile::NamedTempFile::new()?);
    println!("| what grows | sizes | open (ms) | redraw | next frame | edit | select | memory (MB) |");
    println!("|---|---|---|---|---|---|---|---|");
    for (scene, grows, _) in CASES.into_iter().filter(|(scene, ..)| scene.contains(filter)) {
        let sizes = match grows {
            Measure::Size(size) => format!("{size}, {}", GROWTH * size),
            Measure::Shots => format!("2, {}", 2 * GROWTH * GROWTH),
            Measure::Frames | Measure::Pixels => continue,
        };
        let work = |factor: usize| -> Result<Vec<f64>> {
            let (trial, output) = (Trial::new(scene, grows, factor)?, std::fs::File::create(&printed)?);
            let usage = measure_printing(Command::new(&editor).current_dir(&trial.folder).arg("scene.pov"), output)?;
            let times = std::fs::read_to_string(&printed)?;
            times.split_whitespace().map(|time| Ok(time.parse()?)).chain([Ok(usage.megabytes)]).collect()
        };
        let cell = |(small, large): (f64, f64)| {
            format!("{small:.0}, {large:.0}{}", if large > FAIR_GROWTH * small.max(SHORTEST) { " (!)" } else { "" })
        };
        let cells: Vec<_> = work(1)?.into_iter().zip(work(GROWTH)?).map(cell).collect();
        println!("| {scene} | {sizes} | {} |", cells.join(" | "));
    }
    Ok(())
}
