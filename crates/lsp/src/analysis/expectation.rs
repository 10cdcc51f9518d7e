//! What may stand at a place. It decides both what is offered there and what a word that stands there means.

use super::term::{Term, leaves};
use kinora_cel::effects::{self, Kind, Parameter, Sort};
use kinora_syntax::scanner::Punct;
use kinora_syntax::schema::{self, Place, Value, Word};
use kinora_syntax::{Call, Directive, SyntaxTree, TokenKind};

const SOURCE_FILE: Value = Value::File(&["inc", "mcr", "pov"]);
const SOUND_FILE: Value = Value::File(&["wav", "flac", "mp3", "ogg"]);
/// Any name that has been declared.
pub const ANY_NAME: Value = Value::Declared("value");

#[derive(Default)]
pub struct Expectation {
    /// The words that fit here.
    pub likely: Vec<Term>,
    /// The block's other words, which fit if the text before is unfinished or comes from a macro.
    pub unlikely: Vec<Term>,
    /// The kinds of value that fit here. None of them only groups others.
    pub values: Vec<Value>,
    /// The row whose value comes next, unless only a new item can.
    pub due: Option<&'static Word>,
    /// Whether a string here is the name of an easing.
    pub takes_easing: bool,
}

impl Expectation {
    fn of(values: &[Value]) -> Self {
        Self { values: leaves(values), ..Self::default() }
    }

    fn with(mut self, terms: impl Iterator<Item = Term>) -> Self {
        self.likely.extend(terms);
        self
    }

    /// Goes by the text before `offset`, which is where a word starts or would start.
    pub fn at(tree: &SyntaxTree, offset: usize) -> Self {
        let (token, block) = (tree.tokens_before(offset), tree.enclosing_block(offset));
        let last = token.wrapping_sub(1);
        if let Some(expectation) = after_sign_or_directive(tree, token) {
            return expectation;
        }
        let bracket = tree.open_bracket(token);
        let may_be_entry =
            |at: usize| tree.is(at, Punct::OpenBracket) && tree.kind(at.wrapping_sub(1)) != TokenKind::Name;
        let in_block = || block.filter(|_| bracket.is_none_or(may_be_entry)).and_then(|it| in_block(tree, it, token));
        let is_colour_word = schema::COLOUR_WORDS.has(tree.word(last)) && !tree.is(token.wrapping_sub(2), Punct::Dot);
        let mut expectation = match (tree.kind(last), bracket) {
            (TokenKind::Punct(Punct::Equal), None) => Self::of(&[Value::Any]),
            (TokenKind::Punct(sign), _) if is_operator(sign) => Self::of(&[Value::Vector]),
            _ if is_colour_word => Self::of(schema::COLOUR_WORDS.word(tree.word(last)).map_or(&[], |row| row.values)),
            _ if let Some(expectation) = in_block() => expectation,
            (_, Some(bracket)) => match tree.call_around(token).filter(|call| call.name + 1 == bracket) {
                Some(call) => in_call(tree, call),
                None => Self::of(&[Value::Vector]),
            },
            _ if block.is_some() => Self::of(&[Value::Any]),
            _ if is_in_macro(tree, token) => {
                let groups = [&schema::SCENE, &schema::DECLARATION, &schema::OBJECT_MODIFIERS];
                Self::of(&[Value::Any]).with(groups.into_iter().flat_map(Term::rows))
            }
            _ => Self::of(&[Value::Declared("object")]).with(Term::rows(&schema::SCENE)),
        };
        if block.and_then(|block| tree.spec_of(block)).is_some_and(|spec| spec.name == "function") {
            expectation.likely.extend(Term::rows(&schema::SERIES));
        }
        if tree.is(last, Punct::CloseParen)
            && let Some(row) = tree.open_bracket(last).and_then(|at| schema::builtin(tree.word(at.wrapping_sub(1))))
        {
            let goes_on =
                |next: &&Word| next.after.contains(&row.name) || (!row.after.is_empty() && next.after == row.after);
            expectation.likely.extend(schema::BUILTINS.rows().filter(goes_on).map(Term::Row));
        }
        expectation
    }

    /// Finds the meaning of a word among those that fit here.
    pub fn term(&self, word: &str) -> Option<Term> {
        self.likely.iter().copied().find(|term| term.word() == word)
    }
}

fn is_operator(sign: Punct) -> bool {
    use Punct::*;
    matches!(sign, Plus | Minus | Star | Slash | Not | And | Or | Question | Less | LessOrEqual | GreaterOrEqual)
}

fn is_in_macro(tree: &SyntaxTree, token: usize) -> bool {
    let earlier = tree.constructs().iter().take_while(|construct| construct.start < token);
    earlier
        .filter(|it| it.close.is_none_or(|close| token <= close))
        .any(|it| tree.directive(it.start) == Some(Directive::Macro))
}

fn after_sign_or_directive(tree: &SyntaxTree, token: usize) -> Option<Expectation> {
    use Directive::*;
    let before = [3, 2, 1].map(|back| tree.directive(token.wrapping_sub(back)));
    Some(match before {
        [.., Some(Other | Shot)] => Expectation::default().with(Term::directives()),
        [.., Some(Include)] => Expectation::of(&[SOURCE_FILE]),
        [.., Some(Debug | Warning | Error)] => Expectation::of(&[Value::Text]),
        [.., Some(Version)] => Expectation::of(&[Value::Float]),
        [.., Some(Undef | Fclose)] => Expectation::of(&[ANY_NAME]),
        // A new name is the user's to choose.
        [.., Some(Declare | Local | Macro | Fopen)] | [_, Some(Declare | Local | Macro), None] => {
            Expectation::default()
        }
        [_, Some(Fopen), None] => Expectation::of(&[Value::File(&[])]),
        [Some(Fopen), None, None] if tree.string(token - 1).is_some() => {
            Expectation::default().with(Term::rows(&schema::FILE_MODES))
        }
        _ if tree.is(token.wrapping_sub(1), Punct::Dot) => Expectation::default().with(Term::rows(&schema::SELECTORS)),
        _ if tree.word(token.wrapping_sub(1)) == "fx" => Expectation::default().with(effects::all().map(Term::Effect)),
        _ => return None,
    })
}

fn in_call(tree: &SyntaxTree, Call { name, argument }: Call) -> Expectation {
    let word = tree.word(name);
    match (tree.directive(name.wrapping_sub(1)), tree.directive(name)) {
        (Some(Directive::Macro), None) => Expectation::default(),
        (Some(Directive::Shot | Directive::Other), None) if word == Directive::SHOT => match argument {
            0 => Expectation::of(&[Value::Text]),
            1 => Expectation::of(&[Value::Float]),
            _ => Expectation::of(&[Value::Float]).with(Term::rows(&schema::SHOT_HEADER)),
        },
        (_, Some(Directive::For)) if argument == 0 => Expectation::default(),
        (_, Some(Directive::Ifdef | Directive::Ifndef | Directive::Read)) => Expectation::of(&[ANY_NAME]),
        (_, Some(Directive::Write)) => Expectation::of(&[Value::Any]),
        (_, Some(_)) => Expectation::of(&[Value::Float, Value::Text]),
        _ if word == "function" => Expectation::default(),
        _ if let Some(Word { values: [Value::Parenthesised(values)], .. }) = schema::builtin(word) => {
            let first = argument.min(values.len().saturating_sub(1));
            let optional = values[first..].iter().take_while(|value| matches!(value, Value::Optional(_))).count();
            let mut expectation = Expectation::of(&values[first..values.len().min(first + optional + 1)]);
            expectation.takes_easing = matches!(word, "Using" | "To_Using" | "ease")
                && expectation.values.iter().any(|value| matches!(value, Value::Text));
            expectation
        }
        _ if tree.kind(name) == TokenKind::Name => Expectation::of(&[Value::Any]),
        _ => Expectation::of(&[Value::Vector]),
    }
}

/// Returns the effect whose arguments a block holds.
pub fn effect_of(tree: &SyntaxTree, block: usize) -> Option<&'static Kind> {
    let name = tree.blocks()[block].keyword;
    effects::find(tree.word(name)).filter(|_| tree.word(name.wrapping_sub(1)) == "fx")
}

fn in_block(tree: &SyntaxTree, block: usize, token: usize) -> Option<Expectation> {
    if let Some(effect) = effect_of(tree, block) {
        return Some(in_effect(tree, effect, token));
    }
    let (spec, expected) = (tree.spec_of(block)?, tree.expected(block, token)?);
    let mut expectation = Expectation { unlikely: Term::rows(spec).collect(), ..Expectation::default() };
    expectation.due = expected.values.iter().map(|&(row, _)| row).find(|row| row.place != Place::Bare);
    for (row, &value) in expected.values {
        match value {
            Value::Choice(words) => expectation.likely.extend(words.iter().map(|word| Term::Choice(row, word))),
            _ => expectation.values.push(value),
        }
    }
    // A block may start from a declared one of its kind, even where the table calls that a colour.
    if token == tree.blocks()[block].keyword + 2 && !schema::OBJECTS.has(spec.name) {
        expectation.values.push(Value::Declared(spec.name));
    }
    Some(expectation.with(expected.words.into_iter().map(Term::Row)))
}

fn in_effect(tree: &SyntaxTree, effect: &'static Kind, token: usize) -> Expectation {
    let value_of = |parameter: &'static Parameter| match parameter.sort {
        Sort::Choice(words) => {
            Expectation::default().with(words.iter().map(|word| Term::ParameterChoice(parameter, word)))
        }
        Sort::Colour => Expectation::of(&[Value::Colour]),
        Sort::Figure => Expectation::of(&[Value::Drawing]),
        Sort::Sound => Expectation::of(&[SOUND_FILE]),
        _ => Expectation::of(&[Value::Vector]),
    };
    let (last, labels) = (token - 1, effect.parameters.iter().map(Term::Parameter));
    let labelled = effect.position(tree.word(last)).map(|index| &effect.parameters[index]);
    match (labelled, effect.parameters.first()) {
        (Some(parameter), _) if parameter.sort != Sort::Switch => {
            Expectation { unlikely: labels.collect(), ..value_of(parameter) }
        }
        (_, Some(first)) if tree.is(last, Punct::OpenBrace) => value_of(first).with(labels),
        _ => Expectation::of(&[Value::Vector]).with(labels),
    }
}
