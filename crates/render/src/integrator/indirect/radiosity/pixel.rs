//! How large a pixel is at a point, whatever the camera.

use crate::Options;
use crate::camera::{CameraView, Positions};
use kinora_base::{DVec2, DVec3};

/// The camera is sampled on a grid with this side.
const SAMPLES: usize = 6;

#[derive(Default)]
pub(in crate::integrator) struct PixelSize {
    viewpoint: DVec3,
    at_camera: f64,
    per_distance: f64,
}

impl PixelSize {
    /// Measures the median gaps between the rays of neighbouring pixels.
    pub fn new(view: &CameraView, options: &Options) -> Self {
        let size = DVec2::new(options.width.into(), options.height.into());
        let (mut origins, mut gaps) = (Vec::new(), [Vec::new(), Vec::new()]);
        for sample in 0..SAMPLES * SAMPLES {
            let share = (DVec2::new((sample % SAMPLES) as f64, (sample / SAMPLES) as f64) + 0.5) / SAMPLES as f64;
            let mut positions = Positions::default();
            positions.push((share * size).floor() + 0.5);
            positions.push((share * size).floor() + DVec2::new(1.5, 0.5));
            if let (rays, None) = view.rays(&positions) {
                origins.push(rays.origins.get(0));
                gaps[0].push(rays.origins.get(0).distance(rays.origins.get(1)));
                gaps[1].push(rays.directions.get(0).distance(rays.directions.get(1)));
            }
        }
        let [at_camera, per_distance] = gaps.map(|mut gaps| {
            gaps.sort_unstable_by(f64::total_cmp);
            gaps.get(gaps.len() / 2).copied().unwrap_or(1.0 / size.x)
        });
        Self { viewpoint: origins.iter().sum::<DVec3>() / origins.len().max(1) as f64, at_camera, per_distance }
    }

    /// Returns a point's distance from the camera, and a pixel's width there.
    #[inline]
    pub(super) fn at(&self, point: DVec3) -> (f64, f64) {
        let distance = point.distance(self.viewpoint);
        (distance, self.at_camera + self.per_distance * distance)
    }
}
