//! Moving the edge of an area outward or inward, and finding the true edge of outlines that cross.

use super::Result;
use super::noise::scatter;
use crate::plane::{angle_between, direction};
use crate::{Bands, Outline};
use glam::DVec2;
use kinora_base::math;
use std::collections::BTreeMap;

/// Longer points are cut off, measured in distances moved.
const LONGEST_MITRE: f64 = 4.0;

/// A closed polygon with each corner moved to the right by its own distance. Where the result runs over itself it has
/// loops, which wind backward or twice.
pub(super) fn moved_right(corners: &[(DVec2, f64)], join: &str, tolerance: f64) -> Outline {
    let mut corners = corners.to_vec();
    corners.dedup_by_key(|corner| corner.0);
    corners.truncate(corners.len() - usize::from(corners.len() > 1 && corners[0].0 == corners[corners.len() - 1].0));
    let (count, mut points) = (corners.len(), Vec::new());
    for (index, &(corner, distance)) in corners.iter().enumerate().filter(|_| count > 1) {
        let (before, after) =
            (corner - corners[(index + count - 1) % count].0, corners[(index + 1) % count].0 - corner);
        let [first, second] = [before, after].map(|edge| -edge.normalize_or_zero().perp());
        let turn = angle_between(first, second);
        // A line that doubles back is gone round, whichever way rounding says that it turned.
        let turn = if first.dot(second) < -1.0 + 1e-9 { std::f64::consts::PI.copysign(distance) } else { turn };
        let (opens, mitre) = (turn * distance > 0.0, (first + second) * (distance / (1.0 + first.dot(second))));
        let overshoot = mitre.length() - distance.abs();
        let has_room = (mitre - first * distance).length() < before.length().min(after.length()) / 2.0;
        if opens && (overshoot < tolerance || join == "mitre" && mitre.length() < LONGEST_MITRE * distance.abs())
            || !opens && has_room
        {
            points.push(corner + mitre);
        } else if !opens {
            points.extend([corner + first * distance, corner, corner + second * distance]);
        } else {
            let step = 2.0 * math::acos((1.0 - tolerance / distance.abs()).max(0.0));
            let steps = if join == "round" { (turn.abs() / step).ceil().clamp(1.0, 64.0) as u32 } else { 1 };
            points.extend(
                (0..=steps)
                    .map(|i| corner + direction(turn * f64::from(i) / f64::from(steps)).rotate(first) * distance),
            );
        }
    }
    Outline::polygon(points)
}

/// A stretch of a polygon from one crossing to the next. A whole polygon that crosses nothing has no ends.
struct Run {
    points: Vec<DVec2>,
    ends: Option<[usize; 2]>,
}

/// A budget, which is told the work so far, counted in points, and may refuse it.
type Afford<'a> = &'a dyn Fn(f64) -> Result<()>;

/// The edge of all places whose winding number `fills` accepts, as polygons with the area on their left. `side` is
/// the size of the whole.
pub(crate) fn boundary(
    side: f64,
    afford: Afford,
    mut polygons: Vec<Outline>,
    fills: impl Fn(i32) -> bool,
) -> Result<Vec<Outline>> {
    // A nudge too small to see makes sure that edges meet only by crossing cleanly.
    polygons.retain(|polygon| polygon.points.len() > 2);
    for (index, point) in polygons.iter_mut().flat_map(|polygon| &mut polygon.points).enumerate() {
        *point += scatter(0, index as u32) * (side * 1e-6);
    }
    polygons.iter_mut().for_each(|polygon| polygon.closed = true);
    let runs = runs(afford, &polygons)?;
    let (bands, mut work) = (Bands::new(polygons.iter().map(Outline::bounds).collect()), 0.0);

    let (mut result, mut leaving) = (Vec::new(), BTreeMap::new());
    for mut run in runs {
        let length = |edge: &&[DVec2; 2]| edge[0].distance_squared(edge[1]);
        let Some(&[start, end]) = run.points.array_windows().max_by(|a, b| length(a).total_cmp(&length(b))) else {
            continue;
        };
        let beside = start.midpoint(end) + (end - start).normalize_or_zero().perp() * (side * 1e-12);
        let mut left = 0;
        for polygon in bands.holding(beside).map(|number| &polygons[number]) {
            left += polygon.winding(beside);
            work += polygon.points.len() as f64 / 64.0;
        }
        afford(work)?;
        if fills(left) == fills(left - 1) {
            continue;
        } else if !fills(left) {
            run.points.reverse();
            run.ends = run.ends.map(|[first, last]| [last, first]);
        }
        run.points.pop();
        match run.ends {
            Some([first, last]) => leaving.entry(first).or_insert_with(Vec::new).push((run.points, last)),
            None => result.push(Outline::polygon(run.points)),
        }
    }
    while let Some(mut crossing) = leaving.keys().next().copied() {
        let (first, mut points) = (crossing, Vec::new());
        while let Some((run, last)) = leaving.get_mut(&crossing).and_then(Vec::pop) {
            points.extend(run);
            crossing = last;
        }
        leaving.remove(&first);
        result.push(Outline::polygon(points));
    }
    result.retain(|polygon| polygon.area().abs() > side * polygon.length() * 1e-5);
    Ok(result)
}

fn runs(afford: Afford, polygons: &[Outline]) -> Result<Vec<Run>> {
    let edges: Vec<[DVec2; 2]> = polygons.iter().flat_map(Outline::edges).map(|(start, _, end)| [start, end]).collect();
    let mut crossings = crossings(afford, &edges)?.into_iter().peekable();
    let (mut runs, mut edge) = (Vec::new(), 0);
    for polygon in polygons {
        // What comes before the first crossing is the tail of the last run.
        let (mut points, mut head, mut previous) = (Vec::new(), None, 0);
        for &corner in &polygon.points {
            points.push(corner);
            while let Some((_, share, crossing)) = crossings.next_if(|crossing| crossing.0 == edge) {
                let place = edges[edge][0].lerp(edges[edge][1], share);
                points.push(place);
                let points = std::mem::replace(&mut points, vec![place]);
                match head {
                    None => head = Some((points, crossing)),
                    Some(_) => runs.push(Run { points, ends: Some([previous, crossing]) }),
                }
                previous = crossing;
            }
            edge += 1;
        }
        let ends = head.as_ref().map(|(_, first)| [previous, *first]);
        points.extend(head.map_or(vec![polygon.points[0]], |(head, _)| head));
        runs.push(Run { points, ends });
    }
    Ok(runs)
}

/// For both edges of each crossing: the edge, how far along it, and the crossing's number. Sorted.
pub(crate) fn crossings(afford: Afford, edges: &[[DVec2; 2]]) -> Result<Vec<(usize, f64, usize)>> {
    let left = |index: usize| edges[index][0].x.min(edges[index][1].x);
    let mut order: Vec<usize> = (0..edges.len()).collect();
    order.sort_by(|&a, &b| left(a).total_cmp(&left(b)));
    let (mut found, mut tried) = (Vec::new(), 0.0);
    for (rank, &first) in order.iter().enumerate() {
        let [a, b] = edges[first];
        for &second in order[rank + 1..].iter().take_while(|&&second| left(second) <= a.x.max(b.x)) {
            let [c, d] = edges[second];
            let shares = DVec2::new((c - a).perp_dot(d - c), (c - a).perp_dot(b - a)) / (b - a).perp_dot(d - c);
            if a != d && b != c && shares.cmpgt(DVec2::ZERO).all() && shares.cmplt(DVec2::ONE).all() {
                found.extend([(first, shares.x, found.len()), (second, shares.y, found.len())]);
            }
            tried += 1.0;
        }
        afford(tried / 32.0 + found.len() as f64 * 8.0)?;
    }
    found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    Ok(found)
}
