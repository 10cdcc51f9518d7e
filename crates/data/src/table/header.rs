//! Finds the names of a table's columns, and the row at which its values start.

use super::numbers::{is_missing, is_number};
use super::rows::Row;
use std::sync::Arc;

pub(super) struct Header {
    /// The name of each column. All are empty if the table has no header.
    pub names: Vec<String>,
    /// The place in the text of the last row before the values, if there is one.
    pub start: Option<usize>,
}

/// Finds a name as it is written, or else the only one that differs from it just in capitals and blanks.
pub(super) fn position(names: &[String], wanted: &str) -> Option<usize> {
    let folded = |name: &str| String::from_iter(name.to_lowercase().split_whitespace());
    names.iter().position(|name| name == wanted).or_else(|| {
        let mut alike = (0..names.len()).filter(|&place| folded(&names[place]) == folded(wanted));
        alike.next().filter(|_| alike.next().is_none())
    })
}

impl Header {
    /// Looks among a table's first rows. Titles may come before the header, and NumPy writes it as a comment.
    pub fn find(first: &[Row], wanted: &[Arc<str>]) -> Self {
        let of =
            |row: &Row| Self { names: row.cells().take(row.width()).map(Into::into).collect(), start: Some(row.start) };
        let rows = Vec::from_iter(first.iter().filter(|row| !row.is_comment()));
        let count_of = |width: &usize| rows.iter().filter(|row| row.width() == *width).count();
        let width = rows.iter().map(|row| row.width()).max_by_key(|width| (count_of(width), *width)).unwrap_or(0);
        let has_number = |row: &Row| row.cells().any(is_number);
        let values = rows.iter().position(|row| row.width() >= width && has_number(row)).unwrap_or(rows.len());

        let has_wanted = |header: &Self| wanted.iter().all(|name| position(&header.names, name).is_some());
        let by_names =
            || rows.iter().take(values + 2).map(|row| of(row)).find(has_wanted).filter(|_| !wanted.is_empty());
        let by_words = || {
            let is_words = |row: &&&Row| !has_number(row) && !row.cells().all(is_missing);
            let filled = |row: &&&Row| row.cells().filter(|cell| !cell.is_empty()).count();
            rows[..values].iter().rev().filter(is_words).max_by_key(filled).map(|row| of(row))
        };
        let by_numbers = || {
            let is_names = |(top, rest): &(&&Row, &[&Row])| is_numbering(top, rest) || has_numbers_as_names(top, rest);
            rows[values..].split_first().filter(is_names).map(|(top, _)| of(top))
        };
        let by_comment = || {
            let comments = Vec::from_iter(first.iter().take_while(|row| row.is_comment()));
            let names = comments.iter().rev().find_map(|row| names_in_comment(row, width))?;
            Some(Self { names, start: None })
        };
        // Where all rows have equally many cells, a last column counts even if it is mostly empty.
        let is_even = rows.iter().all(|row| row.cells().count() == rows[0].cells().count());
        let widest = rows.iter().map(|row| row.width()).max().filter(|_| is_even).unwrap_or(width);
        let none = || Self { names: vec![String::new(); widest], start: None };
        // A short row of words above a header of numbers is a title.
        let by_rows = || match by_words() {
            Some(words) if words.names.len() >= width => Some(words),
            words => by_numbers().or(words),
        };
        let mut header = by_names().or_else(by_rows).or_else(by_comment).unwrap_or_else(none);
        if let Some(place) = rows.iter().position(|row| Some(row.start) == header.start)
            && let [units, first, ..] = rows[place + 1..]
            && is_units(units, first)
        {
            header.start = Some(units.start);
        }
        // Unless its names are asked for, a short header may be a title.
        if let Some(start) = header.start
            && !wanted.is_empty()
            && has_unnamed_index(&rows[rows.partition_point(|row| row.start <= start)..], header.names.len())
        {
            header.names.insert(0, String::new());
        }
        header
    }

    /// Returns the top row of a table without a header, if it may well be one: whole numbers in even steps, such as
    /// `10,20,30`, above several rows that have only decimals.
    pub fn doubtful_row<'a>(&self, first: &'a [Row]) -> Option<&'a Row> {
        /// Fewer columns or rows than these could have that form by chance.
        const LEAST_SIZE: [usize; 2] = [3, 5];
        let rows = Vec::from_iter(first.iter().filter(|row| !row.is_comment()));
        let (top, rest) = rows.split_first().filter(|_| self.names.iter().all(String::is_empty))?;
        let numbers = rising_or_falling(top).filter(|numbers| numbers.len() == top.width())?;
        let is_even = numbers.windows(3).all(|three| three[1].abs_diff(three[0]) == three[2].abs_diff(three[1]));
        let is_large = numbers.len() >= LEAST_SIZE[0] && rest.len() >= LEAST_SIZE[1];
        (is_even && is_large && rest.iter().all(|row| has_only_decimals(row))).then_some(top)
    }
}

/// Tells whether rows are numbered in a column that the header leaves out, as pandas and R do between blanks.
fn has_unnamed_index(rows: &[&Row], name_count: usize) -> bool {
    let is_numbered = |row: &Row, number: usize| {
        row.is_aligned && row.width() == name_count + 1 && row.cells().next() == Some(number.to_string().as_str())
    };
    let counts_from = |first: usize| rows.iter().enumerate().all(|(place, row)| is_numbered(row, first + place));
    !rows.is_empty() && (counts_from(0) || counts_from(1))
}

/// Tells whether a row has a unit or a dash above each of the numbers of the next, of which there are several.
fn is_units(row: &Row, next: &Row) -> bool {
    let above =
        Vec::from_iter(row.cells().zip(next.cells()).filter(|(_, below)| is_number(below)).map(|(cell, _)| cell));
    let is_unit =
        |cell: &&str| !is_missing(cell) && !cell.starts_with(|first: char| first.is_ascii_digit() || first == '#');
    let is_dash = |cell: &str| matches!(cell, "" | "-");
    above.len() > 1
        && above.iter().all(|cell| is_unit(cell) || is_dash(cell))
        && (above.iter().any(is_unit) || row.cells().all(is_dash))
}

/// Tells whether a row is the `0,1,2` that pandas gives to columns without names. It is so after the empty name of an
/// index, and above numbers that all have decimals.
fn is_numbering(top: &Row, rest: &[&Row]) -> bool {
    let has_index = top.cells().next() == Some("");
    let counts = top.cells().skip(has_index.into()).enumerate().all(|(place, cell)| cell == place.to_string());
    counts && (has_index || (!rest.is_empty() && rest.iter().all(|row| has_only_decimals(row))))
}

fn has_only_decimals(row: &Row) -> bool {
    row.cells().all(|cell| cell.contains(['.', ',', 'e']) || is_missing(cell))
}

/// Tells whether a row with numbers is a header. It is if it has a word above a column of numbers, if its numbers
/// follow the empty name of an index, or if it is the only row of years.
fn has_numbers_as_names(top: &Row, rest: &[&Row]) -> bool {
    let below = |column: usize| rest.iter().filter_map(move |row| row.cells().nth(column));
    let is_word = |cell: &str| cell.starts_with(char::is_alphabetic) && !is_number(cell) && !is_missing(cell);
    let is_numeric = |column| below(column).any(is_number) && !below(column).any(is_word);
    let is_years = |row: &Row| {
        let is_year = |cell: &str| cell.parse().is_ok_and(|year: u32| (1800..=2100).contains(&year));
        row.cells().filter(|cell| is_number(cell)).all(is_year) && row.cells().any(is_number)
    };
    let has_index = top.cells().next() == Some("") && !below(0).any(is_missing);
    let is_ordered = rising_or_falling(top).is_some_and(|numbers| numbers.len() > 1);
    top.cells().enumerate().any(|(column, cell)| is_word(cell) && is_numeric(column))
        || (is_ordered && !rest.is_empty() && (has_index || (is_years(top) && !rest.iter().any(|row| is_years(row)))))
}

/// Returns the numbers of a row, if they are whole and each is beyond the one before.
fn rising_or_falling(row: &Row) -> Option<Vec<i64>> {
    let numbers = row.cells().filter(|cell| is_number(cell)).map(|cell| cell.parse().ok()).collect::<Option<Vec<_>>>();
    numbers.filter(|numbers| numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b))
}

/// Returns so many names from a comment, which may part them by blanks or commas whatever the table uses.
fn names_in_comment(row: &Row, width: usize) -> Option<Vec<String>> {
    let cells = Vec::from_iter(row.cells().take(row.width()).map(|cell| cell.trim_start_matches('#').trim()));
    let words = cells.iter().flat_map(|cell| cell.split([' ', '\t', ',', ';'])).filter(|word| !word.is_empty());
    let names = [words.collect(), cells].into_iter().find(|names: &Vec<&str>| names.len() == width)?;
    Some(names.into_iter().map(Into::into).collect())
}
