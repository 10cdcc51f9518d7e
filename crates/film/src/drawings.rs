//! The image library: a folder of drawings, each known by its file's name.

use crate::disk::write_whole;
use crate::{Encoder, Engine, Error, Format, ImageKind, Job, Result, refuse};
use kinora_base::{Gamma, Rgb};
use kinora_cel::sources::{self, Catalogue, Lettering, Standalone};
use kinora_cel::svg::Document;
use kinora_cel::{Cel, Colour, DVec2, Drawing, Outline, Paint, Part, Rect, raster};
use kinora_lang::has_extension;
use kinora_render::Picture;
use kinora_scene::Scene;
use std::fs;
use std::path::{Path, PathBuf};

/// The side of each drawing's square on a contact sheet, in pixels.
const CELL: u32 = 200;
const MAX_ON_A_SHEET: usize = 400;

/// The curve of a scene's colours. With no gamma, they go to the screen as they are.
pub fn working_space(scene: &Scene) -> Gamma {
    scene.settings.gamma.unwrap_or(Gamma::Srgb)
}

/// A drawing of one rectangle.
pub fn card(place: Rect, colour: Colour) -> Drawing {
    Drawing::new(vec![Part {
        fill: Some(Paint::Colour(colour)),
        ..Part::plain(vec![Outline::polygon(place.corners().into())])
    }])
}

impl Engine {
    /// Saves the cels of the job's first frame as one drawing, and returns its file. That is SVG, whatever the name.
    pub fn save_drawing(&mut self, job: &Job, name: &Path, replace: bool) -> Result<PathBuf> {
        kinora_scene::enter_pool!(self.save_drawing(job, name, replace));
        let mut path = name.to_owned();
        if !has_extension(name, &["svg"]) {
            path.add_extension("svg");
        }
        if path.exists() && !replace {
            refuse!("{} is in the library already: choose another name, or pass --replace", path.display());
        }
        self.refuse_input(job, &path, false)?;
        self.source.catch_up(job)?;
        let scene = self.source.evaluate(&job.timeline.clock(job.frames[0], job.offset))?.scene;
        let drawing = Cel::as_one(&scene.cels);
        if drawing.parts.is_empty() {
            refuse!("{} has no cels at that time, so there is nothing to save", self.source.path.display());
        }
        write_whole(&path, Document::of_drawing(&drawing, working_space(&scene)).as_bytes()).map(|()| path)
    }
}

/// The SVG and D-MAC files in a folder, in the order of their names.
pub fn library(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(Error::reading(folder))?;
    let mut paths: Vec<_> = entries
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| has_extension(path, &["svg", "dmac"]) && path.is_file())
        .collect();
    paths.sort();
    Ok(paths)
}

/// Reads an SVG or D-MAC file. Its colours stay in sRGB.
pub fn read_drawing(path: &Path) -> Result<Drawing> {
    let bytes = fs::read(path).map_err(Error::reading(path))?;
    let mut host = Standalone { fonts: Catalogue::of_system(), warnings: Vec::new() };
    sources::drawing_in(&mut host, &bytes, Gamma::Srgb)
        .map_err(|fault| Error::Refused(format!("cannot read {}: {fault}", path.display())))
}

/// Writes an image of named drawings side by side.
pub fn library_sheet(drawings: &[(String, Drawing)], path: &Path) -> Result<()> {
    kinora_scene::enter_pool!(library_sheet(drawings, path));
    let Some(kind) = ImageKind::of_path(path) else {
        refuse!("a contact sheet is an image: end {} in .png or .jpg", path.display());
    };
    if !(1..=MAX_ON_A_SHEET).contains(&drawings.len()) {
        refuse!("a contact sheet holds 1 to {MAX_ON_A_SHEET} drawings, not {}", drawings.len());
    }
    let columns = (drawings.len() as f64 * 1.5).sqrt().ceil().min(drawings.len() as f64) as u32;
    let size = [columns, (drawings.len() as u32).div_ceil(columns)].map(|cells| cells * CELL);
    let (from_pixels, mut layers) = (raster::to_pixels(size).inverse(), Vec::new());
    for (index, (name, drawing)) in (0..).zip(drawings) {
        let cell = DVec2::new((index % columns).into(), (index / columns).into());
        let area = |corners: [[f64; 2]; 2]| {
            Rect::around(corners.map(|at| from_pixels.transform_point2((cell + DVec2::from(at)) * f64::from(CELL))))
        };
        layers.push(card(area([[0.02, 0.02], [0.98, 0.98]]), Colour::opaque(Rgb::new(0.36, 0.4, 0.46))));
        layers.push(drawing.clone().fitted(area([[0.1, 0.08], [0.9, 0.78]])));
        // A name in a script that the font lacks is left to the listing.
        let (strip, font) = (area([[0.06, 0.82], [0.94, 0.95]]), dejavu::sans::regular());
        let lettering = Lettering { size: strip.size().y * 0.6, at: strip.centre(), ..Lettering::default() };
        let label = sources::text(font, name, &lettering).unwrap_or_default().drawing();
        layers.push(if label.rest.size().x > strip.size().x { label.fitted(strip) } else { label });
    }
    let mut pixels = vec![[0.0; 4]; size[0] as usize * size[1] as usize];
    raster::Painting::new(&layers.iter().collect::<Vec<_>>(), size).paint(&mut pixels, Some([0.13, 0.14, 0.16, 1.0]));
    let picture = Picture { width: size[0], height: size[1], pixels, gamma: Some(Gamma::Srgb), depth: None };
    write_whole(path, &Encoder::new(Format::new(kind)).encode(&picture).map_err(Error::writing(path))?)
}
