//! Stored photons in a k-d tree, and the search for the nearest.

use crate::simd::*;
use glam::Vec3;
use kinora_base::{Aabb, BLOCK, DVec3, Rgb, Vec3s, vectorized};
use kinora_scene::{Photons, caps};

const LEAF: usize = 2 * BLOCK;
const LANES: [u32; BLOCK] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
/// A gather on a surface that finds too few photons looks this many times as far. The choice trades blotches for blur
/// where photons are sparse.
const WIDENING: f64 = 3.0;
/// The automatic gather radius in media is this many times that which holds the wanted photons in three quarters of the
/// map. The factor was set to match POV-Ray's pictures.
const MEDIA_RADIUS_FACTOR: f64 = 3.0;
/// A search first tries this many times the last one's squared radius. The choice trades photons that are sorted in
/// vain for searches that must be repeated, and changes no result.
const GUESS_MARGIN: f32 = 1.4;
/// Halves with more photons than this are sorted in parallel.
const PARALLEL_FROM: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Photon {
    pub point: DVec3,
    /// The unit direction that the photon came from.
    pub from: Vec3,
    pub power: Rgb,
}

/// A stored photon, but for its place.
pub(super) struct Arrival {
    pub from: Vec3,
    pub power: Rgb,
}

/// A k-d tree of photons. Each range of them is split at its middle, and the boxes of the ranges are stored as a heap.
#[derive(Default)]
pub(super) struct PhotonMap {
    photons: Vec<Arrival>,
    /// Where the photons lie, and then a block of points that lie nowhere.
    points: Vec3s,
    boxes: Vec<Aabb>,
    /// How many photons an estimate takes at most. It takes none from beyond `reach`.
    wanted: usize,
    reach: f64,
}

/// The photons about one point, with their squared distances.
#[derive(Default)]
pub(super) struct Neighbours {
    /// The bits of each photon's squared distance, and its index. Only the first `count` are in use.
    squares: Vec<u32>,
    indices: Vec<u32>,
    count: usize,
    keys: Vec<u32>,
    /// The squared radius that the last gather came to, before any narrowing.
    guess: f32,
    /// The point of the last gather.
    centre: DVec3,
    /// Whether the last gather on a surface found too few photons within the narrow radius.
    was_sparse: bool,
    /// The squared radius of the sphere that holds just these photons.
    pub squared_radius: f32,
}

impl PhotonMap {
    pub fn on_surfaces(photons: Vec<Photon>, settings: &Photons) -> Self {
        Self::new(photons, settings, &settings.radius[..2], Self::surface_radius)
    }

    pub fn in_media(photons: Vec<Photon>, settings: &Photons) -> Self {
        Self::new(photons, settings, &settings.radius[2..], Self::media_radius)
    }

    /// Builds a map. `radius` is the scene's gather radius, which is 0 for the `automatic` one, and its multiplier.
    fn new(mut photons: Vec<Photon>, settings: &Photons, radius: &[f64], automatic: fn(&Self) -> f64) -> Self {
        photons.retain(|photon| photon.point.is_finite() && photon.power.is_finite());
        sort(&mut photons);
        let boxes = vec![Aabb::EMPTY; 2 * photons.len().div_ceil(LEAF).next_power_of_two()];
        let wanted = settings.gather[1].clamp(2, caps::GATHERED_PHOTONS) as usize;
        let points = photons.iter().map(|photon| photon.point).chain([DVec3::NAN; BLOCK]).collect();
        let photons = photons.into_iter().map(|Photon { from, power, .. }| Arrival { from, power }).collect();
        let mut map = Self { photons, points, boxes, wanted, reach: Aabb::FAR };
        map.fit(1, 0..map.photons.len());
        let reach = radius[1] * if radius[0] > 0.0 { radius[0] } else { automatic(&map) };
        map.reach = if reach.is_nan() { 0.0 } else { reach.min(Aabb::FAR) };
        map
    }

    pub fn is_empty(&self) -> bool {
        self.photons.is_empty()
    }

    fn fit(&mut self, node: usize, range: std::ops::Range<usize>) -> Aabb {
        let middle = range.start + range.len() / 2;
        self.boxes[node] = match range.len() {
            ..=LEAF => Aabb::of_points(range.map(|index| self.points.get(index))),
            _ => self.fit(2 * node, range.start..middle).union(self.fit(2 * node + 1, middle..range.end)),
        };
        self.boxes[node]
    }

    /// Returns, for photons from all over the map, the squared distances of their nearest neighbours.
    fn neighbourhoods(&self) -> Vec<Vec<f32>> {
        let mut neighbours = Neighbours::default();
        ((0..self.photons.len()).step_by(self.photons.len() / 256 + 1))
            .map(|index| self.near(self.points.get(index), &mut neighbours).map(|(squared, _)| squared).collect())
            .collect()
    }

    /// Returns the automatic gather radius in media.
    fn media_radius(&self) -> f64 {
        let mut radii: Vec<f32> = self.neighbourhoods().iter().map(|near| farthest(near)).collect();
        radii.sort_by(f32::total_cmp);
        radii.get(radii.len() * 3 / 4).map_or(0.0, |&squared| MEDIA_RADIUS_FACTOR * f64::from(squared).sqrt())
    }

    /// Returns the automatic gather radius on surfaces. It holds the wanted photons at the mean density, and is widened
    /// by the share of photons that lie thinner than that but are not strays. The numbers are fitted to how far POV-Ray
    /// blurs the edges of patches of photons.
    fn surface_radius(&self) -> f64 {
        /// A photon with no more neighbours than this is a stray.
        const MAX_AROUND_A_STRAY: usize = 5;
        /// Photons lie thinly where they have less than this share of the wanted neighbours.
        const THIN: f64 = 0.72;
        /// The radius grows by this many times the share of photons that lie thinly.
        const GROWTH: f64 = 20.0;
        let mut samples = self.neighbourhoods();
        samples.retain(|near| farthest(near) > 0.0);
        let densities = samples.iter().map(|near| near.len() as f64 / f64::from(farthest(near)));
        let squared = (self.wanted * samples.len()) as f64 / densities.sum::<f64>();
        let counts = samples.iter().map(|near| near.iter().filter(|&&other| f64::from(other) < squared).count());
        let thin = counts.filter(|&count| count > MAX_AROUND_A_STRAY && (count as f64) < THIN * self.wanted as f64);
        squared.sqrt() * (1.0 + GROWTH * thin.count() as f64 / samples.len() as f64)
    }

    /// Returns the photons that an estimate at `point` takes, in the map's order, with their squared distances.
    pub fn near<'a>(&'a self, point: DVec3, into: &'a mut Neighbours) -> impl Iterator<Item = (f32, &'a Arrival)> {
        self.gather(point, self.reach, into);
        self.listed(into)
    }

    /// Like [`Self::near`], on a surface. A gather that finds too few photons widens, unless that takes in a brighter
    /// patch.
    pub fn near_on_surface<'a>(
        &'a self,
        point: DVec3,
        settings: &Photons,
        into: &'a mut Neighbours,
    ) -> impl Iterator<Item = (f32, &'a Arrival)> {
        let (narrow, (increase, few)) = ((self.reach * self.reach) as f32, settings.expand_thresholds);
        // Where the last point had enough photons near it, this one is likely to as well.
        if !into.was_sparse {
            self.gather(point, self.reach, into);
            if into.squared_radius < narrow || into.count >= settings.gather[0] as usize {
                return self.listed(into);
            }
        }
        self.gather(point, (WIDENING * self.reach).min(Aabb::FAR), into);
        into.was_sparse = false;
        // What the narrow gather would find is among these.
        if into.squared_radius > narrow {
            let within = into.squares[..into.count].iter().filter(|&&squared| squared < narrow.to_bits()).count();
            let is_even = into.count as f32 / into.squared_radius < (1.0 + increase) * within as f32 / narrow;
            into.was_sparse = within < settings.gather[0] as usize;
            if !into.was_sparse || !(is_even || into.count < few as usize) {
                into.keep_within(narrow);
            }
        }
        self.listed(into)
    }

    fn listed<'a>(&'a self, neighbours: &'a Neighbours) -> impl Iterator<Item = (f32, &'a Arrival)> {
        let found = neighbours.squares[..neighbours.count].iter().zip(&neighbours.indices);
        found.map(|(&squared, &index)| (f32::from_bits(squared), &self.photons[index as usize]))
    }

    fn gather(&self, point: DVec3, reach: f64, into: &mut Neighbours) {
        let limit = (reach * reach) as f32;
        // The last point's radius is a good guess, and the answer is the same whatever the guess.
        // A sphere that holds the last one has enough photons, which matters beside a dense patch.
        let enclosing = into.guess.sqrt() + point.distance(into.centre) as f32;
        let enclosing = enclosing * enclosing * 1.001;
        let mut trial = if into.guess > 0.0 { (into.guess * GUESS_MARGIN).min(enclosing).min(limit) } else { limit };
        loop {
            (into.count, into.squared_radius) = (0, trial);
            if !self.is_empty() {
                vectorized!(simd => self.search(simd, point, into));
            }
            if into.squared_radius < trial || into.count > self.wanted || trial >= limit {
                break;
            }
            trial = (trial * 3.0).min(if trial < enclosing { enclosing.min(limit) } else { limit });
        }
        self.prune(into);
        (into.guess, into.centre) = (into.squared_radius, point);
    }

    /// Collects the photons within `into`'s radius, in the map's order.
    #[simd]
    fn search<S: Simd>(&self, simd: S, point: DVec3, into: &mut Neighbours) {
        // The range of each node on the way ends where this says, by its depth.
        let (mut ends, mut node, mut start) = ([self.photons.len(); u32::BITS as usize], 1usize, 0);
        loop {
            let (Aabb { min, max }, depth) = (self.boxes[node], node.ilog2() as usize);
            let (squared, end) = ((min - point).max(point - max).max(DVec3::ZERO).length_squared(), ends[depth]);
            if (squared as f32) < into.squared_radius {
                if end - start > LEAF {
                    (node, ends[depth + 1]) = (2 * node, start + (end - start) / 2);
                    continue;
                }
                self.search_leaf(simd, start..end, point, into);
            }
            // The next node is the right sibling of the nearest left child at or above this one.
            node >>= node.trailing_ones();
            if node == 0 {
                return;
            }
            let depth = node.ilog2() as usize;
            (node, start, ends[depth]) = (node + 1, end, ends[depth - 1]);
        }
    }

    #[inline(always)]
    fn search_leaf<S: Simd>(&self, simd: S, range: std::ops::Range<usize>, point: DVec3, into: &mut Neighbours) {
        if into.squares.len() < into.count + LEAF {
            into.squares.resize(2 * (into.count + LEAF), 0);
            into.indices.resize(2 * (into.count + LEAF), 0);
        }
        let (mut count, points) = (into.count, self.points.slices());
        for first in range.clone().step_by(BLOCK) {
            let mut sums = [f64x8::splat(simd, 0.0); 2];
            for (values, centre) in points.into_array().into_iter().zip(point.to_array()) {
                for (sum, values) in sums.iter_mut().zip(values[first..][..BLOCK].as_chunks().0) {
                    let gap = f64x8::load_array_ref(simd, values) - centre;
                    *sum += gap * gap;
                }
            }
            let (squares, indices) = (sums[0].narrow(sums[1]), u32x16::load_array(simd, LANES) + first as u32);
            let kept = squares.simd_lt(into.squared_radius) & to_mask(simd, lanes_within(range.end - first, 0));
            squares.to_bits().compress(kept).store_slice(&mut into.squares[count..][..BLOCK]);
            indices.compress(kept).store_slice(&mut into.indices[count..][..BLOCK]);
            count += kept.to_bitmask().count_ones() as usize;
        }
        into.count = count;
        if count > 4 * self.wanted {
            self.prune(into);
        }
    }

    /// Keeps the nearest photons. The first one left out sets the radius, which makes the estimate unbiased.
    fn prune(&self, neighbours: &mut Neighbours) {
        let Neighbours { squares, count, keys, .. } = neighbours;
        if *count <= self.wanted {
            return;
        }
        keys.clear();
        keys.extend_from_slice(&squares[..*count]);
        let rim = f32::from_bits(*keys.select_nth_unstable(self.wanted).1);
        neighbours.keep_within(rim);
    }
}

impl Neighbours {
    fn keep_within(&mut self, squared_radius: f32) {
        let (squares, indices, mut kept) = (&mut self.squares[..self.count], &mut self.indices[..self.count], 0);
        for place in 0..squares.len() {
            let squared = squares[place];
            (squares[kept], indices[kept]) = (squared, indices[place]);
            kept += usize::from(squared < squared_radius.to_bits());
        }
        (self.count, self.squared_radius) = (kept, squared_radius);
    }
}

fn farthest(squared_distances: &[f32]) -> f32 {
    squared_distances.iter().copied().fold(0.0, f32::max)
}

fn sort(photons: &mut [Photon]) {
    if photons.len() > LEAF {
        let sample = photons.iter().step_by(photons.len() / 64 + 1).map(|photon| photon.point);
        let (axis, middle) = (Aabb::of_points(sample).size().max_position(), photons.len() / 2);
        photons.select_nth_unstable_by(middle, |a, b| a.point[axis].total_cmp(&b.point[axis]));
        let (low, high) = photons.split_at_mut(middle);
        if middle > PARALLEL_FROM {
            rayon::join(|| sort(low), || sort(high));
        } else {
            sort(low);
            sort(high);
        }
    }
}
