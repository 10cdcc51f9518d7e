//! Recipes that give a drawing for any moment.

use crate::Drawing;
use crate::effects::Effect;
use kinora_base::{Content, Shared};

/// When, and how finely, a figure is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Moment {
    pub clock: f64,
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
        Self { clock, ..*self }
    }
}

#[derive(Clone, Debug, Content)]
pub enum Figure {
    Still(Drawing),
    Effect(Shared<Figure>, Effect),
}

impl Figure {
    pub fn draw(&self, moment: &Moment) -> Result<Drawing, String> {
        match self {
            Self::Still(drawing) => Ok(drawing.clone()),
            Self::Effect(figure, effect) => effect.apply(figure, moment),
        }
    }

    /// Whether it can differ from one moment to another.
    pub fn moves(&self) -> bool {
        match self {
            Self::Still(_) => false,
            Self::Effect(figure, effect) => effect.moves() || figure.moves(),
        }
    }
}
