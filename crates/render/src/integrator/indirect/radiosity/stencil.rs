//! The probes around a batch of queries, and the weight that each query gives to each.

use super::Query;
use super::lattice::{each_patch, spacing};
use super::probe::Probe;
use crate::integrator::Wavefront;
use glam::{Vec2, Vec4};
use kinora_scene::Radiosity;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Tap {
    probe: u32,
    weight: f32,
}

pub(super) struct ProbeWeights {
    probes: Vec<Option<Arc<Probe>>>,
    taps: Vec<Tap>,
}

/// One query's range of the taps in [`ProbeWeights`].
pub(super) struct Stencil {
    taps: Range<usize>,
    /// The sum of the taps' weights, which include their probes' validity.
    pub coverage: f32,
    /// How far the surface turns in one spacing, in radians.
    pub curvature: f32,
}

/// The weighted mean of what a query's probes found.
pub(super) struct Estimate {
    /// The colour, and the square of the rays' grey.
    pub light: Vec4,
    /// The mean of 1/distance to the surroundings, in spacings.
    pub inverse_distance: f32,
}

impl Wavefront<'_> {
    /// Finds and weighs the probes around each query, on the lattices of the level that comes with it.
    pub(super) fn weigh_probes(&self, positions: &[(&Query, i16)]) -> (ProbeWeights, Vec<Stencil>) {
        let mut patches = FxHashMap::with_capacity_and_hasher(positions.len() / 4, FxBuildHasher);
        let mut numbers = FxHashMap::with_capacity_and_hasher(positions.len() / 2, FxBuildHasher);
        let (mut nodes, mut taps) = (Vec::new(), Vec::with_capacity(10 * positions.len()));
        let mut ends = Vec::with_capacity(positions.len());
        for &(query, level) in positions {
            each_patch(query, level, |patch, weights| {
                let probes: &[u32; 9] = patches.entry(patch).or_insert_with(|| {
                    patch.nodes().map(|node| {
                        *numbers.entry(node).or_insert_with(|| {
                            nodes.push(node);
                            nodes.len() as u32 - 1
                        })
                    })
                });
                taps.extend(probes.iter().zip(weights).map(|(&probe, weight)| Tap { probe, weight }));
            });
            ends.push(taps.len());
        }
        let probes = self.probes(&nodes);
        let (mut read, mut kept) = (0, 0);
        let stencil = |(&(query, level), end): (&(&Query, i16), usize)| {
            let (first, per_spacing, mut coverage, mut changes) = (kept, spacing(-level), 0.0, Vec2::ZERO);
            for index in std::mem::replace(&mut read, end)..end {
                let Tap { probe, weight } = taps[index];
                let Some(found) = &probes[probe as usize] else { continue };
                let (validity, change) = found.validity(query, per_spacing);
                let is_used = weight * validity > 0.0;
                taps[kept] = Tap { probe, weight: weight * validity };
                kept += usize::from(is_used);
                if is_used {
                    (coverage, changes) = (coverage + weight * validity, changes + change * (weight * validity));
                }
            }
            Stencil { taps: first..kept, coverage, curvature: (changes.x / (changes.y + 1e-6)).sqrt() }
        };
        let stencils = positions.iter().zip(ends).map(stencil).collect();
        (ProbeWeights { probes, taps }, stencils)
    }

    /// Returns what the probes of each stencil have found after the round with this number.
    pub(super) fn estimate(
        &mut self,
        settings: &Radiosity,
        weights: &ProbeWeights,
        stencils: &[(&Query, &Stencil)],
        round: u32,
    ) -> Vec<Estimate> {
        const UNUSED: u32 = u32::MAX;
        let mut ranks = vec![UNUSED; weights.probes.len()];
        for tap in stencils.iter().flat_map(|(_, stencil)| &weights.taps[stencil.taps.clone()]) {
            ranks[tap.probe as usize] = 0;
        }
        let mut used = Vec::new();
        for (rank, probe) in ranks.iter_mut().zip(&weights.probes).filter(|(rank, _)| **rank != UNUSED) {
            *rank = used.len() as u32;
            used.extend(probe.as_deref());
        }
        let lights = self.irradiances(settings, &used, round);
        let estimate = |&(query, stencil): &(&Query, &Stencil)| {
            let (mut light, mut inverse_distance, normal) = (Vec4::ZERO, 0.0, query.shading_normal.as_vec3a());
            for tap in &weights.taps[stencil.taps.clone()] {
                let found = &lights[ranks[tap.probe as usize] as usize];
                light += found.toward(normal) * tap.weight;
                inverse_distance += found.inverse_distance * tap.weight;
            }
            Estimate { light: light / stencil.coverage, inverse_distance: inverse_distance / stencil.coverage }
        };
        stencils.iter().map(estimate).collect()
    }
}
