//! Focal blur: rounds of samples over the lens, until each position's colour has settled.

use super::{Positions, Sensor};
use crate::integrator::Radiance;
use crate::sampling::{R2_STEPS, chi_squared, random_point};
use glam::Vec4;
use kinora_base::{Column, DVec2, DVec3, Vec3s, grey, math, random};
use kinora_field::{NoiseSettings, Pigment, TextureContext};
use kinora_scene::{Camera, FocalBlur, caps};
use std::f64::consts::TAU;

/// The side of the grid on which a bokeh pigment is measured. The choice trades the time to start for detail.
const BOKEH_GRID: usize = 64;
/// About how many rays are traced at once.
const BATCH: usize = 1024;

pub(super) struct Lens {
    /// The sides of the square that holds the lens.
    axes: [DVec3; 2],
    /// The factor that takes a ray's direction vector to the plane of focus.
    stretch: f64,
    /// The lens points, within the unit square about 0, in an order in which every prefix is well spread.
    points: Vec<DVec2>,
    /// The side of the square in which each point is moved at random.
    jitter: f64,
    /// For each round, the number of samples at its end and the variance of the mean below which sampling stops.
    rounds: Vec<(usize, f32)>,
}

#[derive(Clone, Copy, Default)]
struct Moments {
    sum: Vec4,
    squares: Vec4,
}

pub(super) fn is_on(blur: &FocalBlur) -> bool {
    blur.aperture != 0.0 && blur.max_samples != 0
}

impl Lens {
    pub fn new(camera: &Camera, noise: NoiseSettings) -> Option<Self> {
        let blur = &camera.blur;
        if !is_on(blur) {
            return None;
        }
        let count = blur.max_samples.min(caps::BLUR_SAMPLES) as usize;
        let across = camera.up.cross(camera.direction).normalize_or_zero();
        let (points, jitter) = match &blur.bokeh {
            Some(bokeh) => (bokeh_points(bokeh, noise, count), 1.0 / BOKEH_GRID as f64),
            None => disc_points(count),
        };
        Some(Self {
            axes: [across, camera.direction.cross(across).normalize_or_zero()].map(|axis| axis * blur.aperture / 2.0),
            stretch: blur.focal_distance / camera.direction.length(),
            points,
            jitter,
            rounds: rounds(blur, count),
        })
    }

    pub fn sample(&self, sensor: &mut Sensor, positions: &Positions) -> Radiance {
        let seeds = positions.seeds();
        let mut result = Radiance::clear(positions.len());
        let mut moments = vec![Moments::default(); positions.len()];
        let mut open: Vec<u32> = (0..positions.len() as u32).collect();
        let mut taken = 0;
        for &(end, threshold) in &self.rounds {
            // One lens point for many positions makes tighter packets than many lens points for one position.
            let together = (BATCH / open.len().max(1)).max(1);
            for first in (taken..end).step_by(together) {
                let numbers = first..(first + together).min(end);
                let samples: Vec<_> = numbers.flat_map(|number| open.iter().map(move |&slot| (slot, number))).collect();
                let radiance = self.trace(sensor, positions, &seeds, &samples);
                for (index, &(slot, number)) in samples.iter().enumerate() {
                    let (moment, value) = (&mut moments[slot as usize], radiance.value(index));
                    moment.sum += value;
                    moment.squares += value * value;
                    if number == 0 {
                        result.distances[slot as usize] = radiance.distances[index];
                    }
                }
            }
            taken = end;
            open.retain(|&slot| {
                let (Moments { sum, squares }, count) = (moments[slot as usize], end as f32);
                let mean = sum / count;
                result.set_value(slot as usize, mean);
                ((squares / count - mean * mean) / count).max_element() >= threshold
            });
            if open.is_empty() {
                break;
            }
        }
        result
    }

    /// Traces pairs of a position's slot and a lens point's number.
    fn trace(&self, sensor: &mut Sensor, positions: &Positions, seeds: &[u32], samples: &[(u32, usize)]) -> Radiance {
        let seeds: Column<u32> =
            samples.iter().map(|&(slot, number)| random::mix(seeds[slot as usize], number as u32)).collect();
        let draw = |index: usize, salt: u32| random_point(seeds[index], salt) - 0.5;
        let mut moved = Positions::with_capacity(samples.len());
        for (index, &(slot, _)) in samples.iter().enumerate() {
            moved.push(positions.get(slot as usize) + draw(index, 0));
        }
        let mut rays = sensor.view.generate_rays(&moved);
        for ray in 0..rays.origins.len() {
            let index = rays.slots.as_ref().map_or(ray, |slots| slots[ray] as usize);
            let point = self.points[samples[index].1] + draw(index, 2) * self.jitter;
            let offset = self.axes[0] * point.x + self.axes[1] * point.y;
            rays.origins.set(ray, rays.origins.get(ray) + offset);
            rays.directions.set(ray, rays.directions.get(ray) * self.stretch - offset);
        }
        sensor.trace(rays, &moved, seeds)
    }
}

/// Returns a point of the R2 sequence, which fills the unit square evenly however early it is cut.
fn even_point(number: usize) -> DVec2 {
    (R2_STEPS * number as f64 + 0.5).fract()
}

/// Returns POV-Ray's lens points and their jitter: a square of four or a hexagonal pattern, then points all over the
/// disc.
fn disc_points(count: usize) -> (Vec<DVec2>, f64) {
    let rings: i32 = [7, 19, 37].iter().map(|&size| i32::from(count >= size)).sum();
    let spacing = 1.0 / (3f64.sqrt() * f64::from(rings + 1));
    let mut pattern: Vec<DVec2> = if rings == 0 {
        [(-1.0, 1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0)].map(|corner| DVec2::from(corner) / 4.0).into()
    } else {
        let cells = (-rings..=rings).flat_map(|q| (-rings..=rings).map(move |r| (q, r)));
        let centre = |(q, r): (i32, i32)| DVec2::new(f64::from(2 * q + r), f64::from(r) * 3f64.sqrt()) * spacing / 2.0;
        spread_out(cells.filter(|(q, r)| (q + r).abs() <= rings).map(centre).collect())
    };
    let jitter = if rings > 0 && pattern.len() == count { spacing } else { 1.0 / (count as f64).sqrt() };
    pattern.extend((0..count).map(even_point).map(|point| {
        let (sin, cos) = math::sin_cos(TAU * point.y);
        DVec2::new(cos, sin) * point.x.sqrt() / 2.0
    }));
    pattern.truncate(count);
    (pattern, jitter)
}

/// Orders points so that the middle one is first, and each later one is the farthest from those before it.
fn spread_out(mut points: Vec<DVec2>) -> Vec<DVec2> {
    let mut taken = vec![points.swap_remove(points.len() / 2)];
    let gap = |point: DVec2, taken: &[DVec2]| taken.iter().map(|other| other.distance(point)).fold(1.0, f64::min);
    while let Some(next) = (0..points.len()).max_by(|&a, &b| gap(points[a], &taken).total_cmp(&gap(points[b], &taken)))
    {
        taken.push(points.swap_remove(next));
    }
    taken
}

/// Returns lens points that are as dense as the bokeh pigment is bright.
fn bokeh_points(bokeh: &Pigment, noise: NoiseSettings, count: usize) -> Vec<DVec2> {
    let centre =
        |cell: usize| (DVec2::new((cell % BOKEH_GRID) as f64, (cell / BOKEH_GRID) as f64) + 0.5) / BOKEH_GRID as f64;
    let grid = Vec3s::from_fn(BOKEH_GRID * BOKEH_GRID, |cell| centre(cell).extend(0.0));
    let mut total = 0.0;
    let running: Vec<f64> = (bokeh.colours(TextureContext::in_space(noise, &grid)).rgb.iter())
        .map(|colour| {
            total += f64::from(grey(colour).max(1e-9));
            total
        })
        .collect();
    let point = |number| centre(running.partition_point(|&sum| sum < even_point(number).x * total)) - 0.5;
    (0..count).map(|number| point(number) * DVec2::new(1.0, -1.0)).collect()
}

fn rounds(blur: &FocalBlur, count: usize) -> Vec<(usize, f32)> {
    // POV-Ray first judges the noise after these numbers of samples.
    let opening: &[usize] = match count {
        ..7 => &[4],
        7..19 => &[7],
        _ => &[7, 13, 19],
    };
    let ends = opening.iter().copied().chain((opening[opening.len() - 1] + 4..).step_by(4));
    let threshold = |end| blur.variance * chi_squared(end, blur.confidence) / chi_squared(count - 1, blur.confidence);
    (ends.take_while(|&end| end < count))
        .filter(|&end| end >= blur.min_samples as usize)
        .map(|end| (end, threshold(end) as f32))
        .chain([(count, f32::INFINITY)])
        .collect()
}
