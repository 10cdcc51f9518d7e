//! Scenes that are costly to evaluate or to hold, beside POV-Ray.

use super::measure::kinora;
use super::povray::Case;
use std::io::{BufWriter, Write};
use std::path::Path;
use xtask::compare::Tolerance;
use xtask::{Result, workspace_root};

pub fn run() -> Result<()> {
    let (kinora, folder) = (kinora()?, tempfile::tempdir()?);
    let scenes = workspace_root().join("benches/scale");
    let mut cases = vec![
        ("loops", scenes.join("loops.pov"), "+W32 +H24"),
        ("macros", scenes.join("macros.pov"), "+W32 +H24"),
        ("sorting", scenes.join("sorting.pov"), "+W32 +H24"),
        ("strings", scenes.join("strings.pov"), "+W32 +H24"),
        ("100,000 spheres", scenes.join("spheres.pov"), "+W640 +H480 Declare=Count=100000"),
        ("1,000,000 spheres", scenes.join("spheres.pov"), "+W640 +H480 Declare=Count=1000000"),
        ("1,000,000 copies", scenes.join("copies.pov"), "+W640 +H480 Declare=Count=1000000"),
    ];
    for (name, side) in [("500,000 triangles", 500), ("5,000,000 triangles", 1581)] {
        let path = folder.path().join(format!("mesh{side}.pov"));
        write_mesh(&path, side)?;
        cases.push((name, path, "+W640 +H480"));
    }
    println!("| scene | file (MB) | POV-Ray CPU (s), memory (MB) | kinora CPU (s), memory (MB) | times as fast |");
    println!("|---|---|---|---|---|");
    for (name, scene, switches) in cases {
        let size = scene.metadata()?.len() / 1_000_000;
        let [peer, own] = Case { scene, tolerance: Tolerance::EXACT, switches: switches.into() }.race(&kinora)?;
        let [theirs, ours] = [peer, own].map(|usage| format!("{:.2}, {:.0}", usage.cpu, usage.megabytes));
        println!("| {name} | {size} | {theirs} | {ours} | {:.1} |", own.speedup_over(&peer));
    }
    Ok(())
}

/// A rippled sheet of `side` x `side` squares, as an exporter would write it.
fn write_mesh(path: &Path, side: u32) -> Result<()> {
    let mut file = BufWriter::new(std::fs::File::create(path)?);
    let grid = |count: u32| (0..count).flat_map(move |row| (0..count).map(move |column| (row, column)));
    writeln!(file, "#version 3.7; camera {{ location <0, 1.5, -2> look_at 0 }} light_source {{ 9 rgb 1 }}")?;
    write!(file, "mesh2 {{ vertex_vectors {{ {}", (side + 1) * (side + 1))?;
    for (row, column) in grid(side + 1) {
        let [x, z] = [column, row].map(|step| 2.0 * f64::from(step) / f64::from(side) - 1.0);
        let ripple = (6.0 * (x * x + z * z)).fract();
        write!(file, ",\n<{x:.6},{:.6},{z:.6}>", 0.2 * ripple * (1.0 - ripple))?;
    }
    write!(file, "}} face_indices {{ {}", 2 * side * side)?;
    for (row, column) in grid(side) {
        let (near, far) = (row * (side + 1) + column, (row + 1) * (side + 1) + column);
        write!(file, ",\n<{near},{},{far}>, <{},{},{far}>", near + 1, near + 1, far + 1)?;
    }
    writeln!(file, "}} pigment {{ rgb 1 }} }}")?;
    Ok(file.flush()?)
}
