//! A scratch folder to run kinora in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const KINORA: &str = env!("CARGO_BIN_EXE_kinora");

/// Ten frames. The ball rests in the first five.
pub const FILM: &str = "// ANIMATION 400
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 1, -4> look_at 0 }
light_source { <3, 5, -4> rgb 1 }
plane { y, -1 pigment { checker rgb 1 rgb 0.2 } }
sphere { 0, 1 pigment { rgb <1, 0.2, 0.1> } translate From (0.5, -x) To (1, x) }
";

/// Four frames, each all of one grey: 0, 85, 170 and 255.
pub const FADE: &str = "// ANIMATION 160\nbackground { rgb clock }\n";

pub struct Sandbox(tempfile::TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::Builder::new().prefix("kinora").tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}")).to_rgba8()
    }

    /// Returns the red of each image's first pixel.
    pub fn greys(&self, names: &[&str]) -> Vec<u8> {
        names.iter().map(|name| self.image(name)[(0, 0)][0]).collect()
    }

    /// Returns the bytes of each image in a folder, in the order of their names.
    pub fn frames(&self, folder: &str) -> Vec<Vec<u8>> {
        let names = self.list(folder).into_iter().filter(|name| !name.starts_with('.'));
        names.map(|name| self.read(&format!("{folder}/{name}"))).collect()
    }

    /// Returns the standard output of a run that has to succeed.
    #[track_caller]
    pub fn printed(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments).success().stdout).unwrap()
    }

    /// Returns the sorted names in a folder, hidden ones included.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Arguments are split at spaces, and `~` stands for a space within one.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split_whitespace().map(|argument| argument.replace('~', " ")));
        command.current_dir(self.0.path()).env_remove("POVINI").stdin(Stdio::null());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.run_program(KINORA, arguments)
    }

    pub fn run_program(&self, program: impl AsRef<Path>, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(program, arguments))
    }

    pub fn run_in(&self, folder: &str, program: &str, arguments: &str) -> Outcome {
        Outcome::of(self.command(program, arguments).current_dir(self.path(folder)))
    }

    /// Makes `bin/NAME` a program that runs a shell script.
    #[cfg(unix)]
    pub fn install(&self, name: &str, script: &str) {
        // Another process writes the file, since a test that forked while it was open here would keep it busy.
        let writer = r#"mkdir -p bin && printf '#!/bin/sh\n%s\n' "$1" > "bin/$0" && chmod +x "bin/$0""#;
        Outcome::of(self.command("sh", "-c").args([writer, name, script])).success();
    }

    /// Returns a value for `PATH` that puts the programs in `bin` first.
    #[cfg(unix)]
    pub fn search_path(&self) -> String {
        format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap())
    }

    /// Returns the standard error of a run that has to succeed.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> String {
        self.run(arguments).success().stderr
    }

    #[track_caller]
    pub fn fail(&self, arguments: &str, expected: &str) {
        self.run(arguments).failure(expected);
    }

    pub fn start(&self, arguments: &str) -> Running {
        Running(self.command(KINORA, arguments).stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn failure(self, expected: &str) {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        assert_says(&self.stderr, expected);
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}

impl From<Output> for Outcome {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        Self { status: status.code(), stdout, stderr: String::from_utf8(stderr).unwrap() }
    }
}

/// A process that is killed with signal 9 when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Returns the mean difference between the samples of two images.
pub fn difference(one: &[u8], other: &[u8]) -> f64 {
    assert_eq!(one.len(), other.len());
    one.iter().zip(other).map(|(one, other)| f64::from(one.abs_diff(*other))).sum::<f64>() / one.len() as f64
}
