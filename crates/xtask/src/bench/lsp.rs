//! How long `kinora lsp` takes from a keystroke to its answer, as an editor sees it through the pipes.

use super::measure::Usage;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;
use wait4::Wait4;
use xtask::Result;

const INCLUDES: [&str; 14] = [
    "colors",
    "textures",
    "stones",
    "woods",
    "metals",
    "golds",
    "glass",
    "skies",
    "shapes",
    "functions",
    "math",
    "transforms",
    "rand",
    "strings",
];
const LINES_A_PART: usize = 10;
/// This is typed letter by letter on a new line near the end, so the text is half typed at nearly every keystroke.
const TYPED: &str = "object { Post_1(Size_1) pigment { Tint_1 } finish { phong 0.5 } translate x }";
const WHOLE_FILE: [&str; 4] = ["semanticTokens/full", "documentSymbol", "foldingRange", "documentColor"];

fn scene(lines: usize) -> String {
    let mut text = String::from("#version 3.7;\nglobal_settings { assumed_gamma 1 }\n");
    text.extend(INCLUDES.map(|name| format!("#include \"{name}.inc\"\n")));
    text.extend((0..lines / LINES_A_PART).map(|n| {
        format!(
            "// Part {n}.
#declare Size_{n} = 0.5 + mod({n}, 7) / 10;
#declare Tint_{n} = rgb <0.2, 0.4, 0.{n}>;
#macro Post_{n}(Height)
  #local Top = Height * y;
  union {{ cylinder {{ 0, Top, 0.1 }} sphere {{ Top, 0.2 }} texture {{ T_Stone10 }} }}
#end
#for (I, 1, 3)
  object {{ Post_{n}(Size_{n} * I) pigment {{ Tint_{n} }} Rotate_Around_Trans(10 * y, x) translate <{n}, 0, I> }}
#end
"
        )
    }));
    text
}

struct Editor {
    server: Child,
    started: Instant,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    version: u32,
    /// The version of the last diagnostics, and how many they were.
    published: (u64, usize),
}

impl Editor {
    fn start(kinora: &Path, scene: &Path) -> Result<Self> {
        let started = Instant::now();
        let mut server = Command::new(kinora).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or("the server has no pipes")?;
        let (output, uri) = (BufReader::new(output), format!("file://{}", scene.display()));
        let mut editor = Self { server, started, input, output, uri, version: 1, published: (0, 0) };
        let snippets = json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } });
        editor.request("initialize", json!({ "capabilities": snippets }))?;
        Ok(editor)
    }

    /// Opens the scene with this text, and counts its diagnostics.
    fn open(&mut self, text: &str) -> Result<usize> {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri, "version": 1, "text": text } }),
        )?;
        self.diagnostics()
    }

    fn stop(mut self) -> Result<Usage> {
        self.request("shutdown", Value::Null)?;
        self.notify("exit", Value::Null)?;
        let ended = self.server.wait4()?;
        if ended.status.success() {
            Ok(Usage::since(self.started, &ended))
        } else {
            Err("the server has failed".into())
        }
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification { method: method.into(), params }).write(&mut self.input)?)
    }

    /// Reads one message, and returns the result if it is a response.
    fn receive(&mut self) -> Result<Option<Value>> {
        match Message::read(&mut self.output)?.ok_or("the server has ended")? {
            Message::Response(response) => return Ok(Some(response.response_result.map_err(|error| error.message)?)),
            Message::Notification(Notification { params, .. }) => {
                let count = params["diagnostics"].as_array().map_or(0, Vec::len);
                self.published = (params["version"].as_u64().unwrap_or(0), count);
            }
            Message::Request(_) => {}
        }
        Ok(None)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        Message::from(Request { id: 1.into(), method: method.into(), params }).write(&mut self.input)?;
        loop {
            if let Some(result) = self.receive()? {
                return Ok(result);
            }
        }
    }

    fn ask(&mut self, method: &str, position: &Value) -> Result<Value> {
        let params = json!({ "textDocument": { "uri": self.uri }, "position": position });
        self.request(&format!("textDocument/{method}"), params)
    }

    fn insert(&mut self, position: &Value, text: char) -> Result<()> {
        self.version += 1;
        let changes = json!([{ "range": { "start": position, "end": position }, "text": text }]);
        let document = json!({ "uri": self.uri, "version": self.version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }))
    }

    /// Waits for the diagnostics of the present text, and counts them.
    fn diagnostics(&mut self) -> Result<usize> {
        while self.published.0 != u64::from(self.version) {
            self.receive()?;
        }
        Ok(self.published.1)
    }
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

fn print_row(lines: usize, what: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    println!("| {lines} | {what} | {:.1} | {:.1} |", times[times.len() / 2], times[times.len() - 1]);
}

fn measure(kinora: &Path, lines: usize) -> Result<()> {
    let (folder, text) = (tempfile::tempdir()?, scene(lines));
    let mut editor = Editor::start(kinora, &folder.path().join("scene.pov"))?;
    let began = Instant::now();
    if editor.open(&text)? > 0 {
        return Err("the scene has faults: are POV-Ray's include files installed?".into());
    }
    print_row(lines, "diagnostics, on opening", vec![milliseconds(began)]);

    let line = text.lines().count() - LINES_A_PART;
    let at = |character: usize| json!({ "line": line, "character": character });
    editor.insert(&at(0), '\n')?;
    editor.diagnostics()?;
    let (mut completions, mut diagnostics, mut items, mut faults) = (Vec::new(), Vec::new(), 0, 0);
    for (column, letter) in TYPED.char_indices() {
        let began = Instant::now();
        editor.insert(&at(column), letter)?;
        let list = editor.ask("completion", &at(column + 1))?;
        completions.push(milliseconds(began));
        faults += editor.diagnostics()?;
        diagnostics.push(milliseconds(began));
        items += list["items"].as_array().map_or(0, Vec::len);
    }
    if items == 0 || faults == 0 || editor.diagnostics()? > 0 {
        return Err("the server's answers are not those of the typed text".into());
    }
    print_row(lines, "completion, from the keystroke", completions);
    print_row(lines, "diagnostics, from the keystroke", diagnostics);

    let name = at(TYPED.find("Size").unwrap_or_default());
    for method in ["hover", "definition", "references"].into_iter().chain(WHOLE_FILE) {
        let time = |_| {
            let began = Instant::now();
            editor.ask(method, &name).map(|_| milliseconds(began))
        };
        print_row(lines, method, (0..5).map(time).collect::<Result<_>>()?);
    }
    editor.stop().map(drop)
}

/// Measures a server that opens a scene and gives its diagnostics.
pub fn open(kinora: &Path, scene: &Path) -> Result<Usage> {
    let mut editor = Editor::start(kinora, scene)?;
    editor.open(&std::fs::read_to_string(scene)?)?;
    editor.stop()
}

pub fn run() -> Result<()> {
    let kinora = super::measure::kinora()?;
    println!("| Lines | Answer | Median, ms | Slowest, ms |\n|---|---|---|---|");
    [5_000, 50_000].into_iter().try_for_each(|lines| measure(&kinora, lines))
}
