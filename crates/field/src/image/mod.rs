//! Pictures that scenes read, kept in the numbers of their files and converted by table as they are sampled.

mod decode;
mod map;
mod retouch;
mod texels;

pub use decode::{Decoding, FileCurve};
pub use kinora_image::{ImageError, ImageFormat};
pub use map::{ImageChannel, ImageMap, Interpolation, Projection};
pub use retouch::{Alpha, Retouch};

use crate::Colours;
use crate::columns::ROUNDER;
use kinora_base::{Column, Content, DVec2, Rgb, Rgbft, Vec3s, grey, vectorized};
use kinora_image::{Samples, check_size};
use rayon::prelude::*;

/// The pixels of an image file or of a sampled function.
#[derive(Clone, Debug, Content)]
pub struct Image {
    width: usize,
    height: usize,
    /// Grey (1), RGB (3), either with alpha (2, 4), or RGB with filter and transmit (5).
    channels: usize,
    samples: Samples,
    /// What each whole number of a colour channel stands for.
    levels: Vec<f32>,
    palette: Vec<Rgbft>,
    premultiplied: bool,
    opaque: bool,
    /// Whether `use_alpha` finds an alpha channel, though that may be opaque throughout.
    has_alpha: bool,
}

impl Image {
    /// Makes an image whose numbers are used as they are.
    fn new(width: usize, height: usize, channels: usize, samples: Samples, palette: Vec<Rgbft>) -> Self {
        let ramp = |top: u16| (0..=top).map(|code| f32::from(code) / f32::from(top)).collect();
        let levels = match samples {
            Samples::Bytes(_) => ramp(u8::MAX.into()),
            Samples::Words(_) => ramp(u16::MAX),
            Samples::Floats(_) | Samples::Indices(_) => Vec::new(),
        };
        let has_alpha = !palette.is_empty() || !matches!(channels, 1 | 3);
        let mut image =
            Self { width, height, channels, samples, levels, palette, premultiplied: false, opaque: true, has_alpha };
        image.opaque = match channels {
            1 | 3 => image.palette.iter().all(Rgbft::is_opaque),
            _ => (0..width * height).all(|at| image.texel(at).is_opaque()),
        };
        image
    }

    /// Makes the image of `function width, height { ... }` from a float function or a pattern.
    pub fn from_values(
        width: usize,
        height: usize,
        values: impl Fn(&Vec3s) -> Column<f64> + Sync,
    ) -> Result<Self, ImageError> {
        Self::sampled(width, height, 1, &|points, words| {
            let values = values(points);
            vectorized!(_ => words.iter_mut().zip(values.iter()).for_each(|(word, &value)| *word = wrapped_word(value)));
        })
    }

    /// Makes the image of `function width, height { pigment { ... } }`.
    pub fn from_colours(
        width: usize,
        height: usize,
        colours: impl Fn(&Vec3s) -> Colours + Sync,
    ) -> Result<Self, ImageError> {
        Self::sampled(width, height, 5, &|points, words| {
            for (channel, values) in colours(points).into_channels().iter().enumerate() {
                for (pixel, &value) in words.as_chunks_mut::<5>().0.iter_mut().zip(values.iter()) {
                    pixel[channel] = wrapped_word(value.into());
                }
            }
        })
    }

    /// Gives a grey image with the [`Self::heights`] of what [`Self::from_colours`] would, in a fifth of the memory.
    pub fn heights_from_colours(
        width: usize,
        height: usize,
        colours: impl Fn(&Vec3s) -> Colours + Sync,
    ) -> Result<Self, ImageError> {
        Self::sampled(width, height, 1, &|points, words| {
            let Colours { mut rgb, .. } = colours(points);
            vectorized!(_ => {
                for channel in rgb.as_mut().into_array() {
                    channel.iter_mut().for_each(|value| *value = f32::from(wrapped_word((*value).into())) / 65535.0);
                }
                for (word, ((&red, &green), &blue)) in words.iter_mut().zip(rgb.x.iter().zip(&*rgb.y).zip(&*rgb.z)) {
                    *word = height_of(Rgb::new(red, green, blue));
                }
            });
        })
    }

    /// Samples the unit square, corners included, with y = 0 at the top.
    fn sampled(
        width: usize,
        height: usize,
        channels: usize,
        fill: &(dyn Fn(&Vec3s, &mut [u16]) + Sync),
    ) -> Result<Self, ImageError> {
        const BATCH: usize = 1024;
        check_size(width, height, u32::MAX.into())?;
        let mut words = vec![0; width * height * channels];
        let span = DVec2::new(width.max(2) as f64 - 1.0, height.max(2) as f64 - 1.0);
        let across: Vec<f64> = (0..width).map(|column| column as f64 / span.x).collect();
        words.par_chunks_mut(BATCH * channels).enumerate().for_each(|(batch, words)| {
            let (mut points, mut done) = (Vec3s::zeros(words.len() / channels), 0);
            while done < points.len() {
                let (row, column) = ((batch * BATCH + done) / width, (batch * BATCH + done) % width);
                let count = (width - column).min(points.len() - done);
                points.x[done..][..count].copy_from_slice(&across[column..][..count]);
                points.y[done..][..count].fill(row as f64 / span.y);
                done += count;
            }
            fill(&points, words);
        });
        Ok(Self::new(width, height, channels, Samples::Words(words), Vec::new()))
    }

    /// Returns the number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Returns the number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Returns a pixel, or beyond the edges the nearest one. Row 0 is the top.
    pub fn pixel(&self, column: usize, row: usize) -> Rgbft {
        self.texel(row.min(self.height - 1) * self.width + column.min(self.width - 1))
    }

    #[inline(always)]
    fn texel(&self, at: usize) -> Rgbft {
        let mut sum = [Rgbft::BLACK];
        self.add_texels(&self.palette, &[at as u32], &[1.0], &mut sum);
        sum[0]
    }

    /// Adds a weighted pixel to each sum. Each kind of sample gets a loop of its own.
    #[inline(always)]
    fn add_texels(&self, palette: &[Rgbft], pixels: &[u32], weights: &[f32], sums: &mut [Rgbft]) {
        #[inline(always)]
        fn assemble<T: Copy>(samples: &[T], level: impl Fn(T) -> f32, share: impl Fn(T) -> f32) -> Rgbft {
            let (colour, filter, transmit) = match *samples {
                [red, green, blue] => ([red, green, blue], 0.0, 0.0),
                [red, green, blue, alpha] => ([red, green, blue], 0.0, 1.0 - share(alpha)),
                [red, green, blue, filter, transmit] => ([red, green, blue], share(filter), share(transmit)),
                [grey, alpha] => ([grey; 3], 0.0, 1.0 - share(alpha)),
                _ => ([samples[0]; 3], 0.0, 0.0),
            };
            Rgbft { rgb: Rgb::new(level(colour[0]), level(colour[1]), level(colour[2])), filter, transmit }
        }
        #[inline(always)]
        fn add(pixels: &[u32], weights: &[f32], sums: &mut [Rgbft], texel: impl Fn(usize) -> Rgbft) {
            for ((sum, &pixel), &weight) in sums.iter_mut().zip(pixels).zip(weights) {
                let texel = texel(pixel as usize);
                sum.rgb += texel.rgb * weight;
                sum.filter += texel.filter * weight;
                sum.transmit += texel.transmit * weight;
            }
        }
        let span = |at: usize| at * self.channels..(at + 1) * self.channels;
        let byte_level = |code: u8| self.levels[usize::from(code)];
        match &self.samples {
            Samples::Bytes(bytes) if self.channels == 3 => {
                let triples = bytes.as_chunks::<3>().0;
                add(pixels, weights, sums, |at| assemble(&triples[at], byte_level, f32::from));
            }
            Samples::Bytes(bytes) => {
                add(pixels, weights, sums, |at| assemble(&bytes[span(at)], byte_level, |code| f32::from(code) / 255.0));
            }
            Samples::Words(words) => add(pixels, weights, sums, |at| {
                assemble(&words[span(at)], |code| self.levels[usize::from(code)], |code| f32::from(code) / 65535.0)
            }),
            Samples::Floats(floats) => {
                add(pixels, weights, sums, |at| assemble(&floats[span(at)], |value| value, |value| value));
            }
            Samples::Indices(indices) => add(pixels, weights, sums, |at| palette[usize::from(indices[at])]),
        }
    }

    fn indices(&self) -> Option<&[u8]> {
        if let Samples::Indices(indices) = &self.samples { Some(indices) } else { None }
    }

    /// Returns the samples of a height field, row by row from the top.
    pub fn heights(&self) -> Vec<u16> {
        let colours = (0..self.width * self.height).map(|at| self.texel(at).rgb);
        let nearest = |level: f32| (level * 65535.0 + 0.5) as u16;
        match &self.samples {
            Samples::Indices(indices) => indices.iter().map(|&index| 256 * u16::from(index)).collect(),
            Samples::Words(words) if self.channels == 1 => {
                let heights: Vec<u16> = self.levels.iter().map(|&level| nearest(level)).collect();
                words.par_iter().with_min_len(1 << 16).map(|&code| heights[usize::from(code)]).collect()
            }
            _ if self.channels < 3 => colours.map(|colour| nearest(colour.x)).collect(),
            // Red is the high byte and green the low one.
            Samples::Bytes(_) => colours
                .map(|colour| u16::from_be_bytes([colour.x, colour.y].map(|part| (part * 255.0 + 0.5) as u8)))
                .collect(),
            _ => colours.map(height_of).collect(),
        }
    }
}

#[inline(always)]
fn height_of(colour: Rgb) -> u16 {
    (grey(colour) * 65535.0) as u16
}

/// Quantises a value. One that leaves 0 to 1 comes back in at the other end, which gives height fields their cliffs.
#[inline(always)]
fn wrapped_word(value: f64) -> u16 {
    let whole = (value * 65535.0).trunc();
    if whole.is_nan() { 0 } else { (whole + ROUNDER).to_bits() as u16 }
}
