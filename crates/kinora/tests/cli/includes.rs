//! `kinora includes install`, from folders and a server of the test's own, and the built-in includes in an export.

use crate::sandbox::{KINORA, Outcome, Sandbox, assert_says};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

const POVRAY_INCLUDES: &str = "/usr/share/povray-3.7/include";
const INSTALLED: &str = "data/kinora/include";

fn install(sandbox: &Sandbox, source: &str) -> Outcome {
    let mut command = sandbox.command(KINORA, "includes install --from");
    let data = sandbox.path("data");
    Outcome::of(command.arg(source).env("XDG_DATA_HOME", &data).env("LOCALAPPDATA", &data).env("no_proxy", "*"))
}

/// Serves POV-Ray's folder on loopback, with `change` made to each file. A file that it empties is not found.
fn serve(change: fn(&str, &mut Vec<u8>)) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let name = request[0].split([' ', '/']).nth(2).unwrap();
            let mut body = std::fs::read(Path::new(POVRAY_INCLUDES).join(name)).unwrap();
            change(name, &mut body);
            let status = if body.is_empty() { "404 Not Found" } else { "200 OK" };
            let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    address
}

#[test]
fn a_folder_of_other_files_installs_nothing() {
    let sandbox = Sandbox::with(&[("other/Mount1.png", "not that file")]);
    install(&sandbox, "other").failure("Mount1.png from other is not the file of POV-Ray 3.7.0.10");
    install(&sandbox, "nowhere").failure("cannot read nowhere");
    assert_eq!(sandbox.list("data/kinora"), Vec::<String>::new());
}

#[test]
#[ignore = "needs povray"]
fn an_installation_names_the_licence_and_mends_a_damaged_one() {
    let sandbox = Sandbox::with(&[]);
    assert_says(&install(&sandbox, POVRAY_INCLUDES).success().stderr, "CC BY-SA 3.0");
    assert_eq!((sandbox.list("data/kinora").len(), sandbox.list(INSTALLED).len()), (1, 66));
    assert_says(&install(&sandbox, "nowhere").success().stderr, "already");

    let (woods, own) = (format!("{INSTALLED}/woods.inc"), format!("{INSTALLED}/own.inc"));
    let intact = sandbox.read(&woods);
    sandbox.write(&woods, "damaged");
    sandbox.write(&own, "mine");
    install(&sandbox, POVRAY_INCLUDES).success();
    assert!(sandbox.read(&woods) == intact && sandbox.text(&own) == "mine");
}

#[test]
#[ignore = "needs povray and curl"]
fn a_download_installs_all_or_nothing() {
    let sandbox = Sandbox::with(&[]);
    let without_stones = serve(|name, body| body.retain(|_| name != "stones.inc"));
    install(&sandbox, &without_stones).failure("cannot fetch stones.inc");
    let altered = serve(|name, body| body[0] ^= u8::from(name == "woods.inc"));
    install(&sandbox, &altered).failure("woods.inc from http");
    let huge = serve(|_, body| body.resize(1 << 20, 0));
    install(&sandbox, &huge).failure("cannot fetch Mount1.png");
    assert_eq!(sandbox.list("data/kinora"), Vec::<String>::new());

    install(&sandbox, &serve(|_, _| {})).success();
    assert_eq!(sandbox.list(INSTALLED).len(), 66);
}

#[test]
fn every_part_of_studio_inc_renders_and_is_exported() {
    let mut scene = String::from(
        "#version 3.7;\nglobal_settings { assumed_gamma 1 }\n#include \"studio.inc\"\n\
         camera { location <0, 3, -9> look_at y }\nStudio_Spotlight(0.1, 0, 4)\nStudio_Seamless(rgb 0.5, 5)\n",
    );
    for rig in ["Three_Point", "Softbox", "Daylight", "Sunset", "Neon"] {
        scene += &format!("Studio_{rig}(0.1, 20)\n");
    }
    for backdrop in ["Grid", "Showroom", "Day_Sky", "Dusk_Sky"] {
        scene += &format!("Studio_{backdrop}(5)\n");
    }
    let sandbox = Sandbox::with(&[("scene.pov", &(scene + "sphere { y, 1 material { Studio_Oak } }\n"))]);
    assert_eq!(sandbox.succeed("-q render scene.pov --size 16x12 -o own.png"), "");
    sandbox.succeed("export scene.pov --to pov --size 16x12 -o out");
    assert_says(&sandbox.text("out/studio.inc"), "#declare Studio_Gold = material {");
    sandbox.succeed("render out/scene.pov --size 16x12 -o exported.png");
    assert_eq!(sandbox.image("own.png"), sandbox.image("exported.png"));
}
