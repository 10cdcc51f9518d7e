//! Darkening a drawing by a gradient, where it turns away from the eye.

use crate::{Colour, DAffine2, DVec2, Drawing, Gradient, GradientShape, Layer, Matte, Paint, Part, Shows, Spread};
use kinora_base::Shared;

/// Darkens by `darkness`, whose entries are a distance and the share of the light that is lost there. The distances are
/// from the origin for a radial `shape`, and otherwise along x.
pub(super) fn shade(drawing: &mut Drawing, shape: GradientShape, mut darkness: Vec<(f64, f64)>) {
    darkness.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (Some(&(start, _)), Some(&(end, _))) = (darkness.first(), darkness.last()) else { return };
    if darkness.iter().all(|stop| stop.1 <= 0.0) || !(end - start).is_normal() {
        return;
    }
    let placement = DAffine2::from_cols(DVec2::X * (end - start), DVec2::Y * (end - start), DVec2::X * start);
    let gradient = |colour: &dyn Fn(f32) -> Colour| {
        let stops = darkness.iter().map(|&(at, lost)| (((at - start) / (end - start)) as f32, colour(lost as f32)));
        Paint::Gradient(Box::new(Gradient {
            shape,
            placement,
            stops: stops.collect::<Vec<_>>().into(),
            spread: Spread::Pad,
        }))
    };
    for mut part in std::mem::take(&mut drawing.parts) {
        if part.paints_mut().all(|paint| matches!(paint, Paint::Plain | Paint::Colour(_))) {
            for paint in part.paints_mut() {
                let own = paint.mean();
                *paint = gradient(&|lost| Colour { rgb: own.rgb * (1.0 - lost), ..own });
            }
            drawing.parts.push(part);
        } else {
            // A gradient or an image gets a black overlay, which is as see-through as the paint under it.
            let matte = Matte::new(Drawing::new(vec![Part { layers: Vec::new(), ..part.clone() }]), Shows::Inside, 0.0);
            let mut overlay = part.clone();
            overlay.paints_mut().for_each(|paint| *paint = gradient(&|lost| Colour { alpha: lost, ..Colour::BLACK }));
            overlay.layers.insert(0, Shared::new(Layer { matte: Some(matte), ..Layer::default() }));
            drawing.parts.extend([part, overlay]);
        }
    }
}
