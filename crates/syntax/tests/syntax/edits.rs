//! Edits give the text that a careful person would type.

use crate::{edited, parse, playhead};
use kinora_base::{Aabb, DVec2, DVec3};
use kinora_syntax::{Encoding, Pivot, Playhead, TransformDelta, TransformKind, apply};

fn changed(text: &str, kind: TransformKind, by: DVec3, keyed_at: Option<f64>) -> String {
    let (clock, bounds) = (keyed_at.unwrap_or(0.0), Aabb::around(DVec3::X * 3.0, DVec3::ONE));
    edited(text, |tree| {
        let delta = TransformDelta { kind, by, pivot: tree.pivot(0, bounds, clock) };
        tree.transform_by(0, &delta, playhead(clock, keyed_at.is_some())).expect("a closed block")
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
    let key = Playhead::default().format_key([0.0, 1.0], ["0", "1"]);
    let pivot = Some(Pivot { position: DVec3::X, offset: DVec3::X });
    for text in [
        "box { 0, 1 }",
        "box{0,1}",
        "box {\r\n\t0, 1 // }\r\n}\r\n",
        "box {\n  0, 1\n  translate x\n}",
        "box { 0, 1 translate x }",
    ] {
        for kind in TransformKind::ALL {
            let keyed = edited(text, |tree| vec![tree.add_transform(0, kind, &key, pivot).unwrap()]);
            assert!(!text.contains('\r') || !keyed.replace("\r\n", "").contains('\n'), "{keyed:?}");
            assert_eq!(edited(&keyed, |tree| tree.remove_keyframes(&tree.tracks()[0], |_| true)), text, "{keyed}");
        }
    }
}

#[test]
fn changes_join_the_transforms_that_are_there_and_turn_about_the_object() {
    let moved = "box { -1, 1 translate 3*x }";
    assert_eq!(changed(moved, TransformKind::Translate, DVec3::Y, None), "box { -1, 1 translate <3, 1, 0> }");
    assert_eq!(
        changed(moved, TransformKind::Scale, DVec3::ZERO, None),
        "box { -1, 1 scale <0.0001, 0.0001, 0.0001> translate 3*x }"
    );
    let turned = changed("sphere {\n  3*x, 1\n}", TransformKind::Rotate, DVec3::Y, None);
    assert_eq!(turned, "sphere {\n  3*x, 1\n  translate <-3, 0, 0>\n  rotate <0, 1, 0>\n  translate <3, 0, 0>\n}");
    assert_eq!(changed(&turned, TransformKind::Rotate, DVec3::Y, None), turned.replace("<0, 1, 0>", "<0, 2, 0>"));
}

#[test]
fn keying_adds_keyframes_in_order_of_time() {
    let mut text = "box { 0, 1 translate From (0.2, 0) To (0.6, 4*x) }".to_owned();
    for clock in [0.4, 1.0, 0.0, 0.6] {
        text = changed(&text, TransformKind::Translate, DVec3::Y, Some(clock));
    }
    let values = [0.0, 0.2, 0.4, 0.6, 1.0].map(|clock| parse(&text).tracks()[0].value_at(clock).unwrap());
    assert_eq!(values, [[0.0, 1.0, 0.0], [0.0; 3], [2.0, 1.0, 0.0], [4.0, 1.0, 0.0], [4.0, 1.0, 0.0]], "{text}");
}

#[test]
fn an_item_that_is_worked_out_keeps_its_expression_and_gets_an_offset() {
    let moved = |text: &str, clock, is_keyed| {
        let ends = [DVec3::X, DVec3::X + DVec3::Y];
        edited(text, |tree| tree.set_item(0, "location", ends, playhead(clock, is_keyed)).unwrap())
    };
    assert_eq!(moved("camera { location x }", 0.5, false), "camera { location <1, 1, 0> }");
    let once = moved("camera { location <A + 1, 0, 0> angle 9 }", 0.5, false);
    assert_eq!(once, "camera { location <A + 1, 0, 0> + <0, 1, 0> angle 9 }");
    assert_eq!(moved(&once, 0.5, false), once.replace("<0, 1, 0>", "<0, 2, 0>"));
    let keyed = moved(&moved("camera { location Path(clock) }", 0.5, true), 1.0, true);
    assert!(keyed.starts_with("camera { location Path(clock) + From (0, <0, 0, 0>)"), "{keyed}");
    assert_eq!(parse(&keyed).tracks()[0].values_at(&[0.5, 1.0]).unwrap(), [[0.0, 1.0, 0.0], [0.0, 2.0, 0.0]]);
}

#[test]
fn settings_keep_the_words_after_them() {
    let set = |text| edited(text, |tree| vec![tree.set_duration(500.0)]);
    assert_eq!(set("// ANIMATION 4 s or so\nbox"), "// ANIMATION 500 or so\nbox");
    assert_eq!(set("\u{feff}// Animation 2\r\n"), "\u{feff}// ANIMATION 500\r\n// Animation 2\r\n");
}

#[test]
fn a_variable_is_renamed_unless_an_include_file_of_the_users_might_know_it() {
    let renamed = |file: &str| {
        let tree = parse(&format!("#include \"{file}\" #declare To = To;"));
        Some(apply(tree.text(), tree.rename_variable(tree.shadowed_track_word()?, |file| file == "colors.inc")?.1))
    };
    assert_eq!(renamed("colors.inc").unwrap(), "#include \"colors.inc\" #declare To_ = To_;");
    assert_eq!(renamed("mine.inc"), None);
}

#[test]
fn names_and_layout_are_found_with_any_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let text = |added: &str| format!("\u{feff}union {{ // Cart\n\n\tbox {{ 0, 1 }}\n{added}}}").replace('\n', end);
        assert_eq!(parse(&text("")).block_name(0), Some("Cart"));
        assert_eq!(edited(&text(""), |tree| Vec::from_iter(tree.append(0, &["scale 2".into()]))), text("\tscale 2\n"));
    }
}

#[test]
fn a_drag_moves_or_keys_a_target() {
    let dragged = |text: &str, clock: f64, auto_key| {
        let tree = parse(text);
        let edits = tree.move_reach(&tree.reaches(0)[0], DVec3::Y, clock - 0.25, playhead(clock, auto_key));
        edits.map(|edits| apply(text, edits))
    };
    let moved = "rig { Leg reach \"foot\", <0, 1, 0> }";
    assert_eq!(dragged("rig { Leg reach \"foot\", <2, 2, 2> }", 0.5, false).unwrap(), moved);
    let keyed = dragged("rig { Leg reach \"foot\", <1, 0, 0> }", 0.5, true).unwrap();
    assert!(keyed.contains("From (0.25, <1, 0, 0>) To_Using (0.5, <0, 1, 0>, \"smooth\")"), "{keyed}");
    assert!(dragged(&keyed, 0.75, false).unwrap().contains("To_Using (0.75, <0, 1, 0>"));
    assert_eq!(dragged("rig { Leg reach \"foot\", Ball + y }", 0.5, false), None);
}

#[test]
fn a_drag_writes_one_move_before_the_modifiers_and_later_drags_change_or_key_it() {
    let shifted = |text: &str, auto_key| {
        let text = edited(text, |tree| tree.move_control_point(0, [1, 2], DVec3::Y, playhead(0.5, auto_key)).unwrap());
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let once = shifted("bspline { S colours pigment { rgb 1 } scale 2 }", false);
    assert_eq!(once, "bspline { S colours pigment { rgb 1 } move 1, 2, <0, 1, 0> scale 2 }");
    assert_eq!(shifted(&once, false), once.replace("<0, 1, 0>", "<0, 2, 0>"));
    let keyed = shifted(&shifted(&once, true), true);
    assert!(keyed.contains("move 1, 2, From (0, <0, 1, 0>)") && keyed.contains("To (0.5, <0, 3, 0>)"), "{keyed}");
    assert_eq!(shifted("bspline { S move 1, 2, x refine u 2 }", false).matches("move").count(), 2);
    // A step has to go before every modifier, and after a step's own `normal` and `uv_mapping`.
    let steps = "bspline { S modulate normal uv_mapping function { u }";
    assert_eq!(
        shifted(&format!("{steps} cutaway_textures }}"), false),
        format!("{steps} move 1, 2, <0, 1, 0> cutaway_textures }}")
    );
}

#[test]
fn plain_points_are_found_added_and_removed() {
    let text =
        "cel { outline { open <0, 0>, <9, 0>, P + <1, 1>, <9, 9> via <5, 9>, <4, 9>, <0, 9> #local P = <7, 7>; } }";
    let tree = parse(text);
    let outline = &tree.outlines(0)[0];
    assert_eq!(Vec::from_iter(outline.points.iter().map(|it| it.is_handle)), [false, false, false, true, true, false]);
    assert!(apply(text, vec![tree.insert_point(&outline.points[0], DVec2::X)]).contains("<0, 0>, <1, 0>, <9, 0>"));
    assert!(!apply(text, vec![tree.remove_point(outline, 1).unwrap()]).contains("<9, 0>"));
    assert!(tree.remove_point(outline, 2).is_none() && outline.edge_end(5).is_none());
}
