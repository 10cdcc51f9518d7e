//! How a scene is to be sampled.

use kinora_base::Content;

/// How a picture is made of a scene. Equal scenes and equal options give equal pictures.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Options {
    pub width: u32,
    pub height: u32,
    /// The part to render. The rest of the picture is black.
    pub region: Option<Rect>,
    /// POV-Ray's quality level, 0 to 9.
    pub quality: u8,
    pub antialias: Option<Antialias>,
    /// Whether the background is see-through.
    pub alpha: bool,
    /// Whether to fill [`Picture::depth`](crate::Picture::depth).
    pub depth: bool,
    /// Whether B-spline surfaces are drawn into Z-buffers instead of traced, and area lights are points.
    pub draft: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub struct Rect {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Antialias {
    pub method: AntialiasMethod,
    pub threshold: f32,
    /// How finely a pixel is divided, from 1 to 9.
    pub depth: u32,
    /// How far samples are moved at random, from 0 to 1.
    pub jitter: f32,
    pub gamma: f32,
}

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
    fn default() -> Self {
        Self { method: AntialiasMethod::Grid, threshold: 0.3, depth: 3, jitter: 1.0, gamma: 2.5 }
    }
}
