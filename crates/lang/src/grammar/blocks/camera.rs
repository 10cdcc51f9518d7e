//! `camera` blocks. From version 3.5 their items act in a fixed order; before, in the order written.

use super::counts::{capped, capped_from, upper};
use super::reading::named;
use super::{normal, object, pigment, transform};
use crate::diagnostic::Result;
use crate::grammar::function;
use crate::numeric::EPSILON;
use crate::source::{Keyword as K, Span, Token};
use crate::values::CameraValue;
use crate::vm::{Vm, list};
use kinora_base::{DAffine3, DVec3, math};
use kinora_scene::{Body, Camera, MeshCamera, Projection, caps};

/// Items that have been read and are yet to act.
#[derive(Default)]
struct Pending {
    angle: Option<Span>,
    look_at: Option<Span>,
    /// An orthographic camera takes the size of the perspective one's view at `look_at`.
    fit_to_target: bool,
    focal_point: Option<DVec3>,
    transform: Option<DAffine3>,
}

/// Reads the scene's camera. The cursor is on `camera`.
pub(super) fn statement(vm: &mut Vm) -> Result<()> {
    let origin = vm.origin(vm.span());
    vm.skip();
    let start = if vm.frame.version() < 350 {
        vm.frame.globals_mut().view.clone()
    } else {
        (*vm.frame.defaults().view).clone()
    };
    vm.frame.globals_mut().view = block(vm, start)?;
    vm.frame.globals_mut().view.camera.origin = origin;
    Ok(())
}

pub(super) fn camera(vm: &mut Vm) -> Result<CameraValue> {
    block(vm, (*vm.frame.defaults().view).clone())
}

fn block(vm: &mut Vm, mut view: CameraValue) -> Result<CameraValue> {
    let span = vm.span();
    let in_written_order = vm.frame.version() < 350;
    let fit_to_target = !in_written_order && matches!(view.camera.projection, Projection::Orthographic);
    let mut pending = Pending { fit_to_target, ..Pending::default() };
    let (mut is_sized, mut has_angle) = (false, false);
    vm.braced(|vm| {
        loop {
            let keyword = vm.item()?;
            is_sized |= matches!(keyword, Some(K::Up | K::Right));
            has_angle |= keyword == Some(K::Angle);
            match keyword {
                Some(keyword) if item(vm, keyword, &mut view, &mut pending)? => {}
                None if vm.accept_word("user_defined")? => {
                    (view.camera.projection, pending.fit_to_target) = (Projection::UserDefined(Box::default()), false);
                }
                _ => match named!(vm, Camera) {
                    Some(named) => (view, pending) = ((*named).clone(), Pending::default()),
                    None => return Ok(()),
                },
            }
            if in_written_order {
                view.apply(vm, std::mem::take(&mut pending))?;
            }
        }
    })?;
    pending.fit_to_target &= has_angle || !is_sized;
    view.apply(vm, pending)?;
    let Camera { location, direction, up, right, .. } = view.camera;
    if ![location, direction, up, right].iter().all(|vector| vector.is_finite()) {
        return Err(vm.error(span, "the camera's place or direction is not a finite number"));
    }
    Ok(view)
}

fn item(vm: &mut Vm, keyword: K, view: &mut CameraValue, pending: &mut Pending) -> Result<bool> {
    let (camera, span) = (&mut view.camera, vm.span());
    match keyword {
        K::Location | K::Direction if matches!(vm.following(), Token::OpenBrace) => {
            let Projection::UserDefined(user) = &mut camera.projection else {
                return Err(vm.error(span, "only a `user_defined` camera takes functions here"));
            };
            let (functions, defaults) = match keyword {
                K::Location => (&mut user.location, camera.location),
                _ => (&mut user.direction, camera.direction),
            };
            *functions = Some(function::components(vm.past(), defaults.to_array())?.0);
        }
        K::Location => camera.location = vm.past().vector()?,
        K::Direction => camera.direction = vm.past().vector()?,
        K::Up => camera.up = vm.past().vector()?,
        K::Right => camera.right = vm.past().vector()?,
        K::Sky => view.sky = vm.past().vector()?,
        K::LookAt => (view.look_at, pending.look_at) = (vm.past().vector()?, Some(span)),
        K::Angle => {
            if let Some(angle) = vm.past().optional_float()? {
                if angle < 0.0 {
                    return Err(vm.error(span, "the camera's angle is negative"));
                }
                (camera.angle, pending.angle) = (angle, Some(span));
                if let Projection::Spherical { horizontal, vertical } = &mut camera.projection {
                    (*horizontal, *vertical) = (angle, vm.float_or(angle / 2.0)?);
                }
            }
        }
        K::Normal => camera.normal = Some(normal::normal(vm.past())?),
        K::Aperture => camera.blur.aperture = vm.past().float()?,
        K::BlurSamples => {
            let first = capped_from(vm.past(), keyword, 1, 0..=caps::BLUR_SAMPLES)?;
            (camera.blur.min_samples, camera.blur.max_samples) = match upper(vm, keyword, first..=caps::BLUR_SAMPLES)? {
                Some(most) => (first, most),
                None => (0, first),
            };
        }
        K::FocalPoint => pending.focal_point = Some(vm.past().vector()?),
        K::Confidence => camera.blur.confidence = vm.past().float()?,
        K::Variance => camera.blur.variance = vm.past().float()?,
        K::Bokeh => {
            camera.blur.bokeh = Some(vm.past().braced(|vm| {
                vm.expect_keyword(K::Pigment)?;
                pigment(vm)
            })?);
        }
        _ => {
            if let Some(projection) = projection(vm, keyword)? {
                pending.fit_to_target = matches!(projection, Projection::Orthographic);
                camera.projection = projection;
            } else if let Some(movement) = transform::movement(vm, keyword)? {
                pending.transform = Some(movement.matrix * pending.transform.unwrap_or(DAffine3::IDENTITY));
            } else {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn projection(vm: &mut Vm, keyword: K) -> Result<Option<Projection>> {
    let projection = match keyword {
        K::Perspective => Projection::Perspective,
        K::Orthographic => Projection::Orthographic,
        K::Fisheye => Projection::Fisheye,
        K::UltraWideAngle => Projection::UltraWideAngle,
        K::Omnimax => Projection::Omnimax,
        K::Panoramic => Projection::Panoramic,
        K::Spherical => Projection::Spherical { horizontal: 360.0, vertical: 180.0 },
        K::Cylinder => return Ok(Some(Projection::Cylinder(vm.past().choice("the cylinder camera's type", 1..=4)?))),
        K::MeshCamera => return Ok(Some(Projection::Mesh(vm.past().braced(mesh_camera)?))),
        _ => return Ok(None),
    };
    vm.skip();
    Ok(Some(projection))
}

fn mesh_camera(vm: &mut Vm) -> Result<MeshCamera> {
    let span = vm.span();
    let camera = MeshCamera {
        rays_per_pixel: capped(vm, "the number of rays for each pixel", 1..=caps::MESH_CAMERA_RAYS)?,
        distribution: vm.then()?.choice("the mesh camera's distribution", 0..=3)?,
        max_distance: vm.float_or(0.0)?,
        meshes: list::objects(vm, object::optional)?,
        smooth: vm.accept_keyword(K::Smooth)?,
    };
    let is_mesh = |body: &Body| matches!(body, Body::Primitive(primitive) if primitive.as_mesh().is_some());
    if camera.meshes.is_empty() || !camera.meshes.iter().all(|object| is_mesh(&object.body)) {
        return Err(vm.error(span, "a mesh camera needs one or more meshes, and takes no other objects"));
    }
    if camera.distribution == 0 && camera.meshes.len() < camera.rays_per_pixel as usize {
        return Err(vm.error(span, "distribution 0 needs a mesh for each of a pixel's rays"));
    }
    Ok(camera)
}

impl CameraValue {
    fn apply(&mut self, vm: &mut Vm, pending: Pending) -> Result<()> {
        if let Some(span) = pending.angle {
            self.zoom(vm, span)?;
        }
        self.camera.look_at = pending.look_at.map(|_| self.look_at);
        if let Some(span) = pending.look_at {
            self.aim(vm, span)?;
        }
        let camera = &mut self.camera;
        if pending.fit_to_target {
            let factor = self.look_at.distance(camera.location) / camera.direction.length();
            if factor.is_normal() {
                camera.up *= factor;
                camera.right *= factor;
            }
        }
        if let Some(point) = pending.focal_point {
            camera.blur.focal_distance = point.distance(camera.location);
        } else if vm.frame.version() >= 350 && pending.angle.or(pending.look_at).is_some() {
            camera.blur.focal_distance = camera.direction.length();
        }
        if let Some(transform) = &pending.transform {
            camera.transform(transform);
        }
        Ok(())
    }

    fn zoom(&mut self, vm: &Vm, span: Span) -> Result<()> {
        let camera = &mut self.camera;
        if camera.angle > 0.0 && matches!(camera.projection, Projection::Perspective | Projection::Orthographic) {
            if camera.angle >= 180.0 {
                return Err(vm.error(span, "this camera's angle has to be less than 180 degrees"));
            }
            let length = camera.right.length() / (2.0 * math::tan(camera.angle.to_radians() / 2.0));
            camera.direction = camera.direction.normalize_or_zero() * length;
        }
        Ok(())
    }

    fn aim(&mut self, vm: &mut Vm, span: Span) -> Result<()> {
        let camera = &mut self.camera;
        let offset = self.look_at - camera.location;
        if offset.length() < EPSILON {
            return Err(vm.error(span, "the camera's `location` equals its `look_at`, so it faces no way"));
        }
        let forward = offset.normalize();
        let mut across = self.sky.cross(forward);
        if across.abs().max_element() < EPSILON {
            vm.warn(span, "the camera looks along its `sky`, so `right` decides which way is up");
            across = camera.right;
        }
        let across = across.normalize_or_zero();
        let handedness = if camera.up.cross(camera.direction).dot(camera.right) > 0.0 { 1.0 } else { -1.0 };
        camera.direction = forward * camera.direction.length();
        camera.up = forward.cross(across) * camera.up.length();
        camera.right = across * (handedness * camera.right.length());
        Ok(())
    }
}
