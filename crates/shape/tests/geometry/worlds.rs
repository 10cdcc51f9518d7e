//! The BVH, CSG and automatic bounds, against a tracer that has none of them.

use super::*;
use kinora_base::Aabb;
use kinora_shape::curved::{SplineKind, Sweep, prism, torus};
use kinora_shape::{Crossings, Occlusion, counters};

/// A solid that is traced by the definitions, with each leaf in a world of its own.
struct Plain {
    body: Body,
    clips: Vec<Plain>,
    bounds: Vec<Plain>,
}

enum Body {
    Leaf(u32, Box<World>),
    Csg(Operation, Vec<Plain>),
}

impl Plain {
    fn new(solid: &Solid, count: &mut u32) -> Self {
        let unnumbered = |solids: &[Solid]| solids.iter().map(|solid| Self::new(solid, &mut 0)).collect();
        let body = match &solid.kind {
            SolidKind::Csg(operation, children) => {
                Body::Csg(*operation, children.iter().map(|child| Self::new(child, count)).collect())
            }
            kind => {
                *count += 1;
                Body::Leaf(*count - 1, Box::new(world([super::solid(kind.clone())])))
            }
        };
        Self { body, clips: unnumbered(&solid.clipped_by), bounds: unnumbered(&solid.bounded_by) }
    }

    fn holds(&self, point: DVec3) -> bool {
        self.clips.iter().all(|clip| clip.holds(point))
            && match &self.body {
                Body::Leaf(_, world) => holds(world, point),
                Body::Csg(Operation::Intersection, children) => children.iter().all(|child| child.holds(point)),
                Body::Csg(_, children) => children.iter().any(|child| child.holds(point)),
            }
    }

    fn crossings(&self, origin: DVec3, direction: DVec3) -> Vec<(f64, u32)> {
        let at = |distance: f64| origin + direction.normalize() * distance;
        let mut found = Vec::new();
        if self.bounds.iter().any(|bound| !bound.holds(origin) && bound.crossings(origin, direction).is_empty()) {
            return found;
        }
        match &self.body {
            Body::Leaf(number, world) => {
                let mut ray = rays(&[(origin, direction)]);
                while let Some(hits) = Some(world.intersect(&ray)).filter(|hits| hits.leaves[0] != MISS) {
                    found.push((hits.distances[0], *number));
                    ray.t_min[0] = hits.distances[0];
                }
            }
            Body::Csg(operation, children) => {
                for (place, child) in children.iter().enumerate() {
                    found.extend(child.crossings(origin, direction).into_iter().filter(|&(distance, _)| {
                        let mut others = children.iter().enumerate().filter(|other| other.0 != place);
                        *operation == Operation::Union
                            || others
                                .all(|other| other.1.holds(at(distance)) == (*operation == Operation::Intersection))
                    }));
                }
            }
        }
        found.retain(|&(distance, _)| self.clips.iter().all(|clip| clip.holds(at(distance))));
        found
    }
}

/// Returns how many rays hit.
fn assert_traced_plainly(solids: Vec<Solid>, lines: &[(DVec3, DVec3)], far: f64) -> usize {
    let mut count = 0;
    let plain: Vec<Plain> = solids.iter().map(|solid| Plain::new(solid, &mut count)).collect();
    let (world, rays) = (world(solids), Rays { t_max: Column::filled(lines.len(), far), ..rays(lines) });
    let (hits, occlusion) = (world.intersect(&rays), world.occluded(&rays));
    for (slot, &(origin, direction)) in lines.iter().enumerate() {
        let crossings = plain.iter().flat_map(|solid| solid.crossings(origin, direction));
        let expected =
            crossings.filter(|crossing| crossing.0 < far).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let actual = (hits.leaves[slot] != MISS).then(|| (hits.distances[slot], hits.leaves[slot]));
        assert_eq!(actual, expected, "ray {slot} from {origin} along {direction}");
        assert_eq!(occlusion[slot], if expected.is_some() { Occlusion::Blocked } else { Occlusion::Clear });
        let roots: Vec<u32> = (0..).zip(&plain).filter(|root| root.1.holds(origin)).map(|root| root.0).collect();
        assert_eq!(world.roots_containing(origin), roots);
        assert_eq!(holds(&world, origin), !roots.is_empty());
    }
    hits.leaves.iter().filter(|&&leaf| leaf != MISS).count()
}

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
        hits += assert_traced_plainly(solids, &random_lines(&mut random, 60), 1e4);
    }
    assert!(hits > 10_000, "{hits}");
}

#[test]
fn a_block_may_have_many_holes() {
    let mut random = Rng::with_seed(4);
    let block = leaf(Primitive::Box(Aabb::around(DVec3::ZERO, DVec3::ONE)));
    let holes: Vec<_> = (0..150).map(|_| placed(sphere(random_vector(&mut random), 0.25), None, true)).collect();
    let drilled = csg(Operation::Intersection, [block].into_iter().chain(holes));
    assert!(assert_traced_plainly(vec![drilled], &random_lines(&mut random, 300), 1e4) > 100);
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
        assert!(assert_traced_plainly(vec![balls], &random_lines(&mut random, 320), 1e4) > 50);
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
        assert_traced_plainly(vec![cut], &random_lines(&mut random, 48), 1e4);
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
        .map(|_| assert_traced_plainly(vec![polyhedra(&mut random, 3)], &random_lines(&mut random, 48), 1e4))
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
fn exact_copies_are_tested_once_and_all_hold_their_inside() {
    let lens = || csg(Operation::Intersection, [5.0, 5.5].map(|x| leaf(sphere(DVec3::X * x, 1.0))));
    let copies = world((0..50).flat_map(|_| [leaf(sphere(DVec3::ZERO, 1.0)), lens()]));
    counters::take();
    assert_eq!([0.0, 5.1].map(|x| trace(&copies, DVec3::new(x, 0.0, -4.0), DVec3::Z).unwrap().leaf), [0, 2]);
    assert!(counters::take().shape_tests <= 5);
    assert_eq!([0.0, 5.25].map(|x| copies.roots_containing(DVec3::X * x).len()), [50, 50]);
}

#[test]
fn crossings_are_the_hits_of_rays_that_go_on_from_each() {
    let mut random = Rng::with_seed(14);
    let mut crossed = 0;
    for _ in 0..40 {
        let shells = (1..20).map(|number| leaf(sphere(DVec3::ZERO, 0.1 * f64::from(number))));
        let ring = placed(torus(1.0, 0.3).unwrap().primitive, random_placement(&mut random), false);
        let parts = [(); 3].map(|()| placed(random_primitive(&mut random), random_placement(&mut random), false));
        let ramp = leaf(Primitive::height_field(2, 2, vec![0, 32768, 0, 32768], false, 0.0).unwrap());
        let world = world(shells.chain([ring, ramp, csg(Operation::Merge, parts)]));
        let mut rays = Rays {
            t_min: Column::filled(32, 1e-3),
            t_max: Column::filled(32, 9.0),
            ..rays(&random_lines(&mut random, 32))
        };
        let mut crossings = Crossings::new(32);
        while !rays.t_max.is_empty() {
            let (hits, expected) = (crossings.next_hits(&world, &rays, |_, _| false), world.intersect(&rays));
            assert_eq!(*hits.leaves, *expected.leaves);
            let going: Vec<u32> = (0..).zip(hits.leaves.iter()).filter(|hit| *hit.1 != MISS).map(|hit| hit.0).collect();
            for slot in going.iter().map(|&slot| slot as usize) {
                assert!((hits.distances[slot] - expected.distances[slot]).abs() < 1e-8);
                rays.origins.set(slot, rays.origins.get(slot) + rays.directions.get(slot) * hits.distances[slot]);
                rays.t_max[slot] -= hits.distances[slot];
            }
            crossings.keep(&going);
            (rays, crossed) = (rays.gather(&going), crossed + going.len());
        }
    }
    assert!(crossed > 10_000, "{crossed}");
}

#[test]
fn slanting_rods_are_found_all_along() {
    let mut random = Rng::with_seed(10);
    let mut rod = |number: u32| {
        let ends = [random_vector(&mut random) * 3.0, random_vector(&mut random) * 3.0];
        leaf(Primitive::Cone { ends, radii: [0.15, [0.15, 0.0][number as usize % 2]], open: number.is_multiple_of(3) })
    };
    let rods = (0..100).map(&mut rod).collect();
    assert!(assert_traced_plainly(rods, &random_lines(&mut random, 1000), 1e4) > 500);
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
        assert!(assert_traced_plainly(solids, &lines, 1e12) > 80);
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
fn shadows_tell_glass_from_stone_and_skip_hidden_solids() {
    let ball = |x: f64, z: f64, opaque, hidden_from| {
        let primitive = sphere(DVec3::new(x, 0.0, z), 1.0);
        Solid { hidden_from, ..solid(SolidKind::Leaf(Leaf { primitive, to_world: None, inverted: false, opaque })) }
    };
    let seen = RayKinds::NONE;
    let world = world([
        ball(0.0, 3.0, false, seen),
        ball(3.0, 3.0, false, seen),
        ball(3.0, 6.0, true, seen),
        ball(6.0, 3.0, true, RayKinds::SHADOW),
    ]);
    let mut rays = rays(&[0.0, 3.0, 6.0, 6.0].map(|x| (DVec3::X * x, DVec3::Z)));
    rays.kinds[2] = RayKinds::SHADOW;
    assert_eq!(*world.occluded(&rays), [Occlusion::Filtered, Occlusion::Blocked, Occlusion::Clear, Occlusion::Blocked]);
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

#[test]
fn no_shadow_ray_in_a_clear_shaft_meets_anything() {
    let (mut random, mut clear) = (Rng::with_seed(11), 0);
    let somewhere =
        |random: &mut Rng, reach: f64| DVec3::from_array([(); 3].map(|()| (random.f64() * 2.0 - 1.0) * reach));
    for _ in 0..600 {
        let floor = match random.bool() {
            true => Primitive::plane(DVec3::Y, -9.0).unwrap(),
            false => Primitive::Box(Aabb::around(DVec3::ZERO, DVec3::splat(9.0))),
        };
        let balls: Vec<_> = (0..20).map(|_| leaf(sphere(somewhere(&mut random, 9.0), 0.5))).collect();
        let world = world(balls.into_iter().chain([leaf(floor), leaf(sphere(DVec3::ZERO, 15.0))]));
        let from = Aabb::around(somewhere(&mut random, 9.0).with_y(-9.0), DVec3::new(0.3, 0.0, 0.3));
        let to = Aabb::around(somewhere(&mut random, 10.0), DVec3::splat(0.5));
        if world.is_unoccluded(&kinora_shape::ShadowFrustum { from, to, skipped: 1e-5 }) {
            clear += 1;
            let ends = [(); 64].map(|()| [from, to].map(|end| end.centre() + end.size() * somewhere(&mut random, 0.5)));
            let mut rays = rays(&ends.map(|[start, end]| (start, end - start)));
            (rays.t_min, rays.t_max) =
                (Column::filled(64, 1e-3), ends.iter().map(|[start, end]| start.distance(*end)).collect());
            assert!(world.intersect(&rays).leaves.iter().all(|&leaf| leaf == MISS), "{from:?} to {to:?}");
        }
    }
    assert!((200..550).contains(&clear), "{clear} shafts were clear");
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
