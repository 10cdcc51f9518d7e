//! Meanings, values and signatures.

use crate::sandbox::Sandbox;

fn hover(text: &str) -> String {
    let mut sandbox = Sandbox::on(text).checked();
    let hover = sandbox.project().hover(sandbox.offset).unwrap();
    [Some(hover.code), Some(hover.text), hover.value].into_iter().flatten().collect::<Vec<_>>().join(" | ")
}

#[test]
fn a_word_has_the_meaning_of_its_place() {
    assert_eq!(hover("sph$ere { 0, 1 }"), "sphere { centre, radius ... } | A ball.");
    assert_eq!(hover("#declare A = vlength$(x);"), "vlength(vector) | A vector's length.");
    assert_eq!(hover("#$while (0) #end"), "#while | Repeats what follows while a condition holds.");
    assert_eq!(hover("cel { $rotate 3 }"), "rotate float | Turns the drawing about the plane's origin, in degrees.");
    assert_eq!(hover("cel { join r$ound }"), "round | Rounds the corners.");
    assert_eq!(hover("#declare A = x.$y;"), "y | The second component.");
    assert_eq!(hover("sphere { $y, 1 }"), "y | The vector <0, 1, 0>, or a function's second parameter.");
    let taper = kinora_cel::effects::find("taper").unwrap();
    assert!(hover("cel { fx t$aper { 1 } }").contains(taper.help));
    assert!(hover("cel { fx taper { ax$is 1 } }").contains(taper.parameters[1].help));
    assert!(hover("#declare opacity = 1; cel { $opacity opacity }").starts_with("opacity float"));
    assert!(hover("#declare opacity = 1; cel { opacity $opacity }").starts_with("#declare opacity"));
}

#[test]
fn every_reserved_word_has_a_meaning() {
    use kinora_syntax::{Directive, Keyword, schema};
    let is_known = |word: &&Keyword| schema::vocabulary().contains_key(word.text()) || Directive::of(**word).is_some();
    assert_eq!(Vec::from_iter(Keyword::ALL.iter().filter(|word| !is_known(word)).map(|word| word.text())), [""; 0]);
}

#[test]
fn a_name_shows_its_definition_and_its_value() {
    assert_eq!(
        hover("#declare A = 1; // Not this.\n// The ball's.\n#declare Radius = A + 0.5;\nsphere { 0, Rad$ius }"),
        "// The ball's.\n#declare Radius = A + 0.5; | A float. Its value: | 1.5"
    );
    assert_eq!(
        hover("#declare $A = 1; // One.\n#declare A = A + 1;"),
        "// One.\n#declare A = 1; | A float. Its last value: | 2"
    );
    assert_eq!(
        hover("#include \"colors.inc\"\nbackground { $Red }"),
        "#declare Red = rgb <1, 0, 0>; | A colour, from colors.inc."
    );
    assert_eq!(hover("#declare A = 1; #macro M(A) $A #end"), "#macro M(A) | A parameter.");
    let shots = "// FRAME_RATE 25\n#shot (\"a\", 1) #declare A = 0 + 1; #end #shot (\"b\", 1) #declare A = 0 + 2; sphere { 0, $A } #end";
    assert_eq!(hover(shots), "#declare A = 0 + 2; | A float. Its last value in frame 26: | 2");
}

#[test]
fn a_signature_marks_the_argument_at_the_cursor() {
    let signature = |text: &str| {
        let mut sandbox =
            Sandbox::on(&format!("#macro Post(At, Height) #end #declare F = function(A, B) {{ A }}\n{text}"));
        let found = sandbox.project().signature(sandbox.offset)?;
        Some(format!("{} @ {}", found.label, &found.label[found.parameters[found.active].clone()]))
    };
    assert_eq!(signature("Post($").unwrap(), "Post(At, Height) @ At");
    assert_eq!(signature("Post(<1, max(2, 3), $").unwrap(), "Post(At, Height) @ At");
    assert_eq!(signature("Post(<1, 2, 3>, (1 + $").unwrap(), "Post(At, Height) @ Height");
    assert_eq!(signature("Post(x, F(1, $))").unwrap(), "F(A, B) @ B");
    assert_eq!(signature("#declare C = vaxis_rotate(x, y, $").unwrap(), "vaxis_rotate(vector, vector, float) @ float");
    assert_eq!(signature("sphere { <0, 1, 0>, $ }").unwrap(), "sphere { centre, radius ... } @ radius");
    assert_eq!(signature("sphere { <0, $ }").unwrap(), "sphere { centre, radius ... } @ centre");
    assert_eq!(signature("sphere { 0, 1 hollow $ }"), None);
    assert_eq!(signature("Post(1, 2) $"), None);
}
