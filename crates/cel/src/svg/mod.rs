//! Drawings as SVG, still or animated.

use crate::{
    Bitmap, Blur, Cap, Colour, Drawing, FIELD, FillRule, GradientShape, Join, Matte, Outline, Paint, Part, Rect, Shows,
    Spread, raster,
};
use base64::Engine;
use glam::{DAffine2, DVec2};
use kinora_base::{Content, Digest, Gamma, Rgb, Shared};
use std::collections::HashMap;

/// An SVG file in the making. A drawing that is in several frames is written once.
pub struct Document {
    size: [u32; 2],
    working: Gamma,
    /// These two are emptied as they are taken.
    opening: String,
    definitions: String,
    /// The numbers of the drawings that are defined.
    known: HashMap<Digest, usize>,
    count: usize,
    /// Each frame's drawings, and how many frames they stay for.
    frames: Vec<(Vec<usize>, usize)>,
}

fn number(value: f64) -> f64 {
    if value.is_finite() { (value * 1000.0).round() / 1000.0 + 0.0 } else { 0.0 }
}

fn matrix(affine: DAffine2) -> String {
    format!("matrix({})", affine.to_cols_array().map(|part| (part as f32).to_string()).join(" "))
}

/// SVG's y runs downward.
const FLIP: DAffine2 = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::new(0.0, FIELD));

fn path_data(outlines: &[Outline]) -> String {
    let point = |at: DVec2| format!("{} {}", number(at.x), number(FIELD - at.y));
    let mut data = String::new();
    for outline in outlines.iter().filter(|outline| !outline.points.is_empty()) {
        data += &format!("M{}", point(outline.points[0]));
        for (edge, (_, handles, end)) in outline.edges().enumerate() {
            data += &match handles {
                Some([first, second]) => format!("C{} {} {}", point(first), point(second), point(end)),
                None if edge + 1 == outline.points.len() => continue,
                None => format!("L{}", point(end)),
            };
        }
        data += if outline.closed { "Z" } else { "" };
    }
    data
}

/// Writes an sRGB colour as CSS does.
fn hex(colour: Colour) -> String {
    let [red, green, blue] = colour.rgb.to_array().map(|part| (part * 255.0 + 0.5) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Document {
    /// Starts a document for a picture of `size`, and drawings whose colours are in the `working` space.
    pub fn new(size: [u32; 2], working: Gamma) -> Self {
        let view = Rect::of_picture(size);
        let opening = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             viewBox=\"{} 0 {} {FIELD}\">\n",
            number(view.min.x),
            number(view.size().x)
        );
        Self { size, working, opening, definitions: String::new(), known: HashMap::new(), count: 0, frames: Vec::new() }
    }

    /// One drawing on a page that is the square from 0 to 1000. Reading it back gives the same drawing in the same place.
    pub fn of_drawing(drawing: &Drawing, working: Gamma) -> String {
        let mut document = Self::new([FIELD as u32; 2], working);
        let body = document.parts(&drawing.parts, 0);
        document.opening = document.opening.replace('>', " overflow=\"visible\">");
        document.take_text() + &body + "</svg>\n"
    }

    /// Adds a frame of these drawings, from the back to the front.
    pub fn add_frame(&mut self, drawings: &[&Drawing]) {
        let numbers: Vec<_> = drawings.iter().map(|drawing| self.define(drawing)).collect();
        match self.frames.last_mut() {
            Some((last, count)) if *last == numbers => *count += 1,
            _ => self.frames.push((numbers, 1)),
        }
    }

    /// The rest of the text. A film plays over and over.
    pub fn finish(mut self, frame_rate: f64) -> String {
        let (total, mut start) = (self.frames.iter().map(|frame| frame.1).sum::<usize>() as f64, 0.0);
        // A viewer whose window has another shape would show what lies outside the view box.
        let view = Rect::of_picture(self.size);
        let frame =
            format!("<rect x=\"{}\" width=\"{}\" height=\"{FIELD}\"/>\n", number(view.min.x), number(view.size().x));
        let clip = self.element("clipPath", "", &frame);
        let mut body = self.take_text() + &format!("<g clip-path=\"url(#k{clip})\">\n");
        for (numbers, count) in &self.frames {
            let uses: String = numbers.iter().map(|number| format!("<use xlink:href=\"#k{number}\"/>")).collect();
            let end = start + *count as f64;
            body += &match self.frames.len() {
                1 => uses + "\n",
                _ => format!(
                    "<g display=\"{}\"><animate attributeName=\"display\" values=\"none;inline;{}\" keyTimes=\"0;{:.6};{:.6}\" \
                     calcMode=\"discrete\" dur=\"{}s\" repeatCount=\"indefinite\"/>{uses}</g>\n",
                    if start == 0.0 { "inline" } else { "none" },
                    if end == total { "inline" } else { "none" },
                    start / total,
                    end / total,
                    number(total / frame_rate),
                ),
            };
            start = end;
        }
        body + "</g>\n</svg>\n"
    }

    /// The text that is ready, to follow any that was taken before. A long film need not wait in memory.
    pub fn take_text(&mut self) -> String {
        let (opening, definitions) = (std::mem::take(&mut self.opening), std::mem::take(&mut self.definitions));
        if definitions.is_empty() { opening } else { [&opening, "<defs>\n", &definitions, "</defs>\n"].concat() }
    }

    /// Defines an element, and returns the number in its id.
    fn element(&mut self, tag: &str, attributes: &str, inside: &str) -> usize {
        self.count += 1;
        self.definitions += &format!("<{tag} id=\"k{}\"{attributes}>\n{inside}</{tag}>\n", self.count);
        self.count
    }

    fn define(&mut self, drawing: &Drawing) -> usize {
        let digest = drawing.digest();
        self.known.get(&digest).copied().unwrap_or_else(|| {
            let body = self.parts(&drawing.parts, 0);
            let number = self.element("g", "", &body);
            self.known.insert(digest, number);
            number
        })
    }

    fn parts(&mut self, parts: &[Part], lifted: usize) -> String {
        let mut text = String::new();
        for (layer, group) in Part::by_layer(parts, lifted) {
            let Some(layer) = layer else {
                text.extend(group.iter().map(|part| self.part(part)));
                continue;
            };
            let (inside, mask) = kinora_base::with_stack(|| {
                (self.parts(group, lifted + 1), layer.matte.as_ref().map(|matte| self.mask(matte, group)))
            });
            let inside = match layer.blur {
                Some(blur) => format!("<g filter=\"url(#k{})\">\n{inside}</g>\n", self.filter(blur, group)),
                None => inside,
            };
            text += &format!(
                "<g opacity=\"{}\"{}>\n{inside}</g>\n",
                number(layer.opacity.into()),
                mask.unwrap_or_default()
            );
        }
        text
    }

    fn filter(&mut self, blur: Blur, parts: &[Part]) -> usize {
        let mut steps = format!("<feGaussianBlur stdDeviation=\"{}\"/>\n", number(blur.deviation()));
        if let Some(glow) = blur.glow {
            let tint = glow.tint.converted(self.working, Gamma::Srgb);
            let ([red, green, blue], own, strength) =
                ((tint.rgb * tint.alpha).to_array(), 1.0 - tint.alpha, glow.strength);
            steps += &format!(
                "<feColorMatrix values=\"{own} 0 0 0 {red} 0 {own} 0 0 {green} 0 0 {own} 0 {blue} 0 0 0 {strength} 0\"/>\n\
                 <feComposite in=\"SourceGraphic\"/>\n"
            );
        }
        let area = parts.iter().map(Part::reach).fold(Rect::default(), Rect::union);
        let [x, y, width, height] = [area.min.x, FIELD - area.max.y, area.size().x, area.size().y].map(number);
        let attributes = format!(
            " filterUnits=\"userSpaceOnUse\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
             color-interpolation-filters=\"sRGB\""
        );
        self.element("filter", &attributes, &steps)
    }

    fn mask(&mut self, matte: &Matte, masked: &[Part]) -> String {
        // The margin is for the pixels that an edge passes through.
        let (mut drawing, is_inverted) = (matte.drawing_over(masked, FIELD / 50.0), matte.shows == Shows::Outside);
        if matte.shows != Shows::Light {
            drawing.recolour(|colour| Colour { rgb: if is_inverted { Rgb::ZERO } else { Rgb::ONE }, ..colour });
        }
        let everywhere = " x=\"-4000\" y=\"-2000\" width=\"9000\" height=\"5000\"";
        // A matte's greys are written as they are.
        let working = std::mem::replace(&mut self.working, Gamma::Srgb);
        let mut inside = self.parts(&drawing.parts, 0);
        self.working = working;
        if matte.soft > 0.0 {
            let blur = format!("<feGaussianBlur stdDeviation=\"{}\"/>", number(matte.soft / 5.0));
            let filter = self.element("filter", &format!(" filterUnits=\"userSpaceOnUse\"{everywhere}"), &blur);
            inside = format!("<g filter=\"url(#k{filter})\">{inside}</g>");
        }
        let ground = if is_inverted { format!("<rect{everywhere} fill=\"#fff\"/>") } else { String::new() };
        format!(
            " mask=\"url(#k{})\"",
            self.element("mask", &format!(" maskUnits=\"userSpaceOnUse\"{everywhere}"), &(ground + &inside))
        )
    }

    fn part(&mut self, part: &Part) -> String {
        let paints = || part.fill.iter().chain(part.stroke.iter().map(|stroke| &stroke.paint));
        if paints().any(|paint| matches!(paint, Paint::Image(..))) {
            return self.image(part);
        }
        let mut text = format!("<path d=\"{}\"", path_data(&part.outlines));
        text += &part.fill.as_ref().map_or_else(|| " fill=\"none\"".into(), |paint| self.paint("fill", paint));
        text += if part.rule == FillRule::EvenOdd { " fill-rule=\"evenodd\"" } else { "" };
        if let Some(stroke) = &part.stroke {
            let cap = match stroke.cap {
                Cap::Butt => "butt",
                Cap::Round => "round",
                Cap::Square => "square",
            };
            text += &self.paint("stroke", &stroke.paint);
            text += &format!(" stroke-width=\"{}\" stroke-linecap=\"{cap}\" ", number(stroke.width.max(0.0)));
            text += &match stroke.join {
                Join::Mitre(limit) => format!("stroke-miterlimit=\"{limit}\""),
                Join::Round => "stroke-linejoin=\"round\"".into(),
                Join::Bevel => "stroke-linejoin=\"bevel\"".into(),
            };
        }
        text + "/>\n"
    }

    fn paint(&mut self, role: &str, paint: &Paint) -> String {
        let (gradient, stops) = match paint {
            Paint::Gradient(gradient) => (gradient, gradient.converted_stops(self.working, Gamma::Srgb)),
            Paint::Colour(colour) => {
                let opacity =
                    (colour.alpha < 1.0).then(|| format!(" {role}-opacity=\"{}\"", number(colour.alpha.into())));
                return format!(
                    " {role}=\"{}\"{}",
                    hex(colour.converted(self.working, Gamma::Srgb)),
                    opacity.unwrap_or_default()
                );
            }
            Paint::Plain | Paint::Image(..) => return format!(" {role}=\"#fff\""),
        };
        let stop = |&(way, colour): &(f32, Colour)| {
            format!(
                "<stop offset=\"{way}\" stop-color=\"{}\" stop-opacity=\"{}\"/>\n",
                hex(colour),
                number(colour.alpha.into())
            )
        };
        let (tag, shape) = match gradient.shape {
            GradientShape::Linear => ("linearGradient", "x1=\"0\" x2=\"1\"".into()),
            GradientShape::Radial { focus } => (
                "radialGradient",
                format!("cx=\"0\" cy=\"0\" r=\"1\" fx=\"{}\" fy=\"{}\"", number(focus.x), number(focus.y)),
            ),
        };
        let spread = match gradient.spread {
            Spread::Pad => "pad",
            Spread::Reflect => "reflect",
            Spread::Repeat => "repeat",
        };
        let placement = matrix(FLIP * gradient.placement);
        let attributes = format!(
            " gradientUnits=\"userSpaceOnUse\" {shape} spreadMethod=\"{spread}\" gradientTransform=\"{placement}\""
        );
        format!(" {role}=\"url(#k{})\"", self.element(tag, &attributes, &stops.iter().map(stop).collect::<String>()))
    }

    /// SVG cannot bend or stroke with an image, so such a part is written as the pixels that it comes to.
    fn image(&mut self, part: &Part) -> String {
        let (bitmap, corners) = match (&part.fill, &part.outlines[..]) {
            (Some(Paint::Image(bitmap, lattice)), [frame])
                if part.stroke.is_none()
                    && frame.points.len() == 4
                    && lattice.cells == 1
                    && lattice.points.iter().all(|corner| frame.points.contains(corner)) =>
            {
                (bitmap.clone(), [0, 1, 2].map(|corner| lattice.points[corner]))
            }
            _ => {
                let ([width, height], bare) =
                    (self.size, Drawing::new(vec![Part { layers: Vec::new(), ..part.clone() }]));
                let corners = Rect::of_picture(self.size).corners();
                (
                    Shared::new(Bitmap { width, height, pixels: raster::rasterise(&[&bare], self.size) }),
                    [3, 2, 0].map(|corner| corners[corner]),
                )
            }
        };
        let number = self.known.get(&bitmap.digest()).copied().unwrap_or_else(|| {
            let data = base64::engine::general_purpose::STANDARD.encode(png(&bitmap, self.working));
            self.element(
                "image",
                &format!(
                    " width=\"1\" height=\"1\" preserveAspectRatio=\"none\" xlink:href=\"data:image/png;base64,{data}\""
                ),
                "",
            )
        });
        self.known.insert(bitmap.digest(), number);
        let placement = DAffine2::from_cols(corners[1] - corners[0], corners[2] - corners[0], corners[0]);
        format!("<use xlink:href=\"#k{number}\" transform=\"{}\"/>\n", matrix(FLIP * placement))
    }
}

fn png(bitmap: &Bitmap, working: Gamma) -> Vec<u8> {
    let codes = bitmap.pixels.iter().flat_map(|&pixel| {
        let colour = Colour::from_pixel(pixel).converted(working, Gamma::Srgb);
        colour.rgb.extend(colour.alpha).to_array().map(|part| (part * 255.0 + 0.5) as u8)
    });
    let mut file = std::io::Cursor::new(Vec::new());
    image::write_buffer_with_format(
        &mut file,
        &codes.collect::<Vec<_>>(),
        bitmap.width,
        bitmap.height,
        image::ColorType::Rgba8,
        image::ImageFormat::Png,
    )
    .expect("a bitmap is never empty, and memory takes any write");
    file.into_inner()
}
