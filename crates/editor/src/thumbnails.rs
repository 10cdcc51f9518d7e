//! Small pictures of materials, lighting rigs and backdrops.

use crate::document::Version;
use crate::preview::Image;
use crate::studio::{self, Framing, Material, Set, SetKind};
use kinora_base::{Cancel, DVec3, Shared};
use kinora_lang::{Clock, Evaluator, Setup};
use kinora_scene::Scene;
use kinora_syntax::apply;
use std::path::Path;

/// A thumbnail's width and height in pixels.
pub const SIZE: [u32; 2] = [128, 104];
const BALL: &str = "sphere { <0, 1, 0>, 1";
const FRAMING: Framing = Framing { target: DVec3::Y, radius: 2.0, turn: 0.0 };
const LIGHTING: &str = "Studio_Three_Point(1, 0)";
const BACKDROP: &str = "Studio_Grid(8)";

/// Evaluates some text in a studio, with a camera that sees a ball from so far away.
fn studio_scene(text: &str, distance: f64, cancel: &Cancel) -> Option<Scene> {
    let text = format!(
        "#version 3.7; global_settings {{ assumed_gamma 1 }} #include \"{}\"
        camera {{ location y + {distance}*<0, 0.2, -1> look_at y right x*image_width/image_height angle 36 }} {text}",
        studio::FILE
    );
    let setup =
        Setup { text: Some(text.into()), image_size: SIZE, cancel: cancel.clone(), dry_run: true, ..Setup::default() };
    Some(Evaluator::new(Path::new("thumbnail.pov"), setup).evaluate(&Clock::default()).ok()?.scene)
}

/// Renders a ball of one of the studio's materials.
pub fn of_studio_material(Material { keyword, name }: &Material, cancel: &Cancel) -> Option<Image> {
    let text = format!("{LIGHTING} {BACKDROP} {BALL} {keyword} {{ {name} }} }}");
    Image::render(&studio_scene(&text, 4.4, cancel)?, SIZE, cancel)
}

/// Renders a ball under a lighting rig or before a backdrop.
pub fn of_set(set: &Set, cancel: &Cancel) -> Option<Image> {
    let other = if set.kind == SetKind::Lighting { "Studio_Seamless(rgb 0.25, 8)" } else { LIGHTING };
    let text = format!("{} {other} {BALL} material {{ Studio_Porcelain }} }}", set.call(FRAMING));
    Image::render(&studio_scene(&text, 7.0, cancel)?, SIZE, cancel)
}

/// Renders a ball of each of a scene's own materials, as the scene has declared them by its end at a clock.
pub fn of_own_materials(
    materials: &[Material],
    (version, base_setup, clock): (&Version, &Setup, &Clock),
    cancel: &Cancel,
) -> Option<impl Iterator<Item = Option<Image>> + use<>> {
    let ball =
        |Material { keyword, name }: &Material| format!("{BALL} #ifdef ({name}) {keyword} {{ {name} }} #end }}\n");
    let tree = &version.scene.tree;
    let text = apply(tree.text(), vec![tree.append_lines(&String::from_iter(materials.iter().map(ball)))]);
    let setup = Setup { text: Some(text.into()), cancel: cancel.clone(), reuse: false, ..version.setup(base_setup) };
    let own = Evaluator::new(&version.scene.path, setup).evaluate(clock).ok()?.scene;
    let last = own.objects.iter().rev().flat_map(|run| run.iter().rev()).take(materials.len());
    let (balls, cancel) = (Vec::from_iter(last.cloned()), cancel.clone());
    let mut stage = studio_scene(&format!("{LIGHTING} {BACKDROP}"), 4.4, &cancel)?;
    stage.settings.gamma = own.settings.gamma;
    Some(balls.into_iter().rev().map(move |ball| {
        let mut scene = stage.clone();
        scene.objects.push(Shared::new(vec![ball]));
        Image::render(&scene, SIZE, &cancel)
    }))
}
