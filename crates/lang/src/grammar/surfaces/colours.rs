//! Colours on control points. They reach the picture as a pigment over u and v.

use super::list;
use crate::diagnostic::Result;
use crate::grammar::blocks;
use crate::source::Keyword as K;
use crate::vm::Vm;
use kinora_base::{Content, DVec2, DVec3, Rgb, Vec3s};
use kinora_field::{ColourSource, PatternKind, Pigment, TextureContext};
use kinora_scene::Texture;
use kinora_surface::Net;
use std::sync::Arc;

/// Reads a list, or a pigment to be read at each control point.
pub fn read(vm: &mut Vm, net: &Net) -> Result<Vec<Rgb>> {
    if !vm.accept_keyword(K::Pigment)? {
        return list(vm, Vm::rgb);
    }
    let points = Vec3s::from_fn(net.points().len(), |number| net.points()[number]);
    let colours = blocks::pigment(vm)?.colours(TextureContext::in_space(vm.frame.noise(), &points));
    Ok((0..points.len()).map(|number| colours.rgb.get(number)).collect())
}

/// A net that has colours.
#[derive(Debug, Content)]
struct NetColours(Net);

impl ColourSource for NetColours {
    fn is_over_uv(&self) -> bool {
        true
    }

    fn colour(&self, uv: DVec3) -> Rgb {
        self.0.colour(self.0.at_share(uv.truncate().max(DVec2::ZERO).min(DVec2::ONE))).unwrap_or_default()
    }
}

pub fn pigment(net: &Net) -> Option<Pigment> {
    net.colours()?;
    let mut pigment = Pigment::default();
    pigment.pattern.make_mut().set_kind(PatternKind::ColourSource(Arc::new(NetColours(net.clone()))));
    Some(pigment)
}

/// Puts the pigment on the top layer, as `pigment { }` would.
pub fn paint(texture: &mut Texture, pigment: Pigment) {
    if let Texture::Layers(layers) = texture
        && let Some(top) = layers.last_mut()
    {
        top.pigment = pigment;
    }
}

/// Returns the texture that the colours on a surface's control points give it, if it has any.
pub fn own_texture(net: &Net, default: &Texture) -> Option<Texture> {
    let mut texture = default.clone();
    paint(&mut texture, pigment(net)?);
    Some(texture)
}
