//! Where in the picture, and on which objects, the time goes.

use crate::camera::CameraView;
use crate::integrator::{IndirectCache, Integrator, RAY_EPSILON, rays_of_kind};
use crate::tile::render_tile;
use crate::{Options, Rect};
use kinora_base::{Cancel, Cancelled, Column};
use kinora_scene::{Origin, Scene, Stage};
use kinora_shape::RayKinds;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::time::Instant;

/// A cell that takes longer than this is timed twice. The choice trades the estimate's cost for its steadiness.
const SLOW_SECONDS: f32 = 3e-4;

/// A frame's tracing time, measured in small squares.
#[derive(Clone, Debug)]
pub struct Costs {
    /// The number of squares across the picture.
    pub columns: u32,
    /// The number of squares down the picture.
    pub rows: u32,
    /// Seconds for each square of [`Costs::CELL`] pixels, in reading order.
    pub cells: Vec<f32>,
    /// Seconds by the object seen in a pixel, whose shadow rays and reflections count toward it; costliest first.
    /// `None` is the sky.
    pub objects: Vec<(Option<Origin>, f64)>,
}

impl Costs {
    /// The side of a square in pixels.
    pub const CELL: u32 = 8;

    /// Times every square of a frame. That takes somewhat longer than rendering, so pass a small size for a quick
    /// answer.
    pub fn measure(scene: &Scene, options: &Options, cancel: &Cancel) -> Result<Self, Cancelled> {
        kinora_scene::enter_pool!(Self::measure(scene, options, cancel));
        let (stage, indirect_cache) = (Stage::new(scene), IndirectCache::default());
        let integrator = Integrator::new(scene, &stage, &indirect_cache, options, cancel, None);
        let (columns, rows) = (options.width.div_ceil(Self::CELL), options.height.div_ceil(Self::CELL));
        let measure_cell = |number: u32| {
            cancel.check()?;
            let (left, top) = (number % columns * Self::CELL, number / columns * Self::CELL);
            let (width, height) = (Self::CELL.min(options.width - left), Self::CELL.min(options.height - top));
            let cell = Rect { left, top, width, height };
            let time = || {
                let started = Instant::now();
                render_tile(
                    &mut |positions| integrator.sample(positions, None),
                    cell,
                    options,
                    scene.settings.gamma,
                    &Default::default(),
                );
                started.elapsed().as_secs_f32()
            };
            // A slow cell may only have been interrupted by another program.
            let first = time();
            Ok((
                if first > SLOW_SECONDS { first.min(time()) } else { first },
                objects_seen(&stage, &integrator.view, cell),
            ))
        };
        let measured: Vec<_> = (0..columns * rows).into_par_iter().map(measure_cell).collect::<Result<_, _>>()?;
        let mut totals = FxHashMap::<Option<Origin>, f64>::default();
        for (seconds, origins) in &measured {
            for &origin in origins {
                *totals.entry(origin).or_default() += f64::from(*seconds) / origins.len() as f64;
            }
        }
        let mut objects: Vec<_> = totals.into_iter().collect();
        objects.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Self { columns, rows, cells: measured.iter().map(|cell| cell.0).collect(), objects })
    }
}

fn objects_seen(stage: &Stage, view: &CameraView, cell: Rect) -> Vec<Option<Origin>> {
    let (rays, _) = view.rays(&cell.centres().0);
    let t_max = Column::filled(rays.origins.len(), rays.t_max);
    let rays = rays_of_kind(RayKinds::CAMERA, [rays.origins, rays.directions], RAY_EPSILON, t_max);
    let hits = stage.world.intersect(&rays);
    let origin = |&leaf: &u32| Some(stage.instances[stage.surfaces.get(leaf as usize)?.instance as usize].origin);
    hits.leaves.iter().map(origin).collect()
}
