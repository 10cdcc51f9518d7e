//! The lists of spheres and of tubes.

use crate::Shape;
use glam::Vec3;
use kinora_base::{Aabb, Content, DVec3, Triple};
use kinora_kernel::shape::{Ray, capsule::Capsule, sphere::Sphere};
use kinora_kernel::{Double, Mask};

/// Numbered solids, each of which is all that lies within a radius of something. Their numbers are finite.
pub trait Elements: Content + std::fmt::Debug + Send + Sync + 'static {
    /// Their keyword in the scene language.
    const NAME: &'static str;

    /// Returns how many there are.
    fn count(&self) -> usize;
    /// Tells whether the lists fit together.
    fn are_consistent(&self) -> bool;
    /// Returns an element's radius.
    fn radius(&self, number: usize) -> f64;
    /// Returns an element's bounds, which are empty if it has no radius.
    fn bounds(&self, number: usize) -> Aabb;
    /// Returns the distance of the first hit on an element past `t_min`, or infinity.
    fn first_hit<R: Double>(&self, number: usize, ray: &Ray<R>) -> R;
    /// Returns the shortest way from an element's centre or axis to a point.
    fn outward(&self, number: usize, point: DVec3) -> DVec3;
}

/// The radii of some elements.
#[derive(Clone, Debug, Content)]
pub enum Radii {
    /// One radius for all.
    Same(f64),
    /// A radius for each.
    Each(Vec<f32>),
}

impl Radii {
    #[inline(always)]
    fn of(&self, number: usize) -> f64 {
        match self {
            Self::Same(radius) => *radius,
            Self::Each(radii) => radii[number].into(),
        }
    }

    fn fit(&self, count: usize) -> bool {
        !matches!(self, Self::Each(radii) if radii.len() != count)
    }
}

/// Spheres.
#[derive(Debug, Content)]
pub struct Spheres {
    /// The centres.
    pub centres: Vec<Vec3>,
    /// The radii.
    pub radii: Radii,
}

impl Spheres {
    /// Returns one of them.
    #[inline(always)]
    pub fn get(&self, number: usize) -> Sphere {
        Sphere { centre: self.centres[number].as_dvec3(), radius: self.radius(number) }
    }
}

impl Elements for Spheres {
    const NAME: &'static str = "spheres";

    fn count(&self) -> usize {
        self.centres.len()
    }

    fn are_consistent(&self) -> bool {
        self.radii.fit(self.count())
    }

    #[inline(always)]
    fn radius(&self, number: usize) -> f64 {
        self.radii.of(number)
    }

    #[inline(always)]
    fn bounds(&self, number: usize) -> Aabb {
        if self.radius(number) > 0.0 { Shape::bounds(&self.get(number)) } else { Aabb::EMPTY }
    }

    #[inline(always)]
    fn first_hit<R: Double>(&self, number: usize, ray: &Ray<R>) -> R {
        let never = ray.t_min.splat(f64::INFINITY);
        let Some(found) = self.get(number).intersect(ray) else { return never };
        found.hit.select(found.t, never)
    }

    #[inline(always)]
    fn outward(&self, number: usize, point: DVec3) -> DVec3 {
        point - self.centres[number].as_dvec3()
    }
}

/// Tubes with round ends.
#[derive(Debug, Content)]
pub struct Tubes {
    /// The points at which tubes end.
    pub points: Vec<Vec3>,
    /// The numbers of each tube's two points.
    pub pairs: Vec<[u32; 2]>,
    /// The radii of the tubes.
    pub radii: Radii,
}

impl Tubes {
    /// Returns one of them.
    #[inline(always)]
    pub fn get(&self, number: usize) -> Capsule {
        let [start, end] = self.pairs[number];
        let ends = [self.points[start as usize].as_dvec3(), self.points[end as usize].as_dvec3()];
        Capsule { ends, radius: self.radius(number) }
    }
}

impl Elements for Tubes {
    const NAME: &'static str = "tubes";

    fn count(&self) -> usize {
        self.pairs.len()
    }

    fn are_consistent(&self) -> bool {
        self.radii.fit(self.count()) && self.pairs.as_flattened().iter().all(|&end| (end as usize) < self.points.len())
    }

    #[inline(always)]
    fn radius(&self, number: usize) -> f64 {
        self.radii.of(number)
    }

    #[inline(always)]
    fn bounds(&self, number: usize) -> Aabb {
        if self.radius(number) > 0.0 { self.get(number).bounds() } else { Aabb::EMPTY }
    }

    #[inline(always)]
    fn first_hit<R: Double>(&self, number: usize, ray: &Ray<R>) -> R {
        self.get(number).first_hit(ray)
    }

    #[inline(always)]
    fn outward(&self, number: usize, point: DVec3) -> DVec3 {
        self.get(number).outward(Triple::<f64>::from(point)).into_array().into()
    }
}
