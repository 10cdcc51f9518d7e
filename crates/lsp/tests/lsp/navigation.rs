//! Definitions, references and renaming.

use crate::sandbox::{Sandbox, show};
use kinora_syntax::{Edit, apply};

fn definition(files: &[(&str, &str)]) -> Option<String> {
    let mut sandbox = Sandbox::with(files);
    sandbox.project().definition(sandbox.offset).as_ref().map(show)
}

/// Returns the new text of each file.
fn rename(files: &[(&str, &str)], new: &str) -> Result<Vec<String>, String> {
    let mut sandbox = Sandbox::with(files);
    let project = sandbox.project();
    let places = sandbox.workspace.rename(&project, sandbox.offset, new)?;
    let renamed = files.iter().map(|(name, text)| {
        let own = places.iter().filter(|place| place.file.path.ends_with(name));
        apply(&text.replace('$', ""), own.map(|place| Edit::replace(place.bytes.clone(), new)).collect())
    });
    Ok(renamed.collect())
}

#[test]
fn a_name_leads_to_the_definition_in_force() {
    let parts = ("parts.inc", "\u{feff}/* 😀 */ #declare A = 1;\r\n#include \"parts.inc\"");
    let find = |text| definition(&[("scene.pov", text), parts]);
    assert_eq!(find("#include \"parts\"\n#declare B = A$;").unwrap(), "parts.inc:1:19 A");
    assert_eq!(find("#include \"par$ts.inc\"").unwrap(), "parts.inc:1:1 ");
    assert_eq!(find("#include \"parts.inc\"\n#declare A = $A + 1;").unwrap(), "parts.inc:1:19 A");
    assert_eq!(find("#declare A = 1;\n#macro M(A) $A #end").unwrap(), "scene.pov:2:10 A");
    assert_eq!(find("#declare A = 1;\n#macro M() #local A = $A; #end").unwrap(), "scene.pov:1:10 A");
    assert_eq!(find("#macro M() $A #end\n#declare A = 1;").unwrap(), "scene.pov:2:10 A");
    assert!(find("#include \"colors.inc\"\nbackground { $Red }").unwrap().starts_with("colors.inc:"));
    assert_eq!(find("#macro M(A) #end #declare B = $A;"), None);
}

#[test]
fn a_rename_reaches_every_scene_that_shares_the_file() {
    let files = [
        ("one.pov", "#include \"lib/parts.inc\" sphere { 0, Si$ze } // Size\n#macro M(Size) Size #end"),
        ("lib/parts.inc", "#declare Size = 1; #declare D = dictionary { .Size: global.Size };"),
        ("films/two.pov", "#include \"../lib/parts.inc\" #include \"more.inc\" #debug \"Size\""),
        ("films/more.inc", "#ifdef (Size) #undef Size #end"),
        ("apart.pov", "#declare Size = 2;"),
    ];
    let expected = [
        "#include \"lib/parts.inc\" sphere { 0, Girth } // Size\n#macro M(Size) Size #end",
        "#declare Girth = 1; #declare D = dictionary { .Size: global.Girth };",
        files[2].1,
        "#ifdef (Girth) #undef Girth #end",
        files[4].1,
    ];
    assert_eq!(rename(&files, "Girth").unwrap(), expected);
    let mut sandbox = Sandbox::with(&files);
    let project = sandbox.project();
    let references = sandbox.workspace.references(&project, sandbox.offset);
    assert_eq!(Vec::from_iter(references.iter().map(|it| it.is_definition)), [false, true, false, false, false]);
}

#[test]
fn a_rename_keeps_to_its_scope_and_leaves_words_alone() {
    let renamed = |text| rename(&[("scene.pov", text)], "N").unwrap().remove(0);
    assert_eq!(
        renamed("#declare A = 1; #macro M() #local $A = A + 1; #declare A = A; #end A"),
        "#declare A = 1; #macro M() #local N = A + 1; #declare N = N; #end A"
    );
    assert_eq!(
        renamed("#declare $leading = 1; cel { text \"a\" leading leading }"),
        "#declare N = 1; cel { text \"a\" leading N }"
    );
    assert_eq!(
        renamed("#declare $axis = 1; cel { fx taper { axis axis } }"),
        "#declare N = 1; cel { fx taper { axis N } }"
    );
}

#[test]
fn a_rename_that_would_change_the_scene_is_refused() {
    let refusal = |text, new| rename(&[("scene.pov", text)], new).unwrap_err();
    assert_eq!(refusal("#declare $A = 1;", "sphere"), "`sphere` is a reserved word.");
    assert!(refusal("#declare $A = 1;", "under").contains("one of kinora's words"));
    assert_eq!(refusal("#declare $A = 1;", "a b"), "`a b` is no name: use letters, digits and `_`.");
    assert_eq!(refusal("#declare $A = 1; #declare B = 2;", "B"), "`B` is already used in scene.pov.");
    assert_eq!(refusal("#declare $A = 1; #macro M(B) A #end", "B"), "`B` is already used in scene.pov.");
    assert_eq!(refusal("#declare B = 1; #macro M($A) A + B #end", "B"), "`B` is already used in scene.pov.");
    assert_eq!(refusal("#include \"colors.inc\" #declare $A = 1;", "Red"), "`Red` is already used in colors.inc.");
    assert!(refusal("#include \"colors.inc\" #declare $Red = 1;", "B").contains("standard include file"));
    assert!(refusal("#macro Inner() A #end #macro Outer($A) Inner() #end", "B").contains("takes `A` from its caller"));
    assert_eq!(refusal("sph$ere { 0, 1 }", "B"), "Only a declared name can be renamed.");
}
