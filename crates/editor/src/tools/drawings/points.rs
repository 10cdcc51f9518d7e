//! The points of a block's outlines, as they stand in the text.

use kinora_base::DVec2;
use kinora_lang::edit::{Edit, Script, spell};
use std::ops::Range;

/// Those of its points that are plain numbers.
pub struct Outline {
    pub points: Vec<Point>,
    closed: bool,
}

pub struct Point {
    pub place: DVec2,
    pub range: Range<usize>,
    /// Whether it is one of the two after `via`.
    pub is_handle: bool,
    tokens: Range<usize>,
}

pub fn outlines(script: &Script, block: usize) -> Vec<Outline> {
    let is_own = |&inner: &usize| script.blocks()[inner].parent == Some(block) && script.keyword(inner) == "outline";
    (0..script.blocks().len()).filter(is_own).map(|inner| outline(script, inner)).collect()
}

fn outline(script: &Script, block: usize) -> Outline {
    let (mut outline, mut handles, mut next) = (Outline { points: Vec::new(), closed: true }, 0, 0);
    for at in script.items(block) {
        match script.word(at) {
            _ if at < next => {}
            "open" => outline.closed = false,
            "via" => handles = 2,
            "smooth" | "arc" => {}
            _ => {
                let Some(end) = script.expression_end(at) else { continue };
                let field = script.field(at..end);
                if let Some([x, y]) = field.numbers.as_deref() {
                    outline.points.push(Point {
                        place: DVec2::new(*x, *y),
                        range: field.range,
                        is_handle: handles > 0,
                        tokens: at..end,
                    });
                }
                (handles, next) = (handles - i32::from(handles > 0), end);
            }
        }
    }
    outline
}

pub fn outline_text(points: &[DVec2], closed: bool, smooth: bool) -> String {
    let list: Vec<_> = points.iter().map(|point| spell(&point.to_array())).collect();
    format!(
        "outline {{ {}{}{} }}",
        if closed { "" } else { "open " },
        if smooth { "smooth " } else { "" },
        list.join(", ")
    )
}

impl Outline {
    /// The next point, unless handles lie between.
    pub fn straight_on_from(&self, index: usize) -> Option<&Point> {
        let next = self.points.get(index + 1).or(self.points.first().filter(|_| self.closed))?;
        (!next.is_handle && !self.points[index].is_handle).then_some(next)
    }

    /// `None` for a point that handles depend on.
    pub fn removal(&self, script: &Script, index: usize) -> Option<Edit> {
        let neighbours = &self.points[index.saturating_sub(1)..(index + 2).min(self.points.len())];
        let Range { start, end } = self.points[index].tokens;
        let is_comma = |at: usize| &script.text()[script.bytes(at)] == ",";
        let tokens = if is_comma(end) { start..end + 1 } else { start - usize::from(is_comma(start - 1))..end };
        neighbours.iter().all(|point| !point.is_handle).then(|| script.remove(tokens))
    }
}

impl Point {
    pub fn followed_by(&self, place: DVec2) -> Edit {
        Edit::insert(self.range.end, format!(", {}", spell(&place.to_array())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kinora_lang::edit::apply;

    #[test]
    fn plain_points_are_found_added_and_removed() {
        let script = Script::new(
            "cel { outline { open <0, 0>, <9, 0>, P + <1, 1>, <9, 9> via <5, 9>, <4, 9>, <0, 9> } }".into(),
        );
        let outline = &outlines(&script, 0)[0];
        assert_eq!(
            outline.points.iter().map(|point| point.is_handle).collect::<Vec<_>>(),
            [false, false, false, true, true, false]
        );
        let edited = |edit| apply(script.text(), vec![edit]);
        assert!(edited(outline.points[0].followed_by(DVec2::X)).contains("<0, 0>, <1, 0>, <9, 0>"));
        assert!(!edited(outline.removal(&script, 1).unwrap()).contains("<9, 0>"));
        assert!(outline.removal(&script, 2).is_none() && outline.straight_on_from(5).is_none());
    }
}
