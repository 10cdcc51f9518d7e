//! A small tree of bounds over the pieces of one shape.
//!
//! It is always traversed in the same order, so sums over pieces do not depend on the rays. Each shape reads the
//! bounds in its own way: as boxes, as rectangles of an outline, or as rings about an axis.

use kinora_base::Aabb;
use kinora_kernel::shape::padded;

const BRANCH: u32 = u32::MAX;

#[derive(Debug)]
struct Node {
    bounds: Aabb,
    piece: u32,
    /// The first node that is not beneath this one.
    after: u32,
}

/// A tree whose nodes lie in depth-first order, with up to four beneath each. The root is left out.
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
    /// Builds a tree from the pieces' numbers and bounds.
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
        let (index, bounds) = (self.nodes.len(), padded(enclosing(pieces), self.bounds));
        self.nodes.push(Node { bounds, piece: BRANCH, after: 0 });
        match pieces {
            [(number, _)] => self.nodes[index].piece = *number as u32,
            _ => self.add_children(pieces),
        }
        self.nodes[index].after = self.nodes.len() as u32;
    }

    /// Calls `visit` with the bounds of a branch or of a numbered piece. The visitor says whether to go into a branch.
    #[inline(always)]
    pub fn traverse(&self, mut visit: impl FnMut(&Aabb, Option<usize>) -> bool) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            let enter = visit(&node.bounds, (node.piece != BRANCH).then_some(node.piece as usize));
            index = if enter { index + 1 } else { node.after as usize };
        }
    }
}
