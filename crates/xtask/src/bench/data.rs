//! The time and memory of shapes that are made of large arrays.

use super::measure::{kinora, measure};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use xtask::Result;

const FRAMES: usize = 10;
/// The data fill a cube of this side around the origin.
const SIDE: f32 = 100.0;
const SET: &str = "#version 3.7; global_settings { assumed_gamma 1 } background { rgb 1 }
    camera { location <150, 110, -190> look_at -5 * y right x * 16 / 9 } light_source { <100, 400, -300> rgb 1.2 }
    #declare Pos = data { \"pos\" step clock } #declare Heat = data { \"heat\" step clock }";

/// Writes an `.npy` file of single floats, without holding it in memory.
fn write_npy(path: &Path, shape: &[usize], number: impl Fn(usize) -> f32) -> io::Result<()> {
    let lengths = String::from_iter(shape.iter().map(|length| format!("{length}, ")));
    let header = format!("{:117}\n", format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({lengths})}}"));
    let mut file = BufWriter::new(File::create(path)?);
    file.write_all(&[b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat())?;
    (0..shape.iter().product()).try_for_each(|place| file.write_all(&number(place).to_le_bytes()))?;
    file.flush()
}

/// Returns a number from -0.5 to 0.5.
fn noise(place: usize) -> f32 {
    (xxhash_rust::xxh3::xxh3_64(&place.to_le_bytes()) >> 40) as f32 / (1 << 24) as f32 - 0.5
}

pub fn run() -> Result<()> {
    let (kinora, folder) = (kinora()?, tempfile::tempdir()?);
    let render = |shape: &str, frames: usize| {
        let output = tempfile::tempdir()?;
        std::fs::write(folder.path().join("data.pov"), format!("{SET} {shape}"))?;
        let mut command = Command::new(&kinora);
        command.current_dir(folder.path()).args(["+Idata.pov", "+W1280", "+H720", "+A0.3", "-D"]);
        command.args((frames > 1).then(|| format!("+KFF{frames}")));
        measure(command.arg(format!("+O{}", output.path().join("frame.png").display())))
    };
    println!("| shape | a frame of a film: wall, CPU (s) | a still's memory (MB) | bytes each |\n|---|---|---|---|");
    for (side, name) in [(100usize, "spheres"), (100, "tubes"), (216, "spheres"), (256, "contour")] {
        let (count, spacing) = (side.pow(3), SIDE / side as f32);
        let lattice = |atom: usize, axis: usize| (atom / side.pow(axis as u32) % side) as f32 * spacing - SIDE / 2.0;
        let shape = if name == "contour" {
            let ripple = |atom: usize, axis: usize| ((lattice(atom, axis) + SIDE) / 25.0 % 1.0 - 0.5).powi(2);
            let sample = |place: usize| (0..3).map(|axis| ripple(place % count, axis)).sum();
            write_npy(&folder.path().join("heat.npy"), &[2, side, side, side], sample)?;
            "contour { Heat level 0.2 + 0.1 * clock box { -50, 50 } pigment { rgb 0.8 } }".to_owned()
        } else {
            let coordinate = |place: usize| lattice(place / 3 % count, place % 3) + 0.4 * spacing * noise(place);
            write_npy(&folder.path().join("pos.npy"), &[2, count, 3], coordinate)?;
            write_npy(&folder.path().join("heat.npy"), &[2, count], noise)?;
            let ends = if name == "tubes" { ", data { \"pos\" step 1 - clock }" } else { "" };
            format!("{name} {{ Pos{ends} radius {} colormap \"viridis\", Heat }}", 0.45 * spacing)
        };
        let (film, still) = (render(&shape, FRAMES)?, render(&shape, 1)?);
        let [wall, cpu] = [film.wall, film.cpu].map(|seconds| seconds / FRAMES as f64);
        let (megabytes, each) = (still.megabytes, 1e6 * still.megabytes / count as f64);
        println!("| {name}, {side} x {side} x {side} | {wall:.2}, {cpu:.2} | {megabytes:.0} | {each:.0} |");
    }
    Ok(())
}
