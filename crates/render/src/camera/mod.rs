//! From places in the picture to what is seen there.

mod blur;
mod mesh;
mod projection;

use crate::Options;
use crate::trace::{CameraRays, ENDLESS, Seen, Tracer, Witness};
use blur::Lens;
use kinora_base::{Column, DVec2, Vec3s, random};
use kinora_field::NoiseSettings;
use kinora_scene::{Camera, Projection, Scene};
use mesh::MeshView;

/// Places in the picture, in pixels from its top left corner. Each run of sixteen should be neighbours.
#[derive(Default)]
pub(crate) struct Places {
    pub x: Column<f64>,
    pub y: Column<f64>,
}

impl Places {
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
    pub fn push(&mut self, place: DVec2) {
        self.x.push(place.x);
        self.y.push(place.y);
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

/// All that is random about a sample comes from its place, so it is the same in every frame.
#[inline(always)]
pub(crate) fn seed_at(place: DVec2) -> u32 {
    random::mix(random::mix(0, (place.x as f32).to_bits()), (place.y as f32).to_bits())
}

/// Whether a camera's picture is a flat and sharp projection.
pub fn is_plain_camera(camera: &Camera) -> bool {
    let is_flat = matches!(camera.projection, Projection::Perspective | Projection::Orthographic);
    is_flat && camera.normal.is_none() && !blur::is_on(&camera.blur)
}

/// A way to learn what is seen at places.
pub(crate) type Look<'a> = dyn FnMut(&Places) -> Seen + 'a;

/// Rays before they are normalised.
struct Aim {
    origins: Vec3s,
    directions: Vec3s,
    /// The places that have a ray, unless all do.
    slots: Option<Vec<u32>>,
}

/// A frame's camera, ready for use.
pub(crate) struct View<'a> {
    camera: &'a Camera,
    noise: NoiseSettings,
    size: DVec2,
    lens: Option<Lens>,
    mesh: Option<MeshView<'a>>,
}

/// One thread's means of looking at a frame.
pub(crate) struct Eye<'a> {
    pub view: &'a View<'a>,
    pub tracer: &'a Tracer<'a>,
    pub witness: Option<&'a mut dyn Witness>,
}

impl<'a> View<'a> {
    pub fn new(scene: &'a Scene, options: &Options) -> Self {
        let (camera, noise) = (&scene.camera, scene.settings.noise);
        let mesh = match &camera.projection {
            Projection::Mesh(meshes) => Some(MeshView::new(camera, meshes, options)),
            _ => None,
        };
        let size = DVec2::new(options.width.into(), options.height.into());
        Self { camera, noise, size, lens: Lens::new(camera, noise), mesh }
    }

    /// The rays through the middle of the lens, and the places that have one unless all do.
    pub fn rays(&self, places: &Places) -> (CameraRays, Option<Vec<u32>>) {
        match &self.mesh {
            Some(mesh) => self.finish(mesh.aim(places, 0), places, places.seeds()),
            None => self.finish(self.aim(places), places, places.seeds()),
        }
    }

    fn finish(&self, aim: Aim, places: &Places, seeds: Column<u32>) -> (CameraRays, Option<Vec<u32>>) {
        let Aim { origins, mut directions, slots } = aim;
        projection::normalise(&mut directions);
        if let Some(normal) = &self.camera.normal {
            directions = self.perturb(normal, places, slots.as_deref(), &directions);
        }
        let seeds = slots.as_ref().map(|slots| seeds.gather(slots)).unwrap_or(seeds);
        let reach = self.mesh.as_ref().and_then(MeshView::reach).unwrap_or(ENDLESS);
        (CameraRays { origins, directions, seeds, reach }, slots)
    }
}

impl Eye<'_> {
    pub fn look(&mut self, places: &Places) -> Seen {
        match (&self.view.mesh, &self.view.lens) {
            _ if places.len() == 0 => Seen::clear(0),
            (Some(mesh), _) => mesh.look(self, places),
            (_, Some(lens)) => lens.look(self, places),
            _ => self.trace(self.view.aim(places), places, places.seeds()),
        }
    }

    /// A place with no ray is clear black.
    fn trace(&mut self, aim: Aim, places: &Places, seeds: Column<u32>) -> Seen {
        let (rays, slots) = self.view.finish(aim, places, seeds);
        let witness = self.witness.as_mut().map(|witness| &mut **witness as &mut dyn Witness);
        let Some(slots) = slots else { return self.tracer.trace(rays, witness) };
        let mut all = Seen::clear(places.len());
        if !slots.is_empty() {
            all.scatter(&slots, &self.tracer.trace(rays, witness));
        }
        all
    }
}
