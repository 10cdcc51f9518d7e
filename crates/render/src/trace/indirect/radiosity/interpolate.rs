//! Blends probes, going from coarse lattices to fine ones and from few rays to many, until a place is served.
//!
//! Every choice is a fade, so the light at a place changes smoothly with the place and with the camera.

use super::Query;
use super::fan::Fan;
use super::gather::Findings;
use super::lattice::{level_below, seed_near, spacing};
use super::poll::{Ballot, Poll};
use super::rounds::{Claim, asked_rays, rays_of};
use crate::trace::Walk;
use glam::Vec4;
use kinora_base::Rgb;
use kinora_scene::Radiosity;

/// Probes are about this many pixels apart at the least. Finer detail gathers its own light.
const FEWEST_PIXELS: f64 = 2.6;
/// In radians. A surface that turns more from one probe to the next would show facets.
const MOST_TURN: f64 = 0.4;
/// A lattice fades out while its spacing grows to this many times the wanted one.
const FADE: f64 = 1.3;
/// Rather than gather its own light, a place takes the finest probes if they are within this many wanted spacings.
const GRACE: f64 = 8.0;

/// A query on its way down the lattices.
#[derive(Clone, Copy)]
struct Search {
    query: usize,
    level: i16,
    /// The wanted spacing, as a share of the distance to the surroundings.
    tolerance: f64,
    /// The range of the wanted spacing.
    closest: f64,
    widest: f64,
    /// Lattices much finer than this are not tried, even where coarser ones miss the surface.
    least: f64,
    /// The share of its light that is still to be found.
    left: f32,
}

impl Search {
    /// The share of what is left that its lattice may give, if the probes there find this closeness.
    fn fitness(&self, closeness: f32, curvature: f32) -> f32 {
        let size = spacing(self.level);
        let room = (self.tolerance / f64::from(closeness)).min(MOST_TURN / f64::from(curvature));
        let wanted = (room * size).min(self.widest).max(self.closest);
        let wanted = wanted.max(self.least.min(GRACE * wanted));
        ((FADE - size / wanted) / (FADE - 1.0)).clamp(0.0, 1.0) as f32
    }

    /// Probes that cover more pixels trace more rays, since they are few and their errors show as blotches.
    fn usual_rays(&self, settings: &Radiosity) -> f32 {
        let cover = (spacing(self.level) / self.least) as f32;
        asked_rays(settings) * (0.4 * cover).clamp(0.2, 2.5)
    }
}

fn confidence(ballot: &Ballot) -> f32 {
    ((ballot.coverage - 0.12) * 6.0).clamp(0.0, 1.0)
}

impl Walk<'_> {
    pub(super) fn interpolate(&mut self, settings: &Radiosity, queries: &[Query]) -> Vec<Rgb> {
        let mut lights = vec![Rgb::ZERO; queries.len()];
        let mut searches: Vec<Search> = (0..queries.len()).map(|query| self.search(settings, queries, query)).collect();
        let mut unserved = Vec::new();
        while !searches.is_empty() && !self.tracer.cancel.is_set() {
            let places: Vec<_> = searches.iter().map(|search| (&queries[search.query], search.level)).collect();
            let (poll, ballots) = self.poll(&places);
            self.serve(settings, queries, &mut searches, (&poll, &ballots), &mut lights);
            searches.retain_mut(|search| {
                let is_last = spacing(search.level) <= search.least;
                if search.left > 0.0 && is_last {
                    unserved.push(*search);
                }
                search.level -= 1;
                search.left > 0.0 && !is_last
            });
        }
        self.gather_own(settings, queries, &unserved, &mut lights);
        lights
    }

    fn search(&self, settings: &Radiosity, queries: &[Query], query: usize) -> Search {
        let Query { point, slant, weight, .. } = queries[query];
        let (distance, pixel) = self.tracer.pixel_size.at(point);
        // A faint reflection can be blurred more, and a pixel covers more of a surface that it sees at a slant.
        let blur = 1.0 / f64::from(weight.clamp(0.04, 1.0).sqrt());
        // With few rays, noise does more harm than blur.
        let pixels = FEWEST_PIXELS * (1.0 + 20.0 / (f64::from(settings.count) + 40.0));
        let least = pixels * pixel * blur / f64::from(slant.clamp(0.15, 1.0).sqrt());
        let least = if least.is_nan() { 1.0 } else { least.clamp(1e-12, 1e12) };
        // These shares of the bound blur the light about as much as POV-Ray does.
        let bound = f64::from(settings.error_bound.min(2.0));
        let tolerance = bound * (0.5 + 0.16 * bound) * blur;
        let [closest, widest] = [settings.minimum_reuse, settings.maximum_reuse.min(1.0)]
            .map(|reuse| tolerance * f64::from(reuse) * distance);
        let level = level_below(widest.max(closest).max(least).min(1e12) * FADE);
        Search { query, level, tolerance, closest, widest, least, left: 1.0 }
    }

    /// Adds to `lights` what the current lattice of each search can give.
    fn serve(
        &mut self,
        settings: &Radiosity,
        queries: &[Query],
        searches: &mut [Search],
        (poll, ballots): (&Poll, &[Ballot]),
        lights: &mut [Rgb],
    ) {
        let claim = |claimant: usize| {
            let search = &searches[claimant];
            Claim { query: search.query, claimant, usual_rays: search.usual_rays(settings), left: 0.0 }
        };
        let claims = (0..searches.len()).filter(|&search| confidence(&ballots[search]) > 0.0).map(claim).collect();
        self.settle_claims(queries, claims, lights, |walk, claims, round| {
            let asking: Vec<_> = claims.iter().map(|claim| (&queries[claim.query], &ballots[claim.claimant])).collect();
            let tallies = walk.tally(settings, poll, &asking, round);
            // The first rays tell how near the surroundings are, and so how much this lattice may give.
            for (claim, tally) in claims.iter_mut().zip(&tallies).take_while(|_| round == 0) {
                let (search, ballot) = (&mut searches[claim.claimant], &ballots[claim.claimant]);
                claim.left = search.left * search.fitness(tally.closeness, ballot.curvature) * confidence(ballot);
                search.left -= claim.left;
            }
            tallies.iter().map(|tally| tally.light).collect()
        });
    }

    /// Adds to `lights` what is left of searches that no probes serve, by rays of their own.
    fn gather_own(&mut self, settings: &Radiosity, queries: &[Query], searches: &[Search], lights: &mut [Rgb]) {
        let fan = |search: &Search| {
            let query = &queries[search.query];
            // Rays that belong to the place, not the pixel, do not twinkle as the camera moves.
            Fan { seed: seed_near(query.point, search.level), ..Fan::of(query) }
        };
        let usual_rays = 0.35 * asked_rays(settings);
        let claim = |(claimant, &Search { query, left, .. })| Claim { query, claimant, usual_rays, left };
        let mut sums = vec![Vec4::ZERO; searches.len()];
        self.settle_claims(queries, searches.iter().enumerate().map(claim).collect(), lights, |walk, claims, round| {
            let fans: Vec<Fan> = claims.iter().map(|claim| fan(&searches[claim.claimant])).collect();
            let findings = walk.gather(settings, &fans, rays_of(round), &|_| 1.0);
            let mean = |(claim, found): (&Claim, Findings)| {
                sums[claim.claimant] += found.light;
                sums[claim.claimant] / rays_of(round).end as f32
            };
            claims.iter().zip(findings).map(mean).collect()
        });
    }
}
