//! Paint that can be keyed, and how a whole drawing is given it.

use crate::{
    Cap, Colour, DAffine2, DVec2, DrawError, Drawing, Gradient, GradientShape, Join, Moment, Paint, Part, Rect, Spread,
    Stroke,
};
use kinora_base::Content;
use kinora_motion::Track;

/// A paint whose numbers can be keyed.
#[derive(Clone, Debug, Content)]
pub enum Ink {
    /// No paint at all.
    None,
    /// Red, green, blue, filter and transmit.
    Colour(Track),
    /// Places are shares of the drawing's box. A radial one goes from its centre out to a radius, a share of the box's
    /// longer side. Each stop is a share of the way, and a colour.
    Gradient {
        /// Whether the gradient is radial, and not linear.
        is_radial: bool,
        /// The start, or the centre.
        from: Track,
        /// The end, or the radius.
        to: Track,
        /// Each stop's share of the way, and its colour.
        stops: Vec<[Track; 2]>,
    },
}

/// New paint for a drawing. What is `None` stays as it was.
#[derive(Clone, Debug, Default, Content)]
pub struct Style {
    /// The paint of areas.
    pub fill: Option<Ink>,
    /// The paint of lines.
    pub stroke: Option<Ink>,
    /// The width of strokes.
    pub width: Option<Track>,
    /// The shape of strokes' ends.
    pub cap: Option<Cap>,
    /// The shape of strokes' corners.
    pub join: Option<Join>,
    /// The gap between the lines, and their angle in degrees.
    pub hatch: Option<[Track; 2]>,
    /// Whether the fill passes over glyphs that have a colour already, as a formula can give them.
    pub spares_coloured_glyphs: bool,
}

const USUAL_WIDTH: f64 = 4.0;

impl Ink {
    fn paint(&self, rest: Rect, clock: f64) -> Option<Paint> {
        let colour = |track: &Track| Colour::from_numbers(track.at(clock));
        let (is_radial, from, to, stops) = match self {
            Self::None => return None,
            Self::Colour(track) => return Some(Paint::Colour(colour(track))),
            Self::Gradient { is_radial, from, to, stops } => (is_radial, from, to, stops),
        };
        let place = |track: &Track| rest.min + rest.size() * DVec2::from_slice(&track.at(clock));
        let (shape, axis) = match is_radial {
            true => {
                (GradientShape::Radial { focus: DVec2::ZERO }, DVec2::X * to.at(clock)[0] * rest.size().max_element())
            }
            false => (GradientShape::Linear, place(to) - place(from)),
        };
        let mut stops: Vec<_> = stops.iter().map(|[way, shade]| (way.at(clock)[0] as f32, colour(shade))).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        let placement = DAffine2::from_cols(axis, axis.perp(), place(from));
        Some(Paint::Gradient(Box::new(Gradient { shape, placement, stops: stops.into(), spread: Spread::Pad })))
    }

    fn moves(&self) -> bool {
        match self {
            Self::None => false,
            Self::Colour(track) => !track.is_constant(),
            Self::Gradient { from, to, stops, .. } => {
                !stops.as_flattened().iter().chain([from, to]).all(Track::is_constant)
            }
        }
    }
}

impl Style {
    pub(crate) fn apply(&self, drawing: &mut Drawing, moment: &Moment) -> Result<(), DrawError> {
        let [fill, stroke] =
            [&self.fill, &self.stroke].map(|ink| ink.as_ref().map(|ink| ink.paint(drawing.rest, moment.clock)));
        // A fill leaves mere lines, such as whiskers, alone, unless the drawing is nothing else.
        let is_all_lines = drawing.parts.iter().all(|part| part.fill.is_none());
        // An emoji keeps its colours, and takes no stroke round its box.
        let is_emoji = |part: &Part| part.glyph.is_some() && matches!(part.fill, Some(Paint::Image(..)));
        for part in drawing.parts.iter_mut().filter(|part| !is_emoji(part)) {
            match (&fill, &part.fill) {
                (_, Some(Paint::Image(..))) => {}
                (_, Some(Paint::Colour(_))) if self.spares_coloured_glyphs && part.glyph.is_some() => {}
                (Some(paint), old) if old.is_some() || is_all_lines => part.fill.clone_from(paint),
                (None, Some(Paint::Plain)) if matches!(stroke, Some(Some(_))) && self.hatch.is_none() => {
                    part.fill = None
                }
                _ => {}
            }
            if let Some(paint) = &stroke {
                let old = part.stroke.take().unwrap_or(Stroke::round(Paint::Plain, USUAL_WIDTH));
                part.stroke = paint.clone().map(|paint| Stroke { paint, ..old });
            }
            if let Some(stroke) = &mut part.stroke {
                stroke.width = self.width.as_ref().map_or(stroke.width, |width| width.at(moment.clock)[0]);
                (stroke.cap, stroke.join) = (self.cap.unwrap_or(stroke.cap), self.join.unwrap_or(stroke.join));
            }
        }
        if let Some(hatch) = &self.hatch {
            let [gap, degrees] = hatch.each_ref().map(|track| track.at(moment.clock)[0]);
            drawing.hatch(gap, degrees, moment)?;
        }
        Ok(())
    }

    /// The style's paint lies no further than this from the outlines, even at the point of a mitre.
    pub(crate) fn spill(&self, clock: f64) -> f64 {
        let widths = self.width.iter().chain(self.hatch.iter().map(|[gap, _]| gap));
        2.0 * widths.map(|width| width.at(clock)[0].abs()).fold(USUAL_WIDTH, f64::max)
    }

    pub(crate) fn has_gradient(&self) -> bool {
        self.fill.iter().chain(&self.stroke).any(|ink| matches!(ink, Ink::Gradient { .. }))
    }

    pub(crate) fn adds_stroke(&self) -> bool {
        !matches!(self.stroke, None | Some(Ink::None))
    }

    pub(crate) fn moves(&self) -> bool {
        self.fill.iter().chain(&self.stroke).any(Ink::moves)
            || !self.hatch.iter().flatten().chain(&self.width).all(Track::is_constant)
    }
}
