//! Where a draft's buffers look from.

use crate::raster::Viewpoint;
use crate::{Options, is_plain_camera};
use kinora_base::{DMat3, DVec2, DVec3};
use kinora_scene::{Camera, Light, LightKind, Projection};

/// Returns the viewpoints of the camera and of the lights that cast shadows. There are none unless this is a draft
/// whose projection is flat and sharp.
pub(crate) fn viewpoints(camera: &Camera, lights: &[Light], options: &Options) -> Vec<Viewpoint> {
    if !options.draft || !is_plain_camera(camera) {
        return Vec::new();
    }
    let is_parallel = matches!(camera.projection, Projection::Orthographic);
    let size = DVec2::new(options.width.into(), options.height.into());
    let axes = DMat3::from_cols(camera.right, camera.up, camera.direction);
    let of_light = |light: &Light| Viewpoint {
        location: light.location,
        axes: DMat3::from_cols(DVec3::X, DVec3::Y, light.point_at - light.location),
        is_parallel: light.parallel || light.kind == LightKind::Cylinder,
        size,
    };
    let lights = lights.iter().filter(|light| light.kind != LightKind::Shadowless).map(of_light);
    std::iter::once(Viewpoint { location: camera.location, axes, is_parallel, size }).chain(lights).collect()
}
