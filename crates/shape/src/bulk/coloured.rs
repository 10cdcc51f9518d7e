//! A shape whose parts or points each have a colour, which takes the place of that of its pigment.

use super::{Bulk, Spheres, Tubes};
use crate::prelude::*;
use crate::{AnyShape, Mesh};
use kinora_base::{Rgb, Shared};

/// A colour for each of some things.
#[derive(Clone, Debug, Content)]
pub struct Colours {
    /// The colours to choose from.
    pub palette: Vec<Rgb>,
    /// Each thing's place in the palette. Without these, the palette has the things' own colours in order.
    pub entries: Option<Vec<u32>>,
}

impl Colours {
    /// Returns the number of things.
    pub fn count(&self) -> usize {
        self.entries.as_ref().map_or(self.palette.len(), Vec::len)
    }

    /// Returns the place in the palette of one thing's colour.
    #[inline(always)]
    pub fn entry(&self, number: u32) -> u32 {
        self.entries.as_ref().map_or(number, |entries| entries[number as usize])
    }

    #[inline(always)]
    fn of(&self, number: u32) -> Rgb {
        self.palette[self.entry(number) as usize]
    }
}

/// What has the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Sites {
    /// The spheres, tubes or faces.
    Parts,
    /// The ends of tubes, each for its half, or the vertices of a mesh, between which colours are blended.
    Points,
}

/// Spheres, tubes or a mesh, with colours. The shape is shared, so that new colours need no new BVH.
#[derive(Debug, Content)]
pub struct Coloured {
    shape: Shared<AnyShape>,
    colours: Shared<Colours>,
    sites: Sites,
}

impl Primitive {
    /// Gives colours to spheres, tubes or a mesh, unless it has another number of those sites.
    pub fn coloured(&self, colours: Shared<Colours>, sites: Sites) -> Result<Self, ShapeError> {
        let is_listed = |&entry: &u32| (entry as usize) < colours.palette.len();
        match self {
            Self::Shape(shape)
                if site_count(shape, sites) == Some(colours.count())
                    && colours.entries.iter().flatten().all(is_listed) =>
            {
                Ok(Self::shape(Coloured { shape: shape.clone(), colours, sites }))
            }
            _ => Err(ShapeError::Invalid(format!("these colours do not fit the {}", self.name()))),
        }
    }

    /// Returns the shape, if it has colours of its own.
    pub fn as_coloured(&self) -> Option<&Coloured> {
        if let Self::Shape(shape) = self { shape.downcast() } else { None }
    }
}

fn site_count(shape: &AnyShape, sites: Sites) -> Option<usize> {
    let [parts, points] = if let Some(tubes) = shape.downcast::<Bulk<Tubes>>() {
        [tubes.elements.pairs.len(), tubes.elements.points.len()]
    } else if let Some(mesh) = shape.downcast::<Mesh>() {
        [mesh.face_count(), mesh.data().vertices.len()]
    } else {
        [shape.downcast::<Bulk<Spheres>>()?.elements.centres.len(); 2]
    };
    Some(if sites == Sites::Parts { parts } else { points })
}

impl Coloured {
    /// Returns the shape without its colours, those colours, and what has them.
    pub fn parts(&self) -> (&AnyShape, &Colours, Sites) {
        (&self.shape, &self.colours, self.sites)
    }

    /// Returns the colour at a hit. `point` gives its place in the shape's own space.
    #[inline]
    pub fn colour(&self, hit: Hit, point: impl FnOnce() -> DVec3) -> Rgb {
        let (colours, part) = (&*self.colours, hit.part as usize);
        match self.sites {
            Sites::Points if let Some(tubes) = self.shape.downcast::<Bulk<Tubes>>() => {
                let is_at_end = tubes.elements.get(part).share(Triple::<f64>::from(point())) > 0.5;
                colours.of(tubes.elements.pairs[part][usize::from(is_at_end)])
            }
            Sites::Points if let Some(mesh) = self.shape.downcast::<Mesh>() => {
                let [first, second, third] = mesh.data().faces[part].map(|vertex| colours.of(vertex));
                first + (second - first) * hit.coords[0] + (third - first) * hit.coords[1]
            }
            _ => colours.of(hit.part),
        }
    }
}

impl Shape for Coloured {
    fn name(&self) -> &'static str {
        "coloured shape"
    }

    fn bounds(&self) -> Aabb {
        self.shape.0.bounds()
    }

    fn prepare(&self, noise: NoiseSettings) {
        self.shape.0.prepare(noise);
    }

    fn intersect(&self, rays: &RayPacket, noise: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        self.shape.0.intersect(rays, noise, hits)
    }

    fn has_inside(&self) -> bool {
        self.shape.0.has_inside()
    }

    fn contains(&self, points: &Points, active: Lanes, noise: NoiseSettings) -> Lanes {
        self.shape.0.contains(points, active, noise)
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, noise: NoiseSettings) -> Points {
        self.shape.0.normals(points, hits, active, noise)
    }
}
