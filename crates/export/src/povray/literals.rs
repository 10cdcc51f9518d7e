//! Numbers, strings and names as POV-Ray 3.7 reads them: in ASCII, and none longer than 255 bytes.

use std::fmt::Write;

/// A string's bytes are cut after this many, which leaves room for one more escape within POV-Ray's limit.
const LONGEST_PIECE: usize = 245;

/// A number that POV-Ray reads back exactly. It has no word for infinity, and none for an undefined number.
pub fn number(value: impl Into<f64> + std::fmt::Debug + Copy) -> String {
    match value.into() {
        f64::INFINITY => "1e999".into(),
        f64::NEG_INFINITY => "-1e999".into(),
        other if other.is_nan() => "(1e999-1e999)".into(),
        _ => format!("{value:?}").trim_end_matches(".0").into(),
    }
}

/// A float if there is one component, and otherwise a vector.
pub fn numbers(parts: &[impl Into<f64> + std::fmt::Debug + Copy]) -> String {
    match parts {
        [only] => number(*only),
        _ => format!("<{}>", parts.iter().map(|&part| number(part)).collect::<Vec<_>>().join(",")),
    }
}

/// A string expression with this value. It is a single literal unless the value is long.
pub fn string(value: &str) -> String {
    quoted(value.chars().map(|letter| match letter {
        '\\' | '"' => format!("\\{letter}"),
        _ => escaped(letter),
    }))
}

/// What has to stand for the literal with `written` between its quotes, if POV-Ray would not read that as kinora does.
pub fn respelt_string(written: &str) -> Option<String> {
    let (mut letters, mut rest) = (Vec::new(), written);
    while let Some(letter) = rest.chars().next() {
        let is_code = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
        let (length, spelling) = match rest.as_bytes() {
            [b'\\', b'u', digits @ ..] if digits.get(..4).is_some_and(is_code) => (6, rest[..6].into()),
            [b'\\', escape, ..] if b"abfnrtv\\'\"".contains(escape) => (2, rest[..2].into()),
            [b'\\', ..] => (1, "\\\\".into()),
            _ => (letter.len_utf8(), escaped(letter)),
        };
        letters.push(spelling);
        rest = &rest[length..];
    }
    Some(quoted(letters.into_iter())).filter(|new| *new != format!("\"{written}\""))
}

/// POV-Ray's escapes end at U+FFFF. A later letter is left as it is, and becomes blanks there.
fn escaped(letter: char) -> String {
    match letter {
        '\u{80}'..='\u{ffff}' => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    }
}

fn quoted(letters: impl Iterator<Item = String>) -> String {
    let (mut pieces, mut piece) = (Vec::new(), String::new());
    for letter in letters {
        if piece.len() > LONGEST_PIECE {
            pieces.push(std::mem::take(&mut piece));
        }
        piece += &letter;
    }
    if pieces.is_empty() {
        format!("\"{piece}\"")
    } else {
        format!("concat(\"{}\", \"{piece}\")", pieces.join("\", \""))
    }
}

/// What has to stand for a number or a vector of numbers, if one has too many digits.
pub fn respelt_numbers(written: &str) -> Option<String> {
    let is_part = |letter: char| letter.is_ascii_digit() || matches!(letter, '.' | 'e' | 'E' | '+' | '-');
    let long = written.split(|letter| !is_part(letter)).filter(|digits| digits.len() > LONGEST_PIECE);
    long.fold(None, |new, digits| {
        Some(new.as_deref().unwrap_or(written).replacen(digits, &number(digits.parse::<f64>().ok()?), 1))
    })
}

/// What has to stand for a name, if it has letters outside ASCII or is too long.
pub fn respelt_name(name: &str) -> Option<String> {
    let mut new = String::new();
    for letter in name.chars() {
        _ = if letter.is_ascii() { write!(new, "{letter}") } else { write!(new, "_u{:04x}", u32::from(letter)) };
    }
    if new.len() > LONGEST_PIECE {
        new = format!("{}_{:016x}", &new[..64], kinora_base::Digest::of_bytes(name.as_bytes()).0[0]);
    }
    (new != name).then_some(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_short_and_in_ascii() {
        assert_eq!(numbers(&[1.0, -0.25, 1e300, 1e-7]), "<1,-0.25,1e300,1e-7>");
        assert_eq!(number(0.1f32), "0.1");
        assert_eq!(respelt_string(r#"a\n\"\u00e9\\"#), None);
        assert_eq!(respelt_string(r"é\q\u12").unwrap(), r#""\u00e9\\q\\u12""#);
        assert_eq!(string(&"a".repeat(250)), format!("concat(\"{}\", \"aaaa\")", "a".repeat(246)));
        assert_eq!(respelt_numbers(&format!("<1, -0.5{}>", "0".repeat(300))).unwrap(), "<1, -0.5>");
        assert_eq!(respelt_name("Größe").unwrap(), "Gr_u00f6_u00dfe");
    }
}
