//! How a TIFF lays out its samples: strips or tiles, planes, bit depths, predictors and subsampled chroma.

use super::Tags;
use super::codecs::{Codec, Extent};
use super::colour::{PALETTE, YCBCR};
use crate::{ImageError, Result, Samples, check_size, cut_short, packed_sample};
use exr::prelude::f16;
use tiff::tags::{ByteOrder, Predictor, SampleFormat, Tag};

/// Four inks and alpha. Any further samples of a pixel are skipped.
const MAX_CHANNELS: usize = 5;
/// More samples to a pixel than any picture has, which bounds the memory that a chunk takes.
const MAX_SAMPLES: usize = 64;

/// A strip or a tile is called a chunk.
pub struct Layout {
    pub size: [usize; 2],
    /// The samples of each pixel that are kept.
    pub channels: usize,
    pub bits: usize,
    pub photometric: usize,
    pub codec: Codec,
    samples_per_pixel: usize,
    format: SampleFormat,
    is_big_endian: bool,
    /// Whether each chunk holds one channel.
    is_planar: bool,
    predictor: Predictor,
    /// The pixels across and down that share one sample of chroma.
    subsampling: [usize; 2],
    chunk_size: [usize; 2],
    /// Each chunk's offset in the file, and its length.
    chunks: Vec<(usize, usize)>,
}

impl Layout {
    pub fn read(tags: &mut Tags) -> Result<Self> {
        let size = [Tag::ImageWidth, Tag::ImageLength].map(|tag| tags.number(tag).unwrap_or(0));
        let (chunk_size, [offsets, lengths]) = match [Tag::TileWidth, Tag::TileLength].map(|tag| tags.number(tag)) {
            [Some(width), Some(height)] => ([width, height], [Tag::TileOffsets, Tag::TileByteCounts]),
            _ => {
                let rows = tags.number(Tag::RowsPerStrip).map_or(size[1], |rows| rows.min(size[1]));
                ([size[0], rows], [Tag::StripOffsets, Tag::StripByteCounts])
            }
        };
        let (codec, photometric) = (Codec::read(tags), tags.number(Tag::PhotometricInterpretation).unwrap_or(1));
        let samples_per_pixel = tags.number(Tag::SamplesPerPixel).unwrap_or(1);
        let predictor = tags.number(Tag::Predictor).filter(|_| codec.takes_predictor());
        let layout = Self {
            size,
            channels: samples_per_pixel.min(MAX_CHANNELS),
            bits: tags.number(Tag::BitsPerSample).unwrap_or(1),
            photometric,
            samples_per_pixel,
            format: SampleFormat::from_u16_exhaustive(tags.number(Tag::SampleFormat).unwrap_or(1) as u16),
            is_big_endian: tags.0.byte_order() == ByteOrder::BigEndian,
            is_planar: tags.number(Tag::PlanarConfiguration) == Some(2),
            predictor: predictor.and_then(|number| Predictor::from_u16(number as u16)).unwrap_or(Predictor::None),
            subsampling: match photometric == YCBCR && !codec.is_jpeg() {
                true => tags.numbers(Tag::ChromaSubsampling).try_into().unwrap_or([2, 2]),
                false => [1, 1],
            },
            codec,
            chunk_size,
            chunks: tags.numbers(offsets).into_iter().zip(tags.numbers(lengths)).collect(),
        };
        let has_usual_depth = match layout.format {
            SampleFormat::IEEEFP => matches!(layout.bits, 16 | 24 | 32 | 64),
            _ => matches!(layout.bits, 1..=32 | 64),
        };
        let has_usual_chroma = layout.subsampling == [1, 1]
            || (layout.bits, samples_per_pixel, layout.is_planar) == (8, 3, false)
                && layout.subsampling.iter().all(|step| matches!(step, 1 | 2 | 4));
        if has_usual_depth && has_usual_chroma && (1..=MAX_SAMPLES).contains(&samples_per_pixel) {
            return Ok(layout);
        }
        let bits = layout.bits;
        Err(ImageError::malformed(format!("its layout of {samples_per_pixel} samples of {bits} bits is not supported")))
    }

    /// Reads every chunk. Whole numbers are scaled to fill 8 or 16 bits, unless they are a palette's indices.
    /// Signed ones are read as unsigned, as POV-Ray and ImageMagick read them.
    pub fn samples(&self, file: &[u8], most: u64) -> Result<Samples> {
        // A small image may have tiles that are larger than itself.
        check_size(self.chunk_size[0], self.chunk_size[1], most.max(1 << 20))?;
        let bits = self.bits;
        let scaled = |stored: u64, width: usize| match stored {
            level if self.photometric == PALETTE || bits == width => level,
            level if bits > width => level >> (bits - width),
            level => (level * ((1 << width) - 1) + (1 << (bits - 1)) - 1) / ((1 << bits) - 1),
        };
        Ok(match (self.format, bits) {
            (SampleFormat::IEEEFP, _) => Samples::Floats(self.assemble(file, |stored| float(stored, bits))?),
            (_, ..=8) => Samples::Bytes(self.assemble(file, |stored| scaled(stored, 8) as u8)?),
            _ => Samples::Words(self.assemble(file, |stored| scaled(stored, 16) as u16)?),
        })
    }

    fn assemble<T: Copy + Default>(&self, file: &[u8], convert: impl Fn(u64) -> T) -> Result<Vec<T>> {
        let ([width, height], [chunk_width, chunk_height]) = (self.size, self.chunk_size);
        let (planes, per_pixel) = if self.is_planar { (self.channels, 1) } else { (1, self.samples_per_pixel) };
        let row_len = (chunk_width * per_pixel * self.bits).div_ceil(8);
        let corners = (0..height).step_by(chunk_height);
        let corners = corners.flat_map(|top| (0..width).step_by(chunk_width).map(move |left| (left, top)));
        let (mut image, mut chunks) = (vec![T::default(); width * height * self.channels], self.chunks.iter());
        let mut stored = Vec::new();
        for (plane, (left, top)) in (0..planes).flat_map(|plane| corners.clone().map(move |corner| (plane, corner))) {
            let &(offset, len) = chunks.next().ok_or_else(cut_short)?;
            let packed = file.get(offset..).map(|rest| &rest[..len.min(rest.len())]).ok_or_else(cut_short)?;
            let (columns, rows) = (chunk_width.min(width - left), chunk_height.min(height - top));
            let mut data = self.decompress(packed, Extent { width: chunk_width, rows, len: row_len * rows })?;
            for (y, row) in (top..).zip(data.get_mut(..rows * row_len).ok_or_else(cut_short)?.chunks_mut(row_len)) {
                stored.resize(columns * per_pixel, 0);
                self.unpack_row(row, per_pixel, &mut stored);
                let pixels = image[(y * width + left) * self.channels..].chunks_mut(self.channels);
                for (pixel, stored) in pixels.zip(stored.chunks(per_pixel)) {
                    pixel[plane..].iter_mut().zip(stored).for_each(|(sample, &stored)| *sample = convert(stored));
                }
            }
        }
        Ok(image)
    }

    /// Subsampled pixels are stored in blocks: all of a block's luma, then its Cb and its Cr. These are spread out.
    fn decompress(&self, packed: &[u8], extent: Extent) -> Result<Vec<u8>> {
        let [across, down] = self.subsampling;
        if across * down == 1 {
            return self.codec.decompress(packed, extent);
        }
        let (block_len, blocks_across) = (across * down + 2, extent.width.div_ceil(across));
        let len = block_len * blocks_across * extent.rows.div_ceil(down);
        let data = self.codec.decompress(packed, Extent { len, ..extent })?;
        let pixels = (0..extent.rows).flat_map(|y| (0..extent.width).map(move |x| (x, y))).map_while(|(x, y)| {
            let block = data.get((y / down * blocks_across + x / across) * block_len..)?.get(..block_len)?;
            Some([block[y % down * across + x % across], block[block_len - 2], block[block_len - 1]])
        });
        Ok(pixels.flatten().collect())
    }

    /// Fills `samples` with the first numbers of a row, and undoes the predictor.
    fn unpack_row(&self, row: &mut [u8], per_pixel: usize, samples: &mut [u64]) {
        let (len, append) = (self.bits / 8, |number: u64, byte: &u8| number << 8 | u64::from(*byte));
        if self.predictor == Predictor::FloatingPoint && self.bits.is_multiple_of(8) {
            // The row holds differences of bytes, with the highest bytes of all samples first.
            (per_pixel..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - per_pixel]));
            for (index, sample) in samples.iter_mut().enumerate() {
                *sample = row[index..].iter().step_by(row.len() / len).fold(0, append);
            }
        } else if self.bits == 8 {
            samples.iter_mut().zip(row).for_each(|(sample, byte)| *sample = (*byte).into());
        } else if self.bits.is_multiple_of(8) {
            for (sample, bytes) in samples.iter_mut().zip(row.chunks(len)) {
                *sample = if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
            }
        } else {
            for (index, sample) in samples.iter_mut().enumerate() {
                *sample = packed_sample(row, index, self.bits).into();
            }
        }
        if self.predictor == Predictor::Horizontal {
            let mask = u64::MAX >> (64 - self.bits);
            (per_pixel..samples.len())
                .for_each(|at| samples[at] = samples[at].wrapping_add(samples[at - per_pixel]) & mask);
        }
    }
}

fn float(stored: u64, bits: usize) -> f32 {
    match bits {
        16 => f16::from_bits(stored as u16).to_f32(),
        // Photoshop's short float has a sign, 7 bits of exponent with a bias of 63, and 16 bits of mantissa.
        24 => match (stored as u32 >> 23, stored as u32 & 0x7f_ffff) {
            (_, 0) => 0.0,
            (sign, magnitude) => f32::from_bits(sign << 31 | (magnitude + ((127 - 63) << 16)) << 7),
        },
        32 => f32::from_bits(stored as u32),
        _ => f64::from_bits(stored) as f32,
    }
}
