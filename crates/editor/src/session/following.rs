//! Aiming and focusing the camera on an object, wherever that goes.

use super::Session;
use super::properties::Change;
use crate::document::BlockId;
use crate::preview::{Node, Role};
use crate::rounding::{round_number, rounded};
use kinora_syntax::{Playhead, format_numbers};

/// A camera that has had no depth of field gets an aperture of about this share of the distance to its subject.
const APERTURE_SHARE: f64 = 0.08;

/// What a camera does with its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// It keeps the subject in the middle of the picture.
    Look,
    /// It keeps the subject sharp.
    Focus,
    /// Its focus goes over to the subject, from the playhead on.
    PullFocus,
}

impl Aim {
    /// Returns what the action is called.
    pub fn name(self) -> &'static str {
        ["Look at", "Focus on", "Pull focus to"][self as usize]
    }

    /// Returns the camera's item that it sets.
    pub fn word(self) -> &'static str {
        if self == Self::Look { "look_at" } else { "focal_point" }
    }
}

/// Whether a node has a middle to aim at.
pub fn can_be_subject(node: &Node) -> bool {
    matches!(node.role, Role::Shape | Role::Group) && !node.boxes[0].is_unbounded()
}

impl Session {
    /// Aims a camera at an object. If the text allows no following, it is aimed at where the object is now.
    pub fn aim_camera(&mut self, camera: BlockId, subject: BlockId, aim: Aim) -> Option<()> {
        let (label, snapshot) = (aim.name(), self.status.snapshot.clone()?);
        let picked = snapshot.node(subject).filter(|node| can_be_subject(node))?;
        let wholes = std::iter::successors(Some(picked), |node| Some(&snapshot.nodes[node.parent?]));
        let whole = wholes.last().filter(|whole| can_be_subject(whole) && whole.copies == 1);
        let centre = picked.boxes[0].centre();
        let distance = centre.distance(snapshot.scene.camera.location);
        self.document.end_step();
        let place = self.document.find(camera)?;
        self.edit(label, place.file, |tree| tree.fold_camera_transforms(place.block)).then_some(())?;
        let folded = self.document.source(place.file).clone();
        let (camera, point) =
            whole.and_then(|whole| self.put_camera_after(label, camera, whole)).unwrap_or_else(|| {
                // This takes back any name that the object got.
                drop(self.document.edit_from(label, place.file, &folded, Vec::new()));
                self.notify(format!(
                    "{} cannot be followed where it is written, so this is where it stands now.",
                    picked.label
                ));
                (camera, format_numbers(&rounded(centre, distance).to_array()))
            });
        self.select(Some(camera));
        let (path, playhead) = ([(aim.word(), 0)], self.playhead());
        if aim != Aim::Look && snapshot.scene.camera.blur.aperture == 0.0 {
            let aperture = Change::Set(format_numbers(&[round_number(APERTURE_SHARE * distance.max(1e-3))]));
            let unkeyed = Playhead { auto_key: false, ..playhead };
            self.change_property_at(label, camera, (&[("aperture", 0)], 0), &aperture, unkeyed)?;
        }
        if aim != Aim::PullFocus {
            return self.change_property_at(label, camera, (&path, 0), &Change::Set(point), playhead);
        }
        self.write_property(label, camera, &path)?;
        let (_, properties) = self.properties(camera)?;
        let field = properties.find(&path)?.fields.first()?;
        let now =
            field.numbers_at(playhead.clock).map_or(field.text_at(playhead.clock).into(), |it| format_numbers(&it));
        self.key_transition(label, camera, &path, [&now, &point])
    }

    /// Declares an object's centre before a camera. Returns the camera that is to follow it, and the centre's name.
    fn put_camera_after(&mut self, label: &str, camera: BlockId, subject: &Node) -> Option<(BlockId, String)> {
        let (camera, object) = (self.document.find(camera)?, self.document.find(subject.id)?);
        let (centre, edits) = self.document.tree(object.file).name_centre(object.block, &subject.label)?;
        (camera.file == object.file && self.edit(label, object.file, |_| Some(edits))).then_some(())?;
        let order = self.document.tree(camera.file).order_for_following(camera.block, object.block, &centre)?;
        // Each edit is made by itself, from the last, so that the blocks between them keep their identities.
        let mut edits = order.edits;
        edits.sort_by_key(|edit| edit.range.start);
        for edit in edits.into_iter().rev() {
            self.edit(label, camera.file, |_| Some(vec![edit]));
        }
        let source = self.document.source(camera.file);
        Some((source.ids[source.tree.cameras().nth(order.earlier_cameras)?], centre))
    }
}
