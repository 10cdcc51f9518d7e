//! An expression gives the same in a loop, where it is compiled, as written out, where it never is.

use crate::{Job, assert_prints, assert_says, run};
use fastrand::Rng;
use kinora_lang::Setup;

const TURNS: usize = 45;
const START: &str = "#version 3.7; #declare R = seed(1); #declare C = rgbft <1, 2, 3, 4, 5>; #declare U = <3, 4>;
    #declare A = array[2][2] {{1, 2}, {3, 4}}; #declare N = array[2] {array[1] {x}, array[2] {y, 2*z}};
    #macro Show(Shown) #debug concat(vstr(5, Shown, \",\", 0, 14), \" \") #end\n";
/// `M` changes its size on the way, and `W` is now and then zero.
const TURN: &str =
    "#declare W = mod(I, 5)*<1, -2, 3>; #if (I < 17) #declare M = I - 14; #else #declare M = <I, 1, 2>; #end";

fn float(random: &mut Rng, depth: u32) -> String {
    let leaves =
        ["I", "2", "0.25", "pi", "clock", "rand(R)", "W.y", "C.filter", "M.x", "A[mod(I, 2)][1]", "-I", "!W.x"];
    let shapes = [
        "f + f",
        "f - f",
        "f*f",
        "f/f",
        "(f)",
        "(f < f)",
        "(f >= f)",
        "(f = f)",
        "(f != f | f & f)",
        "(f ? f : f)",
        "sin(f)",
        "int(f)",
        "acos(f)",
        "mod(f, f)",
        "min(f, f, f)",
        "bitwise_xor(f, f)",
        "select(f, f, f)",
        "select(f, f, f, f)",
        "vlength(v)",
        "vdot(v, v)",
        "(v).z",
    ];
    expand(random, depth, &leaves, &shapes)
}

fn vector(random: &mut Rng, depth: u32) -> String {
    let leaves = ["W", "y", "<1, 2.5, -3>", "N[1][mod(I, 2)]", "W + U", "-W", "M*z"];
    let shapes = [
        "v + v",
        "f*(v)",
        "v/(f)",
        "f - U + v",
        "<f, f, f>",
        "(f ? v : x)",
        "vnormalize(v)",
        "vcross(v, f)",
        "vrotate(v, v)",
        "vaxis_rotate(v, v, f)",
        "vcross(f + U, v)",
    ];
    expand(random, depth, &leaves, &shapes)
}

/// In a shape, a lone `f` stands for a float and a lone `v` for a vector.
fn expand(random: &mut Rng, depth: u32, leaves: &[&str], shapes: &[&str]) -> String {
    if depth == 0 {
        return leaves[random.usize(..leaves.len())].into();
    }
    let words = shapes[random.usize(..shapes.len())].split_inclusive(|next: char| !next.is_alphanumeric());
    let fill = |word: &str| {
        let depth = random.u32(..depth);
        match word.trim_end_matches(|last: char| !last.is_alphanumeric()) {
            "f" => float(random, depth) + &word[1..],
            "v" => vector(random, depth) + &word[1..],
            _ => word.into(),
        }
    };
    words.map(fill).collect()
}

#[test]
fn random_expressions_give_the_same_in_a_loop_as_written_out() {
    let mut random = Rng::with_seed(7);
    let outcome = |text: String| {
        let outcome = Job::of_text(format!("{START}{text}"), Setup::default()).at(0.5);
        let read_clock = outcome.frame().read_clock;
        (outcome.printed.replace("-nan", "nan"), outcome.warnings.is_empty(), read_clock)
    };
    for _ in 0..300 {
        let (float, vector) = (float(&mut random, 3), vector(&mut random, 3));
        let body = format!(
            "{TURN} #declare F = {float}; Show(F) Show(C*({vector})) Show(M*2) #declare F = {vector}; Show(F)\n"
        );
        let written_out = (0..TURNS).map(|turn| format!("#declare I = {turn}; {body}")).collect();
        assert_eq!(outcome(format!("#for (I, 0, {TURNS} - 1) {body} #end")), outcome(written_out), "{body}");
    }
}

#[test]
fn a_name_may_change_its_meaning_after_many_turns() {
    assert_prints(&[
        (
            "#declare K = 2; #for (I, 1, 40) #if (I = 40) #undef K #macro K() 1 #end #else #declare T = 3*K; #end #end S(T)",
            "6.0000",
        ),
        (
            "#macro Twice(P) #local T = P*2; T #end #declare A = array[1] {4}; #for (I, 1, 40) #declare T = Twice(I); #end S(Twice(A[0])) V(Twice(x), 3)",
            "8.0000 <2.00,0.00,0.00>",
        ),
        ("#macro Sum() 1 + 2 #end #for (I, 1, 40) #declare T = Sum(); #end S(Sum()*10) S(10*Sum())", "21.0000 12.0000"),
    ]);
}

#[test]
fn a_late_turn_still_reports_its_mistake() {
    let late = |expression| {
        run(&format!(
            "#declare A = array[30]; #for (I, 0, 29) #declare A[I] = I; #end\n#for (I, 0, 30) #declare T = {expression}; #end"
        ))
    };
    assert_says(late("1 + A[I]").error(), 5, "the subscript is 30");
    assert_says(late("sqrt(29 - I)").error(), 5, "negative");
    assert_says(late("pow(30 - I, 30 - I)").error(), 5, "has no value");
    assert_says(&late("1/(30 - I)").warnings[0], 5, "division by zero");
}
