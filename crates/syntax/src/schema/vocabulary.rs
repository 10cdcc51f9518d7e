//! Every word of the language, whatever its place.

use super::choices::{CHOICES, DIRECTIVE_WORDS, SELECTORS, SERIES};
use super::{BUILTINS, DECLARATION, SCENE, SHOT_HEADER, Word, blocks};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Lists each word that is written, in alphabetical order, with its row nearest to the top level. Directives and
/// effects have tables of their own.
pub fn vocabulary() -> &'static BTreeMap<&'static str, &'static Word> {
    static WORDS: LazyLock<BTreeMap<&str, &Word>> = LazyLock::new(|| {
        let groups = [&BUILTINS, &SCENE, &DECLARATION].into_iter().chain(blocks().iter().copied());
        let groups = groups.chain([&SHOT_HEADER, &SERIES, &DIRECTIVE_WORDS, &CHOICES, &SELECTORS]);
        let mut words = BTreeMap::new();
        for row in groups.flat_map(|group| group.rows()).filter(|row| row.is_written()) {
            words.entry(row.name).or_insert(row);
        }
        words
    });
    &WORDS
}
