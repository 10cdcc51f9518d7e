//! What holds for every row of the table of effects, and the values that some must give.

use crate::{Job, Outcome, assert_says};
use kinora_base::Content;
use kinora_cel::effects::manual::PROPS;
use kinora_cel::effects::{Kind, Parameter, Role, Sort, all};
use kinora_cel::{DAffine2, DVec2, Drawing, FillRule};
use kinora_lang::Setup;

pub fn job(declarations: &str, drawing: &str, height: u32) -> Job {
    let text = format!("cel {{ drawing {{ {drawing} }} }}");
    let working_folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples").into();
    let setup = Setup { reuse: true, image_size: [height; 2], working_folder, ..Setup::default() };
    Job::of_text(format!("{}\n{text}", declarations.replace('\n', " ")), setup)
}

pub fn drawn(outcome: &Outcome) -> Drawing {
    (*outcome.frame().scene.cels[0].drawing).clone()
}

fn flat(outcome: &Outcome) -> Drawing {
    let mut drawing = drawn(outcome);
    drawing.flatten(0.02);
    drawing
}

fn draw(drawing: &str, clock: f64) -> Drawing {
    flat(&job(PROPS, drawing, 1000).at(clock))
}

/// How far some of the points of `a` are from the outlines of `b`, at most.
fn stray(a: &Drawing, b: &Drawing) -> f64 {
    let points = a.outlines().flat_map(|outline| &outline.points).step_by(a.point_count() / 40 + 1);
    let distance = |&point: &DVec2| {
        let to_edge = |(start, _, end): (DVec2, _, DVec2)| {
            let share = (point - start).dot(end - start) / start.distance_squared(end).max(1e-18);
            point.distance(start.lerp(end, share.clamp(0.0, 1.0)))
        };
        b.outlines().flat_map(|outline| outline.edges()).map(to_edge).fold(f64::INFINITY, f64::min)
    };
    points.map(distance).fold(0.0, f64::max)
}

/// Which of some scattered places are painted.
fn cover(drawing: &Drawing) -> Vec<bool> {
    let mut areas = Vec::new();
    for part in drawing.parts.iter().filter(|part| part.layers.iter().all(|layer| layer.opacity > 0.01)) {
        areas.extend(part.fill.iter().map(|_| (part.outlines.clone(), part.rule)));
        if let Some(stroke) = &part.stroke {
            areas.push((
                part.outlines.iter().flat_map(|outline| stroke.area(outline, 0.1)).collect(),
                FillRule::NonZero,
            ));
        }
    }
    let is_painted = |place| {
        areas.iter().any(|(outlines, rule)| rule.fills(outlines.iter().map(|outline| outline.winding(place)).sum()))
    };
    let mut random = fastrand::Rng::with_seed(1);
    (0..400).map(|_| DVec2::new(random.f64(), random.f64()) * 700.0 + 150.0).map(is_painted).collect()
}

fn area(drawing: &Drawing) -> f64 {
    drawing.outlines().map(|outline| outline.area()).sum::<f64>().abs()
}

/// The showcase, with its first amount `share` of the way from neutral and the other amounts neutral.
fn nudged(kind: &Kind, share: f64) -> String {
    kind.call(|parameter| match (parameter.role, parameter.default_text()) {
        (Role::Amount, Some(neutral)) if parameter.name == kind.parameters[0].name => {
            format!("({neutral} + ({} - {neutral})*{share})", parameter.showcase)
        }
        (Role::Amount, _) => String::new(),
        _ => parameter.showcase.into(),
    })
}

#[test]
fn the_neutral_amount_changes_nothing_and_a_slight_one_next_to_nothing() {
    let sample = draw("Sample", 0.3);
    for kind in all().filter(|kind| kind.parameters[0].role == Role::Amount) {
        assert_eq!(draw(&format!("Sample {}", nudged(kind, 0.0)), 0.3).digest(), sample.digest(), "{}", kind.name);
        let slight = draw(&format!("Sample {}", nudged(kind, 1e-5)), 0.3);
        assert!(stray(&sample, &slight) < 2.0, "{} strays by {}", kind.name, stray(&sample, &slight));
        let changes = cover(&sample).into_iter().zip(cover(&slight)).filter(|(before, after)| before != after);
        assert!(changes.count() <= 1, "{}", kind.name);
    }
}

#[test]
fn moving_or_scaling_a_drawing_moves_or_scales_the_result() {
    let mut random = fastrand::Rng::with_seed(2);
    for kind in all() {
        let (by, clock) = (DVec2::new(random.f64(), random.f64()) * 2000.0 - 1000.0, 0.2 + 0.6 * random.f64());
        let placed = format!("<{}, {}> + 0.5*<", by.x, by.y);
        let props =
            PROPS.replace('<', &placed).replace(&format!("({placed}"), "(<").replace(&format!("rgb {placed}"), "rgb <");
        // Shards are cut through their strokes, so those have to be halved too.
        let props = props.replace(", 14 #end", ", 7 #end");
        let call = format!("Sample {}", kind.demonstration());
        let moved = flat(&job(&props, &call.replace("<400, 0>", "<200, 0>"), 2000).at(clock));
        let mut expected = draw(&call, clock);
        expected.transform(&(DAffine2::from_translation(by) * DAffine2::from_scale(DVec2::splat(0.5))));
        let worst = stray(&moved, &expected).max(stray(&expected, &moved));
        assert!(worst < 0.5 && moved.point_count() > 0, "{} strays by {worst}", kind.name);
    }
}

#[test]
fn a_frame_made_alone_equals_the_same_frame_made_in_sequence() {
    for kind in all() {
        let call = format!("Sample {}", kind.demonstration());
        let mut sequence = job(PROPS, &call, 1000);
        let [_, _, last] = [0.7, 0.1, 0.45].map(|clock| flat(&sequence.at(clock)));
        assert_eq!(last.digest(), draw(&call, 0.45).digest(), "{}", kind.name);
    }
}

#[test]
fn no_two_effects_give_the_same_frames() {
    let looks = |call: &str| {
        let mut job = job(PROPS, &format!("Sample {call}"), 300);
        [0.3, 0.65].map(|clock| {
            let outcome = job.at(clock);
            assert!(outcome.warnings.is_empty(), "{call}: {}", outcome.warnings[0]);
            let drawing = flat(&outcome);
            let length: f64 = drawing.outlines().map(|outline| outline.length()).sum();
            (cover(&drawing), (length / 50.0) as u32, drawing.parts.iter().map(|part| part.layers.digest()).max())
        })
    };
    let mut seen = vec![("no effect", looks(""))];
    for kind in all() {
        let frames = looks(&kind.demonstration());
        assert_eq!(seen.iter().find(|(_, other)| *other == frames).map(|(name, _)| name), None, "{}", kind.name);
        seen.push((kind.name, frames));
    }
}

#[test]
fn odd_drawings_and_odd_numbers_give_finite_points_or_a_refusal() {
    let drawings = [
        "Sample fx repeat { 0 }",
        "outline { <3, 4> }",
        "outline { <3, 4>, <3, 4>, <3, 4> }",
        "outline { <0, 5>, <9, 5> open } stroke rgb 1, 2",
        "outline { <0, 0>, <900, 700>, <900, 0>, <0, 700>, <0, 0>, <900, 700> }",
        "outline { <0, 0>, <1e200, 0>, <0, 1e200> } fill rgb 1",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (kind, drawing) in all().flat_map(|kind| drawings.map(|drawing| (kind, drawing))) {
        let odd = kind.call(|parameter: &Parameter| {
            let value = [0.0f64, 1e-11, -1.0, 1.0, 90.0, 180.0, -720.0][random.usize(..7)];
            let is_numeric = matches!(parameter.sort, Sort::Number | Sort::Switch | Sort::Vector(_));
            if is_numeric && random.bool() {
                value.clamp(parameter.range[0].max(-1e9), parameter.range[1]).to_string()
            } else {
                parameter.showcase.into()
            }
        });
        for call in [kind.showcase(), odd] {
            let outcome = job(PROPS, &format!("{drawing} {call}"), 20).at(0.4);
            match &outcome.result {
                Ok(_) => assert!(
                    drawn(&outcome).outlines().all(|outline| outline.points.iter().all(|point| point.is_finite()))
                ),
                Err(error) => {
                    assert!(error.to_string().contains(&format!("`fx {}` ", kind.name)), "{drawing} {call}: {error}")
                }
            }
        }
    }
}

const SQUARE: &str = "outline { <0, 0>, <100, 0>, <100, 100>, <0, 100> }";

#[test]
fn effects_put_a_corner_where_their_definitions_say() {
    let root_half = 50.0 * 2f64.sqrt();
    let radius = 200.0 / std::f64::consts::PI;
    for (call, x, y) in [
        ("pan { 0.5, -1 }", 150.0, 0.0),
        ("zoom { 2 pivot <0, 0> }", 200.0, 200.0),
        ("zoom { From (0, 1) To (1, 100) pivot 0 ratio }", 1000.0, 1000.0),
        ("scaley { 0.5 } fx spin { 90 }", 25.0, 100.0),
        ("spin { 45 }", 50.0, 50.0 + root_half),
        ("shear { 1 axis 90 }", 100.0, 50.0),
        ("squash { 0.5 }", 150.0, 75.0),
        ("path { 0.5, drawing { outline { <0, 0>, <10, 0>, <10, 30> open } } orient }", 10.0, 110.0),
        ("aim { 1, <50, 900> }", 0.0, 100.0),
        ("multiplane { <30, 0>, 2 }", 90.0, 100.0),
        ("taper { 0.2 }", 60.0, 100.0),
        ("bendy { 90 }", 50.0 - radius, radius + 50.0),
        ("corners { upper_right <0.5, 0.2> }", 150.0, 120.0),
        ("hinge { 90 }", 0.0, 100.0),
        ("wave { 0.1, 2 }", 100.0, 110.0),
        ("flip { 90 eye 1 }", 50.0, 150.0),
        ("tumble { 90, z }", 0.0, 100.0),
        ("offset { 0.1 join mitre }", 110.0, 110.0),
        ("pan { 8*clock*clock } fx retime { 0.25 }", 150.0, 100.0),
        ("pan { clock } fx loop { 3 mode build }", 250.0, 100.0),
        (
            "reach { 1, drawing { outline { <0, 100>, <50, 110>, <100, 100> open } }, <60, 130> falloff 50 }",
            60.0,
            130.0,
        ),
        (
            "skeleton { 0.5, drawing { outline { <0, 0>, <9, 9> open } }, { drawing { outline { <0, 0>, <-9, 9> open } } } }",
            0.0,
            2.0 * root_half,
        ),
    ] {
        let drawing = draw(&format!("{SQUARE} fx {call}"), 0.5);
        let nearest =
            drawing.outlines().flat_map(|outline| &outline.points).map(|point| point.distance(DVec2::new(x, y)));
        assert!(nearest.fold(f64::INFINITY, f64::min) < 0.01, "{call}: {:?}", drawing.bounds());
    }
}

#[test]
fn areas_and_lengths_are_as_geometry_says() {
    let ring = format!("{SQUARE} outline {{ <40, 40>, <60, 40>, <60, 60>, <40, 60> }}");
    let pi = std::f64::consts::PI;
    for (drawing, expected) in [
        (format!("{ring} fx offset {{ 0.15 }}"), 16_000.0 + pi * 225.0),
        (format!("{ring} fx offset {{ -0.1 join mitre }}"), 6400.0 - 1600.0),
        (format!("{ring} fx offset {{ -0.3 }}"), 0.0),
        (format!("{SQUARE} fx round {{ 9 }}"), pi * 2500.0),
        (format!("{SQUARE} fx slice {{ 0.3 }}"), 10_000.0),
        (format!("{SQUARE} fill rgbt 0.5 fx shatter {{ 1e-9 }} fx explode {{ 1 spin 90 }}"), 10_000.0),
        (format!("{SQUARE} fx kaleido {{ 4 }}"), 10_000.0),
        ("outline { <0, 0>, <100, 0> open } fx brush { 0.2 }".into(), 2000.0 + pi * 100.0),
    ] {
        let measured = area(&draw(&drawing, 0.0));
        assert!((measured - expected).abs() < 20.0, "{drawing}: {measured}");
    }
    for (call, count, length) in [("trim { 0.25 slide 0.9 }", 1, 100.0), ("dash { 0.3, 0.1 }", 10, 100.0)] {
        let drawing = draw(&format!("{SQUARE} fx {call}"), 0.0);
        let lengths: Vec<f64> = drawing.outlines().map(|outline| outline.length()).collect();
        assert!(lengths.len() == count && (lengths.iter().sum::<f64>() - length).abs() < 1e-6, "{call}: {lengths:?}");
    }
}

#[test]
fn mistakes_are_named_and_runaway_counts_refused() {
    for (call, words) in [
        ("fx wobbel { 1 }", "did you mean `wobble`?"),
        ("fx spin { 1 pivto 0 }", "did you mean `pivot`?"),
        ("fx spin { <1, 2> }", "`angle` has to be a float"),
        ("fx path { 1 }", "needs its `curve`"),
        ("fx offset { 1 join miter }", "did you mean `mitre`?"),
        ("fx repeat { From (0, 1) To (1, 1e8) }", "has to be 0 to 10000"),
        ("fx repeat { 5000 } fx repeat { 5000 }", "million points"),
        ("fx spin { clock } fx trail { 999 } fx trail { 999 } fx trail { 999 }", "million points"),
        ("fx matte { drawing { Sample fx zigzag { 0.1, 9999 } } } fx repeat { 9999 }", "million points"),
        ("fx poses { { 1 }, { Other } }", "the same outlines and points"),
    ] {
        assert_says(job(PROPS, &format!("Sample {call}"), 100).at(0.5).error(), 2, words);
    }
}

#[test]
fn what_a_newcomer_would_write_gives_what_was_meant() {
    let map = "#declare M = color_map { [0 rgb 0] [1 rgbt <1, 0, 0, 0.5>] }";
    let gradient = "Sample fill linear { <0, 0>, <0, 1> [0 rgb 0] [1 rgbt <1, 0, 0, 0.5>] }";
    for (written, meant) in [
        ("Sample fill linear { <0, 0>, <0, 1> M }", gradient),
        ("Sample fill linear { <0, 0>, <0, 1>, color_map { M } }", gradient),
        (
            r#"text "Hi" fill rgb 1 size 40 fx spin { 9 } align left"#,
            r#"text "Hi" size 40 align left fill rgb 1 fx spin { 9 }"#,
        ),
        (
            r#"size 40 text "a" Sample at 9 text "b""#,
            r#"drawing { text "a" size 40 at 9 } Sample drawing { text "b" }"#,
        ),
        ("Sample fx shatter { 0 } fx explode { 0 }", "Sample"),
    ] {
        let [written, meant] =
            [written, meant].map(|drawing| drawn(&job(&format!("{PROPS} {map}"), drawing, 100).at(0.0)));
        assert_eq!(written.digest(), meant.digest());
    }
    for (cut, pieces) in [("shatter { 0 count 3 }", 3), ("slice { 0 count 5 }", 5)] {
        assert_eq!(draw(&format!("{SQUARE} fx {cut} fx explode {{ 0.3 }}"), 0.0).parts.len(), pieces, "{cut}");
    }
}

#[test]
fn a_newcomers_mistakes_are_named_by_their_cause() {
    for (drawing, words) in [
        (r#"text "\frac{a}{b}""#, "`math` reads TeX"),
        (r#"text "\alpha""#, "`\\a` of `\\alpha`"),
        (r#"text "x \rho""#, "`\\r` of `\\rho`"),
        ("Sample size 40", "is for a `text`"),
        ("Sample pigment { rgb 1 }", "painted by `fill`"),
        ("Sample fill color_map { [0 rgb 0] }", "makes a gradient"),
    ] {
        assert_says(job(PROPS, drawing, 100).at(0.0).error(), 2, words);
    }
    for (drawing, words) in [
        (r#"text "\theta \nu""#, "read as a tab"),
        (r#"text "atom" at <1, 1, 3>"#, "3D scene"),
        (r#"text "atom" at <1, 1, 0>"#, "3D scene"),
        ("#declare K = From (0, 1) To (1, 9); Sample fx zoom { K ratio }", "write the keys in place"),
        ("circle { <1, 1, 3>, 9 }", "does not follow the camera"),
        ("Sample translate <1, 1, 3>", "does not follow the camera"),
    ] {
        assert_says(&job(PROPS, drawing, 100).at(0.0).warnings[0], 2, words);
    }
    assert!(job(PROPS, r#"text "one\nunder\ttwo" at <500, 500, 0> translate 9"#, 100).at(0.0).warnings.is_empty());
}

#[test]
fn geometry_that_would_fill_the_memory_is_refused() {
    for drawing in [
        "circle { 500, 1e30 } fill rgb 1 hatch 30, 20 fx twist { 330 }",
        "drawing { circle { 500, 400 } fx zigzag { 0.4, 9999 } fx repeat { 9 } } hatch 0.01",
        "drawing { circle { 500, 400 } fx repeat { 9999 } } hatch 0.01",
        "circle { 500, 1e9 } fx repeat { 9999 } fx offset { 0.1 }",
        "drawing { circle { 500, 400 } fx zigzag { 0.1, 9999 } fx repeat { 99 } } stroke rgb 1 width 900",
        "Sample fx matte { Moon soft 9 } fx repeat { 9999 dx 1e-5 }",
        "outline { #for (I, 1, 30000) arc { 500, 9, 0, 36000 } #end }",
    ] {
        let refusal = job(PROPS, drawing, 1000).at(0.0).result.err();
        assert!(refusal.is_some_and(|error| error.to_string().contains(" points")), "{drawing}");
    }
}

#[test]
fn gradients_and_mattes_go_along_with_posed_and_dragged_outlines() {
    let card = format!(
        "#declare Card = drawing {{ {SQUARE} fill linear {{ <0, 0>, <1, 0> [0 rgb 0] [1 rgb 1] }}
          fx matte {{ drawing {{ outline {{ <0, 0>, <100, 0>, <0, 100> }} }} }} }}
        #macro Bone(X) drawing {{ outline {{ <X, 50>, <X + 100, 50> open }} }} #end"
    );
    let pixels = |drawing| kinora_cel::raster::rasterise(&[&drawn(&job(&card, drawing, 100).at(0.5))], [100, 100]);
    let expected = pixels("Card translate <300, 0>");
    for drawing in [
        "Card fx poses { { 0.5 }, { drawing { Card translate <600, 0> } } }",
        "Card translate From (0, 0) To (1, <200, 0>) fx loop { 3 mode build }",
        "drawing { Card fx skeleton { 1, Bone(0), { drawing { outline { <0, 50>, <0, 150> open } } } } }
          translate <0, -50> rotate -90 translate <300, 50>",
    ] {
        let differences = expected.iter().zip(pixels(drawing)).flat_map(|(a, b)| [a[0] - b[0], a[3] - b[3]]);
        assert!(differences.map(f32::abs).fold(0.0, f32::max) < 0.01, "{drawing}");
    }
}

#[test]
fn a_variable_may_have_a_parameters_name() {
    let expected = draw("Sample fx zoom { 2 pivot 0 }", 0.0).digest();
    for call in ["k pivot 0", "pivot 0 k k", "k k pivot 0", "k*1, 0", "k 2 pivot 0"] {
        let outcome = job(&format!("{PROPS} #declare k = 2;"), &format!("Sample fx zoom {{ {call} }}"), 1000).at(0.0);
        assert_eq!(flat(&outcome).digest(), expected, "{call}");
    }
}

#[test]
fn see_through_copies_show_through_one_another() {
    let glass = "#declare Glass = drawing { circle { 500, 200 } opacity 0.5 }";
    for copies in
        ["Glass drawing { Glass translate 9 } Glass", "Glass fx repeat { 3 dx 0.01 }", "Glass fx trail { 2 fade 1 }"]
    {
        let drawing = drawn(&job(glass, copies, 100).at(0.0));
        assert_eq!(kinora_cel::raster::rasterise(&[&drawing], [9, 9])[40][3], 0.875, "{copies}");
    }
}

#[test]
fn long_credits_are_drawn_only_near_the_picture_and_look_the_same() {
    let credits = r#"#declare Credits = drawing { text concat("" #for (Line, 1, 200) , "ab\n" #end) size 80 }"#;
    for (placing, most) in [
        ("translate <0, 3000>", 70),
        ("rotate 20 scale <1, -2> translate <0, -5000>", 70),
        ("stroke rgb 1 width 5000 translate <0, 12000>", 400),
        ("translate <0, 20000>", 1),
    ] {
        let outcome = job(credits, &format!("Credits {placing}"), 100).at(0.0);
        let (shown, whole) = (drawn(&outcome), kinora_cel::Cel::as_one(&outcome.frame().scene.cels));
        assert!(shown.parts.len() <= most && whole.parts.len() >= 400, "{placing}: {}", shown.parts.len());
        let [shown, whole] = [shown, whole].map(|drawing| kinora_cel::raster::rasterise(&[&drawing], [400, 20]));
        assert!(shown == whole, "{placing}");
    }
}

#[test]
fn inbetweens_that_take_turns_go_from_key_to_key() {
    let keys = format!("{PROPS} #declare Square = drawing {{ {SQUARE} }}");
    let (early, late) = ("From (0, 0) To (0.5, 1)", "From (0.5, 0) To (1, 1)");
    let at = |drawing: &str, clock| drawn(&job(&keys, drawing, 100).at(clock)).digest();
    for chain in [
        format!("inbetween {{ inbetween {{ Sample, Other, {early} }}, Square, {late} }}"),
        format!("inbetween {{ Sample, inbetween {{ Other, Square, {late} }}, {early} }}"),
    ] {
        assert_eq!(at(&chain, 0.25), at("inbetween { Sample, Other, 0.5 }", 0.0), "{chain}");
        assert_eq!(at(&chain, 0.75), at("inbetween { Other, Square, 0.5 }", 0.0), "{chain}");
    }
}

#[test]
fn a_drawing_may_be_written_out_for_the_parameter_of_that_name() {
    for (call, same) in [
        ("matte { drawing { Moon }, on }", "matte { Moon invert }"),
        ("matte { drawing drawing { Moon } }", "matte { Moon }"),
        ("aim { 1 drawing { Moon } }", "aim { 1 drawing Moon }"),
    ] {
        let [drawing, same] = [call, same].map(|call| draw(&format!("Sample fx {call}"), 0.0).digest());
        assert_eq!(drawing, same, "{call}");
    }
}

#[test]
fn a_page_of_letters_can_be_staggered() {
    let page = r#"#declare Page = drawing { text concat("" #for (Line, 1, 100) , "abcdefghij\n" #end) size 8 }"#;
    let at = |calls: &str| drawn(&job(page, &format!("Page fx pan {{ From (0, 0) To (1, 1) }} {calls}"), 100).at(1.0));
    let (ended, staggered) = (at(""), at("fx stagger { 0.001 }"));
    for letter in [0, 500, 999] {
        let behind = ended.parts[letter].bounds().min - staggered.parts[letter].bounds().min;
        assert!(behind.abs_diff_eq(DVec2::X * ended.rest.size().x * letter as f64 / 1000.0, 1e-6), "{letter}");
    }
}

#[test]
fn thousands_of_pieces_each_take_their_matte_along() {
    let tiles = |side| {
        format!(
            "drawing {{ {SQUARE} scale {side}/100 fx repeat {{ 60 dx 10/{side} }} fx repeat {{ 60 dy 10/{side} }} }}"
        )
    };
    let dots = "outline { <0, 0>, <600, 0>, <600, 600>, <0, 600> } fx stipple { 1/60 dot 0.9 }";
    let call = |flight| format!("{dots} fx matte {{ {} }} {flight} translate 200", tiles(4));
    let cover = |flight| {
        let drawing = drawn(&job("", &call(flight), 500).at(0.0));
        kinora_cel::raster::rasterise(&[&drawing], [500, 500]).iter().map(|pixel| f64::from(pixel[3])).sum::<f64>()
    };
    let (whole, scattered) = (cover(""), cover("fx explode { 0.2 spin 900 }"));
    assert!(whole > 5000.0 && (scattered / whole - 1.0).abs() < 0.1, "{whole} {scattered}");
    assert_says(job("", &call("fx explode { 0.2 } fx wave { 0.1 }"), 500).at(0.0).error(), 2, "million points");
}

#[test]
fn staggered_pieces_are_drawn_alone_as_they_would_be_among_the_others() {
    let key = "From (0, 0) To (0.5, 1)";
    let row = |count, own: &str| {
        let dot = "circle { <100 + 800*I/Count, 300 + 50*mod(I, 3)>, 90 } fill rgb <1, mod(I, 2), 0>";
        format!("#declare Count = {count}; #for (I, 1, Count) drawing {{ {dot} {own} }} #end")
    };
    for (own, all) in [
        (String::new(), format!("fx flip {{ 40 }} fx zoom {{ {key} }} fx tumble {{ 30 }} fx round {{ 0.01 }}")),
        (String::new(), format!("fx shadow {{ 0.2 }} fx trim {{ {key} each }} fx brush {{ 0.01 }}")),
        (String::new(), "fx fade { From (0, 0) To (0.1, 0.5) }".into()),
        (format!("fx zoom {{ {key} }} opacity 0.5"), "fx spin { 20 }".into()),
        (format!("translate {key} opacity From (0, 0) To (0.1, 0.5)"), "scale From (0, 1) To (1, 0.5)".into()),
    ] {
        // An effect on time stands in the way of taking the figure apart, even one that does nothing.
        let [alone, among] = ["", "fx loop { 1 }"].map(|between| {
            let call = format!("{} {all} {between} fx stagger {{ 0.03 }}", row(9, &own));
            kinora_cel::raster::rasterise(&[&drawn(&job("", &call, 60).at(0.6))], [60, 60])
        });
        assert!(alone == among && alone.iter().any(|pixel| pixel[3] > 0.0), "{own} {all}");
        let many = drawn(&job("", &format!("{} {all} fx stagger {{ 1e-4 }}", row(800, &own)), 60).at(0.6));
        assert!(many.parts.len() >= 800, "{own} {all}");
    }
}

#[test]
fn the_parts_of_a_turning_drawing_keep_their_partners_while_it_changes() {
    let pair = |y| format!("drawing {{ circle {{ <200, {y}>, 90 }} }} drawing {{ circle {{ <800, {y}>, 90 }} }}");
    let (turn, progress) = ("From (0, 0) To (1, 300)", "From (0, 0) To (1, 1)");
    let call = format!("{} fx spin {{ {turn} }} fx change {{ {progress}, drawing {{ {} }} }}", pair(500), pair(400));
    let mut job = job("", &call, 100);
    let centres = |step| {
        let drawing = drawn(&job.at(f64::from(step) / 50.0));
        [0, 1].map(|part| drawing.parts[part].bounds().centre())
    };
    for [before, after] in (0..=50).map(centres).collect::<Vec<_>>().array_windows() {
        assert!(before.iter().all(|place| after.iter().any(|next| next.distance(*place) < 50.0)), "{before:?}");
    }
}
