//! Choosing fonts for text.

use super::*;
use kinora_base::{Content, Gamma};
use kinora_cel::sources::{self, Catalogue, Font, Lettering, SourceError, Standalone, Typeface};
use std::path::Path;
use std::sync::Arc;

/// The only installed font is one in colour, whose only glyph is a green square.
fn set(typeface: Typeface, weight: Option<u16>, is_italic: bool, text: &str) -> Result<Drawing, SourceError> {
    let fonts = Catalogue::of_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/drawings"));
    let (mut host, font) = (Standalone { fonts, warnings: Vec::new() }, Font { typeface, weight, is_italic });
    let lettering = Lettering { size: 400.0, ..Lettering::default() };
    Ok(sources::text_in(&mut host, &font, text, &lettering, Gamma::Srgb)?.drawing())
}

fn family(name: &str) -> Typeface {
    Typeface::Family(name.into())
}

fn file(bytes: &'static [u8]) -> Typeface {
    Typeface::File(Arc::new(bytes))
}

#[test]
fn a_family_gives_its_nearest_face() {
    for (name, weight, is_italic, face) in [
        ("sans-serif", None, false, dejavu::sans::regular()),
        ("dejavu sans", Some(500), false, dejavu::sans::regular()),
        ("DejaVu Sans", Some(600), false, dejavu::sans::bold()),
        ("serif", Some(900), true, dejavu::serif::bold_italic()),
        ("Bitstream Vera Sans Mono Bold", None, false, dejavu::sans_mono::bold()),
        ("DejaVuSerif-Italic", None, false, dejavu::serif::italic()),
    ] {
        let [named, wanted] = [set(family(name), weight, is_italic, "Rag"), set(file(face), None, false, "Rag")];
        assert_eq!(named.unwrap().digest(), wanted.unwrap().digest(), "{name}");
    }
    assert!(matches!(set(family("Nothing"), None, false, "a"), Err(SourceError::UnknownFamily(_))));
}

#[test]
fn a_lone_face_is_thickened_and_slanted() {
    let size = |weight, is_italic| set(file(dejavu::sans::regular()), weight, is_italic, "I").unwrap().rest.size();
    let plain = size(None, false);
    assert_near(size(Some(700), false).x, plain.x + 14.4, 0.1);
    assert_near(size(None, true).x, plain.x + 0.22 * plain.y, 0.1);
}

#[test]
fn a_missing_letter_comes_from_another_font() {
    let last = |typeface| set(typeface, None, false, "a\u{5d0}").unwrap().parts[1].bounds().size();
    assert!(last(family("serif")).abs_diff_eq(last(family("sans-serif")), 1e-9));
}

#[test]
fn an_emoji_is_an_image_from_a_colour_font() {
    let drawing = set(family("sans-serif"), None, false, "🟩\u{fe0f}").unwrap();
    assert_eq!((drawing.parts.len(), drawing.parts[0].glyph), (1, Some('🟩')));
    let [red, green, blue, alpha] = pixel_at(&drawing, [500, 500]);
    assert_eq!([red, (green * 255.0).round(), blue, alpha], [0.0, 136.0, 0.0, 1.0]);
    // An emoji that no colour font has is still drawn as an outline.
    assert!(matches!(set(family("serif"), None, false, "😀").unwrap().parts[0].fill, Some(Paint::Plain)));
}
