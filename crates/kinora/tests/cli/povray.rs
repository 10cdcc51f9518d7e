//! POV-Ray's command line.

use crate::sandbox::{FADE, FILM, KINORA, Outcome, Sandbox, assert_says, wait_until};
use std::process::Stdio;

const GREY: &str = "#version 3.7; global_settings { assumed_gamma 1 } background { rgb <0.2, 0.5, 0.002> }";

#[test]
fn every_file_type_holds_the_picture_and_nothing_else_is_left() {
    let sandbox = Sandbox::with(&[("a.pov", GREY)]);
    for (letter, extension) in
        [("N", "png"), ("N16", "png"), ("T", "tga"), ("C", "tga"), ("P", "ppm"), ("B", "bmp"), ("J", "jpg")]
    {
        sandbox.succeed(&format!("+Ia +W8 +H6 +F{letter}"));
        let pixel = sandbox.image(&format!("a.{extension}"))[(7, 5)].0;
        assert!(pixel.iter().zip([124, 188, 7]).all(|(&got, wanted)| got.abs_diff(wanted) <= 2), "{letter}: {pixel:?}");
    }
    for (letter, name) in [("E", "a.exr"), ("H", "a.hdr")] {
        sandbox.succeed(&format!("a.pov +W8 +H6 +F{letter}"));
        assert_eq!(image::open(sandbox.path(name)).unwrap().to_rgb32f()[(0, 0)][1], 0.5);
    }
    sandbox.succeed("a.pov +W8 +H6 -F +Ounwritten");
    assert_eq!(sandbox.list("").join(" "), "a.bmp a.exr a.hdr a.jpg a.png a.pov a.ppm a.tga");
}

#[test]
fn frames_follow_one_another_on_standard_output() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    let stdout = sandbox.run("a.pov +W1 +H1 +KFF2 Output_File_Type=P +O-").success().stdout;
    assert_eq!(stdout, b"P6\n1 1\n255\n\0\0\0P6\n1 1\n255\n\xff\xff\xff");
    assert_eq!(sandbox.list(""), ["a.pov"]);
}

#[test]
fn a_scene_can_come_from_standard_input() {
    let sandbox = Sandbox::with(&[("a.pov", GREY)]);
    let input = std::fs::File::open(sandbox.path("a.pov")).unwrap();
    Outcome::of(sandbox.command(KINORA, "+I- +Ob +W2 +H2").stdin(input)).success();
    assert_eq!(sandbox.greys(&["b.png"]), [124]);
}

#[test]
fn an_ini_file_gives_sections_declarations_and_libraries() {
    let ini = "\u{feff}input_file_name = my scène.pov\r\nLibrary_Path=my parts\\new\r\nDeclare=Shade=0.2\r\n\
               +W4 +H2\r\n[Tall]\r\nHeight=5.9 ; as ASE writes it\r\n";
    let sandbox = Sandbox::with(&[
        ("job.ini", ini),
        ("my scène.pov", "#include \"sky.inc\""),
        ("my parts/new/sky.inc", "background { rgb Shade }"),
    ]);
    sandbox.succeed("job.ini[tall] Declare=Shade=1 +GIagain.ini");
    assert_eq!((sandbox.image("my scène.png").dimensions(), sandbox.greys(&["my scène.png"])), ((4, 5), vec![51]));
    sandbox.succeed("again +Oa~b");
    assert_eq!(sandbox.image("a b.png"), sandbox.image("my scène.png"));
}

#[test]
fn the_scene_sees_povrays_animation_variables() {
    let scene = r#"#debug concat(vstr(4, <frame_number, clock, clock_delta, final_frame>, " ", 0, 2), "\n")"#;
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    sandbox.succeed("a.pov +W1 +H1 +KFI3 +KFF6 +KI2 +KF4 +KC +SF4 +STP2 +GDlog.txt");
    assert_eq!(sandbox.text("log.txt"), "4.00 2.50 0.50 7.00\n6.00 3.50 0.50 7.00\n");
    assert_eq!(sandbox.list(""), ["a.pov", "a4.png", "a6.png", "log.txt"]);
    assert_eq!(sandbox.succeed("a.pov +W1 +H1 -GA"), "");
}

#[test]
fn a_partial_render_is_the_whole_ones_part_on_black() {
    let sandbox = Sandbox::with(&[("a.pov", FILM)]);
    sandbox.succeed("a.pov +W40 +H30 +Owhole");
    sandbox.succeed("a.pov +W40 +H30 +Opart +SC11 +EC0.5 +SR0.5");
    let whole = sandbox.image("whole.png");
    for (x, y, pixel) in sandbox.image("part.png").enumerate_pixels() {
        assert_eq!(pixel.0, if (10..20).contains(&x) && y >= 15 { whole[(x, y)].0 } else { [0, 0, 0, 255] });
    }
}

#[test]
fn failures_exit_with_1_and_speak_ascii_to_a_pipe() {
    let sandbox = Sandbox::with(&[("scène.pov", "#debug \"parsed\"\nsphère")]);
    sandbox.fail("scène.pov +Z", "+Z");
    sandbox.fail("+Imissing", "missing");
    let refused = sandbox.run("scène.pov +Onowhere/a");
    assert!(!refused.stderr.contains("parsed"));
    refused.failure("nowhere/a.png");
    let outcome = sandbox.run("scène.pov -D");
    assert!(outcome.stderr.is_ascii());
    outcome.failure("sc?ne.pov:2");
}

#[test]
fn continuing_keeps_only_frames_that_are_whole_and_current() {
    let sandbox = Sandbox::with(&[("a.pov", FILM)]);
    let job = "a.pov +W32 +H24 +KFF6";
    assert_says(&sandbox.succeed(job), "6 frames rendered");
    assert_says(&sandbox.succeed(job), "6 frames rendered");
    let third = sandbox.read("a3.png");
    sandbox.write("a3.png", &third[..third.len() - 1]);
    let said = sandbox.succeed(&format!("{job} +C"));
    assert_says(&said, "a3.png is damaged");
    assert_says(&said, "1 frame rendered, 5 reused");
    assert_eq!(sandbox.read("a3.png"), third);

    sandbox.write("a.pov", FILM.replace("<1, 0.2, 0.1>", "<0, 0.2, 1>"));
    let said = sandbox.succeed(&format!("{job} +C"));
    assert_says(&said, "changed");
    assert_says(&said, "6 frames rendered");
    assert_eq!(sandbox.list("").len(), 7);
}

#[test]
fn a_killed_animation_continues_to_the_unbroken_one() {
    let sandbox = Sandbox::with(&[("a.pov", FILM), ("whole/x", ""), ("broken/x", "")]);
    let job = "a.pov +W96 +H72 +A +KFF30";
    sandbox.succeed(&format!("{job} +Owhole/"));
    let running = sandbox.start(&format!("{job} +Obroken/"));
    wait_until(|| sandbox.path("broken/a02.png").exists());
    drop(running);
    assert_says(&sandbox.succeed(&format!("{job} +Obroken/ +C")), "reused");
    assert_eq!(sandbox.list("broken"), sandbox.list("whole"));
    assert!(sandbox.frames("broken") == sandbox.frames("whole"));
}

#[test]
fn a_closed_pipe_is_a_clear_error() {
    let sandbox = Sandbox::with(&[("a.pov", GREY)]);
    let mut command = sandbox.command(KINORA, "a.pov +W400 +H300 +FP +O-");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    Outcome::from(child.wait_with_output().unwrap()).failure("cannot write to standard output");
}

#[cfg(unix)]
mod linked {
    use super::*;

    /// Returns a sandbox in which `bin/povray` leads to kinora.
    fn linked_sandbox(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox::with(files);
        std::fs::create_dir(sandbox.path("bin")).unwrap();
        std::os::unix::fs::symlink(KINORA, sandbox.path("bin/povray")).unwrap();
        sandbox
    }

    #[test]
    fn a_link_named_povray_takes_a_bare_scene() {
        let sandbox = linked_sandbox(&[("a.pov", GREY), ("povray.ini", "")]);
        sandbox.run_program(sandbox.path("bin/povray"), "a.pov").success();
        assert_eq!(sandbox.image("a.png").dimensions(), (160, 120));
    }

    #[test]
    fn shell_outs_need_a_flag_and_take_names_as_text() {
        let ini = "+KFF3 +W1 +H1\nPre_Frame_Command=test %n = 2\nPre_Frame_Return=-S\n\
                   Post_Frame_Command=test -f %o && echo %o \"%s\" '%k' 100%% >> log\n";
        let sandbox = Sandbox::with(&[("$(touch x) it's.pov", FADE), ("job.ini", ini)]);
        assert_says(&sandbox.succeed("job.ini $(touch~x)~it's.pov -F"), "--allow-shell");
        assert_eq!(sandbox.list("").len(), 2);
        sandbox.succeed("job.ini $(touch~x)~it's.pov --allow-shell");
        assert_eq!(
            sandbox.text("log"),
            "$(touch x) it's1.png $(touch x) it's 0 100%\n$(touch x) it's3.png $(touch x) it's 1 100%\n"
        );
        assert!(!sandbox.path("x").exists());
    }

    /// Runs Python that calls `povray`, and returns the picture that it leaves in `out.png`.
    fn through_python(program: &str) -> image::RgbaImage {
        let sandbox = linked_sandbox(&[("caller.py", program)]);
        Outcome::of(sandbox.command("python3", "caller.py").env("PATH", sandbox.search_path())).success();
        assert!(sandbox.read("out.png").windows(7).any(|text| text == b"kinora "), "another povray was run");
        sandbox.image("out.png")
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
