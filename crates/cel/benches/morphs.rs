//! How many random pairs of letters and digits break as they morph, in kinora and in its peers, by one measure.
//!
//! The arguments are font files, and the options `--pairs N`, `--seed N`, `--only ab,cd`, `--sheet FILE.png` for a contact
//! sheet, and `--peer NAME=COMMAND`. A peer reads a line of JSON with two frames for each pair, and writes one with the
//! frames between them.

#[path = "../tests/drawings/breaks.rs"]
mod breaks;

use breaks::{Frame, STEPS, fault, inbetweens, lettered, polygons, random_pairs};
use kinora_cel::inbetween::{Equalise, Match, Matching};
use kinora_cel::{DVec2, Drawing, FIELD, FillRule, Outline, Part, raster};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let (mut fonts, mut peers, mut sheet) = (Vec::<(String, &'static [u8])>::new(), Vec::new(), None);
    let (mut count, mut seed, mut only) = (300, 1, None);
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or_else(|| format!("{argument} needs a value"));
        match &*argument {
            "--pairs" => count = value()?.parse()?,
            "--seed" => seed = value()?.parse()?,
            "--only" => only = Some(value()?),
            "--sheet" => sheet = Some(value()?),
            "--peer" => peers.push(value()?),
            path => fonts.push((path.rsplit('/').next().unwrap_or(path).into(), std::fs::read(path)?.leak())),
        }
    }
    if fonts.is_empty() {
        fonts.push(("DejaVu Sans".into(), dejavu::sans::regular()));
    }
    let pairs: Vec<[String; 2]> = match only {
        Some(only) => only
            .split(',')
            .map(|pair| pair.split_once('>').unwrap_or_else(|| pair.split_at(1)))
            .map(|(a, b)| [a.into(), b.into()])
            .collect(),
        None => random_pairs(seed, count).into_iter().map(|pair| pair.map(String::from)).collect(),
    };
    println!("| Font | Tool | Pairs that break, of {} | Notes |\n|---|---|---|---|", pairs.len());
    for (name, font) in fonts {
        let drawings: Vec<[Drawing; 2]> =
            pairs.iter().map(|pair| pair.each_ref().map(|end| lettered(font, end))).collect();
        let ends: Vec<[Frame; 2]> = drawings.iter().map(|pair| pair.each_ref().map(polygons)).collect();
        let broken = |morphs: &[Vec<Frame>]| {
            let faults = morphs.iter().zip(&ends).map(|(frames, ends)| fault(ends.each_ref(), frames));
            faults.zip(&pairs).filter_map(|(fault, [a, b])| Some(format!("{a}{b} {}", fault?))).collect::<Vec<_>>()
        };
        let own =
            |matching: &Matching| drawings.iter().map(|ends| inbetweens(ends.each_ref(), matching)).collect::<Vec<_>>();
        let morphs = own(&Matching::default());
        let faults = broken(&morphs);
        println!("| {name} | kinora | {} | {} |", faults.len(), faults.join(", "));
        if let Some(path) = &sheet {
            contact_sheet(&ends, &morphs, path)?;
        }
        if peers.is_empty() {
            continue;
        }
        let evenly = own(&Matching { equalise: Equalise::Even, ..Matching::default() });
        let report = |tool: &str, morphs: &[Vec<Frame>]| {
            let faults = broken(morphs);
            let apart = faults.iter().filter(|fault| fault.ends_with("apart")).count();
            println!("| {name} | {tool} | {} | {apart} first break by falling apart |", faults.len());
        };
        report("kinora, `match even`", &evenly);
        for (peer, command) in peers.iter().filter_map(|peer| peer.split_once('=')) {
            match ask(command, &ends) {
                Ok(morphs) => report(peer, &morphs),
                Err(cause) => println!("| {name} | {peer} | | not run: {cause} |"),
            }
        }
        let time = |ends: &[Drawing; 2]| {
            let started = Instant::now();
            std::hint::black_box(Match::new(ends.each_ref(), &Matching::default(), false));
            started.elapsed()
        };
        let times: Vec<Duration> = drawings.iter().map(time).collect();
        let (mean, most) = (times.iter().sum::<Duration>() / times.len().max(1) as u32, times.iter().max());
        println!("| {name} | kinora | | a match takes {mean:.1?}, and at most {:.1?} |", most.unwrap_or(&mean));
    }
    Ok(())
}

fn ask(command: &str, ends: &[[Frame; 2]]) -> Result<Vec<Vec<Frame>>> {
    let mut words = command.split(' ');
    let mut peer = Command::new(words.next().unwrap_or(command));
    let mut peer = peer.args(words).arg(STEPS.to_string()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = peer.stdin.take().zip(peer.stdout.take()).ok_or("the peer has no pipes")?;
    let mut answers = BufReader::new(output).lines();
    let morph = |ends| {
        writeln!(input, "{}", serde_json::to_string(ends)?)?;
        Ok(serde_json::from_str(&answers.next().ok_or("the peer stopped")??)?)
    };
    let morphs = ends.iter().map(morph).collect();
    drop(input);
    peer.wait()?;
    morphs
}

/// Returns every second frame of each morph, with two morphs to a row.
fn contact_sheet(ends: &[[Frame; 2]], morphs: &[Vec<Frame>], path: &str) -> Result<()> {
    const TILE: u32 = 88;
    let (columns, rows) = (STEPS / 2 + 1, ends.len().div_ceil(2) as u32);
    let size = [2 * columns * TILE, rows * TILE];
    let (to_plane, mut parts) = (raster::to_pixels(size).inverse(), Vec::new());
    for (number, ([first, last], frames)) in (0..).zip(ends.iter().zip(morphs)) {
        for (column, frame) in (0..).zip([first].into_iter().chain(frames).chain([last]).step_by(2)) {
            let corner = DVec2::new((number % 2 * columns + column).into(), (number / 2 + 1).into());
            let place =
                |&[x, y]: &[f64; 2]| to_plane.transform_point2((corner + DVec2::new(x, -y) / FIELD) * f64::from(TILE));
            let outline = |polygon: &Vec<_>| Outline::polygon(polygon.iter().map(place).collect());
            parts.extend(
                frame
                    .iter()
                    .map(|fill| Part { rule: FillRule::NonZero, ..Part::plain(fill.iter().map(outline).collect()) }),
            );
        }
    }
    let greys: Vec<u8> =
        raster::rasterise(&[&Drawing::new(parts)], size).iter().map(|pixel| (255.0 * (1.0 - pixel[3])) as u8).collect();
    Ok(image::save_buffer(path, &greys, size[0], size[1], image::ColorType::L8)?)
}
