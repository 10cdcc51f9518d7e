//! The index of the names that one file defines and uses.

use crate::directive::Directive;
use crate::keyword::Keyword;
use crate::scanner::Punct;
use crate::tree::{SyntaxTree, TokenKind};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Every name in a file, with the places that define and use it.
#[derive(Default)]
pub struct Names(FxHashMap<Box<str>, Occurrences>);

#[derive(Default)]
struct Occurrences {
    definitions: Vec<Definition>,
    uses: Vec<usize>,
}

/// A place that gives a name a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// The token of the name.
    pub token: usize,
    /// What defines the name.
    pub kind: DefinitionKind,
    /// The tokens in which the definition can count: those of its macro or function if it is local, or else all.
    pub scope: Range<usize>,
}

/// What gives a name its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    /// A `#declare`.
    Global,
    /// A `#local`.
    Local,
    /// A `#macro`.
    Macro,
    /// The parameter list of a macro or a function.
    Parameter,
    /// A `#for`.
    LoopCounter,
    /// An `#fopen`, or a `#read` from the file.
    File,
}

impl Names {
    /// Lists a name's definitions in the order written.
    pub fn definitions(&self, name: &str) -> &[Definition] {
        self.0.get(name).map_or(&[], |found| &found.definitions)
    }

    /// Lists the tokens that use a name, in order. A key after a dot is no use of a name.
    pub fn uses(&self, name: &str) -> &[usize] {
        self.0.get(name).map_or(&[], |found| &found.uses)
    }

    /// Lists the names that the file defines, in no particular order.
    pub fn defined(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, found)| !found.definitions.is_empty()).map(|(name, _)| &**name)
    }

    /// Lists the definitions of all names, in no particular order.
    pub fn all_definitions(&self) -> impl Iterator<Item = &Definition> {
        self.0.values().flat_map(|found| &found.definitions)
    }

    fn entry(&mut self, name: &str) -> &mut Occurrences {
        if !self.0.contains_key(name) {
            self.0.insert(name.into(), Occurrences::default());
        }
        self.0.get_mut(name).expect("the name has just been added")
    }
}

impl SyntaxTree {
    /// Returns the index of names, which is built when it is first asked for.
    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| self.index_names())
    }

    /// Whether the file declares a variable or defines a macro of this name.
    pub fn defines(&self, name: &str) -> bool {
        use DefinitionKind::{Global, Local, Macro};
        self.names().definitions(name).iter().any(|definition| matches!(definition.kind, Global | Local | Macro))
    }

    /// Finds the definition that the name at a token most likely refers to.
    ///
    /// That is the last one before it in the narrowest scope that has one. Failing that it is the first one after it,
    /// since a macro may use a name that is declared before its call. Only evaluation can tell for certain.
    pub fn definition_of(&self, token: usize) -> Option<&Definition> {
        let visible = || self.names().definitions(self.word(token)).iter().filter(|it| it.scope.contains(&token));
        let earlier = visible().filter(|it| it.token <= token).max_by_key(|it| (it.scope.start, it.token));
        earlier.or_else(|| visible().next())
    }

    fn index_names(&self) -> Names {
        let (mut names, file) = (Names::default(), 0..self.token_count());
        // A directive comes before the names that it defines, which wait here until their tokens are reached.
        let (mut macros, mut pending) = (Vec::<Range<usize>>::new(), FxHashMap::default());
        for at in file.clone() {
            while macros.pop_if(|tokens| tokens.end <= at).is_some() {}
            let local = || macros.last().unwrap_or(&file).clone();
            let mut define = |tokens: &[usize], kind, scope: Range<usize>| {
                pending.extend(tokens.iter().map(|&token| (token, Definition { token, kind, scope: scope.clone() })));
            };
            match self.kind(at) {
                TokenKind::Name if self.is(at.wrapping_sub(1), Punct::Dot) => {}
                TokenKind::Name => match pending.remove(&at) {
                    Some(definition) => names.entry(self.word(at)).definitions.push(definition),
                    None => names.entry(self.word(at)).uses.push(at),
                },
                TokenKind::Directive(directive @ (Directive::Declare | Directive::Local)) => {
                    let mut targets = self.declared_names(at).unwrap_or_default().0;
                    // Setting an element uses its array or dictionary.
                    targets.retain(|&name| !self.is(name + 1, Punct::OpenBracket) && !self.is(name + 1, Punct::Dot));
                    match directive {
                        Directive::Local => define(&targets, DefinitionKind::Local, local()),
                        _ => define(&targets, DefinitionKind::Global, file.clone()),
                    }
                }
                TokenKind::Directive(Directive::Macro) if let Some(found) = self.macro_at(at) => {
                    define(&[found.name], DefinitionKind::Macro, file.clone());
                    define(&found.parameters, DefinitionKind::Parameter, found.name..found.body.end);
                    macros.push(found.name..found.body.end);
                }
                TokenKind::Directive(Directive::For) => define(&[at + 2], DefinitionKind::LoopCounter, local()),
                TokenKind::Directive(Directive::Fopen) => define(&[at + 1], DefinitionKind::File, file.clone()),
                TokenKind::Directive(Directive::Read) => {
                    define(self.parameters(at + 1).get(1..).unwrap_or_default(), DefinitionKind::File, file.clone());
                }
                TokenKind::Keyword(Keyword::Function) if let Some(end) = self.value_end(at) => {
                    define(&self.parameters(at + 1), DefinitionKind::Parameter, at..end);
                }
                _ => {}
            }
        }
        names
    }
}
