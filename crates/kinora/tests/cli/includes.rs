//! `kinora includes install`, from folders and a server of the test's own, and the built-in includes in an export.

use crate::desk::{Desk, KINORA, Outcome, assert_says};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

const POVRAYS: &str = "/usr/share/povray-3.7/include";
const INSTALLED: &str = "data/kinora/include";

fn install(desk: &Desk, source: &str) -> Outcome {
    let mut command = desk.command(KINORA, "includes install --from");
    let data = desk.path("data");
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
            let mut body = std::fs::read(Path::new(POVRAYS).join(name)).unwrap();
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
    let desk = Desk::with(&[("other/Mount1.png", "not that file")]);
    install(&desk, "other").failure("Mount1.png from other is not the file of POV-Ray 3.7.0.10");
    install(&desk, "nowhere").failure("cannot read nowhere");
    assert_eq!(desk.list("data/kinora"), Vec::<String>::new());
}

#[test]
#[ignore = "needs povray"]
fn an_installation_names_the_licence_and_mends_a_damaged_one() {
    let desk = Desk::with(&[]);
    assert_says(&install(&desk, POVRAYS).success().stderr, "CC BY-SA 3.0");
    assert_eq!((desk.list("data/kinora").len(), desk.list(INSTALLED).len()), (1, 66));
    assert_says(&install(&desk, "nowhere").success().stderr, "already");

    let (woods, own) = (format!("{INSTALLED}/woods.inc"), format!("{INSTALLED}/own.inc"));
    let sound = desk.read(&woods);
    desk.write(&woods, "damaged");
    desk.write(&own, "mine");
    install(&desk, POVRAYS).success();
    assert!(desk.read(&woods) == sound && desk.text(&own) == "mine");
}

#[test]
#[ignore = "needs povray and curl"]
fn a_download_installs_all_or_nothing() {
    let desk = Desk::with(&[]);
    let without_stones = serve(|name, body| body.retain(|_| name != "stones.inc"));
    install(&desk, &without_stones).failure("cannot fetch stones.inc");
    let altered = serve(|name, body| body[0] ^= u8::from(name == "woods.inc"));
    install(&desk, &altered).failure("woods.inc from http");
    let huge = serve(|_, body| body.resize(1 << 20, 0));
    install(&desk, &huge).failure("cannot fetch Mount1.png");
    assert_eq!(desk.list("data/kinora"), Vec::<String>::new());

    install(&desk, &serve(|_, _| {})).success();
    assert_eq!(desk.list(INSTALLED).len(), 66);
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
    let desk = Desk::with(&[("scene.pov", &(scene + "sphere { y, 1 material { Studio_Oak } }\n"))]);
    assert_eq!(desk.succeed("-q render scene.pov --size 16x12 -o own.png"), "");
    desk.succeed("export scene.pov --to pov --size 16x12 -o out");
    assert_says(&desk.text("out/studio.inc"), "#declare Studio_Gold = material {");
    desk.succeed("render out/scene.pov --size 16x12 -o exported.png");
    assert_eq!(desk.image("own.png"), desk.image("exported.png"));
}
