//! B-spline surfaces as shapes: the true surface, or fibres, hair or points on it.

mod beads;
mod cell;
mod draft;
mod look;
mod patches;
mod solid;
#[cfg(test)]
mod tests;
mod triangles;

pub(crate) use draft::redraw;
pub use draft::{Samples, Viewpoint};
pub use look::{Field, Hair, Look, Scatter};

use crate::form::made;
use crate::lanes::Points;
use crate::{Crossing, Crossings, Form, Goal, Lanes, Packet, Primitive, ShapeError};
use beads::{Bead, BeadIndex};
use kinora_base::{Aabb, Content, DVec2, DVec3};
use kinora_field::NoiseSettings;
use kinora_surface::{Enclosure, Net};
use solid::Solid;
use std::sync::OnceLock;

/// Bezier points of all spans together: 1 GiB.
const MOST_BEZIER_POINTS: usize = 1 << 25;

/// Most surfaces are only steps on the way to another, so all that rays need is made when first asked for.
#[derive(Debug, Content)]
pub struct BSpline {
    net: Net,
    look: Look,
    #[content(skip)]
    enclosure: OnceLock<Enclosure>,
    #[content(skip)]
    beads: OnceLock<Vec<Bead>>,
    #[content(skip)]
    index: OnceLock<Index>,
}

#[derive(Debug)]
enum Index {
    Solid(Solid),
    Beads(BeadIndex),
}

impl Primitive {
    pub fn bspline(net: Net, look: Look) -> Result<Self, ShapeError> {
        let bezier_points = net.axes().iter().map(|axis| (axis.breaks().len() - 1) * axis.order()).product::<usize>();
        if bezier_points > MOST_BEZIER_POINTS {
            return Err(ShapeError::Invalid(format!(
                "this surface's spans times its two orders come to {bezier_points}, but the limit is {MOST_BEZIER_POINTS}"
            )));
        }
        look.check()?;
        let (enclosure, beads, index) = Default::default();
        Ok(Self::form(BSpline { net, look, enclosure, beads, index }))
    }

    pub fn as_bspline(&self) -> Option<&BSpline> {
        if let Self::Shape(form) = self { form.downcast() } else { None }
    }
}

impl BSpline {
    pub fn net(&self) -> &Net {
        &self.net
    }

    pub fn look(&self) -> &Look {
        &self.look
    }

    pub fn enclosure(&self) -> Enclosure {
        *self.enclosure.get_or_init(|| self.net.enclosure())
    }

    /// Empty for the solid look.
    fn beads(&self) -> &[Bead] {
        made(&self.beads, || self.look.beads(&self.net, self.enclosure().side)).as_slice()
    }

    fn index(&self) -> &Index {
        made(&self.index, || match self.look {
            Look::Solid => Index::Solid(Solid::new(&self.net)),
            _ => Index::Beads(BeadIndex::new(self.beads())),
        })
    }

    fn search(&self, rays: &Packet, goal: Goal, found: &mut Crossings) -> Lanes {
        match self.index() {
            Index::Solid(solid) => solid.search(rays, goal, found),
            Index::Beads(index) => index.search(self.beads(), rays, goal, found),
        }
    }
}

impl Form for BSpline {
    fn name(&self) -> &'static str {
        "bspline"
    }

    fn bounds(&self) -> Aabb {
        let hull = self.net.hull();
        hull.grown(self.look.reach() + 1e-5 * hull.size().max_element())
    }

    fn extent(&self, placed: &kinora_base::DAffine3) -> Aabb {
        self.net.hull().grown(self.look.reach()).transformed(placed)
    }

    fn first_crossings(&self, rays: &Packet, _: NoiseSettings, found: &mut Crossings) -> Lanes {
        self.search(rays, Goal::Nearest, found)
    }

    fn any_crossings(&self, rays: &Packet, _: NoiseSettings, scratch: &mut Crossings) -> Lanes {
        self.search(rays, Goal::Any, scratch)
    }

    fn has_inside(&self) -> bool {
        matches!(self.look, Look::Solid) && self.enclosure().is_solid
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        match self.has_inside().then(|| self.index()) {
            Some(Index::Solid(solid)) => solid.contains(points, active),
            _ => 0,
        }
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes, _: NoiseSettings) -> Points {
        match self.index() {
            Index::Solid(solid) => solid.patches.normals(crossings, active, self.enclosure().side),
            Index::Beads(_) => beads::normals(self.beads(), points, crossings, active),
        }
    }

    fn uv(&self, _: DVec3, crossing: Crossing) -> Option<DVec2> {
        Some(match self.index() {
            Index::Solid(solid) => solid.patches.uv(crossing),
            Index::Beads(_) => beads::uv(self.beads(), crossing),
        })
    }
}

/// The nearest crossing so far of each ray of a packet.
struct Nearest<'a> {
    goal: Goal,
    /// A crossing's distance, or else the ray's end. Negative once a ray needs no more.
    far: [f64; crate::PACKET],
    found: &'a mut Crossings,
    crossed: Lanes,
}

impl<'a> Nearest<'a> {
    #[inline(always)]
    fn new(rays: &Packet, goal: Goal, found: &'a mut Crossings) -> Self {
        Self { goal, far: rays.far, found, crossed: 0 }
    }

    /// Ties are settled by the crossings themselves, so the order of offering does not matter.
    #[inline(always)]
    fn offer(&mut self, lane: usize, crossing: Crossing) {
        let wins_tie = || {
            let best = self.found.get(lane);
            self.crossed & 1 << lane != 0 && (crossing.part, crossing.coords) < (best.part, best.coords)
        };
        if crossing.distance < self.far[lane] || crossing.distance == self.far[lane] && wins_tie() {
            self.found.set(lane, crossing);
            self.far[lane] = if self.goal == Goal::Any { -1.0 } else { crossing.distance };
            self.crossed |= 1 << lane;
        }
    }
}
