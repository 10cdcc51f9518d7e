//! `#shot`: what plays when, transitions, and mistakes.

use crate::sandbox::{FILM, Sandbox, assert_says};

const SAY: &str = "// FRAME_RATE 10\n#macro Say(Name) #debug concat(Name, str(frame_number, 0, 0), \"@\", str(10*clock, 0, 0), \" \") #end\n";

/// Returns a film of grey 200, and then grey 100 after a transition of four frames.
fn two_greys(transition: &str) -> String {
    format!(
        "// FRAME_RATE 10\n#shot (\"A\", 0.1) background {{ rgb 200/255 }} #end\n\
         #shot (\"B\", 0.5, {transition} 0.4) background {{ rgb 100/255 }} #end"
    )
}

fn greys(sandbox: &Sandbox, folder: &str, column: u32) -> Vec<u8> {
    let names = sandbox.list(folder).into_iter().filter(|name| !name.starts_with('.'));
    names.map(|name| sandbox.image(&format!("{folder}/{name}"))[(column, 0)][0]).collect()
}

#[test]
fn each_shot_has_its_own_clock_and_plays_on_under_a_transition() {
    let shots =
        "#shot (\"A\", 0.2) Say(\"a\") #end #shot (\"B\", 0.3, wipe 0.1, clock 1, 2) Say(\"b\") #end Say(\"f\")";
    let sandbox = Sandbox::with(&[("a.pov", &format!("{SAY}{shots}"))]);
    assert_eq!(
        sandbox.printed("check a.pov --frames 1-"),
        "a1@0 f1@0 a2@1 f2@1 a3@2 f3@2 b1@10 f3@2 b2@15 f4@3 b3@20 f5@4 "
    );
    assert_eq!(sandbox.printed("check a.pov --shot B --frames 2"), "b2@15 f4@3 ");
    assert_eq!(sandbox.printed("check a.pov --shot A --at 0.2"), "a2@2 f2@2 ");
    sandbox.fail("check a.pov --shot C", "the shots are \"A\", \"B\"");
    sandbox.fail("check a.pov --shot B --frames 4", "the shot has frames 1 to 3");
    sandbox.fail("check a.pov --duration 2", "takes no duration");
}

#[test]
fn shots_come_from_loops_macros_and_includes() {
    let scene = "#declare N = 0; #declare fade = 0.14; #macro Next() #declare N = N + 1; concat(\"s\", str(N, 0, 0)) #end\n\
        #macro Take(Length) #shot (Next(), Length) #declare Name = str(N, 0, 0); #break #error \"no\" #end #end\n\
        #for (I, 1, 2) Take(I*fade) #end #include concat(\"mo\", \"re.inc\") Say(concat(Name, \":\"))";
    let sandbox = Sandbox::with(&[("a.pov", &format!("{SAY}{scene}")), ("more.inc", "Take(0.01)")]);
    assert_eq!(sandbox.printed("check a.pov --frames 1-"), "1:1@0 2:2@1 2:3@2 2:4@3 3:5@4 ");
    sandbox.write("b.pov", "#include concat(\"sh\", \"ot.inc\")");
    sandbox.write("shot.inc", "#shot (\"A\", 1) #end");
    assert_says(&sandbox.succeed("check b.pov"), "25 frames");
}

#[test]
fn only_the_shot_that_plays_is_evaluated() {
    let sandbox =
        Sandbox::with(&[("a.pov", "// ANIMATION 9000\n#shot (\"A\", 1) #error \"A ran\" #end #shot (\"B\", 1) #end")]);
    assert_says(&sandbox.succeed("render a.pov --size 2x2 --shot B -o f/a.png"), "lasts as long as its shots, 2 s");
    assert_eq!(sandbox.list("f")[1], "a000026.png");
    sandbox.fail("check a.pov", "A ran");
}

#[test]
fn shot_stays_free_as_a_name() {
    let sandbox = Sandbox::with(&[
        ("a.pov", "#include \"m.inc\" #for (I, 1, 2) #shot(I) #end #undef shot #declare shot = 3; // #shot (\"A\", 1)"),
        ("m.inc", "#macro shot(A) #debug str(A, 0, 0) #end"),
    ]);
    assert_eq!(sandbox.printed("check a.pov"), "12");
}

#[test]
fn mistakes_name_their_cause() {
    for (scene, cause) in [
        ("#shot (\"A\", 1)", "has no `#end`"),
        ("#shot (\"A\", 1) #shot (\"B\", 1) #end", "has no `#end`"),
        ("#shot \"A\", 1 #end", "in parentheses"),
        ("#shot (1) #end", "name in quotes"),
        ("#shot (\"A\") #end", "length in seconds"),
        ("#shot (\"A\", 0) #end", "longer than 0 seconds"),
        ("#shot (\"A\", -1e300) #end", "seconds, not -1e300"),
        ("#shot (\"A\", 1e300) #end", "the film has 2.5e301 frames"),
        ("#shot (\"A\", 1, fade 1e300) #end", "of 1e300 s is longer than its shot, which lasts 1 s"),
        ("#shot (\"A\", 1e30) #end", "--limit frames"),
        ("#shot (\"A\", 1 + clock) #end", "cannot depend on the clock"),
        ("#shot (\"A\", 1) #end #shot (\"A\", 1) #end", "two shots are named \"A\""),
        ("#for (I, 1, 2) #shot (\"A\", 1) #end #end", "a name of its own"),
        ("#shot (\"A\", 1) #shot (\"B\", 1) #end #end", "inside another shot"),
        ("#macro M() #shot (\"B\", 1) #end #end #shot (\"A\", 1) M() #end", "inside another shot"),
        ("#shot (\"A\", 1, disolve 1) #end", "did you mean `dissolve`?"),
        ("#shot (\"A\", 1, fade) #end", "as in `fade 0.5`"),
        ("#shot (\"A\", 1, wipe 2) #end", "longer than its shot"),
        ("#shot (\"A\", 1, wipe 1, fade 1) #end", "one transition"),
        ("#shot (\"A\", 1, clock 1) #end", "as in `clock 0, 1`"),
        ("#if (clock < 0.5) #shot (\"A\", 1) #end #end", "cannot depend on the clock"),
        ("#shot (\"A\", 1) #declare L = 1; #end #shot (\"B\", L) #end", "`L`"),
    ] {
        Sandbox::with(&[("a.pov", scene)]).fail("check a.pov", cause);
    }
}

#[test]
fn transitions_mix_the_finished_images() {
    let sandbox = Sandbox::with(&[]);
    for kind in ["dissolve", "fade", "wipe"] {
        sandbox.write("a.pov", two_greys(kind));
        sandbox.succeed(&format!("render a.pov --size 4x1 -o {kind}/a.png"));
    }
    assert_eq!(greys(&sandbox, "dissolve", 0), [200, 200, 175, 150, 125, 100]);
    assert_eq!(greys(&sandbox, "fade", 0), [200, 200, 100, 0, 50, 100]);
    assert_eq!(
        [0, 2].map(|column| greys(&sandbox, "wipe", column)),
        [[200, 200, 100, 100, 100, 100], [200, 200, 200, 200, 100, 100]]
    );
    sandbox.write("a.pov", two_greys("dissolve"));
    for format in ["ppm --bits 5", "png --bits 16", "tga --dither", "bmp", "jpg"] {
        sandbox.succeed(&format!("render a.pov --size 4x1 --frames 4 -o x/a#.{format}"));
        assert!(sandbox.greys(&[&format!("x/a4.{}", &format[..3])])[0].abs_diff(150) <= 4, "{format}");
    }
    sandbox.succeed("+Ia.pov +W4 +H1 +KFF9 +SF4 +EF4 +Op.png");
    sandbox.succeed("+Ia.pov +W4 +H1 +K0.2 +Ostill.png");
    assert_eq!(sandbox.greys(&["p4.png", "still.png"]), [150, 175]);
}

#[test]
fn a_film_opens_from_black_or_from_its_end() {
    let scene = two_greys("wipe").replace("\"A\", 0.1", "\"A\", 0.2, fade 0.2");
    let sandbox = Sandbox::with(&[("a.pov", &scene)]);
    sandbox.succeed("render a.pov --size 1x1 --shot A -o once/a.png");
    sandbox.succeed("render a.pov --size 1x1 --shot A --loop -o loop/a.png");
    assert_eq!(["once", "loop"].map(|folder| greys(&sandbox, folder, 0)), [[0, 100], [100, 0]]);
}

#[test]
fn alpha_and_depth_follow_a_transition() {
    let scene = "// FRAME_RATE 10\n#shot (\"A\", 0.1) plane { z, 10 pigment { rgb 1 } finish { ambient 1 } } #end\n\
        #shot (\"B\", 0.4, dissolve 0.4) #end";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    sandbox.succeed("render a.pov --size 1x1 --alpha -o f/a.png --depth z/z.png");
    assert_eq!(sandbox.image("f/a000003.png")[(0, 0)].0, [255, 255, 255, 191]);
    assert_eq!(sandbox.frames("z")[2], sandbox.frames("z")[0]);
    assert_eq!(greys(&sandbox, "z", 0)[3..], [0, 0]);
    sandbox.succeed("render a.pov --size 1x1 -o g/a.exr --depth y/z.exr");
    assert_eq!(sandbox.frames("y")[2], sandbox.frames("y")[0]);
    assert!((image::open(sandbox.path("g/a000004.exr")).unwrap().to_rgb32f()[(0, 0)][0] - 0.214).abs() < 0.001);
}

#[test]
fn motion_blur_stops_at_a_cut() {
    let scene = "// FRAME_RATE 10\nbackground { rgb (clock >= 0.2) }\n#shot (\"A\", 0.2) #end #shot (\"B\", 0.2) #end";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    sandbox.succeed("render a.pov --size 1x1 --shutter 1 -o f/a.png");
    assert_eq!(greys(&sandbox, "f", 0), [0, 0, 255, 255]);
}

#[test]
fn an_included_animation_has_the_bytes_that_it_has_alone() {
    let legacy = "// ANIMATION 400\n#include \"part.inc\"\nlight_source { -9*z rgb 1 }\n\
        sphere { <Shift + clock_delta, 0, 3 + frame_number/final_frame>, 1 pigment { rgb 0.5 } }";
    let film = "#version 3.7;\nglobal_settings { assumed_gamma 1 }\n#shot (\"Open\", 0.13) #include \"part.inc\" #end\n\
        #shot (\"Old\", 0.4, clock 0, 1) #include \"old/a.pov\" #end\n#shot (\"New\", 0.4, clock 0, 1) #include \"b.pov\" #end";
    let sandbox = Sandbox::with(&[("film.pov", film), ("old/a.pov", legacy), ("b.pov", FILM)]);
    sandbox.write("old/part.inc", "#declare Shift = clock;");
    for (blur, name) in [("", "sharp"), ("--shutter 0.5 --shutter-samples 2", "blurred")] {
        let render = |scene: &str, folder: &str| {
            sandbox.succeed(&format!("render {scene} --size 16x12 {blur} -o {name}-{folder}/a.png"));
            sandbox.frames(&format!("{name}-{folder}"))
        };
        _ = std::fs::remove_file(sandbox.path("part.inc"));
        let alone = [render("old/a.pov", "a"), render("b.pov", "b")].concat();
        sandbox.write("part.inc", "#declare Shift = 9;");
        assert!(render("film.pov", "film")[3..] == alone, "{name}");
    }
    sandbox.succeed("pack film.pov -o pack");
    sandbox.succeed("render pack/film.pov --size 16x12 -o packed/a.png");
    assert!(sandbox.frames("packed") == sandbox.frames("sharp-film"));
}

/// Keys, effects that count frames and shares of the film, and one that needs the scene at other times.
const MOVING_CELS: &str = "#declare Place = From (0, 100) To (0.2, 900);
    cel { circle { <Place, 800>, 90 } fx trail { 2, 0.04 } }
    cel { circle { <100, 500>, 90 } fx pan { From (0, 0) To (0.2, 4) } opacity From (0, 0.2) To (0.2, 1) }
    cel { circle { <100, 200>, 90 } translate From (0, 0) To (0.2, 800) * x fx hold { 2 } fx loop { 2 } }";

#[test]
fn cels_in_a_shot_go_by_its_clock() {
    for (line, range) in [("// CLOCK seconds", ""), ("", ", clock 0, 1")] {
        let film = format!("#shot (\"A\", 0.12) #end #shot (\"B\", 0.24{range}) #include \"a.pov\" #end");
        let alone = format!("// ANIMATION 240\n{line}\n{MOVING_CELS}");
        let sandbox = Sandbox::with(&[("a.pov", &*alone), ("film.pov", &film)]);
        sandbox.succeed("render a.pov --size 24x24 -o alone/f.png");
        sandbox.succeed("render film.pov --size 24x24 --shot B -o shot/f.png");
        assert!(sandbox.frames("alone") == sandbox.frames("shot"), "{line}");
        sandbox.write("film.pov", film.replace("0.12", "0.2"));
        assert_says(&sandbox.succeed("render film.pov --size 24x24 --shot B -o shot/f.png"), "0 frames rendered");
    }
}

#[test]
fn a_drawing_keeps_its_clock_when_it_is_carried_into_a_shot_or_out() {
    let declared = format!("#declare D = drawing {{ {} }}", MOVING_CELS.replace("cel {", "drawing {"));
    let film = |before: &str, within: &str, after: &str| {
        let scene = format!(
            "{before}\n#shot (\"A\", 0.08) #declare D = drawing {{ }} #end\n#shot (\"B\", 0.2, clock 0, 0.3) {within} #end\n{after}"
        );
        let sandbox = Sandbox::with(&[("a.pov", &*scene)]);
        sandbox.succeed("render a.pov --size 24x24 --shot B -o out/f.png");
        sandbox.frames("out")
    };
    let [outside, inside] = [film(MOVING_CELS, "", ""), film("", MOVING_CELS, "")];
    assert!(outside != inside);
    assert!(film(&declared, "cel { D }", "") == outside);
    assert!(film("", &declared, "cel { D }") == inside);
}

#[test]
fn other_times_reach_declared_names_inside_and_outside_a_shot() {
    let scene = "// FRAME_RATE 10\n#declare Outer = clock;\n#shot (\"A\", 1) #end\n#shot (\"B\", 1) #declare Inner = clock;\n\
        #debug vstr(3, 10*<lag(0.2, Inner), lag(0.2, Outer), loop(3, Inner)>, \" \", 0, 0) #end";
    assert_eq!(Sandbox::with(&[("a.pov", scene)]).printed("check a.pov --frames 15"), "2 12 3");
}

#[test]
fn state_moves_once_a_frame_inside_and_outside_shots() {
    let scene = "// FRAME_RATE 10\n#macro Count(File) #local N = 0; #if (file_exists(File)) #fopen In File read #read (In, N) #fclose In #end\n\
        #fopen Out File write #write (Out, N + 1, \",\") #fclose Out #debug concat(str(N, 0, 0), \" \") #end\n\
        Count(\"film.txt\") #shot (\"A\", 0.2) Count(\"a.txt\") #end #shot (\"B\", 0.3, dissolve 0.2) #end";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    assert_eq!(sandbox.printed("check a.pov --frames 1-"), "0 0 1 1 2 2 2 3 3 3 4 ");
    assert_eq!(sandbox.printed("check a.pov --frames 4-"), "3 3 3 4 ");
    sandbox.succeed("render a.pov --size 1x1 -o a.gif");
    assert_eq!([sandbox.text("film.txt"), sandbox.text("a.txt")], ["5,", "4,"]);
}

#[test]
fn shards_make_the_same_film() {
    let sandbox = Sandbox::with(&[("a.pov", &two_greys("dissolve"))]);
    sandbox.succeed("render a.pov --size 4x1 -o whole/a.gif");
    (1..=3).for_each(|shard| drop(sandbox.succeed(&format!("render a.pov --size 4x1 -o a.gif --shard {shard}/3"))));
    assert_says(&sandbox.succeed("render a.pov --size 4x1 -o a.gif"), "0 frames rendered");
    assert_eq!(sandbox.read("a.gif"), sandbox.read("whole/a.gif"));
}

#[test]
fn the_library_renders_any_frame_with_its_transition() {
    let sandbox = Sandbox::with(&[("a.pov", &two_greys("dissolve"))]);
    let mut engine =
        kinora::Engine::new(&sandbox.path("a.pov"), Default::default(), kinora::Options::new(1, 1)).unwrap();
    let timeline = engine.timeline().unwrap();
    let shot = &timeline.shots()[1];
    assert_eq!((shot.frames(), shot.start(), shot.transition_frames()), (2..=6, 0.1, 4));
    assert!(
        sandbox.text("a.pov")[shot.shot.bytes.clone()].starts_with("#shot (\"B\"")
            && shot.shot.bytes.end == sandbox.text("a.pov").len()
    );
    assert_eq!((timeline.frame_at(0.3), timeline.time_of(4)), (4, 0.3));
    assert_eq!((engine.picture(&timeline, 4).unwrap().pixels[0][0] * 255.0).round(), 150.0);
    sandbox.fail("render a.pov --frames 4 --pixel 0,0", "mixes two shots");
}
