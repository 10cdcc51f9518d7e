//! Traces rays one at a time, and records each. A ray's radiance never depends on its queue, so these are the rays of
//! the picture.

use super::queue::ParentLink;
use super::wavefront::accumulate;
use super::{CameraRays, Integrator, Interactions, Radiance, RayQueue, Wavefront};
use kinora_base::{DVec3, Rgb, with_stack};
use kinora_scene::{Origin, caps};

/// What gave rise to a recorded ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RayKind {
    /// The ray left the camera.
    Camera,
    /// A finish reflected it.
    Reflected,
    /// It passed through a surface, or was totally reflected there.
    Transmitted,
}

/// One ray of a replayed pixel.
#[derive(Clone, Debug)]
pub struct RayRecord {
    /// What gave rise to the ray.
    pub kind: RayKind,
    /// The number of the ray's ancestors.
    pub generation: u32,
    /// Where the ray starts.
    pub origin: DVec3,
    /// The ray's unit direction.
    pub direction: DVec3,
    /// The ray's wavelength in nanometres, or 0 for white light.
    pub wavelength: f32,
    /// The most that the ray can add to its pixel. Rays that would weigh less than `adc_bailout` are not traced.
    pub weight: f32,
    /// The factor on the ray's colour in that of its parent.
    pub throughput: Rgb,
    /// What the ray hit, unless it escaped.
    pub hit: Option<HitRecord>,
    /// The light that arrives along the ray, with that of its descendants.
    pub colour: Rgb,
}

/// Where a recorded ray hit a surface.
#[derive(Clone, Debug)]
pub struct HitRecord {
    /// The place in the scene's text that made the object.
    pub object: Origin,
    /// The point that was hit.
    pub point: DVec3,
    /// The unit normal without bumps, facing the ray.
    pub normal: DVec3,
    /// The location of each light to which shadow rays were traced, and their mean transmittance.
    pub shadows: Vec<(DVec3, Rgb)>,
}

impl Integrator<'_> {
    /// Returns the tree of each camera ray, with every ray before its descendants.
    pub fn record(&self, rays: CameraRays) -> Vec<RayRecord> {
        let (mut wavefront, mut records) = (self.wavefront(self.config, None), Vec::new());
        let (t_max, queue) = (rays.t_max, wavefront.camera_queue(rays));
        for slot in 0..queue.paths.len() {
            let mut single = RayQueue::from_rays(&[queue.get(slot)]);
            single.rays.t_max[0] = t_max;
            wavefront.record_ray(single, None, 0, &mut records);
        }
        records
    }
}

impl Wavefront<'_> {
    /// Does what [`Self::trace_rays`] does, for a queue of one ray.
    fn record_ray(
        &mut self,
        queue: RayQueue,
        link: Option<ParentLink>,
        generation: u32,
        records: &mut Vec<RayRecord>,
    ) -> Radiance {
        let (stage, ray, number) = (self.integrator.stage, queue.get(0), records.len());
        let hits = stage.world.intersect(&queue.rays);
        let hit = Interactions::new(&stage.world, &queue.rays, &queue.paths, &hits).map(|found| {
            let instance = &stage.instances[stage.surfaces[found.leaf(0) as usize].instance as usize];
            (instance.origin, found.points.get(0), found.normals().get(0))
        });
        self.shadow_log = Some(Vec::new());
        let (mut radiance, secondary, attenuation) = self.shade(queue, hits);
        let shadows = self.shadow_log.take().unwrap_or_default();
        records.push(RayRecord {
            kind: match link {
                None => RayKind::Camera,
                Some(link) if link.is_reflected => RayKind::Reflected,
                Some(_) => RayKind::Transmitted,
            },
            generation,
            origin: ray.origin,
            direction: ray.direction,
            wavelength: ray.path.wavelength,
            weight: ray.path.weight,
            throughput: link.map_or(Rgb::ONE, |link| link.throughput),
            hit: hit.map(|(object, point, normal)| HitRecord { object, point, normal, shadows }),
            colour: Rgb::ZERO,
        });
        for (slot, &link) in secondary.links.iter().enumerate() {
            if generation < caps::CROSSINGS && !self.integrator.cancel.is_set() {
                let child = RayQueue::from_rays(&[secondary.queue.get(slot)]);
                let incoming = with_stack(|| self.record_ray(child, Some(link), generation + 1, records));
                accumulate(&mut radiance, &incoming, &[link]);
            }
        }
        if let Some(attenuation) = attenuation {
            attenuation.apply(&mut radiance);
        }
        records[number].colour = radiance.colours.get(0);
        radiance
    }
}
