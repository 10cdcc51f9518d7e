//! Suggestions for a misspelt name.

/// Longer names are compared by their start.
const MAX_COMPARED: usize = 60;

/// Returns the letters to add, drop, change or swap to turn one name into the other, whatever their case.
pub fn distance(one: &str, other: &str) -> usize {
    let start = |name: &str| name[..name.floor_char_boundary(MAX_COMPARED)].to_lowercase();
    strsim::osa_distance(&start(one), &start(other))
}

/// Returns the first of the other `known` words that are nearest to `word`, if a slip of the fingers could explain it.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let most_slips = (word.len() / 3).min(3);
    let plausible = known.into_iter().filter(|known| *known != word && known.len().abs_diff(word.len()) <= most_slips);
    let (slips, nearest) = plausible.map(|known| (distance(word, known), known)).min_by_key(|&(slips, _)| slips)?;
    (slips <= most_slips).then_some(nearest)
}

pub fn suggestion(word: &str) -> String {
    format!("did you mean `{word}`?")
}

/// Returns advice that names a `known` word which is spelt nearly like `word`.
pub fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(word, known).map(suggestion)
}
