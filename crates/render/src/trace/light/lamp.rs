//! A light source made ready: its direction, cone and fading at a batch of points.

use super::Receivers;
use super::area::Area;
use fearless_simd::{f32x16, f64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::lanes::{lanes_within, to_lanes};
use kinora_base::{DVec3, Triple, Vec3s, math, vectorized};
use kinora_field::NoiseSettings;
use kinora_kernel::shade::{clamp_to_unit, lights};
use kinora_kernel::{Double, vector};
use kinora_scene::{Light, LightKind, Spotlight, Stage, Volume};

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
    pub(super) fn aim<R: Double>(&self, points: Triple<R>, sources: Triple<R>) -> (Triple<R>, R) {
        if self.has_parallel_rays() {
            let direction = vector::normalize(sources - self.light.point_at);
            (direction, (sources - points).dot(direction))
        } else {
            (vector::normalize(sources - points), vector::length(sources - points))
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
            let (direction, distance) = lamp.aim(points, source);
            rays.directions.store(group, direction);
            rays.t_max.store(group, distance);
            if lamp.edge.is_some() {
                let axis = vector::splat(distance, lamp.axis);
                centrality[half] = match light.kind {
                    LightKind::Spot => -direction.dot(axis),
                    _ => lights::cylinder_centrality(points - source, axis, light.spot.falloff.max(0.0)),
                };
            }
        }
        let mut strength = one;
        if let Some(Edge { start, slope }) = lamp.edge {
            let [first, second] = centrality;
            let rise = clamp_to_unit(simd.narrow_f64x8((first - start) * slope, (second - start) * slope));
            let centrality = simd.narrow_f64x8(first, second);
            if to_lanes(rise.simd_gt(0.0)) == 0 {
                strengths.store(block, f32x16::splat(simd, 0.0));
                continue;
            }
            strength = lights::spot_falloff(centrality, rise, light.spot.tightness as f32);
        }
        if light.fade_power > 0.0 && light.fade_distance.abs() > 1e-10 {
            let distance = rays.t_max.load_narrowed(simd, block);
            strength = lights::fade(strength, distance, light.fade_distance as f32, light.fade_power as f32);
        } else if light.fade_power > 0.0 && light.fades_from_a_point {
            strength = lights::inverse_power(strength, rays.t_max.load_narrowed(simd, block), light.fade_power as f32);
        }
        strengths.store(block, strength);
        reached |= to_lanes(strength.simd_gt(0.0)) & lanes_within(strengths.len(), block);
    }
    reached != 0
}
