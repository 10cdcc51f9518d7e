//! Image files, made here byte by byte or with an encoder.

use image::{ExtendedColorType, ImageEncoder, codecs::bmp::BmpEncoder};
use kinora_base::{DVec3, Gamma, Rgb, Vec3s};
use kinora_field::*;

const RAW: Decoding =
    Decoding { curve: FileCurve::Ignored, working: Gamma::Linear, premultiplied: None, most_pixels: 1 << 28 };
const PALETTE: [[u8; 3]; 3] = [[255, 0, 0], [0, 255, 0], [0, 0, 255]];
/// Two rows of two, from the top.
const INDICES: [u8; 4] = [2, 0, 1, 2];

fn png(colour: png::ColorType, data: &[u8], set_up: impl Fn(&mut png::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(colour);
    set_up(&mut encoder);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

fn gif() -> Vec<u8> {
    let mut encoder = gif::Encoder::new(Vec::new(), 2, 2, PALETTE.as_flattened()).unwrap();
    encoder.write_frame(&gif::Frame::from_indexed_pixels(2, 2, INDICES, None)).unwrap();
    encoder.into_inner().unwrap()
}

fn tiff() -> Vec<u8> {
    let tags: [(u16, u32, u32); 8] =
        [(256, 1, 2), (257, 1, 2), (258, 1, 8), (262, 1, 3), (273, 1, 8), (278, 1, 2), (279, 1, 4), (320, 768, 114)];
    let mut bytes = [&b"II*\0\x0c\0\0\0"[..], &INDICES, &[8, 0]].concat();
    for (tag, count, value) in tags {
        bytes.extend([&tag.to_le_bytes()[..], &[3, 0], &count.to_le_bytes(), &value.to_le_bytes()].concat());
    }
    bytes.extend([0; 4]);
    bytes.extend((0..768).flat_map(|at| [if at / 256 == at % 256 { 255 } else { 0 }; 2]));
    bytes
}

fn iff(planes: u8, modes: u8, packed_body: &[u8]) -> Vec<u8> {
    let chunk =
        |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_be_bytes(), data, &[0][..data.len() % 2]].concat();
    let header = chunk(b"BMHD", &[0, 2, 0, 2, 0, 0, 0, 0, planes, 0, 1, 0, 0, 0, 1, 1, 0, 2, 0, 2]);
    let rest = [chunk(b"CMAP", PALETTE.as_flattened()), chunk(b"CAMG", &[0, 0, modes, 0]), chunk(b"BODY", packed_body)];
    chunk(b"FORM", &[&b"ILBM"[..], &header, &rest.concat()].concat())
}

fn palette_files() -> Vec<(ImageFormat, Vec<u8>)> {
    let mut bmp = Vec::new();
    BmpEncoder::new(&mut bmp).encode_with_palette(&INDICES, 2, 2, ExtendedColorType::L8, Some(&PALETTE)).unwrap();
    let tga = [0, 1, 1, 0, 0, 3, 0, 24, 0, 0, 0, 0, 2, 0, 2, 0, 8, 0, 0, 0, 255, 0, 255, 0, 255, 0, 0, 1, 2, 2, 0];
    let two_bit_png = png(png::ColorType::Indexed, &[0b1000_0000, 0b0110_0000], |encoder| {
        encoder.set_depth(png::BitDepth::Two);
        encoder.set_palette(PALETTE.as_flattened());
    });
    vec![
        (ImageFormat::Bmp, bmp),
        (ImageFormat::Gif, gif()),
        (ImageFormat::Iff, iff(2, 0, &[255, 0, 5, 0x80, 0, 0x80, 0, 0x40, 0])),
        (ImageFormat::Png, two_bit_png),
        (ImageFormat::Tga, tga.to_vec()),
        (ImageFormat::Tiff, tiff()),
    ]
}

#[test]
fn palette_formats_keep_their_indices_and_take_transparency_by_index() {
    let top_row: Vec3s = [0.25, 0.75].into_iter().map(|x| DVec3::new(x, 0.75, 0.0)).collect();
    for (format, bytes) in palette_files() {
        let image = Image::decode(&bytes, format, RAW).unwrap_or_else(|error| panic!("{format:?}: {error}"));
        assert_eq!(image.heights(), [512, 0, 256, 512], "{format:?}");
        let mut map = ImageMap::new(image.into());
        map.set_filter(Some(2), 0.5).unwrap();
        assert!(map.set_filter(Some(256), 0.5).is_err());
        let pigment = Pigment { pattern: Pattern::new(PatternKind::Image(map.into())).into(), ..Pigment::default() };
        let colours = pigment.colours(TextureContext::in_space(NoiseSettings::default(), &top_row));
        assert_eq!(
            [0, 1].map(|at| colours.get(at).to_array()),
            [[0., 0., 1., 0.5, 0.], [1., 0., 0., 0., 0.]],
            "{format:?}"
        );
        assert!(!pigment.is_opaque());
    }
}

#[test]
fn a_misnamed_file_is_read_by_its_contents() {
    assert_eq!(Image::decode(&gif(), ImageFormat::Jpeg, RAW).unwrap().heights(), [512, 0, 256, 512]);
}

#[test]
fn files_cut_short_are_refused() {
    for (format, bytes) in palette_files() {
        for len in 0..bytes.len() / 2 {
            assert!(Image::decode(&bytes[..len], format, RAW).is_err(), "{format:?} of {len} bytes");
        }
    }
    assert!(DensityFile::decode(&[0, 2, 0, 2, 0, 2, 1, 2, 3]).is_err());
}

#[test]
fn huge_and_empty_images_are_refused_before_any_memory_is_taken() {
    assert!(matches!(Image::decode(b"P6 90000 90000 255 ", ImageFormat::Pnm, RAW), Err(ImageError::TooLarge { .. })));
    assert!(matches!(Image::from_values(0, 4, |points| points.x.clone()), Err(ImageError::Empty(..))));
}

#[test]
fn hold_and_modify_changes_one_channel_of_the_pixel_before() {
    // Each row is palette entry 1, then red set to 15.
    let row = [11, 0xc0, 0, 0x40, 0, 0x40, 0, 0x40, 0, 0, 0, 0x40, 0];
    let image = Image::decode(&iff(6, 8, &[row, row].concat()), ImageFormat::Iff, RAW).unwrap();
    assert_eq!([0, 1].map(|column| image.pixel(column, 1).rgb), [Rgb::Y, Rgb::X + Rgb::Y]);
}

#[test]
fn heights_follow_the_kind_of_image() {
    let heights = |bytes: &[u8], format| Image::decode(bytes, format, RAW).unwrap().heights();
    assert_eq!(heights(b"P3 1 1 255 3 7 200 ", ImageFormat::Pnm), [3 * 256 + 7]);
    assert_eq!(heights(b"P2 1 1 65535 12345 ", ImageFormat::Pnm), [12345]);
    assert_eq!(heights(&gif(), ImageFormat::Pot), [512, 258]);
    let grey = png(png::ColorType::Grayscale, &[49, 50, 200, 255], |_| {});
    assert_eq!(heights(&grey, ImageFormat::Png), [49, 49, 199, 255].map(|code| code * 257));
}

#[test]
fn the_curve_comes_from_the_scene_then_the_file_then_the_format() {
    let bare = png(png::ColorType::Rgb, &[128; 12], |_| {});
    let declared = png(png::ColorType::Rgb, &[128; 12], |encoder| encoder.set_source_gamma(png::ScaledFloat::new(0.5)));
    let mut jpeg = Vec::new();
    image::codecs::jpeg::JpegEncoder::new(&mut jpeg).write_image(&[128], 1, 1, ExtendedColorType::L8).unwrap();
    for (bytes, format, curve, expected) in [
        (&bare, ImageFormat::Png, FileCurve::Declared, 0.50196),
        (&bare, ImageFormat::Png, FileCurve::Usual, 0.21586),
        (&declared, ImageFormat::Png, FileCurve::Ignored, 0.50196),
        (&declared, ImageFormat::Png, FileCurve::Usual, 0.25196),
        (&declared, ImageFormat::Png, FileCurve::Given(Gamma::Power(3.0)), 0.12648),
        (&jpeg, ImageFormat::Jpeg, FileCurve::Usual, 0.21586),
    ] {
        let red = Image::decode(bytes, format, Decoding { curve, ..RAW }).unwrap().pixel(0, 0).rgb.x;
        assert!((red - expected).abs() < 1e-4, "{format:?} with {curve:?} gave {red}");
    }
}

#[test]
fn a_function_image_wraps_values_that_leave_0_to_1() {
    let image = Image::from_values(3, 1, |points| points.x.iter().map(|x| 1.5 * x - 0.25).collect()).unwrap();
    assert_eq!(image.heights(), [49153, 32767, 16382]);
}

#[test]
fn heights_of_a_pigment_are_those_of_its_colours() {
    let colours = |points: &kinora_base::Vec3s| {
        let colour =
            |index| kinora_base::Rgbft { rgb: points.get(index).as_vec3() * 1.5 - 0.25, ..kinora_base::Rgbft::BLACK };
        kinora_field::Colours::from_fn(points.len(), colour)
    };
    let heights = Image::heights_from_colours(50, 40, colours).unwrap().heights();
    assert_eq!(heights, Image::from_colours(50, 40, colours).unwrap().heights());
}
