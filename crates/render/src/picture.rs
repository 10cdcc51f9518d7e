//! A rendered frame.

use crate::tile::TileImage;
use crate::{Options, Rect, TILE};
use glam::Vec4;
use kinora_base::Gamma;

/// A rendered frame, before it is converted for a file or a screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Red, green, blue and alpha in reading order: premultiplied, unclamped and never NaN.
    pub pixels: Vec<[f32; 4]>,
    /// The space of the colours. With `None` they go into files as they are.
    pub gamma: Option<Gamma>,
    /// The distance from the camera at each pixel's centre, infinite where nothing is hit.
    pub depth: Option<Vec<f32>>,
}

/// A row of tiles' share of a [`Picture`], which threads can fill apart from the others.
pub(crate) struct Band<'a> {
    pixels: &'a mut [[f32; 4]],
    depth: Option<&'a mut [f32]>,
}

impl Picture {
    /// Returns a black picture, which is clear if it has alpha.
    pub(crate) fn blank(options: &Options, gamma: Option<Gamma>) -> Self {
        let (width, height, alpha) = (options.width, options.height, if options.alpha { 0.0 } else { 1.0 });
        let area = width as usize * height as usize;
        let depth = options.depth.then(|| vec![f32::INFINITY; area]);
        Self { width, height, pixels: vec![[0.0, 0.0, 0.0, alpha]; area], gamma, depth }
    }

    pub(crate) fn bands(&mut self) -> impl Iterator<Item = Band<'_>> {
        let size = (self.width as usize * TILE as usize).max(1);
        let mut depths = self.depth.iter_mut().flat_map(move |depth| depth.chunks_mut(size));
        self.pixels.chunks_mut(size).map(move |pixels| Band { pixels, depth: depths.next() })
    }
}

impl Band<'_> {
    /// Copies in the wanted part of a tile.
    pub fn paste(&mut self, tile: Rect, image: &TileImage, options: &Options) {
        debug_assert!(image.values.len() == tile.area());
        let wanted = options.wanted();
        let left = tile.left.max(wanted.left);
        let length = ((tile.left + tile.width).min(wanted.left + wanted.width) - left) as usize;
        for row in tile.top.max(wanted.top)..(tile.top + tile.height).min(wanted.top + wanted.height) {
            let from = ((row - tile.top) * tile.width + left - tile.left) as usize;
            let to = (row - tile.top) as usize * options.width as usize + left as usize;
            for (pixel, &value) in self.pixels[to..][..length].iter_mut().zip(&image.values[from..]) {
                *pixel = pixel_of(value, options.alpha);
            }
            if let Some(depth) = &mut self.depth {
                depth[to..][..length].copy_from_slice(&image.depth[from..][..length]);
            }
        }
    }
}

/// Turns one of a tile's values into a pixel of a [`Picture`].
#[inline(always)]
pub(crate) fn pixel_of(value: Vec4, has_alpha: bool) -> [f32; 4] {
    let value = Vec4::select(value.is_nan_mask(), Vec4::ZERO, value);
    value.with_w(if has_alpha { 1.0 - value.w } else { 1.0 }).into()
}
