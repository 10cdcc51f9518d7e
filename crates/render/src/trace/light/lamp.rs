//! A light source made ready: its direction, cone and fading at a batch of points.

use super::Receivers;
use super::area::Area;
use crate::trace::lanes::{bits, narrow, normalise, or_zero, power};
use fearless_simd::{f32x16, f64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{DVec3, Triple, Vec3s, math, vectorized};
use kinora_field::NoiseSettings;
use kinora_scene::{Light, LightKind, Spotlight, Stage, Volume};
use kinora_shape::lanes_within;

pub(in crate::trace) struct Lamp<'a> {
    pub light: &'a Light,
    pub number: u32,
    /// Of unit length, from the light to where it points.
    pub axis: DVec3,
    pub area: Option<Area>,
    /// The object that it is projected through.
    pub(super) window: Option<Volume>,
    edge: Option<Edge>,
    /// The light sets that it is in, rising.
    light_sets: Vec<u32>,
}

/// How a beam fades towards its rim, in terms of a measure that is 1 on the axis.
#[derive(Clone, Copy)]
struct Edge {
    start: f64,
    slope: f64,
}

impl<'a> Lamp<'a> {
    pub fn all(stage: &'a Stage, noise: NoiseSettings) -> Vec<Self> {
        let lamp = |(number, light): (usize, &'a Light)| Self {
            light,
            number: number as u32,
            axis: (light.point_at - light.location).normalize_or_zero(),
            area: light.area.as_ref().map(|area| Area::new(area, light.location)),
            window: light.projected_through.as_ref().map(|object| Volume::new(object, noise)),
            edge: Edge::new(light),
            light_sets: Vec::new(),
        };
        let mut lamps: Vec<Self> = stage.lights.iter().enumerate().map(lamp).collect();
        for (set, members) in stage.light_sets.iter().enumerate() {
            members.iter().for_each(|&member| lamps[member as usize].light_sets.push(set as u32));
        }
        lamps
    }

    pub fn is_shadowless(&self) -> bool {
        self.light.kind == LightKind::Shadowless
    }

    pub fn lights_media(&self) -> bool {
        self.light.media_interaction && !self.is_shadowless()
    }

    pub(super) fn is_dimmed_by_air(&self) -> bool {
        self.light.media_attenuation && self.lights_media()
    }

    #[inline(always)]
    pub(super) fn has_parallel_rays(&self) -> bool {
        self.light.parallel || self.light.kind == LightKind::Cylinder
    }

    pub(super) fn can_be_blocked(&self) -> bool {
        !self.is_shadowless() || self.window.is_some()
    }

    /// Fills in the receivers' directions, distances and strengths, and returns whether any is reached. `sources`
    /// take the place of the light's location.
    pub fn reach(&self, receivers: &mut Receivers, sources: Option<&Vec3s>) -> bool {
        if receivers.shut_out(self) {
            receivers.strengths.fill(0.0);
            return false;
        }
        let reaches_any = vectorized!(simd => reach(simd, self, receivers, sources));
        if receivers.partly_shut_out(self) {
            let strengths = receivers.strengths.iter_mut().zip(&receivers.light_sets);
            let outside = strengths.filter(|(_, set)| self.light_sets.binary_search(set).is_err());
            outside.for_each(|(strength, _)| *strength = 0.0);
        }
        reaches_any
    }

    /// The unit directions and the distances from points to places on the light.
    #[inline(always)]
    pub(super) fn aim<S: Simd>(
        &self,
        simd: S,
        points: Triple<f64x8<S>>,
        sources: Triple<f64x8<S>>,
    ) -> (Triple<f64x8<S>>, f64x8<S>) {
        if self.has_parallel_rays() {
            let (direction, _) = normalise(simd, sources - Triple::<f64x8<S>>::broadcast(simd, self.light.point_at));
            (direction, (sources - points).dot(direction))
        } else {
            normalise(simd, sources - points)
        }
    }
}

impl Edge {
    fn new(light: &Light) -> Option<Self> {
        let Spotlight { radius, falloff, .. } = light.spot;
        let hard = |start| Self { start, slope: 1e30 };
        match light.kind {
            LightKind::Point | LightKind::Shadowless => None,
            LightKind::Spot => Some(match [radius, falloff].map(|angle| math::cos(angle.to_radians())) {
                [..=0.0, _] => hard(0.0),
                [inner, outer] if inner <= outer => hard(inner),
                [inner, outer] => Self { start: outer, slope: 1.0 / (inner - outer) },
            }),
            LightKind::Cylinder if 0.0 < radius && radius < falloff => {
                Some(Self { start: 0.0, slope: falloff / (falloff - radius) })
            }
            LightKind::Cylinder => Some(hard(0.0)),
        }
    }
}

#[simd]
fn reach<S: Simd>(simd: S, lamp: &Lamp, receivers: &mut Receivers, sources: Option<&Vec3s>) -> bool {
    let (light, Receivers { rays, strengths, .. }) = (lamp.light, receivers);
    let (location, one) = (Triple::<f64x8<S>>::broadcast(simd, light.location), f32x16::splat(simd, 1.0));
    let mut reached = 0;
    for block in 0..strengths.groups() {
        let mut centrality = [f64x8::splat(simd, 1.0); 2];
        for (half, group) in [2 * block, 2 * block + 1].into_iter().enumerate() {
            let points = rays.origins.load(simd, group);
            let source = if let Some(sources) = sources { sources.load(simd, group) } else { location };
            let (direction, distance) = lamp.aim(simd, points, source);
            rays.directions.store(group, direction);
            rays.t_max.store(group, distance);
            if lamp.edge.is_some() {
                centrality[half] = centrality_in_beam(simd, lamp, points - source, direction);
            }
        }
        let mut strength = one;
        if let Some(Edge { start, slope }) = lamp.edge {
            let [first, second] = centrality;
            let rise = simd.narrow_f64x8((first - start) * slope, (second - start) * slope);
            let rise = rise.max_precise(0.0).min_precise(1.0);
            let centrality = simd.narrow_f64x8(first, second);
            if bits(rise.simd_gt(0.0)) == 0 {
                strengths.store(block, f32x16::splat(simd, 0.0));
                continue;
            }
            let tightened = power(simd, centrality, light.spot.tightness as f32);
            strength = or_zero(simd, centrality.simd_gt(0.0), tightened * rise * rise * (rise * -2.0 + 3.0));
        }
        if light.fade_power > 0.0 && light.fade_distance.abs() > 1e-10 {
            let distance = (narrow(simd, &rays.t_max, block) / light.fade_distance as f32).abs();
            strength = strength * 2.0 / (one + power(simd, distance, light.fade_power as f32));
        } else if light.fade_power > 0.0 && light.fades_from_a_point {
            strength /= power(simd, narrow(simd, &rays.t_max, block).abs().max(1e-6), light.fade_power as f32);
        }
        strengths.store(block, strength);
        reached |= bits(strength.simd_gt(0.0)) & lanes_within(strengths.len(), block);
    }
    reached != 0
}

/// 1 on the axis. It falls to 0 at the rim of a cylinder, and at right angles to a spotlight.
#[inline(always)]
fn centrality_in_beam<S: Simd>(simd: S, lamp: &Lamp, offset: Triple<f64x8<S>>, to_light: Triple<f64x8<S>>) -> f64x8<S> {
    let axis = Triple::<f64x8<S>>::broadcast(simd, lamp.axis);
    if lamp.light.kind == LightKind::Spot {
        return -to_light.dot(axis);
    }
    let along = offset.dot(axis);
    let aside = offset - axis.scaled(along);
    let centrality = f64x8::splat(simd, 1.0) - aside.dot(aside).sqrt() / lamp.light.spot.falloff.max(0.0);
    along.simd_gt(0.0).select(centrality, f64x8::splat(simd, 0.0))
}
