//! Animated PNG: every colour and level of alpha as rendered. Of each frame, only the rectangle that changed is stored.

use super::{FinishedFrames, changed};
use crate::still::{Raster, image_data, png_encoder};
use kinora_base::Gamma;
use png::chunk;
use rayon::prelude::*;
use std::io::{self, Write};

/// The `png` crate encodes frames only one after another, so it is handed finished chunks.
pub fn write(finished: &FinishedFrames, file: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png_encoder(&*finished.raster(0)?, Gamma::Srgb, file);
    encoder.set_animated(finished.frames.len() as u32, 0)?;
    let (mut writer, mut last, mut sequence) = (encoder.write_header()?, None, 0_u32..);
    let mut next_number = || sequence.next().unwrap_or_default().to_be_bytes();
    let all: Vec<usize> = (0..finished.frames.len()).collect();
    for batch in all.chunks(rayon::current_num_threads().min(8)) {
        let mut rasters = batch.par_iter().map(|&index| finished.raster(index)).collect::<io::Result<Vec<_>>>()?;
        let frames = rasters.par_iter().enumerate().map(|(at, raster)| {
            let before = at.checked_sub(1).map(|before| &*rasters[before]).or(last.as_deref());
            frame(raster, before)
        });
        for (&index, (place, data)) in batch.iter().zip(frames.collect::<io::Result<Vec<_>>>()?) {
            let (place, delay) = (place.map(u32::to_be_bytes), finished.rate.short_delay().map(u16::to_be_bytes));
            // The two zeros say that the frame stays, and replaces what is under it.
            writer.write_chunk(
                chunk::fcTL,
                &[&next_number(), place.as_flattened(), delay.as_flattened(), &[0, 0]].concat(),
            )?;
            for piece in data.chunks(i32::MAX as usize - 4) {
                match index {
                    0 => writer.write_chunk(chunk::IDAT, piece)?,
                    _ => writer.write_chunk(chunk::fdAT, &[&next_number(), piece].concat())?,
                }
            }
        }
        last = rasters.pop();
    }
    Ok(writer.finish()?)
}

/// Returns the width, height, left and top of the rectangle that has changed, and its image data.
fn frame(raster: &Raster, before: Option<&Raster>) -> io::Result<([u32; 4], Vec<u8>)> {
    let &Raster { width, height, channels, ref bytes, .. } = raster;
    let Some(before) = before else { return Ok(([width, height, 0, 0], image_data(raster)?)) };
    let stride = width as usize * channels;
    let [columns, rows] = changed(bytes, &before.bytes, stride);
    let (left, right, top) = (columns.start / channels, columns.end.div_ceil(channels), rows.start);
    let lines: Vec<_> = rows.map(|y| &bytes[y * stride..][left * channels..right * channels]).collect();
    let part = Raster { width: (right - left) as u32, height: lines.len() as u32, bytes: lines.concat(), ..*raster };
    Ok(([part.width, part.height, left as u32, top as u32], image_data(&part)?))
}
