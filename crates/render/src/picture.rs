//! A rendered frame.

use kinora_base::Gamma;

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Red, green, blue and alpha in reading order: premultiplied, unclamped and never NaN.
    pub pixels: Vec<[f32; 4]>,
    /// The space of the colours. With `None` they go into files as they are.
    pub gamma: Option<Gamma>,
    /// The distance from the camera at each pixel's centre, infinite where nothing is hit.
    pub depth: Option<Vec<f32>>,
}
