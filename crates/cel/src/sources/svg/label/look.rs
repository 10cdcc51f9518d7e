//! How a stretch of a label's text looks.

use super::decoration::{Decoration, Shadow};
use super::layout::{Edges, offset};
use crate::sources::SourceError;
use crate::sources::fonts::{Choice, Fonts};
use crate::sources::svg::cascade::Computed;
use crate::sources::svg::text::font_attributes;
use crate::sources::svg::typography::Typography;
use crate::sources::svg::xml::escaped;
use glam::DVec2;
use std::rc::Rc;
use usvg::roxmltree::Node;

pub(super) struct Look {
    pub typography: Rc<Typography>,
    choice: Choice,
    pub size: f64,
    /// The reach of the font above and below the baseline, and that of a line of it.
    pub ascent: f64,
    pub descent: f64,
    pub above: f64,
    pub below: f64,
    /// How far the baseline is raised.
    pub rise: f64,
    pub paint: String,
    opacity: f64,
    /// The room that is added after each letter, and after each space.
    spacing: [f64; 2],
    shadows: Vec<Shadow>,
    /// The spans that it lies in, the outermost first.
    pub spans: Vec<Rc<Span>>,
    /// How far it is moved, without moving anything else.
    offset: DVec2,
}

/// An element within a line.
pub(super) struct Span {
    pub decoration: Decoration,
    /// The heights of its top and its bottom, below the line's baseline.
    pub heights: [f64; 2],
}

/// How far an element's baseline is raised over that of the text around it.
pub(super) fn rise(style: &Computed, outer: &Look) -> f64 {
    match style.get("vertical-align").or(style.get("baseline-shift")).unwrap_or_default() {
        "super" => outer.size / 3.0 + 1.0,
        "sub" => -outer.size / 5.0 - 1.0,
        length => style.basis.length(length, outer.above + outer.below).unwrap_or(0.0),
    }
}

impl Look {
    pub fn new(node: Node, own: &Computed, fonts: &mut Fonts) -> Result<Self, SourceError> {
        let (typography, size) = (own.typography.clone(), own.basis.em);
        let is_html = !node.tag_name().name().starts_with("flow");
        let choice = fonts.first_of(&typography.families(), typography.style).ok_or(SourceError::Layout)?;
        let face = &fonts.faces[choice.face];
        // Browsers put the lines of HTML on whole pixels.
        let [ascent, descent, gap] = [face.metrics.ascent, -face.metrics.descent, face.metrics.leading]
            .map(|it| f64::from(it) * size / face.em())
            .map(|length| if is_html { length.round() } else { length });
        let height = typography.get("line-height");
        let height = height.parse().map(|factor: f64| factor * size).ok().or_else(|| own.basis.length(height, size));
        let height = height.unwrap_or(ascent + descent + gap);
        let half_leading = (height - ascent - descent) / 2.0;
        let above = ascent + if is_html { half_leading.floor() } else { half_leading };
        let fill = Some(typography.get("fill")).filter(|fill| !fill.is_empty()).unwrap_or("black");
        Ok(Self {
            paint: if is_html { typography.colour() } else { fill }.into(),
            shadows: Shadow::all(typography.get("text-shadow"), own),
            spacing: typography.spacing(),
            typography,
            choice,
            size,
            ascent,
            descent,
            above,
            below: height - above,
            rise: 0.0,
            opacity: 1.0,
            spans: Vec::new(),
            offset: DVec2::ZERO,
        })
    }

    /// The look of a span with this style, which lies within a line of other text.
    pub fn within(self, outer: &Self, style: &Computed) -> Self {
        let (rise, insets) = (outer.rise + rise(style, outer), Edges::of(style, 0.0).insets);
        let heights = [-rise - self.ascent - insets[0].y, -rise + self.descent + insets[1].y];
        let span = Rc::new(Span { decoration: Decoration::of(style), heights });
        Self {
            rise,
            opacity: outer.opacity * style.get("opacity").and_then(|share| share.parse().ok()).unwrap_or(1.0),
            spans: outer.spans.iter().cloned().chain([span]).collect(),
            offset: outer.offset + offset(style),
            ..self
        }
    }

    pub fn width(&self, text: &str, fonts: &mut Fonts) -> Result<f64, SourceError> {
        let runs = fonts.shape(text, self.choice)?;
        Ok(runs.iter().map(|run| fonts.spaced_width(run, self.size, self.spacing)).sum())
    }

    /// Text that starts at a place on its line's baseline. Each space is wider by `stretch`.
    pub fn svg(&self, text: &str, start: DVec2, stretch: f64, fonts: &mut Fonts) -> Result<String, SourceError> {
        let spacing @ [letters, words] = [self.spacing[0], self.spacing[1] + stretch];
        let DVec2 { mut x, y } = start + self.offset - DVec2::Y * self.rise;
        let visibility = if self.typography.get("visibility") == "hidden" { "hidden" } else { "visible" };
        let mut texts = String::new();
        for run in fonts.shape(text, self.choice)? {
            let font = font_attributes(Choice { face: run.face, ..self.choice });
            texts += &format!(
                "<text x='{x}' y='{y}' {font} font-size='{}' letter-spacing='{letters}' word-spacing='{words}' \
                 text-decoration=\"{}\" visibility='{visibility}' xml:space='preserve'>{}</text>",
                self.size,
                escaped(self.typography.get("text-decoration")),
                escaped(&run.isolated())
            );
            x += fonts.spaced_width(&run, self.size, spacing);
        }
        let mut svg = String::new();
        for shadow in &self.shadows {
            let (DVec2 { x, y }, colour, filter) = (shadow.offset, &shadow.colour, shadow.filter());
            svg += &format!("<g transform='translate({x} {y})' fill='{colour}'{filter}>{texts}</g>");
        }
        Ok(svg + &format!("<g fill=\"{}\" opacity='{}'>{texts}</g>", escaped(&self.paint), self.opacity))
    }
}
