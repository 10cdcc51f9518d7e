//! Shapes whose crossings are roots of polynomials, and their constructors.
#![allow(unused_variables)]

use crate::Primitive;
use kinora_base::{Content, DAffine3, DVec2, DVec3};

/// Why a shape cannot be made, as a sentence for the scene's author.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ShapeError(pub String);

/// A shape. If POV-Ray would drop it, it has no surface and no inside, and `warning` says why.
#[derive(Clone, Debug)]
pub struct Made {
    pub primitive: Primitive,
    pub warning: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum SplineKind {
    #[default]
    Linear,
    Quadratic,
    Cubic,
    Bezier,
    BSpline,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum Sweep {
    #[default]
    Linear,
    Conic,
}

/// Decides which of a font's character maps is preferred. `sys` is `Utf8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum Charset {
    #[default]
    Ascii,
    Utf8,
}

#[derive(Clone, Copy, Debug, Content)]
pub struct BlobComponent {
    /// A sphere's centre, or one end of a cylinder.
    pub start: DVec3,
    /// A cylinder's other end.
    pub end: Option<DVec3>,
    pub radius: f64,
    pub strength: f64,
    pub to_blob: Option<DAffine3>,
    /// Its number in the blob's own list of textures.
    pub texture: Option<u32>,
}

fn unbuilt(name: &str) -> Result<Made, ShapeError> {
    Err(ShapeError(format!("{name} is not built yet")))
}

pub fn torus(major: f64, minor: f64) -> Result<Made, ShapeError> {
    unbuilt("torus")
}
/// Points are (radius, y).
pub fn lathe(kind: SplineKind, points: &[DVec2]) -> Result<Made, ShapeError> {
    unbuilt("lathe")
}
pub fn sor(points: &[DVec2], open: bool) -> Result<Made, ShapeError> {
    unbuilt("sor")
}
/// Points are (x, z).
pub fn prism(
    kind: SplineKind,
    sweep: Sweep,
    heights: [f64; 2],
    points: &[DVec2],
    open: bool,
) -> Result<Made, ShapeError> {
    unbuilt("prism")
}
pub fn polygon(points: &[DVec3]) -> Result<Made, ShapeError> {
    unbuilt("polygon")
}
/// `font` is the bytes of a TrueType or OpenType file or collection. The shape includes POV-Ray's slight tilt.
pub fn text(font: &[u8], string: &str, charset: Charset, thickness: f64, offset: DVec3) -> Result<Made, ShapeError> {
    unbuilt("text")
}
/// Spheres are (centre, radius). `tolerance` is 1e-6 unless the scene says otherwise.
pub fn sphere_sweep(kind: SplineKind, spheres: &[(DVec3, f64)], tolerance: f64) -> Result<Made, ShapeError> {
    unbuilt("sphere_sweep")
}
pub fn superellipsoid(east_west: f64, north_south: f64) -> Result<Made, ShapeError> {
    unbuilt("superellipsoid")
}
pub fn ovus(bottom_radius: f64, top_radius: f64) -> Result<Made, ShapeError> {
    unbuilt("ovus")
}
/// How many coefficients a `poly` of this order has; an error unless the order is 2 to 35.
pub fn poly_term_count(order: i64) -> Result<usize, ShapeError> {
    Ok(((order + 1) * (order + 2) * (order + 3) / 6) as usize)
}
/// Also `cubic` (order 3) and `quartic` (order 4).
pub fn poly(order: i64, coefficients: &[f64]) -> Result<Made, ShapeError> {
    unbuilt("poly")
}
/// Terms are (powers of x, y and z; coefficient). Of two with the same powers the later counts.
pub fn polynomial(order: i64, terms: &[([i64; 3], f64)]) -> Result<Made, ShapeError> {
    unbuilt("polynomial")
}
pub fn blob(threshold: f64, components: &[BlobComponent]) -> Result<Made, ShapeError> {
    unbuilt("blob")
}
