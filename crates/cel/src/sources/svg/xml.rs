//! From a file's bytes to its XML, forgiving the slips whose meaning is plain.

use crate::sources::SourceError;
use encoding_rs::{Encoding, UTF_8};
use kinora_data::likely_encoding;
use std::borrow::Cow;
use std::io::Read;
use usvg::roxmltree::{Document, Error, Node, ParsingOptions};

pub(super) const XLINK: &str = "http://www.w3.org/1999/xlink";
/// The deepest nesting of elements that is allowed, since the XML parser recurses.
const DEEPEST: usize = 200;
const MAX_UNPACKED: u64 = 256 << 20;
/// The most faults that are repaired in one file, since each costs one more parse.
const MAX_REPAIRS: usize = 12;

/// The text of a file, which may be compressed with gzip, and may name its encoding as XML does.
pub fn decoded(bytes: &[u8]) -> Result<String, SourceError> {
    let mut bytes = Cow::Borrowed(bytes);
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let (mut unpacker, mut unpacked) = (flate2::read::GzDecoder::new(&*bytes).take(MAX_UNPACKED), Vec::new());
        unpacker.read_to_end(&mut unpacked).map_err(SourceError::Compressed)?;
        if unpacker.limit() == 0 {
            return Err(SourceError::Compressed(std::io::Error::other(format!("it has over {MAX_UNPACKED} bytes"))));
        }
        bytes = unpacked.into();
    }
    // Many files are saved as UTF-8 whatever they declare, and text in another encoding is hardly ever valid UTF-8.
    let declared = || {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
        let label = start.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
        Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
    };
    let likely = likely_encoding(&bytes);
    let encoding = if likely == UTF_8 { likely } else { declared().unwrap_or(likely) };
    Ok(encoding.decode(&bytes).0.into_owned())
}

pub(super) fn parse(text: &str) -> Result<Document<'_>, Error> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })
}

/// Calls `read` with a file's XML. Repairs keep every element on its line.
pub(super) fn with_document<T>(
    text: &str,
    read: impl FnOnce(&Document) -> Result<T, SourceError>,
) -> Result<T, SourceError> {
    check_depth(text)?;
    let (mut text, mut repairs) = (Cow::Borrowed(text), 0);
    loop {
        let fault = match parse(&text) {
            Ok(document) => return read(&document),
            Err(fault) => fault,
        };
        repairs += 1;
        let better = repaired(&text, &fault).filter(|better| repairs <= MAX_REPAIRS && *better != text);
        text = better.ok_or(SourceError::Xml(fault))?.into();
    }
}

fn repaired(text: &str, fault: &Error) -> Option<String> {
    match fault {
        Error::UnknownNamespace(prefix, _) => {
            let space = if prefix == "xlink" { XLINK } else { "urn:undeclared" };
            Some(text.replacen("<svg", &format!("<svg xmlns:{prefix}='{space}'"), 1))
        }
        Error::UnknownEntityReference(name, _) => {
            let known = "nbsp\u{a0} copy© reg® deg° times× middot· ndash– mdash— hellip… larr← rarr→ euro€";
            let letter = known
                .split(' ')
                .find_map(|entry| entry.strip_prefix(&**name).filter(|rest| rest.chars().count() == 1))?;
            Some(text.replace(&format!("&{name};"), letter))
        }
        Error::NonXmlChar(..) => Some(text.replace(|letter| letter < ' ' && !"\t\n\r".contains(letter), "")),
        Error::UnexpectedDeclaration(_) => Some(text.replacen("<?xml ", "<?old ", 1)),
        // Something follows the drawing, such as padding or the end of an older, longer version.
        _ => Some(text[..text.rfind("</svg>")? + "</svg>".len()].into()),
    }
}

/// Looks at the tags alone, before anything recurses over them.
fn check_depth(text: &str) -> Result<(), SourceError> {
    let mut depth = 0;
    for (at, _) in text.match_indices('<') {
        let tag = text[at + 1..].split(['<', '>']).next().unwrap_or_default();
        match tag.as_bytes() {
            [b'/', ..] => depth -= usize::from(depth > 0),
            [b'!' | b'?', ..] | [.., b'/'] => {}
            _ if depth < DEEPEST => depth += 1,
            _ => {
                return Err(SourceError::at_line(
                    text[..=at].lines().count(),
                    format_args!("elements lie over {DEEPEST} deep"),
                ));
            }
        }
    }
    Ok(())
}

pub(super) fn at(node: Node, problem: impl std::fmt::Display) -> SourceError {
    let place = node.document().text_pos_at(node.range().start);
    let name = node.attribute("id").map_or_else(String::new, |id| format!(" id=\"{id}\""));
    let element = format!("{}{name}", node.tag_name().name());
    SourceError::Element { line: place.row, column: place.col, element, problem: problem.to_string() }
}

/// An error at the first element that `is_meant`.
pub(super) fn at_first(document: &Document, is_meant: impl Fn(&Node) -> bool, problem: &str) -> SourceError {
    at(document.descendants().find(is_meant).unwrap_or(document.root_element()), problem)
}

/// The node's link, which is empty if it has none. SVG 2's plain `href` comes before XLink's.
pub(super) fn link<'a>(node: Node<'a, '_>) -> &'a str {
    let links = node.attributes().filter(|attribute| attribute.name() == "href");
    links.min_by_key(|link| link.namespace().is_some()).map_or("", |link| link.value().trim())
}

/// Text as it is written between tags or double quotes.
pub(super) fn escaped(text: &str) -> Cow<'_, str> {
    match text.bytes().any(|byte| matches!(byte, b'&' | b'<' | b'>' | b'"')) {
        true => text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").into(),
        false => text.into(),
    }
}
