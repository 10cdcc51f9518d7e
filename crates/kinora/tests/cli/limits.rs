//! Each limit stops a runaway scene in the real program, under caps on its memory and CPU time.

use crate::sandbox::{KINORA, Outcome, Sandbox};

fn capped(sandbox: &Sandbox, arguments: &str) -> Outcome {
    let mut command = sandbox.command("sh", "-c ulimit~-d~1500000;ulimit~-t~20;exec~\"$0\"~\"$@\"");
    command.arg(KINORA).args(["render", "a.pov", "--threads", "1", "--size", "8x8", "--frames", "1"]);
    Outcome::of(command.args(arguments.split_whitespace()))
}

const HUGE_IMAGE: &str = "plane { z, 1 pigment { image_map { ppm \"huge.ppm\" } } }";

#[test]
fn runaway_scenes_are_refused_by_the_name_of_their_limit() {
    let sandbox = Sandbox::with(&[("huge.ppm", "P6 60000 60000 255 abc"), ("huge.inc", "")]);
    std::fs::File::create(sandbox.path("huge.inc")).unwrap().set_len(3 << 30).unwrap();
    // The defaults of `memory`, and of `file` for writing, are beyond the caps.
    for (limit, options, scene) in [
        ("nesting", "", "#declare A = 1; #for (I, 1, 1e9) #declare A = array[1] { A }; #end"),
        ("recursion", "", "#macro M() (1 + M()) #end #declare A = M();"),
        ("includes", "", "#include \"a.pov\""),
        ("elements", "", "#declare A = array[1e5][1e5]"),
        ("elements", "", "#declare S = \"a\" #for (I, 1, 99) #declare S = concat(S, S) #end"),
        (
            "objects",
            "",
            "#declare O = sphere { 0, 1 } #for (I, 1, 99) #declare O = union { object { O } object { O } } #end",
        ),
        ("pixels", "", HUGE_IMAGE),
        ("file", "", "#include \"huge.inc\""),
        ("file", "--limit file=2", "#fopen F \"log\" write #for (I, 1, 1e9) #write (F, str(I, 900, 0)) #end"),
        ("memory", "--limit memory=50", "#for (I, 1, 1e9) sphere { I, 1 pigment { rgb I } } #end"),
        ("frames", "", "// ANIMATION 400000000000"),
    ] {
        sandbox.write("a.pov", scene);
        capped(&sandbox, options).failure(&format!("--limit {limit}="));
    }
}

#[test]
fn every_limit_can_be_changed() {
    let sandbox =
        Sandbox::with(&[("small.ppm", &format!("P3 9 9 255 {}", "0 ".repeat(243))), ("b.inc", "#include \"c.inc\"")]);
    sandbox.write("c.inc", " ".repeat(2 << 20));
    for (limit, too_low, scene) in [
        ("nesting", 3, "union { union { union { union { sphere { 0, 1 } } } } }"),
        ("recursion", 3, "#macro M(N) #if (N) M(N - 1) #end #end M(9)"),
        ("includes", 1, "#include \"b.inc\""),
        ("elements", 3, "#declare A = array[9]"),
        ("objects", 3, "#for (I, 1, 9) sphere { I, 1 } #end"),
        ("pixels", 70, &HUGE_IMAGE.replace("huge", "small")),
        ("file", 1, "#include \"c.inc\""),
        ("memory", 1, "#declare A = array[3e6] #declare A[2e6] = 1;"),
        ("frames", 3, "// ANIMATION 400"),
    ] {
        sandbox.write("a.pov", scene);
        capped(&sandbox, &format!("--limit {limit}={too_low}")).failure(&format!("--limit {limit}="));
        capped(&sandbox, &format!("--limit {limit}=900")).success();
    }
}
