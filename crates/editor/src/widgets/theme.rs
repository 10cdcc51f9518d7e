//! Colours and spacing. The greys are near neutral so that they do not bias the picture; amber always means "selected".

use eframe::egui::{Color32, Context, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2};
use kinora_syntax::TransformKind;

pub const BACKGROUND: Color32 = Color32::from_rgb(22, 23, 26);
pub const PANEL: Color32 = Color32::from_rgb(35, 37, 41);
pub const HEADER: Color32 = Color32::from_rgb(28, 30, 33);
pub const RAISED: Color32 = Color32::from_rgb(55, 58, 65);
pub const LINE: Color32 = Color32::from_rgb(48, 51, 57);
pub const TEXT: Color32 = Color32::from_rgb(226, 228, 232);
pub const WEAK: Color32 = Color32::from_rgb(150, 155, 165);
pub const ACCENT: Color32 = Color32::from_rgb(66, 116, 196);
pub const SELECTED: Color32 = Color32::from_rgb(255, 175, 64);
pub const ERROR: Color32 = Color32::from_rgb(255, 112, 104);
pub const READY: Color32 = Color32::from_rgb(96, 190, 126);
/// The colour of what lies before the playhead.
pub const PAST: Color32 = Color32::from_rgb(90, 220, 130);
/// The colour of what lies after the playhead.
pub const FUTURE: Color32 = Color32::from_rgb(120, 150, 255);
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(245, 84, 96), Color32::from_rgb(136, 208, 64), Color32::from_rgb(72, 150, 255)];

/// Returns the colour of a track's keys.
pub fn of_kind(kind: Option<TransformKind>) -> Color32 {
    match kind {
        Some(TransformKind::Translate) => Color32::from_rgb(64, 156, 168),
        Some(TransformKind::Rotate) => Color32::from_rgb(146, 118, 208),
        Some(TransformKind::Scale) => Color32::from_rgb(200, 112, 140),
        None => Color32::from_rgb(124, 148, 96),
    }
}

/// Returns the colour of an object's name and marks. Of the selected objects, the active one is the lightest.
pub fn of_selection(is_selected: bool, is_active: bool) -> Color32 {
    match (is_selected, is_active) {
        (_, true) => SELECTED,
        (true, false) => Color32::from_rgb(240, 128, 48),
        (false, false) => TEXT,
    }
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn header() -> Frame {
    Frame::NONE.fill(HEADER).inner_margin(Margin::symmetric(8, 5))
}

pub(crate) fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        for (kind, size) in
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 19.0)]
        {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.interaction.selectable_labels = false;
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 5.0), vec2(8.0, 3.0));
        style.spacing.interact_size.y = 22.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BACKGROUND);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, RAISED), Some(WEAK));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT, Stroke::new(1.0, Color32::WHITE));
        (visuals.error_fg_color, visuals.warn_fg_color) = (ERROR, SELECTED);
        let (widgets, lit) = (&mut visuals.widgets, Color32::from_rgb(72, 76, 85));
        for (look, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, RAISED, TEXT),
            (&mut widgets.hovered, lit, Color32::WHITE),
            (&mut widgets.active, ACCENT, Color32::WHITE),
            (&mut widgets.open, lit, Color32::WHITE),
        ] {
            (look.bg_fill, look.weak_bg_fill, look.fg_stroke.color) = (fill, fill, text);
            (look.corner_radius, look.bg_stroke, look.expansion) = (CornerRadius::same(4), Stroke::NONE, 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
}
