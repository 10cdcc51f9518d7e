//! kinora's own commands, given an INI file in place of a scene.

use crate::farm::submit;
use crate::sandbox::{Sandbox, assert_says};

const SCENE: &str =
    "background { rgb clock/Top }\n#debug concat(str(frame_number, 0, 0), \":\", str(clock, 0, 0), \" \")";
const INI: &str = "\u{feff}Input_File_Name=my scene\r\nWidth=6\r\nHeight=4\r\nInitial_Frame=0\r\nFinal_Frame=3\r\n\
    Initial_Clock=10\r\nFinal_Clock=40\r\nDeclare=Top=40\r\n[part]\r\nSubset_Start_Frame=2\r\n";

#[test]
fn an_ini_file_gives_the_scene_size_frames_and_clock() {
    let sandbox =
        Sandbox::with(&[("old/my scene.pov", SCENE), ("old/job.INI", &INI.replace("my scene", "\"my scene\""))]);
    assert_eq!(sandbox.printed("check old/job.INI --frames 0-"), "0:10 1:20 2:30 3:40 ");
    sandbox.succeed("render old/job.INI -o f/#.png");
    assert_eq!(sandbox.greys(&["f/0.png", "f/3.png"]), [64, 255]);
    assert_eq!(sandbox.image("f/0.png").dimensions(), (6, 4));
    assert_eq!(sandbox.run("estimate old/job.INI[part] --json").success().json()["frames"], 2);
    assert_says(&sandbox.printed("estimate old/job.INI --size 8x2 --duration 1 --fps 3"), "3 frames of 8 x 2");
    sandbox.succeed("render old/job.INI --declare Top=80 --frames 3 -o g/#.png");
    assert_eq!(sandbox.greys(&["g/3.png"]), [128]);
}

#[test]
fn an_ini_file_without_a_scene_names_the_cause() {
    let sandbox = Sandbox::with(&[("a.ini", "Width=4"), ("b.ini", "Input_File_Name=gone.pov")]);
    sandbox.fail("render a.ini", "a.ini names no scene file");
    sandbox.fail("check b.ini", "cannot find the scene gone.pov");
    sandbox.write("a.pov", "");
    sandbox.succeed("render a.ini");
    assert_eq!(sandbox.image("a.png").dimensions(), (4, 600));
}

#[test]
fn a_pack_and_a_farm_keep_the_film_of_an_ini_file() {
    let ini = "Input_File_Name=\"my scene\"\nWidth=6\nHeight=4\nFinal_Frame=4\nInitial_Clock=10\nFinal_Clock=40\n\
        Declare='Word=\"ab cd\"'\nLibrary_Path=lib\nInclude_Header=top.inc\nPost_Scene_Command=false\n\
        [part]\nSubset_Start_Frame=3\n";
    let header = ("old/lib/top.inc", "#declare Top = 8 * strlen(Word);");
    let sandbox = Sandbox::with(&[("old/my scene.pov", SCENE), ("old/job.ini", ini), header]);
    sandbox.succeed("pack old/job.ini -o p");
    submit(&sandbox, "farm slurm old/job.ini[part] -o farm/#.png --chunks 1").success();
    std::fs::remove_dir_all(sandbox.path("old")).unwrap();

    sandbox.succeed("render p/kinora-pack.ini -o f/#.png");
    assert_eq!(sandbox.greys(&["f/1.png", "f/3.png", "f/4.png"]), [64, 191, 255]);
    assert!(!sandbox.text("p/kinora-pack.ini").contains("Command"));
    let job = format!("farm/.kinora/farm/{}", sandbox.list("farm/.kinora/farm")[0]);
    sandbox.succeed(&format!("farm work {job} 0"));
    submit(&sandbox, &format!("farm finish {job}")).success();
    assert_eq!(sandbox.list("farm"), [".kinora", "3.png", "4.png"]);
    assert_eq!(sandbox.greys(&["farm/3.png", "farm/4.png"]), [191, 255]);
    assert_eq!(sandbox.image("farm/3.png").dimensions(), (6, 4));
}
