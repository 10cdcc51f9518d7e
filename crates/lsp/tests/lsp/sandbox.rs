//! A folder of files, of which the first is open with a cursor at its `$`.

use kinora_lang::Setup;
use kinora_lsp::analysis::{Checker, Place, Project, Workspace};
use std::path::PathBuf;
use std::sync::mpsc::channel;
use tempfile::TempDir;

pub struct Sandbox {
    pub folder: TempDir,
    pub workspace: Workspace,
    pub path: PathBuf,
    pub offset: usize,
}

/// Only the built-in include files are found, whatever is installed.
pub fn setup() -> Setup {
    Setup { standard_folders: Vec::new(), ..Setup::default() }
}

impl Sandbox {
    pub fn on(scene: &str) -> Self {
        Self::with(&[("scene.pov", scene)])
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text.replace('$', "")).unwrap();
        }
        let ((name, text), mut workspace) = (files[0], Workspace::new(setup()));
        let path = folder.path().join(name);
        workspace.set_roots(vec![folder.path().into()]);
        workspace.open(&path, text.replace('$', ""));
        Self { folder, workspace, path, offset: text.find('$').unwrap_or(0) }
    }

    pub fn project(&mut self) -> Project {
        self.workspace.project(&self.path).unwrap()
    }

    pub fn checked(mut self) -> Self {
        let (sender, reports) = channel();
        let checker = Checker::start(move |report| sender.send(report).unwrap()).unwrap();
        checker.submit(self.project(), None);
        self.workspace.accept(reports.recv().unwrap());
        self
    }
}

/// Writes a place as `file:line:column text`, counting from 1.
pub fn show(Place { file, bytes }: &Place) -> String {
    let start = file.lines().position(bytes.start);
    format!("{}:{}:{} {}", file.name(), start.line + 1, start.character + 1, &file.tree.text()[bytes.clone()])
}
