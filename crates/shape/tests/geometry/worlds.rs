//! The BVH of a world, and which of equal hits wins.

use super::reference::assert_matches_reference;
use super::*;
use kinora_base::Aabb;
use kinora_shape::counters;

#[test]
fn exact_copies_are_tested_once_and_all_hold_their_inside() {
    let lens = || csg(Operation::Intersection, [5.0, 5.5].map(|x| leaf(sphere(DVec3::X * x, 1.0))));
    let copies = world((0..50).flat_map(|_| [leaf(sphere(DVec3::ZERO, 1.0)), lens()]));
    counters::take();
    assert_eq!([0.0, 5.1].map(|x| trace(&copies, DVec3::new(x, 0.0, -4.0), DVec3::Z).unwrap().leaf), [0, 2]);
    assert!(counters::take().shape_tests <= 5);
    assert_eq!([0.0, 5.25].map(|x| copies.roots_containing(DVec3::X * x).len()), [50, 50]);
}

#[test]
fn slanting_rods_are_found_all_along() {
    let mut random = Rng::with_seed(10);
    let mut rod = |number: u32| {
        let ends = [random_vector(&mut random) * 3.0, random_vector(&mut random) * 3.0];
        leaf(Primitive::Cone { ends, radii: [0.15, [0.15, 0.0][number as usize % 2]], open: number.is_multiple_of(3) })
    };
    let rods = (0..100).map(&mut rod).collect();
    assert!(assert_matches_reference(rods, &random_lines(&mut random, 1000), 1e4) > 500);
}

#[test]
fn boxes_lose_no_hit_at_any_scale_or_distance() {
    let mut random = Rng::with_seed(5);
    for (scale, offset, retreat) in
        [(1.0, 0.0, 0.0), (1e-5, 0.0, 0.0), (1e6, 0.0, 0.0), (1.0, 1e8, 0.0), (1.0, 0.0, 1e6)]
    {
        let place = |point: DVec3| point * scale + offset;
        let solids = (0..400).map(|number| {
            let (centre, size) = (place(random_vector(&mut random)), random.f64() * 0.1 * scale);
            leaf(if number % 2 == 0 {
                sphere(centre, size)
            } else {
                Primitive::Box(Aabb::around(centre, DVec3::new(size, 0.0, size)))
            })
        });
        let solids = solids.collect();
        let lines = random_lines(&mut random, 400).into_iter();
        let lines: Vec<_> = lines.map(|(origin, direction)| (place(origin - direction * retreat), direction)).collect();
        assert!(assert_matches_reference(solids, &lines, 1e12) > 80);
    }
}

#[test]
fn coincident_surfaces_go_to_the_lower_leaf() {
    let copies = world((0..100).map(|number| leaf(sphere(DVec3::X * f64::from(number % 3 * 5), 1.0))));
    assert_eq!([0.0, 5.0, 10.0].map(|x| trace(&copies, DVec3::new(x, 0.1, -4.0), DVec3::Z).unwrap().leaf), [0, 1, 2]);
}

#[test]
fn a_door_shows_in_the_wall_that_it_is_flush_with() {
    let slab =
        |reach: f64| leaf(Primitive::Box(kinora_base::Aabb::new(DVec3::new(-reach, -reach, 0.0), DVec3::splat(reach))));
    let seen = |reaches: [f64; 2]| trace(&world(reaches.map(slab)), DVec3::new(0.1, 0.2, -4.0), DVec3::Z).unwrap().leaf;
    assert_eq!([seen([1.0, 5.0]), seen([5.0, 1.0])], [0, 1]);
}

#[test]
fn rays_that_are_not_numbers_spoil_no_others() {
    let mut random = Rng::with_seed(6);
    let odd = [sphere(DVec3::NAN, 1.0), sphere(DVec3::ZERO, f64::INFINITY), sphere(DVec3::splat(1e300), 1.0)];
    let world = world((0..200).map(|_| sphere(random_vector(&mut random), 0.2)).chain(odd).map(leaf));
    let mut rays = rays(&random_lines(&mut random, 64));
    let before = world.intersect(&rays);
    for slot in (0..64).step_by(4) {
        [&mut rays.origins, &mut rays.directions][slot / 4 % 2].set(slot, DVec3::new(0.0, f64::NAN, f64::INFINITY));
    }
    let after = world.intersect(&rays);
    assert!((0..64).all(|slot| after.leaves[slot] == if slot % 4 == 0 { MISS } else { before.leaves[slot] }));
}

#[test]
fn each_thread_counts_the_tests_of_its_own_rays() {
    use kinora_shape::counters::{Counts, take};
    let row = world((0..5).map(|place| leaf(sphere(DVec3::X * 3.0 * f64::from(place), 1.0))));
    take();
    row.intersect(&rays(&[(DVec3::Z * -5.0, DVec3::Z), (DVec3::new(1.5, 0.0, -5.0), DVec3::Z)]));
    assert_eq!(take(), Counts { box_tests: 10, shape_tests: 1 });
    assert_eq!(take(), Counts::default());
}
