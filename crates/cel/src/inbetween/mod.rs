//! The drawings that lie between two others.
//!
//! Parts are paired, then their outlines, and each pair of outlines is matched by a start and a direction. Where straight
//! paths between those would cross or turn too far, the parts morph as areas instead. That search is made once for two
//! drawings. Each frame then gives the outlines equally many points and moves them.

mod correspondence;
mod detours;
mod elastic;
mod layers;
mod morph;
mod paints;
mod pairing;
mod plan;
mod polyline;
mod secants;
mod shapes;
mod solids;
mod splitting;

use crate::cache::Cache;
use crate::plane::{bearing, direction};
use crate::{Drawing, FillRule, Outline, Part, Rect};
use glam::{DAffine2, DVec2};
use kinora_base::{Content, Digest, math};
use layers::LayerBlender;
use pairing::{OutlinePair, loops};
use plan::{Layouts, PartPair, Plan};
use polyline::Polyline;
use shapes::Shape;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The bulk of the matches that are kept. A drawing that moves by an expression of `clock` has a new one in every frame.
const MAX_KEPT: usize = 1 << 20;

/// How two outlines come to have equally many points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum Equalise {
    /// Point to point where they have equally many that suit each other, and otherwise `Even`.
    #[default]
    Best,
    /// Repeat points of the one with fewer.
    Pad,
    /// Halve its longest edges.
    Split,
    /// Pair places that are the same share of the way round.
    Even,
}

/// The options of an inbetween.
#[derive(Clone, Debug, Content)]
pub struct Matching {
    /// How paired outlines get equally many points.
    pub equalise: Equalise,
    /// Places on the first drawing, each with the place on the second that it has to go to.
    pub pins: Vec<[DVec2; 2]>,
    /// Whether each part turns through an angle, and so keeps its size, where it would otherwise cut the corner.
    pub arc: bool,
    /// Whether to look for the pairs, starts and directions of least travel, or take them as they were drawn.
    pub search: bool,
}

impl Default for Matching {
    fn default() -> Self {
        Self { equalise: Equalise::default(), pins: Vec::new(), arc: false, search: true }
    }
}

impl Matching {
    /// Whether the author has left the match to the search.
    fn is_automatic(&self) -> bool {
        self.search && self.equalise == Equalise::Best && self.pins.is_empty()
    }
}

/// Exactly `a` at 0 and `b` at 1. It carries on past both.
pub fn between(a: &Drawing, b: &Drawing, t: f64, matching: &Matching, tolerance: f64) -> Drawing {
    match t {
        0.0 => a.clone(),
        1.0 => b.clone(),
        _ => Match::cached([a, b], matching, false).blend([a, b], t, tolerance),
    }
}

/// What goes where between two drawings.
pub struct Match {
    pairs: Vec<PartPair>,
    layouts: Layouts,
    /// The number of outlines in each part of each drawing.
    structure: [Vec<usize>; 2],
    matching: Matching,
    stroked: bool,
}

fn structure(drawing: &Drawing) -> Vec<usize> {
    drawing.parts.iter().map(|part| part.outlines.len()).collect()
}

impl Match {
    /// `stroked` says that the result will be given a stroke, which shows the ends of open outlines.
    pub fn new(drawings: [&Drawing; 2], matching: &Matching, stroked: bool) -> Self {
        let (pairs, layouts) = plan::plan(drawings, matching, stroked);
        Self { pairs, layouts, structure: drawings.map(structure), matching: matching.clone(), stroked }
    }

    pub(crate) fn cached(drawings: [&Drawing; 2], matching: &Matching, stroked: bool) -> Arc<Self> {
        let find = || Ok::<_, std::convert::Infallible>(Self::new(drawings, matching, stroked));
        let Ok(found) = Self::kept((drawings, matching, stroked).digest(), find);
        found
    }

    /// `key` stands for all that `find` depends on.
    pub(crate) fn kept<E>(key: Digest, find: impl FnOnce() -> Result<Self, E>) -> Result<Arc<Self>, E> {
        static KEPT: Cache<Match> = Cache::new(MAX_KEPT, Match::bulk);
        KEPT.get_or_find(key, find)
    }

    /// The match's size, in units of about a hundred bytes.
    fn bulk(&self) -> usize {
        let of_pair = |pair: &PartPair| match &pair.plan {
            Plan::Outlines(outlines) => 1 + outlines.len(),
            Plan::Detail { .. } => 1,
            Plan::Areas { shape_pairs, .. } => shape_pairs.iter().map(|shape_pair| shape_pair.bulk()).sum(),
        };
        64 + self.pairs.iter().map(of_pair).sum::<usize>()
    }

    /// The shapes of the parts that morph as areas, unless the drawings are no longer made as they were when matched.
    fn shapes(&self, drawings: [&Drawing; 2], tolerance: f64) -> Option<[BTreeMap<usize, Vec<Shape>>; 2]> {
        let of_side = |side: usize| {
            let layouts = self.layouts[side].iter();
            layouts
                .map(|(&part, layout)| Some((part, layout.shapes(&drawings[side].parts[part], tolerance)?)))
                .collect::<Option<_>>()
        };
        (drawings.map(structure) == self.structure).then(|| Some([of_side(0)?, of_side(1)?]))?
    }

    /// The drawings may have moved since they were matched. If they have other parts or outlines they are matched anew.
    pub fn blend(&self, drawings: [&Drawing; 2], t: f64, tolerance: f64) -> Drawing {
        let Some(shapes) = self.shapes(drawings, tolerance) else {
            return Self::cached(drawings, &self.matching, self.stroked).blend(drawings, t, tolerance);
        };
        let t = if t.is_finite() { t } else { 0.0 };
        let (mut parts, mut layers) = (Vec::with_capacity(self.pairs.len()), LayerBlender::new(t, tolerance));
        for pair in &self.pairs {
            let rank = |side: usize, part: usize| part as f64 / drawings[side].parts.len() as f64;
            match pair.parts {
                [Some(i), Some(j)] => {
                    let ends = [&drawings[0].parts[i], &drawings[1].parts[j]];
                    let (mut part, arriving) = paints::blend(ends, layers.blend(ends, &pair.mattes), t);
                    let mut piece_of = None;
                    match &pair.plan {
                        Plan::Outlines(pairs) => part.outlines = self.outlines(pairs, ends, part.rule, t, tolerance),
                        Plan::Detail { .. } => {}
                        Plan::Areas { shape_pairs, family } => {
                            let shapes = [&shapes[0][&i][..], &shapes[1][&j][..]];
                            let rings = shape_pairs
                                .iter()
                                .flat_map(|shape_pair| shape_pair.blend(shapes, t, self.matching.arc, tolerance));
                            (part.outlines, part.rule) = (rings.collect(), FillRule::NonZero);
                            piece_of = Some(*family).filter(|_| part.stroke.is_none() && !self.stroked);
                        }
                    }
                    let arriving = arriving.map(|arriving| Part { fill: arriving.fill, ..part.clone() });
                    let on_detour = |part| match pair.rise {
                        0.0 => part,
                        rise => transformed(
                            part,
                            DAffine2::from_translation(detours::offset(rise, ends.map(Part::bounds), t)),
                        ),
                    };
                    let rank = rank(0, i) + (rank(1, j) - rank(0, i)) * t.clamp(0.0, 1.0);
                    parts.extend([part].into_iter().chain(arriving).map(|part| (rank, piece_of, on_detour(part))));
                }
                [Some(i), _] => parts.push((rank(0, i), None, shrunk(i, drawings, &pair.plan, t))),
                [_, Some(j)] => {
                    parts.push((rank(1, j), None, shrunk(j, [drawings[1], drawings[0]], &pair.plan, 1.0 - t)))
                }
                _ => {}
            }
        }
        parts.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Pieces of one shape that are painted alike are filled together, which leaves no seam where they touch.
        parts.dedup_by(|(_, family, part), (_, earlier_family, earlier)| {
            let paint = |part: &Part| (&part.fill, &part.layers).digest();
            let is_alike = family.is_some() && family == earlier_family && paint(part) == paint(earlier);
            if is_alike {
                earlier.outlines.append(&mut part.outlines);
            }
            is_alike
        });
        let rest = match drawings.map(|drawing| drawing.rest) {
            [a, b] if a.is_empty() || b.is_empty() => a.union(b),
            [a, b] => Rect::around([a.min.lerp(b.min, t), a.max.lerp(b.max, t)]),
        };
        Drawing { parts: parts.into_iter().map(|(.., part)| part).collect(), rest }
    }

    fn outlines(
        &self,
        pairs: &[OutlinePair],
        parts: [&Part; 2],
        rule: FillRule,
        t: f64,
        tolerance: f64,
    ) -> Vec<Outline> {
        let side = |side: usize, k: usize| {
            (&parts[side].outlines[k], loops(parts[side], &parts[side].outlines[k], self.stroked))
        };
        let ends = pairs.iter().map(|pair| match (pair.outlines, &pair.correspondence) {
            ([Some(k), Some(l)], Some(correspondence)) => {
                correspondence.apply([side(0, k), side(1, l)], self.matching.equalise, tolerance)
            }
            ([Some(k), _], _) => [side(0, k).0.clone(), as_point(side(0, k).0, parts, pair.is_hole, tolerance)],
            ([_, l], _) => {
                let only = side(1, l.unwrap_or(0)).0;
                [as_point(only, [parts[1], parts[0]], pair.is_hole, tolerance), only.clone()]
            }
        });
        let ends: Vec<_> = ends.collect();
        let points = || ends.iter().flat_map(|[a, b]| a.points.iter().copied().zip(b.points.iter().copied()));
        let [from, to] = paths(self.matching.arc, points, t);
        let mut outer_sense = None;
        let moved = ends.into_iter().zip(pairs).map(|([mut outline, target], pair)| {
            let mut targets = target.points.iter().chain(target.handles.iter().flatten().flatten());
            // The non-zero rule needs holes to run against their shapes, whichever drawing they come from.
            let area = if rule == FillRule::NonZero { outline.area() + target.area() } else { 0.0 };
            let sense = (area > 0.0) != pair.is_hole;
            outline.move_points(|at| from.transform_point2(at) + to.transform_point2(*targets.next().unwrap_or(&at)));
            let is_against = area != 0.0 && outline.closed && *outer_sense.get_or_insert(sense) != sense;
            if is_against { outline.restarted(0, true) } else { outline }
        });
        moved.collect()
    }
}

/// Two maps whose sum takes pairs of points `t` of the way. With `arc` they turn about the place that the best rotation
/// leaves still.
fn paths<Pairs: Iterator<Item = (DVec2, DVec2)>>(arc: bool, pairs: impl Fn() -> Pairs, t: f64) -> [DAffine2; 2] {
    if !arc {
        return [1.0 - t, t].map(|share| DAffine2::from_scale(DVec2::splat(share)));
    }
    let count = pairs().count().max(1) as f64;
    let (start, end) =
        pairs().fold((DVec2::ZERO, DVec2::ZERO), |sums, (a, b)| (sums.0 + a / count, sums.1 + b / count));
    let angle = bearing(correspondence::agreement(pairs().map(|(a, b)| (a - start, b - end))));
    let chord = if angle.abs() < 1e-9 { t } else { math::sin(t * angle / 2.0) / math::sin(angle / 2.0) };
    let centre = start + direction((t - 1.0) * angle / 2.0).rotate(end - start) * chord;
    [(start, t, 1.0 - t), (end, t - 1.0, t)].map(|(origin, turns, share)| {
        let axis = direction(turns * angle) * share;
        DAffine2::from_cols(axis, axis.perp(), centre * share - axis.rotate(origin))
    })
}

/// The place in one box that answers to a place in another.
fn carried(place: DVec2, [from, to]: [Rect; 2]) -> DVec2 {
    let shares = (place - from.centre()) / from.size().max(DVec2::splat(1e-9));
    if to.is_empty() { place } else { to.centre() + shares * to.size() }
}

/// A part of the first drawing that has no partner, `t` of the way to a point.
fn shrunk(part: usize, drawings: [&Drawing; 2], plan: &Plan, t: f64) -> Part {
    let part = &drawings[0].parts[part];
    let (centre, scale) = (part.bounds().centre(), (1.0 - t).max(0.0));
    let end = match *plan {
        Plan::Detail { host, shares } => {
            let bounds = drawings[1].parts[host].bounds();
            bounds.centre() + shares * bounds.size()
        }
        _ => carried(centre, drawings.map(|drawing| drawing.rest)),
    };
    let now = centre.lerp(end, t);
    transformed(part.clone(), DAffine2::from_cols(DVec2::X * scale, DVec2::Y * scale, now - centre * scale))
}

fn transformed(part: Part, affine: DAffine2) -> Part {
    let mut alone = Drawing { parts: vec![part], rest: Rect::default() };
    alone.transform(&affine);
    alone.parts.swap_remove(0)
}

/// What an outline of the first part shrinks to in the second. A hole stays within the shape.
fn as_point(outline: &Outline, parts: [&Part; 2], is_hole: bool, tolerance: f64) -> Outline {
    let place = carried(outline.bounds().centre(), parts.map(Part::bounds));
    let place = if is_hole { held_within(place, parts[1], tolerance) } else { place };
    let mut point = outline.clone();
    point.move_points(|_| place);
    point
}

/// The place itself if a part's fill covers it, and otherwise the nearest on the part's edge.
fn held_within(place: DVec2, part: &Part, tolerance: f64) -> DVec2 {
    if part.rule.fills(part.outlines.iter().map(|outline| outline.winding(place)).sum()) {
        return place;
    }
    let rims = part.outlines.iter().map(|outline| Polyline::of(outline, true, false, tolerance));
    let nearest = rims.map(|rim| rim.at(rim.nearest(place).0));
    nearest.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place))).unwrap_or(place)
}
