//! Bold and italic letters for a font that has no such face.

use super::{Face, FontStyle};
use kurbo::{Affine, BezPath, Diagonal2};
use skrifa::Tag;

/// How far a face without an italic is slanted, and by how many ems one without a bold is thickened on each side.
const SLANT: f64 = 0.22;
const THICKENING: f64 = 0.018;

/// What has to be done to a face's glyphs to give a style.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::sources) struct Synthesis {
    pub thickens: bool,
    pub slants: bool,
}

impl Synthesis {
    pub fn new(face: &Face, style: FontStyle) -> Self {
        let varies = |tag| face.variations(style).iter().any(|&(axis, _)| axis == Tag::new(tag));
        Self {
            thickens: style.weight >= 600 && face.style.weight < 600 && !varies(b"wght"),
            slants: style.is_italic && !face.style.is_italic && !varies(b"ital") && !varies(b"slnt"),
        }
    }

    /// Changes a glyph's path, which is in the units of its face.
    pub fn apply(self, mut path: BezPath, face: &Face) -> BezPath {
        if self.thickens {
            let by = THICKENING * face.em();
            path = kurbo::expand_path(&path, Diagonal2::new(by, by), kurbo::Join::Miter, 4.0, by / 20.0);
        }
        if self.slants {
            path.apply_affine(Affine::skew(SLANT, 0.0));
        }
        path
    }
}
