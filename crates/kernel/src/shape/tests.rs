//! The formulas on plain numbers, against answers that are known exactly.

use super::outline::Segment;
use super::revolution::{RadialRay, ring};
use super::torus::{Torus, TorusSheet};
use super::*;
use crate::roots::{Roots, solve_quadratic};
use kinora_base::{Aabb, DAffine3, DMat3, DVec2, DVec3};

fn ray(origin: [f64; 3], direction: [f64; 3]) -> Ray<f64> {
    let [origin, direction] = [origin, direction].map(|[x, y, z]| Triple::new(x, y, z));
    Ray { origin, direction, t_min: 0.0, t_max: 1e9, active: true }
}

/// Returns a ray along x from x = -10.
fn along_x(y: f64, z: f64) -> Ray<f64> {
    ray([-10.0, y, z], [1.0, 0.0, 0.0])
}

fn first(found: Option<Intersection<f64>>) -> Option<(f64, f64)> {
    found.filter(|found| found.hit).map(|found| (found.t, found.part))
}

/// Returns the x at which `intersect` finds a ray along x to hit a shape in the cube from -4 to 4.
fn hit_x(y: f64, z: f64, intersect: impl FnOnce(&mut RayQuery<f64>)) -> Option<f64> {
    let mut query = RayQuery::new(&along_x(y, z), &Aabb::around(DVec3::ZERO, DVec3::splat(4.0)), MinDistance::NONE)?;
    intersect(&mut query);
    query.hit.then(|| query.hit_distance() - 10.0)
}

fn candidates<const N: usize>(query: &RayQuery<f64>, numbers: &[f64]) -> Candidates<f64, N> {
    Candidates { lanes: true, interval: query.range(), part: 0.0, numbers: std::array::from_fn(|index| numbers[index]) }
}

#[track_caller]
fn assert_near(found: impl Into<Option<f64>>, exact: f64) {
    let found = found.into();
    assert!(found.is_some_and(|found| (found - exact).abs() < 1e-9), "{found:?} should be {exact}");
}

#[test]
fn a_polyhedron_is_entered_by_its_last_plane_and_left_by_its_first() {
    let face = |normal: DVec3, is_closed| polyhedron::Face {
        plane: plane::Plane { normal, distance: 1.0 },
        is_closed,
        is_flipped: false,
    };
    let faces = [face(-DVec3::X, true), face(DVec3::new(0.6, 0.8, 0.0), false), face(-DVec3::Y, false)];
    let wedge = polyhedron::Polyhedron(&faces);
    assert_eq!(first(wedge.intersect(&along_x(0.5, 0.0))), Some((9.0, 0.0)));
    assert_eq!(first(wedge.intersect(&ray([0.0; 3], [0.0, 1.0, 0.0]))), Some((1.25, 1.0)));
    assert_eq!([2.5, -1.5].map(|y| first(wedge.intersect(&along_x(y, 0.0)))), [None; 2]);
    assert_eq!([(-1.0, 0.0), (0.0, -1.0)].map(|(x, y)| wedge.contains(Triple::new(x, y, 0.0))), [true, false]);
}

#[test]
fn quadratics_keep_their_small_root() {
    assert_eq!(solve_quadratic(1.0, -2.5, 6.0), (true, [3.0, 2.0]));
    assert_eq!(solve_quadratic(1.0, -5e9, 1.0).1[1], 1e-10);
    assert_eq!(solve_quadratic(0.0, 1.0, -3.0).1[1], 1.5);
    assert!(!solve_quadratic(1.0, 0.0, 1.0).0);
}

#[test]
fn roots_come_lowest_first_even_when_close() {
    let (exact, mut polynomial) = ([0.1, 0.5, 0.5001, 0.9], [1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    for root in exact.into_iter().chain([1.5]) {
        polynomial = std::array::from_fn(|k| if k > 0 { polynomial[k - 1] } else { 0.0 } - root * polynomial[k]);
    }
    let mut roots = Roots::new(true, polynomial);
    for root in exact {
        assert_near(roots.next(true).map(|(_, root)| root), root);
    }
    assert!(roots.next(true).is_none());
}

#[test]
fn closed_forms_are_hit_from_outside_and_inside() {
    let sphere = sphere::Sphere { centre: DVec3::ZERO, radius: 5.0 };
    assert_eq!(first(sphere.intersect(&along_x(3.0, 0.0))), Some((6.0, 0.0)));
    assert_eq!(first(sphere.intersect(&Ray { t_min: 6.0, ..along_x(3.0, 0.0) })), Some((14.0, 0.0)));
    assert_eq!(first(sphere.intersect(&Ray { t_max: 6.0, ..along_x(3.0, 0.0) })), None);
    assert!(sphere.contains(Triple::new(3.0, 3.9, 0.0)) && !sphere.contains(Triple::new(3.0, 4.1, 0.0)));

    let cuboid = cuboid::Cuboid(Aabb::around(DVec3::ZERO, DVec3::ONE));
    assert_eq!(first(cuboid.intersect(&along_x(1.0, 0.0))), Some((9.0, 0.0)));
    assert_eq!(first(cuboid.intersect(&ray([0.0; 3], [0.0, 0.0, 2.0]))), Some((0.5, 5.0)));
    assert_eq!(cuboid.normal(Triple::splat(0.0), 2.0), Triple::new(0.0, -0.5, 0.0));

    for (top_radius, t) in [(2.0, 8.0), (0.0, 9.0)] {
        let cone = cone::Cone::new([DVec3::ZERO, DVec3::Y * 2.0], [2.0, top_radius], false);
        assert_eq!(first(cone.intersect(&along_x(1.0, 0.0))), Some((t, 1.0)));
        assert_eq!(first(cone.intersect(&ray([1.0, -3.0, 0.0], [0.0, 1.0, 0.0]))), Some((3.0, 0.0)));
    }
    let ellipsoid = quadric::Quadric::new(DVec3::new(0.25, 1.0, 1.0), DVec3::ZERO, DVec3::ZERO, -1.0);
    assert_eq!(first(ellipsoid.intersect(&along_x(0.0, 0.0))), Some((8.0, 0.0)));

    let disc = plane::Disc::new(DVec3::X, DVec3::X, 2.0, 1.0);
    assert_eq!([0.5, 1.5, 2.5].map(|y| first(disc.intersect(&along_x(y, 0.0)))), [None, Some((11.0, 0.0)), None]);
    let facet = triangle::Facet::new([DVec3::ZERO, DVec3::Y, DVec3::Z]);
    assert_eq!(facet.intersect(&along_x(0.25, 0.5)), (true, 10.0, [0.25, 0.5]));
    assert!(!facet.intersect(&along_x(0.75, 0.5)).0);
    assert_eq!(facet.smooth_normal(DVec3::AXES, Triple::new(0.0, 0.25, 0.5)), Triple::new(0.25, 0.25, 0.5));
}

#[test]
fn shapes_of_revolution_are_hit_on_their_profile() {
    let torus = Torus { major: 2.0, minor: 1.0, ring: ring([0.9, 3.1], [-1.1, 1.1]) };
    assert_near(hit_x(0.6, 0.0, |query| torus.intersect(query)), -2.8);
    assert_eq!(hit_x(1.01, 0.0, |query| torus.intersect(query)), None);
    assert!(torus.contains(Triple::new(0.0, 0.6, 2.7)) && !torus.contains(Triple::splat(0.0)));

    let side = || TorusSheet::new(DVec2::new(-3.0, 0.0), 5.0, [-3.5, 3.5]);
    assert_near(hit_x(3.0, 0.0, |query| lemon::Lemon { side: side(), caps: None }.intersect(query)), -1.0);
    let side = TorusSheet::new(DVec2::new(-1.0, 0.5), 2.0, [0.0, 1.0]);
    let ovus = ovus::Ovus { bottom: 1.0, top: 1.0, rise: 1.0, side };
    assert_near(hit_x(-0.6, 0.0, |query| ovus.intersect(query)), -0.8);

    // The radius is 1 + u² where y is 2u.
    let profile = [1.0, 0.0, 1.0, 0.0, 0.0, 2.0, 0.0, 0.0];
    let lathe = |query: &mut _| lathe::intersect(&candidates(query, &profile), false, &RadialRay::new(query), query);
    assert!(hit_x(1.0, 0.75, lathe).is_some_and(|x| (x + 1.0).abs() < 1e-3));
    // The squared radius is 1 + 3y.
    let segment = [1.0, 6.0, 0.0, 0.0, 0.0, 0.5];
    assert_near(
        hit_x(1.0, 0.0, |query| sor::intersect(&candidates(query, &segment), &RadialRay::new(query), query)),
        -2.0,
    );
    assert!(
        sor::contains(&segment, Triple::new(1.9, 1.0, 0.0)) && !sor::contains(&segment, Triple::new(2.1, 1.0, 0.0))
    );
}

#[test]
fn an_outline_is_crossed_where_its_cubic_says() {
    // The curve is x = 4u(1 - u), y = u.
    let points = [(0.0, 0.0), (4.0 / 3.0, 1.0 / 3.0), (4.0 / 3.0, 2.0 / 3.0), (0.0, 1.0)].map(DVec2::from);
    let arch = Segment::new(points, [DVec2::ZERO, DVec2::new(4.0, 1.0), DVec2::X * -4.0, DVec2::ZERO], [0.0, 1.0]);
    assert_eq!([0.74, 0.76].map(|x| arch.crosses_to_the_right(true, [x, 0.25], 0.0)), [true, false]);
    let wall = |query: &mut RayQuery<f64>| {
        let ray = prism::ProjectedRay::new(query, &DMat3::IDENTITY, [-1.0, 1.0], false);
        ray.intersect_curved_wall(&candidates(query, arch.cubics.as_flattened()), query);
    };
    assert_near(hit_x(0.25, 0.0, wall), 0.75);
}

#[test]
fn level_surfaces_are_hit_where_their_field_says() {
    let component = blob::Component { to_unit: DAffine3::IDENTITY, length: 2.0, strength: 1.0, sphere: None };
    let blob = |query: &mut RayQuery<f64>| {
        let (mut terms, mut start) = (Vec::new(), f64::INFINITY);
        component.terms(true, query, &mut start, |_, term| terms.push(term));
        blob::intersect(&terms, 0.5625, 0.5, start, query);
    };
    assert_near(hit_x(0.0, 1.0, blob), -0.5);
    assert_near(hit_x(0.0, 2.3, blob), -0.4);

    use poly::Step::{Add, Collect, Multiply};
    let constant = |value| [Add(value), Collect(1), Collect(0)];
    let x_cubed_plus_8 = poly::Poly::new([constant(1.0), [Multiply(0); 3], constant(8.0)].concat(), 3, 2.0);
    assert_near(hit_x(1.0, 1.0, |query| x_cubed_plus_8.intersect(query)), -2.0);
    assert_eq!(x_cubed_plus_8.normal(Triple::splat(-2.0)), Triple::new(12.0, 0.0, 0.0));

    for (exponent, y, x) in [(1.0, 0.6, -0.8), (2.0, 0.25, -0.75), (4.0, 0.25, -0.25)] {
        let shape = superellipsoid::Superellipsoid::new(exponent, exponent);
        assert_near(hit_x(y, 0.0, |query| shape.intersect(query)), x);
    }
}

#[test]
fn swept_spheres_make_a_round_tube() {
    let cubics = [[0.0; 4], [0.0, 2.0, 0.0, 0.0], [0.0; 4], [1.0, 0.0, 0.0, 0.0]];
    for straight in [true, false] {
        let sweep = |query: &mut RayQuery<f64>| {
            let segment = candidates(query, cubics.as_flattened());
            let span = match straight {
                true => sphere_sweep::intersect_straight(&segment, query),
                false => sphere_sweep::intersect_curved(&segment, 0.0, query),
            };
            assert_near(span.entry[1], 0.25);
            query.commit(true, span.entry[0]);
        };
        assert_near(hit_x(0.5, 0.6, sweep), -0.8);
    }
    let [from, to] = [0.0, 2.0].map(|y| sphere::Sphere { centre: DVec3::Y * y, radius: 1.0 });
    let (t, u) = tube::intersect([&from, &to], &along_x(0.5, 0.6));
    assert_near(t, 9.2);
    assert_near(u, 0.25);
}

#[test]
fn patches_and_cells_interpolate_their_corners() {
    struct Point([f64; 4]);
    impl AsRef<[f64; 4]> for Point {
        fn as_ref(&self) -> &[f64; 4] {
            &self.0
        }
    }
    let saddle = [[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [1.0; 4]].map(Point);
    let found = patch::evaluate::<f64, 2>((&saddle, [2, 2], false), [0.5, 0.25]).map(Triple::into_array);
    assert_eq!(found, [[0.5, 0.25, 0.125], [1.0, 0.0, 0.25], [0.0, 1.0, 0.5]]);
    assert_eq!([0.25, 0.75].map(|at| height_field::height([0.0, 4.0, 8.0, 2.0], at, at)), [3.0, 4.0]);
}

#[test]
fn a_cell_is_hit_on_its_patch_and_nowhere_else() {
    // The patch is z = xy / 8 over the square from -1 to 1.
    let saddle = |[x, y]: [f64; 2]| {
        [Triple::new(x, y, x * y / 8.0), Triple::new(1.0, 0.0, y / 8.0), Triple::new(0.0, 1.0, x / 8.0)]
    };
    let (to_frame, bounds) = (DAffine3::IDENTITY, Aabb::around(DVec3::ZERO, DVec3::new(1.1, 1.1, 0.2)));
    let (centre, half_size, flatness) = (DVec2::ZERO, DVec2::ONE, patch::Flatness::Curved);
    let cell = patch::Cell { to_frame, bounds, skew: 0.0, slope: 0.25, centre, half_size, flatness };
    for (x, expected) in [(0.5, Some((1.03125, [0.5, 0.5]))), (1.05, None)] {
        let mut found = None;
        let commit = |hit: bool, t, uv| found = hit.then_some((t, uv)).or(found);
        assert!(!cell.intersect(&ray([x, 0.5, -1.0], [0.0, 0.0, 1.0]), saddle, commit));
        assert_eq!(found, expected);
    }
    assert!(cell.intersect(&along_x(0.5, 0.0), saddle, |hit, _, _| assert!(!hit)), "a grazing ray needs smaller cells");
}

#[test]
fn containers_clip_whole_lines() {
    let sphere = container::Container::Sphere { centre: DVec3::X * -10.0, radius: 5.0 };
    for (container, y, expected) in [(sphere, 3.0, (-4.0, 4.0)), (container::Container::default(), 1.0, (9.0, 11.0))] {
        let Interval { entry, exit } = container.clip(&along_x(y, 0.0));
        assert_eq!((entry, exit), expected);
    }
}

#[test]
fn the_julia_set_of_zero_ends_where_its_last_iterate_escapes() {
    struct Unused;
    impl julia::ComplexFunction<f64> for Unused {
        fn apply(&self, numbers: [f64; 4]) -> [f64; 4] {
            numbers
        }
    }
    let julia = julia::Julia::<Unused> {
        parameter: [0.0; 4],
        hypercomplex: false,
        cube: false,
        function: None,
        max_iteration: 3,
        precision: 20.0,
        slice: [0.0, 0.0, 0.0, 1.0],
        slice_distance: 0.0,
        radius: 5.0625,
        ln_radius: kinora_base::math::ln(5.0625),
    };
    // Two squarings take 1.5 to the radius.
    assert!((julia.intersect(&along_x(0.9, 0.0)) - 8.8).abs() < 1e-6);
    assert!(julia.contains(true, Triple::new(0.0, 0.0, 1.49)) && !julia.contains(true, Triple::new(0.0, 0.0, 1.51)));
}

#[test]
fn a_lathe_and_a_sor_have_the_normals_and_uvs_of_their_profiles() {
    // The second of this lathe's four curves runs from (1, 0) to (4, 3).
    let controls = [0.0, 1.0, 2.0, 3.0].map(|step| DVec2::X + step);
    let segment = Segment::new(controls, [DVec2::X, DVec2::splat(3.0), DVec2::ZERO, DVec2::ZERO], [1.0, 2.0]);
    let point = DVec3::new(0.0, 1.5, 2.5);
    assert!(lathe::normal(&segment, point, 0.5).abs_diff_eq(DVec3::new(0.0, -3.0, 3.0), 1e-7));
    assert_eq!(lathe::uv(&segment, 4.0, point, 0.5), DVec2::new(0.25, 0.375));

    // This sor is the cone whose radius is 1 + y, up to y = 1.
    let (segments, rims) = ([[1.0, 2.0, 1.0, 0.0, 0.0, 1.0]], [DVec2::new(1.0, 0.0), DVec2::new(2.0, 1.0)]);
    for (part, point, normal, uv) in [
        (0, DVec3::new(0.25, 0.0, 0.0), DVec3::NEG_Y, [0.0, -0.75]),
        (1, DVec3::new(0.0, 1.0, -0.5), DVec3::Y, [0.75, 1.75]),
        (2, DVec3::new(-1.5, 0.5, 0.0), DVec3::new(-1.5, -1.5, 0.0), [0.5, 0.5]),
    ] {
        assert_eq!(sor::normal(&segments, point, part, 0.5), normal);
        assert_eq!(sor::uv(&segments, &rims, point, part, 0.5), DVec2::from(uv));
    }
}

#[test]
fn spheres_tori_and_boxes_unfold_into_the_unit_square() {
    assert!(sphere::Sphere::uv(DVec3::new(0.0, 2.0, -2.0)).abs_diff_eq(DVec2::splat(0.75), 1e-15));
    assert_eq!(sphere::Sphere::uv(DVec3::new(-0.0, -3.0, 0.0)), DVec2::ZERO);
    assert_eq!(torus::uv(2.0, DVec3::new(0.0, 0.5, 2.0)), DVec2::new(0.25, 0.75));
    let cuboid = cuboid::Cuboid(Aabb::new(DVec3::ZERO, DVec3::splat(2.0)));
    assert_eq!(cuboid.uv(DVec3::new(1.0, 1.0, 2.0), 5), DVec2::new(0.375, 0.5));
}
