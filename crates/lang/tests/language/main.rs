//! The language, through the crate's public interface.

mod blocks;
mod compiled_expressions;
mod data;
mod diagrams;
mod effect_mistakes;
mod effect_pictures;
mod effect_table;
mod effects;
mod files;
mod functions;
mod golden;
mod growth;
mod includes;
mod keys;
mod layout;
mod limits;
mod maths;
mod mistakes;
#[path = "../../../model/tests/models/samples.rs"]
mod model_samples;
mod models;
mod mutation;
mod other_times;
mod reuse;
mod rigs;
mod sampling;
mod schema;
mod sound;
mod surfaces;
mod syntax;
mod version_3_8;
#[path = "../../../sound/tests/sound/wav.rs"]
mod wav;

use kinora_cel::Drawing;
use kinora_lang::{Clock, Diagnostic, Evaluator, Frame, Message, Result, Setup};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

/// `S` prints a float, and `V` so many components of a vector.
const PRINTERS: &str = r#"#version 3.7;
#macro S(S_) #debug concat(str(S_,0,4)," ") #end
#macro V(V_,N_) #debug concat("<",vstr(N_,V_,",",0,2),"> ") #end
"#;

/// A scratch working folder.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().expect("a scratch folder"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        path.parent().into_iter().try_for_each(std::fs::create_dir_all).expect("a new folder");
        std::fs::write(path, contents).expect("a writable folder");
        self
    }

    /// Evaluates a snippet that may use the printers as the folder's `scene.pov`.
    fn run(&self, snippet: &str) -> Outcome {
        self.write("scene.pov", format!("{PRINTERS}{snippet}")).job(Setup::default()).at(0.0)
    }

    /// Returns a job for the folder's `scene.pov`.
    fn job(&self, setup: Setup) -> Job {
        Job::new("scene.pov", Setup { working_folder: self.0.path().to_owned(), ..setup })
    }
}

/// An evaluator, and what it has said.
struct Job {
    evaluator: Evaluator,
    said: Arc<Mutex<(String, Vec<Diagnostic>)>>,
}

/// What came of one frame.
struct Outcome {
    result: Result<Frame>,
    /// The `#debug` text, with runs of blanks collapsed.
    printed: String,
    warnings: Vec<Diagnostic>,
}

impl Job {
    fn new(scene: &str, setup: Setup) -> Self {
        let said = Arc::new(Mutex::new((String::new(), Vec::new())));
        let heard = said.clone();
        let sink = Arc::new(move |message: Message| match (message, &mut *heard.lock().expect("no panic")) {
            (Message::Debug(text), (printed, _)) => printed.push_str(text),
            (Message::Warning(warning), (_, warnings)) => warnings.push(warning.clone()),
            _ => {}
        });
        Self { evaluator: Evaluator::new(Path::new(scene), Setup { sink, ..setup }), said }
    }

    fn of_text(text: impl Into<Vec<u8>>, setup: Setup) -> Self {
        Self::new("scene.pov", Setup { text: Some(text.into()), dry_run: true, ..setup })
    }

    fn at(&mut self, clock: f64) -> Outcome {
        self.evaluate(&Clock { clock, clock_on: true, ..Clock::default() })
    }

    fn evaluate(&mut self, clock: &Clock) -> Outcome {
        let result = self.evaluator.evaluate(clock);
        let (printed, warnings) = std::mem::take(&mut *self.said.lock().expect("no panic"));
        Outcome { result, printed: printed.split_whitespace().collect::<Vec<_>>().join(" "), warnings }
    }
}

impl Outcome {
    #[track_caller]
    fn frame(&self) -> &Frame {
        self.result.as_ref().unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    fn text(&self) -> &str {
        self.frame();
        &self.printed
    }

    /// Returns the drawing of the first cel.
    #[track_caller]
    fn drawing(&self) -> Drawing {
        (*self.frame().scene.cels[0].drawing).clone()
    }

    #[track_caller]
    fn error(&self) -> &Diagnostic {
        self.result.as_ref().err().unwrap_or_else(|| panic!("no error; it printed `{}`", self.printed))
    }
}

fn evaluate(text: &str) -> Outcome {
    Job::of_text(text, Setup::default()).at(0.0)
}

/// Evaluates a snippet that may use the printers.
fn run(snippet: &str) -> Outcome {
    evaluate(&format!("{PRINTERS}{snippet}"))
}

#[track_caller]
fn assert_prints(cases: &[(&str, &str)]) {
    for (snippet, expected) in cases {
        assert_eq!(run(snippet).text(), *expected, "{snippet}");
    }
}

#[track_caller]
fn assert_says(diagnostic: &Diagnostic, line: usize, words: &str) {
    assert_eq!(diagnostic.location.as_ref().map(|location| location.line), Some(line), "{diagnostic}");
    assert!(diagnostic.to_string().contains(words), "no `{words}` in {diagnostic}");
}

fn glyphs(drawing: &Drawing) -> String {
    drawing.parts.iter().filter_map(|part| part.glyph).collect()
}
