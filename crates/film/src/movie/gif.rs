//! GIF, storing of each frame only what differs from the one before.

use super::palette::{CLEAR, Palette};
use super::rate::Rate;
use super::{Reel, changed};
use crate::still::Raster;
use gif::{DisposalMethod, Frame};
use rayon::prelude::*;
use std::collections::HashMap;
use std::io::{self, Write};

/// About how many pixels of the whole film choose its palette.
const SAMPLES: usize = 400_000;
const HUNDREDTHS: Rate = Rate::whole(100);
/// Browsers show a frame of under two hundredths for ten, so faster films lose frames and keep their length.
const FASTEST: Rate = Rate::whole(50);

/// Some colours of each frame, by its index. A colour may show in one frame alone, so none is passed over.
#[derive(Default)]
pub struct Samples(HashMap<usize, Vec<[u8; 3]>>);

pub fn write(reel: &Reel, samples: &Samples, file: &mut dyn Write) -> io::Result<()> {
    let palette = samples.palette(reel)?;
    let mut table = palette.colours.as_flattened().to_vec();
    table.resize(256 * 3, 0);
    let [width, height] = reel.size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(file, width, height, &table).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;

    let delay = |index| match reel.rate.per_second() > FASTEST.per_second() {
        true => 2 * reel.rate.ticks_of(index, FASTEST).max(usize::from(index == 0)),
        false => reel.rate.ticks_of(index, HUNDREDTHS),
    };
    let shown: Vec<usize> = (0..reel.frames.len()).filter(|&index| delay(index) > 0).collect();
    let mut last = None;
    for batch in shown.chunks(rayon::current_num_threads().min(8)) {
        let mapped = batch.par_iter().map(|&index| Ok(indices(&*reel.raster(index)?, &palette)));
        let mut mapped = mapped.collect::<io::Result<Vec<_>>>()?;
        let frames: Vec<_> = (mapped.par_iter().enumerate())
            .map(|(at, indices)| {
                let before = at.checked_sub(1).map(|before| &mapped[before]).or(last.as_ref());
                let mut frame = frame(indices, before.filter(|_| !reel.has_alpha()), width.into());
                frame.delay = delay(batch[at]).min(u16::MAX.into()) as u16;
                frame.dispose = if reel.has_alpha() { DisposalMethod::Background } else { DisposalMethod::Keep };
                frame.transparent = (reel.has_alpha() || before.is_some()).then_some(CLEAR);
                frame.make_lzw_pre_encoded();
                frame
            })
            .collect();
        frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame)).map_err(io::Error::other)?;
        last = mapped.pop();
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

fn is_clear(pixel: &[u8]) -> bool {
    pixel.get(3).is_some_and(|&alpha| alpha < 128)
}

impl Samples {
    /// Spares reading the reel's last frame back, if it is at hand.
    pub fn take_latest(&mut self, reel: &Reel) {
        let index = reel.frames.len() - 1;
        self.0.extend(reel.latest.as_ref().map(|raster| (index, sample(reel, index, raster))));
    }

    fn palette(&self, reel: &Reel) -> io::Result<Palette> {
        let of_frame = |index| match self.0.get(&index) {
            Some(colours) => Ok(colours.clone()),
            None => Ok(sample(reel, index, &*reel.raster(index)?)),
        };
        let colours = (0..reel.frames.len()).into_par_iter().map(of_frame).collect::<io::Result<Vec<_>>>()?;
        Ok(Palette::new(&colours.concat()))
    }
}

fn sample(reel: &Reel, index: usize, raster: &Raster) -> Vec<[u8; 3]> {
    let pixels = raster.bytes.chunks_exact(raster.channels);
    let stride = (pixels.len() * reel.job.frames.len() / SAMPLES) | 1;
    let pixels = pixels.skip(index % stride).step_by(stride);
    pixels.filter(|pixel| !is_clear(pixel)).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
}

fn indices(raster: &Raster, palette: &Palette) -> Vec<u8> {
    let mut indices = Vec::with_capacity(raster.bytes.len() / raster.channels);
    for (y, row) in raster.bytes.chunks_exact(raster.width as usize * raster.channels).enumerate() {
        indices.extend(row.chunks_exact(raster.channels).enumerate().map(|(x, pixel)| match is_clear(pixel) {
            true => CLEAR,
            false => palette.index([pixel[0], pixel[1], pixel[2]], x, y),
        }));
    }
    indices
}

/// The rectangle that holds all changes, with the pixels that stay as they were left clear.
fn frame(indices: &[u8], before: Option<&Vec<u8>>, width: usize) -> Frame<'static> {
    let changes: Vec<u8> = match before {
        Some(before) => indices.iter().zip(before).map(|(&now, &then)| if now == then { CLEAR } else { now }).collect(),
        None => indices.to_vec(),
    };
    let [columns, rows] = before.map_or([0..width, 0..indices.len() / width], |before| changed(indices, before, width));
    Frame {
        left: columns.start as u16,
        top: rows.start as u16,
        width: columns.len() as u16,
        height: rows.len() as u16,
        buffer: rows.flat_map(|y| &changes[y * width..][columns.clone()]).copied().collect(),
        ..Frame::default()
    }
}
