//! Prepares the text of a file for `#read`, which then takes it as tokens of the scene language.

/// Blanks out `#` comments, such as the headers of `numpy.savetxt`, and notices commas that may be decimal commas.
#[derive(Default)]
pub struct DataText {
    in_string: bool,
    /// The number of `/*` comments that are open.
    comment_depth: usize,
    lines: usize,
    /// The number of the first line with a comma that may be a decimal comma, and the field that holds it.
    pub ambiguity: Option<(usize, String)>,
}

impl DataText {
    /// Takes the next whole lines of the file. All that stays keeps its place.
    pub fn prepare(&mut self, text: &str) -> String {
        let (mut prepared, mut values) = (String::with_capacity(text.len()), Vec::new());
        for line in text.split_inclusive('\n').flat_map(|line| line.split_inclusive('\r')) {
            self.lines += usize::from(line != "\n" || !prepared.ends_with('\r'));
            values.clear();
            let (body, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
            let kept = self.scan(body.as_bytes(), &mut values);
            prepared.push_str(&body[..kept]);
            prepared.extend(std::iter::repeat_n(' ', body.len() - kept));
            prepared.push_str(end);
            if self.ambiguity.is_none() {
                self.ambiguity =
                    decimal_comma(&values).map(|field| (self.lines, String::from_utf8_lossy(field).into()));
            }
        }
        prepared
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
                [b'#', ..] => return at,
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

/// The first field with a comma, if blanks part the line's fields and every comma could lie within a number.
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
