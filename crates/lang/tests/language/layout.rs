//! Measuring drawings, anchoring them, and `project`.

use crate::{Job, PRINTERS, assert_prints, assert_says, run};
use kinora_base::Content;
use kinora_lang::Setup;

const BOX: &str = "#declare Box = drawing { outline { <100, 200>, <300, 200>, <300, 250>, <100, 250> } }";
/// It shows 8 by 4 units of the plane z = 0.
const CAMERA: &str = "camera { location -4*z right 2*x up y }";

fn job(text: &str, image_size: [u32; 2]) -> Job {
    Job::of_text(format!("{PRINTERS}{text}"), Setup { reuse: true, image_size, ..Setup::default() })
}

#[test]
fn drawings_are_measured_as_they_are_drawn() {
    let measured =
        |items: &str| format!("{BOX} #declare D = drawing {{ {items} }} V(min_extent(D), 3) V(max_extent(D), 3)");
    assert_prints(&[
        (&measured("Box"), "<100.00,200.00,0.00> <300.00,250.00,0.00>"),
        (&measured("Box stroke rgb 1 width 10"), "<95.00,195.00,0.00> <305.00,255.00,0.00>"),
        (&measured("Box fx zoom { 2 } translate From (0, 5) To (1, 9)"), "<5.00,180.00,0.00> <405.00,280.00,0.00>"),
        (&measured("Box fx write { 0 }"), "<100.00,200.00,0.00> <300.00,250.00,0.00>"),
        (&measured(""), "<0.00,0.00,0.00> <0.00,0.00,0.00>"),
    ]);
}

#[test]
fn a_turn_in_depth_is_refused_whenever_its_keys_lie() {
    let turned = |angle: &str| run(&format!("{BOX} cel {{ Box rotate From (2, 0) To (3, {angle}) }}"));
    assert_eq!(turned("90*x").error().message, "a drawing rotates about z only");
    assert!(turned("90*z").result.is_ok() && turned("90").result.is_ok());
}

#[test]
fn an_anchor_follows_the_shape_of_the_picture() {
    for (items, size, corner) in [
        ("anchor bottom_left, <40, 30>", [200, 100], [-460.0, 30.0]),
        ("anchor bottom_left, <40, 30>", [100, 200], [290.0, 30.0]),
        ("anchor top_right, 40", [200, 100], [1260.0, 910.0]),
        ("anchor top, 40", [200, 100], [400.0, 910.0]),
        ("anchor right, <40, 30>", [100, 100], [760.0, 505.0]),
        ("scale 2 anchor centre translate 1", [300, 100], [301.0, 451.0]),
        ("anchor left, From (0, -200) To (1, 0)", [100, 100], [-100.0, 475.0]),
    ] {
        let outcome = job(&format!("{BOX} cel {{ Box {items} }}"), size).at(0.5);
        assert_eq!(outcome.frame().scene.cels[0].drawing.bounds().min.to_array(), corner, "{items}");
    }
}

#[test]
fn an_anchored_counter_stays_put() {
    for kind in ["math", "text"] {
        let start = |digits: &str| {
            let outcome = job(&format!("cel {{ {kind} \"t = {digits}\" anchor bottom_right }}"), [200, 100]).at(0.0);
            outcome.frame().scene.cels[0].drawing.parts[0].bounds().min
        };
        assert!(["11", "47"].iter().all(|digits| start(digits).abs_diff_eq(start("30"), 1e-9)), "{kind}");
    }
}

#[test]
fn project_uses_the_camera_that_the_frame_ends_with() {
    for scene in [
        format!("{CAMERA} V(project(<1, 1, 0>), 2)"),
        format!("V(project(<1, 1, 0>), 2) {CAMERA}"),
        format!("camera {{ location 9 }} V(project(<1, 1, 0>), 2) #macro Look() {CAMERA} #end #if (1) Look() #end"),
        format!("V(project(<1, 1, 0>), 2) #include \"math.inc\" #declare C = {CAMERA} camera {{ C }}"),
        "V(project(<1, 1, 0>), 2) #declare A = 2; #for (I, 1, 2) #declare A = A + 1; #end \
         camera { orthographic location -z right 2*A*x up A*y }"
            .into(),
    ] {
        let mut job = job(&scene, [200, 100]);
        for clock in [0.0, 1.0] {
            let outcome = job.at(clock);
            assert_eq!((outcome.text(), outcome.frame().read_clock), ("<750.00,750.00>", false), "{scene}");
        }
    }
}

#[test]
fn project_follows_a_keyed_camera_at_every_time() {
    let camera = "camera { location <From (0, 0) To (1, 2), 0, -4> right 2*x up y }";
    let mut film = job(
        &format!("#declare P = project(0); V(P, 2) V(lag(0.25, P), 2) V(lag(0.5, project(0)), 2) {camera}"),
        [200, 100],
    );
    assert_eq!(film.at(0.5).text(), "<250.00,500.00> <375.00,500.00> <500.00,500.00>");
    assert_eq!(film.at(1.0).text(), "<0.00,500.00> <125.00,500.00> <250.00,500.00>");

    let cels = |place: &str| {
        let scene = format!("cel {{ circle {{ {place}, 5 }} fx retime {{ 0.25 }} }} {camera}");
        job(&scene, [200, 100]).at(0.5).frame().scene.cels.digest()
    };
    assert_eq!(cels("project(0)"), cels("<375, 500>"));
}

#[test]
fn a_point_behind_the_camera_is_out_of_the_picture() {
    assert_eq!(
        job(&format!("{CAMERA} S((project(<1, 0, -9>).x > 1e4)) S((project(-4*z).y < -1e4))"), [200, 100])
            .at(0.0)
            .text(),
        "1.0000 1.0000"
    );
    assert_says(run("camera { omnimax } V(project(z), 2)").error(), 4, "cannot follow");
}

#[test]
fn the_words_for_layout_stay_free_as_names() {
    assert_prints(&[(
        "#declare project = 1; #declare anchor = 2; #declare math = 3; S(project + anchor + math)",
        "6.0000",
    )]);
}
