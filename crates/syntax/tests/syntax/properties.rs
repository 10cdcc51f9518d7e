//! Reading and changing a block's properties.

use crate::{edited, playhead};
use kinora_syntax::{SyntaxTree, is_one_value, quote, unescape};

fn set(text: &str, path: &[(&str, usize)], field: usize, value: &str, clock: f64) -> String {
    edited(text, |tree| {
        let properties = tree.properties(0).expect("a known block");
        let field = &properties.find(path).expect("a property of the block").fields[field];
        tree.set_field(field, value, playhead(clock, false)).expect("a field that can be set")
    })
}

#[test]
fn a_colour_is_changed_in_each_form_that_it_is_written_in() {
    for (old, new) in [
        ("color rgb<1,0,0>", "color rgb <0, 1, 0>"),
        ("colour Red filter 0.5", "colour rgb <0, 1, 0> filter 0.5"),
        ("srgb 0.5 transmit 1", "srgb <0, 1, 0> transmit 1"),
        ("red 1 green 0.5", "rgb <0, 1, 0>"),
    ] {
        let changed = set(&format!("pigment {{ {old} }}"), &[("colour", 0)], 0, "<0, 1, 0>", 0.0);
        assert_eq!(changed, format!("pigment {{ {new} }}"));
    }
    let map = "pigment { bozo color_map { [0 rgb 0] [1, rgb 1] } }";
    assert_eq!(set(map, &[("color_map", 0), ("entries", 0)], 3, "0.5", 0.0), map.replace("rgb 1", "rgb 0.5"));
}

#[test]
fn a_lone_key_gets_its_second_keyframe_on_either_side() {
    let lone = "sphere { 0, From (1, 2) To (1, 2) }";
    for (clock, track) in
        [(0.5, "From (0.5, 3) To (1, 2)"), (1.0, "From (1, 3) To (1, 3)"), (2.0, "From (1, 2) To (2, 3)")]
    {
        assert_eq!(set(lone, &[("radius", 0)], 0, "3", clock), format!("sphere {{ 0, {track} }}"));
    }
}

#[test]
fn a_step_between_two_names_keeps_both_when_it_gets_another_key() {
    let changed = set("sphere { 0, From (1, A) To (1, B) }", &[("radius", 0)], 0, "3", 2.0);
    assert_eq!(changed, "sphere { 0, From (1, A) To (1, B)\n  Using (\"\", 1, 1, \"\") To (2, 3) }");
}

#[test]
fn only_whole_values_and_quoted_text_get_into_a_scene() {
    assert!(["1", "-R/2", "<1, R, 3>", "rgb 1 filter 0.5", "{ 0, x }", "\"a\""].iter().all(|text| is_one_value(text)));
    assert!(["", "1 2", "(1", "1 }", "1 // 2", "1 /* 2", "\"a", "(#end)"].iter().all(|text| !is_one_value(text)));
    let text = "a \"b\" \\n \\u0041 \\\n\tü";
    assert_eq!(SyntaxTree::new(quote(text)).string(0).map(unescape).as_deref(), Some(text));
}

#[test]
fn any_part_of_a_scene_has_properties_or_none() {
    let text = include_str!("../../../../examples/bloom.pov");
    let mut count = 0;
    for end in (0..text.len()).step_by(7).filter(|&end| text.is_char_boundary(end)) {
        for tree in [text[..end].to_owned(), text[..end].to_owned() + "}}"].map(SyntaxTree::new) {
            count += (0..tree.blocks().len()).rev().take(3).filter_map(|block| tree.properties(block)).count();
        }
    }
    assert!(count > 100);
}
