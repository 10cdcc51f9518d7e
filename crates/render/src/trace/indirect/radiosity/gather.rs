//! Rays that look for the light over a surface.

use super::Query;
use crate::trace::Walk;
use crate::trace::batch::{Batch, ENDLESS, Path};
use crate::trace::indirect::random_point;
use crate::trace::rules::Rules;
use kinora_base::{DVec2, DVec3, Rgb, Vec3s, random};
use kinora_scene::Radiosity;
use kinora_shape::{PACKET, RayKinds};

/// About how many rays are traced at once.
const BATCH: usize = 1024;

/// A hemisphere that is sampled on a square grid, densest about its normal.
#[derive(Clone, Copy)]
pub(super) struct Fan {
    pub point: DVec3,
    pub normal: DVec3,
    /// Where in its cell of the grid each ray lies.
    pub shift: DVec2,
    pub seed: u32,
}

/// What one ray of a fan found.
pub(super) struct Finding {
    pub fan: usize,
    pub direction: DVec3,
    pub colour: Rgb,
    pub distance: f64,
}

impl Walk<'_> {
    /// The mean of `side` x `side` rays from each place.
    pub(super) fn gather_directly(&mut self, settings: &Radiosity, queries: &[Query], side: usize) -> Vec<Rgb> {
        let fan =
            |&Query { point, tilted, seed, .. }| Fan { point, normal: tilted, shift: random_point(seed, 0), seed };
        let mut means = vec![Rgb::ZERO; queries.len()];
        self.gather(settings, &queries.iter().map(fan).collect::<Vec<_>>(), side, &mut |found| {
            means[found.fan] += found.colour / (side * side) as f32;
        });
        means
    }

    /// Traces `side` x `side` rays for each fan, and reports each fan's in a fixed order.
    pub(super) fn gather(&mut self, settings: &Radiosity, fans: &[Fan], side: usize, report: &mut dyn FnMut(Finding)) {
        let outer = self.rules;
        let bounces = outer.bounces + 1;
        let level = (3 * bounces / 2 + 1).min(256) as u16;
        self.rules = Rules {
            highlights: false,
            area_lights: false,
            atmosphere: outer.atmosphere && settings.media,
            subsurface: outer.subsurface && settings.subsurface,
            adc_bailout: settings.adc_bailout,
            max_level: outer.max_level.max(level),
            bounces,
            ..outer
        };
        let weight = (0..bounces).map(|_| settings.brightness / 2.0).product::<f32>().max(settings.adc_bailout);
        let fans_to_a_batch = (BATCH / (side * side)).next_multiple_of(PACKET).max(PACKET);
        for (first, fans) in (0..).step_by(fans_to_a_batch).zip(fans.chunks(fans_to_a_batch)) {
            let bases: Vec<_> = fans.iter().map(|fan| fan.normal.any_orthonormal_pair()).collect();
            // Like rays of neighbouring fans make better packets than unlike rays of one.
            let rays: Vec<_> = (0..side * side).flat_map(|cell| (0..fans.len()).map(move |fan| (fan, cell))).collect();
            for rays in rays.chunks(BATCH).take_while(|_| !self.tracer.cancel.is_set()) {
                let directions = Vec3s::from_fn(rays.len(), |slot| {
                    let (fan, cell) = rays[slot];
                    let corner = DVec2::new((cell % side) as f64, (cell / side) as f64);
                    let flat = on_disc((corner + fans[fan].shift) / side as f64);
                    let rise = (1.0 - flat.length_squared()).max(1e-6).sqrt();
                    (bases[fan].0 * flat.x + bases[fan].1 * flat.y + fans[fan].normal * rise).normalize()
                });
                let path = |&(fan, cell): &(usize, usize)| {
                    let seed = random::mix(fans[fan].seed, cell as u32);
                    Path { weight, level, kinds: RayKinds::RADIOSITY, ..Path::from_camera(seed) }
                };
                let origins = Vec3s::from_fn(rays.len(), |slot| fans[rays[slot].0].point);
                let batch = Batch::new(origins, directions.clone(), ENDLESS, rays.iter().map(path).collect());
                let seen = kinora_base::with_stack(|| self.follow(batch, 0));
                for (slot, &(fan, _)) in rays.iter().enumerate() {
                    let colour = limited(seen.colours.get(slot), settings.max_sample);
                    let (direction, distance) = (directions.get(slot), seen.distances[slot]);
                    report(Finding { fan: first + fan, direction, colour, distance });
                }
            }
        }
        self.rules = outer;
    }
}

fn limited(colour: Rgb, most: f32) -> Rgb {
    match colour.max_element() {
        _ if !colour.is_finite() => Rgb::ZERO,
        largest if most > 0.0 && largest > most => colour * (most / largest),
        _ => colour,
    }
}

/// Shirley and Chiu's map from the unit square to the unit disc, which keeps areas and neighbours.
fn on_disc(point: DVec2) -> DVec2 {
    let DVec2 { x, y } = point * 2.0 - 1.0;
    let is_wide = x.abs() > y.abs();
    let (radius, other) = if is_wide { (x, y) } else { (y, x) };
    let angle = if radius == 0.0 { 0.0 } else { std::f64::consts::FRAC_PI_4 * other / radius };
    // Within an eighth of a turn, three terms of the series are ample.
    let sin = angle * (1.0 - angle * angle * (1.0 / 6.0 - angle * angle / 120.0));
    let cos = (1.0 - sin * sin).sqrt();
    (if is_wide { DVec2::new(cos, sin) } else { DVec2::new(sin, cos) }) * radius
}
