//! How many rays are enough: rounds that each double them, for as long as their noise would show.

use super::Query;
use super::fan::Fan;
use crate::trace::Walk;
use glam::Vec4;
use kinora_base::{Rgb, grey};
use kinora_scene::Radiosity;
use std::ops::Range;

const FIRST_RAYS: u32 = 16;
/// There are 8192 rays after it.
pub(super) const LAST_ROUND: u32 = 9;
/// How plainly the difference between two rays shows, where the usual number of them is needed.
const USUAL_NOISE: f32 = 0.2;

/// A share of a place's light that no probes give.
pub(super) struct Unserved {
    pub query: Query,
    pub number: usize,
    pub left: f32,
}

/// The scene's `count`, and a few more, since the lowest counts are too few to be of use.
pub(super) fn asked_rays(settings: &Radiosity) -> f32 {
    settings.count as f32 + 22.0
}

/// The numbers of the rays of a round. Its end is how many there are by then.
pub(super) fn rays_of(round: u32) -> Range<u32> {
    let end = FIRST_RAYS << round;
    if round == 0 { 0..end } else { end / 2..end }
}

/// The share of a place's light that may be taken after a round. `light` is the rays' mean colour and squared grey.
pub(super) fn readiness(query: &Query, light: Vec4, round: u32, usual_rays: f32) -> f32 {
    let (mean, rays) = (grey(light.truncate()), rays_of(round).end as f32);
    // Rays that have all missed a small bright opening agree well, so one such ray is always supposed.
    let spread = ((light.w - mean * mean).max(0.0) + 0.25 / rays).sqrt();
    // The eye sees about the square root of brightness, so other light hides noise.
    let brightness = (query.direct + query.albedo * mean).abs() + 0.01;
    let noise = query.weight * query.albedo * spread / brightness.sqrt() / USUAL_NOISE;
    let wanted = usual_rays * (noise * noise.sqrt()).max(0.25 * query.weight).min(2.0);
    if round < LAST_ROUND && wanted > 0.0 { ((rays / wanted - 0.65) * 5.0).clamp(0.0, 1.0) } else { 1.0 }
}

impl Walk<'_> {
    /// Adds to `lights` what the places find by rays of their own.
    pub(super) fn gather_own(&mut self, settings: &Radiosity, places: Vec<Unserved>, lights: &mut [Rgb]) {
        let usual_rays = 0.35 * asked_rays(settings);
        let mut places: Vec<(Unserved, Vec4)> = places.into_iter().map(|place| (place, Vec4::ZERO)).collect();
        for round in 0..=LAST_ROUND {
            let fans: Vec<Fan> = places.iter().map(|(place, _)| Fan::of(&place.query)).collect();
            let mut findings = self.gather(settings, &fans, rays_of(round), &|_| 1.0).into_iter();
            places.retain_mut(|(Unserved { query, number, left }, sum)| {
                *sum += findings.next().unwrap_or_default().light;
                let light = *sum / rays_of(round).end as f32;
                let share = *left * readiness(query, light, round, usual_rays);
                lights[*number] += light.truncate() * share;
                *left -= share;
                *left > 0.0
            });
        }
    }
}
