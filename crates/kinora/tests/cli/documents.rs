//! The scenes and links in the README and docs/, and the examples. The program's own tests parse the command lines.

use crate::sandbox::{KINORA, Outcome, Sandbox};
use rayon::prelude::*;
use xtask::example::Example;
use xtask::page::Page;
use xtask::workspace_root;

#[track_caller]
fn assert_none(faults: impl ParallelIterator<Item = String>) {
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Makes a file for each picture, drawing, model, sound or array that a snippet names.
fn add_stand_ins(sandbox: &Sandbox, snippet: &str) {
    for name in snippet.split('"').skip(1).step_by(2) {
        match name.rsplit_once('.').map(|(_, extension)| extension) {
            _ if workspace_root().join("examples").join(name).exists() => {}
            Some("svg") => sandbox.write(name, "<svg xmlns='http://www.w3.org/2000/svg'><circle r='9'/></svg>"),
            Some("wav" | "flac" | "mp3" | "ogg") => sandbox.write(name, crate::wav::mono_wav(100, &[0; 9000])),
            Some("glb") => sandbox.write(name, crate::model_samples::glb()),
            Some("npz") => sandbox.write(name, crate::data::archive()),
            Some("csv") => sandbox.write(name, crate::data::TABLE),
            Some("stl") => sandbox.write(name, crate::model_samples::binary_stl()),
            Some("bvh") => sandbox.write(name, "HIERARCHY ROOT a { OFFSET 0 0 0 } MOTION Frames: 0 Frame Time: 1"),
            Some("png" | "jpg") => {
                sandbox.write(name, "");
                image::RgbImage::new(4, 4).save(sandbox.path(name)).unwrap();
            }
            _ => {}
        }
    }
}

/// A snippet must be a scene by itself, or else after those above it on its page.
fn snippet_faults(page: &Page) -> Vec<String> {
    let sandbox = Sandbox::with(&[]);
    let check = |text: &str| {
        sandbox.write("snippet.pov", text);
        let length = if text.contains("#shot") { "" } else { "--duration 120ms" };
        let mut command = sandbox.command(KINORA, &format!("check snippet.pov {length} --fps 25 -L"));
        let outcome = Outcome::of(command.arg(workspace_root().join("examples")));
        if outcome.status == Some(0) { Ok(()) } else { Err(outcome.stderr) }
    };
    let (mut above, mut faults) = (String::new(), Vec::new());
    for snippet in page.blocks("pov") {
        add_stand_ins(&sandbox, snippet);
        match check(snippet).or_else(|_| check(&format!("{above}{snippet}"))) {
            Ok(()) => above += snippet,
            Err(fault) => faults.push(format!("{}: {fault}", page.name())),
        }
    }
    faults
}

#[test]
fn snippets_are_scenes() {
    let pages = Page::all().unwrap();
    assert!(pages.iter().any(|page| page.blocks("pov").next().is_some()));
    assert_none(pages.par_iter().flat_map_iter(snippet_faults));
}

#[test]
fn the_steps_of_the_tutorial_add_up_to_a_film() {
    let page = Page::read(workspace_root().join("docs/first-film.md")).unwrap();
    let sandbox = Sandbox::with(&[("hop.pov", &page.blocks("pov").collect::<String>())]);
    assert_eq!(sandbox.succeed("render hop.pov -q --size 32x24 --fps 1 -o hop.png"), "");
    assert_ne!(sandbox.image("hop000001.png"), sandbox.image("hop000002.png"));
}

#[test]
fn relative_links_lead_somewhere() {
    let pages = Page::all().unwrap();
    assert!(pages.iter().any(|page| !page.links.is_empty()));
    assert_none(pages.par_iter().flat_map_iter(|page| {
        let is_broken = |link: &&String| {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
            !target.exists() || !(anchor.is_empty() || Page::read(target).unwrap().anchors.contains(&anchor.into()))
        };
        let broken = page.links.iter().filter(|link| !link.contains("://")).filter(is_broken);
        broken.map(|link| format!("{}: {link}", page.name()))
    }));
}

#[test]
fn examples_render_without_warnings() {
    let (examples, sandbox) = (Example::all(&workspace_root().join("examples")).unwrap(), Sandbox::with(&[]));
    assert!(!examples.is_empty());
    assert_none(examples.par_iter().filter_map(|example| {
        let name = format!("{}.png", example.name());
        let outcome = Outcome::of(example.command(KINORA, "32x24", &sandbox.path(&name)).args(["--antialias", "off"]));
        if outcome.status != Some(0) || outcome.stderr.contains("warning") {
            return Some(format!("{name}: {}", outcome.stderr));
        }
        let picture = sandbox.image(&name);
        picture.pixels().all(|pixel| *pixel == picture[(0, 0)]).then(|| format!("{name} is blank"))
    }));
}
