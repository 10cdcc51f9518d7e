//! The patterns on plain numbers, against values worked out by hand.

use super::*;
use crate::repeat_while;
use kinora_base::{DVec2, DVec3, Triple};
use std::f64::consts::FRAC_PI_2;

fn at(x: f64, y: f64, z: f64) -> Triple<f64> {
    Triple::new(x, y, z)
}

#[track_caller]
fn assert_near(found: f64, exact: f64) {
    assert!((found - exact).abs() < 1e-8, "{found} is not {exact}");
}

#[test]
fn continuous_patterns_have_their_closed_forms() {
    assert_near(agate(at(0.0, 0.0, 0.25 / 1.1), 0.0, 1.0), 1.0);
    assert_near(boxed(at(0.25, -0.75, 0.5)), 0.25);
    assert_near(cylindrical(at(0.3, 9.0, 0.4)), 0.5);
    assert_near(gradient(at(7.0, 2.25, 0.0), DVec3::Y), 0.25);
    assert_near(leopard(at(FRAC_PI_2, FRAC_PI_2, 0.0)), 4.0 / 9.0);
    assert_near(onion(at(1.5, 0.0, 2.0)), 0.5);
    assert_near(planar(at(5.0, -0.25, 5.0)), 0.75);
    assert_near(quilted(at(0.5, 1.5, 2.5), [1.0, 1.0]), 0.0);
    assert_near(radial(at(0.0, 0.0, 1.0)), 0.75);
    assert_near(spherical(at(0.2, 0.3, 0.6)), 0.3);
    assert_near(spiral(at(2.0, 0.0, 0.5), 4.0), 3.5);
    assert_near(wood(at(3.0, 4.0, 9.0)), 5.0);
    let ripple = Ripple { centre: DVec3::X, frequency: 2.0, phase: 0.25, amplitude: 0.1 };
    assert_near(ripple.height(at(1.0, 0.25, 0.0)), -0.1);
}

#[test]
fn lists_choose_the_entries_of_the_manual() {
    assert_eq!([at(0.5, 0.0, 0.5), at(-0.5, 0.0, 0.5)].map(checker), [0.0, 1.0]);
    assert_eq!([at(2.0, 1.0, 0.0), at(0.0, 1.0, 1.0), at(0.0, 1.0, -2.0)].map(cubic), [0.0, 1.0, 5.0]);
    assert_eq!([(0.5, 0.5), (0.5, 1.5), (1.5, 1.5), (1.5, 0.5)].map(|(x, z)| square(at(x, 0.0, z))), [0., 1., 2., 3.]);
    assert_eq!([at(4.0, 1.0, 1.0), at(4.0, 2.9, 1.0)].map(|p| Brick::default().value(p)), [1.0, 0.0]);
    assert_eq!([(0.1, 0.5), (0.5, 0.1), (1.5, 0.1)].map(|(x, z)| triangular(at(x, 0.0, z))), [1.0, 0.0, 4.0]);
}

#[test]
fn a_hexagon_has_one_kind_and_its_neighbours_alternate_between_the_others() {
    let towards = |sixth: u8, distance: f64| {
        let (sin, cos) = kinora_base::math::sin_cos((f64::from(sixth) + 0.5) * std::f64::consts::FRAC_PI_3);
        hexagon(at(cos * distance, 0.0, sin * distance))
    };
    assert_eq!([0, 1, 2, 3, 4, 5].map(|sixth| towards(sixth, 0.86)), [0.0; 6]);
    assert_eq!([0, 1, 2, 3, 4, 5].map(|sixth| towards(sixth, 0.87)), [2.0, 1.0, 2.0, 1.0, 2.0, 1.0]);
}

#[test]
fn waves_shape_a_ramp_that_keeps_the_value_one() {
    assert_eq!([1.0, -0.25].map(|raw| repeat(raw, 1.0, 0.0)), [1.0, 0.75]);
    let waves = [Wave::Ramp, Wave::Triangle, Wave::Sine, Wave::Scallop, Wave::Cubic, Wave::Poly(0.5)];
    for (wave, exact) in waves.into_iter().zip([0.25, 0.5, 1.0, 0.5f64.sqrt(), 5.0 / 32.0, 0.5]) {
        assert_near(wave.apply(0.25), exact);
    }
}

#[test]
fn slopes_are_angles_in_half_turns() {
    let (slope, origin) = (Slope { direction: DVec3::Y, ..Slope::default() }, at(0.0, 0.0, 0.0));
    assert_near(slope.value(origin, origin, at(1.0, 0.0, 0.0)), 0.5);
    assert_near(slope.value(origin, origin, at(0.0, 1.0, 0.0)), 1.0);
    assert_near(angle_of_incidence(at(0.0, 2.0, 0.0), at(1.0, -1.0, 0.0)), 0.75);
}

#[test]
fn a_fractal_counts_the_steps_before_an_orbit_escapes() {
    let value = |julia, x| {
        let fractal = Fractal::new(FractalFormula::Power(2), julia, 10);
        let mut orbit = fractal.start(at(x, 0.0, 0.0), true);
        repeat_while(true, 10, |_| {
            fractal.step(&mut orbit);
            orbit.bounded
        });
        fractal.value(orbit)
    };
    // The orbits are 1, 2, 5 and -1, 0, -1, ... and 1.1, 1.21, 1.46, 2.14.
    assert_eq!([value(None, 1.0), value(None, -1.0), value(Some(DVec2::ZERO), 1.1)], [0.1, 1.0, 0.2]);
}

#[test]
fn bumps_lean_away_from_rising_ground() {
    let tilt = bump::downhill(bump::TETRAHEDRON.map(|corner| corner.x * 0.02), 0.02);
    assert_near(tilt.x, -0.4 / 3.0);
    assert_near(tilt.y.abs() + tilt.z.abs(), 0.0);
    assert_eq!(bump::hermite([0.0, 0.0], [1.0, 0.0], 0.25), 5.0 / 32.0);
    assert_eq!(bump::bump_map(at(0.0, 0.0, 1.0), [0.5; 3]), at(0.0, 0.0, 1.0));
}

#[test]
fn penrose_tiles_are_level_within_and_rise_over_their_bevels() {
    let (sin, cos) = kinora_base::math::sin_cos(36f64.to_radians());
    // The pentagon at the origin has sides of 1, and an edge across the x axis.
    assert_near(penrose::pentagons(DVec2::ZERO), 0.0);
    assert_near(penrose::pentagons(DVec2::X * (cos / sin - 0.291_538) / 2.0), 0.5 / 6.0);
    // A kite has its tip there, and edges 36 degrees to either side of the x axis.
    assert_near(penrose::kites_and_darts(DVec2::X * 0.5), 0.0);
    assert_near(penrose::kites_and_darts(DVec2::X * 0.224_215 / sin / 2.0), 0.5 / 2.0);
}

#[test]
fn penrose_tilings_repeat_every_fifth_of_a_turn() {
    let (sin, cos) = kinora_base::math::sin_cos(72f64.to_radians());
    for tiling in [penrose::pentagons, penrose::kites_and_darts, penrose::rhombs] {
        let points = (1..40).map(|step| DVec2::new(0.83, 0.37) * f64::from(step));
        points.clone().for_each(|point| assert_near(tiling(DVec2::new(cos, sin).rotate(point)), tiling(point)));
        assert!(points.map(tiling).any(|value| value >= 0.5));
    }
}

#[test]
fn a_pavement_falls_from_its_walls_and_shapes_its_corners() {
    let square = |exterior, x, z| {
        Pavement { sides: 4, exterior, ..Pavement::default() }.formula(|_, _| true)(DVec3::new(x, 0.0, z))
    };
    assert_near(square(0, 0.5, 0.5), 0.0);
    assert_near(square(0, -2.5, 7.125), 0.75);
    // This point lies 0.15 and 0.2 from the middle, so a sharp corner, a cut and a round one make it 0.2, 0.35 and 0.25.
    for (exterior, value) in [(0, 0.4), (1, 0.7), (2, 0.5)] {
        assert_near(square(exterior, 0.35, 0.3), value);
    }
    let (triangle, height) = (Pavement::default().formula(|_, _| true), 0.75f64.sqrt());
    assert_near(triangle(DVec3::new(0.5, 0.0, height / 3.0)), 0.0);
    assert_near(triangle(DVec3::new(0.5, 0.0, height / 6.0)), 0.5);
}
