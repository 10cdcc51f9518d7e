//! The solid where a function is at most a threshold.

use super::bisection::{Search, Segment};
use super::{Container, survey};
use crate::lanes::{Points, point_of, set_point};
use crate::{Crossing, Crossings, Form, Lanes, PACKET, Packet, Primitive, Ray, each_lane};
use kinora_base::{Aabb, Content, DAffine3, DVec3, Triple};
use kinora_field::{Function, NoiseSettings};

/// The `part` of a crossing of the container's wall.
const WALL: u32 = 1;
/// A ray that starts on the surface skips this many times the accuracy.
const SKIP: f64 = 5.0;
/// A `near` up to this only keeps a ray off the surface that it leaves, and does not move the search's start.
const LARGEST_GAP: f64 = 1e-3;
/// The shortest share of a ray that is still worth halving.
const FINEST_RESOLUTION: f64 = 1e-14;

#[derive(Clone, Debug, Content)]
pub struct Isosurface {
    pub function: Function,
    pub container: Container,
    pub threshold: f64,
    pub accuracy: f64,
    pub max_gradient: f64,
    /// The first number after `evaluate`. With it, the gradient is measured, and this is the least to assume.
    pub least_gradient: Option<f64>,
    pub open: bool,
    pub max_trace: u8,
}

impl Isosurface {
    /// With POV-Ray's defaults.
    pub fn new(function: Function) -> Self {
        Self {
            function,
            container: Container::default(),
            threshold: 0.0,
            accuracy: 0.001,
            max_gradient: 1.1,
            least_gradient: None,
            open: false,
            max_trace: 1,
        }
    }

    pub fn build(mut self) -> Primitive {
        let solid = survey::solid_bounds(&self.function, self.threshold, self.container.bounds());
        if let Some(least) = self.least_gradient {
            let measured = survey::steepest_slope(&self.function, self.threshold, solid);
            self.max_gradient = self.max_gradient.max(least).max(measured);
        }
        Primitive::form(Surveyed { shape: self, solid })
    }
}

#[derive(Debug, Content)]
struct Surveyed {
    shape: Isosurface,
    #[content(skip)]
    solid: Aabb,
}

/// Up to `N` points, listed and then evaluated together.
struct Samples<const N: usize> {
    points: Triple<[f64; N]>,
    count: usize,
}

impl<const N: usize> Samples<N> {
    fn new() -> Self {
        Self { points: Triple::splat([0.0; N]), count: 0 }
    }

    fn push(&mut self, point: DVec3) {
        (self.points.x[self.count], self.points.y[self.count], self.points.z[self.count]) = point.into();
        self.count += 1;
    }

    fn values(&self, function: &Function, noise: NoiseSettings) -> [f64; N] {
        let mut values = [0.0; N];
        let coordinates = self.points.as_ref().map(|column| &column[..self.count]).into_array();
        function.evaluate(&coordinates, &mut [&mut values[..self.count]], noise);
        values
    }
}

/// The distances between which a ray is searched.
#[derive(Clone, Copy, Default)]
struct Passage {
    start: f64,
    end: f64,
    /// Where the line of the ray is within the solid's bounds.
    solid: [f64; 2],
    starts_in_container: bool,
}

impl Surveyed {
    fn passage(&self, ray: &Ray, refused: u8) -> Option<Passage> {
        let shape = &self.shape;
        let [entry, end] = shape.container.span(ray)?;
        let solid = Container::Box(self.solid).span(ray)?;
        let (starts_in_container, start) = match refused {
            0 if entry > ray.near => (false, entry),
            0 => (true, if ray.near > LARGEST_GAP { ray.near } else { entry.max(0.0) }),
            _ => (entry <= LARGEST_GAP, ray.near + SKIP * shape.accuracy),
        };
        let worth_searching = start < end && start.max(solid[0]) < ray.far && solid[1] + shape.accuracy > start;
        (refused < shape.max_trace && worth_searching).then_some(Passage { start, end, solid, starts_in_container })
    }

    fn segment(&self, ray: &Ray, passage: &Passage, heights: [f64; 2]) -> Segment {
        let length = passage.end - passage.start;
        let (along, per_length) = (ray.direction * length, 1.0 / length);
        let [opens, closes] = if heights[0] < 0.0 { [passage.start, passage.end] } else { passage.solid };
        let sign = if heights[0] < 0.0 { -1.0 } else { 1.0 };
        Segment {
            start: ray.at(passage.start),
            along,
            sign,
            heights: heights.map(|height| height * sign),
            greatest_change: self.shape.max_gradient * along.length(),
            resolution: (self.shape.accuracy * per_length).max(FINEST_RESOLUTION),
            window: [opens, closes.min(ray.far)].map(|distance| ((distance - passage.start) * per_length).min(1.0)),
        }
    }

    fn cross(&self, rays: &Packet, noise: NoiseSettings, any: bool, found: &mut Crossings) -> Lanes {
        let shape = &self.shape;
        let skip = SKIP * shape.accuracy;
        let may_skip = |lane: usize, passage: &Passage| passage.starts_in_container && rays.refused[lane] == 0;
        let (mut passages, mut passing, mut ends) = ([Passage::default(); PACKET], 0, Samples::<{ 3 * PACKET }>::new());
        for lane in each_lane(rays.active) {
            let ray = rays.ray(lane);
            let Some(passage) = self.passage(&ray, rays.refused[lane]) else { continue };
            (passages[lane], passing) = (passage, passing | 1 << lane);
            ends.push(ray.at(passage.start));
            ends.push(ray.at(passage.end));
            if may_skip(lane, &passage) {
                ends.push(ray.at(passage.start + skip));
            }
        }
        if passing == 0 {
            return 0;
        }
        let (values, mut taken) = (ends.values(&shape.function, noise), 0);
        let mut next_height = || {
            taken += 1;
            values[taken - 1] - shape.threshold
        };
        let (mut segments, mut searched, mut crossed) = ([Segment::default(); PACKET], 0, 0);
        for lane in each_lane(passing) {
            let (ray, passage) = (rays.ray(lane), &mut passages[lane]);
            let mut heights = [next_height(), next_height()];
            if may_skip(lane, passage) {
                let further = next_height();
                if heights[0] < 4.0 * shape.max_gradient * shape.accuracy {
                    (passage.start, heights[0]) = (passage.start + skip, further);
                }
            }
            // POV-Ray shows the wall ahead only to rays that start in the container.
            let enters = !passage.starts_in_container && rays.refused[lane] == 0 && heights[0] < 0.0;
            let walled = !shape.open && (enters || (passage.starts_in_container && heights[1] < 0.0));
            let distance = if enters { passage.start } else { passage.end };
            if walled && ray.near < distance && distance < ray.far {
                found.set(lane, Crossing { distance, part: WALL, coords: [0.0; 2] });
                crossed |= 1 << lane;
            }
            if !(crossed >> lane & 1 == 1 && (enters || any)) && passage.start < passage.end {
                segments[lane] = self.segment(&ray, passage, heights);
                searched |= 1 << lane;
            }
        }
        let (function, threshold, segments) = (&shape.function, shape.threshold, &mut segments);
        let mut search = Search { function, threshold, noise, any, segments, hits: [f64::INFINITY; PACKET] };
        search.run(searched);
        for lane in each_lane(searched) {
            let Passage { start, end, .. } = passages[lane];
            let distance = start + (end - start) * search.hits[lane];
            if rays.near[lane] < distance && distance < rays.far[lane] {
                found.set(lane, Crossing { distance, ..Crossing::default() });
                crossed |= 1 << lane;
            }
        }
        crossed
    }
}

impl Form for Surveyed {
    fn name(&self) -> &'static str {
        "isosurface"
    }

    fn bounds(&self) -> Aabb {
        self.solid
    }

    fn extent(&self, placed: &DAffine3) -> Aabb {
        self.shape.container.bounds().transformed(placed)
    }

    fn first_crossings(&self, rays: &Packet, noise: NoiseSettings, found: &mut Crossings) -> Lanes {
        self.cross(rays, noise, false, found)
    }

    fn any_crossings(&self, rays: &Packet, noise: NoiseSettings, scratch: &mut Crossings) -> Lanes {
        self.cross(rays, noise, true, scratch)
    }

    fn contains(&self, points: &Points, active: Lanes, noise: NoiseSettings) -> Lanes {
        let (mut samples, mut sampled) = (Samples::<PACKET>::new(), 0);
        for lane in each_lane(active) {
            let point = point_of(points, lane);
            if self.solid.contains(point) && self.shape.container.contains(point) {
                samples.push(point);
                sampled |= 1 << lane;
            }
        }
        let values = each_lane(sampled).zip(samples.values(&self.shape.function, noise));
        values.fold(0, |inside, (lane, value)| inside | Lanes::from(value <= self.shape.threshold) << lane)
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes, noise: NoiseSettings) -> Points {
        let (mut normals, mut samples, mut sampled) = (Points::default(), Samples::<{ 4 * PACKET }>::new(), 0);
        for lane in each_lane(active) {
            let point = point_of(points, lane);
            if crossings.part[lane] == WALL {
                set_point(&mut normals, lane, self.shape.container.normal(point));
            } else {
                samples.push(point);
                DVec3::AXES.into_iter().for_each(|axis| samples.push(point + axis * self.shape.accuracy));
                sampled |= 1 << lane;
            }
        }
        let values = samples.values(&self.shape.function, noise);
        for (lane, &[here, x, y, z]) in each_lane(sampled).zip(values.as_chunks().0) {
            set_point(&mut normals, lane, (DVec3::new(x, y, z) - here).normalize_or(DVec3::X));
        }
        normals
    }
}
