//! Numbers to text and back, the way C's library does it.

/// `%W.Pf`. A negative width pads with zeros, and a negative precision means 6.
pub fn fixed(value: f64, width: i32, precision: i32) -> String {
    const LONGEST: usize = 1000;
    let precision = usize::try_from(precision).map_or(6, |precision| precision.min(LONGEST));
    let (pads_with_zeros, width) = (width < 0, (width.unsigned_abs() as usize).min(LONGEST));
    match not_finite(value) {
        Some(word) => format!("{word:>width$}"),
        None if pads_with_zeros => format!("{value:0width$.precision$}"),
        None => format!("{value:width$.precision$}"),
    }
}

/// `%g`.
pub fn general(value: f64) -> String {
    let scientific = format!("{value:.5e}");
    let Some((mantissa, Ok(exponent))) = scientific.split_once('e').map(|(left, right)| (left, right.parse::<i32>()))
    else {
        return not_finite(value).unwrap_or_default().to_owned();
    };
    let trimmed = |number: &str| number.trim_end_matches('0').trim_end_matches('.').to_owned();
    match exponent {
        5 => fixed(value, 0, 0),
        -4..5 => trimmed(&fixed(value, 0, 5 - exponent)),
        _ => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

fn not_finite(value: f64) -> Option<&'static str> {
    let words = if value.is_nan() { ["nan", "-nan"] } else { ["inf", "-inf"] };
    (!value.is_finite()).then(|| words[usize::from(value.is_sign_negative())])
}

/// `atof`: the number that the text starts with, whatever follows.
pub fn leading_number(text: &str) -> Option<f64> {
    let text = text.trim_start();
    let longest = text.bytes().take(400).take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
    (1..=longest).rev().find_map(|length| text[..length].parse().ok())
}

#[cfg(test)]
mod tests {
    #[test]
    fn general_keeps_six_digits_and_switches_to_exponents_where_c_does() {
        let values = [0.0, 100.0, -1.5, 100_000.0, 999_999.5, 1_234_567.0, 0.000_123_456_7, 0.000_01, f64::INFINITY];
        let texts = ["0", "100", "-1.5", "100000", "1e+06", "1.23457e+06", "0.000123457", "1e-05", "inf"];
        assert_eq!(values.map(super::general), texts);
    }
}
