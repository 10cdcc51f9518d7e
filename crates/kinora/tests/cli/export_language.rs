//! What kinora accepts and POV-Ray 3.7 does not is either translated by an export, or refused at its line.

use crate::sandbox::{KINORA, Outcome, Sandbox, difference};

/// The head has two lines, so what follows it is on line 3.
pub const HEAD: &str = "#version 3.7; global_settings { assumed_gamma 1 } camera { location -6 * z }\n\
    #default { finish { ambient 0 emission 1 } } #macro Pick(A) #if (A) 0.25 #else 0.75 #end #end \
    #macro Ball(X, Shade) sphere { X * x, 0.9 pigment { rgb Shade } } #end\n";

/// A scene, its further options, and the other files beside it.
type Case<'a> = (&'a str, &'a str, &'a [(&'a str, &'a str)]);

const TRANSLATED: &[Case] = &[
    // Stray semicolons and commas.
    (
        "#include \"a.inc\"; union { sphere { -2 * x, 1, pigment { rgb x, }, }; box { , 0, 1, scale 1.5, \
         pigment { bozo, color_map { [0, rgb y,], [1 0.5], } } } }; #declare S = concat(\"a\",);; fog { distance 90, rgb 0.1 }",
        "",
        &[("a.inc", "prism { 0, 1, 4, <0,0>, <1,0>, <1,1>, <0,0>, pigment { rgb z } translate -2 * y };")],
    ),
    // Directives and macros where POV-Ray holds them back.
    (
        "#if (Pick(1) < 0.5) Ball(-2, Pick(0)) #end #switch (Pick(1)) #range (Pick(1), 1) Ball(0, #if (1) 1 #else 0 #end) #end \
         #declare A = array[3] { Pick(0), Pick(1) * 2, ease(\"in-cubic\", 0.5) } Ball(2, A[0] * x + A[1] * y + A[2] * z)",
        "",
        &[],
    ),
    // Bare names of objects, and the small words of 3.8.
    (
        "#breakpoint #declare U = t; #declare B = Ball(0, tau / 9 * T) union { B box { 1, 2 pigment { rgb x } } B translate -x }",
        "--declare T=y",
        &[],
    ),
    // Names, strings and blanks.
    (
        "#declare Größe\u{a0}= 0.1;\u{200b}\u{c} #if (0) § #end Ball(0, Größe * strlen(\"é€\\q\") * y + strlen(Long) / 600 * x)",
        "--declare Long=\"~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~\
         ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~\
         ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~\"",
        &[],
    ),
    // Accents, in a font whose word is missing, and in a numbered one. Every case has `font.ttf`.
    (
        "text { \"font.ttf\" \"ÉÜß\" 0.1, 0 pigment { rgb 1 } scale 3 translate -3 * x } \
         text { internal 2 \"Ab\" 0.1, 0 pigment { rgb 1 } scale 3 translate <-3, -2.5> }",
        "",
        &[],
    ),
    // Keys and kinora's functions in the job's declarations.
    ("Ball(R, S.y / 2)", "--declare R=From(0,1)To(1,2) --declare S=squash(1.5)", &[]),
    // An easing whose name is worked out, a comma that ends a matrix, and the end of a DOS file.
    (
        "object { Ball(0, ease(concat(\"in-\", \"cubic\"), 0.7)) matrix <1,0,0, 0,1,0, 0,0,1, 0,0,0,> }\u{1a} junk",
        "",
        &[],
    ),
    // A default texture, which must not reach the sheet of a cel.
    ("#default { pigment { bozo turbulence 1 rotate 30 } } cel { circle { <200, 500>, 200 } fill rgb x }", "", &[]),
    // Operands that POV-Ray does not take in a function.
    (
        "#declare V = array[1] { <0.2, 0.3, 0> } #declare R = seed(1); #for (I, 1, 2) #local W = I * V[0]; \
         sphere { <2 * I - 3, 0>, 1 pigment { function { -W.x * x + V[0].y * true + vlength(W) * rand(R) } } } #end Ball(3, rand(R))",
        "",
        &[],
    ),
    // A default normal that only sets the depth of others.
    ("#default { normal { bump_size 2 } } sphere { 0, 1 pigment { rgb 1 } normal { bumps } }", "", &[]),
    // Hex colours.
    (
        "#declare C = color \"#0f0\"; sphere { -2 * x, 1 pigment { \"#f80\" } } sphere { 0, 1 pigment { C } } \
         sphere { 2 * x, 1 pigment { srgb \"#4080ff80\" } } background { color \"#333\" * 0.5 }",
        "",
        &[],
    ),
    // Data files.
    (
        "#fopen F \"d.txt\" read #declare N = 0; #while (defined(F)) #read (F, A) #declare N = N + 1; Ball(N - 3, A) #end \
         #fopen F \"../e.csv\" read #read (F, S, V) Ball(-3, V * strlen(S))",
        "",
        &[("d.txt", "\u{feff}# shade\r\n0.2\r\n0.4\r\n1e0\r\n"), ("../e.csv", "\"né\";<0.1 0.2 0.4>;")],
    ),
    // Names that POV-Ray would not find, some of them worked out.
    (
        "#for (I, 1, 2) #include concat(\"..\\\\Parts/bäll\", str(I, 0, 0)) #end #include \"COLORS.INC\" #include \"povray.ini\" \
         #macro Use(Name) #include Name #end Use(\"../parts/bäll1.inc\") Ball(2, Red * file_exists(\"colors.inc\"))",
        "",
        &[("../parts/bäll1.inc", "Ball(-2, y)"), ("../parts/bäll2.inc", "Ball(0, z)"), ("povray.ini", "Ball(3, 1)")],
    ),
    // A file that the scene writes and reads under names that differ.
    (
        "#fopen F \"sub\\Made.inc\" write #write (F, \"Ball(0, 0.5)\") #fclose F #include \"sub/made\"",
        "",
        &[("sub/other", "")],
    ),
    // The defaults at the place of a construct, and constructs in an array.
    (
        "#declare D = drawing { circle { 0, 400 } fill rgb y } #declare A = array[2] { extrude { D, 1 }, sphere { 0, 1 } } \
         #for (I, 0, 1) #declare B = array[1] { sphere { 0, 0.5 scale squash(1 + I) } } object { B[0] translate 2 * x pigment { rgb I } } #end A[0]",
        "",
        &[],
    ),
    // Cels for a camera under water, one far from the origin, and one in fog.
    (
        "box { -20, <20, 3, 20> pigment { rgbf 1 } interior { ior 1.33 } } Ball(1, 1) cel { circle { <200, 500>, 200 } fill rgb x }",
        "",
        &[],
    ),
    (
        "camera { location -1e5 * z } sphere { 0, 3e4 pigment { rgb 1 } } cel { circle { <200, 500>, 200 } fill rgb x } \
      cel { circle { <800, 500>, 400 } fill rgb y under }",
        "",
        &[],
    ),
    ("fog { distance 9 rgb 0.5 } Ball(1, 1) cel { circle { <200, 500>, 200 } fill rgb x }", "", &[]),
];

/// Exports a case, removes its originals, and has `program` render the export.
fn assert_same_picture(&(scene, options, files): &Case, program: &str, tolerance: f64) {
    let sandbox = Sandbox::with(&[("film/scene.pov", &*format!("{HEAD}{scene}"))]);
    sandbox.write("film/font.ttf", dejavu::serif::regular());
    files.iter().for_each(|(name, text)| sandbox.write(&format!("film/{name}"), text));
    for command in ["render scene.pov -o ../ours.png", "export scene.pov -o ../out"] {
        let arguments = format!("{command} --size 48x36 --antialias off {options}");
        sandbox.run_in("film", KINORA, arguments.trim_end()).success();
    }
    std::fs::remove_dir_all(sandbox.path("film")).unwrap();
    _ = std::fs::remove_dir_all(sandbox.path("parts"));
    sandbox.run_in("out", program, "povray.ini +WT1").success();
    let found = difference(&sandbox.image("out/scene.png"), &sandbox.image("ours.png"));
    assert!(found <= tolerance, "{found}: {scene}");
}

#[test]
fn translations_keep_the_picture() {
    TRANSLATED.iter().for_each(|case| assert_same_picture(case, KINORA, 0.3));
}

#[test]
#[ignore = "needs povray"]
fn povray_reads_the_translations() {
    TRANSLATED.iter().for_each(|case| assert_same_picture(case, "povray", 0.5));
}

/// A line of a scene that POV-Ray refuses, and part of what the export says of it.
const REFUSED: &[(&str, &str)] = &[
    ("#version 3.8;", "`#version 3.8`"),
    ("#declare D = dictionary { .R: 1 };", "`dictionary`"),
    ("#declare global.A = 1;", "as a dictionary"),
    ("#declare A = array { 1, 2 }", "without a size"),
    ("#declare A = array mixed[2] { 1, \"a\" }", "`mixed`"),
    ("#macro M(optional A) #end M()", "`optional`"),
    ("#declare optional A = Nothing;", "`optional`"),
    ("#declare (A, B) = (1, 2);", "several names"),
    ("lemon { 0, 0, y, 0, 2 }", "`lemon`"),
    ("torus { 1, 2 merge }", "`merge` in `torus`"),
    ("ovus { 1, 0.5 distance 2 }", "`distance` in `ovus`"),
    ("isosurface { function { x } polarity on }", "`polarity`"),
    ("sphere { 0, 1 pigment { bozo color_map { blend_mode 2 [0 rgb 0] [1 rgb 1] } } }", "`blend_mode`"),
    ("sphere { 0, 1 pigment { user_defined { function { x } } } }", "`user_defined`"),
    ("sphere { 0, 1 pigment { potential { blob { sphere { 0, 1, 1 } } } } }", "`potential`"),
    ("camera { user_defined }", "`user_defined`"),
    ("global_settings { assumed_gamma bt709 }", "`bt709`"),
    ("sphere { 0, 1 finish { fresnel on } }", "`fresnel` in `finish`"),
    ("text { ttf \"timrom.ttf\" cmap { 3, 1 } \"a\" 1, 0 }", "`cmap`"),
    ("#declare A = array[2] { #for (I, 1, 2) I, #end }", "a directive or macro"),
    ("#declare A = array[1] { Ball(0, 1) }", "a directive or macro"),
    ("#declare A = array[1] { object { Ball(0, 1) } }", "array's initialiser"),
    ("#declare T = texture { } texture { #if (1) scale 2 #end }", "later layer"),
    ("Ball(0, #if (1) rgb 1 #else rgb 0 #end)", "a directive or macro"),
    ("#macro M() rgb 1 #end #declare C = color M();", "after `color`"),
    ("#macro M() #local Pick = 1; #end M()", "the name of a macro"),
    ("#declare A = 1; #macro A() #end", "a name that is in use"),
    ("#declare A = 1; #declare A = function { x }", "a name that is in use"),
    ("#macro M(N) #if (N) M(N - 1) #end #end M(98)", "98 deep"),
    ("#macro M(N) #if (N) #if (1) M(N - 1) #end #end #end M(66)", "199 deep"),
    (
        "#macro M(N) #if (N) M(N - 1) #else Ball(0, From (0, 0) To_Using (1, 1, \"S\")) #end #end M(94)",
        "an export needs",
    ),
    (
        "#declare F = array[1100] #declare F[0] = function { x } #for (I, 1, 1099) #declare F[I] = function { F[I - 1](x, y, z) + 1 } #end #declare A = F[1099](1, 1, 1);",
        "1024 deep",
    ),
    ("#declare A = substr(str(1, 255, 0), 255, 1);", "254 characters"),
    ("#declare A = 1; #declare F = function(A) { A }", "rename one"),
    ("#declare S = spline { 0, x 1, y } #declare F = function { S(x).x }", "a spline in a function"),
    ("#declare F = function { --x }", "two signs"),
    ("#declare F = function { max(x y) }", "without a comma"),
    ("sphere { 0, 1 normal { 0.5 } }", "without a pattern"),
    ("sphere { 0, 1 normal { checker slope_map { [0 <0, 0>] [1 <1, 0>] } } }", "`slope_map` in"),
    ("sphere { 0, 1 pigment { bozo warp { } } }", "an empty `warp`"),
    ("sphere { 0, 1 clipped_by { } }", "is empty"),
    ("mesh { triangle { 0, 0, x } }", "has an area"),
    ("light_source { 0, 1 looks_like { box { 0, 1 } } looks_like { box { 0, 1 } } }", "a second"),
    ("global_settings { photons { count 9 steps 3 } }", "`steps`"),
    ("#switch (1) #end", "without a `#case`"),
    ("#declare A = chr(70000);", "above 65535"),
    ("global_settings { radiosity { nearest_count 30 } }", "30 for nearest_count: it has to be from 1 to 20"),
    ("global_settings { radiosity { pretrace_start 0.02 } }", "a pretrace_end of 0.04"),
    ("global_settings { radiosity { count 50, 20 } }", "at least 50"),
    ("global_settings { photons { count 9 gather 20, 10 } }", "at least 20"),
    ("prism { cubic_spline 0, 1, 6, v, 0, u, 1, v, 0 }", "not closed"),
    ("prism { cubic_spline 0, 1, 8, v, 0, u, 1, 0, u, 2, 3 }", "not closed"),
    ("prism { quadratic_spline 0, 1, 5, v, 0, u, 1, v }", "not closed"),
    ("parametric { function { u }, function { v }, function { 0 } 0, 1 accuracy 0 }", "0 for accuracy"),
    ("media { samples 5, 2 }", "at least 5"),
    ("media { confidence 1 }", "below 1"),
    ("camera { blur_samples 0 }", "at least 1"),
    ("light_source { 0, 1 area_light x, y, 1, 3 circular }", "2 by 2"),
    ("sphere { 0, 1 interior { dispersion_samples 1 } }", "at least 2"),
    ("#fopen F \"s\" write #write (F, \"# a\\n1\") #fclose F #fopen F \"s\" read #read (F, A)", "the scene writes it"),
    ("#declare A = array[1] { 1 } Ball(0, A[-1])", "below 0"),
    ("#declare A = 1; #declare B = A.y;", "of a float"),
    ("#macro K() 2 * From (0, 1) #end Ball(0, K() To (1, 2))", "gives more than keys"),
    ("#macro M() #ifdef (A) A #else 1 #end #end #declare A = (M());", "its own first declaration"),
    ("#version 3.0; Ball(0, 1)", "below 3.1"),
    ("#declare T = triangle { 0, x, y } #declare A = inside(T, 0);", "`inside`"),
    ("sphere { 0, 1 pigment { bozo color_map { #for (I, 0, 256) [I / 256 rgb 1] #end } } }", "256 entries"),
    ("camera { location -z orthographic }", "put it first"),
    ("#declare C = camera { } camera { C angle 30 }", "only transforms"),
    ("light_source { 0, 1 radius 10 spotlight }", "`radius` without"),
    ("light_source { 0, 1 no_shadow }", "in a light"),
    ("sphere { 0, 1 pigment { scale 2 bozo } }", "a pattern comes first"),
    ("sphere { 0, 1 pigment { checker color_map { [0 rgb 1] } } }", "a `color_map` with"),
    ("sphere { 0, 1 normal { bumps scale 2 0.5 } }", "a normal's depth"),
    ("sphere { 0, 1 pigment { rgb 1 } uv_mapping }", "`uv_mapping` after"),
    ("sphere { 0, 1 no_shadow on }", "a value after `no_shadow`"),
    ("cylinder { 0, x, 1 sturm }", "`sturm` in `cylinder`"),
    ("sphere_sweep { 2, 0, 1, x, 1 }", "does not start with"),
    ("mesh { triangle { 0, x, y texture { pigment { rgb 1 } } } }", "declare the texture first"),
    ("mesh2 { vertex_vectors { 3, 0, x, y } inside_vector y face_indices { 1, <0, 1, 2> } }", "after `inside_vector`"),
    (
        "#fopen F \"s\" write #write (F, \"<1, 2> 3\") #fclose F #fopen F \"s\" read #read (F, A, B) Ball(0, B)",
        "the scene writes it",
    ),
    ("#declare To = 1; #declare A = ease(\"in-cubic\", 0);", "rename this variable"),
    ("camera { fisheye } cel { circle { 500, 50 } }", "perspective or orthographic"),
    (
        "sphere { 0, 2 pigment { rgbf 1 } interior { ior 1.5 } } cel { circle { 500, 200 } fill rgb 1 under }",
        "another picture",
    ),
];

#[test]
fn what_has_no_translation_is_refused_at_its_line() {
    for (line, cause) in REFUSED {
        let sandbox = Sandbox::with(&[("a.pov", &*format!("{HEAD}{line}"))]);
        let Outcome { status, stderr, .. } = sandbox.run("export a.pov -o out --size 48x36");
        assert!(stderr.contains("a.pov:3: ") && stderr.contains(cause), "expected {cause:?} for {line} in:\n{stderr}");
        assert!(status == Some(1) && !sandbox.path("out").exists(), "{line}");
    }
}

#[test]
#[ignore = "needs povray"]
fn povray_refuses_what_has_no_translation() {
    let is_accepted = |line: &str| {
        let sandbox = Sandbox::with(&[("a.pov", &*format!("{HEAD}{line}\n"))]);
        sandbox.command("povray", "a.pov -D -F +W1 +H1 +WT1").output().unwrap().status.success()
    };
    assert!(is_accepted("Ball(0, 1)"));
    for (line, _) in REFUSED {
        assert!(!is_accepted(line), "{line}");
    }
}

/// A scene that repeats something so many times, the most that POV-Ray takes, and what the export says of one more.
type Limit = (fn(usize) -> String, usize, &'static str);

const LIMITS: &[Limit] = &[
    (|count| "#if (1) ".repeat(count) + &"#end ".repeat(count), 199, "199 deep"),
    (|count| format!("#if (0) {}#end", "#while (1) ".repeat(count) + &"#end ".repeat(count)), 198, "199 deep"),
    (|count| "#for (I, 1, 1) ".repeat(count) + "Ball(0, Pick(1)) " + &"#end ".repeat(count), 197, "199 deep"),
    (|count| "#switch (1) #case (1) ".repeat(count) + "#include \"b.inc\" " + &"#end ".repeat(count), 198, "199 deep"),
    (
        |count| "#if (1) ".repeat(count) + "Ball(0, From (0, 1) To_Using (1, 0, \"S\")) " + &"#end ".repeat(count),
        194,
        "needs",
    ),
    (
        |count| {
            format!(
                "#macro M(N) #if (N) M(N - 1) #else Ball(0, From (0, 1) To_Using (1, 0, \"S\")) #end #end M({count})"
            )
        },
        93,
        "needs",
    ),
    (
        |count| {
            format!("#declare F = function({}) {{ 1 }}", Vec::from_iter((0..count).map(|n| format!("P{n}"))).join(","))
        },
        56,
        "56 parameters",
    ),
    (
        |count| {
            format!(
                "#declare F = function {{ {}x{} }}",
                String::from_iter((0..count).map(|n| format!("sum(I{n}, 1, 1, "))),
                ")".repeat(count)
            )
        },
        56,
        "56 deep",
    ),
    (
        |count| format!("#for (I, 1, {count}) sphere {{ 0, 9 + I / 99 pigment {{ rgb x }} }} #end"),
        512,
        "a.pov:3: POV-Ray 3.7 stops if the camera is inside over 512 objects",
    ),
    (
        |count| {
            format!("sphere {{ 0, 9 hollow interior {{ {} }} }}", "media { emission 1e-4 samples 1 } ".repeat(count))
        },
        256,
        "a.pov:3: POV-Ray 3.7 stops if the camera is in over 256 media",
    ),
    (
        |count| format!("#for (I, 1, {count}) sphere {{ <2, 1, 0>, 0.2 + I / 999 pigment {{ rgbt 1 }} }} #end"),
        128,
        "a.pov:3: POV-Ray 3.7 stops if a ray meets over 256 surfaces",
    ),
];

#[test]
fn a_pile_of_clear_objects_is_found_though_it_fills_few_pixels() {
    let pile = "#for (I, 1, 129) sphere { <0.4, 0.2, 0>, 0.03 + I / 4e3 pigment { rgbt 1 } } #end";
    let sandbox = Sandbox::with(&[("a.pov", &*format!("{HEAD}{pile}"))]);
    sandbox.fail("export a.pov --size 200x150 -o out", "a.pov:3: POV-Ray 3.7 stops if a ray meets over 256 surfaces");
}

#[test]
fn one_more_than_povray_takes_is_refused() {
    for (scene, most, cause) in LIMITS {
        let sandbox = Sandbox::with(&[("a.pov", &*format!("{HEAD}{}", scene(*most))), ("b.inc", "#if (1) #end")]);
        sandbox.succeed("export a.pov -o out");
        sandbox.write("a.pov", format!("{HEAD}{}", scene(most + 1)));
        sandbox.fail("export a.pov -o out", cause);
    }
}

#[test]
#[ignore = "needs povray"]
fn povray_reads_what_is_just_within_its_limits() {
    for (scene, most, _) in LIMITS {
        assert_same_picture(&(&scene(*most), "", &[("b.inc", "#if (1) #end")]), "povray", 0.5);
    }
}

#[test]
fn a_refusal_names_the_include_or_the_declaration() {
    let sandbox =
        Sandbox::with(&[("a.pov", "#include \"b.inc\" #if (0) #declare D = dictionary; #end"), ("b.inc", "")]);
    sandbox.succeed("export a.pov -o out");
    sandbox.fail("export a.pov -o out --declare D=dictionary", "<declarations>:1: ");
    sandbox.write("b.inc", "\r\r#declare A = array;");
    sandbox.fail("export a.pov -o out", "b.inc:3: ");
}
