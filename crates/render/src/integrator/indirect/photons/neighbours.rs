//! The nearest photons to a point, and their sum.

use super::tree::{PhotonTree, RadiusSearch};
use crate::simd::*;
use glam::Vec3;
use kinora_base::{BLOCK, DVec3, Rgb, Triple, vectorized};
use kinora_kernel::shade::colour;

/// A search first tries this many times the last one's squared radius. The choice trades photons that are found in
/// vain for searches that must be repeated, and changes no result.
const GUESS_MARGIN: f32 = 1.4;
/// A search shrinks its sphere on the way once that holds this many times the wanted photons.
const MAX_SURPLUS: usize = 4;
/// The radius is narrowed down by trials that aim at so many photons more than are wanted. Aiming to either side
/// closes the bracket from both ends.
const AIMS: [f32; 4] = [-4.0, 4.0, -1.0, 1.5];

/// The summed power and direction of some photons.
#[derive(Clone, Copy, Default)]
pub(super) struct PhotonSum {
    pub power: Rgb,
    /// The sum of the photons' directions, weighted by brightness.
    pub from: Vec3,
}

/// The photons within a sphere, which is as large as it can be with no more than `wanted` in it.
#[derive(Default)]
pub(super) struct Neighbours {
    wanted: usize,
    /// The blocks that have any of the photons, and the squared distances of all that are in them.
    blocks: Vec<(usize, [f32; BLOCK])>,
    pub count: usize,
    pub squared_radius: f32,
    /// The squared distances among which the radius is chosen.
    candidates: Vec<f32>,
    /// The point of the last gather, and the squared radius that it came to.
    last: (DVec3, f32),
}

impl RadiusSearch for Neighbours {
    #[inline(always)]
    fn squared_radius(&self) -> f32 {
        self.squared_radius
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, block: usize, squares: f32x16<S>) {
        let count = to_lanes(squares.simd_lt(self.squared_radius)).count_ones() as usize;
        self.blocks.push((block, squares.to_array()));
        // Pushing either way avoids a branch that cannot be predicted.
        self.blocks.truncate(self.blocks.len() - usize::from(count == 0));
        self.count += count;
        if self.count > MAX_SURPLUS * self.wanted {
            self.prune(squares.simd);
        }
    }
}

impl Neighbours {
    pub fn new(wanted: usize) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// Finds the nearest photons within `reach` of a point.
    pub fn gather(&mut self, tree: &PhotonTree, point: DVec3, reach: f64) {
        let (limit, (centre, guess)) = ((reach * reach) as f32, self.last);
        // The last point's radius is a good guess, and the answer is the same whatever the guess.
        // A sphere that holds the last one has enough photons, which matters beside a dense patch.
        let enclosing = guess.sqrt() + point.distance(centre) as f32;
        let enclosing = enclosing * enclosing * 1.001;
        let mut trial = if guess > 0.0 { (guess * GUESS_MARGIN).min(enclosing).min(limit) } else { limit };
        loop {
            (self.count, self.squared_radius) = (0, trial);
            self.blocks.clear();
            vectorized!(simd => tree.search(simd, point, self));
            if self.squared_radius < trial || self.count > self.wanted || trial >= limit {
                break;
            }
            trial = (trial * 3.0).min(if trial < enclosing { enclosing.min(limit) } else { limit });
        }
        if self.count > self.wanted {
            vectorized!(simd => self.prune(simd));
        }
        self.last = (point, self.squared_radius);
    }

    /// Keeps the nearest photons. The first one left out sets the radius, which makes the estimate unbiased.
    #[simd]
    fn prune<S: Simd>(&mut self, simd: S) {
        // On a surface, the number of photons grows about as the squared radius does.
        let (mut low, mut high) = ((0.0, 0), (self.squared_radius, self.count));
        for aim in AIMS {
            let share = ((self.wanted - low.1) as f32 + aim) / (high.1 - low.1) as f32;
            let trial = (low.0 + (high.0 - low.0) * share).max(low.0).min(high.0);
            let found = (trial, self.count_within(simd, trial));
            (low, high) = if found.1 > self.wanted { (low, found) } else { (found, high) };
        }
        self.candidates.clear();
        for (_, squares) in &self.blocks {
            let lanes = f32x16::load_array_ref(simd, squares);
            let between = to_lanes(lanes.simd_ge(low.0) & lanes.simd_lt(high.0));
            self.candidates.extend(each_lane(between).map(|lane| squares[lane]));
        }
        let rim = *self.candidates.select_nth_unstable_by_key(self.wanted - low.1, |squared| squared.to_bits()).1;
        self.keep_within(simd, rim);
    }

    /// Counts the photons that are nearer than a squared distance, which is no more than the sphere's.
    #[inline(always)]
    pub fn count_within<S: Simd>(&self, simd: S, squared: f32) -> usize {
        let mut counts = i32x16::splat(simd, 0);
        for (_, squares) in &self.blocks {
            counts = f32x16::load_array_ref(simd, squares).simd_lt(squared).select(counts + 1, counts);
        }
        counts.reduce_sum() as usize
    }

    /// Shrinks the sphere.
    #[inline(always)]
    pub fn keep_within<S: Simd>(&mut self, simd: S, squared_radius: f32) {
        let (mut kept, mut count) = (0, 0);
        for place in 0..self.blocks.len() {
            let block = self.blocks[place];
            let within = to_lanes(f32x16::load_array(simd, block.1).simd_lt(squared_radius));
            self.blocks[kept] = block;
            (kept, count) = (kept + usize::from(within != 0), count + within.count_ones() as usize);
        }
        self.blocks.truncate(kept);
        (self.count, self.squared_radius) = (count, squared_radius);
    }

    /// Lists the photons' squared distances.
    pub fn squares(&self) -> impl Iterator<Item = f32> {
        self.blocks.iter().flat_map(|&(_, squares)| squares).filter(|&squared| squared < self.squared_radius)
    }

    /// Sums the photons, each times the `weight` of its direction. Also tells whether any weight was negative. Such
    /// photons are left out.
    #[simd]
    pub fn sum<S: Simd>(
        &self,
        simd: S,
        tree: &PhotonTree,
        weight: impl Fn(Wide3<S>) -> f32x16<S>,
    ) -> (PhotonSum, bool) {
        let (mut powers, mut directions) = (Wide3::broadcast(simd, Rgb::ZERO), Wide3::broadcast(simd, Vec3::ZERO));
        let mut left_out = mask32x16::splat(simd, false);
        for (block, squares) in &self.blocks {
            let (from, power) = (tree.blocks[*block].from.load(simd), tree.blocks[*block].power.load(simd));
            let weight = or_zero(f32x16::load_array_ref(simd, squares).simd_lt(self.squared_radius), weight(from));
            let power = power * weight.max(0.0);
            (powers, directions) = (powers + power, directions + from * colour::grey(vector::abs(power)));
            left_out |= weight.simd_lt(0.0);
        }
        (PhotonSum { power: sum_lanes(powers), from: sum_lanes(directions) }, left_out.any_true())
    }
}

/// Adds up the lanes, in an order that is the same on every processor.
#[inline(always)]
fn sum_lanes<S: Simd>(Triple { x, y, z }: Wide3<S>) -> Vec3 {
    #[inline(always)]
    fn sum<S: Simd>(lanes: f32x16<S>) -> f32 {
        let (low, high) = lanes.split();
        let (low, high) = (low + high).split();
        let [a, b, c, d] = (low + high).to_array();
        (a + c) + (b + d)
    }
    Vec3::new(sum(x), sum(y), sum(z))
}

#[cfg(test)]
mod tests {
    use super::super::tree::Photon;
    use super::*;
    use kinora_base::random;

    #[test]
    fn a_gather_finds_what_sorting_all_the_photons_does() {
        // The coordinates are multiples of 1/16, so that distances are exact and many are equal.
        let point = |seed| DVec3::from_array([0, 1, 2].map(|axis| f64::from(random::mix(seed, axis) % 64) / 16.0));
        let photon = |seed| Photon { point: point(seed), from: Vec3::Y, power: Rgb::X };
        for (count, wanted, reach) in [(0, 5, 1.0), (7, 20, 9.0), (5000, 20, 9.0), (5000, 100, 0.75)] {
            let (tree, mut neighbours) = (PhotonTree::new((0..count).map(photon).collect()), Neighbours::new(wanted));
            for centre in (0..40).map(|seed| point(seed + 4990)) {
                let mut all: Vec<f64> = (0..count).map(|seed| point(seed).distance_squared(centre)).collect();
                all.sort_by(f64::total_cmp);
                let rim = all.get(wanted).map_or(reach * reach, |rim| rim.min(reach * reach));
                neighbours.gather(&tree, centre, reach);
                let (sum, _) = vectorized!(simd => neighbours.sum(simd, &tree, |from| from.y));
                let within = all.partition_point(|&squared| squared < rim);
                assert_eq!((neighbours.squared_radius, neighbours.count), (rim as f32, within));
                assert_eq!(sum.power, Rgb::X * within as f32);
            }
        }
    }
}
