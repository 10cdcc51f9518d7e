//! Cuts a table's text into rows and cells.

use csv_core::ReadRecordResult;
use std::borrow::Cow;

/// The separators in the order in which they win a tie. Cells between semicolons may hold commas, but not the reverse.
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];
/// The separator and the header are found among so many rows.
pub(super) const FIRST_ROWS: usize = 100;

/// A table's text, and what parts its cells.
pub(super) struct Rows<'a> {
    text: Cow<'a, str>,
    pub separator: u8,
}

#[derive(Clone)]
pub(super) struct Row {
    /// The cells without their quotes, one after another.
    text: String,
    /// The end of each cell in that text.
    ends: Vec<usize>,
    /// Whether a run of blanks is one separator.
    pub is_aligned: bool,
    /// The place of the row's first byte, or of the blank lines before it.
    pub start: usize,
}

impl Row {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        let starts = std::iter::once(&0).chain(&self.ends);
        let cells = starts.zip(&self.ends).map(|(&start, &end)| self.text.get(start..end).unwrap_or_default());
        let cells = cells.filter(|cell| !(self.is_aligned && cell.is_empty()));
        // Quotes after a blank are not quotes to the parser.
        cells.map(|cell| cell.trim().trim_matches('"'))
    }

    /// Counts the cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        (1..).zip(self.cells()).filter(|(_, cell)| !cell.is_empty()).last().map_or(0, |(width, _)| width)
    }

    /// Tells whether the row starts with `#`, and not with a spreadsheet's error or a colour.
    pub fn is_comment(&self) -> bool {
        let is_value = |rest: &str| {
            let is_error = rest.ends_with(['!', '?']) && !rest.contains(|letter: char| letter.is_lowercase());
            is_error || matches!(rest, "N/A" | "NV") || (rest.len() == 6 && u32::from_str_radix(rest, 16).is_ok())
        };
        self.cells().next().and_then(|first| first.strip_prefix('#')).is_some_and(|rest| !is_value(rest))
    }

    /// Tells whether the first cell is `#` and hex digits, as a colour or a serial number is.
    pub fn is_tagged(&self) -> bool {
        let digits = self.cells().next().and_then(|first| first.strip_prefix('#'));
        digits.is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
    }
}

impl<'a> Rows<'a> {
    /// Finds the separator that gives the most of the first rows one width, unless a spreadsheet's `sep=` line names it.
    pub fn new(text: &'a str) -> Self {
        if let [b's', b'e', b'p', b'=', separator @ ..0x80, b'\r' | b'\n', ..] = *text.as_bytes() {
            return Self::with_separator(&text[5..], separator);
        }
        let sample = &text[..text.floor_char_boundary(1 << 20)];
        let agreement = |separator: &u8| {
            let rows = Rows::with_separator(sample, *separator);
            // A blank after another separator is only padding.
            let is_padded = |row: &Row| row.is_aligned && row.cells().any(|cell| cell.ends_with([',', ';', '|']));
            let first = rows.first().into_iter().filter(|row| !row.is_comment() && !is_padded(row));
            let widths = Vec::from_iter(first.map(|row| row.cells().count()));
            let count_of = |width: &usize| widths.iter().filter(|other| *other == width).count();
            let most = widths.iter().filter(|&&width| width > 1).map(count_of).max().unwrap_or(0);
            // Blanks in a header or a title do not make a table of one column into several.
            if *separator == b' ' && most <= count_of(&1) { 0 } else { most }
        };
        let best = SEPARATORS.into_iter().rev().max_by_key(agreement);
        Self::with_separator(text, best.unwrap_or(b','))
    }

    fn with_separator(text: &'a str, separator: u8) -> Self {
        let mut text = if separator == b' ' { text.replace('\t', " ").into() } else { Cow::Borrowed(text) };
        // A quote in a comment must not swallow the rows after it.
        if text.contains('#') && text.contains('"') {
            let unquoted = |line: &str| if line.starts_with("# ") { line.replace('"', " ") } else { line.into() };
            text = text.split_inclusive(['\n', '\r']).map(unquoted).collect();
        }
        Self { text, separator }
    }

    /// Visits the rows from the one that starts at `start`, until the visitor returns something. Empty lines are left out.
    pub fn find_from<T>(&self, start: usize, mut visit: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        let mut reader = csv_core::ReaderBuilder::new().delimiter(self.separator).build();
        let mut row = Row { text: String::new(), ends: Vec::new(), is_aligned: self.separator == b' ', start };
        let (mut bytes, mut ends, mut at, mut byte_count, mut end_count) = (vec![0; 256], vec![0; 16], start, 0, 0);
        loop {
            let (result, read, written, ended) =
                reader.read_record(&self.text.as_bytes()[at..], &mut bytes[byte_count..], &mut ends[end_count..]);
            (at, byte_count, end_count) = (at + read, byte_count + written, end_count + ended);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => bytes.resize(2 * bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
                ReadRecordResult::End => return None,
                ReadRecordResult::Record => {
                    String::from_utf8_lossy(&bytes[..byte_count]).as_ref().clone_into(&mut row.text);
                    ends[..end_count].clone_into(&mut row.ends);
                    if let Some(found) = visit(&row) {
                        return Some(found);
                    }
                    (row.start, byte_count, end_count) = (at, 0, 0);
                }
            }
        }
    }

    /// Returns the first rows that are not empty.
    pub fn first(&self) -> Vec<Row> {
        let (mut rows, mut values) = (Vec::new(), 0);
        self.find_from(0, |row| {
            if row.width() > 0 {
                rows.push(row.clone());
            }
            values += usize::from(!row.is_comment());
            (values == FIRST_ROWS).then_some(())
        });
        rows
    }

    /// Returns the last line that is neither empty nor a comment, as a row.
    pub fn last(&self) -> Option<Row> {
        let mut end = self.text.len();
        loop {
            let before = self.text[..end].trim_end_matches(['\r', '\n']);
            end = before.rfind(['\r', '\n']).map_or(0, |place| place + 1);
            let line = Rows { text: before[end..].into(), separator: self.separator };
            let row = line.find_from(0, |row| (row.width() > 0 && !row.is_comment()).then(|| row.clone()));
            if row.is_some() || end == 0 {
                return row;
            }
        }
    }

    /// Returns the text from a row's first cell on.
    fn text_from(&self, row: &Row) -> &str {
        self.text[row.start..].trim_start_matches(['\r', '\n'])
    }

    /// Tells whether a row starts with a quote.
    pub fn is_quoted(&self, row: &Row) -> bool {
        self.text_from(row).starts_with('"')
    }

    /// Returns the number of a row's line, counted from 1.
    pub fn line_of(&self, row: &Row) -> usize {
        let before = &self.text[..self.text.len() - self.text_from(row).len()];
        1 + before.matches('\n').count().max(before.matches('\r').count())
    }
}
