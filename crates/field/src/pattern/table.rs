//! The patterns that a word alone names, a row each. The scene language reads this table.

use super::values::{Values, Water};
use crate::columns::{map_columns, map_points, widen, widen_vectors};
use crate::default_maps::{GREYS, TWO_COLOURS, map};
use crate::noise::{cell_randoms, granite, vector_wrinkles, wrinkles};
use crate::{Pattern, PatternKind, TextureContext, Wave, noise, vector_noise};
use kinora_base::{Column, Content, Digester, Rgbft, Triple, Vec3s};
use kinora_kernel::pattern::{self as formula, EPSILON};

/// The values of a row's parameters, in the row's order.
type Parameters = [f32; 4];

/// Evaluates a pattern at the points of a context, which have been through its warps.
type Evaluate<T> = fn(&Pattern, Parameters, TextureContext) -> T;

/// All that the renderer and the language know of one pattern.
#[derive(Debug)]
pub(crate) struct Row {
    /// The word that names it in a scene.
    name: &'static str,
    /// The words that set a number, with their defaults. There are at most four.
    parameters: &'static [(&'static str, f32)],
    /// Returns its values before frequency, phase and wave. A list pattern returns the number of an entry.
    pub values: Evaluate<Values>,
    /// Returns what it adds to a normal. Without this, a normal takes the gradient of the values.
    pub bumps: Option<Evaluate<Vec3s>>,
    /// The colour map when none is written.
    pub colours: &'static [(f32, Rgbft)],
    /// Whether it chooses among as many entries as it has colours.
    pub is_list: bool,
    /// The wave that its word selects.
    pub wave: Option<Wave>,
    /// Whether its word sets the frequency to 0, which leaves values as they are.
    pub is_unwrapped: bool,
    /// Whether it works turbulence into its formula, in place of having its points moved.
    pub applies_turbulence: bool,
    /// Whether it needs the context's surface.
    pub reads_surface: bool,
}

const fn row(name: &'static str, values: Evaluate<Values>) -> Row {
    Row {
        name,
        parameters: &[],
        values,
        bumps: None,
        colours: GREYS,
        is_list: false,
        wave: None,
        is_unwrapped: false,
        applies_turbulence: false,
        reads_surface: false,
    }
}

const fn list(name: &'static str, colours: &'static [(f32, Rgbft)], values: Evaluate<Values>) -> Row {
    Row { colours, is_list: true, ..row(name, values) }
}

/// Evaluates a formula of the kernel that takes nothing but the point.
macro_rules! pointwise {
    ($formula:path) => {
        |_, _, at| map_columns!(Values: p in at.points => $formula(p))
    };
}

const SIX_COLOURS: &[(f32, Rgbft)] =
    map![0.: 1. 0. 0., 1.: 0. 1. 0., 2.: 0. 0. 1., 3.: 1. 1. 0., 4.: 0. 1. 1., 5.: 1. 0. 1.];

pub(super) static ROWS: &[Row] = &[
    Row {
        parameters: &[("agate_turb", 1.0)],
        colours: map![
            0.: 1. 1. 1., 0.5: 0.95 0.75 0.5, 0.5: 0.9 0.7 0.5, 0.6: 0.9 0.7 0.4, 0.6: 1. 0.7 0.4, 1.: 0.6 0.3 0.
        ],
        ..row("agate", |pattern, [amount, ..], at| {
            let noise = pattern.scalar_turbulence(at);
            map_columns!(Values: p in at.points, noise in noise => formula::agate(p, noise, amount.into()))
        })
    },
    Row { reads_surface: true, ..row("aoi", angles_of_incidence) },
    row("boxed", pointwise!(formula::boxed)),
    Row {
        colours: map![0.4: 1. 1. 1., 0.4: 0. 1. 0., 0.6: 0. 1. 0., 0.6: 0. 0. 1., 0.8: 0. 0. 1., 0.8: 1. 0. 0.],
        ..row("bozo", plain_noise)
    },
    Row { bumps: Some(|_, _, at| widen_vectors(&vector_noise(at.points))), ..row("bumps", plain_noise) },
    row("cells", |_, _, at| {
        let cell = |point: kinora_base::DVec3| (point + EPSILON).floor().as_ivec3().as_uvec3().to_array();
        map_points!(point in at.points => f64::from(cell_randoms(cell(point))[0]))
    }),
    list("checker", TWO_COLOURS, pointwise!(formula::checker)),
    list("cubic", SIX_COLOURS, pointwise!(formula::cubic)),
    row("cylindrical", pointwise!(formula::cylindrical)),
    Row {
        bumps: Some(|pattern, _, at| {
            let (directions, depths) = (vector_noise(at.points), noise(pattern.generator_in(at), at.points));
            widen_vectors(&map_columns!(Triple<Column<f32>>: v in directions, n in depths => v * formula::dents(n)))
        }),
        ..row("dents", |pattern, parameters, at| {
            let noise = plain_noise(pattern, parameters, at);
            map_columns!(Values: noise in noise => formula::dents(noise))
        })
    },
    row("granite", |pattern, _, at| widen(&granite(pattern.generator_in(at), at.points))),
    list("hexagon", map![0.: 0. 0. 1., 1.: 0. 1. 0., 2.: 1. 0. 0.], pointwise!(formula::hexagon)),
    row("leopard", pointwise!(formula::leopard)),
    Row {
        colours: map![0.: 0.9 0.8 0.8, 0.9: 0.9 0.08 0.08, 0.9: 0. 0. 0.],
        wave: Some(Wave::Triangle),
        applies_turbulence: true,
        ..row("marble", |pattern, _, at| pattern.add_turbulence(at.points.x.clone(), at))
    },
    row("onion", pointwise!(formula::onion)),
    row("planar", pointwise!(formula::planar)),
    Row {
        parameters: &[("control0", 1.0), ("control1", 1.0)],
        bumps: Some(
            |_, [a, b, ..], at| map_columns!(Vec3s: p in at.points => formula::quilt_offset(p, [a.into(), b.into()])),
        ),
        is_unwrapped: true,
        ..row(
            "quilted",
            |_, [a, b, ..], at| map_columns!(Values: p in at.points => formula::quilted(p, [a.into(), b.into()])),
        )
    },
    Row {
        colours: map![0.: 0. 1. 1., 0.333: 1. 1. 0., 0.666: 1. 0. 1., 1.: 0. 1. 1.],
        ..row("radial", pointwise!(formula::radial))
    },
    Row {
        bumps: Some(|pattern, _, at| pattern.water_bumps(Water::Ripples, at)),
        ..row("ripples", |pattern, _, at| pattern.water_heights(Water::Ripples, at))
    },
    row("spherical", pointwise!(formula::spherical)),
    row("spotted", plain_noise),
    list("square", SIX_COLOURS.split_at(4).0, pointwise!(formula::square)),
    list("triangular", SIX_COLOURS, pointwise!(formula::triangular)),
    Row {
        bumps: Some(|pattern, _, at| pattern.water_bumps(Water::Waves, at)),
        ..row("waves", |pattern, _, at| pattern.water_heights(Water::Waves, at))
    },
    Row {
        colours: map![0.6: 0.666 0.312 0.2, 0.6: 0.4 0.1333 0.066],
        wave: Some(Wave::Triangle),
        applies_turbulence: true,
        ..row("wood", |pattern, _, at| pattern.wood(at.points))
    },
    Row {
        bumps: Some(|_, _, at| widen_vectors(&vector_wrinkles(at.points))),
        ..row("wrinkles", |pattern, _, at| widen(&wrinkles(pattern.generator_in(at), at.points)))
    },
];

fn plain_noise(pattern: &Pattern, _: Parameters, at: TextureContext) -> Values {
    widen(&noise(pattern.generator_in(at), at.points))
}

/// Returns the values of `aoi`. Away from a surface there is no angle, and they are 0.
fn angles_of_incidence(_: &Pattern, _: Parameters, at: TextureContext) -> Values {
    let Some(surface) = at.surface else { return Values::zeros(at.points.len()) };
    map_columns!(Values: n in surface.normals, ray in surface.ray_directions => formula::angle_of_incidence(n, ray))
}

/// A pattern from the table, with the values of its parameters.
#[derive(Clone, Copy, Debug)]
pub struct Named {
    pub(crate) row: &'static Row,
    pub(crate) parameters: Parameters,
}

impl Named {
    pub(super) fn new(row: &'static Row) -> Self {
        Self { row, parameters: std::array::from_fn(|index| row.parameters.get(index).map_or(0.0, |given| given.1)) }
    }

    /// Returns the number that this word sets, if it is one of the pattern's parameters.
    pub fn parameter(&mut self, word: &str) -> Option<&mut f32> {
        self.parameters.get_mut(self.row.parameters.iter().position(|(name, _)| *name == word)?)
    }
}

impl Content for Named {
    fn feed(&self, digester: &mut Digester) {
        (self.row.name, self.parameters).feed(digester);
    }
}

impl PatternKind {
    /// Returns the pattern that this word alone names.
    pub fn named(word: &str) -> Option<Self> {
        ROWS.iter().find(|row| row.name == word).map(|row| Self::Named(Named::new(row)))
    }

    pub(crate) fn row(&self) -> Option<&'static Row> {
        if let Self::Named(named) = self { Some(named.row) } else { None }
    }
}
