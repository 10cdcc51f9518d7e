//! What is offered at a cursor.

use crate::sandbox::Sandbox;

fn labels_of(mut sandbox: Sandbox) -> Vec<String> {
    sandbox.project().completions(sandbox.offset).items.into_iter().map(|item| item.label).collect()
}

#[test]
fn the_place_decides_what_is_offered() {
    const NAMES: &str = "#declare Size = 2; #declare Shiny = finish { phong 1 } #declare Ball = sphere { 0, 1 }
        #declare Rose = rgb <1, 0.5, 0.5>; #declare Title = \"a\"; #macro Post(Height) #local Top = 1; #end\n";
    // Each case has the text, what is offered, and what is not.
    let cases = [
        ("$", "sphere camera cel Ball Post", "phong pigment Size Shiny Top Height"),
        ("sphere { 0, 1 $ }", "pigment translate hollow Post", "phong camera Size"),
        ("sphere { 0, $ }", "Size clock sin Post", "pigment Shiny Ball Title"),
        ("sphere { 0, 1 finish { $", "phong Shiny", "pigment Ball"),
        ("sphere { 0, 1 finish { phong $ } }", "Size", "Shiny specular"),
        ("sphere { <1, $", "Size", "pigment Ball"),
        ("blob { sphere { 0, 1, $ } }", "strength", "hollow"),
        ("sphere { 0, 1 pigment { $ } }", "Rose rgb checker image_map", "Shiny phong"),
        ("sphere { 0, 1 pigment { bozo color_map { [0 Rose] [1 $] } } }", "Rose rgb", "checker"),
        ("sphere { 0, 1 pigment { image_map { $", "png jpeg Title", "phong"),
        ("object { $ }", "Ball box", "Size Shiny"),
        ("#declare Other = $", "texture rgb array Size Ball", "phong"),
        ("#declare Other = rgb $", "Size x", "texture Ball"),
        ("#declare Other = concat(\"a\", $", "Title str", "Size sin"),
        ("#declare Other = From (0, 1) $", "To Using To_Using", "phong"),
        ("#declare Other = From (0, 1) To (1, 2) U$", "Using", "Size"),
        ("#declare Other = x.$", "x red gray", "Size"),
        ("#declare Other = function { su$", "sum", ""),
        ("#macro Two(Width) #local Half = 1; sphere { 0, $ } #end", "Width Half Size", "Top Height"),
        ("#ifdef ($", "Ball Size", "sphere"),
        ("#$", "declare include shot", "sphere Size"),
        ("#dec$", "declare", "include"),
        ("#shot (\"a\", 2, $) #end", "dissolve wipe", "sphere"),
        ("cel { text \"a\" $ }", "size align fx", "phong"),
        ("cel { text \"a\" align $ }", "left centre", "fx Size"),
        ("#declare Points = data { \"a.npy\" } spheres { $", "data Points", "Size Ball"),
        ("cel { fx $ }", "taper pan", "camera Size Post"),
        ("cel { fx taper { $ } }", "axis Size", "pigment"),
        ("#declare Other = From (0, 1) To_Using (1, 2, \"$\");", "smooth out-bounce", "Size"),
        ("#declare Other = ease(\"out-b$", "out-bounce out-back", "smooth"),
        ("#include \"colors.inc\"\nbackground { Midn$", "MidnightBlue", "Rose"),
    ];
    let mut faults = Vec::new();
    for (text, offered, withheld) in cases {
        let labels = labels_of(Sandbox::on(&format!("{NAMES}{text}")));
        for (words, is_offered) in [(offered, true), (withheld, false)] {
            let wrong = words.split_whitespace().filter(|word| labels.contains(&word.to_string()) != is_offered);
            faults.extend(wrong.map(|word| format!("{text}: {word}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn nothing_is_offered_in_comments_numbers_plain_strings_or_new_names() {
    for text in [
        "// sph$",
        "/* sph$ */",
        "/* sph$",
        "sphere { 0, 1.$",
        "sphere { <1, 2$, 3>",
        "#debug \"s$\"",
        "#declare s$",
        "#macro M(a$",
    ] {
        assert_eq!(labels_of(Sandbox::on(text)), [""; 0], "{text}");
    }
}

#[test]
fn the_best_match_comes_first_with_its_snippet() {
    let first = |text| {
        let mut sandbox = Sandbox::on(text);
        let item = sandbox.project().completions(sandbox.offset).items.remove(0);
        (item.snippet.unwrap_or(item.label), item.meaning)
    };
    assert_eq!(first("sph$"), ("sphere { ${1:centre}, ${2:radius} $0 }".into(), "A ball.".into()));
    assert_eq!(first("sph$ { 0, 1 }").0, "sphere");
    assert_eq!(
        first("// A post.\n#macro Post(At, optional Height) #end Po$"),
        ("Post(${1:At}, ${2:Height})".into(), "A post.".into())
    );
}

#[test]
fn file_names_are_of_the_kind_that_the_place_takes() {
    let labels = |text| {
        let others = ["parts.inc", "wood.png", "beat.wav", "more/legs.inc", ".hidden.inc"].map(|name| (name, ""));
        labels_of(Sandbox::with(&[&[("scene.pov", text)][..], &others].concat()))
    };
    assert_eq!(labels("#include \"$\"")[..3], ["more/", "parts.inc", "arrays.inc"]);
    assert_eq!(labels("#include \"more/$\nsphere { 0, 1 }"), ["legs.inc"]);
    assert_eq!(labels("sound { \"$\" }"), ["beat.wav", "more/"]);
    assert_eq!(labels("box { 0, 1 pigment { image_map { png \"w$"), ["wood.png"]);
}

#[test]
fn a_check_adds_computed_includes_and_the_keys_of_dictionaries() {
    let scene = "#include concat(\"par\", \"ts.inc\")\n#declare A = Se$;";
    let files = [("scene.pov", scene), ("parts.inc", "#declare Settings = dictionary { .Depth: 1, .Angle: 2 };")];
    assert_eq!(labels_of(Sandbox::with(&files).checked())[0], "Settings");
    let scene = scene.replace("Se$", "Settings.$");
    assert_eq!(labels_of(Sandbox::with(&[("scene.pov", &scene), files[1]]).checked()), ["Angle", "Depth"]);
}

#[test]
fn an_include_file_sees_the_names_of_the_scene_that_includes_it() {
    let files = [("lib/parts.inc", "sphere { 0, Si$"), ("scene.pov", "#declare Size = 1; #include \"lib/parts.inc\"")];
    assert_eq!(labels_of(Sandbox::with(&files))[0], "Size");
}
