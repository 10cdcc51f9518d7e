//! Builds a hierarchy over millions of small items, several times sooner and in less memory than the general builder.
//!
//! The items are sorted along a Hilbert curve, and every sixteen in a row fill one of the lowest nodes. Only the tree
//! above those is built by the surface area heuristic.

use super::{Bvh, Node, PADDING, WIDTH};
use crate::prelude::*;
use rayon::prelude::*;

/// Fewer items take too little time to be worth a looser tree. The number is a choice.
const PACKED_FROM: usize = 1 << 14;
/// The curve has this many bits along each axis.
const BITS: u32 = 10;
/// The items that one task takes.
const BATCH: usize = 1 << 12;

/// An item's place along the curve in the high half, and its number in the low half.
type Key = u64;

impl Bvh {
    /// Does as [`Self::from_fn`].
    pub(crate) fn packed(count: usize, bounds: impl Fn(usize) -> Aabb + Sync) -> Self {
        if count < PACKED_FROM {
            return Self::from_fn(count, bounds);
        }
        let mut keys = Vec::with_capacity(count);
        keys.extend((0..count).filter(|&item| !bounds(item).is_empty()).map(|item| item as Key));
        let bounds = |key: Key| bounds(key as u32 as usize);
        sort_along_curve(&mut keys, &|key| bounds(key).centre());
        let row = |number: usize| &keys[number * WIDTH..keys.len().min((number + 1) * WIDTH)];
        let around_row = |number| row(number).iter().fold(Aabb::EMPTY, |all, &key| all.union(bounds(key)));
        let mut bvh = Self::from_fn(keys.len().div_ceil(WIDTH), around_row);
        if let Some(root) = &mut bvh.root {
            let centre = bvh.centre;
            graft(&mut root.node, &|number| lowest_node(row(number as usize), &bounds, centre));
        }
        bvh
    }
}

/// Sorts items by their centres. Those that share a cell of the curve, as all do beside one that lies far off, are
/// sorted again along a curve of their own.
fn sort_along_curve(keys: &mut [Key], centre: &(impl Fn(Key) -> DVec3 + Sync)) {
    let around = |keys: &[Key]| Aabb::of_points(keys.iter().map(|&key| centre(key)));
    let all = keys.par_chunks(BATCH).map(around).reduce(|| Aabb::EMPTY, Aabb::union);
    let scale = f64::from((1 << BITS) - 1) / all.size().max_element();
    if !scale.is_normal() {
        return;
    }
    keys.par_chunks_mut(BATCH).for_each(|keys| {
        for keys in keys.chunks_mut(WIDTH) {
            let mut cells = [[0; WIDTH]; 3];
            for (lane, &key) in keys.iter().enumerate() {
                [cells[0][lane], cells[1][lane], cells[2][lane]] = ((centre(key) - all.min) * scale).as_uvec3().into();
            }
            for (key, place) in keys.iter_mut().zip(vectorized!(simd => hilbert_places(simd, cells))) {
                *key = Key::from(place) << 32 | Key::from(*key as u32);
            }
        }
    });
    keys.par_sort_unstable();
    let long_runs = Vec::from_iter(keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|run| run.len() > WIDTH));
    long_runs.into_par_iter().for_each(|run| sort_along_curve(run, centre));
}

/// Returns the places of cells along the curve, by Skilling's method.
#[simd]
fn hilbert_places<S: Simd>(simd: S, cells: [[u32; WIDTH]; 3]) -> [u32; WIDTH] {
    let [x, y, z] = cells;
    let mut axes = [u32x16::load_array(simd, x), u32x16::load_array(simd, y), u32x16::load_array(simd, z)];
    for level in (1..BITS).rev() {
        let (bit, lower) = (1u32 << level, (1u32 << level) - 1);
        for axis in 0..3 {
            let (is_clear, swapped) = ((axes[axis] & bit).simd_eq(0), (axes[0] ^ axes[axis]) & lower);
            axes[0] = is_clear.select(axes[0] ^ swapped, axes[0] ^ lower);
            axes[axis] = is_clear.select(axes[axis] ^ swapped, axes[axis]);
        }
    }
    let mut places = u32x16::splat(simd, 0);
    for mut bits in axes {
        for (shift, kept) in [(16u32, 0x0300_00ff_u32), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
            bits = (bits | (bits << shift)) & kept;
        }
        places = (places << 1u32) | bits;
    }
    // The interleaved bits are a Gray code.
    for shift in [1u32, 2, 4, 8, 16] {
        places ^= places >> shift;
    }
    places.to_array()
}

/// Puts a node in the place of each item.
fn graft(node: &mut Node, node_of: &(impl Fn(u32) -> Node + Sync)) {
    node.branches.par_iter_mut().for_each(|branch| graft(branch, node_of));
    let mut branches = std::mem::take(&mut node.branches).into_vec();
    let items = &node.items[branches.len()..node.occupied.count_ones() as usize];
    branches.reserve_exact(items.len());
    branches.extend(items.iter().map(|&item| node_of(item)));
    node.branches = branches.into();
}

fn lowest_node(keys: &[Key], bounds: &impl Fn(Key) -> Aabb, centre: DVec3) -> Node {
    let mut node = Node { occupied: lanes_within(keys.len(), 0), ..Node::default() };
    for (slot, &key) in keys.iter().enumerate() {
        let Aabb { min, max } = bounds(key);
        let own = Aabb { min: min - centre, max: max - centre };
        let Aabb { min, max } = own.grown(own.magnitude() * f64::from(PADDING));
        for axis in 0..3 {
            (node.boxes.min[axis][slot], node.boxes.max[axis][slot]) = (min[axis] as f32, max[axis] as f32);
        }
        node.items[slot] = key as u32;
    }
    node
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_goes_from_each_cell_to_a_neighbour() {
        let mut cells = Vec::new();
        for (x, y) in (0..16).flat_map(|x| (0..16).map(move |y| (x, y))) {
            let row = [[x; WIDTH], [y; WIDTH], std::array::from_fn(|z| z as u32)];
            let places = vectorized!(simd => hilbert_places(simd, row));
            cells.extend((0..16).map(|z| (places[z as usize], glam::UVec3::new(x, y, z))));
        }
        cells.sort_by_key(|(place, _)| *place);
        assert!(cells.windows(2).all(|two| two[1].0 == two[0].0 + 1 && two[0].1.manhattan_distance(two[1].1) == 1));
    }
}
