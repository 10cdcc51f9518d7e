//! How many rays are enough: rounds that each double them, for as long as their noise would show.

use super::{Query, ramp};
use crate::integrator::Wavefront;
use glam::Vec4;
use kinora_base::{Rgb, grey};
use kinora_scene::{Radiosity, caps};
use std::ops::Range;

/// The rays of the first round, which fill one packet.
const FIRST_RAYS: u32 = 16;
const LAST_ROUND: u32 = (caps::RADIOSITY_RAYS / FIRST_RAYS).ilog2();
/// How plainly the difference between two rays shows, where the usual number of them is needed. This and the numbers
/// below are choices that trade noise for time.
const USUAL_NOISE: f32 = 0.2;
/// The rays that are added to a scene's `count`, since the lowest counts are too few to be of use.
const EXTRA_RAYS: f32 = 22.0;
/// The squared deviation of the one bright ray that every estimate is supposed to have missed.
const UNSEEN_VARIANCE: f32 = 0.25;
/// The least and the greatest factor by which noise changes the usual number of rays.
const RAY_FACTORS: [f32; 2] = [0.25, 2.0];
/// A round's light fades in from 65% to 85% of the wanted rays, so that no step shows where a further round starts.
const CONVERGENCE_RAMP: [f32; 2] = [0.65, 5.0];
/// This is added to the brightness, so that noise in the dark does not ask for rays without end.
const DARK: f32 = 0.01;

/// A share of a query's light, on its way through the rounds.
pub(super) struct Request {
    pub query: usize,
    /// The index of the search that made the request.
    pub requester: usize,
    /// How many rays the request should have where their noise is of the usual strength.
    pub usual_rays: f32,
    pub left: f32,
}

/// Returns the scene's `count`, and a few more, since the lowest counts are too few to be of use.
pub(super) fn asked_rays(settings: &Radiosity) -> f32 {
    settings.count as f32 + EXTRA_RAYS
}

/// Returns the numbers of the rays of a round. Its end is how many there are by then.
pub(super) fn rays_of(round: u32) -> Range<u32> {
    let end = FIRST_RAYS << round;
    if round == 0 { 0..end } else { end / 2..end }
}

/// Returns the share of a query's remaining light that may be taken after a round. `light` is the rays' mean colour and
/// squared grey.
fn convergence(query: &Query, light: Vec4, round: u32, usual_rays: f32) -> f32 {
    let (mean, rays) = (grey(light.truncate()), rays_of(round).end as f32);
    // Rays that have all missed a small bright opening agree well, so one such ray is always supposed.
    let spread = ((light.w - mean * mean).max(0.0) + UNSEEN_VARIANCE / rays).sqrt();
    // The eye sees about the square root of brightness, so other light hides noise.
    let brightness = (query.direct + query.albedo * mean).abs() + DARK;
    let noise = query.weight * query.albedo * spread / brightness.sqrt() / USUAL_NOISE;
    let wanted = usual_rays * (noise * noise.sqrt()).max(RAY_FACTORS[0] * query.weight).min(RAY_FACTORS[1]);
    if round < LAST_ROUND && wanted > 0.0 { ramp(rays / wanted, CONVERGENCE_RAMP) } else { 1.0 }
}

impl Wavefront<'_> {
    /// Adds the requests' light to `lights`, round by round. `estimate` gives the mean that each request's rays have
    /// found by a round.
    pub(super) fn gather_in_rounds(
        &mut self,
        queries: &[Query],
        mut requests: Vec<Request>,
        lights: &mut [Rgb],
        mut estimate: impl FnMut(&mut Self, &mut [Request], u32) -> Vec<Vec4>,
    ) {
        for round in 0..=LAST_ROUND {
            if requests.is_empty() || self.integrator.cancel.is_set() {
                break;
            }
            let found = estimate(self, &mut requests, round);
            for (request, light) in requests.iter_mut().zip(found) {
                let share = request.left * convergence(&queries[request.query], light, round, request.usual_rays);
                lights[request.query] += light.truncate() * share;
                request.left -= share;
            }
            requests.retain(|request| request.left > 0.0);
        }
    }
}
