//! Numbers that are pleasant to read.

use kinora_base::{DVec3, math};

/// Returns the nearest of 1, 2 and 5 times a power of ten.
pub fn round_number(number: f64) -> f64 {
    let power = math::pow(10.0, math::log10(number).floor());
    power * [(1.5, 1.0), (3.5, 2.0), (7.5, 5.0)].iter().find(|step| number / power < step.0).map_or(10.0, |step| step.1)
}

/// Rounds a vector to a thousandth of `size` or finer.
pub fn rounded(vector: DVec3, size: f64) -> DVec3 {
    let unit = math::pow(10.0, math::log10(size.max(1e-3) / 1e3).floor());
    (vector / unit).round() * unit
}

/// Rounds numbers to so many decimal places.
pub fn to_places(numbers: &[f64], places: u32) -> Vec<f64> {
    let scale = f64::from(10u32.pow(places));
    numbers.iter().map(|number| (number * scale).round() / scale).collect()
}

/// Writes a count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
