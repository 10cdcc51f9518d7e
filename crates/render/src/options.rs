//! How a scene is to be sampled.

use kinora_base::Content;

/// How a picture is made of a scene. Equal scenes and equal options give equal pictures.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Options {
    /// The picture's width in pixels.
    pub width: u32,
    /// The picture's height in pixels.
    pub height: u32,
    /// The part to render. The rest of the picture is black.
    pub region: Option<Rect>,
    /// POV-Ray's quality level, 0 to 9.
    pub quality: u8,
    /// How edges are smoothed. With `None` there is one sample to a pixel.
    pub antialias: Option<Antialias>,
    /// Whether the background is see-through.
    pub alpha: bool,
    /// Whether to fill [`Picture::depth`](crate::Picture::depth).
    pub depth: bool,
    /// Whether B-spline surfaces are drawn into Z-buffers instead of traced, and area lights are points.
    pub draft: bool,
}

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub struct Rect {
    /// The first column, counting from 0.
    pub left: u32,
    /// The first row, counting from 0 at the top.
    pub top: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

/// The settings of adaptive anti-aliasing. The defaults are POV-Ray's.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Antialias {
    /// Where further samples are taken.
    pub method: AntialiasMethod,
    /// How much two samples must differ, summed over their channels, for more to be taken between them.
    pub threshold: f32,
    /// How finely a pixel is divided, from 1 to 9.
    pub depth: u32,
    /// How far samples are moved at random, from 0 to 1.
    pub jitter: f32,
    /// The gamma with which samples are encoded before they are compared.
    pub gamma: f32,
}

/// POV-Ray's `Sampling_Method`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum AntialiasMethod {
    /// Method 1: a grid of samples in pixels that differ from a neighbour.
    Grid,
    /// Method 2: squares are halved while their corners differ.
    Recursive,
}

impl Options {
    /// Returns options for full quality, without anti-aliasing.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, region: None, quality: 9, antialias: None, alpha: false, depth: false, draft: false }
    }

    /// Returns the part to render, cut to the picture.
    pub(crate) fn wanted(&self) -> Rect {
        let Rect { left, top, width, height } = self.region.unwrap_or(Rect { left: 0, top: 0, width: !0, height: !0 });
        let (left, top) = (left.min(self.width), top.min(self.height));
        let (width, height) = (width.min(self.width - left), height.min(self.height - top));
        if width == 0 || height == 0 { Rect::default() } else { Rect { left, top, width, height } }
    }
}

impl Default for Antialias {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self { method: AntialiasMethod::Grid, threshold: 0.3, depth: 3, jitter: 1.0, gamma: 2.5 }
    }
}
