//! The compression schemes of a TIFF's strips and tiles.

use super::Tags;
use crate::{ImageError, Result, common, unpack_bits};
use hayro_ccitt::{DecodeSettings, EncodingMode};
use std::borrow::Cow;
use std::io::Read;
use tiff::tags::{CompressionMethod, Tag};
use zune_jpeg::zune_core::{bytestream::ZCursor, options::DecoderOptions};

const T4_OPTIONS: Tag = Tag::Unknown(292);
const LZMA: CompressionMethod = CompressionMethod::Unknown(34925);

/// A compression scheme, with the tags that it needs.
pub struct Codec {
    method: CompressionMethod,
    /// Whether each byte has its lowest bit first.
    reverses_bits: bool,
    /// Whether Group 3 fax rows may be coded against the row above.
    is_two_dimensional: bool,
    jpeg_tables: Vec<u8>,
}

/// The extent of a decompressed strip or tile, without any rows below the image.
#[derive(Clone, Copy)]
pub struct Extent {
    pub width: usize,
    pub rows: usize,
    /// The length in bytes.
    pub len: usize,
}

impl Codec {
    pub fn read(tags: &mut Tags) -> Self {
        Self {
            method: CompressionMethod::from_u16_exhaustive(tags.number(Tag::Compression).unwrap_or(1) as u16),
            reverses_bits: tags.number(Tag::FillOrder) == Some(2),
            is_two_dimensional: tags.number(T4_OPTIONS).is_some_and(|options| options & 1 == 1),
            jpeg_tables: tags.0.get_tag_u8_vec(Tag::JPEGTables).unwrap_or_default(),
        }
    }

    /// JPEG undoes the subsampling of chroma itself, and always uses the full range of levels.
    pub fn is_jpeg(&self) -> bool {
        self.method == CompressionMethod::ModernJPEG
    }

    /// Whether the predictor tag applies.
    pub fn takes_predictor(&self) -> bool {
        use CompressionMethod::*;
        matches!(self.method, LZW | Deflate | OldDeflate | ZSTD | LZMA)
    }

    /// Returns about `extent.len` bytes, or fewer if the data is cut short.
    pub fn decompress(&self, packed: &[u8], extent: Extent) -> Result<Vec<u8>> {
        use CompressionMethod as Method;
        let packed: Cow<[u8]> = match self.reverses_bits && !self.is_jpeg() {
            true => packed.iter().map(|byte| byte.reverse_bits()).collect(),
            false => packed.into(),
        };
        let (packed, len) = (&*packed, extent.len);
        match self.method {
            Method::None => Ok(packed[..len.min(packed.len())].to_vec()),
            Method::PackBits => Ok(unpack_bits(packed, len)),
            Method::LZW => lzw(packed, len),
            Method::Deflate | Method::OldDeflate => match fdeflate::decompress_to_vec_bounded(packed, len) {
                Ok(bytes) | Err(fdeflate::BoundedDecompressionError::OutputTooLarge { partial_output: bytes }) => {
                    Ok(bytes)
                }
                Err(_) => Err(ImageError::malformed("its deflated data is damaged")),
            },
            Method::ZSTD => read(ruzstd::decoding::StreamingDecoder::new(packed).map_err(ImageError::malformed)?, len),
            LZMA => read(lzma_rust2::XzReader::new(packed, false), len),
            Method::Huffman => fax(packed, extent, EncodingMode::Group3_1D, true),
            Method::Fax3 if self.is_two_dimensional => fax(packed, extent, EncodingMode::Group3_2D, false),
            Method::Fax3 => fax(packed, extent, EncodingMode::Group3_1D, false),
            Method::Fax4 => fax(packed, extent, EncodingMode::Group4, false),
            Method::ModernJPEG => self.jpeg(packed, extent),
            Method::WebP => webp(packed, extent),
            other => Err(ImageError::malformed(format!(
                "its compression, number {}, is not supported: save it with LZW or Deflate",
                other.to_u16()
            ))),
        }
    }

    /// The components come back as they are stored, since the file's tags say what they mean.
    fn jpeg(&self, packed: &[u8], extent: Extent) -> Result<Vec<u8>> {
        // The shared tables are a JPEG stream of their own. Its end marker and the data's start marker are left out.
        let stream = match (self.jpeg_tables.split_last_chunk::<2>(), packed.get(2..)) {
            (Some((tables, _)), Some(data)) => [tables, data].concat(),
            _ => packed.to_vec(),
        };
        let options = DecoderOptions::default().set_max_width(extent.width).set_max_height(u16::MAX.into());
        let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(stream), options);
        decoder.decode_headers().map_err(ImageError::malformed)?;
        if let Some(stored) = decoder.input_colorspace() {
            decoder.set_options(options.jpeg_set_out_colorspace(stored));
        }
        decoder.decode().map_err(ImageError::malformed)
    }
}

fn read(reader: impl Read, len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(len as u64).read_to_end(&mut bytes).map_err(ImageError::malformed)?;
    Ok(bytes)
}

fn lzw(mut packed: &[u8], len: usize) -> Result<Vec<u8>> {
    let settings = weezl::decode::Configuration::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
    let (mut decoder, mut bytes, mut filled) = (settings.with_yield_on_full_buffer(true).build(), vec![0; len], 0);
    while filled < len {
        let step = decoder.decode_bytes(packed, &mut bytes[filled..]);
        (packed, filled) = (&packed[step.consumed_in..], filled + step.consumed_out);
        if !matches!(step.status.map_err(ImageError::malformed)?, weezl::LzwStatus::Ok) {
            break;
        }
    }
    bytes.truncate(filled);
    Ok(bytes)
}

/// WebP leaves out an alpha channel that is opaque throughout, so that is put back.
fn webp(packed: &[u8], extent: Extent) -> Result<Vec<u8>> {
    const MAX_ROWS: u64 = 1 << 14;
    let image = common::webp(packed, extent.width as u64 * MAX_ROWS)?;
    Ok(match (image.channels, extent.len / (extent.width * extent.rows)) {
        (3, 4) => image.samples.bytes().chunks(3).flat_map(|rgb| [rgb[0], rgb[1], rgb[2], u8::MAX]).collect(),
        _ => image.samples.bytes().to_vec(),
    })
}

/// Rows of one bit to a pixel, in which the runs that fax calls black are ones.
struct Bilevel {
    width: usize,
    bytes: Vec<u8>,
}

impl hayro_ccitt::Decoder for Bilevel {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.bytes.len();
        self.bytes.resize(start + self.width.div_ceil(8), 0);
        for run in changes.chunks(2) {
            let end = run.get(1).map_or(self.width, |&end| self.width.min(end as usize));
            (run[0] as usize..end).for_each(|x| self.bytes[start + x / 8] |= 0x80 >> (x % 8));
        }
    }
}

fn fax(packed: &[u8], extent: Extent, encoding: EncodingMode, rows_are_byte_aligned: bool) -> Result<Vec<u8>> {
    let settings = DecodeSettings {
        columns: extent.width as u32,
        rows: extent.rows as u32,
        end_of_block: true,
        end_of_line: false,
        rows_are_byte_aligned,
        encoding,
        strict: false,
        cancel: None,
    };
    let mut rows = Bilevel { width: extent.width, bytes: Vec::new() };
    match hayro_ccitt::decode(packed, &mut rows, &settings) {
        Err(cause) if rows.bytes.len() < extent.len => Err(ImageError::malformed(cause)),
        _ => Ok(rows.bytes),
    }
}
