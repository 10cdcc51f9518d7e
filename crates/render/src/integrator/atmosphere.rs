//! What lies along a ray, between its origin and what it sees: media, rainbows and fog.

use super::groups::slots_where;
use super::interactions::distances_or;
use super::{MAX_DISTANCE, PathState, Radiance, Wavefront, rainbow};
use crate::simd::*;
use kinora_base::{BLOCK, Column, Rgb, Rgbs, Triple, Vec3s, grey, vectorized};
use kinora_kernel::shade::{colour, medium};
use kinora_scene::{Fog, FogKind};
use kinora_shape::{Hits, MISS, Rays};

/// Turbulence cannot show in fog that is this many times deeper than its distance, since its effect falls as e⁻¹⁶.
const OPAQUE_DEPTH: f64 = 16.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Transport {
    Radiance,
    /// A shadow ray, for which only transmittance counts. Fog and the scene's own media dim it only if `atmosphere` is
    /// set.
    Shadow {
        atmosphere: bool,
    },
}

/// Rays from their origins to their first hits.
pub(super) struct Segments<'a> {
    pub rays: &'a Rays,
    pub paths: &'a [PathState],
    /// The rays' hits, or `None` if no ray hit anything.
    pub hits: Option<&'a Hits>,
    pub transport: Transport,
}

/// What media, rainbows and fog do to each segment. The radiance at its start is that at its end times the
/// transmittance, plus what is emitted on the way.
pub(super) struct Attenuation {
    pub transmittances: Rgbs,
    emitted: Rgbs,
    /// The factor on each ray's transparency.
    transparency: Column<f32>,
}

impl Segments<'_> {
    /// Tells whether the rays carry radiance, and so are no shadow rays.
    #[inline]
    pub fn carry_radiance(&self) -> bool {
        self.transport == Transport::Radiance
    }

    /// Returns the leaf that a segment ends on, if it hit one.
    #[inline]
    pub fn leaf(&self, slot: usize) -> Option<u32> {
        self.hits.map(|hits| hits.leaves[slot]).filter(|&leaf| leaf != MISS)
    }

    #[inline]
    pub fn length(&self, slot: usize) -> f64 {
        match self.hits {
            Some(hits) if hits.leaves[slot] != MISS => hits.distances[slot],
            _ if self.carry_radiance() => MAX_DISTANCE,
            _ => self.rays.t_max[slot].max(0.0),
        }
    }
}

impl Attenuation {
    pub fn clear(count: usize) -> Self {
        let (transmittances, transparency) = (Rgbs::filled(count, Rgb::ONE), Column::filled(count, 1.0));
        Self { transmittances, emitted: Rgbs::zeros(count), transparency }
    }

    /// Puts a medium in front of what each slot has so far, in the order given. Without `emitted` the medium adds no
    /// light.
    pub fn add_in_front(&mut self, slots: impl Iterator<Item = u32>, transmittances: &Rgbs, emitted: Option<&Rgbs>) {
        let (mut own_transmittances, mut own_emitted) = (self.transmittances.slices_mut(), self.emitted.slices_mut());
        let (transmittances, emitted) = (transmittances.slices(), emitted.map(Rgbs::slices));
        let transparency = &mut self.transparency[..];
        for (index, slot) in slots.map(|slot| slot as usize).enumerate() {
            let (transmittance, emitted) = (transmittances.get(index), emitted.map_or(Rgb::ZERO, |all| all.get(index)));
            own_transmittances.set(slot, own_transmittances.get(slot) * transmittance);
            own_emitted.set(slot, own_emitted.get(slot) * transmittance + emitted);
            transparency[slot] *= grey(transmittance);
        }
    }

    /// Turns the radiance at the segments' ends into that at their starts.
    pub fn apply(&self, Radiance { colours, transparency, .. }: &mut Radiance) {
        vectorized!(simd => for block in 0..colours.groups() {
            let transmitted = colours.load(simd, block) * self.transmittances.load(simd, block);
            colours.store(block, transmitted + self.emitted.load(simd, block));
            transparency.store(block, transparency.load(simd, block) * self.transparency.load(simd, block));
        });
    }
}

impl Wavefront<'_> {
    /// Returns the attenuation along some segments, or `None` if there is nothing in the way of any.
    pub fn attenuation(&mut self, segments: &Segments) -> Option<Attenuation> {
        let (integrator, count) = (self.integrator, segments.paths.len());
        if !self.config.atmosphere {
            return None;
        }
        let attenuation = if integrator.has_interior_media { self.interior_media(segments) } else { None };
        if !integrator.has_atmosphere || segments.transport == (Transport::Shadow { atmosphere: false }) {
            return attenuation;
        }
        let mut attenuation = attenuation.unwrap_or_else(|| Attenuation::clear(count));
        let atmosphere = &integrator.scene.atmosphere;
        let is_hollow = |path: &PathState| self.medium_stacks.is_hollow(path.medium_stack);
        let hollow_lanes = |paths: &[_]| paths.iter().rfold(0, |lanes, path| lanes << 1 | Lanes::from(is_hollow(path)));
        let hollow: Vec<Lanes> = segments.paths.chunks(BLOCK).map(hollow_lanes).collect();
        if !atmosphere.rainbows.is_empty() || !atmosphere.media.is_empty() {
            // Up to a surface, the atmosphere's media dim a shadow ray even within a solid.
            let is_attenuated = |slot: usize| !segments.carry_radiance() && segments.leaf(slot).is_some();
            let slots = slots_where(count, |slot| is_hollow(&segments.paths[slot]) || is_attenuated(slot));
            if segments.carry_radiance() && !atmosphere.rainbows.is_empty() {
                rainbow::add(&atmosphere.rainbows, segments, &slots, &mut attenuation);
            }
            self.atmospheric_media(segments, &slots, &mut attenuation);
        }
        if !atmosphere.fogs.is_empty() {
            let lengths = match segments.hits {
                Some(hits) if segments.carry_radiance() => distances_or(hits, MAX_DISTANCE),
                _ => Column::from_fn(count, |slot| segments.length(slot)),
            };
            let generator = integrator.scene.settings.noise.generator;
            let fogs = atmosphere.fogs.iter().filter(|fog| fog.distance.abs() > 1e-10);
            let fogs: Vec<_> = fogs.map(|fog| (fog, fog_noise(fog, segments.rays, &lengths, generator))).collect();
            vectorized!(simd => add_fogs(simd, &fogs, segments.rays, &lengths, &hollow, &mut attenuation));
        }
        Some(attenuation)
    }
}

fn fog_noise(fog: &Fog, rays: &Rays, lengths: &[f64], generator: u8) -> Option<Column<f32>> {
    let turbulence = fog.turbulence.as_ref()?;
    let slots = slots_where(lengths.len(), |slot| lengths[slot] < OPAQUE_DEPTH * fog.distance);
    let middle = |slot: usize| rays.origins.get(slot) + rays.directions.get(slot) * (0.5 * lengths[slot]);
    let points = Vec3s::from_fn(slots.len(), |index| middle(slots[index] as usize) * turbulence.amount);
    let mut noise = Column::zeros(lengths.len());
    noise.scatter(&slots, &turbulence.scalar(generator, &points));
    Some(noise)
}

#[simd]
fn add_fogs<S: Simd>(
    simd: S,
    fogs: &[(&Fog, Option<Column<f32>>)],
    rays: &Rays,
    lengths: &Column<f64>,
    hollow: &[Lanes],
    attenuation: &mut Attenuation,
) {
    let (clear, black) = (Wide3::broadcast(simd, Rgb::ONE), Wide3::broadcast(simd, Rgb::ZERO));
    for (block, &lanes) in hollow.iter().enumerate().filter(|&(_, &lanes)| lanes != 0) {
        let (mut transmittance, mut emitted) = (clear, black);
        for (fog, noise) in fogs {
            let mut depth = lengths.load_narrowed(simd, block) * (1.0 / fog.distance) as f32;
            if let Some(noise) = noise {
                depth = medium::turbulent_fog_depth(depth, noise.load(simd, block) * fog.turbulence_depth);
            }
            let mut undefined = to_mask(simd, 0);
            if fog.kind == FogKind::Ground {
                let first = ground_density(simd, fog, rays, lengths, 2 * block);
                depth *= simd.narrow_f64x8(first, ground_density(simd, fog, rays, lengths, 2 * block + 1));
                undefined = depth.is_nan();
            }
            let (factor, added) = medium::fog(fog.colour, depth);
            (transmittance, emitted) = select(undefined, (black, black), (transmittance * factor, emitted + added));
        }
        let (transmittance, emitted) = select(to_mask(simd, lanes), (transmittance, emitted), (clear, black));
        attenuation.transmittances.store(block, attenuation.transmittances.load(simd, block) * transmittance);
        attenuation.emitted.store(block, attenuation.emitted.load(simd, block) * transmittance + emitted);
        let transparency = to_mask(simd, lanes).select(colour::grey(transmittance), clear.x);
        attenuation.transparency.store(block, attenuation.transparency.load(simd, block) * transparency);
    }
}

/// Returns the mean density of a ground fog along a group of eight segments.
#[simd]
fn ground_density<S: Simd>(simd: S, fog: &Fog, rays: &Rays, lengths: &Column<f64>, group: usize) -> f64x8<S> {
    let up = Triple::<f64x8<S>>::broadcast(simd, fog.up);
    let start = rays.origins.load(simd, group).dot(up) - fog.offset;
    let rise = rays.directions.load(simd, group).dot(up) * lengths.load(simd, group);
    medium::ground_fog_density(start, rise, fog.altitude)
}
