//! Particular answers, most of them as POV-Ray 3.7 gives them.

use super::*;
use SplineKind::*;

#[test]
fn extents_are_those_of_povray() {
    let path = [(DVec3::ZERO, 1.0), (DVec3::X, 0.5), (v(2.0, 1.0, 0.0), 0.5), (v(3.0, 1.0, 0.0), 0.5)];
    let vase = |radius| points(&[(0.0, -1.0), (radius, 0.0), (2.0, 1.0), (1.0, 3.0), (0.0, 5.0)]);
    let drop = points(&[(0.5, 3.0), (0.0, 0.0), (1.0, 0.0), (0.5, 3.0), (0.0, 0.0), (1.0, 0.0)]);
    let wedge = points(&[(1.0, 1.0), (2.0, 1.0), (1.5, 3.0), (1.0, 1.0)]);
    let rod = BlobComponent { end: Some(DVec3::Y * 2.0), ..ball(DVec3::ZERO, 0.5, 1.0) };
    let egg = BlobComponent { to_blob: Some(DAffine3::from_scale(v(1.0, 2.0, 3.0))), ..ball(DVec3::ZERO, 1.0, 1.0) };
    let round = |radius: f64, low, high| (v(-radius, low, -radius), v(radius, high, radius));
    for (built, (min, max)) in [
        (torus(2.0, 0.5), round(2.5, -0.5, 0.5)),
        (superellipsoid(0.5, 0.5), round(1.0001, -1.0001, 1.0001)),
        (ovus([1.0, 0.5], None, None), round(1.007_843_26, -1.0, 1.5)),
        (ovus([1.0, 1.5], None, None), round(1.547_63, -1.0, 2.5)),
        (blob(0.5, &[ball(DVec3::ZERO, 1.0, 1.0), ball(DVec3::X * 3.0, 1.0, -1.0)]), round(1.0, -1.0, 1.0)),
        (blob(0.5, &[rod]), round(1.118_034, -0.5, 2.5)),
        (blob(0.5, &[egg]), round(3.0, -3.0, 3.0)),
        (lathe(Cubic, &vase(0.0)), round(2.021_794_8, 0.0, 3.0)),
        (lathe(Bezier, &points(&[(0.0, 0.0), (3.0, 0.0), (3.0, 2.0), (0.0, 2.0)])), round(3.0, 0.0, 2.0)),
        (sor(&vase(0.5), false), round(2.011_938_3, 0.0, 3.0)),
        (prism(Linear, Sweep::Conic, [0.5, 2.0], &wedge, false), (v(0.5, 0.5, 0.5), v(4.0, 2.0, 6.0))),
        (prism(Cubic, Sweep::Linear, [0.0, 1.0], &drop, false), (v(-0.010_897, 0.0, -0.375), v(1.010_897, 1.0, 3.0))),
        (sphere_sweep(BSpline, &path, 1e-6), (v(-1.0, -1.0, -1.0), v(3.5, 1.5, 1.0))),
        (sphere_sweep(Cubic, &path, 1e-6), (v(-2.0, -2.0, -2.0), v(4.0, 2.0, 2.0))),
        (polygon(&[DVec3::ZERO, DVec3::X, v(1.0, 2.0, 0.0)]), (v(0.0, 0.0, -0.001), v(1.0, 2.0, 0.001))),
        (poly(2, &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, -1.0]), round(1e10, -1e10, 1e10)),
    ] {
        let built = built.unwrap();
        let extent = as_shape(&built).extent(&DAffine3::IDENTITY);
        assert!(extent.min.abs_diff_eq(min, 1e-5) && extent.max.abs_diff_eq(max, 1e-5), "{extent:?}, not {min} {max}");
    }
}

#[test]
fn crossings_and_normals_are_those_of_povray() {
    let corner = |at: f64| points(&[(at, at), (at + 1.0, at), (at, at + 1.0), (at, at)]);
    let block = || prism(Linear, Sweep::Linear, [0.0, 1.0], &corner(0.0), false);
    let bend = [DVec3::ZERO, v(3.0, 0.0, 0.0), v(6.0, 3.0, 0.0), v(9.0, 0.0, 0.0)].map(|centre| (centre, 1.0));
    let elbow = [DVec3::ZERO, v(3.0, 0.0, 0.0), v(3.0, 3.0, 0.0)].map(|centre| (centre, 1.0));
    let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
    for (built, origin, direction, point, outwards) in [
        (torus(1.0, 2.0), DVec3::ZERO, v(0.1, 1.0, 0.0), v(0.16273, 1.62729, 0.0), v(-0.4575, 0.8892, 0.0)),
        (block(), v(0.2, 0.5, -1.0), z, v(0.2, 0.5, 0.0), -z),
        (block(), v(0.2, -5.0, 0.2), y, v(0.2, 0.0, 0.2), y),
        (prism(Linear, Sweep::Conic, [0.0, 1.0], &corner(1.0), false), v(0.6, 0.5, -1.0), z, v(0.6, 0.5, 0.5), y - z),
        (polygon(&[DVec3::ZERO, y, x]), v(0.2, 0.2, -1.0), z, v(0.2, 0.2, 0.0), -z),
        (lathe(Linear, &points(&[(-1.0, 0.0), (1.0, 2.0)])), v(-5.0, 0.5, 0.0), x, v(-0.5, 0.5, 0.0), -x - y),
        (lathe(Linear, &points(&[(1.0, 0.0), (2.0, 0.0)])), v(1.5, 5.0, 0.0), -y, v(1.5, 0.0, 0.0), -y),
        (
            blob(1.0, &[ball(DVec3::ZERO, -1.0, 2.0)]),
            v(-5.0, 0.1, 0.0),
            x,
            v(-0.53188, 0.1, 0.0),
            v(-0.9828, 0.1848, 0.0),
        ),
        (superellipsoid(0.0, 0.0), v(-5.0, 0.1, 0.2), x, v(-1.0, 0.1, 0.2), -x),
        (superellipsoid(3.0, 3.0), v(-5.0, 0.1, 0.02), x, v(-0.59936, 0.1, 0.02), v(-0.2678, 0.4864, 0.8317)),
        (sphere_sweep(Linear, &elbow, 1e-6), v(2.5, 0.0, 0.0), y, v(2.5, 3.86603, 0.0), v(-0.5, 0.866, 0.0)),
        (sphere_sweep(BSpline, &bend, 1e-6), v(3.0, 0.5, 0.0), x, v(4.8894, 0.5, 0.0), v(0.543, -0.8397, 0.0)),
        (ovus([1.0, 0.0], None, None), v(5.0, 0.1, 0.0), -x, v(0.99499, 0.1, 0.0), v(0.995, 0.1, 0.0)),
    ] {
        let (built, ray) = (built.unwrap(), ray(origin, direction));
        let hit = first(as_shape(&built), ray).unwrap();
        let (name, found) = (as_shape(&built).name(), ray.at(hit.distance));
        assert!(found.abs_diff_eq(point, 1e-5), "{name}: {found}, not {point}");
        assert!(normal(as_shape(&built), found, hit).abs_diff_eq(outwards.normalize(), 1e-4), "{name} at {point}");
    }
}

#[test]
fn uv_follows_the_turn_and_the_profile() {
    let column = points(&[(1.0, -1.0), (1.0, 0.0), (1.0, 1.0), (1.0, 2.0), (1.0, 3.0)]);
    let from_side = ray(v(0.0, 0.5, 5.0), -DVec3::Z);
    for (built, ray, expected) in [
        (torus(2.0, 0.5), ray(v(0.0, 5.0, 2.0), -DVec3::Y), (0.25, 0.75)),
        (lathe(Linear, &column), from_side, (0.25, 0.375)),
        (sor(&column, false), from_side, (0.25, 0.25)),
        (sor(&column, false), ray(v(0.0, 5.0, -0.25), -DVec3::Y), (0.75, 1.75)),
        (ovus([1.0, 1.0], None, None), from_side, (0.25, 0.5)),
    ] {
        let built = built.unwrap();
        let hit = first(as_shape(&built), ray).unwrap();
        let uv = as_shape(&built).uv(ray.at(hit.distance), hit).unwrap();
        assert!(uv.abs_diff_eq(expected.into(), 1e-6), "{}: {uv}", as_shape(&built).name());
    }
}

#[test]
fn a_blob_mixes_textures_by_the_size_of_their_fields() {
    let painted = BlobComponent { texture: Some(4), ..ball(DVec3::X, 2.0, -1.0) };
    let built = blob(0.5, &[ball(-DVec3::X, 2.0, 3.0), painted, ball(DVec3::Y * 9.0, 1.0, 1.0)]).unwrap();
    assert_eq!(as_shape(&built).texture_weights(DVec3::ZERO, Hit::default())[..], [(None, 0.75), (Some(4), 0.25)]);
}

#[test]
fn text_starts_at_its_ink_and_is_kerned_and_offset() {
    let extent = |string, offset| {
        let built = set(dejavu::sans::regular(), string, 0.5, offset).unwrap();
        let (extent, bounds) = (as_shape(&built).extent(&DAffine3::IDENTITY), as_shape(&built).bounds());
        assert!(extent.min.abs_diff_eq(bounds.min, 1e-4) && extent.max.abs_diff_eq(bounds.max, 1e-4), "{string}");
        extent
    };
    assert!(extent("H", DVec3::ZERO).min.abs().max_element() < 1e-4);
    let spaced = extent("HH", v(0.25, 0.5, 9.0)).max - extent("HH", DVec3::ZERO).max;
    assert!(spaced.abs_diff_eq(v(0.25, 0.5, 0.0), 1e-4));
    // The two letters are equally wide, so only kerning tells these apart.
    assert!(extent("AV", DVec3::ZERO).max.x < extent("VV", DVec3::ZERO).max.x - 0.05);
}

#[test]
fn open_outlines_are_closed_or_dropped_with_a_warning() {
    let hook = points(&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]);
    let down = ray(v(0.5, 5.0, 0.5), -DVec3::Y);
    for (built, visible) in [
        (prism(Linear, Sweep::Linear, [0.0, 1.0], &hook, false), true),
        (prism(Bezier, Sweep::Linear, [0.0, 1.0], &hook, false), false),
        (polygon(&[DVec3::ZERO, DVec3::X * 2.0, DVec3::Z * 2.0]), true),
        (polygon(&[DVec3::ZERO, DVec3::X * 2.0, v(2.0, 0.001, 2.0), DVec3::Z * 2.0, DVec3::ZERO]), false),
    ] {
        let built = built.unwrap();
        assert!(built.warning.is_some());
        assert_eq!(first(as_shape(&built), down).is_some(), visible);
    }
}

#[test]
fn errors_say_what_is_wrong() {
    let column = |heights: &[f64]| heights.iter().map(|&y| DVec2::new(1.0, y)).collect::<Vec<_>>();
    for (built, expected) in [
        (torus(f64::NAN, 1.0), "infinite or undefined"),
        (lathe(Cubic, &column(&[0.0, 1.0])), "at least 4 points, but this has 2"),
        (lathe(Bezier, &column(&[0.0; 5])), "4 points for each segment"),
        (lathe(Linear, &points(&[(1.0, 0.0), (-1.0, 1.0), (1.0, 2.0)])), "point 2 of this lathe has radius -1"),
        (sor(&column(&[0.0, 1.0, 1.0, 2.0]), false), "point 3 of this sor must be higher than point 2"),
        (prism(Linear, Sweep::Linear, [0.0, 1.0], &[], false), "at least 3 points"),
        (sphere_sweep(Linear, &[], 1e-6), "at least 2 points"),
        (ovus([-1.0, 1.0], None, None), "positive radii"),
        (poly(36, &[]), "from 2 to 35"),
        (poly(2, &[1.0]), "needs 10 coefficients"),
        (polynomial(2, &[([i64::MAX, 1, 0], 1.0)]), "more than the order"),
        (blob(1.0, &[]), "at least one"),
    ] {
        let message = built.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn near_crossings_are_ignored_in_the_same_units_as_in_povray() {
    // Each shape is scaled by 100 and has a surface at x = 1.
    for (built, least) in [
        (blob(0.25, &[ball(DVec3::ZERO, std::f64::consts::SQRT_2, 1.0)]), 1e-2),
        (torus(0.75, 0.25), 1e-2),
        (sphere_sweep(Linear, &[(-DVec3::Y, 1.0), (DVec3::Y, 1.0)], 0.05), 0.05),
        (lathe(Linear, &points(&[(1.0, -1.0), (1.0, 1.0)])), 1e-4),
    ] {
        let built = built.unwrap();
        let seen_from = |gap: f64| {
            first(as_shape(&built), ray(DVec3::X * (1.0 + gap / 100.0), DVec3::X / -100.0)).unwrap().distance < 1.0
        };
        assert!(seen_from(least * 1.1) && !seen_from(least * 0.9), "{}", as_shape(&built).name());
    }
}

#[test]
fn a_torus_without_a_major_radius_is_a_clean_sphere() {
    let built = torus(0.0, 1.0).unwrap();
    for step in 0..500 {
        let y = f64::from(step) / 1000.0;
        let distance = first(as_shape(&built), ray(v(5.0, y, 0.3), -DVec3::X)).unwrap().distance;
        assert!((distance - (5.0 - (0.91 - y * y).sqrt())).abs() < 1e-4);
    }
}

#[test]
fn texts_share_a_glyph_wherever_it_comes_among_theirs() {
    let triangle = |left: f64| {
        let corners = points(&[(left, 0.0), (left + 1.0, 0.0), (left, 1.0)]);
        Glyph::new((0..3).map(|corner| (corners[corner], None, corners[(corner + 1) % 3]))).unwrap()
    };
    let (shared, space) = (triangle(2.0), Glyph::new([]).unwrap());
    let is_shared = shared.sharing_test();
    assert!(!is_shared());
    let texts = [[shared.clone(), triangle(0.0), space.clone()], [triangle(0.0), space, shared.clone()]]
        .map(|glyphs| text(&glyphs, [DVec2::ZERO, DVec2::new(3.0, 1.0)], 1.0).unwrap());
    assert!(is_shared());
    // The slanting wall is the glyph's second, and the two caps are numbered before all walls.
    let parts = texts.map(|text| first(as_shape(&text), ray(v(5.0, 0.5, 0.5), -DVec3::X)).unwrap().part);
    assert_eq!(parts, [3, 6]);
    assert!(!is_shared());
}
