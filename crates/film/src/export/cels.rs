//! Cels for POV-Ray: images on glowing sheets just in front of the camera, and far behind the scene.

use crate::{Encoder, Error, Format, ImageKind, Result, refuse};
use kinora_base::{Content, Digest};
use kinora_cel::{Cel, raster};
use kinora_render::Picture;
use kinora_scene::{Projection, Scene};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// How far the sheet under the scene, and the one over it, lie from the camera.
const DISTANCES: [f64; 2] = [1e5, 2e-3];

/// The files for the frames seen so far, by name.
#[derive(Default)]
pub(super) struct Sheets {
    pub files: BTreeMap<String, Vec<u8>>,
    images: BTreeSet<Digest>,
    frames: Vec<(u32, String)>,
}

impl Sheets {
    pub fn add(&mut self, number: u32, scene: &Scene, size: [u32; 2]) -> Result<()> {
        let (camera, mut text) = (&scene.camera, String::new());
        for (drawings, distance) in
            Cel::levels(&scene.cels).into_iter().zip(DISTANCES).filter(|level| !level.0.is_empty())
        {
            let is_sharp = camera.normal.is_none() && (camera.blur.aperture == 0.0 || camera.blur.max_samples == 0);
            let reach = distance / camera.direction.length();
            let growth = match camera.projection {
                Projection::Perspective if is_sharp => reach,
                Projection::Orthographic if is_sharp => 1.0,
                _ => refuse!(
                    "POV-Ray can show cels only through a perspective or orthographic camera with no focal blur or normal"
                ),
            };
            let digest = (&drawings, scene.settings.gamma).digest();
            let name = format!("cels/{:016x}.png", digest.0[0]);
            if self.images.insert(digest) {
                let (pixels, gamma) = (raster::rasterise(&drawings, size), scene.settings.gamma);
                let picture = Picture { width: size[0], height: size[1], pixels, gamma, depth: None };
                let file = Encoder::new(Format { alpha: true, ..Format::new(ImageKind::Png) }).encode(&picture);
                self.files.insert(name.clone(), file.map_err(Error::writing(Path::new(&name)))?);
            }
            let (right, up) = (camera.right * growth, camera.up * growth);
            let corner = camera.location + camera.direction * reach - (right + up) / 2.0;
            let matrix =
                [right, up, camera.direction * growth, corner].map(|row| format!("{},{},{}", row.x, row.y, row.z));
            let curve = if scene.settings.gamma.is_some() { "srgb" } else { "1" };
            text += &format!(
                "polygon {{ 5, <-1,-1>, <2,-1>, <2,2>, <-1,2>, <-1,-1>\n  \
                 texture {{ pigment {{ image_map {{ png \"{name}\" gamma {curve} }} }}\n    \
                 finish {{ ambient 0 emission 1 diffuse 0 specular 0 phong 0 reflection 0 }} }}\n  \
                 matrix <{}>\n  hollow no_shadow no_reflection no_radiosity }}\n",
                matrix.join(", ")
            );
        }
        self.frames.push((number, text));
        Ok(())
    }

    /// Adds the frames' include files, and gives the directive that ends the scene. `None` if there were no cels.
    pub fn finish(&mut self) -> Option<String> {
        self.images.first()?;
        let directive = match &self.frames[..] {
            [(only, _)] => format!("#include \"cels/frame{only}.inc\""),
            _ => "#include concat(\"cels/frame\", str(frame_number, 0, 0), \".inc\")".into(),
        };
        let named = |(number, text)| (format!("cels/frame{number}.inc"), format!("// Frame {number}\n{text}").into());
        self.files.extend(self.frames.drain(..).map(named));
        Some(directive)
    }
}
