//! Prepares the text of a file for `#read`, which then takes it as tokens of the scene language.

/// Blanks out `#` comments, such as the headers of `numpy.savetxt`, and notices lines that could be misread.
#[derive(Default)]
pub struct DataText {
    in_string: bool,
    /// The number of `/*` comments that are open.
    comment_depth: usize,
    lines: usize,
    /// How many cells the last line with tabs had, and how many of those were empty.
    last_row: [usize; 2],
    /// The first fault that the tokens would not show.
    pub fault: Option<String>,
}

impl DataText {
    /// Takes the next whole lines of the file. All that stays keeps its place.
    pub fn prepare(&mut self, text: &str) -> String {
        let (mut prepared, mut values) = (String::with_capacity(text.len()), Vec::new());
        for line in text.split_inclusive('\n').flat_map(|line| line.split_inclusive('\r')) {
            self.lines += usize::from(line != "\n" || !prepared.ends_with('\r'));
            values.clear();
            let (body, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
            let mut kept = self.scan(body.as_bytes(), &mut values);
            // Spreadsheets save an empty row as its separators.
            if values.len() == body.len() && values.len() > 1 && values.iter().all(|byte| b",;".contains(byte)) {
                kept = 0;
            }
            prepared.push_str(&body[..kept]);
            prepared.extend(std::iter::repeat_n(' ', body.len() - kept));
            prepared.push_str(end);
            if self.fault.is_none() {
                self.fault = self.check(&values);
            }
        }
        prepared
    }

    fn check(&mut self, values: &[u8]) -> Option<String> {
        let line = self.lines;
        if let Some(field) = decimal_comma(values).map(String::from_utf8_lossy) {
            return Some(format!("the comma of `{field}` in line {line} may be a decimal comma or part two numbers"));
        }
        if !values.contains(&b'\t') || values.contains(&b',') || values.trim_ascii().is_empty() {
            return None;
        }
        // Tabs also serve to line values up, so a cell counts as empty only beside a full row of the same width.
        let cells = || values.split(|&byte| byte == b'\t');
        let row = [cells().count(), cells().filter(|cell| cell.trim_ascii().is_empty()).count()];
        let last = std::mem::replace(&mut self.last_row, row);
        (row[0] == last[0] && (row[1] == 0) != (last[1] == 0))
            .then(|| format!("a value is missing between tabs in line {line} or the row before it"))
    }

    /// Collects a line's bytes outside strings and comments, and returns where its `#` comment starts or it ends.
    fn scan(&mut self, line: &[u8], values: &mut Vec<u8>) -> usize {
        let mut at = 0;
        while at < line.len() {
            match &line[at..] {
                [b'\\', ..] if self.in_string => at += 1,
                [byte, ..] if self.in_string => self.in_string = *byte != b'"',
                [b'/', b'*', ..] => (self.comment_depth, at) = (self.comment_depth + 1, at + 1),
                [b'*', b'/', ..] if self.comment_depth > 0 => {
                    (self.comment_depth, at) = (self.comment_depth - 1, at + 1)
                }
                _ if self.comment_depth > 0 => {}
                [b'/', b'/', ..] => break,
                [b'#', rest @ ..] if is_comment(&line[..at], rest) => return at,
                _ => {
                    self.in_string = line[at] == b'"';
                    values.push(line[at]);
                }
            }
            at += 1;
        }
        line.len()
    }
}

/// Whether a `#` between these parts of a line starts a comment, and is no value such as `#N/A`, `1.#INF` or `#ff8000`.
fn is_comment(before: &[u8], after: &[u8]) -> bool {
    let field = after.split(|byte| b" \t,;".contains(byte)).next().unwrap_or_default();
    if !before.trim_ascii().is_empty() {
        return field.is_empty() && before.last().is_some_and(u8::is_ascii_whitespace);
    }
    let is_error_code = !field.iter().any(u8::is_ascii_lowercase) && matches!(field, [_, _, .., b'!' | b'?']);
    // A spreadsheet fills a cell with `#` if its number does not fit.
    let is_overflow = field.len() > 1
        && field.iter().all(|&byte| byte == b'#')
        && matches!(after[field.len()..], [b',' | b';' | b'\t', b'0'..=b'9' | b'-', ..]);
    !is_error_code && !is_overflow && !matches!(field, b"N/A" | b"N/D" | b"NV")
}

/// Returns the first field with a comma, if blanks part the line's fields and every comma could lie within a number.
fn decimal_comma(line: &[u8]) -> Option<&[u8]> {
    let fields = || line.split(|byte| matches!(byte, b' ' | b'\t')).filter(|field| !field.is_empty());
    // Between spaces, `1.5,2.5` is plainly a pair. Between tabs, `1.234,5` is a spreadsheet's number.
    let has_tabs = line.contains(&b'\t');
    let could_be_number = |field: &&[u8]| {
        let is_allowed = |byte: &u8| byte.is_ascii_digit() || b",+-eE".contains(byte) || (has_tabs && *byte == b'.');
        field.iter().all(is_allowed)
            && field.iter().filter(|&&byte| byte == b',').count() == 1
            && field.iter().filter(|&&byte| byte == b'.').count() < 2
            && field.windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
    };
    let with_commas = || fields().filter(|field| field.contains(&b','));
    with_commas().next().filter(|_| with_commas().all(|field| could_be_number(&field)) && fields().nth(1).is_some())
}
