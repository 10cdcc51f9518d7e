//! What a frame is made of: one picture, or the two sides of a transition.

use super::BUILD_ID;
use super::write::Destinations;
use crate::disk::with_scene_mark;
use crate::{Blend, Job};
use kinora_base::{Content, Digest};
use kinora_render::Options;
use kinora_scene::Scene;
use std::path::Path;

/// The pictures of one frame. `T` is first the scenes of a picture's moments, and then what was rendered of them.
pub struct Composite<T> {
    /// How the sides are mixed. Without a blend, there is one side.
    pub blend: Option<Blend>,
    /// The outgoing and the incoming shot. A side that cannot be seen is left out.
    pub sides: [Option<Side<T>>; 2],
}

/// The keys of the outgoing and the incoming side, as far as they are seen.
pub type SideKeys = [Option<Digest>; 2];

/// The picture of one shot.
pub struct Side<T> {
    pub key: Digest,
    pub picture: SidePicture<T>,
}

pub enum SidePicture<T> {
    New(T),
    /// An earlier run made the picture. There is one file for each destination.
    Kept(Vec<Vec<u8>>),
}

/// Marks the key of a numbered image as this scene's, since a later frame may read such an image.
fn marked_if_numbered(key: Digest, job: &Job, scene_file: &Path) -> Digest {
    let is_numbered = job.output.sequences().any(|(names, _)| names.is_sequence());
    if is_numbered { with_scene_mark(key, scene_file) } else { key }
}

impl Composite<Vec<Scene>> {
    /// Makes the composite of a frame from the scenes of its outgoing and its incoming shot.
    pub fn new(job: &Job, number: u32, scenes: [Vec<Scene>; 2], options: &Options, scene_file: &Path) -> Self {
        let side = |scenes: Vec<Scene>, is_shown: bool| {
            (is_shown && !scenes.is_empty()).then(|| {
                let key = (BUILD_ID, Options { depth: false, ..options.clone() }, &scenes).digest();
                Side { key: marked_if_numbered(key, job, scene_file), picture: SidePicture::New(scenes) }
            })
        };
        let blend = job.timeline.blend(number, job.offset);
        let ([outgoing, incoming], shows) = (scenes, blend.map_or([false, true], |blend| blend.shows()));
        let sides = [side(outgoing, shows[0]), side(incoming, shows[1])];
        // A transition's first frame is a plain picture of the outgoing shot.
        Self { blend: blend.filter(|blend| blend.progress > 0.0 || sides[0].is_none()), sides }
    }

    /// The key of the frame's picture.
    pub fn key(&self, job: &Job, options: &Options, scene_file: &Path) -> Digest {
        let keys = self.side_keys();
        if let (None, Some(key)) = (self.blend, keys[0].or(keys[1])) {
            return key;
        }
        let key = (BUILD_ID, [options.width, options.height], self.blend, keys).digest();
        marked_if_numbered(key, job, scene_file)
    }

    /// The scenes that would be traced.
    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.side_scenes().into_iter().flatten()
    }

    /// The scenes that would be traced for the outgoing side, and those for the incoming one.
    pub fn side_scenes(&self) -> [&[Scene]; 2] {
        self.sides.each_ref().map(|side| match side {
            Some(Side { picture: SidePicture::New(scenes), .. }) => &scenes[..],
            _ => &[],
        })
    }

    /// Puts the files of earlier runs in place of the whole frame, whose key is `key`, or else of its sides.
    pub fn take_kept(&mut self, key: Digest, destinations: &Destinations) {
        if let Some(files) = destinations.kept(key) {
            *self = Self { blend: None, sides: [None, Some(Side { key, picture: SidePicture::Kept(files) })] };
        } else if self.blend.is_some() {
            for side in self.sides.iter_mut().flatten() {
                if let Some(files) = destinations.kept(side.key) {
                    side.picture = SidePicture::Kept(files);
                }
            }
        }
    }
}

impl<T> Composite<T> {
    /// Makes the composite of a frame in a transition, if earlier runs have kept all its sides.
    pub fn of_kept_sides(blend: Blend, keys: SideKeys, destinations: &Destinations) -> Option<Self> {
        let side = |key| Some(Side { key, picture: SidePicture::Kept(destinations.kept(key)?) });
        let [outgoing, incoming] = keys.map(|key| key.map_or(Some(None), |key| side(key).map(Some)));
        Some(Self { blend: Some(blend), sides: [outgoing?, incoming?] })
    }

    pub fn side_keys(&self) -> SideKeys {
        self.sides.each_ref().map(|side| side.as_ref().map(|side| side.key))
    }

    /// The number of sides that no earlier run has made.
    pub fn new_sides(&self) -> usize {
        self.sides.iter().flatten().filter(|side| matches!(side.picture, SidePicture::New(_))).count()
    }

    /// Whether an earlier run made this very frame.
    pub fn is_kept(&self) -> bool {
        self.blend.is_none() && self.new_sides() == 0
    }
}
