//! The server, as a client sees it.

use lsp_server::{Connection, Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use std::thread::JoinHandle;
use std::time::Duration;

const URI: &str = "untitled:Untitled-1";

struct Client {
    connection: Connection,
    server: JoinHandle<std::io::Result<bool>>,
    published: Vec<Value>,
    _folder: tempfile::TempDir,
}

impl Client {
    fn on(text: &str) -> Self {
        let ((ours, theirs), folder) = (Connection::memory(), tempfile::tempdir().unwrap());
        let server = std::thread::spawn(|| kinora_lsp::server::serve(theirs, crate::sandbox::setup()));
        let root = format!("file:///{}", folder.path().display().to_string().trim_start_matches('/'));
        let mut client = Self { connection: ours, server, published: Vec::new(), _folder: folder };
        let capabilities = json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
        client.request("initialize", json!({ "rootUri": root, "capabilities": capabilities })).unwrap();
        client.notify("textDocument/didOpen", json!({ "textDocument": { "uri": URI, "version": 1, "text": text } }));
        client
    }

    fn notify(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification { method: method.into(), params }.into()).unwrap();
    }

    fn receive(&mut self) -> Option<Result<Value, ResponseError>> {
        match self.connection.receiver.recv_timeout(Duration::from_secs(120)).unwrap() {
            Message::Response(response) => return Some(response.response_result),
            Message::Notification(notification) => self.published.push(notification.params),
            Message::Request(request) => panic!("{request:?}"),
        }
        None
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.connection.sender.send(Request { id: 1.into(), method: method.into(), params }.into()).unwrap();
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    fn ask(&mut self, method: &str, [line, character]: [u32; 2]) -> Value {
        let params = json!({ "textDocument": { "uri": URI }, "position": { "line": line, "character": character } });
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    fn change(&self, version: u32, changes: &[(Value, &str)]) {
        let changes = Value::from_iter(changes.iter().map(|(range, text)| json!({ "range": range, "text": text })));
        let params = json!({ "textDocument": { "uri": URI, "version": version }, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
    }

    fn diagnostics(&mut self, version: u32) -> Value {
        while self.published.last().is_none_or(|last| last["version"] != version) {
            self.receive();
        }
        self.published.last().unwrap()["diagnostics"].clone()
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn positions_count_utf_16_with_any_line_ends() {
    let mut client = Client::on("#declare A = 1;\r\n// one\r/* é😀 */ sphere { 0, B }\n");
    assert_eq!(client.diagnostics(1)[0]["range"], range(2, 22, 23));
    // The second change counts in the text that the first has left, and ends past its line.
    client.change(2, &[(range(2, 3, 4), "😀"), (range(2, 23, 99), "A }")]);
    assert_eq!(client.diagnostics(2), json!([]));
    assert_eq!(client.ask("definition", [2, 23]), json!({ "uri": URI, "range": range(0, 9, 10) }));
    assert_eq!(
        client.ask("completion", [2, 14])["items"][0]["textEdit"],
        json!({ "range": range(2, 11, 14), "newText": "sphere" })
    );
    let tokens = client.ask("semanticTokens/full", [0, 0]);
    assert_eq!(tokens["data"], json!([0, 0, 8, 0, 0, 0, 9, 1, 5, 0, 2, 11, 6, 1, 0, 0, 12, 1, 5, 0]));
    assert_eq!(client.ask("hover", [99, 99]), Value::Null);
}

#[test]
fn an_endless_loop_blocks_nothing_and_ends_at_the_next_keystroke() {
    let mut client = Client::on("#while (1) #declare A = rand(seed(1)); #if (A > 2) #break #end #end\nNowhere");
    // These take long enough for the check to have started.
    for _ in 0..50 {
        assert!(client.ask("hover", [0, 2])["contents"]["value"].as_str().unwrap().contains("Repeats"));
    }
    client.change(2, &[(range(0, 8, 9), "0")]);
    assert_eq!(client.diagnostics(2)[0]["range"], range(1, 0, 7));
    assert_eq!(client.published.len(), 1);
}

#[test]
fn a_comment_cannot_leave_its_fence() {
    let mut client = Client::on("// ``` ![a](b)\n#declare A = 1;");
    let hover = client.ask("hover", [1, 9]);
    assert!(
        hover["contents"]["value"].as_str().unwrap().starts_with("````pov\n// ``` ![a](b)\n#declare A = 1;\n````\n")
    );
}

#[test]
fn mistaken_messages_are_refused_and_the_server_ends_tidily() {
    let mut client = Client::on("#include \"colors.inc\"\nbackground { Red }");
    assert_eq!(client.request("textDocument/unheardOf", json!({})).unwrap_err().code, -32601);
    assert_eq!(client.request("textDocument/hover", json!([1])).unwrap_err().code, -32602);
    client.notify("textDocument/didChange", json!(null));
    let uri = client.ask("definition", [1, 14])["uri"].as_str().unwrap().to_owned();
    let path = percent_encoding::percent_decode_str(&uri[if cfg!(windows) { 8 } else { 7 }..]).decode_utf8().unwrap();
    assert!(std::fs::read_to_string(&*path).unwrap().contains("#declare Red"));
    assert_eq!(client.request("shutdown", Value::Null).unwrap(), Value::Null);
    assert_eq!(client.request("textDocument/hover", json!({})).unwrap_err().code, -32600);
    client.notify("exit", Value::Null);
    assert!(client.server.join().unwrap().unwrap());
    assert!(!std::path::Path::new(&*path).exists());
}
