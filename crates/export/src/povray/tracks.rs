//! Finds whole key tracks in a text, also those whose keys come from macros and include files.
//!
//! For POV-Ray a track expands to a sum, so it needs parentheses at the one place where it is whole.

use kinora_syntax::{Directive, SyntaxTree};
use std::collections::{HashMap, HashSet};
use std::ops::{BitOr, Range};

/// Conditionals and loops that lie deeper than this within a track are not followed.
const MAX_DEPTH: usize = 32;

/// What the first key of some text can do. Text without keys does neither, and a conditional may do either.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Role {
    opens: bool,
    continues: bool,
}

impl Role {
    const NONE: Self = Self { opens: false, continues: false };
    const OPENS: Self = Self { opens: true, continues: false };
    const CONTINUES: Self = Self { opens: false, continues: true };
}

impl BitOr for Role {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { opens: self.opens || other.opens, continues: self.continues || other.continues }
    }
}

/// The macros and include files that give keys and nothing else. A file goes by its name with the quotes.
#[derive(Default)]
pub struct KeySources(HashMap<String, Role>);

/// The tracks of one text.
#[derive(Default)]
pub struct Tracks {
    /// The tokens of each track that is whole here, in the order of their starts.
    pub whole: Vec<Range<usize>>,
    /// The first key that continues a track which this text does not open.
    pub detached_key: Option<usize>,
}

/// A run of keys, with any declarations between them.
struct Run {
    role: Role,
    /// The number of its outermost items that give keys.
    items: usize,
    /// The token after the last of those.
    end: usize,
    /// The first token that cannot belong to the run.
    stop: usize,
}

impl KeySources {
    /// Searches the macros of all `texts`, and the `includes`, which are given with their names.
    pub fn find(texts: &[&SyntaxTree], includes: &[(&str, &SyntaxTree)]) -> Self {
        let mut bodies = HashMap::<String, Vec<_>>::new();
        for &tree in texts {
            for (name, body) in macros(tree) {
                bodies.entry(name.into()).or_default().push((tree, body));
            }
        }
        for &(name, tree) in includes {
            bodies.entry(format!("\"{name}\"")).or_default().push((tree, 0..tree.token_count()));
        }
        // One source may call another, so the search goes on until it finds no more.
        let mut sources = Self::default();
        loop {
            let known = sources.0.len();
            bodies.retain(|name, bodies| {
                let role = bodies.iter().try_fold(Role::NONE, |role, (tree, body)| {
                    let run = Reader { tree, sources: &sources, keys: Vec::new() }.run(body.start, 0);
                    (run.stop == body.end && run.items > 0).then_some(role | run.role)
                });
                sources.0.extend(role.map(|role| (name.clone(), role)));
                role.is_none()
            });
            if sources.0.len() == known {
                return sources;
            }
        }
    }

    /// Whether the file that is included under this name gives keys and nothing else.
    pub fn has_include(&self, name: &str) -> bool {
        self.0.contains_key(&format!("\"{name}\""))
    }

    /// Finds the tracks that start at one of `tokens`. The keys of a source are left to the text that uses it, and
    /// `is_source` says whether this whole text is one.
    pub fn tracks(&self, tree: &SyntaxTree, tokens: impl Iterator<Item = usize>, is_source: bool) -> Tracks {
        let mut reader = Reader { tree, sources: self, keys: Vec::new() };
        let bodies = macros(tree).filter(|(name, _)| self.0.contains_key(*name)).map(|(_, body)| body.start);
        for start in bodies.chain(is_source.then_some(0)) {
            reader.run(start, 0);
        }
        let (mut taken, mut tracks) = (HashSet::<usize>::from_iter(reader.keys.drain(..)), Tracks::default());
        for at in tokens {
            if taken.contains(&at) || tree.directive(at.wrapping_sub(1)) == Some(Directive::Macro) {
                continue;
            }
            let Some((role, _)) = reader.item(at, 0).filter(|&(role, _)| role != Role::NONE) else {
                reader.keys.clear();
                continue;
            };
            let is_construct = tree.directive(at).is_some_and(Directive::opens_construct);
            if role.opens {
                let run = reader.run(at, 0);
                // A conditional or a loop that only holds whole tracks is no part of them.
                if !is_construct || role.continues || run.items > 1 {
                    tracks.whole.push(at..run.end);
                    taken.extend(&reader.keys);
                }
            } else if !is_construct {
                tracks.detached_key.get_or_insert(at);
            }
            reader.keys.clear();
        }
        tracks
    }
}

/// Lists the name and the body of each macro.
fn macros(tree: &SyntaxTree) -> impl Iterator<Item = (&str, Range<usize>)> {
    let definitions = tree.constructs().iter().filter(|it| tree.directive(it.start) == Some(Directive::Macro));
    definitions.filter_map(|it| Some((tree.word(it.start + 1), tree.directive_end(it.start)..it.close?)))
}

struct Reader<'a> {
    tree: &'a SyntaxTree,
    sources: &'a KeySources,
    /// The first token of each item with keys that has been read.
    keys: Vec<usize>,
}

impl Reader<'_> {
    /// Reads items for as long as they can belong to one track.
    fn run(&mut self, start: usize, depth: usize) -> Run {
        let mut run = Run { role: Role::NONE, items: 0, end: start, stop: start };
        loop {
            let known = self.keys.len();
            match self.item(run.stop, depth) {
                Some((Role::NONE, after)) => run.stop = after,
                Some((role, after)) if run.items == 0 || role.continues => {
                    self.keys.push(run.stop);
                    let role = if run.items == 0 { role } else { run.role };
                    run = Run { role, items: run.items + 1, end: after, stop: after };
                }
                _ => {
                    self.keys.truncate(known);
                    return run;
                }
            }
        }
    }

    /// Reads a key, a use of a source, a declaration, or a conditional or loop of those. Gives the token after it.
    fn item(&mut self, at: usize, depth: usize) -> Option<(Role, usize)> {
        let tree = self.tree;
        match tree.directive(at) {
            None => {
                let role = match tree.word(at) {
                    "From" => Role::OPENS,
                    "To" | "Using" | "To_Using" => Role::CONTINUES,
                    name => *self.sources.0.get(name)?,
                };
                Some((role, tree.after_brackets(at + 1).filter(|_| tree.token_text(at + 1) == "(")?))
            }
            Some(Directive::Include) => Some((*self.sources.0.get(tree.token_text(at + 1))?, at + 2)),
            Some(Directive::Declare | Directive::Local | Directive::Debug | Directive::Break) => {
                Some((Role::NONE, tree.directive_end(at)))
            }
            Some(Directive::Macro | Directive::Shot) => None,
            Some(directive) if directive.opens_construct() && depth < MAX_DEPTH => {
                let (mut role, mut head) = (Role::NONE, at);
                loop {
                    let branch = self.run(tree.directive_end(head), depth + 1);
                    (role, head) = (role | branch.role, branch.stop);
                    match tree.directive(head)? {
                        Directive::End => return Some((role, head + 1)),
                        next if next.starts_branch() => {}
                        _ => return None,
                    }
                }
            }
            Some(_) => None,
        }
    }
}
