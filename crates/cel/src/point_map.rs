//! Where a figure's moves and effects take the points of one of its outlines, and the way back.

use crate::effects::Effect;
use crate::{DAffine2, DVec2, Drawing, Figure, Moment, Outline, Part, Rect};
use glam::DMat2;

/// Far below a pixel, and far above rounding.
const NUDGE: f64 = 0.01;

/// The map from an outline as it is written to the picture. The default is the identity.
#[derive(Clone, Default)]
pub struct PointMap(Vec<Stage>);

#[derive(Clone)]
enum Stage {
    Move(DAffine2),
    /// An effect, with the box that it measures by.
    Effect(Effect, Rect, Moment),
}

impl PointMap {
    /// The map of the first outline in a figure that `is_meant`. Effects that cut, copy or redraw outlines are passed over.
    pub fn of(figure: &Figure, moment: &Moment, is_meant: &dyn Fn(&Outline) -> bool) -> Option<Self> {
        let inner = |figure: &Figure| kinora_base::with_stack(|| Self::of(figure, moment, is_meant));
        let then = |Self(stages), stage| Self([stages, vec![stage]].concat());
        match figure {
            Figure::Still(drawing) => drawing.outlines().any(is_meant).then(Self::default),
            Figure::Text(_) => None,
            Figure::Varying(varying) => inner(&varying.present),
            Figure::OnClock(figure, clock) => kinora_base::with_stack(|| Self::of(figure, &moment.on(clock), is_meant)),
            Figure::Sketch(_) => figure.draw(moment).ok()?.outlines().any(is_meant).then(Self::default),
            Figure::Group(figures) => figures.iter().find_map(|figure| inner(figure)),
            Figure::Inbetween(figures, ..) => figures.iter().find_map(|figure| inner(figure)),
            Figure::Effect(figure, effect) if effect.carries_points() => {
                Some(then(inner(figure)?, Stage::Effect(effect.clone(), rest(figure, moment), *moment)))
            }
            Figure::Painted(figure, _) | Figure::Faded(figure, _) | Figure::Effect(figure, _) => inner(figure),
            Figure::Moved(figure, movement, amount) => {
                Some(then(inner(figure)?, Stage::Move(movement.affine(amount, moment))))
            }
            Figure::Anchored(figure, anchor) => {
                Some(then(inner(figure)?, Stage::Move(anchor.affine(rest(figure, moment), moment))))
            }
        }
    }

    /// Maps points of the outline to the picture's plane.
    pub fn carry(&self, mut points: Vec<DVec2>) -> Vec<DVec2> {
        for stage in &self.0 {
            match stage {
                Stage::Move(affine) => points.iter_mut().for_each(|point| *point = affine.transform_point2(*point)),
                Stage::Effect(effect, rest, moment) => {
                    let drawing = effect.apply(&dots(&points, *rest), moment).unwrap_or_default();
                    points = carried_dots(&drawing, points.len()).unwrap_or(points);
                }
            }
        }
        points
    }

    /// The point that is carried to `target`, or as near to it as Newton's method gets from `guess`.
    pub fn origin(&self, target: DVec2, guess: DVec2) -> DVec2 {
        let (mut best, mut least, mut step) = (guess, f64::INFINITY, DVec2::ZERO);
        for _ in 0..24 {
            let point = best + step;
            let seen = self.carry(vec![point, point + DVec2::X * NUDGE, point + DVec2::Y * NUDGE]);
            let miss = target - seen[0];
            if miss.length() < least {
                let slopes = DMat2::from_cols(seen[1] - seen[0], seen[2] - seen[0]) / NUDGE;
                (best, least, step) = (point, miss.length(), slopes.inverse_or_zero() * miss);
            } else {
                step /= 2.0;
            }
            if step.length() < NUDGE {
                break;
            }
        }
        best
    }
}

/// A figure with a tiny part at each point, to find where effects take them.
pub(crate) fn dots(points: &[DVec2], rest: Rect) -> Figure {
    let dot = |&point: &DVec2| Part::plain(vec![Outline::line(vec![point, point + NUDGE / 100.0])]);
    Figure::Still(Drawing { parts: points.iter().map(dot).collect(), rest })
}

/// Where the [`dots`] have got to, if all `count` are still there.
pub(crate) fn carried_dots(drawing: &Drawing, count: usize) -> Option<Vec<DVec2>> {
    let places = drawing.parts.iter().map(|part| part.outlines.first()?.points.first().copied());
    places.collect::<Option<Vec<_>>>().filter(|places| places.len() == count)
}

/// The box that an effect on a figure measures by, without the work of its own effects.
pub(crate) fn rest(figure: &Figure, moment: &Moment) -> Rect {
    let inner = |figure: &Figure| kinora_base::with_stack(|| rest(figure, moment));
    match figure {
        Figure::Still(drawing) => drawing.rest,
        Figure::Text(text) => text.rest,
        Figure::Varying(varying) => inner(&varying.present),
        Figure::OnClock(figure, clock) => kinora_base::with_stack(|| rest(figure, &moment.on(clock))),
        Figure::Group(figures) => figures.iter().map(|figure| inner(figure)).fold(Rect::default(), Rect::union),
        Figure::Painted(figure, _) | Figure::Faded(figure, _) | Figure::Effect(figure, _) => inner(figure),
        Figure::Moved(figure, movement, amount) => inner(figure).transformed(&movement.affine(amount, moment)),
        Figure::Anchored(figure, anchor) => {
            let rest = inner(figure);
            rest.transformed(&anchor.affine(rest, moment))
        }
        Figure::Sketch(_) | Figure::Inbetween(..) => figure.draw(moment).unwrap_or_default().rest,
    }
}
