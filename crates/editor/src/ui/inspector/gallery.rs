//! A grid of named thumbnails, which are rendered in the background.

use crate::background::{Progress, Task};
use crate::preview::Image;
use crate::studio::shown_name;
use crate::thumbnails::SIZE;
use crate::ui::viewport::texture_of;
use crate::widgets::{controls, theme};
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Context, Rect, Sense, StrokeKind, TextureHandle, Ui, vec2};
use kinora_base::Cancel;
use std::sync::{Arc, OnceLock};

const COLUMNS: usize = 5;
const TILE_WIDTH: f32 = 92.0;
const GAP: f32 = 6.0;
pub const WIDTH: f32 = COLUMNS as f32 * (TILE_WIDTH + GAP) + GAP;

/// Dropping a gallery stops its rendering.
pub struct Gallery {
    tiles: Arc<[(String, OnceLock<TextureHandle>)]>,
    _rendering: Task,
}

impl Gallery {
    /// Starts `render` on a thread of its own. It gives one picture for each name, in order.
    pub fn new<Pictures: Iterator<Item = Option<Image>>>(
        context: &Context,
        names: impl Iterator<Item = String>,
        render: impl FnOnce(Cancel) -> Pictures + Send + 'static,
    ) -> Self {
        let tiles: Arc<[_]> = names.map(|name| (name, OnceLock::new())).collect();
        let (theirs, context) = (tiles.clone(), context.clone());
        let work = move |progress: &Progress| {
            let pictures = theirs.iter().zip(render(progress.cancel.clone())).take_while(|_| !progress.cancel.is_set());
            for ((_, texture), image) in pictures.filter_map(|(tile, image)| Some((tile, image?))) {
                texture.get_or_init(|| texture_of(&context, &image));
                context.request_repaint();
            }
            Ok(String::new())
        };
        Self { tiles, _rendering: Task::start(Some(1), Box::new(work)) }
    }

    /// Shows the tiles under a title, and returns the index of one that is clicked.
    pub fn show(&self, ui: &mut Ui, title: &str, current: &str) -> Option<usize> {
        if !self.tiles.is_empty() {
            ui.weak(title);
        }
        let mut chosen = None;
        for (line, tiles) in self.tiles.chunks(COLUMNS).enumerate() {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for (column, (name, texture)) in tiles.iter().enumerate() {
                    if tile(ui, name, texture.get(), name == current) {
                        chosen = Some(line * COLUMNS + column);
                    }
                }
            });
        }
        chosen
    }
}

fn tile(ui: &mut Ui, name: &str, texture: Option<&TextureHandle>, is_current: bool) -> bool {
    let size = vec2(TILE_WIDTH, TILE_WIDTH * SIZE[1] as f32 / SIZE[0] as f32);
    let ((id, rect), shown) = (ui.allocate_space(size + vec2(0.0, 22.0)), shown_name(name));
    let (response, picture) =
        (controls::area(ui, rect, id, &shown, Sense::click()), Rect::from_min_size(rect.min, size));
    match texture {
        Some(texture) => {
            eframe::egui::Image::new(texture).corner_radius(4).paint_at(ui, picture);
            controls::area(ui, picture, id.with("picture"), &format!("Thumbnail of {shown}"), Sense::hover());
        }
        None => _ = ui.painter().rect_filled(picture, 4.0, theme::BACKGROUND),
    }
    let colour = if is_current { theme::SELECTED } else { theme::TEXT };
    if is_current || response.hovered() {
        ui.painter().rect_stroke(picture, 4.0, (2.0, colour), StrokeKind::Inside);
    }
    let mut job = LayoutJob::simple_singleline(shown, theme::small(), colour);
    job.wrap = TextWrapping::truncate_at_width(TILE_WIDTH);
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(picture.center_bottom() + vec2(-galley.size().x / 2.0, 3.0), galley, colour);
    response.on_hover_text(name).clicked()
}
