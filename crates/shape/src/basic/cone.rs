//! Cones and cylinders.

use super::{Basic, Meeting, between, circle_reach, quadratic_roots, round_scale, turn_from_z};
use crate::lanes::{Octet, Vectors, broadcast, splat};
use crate::{Primitive, ShapeError};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use kinora_base::{Aabb, DAffine3, DVec3};
use kinora_kernel::select;

/// The parts. A cap's number, less `SIDE`, is the way it faces along the axis.
const BASE: f64 = 0.0;
const SIDE: f64 = 1.0;
const TOP: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    base: DVec3,
    axis: DVec3,
    length: f64,
    /// At the base.
    radius: f64,
    /// What the radius gains for each unit of length.
    slope: f64,
    open: bool,
}

impl Primitive {
    /// A cylinder, if the radii are equal.
    pub fn cone(ends: [DVec3; 2], radii: [f64; 2], open: bool) -> Result<Self, ShapeError> {
        let cone = Self::Cone { ends, radii, open };
        if ends[0].distance(ends[1]) < 1e-10 { Err(ShapeError::NoLength(cone.name())) } else { Ok(cone) }
    }
}

impl Cone {
    pub fn new(ends: [DVec3; 2], radii: [f64; 2], open: bool) -> Self {
        let length = ends[0].distance(ends[1]);
        let (axis, slope) = ((ends[1] - ends[0]) / length, (radii[1] - radii[0]) / length);
        Self { base: ends[0], axis, length, radius: radii[0], slope, open }
    }

    fn ends(&self) -> [DVec3; 2] {
        [self.base, self.base + self.axis * self.length]
    }

    fn radii(&self) -> [f64; 2] {
        [self.radius, self.radius + self.slope * self.length]
    }

    /// The moved cone, if it is still round and upright.
    pub fn moved(&self, by: &DAffine3) -> Option<Self> {
        let scale = round_scale(&(by.matrix3 * turn_from_z(self.axis)))?;
        let ends = self.ends().map(|end| by.transform_point3(end));
        Some(Self::new(ends, self.radii().map(|radius| radius * scale), self.open))
    }

    pub fn bounds(&self, placed: Option<&DAffine3>) -> Aabb {
        let placed = placed.unwrap_or(&DAffine3::IDENTITY);
        let reach = circle_reach(&(placed.matrix3 * turn_from_z(self.axis)));
        let cap = |end: usize| Aabb::around(placed.transform_point3(self.ends()[end]), reach * self.radii()[end]);
        cap(0).union(cap(1))
    }

    /// The bounds of a square prism around it, whose axis leaves the narrow end or else the second one.
    pub fn extent(&self, placed: &DAffine3) -> Aabb {
        let [first, second] = self.ends();
        let (start, axis) = if self.slope > 0.0 { (first, self.axis) } else { (second, -self.axis) };
        let width = self.radii()[0].max(self.radii()[1]);
        let prism = Aabb::new(DVec3::new(-width, -width, 0.0), DVec3::new(width, width, self.length));
        prism.transformed(&(*placed * DAffine3::from_mat3_translation(turn_from_z(axis), start)))
    }

    /// Boxes that hold it between them. They waste far less space than one if it is long and lies aslant.
    pub fn pieces(&self, limit: u32) -> impl Iterator<Item = Aabb> {
        let (span, reach) = (self.axis * self.length, circle_reach(&turn_from_z(self.axis)));
        let girth = reach * (self.radii()[0].abs() + self.radii()[1].abs());
        let area = |count: u32| {
            let size = span.abs() / f64::from(count) + girth;
            (size.x * size.y + size.y * size.z + size.z * size.x) * f64::from(count)
        };
        let mut count = 1;
        while count < limit && area(2 * count) < 0.72 * area(count) {
            count *= 2;
        }
        let section = move |number: u32| {
            let height = self.length * f64::from(number) / f64::from(count);
            Aabb::around(self.base + self.axis * height, reach * (self.radius + self.slope * height))
        };
        (0..count).map(move |piece| section(piece).union(section(piece + 1)))
    }

    /// The greatest product of one of its points with a unit vector.
    pub fn reach_along(&self, direction: DVec3) -> f64 {
        let cap = |end: usize| {
            self.ends()[end].dot(direction) + self.radii()[end].abs() * direction.cross(self.axis).length()
        };
        cap(0).max(cap(1))
    }

    /// A ray is within a cylinder where it is both near enough to the axis and between the caps.
    #[inline(always)]
    fn meet_cylinder<S: Simd>(&self, simd: S, rays: &Octet<S>) -> Option<Meeting<S>> {
        let (axis, start) = (broadcast(simd, self.axis), rays.origin - broadcast(simd, self.base));
        let across = rays.direction.cross(axis);
        let (speed, miss) = (across.dot(across), start.dot(across));
        let discriminant = speed * (self.radius * self.radius) - miss * miss;
        let mut passing = discriminant.simd_ge(0.0);
        if !(rays.active & passing).any_true() {
            return None;
        }
        let offset = start.cross(axis);
        let (approach, chord, scale) = (-offset.dot(across), discriminant.sqrt(), 1.0 / speed);
        let mut side = ((approach - chord) * scale, (approach + chord) * scale);
        let parallel = speed.simd_eq(0.0);
        if parallel.any_true() {
            let endless = splat(simd, f64::INFINITY);
            side = (parallel.select(-endless, side.0), parallel.select(endless, side.1));
            passing &= !parallel | offset.dot(offset).simd_le(self.radius * self.radius);
        }
        let climb = rays.direction.dot(axis);
        let caps = between(simd, 0.0, self.length, start.dot(axis), climb);
        let (entry, exit) = (side.0.max(caps.0), side.1.min(caps.1));
        let (enters_side, leaves_side) = (side.0.simd_ge(caps.0), side.1.simd_le(caps.1));
        let closed = mask64x8::splat(simd, !self.open);
        let entering = entry.simd_gt(rays.near) & (closed | enters_side);
        let on_side = (entering & enters_side) | (!entering & leaves_side);
        let distance = entering.select(entry, exit);
        let cap = (climb.simd_gt(0.0) ^ entering).select(splat(simd, TOP), splat(simd, BASE));
        Some(Meeting {
            crossed: passing & entry.simd_le(exit) & rays.spans(distance) & (closed | on_side),
            distance,
            part: on_side.select(splat(simd, SIDE), cap),
            again: entering & exit.simd_lt(rays.far),
        })
    }

    /// A vector's parts along the axis and across it.
    #[inline(always)]
    fn resolve<S: Simd>(&self, simd: S, vector: Vectors<S>) -> (f64x8<S>, Vectors<S>) {
        let axis = broadcast(simd, self.axis);
        let along = vector.dot(axis);
        (along, vector - axis.scaled(along))
    }
}

impl Basic for Cone {
    const FADES_OUT: bool = false;

    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, rays: &Octet<S>) -> Option<Meeting<S>> {
        if self.slope == 0.0 {
            return self.meet_cylinder(simd, rays);
        }
        let (height, offset) = self.resolve(simd, rays.origin - broadcast(simd, self.base));
        let (climb, drift) = self.resolve(simd, rays.direction);
        let (radius, widening) = (height * self.slope + self.radius, climb * self.slope);
        let a = drift.dot(drift) - widening * widening;
        let b = offset.dot(drift) - radius * widening;
        let c = offset.dot(offset) - radius * radius;
        let discriminant = b * b - a * c;
        if !(rays.active & (discriminant.simd_ge(0.0) | a.simd_le(0.0))).any_true() {
            return None;
        }

        let none = mask64x8::splat(simd, false);
        let mut first = Meeting { crossed: none, distance: rays.far, part: splat(simd, SIDE), again: none };
        for distance in quadratic_roots(a, b, c, discriminant) {
            let level = height + climb * distance;
            first.offer(rays.spans(distance) & level.simd_ge(0.0) & level.simd_le(self.length), distance, SIDE);
        }
        if !self.open {
            let per_height = 1.0 / climb;
            for (level, part) in [(0.0, BASE), (self.length, TOP)] {
                let distance = (level - height) * per_height;
                let (across, rim) = (offset + drift.scaled(distance), self.radius + self.slope * level);
                first.offer(rays.spans(distance) & across.dot(across).simd_le(rim * rim), distance, part);
            }
        }
        Some(first)
    }

    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, points: Vectors<S>) -> mask64x8<S> {
        let (height, offset) = self.resolve(simd, points - broadcast(simd, self.base));
        let radius = height * self.slope + self.radius;
        // The surface is outside a closed one and inside an open one, which settles faces that coincide as in POV-Ray.
        let give = if self.open { 1e-10 } else { -1e-10 };
        height.simd_ge(-give * self.length)
            & height.simd_le((1.0 + give) * self.length)
            & offset.dot(offset).simd_le(radius * radius * (1.0 + give))
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, simd: S, points: Vectors<S>, part: f64x8<S>) -> Vectors<S> {
        let (height, offset) = self.resolve(simd, points - broadcast(simd, self.base));
        let axis = broadcast(simd, self.axis);
        let side = offset - axis.scaled((height * self.slope + self.radius) * self.slope);
        select(part.simd_eq(SIDE), side, axis.scaled(part - SIDE))
    }
}
