//! Recipes that give a drawing for any moment.

use crate::effects::Effect;
use crate::inbetween::{Match, Matching};
use crate::plane::rotation;
use crate::sources::Text;
use crate::{DAffine2, DVec2, Drawing, FIELD, Rect, Sketch, Style};
use kinora_base::{Content, Digest, Shared};
use kinora_motion::Track;
use rayon::prelude::*;

/// When, and how finely, a figure is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Moment {
    pub clock: f64,
    /// How far an open shutter has taken the clock from the frame's own.
    pub drift: f64,
    /// How far the clock moves in one frame. Above 0, even for a still.
    pub frame: f64,
    /// How far the clock moves in one second. Above 0, even for a still.
    pub second: f64,
    /// How far a straight edge may stray from the curve that it stands for: a quarter of a pixel or less.
    pub tolerance: f64,
    /// How many times over the figure is being drawn for this frame: 1, until an effect on time multiplies it.
    pub repeats: f64,
}

impl Moment {
    pub fn at(&self, clock: f64) -> Self {
        Self { clock, drift: 0.0, ..*self }
    }

    /// On another clock, which `time` makes from this one.
    pub fn retimed(&self, time: impl Fn(f64) -> f64) -> Self {
        let clock = time(self.clock);
        Self { clock, drift: clock - time(self.frame_clock()), ..*self }
    }

    /// What is held for whole frames goes by this, which is the same all the while that a shutter is open.
    pub fn frame_clock(&self) -> f64 {
        self.clock - self.drift
    }

    /// The tolerance is rounded down to a power of two, so that a zoom does not ask for a new match in every frame.
    pub(crate) fn for_matching(&self, clock: f64) -> Self {
        Self { tolerance: f64::from_bits(self.tolerance.to_bits() >> 52 << 52), ..self.at(clock) }
    }

    /// For a drawing that will go through `affine`.
    pub(crate) fn before(&self, affine: &DAffine2) -> Self {
        let growth = affine.x_axis.length().max(affine.y_axis.length()).max(1e-6);
        Self { tolerance: self.tolerance / growth, ..*self }
    }
}

#[derive(Clone, Debug, Content)]
pub enum Figure {
    Still(Drawing),
    Text(Box<Text>),
    /// Outlines that are filled together.
    Sketch(Vec<Sketch>),
    /// From the back to the front.
    Group(Vec<Shared<Figure>>),
    Painted(Shared<Figure>, Box<Style>),
    Faded(Shared<Figure>, Track),
    /// Unlike an effect, this takes the box at rest along.
    Moved(Shared<Figure>, Movement, Track),
    Effect(Shared<Figure>, Effect),
    Inbetween([Shared<Figure>; 2], Track, Matching),
}

/// About the origin, as for objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Movement {
    Translate,
    /// By the z component, in degrees.
    Rotate,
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
    /// It will be given a stroke.
    stroked: bool,
    /// It will be inbetweened again, and so has to have the same outlines at its ends as on the way.
    blended: bool,
    /// It stands for all times, so that the match does not jump from frame to frame.
    matched: bool,
    /// It will only be painted and moved before it is shown.
    sight: Option<Sight>,
}

/// What is near enough to the picture to be drawn. Only heights count, since a picture may have any width.
#[derive(Clone, Copy)]
struct Sight {
    to_plane: DAffine2,
    margin: f64,
}

impl Sight {
    fn takes_in(&self, bounds: Rect) -> bool {
        let bounds = bounds.transformed(&self.to_plane);
        bounds.max.y > -self.margin && bounds.min.y < FIELD + self.margin
    }

    fn widened(self, by: f64) -> Self {
        Self { margin: self.margin + by * (self.to_plane.x_axis.length() + self.to_plane.y_axis.length()), ..self }
    }
}

impl Figure {
    /// An error says which limit an effect ran into.
    pub fn draw(&self, moment: &Moment) -> Result<Drawing, String> {
        self.draw_for(Purpose::default(), moment)
    }

    /// Draws figures side by side, for a picture. Lines of text that lie far above or below it may be left out.
    pub fn draw_all(figures: &[&Self], moment: &Moment) -> Vec<Result<Shared<Drawing>, String>> {
        let digested = |drawing: &Shared<Drawing>| _ = drawing.digest();
        // The margin keeps a title whole for an editor while it comes and goes.
        let shown =
            Purpose { sight: Some(Sight { to_plane: DAffine2::IDENTITY, margin: FIELD }), ..Purpose::default() };
        figures.par_iter().map(|figure| figure.draw_for(shown, moment).map(Shared::new).inspect(digested)).collect()
    }

    fn draw_for(&self, purpose: Purpose, moment: &Moment) -> Result<Drawing, String> {
        let inner = |figure: &Self, purpose| kinora_base::with_stack(|| figure.draw_for(purpose, moment));
        Ok(match self {
            Self::Still(drawing) => drawing.clone(),
            Self::Text(text) => text.drawing_of(|bounds| purpose.sight.is_none_or(|sight| sight.takes_in(bounds))),
            Self::Sketch(sketches) => Sketch::draw_all(sketches, moment.clock),
            Self::Group(figures) => {
                let mut whole = Drawing::default();
                for figure in figures {
                    let Drawing { parts, rest } = inner(figure, purpose)?;
                    whole.add_in_front(parts);
                    whole.rest = whole.rest.union(rest);
                }
                whole
            }
            Self::Painted(figure, style) => {
                let sight = purpose.sight.map(|sight| sight.widened(style.spill(moment.clock)));
                let mut drawing =
                    inner(figure, Purpose { stroked: purpose.stroked || style.adds_stroke(), sight, ..purpose })?;
                style.apply(&mut drawing, moment);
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
                let sight = purpose.sight.map(|sight| Sight { to_plane: sight.to_plane * affine, ..sight });
                let mut drawing = kinora_base::with_stack(|| figure.draw_for(Purpose { sight, ..purpose }, &finer))?;
                drawing.transform(&affine);
                drawing.rest = drawing.rest.transformed(&affine);
                drawing
            }
            Self::Effect(figure, effect) => kinora_base::with_stack(|| effect.apply(figure, moment))?,
            Self::Inbetween(figures, progress, matching) => {
                let t = if purpose.matched { 0.5 } else { progress.at(moment.clock)[0] };
                if (t == 0.0 || t == 1.0) && !purpose.blended {
                    return inner(&figures[t as usize], purpose);
                }
                let is_end = |clock: f64| [0.0, 1.0].contains(&progress.at(clock)[0]);
                let span = progress.span().filter(|_| !purpose.blended && is_end(f64::MIN) && is_end(f64::MAX));
                let figures = figures.each_ref().map(|end| span.map_or(end, |span| settled(end, span)));
                let purpose = Purpose { blended: true, sight: None, ..purpose };
                let middle = moment.for_matching(0.5);
                let found = Match::kept((figures.map(likeness), matching, purpose.stroked, middle).digest(), || {
                    let purpose = Purpose { matched: true, ..purpose };
                    let [a, b] = figures.map(|figure| kinora_base::with_stack(|| figure.draw_for(purpose, &middle)));
                    Ok::<_, String>(Match::new([&a?, &b?], matching, purpose.stroked))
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
            Self::Sketch(sketches) => sketches.iter().any(Sketch::moves),
            Self::Group(figures) => figures.iter().any(|figure| figure.moves()),
            Self::Painted(figure, style) => style.moves() || figure.moves(),
            Self::Faded(figure, track) | Self::Moved(figure, _, track) => !track.is_constant() || figure.moves(),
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
fn likeness(figure: &Shared<Figure>) -> Digest {
    kinora_base::with_stack(|| match &**figure {
        Figure::Group(figures) => figures.iter().map(likeness).collect::<Vec<_>>().digest(),
        Figure::Painted(inner, style) => (likeness(inner), style).digest(),
        Figure::Faded(inner, _) => likeness(inner),
        Figure::Moved(inner, movement, amount) => (likeness(inner), movement, amount).digest(),
        Figure::Inbetween(ends, _, matching) => (ends.each_ref().map(likeness), matching).digest(),
        Figure::Still(_) | Figure::Text(_) | Figure::Sketch(_) | Figure::Effect(..) => figure.digest(),
    })
}
