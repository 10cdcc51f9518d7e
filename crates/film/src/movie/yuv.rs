//! RGB to the planes that video encoders take, several times as fast as ffmpeg does it.

use crate::Raster;
use kinora_base::vectorized;
use rayon::prelude::*;

/// The shares of red and of blue in luma.
pub type Matrix = [f64; 2];
pub const BT_709: Matrix = [0.2126, 0.0722];
pub const BT_601: Matrix = [0.299, 0.114];

/// The fractional bits of the weights.
const BITS: u32 = 16;
/// Pixels of a row that are converted together, or copied if they repeat those before.
const RUN: usize = 64;

/// The fixed-point weights of red, green and blue in each of Y, Cb and Cr.
struct Weights([[i32; 3]; 3]);

/// The luma and chroma of two rows of a run.
struct Planes {
    luma: [[u8; RUN]; 2],
    chroma: [[u8; RUN / 2]; 2],
}

impl Weights {
    fn new([red, blue]: Matrix) -> Self {
        // Green takes up the rounding, so that greys have no colour and white is exact.
        let row = |red: f64, blue: f64, sum: f64, range: f64| {
            let [red, blue, sum] = [red, blue, sum].map(|share| (share * range / 255.0 * f64::from(1 << BITS)).round());
            [red, sum - red - blue, blue].map(|weight| weight as i32)
        };
        Self([
            row(red, blue, 1.0, 219.0),
            row(-0.5 * red / (1.0 - blue), 0.5, 0.0, 224.0),
            row(0.5, -0.5 * blue / (1.0 - red), 0.0, 224.0),
        ])
    }

    #[inline(always)]
    fn convert(&self, rows: [&[[u8; 3]; RUN]; 2], planes: &mut Planes) {
        let weigh = |[red, green, blue]: [i32; 3], [r, g, b]: [i32; 3]| red * r + green * g + blue * b;
        let mut sums = [[0; RUN]; 3];
        for (row, luma) in rows.into_iter().zip(&mut planes.luma) {
            for x in 0..RUN {
                let rgb = [i32::from(row[x][0]), i32::from(row[x][1]), i32::from(row[x][2])];
                luma[x] = ((weigh(self.0[0], rgb) + (33 << (BITS - 1))) >> BITS) as u8;
                (sums[0][x], sums[1][x], sums[2][x]) = (sums[0][x] + rgb[0], sums[1][x] + rgb[1], sums[2][x] + rgb[2]);
            }
        }
        for x in 0..RUN / 2 {
            let pair = |channel: usize| sums[channel][2 * x] + sums[channel][2 * x + 1];
            let rgb = [pair(0), pair(1), pair(2)];
            planes.chroma[0][x] = ((weigh(self.0[1], rgb) + (257 << (BITS + 1))) >> (BITS + 2)) as u8;
            planes.chroma[1][x] = ((weigh(self.0[2], rgb) + (257 << (BITS + 1))) >> (BITS + 2)) as u8;
        }
    }

    #[inline(always)]
    fn convert_rows(&self, rows: [&[[u8; 3]]; 2], mut luma: [&mut [u8]; 2], mut chroma: [&mut [u8]; 2]) {
        let mut planes = Planes { luma: [[0; RUN]; 2], chroma: [[0; RUN / 2]; 2] };
        let ((upper, upper_rest), (lower, lower_rest)) = (rows[0].as_chunks::<RUN>(), rows[1].as_chunks::<RUN>());
        for run in 0..upper.len() {
            if run == 0 || differ(&upper[run], &upper[run - 1]) || differ(&lower[run], &lower[run - 1]) {
                self.convert([&upper[run], &lower[run]], &mut planes);
            }
            planes.store(run * RUN, RUN, &mut luma, &mut chroma);
        }
        if !upper_rest.is_empty() {
            let padded = |rest: &[[u8; 3]]| std::array::from_fn(|x| rest[x.min(rest.len() - 1)]);
            self.convert([&padded(upper_rest), &padded(lower_rest)], &mut planes);
            planes.store(upper.len() * RUN, upper_rest.len().next_multiple_of(2), &mut luma, &mut chroma);
        }
    }
}

/// Compares two runs in SIMD lanes. `!=` would be a call to the C library.
#[inline(always)]
fn differ(a: &[[u8; 3]; RUN], b: &[[u8; 3]; RUN]) -> bool {
    a.as_flattened().iter().zip(b.as_flattened()).fold(0, |change, (a, b)| change | (a ^ b)) != 0
}

impl Planes {
    #[inline(always)]
    fn store(&self, start: usize, width: usize, luma: &mut [&mut [u8]; 2], chroma: &mut [&mut [u8]; 2]) {
        for plane in 0..2 {
            luma[plane][start..][..width].copy_from_slice(&self.luma[plane][..width]);
            chroma[plane][start / 2..][..width / 2].copy_from_slice(&self.chroma[plane][..width / 2]);
        }
    }
}

/// Makes `frame` the `yuv420p` of 8-bit RGB, in limited range. An odd side repeats its edge.
pub fn convert(raster: &Raster, matrix: Matrix, frame: &mut Vec<u8>) {
    let (weights, pixels) = (Weights::new(matrix), raster.bytes.as_chunks::<3>().0);
    let [width, height] = [raster.width, raster.height].map(|side| side as usize);
    let (stride, area) = (width.next_multiple_of(2), width.next_multiple_of(2) * height.next_multiple_of(2));
    frame.resize(area + area / 2, 0);
    let (luma, chroma) = frame.split_at_mut(area);
    let (blue, red) = chroma.split_at_mut(area / 4);
    let pairs = (luma.par_chunks_mut(2 * stride), blue.par_chunks_mut(stride / 2), red.par_chunks_mut(stride / 2));
    pairs.into_par_iter().enumerate().with_min_len(32).for_each(|(pair, (luma, blue, red))| {
        let rows = [2 * pair, (2 * pair + 1).min(height - 1)].map(|row| &pixels[row * width..][..width]);
        let (upper, lower) = luma.split_at_mut(stride);
        vectorized!(_ => weights.convert_rows(rows, [upper, lower], [blue, red]));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(width: u32, height: u32, bytes: Vec<u8>, matrix: Matrix) -> Vec<u8> {
        let mut frame = Vec::new();
        convert(&Raster { width, height, channels: 3, bits: 8, bytes }, matrix, &mut frame);
        frame
    }

    #[test]
    fn primaries_have_the_codes_of_the_standards() {
        let codes = |rgb: [u8; 3], matrix| converted(1, 1, rgb.into(), matrix)[3..].to_vec();
        assert_eq!([codes([0; 3], BT_709), codes([255; 3], BT_709)], [[16, 128, 128], [235, 128, 128]]);
        assert_eq!([codes([255, 0, 0], BT_709), codes([0, 0, 255], BT_709)], [[63, 102, 240], [32, 240, 118]]);
        assert_eq!([codes([255, 0, 0], BT_601), codes([0, 255, 0], BT_601)], [[81, 90, 240], [145, 54, 34]]);
    }

    #[test]
    fn any_size_agrees_with_the_formula() {
        let mut random = fastrand::Rng::with_seed(3);
        for (width, height) in [(3, 3), (64, 2), (261, 5)] {
            let mut bytes: Vec<u8> = (0..width * height * 3).map(|_| random.u8(..)).collect();
            bytes[..width * height * 3 / 2].fill(77);
            let frame = converted(width as u32, height as u32, bytes.clone(), BT_709);
            let (stride, rows) = (width.next_multiple_of(2), height.next_multiple_of(2));
            let at = |x: usize, y: usize, channel: usize| {
                f64::from(bytes[(y.min(height - 1) * width + x.min(width - 1)) * 3 + channel]) / 255.0
            };
            let luma = |x, y| 0.2126 * at(x, y, 0) + 0.7152 * at(x, y, 1) + 0.0722 * at(x, y, 2);
            for (x, y) in (0..rows).flat_map(|y| (0..stride).map(move |x| (x, y))) {
                assert!((f64::from(frame[y * stride + x]) - 16.0 - 219.0 * luma(x, y)).abs() < 0.51);
                let square = [(x & !1, y & !1), (x | 1, y & !1), (x & !1, y | 1), (x | 1, y | 1)];
                let blue = square.iter().map(|&(x, y)| at(x, y, 2) - luma(x, y)).sum::<f64>() / 4.0 / 1.8556;
                let code = frame[stride * rows + y / 2 * stride / 2 + x / 2];
                assert!((f64::from(code) - 128.0 - 224.0 * blue).abs() < 0.51);
            }
        }
    }
}
