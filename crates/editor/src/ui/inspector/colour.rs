//! A colour's swatch, with the picker that it opens.

use super::fields::{self, Control, Entered, GAP, HEIGHT};
use crate::rounding::to_places;
use crate::session::with_component;
use crate::widgets::{colour_picker, controls, theme};
use eframe::egui::ecolor::Hsva;
use eframe::egui::{Color32, Popup, PopupCloseBehavior, Rgba, Sense, StrokeKind, TextStyle, Ui, vec2};
use kinora_base::Gamma;
use kinora_syntax::format_numbers;

const SWATCH_WIDTH: f32 = 24.0;

/// Shows a colour, whose `numbers` are known unless it is an expression. Returns the text of a new one.
pub fn show(ui: &mut Ui, control: &Control, numbers: Option<Vec<f64>>) -> Option<String> {
    let word = control.field.colour_word;
    // A float after `rgbt` counts for the fourth component too.
    let size = 3 + word.matches(['f', 't']).count();
    let widened = |numbers: &[f64]| if let [all] = numbers { vec![*all; size] } else { numbers.to_vec() };
    let known = numbers.as_deref().or(control.evaluated.as_deref()).map(widened).filter(|all| all.len() >= 3);
    let gamma = if word.starts_with('s') { Gamma::Srgb } else { control.gamma };
    let picked = swatch(ui, control, known, size, gamma);
    let Some(numbers) = numbers else { return control.expression(ui).or(picked) };
    let entered = fields::numbers(ui, &control.name, &numbers, fields::room(ui), 0.005, control.range);
    picked.or(entered.map(|entered| match entered {
        Entered::Numbers(new) => format_numbers(&new),
        Entered::Text(index, text) => with_component(&numbers, index, text),
    }))
}

fn swatch(ui: &mut Ui, control: &Control, known: Option<Vec<f64>>, size: usize, gamma: Gamma) -> Option<String> {
    let (id, rect) = ui.allocate_space(vec2(SWATCH_WIDTH, HEIGHT));
    let response = controls::area(ui, rect, id, &format!("Swatch of {}", control.name), Sense::CLICK);
    let mut all = known.clone().unwrap_or_else(|| [1.0, 1.0, 1.0, 0.0, 0.0][..size].to_vec());
    // A light may be brighter than white. The picker has its hue, and the brightness stays as it is.
    let brightness = all[..3].iter().fold(1.0, |most: f64, &part| most.max(part));
    let [red, green, blue] = [0, 1, 2].map(|part| gamma.decode((all[part] / brightness).max(0.0) as f32));
    let colour = Color32::from(Rgba::from_rgb(red, green, blue));
    let fill = if known.is_some() { colour } else { theme::BACKGROUND };
    ui.painter().rect(
        rect,
        4.0,
        fill,
        (1.0, if response.hovered() { theme::TEXT } else { theme::RAISED }),
        StrokeKind::Inside,
    );
    if response.clicked() {
        ui.data_mut(|data| data.insert_temp(id, Hsva::from_rgb([red, green, blue])));
    }
    let mut is_changed = false;
    Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        // A grey has no hue, so the picker keeps its own state while it is open.
        let mut picked = ui.data(|data| data.get_temp(id)).unwrap_or(Hsva::from_rgb([red, green, blue]));
        let mut is_picked = colour_picker::show(ui, &mut picked);
        let (mut level, hex) = (brightness, colour.to_hex()[..7].to_owned());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0 * GAP;
            ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::RAISED;
            let typed = fields::typed(ui, "Hex colour", &hex, 80.0, TextStyle::Monospace);
            if let Some(colour) =
                typed.and_then(|typed| Color32::from_hex(&format!("#{}", typed.trim_start_matches('#'))).ok())
            {
                (picked, is_picked) = (colour.to_opaque().into(), true);
            }
            ui.weak("Brightness");
            let most = all[..3].iter().fold(0.0, |most: f64, &part| most.max(part));
            if let Some(Entered::Numbers(new)) =
                fields::numbers(ui, "Brightness of colour", &[most], 80.0, 0.01, [1e-3, 1e6])
            {
                (level, is_changed) = (new[0], true);
                all[..3].iter_mut().for_each(|part| *part = if most > 0.0 { *part * level / most } else { level });
                picked = Hsva::from_rgb([0, 1, 2].map(|part| gamma.decode((all[part] / level.max(1.0)) as f32)));
            }
        });
        if is_picked {
            all.splice(..3, picked.to_rgb().map(|part| f64::from(gamma.encode(part)) * level));
            is_changed = true;
        }
        ui.data_mut(|data| data.insert_temp(id, picked));
    });
    response.on_hover_text("Pick a colour");
    is_changed.then(|| format_numbers(&to_places(&all, 3)))
}
