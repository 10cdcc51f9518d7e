//! Colours on control points. They reach the picture as a pigment over u and v.

use super::list;
use crate::blocks;
use crate::diagnostic::Result;
use crate::keyword::Keyword as K;
use crate::parser::Parser;
use kinora_base::{DAffine3, DVec3, Rgb, Vec3s};
use kinora_field::{BlendMap, Image, ImageMap, Interpolation, PatternKind, Pigment, PigmentMap, Probe};
use kinora_scene::Texture;
use kinora_surface::Net;

/// Samples to a control point, within the least and most for a side. POV-Ray's maps hold 256 entries.
const OWN_SAMPLES: (usize, [usize; 2]) = (6, [128, 2048]);
const EXPORTED_SAMPLES: (usize, [usize; 2]) = (3, [32, 256]);

/// A list, or a pigment to be read at each control point.
pub fn read(p: &mut Parser, net: &Net) -> Result<Vec<Rgb>> {
    if !p.accept_keyword(K::Pigment)? {
        return list(p, Parser::rgb);
    }
    let points = Vec3s::from_fn(net.points().len(), |number| net.points()[number]);
    let colours = blocks::pigment(p)?.colours(Probe::in_space(p.noise(), &points));
    Ok((0..points.len()).map(|number| colours.rgb.get(number)).collect())
}

fn sampled(net: &Net, (each, [least, most]): (usize, [usize; 2])) -> Option<([usize; 2], Vec<Rgb>)> {
    let size = net.size().map(|count| (count * each).clamp(least, most));
    Some((size, net.colour_grid(size)?))
}

pub fn pigment(net: &Net) -> Option<Pigment> {
    let ([width, height], colours) = sampled(net, OWN_SAMPLES)?;
    let mut image = ImageMap::new(Image::of_rows(width, colours.chunks(width).rev()).into());
    image.interpolation = Interpolation::Bilinear;
    let mut over_xy = Pigment::default();
    over_xy.pattern.make_mut().set_kind(PatternKind::Image(image.into()));
    // The centres of the outermost pixels go to the edges of the surface.
    let gaps = DVec3::new((width - 1) as f64, (height - 1) as f64, f64::INFINITY);
    over_xy.transform(&(DAffine3::from_translation(-0.5 / gaps) * DAffine3::from_scale(1.0 + 1.0 / gaps)));
    let mut pigment =
        Pigment { map: Some(PigmentMap::Pigments(BlendMap::list([over_xy]).into())), ..Pigment::default() };
    pigment.pattern.make_mut().set_kind(PatternKind::UvMapping);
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

/// The same colours as a pigment that POV-Ray reads.
pub fn baked_pigment(net: &Net) -> Option<String> {
    let ([width, height], colours) = sampled(net, EXPORTED_SAMPLES)?;
    // A gradient starts again at 1, so the maps keep to its middle.
    let key = |place: usize, count: usize| (0.25 + 0.5 * place as f64 / (count - 1) as f64) as f32;
    let row = |(number, row): (usize, &[Rgb])| {
        let entry = |(place, colour): (usize, &Rgb)| {
            format!("[{} rgb <{},{},{}>]", key(place, width), colour.x, colour.y, colour.z)
        };
        let entries: String = row.iter().enumerate().map(entry).collect();
        format!("[{} gradient x color_map {{ {entries} }}]\n", key(number, height))
    };
    let rows: String = colours.chunks(width).enumerate().map(row).collect();
    Some(format!("pigment {{ uv_mapping gradient y pigment_map {{\n{rows}}} scale 2 translate -0.5 }}"))
}
