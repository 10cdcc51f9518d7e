//! The outline of a file: its shots, macros, declarations and objects.

use super::Class;
use super::file::File;
use super::names::Defined;
use super::sort::Sort;
use kinora_syntax::{DefinitionKind, schema};
use std::ops::Range;
use std::sync::Arc;

/// What lies deeper is listed at this depth, since editors walk an outline by recursion.
const MAX_DEPTH: usize = 16;

/// An entry of the outline.
#[derive(Debug)]
pub struct Symbol {
    /// The name, or the word of a block that has none. It is never blank.
    pub name: String,
    /// The sort of value, or a macro's parameters.
    pub detail: String,
    /// What it is.
    pub class: Class,
    /// All of its text.
    pub bytes: Range<usize>,
    /// The bytes to put the cursor at, which lie within those.
    pub head: Range<usize>,
    /// The entries within it.
    pub children: Vec<Symbol>,
}

impl File {
    /// Lists the outermost entries, in the order written.
    pub fn outline(self: &Arc<Self>) -> Vec<Symbol> {
        let mut flat = Vec::from_iter(self.named_symbols().chain(self.block_symbols()));
        flat.extend(self.tree.shots().into_iter().map(|shot| Symbol {
            name: shot.name.filter(|name| !name.trim().is_empty()).unwrap_or("shot".into()),
            detail: "shot".into(),
            class: Class::Shot,
            head: shot.bytes.start..shot.bytes.start,
            bytes: shot.bytes,
            children: Vec::new(),
        }));
        flat.sort_by_key(|symbol| (symbol.bytes.start, symbol.head.start));
        let (mut outermost, mut open) = (Vec::new(), Vec::<Symbol>::new());
        for next in flat.into_iter().map(Some).chain([None]) {
            let holds_next = |symbol: &Symbol, depth| {
                next.as_ref().is_some_and(|next| next.bytes.end <= symbol.bytes.end && next.bytes != symbol.bytes)
                    && depth < MAX_DEPTH
            };
            while open.last().is_some_and(|last| !holds_next(last, open.len())) {
                let done = open.pop();
                open.last_mut().map_or(&mut outermost, |parent| &mut parent.children).extend(done);
            }
            open.extend(next);
        }
        outermost
    }

    /// Lists the first definition of each name in each scope.
    fn named_symbols(self: &Arc<Self>) -> impl Iterator<Item = Symbol> {
        let tree = &self.tree;
        let firsts = tree
            .names()
            .defined()
            .flat_map(|name| tree.names().definitions(name).chunk_by(|one, next| one.scope == next.scope));
        firsts.filter_map(move |run| {
            let (defined, name) = (Defined { file: self, definition: &run[0] }, run[0].token);
            let opener = defined.opener();
            let end = match run[0].kind {
                DefinitionKind::Macro => tree.macro_at(opener)?.body.end + 1,
                DefinitionKind::Global | DefinitionKind::Local => tree.directive_end(opener),
                _ => return None,
            };
            let parameters = defined.parameters().map(|all| format!("({})", all.join(", ")));
            Some(Symbol {
                name: defined.name().into(),
                detail: parameters.unwrap_or_else(|| Sort::as_written(defined).noun().into()),
                class: defined.class(),
                bytes: tree.bytes_of(opener..end.max(name + 1)),
                head: tree.bytes(name),
                children: Vec::new(),
            })
        })
    }

    /// Lists the blocks at the top level that have no declared name, and the objects within objects.
    fn block_symbols(&self) -> impl Iterator<Item = Symbol> {
        let tree = &self.tree;
        let word = |block: usize| tree.word(tree.blocks()[block].keyword);
        let holds_objects = move |block| schema::blocks_named(word(block)).next().is_some_and(|spec| spec.has("union"));
        let is_listed = move |&block: &usize| {
            let place = &tree.blocks()[block];
            tree.declared_name(place.keyword).is_none()
                && match place.parent {
                    None => schema::SCENE.has(word(block)),
                    Some(parent) => schema::OBJECTS.has(word(block)) && holds_objects(parent),
                }
        };
        (0..tree.blocks().len()).filter(is_listed).map(move |block| {
            let name = tree.block_label(block);
            Symbol {
                detail: if name.starts_with(word(block)) { String::new() } else { word(block).into() },
                name,
                class: Class::Block,
                bytes: tree.block_bytes(block),
                head: tree.keyword_bytes(block),
                children: Vec::new(),
            }
        })
    }
}
