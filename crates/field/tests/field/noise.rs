//! Noise and turbulence against POV-Ray's values.

use kinora_base::{DVec3, Vec3s};
use kinora_field::{Turbulence, noise, vector_noise};

#[test]
fn noise_and_turbulence_match_povray() {
    let rows: Vec<Vec<f64>> = (include_str!("noise.tsv").lines().skip(2))
        .map(|line| line.split('\t').map(|number| number.parse().unwrap()).collect())
        .collect();
    let points: Vec3s = rows.iter().map(|row| DVec3::from_slice(row)).collect();
    let uneven = Turbulence { lambda: 2.3, omega: 0.6, octaves: 4, ..Turbulence::default() };
    let vectors = [vector_noise(&points), Turbulence::default().vector(&points), uneven.vector(&points)];
    let columns =
        (1..=3).map(|generator| noise(generator, &points)).chain(vectors.into_iter().flat_map(|v| v.into_array()));
    for (column, values) in (3..).zip(columns) {
        for (row, &value) in rows.iter().zip(values.iter()) {
            assert!((f64::from(value) - row[column]).abs() < 1e-6, "column {column} gave {value} in {row:?}");
        }
    }
}
