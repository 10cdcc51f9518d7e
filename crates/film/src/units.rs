//! Amounts as people say them.

/// Words a size in decimal units, such as "12 MB".
pub fn bytes(bytes: f64) -> String {
    match bytes {
        ..1e6 => format!("{:.0} kB", (bytes / 1e3).ceil()),
        ..1e9 => format!("{:.0} MB", bytes / 1e6),
        ..1e12 => format!("{:.1} GB", bytes / 1e9),
        _ => format!("{:.1} TB", bytes / 1e12),
    }
}

/// Words a duration, such as "0.50 s" or "2 h 3 min".
pub fn seconds(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match seconds {
        ..0.995 => format!("{seconds:.2} s"),
        ..59.95 => format!("{seconds:.1} s"),
        ..3599.5 => format!("{} min {} s", whole / 60, whole % 60),
        _ => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}

/// Words a count with its noun, such as "1 frame" or "2 frames".
pub fn count(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn units_change_before_a_number_rounds_up_to_the_next() {
        assert_eq!([0.5, 59.99, 3599.9, 7380.0].map(super::seconds), ["0.50 s", "1 min 0 s", "1 h 0 min", "2 h 3 min"]);
        assert_eq!([10.0, 2.4e6, 3.318e11].map(super::bytes), ["1 kB", "2 MB", "331.8 GB"]);
    }
}
