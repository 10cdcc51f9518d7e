//! Parts that morph as areas: which of their shapes go to which, and which split or merge.

use super::morph::Morph;
use super::pairing::{Descriptor, Pair, cheapest_first};
use super::shapes::{Mass, Shape, holds};
use super::splitting::{Cut, split};
use super::{Matching, carried};
use crate::effects::crossings;
use crate::{Outline, Rect, sides};
use glam::DVec2;
use rayon::prelude::*;

/// A shape is cut into no more pieces than this. Any further partners grow from points.
pub(super) const MAX_PIECES: usize = 64;
/// Pieces are kept clear of one another if there are no more than this.
const MAX_SEPARATED: usize = 8;
/// The speeds at which pieces may draw apart, in sizes of the shape that they were cut from.
const SEPARATION_SPEEDS: [f64; 4] = [0.15, 0.35, 0.7, 1.2];
/// Pieces part this much faster than they need to, so that the crack opens cleanly and leaves no chinks.
const SEPARATION_MARGIN: f64 = 0.3;
/// The shares of the way from the uncut shape at which pieces are tested for overlaps.
const SEPARATION_CHECKS: [f64; 7] = [0.03, 0.08, 0.15, 0.25, 0.4, 0.55, 0.75];

/// One of a part's shapes, or what some cuts leave of it.
#[derive(Clone)]
struct Piece {
    shape: usize,
    cuts: Vec<Cut>,
}

impl Piece {
    fn of(&self, shapes: &[Shape]) -> Shape {
        self.cuts.iter().fold(shapes[self.shape].clone(), |shape, cut| cut.apply(&shape))
    }

    /// The way in which it leaves its cuts squarely. Of two sides, the smaller moves more.
    fn parting(&self, shapes: &[Shape]) -> DVec2 {
        let (mut shape, mut way) = (shapes[self.shape].clone(), DVec2::ZERO);
        for cut in &self.cuts {
            let piece = cut.apply(&shape);
            way += last_cut(&piece).perp().normalize_or_zero() * (1.0 - Mass::of(&piece).area / Mass::of(&shape).area);
            shape = piece;
        }
        way
    }
}

/// The edge that closes a piece's rim.
fn last_cut(piece: &Shape) -> DVec2 {
    piece[0].points[0] - piece[0].points[piece[0].points.len() - 1]
}

/// A shape of one part and what it becomes in another.
pub(super) struct ShapePair(Transition);

/// A shape with no partner that lies in a hole, as the dot of a zero does. It shrinks within that hole.
struct Island {
    side: usize,
    shape: usize,
    hole: usize,
}

enum Transition {
    Morph {
        pieces: [Piece; 2],
        morph: Box<Morph>,
        /// How fast a piece that was cut off draws away from the others, as a complex multiple of its last cut.
        separation: DVec2,
        islands: Vec<Island>,
    },
    /// A shape on this side alone, which shrinks to a point.
    Lone { side: usize, shape: usize },
}

/// Pairs the shapes of some parts of one drawing with those of the other. Each pair has its parts' places in those
/// lists. If the shapes are `stroked`, a cut would show at once, so a shape that splits is copied whole.
pub(super) fn shape_pairs(
    parts: &[Vec<Vec<Shape>>; 2],
    matching: &Matching,
    stroked: bool,
) -> Vec<([usize; 2], ShapePair)> {
    let members = parts.each_ref().map(|parts| {
        let of_part = |(part, shapes): (usize, &Vec<Shape>)| (0..shapes.len()).map(move |shape| (part, shape));
        parts.iter().enumerate().flat_map(of_part).collect::<Vec<_>>()
    });
    let shapes =
        [0, 1].map(|side| members[side].iter().map(|&(part, shape)| &parts[side][part][shape]).collect::<Vec<_>>());
    let masses = shapes.each_ref().map(|shapes| shapes.iter().map(|shape| Mass::of(shape)).collect::<Vec<_>>());
    let looks =
        shapes.each_ref().map(|shapes| Descriptor::of_all(shapes.iter().map(|shape| shape[0].hull()).collect()));
    let are_islands = [0, 1].map(|side| {
        let is_island = |&(part, shape): &(usize, usize)| {
            let (all, start) = (&parts[side][part], parts[side][part][shape][0].points[0]);
            (0..all.len()).any(|other| other != shape && all[other].len() > 1 && holds(&all[other][..1], start))
        };
        members[side].iter().map(is_island).collect::<Vec<_>>()
    });
    let cost = |i: usize, j: usize| {
        if are_islands[0][i] == are_islands[1][j] { looks[0][i].distance(&looks[1][j]) } else { f64::INFINITY }
    };
    let (paired, left_over): (Vec<Pair>, Vec<Pair>) =
        cheapest_first(&are_islands, cost).into_iter().partition(|pair| !pair.contains(&None));

    // But for islands, only one side has shapes left over. Each joins the nearest that has a partner, and shares it.
    let [first, second] = are_islands.each_ref().map(|all| all.iter().filter(|is_island| !**is_island).count());
    let many = usize::from(second > first);
    let mut families: Vec<(usize, Vec<usize>)> =
        paired.iter().filter_map(|pair| Some((pair[1 - many]?, vec![pair[many]?]))).collect();
    let mut lone = Vec::new();
    for (side, extra) in left_over.iter().flat_map(|pair| (0..2).filter_map(move |side| Some((side, pair[side]?)))) {
        let distance = |family: &[usize]| masses[many][family[0]].centre().distance(masses[side][extra].centre());
        let may_join = side == many && !are_islands[side][extra];
        let open = families
            .iter_mut()
            .filter(|(_, family)| may_join && !are_islands[many][family[0]] && family.len() < MAX_PIECES);
        match open.min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1))) {
            Some((_, family)) => family.push(extra),
            None => lone.push((side, members[side][extra])),
        }
    }

    let pieces = |(source, family): &(usize, Vec<usize>)| {
        let targets: Vec<Mass> = family.iter().map(|&target| masses[many][target]).collect();
        let cuts = if stroked { vec![Vec::new(); family.len()] } else { split(shapes[1 - many][*source], &targets) };
        let piece = |side: usize, member: usize, cuts| {
            (members[side][member].0, Piece { shape: members[side][member].1, cuts })
        };
        let ends = |(&target, cuts)| sided(many, piece(many, target, Vec::new()), piece(1 - many, *source, cuts));
        family.iter().zip(cuts).map(ends).collect::<Vec<_>>()
    };
    let shape_pair = |[(i, from), (j, to)]: [(usize, Piece); 2]| {
        let morph = Box::new(Morph::find([&from.of(&parts[0][i]), &to.of(&parts[1][j])], matching.arc));
        (
            [i, j],
            ShapePair(Transition::Morph { pieces: [from, to], morph, separation: DVec2::ZERO, islands: Vec::new() }),
        )
    };
    let of_family = |family| {
        let mut shape_pairs: Vec<_> = pieces(family).into_par_iter().map(shape_pair).collect();
        if !stroked && (2..=MAX_SEPARATED).contains(&shape_pairs.len()) {
            keep_clear(&mut shape_pairs, parts, 1 - many, matching.arc);
        }
        shape_pairs
    };
    let mut shape_pairs: Vec<_> = families.par_iter().flat_map(of_family).collect();
    for (side, (part, shape)) in lone {
        let start = parts[side][part][shape][0].points[0];
        let home = shape_pairs.iter_mut().filter(|(ends, _)| ends[side] == part).find_map(|(_, shape_pair)| {
            let Transition::Morph { pieces, islands, .. } = &mut shape_pair.0 else { return None };
            let around = pieces[side].of(&parts[side][part]);
            Some((islands, (1..around.len()).find(|&hole| around[hole].winding(start) != 0)?))
        });
        match home {
            Some((islands, hole)) => islands.push(Island { side, shape, hole }),
            None => shape_pairs.push((sided(side, part, 0), ShapePair(Transition::Lone { side, shape }))),
        }
    }
    shape_pairs
}

/// Gives the pieces of one shape the least separation that keeps them from running over one another as they part. The
/// shape is on the side `whole`.
fn keep_clear(shape_pairs: &mut [([usize; 2], ShapePair)], parts: &[Vec<Vec<Shape>>; 2], whole: usize, arc: bool) {
    let (mut rims, mut partings) = (Vec::new(), Vec::new());
    for ([i, j], shape_pair) in &*shape_pairs {
        let Transition::Morph { pieces, .. } = &shape_pair.0 else { return };
        let shapes = [&parts[0][*i][..], &parts[1][*j][..]];
        let size = shapes[whole][pieces[whole].shape][0].hull().size().max_element();
        let rim = |gone: f64| shape_pair.blend(shapes, sided(whole, 1.0 - gone, gone)[1], arc, size).swap_remove(0);
        rims.push(SEPARATION_CHECKS.map(rim));
        partings.push((pieces[whole].parting(shapes[whole]) * size, last_cut(&pieces[whole].of(shapes[whole]))));
    }
    let overlaps = |separation: DVec2| {
        let at_check = |(check, gone): (usize, f64)| {
            let edges = rims.iter().zip(&partings).flat_map(|(rims, (parting, _))| {
                let shift = parting.rotate(separation) * (gone * (1.0 - gone));
                sides(&rims[check].points).map(move |(start, end)| [start + shift, end + shift])
            });
            crossings(&|_| Ok(()), &edges.collect::<Vec<_>>()).map_or(0, |found| found.len())
        };
        SEPARATION_CHECKS.into_iter().enumerate().map(at_check).sum::<usize>()
    };
    let separations =
        SEPARATION_SPEEDS.into_iter().flat_map(|speed| [0.0, 0.8, -0.8].map(|aside| DVec2::new(1.0, aside) * speed));
    let clear = [DVec2::ZERO].into_iter().chain(separations).find(|&separation| overlaps(separation) == 0);
    let clear = clear.unwrap_or(DVec2::ZERO) + DVec2::X * SEPARATION_MARGIN;
    for ((_, shape_pair), (parting, cut)) in shape_pairs.iter_mut().zip(partings) {
        if let Transition::Morph { separation, .. } = &mut shape_pair.0 {
            *separation = parting.rotate(clear).rotate(DVec2::new(cut.x, -cut.y)) / cut.length_squared();
        }
    }
}

/// A pair with `own` on one side.
fn sided<T>(side: usize, own: T, other: T) -> [T; 2] {
    if side == 0 { [own, other] } else { [other, own] }
}

impl ShapePair {
    /// Its size, in units of about a hundred bytes.
    pub fn bulk(&self) -> usize {
        if let Transition::Morph { morph, .. } = &self.0 { morph.bulk() } else { 1 }
    }

    /// The rings at `t`, given the shapes of its two parts.
    pub fn blend(&self, shapes: [&[Shape]; 2], t: f64, arc: bool, tolerance: f64) -> Vec<Outline> {
        match self.0 {
            Transition::Morph { ref pieces, ref morph, separation, ref islands } => {
                let (ends, within) = ([0, 1].map(|side| pieces[side].of(shapes[side])), t.clamp(0.0, 1.0));
                let shift = last_cut(&ends[usize::from(pieces[0].cuts.is_empty())]).rotate(separation)
                    * (within * (1.0 - within));
                let mut rings = morph.blend(ends.each_ref(), t, arc, tolerance);
                for &Island { side, shape, hole } in islands {
                    let (from, to) = (ends[side][hole].hull(), rings[morph.place_of(side, hole).unwrap_or(0)].hull());
                    let scale = (to.size() / from.size()).min_element().min(1.0)
                        * if side == 0 { 1.0 - within } else { within };
                    let mut island = shapes[side][shape].clone();
                    island
                        .iter_mut()
                        .for_each(|ring| ring.move_points(|at| to.centre() + (at - from.centre()) * scale));
                    rings.append(&mut island);
                }
                rings.iter_mut().for_each(|ring| ring.move_points(|at| at + shift));
                rings
            }
            Transition::Lone { side, shape } => {
                let bounds =
                    |side: usize| shapes[side].iter().map(|shape| shape[0].hull()).fold(Rect::default(), Rect::union);
                let (mut rings, gone) = (shapes[side][shape].clone(), if side == 0 { t } else { 1.0 - t });
                let point = carried(rings[0].hull().centre(), [side, 1 - side].map(bounds));
                rings.iter_mut().for_each(|ring| ring.move_points(|at| at.lerp(point, gone.min(1.0))));
                rings
            }
        }
    }
}
