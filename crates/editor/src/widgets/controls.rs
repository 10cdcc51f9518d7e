//! Controls that several panes use.

use super::icons::Icon;
use super::theme;
use crate::action::Action;
use crate::commands::Command;
use eframe::egui::{Align, Button, Id, Layout, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo, vec2};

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
    if response.on_hover_text(tip).clicked() {
        actions.push(Action::Do(command));
    }
}

/// Shows a heading within the inspector.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.separator();
    ui.label(RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(0.8));
}

/// Shows a label in a column of its own, and then a control.
pub fn row<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    wide_row(ui, label, 62.0, control)
}

/// Like [`row`], with a column of this width.
pub fn wide_row<R>(ui: &mut Ui, label: &str, width: f32, control: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let left = ui.cursor().left();
        ui.weak(label);
        ui.add_space((left + width - ui.cursor().left()).max(0.0));
        control(ui)
    });
    row.inner
}

/// Shows a bar's two groups of controls at its two ends, or on two lines if it is narrower than they need.
pub fn split_bar(ui: &mut Ui, needed_width: f32, mut group: impl FnMut(&mut Ui, Align)) {
    let line = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let fits = line.x >= needed_width;
    let right = Layout::right_to_left(Align::Center);
    ui.horizontal(|ui| {
        group(ui, Align::Min);
        if fits {
            ui.with_layout(right, |ui| group(ui, Align::Max));
        }
    });
    if !fits {
        ui.allocate_ui_with_layout(line, right, |ui| group(ui, Align::Max));
    }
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

/// Gives a text field the focus and selects all of it, so that typing replaces it.
pub(crate) fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = eframe::egui::TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(eframe::egui::text::CCursorRange::select_all_str(text)));
    state.store(&field.ctx, field.id);
}
