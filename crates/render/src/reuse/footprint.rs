//! A small, conservative record of everywhere that a tile's rays went.

use crate::integrator::RayObserver;
use crate::simd::*;
use kinora_base::{Aabb, DVec3, Triple, vectorized};
use kinora_shape::{Rays, ShadowFrustum};

/// How many groups of eight rays make one frustum. This and the numbers below are choices, which trade the cost of a
/// footprint for its tightness.
const GROUPS_TO_A_FRUSTUM: usize = 8;
/// Beyond this many frusta, they are merged however unlike they are.
const MAX_FRUSTA: usize = 96;
/// Frusta are narrow, middling or wide by whether their directions spread by more than these.
const SPREAD_CLASSES: [f64; 2] = [0.1, 0.5];

/// A bound on every ray that starts in `origins`, runs along one of `directions` and stays within `hull`.
#[derive(Clone, Copy)]
struct Frustum {
    origins: Aabb,
    directions: Aabb,
    hull: Aabb,
}

#[derive(Default)]
pub(crate) struct Footprint {
    /// The camera's location. Frusta at unlike distances from it are kept apart.
    viewpoint: DVec3,
    keys: Vec<u32>,
    frusta: Vec<Frustum>,
}

impl Footprint {
    pub fn seen_from(&mut self, viewpoint: DVec3) -> &mut Self {
        self.viewpoint = viewpoint;
        self
    }

    /// Returns false only if no ray came into the box.
    pub fn touches(&self, bounds: Aabb) -> bool {
        self.frusta.iter().any(|frustum| frustum.touches(bounds))
    }

    /// Adds a frustum, and merges it with any of like direction, spread and distance.
    fn add(&mut self, frustum: Frustum) {
        // Each component of the direction takes three bits of the key.
        let heading = ((frustum.directions.centre() + 1.0) * 3.99).as_uvec3();
        let spread = frustum.directions.size().max_element();
        let distance = (frustum.origins.centre().distance_squared(self.viewpoint) as f32).to_bits() >> 22;
        let key = (heading.x | heading.y << 3 | heading.z << 6)
            | (u32::from(spread > SPREAD_CLASSES[0]) + u32::from(spread > SPREAD_CLASSES[1])) << 9
            | distance << 11;
        let like = self.keys.iter().rposition(|&other| other == key);
        match like.or((self.keys.len() == MAX_FRUSTA).then_some(MAX_FRUSTA - 1)) {
            Some(index) => self.frusta[index] = self.frusta[index].union(frustum),
            None => {
                self.keys.push(key);
                self.frusta.push(frustum);
            }
        }
    }

    #[simd]
    fn record<S: Simd>(&mut self, simd: S, rays: &Rays, lengths: &[f64]) {
        let far = Triple::splat(f64x8::splat(simd, f64::INFINITY));
        for (number, run) in lengths.chunks(8 * GROUPS_TO_A_FRUSTUM).enumerate() {
            let (mut origins, mut directions, mut ends) = ((far, -far), (far, -far), (far, -far));
            for (group, lengths) in (number * GROUPS_TO_A_FRUSTUM..).zip(run.chunks(8)) {
                let length = match lengths.first_chunk() {
                    Some(whole) => f64x8::load_array_ref(simd, whole),
                    None => f64x8::from_fn(simd, |lane| lengths.get(lane).copied().unwrap_or(0.0)),
                };
                let length = length.min(rays.t_max.load(simd, group));
                let live = length.simd_gt(0.0) & rays.t_max.load(simd, group).simd_gt(rays.t_min.load(simd, group));
                let (origin, direction) = (rays.origins.load(simd, group), rays.directions.load(simd, group));
                widen(&mut origins, origin, live);
                widen(&mut directions, direction, live);
                widen(&mut ends, origin + direction * length.min(4.0 * Aabb::FAR), live);
            }
            let origins = reduce(origins);
            if !origins.is_empty() {
                self.add(Frustum { origins, directions: reduce(directions), hull: origins.union(reduce(ends)) });
            }
        }
    }
}

type LaneBounds<S> = (Triple<f64x8<S>>, Triple<f64x8<S>>);

/// Widens the bounds of the `live` lanes. A NaN widens nothing, and such a ray hits nothing.
#[inline(always)]
fn widen<S: Simd>(bounds: &mut LaneBounds<S>, point: Triple<f64x8<S>>, live: mask64x8<S>) {
    for (low, value) in bounds.0.as_mut().into_array().into_iter().zip(point.into_array()) {
        *low = (live & value.simd_lt(*low)).select(value, *low);
    }
    for (high, value) in bounds.1.as_mut().into_array().into_iter().zip(point.into_array()) {
        *high = (live & value.simd_gt(*high)).select(value, *high);
    }
}

#[inline(always)]
fn reduce<S: Simd>((low, high): LaneBounds<S>) -> Aabb {
    Aabb {
        min: DVec3::new(low.x.reduce_min(), low.y.reduce_min(), low.z.reduce_min()),
        max: DVec3::new(high.x.reduce_max(), high.y.reduce_max(), high.z.reduce_max()),
    }
}

impl RayObserver for Footprint {
    fn traced(&mut self, rays: &Rays, lengths: &[f64]) {
        vectorized!(simd => self.record(simd, rays, lengths));
    }

    fn unoccluded(&mut self, &ShadowFrustum { from, to, .. }: &ShadowFrustum) {
        let scale = 1.0 / from.centre().distance(to.centre()).max(1e-100);
        let directions = Aabb { min: (to.min - from.max) * scale, max: (to.max - from.min) * scale };
        self.add(Frustum { origins: from, directions, hull: from.union(to) });
    }
}

impl Frustum {
    fn union(self, other: Self) -> Self {
        Self {
            origins: self.origins.union(other.origins),
            directions: self.directions.union(other.directions),
            hull: self.hull.union(other.hull),
        }
    }

    /// Tells whether the frustum may reach a box. At distance t it lies in `origins + t * directions`, and each face of
    /// the box allows a range of t.
    fn touches(&self, bounds: Aabb) -> bool {
        let target = bounds.intersection(self.hull);
        if target.is_empty() {
            return false;
        }
        let (mut from, mut to) = (0.0, f64::INFINITY);
        let sides = (0..3).flat_map(|axis| {
            [
                (self.directions.min[axis], target.max[axis] - self.origins.min[axis]),
                (-self.directions.max[axis], self.origins.max[axis] - target.min[axis]),
            ]
        });
        for (speed, room) in sides {
            if speed > 0.0 {
                to = f64::min(to, room / speed);
            } else if speed < 0.0 {
                from = f64::max(from, room / speed);
            } else if room < 0.0 {
                return false;
            }
        }
        // Rays that end on the box leave no room between the two, so allow for rounding.
        from <= to * (1.0 + 1e-6) + 1e-6
    }
}
