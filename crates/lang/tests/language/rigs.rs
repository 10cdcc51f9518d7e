//! Rigs, poses, walks and skins, as scenes write them.

use crate::{Folder, assert_says, evaluate, run};

const LEG: &str = r#"#declare Leg = rig {
  joint "hip"  { <0,1,0> }
  joint "knee" { <0.6,1.4,0> parent "hip" hinge z, -120, 120 }
  joint "foot" { <1.4,0,0> parent "knee" }
}
"#;

#[test]
fn poses_are_asked_about_and_followed() {
    let cases = [
        (r#"V(joint_position(rig { Leg reach "foot", <1.1, 0.2, 0.3> }, "foot"), 3)"#, "<1.10,0.20,0.30>"),
        (r#"#declare P = rig { Leg turn "knee", 200 } S(joint_angle(P, "knee"))"#, "120.0000"),
        (r#"V(joint_position(inbetween { Leg, rig { Leg turn "knee", 120 }, 0.75 }, "foot"), 2)"#, "<2.00,2.20>"),
        (r#"V(joint_direction(rig { Leg aim "knee", <3, 4, 0> from "hip" }, "knee"), 2)"#, "<0.60,0.80>"),
        (
            r#"V(joint_position(rig { Leg translate <0, 1, 1> pin "foot" translate -y / 4 }, "foot"), 3)"#,
            "<1.40,1.00,1.00>",
        ),
        (
            r#"#declare P = rig { Leg turn "knee", 90 scale 2 }
               #declare O = sphere { <1.4, 0, 0>, 1 follow P, "knee" } V(min_extent(O) + max_extent(O), 2)
               #declare F = function { transform { follow P, "knee" } } V(F(1.4, 0, 0), 2)"#,
            "<8.00,8.80> <4.00,4.40>",
        ),
        (
            r#"#declare P = rig { Leg turn "knee", 90 }
               #declare M = skin { mesh { triangle { y, <1.4, 0, 0>, <0, 1, 0.1> } }, P bones { "hip", "knee" } }
               #declare N = bspline { order 2, 2 size 2, 2 points { y, y + z, <1.2, 0.35, 0>, <1.2, 0.35, 1> } }
               V(max_extent(M), 2) V(surface_point(skin { N, P }, 0, 1), 2)"#,
            "<2.00,2.20> <1.65,2.00>",
        ),
    ];
    for (snippet, expected) in cases {
        assert_eq!(run(&format!("{LEG}{snippet}")).text(), expected, "{snippet}");
    }
}

#[test]
fn a_scene_keeps_its_own_names() {
    let text = r#"#declare parent = 1; #declare joint = 2; #macro follow() scale 3 #end
        #declare R = rig { joint "b" { y * joint parent "a" } joint "a" { parent } } V(joint_position(R, "b"), 2)
        #declare rig = 5; #declare skin = sphere { 0, rig follow() } V(max_extent(skin), 2)"#;
    assert_eq!(run(text).text(), "<0.00,2.00> <15.00,15.00>");
}

#[test]
fn feet_stand_on_the_ground_object_even_above_the_path() {
    let text = r#"#declare Biped = rig { joint "pelvis" { y }
          #for (Side, -1, 1, 2) #declare N = str(Side, 0, 0);
            joint concat("hip", N) { <Side / 9, 1, 0> parent "pelvis" }
            joint concat("knee", N) { <Side / 9, 0.5, 0> parent concat("hip", N) hinge x, 0, 150 }
            joint concat("foot", N) { <Side / 9, 0, 0> parent concat("knee", N) }
          #end }
        #for (Step, 1, 2)
          #declare P = rig { Biped walk { feet { "foot-1", "foot1" } path { <0, 0, 0>, 9 * z } stride 1 duty 0.6
            ground plane { <0, 1, -0.2>, 0 translate 3 * y } distance 2 + Step / 5 } }
          V(joint_position(P, "foot-1"), 3)
        #end"#;
    let outcome = run(text);
    assert_eq!((outcome.text(), outcome.warnings.len()), ("<-0.11,3.46,2.30> <-0.11,3.46,2.30>", 0));
}

#[test]
fn captures_are_read_from_files() {
    let folder = Folder::new();
    let capture =
        "\u{feff}HIERARCHY ROOT a\n{ OFFSET 0 0 0 CHANNELS 1 Xposition }\nMOTION Frames: 2 Frame Time: 1\n1\n5\n";
    let scene = r#"S(joint_position(rig { "a.bvh" time 2.25 loop }, "a").x)"#;
    assert_eq!(folder.write("a.bvh", capture).run(scene).text(), "2.0000");
}

#[test]
fn mistakes_are_errors_at_their_line() {
    let cases = [
        (LEG.replace("parent \"knee\"", "parent \"kne\""), 4, "no joint \"kne\""),
        (LEG.replace("<0,1,0>", "<0,1,0> parent \"foot\""), 2, "its own ancestor"),
        (LEG.replace("-120, 120", "120, -120"), 3, "crossed limits"),
        (LEG.replace("hinge", "hinged"), 3, "found `hinged`"),
        (format!("{LEG}#declare P = rig {{ Leg reach \"toe\", x }}"), 6, "no joint \"toe\""),
        (format!("{LEG}#declare P = rig {{ Leg reach \"knee\", x from \"foot\" }}"), 6, "is not above"),
        (format!("{LEG}#declare P = rig {{ Leg scale <1, 2, 1> }}"), 6, "not stretched"),
        (format!("{LEG}skin {{ sphere {{ 0, 1 }}, Leg }}"), 6, "only a mesh"),
    ];
    cases.iter().for_each(|(text, line, words)| assert_says(evaluate(text).error(), *line, words));
}

#[test]
fn a_relative_goal_goes_with_the_body_and_moves_its_limb_as_far_as_its_weight() {
    let ask = |options: &str, joint: &str| {
        let goal = format!(r#"reach "right hand", <0.5, 1.5, 0.1> from "right shoulder" relative {options}"#);
        let pose = format!("rig {{ Biped_Rig rotate 90*y translate 3*x {goal} }}");
        run(&format!("#include \"characters.inc\"\nV(joint_position({pose}, \"{joint}\"), 3)")).text().to_owned()
    };
    assert_eq!(ask("", "right hand"), "<3.10,1.50,-0.50>");
    assert_eq!(ask("weight 1", "right shoulder"), "<3.00,1.24,-0.27>");
    assert_eq!(ask("weight 0", "right hand"), "<3.03,0.72,-0.33>");
    assert!(![ask("", "right hand"), ask("weight 0", "right hand")].contains(&ask("weight 0.5", "right hand")));
}

#[test]
fn each_character_walks_without_sliding_and_halts_with_its_feet_at_home() {
    for (name, foot, stride) in
        [("Biped", "left foot", 0.9), ("Quadruped", "hind left foot", 0.5), ("Insect", "hind left foot", 0.4)]
    {
        let scene = format!(
            r#"#include "characters.inc"
            #for (Step, 0, 40)
              #declare P = rig {{ {name}_Rig walk {{ {name}_Limbs() halt stride {stride} path {{ z, 4*z }} progress Step/40 }} }}
              #declare Off = joint_position(P, "{foot}") - joint_position({name}_Rig, "{foot}");
              #if (mod(Step, 40) = 0) V(Off + 1, 3) #end
            #end
            object {{ {name}_Body(P) }}"#
        );
        assert_eq!(run(&scene).text(), "<1.00,1.00,2.00> <1.00,1.00,5.00>", "{name}");
    }
}

#[test]
fn an_arm_swings_against_the_leg_on_its_side() {
    let scene = r#"#include "characters.inc"
        #macro Ahead(P, Joint, Middle) (joint_position(P, Joint).z - joint_position(P, Middle).z) #end
        #for (Step, 0, 1)
          #declare P = rig { Biped_Rig walk { Biped_Limbs() stride 0.9 path { 0, 4*z } distance 0.45*Step } }
          V(<(Ahead(P, "left foot", "right foot") > 0), (Ahead(P, "left hand", "right hand") > 0)>, 2)
        #end"#;
    let text = run(scene).text().to_owned();
    assert!(["<1.00,0.00> <0.00,1.00>", "<0.00,1.00> <1.00,0.00>"].contains(&&*text), "{text}");
}
