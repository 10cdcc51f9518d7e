//! Controls that several panes use.

use super::icons::Icon;
use super::theme;
use crate::action::Action;
use crate::commands::Command;
use eframe::egui::{Button, DragValue, Id, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo, vec2};

/// Makes a control that its caller paints. The name is for screen readers.
pub fn area(ui: &Ui, rect: Rect, id: Id, name: &str, sense: Sense) -> Response {
    let response = ui.interact(rect, id, sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    response
}

pub(crate) fn icon_button(ui: &mut Ui, icon: Icon, command: Command, actions: &mut Vec<Action>) {
    let response = ui.add(Button::new("").min_size(vec2(28.0, 22.0))).accessible_name(command.describe().0);
    icon.paint(ui.painter(), response.rect.center(), theme::TEXT);
    action_on_click(response, command, actions);
}

/// Asks for a command when a control is clicked, and gives the control a tooltip with its shortcut.
pub(crate) fn action_on_click(response: Response, command: Command, actions: &mut Vec<Action>) {
    let (name, shortcut) = command.describe();
    let tip = format!("{name} ({})", response.ctx.format_shortcut(&shortcut));
    actions.extend(response.on_hover_text(tip).clicked().then_some(Action::Do(command)));
}

/// Shows a heading within the inspector.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.separator();
    ui.label(RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(0.8));
}

/// Shows a row of fields, named such as "To x", and returns whether any changed.
pub fn numbers(ui: &mut Ui, name: &str, numbers: &mut [f64], speed: f64) -> bool {
    let (count, mut is_changed) = (numbers.len() as f32, false);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = (ui.available_width() - 3.0 * count) / count;
        for (index, (number, part)) in numbers.iter_mut().zip(["x", "y", "z", "t", "w"]).enumerate() {
            let field = DragValue::new(number).speed(speed).min_decimals(0).max_decimals(4).update_while_editing(false);
            let field =
                field.custom_formatter(|number, _| kinora_syntax::format_numbers(&[(number * 1e4).round() / 1e4]));
            let response = ui.add_sized([width, 22.0], field).accessible_name(format!("{name} {part}"));
            if let Some(colour) = theme::AXES.get(index).filter(|_| count > 1.0) {
                ui.painter().vline(response.rect.left() + 1.5, response.rect.y_range().shrink(4.0), (2.0, *colour));
            }
            is_changed |= response.changed();
        }
    });
    is_changed
}

/// Shows a label in a column of its own, and then a control.
pub fn row<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let left = ui.cursor().left();
        ui.weak(label);
        ui.add_space((left + 62.0 - ui.cursor().left()).max(0.0));
        control(ui)
    });
    row.inner
}

/// Shows a row of controls over the top of the picture.
pub fn banner<R>(ui: &Ui, viewport: Rect, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let area = eframe::egui::Area::new(Id::unique("banner")).pivot(eframe::egui::Align2::CENTER_TOP);
    let frame = theme::header().corner_radius(6).stroke((1.0, theme::RAISED));
    area.fixed_pos(viewport.center_top() + vec2(0.0, 16.0))
        .show(ui.ctx(), |ui| frame.show(ui, |ui| ui.horizontal(contents).inner).inner)
        .inner
}

/// Makes the button that a dialog or screen leads to.
pub fn primary(text: &str) -> Button<'_> {
    Button::new(RichText::new(text).strong()).fill(theme::ACCENT)
}

/// Selects all of a text field, so that typing replaces it.
pub(crate) fn select_text(ui: &Ui, field: Id, text: &str) {
    let mut state = eframe::egui::TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    state.cursor.set_char_range(Some(eframe::egui::text::CCursorRange::select_all_str(text)));
    state.store(ui.ctx(), field);
}
