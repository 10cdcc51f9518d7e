//! Between a string's characters and the way that a scene writes them.

/// Writes any text as a string, with its quotes.
pub fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t"))
}

/// Replaces the escapes in a string. A backslash that starts no escape stays.
pub fn unescape(written: &str) -> String {
    let mut value = String::new();
    let mut rest = written;
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = || char::from_u32(u32::from_str_radix(escape.get(1..5)?, 16).ok()?);
        let (character, length) = match escape.bytes().next() {
            Some(b'a') => ('\x07', 1),
            Some(b'b') => ('\x08', 1),
            Some(b'f') => ('\x0c', 1),
            Some(b'n') => ('\n', 1),
            Some(b'r') => ('\r', 1),
            Some(b't') => ('\t', 1),
            Some(b'v') => ('\x0b', 1),
            Some(same @ (b'\\' | b'\'' | b'"')) => (char::from(same), 1),
            Some(b'u') => code().map_or(('\\', 0), |character| (character, 5)),
            _ => ('\\', 0),
        };
        value.push_str(plain);
        value.push(character);
        rest = &escape[length..];
    }
    value + rest
}
