//! The colours that a pattern has when it is given none.

use crate::{Fractal, FractalFormula, PatternKind};
use kinora_base::{Rgb, Rgbft};

const fn entry(key: f32, red: f32, green: f32, blue: f32) -> (f32, Rgbft) {
    (key, Rgbft::opaque(Rgb::new(red, green, blue)))
}

macro_rules! map {
    ($($key:literal: $red:literal $green:literal $blue:literal),*) => {
        const { &[$(entry($key, $red, $green, $blue)),*] }
    };
}

impl PatternKind {
    /// Its colour map when none is written. A list with too few colours takes the rest from here.
    pub fn default_colours(&self) -> &'static [(f32, Rgbft)] {
        const RAINBOW: &[(f32, Rgbft)] =
            map![0.: 1. 0. 0., 1.: 0. 1. 0., 2.: 0. 0. 1., 3.: 1. 1. 0., 4.: 0. 1. 1., 5.: 1. 0. 1.];
        match self {
            Self::Bozo => {
                map![0.4: 1. 1. 1., 0.4: 0. 1. 0., 0.6: 0. 1. 0., 0.6: 0. 0. 1., 0.8: 0. 0. 1., 0.8: 1. 0. 0.]
            }
            Self::Wood => map![0.6: 0.666 0.312 0.2, 0.6: 0.4 0.1333 0.066],
            Self::Marble => map![0.: 0.9 0.8 0.8, 0.9: 0.9 0.08 0.08, 0.9: 0. 0. 0.],
            Self::Agate { .. } => map![
                0.: 1. 1. 1., 0.5: 0.95 0.75 0.5, 0.5: 0.9 0.7 0.5, 0.6: 0.9 0.7 0.4, 0.6: 1. 0.7 0.4, 1.: 0.6 0.3 0.
            ],
            Self::Radial => map![0.: 0. 1. 1., 0.333: 1. 1. 0., 0.666: 1. 0. 1., 1.: 0. 1. 1.],
            Self::Fractal(fractal) if is_classic_mandelbrot(fractal) => {
                map![0.001: 0. 0. 0., 0.001: 0. 1. 1., 0.012: 1. 1. 0., 0.015: 1. 0. 1., 0.1: 0. 1. 1.]
            }
            Self::Checker | Self::Object(_) => map![0.: 0. 0. 1., 1.: 0. 1. 0.],
            Self::Hexagon => map![0.: 0. 0. 1., 1.: 0. 1. 0., 2.: 1. 0. 0.],
            Self::Brick(_) => map![0.: 0.5 0.5 0.5, 1.: 0.6 0.15 0.15],
            Self::Square => &RAINBOW[..4],
            Self::Triangular | Self::Cubic => RAINBOW,
            _ => map![0.: 0. 0. 0., 1.: 1. 1. 1.],
        }
    }
}

fn is_classic_mandelbrot(fractal: &Fractal) -> bool {
    fractal.julia.is_none()
        && matches!(fractal.formula, FractalFormula::Power(exponent) if !(3..=33).contains(&exponent))
}
