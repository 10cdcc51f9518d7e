//! What holds for every kind of pattern: a point's result is its own, and no point upsets it.

use super::table::ROWS;
use crate::*;
use kinora_base::{DVec2, DVec3, Rgbft, Vec3s};

fn kinds() -> Vec<PatternKind> {
    use PatternKind::*;
    let image = crate::Image::from_values(5, 4, |points| points.x.clone()).unwrap();
    let image = |interpolation, projection| {
        let mut map = ImageMap::new(image.clone().into());
        (map.interpolation, map.projection) = (interpolation, projection);
        Box::new(map)
    };
    let crackle = |metric, solid| Crackle(Box::new(crate::Crackle { metric, solid, ..Default::default() }));
    let file = crate::DensityFile::decode(&[0, 1, 0, 1, 0, 3, 10, 200, 30]).unwrap();
    let others = [
        Brick(Default::default()),
        crackle(2.0, false),
        crackle(1.0, false),
        crackle(3.0, false),
        crackle(2.0, true),
        DensityFile { file: file.into(), interpolation: 2 },
        Facets(Default::default()),
        Fractal(Box::new(crate::Fractal::new(FractalFormula::Power(2), None, 30))),
        Image(image(Interpolation::Nearest, Projection::Planar)),
        Image(image(Interpolation::Bilinear, Projection::Spherical)),
        ImagePattern(image(Interpolation::Bicubic, Projection::Toroidal)),
        Pavement(Default::default()),
        Spiral2 { arms: 3 },
        Tiling(9),
        Tiling(26),
    ];
    ROWS.iter().map(|row| Named(crate::Named::new(row))).chain(others).collect()
}

/// Returns the colour and the normal at each point, as bits.
fn results(pattern: &Pattern, points: &Vec3s) -> Vec<([u32; 5], [u64; 3])> {
    let context = TextureContext::in_space(NoiseSettings::default(), points);
    let inner = Pigment { pattern: pattern.clone().into(), ..Pigment::default() };
    let entries = vec![(0.2, inner.clone()), (0.5, inner), (0.7, Pigment::plain(Rgbft::BLACK))];
    let map = Some(PigmentMap::Pigments(BlendMap::new(entries).into()));
    let colours = Pigment { pattern: pattern.clone().into(), map, ..Pigment::default() }.colours(context);
    let map = Some(NormalMap::Slopes(BlendMap::new(vec![(0.1, DVec2::Y), (0.9, DVec2::X)]).into()));
    let normal = Normal { pattern: pattern.clone(), map, ..Normal::default() };
    let normals = normal.perturb(context, &Vec3s::filled(points.len(), DVec3::Z));
    (0..points.len())
        .map(|at| (colours.get(at).to_array().map(f32::to_bits), normals.get(at).to_array().map(f64::to_bits)))
        .collect()
}

fn patterns() -> impl Iterator<Item = Pattern> {
    kinds().into_iter().flat_map(|kind| {
        let turbulence = Turbulence { amount: DVec3::splat(0.3), ..Turbulence::default() };
        [Pattern::new(kind.clone()), Pattern { turbulence, generator: 3, ..Pattern::new(kind) }]
    })
}

#[test]
fn a_point_gives_the_same_bits_alone_as_in_any_batch() {
    let mut random = fastrand::Rng::with_seed(1);
    let points =
        Vec3s::from_fn(53, |at| DVec3::from_array([(); 3].map(|()| random.f64())) * if at < 16 { 0.1 } else { -7.0 });
    for pattern in patterns() {
        let alone: Vec<_> = points.iter().flat_map(|point| results(&pattern, &Vec3s::filled(1, point))).collect();
        assert_eq!(results(&pattern, &points), alone, "{:?}", pattern.kind);
    }
}

#[test]
fn wild_points_and_empty_batches_get_an_answer_each() {
    let wild = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e18, 2_147_483_647.5, -1e-300, 0.0];
    let points: Vec3s = wild.iter().flat_map(|&x| wild.map(|y| DVec3::new(x, y, x))).collect();
    for pattern in patterns() {
        assert_eq!(results(&pattern, &points).len(), points.len());
        assert!(results(&pattern, &Vec3s::zeros(0)).is_empty());
    }
}
