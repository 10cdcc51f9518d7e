//! What the Add menu writes: shapes, lights, titles, files and characters.

use super::Session;
use crate::preview::Role;
use crate::rounding::{round_number, rounded};
use crate::viewpoint::Orbit;
use kinora_base::{Aabb, DVec3};
use kinora_lang::has_extension;
use kinora_motion::Path as Curve;
use kinora_syntax::{Edit, format_numbers, quote, unescape};
use std::path::Path;

/// The objects of the Add menu: each one's name, its keyword, its body at a size of 1, and how far that reaches below
/// its origin.
pub const ADDITIONS: [(&str, &str, &str, f64); 8] = [
    ("Sphere", "sphere", "0, 0.5", 0.5),
    ("Box", "box", "-0.5, 0.5", 0.5),
    ("Cylinder", "cylinder", "-0.5*y, 0.5*y, 0.5", 0.5),
    ("Cone", "cone", "-0.5*y, 0.5, 0.5*y, 0", 0.5),
    ("Torus", "torus", "0.5, 0.18", 0.18),
    ("Text", "text", "ttf \"cyrvetic.ttf\" \"Hello\" 0.2, 0", 0.0),
    ("Point light", "light_source", "0, rgb 0.7", 0.0),
    ("Spotlight", "light_source", "0, rgb 1\n  spotlight point_at -y radius 20 falloff 30", 0.0),
];

/// The captions of the Add menu, each with its name. The lower third keeps to the left edge at any aspect ratio.
pub const CAPTIONS: [(&str, &str); 2] = [
    (
        "Title",
        r#"cel { // Title
  text "Title" font "timrom.ttf" size 170 at <500, 790>
  fill linear { <0, 0>, <0, 1> [0 rgb <1, 0.85, 0.6>] [0.7 rgb 1] }
  fx extrude { 0.03 toward <2, -6> color rgb 0.02 }
}"#,
    ),
    (
        "Lower third",
        r#"cel { // Lower third
  drawing { // Band
    outline { <0, 90>, <760, 90>, <760, 230>, <0, 230> }
    fill linear { <0, 0>, <1, 0> [0.45 rgbt <0, 0, 0, 0.06>] [0.65 rgbt <0, 0, 0, 0.14>] [0.8 rgbt <0, 0, 0, 0.4>] [1 rgbt <0, 0, 0, 1>] }
  }
  drawing { // Accent
    outline { <0, 90>, <10, 90>, <10, 230>, <0, 230> }
    fill rgb <1, 0.45, 0.05>
  }
  drawing { // Name
    text "Name" size 54 at <38, 183> align left
    fill rgb 1
  }
  drawing { // Role
    text "Role or place" size 32 at <40, 125> align left
    fill rgb <1, 0.7, 0.35>
  }
  translate <570 - 500*image_width/image_height, 0>
  opacity 1
}"#,
    ),
];

/// New objects take these colours in turn.
const COLOURS: [&str; 4] = ["<0.08, 0.35, 0.8>", "<0.95, 0.6, 0.05>", "<0.1, 0.55, 0.25>", "<0.6, 0.12, 0.5>"];
/// The picture is about so many new objects high.
const OBJECTS_HIGH: f64 = 5.0;
/// A new object tries these places in turn, in its own sizes to the right of the view's middle.
const SIDESTEPS: [f64; 7] = [0.0, 1.5, -1.5, 3.0, -3.0, 4.5, -4.5];
/// Once that row is full, it tries these rows, in its own sizes beyond the first.
const ROWS: [f64; 5] = [0.0, -1.5, 1.5, 3.0, 4.5];

/// A kind of file that can be added to a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Media {
    /// A 3D model.
    Model,
    /// A picture, which becomes a cel.
    Image,
    /// An SVG or D-MAC drawing, which becomes a cel.
    Drawing,
    /// A sound, which starts at the playhead.
    Sound,
}

impl Media {
    /// All the kinds.
    pub const ALL: [Self; 4] = [Self::Model, Self::Image, Self::Drawing, Self::Sound];

    /// Returns what the Add menu calls the kind.
    pub fn name(self) -> &'static str {
        ["Model…", "Image…", "SVG drawing…", "Sound…"][self as usize]
    }

    /// Lists the extensions of such files, in small letters.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Model => &["glb", "gltf", "obj", "stl", "ply"],
            Self::Image => &["png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "tga"],
            Self::Drawing => &["svg", "dmac"],
            Self::Sound => kinora_sound::EXTENSIONS,
        }
    }

    /// Tells a file's kind by its extension.
    pub fn of(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| has_extension(path, kind.extensions()))
    }
}

/// One of the characters of `characters.inc`.
#[derive(Clone, Copy)]
pub struct Character {
    /// The start of its names in that file, which is also its name in the Add menu.
    pub kind: &'static str,
    name: &'static str,
    colour: &'static str,
    stride: f64,
    cycles_a_second: f64,
}

/// The characters of the Add menu.
pub const CHARACTERS: [Character; 3] = [
    Character { kind: "Biped", name: "Robot", colour: "<0.05, 0.32, 0.75>", stride: 0.9, cycles_a_second: 1.4 },
    Character { kind: "Quadruped", name: "Dog", colour: "<0.6, 0.27, 0.07>", stride: 0.5, cycles_a_second: 2.6 },
    Character { kind: "Insect", name: "Ant", colour: "<0.55, 0.06, 0.03>", stride: 0.4, cycles_a_second: 3.0 },
];

fn vector(point: DVec3, size: f64) -> String {
    format_numbers(&rounded(point, 10.0 * size).to_array())
}

/// Writes a round place. Its height stays exact, so that what stands there touches the floor.
fn standing_place(place: DVec3, size: f64) -> String {
    format_numbers(&rounded(place, 100.0 * size).with_y(rounded(place, size).y).to_array())
}

fn block(head: &str, lines: &[String]) -> String {
    format!("{head}\n  {}\n}}", lines.join("\n  "))
}

fn scaling(size: f64) -> Option<String> {
    (size != 1.0).then(|| format!("scale {}", format_numbers(&[size])))
}

impl Session {
    /// Returns a size that suits the view at a point.
    fn size_at(&self, point: DVec3) -> f64 {
        self.viewpoint().map_or(1.0, |viewpoint| round_number(viewpoint.height_at(point).max(1e-3) / OBJECTS_HIGH))
    }

    /// Finds a place near the middle of the view that no small object takes up, for something so many sizes wide.
    fn free_place(&self, width: f64) -> Option<(DVec3, f64)> {
        let (viewpoint, snapshot) = self.viewpoint().zip(self.snapshot())?;
        let target = self.orbit.unwrap_or_else(|| Orbit::from_viewpoint(&viewpoint, snapshot.middle())).target;
        let size = self.size_at(target);
        let shapes = snapshot.nodes.iter().filter(|node| matches!(node.role, Role::Shape | Role::Group));
        let is_small = |bounds: &&Aabb| bounds.size().max_element() < OBJECTS_HIGH * size;
        let taken = Vec::from_iter(shapes.flat_map(|node| &node.boxes).filter(is_small));
        let reach = DVec3::new(0.5, 2.0, 0.5) * width * size;
        let is_free = |at: &DVec3| {
            !taken.iter().any(|bounds| bounds.min.cmplt(*at + reach).all() && bounds.max.cmpgt(*at - reach).all())
        };
        let right = viewpoint.right.normalize_or_zero() * size;
        let mut places =
            ROWS.into_iter().flat_map(|row| SIDESTEPS.map(|step| target + right * step + right.cross(DVec3::Y) * row));
        Some((places.find(is_free).unwrap_or(target), size))
    }

    /// Adds one of [`ADDITIONS`] near the middle of the view. A shape stands on any floor that is near.
    pub fn add_object(&mut self, addition: usize) {
        let (_, keyword, body, depth) = ADDITIONS[addition];
        let Some(((mut place, size), snapshot)) = self.free_place(1.0).zip(self.snapshot()) else { return };
        let mut lines = vec![body.to_owned()];
        if keyword == "light_source" {
            place = rounded(place + DVec3::Y * 2.0 * size, 100.0 * size);
        } else {
            let floor =
                snapshot.surface_on((place, -DVec3::Y)).filter(|floor| place.y - floor.y < OBJECTS_HIGH / 2.0 * size);
            place.y = floor.map_or(place.y, |floor| floor.y + depth * size);
            lines.push(format!("pigment {{ rgb {} }}", COLOURS[snapshot.nodes.len() % COLOURS.len()]));
            lines.push("finish { specular 0.4 roughness 0.01 }".into());
            lines.extend(scaling(size));
        }
        lines.push(format!("translate {}", standing_place(place, size)));
        self.add_block("Add object", &block(&format!("{keyword} {{"), &lines));
    }

    /// Adds a model, which stands on whatever lies below the middle of the view, or an image or a drawing as a cel.
    pub fn add_media(&mut self, path: &Path) {
        let name = self.document.source(0).path.parent().and_then(|folder| path.strip_prefix(folder).ok());
        let Some((kind, name)) = Media::of(path).zip(name.unwrap_or(path).to_str()) else {
            return self
                .notify(format!("{} is no model, image, drawing or sound that a scene can name.", path.display()));
        };
        let file = name.replace(std::path::MAIN_SEPARATOR, "/");
        let name = quote(&file);
        let (label, keyword, lines) = match kind {
            Media::Model => {
                let (place, size) = self.free_place(2.0).unwrap_or((DVec3::ZERO, 1.0));
                let floor = self.snapshot().and_then(|snapshot| snapshot.surface_on((place, -DVec3::Y)));
                let place = floor.unwrap_or(place - DVec3::Y * size);
                let fit = format!("{name} fit {}", format_numbers(&[2.0 * size]));

                ("Add model", "model", vec![fit, format!("translate {}", standing_place(place, size))])
            }
            Media::Sound => return self.add_sound(&file),
            Media::Image => ("Add image", "cel", vec![format!("image {name}"), "fx zoom { 0.5 }".into()]),
            Media::Drawing => ("Add drawing", "cel", vec![name, "fx zoom { 0.5 }".into()]),
        };
        self.add_block(label, &block(&format!("{keyword} {{"), &lines));
        if let Some(id) = self.selection {
            self.name_block(label, id, &path.file_stem().unwrap_or_default().to_string_lossy());
        }
    }

    /// Names the files in the scene's folder from there. Until a scene is saved, its files have their whole paths.
    pub fn shorten_file_names(&mut self) {
        let source = self.document.source(0).clone();
        let shortened = |at: usize| {
            let path = std::path::PathBuf::from(unescape(source.tree.string(at)?));
            let name = path.strip_prefix(source.path.parent()?).ok().filter(|_| path.is_file())?.to_str()?;
            Some(Edit::replace(source.tree.bytes(at), quote(&name.replace(std::path::MAIN_SEPARATOR, "/"))))
        };
        self.edit("Shorten file names", 0, |tree| Some((0..tree.token_count()).filter_map(shortened).collect()));
    }

    /// Adds a character that sets off along a path at the playhead, and halts at its end.
    pub fn add_character(&mut self, character: Character, path: &[DVec3]) {
        const LABEL: &str = "Add character";
        let Character { kind, name, colour, stride, cycles_a_second } = character;
        if path.is_empty() || !self.can_take_keys(LABEL) {
            return;
        }
        let is_free = |name: &String| !self.document.sources().any(|it| it.tree.defines(&format!("{name}_Pose")));
        let names = std::iter::once(name.to_owned()).chain((2..u32::MAX).map(|number| format!("{name}{number}")));
        let Some(name) = names.into_iter().find(is_free) else { return };
        let size = self.free_place(1.0).map_or(1.0, |(_, size)| size);
        self.select(None);
        // Starting and halting take about a cycle each.
        let seconds = (Curve::smooth(path).length() / (stride * size) + 2.0) / cycles_a_second;
        let [start, arrival] = self.span_from_playhead(seconds).map(|clock| format_numbers(&[clock]));
        let points = Vec::from_iter(path.iter().map(|&point| vector(point, size))).join(", ");
        let walk = [
            format!("  {kind}_Limbs() halt stride {}", format_numbers(&[stride * size])),
            format!("  path {{ {points} }}"),
            format!("  progress From ({start}, 0) To ({arrival}, 1)"),
        ];
        let pose = [format!("{kind}_Rig")].into_iter().chain(scaling(size)).chain(["walk {".into()]).chain(walk);
        let pose = block(&format!("#declare {name}_Pose = rig {{"), &Vec::from_iter(pose.chain(["}".into()])));
        let body = [
            format!("{kind}_Body({name}_Pose)"),
            format!("pigment {{ rgb {colour} }}"),
            "finish { specular 0.4 roughness 0.01 }".into(),
        ];
        self.add_block(LABEL, &format!("{pose}\n{}", block(&format!("object {{ // {name}"), &body)));
        self.edit(LABEL, 0, |tree| Some(Vec::from_iter(tree.include_once("characters.inc"))));
        self.make_film(LABEL);
    }
}
