//! The drawings and pictures that lie beside the scene, or in the folders there.

use crate::session::Session;
use crate::session::additions::Media;
use eframe::egui::{Button, Color32, ColorImage, Context, ScrollArea, TextureHandle, TextureOptions, Ui};
use kinora_base::Gamma;
use kinora_cel::raster::{Pixel, rasterise};
use kinora_cel::{Drawing, Part, Rect, sources};
use kinora_film::drawings::read_drawing;
use kinora_lang::has_extension;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const THUMBNAIL: [u32; 2] = [48, 48];
/// A picture to trace is shown with this many pixels along its longer side.
const TRACING: f64 = 1600.0;
const MAX_LISTED: usize = 300;

/// The thumbnail of each drawing's file, or what is wrong with the file.
#[derive(Default)]
pub struct Library(HashMap<(PathBuf, Option<SystemTime>), Result<TextureHandle, String>>);

/// Lists the files of a kind, each with the name that the scene would know it by.
fn files(session: &Session, kind: Media) -> Vec<(String, PathBuf)> {
    let scene = &session.document.source(0).path;
    let folder = scene.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let inside = |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let paths = inside(folder).flat_map(|path| inside(&path).chain([path]).collect::<Vec<_>>());
    let named = paths.filter_map(|path| {
        let name = path.strip_prefix(folder).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        (has_extension(&path, kind.extensions()) && !name.starts_with('.')).then_some((name, path))
    });
    let mut named: Vec<_> = named.collect();
    named.sort();
    named.truncate(MAX_LISTED);
    named
}

/// Rasterises a drawing in sRGB, as large as fits.
fn texture(context: &Context, drawing: Drawing, size: [u32; 2]) -> TextureHandle {
    let colour = |pixel: &Pixel| {
        let [red, green, blue, alpha] = pixel.map(|part| (part * 255.0 + 0.5) as u8);
        Color32::from_rgba_premultiplied(red, green, blue, alpha)
    };
    let pixels = rasterise(&[&drawing.fitted(Rect::of_picture(size))], size).iter().map(colour).collect();
    context.load_texture("drawing", ColorImage::new(size.map(|side| side as usize), pixels), TextureOptions::LINEAR)
}

impl Library {
    /// Shows the drawings, and gives the name of one that is clicked.
    pub fn pick(&mut self, ui: &mut Ui, session: &Session) -> Option<String> {
        let (drawings, mut picked) = (files(session, Media::Drawing), None);
        if drawings.is_empty() {
            ui.weak("There are no SVG or D-MAC files beside the scene.");
        }
        ScrollArea::vertical().max_height(480.0).show(ui, |ui| {
            for (name, path) in drawings {
                let key = (path.clone(), path.metadata().and_then(|file| file.modified()).ok());
                let load = || {
                    read_drawing(&path)
                        .map(|drawing| texture(ui.ctx(), drawing, THUMBNAIL))
                        .map_err(|error| error.to_string())
                };
                match self.0.entry(key).or_insert_with(load) {
                    Ok(thumbnail) if ui.add(Button::image_and_text(&*thumbnail, &name)).clicked() => {
                        picked = Some(name)
                    }
                    Ok(_) => {}
                    Err(error) => _ = ui.add_enabled(false, Button::new(&name)).on_disabled_hover_text(&*error),
                }
            }
        });
        picked
    }
}

/// Shows the pictures' names, and loads one that is clicked.
pub fn pick_picture(ui: &mut Ui, session: &mut Session) -> Option<(String, TextureHandle)> {
    let pictures = files(session, Media::Image);
    let (name, path) =
        pictures.into_iter().fold(None, |picked, file| ui.button(&file.0).clicked().then_some(file).or(picked))?;
    let bytes = std::fs::read(path).map_err(|cause| cause.to_string());
    let bitmap = bytes.and_then(|bytes| sources::picture(&bytes, Gamma::Srgb).map_err(|error| error.to_string()));
    let bitmap = bitmap.map_err(|cause| session.notify(format!("Cannot read {name}: {cause}"))).ok()?;
    let sides = [bitmap.width, bitmap.height];
    let size = sides.map(|side| (f64::from(side) * TRACING / f64::from(sides[0].max(sides[1]))).ceil() as u32);
    Some((name, texture(ui.ctx(), Drawing::new(vec![Part::image(bitmap.into(), Rect::of_picture(sides))]), size)))
}
