//! Recipes that give a drawing for any moment.

use crate::budget::MAX_TOTAL_POINTS;
use crate::effects::{Effect, cost};
use crate::error::collect_all;
use crate::inbetween::{Match, Matching};
use crate::plane::rotation;
use crate::sources::Text;
use crate::{Anchor, DAffine2, DVec2, DrawError, Drawing, FIELD, Moment, OtherClock, Rect, Sketch, Style, Varying};
use kinora_base::{Content, Digest, Shared};
use kinora_motion::Track;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A tree of shapes, paint, moves and effects, which gives a drawing for any moment.
#[derive(Clone, Debug, Content)]
pub enum Figure {
    /// A drawing that never changes.
    Still(Drawing),
    /// Lines of text that have been set.
    Text(Box<Text>),
    /// Outlines that are filled together.
    Sketch(Vec<Sketch>),
    /// Several figures, from the back to the front.
    Group(Vec<Shared<Figure>>),
    /// A figure with new paint.
    Painted(Shared<Figure>, Box<Style>),
    /// A figure with an opacity.
    Faded(Shared<Figure>, Track),
    /// A transformed figure. Unlike an effect, a move takes the box at rest along.
    Moved(Shared<Figure>, Movement, Track),
    /// A figure that is moved to an edge or a corner of the picture.
    Anchored(Shared<Figure>, Box<Anchor>),
    /// A figure under an effect.
    Effect(Shared<Figure>, Effect),
    /// Two figures, the progress from one to the other, and how they are matched.
    Inbetween([Shared<Figure>; 2], Track, Matching),
    /// What an effect on time draws, where that depends on the clock by more than keys.
    Varying(Arc<Varying>),
    /// A figure whose keys and effects go by another clock than those around it.
    OnClock(Shared<Figure>, OtherClock),
}

/// A transform about the origin, as for objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Movement {
    /// Shifts by x and y.
    Translate,
    /// Turns by the z component, in degrees.
    Rotate,
    /// Scales by x and y.
    Scale,
}

impl Movement {
    pub(crate) fn affine(self, amount: &Track, moment: &Moment) -> DAffine2 {
        let [x, y, z, ..] = amount.at(moment.clock);
        match self {
            Self::Translate => DAffine2::from_translation(DVec2::new(x, y)),
            Self::Rotate => DAffine2::from_mat2(rotation(z.to_radians())),
            Self::Scale => DAffine2::from_scale(DVec2::new(x, y)),
        }
    }
}

/// What a drawing is wanted for.
#[derive(Clone, Copy, Default)]
struct Purpose {
    /// The drawing will be given a stroke.
    stroked: bool,
    /// The drawing will be inbetweened again, and so has to have the same outlines at its ends as on the way.
    blended: bool,
    /// The drawing stands for all times, so that the match does not jump from frame to frame.
    matched: bool,
    /// The drawing will only be painted and moved before it is shown.
    cull: Option<CullRegion>,
}

/// What is near enough to the picture to be drawn. Only heights count, since a picture may have any width.
#[derive(Clone, Copy)]
struct CullRegion {
    to_plane: DAffine2,
    margin: f64,
}

impl CullRegion {
    fn intersects(&self, bounds: Rect) -> bool {
        let bounds = bounds.transformed(&self.to_plane);
        bounds.max.y > -self.margin && bounds.min.y < FIELD + self.margin
    }

    fn widened(self, by: f64) -> Self {
        Self { margin: self.margin + by * (self.to_plane.x_axis.length() + self.to_plane.y_axis.length()), ..self }
    }
}

impl Figure {
    /// The whole drawing at a moment.
    pub fn draw(&self, moment: &Moment) -> Result<Drawing, DrawError> {
        self.draw_for(Purpose::default(), moment)
    }

    /// Draws figures side by side, for a picture. Lines of text that lie far above or below it may be left out.
    pub fn draw_all(figures: &[&Self], moment: &Moment) -> Vec<Result<Shared<Drawing>, DrawError>> {
        // The margin keeps a title whole for an editor while it comes and goes.
        let shown =
            Purpose { cull: Some(CullRegion { to_plane: DAffine2::IDENTITY, margin: FIELD }), ..Purpose::default() };
        let total = AtomicU64::new(0);
        let is_past_limit = || total.load(Ordering::Relaxed) as f64 > MAX_TOTAL_POINTS;
        let draw = |figure: &&Self| {
            if is_past_limit() {
                return Err(DrawError::TooLarge);
            }
            let drawing = Shared::new(figure.draw_for(shown, moment)?);
            let cost = cost(&drawing).max(drawing.raster_cost(moment.pixel()));
            total.fetch_add(cost as u64, Ordering::Relaxed);
            // The digest is remembered, and is found here in parallel.
            drawing.digest();
            Ok(drawing)
        };
        let drawings = figures.par_iter().map(draw).collect();
        if is_past_limit() { vec![Err(DrawError::TooLarge); figures.len()] } else { drawings }
    }

    fn draw_for(&self, purpose: Purpose, moment: &Moment) -> Result<Drawing, DrawError> {
        let inner = |figure: &Self, purpose| kinora_base::with_stack(|| figure.draw_for(purpose, moment));
        Ok(match self {
            Self::Still(drawing) => drawing.clone(),
            Self::Text(text) => text.drawing_of(|bounds| purpose.cull.is_none_or(|cull| cull.intersects(bounds))),
            Self::Sketch(sketches) => Sketch::draw_all(sketches, moment.clock),
            Self::Group(figures) => {
                let (mut whole, mut total) = (Drawing::default(), 0.0);
                collect_all(figures.iter().map(|figure| {
                    let member = inner(figure, purpose)?;
                    total += cost(&member);
                    whole.rest = whole.rest.union(member.rest);
                    whole.add_in_front(member.parts);
                    if total > MAX_TOTAL_POINTS { Err(DrawError::TooLarge) } else { Ok(()) }
                }))?;
                whole
            }
            Self::Painted(figure, style) => {
                let cull = purpose.cull.map(|cull| cull.widened(style.spill(moment.clock)));
                let mut drawing =
                    inner(figure, Purpose { stroked: purpose.stroked || style.adds_stroke(), cull, ..purpose })?;
                style.apply(&mut drawing, moment)?;
                drawing
            }
            Self::Faded(figure, opacity) => {
                let mut drawing = inner(figure, purpose)?;
                drawing.fade(opacity.at(moment.clock)[0]);
                drawing
            }
            Self::Moved(figure, movement, amount) => {
                let affine = movement.affine(amount, moment);
                let finer = moment.before(&affine);
                let cull = purpose.cull.map(|cull| CullRegion { to_plane: cull.to_plane * affine, ..cull });
                kinora_base::with_stack(|| figure.draw_for(Purpose { cull, ..purpose }, &finer))?.moved(&affine)
            }
            Self::Anchored(figure, anchor) => {
                let drawing = inner(figure, Purpose { cull: None, ..purpose })?;
                let affine = anchor.affine(drawing.rest, moment);
                drawing.moved(&affine)
            }
            Self::Varying(varying) => inner(&*varying.at(moment)?, purpose)?,
            Self::OnClock(figure, clock) => kinora_base::with_stack(|| figure.draw_for(purpose, &moment.on(clock)))?,
            Self::Effect(figure, effect) => kinora_base::with_stack(|| effect.apply(figure, moment))?,
            Self::Inbetween(figures, progress, matching) => {
                let t = if purpose.matched { 0.5 } else { progress.at(moment.clock)[0] };
                if (t == 0.0 || t == 1.0) && !purpose.blended {
                    return inner(&figures[t as usize], purpose);
                }
                let is_end = |clock: f64| [0.0, 1.0].contains(&progress.at(clock)[0]);
                let span = progress.span().filter(|_| !purpose.blended && is_end(f64::MIN) && is_end(f64::MAX));
                let figures = figures.each_ref().map(|end| span.map_or(end, |span| settled(end, span)));
                let purpose = Purpose { blended: true, cull: None, ..purpose };
                let middle = moment.for_matching(0.5);
                let found =
                    Match::kept((figures.map(matching_key), matching, purpose.stroked, middle).digest(), || {
                        let purpose = Purpose { matched: true, ..purpose };
                        let [a, b] =
                            figures.map(|figure| kinora_base::with_stack(|| figure.draw_for(purpose, &middle)));
                        Ok::<_, DrawError>(Match::new([&a?, &b?], matching, purpose.stroked))
                    })?;
                let [a, b] = figures.map(|figure| inner(figure, purpose));
                found.blend([&a?, &b?], t, moment.tolerance)
            }
        })
    }

    /// Whether it can differ from one moment to another.
    pub fn moves(&self) -> bool {
        kinora_base::with_stack(|| match self {
            Self::Still(_) | Self::Text(_) => false,
            Self::Varying(_) => true,
            Self::OnClock(figure, _) => figure.moves(),
            Self::Sketch(sketches) => sketches.iter().any(Sketch::moves),
            Self::Group(figures) => figures.iter().any(|figure| figure.moves()),
            Self::Painted(figure, style) => style.moves() || figure.moves(),
            Self::Faded(figure, track) | Self::Moved(figure, _, track) => !track.is_constant() || figure.moves(),
            Self::Anchored(figure, anchor) => !anchor.margin.is_constant() || figure.moves(),
            Self::Effect(figure, effect) => effect.moves() || figure.moves(),
            Self::Inbetween([a, b], progress, _) => !progress.is_constant() || a.moves() || b.moves(),
        })
    }
}

/// The drawing that an inbetween stays at for all of a span of time, or else the figure itself. So in a chain of
/// inbetweens that take turns, each key is matched with the next alone.
fn settled(mut figure: &Shared<Figure>, [start, end]: [f64; 2]) -> &Shared<Figure> {
    while let Figure::Inbetween(ends, progress, _) = &**figure
        && progress.span().is_some_and(|[first, last]| last <= start || first >= end)
        && let Some(side) = [0.0, 1.0].iter().position(|&t| t == progress.at(start.midpoint(end))[0])
    {
        figure = &ends[side];
    }
    figure
}

/// A digest that leaves out how far inbetweens have got.
fn matching_key(figure: &Shared<Figure>) -> Digest {
    kinora_base::with_stack(|| match &**figure {
        Figure::Group(figures) => figures.iter().map(matching_key).collect::<Vec<_>>().digest(),
        Figure::Painted(inner, style) => (matching_key(inner), style).digest(),
        Figure::Faded(inner, _) => matching_key(inner),
        Figure::OnClock(inner, clock) => (matching_key(inner), clock).digest(),
        Figure::Moved(inner, movement, amount) => (matching_key(inner), movement, amount).digest(),
        Figure::Anchored(inner, anchor) => (matching_key(inner), anchor).digest(),
        Figure::Inbetween(ends, _, matching) => (ends.each_ref().map(matching_key), matching).digest(),
        Figure::Still(_) | Figure::Text(_) | Figure::Sketch(_) | Figure::Effect(..) | Figure::Varying(_) => {
            figure.digest()
        }
    })
}
