//! The picture, and the pointer over it.

use super::diagnostics::{describe, place};
use super::gizmo::Gizmo;
use super::guides::{self, Guides};
use super::marquee::Marquee;
use super::{markers, object_menus};
use crate::action::Action;
use crate::commands::Command;
use crate::preview::{Image, OnionSkin};
use crate::session::Session;
use crate::tools::Tool;
use crate::widgets::canvas::Canvas;
use crate::widgets::{controls, theme};
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{
    Align, Align2, Button, Color32, ColorImage, Frame, Layout, Panel, PointerButton, PopupCloseBehavior, Rect,
    Response, RichText, Sense, TextureHandle, TextureOptions, Ui, UiBuilder, pos2, vec2,
};
use kinora_base::DVec2;
use kinora_scene::Projection;
use kinora_syntax::TransformKind;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The room that the bar's controls need to stand on one line.
const BAR_WIDTH: f32 = 520.0;
const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

#[derive(Default)]
pub struct Viewport {
    pub gizmo: Gizmo,
    pub marquee: Marquee,
    guides: Guides,
    /// Where the last right-click was, if that is in the camera's picture. It runs from 0 at the top left to 1.
    menu_place: Option<[f32; 2]>,
    picture: Option<(Arc<Image>, TextureHandle)>,
    onion_skins: (Arc<[OnionSkin]>, Vec<TextureHandle>),
    /// The frames that reached the screen in the last two seconds of playback, and when.
    played: VecDeque<(u32, Instant)>,
}

pub fn texture_of(context: &eframe::egui::Context, image: &Image) -> TextureHandle {
    context.load_texture(
        "picture",
        ColorImage::from_rgb(image.size.map(|side| side as usize), &image.rgb),
        TextureOptions::LINEAR,
    )
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, tools: &mut [Box<dyn Tool>], actions: &mut Vec<Action>) {
        Panel::top("viewport bar").frame(theme::header()).show(ui, |ui| self.bar(ui, session, actions));
        // The edges are left to the dividers of the panes around it.
        let whole = ui.available_rect_before_wrap().shrink(ui.style().interaction.resize_grab_radius_side);
        ui.set_clip_rect(whole);
        let response =
            controls::area(ui, whole, eframe::egui::Id::unique("viewport"), "Viewport", Sense::CLICK | Sense::DRAG);
        let room = if session.orbit.is_some() { whole } else { whole.shrink(10.0) };
        session.size = [room.width(), room.height()].map(|side| (side * ui.pixels_per_point()).max(16.0) as u32);
        if let Some(viewpoint) = session.viewpoint() {
            let height = room.height().min(room.width() / viewpoint.aspect() as f32).max(1.0);
            let rect = Rect::from_center_size(room.center(), vec2(height * viewpoint.aspect() as f32, height));
            let canvas = Canvas { rect, viewpoint, painter: ui.painter_at(whole) };
            self.paint_picture(ui, &canvas, session);
            let projection = session.snapshot().map(|snapshot| &snapshot.scene.camera.projection);
            let is_flat = session.orbit.is_some()
                || matches!(projection, Some(Projection::Perspective | Projection::Orthographic));
            let mut is_taken = is_flat && self.marquee.show(ui, &response, &canvas, session);
            if session.orbit.is_none() {
                self.guides.paint(&canvas);
            }
            if self.gizmo.grab_cels(ui, &canvas, session) {
                is_taken = true;
            } else if is_flat && session.playback.is_none() {
                markers::show(ui, &canvas, session);
                if !tools.iter_mut().fold(false, |hides, tool| tool.overlay(ui, &canvas, session) | hides) && !is_taken
                {
                    is_taken = self.gizmo.show(ui, &response, &canvas, session);
                }
            }
            if !is_taken {
                // A right-click acts on the selection, or else on what it hits.
                let selects = response.clicked() || (response.secondary_clicked() && session.selection.is_none());
                if let Some(at) = response.interact_pointer_pos().filter(|_| selects && is_flat) {
                    session.click_extends = ui.input(|input| input.modifiers.shift);
                    if !tools.iter_mut().any(|tool| tool.click(at, &canvas, session)) {
                        session.preview.click(canvas.ray(at));
                    }
                }
                let cel_frame = ui.ctx().read_response(crate::tools::cel_frame_id());
                for target in cel_frame.iter().chain([&response]) {
                    if let Some(at) = target.interact_pointer_pos().filter(|_| target.secondary_clicked()) {
                        let is_in_picture = session.orbit.is_none() && rect.contains(at);
                        self.menu_place = is_in_picture.then(|| ((at - rect.min) / rect.size()).into());
                    }
                    target.context_menu(|ui| {
                        ui.menu_button("Add to the scene", |ui| object_menus::add(ui, session, tools, actions));
                        ui.separator();
                        object_menus::selection(ui, session, actions);
                        if let Some(place) = self.menu_place
                            && ui.button("List this pixel's rays…").clicked()
                        {
                            actions.push(Action::ListRays(place));
                        }
                    });
                }
                navigate(ui, &response, session);
            }
        }
        self.gizmo.request = None;
        self.caption(ui, whole, session);
        hidden_notice(ui, whole, session);
        error_overlay(ui, whole, session);
    }

    fn bar(&mut self, ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
        controls::split_bar(ui, BAR_WIDTH, |ui, end| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 6.0);
            if end == Align::Min {
                self.tool_buttons(ui, session, actions)
            } else {
                camera_buttons(ui, session, actions)
            }
        });
    }

    fn tool_buttons(&mut self, ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
        for (kind, name) in TransformKind::ALL.into_iter().zip(["Move", "Rotate", "Scale"]) {
            let key = Command::Grab(kind).describe().1.logical_key.name();
            let tip =
                format!("Handles that {} the selection. Or press {key} and move the pointer.", name.to_lowercase());
            ui.selectable_value(&mut self.gizmo.kind, kind, name).on_hover_text(tip);
        }
        let select = ui.add(Button::selectable(self.marquee.is_armed, "Select")).accessible_name("Box select");
        controls::action_on_click(select, Command::BoxSelect, actions);
        ui.separator();
        controls::action_on_click(
            ui.add(Button::selectable(session.display.is_solid, "Solid")),
            Command::Solid,
            actions,
        );
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Guides").config(stays_open).ui(ui, |ui| {
            ui.checkbox(&mut session.shows_path, "Motion path")
                .on_hover_text("Where the selection goes during the film");
            let tip = "The selection in earlier frames (green) and later ones (blue)";
            ui.checkbox(&mut session.shows_onion_skins, "Onion skin").on_hover_text(tip);
            ui.separator();
            self.guides.menu(ui);
        });
    }

    fn paint_picture(&mut self, ui: &Ui, canvas: &Canvas, session: &Session) {
        let Some(shown) = &session.status.shown else { return };
        if self.picture.as_ref().is_none_or(|(image, _)| !Arc::ptr_eq(image, &shown.image)) {
            self.picture = Some((shown.image.clone(), texture_of(ui.ctx(), &shown.image)));
        }
        if let Some((_, texture)) = &self.picture {
            canvas.painter.image(texture.id(), canvas.rect, WHOLE, Color32::WHITE);
        }
        if !Arc::ptr_eq(&self.onion_skins.0, &session.status.onion_skins) {
            let load = |skin: &OnionSkin| {
                let image = ColorImage::from_rgba_premultiplied(skin.size.map(|side| side as usize), &skin.rgba);
                ui.ctx().load_texture("onion skin", image, TextureOptions::LINEAR)
            };
            self.onion_skins =
                (session.status.onion_skins.clone(), session.status.onion_skins.iter().map(load).collect());
        }
        for (skin, texture) in self.onion_skins.0.iter().zip(&self.onion_skins.1) {
            let tint = if skin.step < 0 { theme::PAST } else { theme::FUTURE };
            canvas.painter.image(
                texture.id(),
                canvas.rect,
                WHOLE,
                tint.gamma_multiply(0.5 - 0.1 * skin.step.abs() as f32),
            );
        }
        if session.auto_key {
            canvas.painter.rect_stroke(
                canvas.painter.clip_rect(),
                0.0,
                (1.5, theme::ERROR),
                eframe::egui::StrokeKind::Inside,
            );
        }
    }

    /// Shows the rate achieved while playing, and the resolution while it is not full.
    fn caption(&mut self, ui: &mut Ui, whole: Rect, session: &Session) {
        let Some(shown) = &session.status.shown else { return };
        if self.played.back().is_none_or(|(frame, _)| *frame != shown.frame) {
            self.played.push_back((shown.frame, Instant::now()));
        }
        self.played.retain(|(_, when)| session.playback.is_some() && when.elapsed() < Duration::from_secs(2));
        let span =
            self.played.front().zip(self.played.back()).map_or(0.0, |(first, last)| (last.1 - first.1).as_secs_f64());
        let rate = (span > 0.3).then(|| (self.played.len() - 1) as f64 / span);
        let parts = [
            rate.map(|rate| format!("{rate:.1} fps")),
            (!shown.is_finished).then(|| format!("{:.0}% resolution", 100.0 * shown.scale)),
        ];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ");
        if !text.is_empty() {
            let is_slow = rate.is_some_and(|rate| rate < 0.92 * session.film().frame_rate);
            let text = RichText::new(text).small().color(if is_slow { theme::ERROR } else { theme::TEXT });
            let mut corner = ui.new_child(UiBuilder::new().max_rect(whole.shrink(16.0)));
            Frame::NONE
                .fill(Color32::from_black_alpha(170))
                .corner_radius(4)
                .inner_margin(5)
                .show(&mut corner, |ui| ui.label(text));
        }
    }
}

fn camera_buttons(ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
    let camera = ui.add(Button::selectable(session.orbit.is_none(), "Camera view"));
    controls::action_on_click(camera, Command::LookThroughCamera, actions);
    if session.orbit.is_some() {
        controls::action_on_click(ui.button("Set camera here"), Command::SetCamera, actions);
    } else {
        guides::aspect_menu(ui, session);
    }
}

fn navigate(ui: &Ui, response: &Response, session: &mut Session) {
    let drag = response.drag_delta() / response.rect.height();
    let (drag, modifiers) = (DVec2::new(drag.x.into(), drag.y.into()), ui.input(|input| input.modifiers));
    let wheel = ui.input(|input| f64::from(input.smooth_scroll_delta.y / 300.0 + input.zoom_delta() - 1.0));
    let wheel = if response.hovered() { wheel } else { 0.0 };
    // Cels look the same from anywhere.
    let has_depth = !session.snapshot().is_some_and(|snapshot| snapshot.scene.is_flat());
    if (drag != DVec2::ZERO || wheel != 0.0)
        && has_depth
        && let Some(orbit) = session.free_view()
    {
        orbit.zoom(wheel);
        if modifiers.shift || response.dragged_by(PointerButton::Secondary) {
            orbit.pan(drag);
        } else if modifiers.command {
            orbit.zoom(-3.0 * drag.y);
        } else {
            orbit.turn(drag);
        }
    }
}

/// Says that the picture is not the film's, while something is hidden.
fn hidden_notice(ui: &mut Ui, whole: Rect, session: &mut Session) {
    let text = match session.display.hidden.len() {
        _ if session.is_solo() => "Solo: show the rest".into(),
        0 => return,
        count => format!("{count} hidden: show all"),
    };
    let mut corner = ui.new_child(UiBuilder::new().max_rect(whole.shrink(16.0)).layout(Layout::top_down(Align::Max)));
    if corner.button(text).on_hover_text("Hiding is for the viewport. The film still has them.").clicked() {
        if session.is_solo() { session.toggle_solo() } else { session.show_all() }
    }
}

/// Shows an error, or an evaluation that is taking long, over the last good picture.
fn error_overlay(ui: &mut Ui, whole: Rect, session: &Session) {
    let (text, colour) = match (&session.status.evaluating, &session.status.error) {
        (Some(at), _) => (format!("Still evaluating, at {}", place(at)), theme::SELECTED),
        (None, Some(error)) => (describe(error), theme::ERROR),
        (None, None) if session.status.shown.is_none() => {
            let state = if session.status.is_behind { "Rendering…" } else { "Stopped until the text changes" };
            ui.painter().text(whole.center(), Align2::CENTER_CENTER, state, theme::small(), theme::WEAK);
            return;
        }
        (None, None) => return,
    };
    let mut foot = ui.new_child(UiBuilder::new().max_rect(whole.shrink(16.0)).layout(Layout::bottom_up(Align::Min)));
    Frame::NONE.fill(theme::BACKGROUND).stroke((1.0, colour)).corner_radius(5).inner_margin(9).show(&mut foot, |ui| {
        if session.status.evaluating.is_some() && ui.button("Stop").on_hover_text("Until the text changes").clicked() {
            session.preview.stop();
        }
        if let Some(error) = &session.status.error {
            super::diagnostics::offer_includes(ui, error);
        }
        ui.colored_label(colour, text);
    });
}
