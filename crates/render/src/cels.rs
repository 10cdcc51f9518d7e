//! Cels over and under the traced picture.

use crate::trace::plain_sky;
use crate::{Options, Picture};
use glam::Vec4;
use kinora_base::Rgbft;
use kinora_cel::Cel;
use kinora_cel::raster::{Painting, Pixel, lay_over};
use kinora_scene::Scene;
use rayon::prelude::*;
use std::borrow::Cow;

/// What there is to trace: nothing for cels alone, and a scene with a clear background if any lie under it.
pub(crate) fn to_trace<'a>(scene: &'a Scene, options: &'a Options) -> Option<(Cow<'a, Scene>, Cow<'a, Options>)> {
    if !scene.cels.iter().any(|cel| cel.is_under) || scene.is_flat() {
        return (!scene.is_flat()).then_some((Cow::Borrowed(scene), Cow::Borrowed(options)));
    }
    let mut clear = scene.clone();
    clear.atmosphere.background =
        Some(Rgbft { filter: 0.0, transmit: 1.0, ..scene.atmosphere.background.unwrap_or_default() });
    Some((Cow::Owned(clear), Cow::Owned(Options { alpha: true, ..options.clone() })))
}

/// The whole picture, from what [`to_trace`] asked for.
pub(crate) fn compose(traced: Option<Picture>, scene: &Scene, options: &Options) -> Picture {
    let (size, [under, over]) = ([options.width, options.height], Cel::levels(&scene.cels));
    let ground = Some(plain_sky(scene, options.alpha));
    let mut picture = match traced {
        Some(picture) if scene.cels.is_empty() => return picture,
        Some(mut picture) => {
            if !under.is_empty() {
                let mut beneath = unpainted(options, scene).pixels;
                Painting::new(&under, size).paint(&mut beneath, ground);
                beneath.par_iter_mut().zip(&picture.pixels).for_each(|(pixel, &top)| lay_over(pixel, Vec4::from(top)));
                picture.pixels = beneath;
            }
            Painting::new(&over, size).paint(&mut picture.pixels, None);
            picture
        }
        None => {
            let mut picture = unpainted(options, scene);
            Painting::new(&[under, over].concat(), size).paint(&mut picture.pixels, ground);
            picture
        }
    };
    if options.region.is_some() {
        let (wanted, blank): (_, Pixel) = (options.wanted(), [0.0, 0.0, 0.0, if options.alpha { 0.0 } else { 1.0 }]);
        for (y, row) in (0..).zip(picture.pixels.chunks_mut(options.width as usize)) {
            let width = if (wanted.top..wanted.top + wanted.height).contains(&y) { wanted.width } else { 0 };
            row[..wanted.left as usize].fill(blank);
            row[(wanted.left + width) as usize..].fill(blank);
        }
    }
    picture
}

/// If the scene is cels alone, and all of its colours and no more are wanted: its pixels as `convert` leaves them.
/// This is much quicker than converting a [`Picture`], whose floats fill more memory than any cache.
pub fn paint_flat<T: Copy + Default + Send + Sync>(
    scene: &Scene,
    options: &Options,
    convert: impl Fn(&[Pixel], &mut [T]) + Sync,
) -> Option<Vec<T>> {
    (scene.is_flat() && options.region.is_none() && !options.depth).then(|| {
        let mut picture = vec![T::default(); options.width as usize * options.height as usize];
        let painting = Painting::new(&Cel::levels(&scene.cels).concat(), [options.width, options.height]);
        painting.paint_converted(&mut picture, plain_sky(scene, options.alpha), convert);
        picture
    })
}

/// All zeros, which cost next to nothing to allocate.
fn unpainted(options: &Options, scene: &Scene) -> Picture {
    let (width, height) = (options.width, options.height);
    let area = width as usize * height as usize;
    let depth = options.depth.then(|| vec![f32::INFINITY; area]);
    Picture { width, height, pixels: vec![[0.0; 4]; area], gamma: scene.settings.gamma, depth }
}
