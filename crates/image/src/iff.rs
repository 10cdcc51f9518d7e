//! The Amiga's IFF ILBM: bit planes with a palette, hold-and-modify, or 24-bit colour.

use crate::decoded::palette;
use crate::{Decoded, ImageError, Result, Samples, check_size, cut_short, unpack_bits};

pub fn decode(bytes: &[u8], most: u64) -> Result<Decoded> {
    const HOLD_AND_MODIFY: u8 = 0x08;
    if !(bytes.starts_with(b"FORM") && bytes.get(8..12) == Some(b"ILBM")) {
        return Err(ImageError::malformed("it is not an IFF ILBM file"));
    }
    let (Some(&[w0, w1, h0, h1, _, _, _, _, planes @ (1..=8 | 24), masking, packed @ (0 | 1), ..]), Some(body)) =
        (chunk(bytes, b"BMHD"), chunk(bytes, b"BODY"))
    else {
        return Err(ImageError::malformed("it has no picture of 1 to 8 or 24 planes"));
    };
    let [width, height] = [[w0, w1], [h0, h1]].map(|pair| usize::from(u16::from_be_bytes(pair)));
    check_size(width, height, most)?;
    let (planes, plane_len) = (usize::from(planes), width.div_ceil(16) * 2);
    let row_len = plane_len * (planes + usize::from(masking == 1));
    let data = if packed == 1 { unpack_bits(body, row_len * height) } else { body.to_vec() };
    let data = data.get(..row_len * height).ok_or_else(cut_short)?;
    let rows = data.chunks(row_len).map(|row| {
        (0..width).map(move |column| {
            let bit = |plane: usize| u32::from(row[plane * plane_len + column / 8] >> (7 - column % 8) & 1);
            (0..planes).map(|plane| bit(plane) << plane).sum::<u32>().to_le_bytes()
        })
    });
    let colours = chunk(bytes, b"CMAP").unwrap_or_default();
    let modifies = matches!(chunk(bytes, b"CAMG"), Some([_, _, modes, _]) if modes & HOLD_AND_MODIFY != 0);
    let rgb = if planes == 24 {
        rows.flatten().flat_map(|[red, green, blue, _]| [red, green, blue]).collect()
    } else if modifies && planes > 2 {
        let step = |held: &mut [u8; 3], [code, ..]: [u8; 4]| {
            *held = modify(*held, code, planes - 2, colours);
            Some(*held)
        };
        rows.flat_map(|row| row.scan(modify([0; 3], 0, planes - 2, colours), step)).flatten().collect()
    } else {
        let indices = rows.flatten().map(|[index, ..]| index).collect();
        return Ok(Decoded::indexed(width, height, indices, palette(colours)));
    };
    Ok(Decoded::new(width, height, 3, Samples::Bytes(rgb)))
}

/// A code's top two bits say whether the rest picks from the palette or replaces blue, red or green.
fn modify([red, green, blue]: [u8; 3], code: u8, bits: usize, colours: &[u8]) -> [u8; 3] {
    let top = (1 << bits) - 1;
    let value = usize::from(code) & top;
    let level = (value * 255 / top) as u8;
    match code >> bits {
        0 => colours.as_chunks().0.get(value).copied().unwrap_or_default(),
        1 => [red, green, level],
        2 => [level, green, blue],
        _ => [red, level, blue],
    }
}

fn chunk<'a>(file: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    let mut rest = file.get(12..)?;
    loop {
        let (&[a, b, c, d, len @ ..], data) = rest.split_first_chunk::<8>()?;
        let len = u32::from_be_bytes(len) as usize;
        if [a, b, c, d] == *name {
            return data.get(..len);
        }
        rest = data.get(len..)?.get(len % 2..)?;
    }
}
