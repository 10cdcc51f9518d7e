//! A frame or a film as one SVG file.

use crate::destination::Destination;
use kinora_cel::svg::Document;
use kinora_cel::{Bitmap, Cel, Colour, Drawing, Part, Rect};
use kinora_film::drawings::{card, working_space};
use kinora_film::{Engine, Error, Job, Result, refuse};
use kinora_render::{Options, Picture, Renderer, Watch};
use kinora_scene::Scene;
use std::io::Write;
use std::path::Path;

/// Writes the job's frames as one SVG file, which is animated if they differ. A 3D picture goes in as an image.
pub fn to_svg(engine: &mut Engine, job: &Job, path: &Path) -> Result<()> {
    kinora_scene::enter_pool!(to_svg(engine, job, path));
    let (options, mut renderer, mut document) = (engine.options.clone(), Renderer::for_film(), None);
    let size = [options.width, options.height];
    let watch = Watch { cancel: engine.setup().cancel.clone(), ..Watch::default() };
    if !job.is_whole_film() {
        engine.refuse_input(job, path, false)?;
    }
    let blended = job.frames.iter().find(|&&number| job.timeline.blend(number, job.offset).is_some());
    if let Some(index) = blended.and_then(|&number| job.timeline.shot_index(number)) {
        let place = &job.timeline.shots()[index].shot.location;
        refuse!("{}:{}: an SVG can hold cuts between shots, but no transition", place.file.display(), place.line);
    }
    let name = path.file_name().unwrap_or_default();
    let mut destination = Destination::open(path.parent().unwrap_or(path), &format!("svg {}", name.display()))?;
    let mut file = destination.create(name)?;
    let mut append = |text: String| file.write_all(text.as_bytes()).map_err(Error::writing(path));
    engine.try_each_frame(job, |_, frame, _| {
        destination.spare_inputs(frame);
        let (scene, view) = (&frame.scene, Rect::of_picture(size));
        let (ground, cels): (_, Vec<_>) = if scene.is_flat() {
            let one_pixel = Options { width: 1, height: 1, region: None, ..options.clone() };
            let blank = Scene { cels: vec![Cel::default()], ..scene.clone() };
            let colour = Colour::from_pixel(renderer.render(&blank, &one_pixel, &watch)?.pixels[0]);
            (card(view, colour), Cel::levels(&scene.cels).concat())
        } else {
            let beneath =
                Scene { cels: scene.cels.iter().filter(|cel| cel.is_under).cloned().collect(), ..scene.clone() };
            let Picture { width, height, pixels, .. } = renderer.render(&beneath, &options, &watch)?;
            let [_, over] = Cel::levels(&scene.cels);
            (Drawing::new(vec![Part::image(Bitmap { width, height, pixels }.into(), view)]), over)
        };
        let document = document.get_or_insert_with(|| Document::new(size, working_space(scene)));
        document.add_frame(&[vec![&ground], cels].concat());
        append(document.take_text())
    })?;
    append(document.map(|document| document.finish(job.timeline.frame_rate)).unwrap_or_default())?;
    drop(file);
    destination.publish().map(drop)
}
