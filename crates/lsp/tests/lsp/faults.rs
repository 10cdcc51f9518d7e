//! What the checker finds, and what it keeps a scene from doing.

use crate::sandbox::{Sandbox, show};

fn faults(files: &[(&str, &str)]) -> Vec<(String, String)> {
    let sandbox = Sandbox::with(files).checked();
    let all = sandbox.workspace.faults(sandbox.workspace.file(&sandbox.path).unwrap());
    all.iter().map(|fault| (show(&fault.place), fault.message.clone())).collect()
}

fn places(text: &str) -> Vec<String> {
    faults(&[("scene.pov", text)]).into_iter().map(|(place, _)| place).collect()
}

#[test]
fn several_faults_are_found_at_once() {
    let text = "sphere { 0, 1 pigmnt { } }\r\n/* é😀 */ box { 0, Nowhere }\r\n#declare A = 1 / 0;\r\nsphere { 0, 1 }";
    assert_eq!(places(text), ["scene.pov:1:15 pigmnt", "scene.pov:2:20 Nowhere", "scene.pov:3:16 /"]);
    assert!(faults(&[("scene.pov", text)])[0].1.contains("help: did you mean `pigment`?"));
}

#[test]
fn what_follows_from_a_fault_is_not_told() {
    assert_eq!(places("#declare A = Nowhere;\n#declare B = A;\nsphere { 0, B }\nbox { 0, Other }").len(), 2);
    assert_eq!(places("#include \"missing.inc\"\nsphere { 0, Radius }"), ["scene.pov:1:10 \"missing.inc\""]);
    assert_eq!(places("#for (I, 1, 9) sphere { 0, Nowhere } #end\nbox { 0, Other }").len(), 2);
    assert_eq!(places("#macro M(A) sphere { 0, A } #end\nM(\"a\")\nM(1)\nbox { 0, Other }").len(), 2);
}

#[test]
fn a_misspelt_block_is_found_in_a_macro_that_is_never_called() {
    let text = "#macro M() sphere { 0, 1 pigmnt { } } cel { fx tapr { } fx taper { } } #end";
    assert_eq!(places(text), ["scene.pov:1:26 pigmnt", "scene.pov:1:48 tapr"]);
}

#[test]
fn every_shot_is_checked() {
    let text = "#shot (\"a\", 1) sphere { 0, One } #end\n#shot (\"b\", 1) sphere { 0, Two } #end";
    assert_eq!(places(text), ["scene.pov:1:28 One", "scene.pov:2:28 Two"]);
}

#[test]
fn a_fault_in_another_file_is_shown_at_the_line_that_leads_there() {
    let found = faults(&[
        ("scene.pov", "#include \"parts.inc\"\nM()"),
        ("parts.inc", "\n#macro M() sphere { 0, Nowhere } #end"),
    ]);
    assert_eq!((found.len(), &*found[0].0), (1, "scene.pov:2:1 M"));
    assert!(found[0].1.starts_with("parts.inc:2: "), "{found:?}");
}

#[test]
fn an_include_file_is_checked_within_its_scene_or_else_leniently() {
    let parts = ("parts.inc", "sphere { 0, Size }\nsphere { 0, Sise }\nbox { 0, 1 phong 1 }");
    let places = |files: &[_]| Vec::from_iter(faults(files).into_iter().map(|(place, _)| place));
    let scene = ("scene.pov", "#declare Size = 1; #include \"parts.inc\"");
    assert_eq!(places(&[parts, scene]), ["parts.inc:2:13 Sise", "parts.inc:3:12 phong"]);
    assert_eq!(places(&[parts]), ["parts.inc:3:12 phong"]);
}

#[test]
fn a_scene_writes_nothing_but_reads_back_its_own_files() {
    let text =
        "#fopen F \"made.inc\" write #write (F, \"#declare A = 1;\") #fclose F #include \"made.inc\" sphere { 0, A }
        #fopen G \"kept.txt\" write #write (G, \"lost\") #fclose G";
    let sandbox = Sandbox::with(&[("scene.pov", text), ("kept.txt", "kept")]).checked();
    assert!(sandbox.workspace.faults(sandbox.workspace.file(&sandbox.path).unwrap()).is_empty());
    assert_eq!(sandbox.folder.path().read_dir().unwrap().count(), 2);
    assert_eq!(std::fs::read_to_string(sandbox.folder.path().join("kept.txt")).unwrap(), "kept");
}
