//! Placing a drawing by an edge or a corner of the picture.

use crate::{DAffine2, DVec2, Moment, Rect};
use kinora_base::Content;
use kinora_motion::Track;

/// A place in the picture that the same place of a drawing's box at rest is moved to.
#[derive(Clone, Debug, Content)]
pub struct Anchor {
    /// The place in both boxes, from 0 at the lower left to 1 at the upper right.
    pub shares: DVec2,
    /// What the picture shows of the plane.
    pub picture: Rect,
    /// The distance from the picture's edges, in x and y.
    pub margin: Track,
    /// The way that the margin moves the drawing along each axis: 1, 0 or -1.
    pub inward: DVec2,
}

impl Anchor {
    /// The move for a drawing with this box at rest.
    pub(crate) fn affine(&self, rest: Rect, moment: &Moment) -> DAffine2 {
        let place = |bounds: Rect| bounds.centre() + bounds.size() * (self.shares - 0.5);
        let margin = DVec2::from_slice(&self.margin.at(moment.clock));
        DAffine2::from_translation(place(self.picture) + margin * self.inward - place(rest))
    }
}
