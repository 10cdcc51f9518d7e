//! Effects and functions on time see what the scene gives at the other time, by whatever route the clock takes.

use crate::{Folder, Job, Outcome, PRINTERS, assert_says};
use kinora_base::{Content, Digest};
use kinora_lang::{Clock, Setup};

fn job(text: &str) -> Job {
    Job::of_text(format!("{PRINTERS}{text}"), Setup { reuse: true, ..Setup::default() })
}

/// Returns a frame of a film whose frames are numbered from 0 to `last`.
fn frame_of(job: &mut Job, number: i64, last: i64) -> Outcome {
    job.evaluate(&Clock {
        clock: f64::from((number as f64 / last as f64) as f32),
        clock_on: true,
        frame_number: number,
        final_clock: 1.0,
        final_frame: last,
        frame_rate: 10.0,
        ..Clock::default()
    })
}

fn frame(job: &mut Job, number: i64) -> Outcome {
    frame_of(job, number, 10)
}

#[track_caller]
fn cels(outcome: &Outcome) -> Digest {
    outcome.frame().scene.cels.digest()
}

/// Each sets `A` to a number that changes from frame to frame.
const ROUTES: &[&str] = &[
    "#declare A = 90*clock;",
    "#declare A = From (0, 0) To (1, 90);",
    "#declare A = 2*From (0, 0) To (1, 90);",
    "#declare A = frame_number;",
    "#declare B = array[2] { 1, clock }; #declare C = B; #declare A = 50*C[1];",
    "#declare B = array[2]; #declare B[0] = clock; #declare A = 50*B[0];",
    "#declare B = dictionary { .k: clock }; #declare A = 50*B.k;",
    "#declare (B, A) = (1, 70*clock);",
    "#declare A = 1; #if (clock < 0.45) #declare A = 30; #end",
    "#declare A = 1; #if (clock >= 0.6) #declare B = 2; #else #declare A = 30; #end",
    "#switch (frame_number) #range (0, 4) #declare A = 5; #break #else #declare A = 40; #end",
    "#declare A = 0; #while (A < 50*clock) #declare A = A + 1; #end",
    "#declare A = 0; #for (I, 1, 99) #if (I > frame_number) #break #end #declare A = A + 3; #end",
    "#macro Twice(N) (2*N) #end #declare A = Twice(20*clock);",
    "#macro Set(Out, In) #declare Out = In; #end #declare A = 0; Set(A, 40*clock)",
    "#macro Set(Out, In) #declare Out = In; #end #declare A = 0; Set(A 40*clock)",
    "#macro Bump() #if (1) #declare A = A + 9; #end #end #declare A = 0; #if (clock < 0.45) Bump() #end",
    "#macro Inner() #declare A = T; #end #macro Outer() #local T = 50*clock; Inner() #end Outer()",
    "#declare F = function(x) { x + 60*clock } #declare A = F(1);",
    "#declare P = spline { 0, <0, 0, 0> 1, <80, 0, 0> } #declare A = P(clock).x;",
    "#declare R = seed(frame_number); #declare A = 90*rand(R);",
    "#declare R = seed(1); #if (clock < 0.45) sphere { 0, rand(R) } #end #declare A = 90*rand(R);",
    "#declare O = sphere { 0, 1 translate 50*clock } #declare A = max_extent(O).x;",
    "#declare O = sphere { 0.9*clock*y, 1 } #declare N = x; #declare P = trace(O, -9*x, x, N); #declare A = 90*N.y;",
    "#macro Hit(O, Out) #local P = trace(O, -9*x, x, Out[0]); #end #declare N = array[1] { x } \
     Hit(sphere { 0.9*clock*y, 1 }, N) #declare A = 90*N[0].y;",
    "#default { pigment { rgb clock } } #declare F = function { pigment { } } #declare A = 90*F(0, 0, 0).x;",
    "#version 3.7; #if (clock < 0.45) #version 3.1; #end #declare A = 20*version;",
    "global_settings { noise_generator 1 + 2*(clock < 0.45) } #declare F = function { pattern { bozo } } \
     #declare A = 90*F(0.3, 0.2, 0.7);",
    "#declare B = 90*clock; #declare A = lag(0.1, B);",
    "#declare A = 90*clock; #for (I, 1, 3) #declare A = lag(0.1, A); #end",
    "#declare clock_type = \"S\"; #include \"ClockMod.inc\" #declare A = 90*mclock;",
    "#fopen F \"a.inc\" write #write (F, \"#declare A = \", 90*clock, \";\") #fclose F #include \"a.inc\"",
];

#[test]
fn a_held_cel_or_number_is_that_of_the_held_frame() {
    for route in ROUTES {
        let scene = |effect| format!("{route} cel {{ circle {{ <A, 500>, 50 }} {effect} }}");
        let (mut plain, mut held) = (job(&scene("")), job(&scene("fx hold { 4 }")));
        let mut function = job(&format!("{route} cel {{ circle {{ <hold(4, A), 500>, 50 }} }}"));
        assert_ne!(cels(&frame(&mut plain, 4)), cels(&frame(&mut plain, 7)), "{route}");
        for number in [7, 4, 5, 9, 6] {
            let expected = cels(&frame(&mut plain, number / 4 * 4));
            assert_eq!(cels(&frame(&mut held, number)), expected, "{route} in frame {number}");
            assert_eq!(cels(&frame(&mut function, number)), expected, "{route} in frame {number}");
        }
    }
}

#[test]
fn all_that_a_cel_is_made_of_is_held() {
    for scene in [
        "cel { text str(frame_number, 0, 0) @ }",
        "cel { text \"Hi\" at From (0, <200, 500>) To (1, <800, 500>) size From (0, 100) To (1, 900) @ }",
        "#declare C = rgb <clock, 0, 0>; cel { circle { 500, 9 } @ fill C }",
        "#declare D = drawing { circle { 500, 9 + frame_number } } cel { D @ }",
        "#declare D = drawing { circle { 500, 9 + frame_number } @ } cel { drawing { D } }",
        "cel { #if (clock < 0.45) circle { 500, 9 } #else text \"x\" #end @ }",
        "#macro Dot(X) cel { circle { <X, 500>, 9 } @ } #end #for (I, 1, 3) Dot(I*100*clock) #end",
        "#macro Effect() @ #end cel { circle { 500, 9 + frame_number } Effect() }",
        "#declare M = color_map { [0 rgb clock] [1 rgb 1] } cel { circle { 500, 99 } fill linear { 0, 1 M } @ }",
        "#declare A = 99*clock; cel { circle { A, 9 } fx trail { 2 delay 0.1 } @ }",
        "#declare A = 99*clock; cel { circle { lag(0.2, A), 9 } @ }",
    ] {
        let expected = cels(&frame(&mut job(&scene.replace('@', "")), 4));
        assert_eq!(cels(&frame(&mut job(&scene.replace('@', "fx hold { 4 }")), 6)), expected, "{scene}");
    }
}

#[test]
fn a_named_track_acts_as_one_written_in_place_under_every_effect_on_time() {
    let keys = "From (0, 0) To (1, 8)";
    let effects = [
        "trail { 5 delay 0.1 }",
        "stagger { 0.1 }",
        "drag { 0.2 }",
        "loop { 3 }",
        "loop { 3 mode build }",
        "retime { 1 - clock }",
    ];
    for (effect, number) in effects.into_iter().flat_map(|effect| [(effect, 1), (effect, 7)]) {
        let [named, written] = ["Move", keys].map(|amount| {
            let text = format!("#declare Move = {keys}; cel {{ text \"abc\" fx pan {{ {amount} }} fx {effect} }}");
            frame(&mut job(&text), number).frame().scene.cels[0].drawing.clone()
        });
        assert_eq!(named.point_count(), written.point_count(), "{effect}");
        for (a, b) in named.outlines().zip(written.outlines()) {
            assert!(a.points.iter().zip(&b.points).all(|(a, b)| a.distance(*b) < 1e-3), "{effect} in frame {number}");
        }
    }
}

#[test]
fn a_fast_swing_in_a_long_film_is_exact() {
    let scene = |effect| format!("cel {{ circle {{ <500 + 400*sin(2*pi*900*clock), 500>, 50 }} {effect} }}");
    let expected = cels(&frame_of(&mut job(&scene("")), 1002, 7499));
    assert_eq!(cels(&frame_of(&mut job(&scene("fx hold { 2 }")), 1003, 7499)), expected);
}

#[test]
fn includes_are_those_of_the_other_time_and_are_listed() {
    let folder = Folder::new();
    folder.write("early.inc", "#declare A = B;").write("late.inc", "#declare A = 2;").write(
        "scene.pov",
        "#declare B = 1; #if (clock < 0.45) #include \"early.inc\" #else #include \"late.inc\" #end #debug str(hold(4, A), 0, 0)",
    );
    let outcome = frame(&mut folder.job(Setup::default()), 6);
    assert_eq!(outcome.text(), "1");
    assert!(outcome.frame().files_read.iter().any(|file| file.name == "early.inc"));
}

#[test]
fn another_time_prints_and_writes_nothing() {
    let folder = Folder::new();
    let log = "#fopen F \"log.txt\" append #write (F, frame_number) #fclose F";
    folder.write("scene.pov", format!("{log} #debug \"a\" #declare A = frame_number; #debug str(lag(0.2, A), 0, 0)"));
    assert_eq!(frame(&mut folder.job(Setup::default()), 6).text(), "a4");
    assert_eq!(std::fs::read_to_string(folder.path("log.txt")).unwrap(), "6");
}

#[test]
fn another_time_finds_a_state_file_as_this_frame_did() {
    let folder = Folder::new();
    folder.write(
        "scene.pov",
        r#"#declare N = 0; #if (file_exists("n.txt")) #fopen F "n.txt" read #read (F, N) #end
        #fopen F "n.txt" write #write (F, N + 1) #fclose F
        #declare A = 10*N + frame_number; #debug str(hold(4, A), 0, 0)"#,
    );
    let mut job = folder.job(Setup { dry_run: true, ..Setup::default() });
    assert_eq!([0, 1, 2].map(|number| frame(&mut job, number).text().to_owned()), ["0", "10", "20"]);
}

#[test]
fn branches_and_loops_around_an_effect_go_by_the_present() {
    for around in [
        "#if (clock > 0.45) @ #end",
        "#if (clock < 0.45) #else @ #end",
        "#for (I, 6, frame_number) @ #end",
        "#switch (frame_number) #case (4) #break #case (6) @ #end",
    ] {
        let text = around.replace('@', "#declare A = frame_number; S(hold(4, A))");
        assert_eq!(frame(&mut job(&text), 6).text(), "4.0000", "{around}");
    }
}

#[test]
fn functions_on_time_nest_through_macro_arguments() {
    let text =
        "#macro Held(T) hold(4, T) #end #declare A = frame_number; S(lag(0.2, Held(frame_number))) S(lag(0.2, Held(A)))
        S(lag(0.1, lag(0.2, A))) #for (I, 1, 2) S(lag(I/10, A*I)) #end";
    assert_eq!(frame(&mut job(text), 9).text(), "4.0000 4.0000 6.0000 8.0000 14.0000");
}

#[test]
fn what_a_cel_does_not_need_is_left_out_at_other_times() {
    let trap = "#if (frame_number = 4) #error \"evaluated\" #end";
    let text = format!(
        "#macro Tree(A) #for (I, 1, 2) sphere {{ I, A {trap} }} #end #end Tree(clock) #declare Big = union {{ Tree(1) }}
        #macro Unused() #include \"x.inc\" #end #declare deprecated once \"old\" Old = 1;
        object {{ Big }} #declare A = 90*clock; #for (I, 1, 2) cel {{ circle {{ A, I }} fx hold {{ 4 }} }} #end"
    );
    frame(&mut job(&text), 6).frame();
    // These would be past the limit on other times, if they needed any.
    let many = "#macro Drop(H) #local T = clock; (H*T) #end #declare Turn = clock;
        #for (I, 0, 20999) #declare Y = stagger(I, 21000, 0.9, I*Drop(2)); #end";
    frame(&mut job(many), 6).frame();
}

#[test]
fn a_page_of_letters_can_be_staggered_by_an_expression() {
    let page = r#"#declare Page = drawing { text concat("" #for (Line, 1, 100) , "abcdefghij\n" #end) size 8 }"#;
    let at = |effect| {
        let outcome = frame(&mut job(&format!("{page} cel {{ Page fx pan {{ clock }} {effect} }}")), 10);
        outcome.frame().scene.cels[0].drawing.clone()
    };
    let (ended, staggered) = (at(""), at("fx stagger { 0.001 }"));
    let behind = ended.parts[750].bounds().min.x - staggered.parts[750].bounds().min.x;
    assert!((behind - 0.75 * ended.rest.size().x).abs() < 1e-4);
}

#[test]
fn an_error_at_another_time_says_which_and_the_films_ends_stand_in_beyond_them() {
    let table = "#declare Table = array[11] { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 }; #declare A = Table[frame_number];";
    assert_eq!(frame(&mut job(&format!("{table} S(lag(0.5, A)) S(lag(-2, A))")), 1).text(), "0.0000 10.0000");
    let broken = "#declare A = 1; #if (frame_number = 4) #declare A = Missing; #end S(hold(4, A))";
    assert_says(frame(&mut job(broken), 6).error(), 4, "at clock 0.4");
}

#[test]
fn a_hold_counts_from_the_first_frame_and_stands_still_while_the_shutter_is_open() {
    let film = Clock { initial_clock: 0.25, final_clock: 1.25, final_frame: 8, ..Clock::default() };
    let at = |effect, clock, drift| {
        let text = format!("#declare A = 99*clock; cel {{ circle {{ A, 9 }} {effect} }}");
        cels(&job(&text).evaluate(&Clock { clock, drift, ..film }))
    };
    assert_eq!(at("fx hold { 3 }", 0.6, -0.025), at("", 0.625, 0.0));
}

#[test]
fn keys_that_look_like_seconds_are_named() {
    for keys in ["From (3, 0) To (5, 1)", "From (0, 0) To (15, 1)", "From (1.2, 0) To (1.5, 1)"] {
        assert_says(&frame_of(&mut job(&format!("S({keys})")), 0, 149).warnings[0], 4, "seconds into this film");
    }
    assert!(frame_of(&mut job("S(From (0.9, 0) To (1.2, 1))"), 0, 149).warnings.is_empty());
}
