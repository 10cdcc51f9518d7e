//! Cels over and under the traced picture.

use crate::integrator::background_pixel;
use crate::{Options, Picture, Rect};
use glam::Vec4;
use kinora_cel::Cel;
use kinora_cel::raster::{Painting, Pixel, rasterise};
use kinora_scene::Scene;
use rayon::prelude::*;

/// The cels that lie under the traced picture, where they take the place of the sky. That picture is blended from two:
/// the plain one, and one with no sky. Only tiles that the cels cover in part need both.
pub(crate) struct Underlay {
    pixels: Vec<Pixel>,
    width: usize,
}

impl Underlay {
    pub fn of(scene: &Scene, options: &Options) -> Option<Self> {
        let [under, _] = Cel::levels(&scene.cels);
        let size = [options.width, options.height];
        (!under.is_empty()).then(|| Self { pixels: rasterise(&under, size), width: options.width as usize })
    }

    /// Tells whether a tile needs the plain picture, and whether it needs the one with no sky.
    pub fn needs(&self, tile: Rect) -> [bool; 2] {
        let rows = self.pixels.chunks(self.width).skip(tile.top as usize).take(tile.height as usize);
        let pixels = rows.flat_map(|row| &row[tile.left as usize..][..tile.width as usize]);
        pixels.fold([false; 2], |[plain, skyless], pixel| [plain | (pixel[3] < 1.0), skyless | (pixel[3] > 0.0)])
    }

    pub fn blend(&self, mut plain: Picture, skyless: &Picture) -> Picture {
        plain.pixels.par_iter_mut().zip(&skyless.pixels).zip(&self.pixels).for_each(|((pixel, &front), &cel)| {
            let [behind, front, cel] = [*pixel, front, cel].map(Vec4::from);
            if cel.w > 0.0 {
                *pixel = (behind * (1.0 - cel.w).max(0.0) + front * cel.w + cel * (1.0 - front.w).max(0.0)).into();
            }
        });
        for (depth, other) in plain.depth.iter_mut().flatten().zip(skyless.depth.iter().flatten()) {
            *depth = depth.min(*other);
        }
        plain
    }
}

/// Returns the whole picture. A `traced` one has its [`Underlay`] already; cels alone need none.
pub(crate) fn compose(traced: Option<Picture>, scene: &Scene, options: &Options) -> Picture {
    let (size, [under, over]) = ([options.width, options.height], Cel::levels(&scene.cels));
    let mut picture = match traced {
        Some(picture) if scene.cels.is_empty() => return picture,
        Some(mut picture) => {
            Painting::new(&over, size).paint(&mut picture.pixels, None);
            picture
        }
        None => {
            // A clear picture is all zeros, which cost next to nothing to allocate.
            let mut picture = Picture::blank(&Options { alpha: true, ..options.clone() }, scene.settings.gamma);
            Painting::new(&[under, over].concat(), size)
                .paint(&mut picture.pixels, Some(background_pixel(scene, options.alpha)));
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

/// Paints a scene that is cels alone, and fills `picture` with what `convert` makes of its pixels.
pub(crate) fn paint_flat<T: Copy + Send + Sync>(
    scene: &Scene,
    options: &Options,
    picture: &mut [T],
    convert: impl Fn(&[Pixel], &mut [T]) + Sync,
) {
    let painting = Painting::new(&Cel::levels(&scene.cels).concat(), [options.width, options.height]);
    painting.paint_converted(picture, background_pixel(scene, options.alpha), convert);
}
