//! POV-Ray's command line.

use crate::desk::{Desk, FADE, FILM, KINORA, Outcome, assert_says, wait_until};
use std::process::Stdio;

const GREY: &str = "#version 3.7; global_settings { assumed_gamma 1 } background { rgb <0.2, 0.5, 0.002> }";

#[test]
fn every_file_type_holds_the_picture_and_nothing_else_is_left() {
    let desk = Desk::with(&[("a.pov", GREY)]);
    for (letter, extension) in
        [("N", "png"), ("N16", "png"), ("T", "tga"), ("C", "tga"), ("P", "ppm"), ("B", "bmp"), ("J", "jpg")]
    {
        desk.succeed(&format!("+Ia +W8 +H6 +F{letter}"));
        let pixel = desk.image(&format!("a.{extension}"))[(7, 5)].0;
        assert!(pixel.iter().zip([124, 188, 7]).all(|(&got, wanted)| got.abs_diff(wanted) <= 2), "{letter}: {pixel:?}");
    }
    for (letter, name) in [("E", "a.exr"), ("H", "a.hdr")] {
        desk.succeed(&format!("a.pov +W8 +H6 +F{letter}"));
        assert_eq!(image::open(desk.path(name)).unwrap().to_rgb32f()[(0, 0)][1], 0.5);
    }
    desk.succeed("a.pov +W8 +H6 -F +Ounwritten");
    assert_eq!(desk.list("").join(" "), "a.bmp a.exr a.hdr a.jpg a.png a.pov a.ppm a.tga");
}

#[test]
fn frames_follow_one_another_on_standard_output() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    let stdout = desk.run("a.pov +W1 +H1 +KFF2 Output_File_Type=P +O-").success().stdout;
    assert_eq!(stdout, b"P6\n1 1\n255\n\0\0\0P6\n1 1\n255\n\xff\xff\xff");
    assert_eq!(desk.list(""), ["a.pov"]);
}

#[test]
fn a_scene_can_come_from_standard_input() {
    let desk = Desk::with(&[("a.pov", GREY)]);
    let input = std::fs::File::open(desk.path("a.pov")).unwrap();
    Outcome::of(desk.command(KINORA, "+I- +Ob +W2 +H2").stdin(input)).success();
    assert_eq!(desk.greys(&["b.png"]), [124]);
}

#[test]
fn an_ini_file_gives_sections_declarations_and_libraries() {
    let ini = "\u{feff}input_file_name = my scène.pov\r\nLibrary_Path=my parts\\new\r\nDeclare=Shade=0.2\r\n\
               +W4 +H2\r\n[Tall]\r\nHeight=5.9 ; as ASE writes it\r\n";
    let desk = Desk::with(&[
        ("job.ini", ini),
        ("my scène.pov", "#include \"sky.inc\""),
        ("my parts/new/sky.inc", "background { rgb Shade }"),
    ]);
    desk.succeed("job.ini[tall] Declare=Shade=1 +GIagain.ini");
    assert_eq!((desk.image("my scène.png").dimensions(), desk.greys(&["my scène.png"])), ((4, 5), vec![51]));
    desk.succeed("again +Oa~b");
    assert_eq!(desk.image("a b.png"), desk.image("my scène.png"));
}

#[test]
fn the_scene_sees_povrays_animation_variables() {
    let scene = r#"#debug concat(vstr(4, <frame_number, clock, clock_delta, final_frame>, " ", 0, 2), "\n")"#;
    let desk = Desk::with(&[("a.pov", scene)]);
    desk.succeed("a.pov +W1 +H1 +KFI3 +KFF6 +KI2 +KF4 +KC +SF4 +STP2 +GDlog.txt");
    assert_eq!(desk.text("log.txt"), "4.00 2.50 0.50 7.00\n6.00 3.50 0.50 7.00\n");
    assert_eq!(desk.list(""), ["a.pov", "a4.png", "a6.png", "log.txt"]);
    assert_eq!(desk.succeed("a.pov +W1 +H1 -GA"), "");
}

#[test]
fn a_partial_render_is_the_whole_ones_part_on_black() {
    let desk = Desk::with(&[("a.pov", FILM)]);
    desk.succeed("a.pov +W40 +H30 +Owhole");
    desk.succeed("a.pov +W40 +H30 +Opart +SC11 +EC0.5 +SR0.5");
    let whole = desk.image("whole.png");
    for (x, y, pixel) in desk.image("part.png").enumerate_pixels() {
        assert_eq!(pixel.0, if (10..20).contains(&x) && y >= 15 { whole[(x, y)].0 } else { [0, 0, 0, 255] });
    }
}

#[test]
fn failures_exit_with_1_and_speak_ascii_to_a_pipe() {
    let desk = Desk::with(&[("scène.pov", "#debug \"parsed\"\nsphère")]);
    desk.fail("scène.pov +Z", "+Z");
    desk.fail("+Imissing", "missing");
    let refused = desk.run("scène.pov +Onowhere/a");
    assert!(!refused.stderr.contains("parsed"));
    refused.failure("nowhere/a.png");
    let outcome = desk.run("scène.pov -D");
    assert!(outcome.stderr.is_ascii());
    outcome.failure("sc?ne.pov:2");
}

#[test]
fn continuing_keeps_only_frames_that_are_whole_and_current() {
    let desk = Desk::with(&[("a.pov", FILM)]);
    let job = "a.pov +W32 +H24 +KFF6";
    assert_says(&desk.succeed(job), "6 frames rendered");
    assert_says(&desk.succeed(job), "6 frames rendered");
    let third = desk.read("a3.png");
    desk.write("a3.png", &third[..third.len() - 1]);
    let said = desk.succeed(&format!("{job} +C"));
    assert_says(&said, "a3.png is damaged");
    assert_says(&said, "1 frame rendered, 5 reused");
    assert_eq!(desk.read("a3.png"), third);

    desk.write("a.pov", FILM.replace("<1, 0.2, 0.1>", "<0, 0.2, 1>"));
    let said = desk.succeed(&format!("{job} +C"));
    assert_says(&said, "changed");
    assert_says(&said, "6 frames rendered");
    assert_eq!(desk.list("").len(), 7);
}

#[test]
fn a_killed_animation_continues_to_the_unbroken_one() {
    let desk = Desk::with(&[("a.pov", FILM), ("whole/x", ""), ("broken/x", "")]);
    let job = "a.pov +W96 +H72 +A +KFF30";
    desk.succeed(&format!("{job} +Owhole/"));
    let running = desk.start(&format!("{job} +Obroken/"));
    wait_until(|| desk.path("broken/a02.png").exists());
    drop(running);
    assert_says(&desk.succeed(&format!("{job} +Obroken/ +C")), "reused");
    assert_eq!(desk.list("broken"), desk.list("whole"));
    for name in desk.list("whole") {
        assert!(desk.read(&format!("broken/{name}")) == desk.read(&format!("whole/{name}")), "{name}");
    }
}

#[test]
fn a_closed_pipe_is_a_clear_error() {
    let desk = Desk::with(&[("a.pov", GREY)]);
    let mut command = desk.command(KINORA, "a.pov +W400 +H300 +FP +O-");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    Outcome::from(child.wait_with_output().unwrap()).failure("cannot write to standard output");
}

#[cfg(unix)]
mod linked {
    use super::*;

    /// With `bin/povray` leading to kinora.
    fn linked_desk(files: &[(&str, &str)]) -> Desk {
        let desk = Desk::with(files);
        std::fs::create_dir(desk.path("bin")).unwrap();
        std::os::unix::fs::symlink(KINORA, desk.path("bin/povray")).unwrap();
        desk
    }

    #[test]
    fn a_link_named_povray_takes_a_bare_scene() {
        let desk = linked_desk(&[("a.pov", GREY), ("povray.ini", "")]);
        Outcome::of(&mut desk.command(desk.path("bin/povray"), "a.pov")).success();
        assert_eq!(desk.image("a.png").dimensions(), (160, 120));
    }

    #[test]
    fn shell_outs_need_a_flag_and_take_names_as_text() {
        let ini = "+KFF3 +W1 +H1\nPre_Frame_Command=test %n = 2\nPre_Frame_Return=-S\n\
                   Post_Frame_Command=test -f %o && echo %o \"%s\" '%k' 100%% >> log\n";
        let desk = Desk::with(&[("$(touch x) it's.pov", FADE), ("job.ini", ini)]);
        assert_says(&desk.succeed("job.ini $(touch~x)~it's.pov -F"), "--allow-shell");
        assert_eq!(desk.list("").len(), 2);
        desk.succeed("job.ini $(touch~x)~it's.pov --allow-shell");
        assert_eq!(
            desk.text("log"),
            "$(touch x) it's1.png $(touch x) it's 0 100%\n$(touch x) it's3.png $(touch x) it's 1 100%\n"
        );
        assert!(!desk.path("x").exists());
    }

    /// Runs Python that calls `povray`, and returns the picture that it leaves in `out.png`.
    fn through_python(program: &str) -> image::RgbaImage {
        let desk = linked_desk(&[("caller.py", program)]);
        let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
        Outcome::of(desk.command("python3", "caller.py").env("PATH", path)).success();
        assert!(desk.read("out.png").windows(7).any(|text| text == b"kinora "), "another povray was run");
        desk.image("out.png")
    }

    fn assert_red_in_the_middle(picture: &image::RgbaImage) {
        let [red, green, _, alpha] = picture[(picture.width() / 2, picture.height() / 2)].0;
        assert!(red > 60 && red - 50 > green && alpha == 255, "{red} {green} {alpha}");
    }

    #[test]
    #[ignore = "needs python3 with ase"]
    fn ase_renders_through_the_link() {
        let program = "import ase, ase.io\nase.io.write('out.pov', ase.Atoms('O'), povray_settings={'canvas_width': 64}).render()";
        assert_red_in_the_middle(&through_python(program));
    }

    #[test]
    #[ignore = "needs python3 with vapory"]
    fn vapory_renders_through_the_link() {
        let program = "from vapory import *
ball = Sphere([0, 0, 0], 1, Texture(Pigment('color', [1, 0, 0])))
scene = Scene(Camera('location', [0, 0, -4], 'look_at', [0, 0, 0]), objects=[LightSource([0, 2, -9], 'color', [1, 1, 1]), ball])
scene.render('out.png', width=64, height=48, antialiasing=0.1)
assert scene.render(width=64, height=48)[24, 32, 0] > 100";
        assert_red_in_the_middle(&through_python(program));
    }

    #[test]
    #[ignore = "needs python3 with fdray"]
    fn fdray_renders_through_the_link() {
        let program = "from fdray import *
scene = Scene(Camera(30, 20), LightSource((10, 5, 5), 'white'), Sphere((0, 0, 0), 0.5, Color('red')))
Renderer(64, 48).render(scene, 'out.png')";
        assert_red_in_the_middle(&through_python(program));
    }
}
