//! Radiance HDR and OpenEXR.

use crate::{MAX_PIXELS, decode, shown, try_decode};
use exr::prelude::*;
use kinora_base::Gamma;
use kinora_image::Samples;

#[test]
fn hdr_may_have_any_signature_and_order_of_axes() {
    let pixels: Vec<u8> = (0..6).flat_map(|index| [128 + index, 0, 0, 136]).collect();
    for (header, order) in [
        ("#?RADIANCE\n\n-Y 2 +X 3\n", [0, 1, 2, 3, 4, 5]),
        ("#?RGBE\r\nEXPOSURE=2\r\n\r\n+Y 2 +X 3\r\n", [3, 4, 5, 0, 1, 2]),
        ("#?RGBE\n\n-Y 2 -X 3\n", [2, 1, 0, 5, 4, 3]),
        ("#?RGBE\n\n+X 3 -Y 2\n", [0, 2, 4, 1, 3, 5]),
        ("#?RGBE\n\n+X 3 +Y 2\n", [1, 3, 5, 0, 2, 4]),
        ("#?RGBE\n\n-X 3 -Y 2\n", [4, 2, 0, 5, 3, 1]),
    ] {
        let image = decode(&[header.as_bytes(), &pixels].concat());
        let expected = order.map(|index| [128.5 + index as f32, 0.5, 0.5]).concat();
        assert_eq!((image.width, image.samples), (3, Samples::Floats(expected)), "{header}");
    }
}

/// Returns an EXR of one pixel, which lies on the right of a display window of two.
fn exr(channels: &[(&str, f32)]) -> Vec<u8> {
    let channels = channels.iter().map(|&(name, value)| AnyChannel::new(name, FlatSamples::F32(vec![value])));
    let mut image = Image::from_channels((1, 1), AnyChannels::sort(channels.collect()));
    image.layer_data.attributes.layer_position = Vec2(1, 0);
    image.attributes.display_window = IntegerBounds::from_dimensions((2, 1));
    let mut file = std::io::Cursor::new(Vec::new());
    image.write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

#[test]
fn exr_may_hold_luminance_chroma_depth_or_layers() {
    let layers =
        [("AO.B", 0.0), ("AO.G", 0.0), ("AO.R", 0.0), ("Combined.B", 0.5), ("Combined.G", 1.0), ("Combined.R", 2.0)];
    for (channels, expected) in [
        (&[("Y", 0.25), ("A", 0.5)][..], [0.25, 0.25, 0.25, 0.5]),
        (&[("Y", 0.2126), ("RY", 1.0 / 0.2126 - 1.0), ("BY", -1.0)], [1.0, 0.0, 0.0, 1.0]),
        (&[("Z", 3.0)], [3.0, 3.0, 3.0, 1.0]),
        (&layers, [2.0, 1.0, 0.5, 1.0]),
    ] {
        let pixels = try_decode(&exr(channels)).unwrap().displayed(Gamma::Linear, MAX_PIXELS).unwrap().pixels;
        let is_right = pixels[1].iter().zip(expected).all(|(read, expected)| (read - expected).abs() < 1e-5);
        assert!(is_right && pixels[0] == [0.0; 4], "{channels:?}: {pixels:?}");
    }
}

#[test]
fn an_exr_is_multiplied_by_its_alpha_only_once() {
    assert_eq!(shown(&exr(&[("R", 0.2), ("G", 0.04), ("B", 0.0), ("A", 0.2)]))[1], [51, 25, 0, 51]);
}

#[test]
fn exr_chroma_may_be_subsampled() {
    let attribute = |name: &str, kind: &str, value: &[u8]| {
        [name.as_bytes(), &[0], kind.as_bytes(), &[0], &(value.len() as u32).to_le_bytes(), value].concat()
    };
    let channel =
        |name: &str, step: u8| [name.as_bytes(), &[0, 1, 0, 0, 0, 0, 0, 0, 0, step, 0, 0, 0, step, 0, 0, 0]].concat();
    let window = [0, 0, 1, 1].map(u32::to_le_bytes).concat();
    let mut file = [
        vec![0x76, 0x2f, 0x31, 1, 2, 0, 0, 0],
        attribute("channels", "chlist", &[channel("BY", 2), channel("RY", 2), channel("Y", 1), vec![0]].concat()),
        attribute("compression", "compression", &[0]),
        attribute("dataWindow", "box2i", &window),
        attribute("displayWindow", "box2i", &window),
        vec![0],
    ]
    .concat();
    let start = file.len() as u64 + 16;
    file.extend([start, start + 16].map(u64::to_le_bytes).concat());
    for (line, halves) in [(0, &[-1.0, 1.0, 0.25, 0.5][..]), (1, &[1.0, 2.0])] {
        file.extend([line, 2 * halves.len() as u32].map(u32::to_le_bytes).concat());
        file.extend(halves.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()));
    }
    let pixels = decode(&file).displayed(Gamma::Linear, MAX_PIXELS).unwrap().pixels;
    let reds_and_blues: Vec<_> = pixels.iter().map(|pixel| [pixel[0], pixel[2]]).collect();
    assert_eq!(reds_and_blues, [[0.5, 0.0], [1.0, 0.0], [2.0, 0.0], [4.0, 0.0]]);
}
