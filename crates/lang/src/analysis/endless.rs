//! Proving that a `#while` loop never ends: its condition holds, and nothing in its body can change what that reads.

use crate::source::{Directive, Keyword, SourceMap, Symbol, Token};
use crate::values::{Slot, Value, Variables};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// What a loop's body, and the macros that it can reach, may do.
#[derive(Default)]
struct Body {
    assigned: FxHashSet<Symbol>,
    parameters: FxHashSet<Symbol>,
    /// Whether the body calls `trace`, which can assign to its last argument.
    traces: bool,
}

/// Says why the loop cannot end, if that is certain. Its condition lies between `opener` and `body`.
#[cold]
pub fn cause(sources: &SourceMap, variables: &Variables, opener: u32, body: u32, end: u32) -> Option<String> {
    let names = names_in_condition(sources, variables, opener + 1..body)?;
    let body = scan_body(sources, variables, body..end)?;
    let assigned: FxHashSet<Slot> = body.assigned.iter().map(|&name| variables.slot_behind(name)).collect();
    let may_change = |&name: &Symbol| {
        let slot = variables.slot_behind(name);
        assigned.contains(&slot) || (body.traces && !matches!(variables.get(slot), Value::Float(_)))
    };
    // A parameter that is assigned to may stand for any variable.
    if !body.assigned.is_disjoint(&body.parameters) || names.iter().any(may_change) {
        return None;
    }
    let names: Vec<String> = names.iter().map(|&name| format!("`{}`", sources.name(name))).collect();
    Some(if names.is_empty() {
        "its condition is always true".to_owned()
    } else {
        format!("it never changes {}", names.join(" or "))
    })
}

/// Lists the variables that a condition reads, or returns `None` if it depends on anything else.
fn names_in_condition(sources: &SourceMap, variables: &Variables, condition: Range<u32>) -> Option<Vec<Symbol>> {
    use Keyword::{FileExists, Now, Rand, Seed, Trace, Version};
    let mut names = Vec::new();
    for at in condition {
        match sources.token(at) {
            Token::Directive(..) | Token::Keyword(Rand | Seed | Now | FileExists | Trace | Version) => return None,
            Token::Word(Symbol::LOCAL | Symbol::GLOBAL) => return None,
            Token::Word(name) if matches!(variables.get(variables.slot_behind(name)), Value::Macro(_)) => {
                return None;
            }
            Token::Word(name) if !names.contains(&name) => names.push(name),
            _ => {}
        }
    }
    Some(names)
}

/// Scans a loop's body. Returns `None` if it has a way out, or can do what cannot be foreseen.
fn scan_body(sources: &SourceMap, variables: &Variables, tokens: Range<u32>) -> Option<Body> {
    use Directive::{Break, Declare, Error, Fclose, Fopen, For, Include, Local, Macro, Read, Undef};
    let end = tokens.end;
    let (mut body, mut pending, mut macros) = (Body::default(), vec![tokens], FxHashSet::default());
    while let Some(tokens) = pending.pop() {
        for at in tokens {
            match sources.token(at) {
                Token::Directive(Break, target) if target == end => return None,
                Token::Directive(Error | Include | Macro | Read | Undef | Fopen | Fclose, _) => return None,
                Token::Directive(directive @ (Declare | Local | For), _) => {
                    match sources.token(at + 1 + u32::from(directive == For)) {
                        Token::Word(Symbol::LOCAL | Symbol::GLOBAL | Symbol::OPTIONAL) => return None,
                        Token::Word(name) => body.assigned.insert(name),
                        _ => return None,
                    };
                }
                Token::Keyword(Keyword::Trace) => body.traces = true,
                Token::Word(name) => {
                    if let &Value::Macro(definition) = variables.get(Slot::global(name))
                        && macros.insert(definition)
                    {
                        let mut start = SourceMap::parameters_of(definition);
                        body.parameters
                            .extend(std::iter::from_fn(|| sources.next_parameter(&mut start)).map(|(name, _)| name));
                        pending.push(start..sources.directive_at(definition.0).1);
                    }
                }
                _ => {}
            }
        }
    }
    Some(body)
}
