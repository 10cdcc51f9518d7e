//! A browser's own styles for HTML, and the styles that old attributes stand for.

use crate::sources::svg::cascade::Computed;
use crate::sources::svg::sheets::{Declaration, declarations};
use usvg::roxmltree::Node;

const BY_TAG: [(&str, &str); 34] = [
    (
        "div body html section article header footer main nav aside figure figcaption address form center dl dt dd \
         h1 h2 h3 h4 h5 h6 p pre ul ol blockquote hr caption td th flowPara flowDiv",
        "display:block",
    ),
    // MathJax repeats each formula for screen readers.
    ("style script head title colgroup col flowRegion mjx-assistive-mml", "display:none"),
    ("li", "display:list-item"),
    ("table", "display:table;box-sizing:border-box;border-spacing:2px;text-indent:0"),
    ("td th", "padding:1px"),
    ("body", "margin:8px"),
    ("p pre ul ol dl", "margin:1em 0"),
    ("blockquote figure", "margin:1em 40px"),
    ("dd", "margin-left:40px"),
    ("ul ol", "padding-left:40px"),
    ("ul", "list-style-type:disc"),
    ("ol", "list-style-type:decimal"),
    ("hr", "margin:0.5em auto;border:1px inset;color:gray;overflow:hidden"),
    ("b strong th h1 h2 h3 h4 h5 h6", "font-weight:bold"),
    ("i em cite var dfn address", "font-style:italic"),
    ("u ins", "text-decoration:underline"),
    ("s strike del", "text-decoration:line-through"),
    ("mark", "background-color:yellow;color:black"),
    ("center", "text-align:-webkit-center"),
    ("th caption", "text-align:center"),
    ("pre code tt kbd samp", "font-family:monospace"),
    ("pre", "white-space:pre"),
    ("nobr", "white-space:nowrap"),
    ("small sub sup", "font-size:smaller"),
    ("big", "font-size:larger"),
    ("sub", "vertical-align:sub"),
    ("sup", "vertical-align:super"),
    ("h1", "font-size:2em;margin:0.67em 0"),
    ("h2", "font-size:1.5em;margin:0.83em 0"),
    ("h3", "font-size:1.17em;margin:1em 0"),
    ("h4", "margin:1.33em 0"),
    ("h5", "font-size:0.83em;margin:1.67em 0"),
    ("h6", "font-size:0.67em;margin:2.33em 0"),
    ("button", "display:inline-block;padding:1px 6px;border:1px solid #767676;background:#efefef;text-align:center"),
];

/// The declarations that all of an element's own override, the weakest first.
pub(super) fn defaults<'a>(node: Node<'a, 'a>, outer_style: &Computed) -> Vec<Declaration<'a>> {
    const SIZES: [&str; 7] = ["x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"];
    let tag = node.tag_name().name();
    let (is_list, is_cell) = (["ul", "ol"].contains(&tag), ["td", "th"].contains(&tag));
    let outer = || node.ancestors().skip(1);
    let lists = if is_list { outer().filter(|it| it.has_tag_name("ul") || it.has_tag_name("ol")).count() } else { 0 };
    let table = is_cell.then(|| outer().find(|it| it.has_tag_name("table"))).flatten();
    let border = |table: Node<'a, 'a>| table.attribute("border").filter(|&width| width != "0");
    let (align, size) = (node.attribute("align"), node.attribute("size"));
    let by_place = [
        (lists > 0, "margin:0"),
        (tag == "ul" && lists == 1, "list-style-type:circle"),
        (tag == "ul" && lists > 1, "list-style-type:square"),
        (tag == "a" && node.has_attribute("href"), "text-decoration:underline;color:#00e"),
        (tag == "hr" && size == Some("1"), "border-bottom-width:0"),
        (tag == "hr" && (node.has_attribute("noshade") || node.has_attribute("color")), "border-style:solid"),
        (tag == "table" && border(node).is_some(), "border:1px solid"),
        (tag == "table" && outer_style.typography.get("text-align").starts_with("-webkit-"), "text-align:start"),
        (tag == "table" && align == Some("center"), "margin:0 auto"),
        (table.and_then(border).is_some(), "border:1px solid"),
        (is_cell && node.has_attribute("nowrap"), "white-space:nowrap"),
    ];
    let font_size = size.filter(|_| tag == "font").and_then(|size| {
        let base = if size.starts_with(['+', '-']) { 3 } else { 0 };
        Some(SIZES[(base + i32::from(size.parse::<i8>().ok()?)).clamp(1, 7) as usize - 1])
    });
    let numbering = node.attribute("type").filter(|_| is_list).map(|kind| match kind {
        "1" => "decimal",
        "a" => "lower-alpha",
        "A" => "upper-alpha",
        "i" => "lower-roman",
        "I" => "upper-roman",
        other => other,
    });
    let by_attribute = [
        ("font-size", font_size),
        ("font-family", node.attribute("face")),
        ("text-align", align.filter(|_| tag != "table").map(|it| if it == "center" { "-webkit-center" } else { it })),
        ("vertical-align", node.attribute("valign")),
        ("background-color", node.attribute("bgcolor")),
        ("list-style-type", numbering),
        ("direction", node.attribute("dir").filter(|&way| way != "auto")),
        ("border-width", border(node).filter(|_| tag == "table")),
        ("border-spacing", node.attribute("cellspacing")),
        ("padding", table.and_then(|table| table.attribute("cellpadding"))),
    ];
    let by_tag = BY_TAG.into_iter().map(|(tags, block)| (tags.split(' ').any(|other| other == tag), block));
    let blocks = by_tag.chain(by_place).filter(|&(applies, _)| applies).flat_map(|(_, block)| declarations(block));
    let singles = by_attribute.map(|(name, value)| Some(Declaration { name, value: value?, is_important: false }));
    blocks.chain(singles.into_iter().flatten()).collect()
}
