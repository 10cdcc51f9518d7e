//! B-spline surfaces as shapes: the true surface, or fibres, hair or points on it.

mod cell;
mod closest;
mod curves;
mod look;
mod patches;
mod solid;
#[cfg(test)]
mod tests;
mod triangles;

pub use curves::CurveVertex;
pub use look::{Field, Hair, Look, Scatter};

use crate::prelude::*;
use closest::ClosestHits;
use curves::CurveBvh;
use kinora_surface::{Enclosure, Net};
use solid::Solid;
use std::sync::OnceLock;

/// The most Bezier points that all spans may have together, which come to 1 GiB.
const MAX_BEZIER_POINTS: usize = 1 << 25;

/// A B-spline surface with its look. Most are only steps on the way to another, so all that rays need is made on
/// demand.
#[derive(Debug, Content)]
pub struct BSpline {
    net: Net,
    look: Look,
    #[content(skip)]
    enclosure: OnceLock<Enclosure>,
    #[content(skip)]
    vertices: OnceLock<Vec<CurveVertex>>,
    #[content(skip)]
    index: OnceLock<Index>,
}

#[derive(Debug)]
enum Index {
    Solid(Solid),
    Curves(CurveBvh),
}

impl Primitive {
    /// Makes a B-spline surface, unless it or its look is too large.
    pub fn bspline(net: Net, look: Look) -> Result<Self, ShapeError> {
        let bezier_points = net.axes().iter().map(|axis| (axis.breaks().len() - 1) * axis.order()).product::<usize>();
        if bezier_points > MAX_BEZIER_POINTS {
            return Err(ShapeError::Invalid(format!(
                "this surface's spans times its two orders come to {bezier_points}, but the limit is {MAX_BEZIER_POINTS}"
            )));
        }
        look.check()?;
        let (enclosure, vertices, index) = Default::default();
        Ok(Self::shape(BSpline { net, look, enclosure, vertices, index }))
    }

    /// Returns the B-spline surface, if the primitive is one.
    pub fn as_bspline(&self) -> Option<&BSpline> {
        if let Self::Shape(shape) = self { shape.downcast() } else { None }
    }
}

impl BSpline {
    /// Returns the control net.
    pub fn net(&self) -> &Net {
        &self.net
    }

    /// Returns how the surface is drawn.
    pub fn look(&self) -> &Look {
        &self.look
    }

    /// Returns whether the surface is closed, and which side is its outside.
    pub fn enclosure(&self) -> Enclosure {
        *self.enclosure.get_or_init(|| self.net.enclosure())
    }

    /// Returns the vertices of the fibres, hairs or points. The solid look has none.
    pub fn vertices(&self) -> &[CurveVertex] {
        get_or_build(&self.vertices, || self.look.vertices(&self.net, self.enclosure().side)).as_slice()
    }

    /// Builds what rays need. [`Shape::prepare`] leaves this to the renderer, which may rasterise the surface instead.
    pub fn prepare_for_rays(&self) {
        self.index();
    }

    /// Returns the true surface, if that is what is drawn.
    fn solid(&self) -> Option<&Solid> {
        match matches!(self.look, Look::Solid).then(|| self.index()) {
            Some(Index::Solid(solid)) => Some(solid),
            _ => None,
        }
    }

    fn index(&self) -> &Index {
        get_or_build(&self.index, || match self.look {
            Look::Solid => Index::Solid(Solid::new(&self.net)),
            _ => Index::Curves(CurveBvh::new(self.vertices())),
        })
    }
}

impl Shape for BSpline {
    fn name(&self) -> &'static str {
        "bspline"
    }

    fn bounds(&self) -> Aabb {
        let hull = self.net.hull();
        hull.grown(self.look.margin() + 1e-5 * hull.size().max_element())
    }

    fn extent(&self, to_world: &kinora_base::DAffine3) -> Aabb {
        self.net.hull().grown(self.look.margin()).transformed(to_world)
    }

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        match self.index() {
            Index::Solid(solid) => solid.search(rays, hits),
            Index::Curves(index) => {
                vectorized!(simd => index.search(simd, self.vertices(), rays, ClosestHits::new(rays, hits)))
            }
        }
    }

    fn has_inside(&self) -> bool {
        matches!(self.look, Look::Solid) && self.enclosure().is_solid
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        self.has_inside().then(|| self.solid()).flatten().map_or(0, |solid| solid.contains(points, active))
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        match self.solid() {
            Some(solid) => vectorized!(simd => solid.patches.normals(simd, hits, active, self.enclosure().side)),
            None => curves::normals(self.vertices(), points, hits, active),
        }
    }

    fn uv(&self, _: DVec3, hit: Hit) -> Option<DVec2> {
        Some(match self.solid() {
            Some(solid) => solid.patches.uv(hit),
            None => curves::uv(self.vertices(), hit),
        })
    }
}
