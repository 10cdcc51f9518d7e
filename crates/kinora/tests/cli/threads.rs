//! Frames that are worked on side by side give what they give one by one.

use crate::sandbox::Sandbox;

/// Evaluation takes nearly all the time, so that several threads do it.
fn film(body: &str) -> String {
    format!(
        "// ANIMATION 1200\n#version 3.7;
        #declare Sum = clock; #for (I, 1, 20000) #declare Sum = Sum + sin(I); #end
        #declare Shade = clock; #warning \"once\"
        #debug concat(\"<\", str(frame_number, 0, 0), \">\")
        {body}
        sphere {{ <clock, 0, 3>, 1 pigment {{ rgb Shade }} finish {{ ambient 1 }} }}"
    )
}

/// Renders a film, and returns what was printed and the pictures.
fn outcome(scene: &str, threads: u32) -> (String, Vec<Vec<u8>>) {
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    let said = sandbox.succeed(&format!("-q render a.pov --size 16x12 --threads {threads} -o f.png"));
    (said, (1..=30).map(|frame| sandbox.read(&format!("f{frame:06}.png"))).collect())
}

#[test]
fn pictures_and_messages_do_not_depend_on_the_threads() {
    let late_state = "#if (frame_number > 20) #fopen In \"n.txt\" read #read (In, Shade) #end
        #if (frame_number >= 20) #fopen Out \"n.txt\" write #write (Out, 0.9*Shade) #fclose Out #end";
    let late_feedback = "#if (frame_number > 20)
        plane { z, 5 pigment { image_map { concat(\"f\", str(frame_number - 1, -6, 0), \".png\") } } finish { ambient 1 } } #end";
    for body in ["", late_state, late_feedback] {
        let (alone, together) = (outcome(&film(body), 1), outcome(&film(body), 6));
        assert!(alone.0.contains("<1><2><3>") && alone.0.contains("<29><30>"), "{}", alone.0);
        assert_eq!(alone.0, together.0);
        assert!(alone.1 == together.1, "{body}");
    }
}

#[test]
fn a_failing_frame_leaves_just_the_frames_before_it() {
    let sandbox = Sandbox::with(&[("a.pov", &film("#if (frame_number = 23) #error \"too late\" #end"))]);
    sandbox.fail("render a.pov --size 16x12 --threads 6 -o out/f.png", "too late");
    assert_eq!(sandbox.list("out").iter().filter(|name| name.ends_with(".png")).count(), 22);
}
