//! A light source, ready to be sampled: its direction, cone and fading at a batch of points.

use super::Receivers;
use super::area::AreaGrid;
use crate::simd::*;
use kinora_base::{DVec3, Triple, Vec3s, math, vectorized};
use kinora_field::NoiseSettings;
use kinora_kernel::Double;
use kinora_kernel::shade::{clamp_to_unit, lights};
use kinora_scene::{Light, LightKind, Spotlight, Stage, Volume};

pub(in crate::integrator) struct LightSource<'a> {
    pub settings: &'a Light,
    pub number: u32,
    /// The unit direction in which the light points.
    pub axis: DVec3,
    pub area: Option<AreaGrid>,
    /// The object that the light is projected through.
    pub(super) projector: Option<Volume>,
    edge: Option<Edge>,
    /// The light sets that the light is in, in rising order.
    light_sets: Vec<u32>,
}

/// How a beam fades towards its rim, as a line in the centrality, which is 1 on the axis.
#[derive(Clone, Copy)]
struct Edge {
    start: f64,
    slope: f64,
}

impl<'a> LightSource<'a> {
    pub fn all(stage: &'a Stage, noise: NoiseSettings) -> Vec<Self> {
        let light = |(number, settings): (usize, &'a Light)| Self {
            settings,
            number: number as u32,
            axis: (settings.point_at - settings.location).normalize_or_zero(),
            area: settings.area.as_ref().map(|area| AreaGrid::new(area, settings.location)),
            projector: settings.projected_through.as_ref().map(|object| Volume::new(object, noise)),
            edge: Edge::new(settings),
            light_sets: Vec::new(),
        };
        let mut lights: Vec<Self> = stage.lights.iter().enumerate().map(light).collect();
        for (set, members) in stage.light_sets.iter().enumerate() {
            members.iter().for_each(|&member| lights[member as usize].light_sets.push(set as u32));
        }
        lights
    }

    pub fn is_shadowless(&self) -> bool {
        self.settings.kind == LightKind::Shadowless
    }

    pub fn lights_media(&self) -> bool {
        self.settings.media_interaction && !self.is_shadowless()
    }

    pub(super) fn is_attenuated(&self) -> bool {
        self.settings.media_attenuation && self.lights_media()
    }

    #[inline(always)]
    pub(super) fn has_parallel_rays(&self) -> bool {
        self.settings.parallel || self.settings.kind == LightKind::Cylinder
    }

    pub(super) fn can_be_blocked(&self) -> bool {
        !self.is_shadowless() || self.projector.is_some()
    }

    /// Fills in the samples' directions, distances and falloffs, and tells whether any point is lit. `sources` take the
    /// place of the light's location.
    pub fn sample(&self, receivers: &mut Receivers, sources: Option<&Vec3s>) -> bool {
        if receivers.excludes(self) {
            receivers.falloffs.fill(0.0);
            return false;
        }
        let lights_any = vectorized!(simd => sample(simd, self, receivers, sources));
        if receivers.partly_excludes(self) {
            let falloffs = receivers.falloffs.iter_mut().zip(&receivers.light_sets);
            let outside = falloffs.filter(|(_, set)| self.light_sets.binary_search(set).is_err());
            outside.for_each(|(falloff, _)| *falloff = 0.0);
        }
        lights_any
    }

    /// Returns the unit directions and the distances from points to points on the light.
    #[inline(always)]
    pub(super) fn direction_and_distance<R: Double>(&self, points: Triple<R>, sources: Triple<R>) -> (Triple<R>, R) {
        if self.has_parallel_rays() {
            let direction = vector::normalize(sources - self.settings.point_at);
            (direction, (sources - points).dot(direction))
        } else {
            (vector::normalize(sources - points), vector::length(sources - points))
        }
    }
}

impl Edge {
    fn new(settings: &Light) -> Option<Self> {
        let Spotlight { radius, falloff, .. } = settings.spot;
        let hard = |start| Self { start, slope: 1e30 };
        match settings.kind {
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
fn sample<S: Simd>(simd: S, light: &LightSource, receivers: &mut Receivers, sources: Option<&Vec3s>) -> bool {
    let (settings, Receivers { rays, falloffs, .. }) = (light.settings, receivers);
    let (location, one) = (Triple::<f64x8<S>>::broadcast(simd, settings.location), f32x16::splat(simd, 1.0));
    let mut lit = 0;
    for block in 0..falloffs.groups() {
        let mut centrality = [f64x8::splat(simd, 1.0); 2];
        for (half, group) in [2 * block, 2 * block + 1].into_iter().enumerate() {
            let points = rays.origins.load(simd, group);
            let source = if let Some(sources) = sources { sources.load(simd, group) } else { location };
            let (direction, distance) = light.direction_and_distance(points, source);
            rays.directions.store(group, direction);
            rays.t_max.store(group, distance);
            if light.edge.is_some() {
                let axis = vector::splat(distance, light.axis);
                centrality[half] = match settings.kind {
                    LightKind::Spot => -direction.dot(axis),
                    _ => lights::cylinder_centrality(points - source, axis, settings.spot.falloff.max(0.0)),
                };
            }
        }
        let mut falloff = one;
        if let Some(Edge { start, slope }) = light.edge {
            let [first, second] = centrality;
            let rise = clamp_to_unit(simd.narrow_f64x8((first - start) * slope, (second - start) * slope));
            let centrality = simd.narrow_f64x8(first, second);
            if to_lanes(rise.simd_gt(0.0)) == 0 {
                falloffs.store(block, f32x16::splat(simd, 0.0));
                continue;
            }
            falloff = lights::spot_falloff(centrality, rise, settings.spot.tightness as f32);
        }
        if settings.fade_power > 0.0 && settings.fade_distance.abs() > 1e-10 {
            let distance = rays.t_max.load_narrowed(simd, block);
            falloff = lights::fade(falloff, distance, settings.fade_distance as f32, settings.fade_power as f32);
        } else if settings.fade_power > 0.0 && settings.fades_from_a_point {
            falloff = lights::inverse_power(falloff, rays.t_max.load_narrowed(simd, block), settings.fade_power as f32);
        }
        falloffs.store(block, falloff);
        lit |= to_lanes(falloff.simd_gt(0.0)) & lanes_within(falloffs.len(), block);
    }
    lit != 0
}
