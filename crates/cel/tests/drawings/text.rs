//! Setting text: shaping, kerning and character maps.

use super::*;
use kinora_base::Content;
use kinora_cel::sources::{self, Lettering};

#[test]
fn text_is_shaped_for_its_script() {
    let set = |text| sources::text(dejavu::sans::regular(), text, &Lettering::default()).map(|text| text.drawing());
    assert!(set("HH").unwrap().rest.centre().abs_diff_eq(DVec2::splat(500.0), 1.0));
    assert!(set("AV").unwrap().rest.size().x < set("AA").unwrap().rest.size().x - 5.0, "kerning");
    assert_eq!(set("\u{644}\u{627}").unwrap().parts.len(), 1, "lam and alef join");
    assert_eq!(set("e\u{301}").unwrap().digest(), set("\u{e9}").unwrap().digest());
    let sizes = |text| set(text).unwrap().parts.iter().map(|part| part.bounds().size().round()).collect::<Vec<_>>();
    assert_eq!(
        sizes("a \u{5d0}\u{5d9}"),
        [sizes("a"), sizes("\u{5d9}"), sizes("\u{5d0}")].concat(),
        "Hebrew runs leftward"
    );
    assert!(set("\u{732b}").unwrap_err().to_string().contains("U+732B"));
}

/// Returns DejaVu Sans with one of its tables changed.
fn doctored_font(tag: &[u8; 4], change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut bytes = dejavu::sans::regular().to_vec();
    let font = skrifa::FontRef::new(dejavu::sans::regular()).expect("a font");
    let record = font.table_directory().table_records().iter().find(|record| record.tag() == *tag).expect("the table");
    change(&mut bytes[record.offset() as usize..][..record.length() as usize]);
    bytes
}

#[test]
fn unsorted_kerning_and_understated_glyph_boxes_change_nothing() {
    let digest =
        |font: &[u8]| sources::type_line(font, "AVATo", sources::Charset::Ascii, DVec2::ZERO).unwrap().digest();
    let shuffled = doctored_font(b"kern", |table| {
        let pairs = usize::from(u16::from_be_bytes([table[10], table[11]]));
        table[18..].as_chunks_mut::<6>().0[..pairs].reverse();
    });
    let narrowed = doctored_font(b"glyf", |table| {
        use skrifa::{MetadataProvider, raw::TableProvider};
        let font = skrifa::FontRef::new(dejavu::sans::regular()).unwrap();
        let glyph = font.charmap().map('o').unwrap().to_u32() as usize;
        let x_max = font.loca(None).unwrap().get_raw(glyph).unwrap() as usize + 6;
        table[x_max] -= 1;
    });
    assert!(
        sources::type_line(b"not a font", "a", sources::Charset::Ascii, DVec2::ZERO)
            .unwrap_err()
            .to_string()
            .contains("cannot be read")
    );
    assert_eq!(digest(&shuffled), digest(dejavu::sans::regular()));
    assert_eq!(digest(&narrowed), digest(dejavu::sans::regular()));
}

#[test]
fn a_chosen_character_map_is_read_in_its_code_page() {
    let set = |charset| sources::type_line(dejavu::sans::regular(), "é", charset, DVec2::ZERO);
    let by_map = |pair, code_page| set(sources::Charset::Map { pair, code_page }).map(|line| line.digest());
    let usual = set(sources::Charset::Utf8).unwrap();
    assert_eq!([by_map((3, 1), 0).unwrap(), by_map((1, 0), 10000).unwrap()], [usual.digest(); 2]);
    assert_ne!(by_map((1, 0), 1252).unwrap(), usual.digest());
    assert!(by_map((2, 9), 0).unwrap_err().to_string().contains("no cmap 2, 9"));
    assert!(by_map((3, 1), 7).unwrap_err().to_string().contains("charset 7"));
    // As measured in POV-Ray, where this letter is made of two and starts at its bearing.
    assert_eq!((usual.1.max.x * 2048.0).round(), 1151.0);
    // This one takes the bearing of its stem.
    let (_, pair) = sources::type_line(dejavu::sans::regular(), "eí", sources::Charset::Utf8, DVec2::ZERO).unwrap();
    assert_eq!((pair.max.x * 2048.0).round(), 1260.0 - 113.0 + 193.0 + 623.0);
}
