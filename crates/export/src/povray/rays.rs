//! POV-Ray's limits on a ray, past which it stops in the middle of a frame. They were found by experiment.

use kinora_base::{Cancel, Content, Digest};
use kinora_film::{Error, Result};
use kinora_lang::Evaluator;
use kinora_render::{Options, Renderer, Stats, Watch};
use kinora_scene::{Body, Object, Origin, Scene, Stage};

/// The most objects that the camera may be inside, hollow or not.
const MAX_ENCLOSURES: usize = 512;
/// The most media that a ray may be in.
const MAX_MEDIA: usize = 256;
/// The most surfaces on one path from the camera. Clear surfaces cost no trace level, so POV-Ray recurses until its
/// stack overflows: at 287 plain ones, and sooner with nested texture maps. It always has room for `max_trace_level`.
const MAX_SURFACES: u32 = 256;
/// With fewer clear shapes than this, and all of them simple, a long path needs mirrors. Those fill much of a picture.
const MANY_CLEAR_SHAPES: usize = 16;
/// The width and the height of the trial picture of such a scene.
const SMALL_TRIAL: u32 = 32;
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
    /// The options of a picture with a ray through each of the film's pixels.
    trial: Options,
    /// The digest of the last scene that was checked.
    last: Option<Digest>,
}

impl RayLimits {
    pub fn new(film: &Options, cancel: Cancel) -> Self {
        let trial = Options { quality: film.quality.min(TRIAL_QUALITY), ..Options::new(film.width, film.height) };
        Self { cancel, trial, last: None }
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
        let is_costly = Vec::from_iter(stage.world.clear_shapes().map(|shape| shape.is_costly()));
        let trial = match is_costly.len() {
            0 => return Ok(None),
            count if count >= MANY_CLEAR_SHAPES || is_costly.contains(&true) => self.trial.clone(),
            _ => Options { width: SMALL_TRIAL, height: SMALL_TRIAL, ..self.trial.clone() },
        };
        drop(stage);
        let stats = Stats::default();
        let watch = Watch { cancel: self.cancel.clone(), stats: Some(&stats), ..Watch::default() };
        Renderer::default().rehearse(scene, &trial, [1, 0], &watch)?;
        let (surfaces, object) = stats.longest_path();
        let why =
            format!("a ray meets over {MAX_SURFACES} surfaces in turn, as it does where so many clear ones overlap");
        Ok((surfaces > MAX_SURFACES).then_some((Some(object), why)))
    }
}
