//! The solid where a function is at most a threshold.

use super::bisection::{NO_HIT, Search, Segments, WHOLE};
use super::holes::HoleTest;
use super::{Container, analysis};
use crate::prelude::*;
use fearless_simd::u8x16;
use kinora_field::Function;
use kinora_field::function::{Graph, Term, TooLarge};
use kinora_kernel::shape::Interval;
use kinora_kernel::vector::splat;

/// The `part` of a hit of the container's wall.
const WALL: u32 = 1;
/// A ray that starts on the surface skips this many times the accuracy, as in POV-Ray.
const SKIP: f64 = 5.0;
/// As in POV-Ray, a ray starts on the surface if the function there is less than this many times the accuracy and the
/// gradient.
const ON_SURFACE: f64 = 4.0;
/// A `t_min` up to this only keeps a ray off the surface that it leaves, and does not move the search's start.
const LARGEST_GAP: f64 = 1e-3;
/// The search's finest step, in units of the surface's measured roughness. It is a chosen margin: finer steps would
/// show the rounding of noise as speckled shadows, and coarser ones lose detail.
const MIN_SEARCH_STEP: f64 = 16.0;
/// The same margin for the normal's step, whose rounding would show as speckled shading.
const MIN_NORMAL_STEP: f64 = 256.0;
/// These multiples of the steepest sampled slope are tried in turn as a `max_gradient` that leaves no holes.
const GRADIENT_MARGINS: [f64; 3] = [1.1, 2.0, 4.0];

/// An `isosurface`, as it was written.
#[derive(Clone, Debug, Content)]
pub struct Isosurface {
    /// The function of x, y and z.
    pub function: Function,
    /// The region outside which the solid is cut away.
    pub container: Container,
    /// The function's value on the surface.
    pub threshold: f64,
    /// The length to which a hit is narrowed down.
    pub accuracy: f64,
    /// The steepest slope that the search allows for.
    pub max_gradient: f64,
    /// The first number after `evaluate`. With it, the gradient is measured, and this is the least to assume.
    pub least_gradient: Option<f64>,
    /// Whether the container's wall is left out.
    pub open: bool,
    /// Whether the function and threshold are the negatives of those written.
    pub is_negated: bool,
    /// The most hits that CSG or clipping can ask for on one ray.
    pub max_trace: u8,
}

impl Isosurface {
    /// Starts with POV-Ray's defaults.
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

    /// Returns the solid where the function is above the threshold.
    pub fn negated(self) -> Result<Self, TooLarge> {
        let graph = Graph::default();
        let function = graph.finish(3, &[-graph.call(&self.function, &graph.parameters(3))[0]])?;
        Ok(Self { function, threshold: -self.threshold, is_negated: !self.is_negated, ..self })
    }

    /// Makes the shape, after narrowing its bounds and, if it is asked to, measuring its gradient.
    pub fn build(self) -> Primitive {
        Primitive::shape(self.analysed())
    }

    /// Returns a `max_gradient` that closes the surface's holes, or `None` if trial rays find no holes or none that it
    /// would close.
    pub fn needed_gradient(&self, noise: NoiseSettings) -> Option<f64> {
        let mut analysed = Self { open: true, ..self.clone() }.analysed();
        let test = HoleTest::new(&analysed.shape, analysed.solid, noise);
        // The accuracy is in the world's units, and the shape has yet to be scaled.
        analysed.shape.accuracy = test.accuracy;
        if test.steepest_slope <= analysed.shape.max_gradient || !test.finds_holes(&analysed.shape, &analysed) {
            return None;
        }
        GRADIENT_MARGINS.map(|margin| margin * test.steepest_slope).into_iter().find(|&gradient| {
            analysed.shape.max_gradient = gradient;
            !test.finds_holes(&analysed.shape, &analysed)
        })
    }

    fn analysed(mut self) -> IsosurfaceShape {
        let solid = analysis::solid_bounds(&self.function, self.threshold, self.container.bounds());
        if let Some(least) = self.least_gradient {
            let measured = analysis::steepest_slope(&self.function, self.threshold, solid);
            self.max_gradient = self.max_gradient.max(least).max(measured);
        }
        IsosurfaceShape { roughness: analysis::roughness(&self.function, solid), shape: self, solid }
    }
}

#[derive(Debug, Content)]
struct IsosurfaceShape {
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
    fn push<S: Simd>(&mut self, points: Triple<f64x8<S>>, wanted: mask64x8<S>) {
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

    /// Reads the next values back. Lanes that are not wanted get 0.
    #[inline(always)]
    fn next<S: Simd>(&mut self, wanted: mask64x8<S>) -> f64x8<S> {
        let values = f64x8::from_slice(wanted.token(), &self.values[self.count..][..8]);
        self.count += wanted.to_bitmask().count_ones() as usize;
        values.expand(wanted)
    }
}

/// How eight rays pass through the container.
#[derive(Clone, Copy)]
struct ClippedRays<S: Simd> {
    passing: mask64x8<S>,
    /// The lanes in which no hit has been rejected yet.
    fresh: mask64x8<S>,
    starts_within: mask64x8<S>,
    /// The shape's accuracy, unless the container is too long or the surface too rough to be divided so finely.
    accuracy: f64x8<S>,
    /// The distances between which to search.
    start: f64x8<S>,
    end: f64x8<S>,
    /// The distances between which the rays' lines are within the solid's bounds.
    solid: Interval<f64x8<S>>,
}

impl IsosurfaceShape {
    #[inline(always)]
    fn clip<S: Simd>(&self, half: Half<S>, packet: &RayPacket) -> ClippedRays<S> {
        let (shape, simd) = (&self.shape, half.simd);
        let rejected = u8x16::load_array(simd, packet.rejected);
        let rays = packet.load(half, packet.active & rejected.simd_lt(shape.max_trace).to_bitmask() as Lanes, None);
        let fresh = half.mask(rejected.simd_eq(0).to_bitmask() as Lanes);
        let (Interval { entry, exit: end }, solid) =
            (shape.container.clip(&rays), Container::Box(self.solid).clip(&rays));
        let least_step = (MIN_SEARCH_STEP * self.roughness) / rays.direction.dot(rays.direction).sqrt();
        let accuracy = ((end - entry) * (2.0 / f64::from(WHOLE))).max_precise(least_step).max_precise(shape.accuracy);
        let starts_within = entry.simd_le(fresh.select(rays.t_min, f64x8::splat(simd, LARGEST_GAP)));
        let origin = rays.t_min.simd_gt(LARGEST_GAP).select(rays.t_min, f64x8::splat(simd, 0.0));
        let start = fresh.select(entry.simd_gt(origin).select(entry, origin), rays.t_min + accuracy * SKIP);
        let meets_solid =
            solid.entry.simd_lt(solid.exit) & solid.entry.simd_lt(rays.t_max) & start.simd_lt(solid.exit + accuracy);
        let passing = rays.active & entry.simd_lt(end) & start.simd_lt(end) & start.simd_lt(rays.t_max) & meets_solid;
        ClippedRays { passing, fresh, starts_within, accuracy, start, end, solid }
    }

    #[simd]
    fn search<S: Simd>(&self, simd: S, packet: &RayPacket, noise: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        let (shape, [low, high], any) = (&self.shape, Half::both(simd), packet.mode == TraceMode::AnyHit);
        let mut clipped = [self.clip(low, packet), self.clip(high, packet)];
        if !(clipped[0].passing | clipped[1].passing).any_true() {
            return 0;
        }
        let mut samples = Samples::new();
        for (half, clip) in [low, high].into_iter().zip(&clipped) {
            let rays = packet.load(half, 0, None);
            samples.push(rays.at(clip.start), clip.passing);
            samples.push(rays.at(clip.end), clip.passing);
            samples.push(rays.at(clip.start + clip.accuracy * SKIP), clip.passing & clip.fresh & clip.starts_within);
        }
        samples.evaluate(&shape.function, noise);
        let (mut segments, mut searched, mut walled) = (Segments::default(), 0, 0);
        for (half, clip) in [low, high].into_iter().zip(&mut clipped) {
            let ClippedRays { passing, fresh, starts_within, accuracy, end, .. } = *clip;
            let rays = packet.load(half, half.lanes(passing), None);
            let (first, last) = (samples.next(passing) - shape.threshold, samples.next(passing) - shape.threshold);
            let further = samples.next(passing & fresh & starts_within) - shape.threshold;
            let skips = fresh & starts_within & first.simd_lt(accuracy * (ON_SURFACE * shape.max_gradient));
            let first = skips.select(further, first);
            clip.start = skips.select(clip.start + accuracy * SKIP, clip.start);
            let has_room = passing & clip.start.simd_lt(end);
            // POV-Ray shows the wall ahead only to rays that start in the container.
            let enters = fresh & !starts_within & first.simd_lt(0.0);
            let wall = enters.select(clip.start, end);
            let meets_wall = has_room & rays.in_range(wall) & (enters | (starts_within & last.simd_lt(0.0)));
            walled |= if shape.open { 0 } else { half.lanes(meets_wall) };
            half.store(&mut hits.distance, wall);
            let settled = if any { walled } else { walled & half.lanes(enters) };
            searched |= half.lanes(has_room) & !settled;
            self.fill_segments(half, &rays, clip, [first, last], &mut segments);
        }
        let (function, threshold, segments) = (&shape.function, shape.threshold, &mut segments);
        let mut search = Search { function, threshold, noise, any, segments, hits: [NO_HIT; PACKET] };
        search.run(simd, searched);
        let (places, mut hit_lanes) = (search.hits.map(f64::from), 0);
        for (half, ClippedRays { start, end, .. }) in [low, high].into_iter().zip(clipped) {
            let share = half.load(&places) * (1.0 / f64::from(WHOLE));
            let distance = start + (end - start) * share;
            hit_lanes |= half.lanes(packet.load(half, searched, None).in_range(distance) & share.simd_le(1.0));
            half.store_lanes(&mut hits.distance, hit_lanes, distance);
        }
        hits.part = *to_mask(simd, hit_lanes).select(u32x16::splat(simd, 0), u32x16::splat(simd, WALL));
        hit_lanes | walled
    }

    /// Fills half of `segments`, given the function's excess over the threshold at both ends of each clipped ray.
    #[inline(always)]
    fn fill_segments<S: Simd>(
        &self,
        half: Half<S>,
        rays: &Ray8<S>,
        &ClippedRays { accuracy, start, end, solid, .. }: &ClippedRays<S>,
        excess: [f64x8<S>; 2],
        segments: &mut Segments,
    ) {
        let (along, lanes) = (rays.direction * (end - start), 8 * half.index..8 * half.index + 8);
        half.store_vectors(&mut segments.start, rays.at(start));
        half.store_vectors(&mut segments.along, along);
        let (inside, scale) = (excess[0].simd_lt(0.0), (1.0 / self.shape.max_gradient) / along.dot(along).sqrt());
        let scale = inside.select(-scale, scale);
        let [first, last] = &mut segments.heights;
        for (list, values) in [(&mut segments.scale, scale), (first, excess[0] * scale), (last, excess[1] * scale)] {
            list[lanes.clone()].copy_from_slice(&values.narrow(values).as_slice()[..8]);
        }
        // Only a search from outside can keep to the solid's bounds.
        let closes = (inside | rays.t_max.simd_lt(solid.exit)).select(rays.t_max, solid.exit);
        let (places, whole) = (f64::from(WHOLE) / (end - start), f64x8::splat(half.simd, WHOLE.into()));
        for (list, place, least) in [
            (&mut segments.resolution, (places * accuracy).ceil(), 2.0),
            (&mut segments.opens, (inside.select(start, solid.entry) - start) * places - 1.0, 0.0),
            (&mut segments.closes, (closes - start) * places + 1.0, 0.0),
        ] {
            let place = place.simd_gt(least).select(place.min(whole), f64x8::splat(half.simd, least));
            // Adding this leaves the nearest whole number in the lowest bits.
            let bits = (place + (1u64 << 52) as f64).to_bits();
            list[lanes.clone()].copy_from_slice(&bits.narrow(bits).as_slice()[..8]);
        }
    }

    /// Returns the gradients by forward differences, as POV-Ray takes them.
    #[simd]
    fn gradients<S: Simd>(&self, simd: S, points: &Points, lanes: Lanes, noise: NoiseSettings) -> Points {
        let (mut samples, mut gradients) = (Samples::new(), Points::default());
        let length = self.shape.accuracy.max(MIN_NORMAL_STEP * self.roughness);
        for half in halves(simd, lanes) {
            for step in [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z] {
                samples.push(half.load_vectors(points) + step * length, half.mask(lanes));
            }
        }
        samples.evaluate(&self.shape.function, noise);
        for half in halves(simd, lanes) {
            let (wanted, per_step) = (half.mask(lanes), f64x8::splat(simd, 1.0 / length));
            let here = Triple::splat(samples.next(wanted));
            let slope =
                (Triple::new(samples.next(wanted), samples.next(wanted), samples.next(wanted)) - here) * per_step;
            let is_direction = slope.dot(slope).simd_gt(0.0) & slope.dot(slope).simd_lt(f64::INFINITY);
            half.store_vectors(&mut gradients, select(is_direction, slope, splat(per_step, DVec3::X)));
        }
        gradients
    }
}

impl Shape for IsosurfaceShape {
    fn name(&self) -> &'static str {
        "isosurface"
    }

    fn bounds(&self) -> Aabb {
        self.solid
    }

    fn extent(&self, to_world: &DAffine3) -> Aabb {
        self.shape.container.bounds().transformed(to_world)
    }

    fn potential<'g>(&self, graph: &'g Graph, point: Triple<Term<'g>>) -> Option<(Term<'g>, f64)> {
        let sign = if self.shape.is_negated { -1.0 } else { 1.0 };
        Some((graph.call(&self.shape.function, &point.into_array())[0] * sign, self.shape.threshold * sign))
    }

    fn intersect(&self, rays: &RayPacket, noise: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        vectorized!(simd => self.search(simd, rays, noise, hits))
    }

    fn contains(&self, points: &Points, active: Lanes, noise: NoiseSettings) -> Lanes {
        let is_within = |point| self.solid.contains(point) && self.shape.container.contains(point);
        let within = lanes_where(active, |lane| is_within(points.lane(lane)));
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

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, noise: NoiseSettings) -> Points {
        let walled = lanes_where(active, |lane| hits.part[lane] == WALL);
        let mut normals = vectorized!(simd => self.gradients(simd, points, active & !walled, noise));
        for lane in each_lane(walled) {
            normals.set_lane(lane, self.shape.container.normal(points.lane(lane)));
        }
        normals
    }
}
