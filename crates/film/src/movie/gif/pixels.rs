//! A frame as a GIF can show it: each pixel is either an opaque colour or transparent.

use crate::still::{BAYER_4, Raster};
use kinora_base::Rgb;

/// An 8-bit colour, with a further bit that is set unless the pixel is transparent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pixel(pub u32);

impl Pixel {
    pub const TRANSPARENT: Self = Self(0);

    #[inline]
    pub fn new([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_le_bytes([red, green, blue, 1]))
    }

    /// The nearest colour to a point with coordinates from 0 to 255.
    pub fn near(point: Rgb) -> Self {
        Self::new(point.to_array().map(|level| (level + 0.5) as u8))
    }

    /// The inverse of [`Self::number`].
    pub fn from_number(number: usize) -> Self {
        Self(number as u32 | 1 << 24)
    }

    /// The colour's place among all 2^24.
    #[inline]
    pub fn number(self) -> usize {
        self.0 as usize & 0xff_ffff
    }

    #[inline]
    pub fn rgb(self) -> [u8; 3] {
        let [red, green, blue, _] = self.0.to_le_bytes();
        [red, green, blue]
    }

    /// The colour as a point with coordinates from 0 to 255.
    #[inline]
    pub fn point(self) -> Rgb {
        Rgb::from_array(self.rgb().map(f32::from))
    }
}

/// Converts a raster of 8-bit RGB or RGBA.
pub fn pixels(raster: &Raster) -> Vec<Pixel> {
    if raster.channels == 3 {
        return raster.bytes.as_chunks().0.iter().map(|&rgb| Pixel::new(rgb)).collect();
    }
    let pixel = |(at, &[red, green, blue, alpha]): (usize, &[u8; 4])| match alpha {
        HALF.. => Pixel::new([red, green, blue]),
        1.. if shows_though_faint(raster, at) => Pixel::new([red, green, blue]),
        _ => Pixel::TRANSPARENT,
    };
    raster.bytes.as_chunks().0.iter().enumerate().map(pixel).collect()
}

const HALF: u8 = 128;
/// A line that covers less of its pixels than this, in 255ths, is dithered rather than drawn solid.
const FAINTEST_LINE: u8 = 16;

/// Decides on a pixel that is under half opaque. The fringe of a solid shape is left out, the crest of a thin line is
/// drawn, and a faint area is dithered, so that nothing vanishes.
fn shows_though_faint(raster: &Raster, at: usize) -> bool {
    let (width, height) = (raster.width as usize, raster.height as usize);
    let (x, y) = (at % width, at / width);
    let alpha = |right: isize, down: isize| {
        let (x, y) = (x.saturating_add_signed(right).min(width - 1), y.saturating_add_signed(down).min(height - 1));
        raster.bytes[4 * (y * width + x) + 3]
    };
    let own = alpha(0, 0);
    let is_fringe = (-1..=1).any(|down| (-1..=1).any(|right| alpha(right, down) >= HALF));
    let is_crest = |(right, down): (isize, isize)| {
        let beside = |steps: isize| alpha(steps * right, steps * down).max(alpha(-steps * right, -steps * down));
        beside(1) <= own && beside(2) < own / 2
    };
    let is_line = own >= FAINTEST_LINE && [(1, 0), (0, 1)].into_iter().any(is_crest);
    !is_fringe && (is_line || own > 16 * BAYER_4[y % 4][x % 4] + 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many pixels show in each column of an image whose four rows have these alphas.
    fn shown(alphas: [u8; 8]) -> [usize; 8] {
        let bytes = alphas.map(|alpha| [255, 0, 0, alpha]).as_flattened().repeat(4);
        let pixels = pixels(&Raster { width: 8, height: 4, channels: 4, bits: 8, bytes });
        std::array::from_fn(|x| (0..4).filter(|y| pixels[8 * y + x] != Pixel::TRANSPARENT).count())
    }

    #[test]
    fn faint_lines_and_areas_show_but_fringes_do_not() {
        assert_eq!(shown([0, 0, 0, 40, 0, 0, 0, 0]), [0, 0, 0, 4, 0, 0, 0, 0]);
        assert_eq!(shown([0, 0, 100, 255, 255, 100, 0, 0]), [0, 0, 0, 4, 4, 0, 0, 0]);
        assert_eq!(shown([64; 8]).iter().sum::<usize>(), 8);
    }
}
