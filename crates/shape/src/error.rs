//! Why a description makes no shape.

/// A reason why a shape cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    /// A whole sentence on what is wrong with a shape's numbers, lists or font.
    #[error("{0}")]
    Invalid(String),
    /// The named shape has a zero normal.
    #[error("the normal of this {0} has no length")]
    NoNormal(&'static str),
    /// The named shape's ends coincide.
    #[error("the two ends of this {0} are the same point")]
    NoLength(&'static str),
    /// A mesh has no faces.
    #[error("this mesh has no triangles")]
    EmptyMesh,
    /// An image of this width and height has no cell.
    #[error("a height field needs an image of at least 2 by 2 pixels, but this one is {0} by {1}")]
    SmallHeightField(usize, usize),
}

pub(crate) fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), ShapeError> {
    if holds { Ok(()) } else { Err(ShapeError::Invalid(complaint())) }
}

pub(crate) fn require_finite(shape: &str, finite: bool) -> Result<(), ShapeError> {
    require(finite, || format!("this {shape} has a number that is infinite or undefined"))
}
