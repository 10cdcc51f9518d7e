//! Rays in, colours out.
//!
//! A batch of rays is put to the world, and those that hit become [`spots::Spots`]. Painting gives each spot its
//! texture layers, [`sheets::Sheets`]. All sheets are then lit together, and their reflected and transmitted rays make
//! the next batch, whose colours are folded back in a fixed order.

mod air;
mod batch;
mod follow;
mod frames;
mod gouraud;
mod groups;
mod indirect;
mod interiors;
mod light;
mod media;
mod optics;
mod paint;
mod palette;
mod radiance;
mod rainbow;
mod rules;
mod sheets;
mod sky;
mod spectrum;
mod spots;
#[cfg(test)]
mod tests;

pub(crate) use indirect::Lighting;
pub(crate) use radiance::Seen;
pub(crate) use sky::plain_sky;

use crate::Options;
use crate::camera::View;
use crate::caps::CapsReached;
pub(crate) use batch::ENDLESS;
use interiors::Nests;
use kinora_base::{Cancel, Column, Triple, Vec3s, vectorized};
use kinora_scene::{Interior, Scene, Stage};
use kinora_shape::{Rays, ShadowFrustum};
use light::Lamp;
use palette::Palette;
use rules::Rules;

/// Rays from the camera, with unit directions. Each run of sixteen should be neighbours.
pub(crate) struct CameraRays {
    pub origins: Vec3s,
    pub directions: Vec3s,
    /// All that is random about a ray and its descendants is hashed from this.
    pub seeds: Column<u32>,
    /// How far they see.
    pub reach: f64,
}

/// Sixteen colours or directions, in SIMD lanes.
type Wide3<S> = Triple<fearless_simd::f32x16<S>>;

/// Told of every batch of rays that is put to the world, with how far each got. Beyond its `far` counts as that.
pub(crate) trait Witness {
    fn traced(&mut self, rays: &Rays, lengths: &[f64]);

    /// Stands for shadow rays that were known to be clear without being traced.
    fn cleared(&mut self, shaft: &ShadowFrustum);
}

/// What is worked out once for a frame and shared by all threads.
pub(crate) struct Tracer<'a> {
    scene: &'a Scene,
    stage: &'a Stage,
    lighting: &'a Lighting,
    /// Measured only where there is radiosity.
    pixel_size: indirect::PixelSize,
    cancel: Cancel,
    pub caps: CapsReached,
    rules: Rules,
    alpha: bool,
    /// Whether rays from the camera, unless reflected, see nothing where they would see the sky.
    pub hides_sky: bool,
    palette: Palette<'a>,
    lamps: Vec<Lamp<'a>>,
    has_two_sided_surfaces: bool,
    has_uv_mapping: bool,
    has_caustics: bool,
    has_interior_media: bool,
    /// Whether there is fog, a rainbow or media between the objects.
    has_air: bool,
    fills: gouraud::Fills,
}

/// One thread's way through a batch and all the rays that come of it.
struct Walk<'a> {
    tracer: &'a Tracer<'a>,
    rules: Rules,
    nests: Nests<'a>,
    witness: Option<&'a mut dyn Witness>,
}

impl<'a> Tracer<'a> {
    pub fn new(scene: &'a Scene, stage: &'a Stage, lighting: &'a Lighting, options: &Options, cancel: &Cancel) -> Self {
        let mut rules = Rules::new(&scene.settings, options.quality);
        rules.area_lights &= !options.draft;
        let air = &scene.atmosphere;
        let mut tracer = Self {
            scene,
            stage,
            lighting,
            pixel_size: (scene.settings.radiosity.as_ref())
                .map_or_else(Default::default, |_| indirect::PixelSize::new(&View::new(scene, options), options)),
            cancel: cancel.clone(),
            caps: CapsReached::default(),
            rules,
            alpha: options.alpha,
            hides_sky: false,
            palette: Palette::new(stage, &rules),
            lamps: Lamp::all(stage, scene.settings.noise),
            has_two_sided_surfaces: stage.attributes.iter().any(|traits| traits.double_illuminate),
            has_uv_mapping: stage.attributes.iter().any(|traits| traits.uv_mapping),
            has_caustics: stage.interiors.iter().any(|interior| interior.caustics != 0.0),
            has_interior_media: stage.interiors.iter().any(|interior| !interior.media.is_empty()),
            has_air: !(air.fogs.is_empty() && air.rainbows.is_empty() && air.media.is_empty()),
            fills: gouraud::Fills::default(),
        };
        tracer.shoot_photons();
        if options.draft {
            tracer.fills = gouraud::Fills::new(&tracer);
        }
        tracer
    }

    /// Once cancelled, returns soon with slots that hold anything.
    pub fn trace(&self, rays: CameraRays, witness: Option<&mut dyn Witness>) -> Seen {
        let mut walk = self.walk(self.rules, witness.map(|witness| witness as &mut dyn Witness));
        let batch = walk.camera_queue(rays);
        let mut seen = if self.fills.is_empty() { walk.follow(batch, 0) } else { walk.fill_or_follow(batch) };
        for channel in [&mut seen.colours.x, &mut seen.colours.y, &mut seen.colours.z, &mut seen.transparency] {
            // NaN becomes 0, and huge values become small enough to be squared.
            vectorized!(_ => for value in channel.blocks_mut().as_flattened_mut() {
                *value = if value.is_nan() { 0.0 } else { value.clamp(-1e18, 1e18) };
            });
        }
        seen
    }

    /// Returns the interior of the object that a leaf belongs to.
    fn interior_of(&self, leaf: u32) -> &'a Interior {
        let stage = self.stage;
        &stage.interiors[stage.regions[stage.surfaces[leaf as usize].region as usize].interior as usize]
    }

    fn walk(&'a self, rules: Rules, witness: Option<&'a mut dyn Witness>) -> Walk<'a> {
        let interiors_matter = self.has_air || self.stage.interiors.len() > 1;
        Walk { tracer: self, rules, nests: Nests::new(self.stage, interiors_matter), witness }
    }
}
