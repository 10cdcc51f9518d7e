//! Builds wide nodes from the top down, by the binned surface area heuristic.

use super::{Node, PADDING, Root, WIDTH};
use glam::{Vec3, Vec3A};
use kinora_base::{Aabb, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;

/// The surface area heuristic tries splits between this many bins. This and the limits below are choices, which trade
/// the time to build a tree for the time to traverse it.
const BINS: usize = 16;
/// Groups of more items are split along their longest axis, without trying the others.
const ALL_AXES_LIMIT: usize = 1 << 12;
/// Smaller groups try each axis that is at least this share of the longest.
const MIN_AXIS_SHARE: f32 = 0.4;
/// A split is chosen by a sample of about this many items.
const SAMPLE: usize = 256;
/// From this many items on, a node's children are built in parallel.
const PARALLEL_FROM: usize = 1 << 12;
/// From this many items on, a pass over a node's items is parallel too.
const PARALLEL_PASS_FROM: usize = 1 << 17;
/// Deeper nodes are split by count, which bounds the depth whatever the boxes are.
const DEPTH_LIMIT: usize = 24;
/// Items with this share of their group's area are set apart, or they would swell every node above them.
const LARGE_SHARE: f32 = 0.4;
/// Coordinates are clamped to this, so that areas stay finite.
const COORDINATE_LIMIT: f64 = 1e18;

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct Item {
    min: Vec3,
    area: f32,
    max: Vec3,
    number: u32,
}

impl Item {
    const EMPTY: Self = Self { min: Vec3::ZERO, number: u32::MAX, max: Vec3::ZERO, area: 0.0 };

    #[inline(always)]
    fn new(number: u32, bounds: Aabb, centre: DVec3) -> Option<Self> {
        if bounds.is_empty() {
            return None;
        }
        let limit = DVec3::splat(COORDINATE_LIMIT);
        let [min, max] = [bounds.min, bounds.max].map(|corner| (corner - centre).clamp(-limit, limit));
        let padding = Aabb { min, max }.magnitude() * f64::from(PADDING) + centre.abs().max_element() * 1e-14;
        let (min, max) = ((min - padding).as_vec3(), (max + padding).as_vec3());
        Some(Self { min, number, max, area: Bounds32 { min: min.into(), max: max.into() }.area() })
    }

    #[inline(always)]
    fn extent(&self) -> Bounds32 {
        Bounds32 { min: self.min.into(), max: self.max.into() }
    }

    /// Returns twice the centre.
    #[inline(always)]
    fn centroid(&self) -> Vec3A {
        Vec3A::from(self.min) + Vec3A::from(self.max)
    }
}

/// Lists the items, but leaves out those with empty boxes.
pub(super) fn items(count: usize, entry: impl Fn(usize) -> (usize, Aabb) + Sync, centre: DVec3) -> Vec<Item> {
    let item = |place| {
        let (number, bounds) = entry(place);
        Item::new(number as u32, bounds, centre).unwrap_or(Item::EMPTY)
    };
    let mut items: Vec<Item> = match count {
        ..PARALLEL_FROM => (0..count).map(item).collect(),
        _ => (0..count).into_par_iter().map(item).collect(),
    };
    items.retain(|item| item.number != Item::EMPTY.number);
    items
}

#[derive(Clone, Copy)]
struct Bounds32 {
    min: Vec3A,
    max: Vec3A,
}

impl Bounds32 {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns half the surface area.
    #[inline(always)]
    fn area(self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// Items that will share a slot.
struct Group<'a> {
    items: &'a mut [Item],
    extent: Bounds32,
    centroids: Bounds32,
    area: f32,
    largest_area: f32,
}

/// Returns the bounds of the items and those of their centroids, and their largest area.
fn measure(items: &[Item]) -> (Bounds32, Bounds32, f32) {
    if items.len() >= PARALLEL_PASS_FROM {
        let (first, second) = items.split_at(items.len() / 2);
        let (a, b) = rayon::join(|| measure(first), || measure(second));
        return (a.0.union(b.0), a.1.union(b.1), a.2.max(b.2));
    }
    let (mut extent, mut centroids, mut largest_area) = (Bounds32::EMPTY, Bounds32::EMPTY, 0.0);
    for item in items {
        extent = extent.union(item.extent());
        centroids = centroids.union(Bounds32 { min: item.centroid(), max: item.centroid() });
        largest_area = if item.area > largest_area { item.area } else { largest_area };
    }
    (extent, centroids, largest_area)
}

impl<'a> Group<'a> {
    fn new(items: &'a mut [Item]) -> Self {
        let (extent, centroids, largest_area) = measure(items);
        Self { items, extent, centroids, area: extent.area(), largest_area }
    }

    /// Returns how many more slots the group takes once opened. One that would fit a node is opened fully or not at
    /// all, which keeps the lowest nodes full.
    fn growth(&self) -> usize {
        if self.items.len() <= WIDTH { self.items.len() - 1 } else { 1 }
    }

    fn split(mut self, by_count: bool) -> [Self; 2] {
        // An odd stride does not keep step with rows of items.
        let stride = (self.items.len() / SAMPLE) | 1;
        let chosen = if by_count { None } else { self.split_off_large().or_else(|| self.split_by_area(stride)) };
        let (first, second) = self.items.split_at_mut(chosen.unwrap_or(self.items.len() / 2));
        [Self::new(first), Self::new(second)]
    }

    fn split_off_large(&mut self) -> Option<usize> {
        let large = self.area * LARGE_SHARE;
        let count = (self.largest_area > large).then(|| partition(self.items, &|item| item.area > large))?;
        (count < self.items.len()).then_some(count)
    }

    fn split_by_area(&mut self, stride: usize) -> Option<usize> {
        let spread = self.centroids.max - self.centroids.min;
        // The scale is a little short, so that the last centroid falls into the last bin.
        let (least, scale) = (self.centroids.min.to_array(), (BINS as f32 * 0.999 / spread).to_array());
        let bin_of = |item: &Item, axis: usize| {
            ((item.min[axis] + item.max[axis] - least[axis]) * scale[axis]) as u8 as usize % BINS
        };
        let least_spread = spread.max_element() * if self.items.len() > ALL_AXES_LIMIT { 1.0 } else { MIN_AXIS_SHARE };
        let mut best = (f32::INFINITY, 0, 0);
        for axis in (0..3).filter(|&axis| spread[axis] >= least_spread && spread[axis] > 0.0) {
            let mut bins = [(Bounds32::EMPTY, 0u32); BINS];
            for item in self.items.iter().step_by(stride) {
                let (extent, count) = &mut bins[bin_of(item, axis)];
                (*extent, *count) = (extent.union(item.extent()), *count + 1);
            }
            // An empty side costs NaN, which is never the least.
            let add = |sum: &mut (Bounds32, u32), bin: usize| {
                *sum = (sum.0.union(bins[bin].0), sum.1 + bins[bin].1);
                sum.0.area() * (sum.1 as f32 / self.items.len() as f32)
            };
            let (mut below, mut above) = ((Bounds32::EMPTY, 0), (Bounds32::EMPTY, 0));
            let costs_below: [f32; BINS - 1] = std::array::from_fn(|bin| add(&mut below, bin));
            for bin in (1..BINS).rev() {
                let cost = costs_below[bin - 1] + add(&mut above, bin);
                if cost < best.0 {
                    best = (cost, axis, bin);
                }
            }
        }
        let (cost, axis, bin) = best;
        if stride > 1 && !cost.is_finite() {
            // The sample has missed a few items that lie far out.
            return self.split_by_area(1);
        }
        cost.is_finite().then(|| partition(self.items, &|item| bin_of(item, axis) < bin))
    }

    fn into_node(self, depth: usize) -> Node {
        let parallel = self.items.len() >= PARALLEL_FROM;
        let mut groups: SmallVec<[Group; WIDTH]> = SmallVec::new();
        let mut singles: SmallVec<[Item; WIDTH]> = SmallVec::new();
        let mut next = Some(self);
        while let Some(group) = next {
            if group.items.len() <= WIDTH {
                singles.extend_from_slice(group.items);
            } else {
                for part in group.split(depth > DEPTH_LIMIT) {
                    match part.items {
                        [item] => singles.push(*item),
                        _ => groups.push(part),
                    }
                }
            }
            let room = WIDTH - groups.len() - singles.len();
            let fitting = groups.iter().enumerate().filter(|(_, group)| group.growth() <= room);
            let largest = fitting.max_by(|(_, a), (_, b)| a.area.total_cmp(&b.area)).map(|(place, _)| place);
            next = largest.map(|place| groups.swap_remove(place));
        }

        debug_assert!(groups.len() + singles.len() <= WIDTH);
        let mut node = Node::default();
        let slots = groups.iter().map(|group| (group.extent, 0));
        for (slot, (extent, number)) in slots.chain(singles.iter().map(|item| (item.extent(), item.number))).enumerate()
        {
            for axis in 0..3 {
                node.boxes.min[axis][slot] = extent.min[axis];
                node.boxes.max[axis][slot] = extent.max[axis];
            }
            node.items[slot] = number;
            node.occupied |= 1 << slot;
        }
        node.branches = if parallel {
            groups.into_vec().into_par_iter().map(|group| group.into_node(depth + 1)).collect()
        } else {
            groups.into_iter().map(|group| group.into_node(depth + 1)).collect()
        };
        node
    }
}

pub(super) fn tree(items: &mut [Item]) -> Root {
    let all = Group::new(items);
    Root { corners: [all.extent.min.into(), all.extent.max.into()], node: all.into_node(0) }
}

/// Moves the chosen items to the front, without a branch to mispredict, and counts them.
fn partition(items: &mut [Item], chosen: &(impl Fn(&Item) -> bool + Sync)) -> usize {
    if items.len() >= PARALLEL_PASS_FROM {
        let (first, second) = items.split_at_mut(items.len() / 2);
        let (a, b) = rayon::join(|| partition(first, chosen), || partition(second, chosen));
        let misplaced = b.min(first.len() - a);
        first[a..a + misplaced].swap_with_slice(&mut second[b - misplaced..b]);
        return a + b;
    }
    let mut count = 0;
    for place in 0..items.len() {
        let is_chosen = chosen(&items[place]);
        items.swap(count, place);
        count += usize::from(is_chosen);
    }
    count
}
