//! A still travels as bands, one row of tiles each, with the renderer's own numbers. So it is encoded only once, and
//! bands fit together however the strips were cut.

use super::WorkUnit;
use kinora_base::{Content, Digest, Gamma};
use kinora_render::{Options, Picture, TILE};

/// Lists the bands of a frame, each numbered by its top row.
pub fn bands(frame: Digest, options: &Options, has_depth: bool) -> impl Iterator<Item = WorkUnit> + use<> {
    (0..options.height)
        .step_by(TILE as usize)
        .map(move |top| WorkUnit { number: top, key: (frame, top, has_depth).digest() })
}

/// Returns the name of a band's file.
pub fn name(key: Digest) -> String {
    format!("{key}.band")
}

fn checksum(key: Digest, body: &[u8]) -> String {
    (key, Digest::of_bytes(body)).digest().to_string()
}

/// The working spaces, in the order of their numbers in a band's file.
fn gammas(power: f32) -> [Option<Gamma>; 6] {
    [None, Some(Gamma::Linear), Some(Gamma::Srgb), Some(Gamma::Power(power)), Some(Gamma::Bt709), Some(Gamma::Bt2020)]
}

/// Makes a band's file. It holds little-endian words: the width, the height, the kind of gamma and its power, the
/// pixels and any depths. A checksum follows them.
pub fn encode(band: &WorkUnit, picture: &Picture) -> Vec<u8> {
    let (width, height) = (picture.width, TILE.min(picture.height - band.number));
    let span = band.number as usize * width as usize..(band.number + height) as usize * width as usize;
    let power = if let Some(Gamma::Power(power)) = picture.gamma { power } else { 0.0 };
    let gamma = [gammas(power).iter().position(|&it| it == picture.gamma).unwrap_or(0) as u32, power.to_bits()];
    let depths = picture.depth.iter().flat_map(|depth| &depth[span.clone()]);
    let values = picture.pixels[span.clone()].as_flattened().iter().chain(depths).map(|value| value.to_bits());
    let mut file: Vec<u8> = [width, height].into_iter().chain(gamma).chain(values).flat_map(u32::to_le_bytes).collect();
    file.extend(checksum(band.key, &file).bytes());
    file
}

/// Reads a band's file, unless it is damaged or belongs to another key.
pub fn decode(key: Digest, file: &[u8]) -> Option<Picture> {
    let (body, _) = file.split_last_chunk::<32>().filter(|(body, sum)| checksum(key, body).as_bytes() == *sum)?;
    let words: Vec<u32> = body.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (&[width, height, kind, power], values) = words.split_first_chunk()?;
    let (pixels, depths) = values.split_at_checked(width as usize * height as usize * 4)?;
    Some(Picture {
        width,
        height,
        pixels: pixels.as_chunks().0.iter().map(|pixel: &[u32; 4]| pixel.map(f32::from_bits)).collect(),
        gamma: *gammas(f32::from_bits(power)).get(kind as usize)?,
        depth: (!depths.is_empty()).then(|| depths.iter().copied().map(f32::from_bits).collect()),
    })
}

/// Stacks bands from the top, and returns `None` if one is missing.
pub fn join(mut bands: impl Iterator<Item = Option<Picture>>) -> Option<Picture> {
    let first = bands.next()??;
    bands.try_fold(first, |mut picture, band| {
        let band = band?;
        picture.height += band.height;
        picture.pixels.extend(band.pixels);
        if let (Some(depth), Some(more)) = (&mut picture.depth, band.depth) {
            depth.extend(more);
        }
        Some(picture)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_join_into_the_picture_and_show_damage() {
        let picture = Picture {
            width: 2,
            height: 70,
            pixels: (0..140).map(|at| [at as f32, -1.0, f32::INFINITY, 0.5]).collect(),
            gamma: Some(Gamma::Power(2.2)),
            depth: Some((0..140).map(|at| at as f32).collect()),
        };
        let bands: Vec<_> = bands(Digest([1, 2]), &Options::new(2, 70), true).collect();
        let joined = join(bands.iter().map(|band| decode(band.key, &encode(band, &picture))));
        assert_eq!(joined.as_ref(), Some(&picture));
        let mut file = encode(&bands[0], &picture);
        assert!(decode(bands[1].key, &file).is_none() && decode(bands[0].key, &file[..100]).is_none());
        file[50] ^= 1;
        assert!(decode(bands[0].key, &file).is_none());
    }
}
