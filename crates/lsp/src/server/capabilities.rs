//! What the server offers, what the client can take, and the protocol's numbers for classes of words.

use super::uri;
use crate::analysis::Class;
use serde_json::{Value, json};
use std::path::PathBuf;

/// The legend of semantic tokens.
const TOKEN_TYPES: [&str; 8] =
    ["keyword", "type", "property", "enumMember", "function", "variable", "parameter", "macro"];

/// What the client has said of itself.
pub struct Client {
    pub takes_snippets: bool,
    pub takes_markdown: bool,
    pub takes_nested_symbols: bool,
}

impl Client {
    pub fn new(initialize: &Value) -> Self {
        let own = &initialize["capabilities"]["textDocument"];
        Self {
            takes_snippets: own["completion"]["completionItem"]["snippetSupport"] == true,
            takes_markdown: own["hover"]["contentFormat"]
                .as_array()
                .is_some_and(|all| all.contains(&"markdown".into())),
            takes_nested_symbols: own["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
        }
    }
}

/// Reads a list of the protocol's `WorkspaceFolder`s.
pub fn folders(list: &Value) -> Vec<PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| uri::to_path(folder["uri"].as_str()?)).collect()
}

pub fn initialize_result() -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "serverInfo": { "name": "kinora", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
            "completionProvider": { "triggerCharacters": ["#", ".", "\"", "/"] },
            "hoverProvider": true,
            "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")"] },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "foldingRangeProvider": true,
            "colorProvider": true,
            "semanticTokensProvider": {
                "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] },
                "range": true,
                "full": true,
            },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
    })
}

/// Returns an index into the legend.
pub fn token_type(class: Class) -> usize {
    let name = match class {
        Class::Directive | Class::Shot => "keyword",
        Class::Block => "type",
        Class::Property => "property",
        Class::Choice | Class::Constant => "enumMember",
        Class::Function => "function",
        Class::Variable | Class::File | Class::Folder => "variable",
        Class::Parameter => "parameter",
        Class::Macro => "macro",
    };
    TOKEN_TYPES.iter().position(|&known| known == name).unwrap_or_default()
}

/// Returns a `CompletionItemKind`.
pub fn completion_kind(class: Class) -> u8 {
    match class {
        Class::Function | Class::Macro => 3,
        Class::Variable | Class::Parameter => 6,
        Class::Property => 10,
        Class::Directive | Class::Shot => 14,
        Class::File => 17,
        Class::Folder => 19,
        Class::Choice => 20,
        Class::Constant => 21,
        Class::Block => 22,
    }
}

/// Returns a `SymbolKind`.
pub fn symbol_kind(class: Class) -> u8 {
    match class {
        Class::Shot => 3,
        Class::Macro => 12,
        Class::Block => 19,
        _ => 13,
    }
}
