//! Caustics. Photons are shot once for a stage; those about a point then light it as one lamp, from their mean direction.

mod aim;
mod flight;
mod map;

use crate::trace::batch::Path;
use crate::trace::light::{Lamp, Responder};
use crate::trace::rules::Rules;
use crate::trace::sheets::Sheets;
use crate::trace::spots::Spots;
use crate::trace::{Tracer, Walk};
use aim::{Volley, ways};
use glam::Vec3;
use kinora_base::{Rgb, Rgbs, Vec3s, grey};
use kinora_scene::caps;
use map::{Neighbours, PhotonMap};
use rayon::prelude::*;
use std::borrow::Cow;
use std::f32::consts::PI;

#[derive(Default)]
pub(super) struct PhotonMaps {
    surface: PhotonMap,
    media: PhotonMap,
}

/// Photons taken together.
#[derive(Clone, Copy, Default)]
struct Bundle {
    power: Rgb,
    /// The sum of their directions, weighted by brightness.
    from: Vec3,
}

impl Bundle {
    fn add(&mut self, power: Rgb, from: Vec3) {
        self.power += power;
        self.from += from * grey(power.abs());
    }
}

impl Tracer<'_> {
    /// Does nothing if the stage already has its photons.
    pub(in crate::trace) fn shoot_photons(&self) {
        let Some(settings) = self.scene.settings.photons.as_ref().filter(|_| self.rules.indirect) else { return };
        if self.lighting.photons.get().is_some() {
            return;
        }
        let rules = Rules {
            adc_bailout: settings.adc_bailout.unwrap_or(self.rules.adc_bailout),
            max_level: settings
                .max_trace_level
                .map_or(self.rules.max_level, |level| level.clamp(1, caps::TRACE_LEVEL) as u16),
            ..self.rules
        };
        let volleys = Volley::all(self, settings);
        let patches: Vec<_> =
            volleys.iter().flat_map(|volley| volley.patches().map(move |patch| (volley, patch))).collect();
        let landings: Vec<_> = (patches.par_iter().filter(|_| !self.cancel.is_set()))
            .map(|&(volley, patch)| self.walk(rules, None).shoot(settings, volley, patch))
            .collect();
        let (mut surface, mut media) = (Vec::new(), Vec::new());
        for landed in landings {
            surface.extend(landed.surface);
            media.extend(landed.media);
        }
        let (surface, media) = (PhotonMap::on_surfaces(surface, settings), PhotonMap::in_media(media, settings));
        self.lighting.photons.get_or_init(|| PhotonMaps { surface, media });
    }

    fn surface_photons(&self) -> Option<&PhotonMap> {
        self.lighting.photons.get().map(|maps| &maps.surface).filter(|map| !map.is_empty())
    }

    fn collects_photons(&self, leaf: u32) -> bool {
        self.stage.photon_flags[self.stage.attributes_of(leaf).photon_flags as usize].collect != Some(false)
    }

    /// The spots' paths, as their shadow rays need them.
    pub(in crate::trace) fn receiving_paths<'a>(&self, spots: &'a Spots) -> Cow<'a, [Path]> {
        if self.surface_photons().is_none() {
            return Cow::Borrowed(&spots.paths);
        }
        let mark = |(&path, &leaf): (&Path, &u32)| Path { takes_photons: self.collects_photons(leaf), ..path };
        spots.paths.iter().zip(spots.hits.leaves.iter()).map(mark).collect()
    }

    /// Whether photons stand for all of a lamp's light through a leaf, so that its shadow is black.
    pub(in crate::trace) fn photons_replace_shadow(&self, lamp: &Lamp, leaf: u32) -> bool {
        let flags = &self.stage.photon_flags[self.stage.attributes_of(leaf).photon_flags as usize];
        flags.target.is_some() && ways(&lamp.light.photons, flags)[0] && self.surface_photons().is_some()
    }

    /// The direction to, and the colour of, the lamp that the photons in media amount to at each point.
    pub(in crate::trace) fn photons_in_media(&self, points: &Vec3s) -> Option<(Vec3s, Rgbs)> {
        let map = &self.lighting.photons.get().filter(|maps| !maps.media.is_empty())?.media;
        let (mut directions, mut colours) = (Vec3s::zeros(points.len()), Rgbs::zeros(points.len()));
        let mut neighbours = Neighbours::default();
        for (index, point) in points.iter().enumerate() {
            let mut bundle = Bundle::default();
            map.near(point, &mut neighbours).for_each(|(_, photon)| bundle.add(photon.power, photon.from));
            if bundle.power != Rgb::ZERO {
                let volume = 4.0 / 3.0 * PI * neighbours.squared_radius * neighbours.squared_radius.sqrt();
                directions.set(index, bundle.from.normalize_or_zero().as_dvec3());
                colours.set(index, bundle.power / volume);
            }
        }
        Some((directions, colours))
    }
}

impl Walk<'_> {
    pub(super) fn add_photons(&mut self, spots: &Spots, sheets: &Sheets, colours: &mut Rgbs) {
        let tracer = self.tracer;
        let (Some(settings), Some(map), Some(any_lamp)) = (
            &tracer.scene.settings.photons,
            tracer.surface_photons(),
            tracer.lamps.iter().find(|lamp| !lamp.is_shadowless()),
        ) else {
            return;
        };
        let (mut neighbours, mut lit) = (Neighbours::default(), [Vec::new(), Vec::new()]);
        for spot in (0..spots.len()).filter(|&spot| tracer.collects_photons(spots.leaf(spot))) {
            let (normal, mut sides) = (spots.normals().get(spot).as_vec3(), [Bundle::default(); 2]);
            for (_, photon) in map.near_on_surface(spots.points.get(spot), settings, &mut neighbours) {
                let cosine = normal.dot(photon.from);
                sides[usize::from(cosine < 0.0)].add(photon.power * (cosine.abs() * 10.0).min(1.0), photon.from);
            }
            for (lit, Bundle { power, from }) in lit.iter_mut().zip(sides) {
                // The finish multiplies by the cosine again.
                let seen_area = |from: Vec3| PI * neighbours.squared_radius * normal.dot(from).abs().max(0.1);
                if let Some(from) = from.try_normalize() {
                    lit.push((spot, from, power / seen_area(from)));
                }
            }
        }
        for lit in lit.iter().filter(|lit| !lit.is_empty()) {
            let mut receivers = self.receivers(spots.points.clone(), &spots.paths, |_| None);
            for &(spot, from, _) in lit {
                receivers.rays.directions.set(spot, from.as_dvec3());
                receivers.strengths[spot] = 1.0;
            }
            let mut response = Rgbs::zeros(spots.len());
            Responder::new(tracer, &self.rules, spots, sheets).0.add_response(any_lamp, &receivers, 1.0, &mut response);
            lit.iter()
                .for_each(|&(spot, _, colour)| colours.set(spot, colours.get(spot) + response.get(spot) * colour));
        }
    }
}
