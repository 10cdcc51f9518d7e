//! Which light shoots at which target, and along which rays.

use crate::integrator::{Integrator, LightSource};
use crate::sampling::random_point;
use crate::{Cap, Rect};
use kinora_base::{DVec2, DVec3, random};
use kinora_scene::{LightKind, PhotonFlags, Photons, caps};

/// How many stored photons a ray is taken to make when its target both reflects and refracts it: first if the target
/// collects none, and then if it does. POV-Ray derives its spacing from a `count` with these numbers.
const PHOTONS_PER_SPLIT_RAY: [f64; 2] = [1.5, 4.5];
/// The side of a patch of rays that is traced as one batch.
const PATCH: u32 = 32;

/// The photons from one light to one target: a square grid over a disc, which is the target's outline for a parallel
/// light, and otherwise an equal-area map of the cone that holds it.
pub(super) struct PhotonBeam<'a> {
    pub light: &'a LightSource<'a>,
    pub instance: u32,
    /// The distance between neighbouring rays at the target.
    pub spacing: f64,
    centre: DVec3,
    radius: f64,
    /// How many stored photons each ray is taken to make, when the scene gives a `count`.
    photons_per_ray: f64,
}

/// Tells whether a light's photons are refracted, and whether they are reflected, by an object.
pub(super) fn enabled_lobes(light: &PhotonFlags, object: &PhotonFlags) -> [bool; 2] {
    [[light.refraction, object.refraction], [light.reflection, object.reflection]]
        .map(|flags| flags.contains(&Some(true)) && !flags.contains(&Some(false)))
}

impl<'a> PhotonBeam<'a> {
    pub fn all(integrator: &'a Integrator<'a>, settings: &Photons) -> Vec<Self> {
        let stage = integrator.stage;
        let mut targets: Vec<_> = (stage.surfaces.iter().zip(0..))
            .map(|(surface, leaf)| (surface.instance, integrator.photon_flags(leaf)))
            .filter(|(instance, flags)| flags.target.is_some() && !stage.bounds[*instance as usize].is_unbounded())
            .collect();
        targets.dedup_by_key(|(instance, _)| *instance);
        let lights = stage.light_sets[0].iter().map(|&light| &integrator.lights[light as usize]);
        let lights = lights.filter(|light| !light.is_shadowless());
        let pairs = lights.flat_map(|light| targets.iter().map(move |target| (light, target)));
        let mut beams: Vec<Self> = pairs
            .filter_map(|(light, &(instance, flags))| {
                let collects = flags.collect != Some(false);
                let photons_per_ray = match enabled_lobes(&light.settings.photons, flags) {
                    [false, false] => return None,
                    [true, true] => PHOTONS_PER_SPLIT_RAY[usize::from(collects)],
                    [refracts, _] => 1.0 + f64::from(refracts && collects),
                };
                let bounds = stage.bounds[instance as usize];
                let (centre, radius) = (bounds.centre(), bounds.size().length() / 2.0);
                let spacing = f64::from(flags.target?);
                (radius.is_normal() && spacing > 0.0).then_some(Self {
                    light,
                    instance,
                    spacing,
                    centre,
                    radius,
                    photons_per_ray,
                })
            })
            .filter(|beam| beam.cells_to_rim().is_finite())
            .collect();
        let yield_at_1: f64 = beams.iter().map(|beam| beam.photons_per_ray * beam.radius * beam.radius).sum();
        let for_count = |count: u32| (yield_at_1 * std::f64::consts::FRAC_PI_2 / f64::from(count.max(1))).sqrt();
        let rays_at_1: f64 = beams.iter().map(|beam| 4.0 * beam.cells_to_rim() * beam.cells_to_rim()).sum();
        let asked = settings.count.map_or(settings.spacing, for_count);
        let spacing = asked.max((rays_at_1 / f64::from(caps::PHOTON_RAYS)).sqrt());
        if spacing > asked && !beams.is_empty() {
            integrator.caps.note(Cap::PhotonRays);
        }
        beams.iter_mut().for_each(|beam| beam.spacing *= spacing);
        beams
    }

    pub fn is_parallel(&self) -> bool {
        self.light.settings.parallel || self.light.settings.kind == LightKind::Cylinder
    }

    /// Returns the side of a cell of the grid: a length for a parallel light, and otherwise an angle.
    pub fn step(&self) -> f64 {
        let distance = self.centre.distance(self.light.settings.location).max(1e-3 * self.radius);
        if self.is_parallel() { self.spacing } else { self.spacing / distance }
    }

    fn cells_to_rim(&self) -> f64 {
        let sine = self.radius / self.centre.distance(self.light.settings.location);
        let rim = match sine {
            _ if self.is_parallel() => self.radius,
            ..1.0 => sine * (2.0 / (1.0 + (1.0 - sine * sine).sqrt())).sqrt(),
            _ => 2.0,
        };
        rim / self.step()
    }

    fn side(&self) -> u32 {
        (2.0 * self.cells_to_rim()).ceil() as u32
    }

    pub fn patches(&self) -> impl Iterator<Item = Rect> + use<> {
        let (side, starts) = (self.side(), (0..self.side()).step_by(PATCH as usize));
        let patch = move |left, top| Rect { left, top, width: PATCH.min(side - left), height: PATCH.min(side - top) };
        starts.clone().flat_map(move |top| starts.clone().map(move |left| patch(left, top)))
    }

    /// Returns the origin, direction and seed of each ray of a patch.
    pub fn rays(&self, patch: Rect, jitter: f64) -> Vec<(DVec3, DVec3, u32)> {
        let (light, (cells, _)) = (self.light.settings, patch.centres());
        let axis = if self.is_parallel() { Some(self.light.axis) } else { Some(self.centre - light.location) };
        let axis = axis.and_then(DVec3::try_normalize).unwrap_or(DVec3::Z);
        let ((across, along), rim, step) = (axis.any_orthonormal_pair(), self.cells_to_rim(), self.step());
        let (middle, area) = (f64::from(self.side()) / 2.0, light.area.filter(|_| light.photons_from_area));
        let ray = |cell: DVec2| {
            let seed = random::mix(random::mix(self.light.number, cell.x as u32), cell.y as u32);
            let place = Some(cell - middle + (random_point(seed, 0) - 0.5) * jitter).filter(|at| at.length() <= rim)?;
            let sideways = (across * place.x + along * place.y) * step;
            if self.is_parallel() {
                return Some((self.centre + sideways - axis * (self.centre - light.location).dot(axis), axis, seed));
            }
            let squared = sideways.length_squared();
            let direction = sideways * (1.0 - squared / 4.0).max(0.0).sqrt() + axis * (1.0 - squared / 2.0);
            let Some(area) = area else { return Some((light.location, direction, seed)) };
            let spread = random_point(seed, 2) - 0.5;
            let origin = light.location + area.axes[0] * spread.x + area.axes[1] * spread.y;
            let aimed_at = light.location + direction * self.centre.distance(light.location);
            Some((origin, (aimed_at - origin).try_normalize()?, seed))
        };
        (0..cells.len()).filter_map(|index| ray(cells.get(index))).collect()
    }
}
