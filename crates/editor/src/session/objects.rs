//! Adding, copying, deleting and moving objects, and placing the camera.

use super::Session;
use crate::preview::Role;
use crate::rounding::{round_number, rounded};
use kinora_base::DVec3;
use kinora_syntax::{Pivot, TransformDelta, TransformKind, format_numbers};

/// The objects of the Add menu: each one's name, its keyword and its body at a size of 1.
pub const ADDITIONS: [(&str, &str, &str); 8] = [
    ("Sphere", "sphere", "0, 0.5"),
    ("Box", "box", "-0.5, 0.5"),
    ("Cylinder", "cylinder", "-0.5*y, 0.5*y, 0.5"),
    ("Cone", "cone", "-0.5*y, 0.5, 0.5*y, 0"),
    ("Torus", "torus", "0.5, 0.18"),
    ("Text", "text", "ttf \"cyrvetic.ttf\" \"Hello\" 0.2, 0"),
    ("Point light", "light_source", "0, rgb 0.7"),
    ("Spotlight", "light_source", "0, rgb 1\n  spotlight point_at -y radius 20 falloff 30"),
];

/// New objects take these colours in turn.
const COLOURS: [&str; 4] = ["<0.08, 0.35, 0.8>", "<0.95, 0.6, 0.05>", "<0.1, 0.55, 0.25>", "<0.6, 0.12, 0.5>"];

impl Session {
    /// Adds one of [`ADDITIONS`] in the middle of the view.
    pub fn add_object(&mut self, addition: usize) {
        let (_, keyword, body) = ADDITIONS[addition];
        let Some((lens, snapshot)) = self.lens().zip(self.snapshot()) else { return };
        let target = self.orbit.unwrap_or_else(|| crate::lens::Orbit::from_lens(&lens, snapshot.middle())).target;
        let size = round_number(lens.height_at(target).max(1e-3) / 5.0);
        let (mut lines, mut place) = (vec![body.to_owned()], target);
        if keyword == "light_source" {
            place += DVec3::Y * 2.0 * size;
        } else {
            lines.push(format!("pigment {{ rgb {} }}", COLOURS[snapshot.nodes.len() % COLOURS.len()]));
            lines.push("finish { specular 0.4 roughness 0.01 }".into());
            lines.extend((size != 1.0).then(|| format!("scale {}", format_numbers(&[size]))));
        }
        lines.push(format!("translate {}", format_numbers(&rounded(place, 100.0 * size).to_array())));
        self.add_block("Add object", &format!("{keyword} {{\n  {}\n}}", lines.join("\n  ")));
    }

    /// Puts lines where new text goes, and selects the last outermost block among them.
    pub fn add_block(&mut self, label: &str, lines: &str) {
        if let Some(&last) = self.insert_lines(label, lines).last() {
            self.select(Some(last));
        }
    }

    /// Copies the selected block and selects the copy. Returns whether that could be done.
    pub fn duplicate_selection(&mut self) -> bool {
        let Some(place) = self.selected_block() else { return false };
        let old = self.document.source(place.file).clone();
        let is_done = self.edit("Duplicate", place.file, |tree| Some(vec![tree.duplicate_block(place.block)?]));
        if is_done {
            let ids = &self.document.source(place.file).ids;
            self.select(ids.get(place.block + ids.len() - old.ids.len()).copied());
        }
        is_done
    }

    /// Deletes the selected block.
    pub fn delete_selection(&mut self) {
        let Some(place) = self.selected_block() else { return };
        if self.edit("Delete", place.file, |tree| Some(vec![tree.remove_block(place.block)?])) {
            self.select(None);
        }
    }

    /// Returns the point that the selection rotates and scales about.
    pub fn pivot(&self) -> Option<Pivot> {
        let (node, place) = (self.node()?, self.selected_block()?);
        Some(self.document.tree(place.file).pivot(place.block, node.bounds, self.clock()))
    }

    /// Transforms the selection by the whole of a drag so far. With auto-key, that is keyed at the playhead.
    pub fn transform(&mut self, kind: TransformKind, by: DVec3, pivot: Pivot) {
        // A drag starts again from the text before its step, so this needs a step of its own.
        if self.auto_key && !self.can_take_keys("Rename") {
            return;
        }
        let (Some(place), label) = (self.selected_block(), ["Move", "Rotate", "Scale"][kind as usize]) else { return };
        let (delta, playhead) = (TransformDelta { kind, by, pivot }, self.playhead());
        let is_changed = self.drag(label, place.file, |tree| match by == kind.identity() {
            true => Some(Vec::new()),
            false => tree.transform_by(place.block, &delta, playhead),
        });
        if is_changed && self.auto_key && self.frame > 1 && by != kind.identity() {
            self.make_film(label);
        }
    }

    /// Puts the camera where the view is, and looks through it. With auto-key, that is keyed at the playhead.
    pub fn set_camera_from_view(&mut self) {
        const LABEL: &str = "Set camera";
        if self.auto_key && !self.can_take_keys(LABEL) {
            return;
        }
        let Some((orbit, snapshot)) = self.orbit.zip(self.status.snapshot.clone()) else { return };
        let ends = [orbit.location(), orbit.target];
        let camera =
            snapshot.nodes.iter().find(|node| node.role == Role::Camera).and_then(|it| self.document.find(it.id));
        let Some(place) = camera else {
            let [from, to] = ends.map(|end| format_numbers(&rounded(end, orbit.distance).to_array()));
            self.orbit = None;
            return self.add_block(LABEL, &format!("camera {{\n  location {from}\n  look_at {to}\n}}"));
        };
        let (old, playhead) = (&snapshot.scene.camera, self.playhead());
        let Some(placement) = self.document.tree(place.file).block_to_parent(place.block, playhead.clock) else {
            return self
                .notify("The camera's transforms are worked out by the scene, so set its location in the source.");
        };
        let local = |point| rounded(placement.inverse().transform_point3(point), orbit.distance);
        let ahead = || local(old.location + old.direction.normalize_or_zero() * orbit.distance);
        let old_ends = [local(old.location), old.look_at.map_or_else(ahead, |point| rounded(point, orbit.distance))];
        let is_set = self.edit(LABEL, place.file, |tree| {
            let set = |word, end: usize| tree.set_item(place.block, word, [old_ends[end], local(ends[end])], playhead);
            Some([set("location", 0)?, set("look_at", 1)?].concat())
        });
        if is_set {
            self.orbit = None;
            if self.auto_key && self.frame > 1 {
                self.make_film(LABEL);
            }
        }
    }
}
