//! The first screen.

use super::viewport::texture_of;
use crate::action::{Action, Destination};
use crate::commands::Command;
use crate::examples::{self, Example};
use crate::store::Recovery;
use crate::widgets::{controls, theme};
use eframe::egui::{
    Align2, Button, CentralPanel, Context, CursorIcon, FontId, Frame, Image, Panel, Rect, RichText, ScrollArea, Sense,
    StrokeKind, TextureHandle, Ui, vec2,
};
use kinora_base::Cancel;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

const THUMBNAIL: [u32; 2] = [320, 180];

pub struct Welcome {
    examples: Arc<[(Example, OnceLock<TextureHandle>)]>,
    recoveries: Vec<Recovery>,
    cancel: Cancel,
}

impl Welcome {
    /// Starts rendering the thumbnails.
    pub fn new(context: &Context, recoveries: Vec<Recovery>) -> Self {
        let examples = examples::all().map(|example| (example, OnceLock::new())).collect();
        let welcome = Self { examples, recoveries, cancel: Cancel::default() };
        let (examples, cancel, context) = (welcome.examples.clone(), welcome.cancel.clone(), context.clone());
        kinora_film::start_threads(None);
        rayon::spawn(move || {
            for (example, texture) in examples.iter().take_while(|_| !cancel.is_set()) {
                if let Some(image) = example.thumbnail(THUMBNAIL, &cancel) {
                    texture.get_or_init(|| texture_of(&context, &image));
                    context.request_repaint();
                }
            }
        });
        welcome
    }

    pub fn show(&mut self, ui: &mut Ui, recent: &[PathBuf], actions: &mut Vec<Action>) {
        let side = Panel::left("start").frame(Frame::NONE.fill(theme::PANEL).inner_margin(28));
        side.resizable(false).exact_size(300.0).show(ui, |ui| self.start(ui, recent, actions));
        CentralPanel::default().frame(Frame::NONE.fill(theme::BACKGROUND).inner_margin(28)).show(ui, |ui| {
            ui.heading("Start from an example");
            ui.add_space(12.0);
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(16.0, 16.0);
                let columns = (ui.available_width() / 250.0).floor().max(1.0);
                let width = (ui.available_width() + 4.0) / columns - 16.0;
                for examples in self.examples.chunks(columns as usize) {
                    ui.horizontal(|ui| {
                        let chosen =
                            examples.iter().filter(|(example, texture)| card(ui, example, texture.get(), width));
                        actions.extend(chosen.map(|(example, _)| Action::Go(Destination::Example(*example))));
                    });
                }
            });
        });
    }

    fn start(&mut self, ui: &mut Ui, recent: &[PathBuf], actions: &mut Vec<Action>) {
        ui.label(RichText::new("kinora").size(42.0).strong());
        ui.weak("Key any object of a POV-Ray scene, and watch it play.");
        ui.add_space(18.0);
        let size = vec2(ui.available_width(), 32.0);
        controls::action_on_click(ui.add_sized(size, controls::primary("New scene")), Command::New, actions);
        controls::action_on_click(ui.add_sized(size, Button::new("Open a scene…")), Command::Open, actions);
        ui.label(RichText::new("Or drop a .pov file on this window.").small().weak());
        ui.add_space(14.0);
        if !self.recoveries.is_empty() {
            controls::section(ui, "Unsaved work");
        }
        self.recoveries.retain(|recovery| {
            let name = recovery.scene.file_name().unwrap_or_default().display();
            let (recovers, discards) = ui
                .horizontal(|ui| (ui.button(format!("Recover {name}")).clicked(), ui.button("Discard").clicked()))
                .inner;
            if recovers {
                actions.push(Action::Go(Destination::Recovery(recovery.clone())));
            }
            if discards {
                actions.push(Action::Forget(recovery.clone()));
            }
            !discards
        });
        if !recent.is_empty() {
            controls::section(ui, "Recent");
        }
        for path in recent {
            let button = Button::selectable(false, path.file_name().unwrap_or_default().to_string_lossy()).truncate();
            if ui.add(button).on_hover_text(path.display().to_string()).clicked() {
                actions.push(Action::Go(Destination::File(path.clone())));
            }
        }
    }
}

/// Shows an example's card, and returns whether it was clicked.
fn card(ui: &mut Ui, example: &Example, texture: Option<&TextureHandle>, width: f32) -> bool {
    let (id, rect) = ui.allocate_space(vec2(width, width * 9.0 / 16.0 + 34.0));
    let response =
        controls::area(ui, rect, id, &example.title(), Sense::click()).on_hover_cursor(CursorIcon::PointingHand);
    ui.painter().rect_filled(rect, 6.0, theme::PANEL);
    if let Some(texture) = texture {
        let corners = eframe::egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 };
        Image::new(texture)
            .corner_radius(corners)
            .paint_at(ui, Rect::from_min_size(rect.min, vec2(width, width * 9.0 / 16.0)));
    }
    ui.painter().text(
        rect.left_bottom() + vec2(12.0, -17.0),
        Align2::LEFT_CENTER,
        example.title(),
        FontId::proportional(14.0),
        theme::TEXT,
    );
    if response.hovered() {
        ui.painter().rect_stroke(rect, 6.0, (1.5, theme::SELECTED), StrokeKind::Inside);
    }
    response.on_hover_text(example.caption()).clicked()
}

impl Drop for Welcome {
    fn drop(&mut self) {
        self.cancel.set();
    }
}
