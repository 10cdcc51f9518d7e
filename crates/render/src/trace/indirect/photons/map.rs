//! Stored photons in a k-d tree, and the search for the nearest.

use glam::Vec3;
use kinora_base::{Aabb, DVec3, Rgb};

const LEAF: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Photon {
    pub point: DVec3,
    /// Back along its way.
    pub from: Vec3,
    pub power: Rgb,
}

/// Each range of photons is split at its middle; the boxes of the ranges are stored as a heap.
#[derive(Default)]
pub(super) struct PhotonMap {
    photons: Vec<Photon>,
    boxes: Vec<Aabb>,
    /// How many photons an estimate takes at most, and from how far.
    wanted: usize,
    reach: f64,
}

/// The photons about one point, with their squared distances.
#[derive(Default)]
pub(super) struct Neighbours {
    /// The first `count` are in use.
    found: Vec<(f32, u32)>,
    count: usize,
    keys: Vec<u32>,
    /// The squared radius of the sphere that holds just these.
    pub squared_radius: f32,
}

impl PhotonMap {
    /// With a `radius` of 0, it is `slack` times one that holds `wanted` photons in most of the map.
    pub fn new(mut photons: Vec<Photon>, wanted: u32, [radius, multiplier]: [f64; 2], slack: f64) -> Self {
        photons.retain(|photon| photon.point.is_finite() && photon.power.is_finite());
        sort(&mut photons);
        let boxes = vec![Aabb::EMPTY; 2 * photons.len().div_ceil(LEAF).next_power_of_two()];
        let mut map = Self { photons, boxes, wanted: wanted.clamp(2, 10_000) as usize, reach: Aabb::FAR };
        map.fit(1, 0..map.photons.len());
        let reach = multiplier * if radius > 0.0 { radius } else { slack * map.usual_radius() };
        map.reach = if reach.is_nan() { 0.0 } else { reach.min(Aabb::FAR) };
        map
    }

    pub fn is_empty(&self) -> bool {
        self.photons.is_empty()
    }

    fn fit(&mut self, node: usize, range: std::ops::Range<usize>) -> Aabb {
        let middle = range.start + range.len() / 2;
        self.boxes[node] = match range.len() {
            ..=LEAF => Aabb::of_points(self.photons[range].iter().map(|photon| photon.point)),
            _ => self.fit(2 * node, range.start..middle).union(self.fit(2 * node + 1, middle..range.end)),
        };
        self.boxes[node]
    }

    fn usual_radius(&self) -> f64 {
        let mut neighbours = Neighbours::default();
        let mut radii: Vec<f32> = (self.photons.iter().step_by(self.photons.len() / 256 + 1))
            .map(|photon| self.near(photon.point, &mut neighbours).map(|(squared, _)| squared).fold(0.0, f32::max))
            .collect();
        radii.sort_by(f32::total_cmp);
        radii.get(radii.len() * 3 / 4).map_or(0.0, |&squared| f64::from(squared).sqrt())
    }

    /// The photons that an estimate at `point` takes, in the map's order, with their squared distances.
    pub fn near<'a>(&'a self, point: DVec3, into: &'a mut Neighbours) -> impl Iterator<Item = (f32, &'a Photon)> {
        let limit = (self.reach * self.reach) as f32;
        // The last point's radius is a good guess, and the answer is the same whatever the guess.
        let mut trial = if into.squared_radius > 0.0 { (into.squared_radius * 1.4).min(limit) } else { limit };
        loop {
            (into.count, into.squared_radius) = (0, trial);
            if !self.is_empty() {
                self.search(1, 0..self.photons.len(), point, into);
            }
            if into.squared_radius < trial || into.count > self.wanted || trial >= limit {
                break;
            }
            trial = (trial * 3.0).min(limit);
        }
        self.prune(into);
        into.found[..into.count].iter().map(|&(squared, index)| (squared, &self.photons[index as usize]))
    }

    fn search(&self, node: usize, range: std::ops::Range<usize>, point: DVec3, into: &mut Neighbours) {
        let Aabb { min, max } = self.boxes[node];
        let is_near = ((min - point).max(point - max).max(DVec3::ZERO).length_squared() as f32) < into.squared_radius;
        if !is_near {
            return;
        }
        if range.len() > LEAF {
            let middle = range.start + range.len() / 2;
            self.search(2 * node, range.start..middle, point, into);
            return self.search(2 * node + 1, middle..range.end, point, into);
        }
        if into.found.len() < into.count + LEAF {
            into.found.resize(2 * (into.count + LEAF), (0.0, 0));
        }
        let (mut count, bound) = (into.count, into.squared_radius);
        for (index, photon) in range.clone().zip(&self.photons[range]) {
            let squared = photon.point.distance_squared(point) as f32;
            into.found[count] = (squared, index as u32);
            count += usize::from(squared < bound);
        }
        into.count = count;
        if count > 4 * self.wanted {
            self.prune(into);
        }
    }

    /// Keeps the nearest. The first one left out sets the radius, which makes the estimate unbiased.
    fn prune(&self, Neighbours { found, count, keys, squared_radius }: &mut Neighbours) {
        if *count <= self.wanted {
            return;
        }
        keys.clear();
        keys.extend(found[..*count].iter().map(|(squared, _)| squared.to_bits()));
        let rim = f32::from_bits(*keys.select_nth_unstable(self.wanted).1);
        let mut kept = 0;
        for place in 0..*count {
            found[kept] = found[place];
            kept += usize::from(found[place].0 < rim);
        }
        (*count, *squared_radius) = (kept, rim);
    }
}

fn sort(photons: &mut [Photon]) {
    if photons.len() > LEAF {
        let sample = photons.iter().step_by(photons.len() / 64 + 1).map(|photon| photon.point);
        let (axis, middle) = (Aabb::of_points(sample).size().max_position(), photons.len() / 2);
        photons.select_nth_unstable_by(middle, |a, b| a.point[axis].total_cmp(&b.point[axis]));
        let (low, high) = photons.split_at_mut(middle);
        if middle > 4096 {
            rayon::join(|| sort(low), || sort(high));
        } else {
            sort(low);
            sort(high);
        }
    }
}
