//! The Language Server Protocol. One thread answers requests from the syntax trees, and never waits for a check.

mod capabilities;
mod documents;
mod parameters;
mod requests;
mod uri;

use crate::analysis::{Checker, Fault, Project, Report, Workspace};
use capabilities::Client;
use crossbeam_channel::{Sender, select, unbounded};
use documents::Documents;
use kinora_lang::Setup;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use parameters::{Parameters, Range};
use serde_json::{Value, json};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Serves one client on standard input and output.
pub fn serve_standard_streams(setup: Setup) -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    let has_shut_down = serve(connection, setup)?;
    // An error of the reading thread says best why the input has ended, so it comes first.
    threads.join()?;
    if has_shut_down { Ok(()) } else { Err(io::Error::other("the editor has left without a `shutdown` request")) }
}

/// Serves one client until it leaves, and returns whether it has asked the server to shut down first.
pub fn serve(connection: Connection, setup: Setup) -> io::Result<bool> {
    let (id, initialize) = connection.initialize_start().map_err(io::Error::other)?;
    let (reporter, reports) = unbounded();
    let mut server = Server {
        sender: connection.sender.clone(),
        client: Client::new(&initialize),
        workspace: Workspace::new(setup),
        documents: Documents::default(),
        checker: Checker::start(move |report| drop(reporter.send(report)))?,
        submitted: Vec::new(),
        may_be_stale: false,
        has_shut_down: false,
    };
    let mut roots = capabilities::folders(&initialize["workspaceFolders"]);
    if roots.is_empty() {
        roots.extend(initialize["rootUri"].as_str().and_then(uri::to_path));
    }
    server.workspace.set_roots(roots);
    server.send(Response::new_ok(id, capabilities::initialize_result()));
    loop {
        // Messages that are waiting come first, so that a burst of keystrokes starts one check.
        let message = match connection.receiver.try_recv() {
            Ok(message) => Ok(message),
            Err(_) => {
                survive(|| server.submit_changes());
                select! {
                    recv(connection.receiver) -> message => message,
                    recv(reports) -> report => {
                        server.publish(report.map_err(io::Error::other)?);
                        continue;
                    }
                }
            }
        };
        match message {
            Ok(Message::Request(request)) => server.respond(request),
            Ok(Message::Notification(Notification { method, params })) if method != "exit" => {
                survive(|| server.take_note(&method, params));
            }
            Ok(Message::Response(_)) => {}
            _ => return Ok(server.has_shut_down),
        }
    }
}

/// Lets the server outlive a fault of its own, which the panic's message on standard error records.
fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

struct Server {
    sender: Sender<Message>,
    client: Client,
    workspace: Workspace,
    documents: Documents,
    checker: Checker,
    /// The projects of the open files, as the checker was last given them.
    submitted: Vec<Project>,
    /// Whether any of those may have changed since.
    may_be_stale: bool,
    has_shut_down: bool,
}

impl Server {
    fn send(&self, message: impl Into<Message>) {
        // If the client has gone, the input ends too.
        let _ = self.sender.send(message.into());
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        let answer = if self.has_shut_down {
            Err((ErrorCode::InvalidRequest, "the server has been shut down".into()))
        } else if method == "shutdown" {
            self.has_shut_down = true;
            self.checker.retain(|_| false);
            Ok(Value::Null)
        } else {
            let fault = || Err((ErrorCode::InternalError, format!("a fault in kinora has stopped {method}")));
            survive(|| self.answer(&method, params)).unwrap_or_else(fault)
        };
        self.send(match answer {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn take_note(&mut self, method: &str, parameters: Value) {
        match method {
            "textDocument/didOpen" | "textDocument/didChange" | "textDocument/didClose" => {
                match serde_json::from_value(parameters) {
                    Ok(parameters) => self.synchronise(method, parameters),
                    Err(error) => eprintln!("cannot read {method}: {error}"),
                }
            }
            // An image or a data file may have changed, which no project lists.
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.workspace.notice_disk();
                self.submitted.clear();
            }
            "workspace/didChangeWorkspaceFolders" => {
                let [added, removed] = ["added", "removed"].map(|key| capabilities::folders(&parameters["event"][key]));
                let kept = self.workspace.roots().iter().filter(|root| !removed.contains(root)).cloned();
                self.workspace.set_roots(kept.chain(added).collect());
                self.submitted.clear();
            }
            _ => return,
        }
        self.may_be_stale = true;
    }

    fn synchronise(&mut self, method: &str, Parameters { text_document, content_changes, .. }: Parameters) {
        let (uri, version) = (text_document.uri, text_document.version.unwrap_or_default());
        match method {
            "textDocument/didOpen" => {
                self.documents.open(&mut self.workspace, uri, version, text_document.text.unwrap_or_default());
            }
            "textDocument/didChange" => self.documents.change(&mut self.workspace, &uri, version, content_changes),
            _ => {
                if let Some(document) = self.documents.open.remove(&uri) {
                    self.workspace.close(&document.file.path);
                    self.send_diagnostics(json!({ "uri": uri, "diagnostics": [] }));
                }
            }
        }
    }

    /// Starts a check of each scene whose text has changed.
    fn submit_changes(&mut self) {
        if !std::mem::take(&mut self.may_be_stale) || self.has_shut_down {
            return;
        }
        let projects = self.workspace.open_projects();
        self.checker.retain(|scene| projects.iter().any(|project| project.scene().path == scene.path));
        for project in projects.iter().filter(|project| !self.submitted.iter().any(|old| old.has_same_text(project))) {
            self.checker.submit(project.clone(), None);
        }
        self.submitted = projects;
    }

    fn publish(&mut self, report: Report) {
        const ERROR: u8 = 1;
        const WARNING: u8 = 2;
        for file in self.workspace.accept(report) {
            let diagnostics = Value::from_iter(self.workspace.faults(&file).into_iter().map(|fault| {
                let Fault { place, is_error, message, related } = fault;
                // A built-in file is copied to disk only when the user asks to see it.
                let related =
                    related.iter().filter(|(_, place)| !place.file.is_built_in()).filter_map(|(note, place)| {
                        Some(json!({ "message": note, "location": self.documents.location(place)? }))
                    });
                json!({
                    "range": Range::of(&file, &place.bytes),
                    "severity": if *is_error { ERROR } else { WARNING },
                    "source": "kinora",
                    "message": message,
                    "relatedInformation": Value::from_iter(related),
                })
            }));
            if let Some((uri, version)) = self.documents.find(&file) {
                self.send_diagnostics(json!({ "uri": uri, "version": version, "diagnostics": diagnostics }));
            }
        }
        // The check may have found include files whose names are computed, and one of those may be open.
        self.may_be_stale = true;
    }

    fn send_diagnostics(&self, params: Value) {
        self.send(Notification { method: "textDocument/publishDiagnostics".into(), params });
    }
}
