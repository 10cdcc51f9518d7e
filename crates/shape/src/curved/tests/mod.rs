//! Sample shapes, and ways to ask them about single rays and points.

mod properties;
mod values;

use super::torus::{Overlap, spindle_torus};
use super::*;
use crate::{Hit, HitPacket, PACKET, Ray, RayPacket, Shape};
use kinora_base::lanes::Lanes;
use kinora_base::{DAffine3, DVec2, DVec3, Triple, rotation};
use kinora_cel::sources::{Charset, type_line};
use kinora_field::NoiseSettings;

fn set(font: &[u8], string: &str, thickness: f64, offset: DVec3) -> Result<BuiltShape, ShapeError> {
    let (glyphs, boxes) = type_line(font, string, Charset::Utf8, offset.truncate()).unwrap();
    let glyphs = glyphs.iter().map(|glyph| Glyph::new(glyph.iter().flat_map(|outline| outline.edges())));
    text(&glyphs.collect::<Result<Vec<_>, _>>()?, [boxes.min, boxes.max], thickness)
}

fn as_shape(built: &BuiltShape) -> &dyn Shape {
    match &built.primitive {
        Primitive::Shape(shape) => &*shape.0,
        other => panic!("{other:?} is held in place"),
    }
}

fn points(pairs: &[(f64, f64)]) -> Vec<DVec2> {
    pairs.iter().map(|&pair| pair.into()).collect()
}

fn v(x: f64, y: f64, z: f64) -> DVec3 {
    DVec3::new(x, y, z)
}

fn ball(start: DVec3, radius: f64, strength: f64) -> BlobComponent {
    BlobComponent { start, end: None, radius, strength, to_blob: None, texture: None }
}

fn ray(origin: DVec3, direction: DVec3) -> Ray {
    Ray { origin, direction, t_min: 1e-4, t_max: 1e10 }
}

fn spread(vector: impl Fn(usize) -> DVec3) -> Triple<[f64; PACKET]> {
    Triple::new(0, 1, 2).map(|axis| std::array::from_fn(|lane| vector(lane)[axis]))
}

fn trace(shape: &dyn Shape, rays: &[Ray; PACKET], active: Lanes) -> [Option<Hit>; PACKET] {
    let packet = RayPacket {
        origin: spread(|lane| rays[lane].origin),
        direction: spread(|lane| rays[lane].direction),
        t_min: rays.map(|ray| ray.t_min),
        t_max: rays.map(|ray| ray.t_max),
        active,
        ..RayPacket::default()
    };
    let mut found = HitPacket::default();
    let hit_lanes = shape.intersect(&packet, NoiseSettings::default(), &mut found);
    assert_eq!(hit_lanes & !active, 0);
    std::array::from_fn(|lane| (hit_lanes >> lane & 1 == 1).then(|| found.get(lane)))
}

/// Traces one ray, while the other lanes hold NaN.
fn first(shape: &dyn Shape, only: Ray) -> Option<Hit> {
    let mut rays = [ray(DVec3::NAN, DVec3::NAN); PACKET];
    rays[3] = only;
    trace(shape, &rays, 1 << 3)[3]
}

fn inside(shape: &dyn Shape, point: DVec3) -> bool {
    shape.contains(&spread(|_| point), 1 << 9, NoiseSettings::default()) != 0
}

fn normal(shape: &dyn Shape, point: DVec3, hit: Hit) -> DVec3 {
    let mut hits = HitPacket::default();
    hits.set(0, hit);
    let normals = shape.normals(&spread(|_| point), &hits, 1, NoiseSettings::default());
    v(normals.x[0], normals.y[0], normals.z[0]).normalize()
}

/// Returns closed solids of every kind, about a unit in size.
fn solids() -> Vec<(&'static str, BuiltShape)> {
    use SplineKind::*;
    let ring = [(0.5, 0.0), (1.2, -0.3), (1.5, 0.6), (0.9, 0.4), (0.4, 1.0)];
    let looped = |extra: usize| points(&[&ring[..], &ring[..extra]].concat());
    let cup = points(&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.8, 1.0), (0.5, 0.2), (0.0, 0.2)]);
    let bulb =
        points(&[(0.0, 0.0), (0.0, 0.0), (2.0, 0.0), (0.5, 1.0), (0.5, 1.0), (0.2, 1.2), (1.0, 2.0), (0.0, 1.5)]);
    let vase = points(&[(0.0, -0.2), (0.3, 0.0), (0.8, 0.5), (0.2, 1.0), (0.4, 1.3), (0.6, 1.4)]);
    let frame =
        points(&[(0.0, 0.0), (2.0, 0.0), (1.0, 2.0), (0.0, 0.0), (0.7, 0.3), (1.3, 0.3), (1.0, 1.0), (0.7, 0.3)]);
    let spike = |number: u32| rotation(DVec3::Z * f64::from(number % 90 * 4)) * DVec3::X * f64::from(1 + number % 2);
    let jagged = Vec::from_iter((0..93).map(|number| spike(number).truncate()));
    let path = [(v(-1.0, 0.0, 0.0), 0.1), (v(0.0, 0.0, 0.0), 0.3), (v(1.0, 1.0, 0.0), 0.1), (v(0.0, 1.5, 1.0), 0.2)];
    let path = [&path[..], &[(v(0.1, -0.5, 0.1), 0.15), (v(1.0, 0.0, -1.0), 0.4)]].concat();
    let squashed = DAffine3::from_mat3(rotation(v(20.0, 30.0, 40.0))) * DAffine3::from_scale(v(1.0, 0.4, 1.5));
    let limbs = [
        ball(v(0.0, 0.0, 0.0), 1.0, 1.0),
        ball(v(0.4, 0.3, 0.0), 0.4, -1.5),
        BlobComponent { to_blob: Some(squashed), ..ball(v(-0.8, 0.0, 0.0), 0.8, 1.2) },
        BlobComponent { end: Some(v(0.0, 1.5, 0.0)), ..ball(v(0.0, 0.2, 0.0), 0.4, 1.0) },
        BlobComponent { end: Some(v(1.0, -1.0, 0.5)), to_blob: Some(squashed), ..ball(v(0.0, 0.0, 0.0), 0.5, 2.0) },
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let swarm: Vec<_> = (0..300).map(|_| ball(v(random.f64(), random.f64(), random.f64()) * 2.0, 0.25, 1.0)).collect();
    let rounded = |power| {
        polynomial(
            power,
            &[([power, 0, 0], 1e3), ([0, power, 0], 1e3), ([0, 0, power], 1e3), ([1, 1, 0], 900.0), ([0, 0, 0], -1e3)],
        )
    };
    [
        ("torus", torus(1.0, 0.3)),
        ("thin torus", torus(1.0, 0.02)),
        ("long ovus", ovus([0.5, 0.3], Some(1.0), Some(2.0))),
        ("lemon", super::lemon::lemon([DVec3::ZERO, DVec3::Y * 1.5], [0.5, 0.2], 1.5, false)),
        ("apple", spindle_torus(0.4, 0.8, Overlap::Merge)),
        ("cored apple", spindle_torus(0.4, 0.8, Overlap::Difference)),
        ("spindle", spindle_torus(0.5, 1.3, Overlap::Intersection)),
        ("ovus", ovus([1.0, 0.3], None, None)),
        ("top-heavy ovus", ovus([0.6, 1.0], None, None)),
        ("linear lathe", lathe(Linear, &cup)),
        ("quadratic lathe", lathe(Quadratic, &looped(2))),
        ("cubic lathe", lathe(Cubic, &looped(3))),
        ("bezier lathe", lathe(Bezier, &bulb)),
        ("sor", sor(&vase, false)),
        ("linear prism", prism(Linear, Sweep::Linear, [0.0, 1.0], &frame, false)),
        ("convex prism", prism(Linear, Sweep::Linear, [0.0, 1.0], &frame[..4], false)),
        ("pyramid", prism(Linear, Sweep::Conic, [0.0, 1.0], &frame[..4], false)),
        ("jagged prism", prism(Cubic, Sweep::Linear, [0.0, 1.0], &jagged, false)),
        ("cubic prism", prism(Cubic, Sweep::Linear, [1.0, -0.5], &looped(3), false)),
        ("conic prism", prism(Quadratic, Sweep::Conic, [0.0, 1.0], &looped(2), false)),
        ("double cone", prism(Linear, Sweep::Conic, [-0.5, 1.0], &frame, false)),
        ("text", set(dejavu::serif::regular(), "g8é", 0.4, DVec3::ZERO)),
        ("linear sweep", sphere_sweep(Linear, &path, 1e-6)),
        ("cubic sweep", sphere_sweep(Cubic, &path, 1e-6)),
        ("b-spline sweep", sphere_sweep(BSpline, &path, 1e-6)),
        ("rounded box", superellipsoid(0.1, 0.25)),
        ("rounded diamond", superellipsoid(1.7, 0.7)),
        ("star", superellipsoid(2.5, 3.0)),
        ("blob", blob(0.5, &limbs)),
        ("swarm", blob(0.6, &swarm)),
        ("quartic", rounded(4)),
        ("sextic", rounded(6)),
        ("poly of order 12", rounded(12)),
    ]
    .into_iter()
    .map(|(name, built)| (name, built.unwrap()))
    .collect()
}
