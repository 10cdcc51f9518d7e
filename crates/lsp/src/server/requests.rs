//! The answer to each request, in the protocol's form.

use super::Server;
use super::capabilities::{completion_kind, symbol_kind, token_type};
use super::parameters::{Color, Parameters, Range};
use crate::analysis::{Completions, File, Hover, Place, Project, Signature, Symbol};
use lsp_server::ErrorCode;
use serde_json::{Map, Value, json};

pub type Answer = Result<Value, (ErrorCode, String)>;

/// A request about one open document.
struct Query {
    project: Project,
    /// The byte of the request's position.
    offset: usize,
    /// The bytes of the request's range, or else all.
    bytes: std::ops::Range<usize>,
    parameters: Parameters,
}

impl Server {
    pub(super) fn answer(&mut self, method: &str, parameters: Value) -> Answer {
        let handler: fn(&mut Self, Query) -> Answer = match method.strip_prefix("textDocument/").unwrap_or_default() {
            "completion" => |server, query| Ok(server.completion(&query)),
            "hover" => |server, query| Ok(json!(query.project.hover(query.offset).map(|it| server.hover(&query, it)))),
            "signatureHelp" => |_, query| Ok(json!(query.project.signature(query.offset).map(signature_help))),
            "definition" => |server, Query { project, offset, .. }| {
                Ok(json!(project.definition(offset).and_then(|place| server.documents.location(&place))))
            },
            "references" => |server, query| Ok(server.references(&query)),
            "documentHighlight" => |_, query| Ok(highlights(&query)),
            "prepareRename" => |_, Query { project, offset, .. }| {
                Ok(json!(Range::of(project.file(), &project.renamable(offset).map_err(refusal)?)))
            },
            "rename" => Self::rename,
            "documentSymbol" => |server, query| Ok(server.symbols(&query)),
            "foldingRange" => |_, query| Ok(folding_ranges(query.project.file())),
            "semanticTokens/full" | "semanticTokens/range" => |_, query| Ok(semantic_tokens(&query)),
            "documentColor" => |_, query| Ok(colours(&query.project)),
            "colorPresentation" => |_, query| Ok(colour_presentations(query)),
            _ => return Err((ErrorCode::MethodNotFound, format!("kinora has no method {method}"))),
        };
        let parameters: Parameters =
            serde_json::from_value(parameters).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
        let document = self.documents.open.get(&parameters.text_document.uri);
        let Some(project) = document.and_then(|document| self.workspace.project(&document.file.path)) else {
            return Ok(Value::Null);
        };
        let (lines, text) = (project.file().lines(), project.file().tree.text());
        let offset = parameters.position.map_or(0, |position| lines.offset(text, position));
        let bytes = parameters.range.map_or(0..text.len(), |range| range.bytes(lines, text));
        handler(self, Query { project, offset, bytes, parameters })
    }

    fn completion(&self, Query { project, offset, parameters, .. }: &Query) -> Value {
        const SNIPPET: u8 = 2;
        let Completions { bytes, items, is_cut_short, has_begun } = project.completions(*offset);
        // A closing quote or a division's slash asks for nothing.
        if !has_begun && parameters.context.as_ref().is_some_and(|context| context.trigger_character.is_some()) {
            return Value::Null;
        }
        let range = json!(Range::of(project.file(), &bytes));
        let items = items.into_iter().enumerate().map(|(index, item)| {
            let snippet = item.snippet.filter(|_| self.client.takes_snippets);
            let mut value = json!({
                "label": item.label,
                "kind": completion_kind(item.class),
                "sortText": format!("{index:03}"),
                "textEdit": { "range": range, "newText": snippet.as_ref().unwrap_or(&item.label) },
            });
            if snippet.is_some() {
                value["insertTextFormat"] = SNIPPET.into();
            }
            for (key, text) in [("detail", item.detail), ("documentation", item.meaning)] {
                if !text.is_empty() {
                    value[key] = text.into();
                }
            }
            value
        });
        let mut list = json!({ "isIncomplete": is_cut_short });
        list["items"] = items.collect();
        list
    }

    fn hover(&self, query: &Query, Hover { bytes, code, text, value }: Hover) -> Value {
        let (kind, parts) = match self.client.takes_markdown {
            true => ("markdown", [Some(fenced(&code)), Some(escaped(&text)), value.as_deref().map(fenced)]),
            false => ("plaintext", [Some(code), Some(text), value]),
        };
        let value = Vec::from_iter(parts.into_iter().flatten()).join("\n\n");
        json!({ "contents": { "kind": kind, "value": value }, "range": Range::of(query.project.file(), &bytes) })
    }

    fn references(&mut self, Query { project, offset, parameters, .. }: &Query) -> Value {
        let wants_definitions = parameters.context.as_ref().and_then(|it| it.include_declaration).unwrap_or(true);
        let references = self.workspace.references(project, *offset);
        let wanted = references.iter().filter(|reference| wants_definitions || !reference.is_definition);
        wanted.filter_map(|reference| self.documents.location(&reference.place)).collect()
    }

    fn rename(&mut self, Query { project, offset, parameters, .. }: Query) -> Answer {
        let (new, mut changes) = (parameters.new_name.unwrap_or_default(), Map::new());
        let places = self.workspace.rename(&project, offset, &new).map_err(refusal)?;
        for run in places.chunk_by(|one, next| one.file.path == next.file.path) {
            if self.documents.is_copy(&run[0].file) {
                return Err(refusal(format!("{} is built into kinora.", run[0].file.name())));
            }
            let edit = |Place { file, bytes }: &Place| json!({ "range": Range::of(file, bytes), "newText": new });
            changes.extend(self.documents.uri(&run[0].file).map(|uri| (uri, run.iter().map(edit).collect())));
        }
        Ok(json!({ "changes": changes }))
    }

    fn symbols(&self, Query { project, parameters, .. }: &Query) -> Value {
        let (file, mut waiting) = (project.file(), project.file().outline());
        if self.client.takes_nested_symbols {
            return waiting.into_iter().map(|symbol| nested_symbol(file, symbol)).collect();
        }
        let mut flat = Vec::new();
        waiting.reverse();
        while let Some(Symbol { name, class, bytes, children, .. }) = waiting.pop() {
            let location = json!({ "uri": parameters.text_document.uri, "range": Range::of(file, &bytes) });
            flat.push(json!({ "name": name, "kind": symbol_kind(class), "location": location }));
            waiting.extend(children.into_iter().rev());
        }
        flat.into()
    }
}

fn refusal(why: String) -> (ErrorCode, String) {
    (ErrorCode::RequestFailed, why)
}

/// Puts scene text between fences that nothing in it can close.
fn fenced(code: &str) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    format!("{fence}pov\n{code}\n{fence}", fence = "`".repeat(longest.max(2) + 1))
}

/// Keeps plain text, such as a file's name, from making a link, an image or a tag. A vector's `<` makes none.
fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for (at, letter) in text.char_indices() {
        let starts_tag = letter == '<' && text[at + 1..].starts_with(|next: char| next.is_alphabetic() || next == '/');
        if starts_tag || matches!(letter, '\\' | '[' | '*') {
            markdown.push('\\');
        }
        markdown.push(letter);
    }
    markdown
}

fn signature_help(Signature { label, parameters, active, meaning }: Signature) -> Value {
    let parameters = Value::from_iter(parameters.iter().map(|bytes| json!({ "label": [bytes.start, bytes.end] })));
    let signature = json!({ "label": label, "documentation": meaning, "parameters": parameters });
    json!({ "signatures": [signature], "activeSignature": 0, "activeParameter": active })
}

fn highlights(Query { project, offset, .. }: &Query) -> Value {
    const READ: u8 = 2;
    const WRITE: u8 = 3;
    let occurrences = project.occurrences(*offset).into_iter();
    let highlight = |place: Place, kind| json!({ "range": Range::of(&place.file, &place.bytes), "kind": kind });
    occurrences.map(|it| highlight(it.place, if it.is_definition { WRITE } else { READ })).collect()
}

fn nested_symbol(file: &File, Symbol { name, detail, class, bytes, head, children }: Symbol) -> Value {
    let (range, head) = (Range::of(file, &bytes), Range::of(file, &head));
    let mut value =
        json!({ "name": name, "detail": detail, "kind": symbol_kind(class), "range": range, "selectionRange": head });
    value["children"] = children.into_iter().map(|child| nested_symbol(file, child)).collect();
    value
}

fn folding_ranges(file: &File) -> Value {
    let ranges = file.folds().into_iter().map(|fold| match fold.is_comment {
        true => json!({ "startLine": fold.first, "endLine": fold.last, "kind": "comment" }),
        false => json!({ "startLine": fold.first, "endLine": fold.last }),
    });
    ranges.collect()
}

/// Gives five numbers for each token, whose place counts from that of the one before.
fn semantic_tokens(Query { project, bytes, .. }: &Query) -> Value {
    let (lines, mut data) = (project.file().lines(), Vec::new());
    let mut last = lines.position(0);
    for (bytes, class) in project.classes(bytes.clone()) {
        let (start, end) = (lines.position(bytes.start), lines.position(bytes.end));
        let column = start.character - if start.line == last.line { last.character } else { 0 };
        data.extend([start.line - last.line, column, end.character - start.character, token_type(class), 0]);
        last = start;
    }
    json!({ "data": data })
}

fn colours(project: &Project) -> Value {
    let colours = project.swatches().into_iter().map(|swatch| {
        let [red, green, blue, alpha] = swatch.rgba;
        json!({ "range": Range::of(project.file(), &swatch.bytes), "color": Color { red, green, blue, alpha } })
    });
    colours.collect()
}

fn colour_presentations(Query { project, bytes, parameters, .. }: Query) -> Value {
    let presentations = parameters.color.into_iter().map(|Color { red, green, blue, alpha }| {
        let text = project.colour_text(bytes.clone(), [red, green, blue, alpha]);
        json!({ "label": text, "textEdit": { "range": Range::of(project.file(), &bytes), "newText": text } })
    });
    presentations.collect()
}
