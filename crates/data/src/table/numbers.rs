//! The numbers in a table's cells, as programs and spreadsheets in any country write them.

/// The mark before a number's decimals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

/// What programs and spreadsheets write for a number that is not there.
const MISSING: [&str; 10] = ["", "NA", "N/A", "#N/A", "#NV", "<NA>", "null", "None", "-", "--"];

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell)) || cell.eq_ignore_ascii_case("nan")
}

/// Tells whether a cell is a number with either mark.
pub(super) fn is_number(cell: &str) -> bool {
    Decimal::Point.parse(cell).or_else(|| Decimal::Comma.parse(cell)).is_some()
}

impl Decimal {
    /// Returns the only mark with which a cell is a number.
    pub fn shown_by(cell: &str) -> Option<Self> {
        match cell.contains([',', '.']).then(|| [Self::Point, Self::Comma].map(|mark| mark.parse(cell)))? {
            [Some(_), None] => Some(Self::Point),
            [None, Some(_)] => Some(Self::Comma),
            _ => None,
        }
    }

    pub fn parse(self, cell: &str) -> Option<f64> {
        if self == Self::Point
            && let Ok(number) = fast_float2::parse(cell)
        {
            return Some(number);
        } else if let Some(truth) = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(cell)) {
            return Some(truth as f64);
        } else if let Some(percent) = cell.strip_suffix('%').filter(|rest| !rest.ends_with('%')) {
            return Some(self.parse(percent.trim_end())? / 100.0);
        }
        let (mark, grouping) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let digits = cell.trim_start_matches(['-', '+', '\u{2212}']);
        let sign = cell[..cell.len() - digits.len()].replace('\u{2212}', "-");
        let (whole, decimals) = digits.split_at(digits.find(mark).unwrap_or(digits.len()));
        let groups = Vec::from_iter(whole.split([grouping, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}']));
        let is_grouped = |groups: &[&str]| {
            (1..=3).contains(&groups[0].len())
                && !groups[0].starts_with('0')
                && groups[1..].iter().all(|group| group.len() == 3)
                && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        };
        // Fortran writes the exponent of a double with a D.
        let decimals = decimals.replacen(mark, ".", 1).replace(['D', 'd'], "e").replace('\u{2212}', "-");
        (groups.len() == 1 || is_grouped(&groups))
            .then(|| fast_float2::parse(sign + &groups.concat() + &decimals).ok())?
    }
}
