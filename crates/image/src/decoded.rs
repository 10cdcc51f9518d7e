//! A decoded image, and its conversion to the colours that a viewer would show.

use crate::{Result, check_size};
use image::metadata::Orientation;
use kinora_base::{Content, Gamma, Rgb, Rgbft};

/// The numbers of an image, pixel by pixel and row by row from the top.
#[derive(Clone, Debug, PartialEq, Content)]
pub enum Samples {
    /// Levels from 0 to 255.
    Bytes(Vec<u8>),
    /// Levels from 0 to 65535.
    Words(Vec<u16>),
    /// Levels from 0 to 1 and beyond.
    Floats(Vec<f32>),
    /// Indices into a palette of 256 colours.
    Indices(Vec<u8>),
}

/// An image in the numbers of its file.
#[derive(Clone, Debug)]
pub struct Decoded {
    /// The width in pixels.
    pub width: usize,
    /// The height in pixels.
    pub height: usize,
    /// The samples in a pixel: 1 for grey or an index, 2 for grey and alpha, 3 for RGB and 4 for RGBA.
    pub channels: usize,
    /// The pixels.
    pub samples: Samples,
    /// The 256 colours of [`Samples::Indices`]. It is empty for other samples.
    pub palette: Vec<Rgbft>,
    /// Whether the colours have been multiplied by alpha.
    pub premultiplied: bool,
    /// The transfer curve that the file states, which only a PNG does.
    pub declared_curve: Option<Gamma>,
    /// The Exif orientation that is still to be applied. POV-Ray ignores that of a JPEG or PNG, so textures do too.
    pub(crate) orientation: Orientation,
    /// The canvas that the pixels are a part of. POV-Ray ignores this too.
    pub(crate) canvas: Option<Canvas>,
}

/// OpenEXR's display window, or GIF's logical screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Canvas {
    pub size: [usize; 2],
    /// Where the image's top left pixel lies on the canvas.
    pub origin: [i64; 2],
}

/// An image as a viewer shows it: upright, and on its canvas.
#[derive(Clone, Debug)]
pub struct Displayed {
    /// The width in pixels.
    pub width: usize,
    /// The height in pixels.
    pub height: usize,
    /// Premultiplied RGBA, row by row from the top.
    pub pixels: Vec<[f32; 4]>,
}

/// Makes an opaque palette from bytes of red, green and blue.
pub(crate) fn palette(bytes: &[u8]) -> Vec<Rgbft> {
    let colour = |rgb: &[u8; 3]| Rgbft::opaque(Rgb::from_array(rgb.map(f32::from)) / 255.0);
    bytes.as_chunks().0.iter().map(colour).collect()
}

impl Samples {
    /// The samples if they are bytes or indices, and otherwise none.
    pub(crate) fn bytes(&self) -> &[u8] {
        if let Self::Bytes(bytes) | Self::Indices(bytes) = self { bytes } else { &[] }
    }

    /// The sample at `index`, on a scale of 0 to 1.
    #[inline]
    pub(crate) fn level(&self, index: usize) -> f32 {
        match self {
            Self::Bytes(bytes) | Self::Indices(bytes) => f32::from(bytes[index]) / 255.0,
            Self::Words(words) => f32::from(words[index]) / 65535.0,
            Self::Floats(floats) => floats[index],
        }
    }
}

impl Decoded {
    pub(crate) fn new(width: usize, height: usize, channels: usize, samples: Samples) -> Self {
        Self {
            width,
            height,
            channels,
            samples,
            palette: Vec::new(),
            premultiplied: false,
            declared_curve: None,
            orientation: Orientation::NoTransforms,
            canvas: None,
        }
    }

    pub(crate) fn indexed(width: usize, height: usize, indices: Vec<u8>, palette: Vec<Rgbft>) -> Self {
        Self { palette, ..Self::new(width, height, 1, Samples::Indices(indices)) }
    }

    /// The transfer curve of the samples: the declared one, or else linear for floats and sRGB for whole numbers.
    pub fn curve(&self) -> Gamma {
        let usual = if matches!(self.samples, Samples::Floats(_)) { Gamma::Linear } else { Gamma::Srgb };
        self.declared_curve.unwrap_or(usual)
    }

    /// Turns and flips the samples, so that an image stored with this orientation is upright.
    pub(crate) fn oriented(mut self, orientation: Orientation) -> Self {
        fn rearrange<T: Copy>(samples: &mut Vec<T>, channels: usize, order: impl Iterator<Item = usize>) {
            *samples = order.flat_map(|pixel| &samples[pixel * channels..][..channels]).copied().collect();
        }
        // Exif's numbers 5 to 8 store columns as rows. The flips are those of the stored axes.
        let (transposed, flips_x, flips_y) = match orientation.to_exif() {
            1 => return self,
            number => (number >= 5, matches!(number, 2 | 3 | 7 | 8), matches!(number, 3 | 4 | 6 | 7)),
        };
        let (stored_width, stored_height) = (self.width, self.height);
        let (width, height) = if transposed { (stored_height, stored_width) } else { (stored_width, stored_height) };
        let order = (0..height).flat_map(|y| (0..width).map(move |x| if transposed { (y, x) } else { (x, y) }));
        let order = order.map(|(x, y)| {
            let x = if flips_x { stored_width - 1 - x } else { x };
            let y = if flips_y { stored_height - 1 - y } else { y };
            y * stored_width + x
        });
        match &mut self.samples {
            Samples::Bytes(bytes) | Samples::Indices(bytes) => rearrange(bytes, self.channels, order),
            Samples::Words(words) => rearrange(words, self.channels, order),
            Samples::Floats(floats) => rearrange(floats, self.channels, order),
        }
        Self { width, height, ..self }
    }

    /// Makes 8-bit RGBA opaque if its alpha is 0 throughout, which is how programs fill bits that they do not use.
    pub(crate) fn without_unused_alpha(self) -> Self {
        match &self.samples {
            Samples::Bytes(bytes) if self.channels == 4 && bytes.chunks(4).all(|pixel| pixel[3] == 0) => {
                let rgb = bytes.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
                Self { channels: 3, samples: Samples::Bytes(rgb), ..self }
            }
            _ => self,
        }
    }

    /// Converts the image to the `working` space, unless its canvas has over `most` pixels.
    pub fn displayed(self, working: Gamma, most: u64) -> Result<Displayed> {
        let (orientation, curve) = (self.orientation, self.curve());
        let image = self.oriented(orientation);
        let Canvas { size: [width, height], origin } =
            image.canvas.unwrap_or(Canvas { size: [image.width, image.height], origin: [0, 0] });
        check_size(width, height, most)?;
        let convert = |level: f32| curve.convert(working, level);
        let top = if matches!(image.samples, Samples::Words(_)) { u16::MAX } else { u8::MAX.into() };
        let table: Vec<f32> = (0..=top).map(|code| convert(f32::from(code) / f32::from(top))).collect();
        let is_float = matches!(image.samples, Samples::Floats(_));
        let look_up = |level: f32| table[(level.min(1.0) * f32::from(top) + 0.5) as usize];
        let pixel = |at: usize| {
            let (colour, alpha) = image.stored(at);
            let colour = match (image.premultiplied, alpha > 0.0) {
                // The curve applies to the straight colour.
                (true, true) => (colour / alpha).map(convert) * alpha,
                // This is light that covers nothing, such as a glow.
                (true, false) => colour.map(convert),
                (false, _) if is_float => colour.map(convert) * alpha,
                (false, _) => colour.map(look_up) * alpha,
            };
            colour.extend(alpha).to_array()
        };
        let within = |place: usize, axis: usize, side: usize| {
            usize::try_from(place as i64 - origin[axis]).ok().filter(|&place| place < side)
        };
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| match (within(x, 0, image.width), within(y, 1, image.height)) {
                (Some(x), Some(y)) => pixel(y * image.width + x),
                _ => [0.0; 4],
            }));
        }
        Ok(Displayed { width, height, pixels })
    }

    /// The colour and alpha of a pixel as they are stored, but finite and not negative.
    #[inline]
    fn stored(&self, at: usize) -> (Rgb, f32) {
        /// The largest half float.
        const BRIGHTEST: f32 = 65504.0;
        if let Samples::Indices(indices) = &self.samples {
            let colour = self.palette[usize::from(indices[at])];
            return (colour.rgb, 1.0 - colour.transmit);
        }
        let level = |channel: usize| match self.samples.level(at * self.channels + channel) {
            level if level > 0.0 => level.min(BRIGHTEST),
            _ => 0.0,
        };
        let colour = if self.channels < 3 { Rgb::splat(level(0)) } else { Rgb::new(level(0), level(1), level(2)) };
        (colour, if self.channels.is_multiple_of(2) { level(self.channels - 1).min(1.0) } else { 1.0 })
    }
}
