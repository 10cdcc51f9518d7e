//! `kinora lsp`, as Neovim runs it with the lines that the docs give.

use crate::sandbox::{KINORA, Outcome, Sandbox};
use std::path::Path;
use xtask::page::Page;
use xtask::workspace_root;

const SCENE: &str =
    "#include \"parts.inc\"\r\n/* é😀 */ sphere { 0, Radius pigmnt { rgb 1 } }\r\nbox { 0, Nowhere }\r\n";

#[test]
fn the_server_ends_when_its_input_does() {
    let outcome = Sandbox::with(&[]).run("lsp --stdio");
    assert_eq!((outcome.status, outcome.stdout.len()), (Some(1), 0));
}

#[test]
#[ignore = "needs Neovim"]
fn neovim_shows_faults_completes_explains_and_renames() {
    let page = Page::read(workspace_root().join("docs/language-server.md")).unwrap();
    let sandbox = Sandbox::with(&[
        ("scene.pov", SCENE),
        ("parts.inc", "#declare Radius = 1 + 2;\n"),
        ("init.lua", page.blocks("lua").next().unwrap()),
        ("steps.lua", include_str!("neovim.lua")),
    ]);
    let path = std::env::var_os("PATH").unwrap();
    let folders = Path::new(KINORA).parent().map(Into::into).into_iter().chain(std::env::split_paths(&path));
    let mut command = sandbox.command("nvim", "--headless -n -i NONE -u init.lua scene.pov -S steps.lua");
    command.env("PATH", std::env::join_paths(folders).unwrap());
    for folder in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
        command.env(folder, sandbox.path("home"));
    }
    let outcome = Outcome::of(&mut command);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    assert_eq!(
        sandbox.text("scene.pov"),
        SCENE.replace("Radius", "Girth").replace("pigmnt", "pigment").replace("Nowhere", "Girth")
    );
    assert_eq!(sandbox.text("parts.inc"), "#declare Girth = 1 + 2;\n");
}
