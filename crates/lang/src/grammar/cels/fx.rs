//! `fx name { values.. name value.. }`, read as the table of effects says.

use super::figure;
use crate::diagnostic::spelling::did_you_mean;
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::{cels, words};
use crate::source::Token;
use crate::vm::expressions::{keyed, strings};
use crate::vm::{Vm, load};
use kinora_base::Shared;
use kinora_cel::effects::{self, Argument, Effect, Kind, Loudness, Parameter, Sort};
use kinora_motion::Track;
use kinora_sound::{Audio, SoundError};
use kinora_syntax::fx::{Binder, Following, Lookahead};

/// Reads what follows the word `fx`.
pub fn effect(vm: &mut Vm) -> Result<Effect> {
    let (name, span) = (vm.word()?, vm.span());
    let Some(kind) = effects::find(&name) else {
        return Err(unknown(vm, &name, "an effect", effects::all().map(|kind| kind.name))
            .with_help("`kinora effects` lists them"));
    };
    // The first value follows the name and the brace.
    let start = span.0 + 2;
    let arguments = vm.past().braced(|vm| arguments(vm, kind))?;
    if kind.position("ratio").is_some_and(|index| arguments[index].is_some())
        && matches!(&arguments[0], Some(Argument::Number(track)) if track.is_constant())
        && keyed::is_keyed(vm, start)
    {
        vm.warn(
            span,
            "`ratio` does nothing here, since a name holds a value and not its keys: write the keys in place",
        );
    }
    Effect::new(kind, arguments).map_err(|problem| vm.error(span, problem))
}

fn arguments(vm: &mut Vm, kind: &Kind) -> Result<Vec<Option<Argument>>> {
    let (mut arguments, mut binder) = (vec![None; kind.parameters.len()], Binder::new(kind));
    loop {
        let word = vm.word()?;
        if matches!(vm.peek()?, Token::CloseBrace | Token::EndOfFile) {
            return Ok(arguments);
        }
        let is_declared = vm.peek_value()?.is_some();
        let is_builtin = vm.at_number()? || vm.at_colour()? || vm.at_string()? || words::at_value(vm)?;
        let Some(binding) = binder.bind(Lookahead { word: &word, is_declared, is_builtin, following: following(vm) })
        else {
            let names = kind.parameters.iter().map(|parameter| parameter.name);
            let help = format!("`{}` takes {}", kind.name, names.clone().collect::<Vec<_>>().join(", "));
            return Err(unknown(vm, &word, "a parameter's name", names).with_help(help));
        };
        if binding.is_labelled {
            vm.skip();
        }
        arguments[binding.parameter] = Some(argument(vm, &kind.parameters[binding.parameter])?);
    }
}

fn following(vm: &Vm) -> Following<'_> {
    match vm.following() {
        Token::Word(next) => Following::Word(vm.job.name(next)),
        Token::Keyword(next) => Following::Word(next.text()),
        Token::Number(_) | Token::Vector { .. } | Token::Less | Token::Text(_) => Following::Literal,
        Token::OpenBrace => Following::Brace,
        _ => Following::Other,
    }
}

fn unknown<'a>(vm: &Vm, word: &str, what: &str, known: impl Iterator<Item = &'a str>) -> Box<Diagnostic> {
    if word.is_empty() {
        return vm.expected(what);
    }
    let error = vm.error(vm.span(), format_args!("expected {what}, found `{word}`"));
    error.with_optional_help(did_you_mean(word, known))
}

fn argument(vm: &mut Vm, parameter: &Parameter) -> Result<Argument> {
    Ok(match parameter.sort {
        Sort::Switch if !vm.at_number()? => Argument::Number(1.0.into()),
        Sort::Number | Sort::Switch | Sort::Vector(_) | Sort::Colour => Argument::Number(number(vm, parameter)?),
        Sort::Choice(words) => Argument::Choice(choice(vm, words)?),
        Sort::Figure => Argument::Figure(figure(vm)?),
        Sort::Numbers => Argument::Numbers(vm.braced_list(|vm| number(vm, parameter))?),
        Sort::Figures => Argument::Figures(vm.braced_list(figure)?),
        Sort::Sound => {
            let file = vm.file_name()?;
            Argument::Sound(load::owned_asset(vm, &file, kinora_sound::EXTENSIONS, &0u8, |bytes| {
                loudness(bytes.into_owned()).map_err(|why| why.to_string())
            })?)
        }
    })
}

fn number(vm: &mut Vm, parameter: &Parameter) -> Result<Track> {
    let (span, (track, size)) = (vm.next_span()?, keyed::keyed_with_size(vm)?);
    let (name, [least, most]) = (parameter.name, parameter.range);
    let wanted = match parameter.sort {
        Sort::Number | Sort::Switch if size > 1 => Some("a float".into()),
        Sort::Vector(most) if size > most.max(3) => Some(format!("a vector of {most} components")),
        Sort::Colour if size < 3 => Some("a colour".into()),
        _ => None,
    };
    if let Some(wanted) = wanted {
        return Err(vm.error(span, format_args!("`{name}` has to be {wanted}")));
    }
    if parameter.sort == Sort::Vector(2) {
        cels::warn_of_depth(vm, span, &track, size);
    }
    // Keys may overshoot a range on their way, and are then held within it.
    let settled: Vec<_> = track.keys().collect();
    match settled.iter().flat_map(|parts| &parts[..size]).find(|&part| !(least - 1e-9..=most + 1e-9).contains(part)) {
        Some(part) => {
            let range = parameter.range_text().filter(|_| part.abs() <= 1e9).unwrap_or(format!("{least} to {most}"));
            Err(vm.error(span, format_args!("`{name}` is {part}, but has to be {range}")))
        }
        None => Ok(track),
    }
}

fn choice(vm: &mut Vm, words: &[&str]) -> Result<usize> {
    if let Some(chosen) = strings::option_among(vm, words)? {
        return Ok(chosen);
    }
    let word = vm.word()?;
    let chosen = words.iter().position(|known| **known == *word);
    let chosen =
        chosen.ok_or_else(|| unknown(vm, &word, &format!("`{}`", words.join("` or `")), words.iter().copied()))?;
    vm.skip();
    Ok(chosen)
}

/// A file that was cut short is taken as far as it goes.
fn loudness(bytes: Vec<u8>) -> std::result::Result<Shared<Loudness>, SoundError> {
    let audio = Audio::open(bytes)?;
    Ok(Loudness::new(audio.samples().map(|[left, right]| left + right), audio.rate()).into())
}
