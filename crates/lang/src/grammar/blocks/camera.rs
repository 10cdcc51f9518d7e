//! `camera` blocks. From version 3.5 their items act in a fixed order; before, in the order written.

use super::counts::{capped, upper};
use super::reading::named;
use super::{normal, object, pigment, transform};
use crate::diagnostic::Result;
use crate::grammar::function;
use crate::source::token::{Span, Token};
use crate::values::block::View;
use crate::vm::{Parser, list};
use kinora_base::{DAffine3, DVec3, math};
use kinora_scene::{Body, Camera, MeshCamera, Projection, caps};
use kinora_syntax::keyword::Keyword as K;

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

/// The cursor is on `camera`.
pub(super) fn statement(p: &mut Parser) -> Result<()> {
    let origin = p.origin(p.span());
    p.skip();
    let start =
        if p.frame.version() < 350 { p.frame.globals_mut().view.clone() } else { (*p.frame.defaults().view).clone() };
    p.frame.globals_mut().view = block(p, start)?;
    p.frame.globals_mut().view.camera.origin = origin;
    Ok(())
}

pub(super) fn camera(p: &mut Parser) -> Result<View> {
    block(p, (*p.frame.defaults().view).clone())
}

fn block(p: &mut Parser, mut view: View) -> Result<View> {
    let span = p.span();
    let in_written_order = p.frame.version() < 350;
    let fit_to_target = !in_written_order && matches!(view.camera.projection, Projection::Orthographic);
    let mut pending = Pending { fit_to_target, ..Pending::default() };
    let (mut is_sized, mut has_angle) = (false, false);
    p.braced(|p| {
        loop {
            let keyword = p.item()?;
            is_sized |= matches!(keyword, Some(K::Up | K::Right));
            has_angle |= keyword == Some(K::Angle);
            match keyword {
                Some(keyword) if item(p, keyword, &mut view, &mut pending)? => {}
                None if p.accept_word("user_defined")? => {
                    (view.camera.projection, pending.fit_to_target) = (Projection::UserDefined(Box::default()), false);
                }
                _ => match named!(p, Camera) {
                    Some(named) => (view, pending) = ((*named).clone(), Pending::default()),
                    None => return Ok(()),
                },
            }
            if in_written_order {
                view.act(p, std::mem::take(&mut pending))?;
            }
        }
    })?;
    pending.fit_to_target &= has_angle || !is_sized;
    view.act(p, pending)?;
    let Camera { location, direction, up, right, .. } = view.camera;
    if ![location, direction, up, right].iter().all(|vector| vector.is_finite()) {
        return Err(p.error(span, "the camera's place or direction is not a finite number"));
    }
    Ok(view)
}

fn item(p: &mut Parser, keyword: K, view: &mut View, pending: &mut Pending) -> Result<bool> {
    let (camera, span) = (&mut view.camera, p.span());
    match keyword {
        K::Location | K::Direction if matches!(p.following(), Token::OpenBrace) => {
            let Projection::UserDefined(user) = &mut camera.projection else {
                return Err(p.error(span, "only a `user_defined` camera takes functions here"));
            };
            let (functions, defaults) = match keyword {
                K::Location => (&mut user.location, camera.location),
                _ => (&mut user.direction, camera.direction),
            };
            *functions = Some(function::components(p.past(), defaults.to_array())?.0);
        }
        K::Location => camera.location = p.past().vector()?,
        K::Direction => camera.direction = p.past().vector()?,
        K::Up => camera.up = p.past().vector()?,
        K::Right => camera.right = p.past().vector()?,
        K::Sky => view.sky = p.past().vector()?,
        K::LookAt => (view.look_at, pending.look_at) = (p.past().vector()?, Some(span)),
        K::Angle => {
            if let Some(angle) = p.past().optional_float()? {
                if angle < 0.0 {
                    return Err(p.error(span, "the camera's angle is negative"));
                }
                (camera.angle, pending.angle) = (angle, Some(span));
                if let Projection::Spherical { horizontal, vertical } = &mut camera.projection {
                    (*horizontal, *vertical) = (angle, p.float_or(angle / 2.0)?);
                }
            }
        }
        K::Normal => camera.normal = Some(normal::normal(p.past())?),
        K::Aperture => camera.blur.aperture = p.past().float()?,
        K::BlurSamples => {
            let first = capped(p.past(), keyword, 0..=caps::BLUR_SAMPLES)?;
            (camera.blur.min_samples, camera.blur.max_samples) = match upper(p, keyword, first..=caps::BLUR_SAMPLES)? {
                Some(most) => (first, most),
                None => (0, first),
            };
        }
        K::FocalPoint => pending.focal_point = Some(p.past().vector()?),
        K::Confidence => camera.blur.confidence = p.past().float()?,
        K::Variance => camera.blur.variance = p.past().float()?,
        K::Bokeh => {
            camera.blur.bokeh = Some(p.past().braced(|p| {
                p.expect_keyword(K::Pigment)?;
                pigment(p)
            })?);
        }
        _ => {
            if let Some(projection) = projection(p, keyword)? {
                pending.fit_to_target = matches!(projection, Projection::Orthographic);
                camera.projection = projection;
            } else if let Some(movement) = transform::movement(p, keyword)? {
                pending.transform = Some(movement.matrix * pending.transform.unwrap_or(DAffine3::IDENTITY));
            } else {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn projection(p: &mut Parser, keyword: K) -> Result<Option<Projection>> {
    let projection = match keyword {
        K::Perspective => Projection::Perspective,
        K::Orthographic => Projection::Orthographic,
        K::Fisheye => Projection::Fisheye,
        K::UltraWideAngle => Projection::UltraWideAngle,
        K::Omnimax => Projection::Omnimax,
        K::Panoramic => Projection::Panoramic,
        K::Spherical => Projection::Spherical { horizontal: 360.0, vertical: 180.0 },
        K::Cylinder => return Ok(Some(Projection::Cylinder(p.past().choice("the cylinder camera's type", 1..=4)?))),
        K::MeshCamera => return Ok(Some(Projection::Mesh(p.past().braced(mesh_camera)?))),
        _ => return Ok(None),
    };
    p.skip();
    Ok(Some(projection))
}

fn mesh_camera(p: &mut Parser) -> Result<MeshCamera> {
    let span = p.span();
    let camera = MeshCamera {
        rays_per_pixel: capped(p, "the number of rays for each pixel", 1..=caps::MESH_CAMERA_RAYS)?,
        distribution: p.then()?.choice("the mesh camera's distribution", 0..=3)?,
        max_distance: p.float_or(0.0)?,
        meshes: list::objects(p, object::optional)?,
        smooth: p.accept_keyword(K::Smooth)?,
    };
    let is_mesh = |body: &Body| matches!(body, Body::Primitive(primitive) if primitive.as_mesh().is_some());
    if camera.meshes.is_empty() || !camera.meshes.iter().all(|object| is_mesh(&object.body)) {
        return Err(p.error(span, "a mesh camera needs one or more meshes, and takes no other objects"));
    }
    if camera.distribution == 0 && camera.meshes.len() < camera.rays_per_pixel as usize {
        return Err(p.error(span, "distribution 0 needs a mesh for each of a pixel's rays"));
    }
    Ok(camera)
}

impl View {
    fn act(&mut self, p: &mut Parser, pending: Pending) -> Result<()> {
        if let Some(span) = pending.angle {
            self.zoom(p, span)?;
        }
        self.camera.look_at = pending.look_at.map(|_| self.look_at);
        if let Some(span) = pending.look_at {
            self.aim(p, span)?;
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
        } else if p.frame.version() >= 350 && pending.angle.or(pending.look_at).is_some() {
            camera.blur.focal_distance = camera.direction.length();
        }
        pending.transform.iter().for_each(|by| camera.transform(by));
        Ok(())
    }

    fn zoom(&mut self, p: &Parser, span: Span) -> Result<()> {
        let camera = &mut self.camera;
        if camera.angle > 0.0 && matches!(camera.projection, Projection::Perspective | Projection::Orthographic) {
            if camera.angle >= 180.0 {
                return Err(p.error(span, "this camera's angle has to be less than 180 degrees"));
            }
            let length = camera.right.length() / (2.0 * math::tan(camera.angle.to_radians() / 2.0));
            camera.direction = camera.direction.normalize_or_zero() * length;
        }
        Ok(())
    }

    fn aim(&mut self, p: &mut Parser, span: Span) -> Result<()> {
        let camera = &mut self.camera;
        let offset = self.look_at - camera.location;
        if offset.length() < 1e-10 {
            return Err(p.error(span, "the camera's `location` equals its `look_at`, so it faces no way"));
        }
        let forward = offset.normalize();
        let mut across = self.sky.cross(forward);
        if across.abs().max_element() < 1e-10 {
            p.warn(span, "the camera looks along its `sky`, so `right` decides which way is up");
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
