//! A drawing as one sheet of a frame.

use crate::Drawing;
use kinora_base::{Content, Shared};

/// It holds what is drawn, not how that came about, so its digest changes only when the picture does.
#[derive(Clone, Debug, Content)]
pub struct Cel {
    pub drawing: Shared<Drawing>,
    /// Whether it lies between the background and the 3D picture, rather than over both.
    pub is_under: bool,
}

impl Cel {
    /// The drawings that lie under the 3D picture, and those that lie over it.
    pub fn levels(cels: &[Self]) -> [Vec<&Drawing>; 2] {
        [true, false]
            .map(|is_under| cels.iter().filter(|cel| cel.is_under == is_under).map(|cel| &*cel.drawing).collect())
    }
}
