//! Numbers to text and back, the way C's library does it.

use std::fmt::Write;

/// Appends `%W.Pf`. A negative width pads with zeros, and a negative precision means 6.
pub fn push_fixed(text: &mut String, value: f64, width: i32, precision: i32) {
    const LONGEST: usize = 1000;
    let precision = usize::try_from(precision).map_or(6, |precision| precision.min(LONGEST));
    let (pads_with_zeros, width) = (width < 0, (width.unsigned_abs() as usize).min(LONGEST));
    let start = text.len();
    match (not_finite(value), scaled(value, precision)) {
        (Some(word), _) => text.push_str(word),
        (_, Some(digits)) => push_digits(text, value.is_sign_negative(), digits, precision),
        _ => _ = write!(text, "{value:.precision$}"),
    }
    let (at, padding) = match pads_with_zeros && value.is_finite() {
        true => (start + usize::from(value.is_sign_negative()), '0'),
        false => (start, ' '),
    };
    (text.len() - start..width).for_each(|_| text.insert(at, padding));
}

/// Returns the magnitude times 10 to the `precision`, rounded exactly, if integers can do it. The library's way takes
/// big numbers for plain values such as 1, and is ten times slower.
fn scaled(value: f64, precision: usize) -> Option<u64> {
    let bits = value.abs().to_bits();
    let (mantissa, exponent) = ((bits % (1 << 52)) | (1 << 52), (bits >> 52) as u32);
    let product = u128::from(mantissa) * u128::from(10u64.checked_pow(precision as u32)?);
    let shift = 1075u32.checked_sub(exponent).filter(|&shift| shift > 0)?.min(127);
    // Ties go to the even side.
    ((product + (1 << (shift - 1)) - 1 + ((product >> shift) & 1)) >> shift).try_into().ok()
}

fn push_digits(text: &mut String, is_negative: bool, mut digits: u64, decimals: usize) {
    let mut written = [b'-'; 24];
    let (mut start, mut count) = (written.len(), 0);
    while digits > 0 || count <= decimals {
        if count == decimals && count > 0 {
            start -= 1;
            written[start] = b'.';
        }
        start -= 1;
        (written[start], digits, count) = (b'0' + (digits % 10) as u8, digits / 10, count + 1);
    }
    text.push_str(str::from_utf8(&written[start - usize::from(is_negative)..]).unwrap_or_default());
}

fn fixed(value: f64, precision: i32) -> String {
    let mut text = String::new();
    push_fixed(&mut text, value, 0, precision);
    text
}

/// Formats a number as `%g` does.
pub fn general(value: f64) -> String {
    let scientific = format!("{value:.5e}");
    let Some((mantissa, Ok(exponent))) = scientific.split_once('e').map(|(left, right)| (left, right.parse::<i32>()))
    else {
        return not_finite(value).unwrap_or_default().to_owned();
    };
    let trimmed = |number: &str| number.trim_end_matches('0').trim_end_matches('.').to_owned();
    match exponent {
        5 => fixed(value, 0),
        -4..5 => trimmed(&fixed(value, 5 - exponent)),
        _ => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

fn not_finite(value: f64) -> Option<&'static str> {
    let words = if value.is_nan() { ["nan", "-nan"] } else { ["inf", "-inf"] };
    (!value.is_finite()).then(|| words[usize::from(value.is_sign_negative())])
}

/// Reads the number that a text starts with, whatever follows, as `atof` does.
pub fn leading_number(text: &str) -> Option<f64> {
    let text = text.trim_start();
    let longest = text.bytes().take(400).take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
    (1..=longest).rev().find_map(|length| text[..length].parse().ok())
}

/// Reads the number that a text starts with, if it has one of `atof`'s other forms: `inf`, `nan` or hexadecimal.
pub fn leading_special(text: &str) -> Option<f64> {
    let text = text.trim_start();
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let size = match unsigned.get(..2).filter(|start| start.eq_ignore_ascii_case("0x")) {
        Some(_) => hexadecimal(&unsigned[2..]),
        None => unsigned.get(..3).filter(|start| start.starts_with(char::is_alphabetic))?.parse().ok()?,
    };
    Some(if text.starts_with('-') { -size } else { size })
}

/// Reads hexadecimal digits, with any fraction and any power of two after a `p`.
fn hexadecimal(text: &str) -> f64 {
    fn run(text: &str, is_part: fn(char) -> bool) -> (&str, &str) {
        text.split_at(text.find(|letter| !is_part(letter)).unwrap_or(text.len()))
    }
    let (whole, rest) = run(text, |letter| letter.is_ascii_hexdigit());
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| run(rest, |it| it.is_ascii_hexdigit()));
    let power = rest.strip_prefix(['p', 'P']).map(|rest| run(rest, |it| matches!(it, '+' | '-' | '0'..='9')).0);
    let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
    let power = power.and_then(|power| power.parse().ok()).unwrap_or(0.0) - 4.0 * fraction.len() as f64;
    digits.fold(0.0, |size, digit| size * 16.0 + f64::from(digit)) * kinora_base::math::pow(2.0, power)
}

#[cfg(test)]
mod tests {
    #[test]
    fn fixed_agrees_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let tie = f64::from(random.i32(-999..999)) / 16.0;
            let any = f64::from_bits(random.u64(..) & !(1 << 62));
            let value = [tie, any, random.f64() * 1e17, random.f64() * -1e3, -0.0][random.usize(..5)];
            let (width, precision) = (random.usize(..12), random.usize(..22));
            let mut text = String::new();
            super::push_fixed(&mut text, value, width as i32, precision as i32);
            super::push_fixed(&mut text, value, -(width as i32), precision as i32);
            assert_eq!(text, format!("{value:width$.precision$}{value:0width$.precision$}"));
        }
    }

    #[test]
    fn general_keeps_six_digits_and_switches_to_exponents_where_c_does() {
        let values = [0.0, 100.0, -1.5, 100_000.0, 999_999.5, 1_234_567.0, 0.000_123_456_7, 0.000_01, f64::INFINITY];
        let texts = ["0", "100", "-1.5", "100000", "1e+06", "1.23457e+06", "0.000123457", "1e-05", "inf"];
        assert_eq!(values.map(super::general), texts);
    }
}
