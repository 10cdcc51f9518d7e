//! One effect at one moment: its arguments as numbers, measured against the drawing's box.

use super::{Argument, Effect, Result, Role};
use crate::budget::MAX_POINTS;
use crate::plane::rotation;
use crate::{Colour, DrawError, Drawing, EffectError, Figure, Moment, Paint, Part, Rect};
use glam::{DAffine2, DMat2, DVec2};
use kinora_base::{Shared, random};
use kinora_motion::{Parts, Track};
use std::cell::Cell;

/// A part costs about as much as this many points.
pub(super) const PART_BULK: f64 = 16.0;
/// So many of a part's references to layers count as a point.
const LAYERS_PER_POINT: usize = 8;
/// What a matte's point counts for. It is painted for each copy, but not stored.
const MATTE_SHARE: f64 = 1.0 / 16.0;

#[derive(Clone, Copy)]
pub(super) struct EffectContext<'a> {
    effect: &'a Effect,
    /// The figure that the effect edits the drawing of.
    pub subject: Option<&'a Figure>,
    pub moment: Moment,
    /// The map from the space that the effect works in to the plane.
    pub to_plane: DAffine2,
    /// The box's width and height in that space.
    pub size: DVec2,
    /// The longer side of the box as it lies.
    pub side: f64,
}

impl<'a> EffectContext<'a> {
    pub fn new(effect: &'a Effect, moment: &Moment) -> Self {
        Self { effect, subject: None, moment: *moment, to_plane: DAffine2::IDENTITY, size: DVec2::ONE, side: 1.0 }
    }

    pub fn about(self, rest: Rect) -> Self {
        let side = Some(rest.size().max_element()).filter(|&side| side > 0.0).unwrap_or(1.0);
        let size = rest.size().map(|length| if length > side * 1e-9 { length } else { side });
        let turn = self.effect.kind.position("axis").map_or(DMat2::IDENTITY, |_| rotation(self.angle("axis")));
        Self { to_plane: DAffine2::from_mat2_translation(turn, rest.centre()), size: turn.abs() * size, side, ..self }
    }

    pub fn at(&self, clock: f64) -> Self {
        Self { moment: self.moment.at(clock), ..*self }
    }

    pub fn is_neutral(&self) -> bool {
        let mut amounts = self.effect.kind.parameters.iter().filter(|known| known.role == Role::Amount).peekable();
        amounts.peek().is_some()
            && amounts.all(|amount| amount.default.is_some_and(|neutral| self.parts(amount.name)[..2] == neutral[..2]))
    }

    pub fn argument(&self, name: &str) -> (usize, Option<&'a Argument>) {
        let index = self.effect.kind.position(name).expect("an effect asks only for its own parameters");
        (index, self.effect.arguments[index].as_ref())
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.argument(name).1.is_some()
    }

    pub fn track(&self, name: &str) -> Option<&'a Track> {
        if let Some(Argument::Number(track)) = self.argument(name).1 { Some(track) } else { None }
    }

    /// Easing may carry a number past its range, where it is held. Numbers too small to divide by are 0.
    fn clamped(&self, index: usize, parts: Parts) -> Parts {
        let [least, most] = self.effect.kind.parameters[index].range;
        parts.map(|part| if part.abs() > 1e-12 { part } else { 0.0 }.clamp(least, most))
    }

    pub fn parts(&self, name: &str) -> Parts {
        match self.argument(name) {
            (index, Some(Argument::Number(track))) => self.clamped(index, track.at(self.moment.clock)),
            (index, _) => self.effect.kind.parameters[index].default.unwrap_or_default(),
        }
    }

    pub fn list(&self, name: &str) -> Vec<Parts> {
        let (index, Some(Argument::Numbers(tracks))) = self.argument(name) else { return Vec::new() };
        tracks.iter().map(|track| self.clamped(index, track.at(self.moment.clock))).collect()
    }

    pub fn number(&self, name: &str) -> f64 {
        self.parts(name)[0]
    }

    pub fn count(&self, name: &str) -> usize {
        self.number(name).round() as usize
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.number(name) != 0.0
    }

    /// An argument in degrees, as radians.
    pub fn angle(&self, name: &str) -> f64 {
        self.number(name).to_radians()
    }

    pub fn length(&self, name: &str) -> f64 {
        self.number(name) * self.side
    }

    pub fn pair(&self, name: &str) -> DVec2 {
        DVec2::from_slice(&self.parts(name))
    }

    /// An argument in fractions of the box, as a point in the effect's space.
    pub fn place(&self, name: &str) -> DVec2 {
        (self.pair(name) - 0.5) * self.size
    }

    /// An argument on the plane, as a point in the effect's space.
    pub fn point(&self, name: &str) -> DVec2 {
        self.to_plane.inverse().transform_point2(self.pair(name))
    }

    /// Converts a point to fractions of the box, from its lower left.
    pub fn fractions(&self, point: DVec2) -> DVec2 {
        point / self.size + 0.5
    }

    pub fn colour(&self, name: &str) -> Colour {
        Colour::from_numbers(self.parts(name))
    }

    pub fn choice(&self, name: &str) -> &'static str {
        let (index, argument) = self.argument(name);
        let super::Sort::Choice(words) = self.effect.kind.parameters[index].sort else { return "" };
        words.get(if let Some(&Argument::Choice(chosen)) = argument { chosen } else { 0 }).copied().unwrap_or_default()
    }

    pub fn seed(&self) -> u32 {
        random::mix(0, self.number("variant") as i32 as u32)
    }

    pub fn seconds(&self) -> f64 {
        self.moment.seconds_at(self.moment.clock)
    }

    /// How many whole runs of `frames` frames are over.
    pub fn beat(&self, frames: f64) -> i64 {
        (self.moment.frames.elapsed(self.moment.frame_clock()) / frames).floor() as i64
    }

    pub fn figures(&self, name: &str) -> &'a [Shared<Figure>] {
        match self.argument(name).1 {
            Some(Argument::Figure(figure)) => std::slice::from_ref(figure),
            Some(Argument::Figures(figures)) => figures,
            _ => &[],
        }
    }

    /// Draws a figure argument. The drawing is empty if none was given.
    pub fn drawing(&self, name: &str) -> Result<Drawing> {
        Ok(self.drawings(name)?.pop().unwrap_or_default())
    }

    pub fn drawings(&self, name: &str) -> Result<Vec<Drawing>> {
        let figures = self.figures(name);
        let moment = self.repeated(figures.len() + 1)?;
        let draw = |figure: &Shared<Figure>| {
            let mut drawing = figure.draw(&moment)?;
            drawing.transform(&self.to_plane.inverse());
            Ok(drawing)
        };
        crate::error::collect_all(figures.iter().map(draw))
    }

    /// The moment for one of `times` drawings of a figure.
    pub fn repeated(&self, times: usize) -> Result<Moment> {
        self.afford(times as f64 * PART_BULK)?;
        Ok(Moment { repeats: self.moment.repeats * times as f64, ..self.moment })
    }

    pub fn error(&self, problem: EffectError) -> DrawError {
        DrawError::Effect(self.effect.kind.name, problem)
    }

    /// Refuses to make this many points, or do as much work, if that is past the limit.
    pub fn afford(&self, points: f64) -> Result<()> {
        if points * self.moment.repeats <= MAX_POINTS { Ok(()) } else { Err(self.error(EffectError::TooManyPoints)) }
    }

    /// Moves every place through `map`, bending straight edges.
    pub fn bend(&self, drawing: &mut Drawing, map: impl Fn(DVec2) -> DVec2) -> Result<()> {
        // An edge is cut at least every so often, up to a limit.
        let pieces =
            |(start, _, end): (DVec2, _, DVec2)| ((end - start).abs().element_sum() * 24.0 / self.side).min(256.0);
        self.afford(drawing.outlines().flat_map(|outline| outline.edges()).map(pieces).sum())?;
        self.afford_bending_paints(drawing)?;
        let (calls, most_calls) = (Cell::new(0.0), 2.0 * MAX_POINTS / self.moment.repeats);
        drawing.warp(self.moment.tolerance, &|point| {
            calls.set(calls.get() + 1.0);
            if calls.get() > most_calls { DVec2::ZERO } else { map(point) }
        });
        self.afford(calls.get() / 2.0)
    }

    /// Refuses to bend a drawing's images and mattes if that is past the limit.
    pub fn afford_bending_paints(&self, drawing: &Drawing) -> Result<()> {
        let images = drawing.parts.iter().filter(|part| matches!(part.fill, Some(Paint::Image(..))));
        // A matte that pieces have shared is bent whole for each.
        self.afford(((images.count() * crate::warp::IMAGE_CELLS.pow(2)) as f64 + drawing.matte_point_count()) / 2.0)
    }

    /// Like [`Self::bend`], with `map` measuring from `centre`.
    pub fn bend_about(&self, drawing: &mut Drawing, centre: DVec2, map: impl Fn(DVec2) -> DVec2) -> Result<()> {
        self.bend(drawing, |point| centre + map(point - centre))
    }

    /// A linear map about the place `pivot`.
    pub fn about_pivot(&self, drawing: &mut Drawing, matrix: DMat2) -> Result<()> {
        drawing.transform(&about(self.place("pivot"), matrix));
        Ok(())
    }
}

/// What a copy of the drawing costs, in points.
pub(super) fn bulk(drawing: &Drawing) -> f64 {
    let mut of_mattes = 0.0;
    add_mattes(&drawing.parts, 0, &mut of_mattes);
    own_bulk(drawing) + of_mattes * MATTE_SHARE
}

pub(crate) fn own_bulk(drawing: &Drawing) -> f64 {
    let lattice = |paint: &Paint| if let Paint::Image(_, lattice) = paint { lattice.points.len() } else { 0 };
    let lattices: usize = drawing.parts.iter().filter_map(|part| part.fill.as_ref()).map(lattice).sum();
    let layers: usize = drawing.parts.iter().map(|part| part.layers.len()).sum();
    (drawing.point_count() + lattices + layers / LAYERS_PER_POINT) as f64 + drawing.parts.len() as f64 * PART_BULK
}

/// Adds the bulk of as much of each matte as lies over its parts, until that is more than could be afforded.
fn add_mattes(parts: &[Part], lifted: usize, sum: &mut f64) {
    for (layer, group) in Part::by_layer(parts, lifted) {
        let Some(layer) = layer.filter(|_| *sum * MATTE_SHARE <= MAX_POINTS) else { continue };
        let near = layer.matte.as_ref().map(|matte| matte.drawing_over(group, 0.0)).unwrap_or_default();
        *sum += own_bulk(&near);
        kinora_base::with_stack(|| {
            add_mattes(&near.parts, 0, sum);
            add_mattes(group, lifted + 1, sum);
        });
    }
}

pub(super) fn scaling(x: f64, y: f64) -> DMat2 {
    DMat2::from_diagonal(DVec2::new(x, y))
}

pub(super) fn about(pivot: DVec2, matrix: DMat2) -> DAffine2 {
    DAffine2::from_mat2_translation(matrix, pivot - matrix * pivot)
}

/// The smoothstep curve, which runs from 0 to 1 and is level at both ends.
pub(super) fn smooth_step(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
