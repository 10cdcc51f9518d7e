//! The probes around a batch of places, and how much each place heeds each.

use super::Query;
use super::lattice::{each_patch, spacing};
use super::probe::Probe;
use crate::trace::Walk;
use glam::{Vec2, Vec4};
use kinora_scene::Radiosity;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Vote {
    probe: u32,
    weight: f32,
}

pub(super) struct Poll {
    probes: Vec<Option<Arc<Probe>>>,
    votes: Vec<Vote>,
}

/// One place's part of a poll.
pub(super) struct Ballot {
    votes: Range<usize>,
    /// The sum of the weights of the probes that are trusted.
    pub coverage: f32,
    /// How far the surface turns in one spacing, in radians.
    pub curvature: f32,
}

/// The weighted mean of what a place's probes found.
pub(super) struct Tally {
    /// The colour, and the square of the rays' grey.
    pub light: Vec4,
    /// The mean of 1/distance to the surroundings, in spacings.
    pub closeness: f32,
}

impl Walk<'_> {
    /// Finds the probes around each place, on the lattices of the level that comes with it.
    pub(super) fn poll(&self, places: &[(&Query, i16)]) -> (Poll, Vec<Ballot>) {
        let mut patches = FxHashMap::with_capacity_and_hasher(places.len() / 4, FxBuildHasher);
        let mut numbers = FxHashMap::with_capacity_and_hasher(places.len() / 2, FxBuildHasher);
        let (mut nodes, mut votes) = (Vec::new(), Vec::with_capacity(10 * places.len()));
        let mut ends = Vec::with_capacity(places.len());
        for &(query, level) in places {
            each_patch(query, level, |patch, weights| {
                let probes: &[u32; 9] = patches.entry(patch).or_insert_with(|| {
                    patch.nodes().map(|node| {
                        *numbers.entry(node).or_insert_with(|| {
                            nodes.push(node);
                            nodes.len() as u32 - 1
                        })
                    })
                });
                votes.extend(probes.iter().zip(weights).map(|(&probe, weight)| Vote { probe, weight }));
            });
            ends.push(votes.len());
        }
        let probes = self.probes(&nodes);
        let (mut read, mut kept) = (0, 0);
        let ballot = |(&(query, level), end): (&(&Query, i16), usize)| {
            let (first, per_spacing, mut coverage, mut ways) = (kept, spacing(-level), 0.0, Vec2::ZERO);
            for index in std::mem::replace(&mut read, end)..end {
                let Vote { probe, weight } = votes[index];
                let (trust, way) =
                    probes[probe as usize].as_ref().map_or((0.0, Vec2::ZERO), |probe| probe.trust(query, per_spacing));
                let is_heeded = weight * trust > 0.0;
                votes[kept] = Vote { probe, weight: weight * trust };
                kept += usize::from(is_heeded);
                if is_heeded {
                    (coverage, ways) = (coverage + weight * trust, ways + way * (weight * trust));
                }
            }
            Ballot { votes: first..kept, coverage, curvature: (ways.x / (ways.y + 1e-6)).sqrt() }
        };
        let ballots = places.iter().zip(ends).map(ballot).collect();
        (Poll { probes, votes }, ballots)
    }

    /// What the probes of each ballot have found after the round with this number.
    pub(super) fn tally(
        &mut self,
        settings: &Radiosity,
        poll: &Poll,
        ballots: &[(&Query, &Ballot)],
        round: u32,
    ) -> Vec<Tally> {
        const UNUSED: u32 = u32::MAX;
        let mut ranks = vec![UNUSED; poll.probes.len()];
        for vote in ballots.iter().flat_map(|(_, ballot)| &poll.votes[ballot.votes.clone()]) {
            ranks[vote.probe as usize] = 0;
        }
        let mut used = Vec::new();
        for (rank, probe) in ranks.iter_mut().zip(&poll.probes).filter(|(rank, _)| **rank != UNUSED) {
            *rank = used.len() as u32;
            used.extend(probe.as_deref());
        }
        let lights = self.light_probes(settings, &used, round);
        let tally = |&(query, ballot): &(&Query, &Ballot)| {
            let (mut light, mut closeness, normal) = (Vec4::ZERO, 0.0, query.tilted.as_vec3a());
            for vote in &poll.votes[ballot.votes.clone()] {
                let found = &lights[ranks[vote.probe as usize] as usize];
                light += found.toward(normal) * vote.weight;
                closeness += found.closeness * vote.weight;
            }
            Tally { light: light / ballot.coverage, closeness: closeness / ballot.coverage }
        };
        ballots.iter().map(tally).collect()
    }
}
