//! The patterns that a word alone names, a row each. The scene language reads this table.

use super::formulas::{Values, quilt};
use super::{Wave, lists, slope};
use crate::default_maps::{GREYS, TWO_COLOURS, map};
use crate::lanes::{
    EPSILON, cycle, each_point, lanes, length, power, radius, saturate, turns, widen, widen_vectors, wrap,
};
use crate::noise::{cell_draws, granite, vector_wrinkles, wrinkles};
use crate::warp::cube_face;
use crate::{Pattern, PatternKind, TextureContext, noise, vector_noise};
use fearless_simd::{f64x8, prelude::*};
use kinora_base::{Column, Content, Digester, Rgbft, Triple, Vec3s};
use std::f64::consts::TAU;

/// The values of a row's parameters.
type Settings = [f32; 4];

#[derive(Debug)]
pub(crate) struct Row {
    name: &'static str,
    /// Words that set a number, and their defaults.
    parameters: &'static [(&'static str, f32)],
    /// Before frequency, phase and wave. A list pattern gives the number of an entry.
    pub values: fn(&Pattern, Settings, TextureContext) -> Values,
    /// What it adds to a normal, if not the slope of its values.
    pub pushes: Option<fn(&Pattern, Settings, TextureContext) -> Vec3s>,
    /// The colour map when none is written.
    pub colours: &'static [(f32, Rgbft)],
    /// Whether it chooses among as many entries as it has colours.
    pub is_list: bool,
    /// What its word does to the wave.
    pub wave: Option<Wave>,
    /// Whether its word sets the frequency to 0, which leaves values as they are.
    pub is_unwrapped: bool,
    /// Whether it works turbulence into its formula, in place of having its points moved.
    pub stirs_itself: bool,
    pub reads_surface: bool,
}

const fn row(name: &'static str, values: fn(&Pattern, Settings, TextureContext) -> Values) -> Row {
    Row {
        name,
        parameters: &[],
        values,
        pushes: None,
        colours: GREYS,
        is_list: false,
        wave: None,
        is_unwrapped: false,
        stirs_itself: false,
        reads_surface: false,
    }
}

const fn list(
    name: &'static str,
    colours: &'static [(f32, Rgbft)],
    values: fn(&Pattern, Settings, TextureContext) -> Values,
) -> Row {
    Row { colours, is_list: true, ..row(name, values) }
}

const SIX_COLOURS: &[(f32, Rgbft)] =
    map![0.: 1. 0. 0., 1.: 0. 1. 0., 2.: 0. 0. 1., 3.: 1. 1. 0., 4.: 0. 1. 1., 5.: 1. 0. 1.];

pub(super) static ROWS: &[Row] = &[
    Row {
        parameters: &[("agate_turb", 1.0)],
        colours: map![
            0.: 1. 1. 1., 0.5: 0.95 0.75 0.5, 0.5: 0.9 0.7 0.5, 0.6: 0.9 0.7 0.4, 0.6: 1. 0.7 0.4, 1.: 0.6 0.3 0.
        ],
        ..row("agate", |pattern, [turbulence, ..], at| {
            let noise = widen(&pattern.turbulence.scalar(pattern.generator_in(at), at.points));
            let swirl = 1.3 * f64::from(turbulence);
            let bands = lanes!(Values: z in at.points.z, noise in noise => {
                (cycle(noise * swirl + z * 1.1) * 0.5 + 0.5).max(0.0)
            });
            power(&bands, 0.77)
        })
    },
    Row { reads_surface: true, ..row("aoi", |_, _, at| slope::angles_of_incidence(at)) },
    row("boxed", |_, _, at| lanes!(Values: p in at.points => saturate(1.0 - p.x.abs().max(p.y.abs()).max(p.z.abs())))),
    Row {
        colours: map![0.4: 1. 1. 1., 0.4: 0. 1. 0., 0.6: 0. 1. 0., 0.6: 0. 0. 1., 0.8: 0. 0. 1., 0.8: 1. 0. 0.],
        ..row("bozo", plain_noise)
    },
    Row { pushes: Some(|_, _, at| widen_vectors(&vector_noise(at.points))), ..row("bumps", plain_noise) },
    row(
        "cells",
        |_, _, at| each_point!(p in at.points => f64::from(cell_draws((p + EPSILON).floor().as_ivec3().as_uvec3().to_array())[0])),
    ),
    list("checker", TWO_COLOURS, |_, _, at| {
        lanes!(Values: p in at.points => {
            wrap(((p.x + EPSILON).floor() + (p.y + EPSILON).floor() + (p.z + EPSILON).floor()) * 0.5) * 2.0
        })
    }),
    list("cubic", SIX_COLOURS, |_, _, at| each_point!(p in at.points => cube_face(p) as f64)),
    row("cylindrical", |_, _, at| lanes!(Values: p in at.points => saturate(1.0 - radius(p)))),
    Row {
        pushes: Some(|pattern, _, at| {
            let depths = noise(pattern.generator_in(at), at.points);
            widen_vectors(&lanes!(Triple<Column<f32>>: push in vector_noise(at.points), depth in depths => {
                push.scaled(depth * depth * depth)
            }))
        }),
        ..row(
            "dents",
            |pattern, settings, at| lanes!(Values: depth in plain_noise(pattern, settings, at) => depth * depth * depth),
        )
    },
    row("granite", |pattern, _, at| widen(&granite(pattern.generator_in(at), at.points))),
    list(
        "hexagon",
        map![0.: 0. 0. 1., 1.: 0. 1. 0., 2.: 1. 0. 0.],
        |_, _, at| each_point!(p in at.points => lists::hexagon(p.x, p.z).into()),
    ),
    row("leopard", |_, _, at| {
        lanes!(Values: p in at.points => {
            let sum = cycle(p.x * (1.0 / TAU)) + cycle(p.y * (1.0 / TAU)) + cycle(p.z * (1.0 / TAU));
            sum * sum * (1.0 / 9.0)
        })
    }),
    Row {
        colours: map![0.: 0.9 0.8 0.8, 0.9: 0.9 0.08 0.08, 0.9: 0. 0. 0.],
        wave: Some(Wave::Triangle),
        stirs_itself: true,
        ..row("marble", |pattern, _, at| pattern.stirred(at.points.x.clone(), at))
    },
    row("onion", |_, _, at| lanes!(Values: p in at.points => wrap(length(p)))),
    row("planar", |_, _, at| lanes!(Values: y in at.points.y => saturate(1.0 - y.abs()))),
    Row {
        parameters: &[("control0", 1.0), ("control1", 1.0)],
        pushes: Some(|_, [first, second, ..], at| lanes!(Vec3s: p in at.points => quilt(p, first, second))),
        is_unwrapped: true,
        ..row("quilted", |_, [first, second, ..], at| {
            lanes!(Values: p in at.points => {
                let puff = quilt(p, first, second);
                (puff.x.abs() + puff.y.abs() + puff.z.abs()) * (1.0 / 3.0)
            })
        })
    },
    Row {
        colours: map![0.: 0. 1. 1., 0.333: 1. 1. 0., 0.666: 1. 0. 1., 1.: 0. 1. 1.],
        ..row("radial", |_, _, at| {
            lanes!(Values: p in at.points, angle in turns(&at.points.x, &at.points.z) => {
                p.x.abs().max(p.z.abs()).simd_lt(0.001).select(f64x8::splat(angle.simd, 0.25), angle + 0.75)
            })
        })
    },
    Row {
        pushes: Some(|pattern, _, at| pattern.swell(at, false)),
        ..row("ripples", |pattern, _, at| pattern.wave_heights(at, false, 0.5))
    },
    row("spherical", |_, _, at| lanes!(Values: p in at.points => saturate(1.0 - length(p)))),
    row("spotted", plain_noise),
    list("square", SIX_COLOURS.split_at(4).0, |_, _, at| {
        lanes!(Values: p in at.points => {
            let (column, row) = (wrap(p.x.floor() * 0.5) * 2.0, wrap(p.z.floor() * 0.5) * 2.0);
            column.simd_eq(0.0).select(row, 3.0 - row)
        })
    }),
    list("triangular", SIX_COLOURS, |_, _, at| each_point!(p in at.points => lists::triangular(p.x, p.z).into())),
    Row {
        pushes: Some(|pattern, _, at| pattern.swell(at, true)),
        ..row("waves", |pattern, _, at| pattern.wave_heights(at, true, 0.2))
    },
    Row {
        colours: map![0.6: 0.666 0.312 0.2, 0.6: 0.4 0.1333 0.066],
        wave: Some(Wave::Triangle),
        stirs_itself: true,
        ..row("wood", |pattern, _, at| pattern.wood(at))
    },
    Row {
        pushes: Some(|_, _, at| widen_vectors(&vector_wrinkles(at.points))),
        ..row("wrinkles", |pattern, _, at| widen(&wrinkles(pattern.generator_in(at), at.points)))
    },
];

fn plain_noise(pattern: &Pattern, _: Settings, at: TextureContext) -> Values {
    widen(&noise(pattern.generator_in(at), at.points))
}

/// A row, and the values of its parameters.
#[derive(Clone, Copy, Debug)]
pub struct Named {
    pub(crate) row: &'static Row,
    pub(crate) settings: Settings,
}

impl Named {
    pub(super) fn new(row: &'static Row) -> Self {
        Self { row, settings: std::array::from_fn(|place| row.parameters.get(place).map_or(0.0, |given| given.1)) }
    }

    /// The number that this word sets, if it is one of the pattern's parameters.
    pub fn parameter(&mut self, word: &str) -> Option<&mut f32> {
        self.settings.get_mut(self.row.parameters.iter().position(|(name, _)| *name == word)?)
    }
}

impl Content for Named {
    fn feed(&self, digester: &mut Digester) {
        (self.row.name, self.settings).feed(digester);
    }
}

impl PatternKind {
    /// The pattern that this word alone names.
    pub fn named(word: &str) -> Option<Self> {
        ROWS.iter().find(|row| row.name == word).map(|row| Self::Named(Named::new(row)))
    }

    pub(crate) fn row(&self) -> Option<&'static Row> {
        if let Self::Named(named) = self { Some(named.row) } else { None }
    }
}
