//! Cones and cylinders.

use super::transforms::{circle_half_size, radial_scale, rotation_from_z};
use super::{Intersection, Interval, Ray};
use crate::roots::quadratic_roots;
use crate::vector::splat;
use crate::{Double, Mask};
use kinora_base::{Aabb, Content, DAffine3, DVec3, Triple};

/// The numbers of the parts. A cap's number, less `SIDE`, is the way it faces along the axis.
const BASE: f64 = 0.0;
const SIDE: f64 = 1.0;
const TOP: f64 = 2.0;
/// The inside of an open cone is this share larger than its surface, and that of a closed one this much smaller.
/// That settles faces that coincide as POV-Ray does.
const INSIDE_MARGIN: f64 = 1e-10;
/// A cone gets twice as many boxes as long as that shrinks their total area to less than this share. The choice trades
/// a larger BVH for fewer tests of the cone.
const SPLIT_GAIN: f64 = 0.72;

/// A cone, or a cylinder if its radius does not change.
#[derive(Clone, Copy, Debug, Content)]
// The compiler multiplies neighbouring fields as one vector. After them, `open` would be read as a subnormal number,
// which stalls the processor.
#[repr(C)]
pub struct Cone {
    open: bool,
    base: DVec3,
    axis: DVec3,
    length: f64,
    base_radius: f64,
    /// What the radius gains for each unit of length.
    slope: f64,
}

impl Cone {
    /// Makes a cone from the centres and radii of its ends. An `open` one has no caps.
    pub fn new(ends: [DVec3; 2], radii: [f64; 2], open: bool) -> Self {
        let length = ends[0].distance(ends[1]);
        let (axis, slope) = ((ends[1] - ends[0]) / length, (radii[1] - radii[0]) / length);
        Self { base: ends[0], axis, length, base_radius: radii[0], slope, open }
    }

    /// Finds the first hit. `None` is a quick way to say that no lane has one.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        if self.is_cylinder() {
            return self.intersect_cylinder(ray);
        }
        let ((height, offset), (climb, drift)) =
            (self.decompose(ray.origin - self.base), self.decompose(ray.direction));
        let (radius, widening) = (height * self.slope + self.base_radius, climb * self.slope);
        let a = drift.dot(drift) - widening * widening;
        let b = offset.dot(drift) - radius * widening;
        let c = offset.dot(offset) - radius * radius;
        let discriminant = b * b - a * c;
        if !(ray.active & (discriminant.ge(0.0) | a.le(0.0))).any() {
            return None;
        }
        let mut first = Intersection::none(ray);
        for t in quadratic_roots(a, b, c, discriminant) {
            let level = height + climb * t;
            first.add(ray.in_range(t) & level.ge(0.0) & level.le(self.length), t, SIDE);
        }
        if !self.open {
            let inv_climb = 1.0 / climb;
            for (level, part) in [(0.0, BASE), (self.length, TOP)] {
                let t = (level - height) * inv_climb;
                let (radial, rim) = (offset + drift * t, self.base_radius + self.slope * level);
                first.add(ray.in_range(t) & radial.dot(radial).le(rim * rim), t, part);
            }
        }
        Some(first)
    }

    /// Finds the first hit on a cylinder. A ray is within that where it is both near enough to the axis and between the
    /// caps.
    #[inline(always)]
    fn intersect_cylinder<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        let (axis, origin) = (splat(ray.t_min, self.axis), ray.origin - self.base);
        let (across, radius_squared) = (ray.direction.cross(axis), self.base_radius * self.base_radius);
        let (a, miss) = (across.dot(across), origin.dot(across));
        let discriminant = a * radius_squared - miss * miss;
        let mut near_axis = discriminant.ge(0.0);
        if !(ray.active & near_axis).any() {
            return None;
        }
        let offset = origin.cross(axis);
        let (b, root, inv_a) = (-offset.dot(across), discriminant.sqrt(), 1.0 / a);
        let (mut side, parallel) = (Interval { entry: (b - root) * inv_a, exit: (b + root) * inv_a }, a.eq(0.0));
        if parallel.any() {
            side = parallel.select(Interval::all(a), side);
            near_axis &= !parallel | offset.dot(offset).le(radius_squared);
        }
        let climb = ray.direction.dot(axis);
        let caps = Interval::exact_slab(origin.dot(axis), climb, 0.0, self.length);
        let (within, closed) = (side.overlap(caps), parallel.constant(!self.open));
        let (enters_side, leaves_side) = (side.entry.ge(caps.entry), side.exit.le(caps.exit));
        let entering = within.entry.gt(ray.t_min) & (closed | enters_side);
        let on_side = (entering & enters_side) | (!entering & leaves_side);
        let t = entering.select(within.entry, within.exit);
        let part = on_side.select(t.splat(SIDE), (climb.gt(0.0) ^ entering).select(t.splat(TOP), t.splat(BASE)));
        let hit = near_axis & within.exists() & ray.in_range(t) & (closed | on_side);
        Some(Intersection { hit, t, part, more: entering & within.exit.lt(ray.t_max) })
    }

    /// Tells whether a point is inside.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        let (height, offset) = self.decompose(point - self.base);
        let radius = height * self.slope + self.base_radius;
        let margin = if self.open { INSIDE_MARGIN } else { -INSIDE_MARGIN };
        let between_caps = height.ge(-margin * self.length) & height.le((1.0 + margin) * self.length);
        between_caps & offset.dot(offset).le(radius * radius * (1.0 + margin))
    }

    /// Returns the normal at a hit.
    #[inline(always)]
    pub fn normal<R: Double>(&self, point: Triple<R>, part: R) -> Triple<R> {
        let ((height, offset), axis) = (self.decompose(point - self.base), splat(part, self.axis));
        let side = offset - axis * ((height * self.slope + self.base_radius) * self.slope);
        part.eq(SIDE).select(side, axis * (part - SIDE))
    }

    /// Returns a vector's parts along the axis and across it.
    #[inline(always)]
    fn decompose<R: Double>(&self, vector: Triple<R>) -> (R, Triple<R>) {
        let axis = splat(vector.x, self.axis);
        let along = vector.dot(axis);
        (along, vector - axis * along)
    }

    /// Tells whether the radius is the same all along.
    #[inline(always)]
    pub fn is_cylinder(&self) -> bool {
        self.slope == 0.0
    }

    fn ends(&self) -> [DVec3; 2] {
        [self.base, self.base + self.axis * self.length]
    }

    fn radii(&self) -> [f64; 2] {
        [self.base_radius, self.base_radius + self.slope * self.length]
    }

    /// Returns the transformed cone, if it is still round and upright.
    pub fn transformed(&self, by: &DAffine3) -> Option<Self> {
        let scale = radial_scale(&(by.matrix3 * rotation_from_z(self.axis)))?;
        let ends = self.ends().map(|end| by.transform_point3(end));
        Some(Self::new(ends, self.radii().map(|radius| radius * scale), self.open))
    }

    /// Returns tight bounds in the world.
    pub fn bounds(&self, to_world: &DAffine3) -> Aabb {
        let half_size = circle_half_size(&(to_world.matrix3 * rotation_from_z(self.axis)));
        let cap = |end: usize| Aabb::around(to_world.transform_point3(self.ends()[end]), half_size * self.radii()[end]);
        cap(0).union(cap(1))
    }

    /// Returns POV-Ray's box, which bounds a square prism whose axis leaves the narrow end or else the second one.
    pub fn extent(&self, to_world: &DAffine3) -> Aabb {
        let [first, second] = self.ends();
        let (start, axis) = if self.slope > 0.0 { (first, self.axis) } else { (second, -self.axis) };
        let width = self.radii()[0].max(self.radii()[1]);
        let prism = Aabb::new(DVec3::new(-width, -width, 0.0), DVec3::new(width, width, self.length));
        prism.transformed(&(*to_world * DAffine3::from_mat3_translation(rotation_from_z(axis), start)))
    }

    /// Lists boxes that hold the cone between them. They waste far less space than one if it is long and lies aslant.
    pub fn split_bounds(&self, limit: u32) -> impl Iterator<Item = Aabb> {
        let (span, half_size) = (self.axis * self.length, circle_half_size(&rotation_from_z(self.axis)));
        let girth = half_size * (self.radii()[0].abs() + self.radii()[1].abs());
        let area = |count: u32| {
            let size = span.abs() / f64::from(count) + girth;
            (size.x * size.y + size.y * size.z + size.z * size.x) * f64::from(count)
        };
        let mut count = 1;
        while count < limit && area(2 * count) < SPLIT_GAIN * area(count) {
            count *= 2;
        }
        let section = move |number: u32| {
            let height = self.length * f64::from(number) / f64::from(count);
            Aabb::around(self.base + self.axis * height, half_size * (self.base_radius + self.slope * height))
        };
        (0..count).map(move |piece| section(piece).union(section(piece + 1)))
    }

    /// Returns the support function: the greatest product of one of the cone's points with a unit vector.
    pub fn support(&self, direction: DVec3) -> f64 {
        let radial = direction.cross(self.axis).length();
        let cap = |end: usize| self.ends()[end].dot(direction) + self.radii()[end].abs() * radial;
        cap(0).max(cap(1))
    }
}
