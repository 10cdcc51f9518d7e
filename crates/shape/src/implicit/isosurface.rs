//! The solid where a function is at most a threshold.

use super::bisection::{NO_HIT, Search, Segments, WHOLE};
use super::trial::Trial;
use super::{Container, survey};
use crate::lanes::{Half, Octet, Points, Vectors, broadcast, halves, point_of, set_point, splat, wide_mask};
use crate::{Crossings, Form, Lanes, PACKET, Packet, Primitive, each_lane};
use fearless_simd::{f64x8, mask64x8, prelude::*, u8x16, u32x16};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DAffine3, DVec3, Triple, vectorized};
use kinora_field::function::{Graph, Term, TooLarge};
use kinora_field::{Function, NoiseSettings};
use kinora_kernel::select;

/// The `part` of a crossing of the container's wall.
const WALL: u32 = 1;
/// A ray that starts on the surface skips this many times the accuracy.
const SKIP: f64 = 5.0;
/// A `near` up to this only keeps a ray off the surface that it leaves, and does not move the search's start.
const LARGEST_GAP: f64 = 1e-3;
/// The search's finest step and the normal's, in units of the surface's roughness. Finer ones would show the rounding
/// of noise as speckled shadows and shading.
const LEAST_SEARCH_STEP: f64 = 16.0;
const LEAST_NORMAL_STEP: f64 = 256.0;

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
    /// Whether the function and threshold are the negatives of those written.
    pub is_negated: bool,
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
            is_negated: false,
            max_trace: 1,
        }
    }

    /// The solid where the function is above the threshold.
    pub fn negated(self) -> Result<Self, TooLarge> {
        let graph = Graph::default();
        let function = graph.finish(3, &[-graph.call(&self.function, &graph.parameters(3))[0]])?;
        Ok(Self { function, threshold: -self.threshold, is_negated: !self.is_negated, ..self })
    }

    pub fn build(self) -> Primitive {
        Primitive::form(self.surveyed())
    }

    /// A `max_gradient` that closes the surface's holes. `None` if trial rays find no holes, or none that it would close.
    pub fn needed_gradient(&self, noise: NoiseSettings) -> Option<f64> {
        let mut surveyed = Self { open: true, ..self.clone() }.surveyed();
        let trial = Trial::new(&surveyed.shape, surveyed.solid, noise);
        // The accuracy is in the world's units, and the shape has yet to be scaled.
        surveyed.shape.accuracy = trial.accuracy;
        if trial.steepest_slope <= surveyed.shape.max_gradient || !trial.finds_holes(&surveyed.shape, &surveyed) {
            return None;
        }
        [1.1, 2.0, 4.0].map(|margin| margin * trial.steepest_slope).into_iter().find(|&gradient| {
            surveyed.shape.max_gradient = gradient;
            !trial.finds_holes(&surveyed.shape, &surveyed)
        })
    }

    fn surveyed(mut self) -> Surveyed {
        let solid = survey::solid_bounds(&self.function, self.threshold, self.container.bounds());
        if let Some(least) = self.least_gradient {
            let measured = survey::steepest_slope(&self.function, self.threshold, solid);
            self.max_gradient = self.max_gradient.max(least).max(measured);
        }
        Surveyed { roughness: survey::roughness(&self.function, solid), shape: self, solid }
    }
}

#[derive(Debug, Content)]
struct Surveyed {
    shape: Isosurface,
    #[content(skip)]
    solid: Aabb,
    #[content(skip)]
    roughness: f64,
}

/// Some lanes of up to four sets of points, packed to be evaluated together and then read back in the same order.
struct Samples {
    points: Triple<[f64; 4 * PACKET]>,
    values: [f64; 4 * PACKET],
    count: usize,
}

impl Samples {
    #[inline(always)]
    fn new() -> Self {
        Self { points: Triple::splat([0.0; _]), values: [0.0; _], count: 0 }
    }

    #[inline(always)]
    fn push<S: Simd>(&mut self, points: Vectors<S>, wanted: mask64x8<S>) {
        points.x.compress(wanted).store_slice(&mut self.points.x[self.count..][..8]);
        points.y.compress(wanted).store_slice(&mut self.points.y[self.count..][..8]);
        points.z.compress(wanted).store_slice(&mut self.points.z[self.count..][..8]);
        self.count += wanted.to_bitmask().count_ones() as usize;
    }

    fn evaluate(&mut self, function: &Function, noise: NoiseSettings) {
        let count = std::mem::take(&mut self.count);
        let coordinates = self.points.as_ref().map(|column| &column[..count]).into_array();
        function.evaluate(&coordinates, &mut [&mut self.values[..count]], noise);
    }

    /// Lanes that are not wanted get 0.
    #[inline(always)]
    fn next<S: Simd>(&mut self, wanted: mask64x8<S>) -> f64x8<S> {
        let values = f64x8::from_slice(wanted.token(), &self.values[self.count..][..8]);
        self.count += wanted.to_bitmask().count_ones() as usize;
        values.expand(wanted)
    }
}

/// How eight rays pass through the container.
#[derive(Clone, Copy)]
struct Passages<S: Simd> {
    passing: mask64x8<S>,
    /// No crossing has been refused yet.
    fresh: mask64x8<S>,
    starts_within: mask64x8<S>,
    /// The shape's accuracy, unless the container is too long or the surface too rough to be divided so finely.
    accuracy: f64x8<S>,
    /// The distances between which to search.
    start: f64x8<S>,
    end: f64x8<S>,
    /// The distances between which the rays' lines are within the solid's bounds.
    solid: [f64x8<S>; 2],
}

impl Surveyed {
    #[inline(always)]
    fn passages<S: Simd>(&self, half: Half<S>, packet: &Packet) -> Passages<S> {
        let (shape, simd) = (&self.shape, half.simd);
        let refused = u8x16::load_array(simd, packet.refused);
        let rays = half.load_rays(packet, packet.active & refused.simd_lt(shape.max_trace).to_bitmask() as Lanes, None);
        let fresh = half.mask(refused.simd_eq(0).to_bitmask() as Lanes);
        let ([entry, end], solid) = (shape.container.span(simd, &rays), Container::Box(self.solid).span(simd, &rays));
        let least_step = (LEAST_SEARCH_STEP * self.roughness) / rays.direction.dot(rays.direction).sqrt();
        let accuracy = ((end - entry) * (2.0 / f64::from(WHOLE))).max_precise(least_step).max_precise(shape.accuracy);
        let starts_within = entry.simd_le(fresh.select(rays.near, splat(simd, LARGEST_GAP)));
        let origin = rays.near.simd_gt(LARGEST_GAP).select(rays.near, splat(simd, 0.0));
        let start = fresh.select(entry.simd_gt(origin).select(entry, origin), rays.near + accuracy * SKIP);
        let meets_solid = solid[0].simd_lt(solid[1]) & solid[0].simd_lt(rays.far) & start.simd_lt(solid[1] + accuracy);
        let passing = rays.active & entry.simd_lt(end) & start.simd_lt(end) & start.simd_lt(rays.far) & meets_solid;
        Passages { passing, fresh, starts_within, accuracy, start, end, solid }
    }

    #[simd]
    fn cross<S: Simd>(
        &self,
        simd: S,
        packet: &Packet,
        noise: NoiseSettings,
        any: bool,
        found: &mut Crossings,
    ) -> Lanes {
        let (shape, [low, high]) = (&self.shape, Half::both(simd));
        let mut passages = [self.passages(low, packet), self.passages(high, packet)];
        if !(passages[0].passing | passages[1].passing).any_true() {
            return 0;
        }
        let mut samples = Samples::new();
        for (half, passage) in [low, high].into_iter().zip(&passages) {
            let rays = half.load_rays(packet, 0, None);
            samples.push(rays.at(passage.start), passage.passing);
            samples.push(rays.at(passage.end), passage.passing);
            samples.push(
                rays.at(passage.start + passage.accuracy * SKIP),
                passage.passing & passage.fresh & passage.starts_within,
            );
        }
        samples.evaluate(&shape.function, noise);
        let (mut segments, mut searched, mut walled) = (Segments::default(), 0, 0);
        for (half, passage) in [low, high].into_iter().zip(&mut passages) {
            let Passages { passing, fresh, starts_within, accuracy, end, .. } = *passage;
            let rays = half.load_rays(packet, half.lanes(passing), None);
            let (first, last) = (samples.next(passing) - shape.threshold, samples.next(passing) - shape.threshold);
            let further = samples.next(passing & fresh & starts_within) - shape.threshold;
            let skips = fresh & starts_within & first.simd_lt(accuracy * (4.0 * shape.max_gradient));
            let first = skips.select(further, first);
            passage.start = skips.select(passage.start + accuracy * SKIP, passage.start);
            let has_room = passing & passage.start.simd_lt(end);
            // POV-Ray shows the wall ahead only to rays that start in the container.
            let enters = fresh & !starts_within & first.simd_lt(0.0);
            let wall = enters.select(passage.start, end);
            let meets_wall = has_room & rays.spans(wall) & (enters | (starts_within & last.simd_lt(0.0)));
            walled |= if shape.open { 0 } else { half.lanes(meets_wall) };
            half.store(&mut found.distance, wall);
            let settled = if any { walled } else { walled & half.lanes(enters) };
            searched |= half.lanes(has_room) & !settled;
            self.lay_out(half, &rays, passage, [first, last], &mut segments);
        }
        let (function, threshold, segments) = (&shape.function, shape.threshold, &mut segments);
        let mut search = Search { function, threshold, noise, any, segments, hits: [NO_HIT; PACKET] };
        search.run(simd, searched);
        let (hits, mut crossed) = (search.hits.map(f64::from), 0);
        for (half, Passages { start, end, .. }) in [low, high].into_iter().zip(passages) {
            let share = half.load(&hits) * (1.0 / f64::from(WHOLE));
            let distance = start + (end - start) * share;
            crossed |= half.lanes(half.load_rays(packet, searched, None).spans(distance) & share.simd_le(1.0));
            half.store_lanes(&mut found.distance, crossed, distance);
        }
        found.part = *wide_mask(simd, crossed).select(u32x16::splat(simd, 0), u32x16::splat(simd, WALL));
        crossed | walled
    }

    /// Fills half of `segments`, given the function's excess over the threshold at both ends of each passage.
    #[inline(always)]
    fn lay_out<S: Simd>(
        &self,
        half: Half<S>,
        rays: &Octet<S>,
        &Passages { accuracy, start, end, solid, .. }: &Passages<S>,
        excess: [f64x8<S>; 2],
        segments: &mut Segments,
    ) {
        let (along, lanes) = (rays.direction.scaled(end - start), 8 * half.index..8 * half.index + 8);
        half.store_vectors(&mut segments.start, rays.at(start));
        half.store_vectors(&mut segments.along, along);
        let (inside, scale) = (excess[0].simd_lt(0.0), (1.0 / self.shape.max_gradient) / along.dot(along).sqrt());
        let scale = inside.select(-scale, scale);
        let [first, last] = &mut segments.heights;
        for (list, values) in [(&mut segments.scale, scale), (first, excess[0] * scale), (last, excess[1] * scale)] {
            list[lanes.clone()].copy_from_slice(&values.narrow(values).as_slice()[..8]);
        }
        // Only a search from outside can keep to the solid's bounds.
        let closes = (inside | rays.far.simd_lt(solid[1])).select(rays.far, solid[1]);
        let (places, whole) = (f64::from(WHOLE) / (end - start), splat(half.simd, WHOLE.into()));
        for (list, place, least) in [
            (&mut segments.resolution, (places * accuracy).ceil(), 2.0),
            (&mut segments.opens, (inside.select(start, solid[0]) - start) * places - 1.0, 0.0),
            (&mut segments.closes, (closes - start) * places + 1.0, 0.0),
        ] {
            let place = place.simd_gt(least).select(place.min(whole), splat(half.simd, least));
            // Adding this leaves the nearest whole number in the lowest bits.
            let bits = (place + (1u64 << 52) as f64).to_bits();
            list[lanes.clone()].copy_from_slice(&bits.narrow(bits).as_slice()[..8]);
        }
    }

    /// Forward differences, as POV-Ray takes them.
    #[simd]
    fn gradients<S: Simd>(&self, simd: S, points: &Points, lanes: Lanes, noise: NoiseSettings) -> Points {
        let (mut samples, mut gradients) = (Samples::new(), Points::default());
        let length = self.shape.accuracy.max(LEAST_NORMAL_STEP * self.roughness);
        for half in halves(simd, lanes) {
            for step in [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z] {
                samples.push(half.load_vectors(points) + broadcast(simd, step * length), half.mask(lanes));
            }
        }
        samples.evaluate(&self.shape.function, noise);
        for half in halves(simd, lanes) {
            let (wanted, per_step) = (half.mask(lanes), splat(simd, 1.0 / length));
            let here = Triple::splat(samples.next(wanted));
            let slope =
                (Triple::new(samples.next(wanted), samples.next(wanted), samples.next(wanted)) - here).scaled(per_step);
            let is_direction = slope.dot(slope).simd_gt(0.0) & slope.dot(slope).simd_lt(f64::INFINITY);
            half.store_vectors(&mut gradients, select(is_direction, slope, broadcast(simd, DVec3::X)));
        }
        gradients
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

    fn potential<'g>(&self, graph: &'g Graph, point: Triple<Term<'g>>) -> Option<(Term<'g>, f64)> {
        let sign = if self.shape.is_negated { -1.0 } else { 1.0 };
        Some((graph.call(&self.shape.function, &point.into_array())[0] * sign, self.shape.threshold * sign))
    }

    fn first_crossings(&self, rays: &Packet, noise: NoiseSettings, found: &mut Crossings) -> Lanes {
        vectorized!(simd => self.cross(simd, rays, noise, false, found))
    }

    fn any_crossings(&self, rays: &Packet, noise: NoiseSettings, scratch: &mut Crossings) -> Lanes {
        vectorized!(simd => self.cross(simd, rays, noise, true, scratch))
    }

    fn contains(&self, points: &Points, active: Lanes, noise: NoiseSettings) -> Lanes {
        let is_within = |point| self.solid.contains(point) && self.shape.container.contains(point);
        let within =
            each_lane(active).fold(0, |within, lane| within | Lanes::from(is_within(point_of(points, lane))) << lane);
        if within == 0 {
            return 0;
        }
        let (mut samples, mut inside) = (Samples::new(), 0);
        vectorized!(simd => {
            for half in halves(simd, within) {
                samples.push(half.load_vectors(points), half.mask(within));
            }
            samples.evaluate(&self.shape.function, noise);
            for half in halves(simd, within) {
                // As in POV-Ray, a point where the function is NaN is inside.
                inside |= half.lanes(!samples.next(half.mask(within)).simd_gt(self.shape.threshold));
            }
        });
        inside & within
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes, noise: NoiseSettings) -> Points {
        let walled =
            each_lane(active).fold(0, |walled, lane| walled | Lanes::from(crossings.part[lane] == WALL) << lane);
        let mut normals = vectorized!(simd => self.gradients(simd, points, active & !walled, noise));
        for lane in each_lane(walled) {
            set_point(&mut normals, lane, self.shape.container.normal(point_of(points, lane)));
        }
        normals
    }
}
