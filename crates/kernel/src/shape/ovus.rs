//! Eggs: two spheres, joined by the inner sheet of a torus.

use super::RayQuery;
use super::revolution::azimuth;
use super::torus::TorusSheet;
use crate::Double;
use crate::roots::solve_quadratic;
use kinora_base::{DVec2, DVec3, Triple, math};
use std::f64::consts::PI;

/// An egg whose bottom sphere lies at the origin.
#[derive(Debug)]
pub struct Ovus {
    /// The bottom sphere's radius.
    pub bottom: f64,
    /// The top sphere's radius.
    pub top: f64,
    /// The height of the top sphere's centre.
    pub rise: f64,
    /// The sheet that touches both spheres.
    pub side: TorusSheet,
}

impl Ovus {
    /// Commits the first hit.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, query: &mut RayQuery<R>) {
        let [low, high] = self.side.heights;
        for (height, radius, joint, way) in [(0.0, self.bottom, low, -1.0), (self.rise, self.top, high, 1.0)] {
            let origin = query.origin - DVec3::ZERO.with_y(height);
            let (b, c) = (origin.dot(query.direction), origin.dot(origin) - radius * radius);
            let (met, roots) = solve_quadratic(query.splat(1.0), b, c);
            for t in roots {
                query.commit(query.active & met & ((query.at(t).y - joint) * way).ge(0.0), t);
            }
        }
        self.side.intersect(query);
    }

    /// Tells whether a point is inside.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        let from_top = point - DVec3::ZERO.with_y(self.rise);
        let in_sphere = point.dot(point).le(self.bottom * self.bottom) | from_top.dot(from_top).le(self.top * self.top);
        in_sphere | self.side.contains(point)
    }

    /// Returns the normal at a hit.
    pub fn normal(&self, point: DVec3) -> DVec3 {
        match point.y {
            y if y <= self.side.heights[0] => point,
            y if y >= self.side.heights[1] => point.with_y(y - self.rise),
            _ => self.side.normal(point),
        }
    }

    /// Returns the uv of a hit.
    pub fn uv(&self, point: DVec3) -> DVec2 {
        let latitude = math::atan2(point.y - self.top / 2.0, point.with_y(0.0).length());
        DVec2::new(azimuth(point), 0.5 + latitude / PI)
    }
}
