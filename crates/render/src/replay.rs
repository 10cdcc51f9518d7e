//! Replays one pixel, and records the tree of rays that makes its colour.

use crate::camera::Positions;
use crate::integrator::{CameraRays, Integrator, RayObserver, RayRecord};
use crate::reuse::Frame;
use crate::tile::render_tile;
use crate::{Options, Rect, Renderer, Watch};
use kinora_base::{Cancel, Cancelled, DVec2};
use kinora_scene::Scene;
use kinora_shape::{Rays, ShadowFrustum};

/// How one pixel gets its colour.
#[derive(Clone, Debug)]
pub struct PixelReplay {
    /// The samples that lie in the pixel, in the order in which they were taken.
    pub samples: Vec<SampleRecord>,
    /// The pixel as [`Picture::pixels`](crate::Picture::pixels) has it, with any cels.
    pub colour: [f32; 4],
}

/// One sample of a pixel.
#[derive(Clone, Debug)]
pub struct SampleRecord {
    /// Where the sample lies, in pixels from the picture's top left corner.
    pub position: DVec2,
    /// The sample's rays, each followed by its descendants. Focal blur gives it several camera rays.
    pub rays: Vec<RayRecord>,
}

/// An observer that keeps the camera's rays.
struct CameraLog(Vec<CameraRays>);

impl RayObserver for CameraLog {
    fn started(&mut self, rays: &CameraRays) {
        self.0.push(rays.clone());
    }

    fn traced(&mut self, _: &Rays, _: &[f64]) {}

    fn unoccluded(&mut self, _: &ShadowFrustum) {}
}

impl PixelReplay {
    /// Replays the pixel at a column and a row, which count from 0. Returns `None` if the picture has no such pixel.
    pub fn new(scene: &Scene, options: &Options, [x, y]: [u32; 2], cancel: &Cancel) -> Result<Option<Self>, Cancelled> {
        kinora_scene::enter_pool!(Self::new(scene, options, [x, y], cancel));
        if x >= options.width || y >= options.height {
            return Ok(None);
        }
        let pixel = Rect { left: x, top: y, width: 1, height: 1 };
        let options = &Options { region: Some(pixel), ..options.clone() };
        let watch = Watch { cancel: cancel.clone(), ..Watch::default() };
        let picture = Renderer::default().render(scene, options, &watch)?;
        let samples = if scene.is_flat() { Vec::new() } else { record_samples(scene, options, pixel, cancel) };
        cancel.check()?;
        Ok(Some(Self { samples, colour: picture.pixels[y as usize * options.width as usize + x as usize] }))
    }
}

fn record_samples(scene: &Scene, options: &Options, pixel: Rect, cancel: &Cancel) -> Vec<SampleRecord> {
    let frame = Frame::following(None, None, scene, options, 0, false);
    let integrator = Integrator::new(scene, &frame.stage, &frame.indirect_cache, options, cancel, None);

    // Anti-aliasing chooses a pixel's samples by its neighbours, so its whole tile is traced to learn of them.
    let mut taken = Vec::new();
    let mut sampler = |positions: &Positions| {
        for position in (0..positions.len()).map(|slot| positions.get(slot)) {
            if (position - pixel.corner() - 0.5).abs().max_element() <= 0.5 && !taken.contains(&position) {
                taken.push(position);
            }
        }
        integrator.sample(positions, None)
    };
    render_tile(&mut sampler, Rect::tiles(options)[0], options, scene.settings.gamma, &Default::default());

    let record = |position: DVec2| {
        let (mut positions, mut log) = (Positions::default(), CameraLog(Vec::new()));
        positions.push(position);
        integrator.sample(&positions, Some(&mut log));
        SampleRecord { position, rays: log.0.into_iter().flat_map(|rays| integrator.record(rays)).collect() }
    };
    taken.into_iter().map(record).collect()
}
