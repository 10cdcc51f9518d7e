//! The image data of a PNG. The `png` crate makes the same, but spends as long on flat colour as on detail.

use super::Raster;
use kinora_base::vectorized;
use std::io;

const PAETH: u8 = 4;
/// Bytes that are filtered together, or skipped if they repeat the row above.
const RUN: usize = 64;
/// The most bytes of a pixel.
const MARGIN: usize = 8;

/// The rows, filtered and deflated.
pub fn image_data(raster: &Raster) -> io::Result<Vec<u8>> {
    let step = raster.channels * usize::from(raster.bits / 8);
    let length = raster.width as usize * step;
    let mut compressor = fdeflate::Compressor::new(Vec::with_capacity(raster.bytes.len() / 4))?;
    let (mut filtered, nothing) = (vec![PAETH; length + 1], vec![0; length]);
    let mut above = &nothing[..];
    for row in raster.bytes.chunks_exact(length) {
        vectorized!(_ => filter(row, above, step, &mut filtered[1..]));
        compressor.write_data(&filtered)?;
        above = row;
    }
    compressor.finish()
}

#[inline(always)]
fn filter(row: &[u8], above: &[u8], step: usize, filtered: &mut [u8]) {
    let mut start = MARGIN.min(row.len());
    let one = |at: usize| match at.checked_sub(step) {
        Some(left) => row[at].wrapping_sub(predict(row[left], above[at], above[left])),
        None => row[at].wrapping_sub(above[at]),
    };
    (0..start).for_each(|at| filtered[at] = one(at));
    while start + RUN <= row.len() {
        let (here, left) = (&row[start..][..RUN], &row[start - step..][..RUN]);
        let (up, corner) = (&above[start..][..RUN], &above[start - step..][..RUN]);
        let (mut run, mut change) = ([0; RUN], 0);
        for at in 0..RUN {
            change |= (here[at] ^ up[at]) | (left[at] ^ corner[at]);
        }
        if change != 0 {
            for at in 0..RUN {
                run[at] = here[at].wrapping_sub(predict(left[at], up[at], corner[at]));
            }
        }
        filtered[start..][..RUN].copy_from_slice(&run);
        // The last run overlaps the one before.
        start = if start + RUN < row.len() { (start + RUN).min(row.len() - RUN) } else { row.len() };
    }
    (start..row.len()).for_each(|at| filtered[at] = one(at));
}

/// The neighbour that is nearest to `left + up - corner`.
#[inline(always)]
fn predict(left: u8, up: u8, corner: u8) -> u8 {
    let (down, across) = (i16::from(up) - i16::from(corner), i16::from(left) - i16::from(corner));
    let (from_left, from_up, from_corner) = (down.abs(), across.abs(), (down + across).abs());
    let other = if from_up <= from_corner { up } else { corner };
    if from_left <= from_up.min(from_corner) { left } else { other }
}
