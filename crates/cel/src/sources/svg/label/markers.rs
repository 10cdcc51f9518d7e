//! The bullets and numbers of lists.

use super::boxes::Element;
use super::layout::Fragment;
use crate::sources::SourceError;
use crate::sources::fonts::Fonts;
use crate::sources::svg::xml::escaped;
use glam::DVec2;
use usvg::roxmltree::Node;

/// The room between a bullet's cell, which is two thirds of the font's ascent wide, and its item.
const BULLET_GAP: f64 = 7.0;

/// Hangs its marker to the left of the first line of a list's item.
pub(super) fn add(item: &Element, content: &mut Fragment, fonts: &mut Fonts) -> Result<(), SourceError> {
    let look = &item.strut;
    let baseline = content.baselines.map_or(look.above, |[first, _]| first);
    let text = match item.style.typography.get("list-style-type") {
        "none" => return Ok(()),
        "decimal" => ordinal(item.node).to_string(),
        "lower-alpha" | "lower-latin" => letters(ordinal(item.node)),
        "upper-alpha" | "upper-latin" => letters(ordinal(item.node)).to_uppercase(),
        "lower-roman" => roman(ordinal(item.node)),
        "upper-roman" => roman(ordinal(item.node)).to_uppercase(),
        shape => {
            let (cell, colour) = ((look.ascent * 2.0 / 3.0).floor(), escaped(&look.paint));
            let side = ((cell + 1.0) / 2.0).floor();
            let (x, y) = (-cell - BULLET_GAP, baseline - look.ascent + ((look.ascent - cell) * 1.5).floor());
            let radius = if shape == "square" { 0.0 } else { side / 2.0 };
            let paint = if shape == "circle" { "fill='none' stroke" } else { "fill" };
            content.svg +=
                &format!("<rect x='{x}' y='{y}' width='{side}' height='{side}' rx='{radius}' {paint}=\"{colour}\"/>");
            return Ok(());
        }
    };
    let text = text + ". ";
    let start = DVec2::new(-look.width(&text, fonts)?, baseline);
    content.svg.insert_str(0, &look.svg(&text, start, 0.0, fonts)?);
    Ok(())
}

fn ordinal(item: Node) -> i64 {
    let stated = |node: Node, name| node.attribute(name)?.trim().parse::<i32>().ok().map(i64::from);
    let mut passed = 0;
    for earlier in item.prev_siblings().filter(|earlier| earlier.tag_name() == item.tag_name()) {
        if let Some(value) = stated(earlier, "value") {
            return value + passed;
        }
        passed += 1;
    }
    item.parent().and_then(|list| stated(list, "start")).unwrap_or(1) + passed - 1
}

/// Counts a, b, and so on to z, and then aa.
fn letters(number: i64) -> String {
    match number {
        ..=0 => number.to_string(),
        1..=26 => char::from(b'a' + (number - 1) as u8).into(),
        _ => letters((number - 1) / 26) + &letters((number - 1) % 26 + 1),
    }
}

fn roman(number: i64) -> String {
    const NUMERALS: [&str; 13] = ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    const VALUES: [i64; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    if !(1..4000).contains(&number) {
        return number.to_string();
    }
    let (mut left, mut text) = (number, String::new());
    for (numeral, value) in NUMERALS.into_iter().zip(VALUES) {
        text += &numeral.repeat((left / value) as usize);
        left %= value;
    }
    text
}
