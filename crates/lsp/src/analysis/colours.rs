//! The colours that are written in a file, as a screen shows them.

use super::project::Project;
use kinora_base::Gamma;
use kinora_syntax::scanner::Punct;
use kinora_syntax::{Directive, SyntaxTree, TokenKind, format_numbers, schema};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A colour in the text.
#[derive(Debug)]
pub struct Swatch {
    /// The bytes of the colour's word and numbers, or of its name.
    pub bytes: Range<usize>,
    /// Red, green and blue in sRGB, and then the opacity, each from 0 to 1.
    pub rgba: [f32; 4],
}

/// A colour that is written as a word such as `rgbf` and plain numbers.
struct Literal<'a> {
    tokens: Range<usize>,
    word: &'a str,
    /// Red, green, blue, filter and transmit.
    parts: [f32; 5],
}

/// Lists the parts that a word's numbers set, by their places among red, green, blue, filter and transmit.
fn parts_of(word: &str) -> Option<&'static [usize]> {
    match word.strip_prefix('s').unwrap_or(word) {
        "rgb" => Some(&[0, 1, 2]),
        "rgbf" => Some(&[0, 1, 2, 3]),
        "rgbt" => Some(&[0, 1, 2, 4]),
        "rgbft" => Some(&[0, 1, 2, 3, 4]),
        _ => None,
    }
}

impl<'a> Literal<'a> {
    fn at(tree: &'a SyntaxTree, token: usize) -> Option<Self> {
        let word = tree.word(token);
        let is_bare = word == "color" && tree.kind(token + 1) == TokenKind::Vector;
        // After `gamma`, `srgb` is the name of a curve.
        let places = parts_of(if is_bare { "rgbft" } else { word })
            .filter(|_| !tree.word(token.wrapping_sub(1)).ends_with("gamma"))?;
        let end = tree.expression_end(token + 1)?;
        let mut parts = [0.0; 5];
        for (&place, number) in places.iter().zip(tree.expr(token + 1..end).components(places.len())?) {
            parts[place] = number as f32;
        }
        Some(Self { tokens: token..end, word, parts })
    }

    fn rgba(&self, working: Gamma) -> [f32; 4] {
        let [red, green, blue, _, transmit] = self.parts;
        let shown = |part: f32| if self.word.starts_with('s') { part } else { working.convert(Gamma::Srgb, part) };
        [shown(red), shown(green), shown(blue), 1.0 - transmit].map(|part| part.clamp(0.0, 1.0))
    }
}

impl Project {
    /// Lists the colours that are written in plain numbers, and the uses of names that are declared as such.
    pub fn swatches(&self) -> Vec<Swatch> {
        let (file, tree, working) = (self.file(), &self.file().tree, self.working_gamma());
        let mut named = FxHashMap::default();
        let swatch = |at: usize| {
            if let Some(literal) = Literal::at(tree, at) {
                return Some(Swatch { rgba: literal.rgba(working), bytes: tree.bytes_of(literal.tokens) });
            }
            // A picker would write a literal over the name, so only a name that is a whole colour has a swatch.
            let is_whole = |at: usize, around: &[Punct]| match tree.kind(at) {
                TokenKind::Punct(sign) => around.contains(&sign),
                _ => !schema::COLOUR_WORDS.has(tree.word(at)) || tree.word(at) == "color",
            };
            let name = Some(tree.word(at)).filter(|_| file.is_name(at))?;
            let rgba = (*named.entry(name).or_insert_with(|| self.declared_colour(name).map(|it| it.rgba(working))))?;
            let last = at.wrapping_sub(1);
            let is_use =
                is_whole(last, &[Punct::OpenBrace, Punct::Comma, Punct::Equal, Punct::Greater, Punct::CloseParen])
                    && is_whole(at + 1, &[Punct::CloseBrace, Punct::CloseBracket, Punct::Comma, Punct::Semicolon])
                    && tree.directive(last).is_none()
                    && file.local(name, at).is_none();
            is_use.then(|| Swatch { bytes: tree.bytes(at), rgba })
        };
        (0..tree.token_count()).filter_map(swatch).collect()
    }

    /// Writes the colour that a picker has chosen for the swatch at some bytes. A filter is kept, and so is `srgb`.
    pub fn colour_text(&self, bytes: Range<usize>, [red, green, blue, opacity]: [f32; 4]) -> String {
        let tree = &self.file().tree;
        let token = tree.tokens_before(bytes.start);
        let old = Literal::at(tree, token).or_else(|| self.declared_colour(tree.word(token)));
        let is_srgb = old.as_ref().is_some_and(|old| old.word.starts_with('s'));
        let working = if is_srgb { Gamma::Srgb } else { self.working_gamma() };
        let mut numbers = Vec::from([red, green, blue].map(|part| Gamma::Srgb.convert(working, part)));
        let mut word = String::from(if is_srgb { "srgb" } else { "rgb" });
        for (letter, amount) in [('f', old.map_or(0.0, |old| old.parts[3])), ('t', 1.0 - opacity)] {
            if amount != 0.0 {
                word.push(letter);
                numbers.push(amount);
            }
        }
        // Four decimals tell apart the darkest of a picker's 256 levels.
        let rounded = Vec::from_iter(numbers.into_iter().map(|number| (f64::from(number) * 1e4).round() / 1e4));
        format!("{word} {}", format_numbers(&rounded))
    }

    /// Reads the colour of a name that is declared once, in plain numbers.
    fn declared_colour(&self, name: &str) -> Option<Literal<'_>> {
        let defined = self.global(name)?;
        let (tree, value) = (&defined.file.tree, defined.declaration()?.value);
        let literal = Literal::at(tree, value.start)
            .or_else(|| Literal::at(tree, value.start + 1).filter(|_| tree.word(value.start) == "color"))?;
        let is_alone = self.files.iter().flat_map(|file| file.globals(name)).nth(1).is_none();
        (is_alone && literal.tokens.end == value.end).then_some(literal)
    }

    /// Returns the curve that the scene's numbers are in. One from before version 3.7 shows them as they are.
    fn working_gamma(&self) -> Gamma {
        let stated = self.files.iter().filter(|file| !file.is_library).find_map(|file| {
            let tree = &file.tree;
            let value = (0..tree.token_count()).find(|&at| tree.word(at) == "assumed_gamma")? + 1;
            let exponent =
                || tree.expr(value..value + 1).float().filter(|&it| it > 0.0).map(|it| Gamma::power(it as f32));
            Some(Gamma::named(tree.word(value)).or_else(exponent).unwrap_or(Gamma::Linear))
        });
        let tree = &self.scene().tree;
        let version = tree.directives().find(|&(_, kind)| kind == Directive::Version);
        let is_new = version.and_then(|(at, _)| tree.expr(at + 1..at + 2).float()).is_some_and(|number| number >= 3.7);
        stated.unwrap_or(if is_new { Gamma::Linear } else { Gamma::Srgb })
    }
}
