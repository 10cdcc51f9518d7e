//! The integrator, which takes camera rays and returns the radiance along them.
//!
//! It is a wavefront integrator: each step runs over a whole queue of rays. The rays that hit something become
//! [`Interactions`], and evaluating the materials there gives them [`Layers`]. All layers are lit together. Their
//! reflected and transmitted rays make the next queue, whose radiance is added back in a fixed order. The loop is in
//! `wavefront.rs`.

mod atmosphere;
mod config;
mod dispersion;
mod gouraud;
mod groups;
mod indirect;
mod interactions;
mod layers;
mod light;
mod materials;
mod media;
mod medium_stack;
mod queue;
mod radiance;
mod rainbow;
mod record;
mod secondary;
mod sky;
mod spaces;
#[cfg(test)]
mod tests;
mod textures;
mod wavefront;

pub(crate) use indirect::IndirectCache;
pub(crate) use radiance::Radiance;
pub use record::{HitRecord, RayKind, RayRecord};
pub(crate) use sky::background_pixel;

use crate::camera::CameraView;
use crate::caps::CapsReached;
use crate::stats::ThreadCount;
use crate::{Counter, Options, Stats};
use atmosphere::{Attenuation, Segments, Transport};
use config::Config;
use interactions::Interactions;
use kinora_base::{Cancel, Column, DVec3, Rgb, Vec3s};
use kinora_scene::{Interior, Scene, Stage};
use kinora_shape::{Rays, ShadowFrustum};
use layers::Layers;
use light::LightSource;
use materials::Materials;
use medium_stack::{InterfaceKeys, MediumStack, MediumStacks};
pub(crate) use queue::{MAX_DISTANCE, RAY_EPSILON, rays_of_kind};
use queue::{PathState, RayQueue};

/// Rays from the camera, with unit directions. Each run of sixteen should be neighbours.
#[derive(Clone)]
pub(crate) struct CameraRays {
    pub origins: Vec3s,
    pub directions: Vec3s,
    /// Each ray's seed, from which all that is random about it and its descendants is hashed.
    pub seeds: Column<u32>,
    /// How far the rays see.
    pub t_max: f64,
}

/// An observer is told of every queue of rays that is traced, and how far each ray got. A length beyond a ray's `t_max`
/// counts as that.
pub(crate) trait RayObserver {
    /// Reports camera rays before they are traced.
    fn started(&mut self, _: &CameraRays) {}
    fn traced(&mut self, rays: &Rays, lengths: &[f64]);

    /// Reports shadow rays that were known to be clear without being traced.
    fn unoccluded(&mut self, frustum: &ShadowFrustum);
}

/// What is worked out once for a frame and shared by all threads.
pub(crate) struct Integrator<'a> {
    scene: &'a Scene,
    stage: &'a Stage,
    indirect_cache: &'a IndirectCache,
    pub view: CameraView<'a>,
    /// The size of a pixel, which is measured only where there is radiosity.
    pixel_size: indirect::PixelSize,
    cancel: Cancel,
    pub caps: CapsReached,
    stats: Option<&'a Stats>,
    config: Config,
    alpha: bool,
    /// Whether rays from the camera, unless reflected, see nothing where they would see the sky.
    pub hides_sky: bool,
    materials: Materials<'a>,
    lights: Vec<LightSource<'a>>,
    has_two_sided_surfaces: bool,
    has_uv_mapping: bool,
    has_caustics: bool,
    has_interior_media: bool,
    /// Whether there is fog, a rainbow or media between the objects.
    has_atmosphere: bool,
    fills: gouraud::Fills,
}

/// One thread's state while it traces a queue and all the rays that come of it.
struct Wavefront<'a> {
    integrator: &'a Integrator<'a>,
    config: Config,
    medium_stacks: MediumStacks<'a>,
    observer: Option<&'a mut dyn RayObserver>,
    counting: Option<ThreadCount<'a>>,
    /// While one ray is recorded, each light's location and the transmittance from it to the ray's hit.
    shadow_log: Option<Vec<(DVec3, Rgb)>>,
}

impl<'a> Integrator<'a> {
    pub fn new(
        scene: &'a Scene,
        stage: &'a Stage,
        indirect_cache: &'a IndirectCache,
        options: &Options,
        cancel: &Cancel,
        stats: Option<&'a Stats>,
    ) -> Self {
        let mut config = Config::new(&scene.settings, options.quality);
        config.area_lights &= !options.draft;
        let atmosphere = &scene.atmosphere;
        let view = CameraView::new(scene, options);
        let pixel_size = scene.settings.radiosity.as_ref().map(|_| indirect::PixelSize::new(&view, options));
        let mut integrator = Self {
            scene,
            stage,
            indirect_cache,
            view,
            pixel_size: pixel_size.unwrap_or_default(),
            cancel: cancel.clone(),
            caps: CapsReached::default(),
            stats,
            config,
            alpha: options.alpha,
            hides_sky: false,
            materials: Materials::new(stage, &config),
            lights: LightSource::all(stage, scene.settings.noise),
            has_two_sided_surfaces: stage.attributes.iter().any(|attributes| attributes.double_illuminate),
            has_uv_mapping: stage.attributes.iter().any(|attributes| attributes.uv_mapping),
            has_caustics: stage.interiors.iter().any(|interior| interior.caustics != 0.0),
            has_interior_media: stage.interiors.iter().any(|interior| !interior.media.is_empty()),
            has_atmosphere: atmosphere.fogs.len() + atmosphere.rainbows.len() + atmosphere.media.len() > 0,
            fills: gouraud::Fills::default(),
        };
        integrator.shoot_photons();
        if options.draft {
            integrator.fills = gouraud::Fills::new(&integrator);
        }
        integrator
    }

    /// Returns the radiance along camera rays. Once cancelled, it returns soon with unspecified values.
    pub fn trace(&self, rays: CameraRays, observer: Option<&mut dyn RayObserver>) -> Radiance {
        let mut wavefront = self.wavefront(self.config, observer.map(|observer| observer as _));
        wavefront.count(Counter::CameraRays, || rays.seeds.len());
        if let Some(observer) = &mut wavefront.observer {
            observer.started(&rays);
        }
        let queue = wavefront.camera_queue(rays);
        let radiance =
            if self.fills.is_empty() { wavefront.trace_rays(queue, 0) } else { wavefront.fill_or_trace(queue) };
        radiance.made_finite()
    }

    /// Returns the interior of the object that a leaf belongs to.
    fn interior_of(&self, leaf: u32) -> &'a Interior {
        let stage = self.stage;
        &stage.interiors[stage.regions[stage.surfaces[leaf as usize].region as usize].interior as usize]
    }

    fn wavefront(&'a self, config: Config, observer: Option<&'a mut dyn RayObserver>) -> Wavefront<'a> {
        let interiors_matter = self.has_atmosphere || self.stage.interiors.len() > 1;
        let (medium_stacks, counting) =
            (MediumStacks::new(self.stage, interiors_matter), self.stats.map(Stats::count_thread));
        Wavefront { integrator: self, config, medium_stacks, observer, counting, shadow_log: None }
    }
}
