//! The editor's window with no screen, in a folder of its own.

use eframe::egui::{Key, Modifiers, Pos2, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use kinora_editor::{App, Opened, Session, Settings};
use kinora_lang::Setup;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The start of a film in seconds.
pub const HEAD: &str = "// ANIMATION 4000\n// CLOCK seconds\n#version 3.7;\n#include \"AutoClck.mcr\"\nglobal_settings { assumed_gamma 1 }\n";

pub struct Window {
    pub harness: Harness<'static, App>,
    pub folder: TempDir,
}

fn launch(folder: &TempDir, scene: Option<&str>, setup: Setup) -> Harness<'static, App> {
    let settings = Settings {
        setup,
        state_folder: folder.path().join("state"),
        installer: super::includes::installer(folder.path()),
    };
    let opened = scene.map(|name| Opened::file(&folder.path().join(name), &settings.setup).expect("a readable scene"));
    let builder = Harness::builder().with_size([1100.0, 800.0]).with_step_dt(0.02);
    builder.build_eframe(|made| App::new(&made.egui_ctx, settings, opened))
}

impl Window {
    /// Opens the window on its first screen.
    pub fn beside(files: &[(&str, &str)]) -> Self {
        Self::new(files, None)
    }

    /// Opens the first file, and waits for its picture.
    pub fn on(files: &[(&str, &str)]) -> Self {
        let mut window = Self::new(files, Some(files[0].0));
        window.settle();
        window
    }

    pub fn new(files: &[(&str, &str)], scene: Option<&str>) -> Self {
        let folder = TempDir::new().expect("a scratch folder");
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).expect("a writable folder"));
        Self { harness: launch(&folder, scene, Setup::default()), folder }
    }

    /// Starts a new scene from the first screen, and waits for its picture.
    pub fn on_new_scene() -> Self {
        let mut window = Self::beside(&[]);
        window.click("New scene");
        window.settle();
        window
    }

    /// Opens a scene in another folder, and waits for a picture or an error.
    pub fn at(scene: &str) -> Self {
        let mut window = Self::new(&[], Some(scene));
        window.wait_until(|window| window.session().status.shown.is_some() || window.session().status.error.is_some());
        window
    }

    /// Starts the program again, giving the last one no chance to tidy up.
    pub fn crash(&mut self, scene: &str) {
        self.restart_with(scene, Setup::default());
    }

    pub fn restart_with(&mut self, scene: &str, setup: Setup) {
        self.harness = launch(&self.folder, Some(scene), setup);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn saved(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect("a saved file")
    }

    pub fn session(&self) -> &Session {
        self.harness.state().session().expect("an open scene")
    }

    pub fn text(&self) -> &str {
        self.session().document.tree(0).text()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "it never came to pass");
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    /// Waits for a picture of the text and frame as they are now.
    #[track_caller]
    pub fn settle(&mut self) {
        self.wait_until(|window| {
            let session = window.session();
            let now = (session.document.revision(), session.frame);
            session.status.shown.as_ref().is_some_and(|shown| (shown.revision, shown.frame) == now)
                && session.snapshot().is_some_and(|snapshot| (snapshot.revision, snapshot.frame) == now)
        });
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        // A control far down the inspector has to be scrolled to first.
        if self.harness.get_by_label(label).rect().bottom() > self.harness.ctx.content_rect().bottom() - 30.0 {
            self.harness.get_by_label(label).scroll_to_me();
            self.harness.run_steps(25);
        }
        self.harness.get_by_label(label).click();
        self.harness.run_steps(3);
    }

    #[track_caller]
    pub fn middle_of(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(3);
    }

    /// Replaces what a field holds, and presses Enter.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.harness.get_by_label(label).focus();
        self.harness.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.get_by_label(label).type_text(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        (1..=4).for_each(|step| self.harness.hover_at(from + by * step as f32 / 4.0));
        self.harness.drop_at(from + by);
        self.harness.run_steps(3);
    }

    /// Checks that the text evaluates, and returns it without the header.
    #[track_caller]
    pub fn body(&mut self) -> String {
        self.wait_until(|window| !window.session().status.is_behind);
        assert_eq!(self.session().status.error.as_ref().map(|error| &error.message), None, "{}", self.text());
        self.settle();
        self.text().replacen(HEAD, "", 1)
    }

    pub fn step_frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.harness.key_press(Key::ArrowRight));
        self.harness.run_steps(2);
    }

    #[track_caller]
    pub fn has(&self, text: &str) {
        assert!(self.text().contains(text), "no `{text}` in\n{}", self.text());
    }
}

/// Opens a film in seconds, and selects one of its blocks.
pub fn selecting(label: &str, body: &str) -> Window {
    let mut window = Window::on(&[("scene.pov", &format!("{HEAD}{body}"))]);
    window.click(label);
    window
}
