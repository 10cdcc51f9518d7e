//! A torus whose tube overlaps itself, with a choice of what becomes of the overlap.

use super::band::Band;
use super::beam::{Beam, BlindSpot};
use super::ring::box_around;
use super::shape::{Curved, Shape, normals_singly};
use super::torus::{torus, torus_uv};
use super::{BuiltShape, ShapeError};
use crate::lanes::Points;
use crate::{Crossing, Crossings, Lanes};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Content, DVec2, DVec3, Triple};

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Overlap {
    /// It is a hollow.
    Difference,
    /// It is all that is left.
    Intersection,
    /// It is solid, and has no surface.
    Merge,
    /// It is solid, and has a surface.
    Union,
}

/// A plain torus, if the tube is too thin to overlap.
pub fn spindle_torus(major: f64, minor: f64, overlap: Overlap) -> Result<BuiltShape, ShapeError> {
    if !(major > 1e-5 * minor && minor > major) {
        return torus(major, minor);
    }
    let tip = (minor * minor - major * major).sqrt();
    let (apple, spindle) =
        (Band::new(DVec2::X * major, minor, [-minor, minor]), Band::new(DVec2::X * -major, minor, [-tip, tip]));
    let bounds = box_around(if overlap == Overlap::Intersection { spindle.ring } else { apple.ring });
    let body = SpindleTorus { major, apple, spindle, overlap };
    Ok(Shape { name: "torus", source: (major, minor, overlap).digest(), bounds, extent: bounds, body }.made())
}

#[derive(Debug)]
struct SpindleTorus {
    major: f64,
    apple: Band,
    spindle: Band,
    overlap: Overlap,
}

impl Curved for SpindleTorus {
    fn blind_spot(&self) -> BlindSpot {
        BlindSpot::ALGEBRAIC
    }

    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        if self.overlap != Overlap::Intersection {
            self.apple.search(lanes, beam);
        }
        if self.overlap != Overlap::Merge {
            self.spindle.search(lanes, beam);
        }
    }

    #[inline(always)]
    fn contains<S: Simd>(&self, _: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        match self.overlap {
            Overlap::Difference => self.apple.contains(point) & !self.spindle.contains(point),
            Overlap::Intersection => self.spindle.contains(point),
            Overlap::Merge | Overlap::Union => self.apple.contains(point),
        }
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes) -> Points {
        normals_singly(points, crossings, active, |point, _| match self.overlap {
            _ if self.apple.distance(point) < self.spindle.distance(point) => self.apple.normal(point),
            Overlap::Difference => -self.spindle.normal(point),
            _ => self.spindle.normal(point),
        })
    }

    fn uv(&self, point: DVec3, _: Crossing) -> Option<DVec2> {
        Some(torus_uv(self.major, point))
    }
}
