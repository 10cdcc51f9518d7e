//! Blends probes, going from coarse lattices to fine ones until a place is served.

use super::Query;
use super::probe::{Node, ORIGIN, Probe, spacing};
use crate::Options;
use crate::trace::Walk;
use kinora_base::{DVec3, Rgb};
use kinora_scene::{Camera, Projection, Radiosity};
use rustc_hash::FxHashMap;

/// The spacing of probes, as a share of `error_bound` times the distance to the surroundings.
const SPACING: f64 = 0.5;
/// Probes are no closer than this many pixels. Finer detail gathers its own light.
const FEWEST_PIXELS: f64 = 2.0;
/// A lattice fades out while its spacing grows to this many times the wanted one.
const FADE: f64 = 1.3;
/// Rather than gather its own light, a place takes the finest probes if they are within this many wanted spacings.
const GRACE: f64 = 8.0;

/// How large a pixel is at a point.
pub(in crate::trace) struct Spacing {
    viewpoint: DVec3,
    /// At the camera, and more for each unit of distance.
    pixel: [f64; 2],
}

impl Spacing {
    pub fn new(camera: &Camera, options: &Options) -> Self {
        let width = match camera.projection {
            Projection::Perspective => [0.0, camera.right.length() / camera.direction.length()],
            Projection::Orthographic => [camera.right.length(), 0.0],
            _ => [0.0, 1.0],
        };
        Self { viewpoint: camera.location, pixel: width.map(|width| width / f64::from(options.width)) }
    }

    /// One search, or two where the point is about to pass from one size of pixel to the next.
    fn searches(&self, settings: &Radiosity, query: usize, point: DVec3) -> impl Iterator<Item = Search> {
        let distance = point.distance(self.viewpoint);
        let least = FEWEST_PIXELS * (self.pixel[0] + self.pixel[1] * distance);
        let least = if least.is_nan() { 1.0 } else { least.clamp(1e-12, 1e12) };
        let [closest, widest] = [settings.minimum_reuse, settings.maximum_reuse.min(1.0)]
            .map(|reuse| tolerance(settings) * f64::from(reuse) * distance);
        let (level, finest) = (level_below(widest.max(closest).max(least).min(1e12) * FADE), level_below(least));
        let passed = ((least / spacing(finest) - 1.75) * 4.0).max(0.0) as f32;
        let search = move |(finest, left)| Search { query, level, finest, closest, widest, least, left };
        [(finest, 1.0 - passed), (finest + 1, passed)].into_iter().filter(|&(_, left)| left > 0.0).map(search)
    }
}

fn level_below(size: f64) -> i16 {
    (size.to_bits() >> 52) as i16 - 1023
}

fn tolerance(settings: &Radiosity) -> f64 {
    SPACING * f64::from(settings.error_bound.min(1.5))
}

/// A query on its way down the lattices.
struct Search {
    query: usize,
    level: i16,
    /// The level from which the effort of probes is counted.
    finest: i16,
    /// The range of the wanted spacing.
    closest: f64,
    widest: f64,
    /// Lattices much finer than this are not tried, even where coarser ones miss the surface.
    least: f64,
    /// The share of its light that is still to be found.
    left: f32,
}

/// A probe's part in one search.
#[derive(Clone, Copy)]
struct Vote {
    search: u32,
    probe: u32,
    weight: f32,
}

#[derive(Clone, Copy, Default)]
struct Poll {
    /// The sum of the weights of the probes that are trusted.
    coverage: f32,
    light: Rgb,
    closeness: f32,
}

impl Poll {
    fn confidence(&self) -> f32 {
        ((self.coverage - 0.12) * 6.0).clamp(0.0, 1.0)
    }
}

impl Walk<'_> {
    pub(super) fn interpolate(&mut self, settings: &Radiosity, queries: &[Query]) -> Vec<Rgb> {
        let mut lights = vec![Rgb::ZERO; queries.len()];
        let start = |(index, query): (usize, &Query)| self.tracer.spacing.searches(settings, index, query.point);
        let mut searches: Vec<Search> = queries.iter().enumerate().flat_map(start).collect();
        let mut unserved = Vec::new();
        while !searches.is_empty() && !self.tracer.cancel.is_set() {
            let mut polls = self.poll(settings, queries, &searches).into_iter();
            searches.retain_mut(|search| {
                let (poll, size) = (polls.next().unwrap_or_default(), spacing(search.level));
                if poll.confidence() > 0.0 {
                    let room = size * f64::from(poll.coverage / poll.closeness);
                    let wanted = (tolerance(settings) * room).min(search.widest).max(search.closest);
                    let wanted = wanted.max(search.least.min(GRACE * wanted));
                    let fitness = ((FADE - size / wanted) / (FADE - 1.0)).clamp(0.0, 1.0) as f32;
                    let share = search.left * fitness * poll.confidence();
                    lights[search.query] += poll.light * (share / poll.coverage);
                    search.left -= share;
                }
                search.level -= 1;
                let is_last = size <= search.least;
                if search.left > 0.0 && is_last {
                    unserved.push((search.query, search.left));
                }
                search.left > 0.0 && !is_last
            });
        }
        let side = (f64::from(settings.count).sqrt() as usize / 2).clamp(5, 32);
        let own: Vec<Query> = unserved.iter().map(|&(query, _)| queries[query]).collect();
        for (&(query, left), light) in unserved.iter().zip(self.gather_directly(settings, &own, side)) {
            lights[query] += light * left;
        }
        lights
    }

    /// Asks the probes around each search on its current lattice.
    fn poll(&mut self, settings: &Radiosity, queries: &[Query], searches: &[Search]) -> Vec<Poll> {
        let (mut nodes, mut numbers, mut votes) =
            (Vec::new(), FxHashMap::default(), Vec::with_capacity(10 * searches.len()));
        for (index, search) in searches.iter().enumerate() {
            each_node(&queries[search.query], search, |node, weight| {
                let probe = *numbers.entry(node).or_insert_with(|| {
                    nodes.push(node);
                    nodes.len() as u32 - 1
                });
                votes.push(Vote { search: index as u32, probe, weight });
            });
        }
        let probes = self.probes(&nodes);
        let mut polls = vec![Poll::default(); searches.len()];
        votes.retain_mut(|vote| {
            let (search, probe) = (&searches[vote.search as usize], &probes[vote.probe as usize]);
            vote.weight *=
                probe.as_ref().map_or(0.0, |probe| probe.trust(&queries[search.query], spacing(-search.level)));
            polls[vote.search as usize].coverage += if vote.weight > 0.0 { vote.weight } else { 0.0 };
            vote.weight > 0.0
        });
        votes.retain(|vote| polls[vote.search as usize].confidence() > 0.0);

        let mut is_used = vec![false; probes.len()];
        votes.iter().for_each(|vote| is_used[vote.probe as usize] = true);
        let used = probes.iter().zip(is_used).filter_map(|(probe, is_used)| probe.as_deref().filter(|_| is_used));
        let mut unlit: Vec<&Probe> = used.filter(|probe| probe.light.get().is_none()).collect();
        unlit.sort_by_key(|probe| probe.node.effort);
        unlit.chunk_by(|a, b| a.node.effort == b.node.effort).for_each(|alike| self.light_probes(settings, alike));
        for Vote { search, probe, weight } in votes {
            if let Some(probe) = &probes[probe as usize]
                && let Some(light) = probe.light.get()
            {
                let (poll, query) = (&mut polls[search as usize], &queries[searches[search as usize].query]);
                poll.light += probe.toward(light, query.tilted.as_vec3()) * weight;
                poll.closeness += light.closeness * weight;
            }
        }
        polls
    }
}

/// The 3x3 nodes nearest to the place's tangent plane, with quadratic B-spline weights, on the lattice that the place
/// faces most, or on each of those that it faces about as much. The weights sum to 1.
#[inline]
fn each_node(query: &Query, search: &Search, mut visit: impl FnMut(Node, f32)) {
    let (level, effort) = (search.level, (search.level - search.finest).clamp(0, 3) as u8);
    let (point, normal) = (query.point * spacing(-level) - ORIGIN, query.normal);
    let facing = (normal.abs() / normal.abs().max_element() - 0.85).max(DVec3::ZERO);
    for axis in (0..3).filter(|&axis| facing[axis] > 0.0) {
        let [first, second] = [1, 2].map(|step| {
            let other = (axis + step) % 3;
            let middle = nearest(point[other]);
            let (offset, slope) = (point[other] - middle as f64, normal[other] / normal[axis]);
            let weights =
                [(0.5 - offset) * (0.5 - offset) / 2.0, 0.75 - offset * offset, (0.5 + offset) * (0.5 + offset) / 2.0];
            [0, 1, 2].map(|node| {
                (middle.wrapping_add(node - 1), weights[node as usize], (offset - (node - 1) as f64) * slope)
            })
        });
        let share = facing[axis] / facing.element_sum();
        for (across, across_weight, across_rise) in first {
            for (along, along_weight, along_rise) in second {
                let cell = [across, along, nearest(point[axis] + across_rise + along_rise)];
                let node = Node { level, effort, axis: axis as u8, backward: normal[axis] < 0.0, cell };
                visit(node, (share * across_weight * along_weight) as f32);
            }
        }
    }
}

/// Unlike `round`, this is no library call on the baseline instruction set.
#[inline]
fn nearest(value: f64) -> i64 {
    (value + 0.5f64.copysign(value)) as i64
}
