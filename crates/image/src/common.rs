//! The formats that their libraries decode without help: PNG, GIF, WebP, JPEG and PNM.

use crate::decoded::{Canvas, palette};
use crate::{Decoded, ImageError, Result, Samples, check_size, packed_sample};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader};
use kinora_base::Gamma;
use std::io::Cursor;

/// Decodes with the `image` crate, which resolves palettes to colours.
pub fn true_colour(bytes: &[u8], format: image::ImageFormat, most: u64) -> Result<Decoded> {
    use DynamicImage::*;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = limits.max_alloc.max(Some(most.saturating_mul(4)));
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(ImageError::malformed)?;
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    check_size(width, height, most)?;
    let channels = decoder.color_type().channel_count().into();
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let samples = match DynamicImage::from_decoder(decoder).map_err(ImageError::malformed)? {
        ImageLuma16(pixels) => Samples::Words(pixels.into_raw()),
        ImageLumaA16(pixels) => Samples::Words(pixels.into_raw()),
        ImageRgb16(pixels) => Samples::Words(pixels.into_raw()),
        ImageRgba16(pixels) => Samples::Words(pixels.into_raw()),
        ImageRgb32F(pixels) => Samples::Floats(pixels.into_raw()),
        ImageRgba32F(pixels) => Samples::Floats(pixels.into_raw()),
        bytes => Samples::Bytes(bytes.into_bytes()),
    };
    Ok(Decoded { orientation, ..Decoded::new(width, height, channels, samples) })
}

fn exif_orientation(exif: Option<&[u8]>) -> Orientation {
    // Some programs keep the prefix that the block has in a JPEG.
    let block = exif.map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif));
    block.and_then(Orientation::from_exif_chunk).unwrap_or(Orientation::NoTransforms)
}

pub fn png(bytes: &[u8], most: u64) -> Result<Decoded> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    let header = decoder.read_header_info().map_err(ImageError::malformed)?;
    let (width, height) = (header.width as usize, header.height as usize);
    check_size(width, height, most)?;
    let has_palette = header.color_type == png::ColorType::Indexed;
    if !has_palette {
        decoder.set_transformations(png::Transformations::EXPAND);
    }
    let mut reader = decoder.read_info().map_err(ImageError::malformed)?;
    let mut data = vec![0; reader.output_buffer_size().ok_or(ImageError::TooLarge { width, height, most })?];
    let frame = reader.next_frame(&mut data).map_err(ImageError::malformed)?;
    if (frame.width as usize, frame.height as usize) != (width, height) {
        return Err(ImageError::malformed("its first frame does not fill it"));
    }
    let info = reader.info();
    let image = if has_palette {
        let indices = (data.chunks(frame.line_size))
            .flat_map(|row| (0..width).map(move |column| packed_sample(row, column, frame.bit_depth as usize) as u8));
        let mut palette = palette(info.palette.as_deref().unwrap_or_default());
        for (colour, &alpha) in palette.iter_mut().zip(info.trns.as_deref().unwrap_or_default()) {
            colour.transmit = 1.0 - f32::from(alpha) / 255.0;
        }
        Decoded::indexed(width, height, indices.collect(), palette)
    } else {
        let samples = match frame.bit_depth {
            png::BitDepth::Sixteen => {
                Samples::Words(data.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect())
            }
            _ => Samples::Bytes(data),
        };
        Decoded::new(width, height, frame.color_type.samples(), samples)
    };
    let power = info.gama_chunk.map(png::ScaledFloat::into_value).filter(|&encoding| encoding > 0.0);
    let declared_curve = info.srgb.map(|_| Gamma::Srgb).or(power.map(|encoding| Gamma::power(1.0 / encoding)));
    Ok(Decoded { declared_curve, orientation: exif_orientation(info.exif_metadata.as_deref()), ..image })
}

pub fn gif(bytes: &[u8], most: u64) -> Result<Decoded> {
    let mut decoder = gif::Decoder::new(bytes).map_err(ImageError::malformed)?;
    let size = [decoder.width(), decoder.height()].map(usize::from);
    let frame = decoder.next_frame_info().map_err(ImageError::malformed)?;
    let frame = frame.ok_or_else(|| ImageError::malformed("it holds no picture"))?;
    let (width, height, transparent) = (frame.width.into(), frame.height.into(), frame.transparent);
    let canvas = Some(Canvas { size, origin: [frame.left, frame.top].map(i64::from) });
    check_size(width, height, most)?;
    let mut colours = palette(decoder.palette().map_err(ImageError::malformed)?);
    if let Some(colour) = transparent.and_then(|index| colours.get_mut(usize::from(index))) {
        colour.transmit = 1.0;
    }
    let mut indices = vec![0; width * height];
    decoder.read_into_buffer(&mut indices).map_err(ImageError::malformed)?;
    Ok(Decoded { canvas, ..Decoded::indexed(width, height, indices, colours) })
}

/// A POT file is a GIF whose left half holds high bytes and whose right half holds low ones.
pub fn pot(bytes: &[u8], most: u64) -> Result<Decoded> {
    let halves = gif(bytes, most)?;
    let (width, height) = (halves.width / 2, halves.height);
    check_size(width, height, most)?;
    let words = (halves.samples.bytes().chunks(halves.width))
        .flat_map(|row| (0..width).map(move |column| u16::from_be_bytes([row[column], row[width + column]])));
    Ok(Decoded::new(width, height, 1, Samples::Words(words.collect())))
}

pub fn webp(bytes: &[u8], most: u64) -> Result<Decoded> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(ImageError::malformed)?;
    let (width, height) = decoder.dimensions();
    let (width, height, channels) = (width as usize, height as usize, 3 + usize::from(decoder.has_alpha()));
    check_size(width, height, most)?;
    let mut pixels = vec![0; width * height * channels];
    decoder.read_image(&mut pixels).map_err(ImageError::malformed)?;
    let orientation = exif_orientation(decoder.exif_metadata().ok().flatten().as_deref());
    Ok(Decoded::new(width, height, channels, Samples::Bytes(pixels)).oriented(orientation))
}
