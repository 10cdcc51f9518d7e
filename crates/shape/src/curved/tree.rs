//! Culling among the pieces of one shape: a tree of bounds, and a queue that gives each ray its nearest piece.
//!
//! The tree is always walked in the same order, so sums over pieces do not depend on the rays. Each shape reads the
//! bounds in its own way: as boxes, as rectangles of an outline, or as rings about an axis.

use super::beam::Stretch;
use super::shape::padding;
use fearless_simd::{f64x8, mask64x8, prelude::*};
use kinora_base::Aabb;
use smallvec::SmallVec;

const BRANCH: u32 = u32::MAX;

#[derive(Debug)]
struct Node {
    bounds: Aabb,
    piece: u32,
    /// The first node that is not beneath this one.
    after: u32,
}

/// Nodes in depth-first order, up to four beneath each. The root is left out.
#[derive(Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    pub bounds: Aabb,
}

fn enclosing(pieces: &[(usize, Aabb)]) -> Aabb {
    pieces.iter().fold(Aabb::EMPTY, |all, piece| all.union(piece.1))
}

/// Parts pieces at their median along the axis on which they are most spread out.
fn halves(pieces: &mut [(usize, Aabb)]) -> [&mut [(usize, Aabb)]; 2] {
    let axis = Aabb::of_points(pieces.iter().map(|piece| piece.1.centre())).size().max_position();
    pieces.sort_by(|a, b| a.1.centre()[axis].total_cmp(&b.1.centre()[axis]));
    pieces.split_at_mut(pieces.len() / 2).into()
}

impl Tree {
    /// Takes the pieces' numbers and bounds.
    pub fn new(pieces: impl Iterator<Item = (usize, Aabb)>) -> Self {
        let mut pieces: Vec<_> = pieces.collect();
        let mut tree = Self { nodes: Vec::with_capacity(pieces.len() * 3 / 2), bounds: enclosing(&pieces) };
        tree.add_children(&mut pieces);
        tree
    }

    fn add_children(&mut self, pieces: &mut [(usize, Aabb)]) {
        if pieces.len() <= 4 {
            pieces.chunks_mut(1).for_each(|piece| self.add(piece));
        } else {
            halves(pieces).into_iter().flat_map(halves).for_each(|quarter| self.add(quarter));
        }
    }

    fn add(&mut self, pieces: &mut [(usize, Aabb)]) {
        // A branch over two pieces would cost as much as it saves.
        if pieces.len() == 2 {
            return self.add_children(pieces);
        }
        let (index, bounds) = (self.nodes.len(), enclosing(pieces).grown(padding(self.bounds)));
        self.nodes.push(Node { bounds, piece: BRANCH, after: 0 });
        match pieces {
            [(number, _)] => self.nodes[index].piece = *number as u32,
            _ => self.add_children(pieces),
        }
        self.nodes[index].after = self.nodes.len() as u32;
    }

    /// Calls `visit` with the bounds of a branch or of a numbered piece. It says whether to go into a branch.
    #[inline(always)]
    pub fn walk(&self, mut visit: impl FnMut(&Aabb, Option<usize>) -> bool) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            let enter = visit(&node.bounds, (node.piece != BRANCH).then_some(node.piece as usize));
            index = if enter { index + 1 } else { node.after as usize };
        }
    }
}

/// Pieces that rays may cross. Every ray takes its own nearest one, so lanes stay busy even when the rays diverge.
pub struct Queue<S: Simd>(SmallVec<[(Stretch<S>, usize); 16]>);

/// One piece for each of `lanes`.
pub struct Round<S: Simd, const N: usize> {
    pub lanes: mask64x8<S>,
    pub stretch: Stretch<S>,
    pub piece: f64x8<S>,
    pub numbers: [f64x8<S>; N],
}

impl<S: Simd> Queue<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    #[inline(always)]
    pub fn push(&mut self, lanes: mask64x8<S>, stretch: Stretch<S>, piece: usize) {
        if lanes.any_true() {
            let entry = lanes.select(stretch.entry, f64x8::splat(lanes.token(), f64::INFINITY));
            self.0.push((Stretch { entry, ..stretch }, piece));
        }
    }

    /// Takes each lane's nearest piece that begins within `limit`, and loads the `numbers` that describe it.
    #[inline(always)]
    pub fn next<'a, const N: usize>(
        &mut self,
        limit: f64x8<S>,
        numbers: impl Fn(usize) -> &'a [f64],
    ) -> Option<Round<S, N>> {
        let simd = limit.token();
        let (zero, never) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, f64::INFINITY));
        let mut entry = never;
        for (stretch, _) in &self.0 {
            entry = entry.min(stretch.entry);
        }
        let lanes = entry.simd_le(limit) & entry.simd_lt(never);
        if !lanes.any_true() {
            return None;
        }
        let mut round = Round { lanes, stretch: Stretch { entry, exit: zero }, piece: zero, numbers: [zero; N] };
        let mut unserved = lanes;
        for (stretch, piece) in &mut self.0 {
            let served = unserved & stretch.entry.simd_eq(entry);
            if served.any_true() {
                unserved &= !served;
                stretch.entry = served.select(never, stretch.entry);
                round.stretch.exit = served.select(stretch.exit, round.stretch.exit);
                round.piece = served.select(f64x8::splat(simd, *piece as u32 as f64), round.piece);
                for (lanes, &number) in round.numbers.iter_mut().zip(&numbers(*piece)[..N]) {
                    *lanes = served.select(f64x8::splat(simd, number), *lanes);
                }
            }
        }
        Some(round)
    }
}

impl<S: Simd, const N: usize> Round<S, N> {
    /// The four coefficients of the cubic that is `index`th among the numbers.
    #[inline(always)]
    pub fn cubic(&self, index: usize) -> [f64x8<S>; 4] {
        self.numbers.as_chunks().0[index]
    }
}
