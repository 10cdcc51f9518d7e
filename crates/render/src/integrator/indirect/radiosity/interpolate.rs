//! Interpolates between probes, going from coarse lattices to fine ones and from few rays to many, until a query has
//! all its light.
//!
//! Every choice is a fade, so the light at a point changes smoothly with the point and with the camera.

use super::gather::GatherSums;
use super::hemisphere::Hemisphere;
use super::lattice::{level_below, seed_near, spacing};
use super::rounds::{Request, asked_rays, rays_of};
use super::stencil::{ProbeWeights, Stencil};
use super::{Query, ramp};
use crate::integrator::Wavefront;
use glam::Vec4;
use kinora_base::Rgb;
use kinora_scene::Radiosity;

/// Probes are about this many pixels apart at the least, and finer detail gathers its own light. The choice trades time
/// for sharpness.
const MIN_PIXELS: f64 = 2.6;
/// The most that a surface may turn from one probe to the next, in radians. It was chosen so that a ball under the
/// default `error_bound` shows no facets.
const MAX_TURN: f64 = 0.4;
/// A lattice fades out while its spacing grows to this many times the wanted one. It is a choice: a longer fade hides
/// the change of lattice better, and needs the probes of both more often.
const FADE: f64 = 1.3;
/// Rather than gather its own light, a query takes the finest probes if they are within this many wanted spacings. The
/// choice trades blur for time.
const MAX_STRETCH: f64 = 8.0;
/// A lattice fades in as the weight of its valid probes rises from 0.12 to about 0.29. It is a choice: an earlier ramp
/// trusts fewer probes, and a later one needs finer lattices more often.
const COVERAGE_RAMP: [f32; 2] = [0.12, 6.0];
/// A probe's share of the asked rays for each finest spacing that it covers, and then the least and the greatest share.
/// Giving wide probes more rays removed blotches from large walls.
const RAYS_BY_COVER: [f32; 3] = [0.4, 0.2, 2.5];
/// A low `count` widens the finest spacing by a / (count + b), for these a and b. That keeps such scenes quicker than
/// in POV-Ray.
const LOW_COUNT_BLUR: [f64; 2] = [20.0, 40.0];
/// The wanted spacing's terms in `error_bound` and its square. They are fitted to how much POV-Ray blurs the light.
const BOUND_SHARES: [f64; 2] = [0.5, 0.16];
/// The share of the asked rays that a query takes when it gathers its own light. The choice trades noise for time.
const OWN_RAYS: f32 = 0.35;
/// A fainter reflection is blurred no more than one of this weight. That is a chosen limit of five times the blur.
const MIN_WEIGHT: f32 = 0.04;
/// A surface that is seen at a smaller cosine than this gets no wider spacing. It is a choice that limits the blur.
const MIN_COSINE: f32 = 0.15;

/// A query on its way down the lattices.
#[derive(Clone, Copy)]
struct Search {
    query: usize,
    level: i16,
    /// The wanted spacing, as a share of the distance to the surroundings.
    tolerance: f64,
    /// The least wanted spacing. The greatest is `widest`.
    closest: f64,
    widest: f64,
    /// The finest spacing that is tried, even where coarser lattices miss the surface.
    least: f64,
    /// The share of the query's light that is still to be found.
    left: f32,
}

impl Search {
    /// Returns the share of the remaining light that the current lattice may give, by what its probes have measured.
    fn level_weight(&self, inverse_distance: f32, curvature: f32) -> f32 {
        let size = spacing(self.level);
        let room = (self.tolerance / f64::from(inverse_distance)).min(MAX_TURN / f64::from(curvature));
        let wanted = (room * size).min(self.widest).max(self.closest);
        let wanted = wanted.max(self.least.min(MAX_STRETCH * wanted));
        ((FADE - size / wanted) / (FADE - 1.0)).clamp(0.0, 1.0) as f32
    }

    /// Returns the number of rays for noise of the usual strength. Probes that cover more pixels trace more, since they
    /// are few and their errors show as blotches.
    fn usual_rays(&self, settings: &Radiosity) -> f32 {
        let cover = (spacing(self.level) / self.least) as f32;
        asked_rays(settings) * (RAYS_BY_COVER[0] * cover).clamp(RAYS_BY_COVER[1], RAYS_BY_COVER[2])
    }
}

impl Wavefront<'_> {
    pub(super) fn interpolate(&mut self, settings: &Radiosity, queries: &[Query]) -> Vec<Rgb> {
        let mut lights = vec![Rgb::ZERO; queries.len()];
        let mut searches: Vec<Search> = (0..queries.len()).map(|query| self.search(settings, queries, query)).collect();
        let mut unresolved = Vec::new();
        while !searches.is_empty() && !self.integrator.cancel.is_set() {
            let positions: Vec<_> = searches.iter().map(|search| (&queries[search.query], search.level)).collect();
            let (weights, stencils) = self.weigh_probes(&positions);
            self.blend_level(settings, queries, &mut searches, (&weights, &stencils), &mut lights);
            searches.retain_mut(|search| {
                let is_last = spacing(search.level) <= search.least;
                if search.left > 0.0 && is_last {
                    unresolved.push(*search);
                }
                search.level -= 1;
                search.left > 0.0 && !is_last
            });
        }
        self.gather_own(settings, queries, &unresolved, &mut lights);
        lights
    }

    fn search(&self, settings: &Radiosity, queries: &[Query], query: usize) -> Search {
        let Query { point, cosine, weight, .. } = queries[query];
        let (distance, pixel) = self.integrator.pixel_size.at(point);
        // A faint reflection can be blurred more, and a pixel covers more of a surface that it sees at a slant.
        let blur = 1.0 / f64::from(weight.clamp(MIN_WEIGHT, 1.0).sqrt());
        // With few rays, noise does more harm than blur.
        let pixels = MIN_PIXELS * (1.0 + LOW_COUNT_BLUR[0] / (f64::from(settings.count) + LOW_COUNT_BLUR[1]));
        let least = pixels * pixel * blur / f64::from(cosine.clamp(MIN_COSINE, 1.0).sqrt());
        let least = if least.is_nan() { 1.0 } else { least.clamp(1e-12, 1e12) };
        let bound = f64::from(settings.error_bound.min(2.0));
        let tolerance = bound * (BOUND_SHARES[0] + BOUND_SHARES[1] * bound) * blur;
        let [closest, widest] = [settings.minimum_reuse, settings.maximum_reuse.min(1.0)]
            .map(|reuse| tolerance * f64::from(reuse) * distance);
        let level = level_below(widest.max(closest).max(least).min(1e12) * FADE);
        Search { query, level, tolerance, closest, widest, least, left: 1.0 }
    }

    /// Adds to `lights` what the current lattice of each search can give.
    fn blend_level(
        &mut self,
        settings: &Radiosity,
        queries: &[Query],
        searches: &mut [Search],
        (weights, stencils): (&ProbeWeights, &[Stencil]),
        lights: &mut [Rgb],
    ) {
        let request = |requester: usize| {
            let search = &searches[requester];
            Request { query: search.query, requester, usual_rays: search.usual_rays(settings), left: 0.0 }
        };
        let confidence = |search: usize| ramp(stencils[search].coverage, COVERAGE_RAMP);
        let requests = (0..searches.len()).filter(|&search| confidence(search) > 0.0).map(request).collect();
        self.gather_in_rounds(queries, requests, lights, |wavefront, requests, round| {
            let queried: Vec<_> =
                requests.iter().map(|request| (&queries[request.query], &stencils[request.requester])).collect();
            let estimates = wavefront.estimate(settings, weights, &queried, round);
            // The first rays tell how near the surroundings are, and so how much this lattice may give.
            for (request, estimate) in requests.iter_mut().zip(&estimates).take_while(|_| round == 0) {
                let (search, stencil) = (&mut searches[request.requester], &stencils[request.requester]);
                let weight = search.level_weight(estimate.inverse_distance, stencil.curvature);
                request.left = search.left * weight * confidence(request.requester);
                search.left -= request.left;
            }
            estimates.iter().map(|estimate| estimate.light).collect()
        });
    }

    /// Adds to `lights` the remainder of the searches that no lattice could finish, from gather rays of their own.
    fn gather_own(&mut self, settings: &Radiosity, queries: &[Query], searches: &[Search], lights: &mut [Rgb]) {
        let hemisphere = |search: &Search| {
            let query = &queries[search.query];
            // Rays that are seeded by the point, not the pixel, do not twinkle as the camera moves.
            Hemisphere { seed: seed_near(query.point, search.level), ..Hemisphere::of(query) }
        };
        let usual_rays = OWN_RAYS * asked_rays(settings);
        let request = |(requester, &Search { query, left, .. })| Request { query, requester, usual_rays, left };
        let mut sums = vec![Vec4::ZERO; searches.len()];
        let requests = searches.iter().enumerate().map(request).collect();
        self.gather_in_rounds(queries, requests, lights, |wavefront, requests, round| {
            let hemispheres: Vec<_> = requests.iter().map(|request| hemisphere(&searches[request.requester])).collect();
            let gathered = wavefront.gather(settings, &hemispheres, rays_of(round), &|_| 1.0);
            let mean = |(request, found): (&Request, GatherSums)| {
                sums[request.requester] += found.light;
                sums[request.requester] / rays_of(round).end as f32
            };
            requests.iter().zip(gathered).map(mean).collect()
        });
    }
}
