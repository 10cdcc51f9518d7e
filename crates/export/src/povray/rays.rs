//! POV-Ray's limits on a ray, past which it stops in the middle of a frame. They were found by experiment.

use kinora_base::{Cancel, Content, Digest};
use kinora_film::{Error, Result};
use kinora_lang::Evaluator;
use kinora_render::{Antialias, AntialiasMethod, Options, PixelReplay};
use kinora_scene::{Body, Object, Origin, Scene, Stage};

/// The most objects that the camera may be inside, hollow or not.
const MAX_ENCLOSURES: usize = 512;
/// The most media that a ray may be in.
const MAX_MEDIA: usize = 256;
/// The most surfaces on one path from the camera. Clear surfaces cost no trace level, so POV-Ray recurses until its
/// stack overflows: at 287 plain ones, and sooner with nested texture maps. It always has room for `max_trace_level`.
const MAX_SURFACES: u32 = 256;
/// Anti-aliasing of this depth samples a pixel on a grid of 33 x 33.
const TRIAL_DEPTH: u32 = 6;
/// The lowest quality that traces every reflected and transmitted ray. It leaves out media, which are slow.
const TRIAL_QUALITY: u8 = 8;

/// Returns a scene for trial renders. Indirect light is slow to work out, and changes no path from the camera.
pub fn without_indirect_light(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    (scene.settings.radiosity, scene.settings.photons, scene.settings.subsurface) = (None, None, None);
    scene
}

/// Checks one frame after another.
pub struct RayLimits {
    cancel: Cancel,
    /// The options of a picture of one pixel, whose samples cover the whole view.
    trial: Options,
    /// The digest of the last scene that was checked.
    last: Option<Digest>,
}

impl RayLimits {
    pub fn new(quality: u8, cancel: Cancel) -> Self {
        let (method, quality) = (AntialiasMethod::Recursive, quality.min(TRIAL_QUALITY));
        let everywhere = Antialias { method, threshold: 0.0, depth: TRIAL_DEPTH, jitter: 0.0, ..Antialias::default() };
        Self { cancel, trial: Options { quality, antialias: Some(everywhere), ..Options::new(1, 1) }, last: None }
    }

    /// Refuses the scene that the evaluator has just made if POV-Ray could not trace it, at the line of an object.
    pub fn check(&mut self, scene: &Scene, evaluator: &Evaluator) -> Result<()> {
        let mut scene = Scene { cels: Vec::new(), ..without_indirect_light(scene) };
        // Lights change no path from the camera either, and their shadow rays would take most of the time.
        let is_light = |object: &Object| matches!(object.body, Body::Light(_));
        for run in scene.objects.iter_mut().filter(|run| run.iter().any(is_light)) {
            *run = Vec::from_iter(run.iter().filter(|object| !is_light(object)).cloned()).into();
        }
        let digest = Some(scene.digest());
        if std::mem::replace(&mut self.last, digest) == digest {
            return Ok(());
        }
        let Some((object, why)) = self.fault(&scene)? else { return Ok(()) };
        let place = object.and_then(|object| evaluator.provenance(object)).map(|made| made.location);
        let place = place.map(|place| format!("{}:{}: ", place.file.display(), place.line));
        Err(Error::Refused(format!("{}POV-Ray 3.7 stops if {why}", place.unwrap_or_default())))
    }

    /// Returns the limit that a scene passes, with the object that passes it unless that is the atmosphere.
    fn fault(&self, scene: &Scene) -> Result<Option<(Option<Origin>, String)>> {
        let stage = Stage::new(scene);
        let around = stage.instances_containing(scene.camera.location);
        let around = Vec::from_iter(around.into_iter().map(|number| stage.instances[number as usize]));
        if let Some(surplus) = around.get(MAX_ENCLOSURES) {
            return Ok(Some((Some(surplus.origin), format!("the camera is inside over {MAX_ENCLOSURES} objects"))));
        }
        let regions = around.iter().map(|instance| (instance.origin, stage.regions[instance.region as usize]));
        if regions.clone().all(|(_, region)| region.hollow) {
            let mut media = Vec::new();
            for (origin, region) in regions {
                media.extend(stage.interiors[region.interior as usize].media.iter().map(|_| origin));
            }
            if media.len().max(scene.atmosphere.media.len()) > MAX_MEDIA {
                return Ok(Some((media.get(MAX_MEDIA).copied(), format!("the camera is in over {MAX_MEDIA} media"))));
            }
        }
        if stage.textures.iter().all(|texture| texture.is_opaque()) {
            return Ok(None);
        }
        drop(stage);
        let samples = PixelReplay::new(scene, &self.trial, [0, 0], &self.cancel)?.map(|replay| replay.samples);
        let rays = samples.into_iter().flatten().flat_map(|sample| sample.rays);
        let surplus = rays.filter(|ray| ray.generation >= MAX_SURFACES).find_map(|ray| ray.hit);
        let why =
            format!("a ray meets over {MAX_SURFACES} surfaces in turn, as it does where so many clear ones overlap");
        Ok(surplus.map(|hit| (Some(hit.object), why)))
    }
}
