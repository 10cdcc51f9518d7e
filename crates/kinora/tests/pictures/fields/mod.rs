//! Patterns, pigments, images and normals, read from scene text, against values measured from POV-Ray 3.7.

use kinora::Setup;
use kinora::base::{DVec3, Vec3s};
use kinora::lang::{Clock, Evaluator};
use kinora::scene::Layer;
use kinora_field::{NoiseSettings, TextureContext};

/// Returns the layer that some text makes of a texture's body, with the files that the tables speak of at hand.
fn layer(body: &str) -> Layer {
    const IMAGE: &str = "P3 4 3 255 74 145 216 148 34 176 222 179 136 40 68 96 111 253 139 222 179 136 77 105 133 \
                         188 31 130 148 105 62 40 68 96 188 31 130 80 250 164\n";
    let folder = tempfile::tempdir().unwrap();
    let voxels = (0..60u32).map(|at| (53 * at * at + 17 * at + 9) as u8);
    std::fs::write(folder.path().join("d.df3"), [0, 3, 0, 4, 0, 5].into_iter().chain(voxels).collect::<Vec<_>>())
        .unwrap();
    std::fs::write(folder.path().join("i.ppm"), IMAGE).unwrap();
    let path = folder.path().join("scene.pov");
    let text = format!("#version 3.7; global_settings {{ assumed_gamma 1 }} sphere {{ 0, 1 texture {{ {body} }} }}");
    std::fs::write(&path, text).unwrap();
    let setup = Setup { working_folder: folder.path().into(), ..Setup::default() };
    let frame =
        Evaluator::new(&path, setup).evaluate(&Clock::default()).unwrap_or_else(|error| panic!("{body}: {error:?}"));
    frame.scene.objects[0][0].texture.as_ref().unwrap().value.top_layer().unwrap().clone()
}

/// Reads three numbers, or one that stands for all three.
fn vector(cell: &str) -> DVec3 {
    let numbers: Vec<f64> = cell.split(',').map(|number| number.parse().unwrap()).collect();
    DVec3::from_array([0, 1, 2].map(|axis| numbers[axis % numbers.len()]))
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

/// Checks a table whose columns are headed by points.
fn check(table: &str, measure: impl Fn(&Layer, TextureContext) -> Vec3s) {
    let mut rows = rows(table);
    let points: Vec3s = rows.next().unwrap()[1..].iter().map(|cell| vector(cell)).collect();
    let mut faults = Vec::new();
    for row in rows {
        let ours = measure(
            &layer(&format!("pigment {{ {} }}", row[0])),
            TextureContext::in_space(NoiseSettings::default(), &points),
        );
        for ((point, ours), cell) in points.iter().zip(ours.iter()).zip(&row[1..]) {
            // A point on the line between two tiles may go to either.
            let on_a_seam = row[0].starts_with("tiling") && point.fract() == DVec3::ZERO;
            if !on_a_seam && !ours.abs_diff_eq(vector(cell), 2e-5) {
                faults.push(format!("{} at {point} is {ours}, not {cell}", row[0]));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn colours(layer: &Layer, context: TextureContext) -> Vec3s {
    layer.pigment.colours(context).rgb.iter().map(|colour| colour.as_dvec3()).collect()
}

#[test]
fn patterns_match_povray() {
    check(include_str!("patterns.tsv"), |layer, context| {
        layer.pigment.pattern.values(context).iter().copied().map(DVec3::splat).collect()
    });
}

#[test]
fn pigments_match_povray() {
    check(include_str!("pigments.tsv"), colours);
}

#[test]
fn images_and_density_files_match_povray() {
    check(include_str!("images.tsv"), colours);
}

#[test]
fn normals_match_povray() {
    let plane = Vec3s::filled(1, DVec3::new(0.2, 0.3, -1.0).normalize());
    for row in rows(include_str!("normals.tsv")).skip(1) {
        let (point, expected) = (Vec3s::filled(1, vector(&row[1..4].join(","))), vector(&row[4..].join(",")));
        let normal = layer(&format!("normal {{ {} }}", row[0])).normal.unwrap();
        let ours = normal.perturb(TextureContext::in_space(NoiseSettings::default(), &point), &plane).get(0);
        assert!(ours.abs_diff_eq(expected, 3e-4), "{row:?} is {ours}");
    }
}
