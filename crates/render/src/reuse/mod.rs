//! What one frame hands to the next: its stage, its indirect light, and the tiles that no change can reach.

mod changes;
mod footprint;
mod kept;

pub(crate) use kept::KeptTile;

use crate::Options;
use crate::integrator::IndirectCache;
use footprint::Footprint;
use kinora_base::{Content, Digest};
use kinora_scene::{Scene, Stage};
use rayon::prelude::*;

/// A frame that is being, or has been, rendered.
pub(crate) struct Frame {
    /// The frame's scene, or `None` if its objects were not kept.
    scene: Option<Scene>,
    /// The digest of the options and of all in the scene but its objects.
    setting: Digest,
    pub stage: Stage,
    pub indirect_cache: IndirectCache,
    /// The digest of what the indirect cache depends on besides the objects.
    indirect_setting: Digest,
    has_digests: bool,
    /// Whether tiles are worth keeping, which is so while the setting stays the same.
    pub keeps_tiles: bool,
    pub tiles: Vec<KeptTile>,
}

impl Frame {
    /// Starts a frame with all that it can keep of the `last`. With no last frame to judge by, `hopeful` says whether
    /// to keep tiles. A `taken` stage has the scene's objects.
    pub fn following(
        last: Option<Self>,
        taken: Option<Stage>,
        scene: &Scene,
        options: &Options,
        tile_count: usize,
        hopeful: bool,
    ) -> Self {
        let setting = (changes::surroundings(scene), options).digest();
        let mut keeps_tiles = last.as_ref().map_or(hopeful, |last| last.setting == setting);
        let indirect_setting =
            (&scene.settings, &scene.atmosphere, options.quality, options.alpha, options.draft).digest();
        let (mut indirect_cache, whole_scene) = (None, taken.is_none().then(|| scene.clone()));
        let (mut stage, has_digests, mut tiles) = match last {
            _ if let Some(stage) = taken => (stage, false, Vec::new()),
            Some(last) if last.scene.as_ref().is_some_and(|last| changes::same_objects(last, scene)) => {
                indirect_cache = Some(last.indirect_cache).filter(|_| last.indirect_setting == indirect_setting);
                (last.stage, last.has_digests, last.tiles)
            }
            Some(Self { stage: before, has_digests: true, mut tiles, .. }) if keeps_tiles => {
                let stage = Stage::with_digests(scene);
                match changes::changed_bounds(&before, &stage).filter(|_| !has_indirect_light(scene)) {
                    Some(changed) => tiles.par_iter_mut().for_each(|tile| tile.forget(&changed)),
                    None => tiles.clear(),
                }
                (stage, true, tiles)
            }
            last => {
                drop(last);
                (if keeps_tiles { Stage::with_digests(scene) } else { Stage::new(scene) }, keeps_tiles, Vec::new())
            }
        };
        // A draft depends on how many others there are, which no tile's rays show.
        keeps_tiles &= !crate::raster::prepare_surfaces(
            &mut stage.world,
            &crate::draft::viewpoints(&scene.camera, &stage.lights, options),
        );
        if !keeps_tiles {
            tiles.clear();
        }
        tiles.resize_with(tile_count, KeptTile::default);
        let indirect_cache = indirect_cache.unwrap_or_default();
        Self { scene: whole_scene, setting, stage, indirect_cache, indirect_setting, has_digests, keeps_tiles, tiles }
    }
}

/// Tells whether a scene has indirect light, which reaches a tile by ways that its own rays do not show.
fn has_indirect_light(scene: &Scene) -> bool {
    let settings = &scene.settings;
    settings.radiosity.is_some() || settings.photons.is_some() || settings.subsurface.is_some()
}
