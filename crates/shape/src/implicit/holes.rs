//! Trial rays, which tell whether an isosurface's `max_gradient` leaves holes in it.
//!
//! Sampling a ray at even steps proves that it meets the surface by some distance. A search that finds nothing by then
//! has left a hole, and one that stops well past the surface shows as a dark band. Many functions are steeper than
//! stated far from their surface, which does no harm.

use super::Isosurface;
use super::analysis::point_within;
use crate::Ray;
use crate::prelude::*;
use kinora_base::Vec3s;

/// The number of trial rays. This and the next two numbers are choices, which trade the time of the test for its
/// reliability.
const RAYS: usize = 128;
/// The function is sampled this often along each trial ray.
const SAMPLES_PER_RAY: usize = 32;
/// Holes count once one ray in this many falls into them. Rays that graze a whole surface are missed more rarely.
const RAYS_PER_HOLE: usize = 25;

pub(super) struct HoleTest {
    /// The rays that are proved to meet the surface before their `t_max`.
    rays: Vec<Ray>,
    noise: NoiseSettings,
    /// An accuracy that is fine enough for all the rays.
    pub accuracy: f64,
    /// The function's steepest slope between neighbouring samples.
    pub steepest_slope: f64,
}

impl HoleTest {
    /// Samples the rays. `solid` holds all of the surface.
    pub fn new(shape: &Isosurface, solid: Aabb, noise: NoiseSettings) -> Self {
        let mut test = Self { rays: Vec::new(), noise, accuracy: f64::MAX, steepest_slope: 0.0 };
        let (outside, core) =
            (shape.container.bounds().size().length(), Aabb::around(solid.centre(), solid.size() / 4.0));
        for number in 0..RAYS {
            let through = point_within(if number % 2 == 0 { solid } else { core }, number);
            let direction = point_within(Aabb::around(DVec3::ZERO, DVec3::ONE), RAYS + number).normalize();
            let origin = through - direction * outside;
            let [low, high] = [solid.min, solid.max].map(|corner| (corner - origin) / direction);
            let ray = Ray { origin, direction, t_min: low.min(high).max_element(), t_max: low.max(high).min_element() };
            test.sample(shape, ray);
        }
        test
    }

    fn sample(&mut self, shape: &Isosurface, ray: Ray) {
        let step = (ray.t_max - ray.t_min) / SAMPLES_PER_RAY as f64;
        let distances = (0..SAMPLES_PER_RAY).map(|index| ray.t_min + (index as f64 + 0.5) * step);
        let distances: Vec<f64> = distances.filter(|&distance| shape.container.contains(ray.at(distance))).collect();
        let points: Vec3s = distances.iter().map(|&distance| ray.at(distance)).collect();
        let values = shape.function.values(&points, self.noise);
        if !values.iter().all(|value| value.is_finite()) {
            return;
        }
        let slopes = values.windows(2).map(|pair| (pair[1] - pair[0]).abs() / step);
        self.steepest_slope = slopes.fold(self.steepest_slope, f64::max);
        let turn = values.windows(2).position(|pair| (pair[0] < shape.threshold) != (pair[1] < shape.threshold));
        if let Some(turn) = turn {
            // The extra step allows for the search's accuracy.
            self.rays.push(Ray { t_max: distances[turn + 1] + step, ..ray });
            self.accuracy = self.accuracy.min(step / 16.0);
        }
    }

    /// Tells whether the search of `built`, which is made of `shape`, leaves holes or bands.
    pub fn finds_holes(&self, shape: &Isosurface, built: &dyn Shape) -> bool {
        let missed = |rays: &[Ray]| {
            let mut packet = RayPacket::parallel(Default::default(), DVec3::X, lanes_within(rays.len(), 0));
            for (lane, ray) in rays.iter().enumerate() {
                packet.origin.set_lane(lane, ray.origin);
                packet.direction.set_lane(lane, ray.direction);
                packet.t_max[lane] = ray.t_max;
            }
            let mut found = HitPacket::default();
            let hit_lanes = built.intersect(&packet, self.noise, &mut found);
            let around_hit =
                |lane: usize| [3.0, 0.0].map(|back| rays[lane].at(found.distance[lane] - back * self.accuracy));
            let values = shape.function.values(&each_lane(hit_lanes).flat_map(around_hit).collect(), self.noise);
            let turns = |[before, at]: &&[f64; 2]| (*before < shape.threshold) != (*at < shape.threshold);
            rays.len() - values.as_chunks().0.iter().filter(turns).count()
        };
        self.rays.chunks(PACKET).map(missed).sum::<usize>() > (self.rays.len() / RAYS_PER_HOLE).max(1)
    }
}
