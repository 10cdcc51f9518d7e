//! The row of totals with which a spreadsheet often ends a table.

use super::numbers::{Decimal, is_missing};
use super::rows::Row;

/// What spreadsheets and pandas call that row, in lower case.
const LABELS: [&str; 12] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "all",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "totale",
    "totaal",
    "total général",
    "total general",
];

/// Tells whether a row's first word is a name for totals.
pub(super) fn is_labelled(row: &Row) -> bool {
    let first = row.cells().find(|cell| !cell.is_empty()).unwrap_or_default().trim_end_matches(':');
    LABELS.iter().any(|label| label.eq_ignore_ascii_case(first))
}

/// The sums of the columns of some rows. Each is kept for both decimal marks, since the table's is not known yet.
#[derive(Default)]
pub(super) struct Sums {
    rows: usize,
    columns: Vec<[f64; 2]>,
}

const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];
/// A total may be off by this share, since a spreadsheet adds the cells before it rounds them for display.
const TOLERANCE: f64 = 0.005;

impl Sums {
    pub fn add(&mut self, row: &Row) {
        self.rows += 1;
        self.columns.resize(self.columns.len().max(row.width()), [0.0; 2]);
        for (sums, cell) in self.columns.iter_mut().zip(row.cells()).filter(|(_, cell)| !is_missing(cell)) {
            sums.iter_mut().zip(MARKS).for_each(|(sum, mark)| *sum += mark.parse(cell).unwrap_or(f64::NAN));
        }
    }

    /// Tells whether these are several rows, and another holds the sum of at least one of their columns.
    pub fn are_in(&self, row: &Row) -> bool {
        let is_sum = |(sums, cell): (&[f64; 2], &str)| {
            let is_near = |sum: f64, total: f64| sum != 0.0 && (total - sum).abs() <= TOLERANCE * sum.abs();
            sums.iter().zip(MARKS).any(|(&sum, mark)| mark.parse(cell).is_some_and(|total| is_near(sum, total)))
        };
        self.rows > 1 && self.columns.iter().zip(row.cells()).any(is_sum)
    }
}
