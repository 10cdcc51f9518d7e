//! The images that a file embeds or links to.

use super::bulk;
use super::simplify::{Simplifier, simplified};
use super::xml::{at, decoded, with_document};
use crate::sources::{SourceError, picture};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec2;
use image::{ImageFormat, ImageReader, RgbaImage};
use kinora_base::Gamma;
use std::error::Error;
use std::io::Cursor;
use usvg::roxmltree::Node;

/// How many SVG files may lie within one another, and how many bytes all files within one may come to.
const DEEPEST: usize = 6;
pub(super) const MAX_ATTACHED: usize = 512 << 20;

/// A file in a format of the SVG library's.
struct Readable {
    bytes: Vec<u8>,
    /// The cost of reading it, if it is SVG.
    elements: f64,
    size: DVec2,
}

/// Writes the link of an image as data that the SVG library can read, and gives its size. Or else notes why there is none.
pub(super) fn attach(simplifier: &mut Simplifier, node: Node, link: &str) -> Result<Option<DVec2>, SourceError> {
    if simplifier.notes.is_muted && !link.starts_with("data:") {
        return Ok(None);
    }
    let file = contents(simplifier, link).and_then(|bytes| readable(simplifier, node, bytes));
    match &file {
        Ok(Readable { bytes, elements, .. }) => {
            simplifier.context.attached += bytes.len();
            simplifier.attribute(bulk::EMBEDDED, &elements.to_string());
            // Editors often misname an image's type. With this one, the library goes by the bytes.
            simplifier.out.push_str(" href=\"data:text/plain;base64,");
            BASE64_STANDARD.encode_string(bytes, &mut simplifier.out);
            simplifier.out.push('"');
        }
        Err(cause) => simplifier.notes.add(node, format!("is left out: {cause}")),
    }
    match simplifier.context.attached {
        ..=MAX_ATTACHED => Ok(file.ok().map(|file| file.size)),
        _ => Err(at(node, format_args!("is one of images with over {MAX_ATTACHED} bytes in all"))),
    }
}

fn contents(simplifier: &mut Simplifier, link: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    if link.starts_with("data:") {
        return Ok(data_url::DataUrl::process(link)?.decode_to_vec()?.0);
    }
    let path = percent_encoding::percent_decode_str(link).decode_utf8_lossy().replace('\\', "/");
    let steps: Vec<_> = path.split('/').filter(|&step| step != ".").collect();
    // A path from another machine, or one that leads out of the folder, counts by its file's name alone.
    let leads_out = steps.iter().any(|step| matches!(*step, "" | "..") || step.contains(':'));
    let reference = steps[if leads_out { steps.len() - 1 } else { 0 }..].join("/");
    let is_followed = simplifier.context.depth == 0 && !matches!(&*reference, "" | "..") && !reference.contains(':');
    let bytes = is_followed.then(|| simplifier.context.fonts.host.linked_file(&reference)).flatten();
    bytes.ok_or_else(|| format!("`{reference}` is not in the drawing's folder").into())
}

fn readable(simplifier: &mut Simplifier, node: Node, bytes: Vec<u8>) -> Result<Readable, Box<dyn Error>> {
    let raster = |bytes, (width, height): (u32, u32)| {
        Ok(Readable { bytes, elements: 0.0, size: DVec2::new(width.into(), height.into()) })
    };
    match image::guess_format(&bytes) {
        Ok(ImageFormat::WebP) => {
            let size = image_webp::WebPDecoder::new(Cursor::new(&bytes))?.dimensions();
            raster(bytes, size)
        }
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif)) => {
            let size = ImageReader::with_format(Cursor::new(&bytes), format).into_dimensions()?;
            raster(bytes, size)
        }
        Ok(_) => {
            let bitmap = picture(&bytes, Gamma::Srgb)?;
            simplifier.context.attached += 4 * bitmap.pixels.len();
            let colours = bitmap.pixels.iter().map(|&pixel| crate::Colour::from_pixel(pixel));
            let levels = colours.flat_map(|colour| colour.rgb.extend(colour.alpha).to_array());
            let levels = levels.map(|level| (level * 255.0).round() as u8).collect();
            let (image, mut png) = (RgbaImage::from_raw(bitmap.width, bitmap.height, levels), Cursor::new(Vec::new()));
            image.ok_or("it has no pixels")?.write_to(&mut png, ImageFormat::Png)?;
            raster(png.into_inner(), (bitmap.width, bitmap.height))
        }
        Err(_) if simplifier.context.depth == DEEPEST => Err(format!("it lies within {DEEPEST} other files").into()),
        Err(_) => {
            let text = Some(decoded(&bytes)?).filter(|text| text.contains("<svg")).ok_or("it is no image")?;
            simplifier.context.attached += text.len();
            simplifier.context.depth += 1;
            let inner = with_document(&text, |document| simplified(document, simplifier.context));
            simplifier.context.depth -= 1;
            let inner = inner?;
            inner.warnings.iter().for_each(|warning| simplifier.notes.add(node, format!("has, at its own {warning}")));
            Ok(Readable { bytes: inner.text.into_bytes(), elements: inner.bulk, size: inner.size })
        }
    }
}
