//! Cels for POV-Ray: images on glowing sheets just in front of the camera, and far behind the scene.
//!
//! A sheet is a real object, so glass, water, fog or a very near or far object can change how it looks. Each frame is
//! therefore rendered small, once with its cels and once with its sheets, and refused if the two pictures differ.

use super::literals::{number, numbers};
use super::rays::without_indirect_light;
use super::sources::Sources;
use super::time;
use crate::destination::Destination;
use kinora_base::{Cancel, Content, Digest, Gamma};
use kinora_cel::{Cel, Drawing, raster};
use kinora_film::{Encoder, Engine, Error, Format, ImageKind, Job, Result};
use kinora_lang::recording::Outcome;
use kinora_lang::{Clock, Evaluator, Frame, Setup};
use kinora_render::{Options, Picture, Renderer, Watch, is_plain_camera};
use kinora_scene::{Projection, Scene};
use std::collections::HashSet;
use std::path::Path;

/// The least distances from the camera of the sheet under the scene, and of the one over it. POV-Ray sees nothing
/// nearer than 1e-4.
const DISTANCES: [f64; 2] = [1e5, 2e-3];
/// The sheets' least distances as multiples of the camera's distance from the origin. They are needed since POV-Ray's
/// bounding boxes have single precision.
const RELATIVE_DISTANCES: [f64; 2] = [10.0, 1e-5];
/// POV-Ray sees nothing farther than 1e7, and the corners of a sheet are farther than its middle.
const FARTHEST: f64 = 2e6;
/// The index of refraction of a pane. It is above that of any liquid, so that every ray can enter the pane.
const PANE_IOR: f64 = 10.0;

/// The longer side of the trial pictures, and the side of the blocks in which they are compared, in pixels.
const TRIAL_SIDE: u32 = 96;
const BLOCK_SIDE: usize = 4;
/// A block differs if its mean is off by this much in sRGB, which leaves room for the noise of random sampling.
const BLOCK_TOLERANCE: f32 = 20.0 / 255.0;
/// The share of the blocks that may differ.
const MAX_DIFFERING: f32 = 0.003;

/// Whether a frame has cels. They are refused if no sheet could show them.
pub fn are_in(frame: &Frame, quality: u8, sources: &mut Sources) -> Result<bool> {
    if frame.scene.cels.is_empty() {
        Ok(false)
    } else if !is_plain_camera(&frame.scene.camera) {
        let why =
            "POV-Ray can show cels only through a perspective or orthographic camera with no focal blur or normal";
        Err(refusal(frame, sources, why))
    } else if quality < 6 {
        let why = format!(
            "POV-Ray sees through nothing at quality {quality}, so cels would hide all else: use --quality 6 or more"
        );
        Err(refusal(frame, sources, &why))
    } else {
        Ok(true)
    }
}

/// A refusal at the frame's first cel.
fn refusal(frame: &Frame, sources: &mut Sources, why: &str) -> Error {
    let cel = frame.recording.constructs.iter().find(|construct| matches!(construct.outcome, Outcome::Cel));
    match cel.map(|cel| sources.place(&cel.extent)) {
        Some(place) => sources.refusal(&place, why),
        None => Error::Refused(why.into()),
    }
}

/// The directive that starts a scene that has cels. It keeps the default texture before the scene can change that.
pub const OPENING: &str = "#declare Kinora_Blank = texture { }";

/// The directives that end a scene that has cels.
pub fn ending(job: &Job, may_vary: bool) -> String {
    let include = match job.frames[..] {
        [first, ..] if (!may_vary || job.frames.len() == 1) && job.timeline.shots().is_empty() => {
            format!("#include \"cels/frame{first}.inc\"")
        }
        _ => format!("#include concat(\"cels/frame\", {}, \".inc\")", time::frame_name_expression(&job.timeline)),
    };
    format!("#default {{ texture {{ Kinora_Blank }} }} {include}")
}

/// The ways to make the sheet over the scene, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq)]
enum Build {
    /// One face, which bends rays if the camera is inside something that refracts.
    Face,
    /// A thin pane, whose two faces undo each other's bending in any surroundings.
    Pane,
}

/// Writes the sheets of one frame after another.
pub struct Sheets {
    size: [u32; 2],
    trial: Options,
    cancel: Cancel,
    encoder: Encoder,
    /// The images that have been written.
    written: HashSet<Digest>,
}

impl Sheets {
    pub fn new(engine: &Engine) -> Self {
        let size = [engine.options.width, engine.options.height];
        let shrink = size[0].max(size[1]).div_ceil(TRIAL_SIDE);
        let [width, height] = size.map(|side| side.div_ceil(shrink));
        Self {
            size,
            trial: Options { width, height, region: None, antialias: None, ..engine.options.clone() },
            cancel: engine.setup().cancel.clone(),
            encoder: Encoder::new(Format { alpha: true, ..Format::new(ImageKind::Png) }),
            written: HashSet::new(),
        }
    }

    /// Writes a frame's include file, and any image that no earlier frame had.
    pub fn write_frame(
        &mut self,
        number: u32,
        frame: &Frame,
        sources: &mut Sources,
        destination: &mut Destination,
    ) -> Result<()> {
        let scene = &frame.scene;
        let Some(build) = self.faithful_build(scene)? else {
            let why = format!(
                "POV-Ray shows cels on sheets in the scene, and in frame {number} that gives another picture: glass, \
                 fog or media change how a cel `under` the scene looks, and an object can lie beyond a sheet"
            );
            return Err(refusal(frame, sources, &why));
        };
        let mut images = [None, None];
        for (level, drawings) in Cel::levels(&scene.cels).iter().enumerate().filter(|(_, level)| !level.is_empty()) {
            let digest = (drawings, scene.settings.gamma).digest();
            let name = images[level].insert(format!("cels/{:016x}.png", digest.0[0]));
            if self.written.insert(digest) {
                destination.put(&*name, &self.image(drawings, self.size, scene)?)?;
            }
        }
        let text = format!("// Frame {number}\n{}", sheets(scene, &images, build));
        destination.put(format!("cels/frame{}.inc", time::frame_name(&frame.clock)), text.as_bytes())
    }

    fn image(&mut self, drawings: &[&Drawing], size @ [width, height]: [u32; 2], scene: &Scene) -> Result<Vec<u8>> {
        let pixels = raster::rasterise(drawings, size);
        let picture = Picture { width, height, pixels, gamma: scene.settings.gamma, depth: None };
        self.encoder.encode(&picture).map_err(Error::writing(Path::new("cels")))
    }

    fn trial_picture(&self, scene: &Scene) -> Result<Picture> {
        Ok(Renderer::default().render(
            scene,
            &self.trial,
            &Watch { cancel: self.cancel.clone(), ..Watch::default() },
        )?)
    }

    /// The first build of the sheets that gives the picture that the cels give.
    fn faithful_build(&mut self, scene: &Scene) -> Result<Option<Build>> {
        if scene.cels.is_empty() || scene.is_flat() {
            return Ok(Some(Build::Face));
        }
        // The sheets take no part in indirect light.
        let scene = without_indirect_light(scene);
        let wanted = self.trial_picture(&scene)?;

        let (mut setup, mut images) = (Setup::default(), [None, None]);
        for (level, drawings) in Cel::levels(&scene.cels).iter().enumerate().filter(|(_, level)| !level.is_empty()) {
            let image = self.image(drawings, [self.trial.width, self.trial.height], &scene)?;
            setup.unsaved.insert(images[level].insert(format!("sheet{level}.png")).as_str().into(), image.into());
        }
        let working = match scene.settings.gamma {
            Some(Gamma::Power(power)) => number(power),
            Some(Gamma::Srgb) => "srgb".into(),
            _ => "1".into(),
        };
        for build in [Build::Face, Build::Pane] {
            let text = format!("global_settings {{ assumed_gamma {working} }}\n{}", sheets(&scene, &images, build));
            let setup = Setup { text: Some(text.into()), ..setup.clone() };
            let added = Evaluator::new(Path::new("sheets"), setup).evaluate(&Clock::default())?.scene;
            let mut trial = Scene { cels: Vec::new(), ..scene.clone() };
            trial.objects.extend(added.objects);
            trial.settings.max_trace_level = trace_level(&scene, build);
            if are_alike(&wanted, &self.trial_picture(&trial)?) {
                return Ok(Some(build));
            }
        }
        Ok(None)
    }
}

/// Each face of a pane takes one level from every ray.
fn trace_level(scene: &Scene, build: Build) -> u32 {
    (scene.settings.max_trace_level + if build == Build::Pane { 2 } else { 0 }).min(256)
}

fn are_alike(first: &Picture, second: &Picture) -> bool {
    let (width, working) = (first.width as usize, first.gamma.unwrap_or(Gamma::Srgb));
    let shown = |value: f32| working.convert(Gamma::Srgb, value.clamp(0.0, 1.0));
    let across = width.div_ceil(BLOCK_SIDE);
    let mut errors = vec![[0.0f32; 3]; across * (first.height as usize).div_ceil(BLOCK_SIDE)];
    for (index, (one, other)) in first.pixels.iter().zip(&second.pixels).enumerate() {
        let block = &mut errors[index / width / BLOCK_SIDE * across + index % width / BLOCK_SIDE];
        for (channel, error) in block.iter_mut().enumerate() {
            *error += (shown(one[channel]) - shown(other[channel])) / (BLOCK_SIDE * BLOCK_SIDE) as f32;
        }
    }
    let differing = errors.iter().filter(|block| block.iter().any(|error| error.abs() > BLOCK_TOLERANCE));
    differing.count() as f32 <= MAX_DIFFERING * errors.len() as f32
}

/// The text of the sheets that show the images under and over the scene.
fn sheets(scene: &Scene, images: &[Option<String>; 2], build: Build) -> String {
    let (camera, mut text) = (&scene.camera, String::new());
    for (level, image) in images.iter().enumerate().filter_map(|(level, image)| Some((level, image.as_ref()?))) {
        let distance = DISTANCES[level].max(RELATIVE_DISTANCES[level] * camera.location.length()).min(FARTHEST);
        let reach = distance / camera.direction.length();
        let growth = if matches!(camera.projection, Projection::Perspective) { reach } else { 1.0 };
        let (right, up) = (camera.right * growth, camera.up * growth);
        let corner = camera.location + camera.direction * reach - (right + up) / 2.0;
        let matrix = numbers(&[right, up, camera.direction * reach, corner].map(|row| row.to_array()).concat());
        let curve = if scene.settings.gamma.is_some() { "srgb" } else { "1" };
        let glow = "finish { ambient 0 emission 1 diffuse 0 specular 0 phong 0 reflection 0 }";
        let picture = format!("pigment {{ image_map {{ png \"{image}\" gamma {curve} }} }}");
        let body = if level == 1 && build == Build::Pane {
            // The pane's far face is clear, so that the image is seen once.
            text += &format!("global_settings {{ max_trace_level {} }}\n", trace_level(scene, build));
            format!(
                "box {{ <-1,-1,0>, <2,2,0.2> interior {{ ior {PANE_IOR} }}\n  \
                 texture {{ pigment {{ object {{ plane {{ z, 0.1 }} pigment {{ rgbt <0,0,0,1> }} {picture} }} }}"
            )
        } else {
            format!("polygon {{ 5, <-1,-1>, <2,-1>, <2,2>, <-1,2>, <-1,-1>\n  texture {{ {picture}")
        };
        text += &format!(
            "{body}\n    {glow} }}\n  matrix {matrix}\n  \
             hollow no_shadow no_reflection no_radiosity photons {{ pass_through collect off }} }}\n"
        );
    }
    text
}
