//! A square of saturations and values, above a bar of hues.
//!
//! egui's own picker has a button whose sign is in none of the editor's fonts.

use super::{controls, theme};
use eframe::egui::ecolor::{Hsva, HsvaGamma};
use eframe::egui::{Color32, Mesh, Sense, Ui, Vec2, vec2};

const WIDTH: f32 = 250.0;
/// A field is shaded between so many columns and rows. Each of the six primary and secondary hues gets a column.
const CELLS: u32 = 12;

/// Shows the picker, and returns whether it has changed the colour.
pub fn show(ui: &mut Ui, colour: &mut Hsva) -> bool {
    let old = HsvaGamma::from(*colour);
    let shade = |at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..old };
    let shaded = field(ui, "Saturation and value", 170.0, vec2(old.s, 1.0 - old.v), shade).map(shade);
    let hue = field(ui, "Hue", 20.0, vec2(old.h, 0.5), |at| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 });
    let Some(new) = shaded.or(hue.map(|at| HsvaGamma { h: at.x, ..old })) else { return false };
    *colour = new.into();
    true
}

/// Paints a field with a ring at `current`, and returns where the pointer presses it. Places run from 0 to 1.
fn field(ui: &mut Ui, name: &str, height: f32, current: Vec2, colour_at: impl Fn(Vec2) -> HsvaGamma) -> Option<Vec2> {
    let (id, rect) = ui.allocate_space(vec2(WIDTH, height));
    let mut mesh = Mesh::default();
    for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column))) {
        let (at, corner) = (vec2(column as f32, row as f32) / CELLS as f32, row * (CELLS + 1) + column);
        mesh.colored_vertex(rect.min + at * rect.size(), colour_at(at).into());
        if row < CELLS && column < CELLS {
            let below = corner + CELLS + 1;
            mesh.indices.extend([corner, corner + 1, below, corner + 1, below, below + 1]);
        }
    }
    ui.painter().add(mesh);
    for stroke in [(3.5, Color32::from_black_alpha(160)), (1.5, theme::TEXT)] {
        ui.painter().circle_stroke(rect.min + current.clamp(Vec2::ZERO, Vec2::splat(1.0)) * rect.size(), 5.0, stroke);
    }
    let pointer = controls::area(ui, rect, id, name, Sense::CLICK | Sense::DRAG).interact_pointer_pos()?;
    Some((rect.clamp(pointer) - rect.min) / rect.size())
}
