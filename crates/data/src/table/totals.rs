//! The row of totals with which a spreadsheet often ends a table.

use super::numbers::{Decimal, is_missing, is_number};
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

/// Tells whether one of a row's cells is a name for totals.
pub(super) fn is_labelled(row: &Row) -> bool {
    row.cells().any(|cell| LABELS.iter().any(|label| label.eq_ignore_ascii_case(cell.trim_end_matches(':'))))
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

    /// Tells whether these are several rows, and at least half of the numbers in another are their sums. Its
    /// other numbers may be means or shares.
    pub fn are_in(&self, row: &Row) -> bool {
        let is_sum = |(sums, cell): (&[f64; 2], &str)| {
            let is_near = |sum: f64, total: f64| sum != 0.0 && (total - sum).abs() <= TOLERANCE * sum.abs();
            sums.iter().zip(MARKS).any(|(&sum, mark)| mark.parse(cell).is_some_and(|total| is_near(sum, total)))
        };
        let sums = self.columns.iter().zip(row.cells()).filter(|&pair| is_sum(pair)).count();
        self.rows > 1 && sums > 0 && 2 * sums >= row.cells().filter(|cell| is_number(cell)).count()
    }
}
