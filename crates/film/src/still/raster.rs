//! Pictures as whole numbers, ready for a file.

use super::Format;
use super::dither::Ditherer;
use super::levels::Levels;
use kinora_base::{Gamma, Rgb, grey};
use kinora_render::Picture;

/// Samples in reading order: a byte each up to 8 bits, else two with the high one first. Alpha is straight.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    pub width: u32,
    pub height: u32,
    /// Grey, grey and alpha, RGB or RGBA.
    pub channels: usize,
    pub bits: u8,
    pub bytes: Vec<u8>,
}

/// Turns pictures into rasters, keeping its table from one to the next.
#[derive(Default)]
pub struct Quantiser {
    levels: Option<Levels>,
}

impl Quantiser {
    pub fn quantise(&mut self, picture: &Picture, format: &Format) -> Raster {
        let (from, to) = picture.gamma.map_or((Gamma::Linear, Gamma::Linear), |working| (working, format.gamma));
        let bits = format.stored_bits();
        self.levels.take_if(|levels| !levels.is_for(from, to, bits));
        let levels = &*self.levels.get_or_insert_with(|| Levels::new(from, to, bits));
        let (colours, alpha) = (if format.is_grey() { 1 } else { 3 }, format.has_alpha());
        let channels = colours + usize::from(alpha);
        let mut bytes = vec![0; picture.pixels.len() * channels * usize::from(bits.div_ceil(8))];
        if channels == 3 && bits <= 8 && format.stored_dither().is_none() {
            for (codes, pixel) in bytes.as_chunks_mut::<3>().0.iter_mut().zip(&picture.pixels) {
                *codes = [levels.code(pixel[0]) as u8, levels.code(pixel[1]) as u8, levels.code(pixel[2]) as u8];
            }
        } else {
            quantise_any(picture, format, levels, &mut bytes);
        }
        Raster { width: picture.width, height: picture.height, channels, bits, bytes }
    }
}

fn quantise_any(picture: &Picture, format: &Format, levels: &Levels, bytes: &mut [u8]) {
    let (is_grey, has_alpha, width) = (format.is_grey(), format.has_alpha(), picture.width as usize);
    let values = format.stored_dither().map(|_| levels.values()).unwrap_or_default();
    let mut ditherers = [(); 3].map(|()| Some(Ditherer::new(format.stored_dither()?, levels, &values, width)));
    let (wide, mut at) = (levels.top() > 255, 0);
    let mut put = |code: u32| {
        if wide {
            bytes[at] = (code >> 8) as u8;
            at += 1;
        }
        bytes[at] = code as u8;
        at += 1;
    };
    for (y, row) in picture.pixels.chunks_exact(width).enumerate() {
        for (x, &[red, green, blue, alpha]) in row.iter().enumerate() {
            let mut colour = Rgb::new(red, green, blue);
            if has_alpha && alpha != 1.0 {
                colour /= if alpha == 0.0 { 1e-6 } else { alpha };
            }
            let samples = if is_grey { &[grey(colour)][..] } else { &colour.to_array() };
            for (&sample, ditherer) in samples.iter().zip(&mut ditherers) {
                put(ditherer.as_mut().map_or_else(|| levels.code(sample), |ditherer| ditherer.code(sample, x, y)));
            }
            if has_alpha {
                put((alpha.clamp(0.0, 1.0) * levels.top() as f32 + 0.5) as u32);
            }
        }
    }
}

impl Raster {
    /// Fills 8 or 16 bits by repeating each sample's own.
    pub fn widen(&mut self) {
        let bits = self.bits;
        match bits {
            8 | 16 => {}
            ..8 => self.bytes.iter_mut().for_each(|code| *code = *code << (8 - bits) | *code >> (2 * bits - 8)),
            _ => {
                for pair in self.bytes.as_chunks_mut::<2>().0 {
                    let code = u16::from_be_bytes(*pair);
                    *pair = (code << (16 - bits) | code >> (2 * bits - 16)).to_be_bytes();
                }
            }
        }
        self.bits = bits.next_multiple_of(8);
    }
}
