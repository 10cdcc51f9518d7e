//! TIFF's depths, colour spaces, layouts and codecs.

use crate::{BLUE, RED, shown};

const BITS: u16 = 258;
const COMPRESSION: u16 = 259;
const PHOTOMETRIC: u16 = 262;
const FILL_ORDER: u16 = 266;
const ORIENTATION: u16 = 274;
const SAMPLES: u16 = 277;
const PLANAR: u16 = 284;
const PREDICTOR: u16 = 317;
const COLOUR_MAP: u16 = 320;
const TILE_WIDTH: u16 = 322;
const TILE_LENGTH: u16 = 323;
const EXTRA_SAMPLES: u16 = 338;
const SAMPLE_FORMAT: u16 = 339;
const SUBSAMPLING: u16 = 530;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

/// Shows a TIFF of 2 x 1 pixels, which are 8-bit grey unless the tags say otherwise.
fn tiff(tags: &[(u16, &[u16])], chunks: &[&[u8]]) -> Vec<[u8; 4]> {
    let mut all =
        std::collections::BTreeMap::from([(256, vec![2]), (257, vec![1]), (BITS, vec![8]), (PHOTOMETRIC, vec![1])]);
    all.extend(tags.iter().map(|&(tag, values)| (tag, values.to_vec())));
    let [offsets, lengths] = if all.contains_key(&TILE_WIDTH) { [324, 325] } else { [273, 279] };
    let mut file = b"II*\0\0\0\0\0".to_vec();
    for chunk in chunks {
        all.entry(offsets).or_default().push(file.len() as u16);
        all.entry(lengths).or_default().push(chunk.len() as u16);
        file.extend(*chunk);
    }
    let mut directory = (all.len() as u16).to_le_bytes().to_vec();
    for (tag, values) in all {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let value =
            if bytes.len() > 4 { (file.len() as u32).to_le_bytes().to_vec() } else { [&bytes[..], &[0; 2]].concat() };
        directory.extend([&tag.to_le_bytes()[..], &[3, 0], &(values.len() as u32).to_le_bytes(), &value[..4]].concat());
        file.extend(bytes);
    }
    let start = (file.len() as u32).to_le_bytes();
    file[4..8].copy_from_slice(&start);
    shown(&[file, directory, vec![0; 4]].concat())
}

#[test]
fn samples_may_have_any_depth() {
    let fifth_and_white = [[51, 51, 51, 255], WHITE];
    assert_eq!(tiff(&[(BITS, &[4])], &[&[0x3f]]), fifth_and_white);
    assert_eq!(tiff(&[(BITS, &[12])], &[&[0x33, 0x3f, 0xff]]), fifth_and_white);
    assert_eq!(tiff(&[(BITS, &[32])], &[&[[0x33; 4], [0xff; 4]].concat()]), fifth_and_white);
    assert_eq!(tiff(&[(BITS, &[1]), (PHOTOMETRIC, &[0]), (FILL_ORDER, &[2])], &[&[1]]), [BLACK, WHITE]);
    let linear = [0.2_f32, 1.0].map(f32::to_le_bytes).concat();
    assert_eq!(tiff(&[(BITS, &[32]), (SAMPLE_FORMAT, &[3])], &[&linear]), [[124, 124, 124, 255], WHITE]);
}

#[test]
fn colours_may_be_a_palette_inks_ycbcr_or_lab() {
    assert_eq!(
        tiff(&[(BITS, &[1]), (PHOTOMETRIC, &[3]), (COLOUR_MAP, &[65535, 0, 0, 0, 0, 65535])], &[&[0x40]]),
        [RED, BLUE]
    );
    assert_eq!(tiff(&[(PHOTOMETRIC, &[5]), (SAMPLES, &[4])], &[&[0, 255, 255, 0, 0, 0, 0, 255]]), [RED, BLACK]);
    assert_eq!(
        tiff(&[(PHOTOMETRIC, &[6]), (SAMPLES, &[3]), (SUBSAMPLING, &[2, 1])], &[&[0, 255, 128, 128]]),
        [BLACK, WHITE]
    );
    assert_eq!(tiff(&[(PHOTOMETRIC, &[8]), (SAMPLES, &[3])], &[&[0, 0, 0, 255, 0, 0]]), [BLACK, WHITE]);
}

#[test]
fn alpha_may_be_associated_or_not() {
    assert_eq!(tiff(&[(SAMPLES, &[2]), (EXTRA_SAMPLES, &[1])], &[&[51, 51, 0, 255]]), [[51; 4], BLACK]);
    assert_eq!(tiff(&[(SAMPLES, &[2]), (EXTRA_SAMPLES, &[2])], &[&[255, 51, 0, 255]]), [[51; 4], BLACK]);
}

#[test]
fn pixels_may_lie_in_planes_or_tiles_or_be_flipped() {
    assert_eq!(
        tiff(&[(PHOTOMETRIC, &[2]), (SAMPLES, &[3]), (PLANAR, &[2])], &[&[255, 0], &[0, 0], &[0, 255]]),
        [RED, BLUE]
    );
    assert_eq!(tiff(&[(TILE_WIDTH, &[16]), (TILE_LENGTH, &[16])], &[&[0, 255].repeat(128)]), [BLACK, WHITE]);
    assert_eq!(tiff(&[(ORIENTATION, &[2])], &[&[0, 255]]), [WHITE, BLACK]);
}

#[test]
fn chunks_may_be_compressed_and_predicted() {
    let lzw = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&[255, 1]).unwrap();
    assert_eq!(tiff(&[(COMPRESSION, &[5]), (PREDICTOR, &[2])], &[&lzw]), [WHITE, BLACK]);
    assert_eq!(tiff(&[(COMPRESSION, &[32773])], &[&[255, 0]]), [BLACK, BLACK]);
    // The halves 0 and 1.0 have the high bytes 0 and 0x3c, and low bytes of 0.
    let halves = fdeflate::compress_to_vec(&[0, 0x3c, 0xc4, 0]);
    let tags: [(u16, &[u16]); 4] = [(COMPRESSION, &[8]), (PREDICTOR, &[3]), (BITS, &[16]), (SAMPLE_FORMAT, &[3])];
    assert_eq!(tiff(&tags, &[&halves]), [BLACK, WHITE]);
    // Fax codes a white run of one pixel as 000111, and a black one as 010.
    let fax = |method: u16, data: &[u8]| tiff(&[(COMPRESSION, &[method]), (BITS, &[1]), (PHOTOMETRIC, &[0])], &[data]);
    assert_eq!(fax(2, &[0b0001_1101, 0]), [WHITE, BLACK]);
    assert_eq!(fax(3, &[0, 1, 0b0001_1101, 0]), [WHITE, BLACK]);
    assert_eq!(fax(4, &[0b0010_0011, 0b1010_0000]), [WHITE, BLACK]);
}

#[test]
fn jpeg_and_bigtiff_give_the_colours_of_a_plain_file() {
    let plain = shown(include_bytes!("files/orient4.tif"));
    let upright: Vec<_> = plain.chunks(32).rev().flatten().collect();
    let jpeg = shown(include_bytes!("files/jpeg_ycbcr.tif"));
    let errors = jpeg.iter().zip(&upright).flat_map(|(a, b)| (0..4).map(|at| usize::from(a[at].abs_diff(b[at]))));
    assert!(jpeg.len() == plain.len() && errors.sum::<usize>() < 4 * 6 * plain.len());
    assert_eq!(shown(include_bytes!("files/big_rgba.tif"))[0], *upright[0]);
}
