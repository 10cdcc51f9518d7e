//! Tori about the y axis, and the sheets of those whose tube overlaps itself.

use super::revolution::{RadialRay, radial, radius_squared, ring};
use super::{RayQuery, padded};
use crate::polynomial::squared;
use crate::roots::Roots;
use crate::{Double, Mask};
use kinora_base::{Aabb, DVec2, DVec3, Triple, math};
use std::f64::consts::TAU;

/// The major radius is at least this share of the minor one. Without a major radius the two sheets of the surface
/// would coincide, and rounding would decide each ray.
pub const MIN_MAJOR_RADIUS: f64 = 1e-5;
/// A root still counts as on a sheet if it misses by this share of the squared radius, as it may at the tips.
const SHEET_TOLERANCE: f64 = 1e-12;

/// Returns a torus's equation as a polynomial of the share of the way along a segment.
///
/// The form (|p|² − R² − r²)² + 4R²(y² − r²) keeps its digits even when the tube is thin.
#[inline(always)]
fn quartic<R: Double>([major, minor]: [f64; 2], start: Triple<R>, direction: Triple<R>, length: R) -> [R; 5] {
    let constant = start.dot(start) - (major * major + minor * minor);
    let mut quartic: [R; 5] = squared(&[constant, start.dot(direction) * length * 2.0, length * length]);
    let (height, rise) = (start.y * (2.0 * major), direction.y * length * (2.0 * major));
    quartic[0] += height * height - 4.0 * major * major * minor * minor;
    quartic[1] += height * rise * 2.0;
    quartic[2] += rise * rise;
    quartic
}

/// Returns the uv of a point on a torus.
pub fn uv(major: f64, point: DVec3) -> DVec2 {
    let across = point.with_y(0.0).length() - major;
    0.5 + DVec2::new(-math::atan2(point.z, point.x), math::atan2(point.y, across)) / TAU
}

/// A tube about a circle in the plane y = 0.
#[derive(Debug)]
pub struct Torus {
    /// The circle's radius.
    pub major: f64,
    /// The tube's radius.
    pub minor: f64,
    /// The padded ring that holds the surface.
    pub ring: Aabb,
}

impl Torus {
    /// Commits the first hit.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, query: &mut RayQuery<R>) {
        let [front, back] = RadialRay::new(query).clip(query, &self.ring);
        let (lanes, has_front) = (query.active, front.exists());
        for (interval, lanes) in [(has_front.select(front, back), lanes), (back, lanes & has_front)] {
            let lanes = lanes & query.reaches(interval);
            if lanes.any() {
                let radii = [self.major, self.minor];
                let quartic = quartic(radii, query.at(interval.entry), query.direction, interval.length());
                if let Some((found, share)) = Roots::new(lanes, quartic).next(lanes) {
                    query.commit(found, interval.lerp(share));
                }
            }
        }
    }

    /// Tells whether a point is inside.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        let across = radius_squared(point).sqrt() - self.major;
        (across * across + point.y * point.y).le(self.minor * self.minor)
    }

    /// Returns the normal at a hit.
    #[inline]
    pub fn normal(&self, point: DVec3) -> DVec3 {
        point - radial(point) * self.major
    }
}

/// An arc of a circle, turned about the y axis: one sheet of a torus whose tube overlaps itself.
#[derive(Debug)]
pub struct TorusSheet {
    /// The arc's centre, as radius and height. Beyond the axis it makes a spindle, and on this side an apple.
    centre: DVec2,
    /// The arc's radius.
    pub radius: f64,
    /// The heights of the arc's ends, the lower first.
    pub heights: [f64; 2],
    /// The tight ring that holds the surface.
    pub ring: Aabb,
}

impl TorusSheet {
    /// Makes a sheet from the centre and radius of its arc, and the heights of its ends.
    pub fn new(centre: DVec2, radius: f64, heights: [f64; 2]) -> Self {
        let least = MIN_MAJOR_RADIUS * radius;
        let centre = if centre.x.abs() < least { centre.with_x(-least) } else { centre };
        let below_widest = centre.y - centre.y.max(heights[0]).min(heights[1]);
        let widest = centre.x + (radius * radius - below_widest * below_widest).max(0.0).sqrt();
        Self { centre, radius, heights, ring: ring([0.0, widest], heights) }
    }

    /// Commits the first hit.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, query: &mut RayQuery<R>) {
        outlined!(query.t_max, {
            let [interval, _] = RadialRay::new(query).clip(query, &padded(self.ring, self.ring));
            let (mut lanes, height) = (query.active & query.reaches(interval), DVec3::ZERO.with_y(self.centre.y));
            let (major, start) = (self.centre.x, query.at(interval.entry) - height);
            let mut roots = Roots::new(lanes, quartic([major, self.radius], start, query.direction, interval.length()));
            while let Some((found, share)) = roots.next(lanes) {
                let point = query.at(interval.lerp(share)) - height;
                // On the torus this is twice the centre's radius times the point's, with the sign of the sheet.
                let excess = point.dot(point) + (major * major - self.radius * self.radius);
                let on_sheet = (excess * major.signum()).ge(-SHEET_TOLERANCE * self.radius * self.radius);
                query.commit(found & on_sheet, interval.lerp(share));
                lanes = found & !on_sheet;
            }
        });
    }

    /// Tells whether a point lies between the heights, and within the arc's circle.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        let (across, up) = (radius_squared(point).sqrt() - self.centre.x, point.y - self.centre.y);
        let is_level = point.y.ge(self.heights[0]) & point.y.le(self.heights[1]);
        is_level & (across * across + up * up).le(self.radius * self.radius)
    }

    /// Returns the normal at a hit.
    pub fn normal(&self, point: DVec3) -> DVec3 {
        point.with_y(point.y - self.centre.y) - radial(point) * self.centre.x
    }

    /// Returns how far a point lies off the arc's circle.
    pub fn distance(&self, point: DVec3) -> f64 {
        (DVec2::new(point.with_y(0.0).length(), point.y).distance(self.centre) - self.radius).abs()
    }
}
