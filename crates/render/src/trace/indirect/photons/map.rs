//! Stored photons in a k-d tree, and the search for the nearest.

use glam::Vec3;
use kinora_base::{Aabb, DVec3, Rgb};

const LEAF: usize = 24;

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
    found: Vec<(f32, u32)>,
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
        map.reach = multiplier * if radius > 0.0 { radius } else { slack * map.usual_radius() };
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

    /// The photons that an estimate at `point` takes, with their squared distances.
    pub fn near<'a>(&'a self, point: DVec3, into: &'a mut Neighbours) -> impl Iterator<Item = (f32, &'a Photon)> {
        into.found.clear();
        into.squared_radius = (self.reach * self.reach) as f32;
        if !self.is_empty() && self.gap(1, point) < into.squared_radius {
            self.search(1, 0..self.photons.len(), point, into);
            self.prune(into);
        }
        into.found.iter().map(|&(squared, index)| (squared, &self.photons[index as usize]))
    }

    #[inline]
    fn gap(&self, node: usize, point: DVec3) -> f32 {
        let Aabb { min, max } = self.boxes[node];
        (min - point).max(point - max).max(DVec3::ZERO).length_squared() as f32
    }

    fn search(&self, node: usize, range: std::ops::Range<usize>, point: DVec3, into: &mut Neighbours) {
        if range.len() <= LEAF {
            let mut count = into.found.len();
            into.found.resize(count + LEAF, (0.0, 0));
            for (index, photon) in range.clone().zip(&self.photons[range]) {
                let squared = photon.point.distance_squared(point) as f32;
                into.found[count] = (squared, index as u32);
                count += usize::from(squared < into.squared_radius);
            }
            into.found.truncate(count);
            if count > self.wanted + self.wanted / 2 {
                self.prune(into);
            }
            return;
        }
        let middle = range.start + range.len() / 2;
        let mut halves = [(2 * node, range.start..middle), (2 * node + 1, middle..range.end)]
            .map(|(node, range)| (self.gap(node, point), node, range));
        if halves[1].0 < halves[0].0 {
            halves.swap(0, 1);
        }
        for (gap, node, range) in halves {
            if gap < into.squared_radius {
                self.search(node, range, point, into);
            }
        }
    }

    /// Keeps the nearest. The first one left out sets the radius, which makes the estimate unbiased.
    fn prune(&self, into: &mut Neighbours) {
        if into.found.len() > self.wanted {
            let rim = into.found.select_nth_unstable_by_key(self.wanted, |&(squared, _)| squared.to_bits()).1;
            into.squared_radius = rim.0.max(f32::MIN_POSITIVE);
            into.found.truncate(self.wanted);
        }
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
