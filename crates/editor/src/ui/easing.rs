//! A picker that draws each easing.

use crate::widgets::{controls, theme};
use eframe::egui::{Align2, Button, Color32, Painter, Popup, Rect, ScrollArea, Sense, Ui, pos2, vec2};
use kinora_motion::{Easing, Timing};

/// ClockMod's motion clocks, each as it is written and as it is shown.
const CLOCKS: [(&str, &str); 10] = [
    ("", "Constant"),
    ("A", "Accelerated"),
    ("D", "Decelerated"),
    ("S", "S-curve"),
    ("T", "Triangle"),
    ("J", "Jump"),
    ("B", "Bounce"),
    ("O", "Oscillate"),
    ("W", "Wave"),
    ("R", "Recoil"),
];

pub fn shown_name(written: &str) -> &str {
    let easing = written.parse::<Easing>().ok();
    let clock = CLOCKS.iter().find(|(letter, _)| letter.parse().ok() == easing).map(|(_, name)| *name);
    clock.unwrap_or(if written.starts_with("cubic-bezier") { "Bézier" } else { written })
}

pub fn paint_curve(painter: &Painter, rect: Rect, timing: Timing, colour: Color32) {
    let steps = (rect.width() / 1.5).clamp(2.0, 120.0) as usize;
    let shares: Vec<f32> = (0..=steps).map(|step| timing.share(step as f64 / steps as f64, 0.0, 1.0) as f32).collect();
    let (low, high) = shares.iter().fold((0f32, 1f32), |(low, high), &share| (low.min(share), high.max(share)));
    let point =
        |(step, share): (usize, &f32)| rect.lerp_inside([step as f32 / steps as f32, (high - share) / (high - low)]);
    painter.line(shares.iter().enumerate().map(point).filter(|at| at.is_finite()).collect(), (1.3, colour));
}

/// Returns the easing that was picked, as it is written.
pub fn picker(ui: &mut Ui, current: &str, timing: Timing) -> Option<String> {
    let button = Button::new(shown_name(current)).right_text("").min_size(vec2(ui.available_width() - 3.0, 22.0));
    let button =
        ui.add(button).accessible_name("Motion clock").on_hover_text("How the value gets from one end to the other");
    let sketch =
        Rect::from_min_max(button.rect.right_top() + vec2(-36.0, 4.0), button.rect.right_bottom() - vec2(8.0, 4.0));
    paint_curve(ui.painter(), sketch, timing, theme::SELECTED);
    let mut picked = None;
    Popup::menu(&button).show(|ui| {
        ui.set_width(6.0 * 80.0);
        let clocks = CLOCKS.map(|(letter, _)| letter.to_owned()).to_vec();
        let named = Easing::names().filter(|name| name.parse() != Ok(Easing::default()));
        let (families, others): (Vec<_>, _) =
            named.partition(|name| name.starts_with("in-") || name.starts_with("out-"));
        ScrollArea::vertical().max_height(440.0).min_scrolled_height(440.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            for (title, names) in
                [("Motion clocks, which have a strength", clocks), ("Easings", others), ("Families", families)]
            {
                ui.weak(title);
                for names in names.chunks(6) {
                    ui.horizontal(|ui| {
                        picked = names.iter().filter(|name| tile(ui, name, timing)).last().cloned().or(picked.take())
                    });
                }
            }
        });
    });
    picked
}

fn tile(ui: &mut Ui, name: &str, current: Timing) -> bool {
    let (id, rect) = ui.allocate_space(vec2(75.0, 58.0));
    let (response, easing) =
        (controls::area(ui, rect, id, shown_name(name), Sense::click()), name.parse().unwrap_or_default());
    let fill = match response.hovered() {
        _ if easing == current.easing => theme::ACCENT,
        true => theme::RAISED,
        false => theme::BACKGROUND,
    };
    ui.painter().rect_filled(rect, 4.0, fill);
    let sketch = Rect::from_min_max(rect.min + vec2(14.0, 7.0), rect.max - vec2(14.0, 21.0));
    paint_curve(
        ui.painter(),
        sketch,
        Timing { easing, strength: current.strength, ..Timing::default() },
        theme::SELECTED,
    );
    ui.painter().text(
        pos2(rect.center().x, rect.bottom() - 4.0),
        Align2::CENTER_BOTTOM,
        shown_name(name),
        theme::small(),
        theme::TEXT,
    );
    response.clicked()
}
