//! A row of fields for the components of a value.

use super::theme;
use crate::rounding::to_places;
use eframe::egui::{DragValue, Ui, vec2};
use kinora_syntax::format_numbers;
use std::cell::RefCell;

/// The height of a field.
pub const HEIGHT: f32 = 22.0;
/// The room between two fields.
pub const GAP: f32 = 3.0;
/// The range of a number that may be anything.
pub const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// What has been done to a row of numbers.
pub enum Entered {
    Numbers(Vec<f64>),
    /// Something other than a number was typed for the component with this index.
    Text(usize, String),
}

/// Shows a field for each number, which can be dragged or typed over.
pub fn numbers(ui: &mut Ui, name: &str, numbers: &[f64], width: f32, speed: f64, range: [f64; 2]) -> Option<Entered> {
    let (count, mut entered) = (numbers.len() as f32, None);
    let (width, shown) =
        (((width + GAP) / count - GAP).floor(), |number: f64| format_numbers(&to_places(&[number], 4)));
    for (index, (&old, part)) in numbers.iter().zip(["x", "y", "z", "t", "w"]).enumerate() {
        let (mut new, text) = (old, RefCell::new(None));
        let parse = |typed: &str| {
            let (typed, number) = (typed.trim(), typed.trim().replace(',', ".").replace('−', "-").parse::<f64>().ok());
            text.replace((number.is_none() && !typed.is_empty()).then(|| typed.to_owned()));
            number.filter(|number| number.is_finite() && typed != shown(old))
        };
        let drag = DragValue::new(&mut new).speed(speed).range(range[0]..=range[1]).clamp_existing_to_range(false);
        let drag = drag.update_while_editing(false).custom_parser(parse).clip_text(true);
        // A narrow field shows as many digits as it has room for, until it is typed in.
        let digits = if ui.memory(|memory| memory.has_focus(ui.next_auto_id())) {
            usize::MAX
        } else {
            (width as usize / 8).max(3)
        };
        let drag =
            drag.custom_formatter(move |number, _| shortened(shown(number), digits)).min_size(vec2(width, HEIGHT));
        let response = ui.add(drag).accessible_name(if count > 1.0 { format!("{name} {part}") } else { name.into() });
        if let Some(colour) = theme::AXES.get(index).filter(|_| count > 1.0) {
            ui.painter().vline(response.rect.left() + 1.5, response.rect.y_range().shrink(4.0), (2.0, *colour));
        }
        if let Some(text) = text.take() {
            entered = Some(Entered::Text(index, text));
        } else if response.changed() {
            let mut all = numbers.to_vec();
            all[index] = new;
            entered = Some(Entered::Numbers(all));
        }
    }
    entered
}

/// Rounds a number's text to about so many characters, keeping all before its point.
fn shortened(text: String, most: usize) -> String {
    match (text.find('.').filter(|_| text.len() > most), text.parse::<f64>()) {
        (Some(point), Ok(number)) => format!("{number:.*}", most.saturating_sub(point + 1)),
        _ => text,
    }
}

/// Like [`numbers`], for plain numbers only. Returns them if one has changed.
pub fn plain_numbers(ui: &mut Ui, name: &str, values: &[f64], width: f32, speed: f64) -> Option<Vec<f64>> {
    ui.spacing_mut().item_spacing.x = GAP;
    match numbers(ui, name, values, width, speed, UNBOUNDED)? {
        Entered::Numbers(new) => Some(new),
        Entered::Text(..) => None,
    }
}
