//! `skin { Shape, Pose }`: a mesh, a B-spline surface or a union of those, such as a model, that bends with a rig.

use super::{finite_float, joint_list};
use crate::diagnostic::Result;
use crate::grammar::blocks;
use crate::source::Span;
use crate::vm::{Vm, load};
use kinora_base::{Content, DAffine3, DVec3, Shared};
use kinora_motion::rig::{Pose, Skin};
use kinora_scene::{Body, Combination, Csg, Movement, Object};
use kinora_shape::Primitive;

pub fn skin(vm: &mut Vm, span: Span) -> Result<Object> {
    let (shape_span, object) = (vm.next_span()?, blocks::object(vm)?);
    let pose = super::pose(vm.then()?)?;
    let (rig, mut falloff) = (pose.rig(), Skin::USUAL_FALLOFF);
    let mut joints: Vec<_> = (0..rig.joints().len()).collect();
    loop {
        match &*vm.word()? {
            "bones" => joints = joint_list(vm.past(), rig)?,
            "falloff" => falloff = finite_float(vm.past())?,
            _ => break,
        }
    }
    if falloff <= 0.0 {
        return Err(vm.error(span, "a skin's falloff has to be above 0"));
    }
    let mut skin = Binding { pose: &pose, joints, falloff, span, shape_span }.bend(vm, &object, DAffine3::IDENTITY)?;
    skin.transform(&Movement::matrix(pose.placement.matrix()));
    Ok(skin)
}

/// How a skin follows its rig.
struct Binding<'a> {
    pose: &'a Pose,
    joints: Vec<usize>,
    falloff: f64,
    span: Span,
    shape_span: Span,
}

impl Binding<'_> {
    /// Returns the object bent. `outer` takes the space that it is written in to the rig's.
    fn bend(&self, vm: &mut Vm, object: &Object, outer: DAffine3) -> Result<Object> {
        let placement = object.to_parent();
        let to_rig = outer * placement;
        let body = match &object.body {
            Body::Csg(csg) if csg.combination == Combination::Union => {
                let children = csg.children.iter().map(|child| vm.nested(|vm| self.bend(vm, child, to_rig)));
                Body::Csg(Csg { combination: Combination::Union, children: children.collect::<Result<_>>()? }.into())
            }
            _ => Body::Primitive(self.bent_shape(vm, object, to_rig)?),
        };
        let mut skin = Object::new(body);
        skin.transform(&Movement::matrix(placement));
        blocks::copy_modifiers(object, &mut skin);
        Ok(skin)
    }

    fn bent_shape(&self, vm: &mut Vm, object: &Object, to_rig: DAffine3) -> Result<Primitive> {
        let (Self { pose, joints, falloff, .. }, span) = (self, self.span);
        let key = (&object.body, to_rig, pose.rig(), joints, falloff).digest();
        // The motion of each point, in the shape's own space.
        let motions = |vm: &mut Vm, points: &mut dyn Iterator<Item = DVec3>| -> Result<Vec<DAffine3>> {
            let skin = load::cached(vm, key, |_| {
                let points: Vec<_> = points.map(|point| to_rig.transform_point3(point)).collect();
                Ok(Shared::new(Skin::bound_to(pose.rig(), joints, &points, *falloff)))
            })?;
            let back = to_rig.inverse();
            Ok(skin.apply(pose).map(|motion| back * motion * to_rig).collect())
        };
        let primitive = if let Body::Primitive(primitive) = &object.body { Some(primitive) } else { None };
        if let Some(mesh) = primitive.and_then(Primitive::as_mesh) {
            let motions = motions(vm, &mut mesh.data().vertices.iter().map(|vertex| vertex.as_dvec3()))?;
            let mut data = mesh.data().clone();
            data.skin(&motions);
            Primitive::mesh(data).map_err(|error| vm.error(span, error))
        } else if let Some(surface) = object.as_bspline() {
            let motions = motions(vm, &mut surface.net().points().iter().copied())?;
            let net = surface.net().moved(|number, point| motions[number].transform_point3(point));
            let net = net.map_err(|error| vm.error(span, error))?;
            Primitive::bspline(net, surface.look().clone()).map_err(|error| vm.error(span, error))
        } else {
            let error =
                vm.error(self.shape_span, "only a mesh or a B-spline surface can be a skin, or a union of those");
            Err(error.with_help("any other object can `follow` a joint"))
        }
    }
}
