//! Telling which block or track of an edited text is which of the old one.

use kinora_syntax::Edit;
use rustc_hash::{FxHashMap, FxHasher};
use std::collections::VecDeque;
use std::hash::Hasher;
use std::ops::Range;

/// Text that has moved is recognised by so many of its bytes, which keeps deep nesting linear.
const FINGERPRINT_BYTES: usize = 400;

/// The blocks or the tracks of one text, in the order that they start.
pub(super) struct Spans<'a> {
    pub text: &'a str,
    pub bytes: Vec<Range<usize>>,
}

impl Spans<'_> {
    /// Hashes a span's text without its blanks, since text that moves may be indented anew.
    fn fingerprint(&self, span: usize) -> u64 {
        let mut hasher = FxHasher::default();
        let bytes = self.text[self.bytes[span].clone()].bytes().filter(|byte| !byte.is_ascii_whitespace());
        bytes.take(FINGERPRINT_BYTES).for_each(|byte| hasher.write_u8(byte));
        hasher.finish()
    }
}

/// Returns the old span that each new one continues. `edits` are in order, and turn the old text into the new.
///
/// A span whose start no edit touches stays itself. Of the others, those with the same text have moved, and the rest
/// are paired in order if there are equally many.
pub(super) fn predecessors(old: &Spans, new: &Spans, edits: &[Edit]) -> Vec<Option<usize>> {
    let (mut found, mut lost) = (vec![None; new.bytes.len()], Vec::new());
    let (mut edits, mut shift, mut next) = (edits.iter().peekable(), 0, 0);
    for (span, &Range { start, .. }) in old.bytes.iter().enumerate() {
        while let Some(edit) = edits.next_if(|edit| edit.range.end <= start) {
            shift += edit.text.len() as isize - edit.range.len() as isize;
        }
        let is_untouched = edits.peek().is_none_or(|edit| start < edit.range.start);
        let start = start.saturating_add_signed(shift);
        while is_untouched && new.bytes.get(next).is_some_and(|bytes| bytes.start < start) {
            next += 1;
        }
        match new.bytes.get(next) {
            Some(bytes) if is_untouched && bytes.start == start => found[next] = Some(span),
            _ => lost.push(span),
        }
    }
    if lost.is_empty() {
        return found;
    }
    let mut by_text = FxHashMap::<_, VecDeque<_>>::default();
    for span in lost {
        by_text.entry(old.fingerprint(span)).or_default().push_back(span);
    }
    for (span, place) in found.iter_mut().enumerate().filter(|(_, place)| place.is_none()) {
        *place = by_text.get_mut(&new.fingerprint(span)).and_then(VecDeque::pop_front);
    }
    let mut lost = Vec::from_iter(by_text.into_values().flatten());
    let unpaired = Vec::from_iter(found.iter_mut().filter(|place| place.is_none()));
    if lost.len() == unpaired.len() {
        lost.sort_unstable();
        unpaired.into_iter().zip(lost).for_each(|(place, span)| *place = Some(span));
    }
    found
}
