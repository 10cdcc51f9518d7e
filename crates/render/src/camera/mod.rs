//! The camera: from positions in the picture to the radiance that arrives there.

mod blur;
mod mesh;
mod projection;

use crate::Options;
use crate::integrator::{CameraRays, Integrator, MAX_DISTANCE, Radiance, RayObserver};
use blur::Lens;
use kinora_base::{BLOCK, Column, DVec2, Vec3s, random};
use kinora_field::NoiseSettings;
use kinora_scene::{Camera, Projection, Scene};
use mesh::MeshCameraView;
use rayon::prelude::*;

/// A batch that threads share is cut into pieces of no fewer positions than this, which fill eight packets.
const MIN_PIECE: usize = 128;

/// Places in the picture, in pixels from the picture's top left corner. Each run of sixteen should be neighbours.
#[derive(Default)]
pub(crate) struct Positions {
    pub x: Column<f64>,
    pub y: Column<f64>,
}

impl Positions {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { x: Column::with_capacity(capacity), y: Column::with_capacity(capacity) }
    }

    pub fn zeros(len: usize) -> Self {
        Self { x: Column::zeros(len), y: Column::zeros(len) }
    }

    pub fn len(&self) -> usize {
        self.x.len()
    }

    #[inline]
    pub fn push(&mut self, position: DVec2) {
        self.x.push(position.x);
        self.y.push(position.y);
    }

    pub fn get(&self, index: usize) -> DVec2 {
        DVec2::new(self.x[index], self.y[index])
    }

    fn seeds(&self) -> Column<u32> {
        kinora_base::vectorized!(_ => Column::from_blocks(self.len(), #[inline(always)] |block| {
            let (x, y) = (&self.x.blocks()[block], &self.y.blocks()[block]);
            std::array::from_fn(|lane| seed_at(DVec2::new(x[lane], y[lane])))
        }))
    }
}

/// Returns the seed of the sample at a position. All that is random about a sample comes from it, so it is the same in
/// every frame.
#[inline(always)]
pub(crate) fn seed_at(position: DVec2) -> u32 {
    random::mix(random::mix(0, (position.x as f32).to_bits()), (position.y as f32).to_bits())
}

/// Tells whether a camera's picture is a flat and sharp projection.
pub fn is_plain_camera(camera: &Camera) -> bool {
    let is_flat = matches!(camera.projection, Projection::Perspective | Projection::Orthographic);
    is_flat && camera.normal.is_none() && !blur::is_on(&camera.blur)
}

/// A function that returns the radiance at raster positions.
pub(crate) type Sampler<'a> = dyn FnMut(&Positions) -> Radiance + 'a;

/// Camera rays whose directions are not yet normalised.
struct RawRays {
    origins: Vec3s,
    directions: Vec3s,
    /// The positions that have a ray, unless all do.
    slots: Option<Vec<u32>>,
}

/// A frame's camera, ready for use.
pub(crate) struct CameraView<'a> {
    camera: &'a Camera,
    noise: NoiseSettings,
    size: DVec2,
    lens: Option<Lens>,
    mesh: Option<MeshCameraView<'a>>,
}

/// One thread's link from the camera to the integrator.
struct Sensor<'a> {
    view: &'a CameraView<'a>,
    integrator: &'a Integrator<'a>,
    observer: Option<&'a mut dyn RayObserver>,
}

impl<'a> CameraView<'a> {
    pub fn new(scene: &'a Scene, options: &Options) -> Self {
        let (camera, noise) = (&scene.camera, scene.settings.noise);
        let mesh = match &camera.projection {
            Projection::Mesh(meshes) => Some(MeshCameraView::new(camera, meshes, options)),
            _ => None,
        };
        let size = DVec2::new(options.width.into(), options.height.into());
        Self { camera, noise, size, lens: Lens::new(camera, noise), mesh }
    }

    /// Returns the rays through the middle of the lens, and the positions that have one unless all do.
    pub fn rays(&self, positions: &Positions) -> (CameraRays, Option<Vec<u32>>) {
        let raw =
            self.mesh.as_ref().map_or_else(|| self.generate_rays(positions), |mesh| mesh.generate_rays(positions, 0));
        self.finish(raw, positions, positions.seeds())
    }

    fn finish(&self, mut raw: RawRays, positions: &Positions, seeds: Column<u32>) -> (CameraRays, Option<Vec<u32>>) {
        projection::normalise(&mut raw.directions);
        if let Some(normal) = &self.camera.normal {
            raw.directions = self.perturb(normal, positions, &raw);
        }
        let RawRays { origins, directions, slots } = raw;
        let seeds = slots.as_ref().map(|slots| seeds.gather(slots)).unwrap_or(seeds);
        let t_max = self.mesh.as_ref().and_then(MeshCameraView::t_max).unwrap_or(MAX_DISTANCE);
        (CameraRays { origins, directions, seeds, t_max }, slots)
    }
}

impl Integrator<'_> {
    /// Returns the radiance that the camera sees at some positions.
    pub fn sample(&self, positions: &Positions, observer: Option<&mut dyn RayObserver>) -> Radiance {
        let mut sensor = Sensor { view: &self.view, integrator: self, observer: observer.map(|found| found as _) };
        match (&self.view.mesh, &self.view.lens) {
            _ if positions.len() == 0 => Radiance::clear(0),
            (Some(mesh), _) => mesh.sample(&mut sensor, positions),
            (_, Some(lens)) => lens.sample(&mut sensor, positions),
            _ => sensor.trace(self.view.generate_rays(positions), positions, positions.seeds()),
        }
    }

    /// Does as [`Self::sample`], and lets idle threads take pieces of the batch.
    pub fn sample_in_parallel(&self, positions: &Positions) -> Radiance {
        let count = positions.len();
        let size = count.div_ceil(rayon::current_num_threads()).max(MIN_PIECE).next_multiple_of(BLOCK);
        if count <= size {
            return self.sample(positions, None);
        }
        let piece = |first: usize| {
            let slots = first..count.min(first + size);
            let positions = Positions { x: positions.x.part(slots.clone()), y: positions.y.part(slots.clone()) };
            (Vec::from_iter(slots.map(|slot| slot as u32)), self.sample(&positions, None))
        };
        let mut all = Radiance::clear(count);
        for (slots, radiance) in (0..count).into_par_iter().step_by(size).map(piece).collect::<Vec<_>>() {
            all.scatter(&slots, &radiance);
        }
        all
    }
}

impl Sensor<'_> {
    /// Traces the rays of some positions. A position with no ray is clear black.
    fn trace(&mut self, raw: RawRays, positions: &Positions, seeds: Column<u32>) -> Radiance {
        let (rays, slots) = self.view.finish(raw, positions, seeds);
        let observer = self.observer.as_mut().map(|observer| &mut **observer as &mut dyn RayObserver);
        let Some(slots) = slots else { return self.integrator.trace(rays, observer) };
        let mut all = Radiance::clear(positions.len());
        if !slots.is_empty() {
            all.scatter(&slots, &self.integrator.trace(rays, observer));
        }
        all
    }
}
