//! Edits give the text that a careful person would type.

use kinora_base::{Aabb, DVec3};
use kinora_lang::edit::{Change, Edit, Encoding, Key, Kind, Pivot, Script, apply};

fn edited(text: &str, make: impl FnOnce(&Script) -> Vec<Edit>) -> String {
    apply(text, make(&Script::new(text.into())))
}

fn changed(text: &str, kind: Kind, by: DVec3, keyed_at: Option<f64>) -> String {
    let (clock, bounds) = (keyed_at.unwrap_or(0.0), Aabb::around(DVec3::X * 3.0, DVec3::ONE));
    edited(text, |script| {
        let (pivot, keying) = (script.pivot(0, bounds, clock), keyed_at.map(|_| 0.01));
        script.change(0, &Change { kind, by, pivot, clock, keying }).expect("a closed block")
    })
}

#[test]
fn every_encoding_comes_back_byte_for_byte() {
    let latin: Vec<u8> = (0..=255).collect();
    for bytes in [&latin[..], "\u{feff}é\r\n".as_bytes(), b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a", b"\xff\xfe\0\xd8"] {
        let (text, encoding) = Encoding::decode(bytes);
        assert_eq!(encoding.encode(&text).unwrap(), bytes);
    }
    assert_eq!(Encoding::decode(&latin).1.encode("→"), None);
}

#[test]
fn a_key_that_is_added_and_deleted_leaves_no_trace() {
    let key = Key { times: [0.0, 1.0], values: [vec![0.0], vec![1.0]] }.to_string();
    let pivot = Some(Pivot { place: DVec3::X, offset: DVec3::X });
    for text in [
        "box { 0, 1 }",
        "box{0,1}",
        "box {\r\n\t0, 1 // }\r\n}\r\n",
        "box {\n  0, 1\n  translate x\n}",
        "box { 0, 1 translate x }",
    ] {
        for kind in Kind::ALL {
            let keyed = edited(text, |script| vec![script.add_transform(0, kind, &key, pivot).unwrap()]);
            assert!(!text.contains('\r') || !keyed.replace("\r\n", "").contains('\n'), "{keyed:?}");
            assert_eq!(edited(&keyed, |script| script.remove_key(&script.tracks()[0], 1)), text, "{keyed}");
        }
    }
}

#[test]
fn changes_join_the_transforms_that_are_there_and_turn_about_the_object() {
    let moved = "box { -1, 1 translate 3*x }";
    assert_eq!(changed(moved, Kind::Translate, DVec3::Y, None), "box { -1, 1 translate <3, 1, 0> }");
    assert_eq!(
        changed(moved, Kind::Scale, DVec3::ZERO, None),
        "box { -1, 1 scale <0.0001, 0.0001, 0.0001> translate 3*x }"
    );
    let turned = changed("sphere {\n  3*x, 1\n}", Kind::Rotate, DVec3::Y, None);
    assert_eq!(turned, "sphere {\n  3*x, 1\n  translate <-3, 0, 0>\n  rotate <0, 1, 0>\n  translate <3, 0, 0>\n}");
    assert_eq!(changed(&turned, Kind::Rotate, DVec3::Y, None), turned.replace("<0, 1, 0>", "<0, 2, 0>"));
}

#[test]
fn keying_adds_stops_in_order_of_time() {
    let mut text = "box { 0, 1 translate From (0.2, 0) To (0.6, 4*x) }".to_owned();
    for clock in [0.4, 1.0, 0.0, 0.6] {
        text = changed(&text, Kind::Translate, DVec3::Y, Some(clock));
    }
    let values = [0.0, 0.2, 0.4, 0.6, 1.0].map(|clock| Script::new(text.clone()).tracks()[0].value_at(clock).unwrap());
    assert_eq!(values, [[0.0, 1.0, 0.0], [0.0; 3], [2.0, 1.0, 0.0], [4.0, 1.0, 0.0], [4.0, 1.0, 0.0]], "{text}");
}

#[test]
fn a_curve_holds_before_and_after_its_keys_and_steps_where_they_meet() {
    let script = Script::new("From (0.25, 1) To (0.5, 3) To (0.5, 7) To_Using (1, <9, 7>, \"T\")".into());
    let values = script.tracks()[0].values_at(&[0.0, 0.375, 0.5, 0.625, 0.75, 1.0, 2.0]).unwrap();
    assert_eq!(Vec::from_iter(values.iter().map(|value| value[0])), [1.0, 2.0, 7.0, 8.0, 9.0, 7.0, 7.0]);
}

#[test]
fn an_item_that_is_worked_out_keeps_its_expression_and_gets_an_offset() {
    let moved = |text: &str, clock, is_keyed| {
        let ends = [DVec3::X, DVec3::X + DVec3::Y];
        edited(text, |script| script.set_item(0, "location", ends, (clock, 0.01), is_keyed).unwrap())
    };
    assert_eq!(moved("camera { location x }", 0.5, false), "camera { location <1, 1, 0> }");
    let once = moved("camera { location <A + 1, 0, 0> angle 9 }", 0.5, false);
    assert_eq!(once, "camera { location <A + 1, 0, 0> + <0, 1, 0> angle 9 }");
    assert_eq!(moved(&once, 0.5, false), once.replace("<0, 1, 0>", "<0, 2, 0>"));
    let keyed = moved(&moved("camera { location Path(clock) }", 0.5, true), 1.0, true);
    assert!(keyed.starts_with("camera { location Path(clock) + From (0, <0, 0, 0>)"), "{keyed}");
    assert_eq!(Script::new(keyed).tracks()[0].values_at(&[0.5, 1.0]).unwrap(), [[0.0, 1.0, 0.0], [0.0, 2.0, 0.0]]);
}

#[test]
fn settings_keep_the_words_after_them() {
    let set = |text| edited(text, |script| vec![script.set_duration(500.0)]);
    assert_eq!(set("// ANIMATION 4 s or so\nbox"), "// ANIMATION 500 or so\nbox");
    assert_eq!(set("\u{feff}// Animation 2\r\n"), "\u{feff}// ANIMATION 500\r\n// Animation 2\r\n");
}

#[test]
fn text_that_is_half_typed_never_panics() {
    let whole = "#version 3.7; é box { <1,2> #if (A) rotate From (0, <a,1>) Using (\"A\",1,1,\"\") To_Using (1, 2, \"\") #end /* \" */ }\x1a";
    for (cut, _) in whole.char_indices() {
        for text in [&whole[..cut], &whole[cut..]] {
            let script = Script::new(text.into());
            let mut edits = vec![script.append_lines("a"), script.set_frame_rate(1.0)];
            edits.extend(script.include_key_macros());
            edits.extend(script.tracks().iter().flat_map(|track| script.remove_key(track, 1)));
            edits.extend((0..script.blocks().len()).filter_map(|block| script.duplicate_block(block)));
            assert!(apply(text, edits).contains("FRAME_RATE 1"));
        }
    }
}
