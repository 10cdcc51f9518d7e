//! Cuts segments into the intervals that are sampled apart. More of them go where a light's cone is crossed.

use super::MediaQuery;
use crate::integrator::{Integrator, LightSource};
use kinora_base::{DVec3, math};
use kinora_scene::{LightKind, caps};

#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub slot: u32,
    /// How many intervals of the same segment lie before this one.
    pub rank: u32,
    pub start: f64,
    pub length: f64,
}

/// The space that a spotlight or cylinder lights: where (1 − `cosine`²) of the square of the distance from `apex`, and
/// `radius`², together exceed the square of the distance from the axis.
struct LightCone {
    apex: DVec3,
    axis: DVec3,
    cosine: f64,
    radius: f64,
}

/// A stretch of a segment that is all within cones, or all outside them.
struct Piece {
    start: f64,
    end: f64,
    is_lit: bool,
}

/// Returns the intervals of some segments, the farthest first. Those of one rank stay together, as they make coherent
/// packets.
pub(super) fn cut(integrator: &Integrator, query: &MediaQuery, slots: &[u32]) -> Vec<Interval> {
    let (segments, stage) = (query.segments, integrator.stage);
    let asked = query.sampling.intervals.clamp(1, caps::MEDIA_STEPS);
    let is_even = query.media.iter().all(|(medium, _)| medium.densities.is_empty());
    let mut intervals = Vec::with_capacity(slots.len() * asked as usize);
    let (mut spans, mut pieces) = (Vec::new(), Vec::new());
    let (mut cones, mut cones_of) = (None, None);
    for &slot in slots {
        let length = segments.length(slot as usize);
        let light_set = segments.leaf(slot as usize).map_or(0, |leaf| stage.attributes_of(leaf).light_set);
        if segments.carry_radiance() && cones_of.replace(light_set) != Some(light_set) {
            let lights = stage.light_sets[light_set as usize].iter().map(|&light| &integrator.lights[light as usize]);
            cones = lights.filter(|light| light.lights_media()).map(LightCone::new).collect::<Option<Vec<_>>>();
        }
        spans.clear();
        for cone in cones.iter().flatten() {
            let (rays, slot) = (segments.rays, slot as usize);
            spans.extend(cone.span(rays.origins.get(slot), rays.directions.get(slot), length));
        }
        // Even media that no light reaches are one interval, whatever the scene asks for.
        let is_unlit = spans.is_empty() && (cones.is_some() || !segments.carry_radiance());
        split_by_cones(&mut spans, length, &mut pieces);
        add_intervals(slot, &pieces, if is_even && is_unlit { 1 } else { asked }, query.sampling.ratio, &mut intervals);
    }
    if intervals.len() > slots.len() {
        intervals.sort_by_key(|interval| std::cmp::Reverse(interval.rank));
    }
    intervals
}

impl LightCone {
    /// Returns a light's cone, or `None` if it shines everywhere.
    fn new(light: &LightSource) -> Option<Self> {
        let falloff = light.settings.spot.falloff;
        let (cosine, radius) = match light.settings.kind {
            LightKind::Spot => (math::cos(falloff.to_radians()).max(0.0), 0.0),
            LightKind::Cylinder => (1.0, falloff),
            LightKind::Point | LightKind::Shadowless => return None,
        };
        Some(Self { apex: light.settings.location, axis: light.axis, cosine, radius })
    }

    /// Returns where a segment enters and leaves the cone. The cone is convex, so that is one stretch at most.
    fn span(&self, origin: DVec3, direction: DVec3, length: f64) -> Option<[f64; 2]> {
        let offset = origin - self.apex;
        let (along, advance, spread) = (offset.dot(self.axis), direction.dot(self.axis), self.cosine * self.cosine);
        let square = advance * advance - spread;
        let half_linear = along * advance - spread * offset.dot(direction);
        let constant = along * along - spread * offset.length_squared() + self.radius * self.radius;
        let root = (half_linear * half_linear - square * constant).sqrt();
        if root.is_nan() && constant <= 0.0 {
            return None;
        }
        let steady = -half_linear - root.copysign(half_linear);
        let within = |distance: f64| if distance > 0.0 { distance.min(length) } else { 0.0 };
        let [a, b, c] = [steady / square, constant / steady, -along / advance].map(within);
        let cuts = [0.0, a.min(b).min(c), a.min(b).max(a.max(b).min(c)), a.max(b).max(c), length];
        let holds = |at: f64| along + advance * at > 0.0 && (square * at + 2.0 * half_linear) * at + constant > 0.0;
        let stretches = cuts.windows(2).filter(|ends| ends[0] < ends[1] && holds(0.5 * (ends[0] + ends[1])));
        stretches.map(|ends| [ends[0], ends[1]]).reduce(|[start, _], [_, end]| [start, end])
    }
}

/// Fills `pieces` from the `spans` that cones light.
fn split_by_cones(spans: &mut [[f64; 2]], length: f64, pieces: &mut Vec<Piece>) {
    pieces.clear();
    spans.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let mut reached = 0.0;
    for &mut [start, end] in spans {
        match pieces.last_mut() {
            Some(last) if start <= reached => last.end = last.end.max(end),
            _ => {
                if start > reached {
                    pieces.push(Piece { start: reached, end: start, is_lit: false });
                }
                pieces.push(Piece { start, end, is_lit: true });
            }
        }
        reached = end.max(reached);
    }
    if reached < length || pieces.is_empty() {
        pieces.push(Piece { start: reached, end: length, is_lit: false });
    }
}

fn add_intervals(slot: u32, pieces: &[Piece], asked: u32, ratio: f32, intervals: &mut Vec<Interval>) {
    let weight = |piece: &Piece| if piece.is_lit { ratio } else { 1.0 - ratio };
    let (total, all_weights) = (asked.max(pieces.len() as u32), pieces.iter().map(weight).sum::<f32>());
    let mut rank = 0;
    for (index, piece) in pieces.iter().enumerate() {
        let later = (pieces.len() - 1 - index) as u32;
        let due = if pieces.len() == 1 { total } else { (weight(piece) / all_weights * total as f32) as u32 };
        let count = due.saturating_add(1).min(total - rank - later);
        let length = (piece.end - piece.start) / f64::from(count);
        let start = |step| piece.start + length * f64::from(step);
        intervals.extend((0..count).map(|step| Interval { slot, rank: rank + step, start: start(step), length }));
        rank += count;
    }
}
