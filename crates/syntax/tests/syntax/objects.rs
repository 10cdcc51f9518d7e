//! Naming and grouping objects, and shaping a camera.

use crate::{edited, parse};
use kinora_syntax::apply;

#[test]
fn a_name_is_a_comment_after_the_brace_and_other_comments_stay() {
    let renamed = |text| edited(text, |tree| Vec::from_iter(tree.rename_block(0, " Red\nball ")));
    assert_eq!(renamed("sphere { 0, 1 }"), "sphere { // Red ball\n  0, 1 }");
    assert_eq!(renamed("sphere { // Old\r\n 0, 1 }"), "sphere { // Red ball\r\n 0, 1 }");
    assert_eq!(renamed("sphere {\n 0, 1 }"), "sphere { // Red ball\n 0, 1 }");
    let remark = "// This one must stay where it is, or the lid falls.\n 0, 1 }";
    let text = format!("sphere {{ {remark}");
    assert_eq!(renamed(&text), format!("sphere {{ // Red ball\n  {remark}"));
}

#[test]
fn grouping_is_refused_where_it_would_change_the_scene() {
    let grouped = |between: &str, after: &str| {
        let text = format!("sphere {{ 0, R }}\n{between}box {{\n  0, 1\n}}\n{after}");
        parse(&text).group_blocks(&[0, 1], "Group").map(|edits| apply(&text, edits))
    };
    let union = "union { // Group\n  sphere { 0, R }\n  box {\n    0, 1\n  }\n}\n";
    assert_eq!(grouped("#declare S = 2;\n", "").unwrap(), format!("#declare S = 2;\n{union}"));
    assert_eq!(grouped("#declare R = 2;\n", ""), None);
    assert_eq!(grouped("#undef R\n", ""), None);
    for between in ["#include \"a.inc\"\n", "#version 3.5;\n", "#for (R, 1, 2) #end\n", "#read (File, R)\n"] {
        assert_eq!(grouped(between, ""), None, "{between}");
    }
    assert_eq!(grouped("#for (S, 1, 2) #end\n", "").unwrap(), format!("#for (S, 1, 2) #end\n{union}"));
    assert_eq!(grouped("#case (2)\n", "#end"), None);
    assert_eq!(grouped("#shot (\"Two\", 2)\n", "#end"), None);
}

#[test]
fn a_camera_keeps_its_handedness_and_height_when_it_takes_the_shape_of_the_picture() {
    let shaped = |text| edited(text, |tree| tree.follow_image_size(0).unwrap());
    assert_eq!(shaped("camera { right x*1.33 }"), "camera { right x*image_width/image_height }");
    assert_eq!(shaped("camera { up 3*z right -4*x }"), "camera { up 3*z right <-3, 0, 0>*image_width/image_height }");
    assert_eq!(shaped("camera { up y*image_height/image_width }"), "camera { up y*image_height/image_width }");
}
