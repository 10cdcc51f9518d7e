//! Method 1: a grid of samples in each pixel that differs from its left or upper neighbour, and in that neighbour.
//!
//! POV-Ray visits pixels in reading order and compares against neighbours that it may just have refined. To get the
//! same choices in batches, the visit is rehearsed with the refined values known so far, all that it asked for is
//! traced at once, and that is repeated until it asks for nothing new.

use super::{Contrast, Perceived, jittered};
use crate::camera::{Positions, Sampler};
use crate::integrator::Radiance;
use crate::simd::*;
use crate::tile::TILE;
use crate::{Antialias, Rect};
use glam::Vec4;
use kinora_base::{DVec2, vectorized};

/// The most rays traced as one batch; more would spill from the cache.
const BATCH: usize = 2048;

/// A set of a tile's pixels, with a word for each row and a bit for each column.
type PixelMask = [u32; SIDE];

const SIDE: usize = TILE as usize;
/// The length of a row of [`Pixels::centres`].
const STRIDE: usize = SIDE + 1;

/// The pixels of a tile.
struct Pixels {
    width: usize,
    height: usize,
    /// The pixels' centres by channel and then by row. The border is the first row and the first column.
    centres: [Vec<f32>; 4],
    /// The pixels whose centres differ from the centre to the left, and those that differ from the centre above.
    edges: [PixelMask; 2],
    known: PixelMask,
    /// Each known pixel's index in `refined`, in reading order.
    indices: Vec<u16>,
    refined: Vec<(Vec4, Perceived)>,
}

/// Returns the tile's anti-aliased pixels. `radiance` holds the centres and then the border, and `values` the centres
/// in reading order.
pub(crate) fn refine(
    sampler: &mut Sampler,
    tile: Rect,
    antialias: &Antialias,
    contrast: &Contrast,
    radiance: &Radiance,
    mut values: Vec<Vec4>,
) -> Vec<Vec4> {
    if is_flat(radiance, contrast) {
        return values;
    }
    let mut pixels = Pixels::new(tile, contrast, radiance);
    let chosen = loop {
        let chosen = pixels.choose(contrast);
        let wanted = in_blocks(&std::array::from_fn(|row| chosen[row] & !pixels.known[row]), pixels.width);
        if wanted.is_empty() {
            break chosen;
        }
        for batch in wanted.chunks((BATCH / (antialias.depth * antialias.depth).max(1) as usize).max(1)) {
            let means = supersample(sampler, tile, *antialias, batch, &values);
            for ((&pixel, &mean), perceived) in batch.iter().zip(&means).zip(contrast.perceive_values(&means)) {
                pixels.indices[usize::from(pixel)] = pixels.refined.len() as u16;
                pixels.refined.push((mean, perceived));
            }
        }
        pixels.known.iter_mut().zip(chosen).for_each(|(known, chosen)| *known |= chosen);
    };
    for (row, chosen) in chosen.into_iter().enumerate() {
        for pixel in each_lane(chosen).map(|column| row * pixels.width + column) {
            values[pixel] = pixels.refined[usize::from(pixels.indices[pixel])].0;
        }
    }
    values
}

/// Returns the numbers of the marked pixels, by blocks of 4x4 so that packets are compact.
fn in_blocks(marks: &PixelMask, width: usize) -> Vec<u16> {
    let mut pixels = Vec::with_capacity(marks.iter().map(|row| row.count_ones() as usize).sum());
    for (top, rows) in (0..).step_by(4).zip(marks.chunks(4)).filter(|(_, rows)| *rows != [0; 4]) {
        for left in (0..SIDE).step_by(4) {
            let block = rows.iter().rfold(0, |block, row| block << 4 | row >> left & 15);
            pixels.extend(each_lane(block).map(|bit| ((top + bit / 4) * width + left + bit % 4) as u16));
        }
    }
    pixels
}

/// Tells whether even the extremes of the samples do not differ, as in most tiles of most pictures.
fn is_flat(radiance: &Radiance, contrast: &Contrast) -> bool {
    let ranges = [&radiance.colours.x, &radiance.colours.y, &radiance.colours.z, &radiance.transparency]
        .map(|channel| vectorized!(simd => range(simd, channel)));
    let extremes = contrast.perceive_values(&[0, 1].map(|end| Vec4::from(ranges.map(|range| range[end]))));
    !contrast.differ(extremes[0], extremes[1])
}

/// Returns the least and greatest of some finite values.
#[simd]
fn range<S: Simd>(simd: S, values: &[f32]) -> [f32; 2] {
    let (blocks, rest) = values.as_chunks();
    let (mut low, mut high) = (f32x16::splat(simd, values[0]), f32x16::splat(simd, values[0]));
    for block in blocks {
        let block = f32x16::load_array_ref(simd, block);
        (low, high) = (low.min(block), high.max(block));
    }
    rest.iter().fold([low.reduce_min(), high.reduce_max()], |[low, high], &value| [low.min(value), high.max(value)])
}

impl Pixels {
    fn new(tile: Rect, contrast: &Contrast, radiance: &Radiance) -> Self {
        let (width, height) = (tile.width as usize, tile.height as usize);
        let colours = contrast.perceive(&radiance.colours);
        let channels = [&colours.x[..], &colours.y[..], &colours.z[..], &radiance.transparency[..]];
        let mut centres = [(); 4].map(|()| vec![0.0; STRIDE * STRIDE]);
        for (centres, channel) in centres.iter_mut().zip(channels) {
            let mut slot = 0;
            tile.each_run(
                #[inline(always)]
                |row, column, length| {
                    let (target, source) = (&mut centres[(row + 1) * STRIDE + column + 1..], &channel[slot..]);
                    match length {
                        4 => target[..4].copy_from_slice(&source[..4]),
                        _ => target[..length].copy_from_slice(&source[..length]),
                    }
                    slot += length;
                },
            );
            centres[1..=width].copy_from_slice(&channel[slot..slot + width]);
            for (centre, &left) in centres[STRIDE..].iter_mut().step_by(STRIDE).zip(&channel[slot + width..]) {
                *centre = left;
            }
        }
        let mut edges = vectorized!(simd => edges(simd, &centres, contrast));
        edges.as_flattened_mut().iter_mut().for_each(|row| *row &= u32::MAX >> (SIDE - width));
        Self { width, height, centres, edges, known: [0; SIDE], indices: vec![0; width * height], refined: Vec::new() }
    }

    /// Marks the pixels to refine.
    fn choose(&self, contrast: &Contrast) -> PixelMask {
        let (mut chosen, [from_left, from_above]) = ([0; SIDE], &self.edges);
        if self.refined.is_empty() {
            let below = |row: usize| if row + 1 < self.height { from_above[row + 1] } else { 0 };
            (0..self.height)
                .for_each(|row| chosen[row] = from_left[row] | from_left[row] >> 1 | from_above[row] | below(row));
            return chosen;
        }
        // These are the pixels of the row before that had been refined when the visit left it.
        let mut above = 0;
        for row in 0..self.height {
            // Only beside an edge or a refined pixel is there anything to decide.
            let (mut doubtful, mut here) = (from_left[row] | from_above[row] | above, 0u32);
            while doubtful != 0 {
                let column = doubtful.trailing_zeros() as usize;
                let (bit, centre) = (1 << column, self.centre(row + 1, column + 1));
                let left = if here & bit >> 1 != 0 { self.best(row, column - 1) } else { self.centre(row + 1, column) };
                let upper = if above & bit != 0 { self.best(row - 1, column) } else { self.centre(row, column + 1) };
                let (from_left, from_above) = (contrast.differ(left, centre), contrast.differ(upper, centre));
                doubtful &= !bit;
                if from_left | from_above {
                    here |= bit | if from_left { bit >> 1 } else { 0 };
                    doubtful |= if column + 1 < self.width { bit << 1 } else { 0 };
                }
                if from_above && row > 0 {
                    chosen[row - 1] |= bit;
                }
            }
            (chosen[row], above) = (here, here);
        }
        chosen
    }

    /// Returns the centre of a pixel. The border is row and column 0.
    #[inline(always)]
    fn centre(&self, row: usize, column: usize) -> Perceived {
        Perceived(self.centres.each_ref().map(|channel| channel[row * STRIDE + column]).into())
    }

    /// Returns a pixel's refined value if that is known yet, and otherwise its centre.
    #[inline(always)]
    fn best(&self, row: usize, column: usize) -> Perceived {
        match self.known[row] >> column & 1 {
            0 => self.centre(row + 1, column + 1),
            _ => self.refined[usize::from(self.indices[row * self.width + column])].1,
        }
    }
}

/// Applies [`Contrast::differ`] to every centre and its left and upper neighbours.
#[simd]
fn edges<S: Simd>(simd: S, centres: &[Vec<f32>; 4], contrast: &Contrast) -> [PixelMask; 2] {
    let mut edges = [[0; SIDE]; 2];
    for (edges, back) in edges.iter_mut().zip([1, STRIDE]) {
        for (row, column) in (0..SIDE).flat_map(|row| [(row, 0), (row, 16)]) {
            let (at, mut gaps) = ((row + 1) * STRIDE + column + 1, [f32x16::splat(simd, 0.0); 4]);
            for (gap, channel) in gaps.iter_mut().zip(centres) {
                let (own, other) = (&channel[at..][..16], &channel[at - back..][..16]);
                *gap = (f32x16::from_slice(simd, own) - f32x16::from_slice(simd, other)).abs();
            }
            edges[row] |=
                (((gaps[0] + gaps[1]) + (gaps[2] + gaps[3])).simd_ge(contrast.threshold).to_bitmask() as u32) << column;
        }
    }
    edges
}

/// Returns the mean of each pixel's centre and grid.
fn supersample(sampler: &mut Sampler, tile: Rect, settings: Antialias, pixels: &[u16], centres: &[Vec4]) -> Vec<Vec4> {
    let side = settings.depth.max(1);
    let jitter = f64::from(settings.jitter) / f64::from(side);
    let cells = (0..side * side).map(|cell| DVec2::new((cell % side).into(), (cell / side).into()));
    // Without jitter, the middle of an odd grid is the centre, which is known.
    let offsets: Vec<DVec2> = (cells.map(|cell| (cell + 0.5) / f64::from(side)))
        .filter(|&offset| jitter > 0.0 || offset != DVec2::splat(0.5))
        .collect();
    let mut positions = Positions::zeros(pixels.len() * offsets.len());
    let mut slots = positions.x.iter_mut().zip(positions.y.iter_mut());
    for pixel in pixels.iter().map(|&pixel| u32::from(pixel)) {
        let corner = tile.corner() + DVec2::new((pixel % tile.width).into(), (pixel / tile.width).into());
        for (&offset, (x, y)) in offsets.iter().zip(&mut slots) {
            (*x, *y) = jittered(corner + offset, jitter).into();
        }
    }
    let radiance = sampler(&positions);
    let count = (side * side + 1) as f32;
    let mean = |(index, &pixel): (usize, &u16)| {
        let known = centres[usize::from(pixel)] * (count - offsets.len() as f32);
        (index * offsets.len()..(index + 1) * offsets.len()).fold(known, |sum, slot| sum + radiance.value(slot)) / count
    };
    pixels.iter().enumerate().map(mean).collect()
}
