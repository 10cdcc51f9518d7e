//! The values that particular effects give, alone and together.

use crate::{Job, Outcome, assert_says};
use kinora_base::Content;
use kinora_cel::effects::manual::PROPS;
use kinora_cel::{DVec2, Drawing};
use kinora_lang::Setup;

pub fn job(declarations: &str, drawing: &str, height: u32) -> Job {
    let text = format!("cel {{ drawing {{ {drawing} }} }}");
    let working_folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples").into();
    let setup = Setup { reuse: true, image_size: [height; 2], working_folder, ..Setup::default() };
    Job::of_text(format!("{}\n{text}", declarations.replace('\n', " ")), setup)
}

pub fn flat(outcome: &Outcome) -> Drawing {
    let mut drawing = outcome.drawing();
    drawing.flatten(0.02);
    drawing
}

pub fn draw(drawing: &str, clock: f64) -> Drawing {
    flat(&job(PROPS, drawing, 1000).at(clock))
}

fn area(drawing: &Drawing) -> f64 {
    drawing.outlines().map(|outline| outline.area()).sum::<f64>().abs()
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
            [written, meant].map(|drawing| job(&format!("{PROPS} {map}"), drawing, 100).at(0.0).drawing());
        assert_eq!(written.digest(), meant.digest());
    }
    for (cut, pieces) in [("shatter { 0 count 3 }", 3), ("slice { 0 count 5 }", 5)] {
        assert_eq!(draw(&format!("{SQUARE} fx {cut} fx explode {{ 0.3 }}"), 0.0).parts.len(), pieces, "{cut}");
    }
}

#[test]
fn gradients_and_mattes_go_along_with_posed_and_dragged_outlines() {
    let card = format!(
        "#declare Card = drawing {{ {SQUARE} fill linear {{ <0, 0>, <1, 0> [0 rgb 0] [1 rgb 1] }}
          fx matte {{ drawing {{ outline {{ <0, 0>, <100, 0>, <0, 100> }} }} }} }}
        #macro Bone(X) drawing {{ outline {{ <X, 50>, <X + 100, 50> open }} }} #end"
    );
    let pixels = |drawing| kinora_cel::raster::rasterise(&[&job(&card, drawing, 100).at(0.5).drawing()], [100, 100]);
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
        let drawing = job(glass, copies, 100).at(0.0).drawing();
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
        let (shown, whole) = (outcome.drawing(), kinora_cel::Cel::as_one(&outcome.frame().scene.cels));
        assert!(shown.parts.len() <= most && whole.parts.len() >= 400, "{placing}: {}", shown.parts.len());
        let [shown, whole] = [shown, whole].map(|drawing| kinora_cel::raster::rasterise(&[&drawing], [400, 20]));
        assert!(shown == whole, "{placing}");
    }
}

#[test]
fn inbetweens_that_take_turns_go_from_key_to_key() {
    let keys = format!("{PROPS} #declare Square = drawing {{ {SQUARE} }}");
    let (early, late) = ("From (0, 0) To (0.5, 1)", "From (0.5, 0) To (1, 1)");
    let at = |drawing: &str, clock| job(&keys, drawing, 100).at(clock).drawing().digest();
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
    let at =
        |calls: &str| job(page, &format!("Page fx pan {{ From (0, 0) To (1, 1) }} {calls}"), 100).at(1.0).drawing();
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
        let drawing = job("", &call(flight), 500).at(0.0).drawing();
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
            kinora_cel::raster::rasterise(&[&job("", &call, 60).at(0.6).drawing()], [60, 60])
        });
        assert!(alone == among && alone.iter().any(|pixel| pixel[3] > 0.0), "{own} {all}");
        let many = job("", &format!("{} {all} fx stagger {{ 1e-4 }}", row(800, &own)), 60).at(0.6).drawing();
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
        let drawing = job.at(f64::from(step) / 50.0).drawing();
        [0, 1].map(|part| drawing.parts[part].bounds().centre())
    };
    for [before, after] in (0..=50).map(centres).collect::<Vec<_>>().array_windows() {
        assert!(before.iter().all(|place| after.iter().any(|next| next.distance(*place) < 50.0)), "{before:?}");
    }
}
