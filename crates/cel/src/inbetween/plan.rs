//! How each pair of parts goes from one to the other: outline by outline, or as areas.

use super::layers::MatteMatches;
use super::pairing::{OutlinePair, Pair, have_same_label, loops, pair_outlines, pair_parts};
use super::shapes::{Layout, Shape, matching_tolerance};
use super::solids::{MAX_PIECES, ShapePair, shape_pairs};
use super::{Matching, carried, detours, held_within, paths};
use crate::effects::crossings;
use crate::outline::on_edge;
use crate::{Drawing, Outline, Part, Rect, sides};
use glam::DVec2;
use kinora_base::Content;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// With more parts left over than this, none splits off from another or keeps to another.
const MAX_SPLITS: usize = 256;
/// Outlines that are paired evenly may stay so if no edge turns by more than the angle with this cosine.
const GENTLE_TURN: f64 = 0.17;
/// A pair of outlines is tested at no more points than this.
const TEST_POINTS: usize = 256;

pub(super) struct PartPair {
    pub parts: Pair,
    pub plan: Plan,
    pub mattes: MatteMatches,
    /// How far it rises on the way, to pass other letters, as a share of its size.
    pub rise: f64,
}

pub(super) enum Plan {
    /// Each point takes a straight path.
    Outlines(Vec<OutlinePair>),
    /// Shapes morph whole. Pairs of one `family` share a part that splits, or that others merge into.
    Areas { shape_pairs: Vec<ShapePair>, family: usize },
    /// A detail with no partner shrinks to a place on a part of the other drawing, given in shares of that part's box.
    Detail { host: usize, shares: DVec2 },
}

/// The layouts of those parts of each drawing that morph as areas.
pub(super) type Layouts = [BTreeMap<usize, Layout>; 2];

/// Parts of both drawings that go to each other. The first of each side were paired, and one side may have more.
type Family = [Vec<usize>; 2];

pub(super) fn plan(drawings: [&Drawing; 2], matching: &Matching, stroked: bool) -> (Vec<PartPair>, Layouts) {
    let pairing = pair_parts(drawings, matching);
    let mut families: Vec<Family> = pairing.pairs.iter().map(|pair| pair.map(Vec::from_iter)).collect();
    if matching.is_automatic() {
        group_unpaired(drawings, &mut families, stroked);
    }
    let keeps_details = matching.is_automatic()
        && families.iter().filter(|family| family.iter().any(Vec::is_empty)).count() <= MAX_SPLITS;
    let of_family = |(number, family): (usize, &Family)| {
        let parts = family.each_ref().map(|parts| parts.first().copied());
        let [Some(i), Some(j)] = parts else {
            let plan = keeps_details.then(|| as_detail(drawings, parts, &pairing.pairs)).flatten();
            return (vec![(parts, plan.unwrap_or(Plan::Outlines(Vec::new())))], None);
        };
        let outlines = pair_outlines(drawings, [i, j], &pairing, matching, stroked);
        let is_pair = family.iter().all(|parts| parts.len() == 1);
        let ends = [&drawings[0].parts[i], &drawings[1].parts[j]];
        if matching.is_automatic()
            && !(is_pair && is_gentle(ends, &outlines, matching, stroked))
            && let Some((plans, layouts)) = as_areas(drawings, family, number, matching, stroked)
        {
            return (plans, Some(layouts));
        }
        (vec![(parts, Plan::Outlines(outlines))], None)
    };
    let planned: Vec<_> = families.par_iter().enumerate().map(of_family).collect();
    let (mut pairs, mut all_layouts, mut known) = (Vec::new(), Layouts::default(), BTreeMap::new());
    for (plans, layouts) in planned {
        for (parts, plan) in plans {
            let mattes = match parts {
                [Some(i), Some(j)] => {
                    MatteMatches::new([&drawings[0].parts[i], &drawings[1].parts[j]], matching, &mut known)
                }
                _ => MatteMatches::default(),
            };
            pairs.push(PartPair { parts, plan, mattes, rise: 0.0 });
        }
        all_layouts.iter_mut().zip(layouts.into_iter().flatten()).for_each(|(all, own)| all.extend(own));
    }
    if matching.is_automatic() && !matching.arc {
        detours::assign(drawings, &mut pairs);
    }
    (pairs, all_layouts)
}

/// Keeps a lone part that touches a larger, paired one on what that becomes, where it would drift off as a speck.
fn as_detail(drawings: [&Drawing; 2], lone: Pair, pairs: &[Pair]) -> Option<Plan> {
    let side = usize::from(lone[0].is_none());
    let [own, other] = [drawings[side], drawings[1 - side]];
    let bounds = Some(&own.parts[lone[side]?]).filter(|part| part.glyph.is_none())?.bounds();
    let hosts = pairs.iter().filter_map(|pair| Some((own.parts[pair[side]?].bounds(), pair[1 - side]?)));
    let (_, host) = hosts
        .filter(|(under, _)| under.meets(bounds) && under.size().length() > bounds.size().length())
        .max_by(|a, b| a.0.size().length().total_cmp(&b.0.size().length()))?;
    let (part, within) = (&other.parts[host], other.parts[host].bounds());
    let free = carried(bounds.centre(), [own.rest, other.rest]);
    let place = held_within(free, part, within.size().max_element() * 1e-3);
    let shares = (place - within.centre()) / within.size();
    (part.fill.is_some() && place != free && shares.is_finite()).then_some(Plan::Detail { host, shares })
}

fn laid_out(part: &Part, stroked: bool) -> Option<(Layout, Vec<Shape>)> {
    let layout = Layout::of(part, stroked)?;
    let shapes = layout.shapes(part, matching_tolerance(part))?;
    Some((layout, shapes))
}

fn as_areas(
    drawings: [&Drawing; 2],
    family: &Family,
    number: usize,
    matching: &Matching,
    stroked: bool,
) -> Option<(Vec<(Pair, Plan)>, Layouts)> {
    let (mut layouts, mut shapes, mut has_stroke) = (Layouts::default(), [Vec::new(), Vec::new()], stroked);
    for side in 0..2 {
        for &part in &family[side] {
            let (layout, own) = laid_out(&drawings[side].parts[part], stroked)?;
            layouts[side].insert(part, layout);
            shapes[side].push(own);
            has_stroke |= drawings[side].parts[part].stroke.is_some();
        }
    }
    let mut by_parts = BTreeMap::<Pair, Vec<ShapePair>>::new();
    for (places, shape_pair) in shape_pairs(&shapes, matching, has_stroke) {
        by_parts.entry([0, 1].map(|side| Some(family[side][places[side]]))).or_default().push(shape_pair);
    }
    let plans = by_parts.into_iter().map(|(parts, shape_pairs)| (parts, Plan::Areas { shape_pairs, family: number }));
    Some((plans.collect(), layouts))
}

/// Adds each part that has no partner to the family of a neighbour, from whose partner it will split off. A detail that
/// lies on something else, such as an eye on a face, is left to grow from a point.
fn group_unpaired(drawings: [&Drawing; 2], families: &mut Vec<Family>, stroked: bool) {
    let many = usize::from(drawings[1].parts.len() > drawings[0].parts.len());
    let (parts, partners) = (&drawings[many].parts, &drawings[1 - many].parts);
    let extras: Vec<usize> = (0..families.len()).filter(|&family| families[family][1 - many].is_empty()).collect();
    if extras.is_empty() || extras.len() > MAX_SPLITS {
        return;
    }
    let boxes: Vec<Rect> = parts.iter().map(Part::bounds).collect();
    let overlap = |a: usize, b: usize| {
        let shared = Rect { min: boxes[a].min.max(boxes[b].min), max: boxes[a].max.min(boxes[b].max) };
        let [shared, a, b] = [shared, boxes[a], boxes[b]].map(|bounds| bounds.size().element_product());
        shared > 0.25 * a.min(b)
    };
    // Parts that were paired by name or as twins stay whole.
    let (mut hosts, mut stays_whole) = (Vec::new(), vec![false; parts.len()]);
    for (number, family) in families.iter().enumerate() {
        if let ([own], [partner]) = (&family[many][..], &family[1 - many][..]) {
            stays_whole[*own] = have_same_label(&parts[*own], &partners[*partner]);
            hosts.push((number, *own, *partner));
        }
    }
    hosts.retain(|host| !stays_whole[host.1]);
    let mut are_areas = BTreeMap::new();
    let mut is_area = |side: usize, part: usize| {
        *are_areas.entry((side, part)).or_insert_with(|| laid_out(&drawings[side].parts[part], stroked).is_some())
    };
    for family in extras {
        let extra = families[family][many][0];
        let distance = |own: usize| boxes[own].centre().distance(boxes[extra].centre());
        let Some(&(host, own, partner)) = hosts.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))) else {
            return;
        };
        let is_beside = match parts[extra].glyph {
            Some(_) if parts[extra].is_rule() => false,
            Some(_) => !stays_whole[own.min(extra)..own.max(extra)].contains(&true),
            None if parts[extra].fill.digest() == parts[own].fill.digest() => !overlap(extra, own),
            None => (0..parts.len()).all(|other| other == extra || !overlap(extra, other)),
        };
        let has_room = families[host][many].len() < MAX_PIECES;
        if is_beside && has_room && is_area(many, extra) && is_area(many, own) && is_area(1 - many, partner) {
            families[host][many].push(extra);
            families[family][many].clear();
        }
    }
    families.retain(|family| family.iter().any(|parts| !parts.is_empty()));
}

/// Whether straight paths between the paired outlines look well, as they do between two poses of one drawing.
fn is_gentle(parts: [&Part; 2], pairs: &[OutlinePair], matching: &Matching, stroked: bool) -> bool {
    if parts[0].glyph.zip(parts[1].glyph).is_some_and(|(a, b)| a != b) {
        return false;
    }
    let (mut ends, size) = (Vec::new(), parts.map(|part| part.bounds().size().max_element()));
    for pair in pairs {
        let (Some(correspondence), [Some(k), Some(l)]) = (&pair.correspondence, pair.outlines) else { return false };
        let outlines = [(parts[0], k), (parts[1], l)]
            .map(|(part, k)| (&part.outlines[k], loops(part, &part.outlines[k], stroked)));
        let points =
            correspondence.apply(outlines, matching.equalise, size[0].max(size[1]) * 2e-3).map(|end| test_points(&end));
        ends.push((points, correspondence.is_point_to_point()));
    }
    let all = || ends.iter().flat_map(|([a, b], _)| a.iter().copied().zip(b.iter().copied()));
    let [from, to] = paths(matching.arc, all, 0.5);
    let turns_little = |[a, b]: &[Vec<DVec2>; 2]| {
        sides(a).zip(sides(b)).all(|(a, b)| {
            let (a, b) = (from.transform_vector2(a.1 - a.0), to.transform_vector2(b.1 - b.0));
            a.dot(b) >= GENTLE_TURN * a.length() * b.length()
        })
    };
    let crossing_count = |t: f64| {
        let ([from, to], mut edges) = (paths(matching.arc, all, t), Vec::new());
        for ([a, b], _) in &ends {
            let now: Vec<_> =
                a.iter().zip(b).map(|(a, b)| from.transform_point2(*a) + to.transform_point2(*b)).collect();
            edges.extend(sides(&now).map(<[DVec2; 2]>::from));
        }
        crossings(&|_| Ok(()), &edges).map_or(0, |found| found.len())
    };
    ends.iter().all(|(points, is_point_to_point)| *is_point_to_point || turns_little(points)) && {
        let drawn_so = crossing_count(0.0).max(crossing_count(1.0));
        [0.5, 0.3, 0.7, 0.12, 0.88].into_iter().all(|t| crossing_count(t) <= drawn_so)
    }
}

/// Points at the same parameters on any two outlines with the same edges.
fn test_points(outline: &Outline) -> Vec<DVec2> {
    let shares: &[f64] = if outline.handles.is_empty() { &[0.0] } else { &[0.0, 1.0 / 3.0, 2.0 / 3.0] };
    let points =
        outline.edges().flat_map(|(start, handles, end)| shares.iter().map(move |&t| on_edge(start, handles, end, t)));
    points.step_by((outline.edge_count() * shares.len()).div_ceil(TEST_POINTS).max(1)).collect()
}
