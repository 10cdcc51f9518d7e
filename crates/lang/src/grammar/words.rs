//! The words that kinora adds to the language, and where each may stand.
//!
//! None is reserved: a word counts only while the scene has given it no meaning of its own.

use super::{blocks, cels, cues, data, paths, rigs, surfaces};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::output::recording::Outcome;
use crate::source::{Span, Token};
use crate::values::{BlockValue, Value};
use crate::vm::expressions::retime;
use crate::vm::{Vm, record};
use kinora_base::Content;
use kinora_scene::Object;
use kinora_shape::curved::Signature;

/// Reads what follows a word. The span is the word's.
pub type Reader<T> = fn(&mut Vm, Span) -> Result<T>;

#[derive(Clone, Copy)]
enum Word {
    /// `word ( .. )`, an operand. The reader gets what is between the parentheses.
    Number(Reader<Numeric>),
    /// `word { .. }`, a value that POV-Ray has no use for. The reader gets what is between the braces.
    Value(Reader<Value>),
    /// `word { .. modifiers }`. The reader gets what comes before the modifiers.
    Object(Reader<Object>),
    /// `word { .. }` at the top level. The reader gets what is between the braces.
    Statement(Reader<()>),
    /// A statement that is no part of the picture.
    Cue(Reader<()>),
    /// A shape of the table in `kinora_shape`.
    Shape(&'static Signature),
    /// A shape that is made of arrays.
    DataShape(data::Reader),
    Data,
    Volume,
    Inbetween,
    Extrude,
    Model,
}

static WORDS: &[(&str, Word)] = &[
    ("inbetween", Word::Inbetween),
    ("drawing", Word::Value(cels::drawing)),
    ("cel", Word::Statement(cels::cel)),
    ("sound", Word::Cue(cues::sound)),
    ("marker", Word::Cue(cues::marker)),
    ("extrude", Word::Extrude),
    ("model", Word::Model),
    ("data", Word::Data),
    ("spheres", Word::DataShape(data::spheres)),
    ("tubes", Word::DataShape(data::tubes)),
    ("triangles", Word::DataShape(data::triangles)),
    ("contour", Word::DataShape(data::contour)),
    ("volume", Word::Volume),
    ("colormap", Word::Number(data::colormap)),
    ("rig", Word::Value(rigs::rig)),
    ("skin", Word::Object(rigs::skin)),
    ("joint_position", Word::Number(rigs::joint_position)),
    ("joint_direction", Word::Number(rigs::joint_direction)),
    ("joint_angle", Word::Number(rigs::joint_angle)),
    ("joint_count", Word::Number(rigs::joint_count)),
    ("joint_index", Word::Number(rigs::joint_index)),
    ("joint_parent", Word::Number(rigs::joint_parent)),
    ("bspline", Word::Object(surfaces::bspline)),
    ("surface_point", Word::Number(surfaces::surface_point)),
    ("surface_normal", Word::Number(surfaces::surface_normal)),
    ("surface_size", Word::Number(surfaces::surface_size)),
    ("control_point", Word::Number(surfaces::control_point)),
    ("bezier", Word::Number(paths::bezier)),
    ("path_point", Word::Number(paths::point)),
    ("path_heading", Word::Number(paths::heading)),
    ("path_turn", Word::Number(paths::turn)),
    ("path_length", Word::Number(paths::length)),
    ("squash", Word::Number(paths::squash)),
    ("project", Word::Number(cels::layout::project)),
    ("lag", Word::Number(retime::lag)),
    ("hold", Word::Number(retime::hold)),
    ("loop", Word::Number(retime::looped)),
    ("stagger", Word::Number(retime::stagger)),
];

fn meaning(word: &str) -> Option<Word> {
    let own = WORDS.iter().find(|(known, _)| *known == word).map(|&(_, meaning)| meaning);
    own.or_else(|| Signature::named(word).map(Word::Shape))
}

/// Returns advice on a word of kinora's that stands where it cannot. `has_block` says whether a `{` follows.
pub fn proper_place(word: &str, has_block: bool) -> Option<String> {
    Some(match meaning(word).filter(|_| has_block) {
        _ if word == "follow" => "outside an object, write `transform { follow Pose, \"joint\" }`".into(),
        Some(Word::Statement(_)) => {
            "a `cel` stands only at the top level: declare a `drawing { }` for it to show".into()
        }
        Some(Word::Cue(_)) => format!("a `{word}` stands only at the top level, or in a macro that is called there"),
        Some(Word::Volume) => "a `volume` is a pattern, as in `density { volume { } }`".into(),
        Some(Word::Value(_) | Word::Data) => format!("a `{word}` is a value, as in `#declare Name = {word} {{ }}`"),
        _ => return None,
    })
}

pub fn all<'a>() -> impl Iterator<Item = &'a str> {
    WORDS.iter().map(|&(word, _)| word)
}

/// Reads the rest of `inbetween { A, B, T }`, from B on. `None` if A is of a kind that cannot be blended.
fn blend(vm: &mut Vm, first: &Value) -> Result<Option<Value>> {
    Ok(Some(match first {
        Value::Block(BlockValue::Drawing(art)) => cels::inbetween(vm, art)?,
        Value::Block(BlockValue::Rig(pose)) => rigs::inbetween(vm, pose)?,
        Value::Object(_) => return surfaces::inbetween(vm, first),
        _ => return Ok(None),
    }))
}

/// Returns the new word that has just been peeked, unless the scene has its own meaning for it.
fn ahead(vm: &mut Vm) -> Result<Option<Word>> {
    Ok(vm.free_word()?.and_then(meaning))
}

/// Whether a value starts here with a new word.
pub fn at_value(vm: &mut Vm) -> Result<bool> {
    Ok(ahead(vm)?.is_some() && matches!(vm.following(), Token::OpenBrace | Token::OpenParen))
}

/// Whether a `model` starts here.
#[inline]
pub fn at_model(vm: &mut Vm) -> Result<bool> {
    Ok(vm.free_word()? == Some("model"))
}

pub fn is_number(word: &str) -> bool {
    matches!(meaning(word), Some(Word::Number(_)))
}

pub fn number(vm: &mut Vm) -> Result<Option<Numeric>> {
    let Some(Word::Number(read)) = ahead(vm)? else { return Ok(None) };
    let (span, begun) = (vm.span(), record::begin_construct(vm));
    vm.past().expect(Token::OpenParen)?;
    let number = read(vm, span)?;
    vm.expect(Token::CloseParen)?;
    record::end_construct(vm, begun, |_| Outcome::Number(number.parts[..number.size].into()))?;
    Ok(Some(number))
}

pub fn value(vm: &mut Vm) -> Result<Option<Value>> {
    Ok(match ahead(vm)? {
        Some(Word::Value(read)) => Some(block(vm, read, Outcome::Value)?),
        Some(Word::Data) => Some(data::value(vm)?),
        Some(Word::Inbetween) => Some(inbetween(vm)?),
        _ => object(vm)?.map(|object| Value::Object(object.into())),
    })
}

pub fn object(vm: &mut Vm) -> Result<Option<Object>> {
    let span = vm.span();
    match ahead(vm)? {
        Some(Word::Object(read)) => {
            let begun = record::begin_construct(vm);
            let finish = |vm: &mut Vm| {
                let object = read(vm, span)?;
                record::end_construct(vm, begun, |vm| object_outcome(vm, &object))?;
                blocks::modified(vm, span, object)
            };
            vm.past().braced(finish).map(Some)
        }
        Some(Word::Shape(signature)) => blocks::by_signature(vm, signature).map(Some),
        Some(Word::DataShape(read)) => data::object(vm, read).map(Some),
        Some(Word::Model) => blocks::model(vm, false).map(Some),
        Some(Word::Extrude) => {
            let begun = record::begin_construct(vm);
            let finish = |vm: &mut Vm| {
                let extrusion = cels::extrude(vm, span)?;
                let object = extrusion.object(vm, span)?;
                record::end_construct(vm, begun, |_| extrusion.outcome())?;
                blocks::modified(vm, span, object)
            };
            vm.past().braced(finish).map(Some)
        }
        Some(Word::Inbetween) => match inbetween(vm)? {
            Value::Object(object) => Ok(Some((*object).clone())),
            other => Err(vm.error(span, format_args!("expected an object, but this makes {}", other.kind()))),
        },
        _ => Ok(None),
    }
}

fn object_outcome(vm: &Vm, object: &Object) -> Outcome {
    let own = object.as_bspline().and_then(|spline| surfaces::own_texture(spline.net(), &vm.frame.defaults().texture));
    Outcome::Object(Box::new(object.clone()), own.map(|texture| texture.digest()))
}

/// Reads a statement that starts with one of kinora's words. Returns false if none comes.
pub fn statement(vm: &mut Vm) -> Result<bool> {
    match ahead(vm)? {
        Some(Word::Statement(read)) => block(vm, read, Outcome::Cel).map(|()| true),
        Some(Word::Cue(read)) => block(vm, read, Outcome::Cue).map(|()| true),
        _ => Ok(false),
    }
}

fn block<T>(vm: &mut Vm, read: Reader<T>, outcome: Outcome) -> Result<T> {
    let (span, begun) = (vm.span(), record::begin_construct(vm));
    let value = vm.past().braced(|vm| read(vm, span))?;
    record::end_construct(vm, begun, |_| outcome)?;
    Ok(value)
}

fn inbetween(vm: &mut Vm) -> Result<Value> {
    let (span, mut begun) = (vm.span(), Some(record::begin_construct(vm)));
    let value = vm.past().braced(|vm| {
        let (first_span, first) = (vm.next_span()?, vm.any_value()?);
        let Some(value) = blend(vm.then()?, &first)? else {
            let problem = format_args!("`inbetween` blends drawings, B-spline surfaces or poses, not {}", first.kind());
            return Err(vm.error(first_span, problem));
        };
        let Value::Object(object) = &value else { return Ok(value) };
        begun.take().map_or(Ok(()), |begun| record::end_construct(vm, begun, |vm| object_outcome(vm, object)))?;
        Ok(Value::Object(blocks::modified(vm, span, (**object).clone())?.into()))
    })?;
    begun.map_or(Ok(()), |begun| record::end_construct(vm, begun, |_| Outcome::Value))?;
    Ok(value)
}
