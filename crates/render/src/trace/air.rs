//! What lies along a ray, between its origin and what it sees: media, rainbows and fog.

use super::batch::{ENDLESS, Path};
use super::groups::slots_where;
use super::spots::ends;
use super::{Seen, Walk, Wide3, rainbow};
use fearless_simd::{f32x16, f64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::lanes::{Lanes, to_mask};
use kinora_base::{BLOCK, Column, Rgb, Rgbs, Triple, Vec3s, grey, vectorized};
use kinora_kernel::select;
use kinora_kernel::shade::{colour, medium};
use kinora_scene::{Fog, FogKind};
use kinora_shape::{Hits, MISS, Rays};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Sight,
    /// Only dimming counts, and what lies between the objects only `through_air`.
    Shadow {
        through_air: bool,
    },
}

/// Rays as far as they got.
pub(super) struct Segments<'a> {
    pub rays: &'a Rays,
    pub paths: &'a [Path],
    /// `None` if no ray hit anything.
    hits: Option<&'a Hits>,
}

/// Turns the colour at the end of each segment into that at its start, by a factor and an added glow.
pub(super) struct Veil {
    pub factors: Rgbs,
    glows: Rgbs,
    /// The factor on transparency.
    clearness: Column<f32>,
}

impl<'a> Segments<'a> {
    pub fn new(rays: &'a Rays, paths: &'a [Path], hits: Option<&'a Hits>) -> Self {
        Self { rays, paths, hits }
    }

    /// The leaf at its end.
    #[inline]
    pub fn leaf(&self, slot: usize) -> Option<u32> {
        self.hits.map(|hits| hits.leaves[slot]).filter(|&leaf| leaf != MISS)
    }

    #[inline]
    pub fn length(&self, slot: usize, purpose: Purpose) -> f64 {
        match self.hits {
            Some(hits) if hits.leaves[slot] != MISS => hits.distances[slot],
            _ if purpose == Purpose::Sight => ENDLESS,
            _ => self.rays.t_max[slot].max(0.0),
        }
    }
}

impl Veil {
    pub fn clear(count: usize) -> Self {
        Self {
            factors: Rgbs::filled(count, Rgb::ONE),
            glows: Rgbs::zeros(count),
            clearness: Column::filled(count, 1.0),
        }
    }

    /// Adds something in front of what each slot has so far, in the order given. No `glows` means black.
    pub fn cover(&mut self, slots: impl Iterator<Item = u32>, factors: &Rgbs, glows: Option<&Rgbs>) {
        let (mut own_factors, mut own_glows) = (self.factors.slices_mut(), self.glows.slices_mut());
        let (clearness, factors, glows) = (&mut self.clearness[..], factors.slices(), glows.map(Rgbs::slices));
        for (index, slot) in slots.map(|slot| slot as usize).enumerate() {
            let (factor, glow) = (factors.get(index), glows.map_or(Rgb::ZERO, |glows| glows.get(index)));
            own_factors.set(slot, own_factors.get(slot) * factor);
            own_glows.set(slot, own_glows.get(slot) * factor + glow);
            clearness[slot] *= grey(factor);
        }
    }

    pub fn draw_over(&self, seen: &mut Seen) {
        let channels = seen.colours.as_mut().zip(self.factors.as_ref(), |colours, factors| (colours, factors));
        for ((colours, factors), glows) in channels.into_array().into_iter().zip(self.glows.as_ref().into_array()) {
            for ((colour, factor), glow) in colours.iter_mut().zip(factors.iter()).zip(glows.iter()) {
                *colour = *colour * factor + glow;
            }
        }
        seen.transparency.iter_mut().zip(self.clearness.iter()).for_each(|(value, clearness)| *value *= clearness);
    }
}

impl Walk<'_> {
    /// `None` where there is nothing in the way of any segment.
    pub(super) fn veil(&mut self, segments: &Segments, purpose: Purpose) -> Option<Veil> {
        let (tracer, count) = (self.tracer, segments.paths.len());
        if !self.rules.atmosphere {
            return None;
        }
        let veil = if tracer.has_interior_media { self.interior_media(segments, purpose) } else { None };
        if !tracer.has_air || purpose == (Purpose::Shadow { through_air: false }) {
            return veil;
        }
        let mut veil = veil.unwrap_or_else(|| Veil::clear(count));
        let air = &tracer.scene.atmosphere;
        let is_open = |path: &Path| self.nests.is_hollow(path.nest);
        let open_lanes = |paths: &[Path]| paths.iter().rfold(0, |lanes, path| lanes << 1 | Lanes::from(is_open(path)));
        let open: Vec<Lanes> = segments.paths.chunks(BLOCK).map(open_lanes).collect();
        if !air.rainbows.is_empty() || !air.media.is_empty() {
            // Up to a surface, the air's media dim a shadow ray even within a solid.
            let is_dimmed = |slot: usize| purpose != Purpose::Sight && segments.leaf(slot).is_some();
            let slots = slots_where(count, |slot| is_open(&segments.paths[slot]) || is_dimmed(slot));
            if purpose == Purpose::Sight && !air.rainbows.is_empty() {
                rainbow::draw(&air.rainbows, segments, &slots, &mut veil);
            }
            self.atmospheric_media(segments, &slots, purpose, &mut veil);
        }
        if !air.fogs.is_empty() {
            let lengths = match segments.hits {
                Some(hits) if purpose == Purpose::Sight => ends(hits, ENDLESS),
                _ => Column::from_fn(count, |slot| segments.length(slot, purpose)),
            };
            let generator = tracer.scene.settings.noise.generator;
            let fogs = air.fogs.iter().filter(|fog| fog.distance.abs() > 1e-10);
            let fogs: Vec<_> = fogs.map(|fog| (fog, fog_noise(fog, segments.rays, &lengths, generator))).collect();
            vectorized!(simd => draw_fogs(simd, &fogs, segments.rays, &lengths, &open, &mut veil));
        }
        Some(veil)
    }
}

fn fog_noise(fog: &Fog, rays: &Rays, lengths: &[f64], generator: u8) -> Option<Column<f32>> {
    let turbulence = fog.turbulence.as_ref()?;
    // Turbulence cannot show in fog that is many times deeper than its distance.
    let slots = slots_where(lengths.len(), |slot| lengths[slot] < 16.0 * fog.distance);
    let middle = |slot: usize| rays.origins.get(slot) + rays.directions.get(slot) * (0.5 * lengths[slot]);
    let points = Vec3s::from_fn(slots.len(), |index| middle(slots[index] as usize) * turbulence.amount);
    let mut noise = Column::zeros(lengths.len());
    noise.scatter(&slots, &turbulence.scalar(generator, &points));
    Some(noise)
}

#[simd]
fn draw_fogs<S: Simd>(
    simd: S,
    fogs: &[(&Fog, Option<Column<f32>>)],
    rays: &Rays,
    lengths: &Column<f64>,
    open: &[Lanes],
    veil: &mut Veil,
) {
    let one = f32x16::splat(simd, 1.0);
    let (clear, black) = (Triple::splat(one), Wide3::broadcast(simd, Rgb::ZERO));
    for (block, &lanes) in open.iter().enumerate().filter(|&(_, &lanes)| lanes != 0) {
        let (mut factor, mut glow) = (clear, black);
        for (fog, noise) in fogs {
            let mut depth = lengths.load_narrowed(simd, block) * (1.0 / fog.distance) as f32;
            if let Some(noise) = noise {
                depth = medium::turbulent_fog_depth(depth, noise.load(simd, block) * fog.turbulence_depth);
            }
            let mut lost = to_mask(simd, 0);
            if fog.kind == FogKind::Ground {
                let first = ground_density(simd, fog, rays, lengths, 2 * block);
                depth *= simd.narrow_f64x8(first, ground_density(simd, fog, rays, lengths, 2 * block + 1));
                lost = depth.is_nan();
            }
            let (own_factor, own_glow) = medium::fog(fog.colour, depth);
            (factor, glow) = select(lost, (black, black), (factor * own_factor, glow + own_glow));
        }
        let (factor, glow) = select(to_mask(simd, lanes), (factor, glow), (clear, black));
        veil.factors.store(block, veil.factors.load(simd, block) * factor);
        veil.glows.store(block, veil.glows.load(simd, block) * factor + glow);
        let clearness = to_mask(simd, lanes).select(colour::grey(factor), one);
        veil.clearness.store(block, veil.clearness.load(simd, block) * clearness);
    }
}

/// The mean along each segment of a density that is 1 below the fog's offset and 1/(1 + y²) above it. It is
/// undefined across the top of a fog that has no altitude.
#[simd]
fn ground_density<S: Simd>(simd: S, fog: &Fog, rays: &Rays, lengths: &Column<f64>, group: usize) -> f64x8<S> {
    let up = Triple::<f64x8<S>>::broadcast(simd, fog.up);
    let start = rays.origins.load(simd, group).dot(up) - fog.offset;
    let rise = rays.directions.load(simd, group).dot(up) * lengths.load(simd, group);
    medium::ground_fog_density(start, rise, fog.altitude)
}
