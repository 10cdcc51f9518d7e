//! Cels for POV-Ray: images on glowing sheets just in front of the camera, and far behind the scene.

use super::bundle::{Bundle, Folder};
use crate::{Encoder, Engine, Error, Format, ImageKind, Job, Result, refuse};
use kinora_base::Content;
use kinora_cel::{Cel, raster};
use kinora_render::{Picture, is_plain_camera};
use kinora_scene::{Projection, Scene};
use std::collections::HashSet;
use std::path::Path;

/// How far the sheet under the scene, and the one over it, lie from the camera.
const DISTANCES: [f64; 2] = [1e5, 2e-3];

/// Whether a frame has cels. They are refused if POV-Ray cannot show them.
pub fn are_in(scene: &Scene, quality: u8) -> Result<bool> {
    if !is_plain_camera(&scene.camera) && !scene.cels.is_empty() {
        refuse!("POV-Ray can show cels only through a perspective or orthographic camera with no focal blur or normal");
    }
    if quality < 6 && !scene.cels.is_empty() {
        refuse!(
            "POV-Ray sees through nothing at quality {quality}, so cels would hide all else: use --quality 6 or more"
        );
    }
    Ok(!scene.cels.is_empty())
}

/// What ends a scene that has cels.
pub fn directive(bundle: &Bundle, job: &Job, may_vary: bool) -> Result<String> {
    bundle.reserve("cels")?;
    Ok(match job.frames[..] {
        [first, ..] if !may_vary || job.frames.len() == 1 => format!("#include \"cels/frame{first}.inc\""),
        _ => "#include concat(\"cels/frame\", str(frame_number, 0, 0), \".inc\")".into(),
    })
}

impl Engine {
    /// Evaluates the film again, and writes each frame's include file and any new image.
    pub(super) fn write_cels(&mut self, job: &Job, folder: &mut Folder) -> Result<()> {
        let (size @ [width, height], mut written) = ([self.options.width, self.options.height], HashSet::new());
        let mut encoder = Encoder::new(Format { alpha: true, ..Format::new(ImageKind::Png) });
        // The files that the scene has written would show it a later state.
        if self.source.has_written() {
            self.source.restart();
        }
        self.source.each_frame(job, |number, frame| {
            let (scene, mut text) = (&frame.scene, format!("// Frame {number}\n"));
            let levels = Cel::levels(&scene.cels).into_iter().zip(DISTANCES);
            for (drawings, distance) in levels.filter(|(drawings, _)| !drawings.is_empty()) {
                let gamma = scene.settings.gamma;
                let digest = (&drawings, gamma).digest();
                let name = format!("cels/{:016x}.png", digest.0[0]);
                if written.insert(digest) {
                    let picture =
                        Picture { width, height, pixels: raster::rasterise(&drawings, size), gamma, depth: None };
                    folder.put(&name, &encoder.encode(&picture).map_err(Error::writing(Path::new(&name)))?)?;
                }
                text += &sheet(scene, distance, &name);
            }
            folder.put(&format!("cels/frame{number}.inc"), text.as_bytes())
        })
    }
}

fn sheet(scene: &Scene, distance: f64, image: &str) -> String {
    let camera = &scene.camera;
    let reach = distance / camera.direction.length();
    let growth = if matches!(camera.projection, Projection::Perspective) { reach } else { 1.0 };
    let (right, up) = (camera.right * growth, camera.up * growth);
    let corner = camera.location + camera.direction * reach - (right + up) / 2.0;
    let matrix = [right, up, camera.direction * growth, corner].map(|row| format!("{},{},{}", row.x, row.y, row.z));
    let curve = if scene.settings.gamma.is_some() { "srgb" } else { "1" };
    format!(
        "polygon {{ 5, <-1,-1>, <2,-1>, <2,2>, <-1,2>, <-1,-1>\n  \
         texture {{ pigment {{ image_map {{ png \"{image}\" gamma {curve} }} }}\n    \
         finish {{ ambient 0 emission 1 diffuse 0 specular 0 phong 0 reflection 0 }} }}\n  \
         matrix <{}>\n  hollow no_shadow no_reflection no_radiosity }}\n",
        matrix.join(", ")
    )
}
