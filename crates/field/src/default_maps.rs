//! The colours that a pattern has when it is given none.

use crate::{Fractal, FractalFormula, PatternKind};
use kinora_base::{Rgb, Rgbft};

pub(crate) const fn entry(key: f32, red: f32, green: f32, blue: f32) -> (f32, Rgbft) {
    (key, Rgbft::opaque(Rgb::new(red, green, blue)))
}

macro_rules! map {
    ($($key:literal: $red:literal $green:literal $blue:literal),*) => {
        const { &[$($crate::default_maps::entry($key, $red, $green, $blue)),*] }
    };
}

pub(crate) use map;

pub(crate) const GREYS: &[(f32, Rgbft)] = map![0.: 0. 0. 0., 1.: 1. 1. 1.];
pub(crate) const TWO_COLOURS: &[(f32, Rgbft)] = map![0.: 0. 0. 1., 1.: 0. 1. 0.];

impl PatternKind {
    /// Returns the pattern's colour map when none is written. A list with too few colours takes the rest from here.
    pub fn default_colours(&self) -> &'static [(f32, Rgbft)] {
        match self {
            Self::Named(named) => named.row.colours,
            Self::Fractal(fractal) if is_classic_mandelbrot(fractal) => {
                map![0.001: 0. 0. 0., 0.001: 0. 1. 1., 0.012: 1. 1. 0., 0.015: 1. 0. 1., 0.1: 0. 1. 1.]
            }
            Self::Object(_) => TWO_COLOURS,
            Self::Brick(_) => map![0.: 0.5 0.5 0.5, 1.: 0.6 0.15 0.15],
            _ => GREYS,
        }
    }
}

fn is_classic_mandelbrot(fractal: &Fractal) -> bool {
    fractal.julia.is_none()
        && matches!(fractal.formula, FractalFormula::Power(exponent) if !(3..=33).contains(&exponent))
}
