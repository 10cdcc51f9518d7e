//! Tables in text, as NumPy, pandas and spreadsheets write them.

mod header;
mod numbers;
mod rows;
mod totals;

use crate::array::Array;
use crate::encoding::likely_encoding;
use crate::error::{DataError, Result};
use crate::file::Selection;
use header::Header;
use numbers::{Decimal, is_missing, is_number};
use rows::{Row, Rows};

struct Table<'a> {
    name: &'a str,
    rows: Rows<'a>,
    header: Header,
    /// Whether `#f00` or `#12` starts a row of values. Among numbers, it starts a row that was commented out.
    has_tags: bool,
    /// The place in the text of the row of totals, if the table ends with one.
    totals: Option<usize>,
}

/// Reads the selected columns, or all that hold numbers but for the index that pandas adds. One column gives one axis.
pub(crate) fn read(name: &str, bytes: &[u8], selection: &Selection) -> Result<Array> {
    // A byte order mark overrides the encoding.
    let text = likely_encoding(bytes).decode(bytes).0;
    let text = text.trim_end_matches(['\0', '\x1a']);
    if text.contains('\0') {
        return Err(DataError::unreadable(name, "it is neither an .npy file, an .npz file nor a table in text"));
    }
    let rows = Rows::new(text);
    let first = rows.first();
    let header = Header::find(&first, &selection.names);
    if let Some(row) = header.doubtful_row(&first).filter(|_| selection.names.is_empty()) {
        let line = rows.line_of(row);
        let error = DataError::new(format_args!("the whole numbers in line {line} of {name} may be names or values"));
        return Err(error.with_help("if they are names, choose columns by them, in quotes; if not, give one a decimal"));
    }
    let has_tags = header.start.is_some() && !first.iter().any(|row| row.cells().next().is_some_and(is_number));
    let mut table = Table { name, rows, header, has_tags, totals: None };
    table.totals = table.row_of_totals();
    let columns = table.columns(selection)?;
    let mut array = match columns[..] {
        [only] if table.is_text(only) => table.strings(only)?,
        _ => table.numbers(&columns, selection.fill)?,
    };
    array.name = Selection::describe(&selection.names, name).into();
    if selection.names.is_empty() { Ok(array) } else { array.columns(&selection.columns) }
}

impl Table<'_> {
    /// Visits the rows of values until the visitor returns something.
    fn find<T>(&self, mut visit: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        let (mut is_header, width) = (self.header.start.is_some(), self.header.names.len());
        self.rows.find_from(self.header.start.unwrap_or(0), |row| {
            // In a table of one column, pandas writes NaN as `""`.
            let is_blank = || row.cells().all(str::is_empty) && !(width == 1 && self.rows.is_quoted(row));
            let is_comment = || row.is_comment() && !(self.has_tags && row.is_tagged() && row.cells().count() == width);
            let is_totals = self.totals == Some(row.start);
            if std::mem::take(&mut is_header) || is_totals || is_blank() || is_comment() { None } else { visit(row) }
        })
    }

    /// Finds a last row that is named as one of totals, and adds up the rows above it.
    fn row_of_totals(&self) -> Option<usize> {
        // The last line is looked at alone first, which spares most tables a pass over all their rows.
        self.rows.last().filter(totals::is_labelled)?;
        let (mut sums, mut last) = (totals::Sums::default(), None);
        self.find(|row| {
            if let Some(earlier) = last.replace(row.clone()) {
                sums.add(&earlier);
            }
            None::<()>
        });
        last.filter(|row| totals::is_labelled(row) && sums.are_in(row)).map(|row| row.start)
    }

    /// Visits the rows of values, each of which has to have all columns.
    fn each_row(&self, mut visit: impl FnMut(&Row, &[&str]) -> Result<()>) -> Result<()> {
        let width = self.header.names.len();
        let fault = self.find(|row| {
            let cells = Vec::from_iter(row.cells());
            // Only empty cells or a comment may follow the last column.
            let surplus = cells.iter().skip(width).find(|cell| !cell.is_empty());
            if cells.len() >= width && surplus.is_none_or(|cell| cell.starts_with('#')) {
                return visit(row, &cells).err();
            }
            let (name, line, count) = (self.name, self.rows.line_of(row), cells.len());
            let error =
                DataError::new(format_args!("{name} is ragged: line {line} has {count} cells, and not {width}"));
            let may_have_decimals = self.rows.separator == b',' && count > width;
            Some(if may_have_decimals { error.with_help("write decimals with a point") } else { error })
        });
        fault.map_or(Ok(()), Err)
    }

    /// Tells whether a column has words, and no numbers.
    fn is_text(&self, column: usize) -> bool {
        let has = |test: fn(&str) -> bool| {
            self.find(|row| row.cells().nth(column).filter(|cell| !is_missing(cell) && test(cell)).map(drop)).is_some()
        };
        !has(is_number) && has(|_| true)
    }

    fn columns(&self, selection: &Selection) -> Result<Vec<usize>> {
        let (name, names) = (self.name, &self.header.names);
        let has_header = names.iter().any(|name| !name.is_empty());
        let by_name = |wanted: &std::sync::Arc<str>| match header::position(names, wanted) {
            Some(place) if names[place + 1..].contains(&names[place]) => {
                let error = DataError::new(format_args!("{name} has several columns called \"{wanted}\""));
                Err(error.with_help("choose one by its number, as in `column 2`"))
            }
            Some(place) => Ok(place),
            None => Err(DataError::new(format_args!("{name} has no column \"{wanted}\""))
                .with_help("it has no header: choose columns by number, as in `column 0, 1, 2`")
                .with_choices(names.iter().map(String::as_str))),
        };
        if names.is_empty() {
            Err(DataError::new(format_args!("{name} is empty")))
        } else if !selection.names.is_empty() {
            selection.names.iter().map(by_name).collect()
        } else if let Some(place) = selection.columns.iter().find(|&&place| place >= names.len()) {
            let count = names.len();
            Err(DataError::new(format_args!("{name} has no column {place}: its {count} are counted from 0")))
        } else if !selection.columns.is_empty() {
            Ok(selection.columns.clone())
        } else {
            let mut has_number = vec![false; names.len()];
            let is_empty = self.find(|_| Some(())).is_none();
            self.find(|row| {
                has_number.iter_mut().zip(row.cells()).for_each(|(has, cell)| *has = *has || is_number(cell));
                (!has_number.contains(&false)).then_some(())
            });
            // An index that pandas has read back as a column is written with the name "Unnamed: 0".
            let is_index =
                |place: usize| has_header && (names[place].is_empty() || names[place].starts_with("Unnamed: 0"));
            let all =
                Vec::from_iter((0..names.len()).filter(|&place| (is_empty || has_number[place]) && !is_index(place)));
            if all.is_empty() { Err(DataError::new(format_args!("{name} has no column of numbers"))) } else { Ok(all) }
        }
    }

    /// Finds the decimal mark from the first cell that shows it: in the columns that are read, or else in any.
    fn decimal(&self, columns: &[usize]) -> Option<Decimal> {
        let mut elsewhere = None;
        let own = self.find(|row| {
            let mut marks = row.cells().enumerate().filter_map(|(place, cell)| Some((place, Decimal::shown_by(cell)?)));
            marks.find_map(|(place, mark)| {
                elsewhere.get_or_insert(mark);
                columns.contains(&place).then_some(mark)
            })
        });
        own.or(elsewhere)
    }

    fn numbers(&self, columns: &[usize], fill: Option<f64>) -> Result<Array> {
        let (shown, mut numbers) = (self.decimal(columns), Vec::new());
        self.each_row(|row, cells| {
            for &column in columns {
                let cell = cells[column];
                let fault = |what: &str| {
                    let (name, line) = (self.name, self.rows.line_of(row));
                    let column = match &*self.header.names[column] {
                        "" => column.to_string(),
                        own => format!("`{own}`"),
                    };
                    DataError::new(format_args!("column {column} of {name} has {what} in line {line}"))
                };
                let mark = match shown {
                    Some(mark) => mark,
                    None if !cell.contains(',') || !is_number(cell) => Decimal::Point,
                    // Semicolons are what spreadsheets use where the comma is the decimal mark.
                    None if self.rows.separator == b';' => Decimal::Comma,
                    None => {
                        let help = "its comma may mark decimals or thousands: write the number without one";
                        return Err(fault(&format!("the ambiguous `{cell}`")).with_help(help));
                    }
                };
                numbers.push(match mark.parse(cell).filter(|number| !number.is_nan()) {
                    Some(number) => number,
                    None if is_missing(cell) => fill.ok_or_else(|| {
                        let help = "mend the table, or let `nan 0` in this `data` block stand for such cells";
                        fault("NaN or an empty cell").with_help(help)
                    })?,
                    None => return Err(fault(&format!("`{cell:.40}`, which is no number,"))),
                });
            }
            Ok(())
        })?;
        let shape = [numbers.len() / columns.len(), columns.len()];
        Array::new(&shape[..if columns.len() == 1 { 1 } else { 2 }], numbers)
    }

    fn strings(&self, column: usize) -> Result<Array> {
        const MAX_BYTES: usize = 1 << 10;
        let mut strings = Vec::new();
        self.each_row(|row, cells| {
            if cells[column].len() > MAX_BYTES {
                let (name, line) = (self.name, self.rows.line_of(row));
                return Err(DataError::new(format_args!("{name} has a text of over {MAX_BYTES} bytes in line {line}")));
            }
            strings.push(cells[column].to_owned());
            Ok(())
        })?;
        let size = strings.iter().map(String::len).max().unwrap_or(1);
        let padded = strings.iter().flat_map(|text| text.bytes().chain(std::iter::repeat(0)).take(size));
        Array::from_bytes(&format!("|S{size}"), &[strings.len()], Vec::from_iter(padded))
    }
}
