//! Frames and films as SVG, and the image library: a folder of drawings, each known by its file's name.

use crate::disk::{OutputLock, folder_of, spare_inputs, write_whole};
use crate::{Encoder, Engine, Error, Format, ImageKind, Job, Result, refuse};
use kinora_base::{Gamma, Rgb};
use kinora_cel::sources::{self, Lettering};
use kinora_cel::svg::Document;
use kinora_cel::{Bitmap, Cel, Colour, DVec2, Drawing, Outline, Paint, Part, Rect, raster};
use kinora_render::{Picture, Watch};
use kinora_scene::Scene;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The side of each drawing's square on a contact sheet, in pixels.
const CELL: u32 = 200;
const MOST_ON_A_SHEET: usize = 400;

/// With no gamma, a scene's colours go to the screen as they are.
fn working_space(scene: &Scene) -> Gamma {
    scene.settings.gamma.unwrap_or(Gamma::Srgb)
}

fn card(place: Rect, colour: Colour) -> Drawing {
    Drawing::new(vec![Part {
        fill: Some(Paint::Colour(colour)),
        ..Part::plain(vec![Outline::polygon(place.corners().into())])
    }])
}

impl Engine {
    /// Writes the job's frames as one SVG file, which is animated if they differ. A 3D picture goes in as an image.
    pub fn export_svg(&mut self, job: &Job, path: &Path) -> Result<()> {
        let (size, mut document) = ([self.options.width, self.options.height], None);
        let watch = Watch { cancel: self.source.setup.cancel.clone(), ..Watch::default() };
        fs::create_dir_all(folder_of(path)).map_err(Error::writing(path))?;
        let output_lock = OutputLock::take(folder_of(path), path, &[0])?;
        let mut file = fs::File::create_new(output_lock.scratch()).map_err(Error::writing(path))?;
        let mut append = |text: String| file.write_all(text.as_bytes()).map_err(Error::writing(path));
        if !job.is_whole_film() {
            self.refuse_input(job, path, false)?;
        }
        self.prepare(job);
        self.source.each_frame(job, |_, frame| {
            spare_inputs(frame, path)?;
            let (scene, view) = (&frame.scene, Rect::of_picture(size));
            let (ground, cels): (_, Vec<_>) = if scene.is_flat() {
                let one_pixel = kinora_render::Options { width: 1, height: 1, region: None, ..self.options.clone() };
                let blank = Scene { cels: vec![Cel::default()], ..scene.clone() };
                let colour = Colour::from_pixel(self.renderer.render(&blank, &one_pixel, &watch)?.pixels[0]);
                (card(view, colour), Cel::levels(&scene.cels).concat())
            } else {
                let beneath =
                    Scene { cels: scene.cels.iter().filter(|cel| cel.is_under).cloned().collect(), ..scene.clone() };
                let Picture { width, height, pixels, .. } = self.renderer.render(&beneath, &self.options, &watch)?;
                let [_, over] = Cel::levels(&scene.cels);
                (Drawing::new(vec![Part::image(Bitmap { width, height, pixels }.into(), view)]), over)
            };
            let document = document.get_or_insert_with(|| Document::new(size, working_space(scene)));
            document.add_frame(&[vec![&ground], cels].concat());
            append(document.take_text())
        })?;
        append(document.map(|document| document.finish(job.timeline.frame_rate)).unwrap_or_default())?;
        drop(file);
        output_lock.publish(path)
    }

    /// Saves the cels of the job's first frame as one drawing, and returns its file. That is SVG, whatever the name.
    pub fn save_drawing(&mut self, job: &Job, name: &Path, replace: bool) -> Result<PathBuf> {
        let mut path = name.to_owned();
        if !name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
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
    let is_drawing = |path: &PathBuf| {
        path.extension().is_some_and(|end| ["svg", "dmac"].iter().any(|known| end.eq_ignore_ascii_case(known)))
    };
    let entries = fs::read_dir(folder).map_err(Error::reading(folder))?;
    let mut paths: Vec<_> = entries
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| is_drawing(path) && path.is_file())
        .collect();
    paths.sort();
    Ok(paths)
}

/// Reads an SVG or D-MAC file. Its colours stay in sRGB.
pub fn read_drawing(path: &Path) -> Result<Drawing> {
    let bytes = fs::read(path).map_err(Error::reading(path))?;
    sources::drawing(&bytes, Gamma::Srgb)
        .map_err(|fault| Error::Refused(format!("cannot read {}: {fault}", path.display())))
}

/// Writes an image of named drawings side by side.
pub fn library_sheet(drawings: &[(String, Drawing)], path: &Path) -> Result<()> {
    let Some(kind) = path.extension().and_then(|extension| ImageKind::from_extension(&extension.to_string_lossy()))
    else {
        refuse!("a contact sheet is an image: end {} in .png or .jpg", path.display());
    };
    if !(1..=MOST_ON_A_SHEET).contains(&drawings.len()) {
        refuse!("a contact sheet holds 1 to {MOST_ON_A_SHEET} drawings, not {}", drawings.len());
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
