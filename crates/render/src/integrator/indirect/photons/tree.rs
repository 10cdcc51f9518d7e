//! Stored photons in blocks of sixteen neighbours, under a tree with sixteen boxes to a node.

use crate::simd::*;
use glam::Vec3;
use kinora_base::{Aabb, BLOCK, DVec3, Rgb, Triple, median_point};

/// Halves with more photons than this are sorted in parallel.
const PARALLEL_FROM: usize = 4096;
/// The axis of a split, and the tree's centre, are chosen by a sample of about this many photons.
const SAMPLE: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Photon {
    pub point: DVec3,
    /// The unit direction that the photon came from.
    pub from: Vec3,
    pub power: Rgb,
}

/// Sixteen photons. The lanes that hold none lie infinitely far away.
#[repr(align(64))]
pub(super) struct PhotonBlock {
    /// Where the photons lie, measured from the tree's centre.
    points: Block3<f32>,
    pub from: Block3<f32>,
    pub power: Block3<f32>,
}

/// The boxes of sixteen blocks, or of sixteen nodes of the level below. The boxes that hold none are empty.
#[repr(align(64))]
struct Node {
    min: Block3<f32>,
    max: Block3<f32>,
}

#[derive(Default)]
pub(super) struct PhotonTree {
    pub blocks: Vec<PhotonBlock>,
    /// The levels from the blocks' boxes up to a single node.
    levels: Vec<Vec<Node>>,
    /// A point among the photons, near which single precision is finest.
    centre: DVec3,
    count: usize,
}

/// A search for the photons within a sphere, which may shrink as they are found.
pub(super) trait RadiusSearch {
    fn squared_radius(&self) -> f32;

    /// Takes the squared distances of a block that may have photons within the sphere.
    fn visit<S: Simd>(&mut self, block: usize, squares: f32x16<S>);
}

/// Lays up to sixteen vectors out by component.
fn to_block(vectors: impl Iterator<Item = Vec3>, filler: f32) -> Block3<f32> {
    let mut block = Triple::splat([filler; BLOCK]);
    vectors.enumerate().for_each(|(lane, vector)| block.set_lane(lane, vector));
    block
}

impl Node {
    /// Makes the nodes over some children, given the lows and the highs within each.
    fn level<T>(children: &[T], extremes: impl Fn(&T) -> [&Block3<f32>; 2]) -> Vec<Self> {
        let bound = |children: &[T], side: usize, pick: fn(f32, f32) -> f32, none: f32| {
            let of_lanes = |lanes: &[f32; BLOCK]| lanes.iter().copied().filter(|x| x.is_finite()).fold(none, pick);
            to_block(
                children.iter().map(|child| extremes(child)[side].as_ref().map(of_lanes).into_array().into()),
                none,
            )
        };
        let node = |children: &[T]| Self {
            min: bound(children, 0, f32::min, f32::INFINITY),
            max: bound(children, 1, f32::max, f32::NEG_INFINITY),
        };
        children.chunks(BLOCK).map(node).collect()
    }
}

impl PhotonTree {
    pub fn new(mut photons: Vec<Photon>) -> Self {
        photons.retain(|photon| photon.point.is_finite() && photon.power.is_finite());
        sort(&mut photons);
        let centre = median_point(sample(&photons));
        let block = |photons: &[Photon]| PhotonBlock {
            points: to_block(photons.iter().map(|photon| (photon.point - centre).as_vec3()), f32::INFINITY),
            from: to_block(photons.iter().map(|photon| photon.from), 0.0),
            power: to_block(photons.iter().map(|photon| photon.power), 0.0),
        };
        let blocks: Vec<_> = photons.chunks(BLOCK).map(block).collect();
        let mut levels = vec![Node::level(&blocks, |block| [&block.points; 2])];
        while let Some(below) = levels.last().filter(|level| level.len() > 1) {
            levels.push(Node::level(below, |node| [&node.min, &node.max]));
        }
        Self { blocks, levels, centre, count: photons.len() }
    }

    /// Returns the places of about so many photons from all over the tree.
    pub fn spread(&self, count: usize) -> impl Iterator<Item = DVec3> {
        let place =
            |index: usize| self.centre + self.blocks[index / BLOCK].points.lane::<Vec3>(index % BLOCK).as_dvec3();
        (0..self.count).step_by(self.count / count + 1).map(place)
    }

    /// Visits the blocks near a point, in the tree's order.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, point: DVec3, search: &mut impl RadiusSearch) {
        if !self.blocks.is_empty() {
            self.descend(simd, (self.levels.len() - 1, 0), (point - self.centre).as_vec3(), search);
        }
    }

    #[simd]
    fn descend<S: Simd, R: RadiusSearch>(&self, simd: S, (level, number): (usize, usize), point: Vec3, search: &mut R) {
        let (Node { min, max }, centre) = (&self.levels[level][number], Wide3::broadcast(simd, point));
        let (below, above) = (min.load(simd) - centre, centre - max.load(simd));
        let gap =
            Triple::new(below.x.max(above.x).max(0.0), below.y.max(above.y).max(0.0), below.z.max(above.z).max(0.0));
        // Rounding keeps order, so no photon is nearer than its box.
        let squares = gap.dot(gap);
        for slot in each_lane(to_lanes(squares.simd_lt(search.squared_radius()))) {
            let child = number * BLOCK + slot;
            if level == 0 {
                let gap = self.blocks[child].points.load(simd) - centre;
                search.visit(child, gap.dot(gap));
            } else if squares[slot] < search.squared_radius() {
                self.descend(simd, (level - 1, child), point, search);
            }
        }
    }
}

fn sample(photons: &[Photon]) -> impl Iterator<Item = DVec3> {
    photons.iter().step_by(photons.len() / SAMPLE + 1).map(|photon| photon.point)
}

/// Sorts photons as a k-d tree whose first halves are powers of two, so that every block and node is a cell of it.
fn sort(photons: &mut [Photon]) {
    if photons.len() > BLOCK {
        let (axis, middle) =
            (Aabb::of_points(sample(photons)).size().max_position(), photons.len().next_power_of_two() / 2);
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
