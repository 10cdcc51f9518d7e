//! Drawings from their sources to their pixels.

mod breaks;
mod browser;
mod dmac;
mod fonts;
mod inbetweens;
mod labels;
mod morphs;
mod pixels;
mod svg;
mod text;

use kinora_base::Gamma;
use kinora_cel::{Colour, DVec2, Drawing, Outline, Paint, Part, raster, sources};

fn points(places: &[[f64; 2]]) -> Vec<DVec2> {
    places.iter().map(|&place| place.into()).collect()
}

fn square(low: f64, high: f64) -> Outline {
    Outline::polygon(points(&[[low, low], [high, low], [high, high], [low, high]]))
}

fn shape(outlines: Vec<Outline>) -> Drawing {
    Drawing::new(vec![Part::plain(outlines)])
}

fn coloured(outline: Outline, rgb: [f32; 3]) -> Part {
    Part { fill: Some(Paint::Colour(Colour::opaque(rgb.into()))), ..Part::plain(vec![outline]) }
}

/// The picture is 100 by 100, so that a pixel is 10 units wide.
fn pixels(drawing: &Drawing) -> Vec<[f32; 4]> {
    raster::rasterise(&[drawing], [100, 100])
}

fn pixel_at(drawing: &Drawing, [x, y]: [usize; 2]) -> [f32; 4] {
    pixels(drawing)[(99 - y / 10) * 100 + x / 10]
}

/// Returns the area that a drawing covers, in square units.
fn covered(drawing: &Drawing) -> f64 {
    pixels(drawing).iter().map(|pixel| f64::from(pixel[3]) * 100.0).sum()
}

fn greatest_difference(a: &Drawing, b: &Drawing) -> f32 {
    let (a, b) = (pixels(a), pixels(b));
    a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[track_caller]
fn assert_near(got: f64, wanted: f64, slack: f64) {
    assert!((got - wanted).abs() <= slack, "{got} is not {wanted}");
}

fn read(text: &str) -> Drawing {
    sources::drawing(text.as_bytes(), Gamma::Srgb).expect("a good file")
}

fn refusal(text: &str) -> String {
    sources::drawing(text.as_bytes(), Gamma::Srgb).expect_err("a bad file").to_string()
}
