//! Lemons: cones whose side bulges in an arc.

use super::RayQuery;
use super::revolution::radius_squared;
use super::torus::TorusSheet;
use crate::Double;
use kinora_base::DVec3;

/// A lemon that stands on the plane y = 0. Its inside is that of its side.
#[derive(Debug)]
pub struct Lemon {
    /// The bulging side.
    pub side: TorusSheet,
    /// The radii of the base and the top, unless it is open and so has no caps.
    pub caps: Option<[f64; 2]>,
}

impl Lemon {
    /// Commits the first hit.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, query: &mut RayQuery<R>) {
        if let Some(radii) = self.caps {
            for (height, radius) in self.side.heights.into_iter().zip(radii) {
                let t = (height - query.origin.y) * query.inv_direction.y;
                query.commit(query.active & radius_squared(query.at(t)).lt(radius * radius), t);
            }
        }
        self.side.intersect(query);
    }

    /// Returns the normal at a hit.
    pub fn normal(&self, point: DVec3) -> DVec3 {
        match self.side.distance(point) {
            to_side if point.y.abs() < to_side => -DVec3::Y,
            to_side if (point.y - self.side.heights[1]).abs() < to_side => DVec3::Y,
            _ => self.side.normal(point),
        }
    }
}
