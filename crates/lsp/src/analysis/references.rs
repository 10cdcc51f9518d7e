//! Every place that uses a name, and whether it can safely be given another.

use super::file::{File, Place};
use super::names::{Defined, is_word};
use super::project::Project;
use super::workspace::Workspace;
use kinora_syntax::{DefinitionKind, SyntaxTree, TokenKind, schema};
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::Arc;

/// One place where a name is written.
pub struct Reference {
    /// The name's bytes.
    pub place: Place,
    /// Whether the name is given a value there.
    pub is_definition: bool,
}

/// One variable or macro. All the global definitions of a name are one, and so are the local ones of one scope.
struct Variable<'a> {
    name: &'a str,
    /// The file and the tokens of the scope, if it is local.
    scope: Option<(&'a Arc<File>, Range<usize>)>,
}

/// Lists the tokens of a range that have a name's spelling and stand for a variable.
fn spelt<'a>(file: &'a File, name: &'a str, tokens: Range<usize>) -> impl Iterator<Item = usize> + 'a {
    tokens.filter(move |&at| file.tree.word(at) == name && file.is_name(at) && !is_word(&file.tree, at))
}

fn whole(file: &File) -> Range<usize> {
    0..file.tree.token_count()
}

impl Project {
    /// Lists the places in this file alone that use the name at a cursor.
    pub fn occurrences(&self, offset: usize) -> Vec<Reference> {
        self.variable_at(offset).map(|variable| self.references_in(self.file(), &variable)).unwrap_or_default()
    }

    /// Returns the bytes of the name at a cursor, or says why it cannot be renamed.
    pub fn renamable(&self, offset: usize) -> Result<Range<usize>, String> {
        let token = self.file().token_near(offset);
        match token.and_then(|token| Some((token, self.resolve(self.file(), token)?))) {
            None => Err("Only a declared name can be renamed.".into()),
            Some((_, defined)) if defined.file.is_library => Err(used_by_library(defined.name(), defined.file)),
            Some((token, _)) => Ok(self.file().tree.bytes(token)),
        }
    }

    fn variable_at(&self, offset: usize) -> Option<Variable<'_>> {
        let defined = self.resolve(self.file(), self.file().token_near(offset)?)?;
        let scope = defined.is_local().then(|| (defined.file, defined.definition.scope.clone()));
        Some(Variable { name: defined.name(), scope })
    }

    /// Returns the scope of the local variable that a token stands for, or `None` if it stands for a global one.
    fn scope_of<'a>(&self, file: &'a File, token: usize) -> Option<&'a Range<usize>> {
        let name = file.tree.word(token);
        let later = || file.locals_around(name, token).next().filter(|_| self.global(name).is_none());
        file.local(name, token).or_else(later).map(|definition| &definition.scope)
    }

    fn references_in(&self, file: &Arc<File>, Variable { name, scope }: &Variable) -> Vec<Reference> {
        let (tokens, scope) = match scope {
            Some((own, _)) if own.path != file.path => return Vec::new(),
            Some((_, scope)) => (scope.clone(), Some(scope)),
            None => (whole(file), None),
        };
        let definitions = file.tree.names().definitions(name);
        let is_definition = |at| definitions.binary_search_by_key(&at, |it| it.token).is_ok();
        let own = spelt(file, name, tokens).filter(|&at| self.scope_of(file, at) == scope);
        own.map(|at| Reference { place: file.place(at), is_definition: is_definition(at) }).collect()
    }

    /// Finds a macro that is called from some tokens, directly or not, and uses a name that it does not define. That name
    /// is then the caller's.
    fn callee_using(&self, file: &Arc<File>, tokens: Range<usize>, name: &str) -> Option<String> {
        let (mut waiting, mut seen) = (vec![(file.clone(), tokens.clone())], FxHashSet::default());
        while let Some((caller, calls)) = waiting.pop() {
            for callee in calls.filter(|&at| caller.is_name(at)).map(|at| caller.tree.word(at)) {
                let is_macro = |it: &Defined| it.definition.kind == DefinitionKind::Macro;
                let Some(defined) =
                    seen.insert(callee.to_owned()).then(|| self.global(callee)).flatten().filter(is_macro)
                else {
                    continue;
                };
                let body = defined.file.tree.macro_at(defined.opener()).map_or(0..0, |found| found.body);
                let is_within = defined.file.path == file.path && tokens.contains(&body.start);
                if !is_within
                    && spelt(defined.file, name, body.clone()).any(|at| self.scope_of(defined.file, at).is_none())
                {
                    return Some(callee.into());
                }
                waiting.push((defined.file.clone(), body));
            }
        }
        None
    }
}

fn used_by_library(name: &str, file: &File) -> String {
    format!("`{name}` belongs to {}, which is a standard include file.", file.name())
}

impl Workspace {
    /// Lists the places that use the name at a cursor: in the project, and in each scene that shares a file which does.
    pub fn references(&mut self, project: &Project, offset: usize) -> Vec<Reference> {
        project.variable_at(offset).map(|variable| self.gather(project, &variable).0).unwrap_or_default()
    }

    /// Lists the places to write a new name at, or says how that could change what a scene means.
    pub fn rename(&mut self, project: &Project, offset: usize, new: &str) -> Result<Vec<Place>, String> {
        project.renamable(offset)?;
        let spelling = SyntaxTree::new(new.into());
        if spelling.kind(0) != TokenKind::Name || spelling.token_text(0) != new || matches!(new, "global" | "local") {
            let is_reserved =
                !new.is_empty() && new.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_');
            let why = if is_reserved { "is a reserved word" } else { "is no name: use letters, digits and `_`" };
            return Err(format!("`{new}` {why}."));
        }
        if schema::vocabulary().contains_key(new) {
            return Err(format!("`{new}` is one of kinora's words, and could be read as that."));
        }
        let Some(variable) = project.variable_at(offset).filter(|variable| variable.name != new) else {
            return Ok(Vec::new());
        };
        let (references, projects) = self.gather(project, &variable);
        let places = Vec::from_iter(references.into_iter().map(|reference| reference.place));
        if let Some(place) = places.iter().find(|place| place.file.is_library) {
            return Err(used_by_library(variable.name, &place.file));
        }
        let taken = |file: &File| Err(format!("`{new}` is already used in {}.", file.name()));
        for Place { file, bytes } in &places {
            if file.locals_around(new, file.tree.tokens_before(bytes.start)).next().is_some() {
                return taken(file);
            }
        }
        match &variable.scope {
            Some((file, scope)) if spelt(file, new, scope.clone()).next().is_some() => return taken(file),
            Some((file, scope)) => {
                for name in [variable.name, new] {
                    if let Some(callee) = project.callee_using(file, scope.clone(), name) {
                        return Err(format!(
                            "The macro `{callee}` is called here, and takes `{name}` from its caller."
                        ));
                    }
                }
            }
            None => {
                for project in &projects {
                    if let Some(path) = &project.unread {
                        return Err(format!("{} is too large to search for `{}`.", path.display(), variable.name));
                    }
                    let other = Variable { name: new, scope: None };
                    if let Some(file) =
                        project.files.iter().find(|file| !project.references_in(file, &other).is_empty())
                    {
                        return taken(file);
                    }
                }
            }
        }
        Ok(places)
    }

    /// Returns the references to a variable, and the projects that they lie in.
    fn gather(&mut self, project: &Project, variable: &Variable) -> (Vec<Reference>, Vec<Project>) {
        let (mut references, mut projects, mut seen) = (Vec::new(), vec![project.clone()], FxHashSet::default());
        let mut next = 0;
        while let Some(project) = projects.get(next).cloned() {
            let mut shared = Vec::new();
            for file in project.files.iter().filter(|file| seen.insert(file.path.clone())) {
                let found = project.references_in(file, variable);
                if !found.is_empty()
                    && variable.scope.is_none()
                    && !file.is_library
                    && !super::file::is_scene(&file.path)
                {
                    shared.push(file);
                }
                references.extend(found);
            }
            if let Some(first) = shared.first() {
                let is_new = |other: &Project| projects.iter().all(|known| known.scene().path != other.scene().path);
                let shares =
                    |other: &Project| is_new(other) && shared.iter().any(|file| other.index_of(file).is_some());
                let others = self.search_scenes(first, usize::MAX, shares);
                projects.extend(others);
            }
            next += 1;
        }
        (references, projects)
    }
}
