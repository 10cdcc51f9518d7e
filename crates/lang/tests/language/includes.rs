//! The embedded include files, and the stand-ins for the rest.

use crate::{Folder, Job, Outcome, assert_says};
use kinora_lang::Setup;
use std::path::Path;

const OURS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/includes");

/// Returns the folder of POV-Ray's own files. Without it, the built-in files would be compared with themselves.
fn installed() -> &'static str {
    let folder = "/usr/share/povray-3.7/include";
    assert!(Path::new(folder).is_dir(), "{folder} is missing");
    folder
}

fn printed_with(folder: &str, text: &str) -> String {
    Job::of_text(text, Setup { library_paths: vec![folder.into()], ..Setup::default() }).at(0.0).text().to_owned()
}

#[test]
fn the_built_in_files_give_the_values_that_povrays_do() {
    let cases = [
        ("colors", "SkyBlue", "0.196 0.600 0.800"),
        ("colors", "CHSV2RGB(<200, 0.5, 0.8>)", "0.400 0.667 0.800"),
        ("colors", "CRGB2HSL(<0.9, 0.2, 0.4>)", "-17.143 0.778 0.550"),
        ("consts", "xz * Water_Ior", "1.330 0.000 1.330"),
        ("functions", "<f_sphere(3, 4, 0, 1), f_sine_wave(0.1, 3, 1), f_mandel(0.3, 0.6, 0)>", "4.000 0.927 0.520"),
        ("math", "<clamp(-0.3, 1, 3), VRotationD(x, y, -z), Interpolate(0.3, 0, 1, 2, 10, 0)>", "1.700 -90.000 3.649"),
        ("rand", "<rand(RdmA), rand(RdmB), rand(RdmC)>", "0.288 0.689 0.203"),
        ("strings", "<strlen(VStr(x)), val(Str(2.5)), Parse_String(\"1 + 2\")>", "28.000 2.500 3.000"),
        ("transforms", "vtransform(<1, 10, 100>, Point_At_Trans(<1, 2, 3>))", "99.035 -8.648 -14.774"),
    ];
    for (file, expression, expected) in cases {
        let text = format!("#include \"{file}.inc\"\n#debug vstr(3, {expression}, \" \", 0, 3)");
        assert_eq!(printed_with(OURS, &text), expected, "{expression}");
    }
}

#[test]
fn the_built_in_files_restore_the_version_and_leave_common_names_to_the_scene() {
    let text = r#"#version 3.1;
        #macro Point(A) A #end
        #declare Step = function(x) { x }
        #declare Axis = 5;
        #include "transforms.inc"
        #include "transforms.inc"
        #declare Turned = vtransform(x, Reorient_Trans(x, y));
        #declare Slope = fn_Gradient(function { 3 * x })
        #debug vstr(5, <version, Turned.y, Slope(0, 0, 0), Point(Axis), Step(2)>, " ", 0, 1)"#;
    assert_eq!(printed_with(OURS, text), "3.1 1.0 3.0 5.0 2.0");
}

#[test]
#[ignore = "needs povray"]
fn every_name_and_macro_agrees_with_the_installed_files() {
    let mut text = include_str!("include_values.pov").to_owned();
    for source in [include_str!("../../includes/colors.inc"), include_str!("../../includes/consts.inc")] {
        let names = source.lines().filter_map(|line| line.strip_prefix("#declare ")?.split(' ').next());
        text.extend(names.map(|name| format!("Show(\"{name}\", {name})\n")));
    }
    let [ours, theirs] = [OURS, installed()].map(|folder| printed_with(folder, &text).replace("-0.00000", "0.00000"));
    assert!(ours.len() > 10_000);
    assert_eq!(ours, theirs);
}

/// Evaluates text on a machine without POV-Ray.
fn without_povray(text: &str) -> Outcome {
    Job::of_text(text, Setup { standard_folders: Vec::new(), ..Setup::default() }).at(0.0)
}

#[test]
fn every_standard_include_can_be_included_twice_without_povray() {
    for file in kinora_lang::standard_files().iter().filter(|file| file.name.ends_with(".inc")) {
        let outcome =
            without_povray(&format!("#include \"colors.inc\"\n#include \"{0}\"\n#include \"{0}\"", file.name));
        assert_eq!((outcome.text(), &outcome.warnings), ("", &Vec::new()), "{}", file.name);
    }
}

#[test]
fn a_use_of_what_is_not_installed_stops_the_scene_and_names_the_command() {
    let start = "#version 3.7; #declare Rust = pigment { rgb 1 } #macro Twice(A) (2 * A) #end\n\
        #include \"textures.inc\" #include \"glass.inc\" #include \"stones.inc\" #include \"metals.inc\"\n";
    for (text, words) in [
        ("sphere { 0, 1 texture { T_Stone25 } }", "`T_Stone25` comes from POV-Ray's `stones2.inc`"),
        ("sphere { 0, 1 pigment { Rust } }", "textures.inc"),
        ("sphere { 0, 1 pigment { rgb 1 } finish { Metal ambient 0 } }", "textures.inc"),
        ("sphere { 0, 1 pigment { color Col_Ruby } }", "glass.inc"),
        ("sphere { 0, 1 pigment { bozo color_map { Jade_Map } } }", "textures.inc"),
        ("sphere { 0, 1 interior { I_Glass_Exp(2) } }", "glass.inc"),
        ("#declare A = T_Gold_1A", "golds.inc"),
        ("#declare A = 2 * Col_Ruby;", "glass.inc"),
        ("#declare A = array[1] { T_Glass3 }", "glass_old.inc"),
        ("#declare A = Twice(Col_Ruby);", "glass.inc"),
        ("#declare A = function { M * x }", "golds.inc"),
        ("#include \"ior.inc\" #declare A = iorUnheardOf;", "ior.inc"),
        ("#include \"shapes3.inc\" object { Round_Conic_Prism(1, 1, 1, 1, 0.1, 0) }", "shapes3.inc"),
        ("#declare A = color_map { #include \"teak.map\" }", "teak.map"),
        ("height_field { png \"plasma3\" }", "plasma3"),
        ("text { ttf \"povlogo.ttf\" \"P\" 1, 0 }", "povlogo.ttf"),
    ] {
        let outcome = without_povray(&format!("{start}{text}"));
        assert_says(outcome.error(), 3, words);
        assert_says(outcome.error(), 3, "kinora includes install");
        assert!(outcome.error().needs_standard_includes());
    }
    assert!(!without_povray(&format!("{start}spher {{ 0, 1 }}")).error().needs_standard_includes());
}

#[test]
fn the_kind_of_a_diagnostic_does_not_depend_on_its_wording() {
    let outcome = without_povray("#include \"stars.inc\"\n#debug str(Starfield1, 0, 0)");
    assert_eq!(outcome.error().kind, kinora_lang::DiagnosticKind::NotInstalled);
    let mut reworded = kinora_lang::Diagnostic::clone(outcome.error());
    reworded.help.clear();
    assert!(reworded.needs_standard_includes());
}

#[test]
fn a_stand_in_acts_as_the_original_until_a_name_is_used() {
    let text = r#"#version 3.1;
        #macro Tiles_Ptrn() 1 #end
        #include "textures.inc"
        #include "Glass"
        #include "golds.inc"
        #declare Jade = 2;
        #include "textures.inc"
        #macro Own(Cork) #local Rust = Cork; Rust #end
        #declare Double = function(M) { M * 2 }
        #declare Sheen = finish { Shiny }
        #debug vstr(5, <version, Jade, Own(3), Double(2), Water_Ior>, " ", 0, 2)
        #debug vstr(4, <defined(Peel), defined(T_Wood1), file_exists("woods.inc"), file_exists("teak.map")>, "", 2, 0)"#;
    assert_eq!(without_povray(text).text(), "3.10 2.00 3.00 4.00 1.33 1 0 1 1");
}

#[test]
fn files_that_are_installed_meanwhile_replace_the_stand_ins() {
    let folder = Folder::new();
    folder.write("scene.pov", "#include \"stars.inc\"\n#debug str(Starfield1, 0, 0)");
    let mut job = folder.job(Setup { standard_folders: vec![folder.path("data")], reuse: true, ..Setup::default() });
    assert!(job.at(0.0).error().needs_standard_includes());
    folder.write("data/stars.inc", "#declare Starfield1 = 7;");
    assert_eq!(job.at(0.0).text(), "7");
}

#[test]
fn the_macros_for_shapes_arrays_and_the_sun_give_povrays_values() {
    let cases = [
        ("sunpos", "", "SunPos(1987, 1, 3, 7, 30, 15, -33.2, 18.4) / 1e9", "0.836 0.537 -0.113"),
        (
            "arrays",
            "#declare A = array[3] { 2, 3, 1 } Sort_Array(A) Reverse_Array(A)",
            "<A[0], A[1], A[2]>",
            "3.000 2.000 1.000",
        ),
        ("shapes3", "#declare A = Column_N(5, 0.6, 1)", "min_extent(A)", "-1.191 0.000 -0.941"),
        ("shapes", "#declare A = Round_Box(-1, 1, 0.5, true)", "trace(A, 2, -1)", "0.789 0.789 0.789"),
        (
            "screen",
            "#declare A = Screen_Object(box { 0, 0.2 }, <0, 1>, 0.1, true, 1)",
            "min_extent(A)",
            "-0.567 0.200 0.900",
        ),
    ];
    for (file, before, expression, expected) in cases {
        let text = format!("#include \"{file}.inc\"\n{before}\n#debug vstr(3, {expression}, \" \", 0, 3)");
        assert_eq!(without_povray(&text).text().replace("-0.000", "0.000"), expected, "{file}");
    }
}

#[test]
#[ignore = "needs povray"]
fn rays_meet_every_shape_where_they_meet_the_installed_files() {
    let mut text = include_str!("include_shapes.pov").to_owned();
    let sources = [
        include_str!("../../includes/shapes_old.inc"),
        include_str!("../../includes/shapes2.inc"),
        include_str!("../../includes/shapesq.inc"),
    ];
    let names = sources.iter().flat_map(|source| source.lines()).filter(|line| line.contains('{'));
    let names = names.filter_map(|line| line.strip_prefix("#declare ")?.split(' ').next());
    text.extend(names.map(|name| format!("#debug \"|{name} \" Probe({name})\n")));
    let [ours, theirs] = [OURS, installed()].map(|folder| printed_with(folder, &text));
    assert!(ours.split('|').count() > 90);
    assert_eq!(ours.split('|').count(), theirs.split('|').count());
    // The numbers are taken from the end, since some of POV-Ray's macros first report their progress.
    let numbers = |line: &str| Vec::from_iter(line.rsplit(' ').filter_map(|word| word.parse::<f64>().ok()));
    let is_near = |(one, other): (f64, f64)| (one - other).abs() < 2e-3 * one.abs().max(1.0);
    let pairs = ours.split('|').zip(theirs.split('|'));
    let agree = |one: Vec<f64>, other: Vec<f64>| one.len() <= other.len() && one.into_iter().zip(other).all(is_near);
    let differing = pairs.filter(|(one, other)| !agree(numbers(one), numbers(other)));
    assert_eq!(Vec::from_iter(differing.filter_map(|(one, _)| one.split(' ').next())), Vec::<&str>::new());
}

#[test]
#[ignore = "needs povray"]
fn the_radiosity_settings_are_those_of_the_installed_file() {
    for quality in 0..=10 {
        let text =
            format!("#include \"rad_def.inc\"\nglobal_settings {{ radiosity {{ Rad_Settings({quality}, on, off) }} }}");
        let [ours, theirs] = [without_povray(&text), crate::evaluate(&text)];
        assert!(theirs.frame().files_read.iter().any(|file| file.name == "rad_def.inc" && file.path.is_some()));
        let settings = |outcome: &Outcome| format!("{:?}", outcome.frame().scene.settings.radiosity);
        assert_eq!(settings(&ours), settings(&theirs));
    }
}
