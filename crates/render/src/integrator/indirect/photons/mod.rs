//! Caustics. Photons are shot once for a stage. Those about a point then act on it as one light, from their mean
//! direction.

mod emission;
mod map;
mod neighbours;
mod tracing;
mod tree;

use crate::integrator::light::{Brdfs, LightSource};
use crate::integrator::{Config, Integrator, Interactions, Layers, PathState, Wavefront};
use emission::{PhotonBeam, enabled_lobes};
use glam::Vec3;
use kinora_base::{Rgb, Rgbs, Vec3s};
use kinora_scene::{PhotonFlags, caps};
use map::{GRAZING, PhotonMap};
use neighbours::PhotonSum;
use rayon::prelude::*;
use std::borrow::Cow;
use std::f32::consts::PI;

#[derive(Default)]
pub(super) struct PhotonMaps {
    surface: PhotonMap,
    media: PhotonMap,
}

impl Integrator<'_> {
    /// Fills the photon maps, unless the stage already has them.
    pub(in crate::integrator) fn shoot_photons(&self) {
        let Some(settings) = self.scene.settings.photons.as_ref().filter(|_| self.config.indirect) else { return };
        if self.indirect_cache.photons.get().is_some() {
            return;
        }
        let adc_bailout = settings.adc_bailout.unwrap_or(self.config.adc_bailout);
        let max_level = settings.max_trace_level.map(|level| level.clamp(1, caps::TRACE_LEVEL) as u16);
        let config = Config { adc_bailout, max_level: max_level.unwrap_or(self.config.max_level), ..self.config };
        let beams = PhotonBeam::all(self, settings);
        let patches: Vec<_> = beams.iter().flat_map(|beam| beam.patches().map(move |patch| (beam, patch))).collect();
        let deposits: Vec<_> = (patches.par_iter().filter(|_| !self.cancel.is_set()))
            .map(|&(beam, patch)| self.wavefront(config, None).trace_photons(settings, beam, patch))
            .collect();
        let (mut surface, mut media) = (Vec::new(), Vec::new());
        for deposited in deposits {
            surface.extend(deposited.surface);
            media.extend(deposited.media);
        }
        let (surface, media) = (PhotonMap::on_surfaces(surface, settings), PhotonMap::in_media(media, settings));
        self.indirect_cache.photons.get_or_init(|| PhotonMaps { surface, media });
    }

    fn surface_photons(&self) -> Option<&PhotonMap> {
        self.indirect_cache.photons.get().map(|maps| &maps.surface).filter(|map| !map.is_empty())
    }

    fn photon_flags(&self, leaf: u32) -> &PhotonFlags {
        &self.stage.photon_flags[self.stage.attributes_of(leaf).photon_flags as usize]
    }

    fn collects_photons(&self, leaf: u32) -> bool {
        self.photon_flags(leaf).collect != Some(false)
    }

    /// Returns the hits' path states, each marked with whether its surface collects photons.
    pub(in crate::integrator) fn receiving_paths<'a>(&self, interactions: &'a Interactions) -> Cow<'a, [PathState]> {
        if self.surface_photons().is_none() {
            return Cow::Borrowed(&interactions.paths);
        }
        let mark =
            |(&path, &leaf): (&PathState, &u32)| PathState { takes_photons: self.collects_photons(leaf), ..path };
        interactions.paths.iter().zip(interactions.hits.leaves.iter()).map(mark).collect()
    }

    /// Tells whether photons carry all that a light sends through a leaf, so that the leaf's shadow is black.
    pub(in crate::integrator) fn photons_replace_shadow(&self, light: &LightSource, leaf: u32) -> bool {
        let flags = self.photon_flags(leaf);
        flags.target.is_some() && enabled_lobes(&light.settings.photons, flags)[0] && self.surface_photons().is_some()
    }

    /// Returns the direction and the colour of the one light that the photons in media amount to at each point.
    pub(in crate::integrator) fn photons_in_media(&self, points: &Vec3s) -> Option<(Vec3s, Rgbs)> {
        let map = &self.indirect_cache.photons.get().filter(|maps| !maps.media.is_empty())?.media;
        let (mut directions, mut colours) = (Vec3s::zeros(points.len()), Rgbs::zeros(points.len()));
        let mut gatherer = map.gatherer();
        for (index, point) in points.iter().enumerate() {
            let (sum, squared_radius) = gatherer.in_media(point);
            if sum.power != Rgb::ZERO {
                let volume = 4.0 / 3.0 * PI * squared_radius * squared_radius.sqrt();
                directions.set(index, sum.from.normalize_or_zero().as_dvec3());
                colours.set(index, sum.power / volume);
            }
        }
        Some((directions, colours))
    }
}

impl Wavefront<'_> {
    pub(super) fn add_photons(&mut self, layers: &Layers, colours: &mut Rgbs) {
        let (integrator, interactions) = (self.integrator, layers.interactions);
        let (Some(settings), Some(map)) = (&integrator.scene.settings.photons, integrator.surface_photons()) else {
            return;
        };
        let Some(any_light) = integrator.lights.iter().find(|light| !light.is_shadowless()) else { return };
        let (mut gatherer, mut lit) = (map.gatherer(), [Vec::new(), Vec::new()]);
        for hit in (0..interactions.len()).filter(|&hit| integrator.collects_photons(interactions.leaf(hit))) {
            let normal = interactions.normals().get(hit).as_vec3();
            let (sides, squared_radius) = gatherer.on_surface(interactions.points.get(hit), normal, settings);
            for (lit, PhotonSum { power, from }) in lit.iter_mut().zip(sides) {
                // The finish multiplies by the cosine again.
                let seen_area = |from: Vec3| PI * squared_radius * normal.dot(from).abs().max(GRAZING);
                if let Some(from) = from.try_normalize() {
                    lit.push((hit, from, power / seen_area(from)));
                }
            }
        }
        for lit in lit.iter().filter(|lit| !lit.is_empty()) {
            let mut receivers = self.receivers(interactions.points.clone(), &interactions.paths, |_| None);
            for &(hit, from, _) in lit {
                receivers.rays.directions.set(hit, from.as_dvec3());
                receivers.falloffs[hit] = 1.0;
            }
            let mut reflected = Rgbs::zeros(interactions.len());
            Brdfs::new(integrator, &self.config, layers).0.evaluate(any_light, &receivers, 1.0, &mut reflected);
            lit.iter().for_each(|&(hit, _, colour)| colours.set(hit, colours.get(hit) + reflected.get(hit) * colour));
        }
    }
}
