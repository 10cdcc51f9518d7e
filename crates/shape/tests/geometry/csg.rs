//! CSG and its automatic bounds.

use super::reference::assert_matches_reference;
use super::*;
use kinora_base::Aabb;
use kinora_shape::counters;
use kinora_shape::curved::{SplineKind, Sweep, prism};

fn random_solid(random: &mut Rng, depth: u32) -> Solid {
    let mut solid = if depth == 0 || random.u8(..4) == 0 {
        placed(random_primitive(random), random_placement(random), random.u8(..4) == 0)
    } else {
        let operation =
            [Operation::Union, Operation::Merge, Operation::Intersection, Operation::Intersection][random.usize(..4)];
        csg(operation, (0..random.usize(1..7)).map(|_| random_solid(random, depth - 1)))
    };
    if random.u8(..10) == 0 {
        solid.clipped_by.push(random_solid(random, depth.saturating_sub(1)));
    }
    if random.u8(..10) == 0 {
        solid.bounded_by.push(leaf(sphere(random_vector(random), 1.5)));
    }
    solid
}

#[test]
fn csg_follows_its_definitions() {
    let mut random = Rng::with_seed(3);
    let mut hits = 0;
    for _ in 0..400 {
        let solids = (0..random.usize(1..3)).map(|_| random_solid(&mut random, 2)).collect();
        hits += assert_matches_reference(solids, &random_lines(&mut random, 60), 1e4);
    }
    assert!(hits > 10_000, "{hits}");
}

#[test]
fn a_block_may_have_many_holes() {
    let mut random = Rng::with_seed(4);
    let block = leaf(Primitive::Box(Aabb::around(DVec3::ZERO, DVec3::ONE)));
    let holes: Vec<_> = (0..150).map(|_| placed(sphere(random_vector(&mut random), 0.25), None, true)).collect();
    let drilled = csg(Operation::Intersection, [block].into_iter().chain(holes));
    assert!(assert_matches_reference(vec![drilled], &random_lines(&mut random, 300), 1e4) > 100);
}

#[test]
fn a_gem_may_have_many_facets() {
    let mut random = Rng::with_seed(12);
    let outwards = |count: u32| {
        (0..count).map(move |facet| {
            let height = 1.0 - f64::from(2 * facet + 1) / f64::from(count);
            rotation(DVec3::Y * 137.5 * f64::from(facet)) * DVec3::new((1.0 - height * height).sqrt(), height, 0.0)
        })
    };
    for operation in [Operation::Intersection, Operation::Merge] {
        let balls = csg(operation, outwards(60).map(|outward| leaf(sphere(outward * 0.3, 1.2))));
        assert!(assert_matches_reference(vec![balls], &random_lines(&mut random, 320), 1e4) > 50);
    }
    // The planes run from top to bottom, so the first of them enclose nothing.
    let planes = outwards(2000).map(|normal| leaf(Primitive::Plane { normal, distance: 1.0 }));
    let bounds = WorldBuilder::new(NoiseSettings::default()).add(csg(Operation::Intersection, planes));
    assert!(bounds.size().abs_diff_eq(DVec3::splat(2.05), 0.06), "{bounds:?}");
}

#[test]
fn big_boxes_cut_like_planes() {
    let mut random = Rng::with_seed(9);
    for _ in 0..200 {
        let big = Primitive::Box(Aabb::new(
            DVec3::new(random.f64(), -4.0, -4.0),
            DVec3::new(9.0, 4.0, 4.0 * random.f64() + 1.0),
        ));
        let body = placed(random_primitive(&mut random), random_placement(&mut random), false);
        let cut = csg(Operation::Intersection, [body, placed(big, random_placement(&mut random), true)]);
        assert_matches_reference(vec![cut], &random_lines(&mut random, 48), 1e4);
    }
    let half = [
        leaf(sphere(DVec3::ZERO, 1.0)),
        placed(Primitive::Box(Aabb::around(DVec3::Y * 2.0, DVec3::splat(2.0))), None, true),
    ];
    let bounds = WorldBuilder::new(NoiseSettings::default()).add(csg(Operation::Intersection, half));
    assert_close(bounds.max, [1.0, 0.0, 1.0]);
}

/// A prism over a regular polygon, or over a star if `step` is 2.
fn regular_prism(sides: u32, step: u32, sweep: Sweep) -> Primitive {
    let corner =
        |number: u32| rotation(DVec3::Z * f64::from(number * step % sides * 360) / f64::from(sides)) * DVec3::X;
    let points: Vec<_> = (0..=sides).map(|number| corner(number).truncate()).collect();
    prism(SplineKind::Linear, sweep, [0.25, 1.5], &points, false).expect("a closed outline").primitive
}

#[test]
fn clipped_faces_lose_no_hit() {
    fn polyhedra(random: &mut Rng, depth: u32) -> Solid {
        if depth > 0 && random.u8(..4) > 0 {
            let operation = [Operation::Union, Operation::Merge, Operation::Intersection][random.usize(..4).min(2)];
            return csg(operation, (0..random.usize(2..4)).map(|_| polyhedra(random, depth - 1)));
        }
        let primitive = match random.u8(..5) {
            0 => Primitive::Box(Aabb::around(random_vector(random), DVec3::splat(1.2))),
            1 => Primitive::Plane { normal: random_vector(random).normalize(), distance: 0.5 },
            2 => regular_prism(5, 2, Sweep::Linear),
            kind => regular_prism(random.u32(3..16), 1, if kind == 3 { Sweep::Linear } else { Sweep::Conic }),
        };
        let nudge = DAffine3::from_translation(random_vector(random) * 0.1);
        placed(primitive, Some(nudge * random_placement(random).unwrap_or_default()), random.u8(..3) == 0)
    }
    let mut random = Rng::with_seed(13);
    let hits: usize = (0..200)
        .map(|_| assert_matches_reference(vec![polyhedra(&mut random, 3)], &random_lines(&mut random, 48), 1e4))
        .sum();
    assert!(hits > 2000, "{hits}");
}

#[test]
fn a_ray_is_tested_against_few_sides_of_a_column() {
    let side = |number: u32| {
        let reach = 2.0 + f64::from(number) * 1e-6;
        let block = Primitive::Box(Aabb::new(DVec3::new(-2.0, -reach, -2.0), DVec3::new(1.0, reach, 2.0)));
        placed(block, Some(DAffine3::from_mat3(rotation(DVec3::Y * 12.0 * f64::from(number)))), false)
    };
    let column = world([csg(Operation::Intersection, (0..30).map(side))]);
    counters::take();
    assert_close(trace(&column, DVec3::X * 5.0, -DVec3::X).unwrap().point, [1.0, 0.0, 0.0]);
    assert!(counters::take().shape_tests <= 3);
}

#[test]
fn planes_and_quadrics_that_enclose_a_solid_bound_it() {
    let bounds =
        |children: Vec<Solid>| WorldBuilder::new(NoiseSettings::default()).add(csg(Operation::Intersection, children));
    let corner = |number: u8| DVec3::from_array([1, 2, 4].map(|bit| if number & bit == 0 { -1.0 } else { 1.0 }));
    let octahedron =
        bounds((0..8).map(|number| leaf(Primitive::plane(corner(number), 3f64.sqrt()).unwrap())).collect());
    assert!(octahedron.max.abs_diff_eq(DVec3::splat(3.0), 0.1), "{octahedron:?}");

    let turned = Some(DAffine3::from_mat3(rotation(DVec3::Z * 45.0)));
    let cone = Primitive::quadric(DVec3::new(1.0, -1.0, 1.0), DVec3::ZERO, DVec3::ZERO, 0.0);
    let ends = [DVec3::Y, -DVec3::Y].map(|normal| Primitive::Plane { normal, distance: 2.0 });
    let hourglass = bounds(ends.into_iter().chain([cone]).map(|primitive| placed(primitive, turned, false)).collect());
    assert!(hourglass.max.abs_diff_eq(DVec3::new(8f64.sqrt(), 8f64.sqrt(), 2.0), 0.1), "{hourglass:?}");
}

#[test]
fn nothing_is_inside_a_patch_even_if_it_is_inverted() {
    let triangle = placed(Primitive::triangle(DVec3::AXES.map(|axis| axis * 5.0)), None, true);
    let cut = world([csg(Operation::Intersection, [leaf(sphere(DVec3::ZERO, 1.0)), triangle])]);
    assert!(trace(&cut, DVec3::Z * -5.0, DVec3::Z).is_none());
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let mut nest = leaf(sphere(DVec3::ZERO, 1.0));
    for _ in 0..2500 {
        let trimmed = csg(Operation::Intersection, [nest, leaf(sphere(DVec3::ZERO, 2.0))]);
        nest = csg(Operation::Merge, [trimmed]);
    }
    let world = world([nest]);
    assert!(holds(&world, DVec3::ZERO));
    assert_eq!(trace(&world, DVec3::ZERO, DVec3::Z).unwrap().distance, 1.0);
}
