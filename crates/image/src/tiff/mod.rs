//! TIFF and BigTIFF.
//!
//! The `tiff` crate reads the tags. It cannot read the pixels of many ordinary files, such as those with a palette,
//! 12 bits, Group 3 fax coding or subsampled chroma. So strips and tiles are handed to each codec's own library.

mod codecs;
mod colour;
mod layout;

use crate::{Decoded, ImageError, Result, check_size};
use image::metadata::Orientation;
use layout::Layout;
use std::io::Cursor;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

/// The tags of a file's first page.
struct Tags<'a>(Decoder<Cursor<&'a [u8]>>);

impl Tags<'_> {
    /// The whole numbers of a tag. A missing or damaged tag has none.
    fn numbers(&mut self, tag: Tag) -> Vec<usize> {
        self.0.find_tag_unsigned_vec(tag).ok().flatten().unwrap_or_default()
    }

    fn number(&mut self, tag: Tag) -> Option<usize> {
        self.numbers(tag).first().copied()
    }

    /// The values of a tag that holds `N` fractions.
    fn fractions<const N: usize>(&mut self, tag: Tag) -> Option<[f32; N]> {
        use tiff::decoder::ifd::Value;
        let Value::List(values) = self.0.find_tag(tag).ok()?? else { return None };
        let fraction = |value: &Value| match *value {
            Value::Rational(numerator, denominator @ 1..) => Some(numerator as f32 / denominator as f32),
            _ => None,
        };
        values.iter().map(fraction).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

pub fn decode(bytes: &[u8], most: u64) -> Result<Decoded> {
    let mut tags = Tags(Decoder::new(Cursor::new(bytes)).map_err(ImageError::malformed)?);
    let layout = Layout::read(&mut tags)?;
    check_size(layout.size[0], layout.size[1], most)?;
    let samples = layout.samples(bytes, most)?;
    let image = colour::interpret(&mut tags, &layout, samples)?;
    let orientation = tags.number(Tag::Orientation).and_then(|number| Orientation::from_exif(number as u8));
    Ok(image.oriented(orientation.unwrap_or(Orientation::NoTransforms)))
}
