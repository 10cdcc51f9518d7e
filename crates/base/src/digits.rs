//! Numbers in text that people read.

/// Tells whether a number is so large or so small that its plain digits would be hard to read.
pub fn needs_exponent(number: f64) -> bool {
    number != 0.0 && !(1e-4..1e12).contains(&number.abs())
}

/// Writes a number for a message, with an exponent if it needs one.
pub fn brief(number: f64) -> String {
    if needs_exponent(number) { format!("{number:e}") } else { number.to_string() }
}
