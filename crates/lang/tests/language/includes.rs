//! The embedded include files.

use crate::Job;
use kinora_lang::Setup;
use std::path::Path;

const OURS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/includes");

fn printed_with(folder: &str, text: &str) -> String {
    Job::of_text(text, Setup { library_paths: vec![folder.into()], ..Setup::default() }).at(0.0).text().to_owned()
}

#[test]
fn they_give_the_values_that_povrays_do() {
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
fn they_restore_the_version_and_leave_common_names_to_the_scene() {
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
    let installed = "/usr/share/povray-3.7/include";
    assert!(Path::new(installed).is_dir());
    let mut text = include_str!("include_values.pov").to_owned();
    for source in [include_str!("../../includes/colors.inc"), include_str!("../../includes/consts.inc")] {
        let names = source.lines().filter_map(|line| line.strip_prefix("#declare ")?.split(' ').next());
        text.extend(names.map(|name| format!("Show(\"{name}\", {name})\n")));
    }
    let [ours, theirs] = [OURS, installed].map(|folder| printed_with(folder, &text).replace("-0.00000", "0.00000"));
    assert!(ours.len() > 10_000);
    assert_eq!(ours, theirs);
}
