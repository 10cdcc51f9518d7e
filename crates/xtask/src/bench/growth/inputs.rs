//! The files that the scenes of `benches/growth` read, at a given size.
//!
//! They are written as they are made, since a child's peak memory starts from that of this process.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use xtask::{Result, workspace_root};

const LINKS: usize = 20;

/// Fills `folder` with `scene.pov` and all that it reads.
pub fn write(folder: &Path, scene: &str, size: usize, frames: usize) -> Result<()> {
    fs::copy(workspace_root().join("benches/growth").join(scene).with_extension("pov"), folder.join("scene.pov"))?;
    let file = |name: &str, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = BufWriter::new(File::create(path)?);
        fill(&mut file).and_then(|()| file.flush())
    };
    file("size.inc", &|out| writeln!(out, "#declare Size = {size};"))?;
    Ok(match scene {
        "written" => written(&mut BufWriter::new(File::options().append(true).open(folder.join("scene.pov"))?), size),
        "svg" => file("paths.svg", &|out| svg(out, size)),
        "capture" => file("clip.bvh", &|out| capture(out, size)),
        "keys" => file("tracks.inc", &|out| tracks(out, size)),
        "data" => file("numbers.txt", &|out| (0..size).try_for_each(|number| writeln!(out, "0.{number},"))),
        "table" | "graph" => file("rows.csv", &|out| rows(out, size)),
        "model" => file("ribbon.obj", &|out| ribbon(out, size)),
        "sounds" => fs::copy(workspace_root().join("examples/beat.wav"), folder.join("beat.wav")).map(drop),
        "includes" => (1..=size).try_for_each(|part| {
            file(&format!("parts/{part}.inc"), &|out| writeln!(out, "sphere {{ <{part}/Size, 0, -2>, 0.01 }}"))
        }),
        "footage" => (1..=frames).try_for_each(|frame| file(&format!("footage/{frame}.ppm"), &|out| image(out, frame))),
        _ => Ok(()),
    }?)
}

fn written(out: &mut dyn Write, count: usize) -> io::Result<()> {
    for number in 0..count {
        let (x, z, red) = (number * 37 % 997, number * 101 % 991, number % 10);
        writeln!(out, "sphere {{ <{x}/125 - 4, 0, {z}/125 - 4>, 0.02 pigment {{ rgb <0.{red}, 0.5, 0.3> }} }}")?;
        writeln!(out, "cel {{ Dot translate <{x}, {z}> }}")?;
    }
    out.flush()
}

fn rows(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "x,y,z,heat")?;
    (0..count).try_for_each(|row| {
        let [y, z] = [row * 37 % 997, row * 101 % 991].map(|place| place as f64 / 250.0 - 2.0);
        writeln!(out, "{},{y},{z},{}", 6.0 * row as f64 / count as f64 - 3.0, row % 100)
    })
}

/// A strip of triangles that zigzags over a square.
fn ribbon(out: &mut dyn Write, triangles: usize) -> io::Result<()> {
    let side = (triangles / 2).isqrt();
    for vertex in 0..triangles + 2 {
        let (row, column) = (vertex / 2 / side, vertex / 2 % side);
        let column = if row % 2 == 0 { column } else { side - column };
        writeln!(out, "v {column} {} {}", row + vertex % 2, (row + column) % 3)?;
    }
    (1..=triangles).try_for_each(|first| writeln!(out, "f {first} {} {}", first + 1, first + 2))
}

fn image(out: &mut dyn Write, frame: usize) -> io::Result<()> {
    writeln!(out, "P6\n# {frame}\n128 128\n255")?;
    out.write_all(&Vec::from_iter((0..3 * 128 * 128).map(|at| (at + frame) as u8)))
}

fn svg(out: &mut dyn Write, paths: usize) -> io::Result<()> {
    writeln!(out, "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1000 1000'>")?;
    for number in 0..paths {
        let (x, y, colour) = (number * 37 % 997, number * 101 % 991, number * 53 % 4096);
        writeln!(out, "<path fill='#{colour:03x}' stroke='black' d='M{x} {y}q15 -20 25 0t-10 20z'/>")?;
    }
    writeln!(out, "</svg>")
}

/// A chain that curls.
fn capture(out: &mut dyn Write, frames: usize) -> io::Result<()> {
    writeln!(out, "HIERARCHY")?;
    for number in 0..LINKS {
        let kind = if number == 0 { "ROOT" } else { "JOINT" };
        writeln!(out, "{kind} link{number}\n{{\nOFFSET 0 0.15 0\nCHANNELS 3 Zrotation Xrotation Yrotation")?;
    }
    writeln!(out, "{}MOTION\nFrames: {frames}\nFrame Time: 0.01", "}\n".repeat(LINKS))?;
    (0..frames).try_for_each(|frame| writeln!(out, "{}", format!("{}.25 1.5 -2.75 ", frame % 15).repeat(LINKS)))
}

fn tracks(out: &mut dyn Write, count: usize) -> io::Result<()> {
    let share = |number: usize| number as f64 / count as f64;
    writeln!(out, "#default {{ pigment {{ rgb 1 }} }}")?;
    for number in 0..count {
        let (start, easing) = (8.0 * share(number) - 4.0, ["out-bounce", "smooth", "in-back"][number % 3]);
        writeln!(
            out,
            "sphere {{ 0, 0.02 translate From (0, {start}*x) To_Using (1, <{start}, 2, 1>, \"{easing}\") }}"
        )?;
    }
    writeln!(out, "sphere {{ 0, 0.5 translate From (0, 0)")?;
    (1..=count).try_for_each(|number| writeln!(out, "  To ({}, {}*y)", share(number), number % 3))?;
    writeln!(out, "}}")
}
