//! The runs of lines that can be folded away.

use super::file::File;

/// Lines that fold into their first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fold {
    /// The line that stays in view, from 0.
    pub first: usize,
    /// The last line that is hidden.
    pub last: usize,
    /// Whether the lines are comments.
    pub is_comment: bool,
}

impl File {
    /// Lists the folds of brackets, blocks, constructs and comments. A closing line stays in view.
    pub fn folds(&self) -> Vec<Fold> {
        let (tree, lines) = (&self.tree, self.lines());
        let line = |token: usize| lines.line_of(tree.bytes(token).start);
        let brackets = (0..tree.token_count()).filter_map(|at| Some((at, tree.after_brackets(at)? - 1)));
        let constructs = tree.constructs().iter().filter_map(|construct| Some((construct.start, construct.close?)));
        let fold = |(open, close)| Fold { first: line(open), last: line(close).saturating_sub(1), is_comment: false };
        let mut folds = Vec::from_iter(brackets.chain(constructs).map(fold));
        for token in 0..=tree.token_count() {
            let on_own_lines =
                |bytes: &std::ops::Range<usize>| token == 0 || line(token - 1) < lines.line_of(bytes.start);
            let start = folds.len();
            for bytes in tree.comments_before(token).filter(on_own_lines) {
                let (first, last) = (lines.line_of(bytes.start), lines.line_of(bytes.end));
                match folds[start..].last_mut() {
                    Some(run) if first <= run.last + 1 => run.last = last,
                    _ => folds.push(Fold { first, last, is_comment: true }),
                }
            }
        }
        folds.retain(|fold| fold.first < fold.last);
        // An editor keeps one fold to a line, which should be the outermost.
        folds.sort_by_key(|fold| (fold.first, std::cmp::Reverse(fold.last)));
        folds.dedup_by_key(|fold| fold.first);
        folds
    }
}
