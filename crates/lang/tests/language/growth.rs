//! The shortcuts that keep long strings, copies of unions and chains of cuts linear change no value.

use crate::{assert_prints, assert_says, evaluate, run};
use kinora_base::{DVec3, Vec3s};
use kinora_scene::{PartTextures, Stage};

/// Declares `A` as 640 characters, of one to three bytes each.
const LONG: &str = r#"#declare A = ""; #for (I, 1, 160) #declare A = concat(A, "aé高", chr(48 + mod(I, 10))); #end "#;

#[test]
fn a_long_string_is_taken_apart_in_any_order() {
    let parts = r#"#debug concat(substr(A, 637, 4), substr(A, 641, 0), substr(A, 31, 4))
        #declare A = concat(A, "ñ!"); #debug concat(substr(A, 640, 3), " ") S(strlen(A))"#;
    let backwards = "#for (I, 640, 1, -1) #debug substr(A, I, 1) #end";
    let reversed: String = (1..=160).rev().map(|number| format!("{}高éa", number % 10)).collect();
    assert_prints(&[(&format!("{LONG}{parts}"), "aé高0高8aé0ñ! 642.0000"), (&format!("{LONG}{backwards}"), &reversed)]);
    assert_says(run(&format!("{LONG}#debug substr(A, 640, 2)")).error(), 4, "a string of 640");
    assert_says(run("#debug substr(str(1, 300, 0), 300, 2)").error(), 4, "a string of 300");
}

#[test]
fn appending_to_a_long_string_changes_no_other() {
    for (snippet, lengths) in [
        (r#"#declare B = A; #declare A = concat(A, "!");"#, "641.0000 640.0000"),
        (r#"#declare B = concat(A, "!");"#, "640.0000 641.0000"),
        (r#"#declare B = ""; #declare A = concat(A, A, B, A);"#, "1920.0000 0.0000"),
        (r#"#macro M() #declare B = A; #declare A = ""; "!" #end #declare A = concat(A, M());"#, "641.0000 640.0000"),
        (r#"#macro M(P) #declare P = concat(P, "!"); #end #declare B = A; M(B)"#, "640.0000 641.0000"),
        (r#"#declare L = array[1] { A } #declare L[0] = concat(L[0], "!"); #declare B = L[0];"#, "640.0000 641.0000"),
    ] {
        assert_prints(&[(&format!("{LONG}{snippet} S(strlen(A)) S(strlen(B))"), lengths)]);
    }
}

#[test]
fn moved_copies_of_a_large_union_answer_as_if_built_whole() {
    let answers = |kind: &str, modifiers: &str, asked: &str| {
        let scene = format!(
            r#"#declare Heap = {kind} {{
              #for (I, 0, 124) box {{ 0, 1 translate <mod(I, 5), div(I, 25), mod(div(I, 5), 5)>*<1, 2, 1> }} #end
              torus {{ 3, 0.7 }} plane {{ y, -1 }} disc {{ -2*x, x, 1 }} sphere {{ 0, 9 inverse }} light_source {{ 0, 1 }}
            }}
            #declare N = x;
            #for (I, 0, 39)
              #declare Copy = object {{ Heap scale 0.1 rotate 45*I*y translate 0.1*mod(I, 3) {modifiers} }}
              #declare Whole = union {{ object {{ Copy }} }}
              #for (J, 0, 29)
                #declare P = 0.1*<mod(J, 7) - 2, mod(I + J, 11) - 2, mod(I, 5)>;
                #debug concat(str(inside({asked}, P), 0, 0), "=", vstr(3, trace({asked}, P, <mod(J, 2), -1, 0>, N), ",", 0, 17))
                #debug concat("/", vstr(3, N, ",", 0, 17), " ")
              #end
            #end"#
        );
        run(&scene).text().to_owned()
    };
    for (kind, modifiers) in
        [("union", ""), ("merge", ""), ("union", "inverse"), ("union", "clipped_by { box { 0, 1 } }")]
    {
        let copies = answers(kind, modifiers, "Copy");
        assert!(copies.contains(" 0=") && copies.contains(" 1=") || modifiers == "inverse");
        assert!(copies == answers(kind, modifiers, "Whole"), "{kind} {modifiers}");
    }
}

/// Returns, for each cutaway of a block that is cut 50 times, how many textures each of three points has.
fn cutaways(each: &str, last: &str) -> Vec<[usize; 3]> {
    let outcome = evaluate(&format!(
        "#declare O = union {{ box {{ 0, 2 pigment {{ rgb x }} }} box {{ 1, 60 pigment {{ rgb y }} }} }}
        #for (I, 1, 49) #declare O = difference {{ object {{ O }} sphere {{ 5 + I, 0.4 }} {each} }} #end
        difference {{ object {{ O {last} }} sphere {{ 0, 0.4 }} cutaway_textures }}"
    ));
    let points = Vec3s::from_fn(3, |point| DVec3::splat([0.5, 1.5, 30.0][point]));
    let counts = |parts: &PartTextures| {
        let PartTextures::Cutaway(cutaway) = parts else { panic!("not a cutaway") };
        let pieces = cutaway.pieces_containing(&points);
        [0, 1, 2].map(|point| pieces.iter().filter(|(holds, _)| holds[point]).count())
    };
    Stage::new(&outcome.frame().scene).parts.iter().map(counts).collect()
}

#[test]
fn a_chain_of_cuts_shares_one_cutaway() {
    assert_eq!(cutaways("cutaway_textures", ""), [[1, 2, 1]]);
    assert_eq!(cutaways("", ""), [[1, 2, 0]], "the last point lies in an earlier hole");
    assert_eq!(cutaways("cutaway_textures", "pigment { rgb z }"), [[1, 2, 0], [1, 2, 1]]);
}
