//! Text that flows in boxes: the HTML labels of draw.io and Mermaid, and Inkscape's flowed text. This is as much of
//! CSS's layout as they use: blocks, one row of a flex box, and plain lists and tables.

use super::cascade::{Computed, MARGINS, PADDINGS};
use super::lines::{Line, Look, Paragraph, write_rectangle};
use super::sheets::{Declaration, declarations};
use super::simplify::Simplifier;
use super::values::{TRANSPARENT, hex, words};
use super::xml::link;
use crate::sources::SourceError;
use glam::DVec2;
use std::rc::Rc;
use usvg::roxmltree::Node;

/// What a label may hold that is not drawn.
const EMBEDS: [&str; 9] = ["img", "svg", "math", "video", "canvas", "iframe", "input", "select", "textarea"];
/// Undoes what the lines of a label would inherit from SVG, since they are placed one by one.
const PLACED: &str = "text-anchor='start' dominant-baseline='auto' letter-spacing='0' word-spacing='0'";

/// A browser's own styles.
const DEFAULTS: [(&str, &str); 24] = [
    (
        "div body html section center dl dt li tr flowPara flowDiv h1 h2 h3 h4 h5 h6 p pre ul ol blockquote hr",
        "display:block",
    ),
    ("style script head title flowRegion", "display:none"),
    ("table", "display:table"),
    ("td th", "display:block;padding:1px"),
    ("p pre ul ol blockquote", "margin:1em 0"),
    ("ul ol blockquote", "padding-left:40px"),
    ("ul", "list-style-type:disc"),
    ("ol", "list-style-type:decimal"),
    ("hr", "margin:0.5em 0;height:1px;background-color:gray"),
    ("b strong th h1 h2 h3 h4 h5 h6", "font-weight:bold"),
    ("i em cite var", "font-style:italic"),
    ("u ins a", "text-decoration:underline"),
    ("a", "color:#00e"),
    ("s strike del", "text-decoration:line-through"),
    ("center th", "text-align:center"),
    ("pre code tt kbd samp", "font-family:monospace"),
    ("pre", "white-space:pre"),
    ("small sub sup", "font-size:smaller"),
    ("sub", "vertical-align:sub"),
    ("sup", "vertical-align:super"),
    ("h1", "font-size:2em;margin:0.67em 0"),
    ("h2", "font-size:1.5em;margin:0.83em 0"),
    ("h3", "font-size:1.17em;margin:1em 0"),
    ("h4 h5 h6", "margin:1.33em 0"),
];

#[derive(Default)]
struct Block {
    /// The room outside and inside its edge: at the top left, and at the bottom right.
    margins: [DVec2; 2],
    paddings: [DVec2; 2],
    /// The size within the paddings, if it took only the room that it needs.
    size: DVec2,
    /// Whether it takes all the width that it is given.
    stretches: bool,
    /// Whether its children stand side by side.
    is_row: bool,
    /// The share of the spare room that lies to the left of its lines or its row, and above that row.
    align: DVec2,
    /// Whether it is placed like a line by the block around it.
    is_inline: bool,
    clips: bool,
    background: Option<String>,
    /// The width and colour of a line round it, which lies within the paddings.
    border: Option<(f64, String)>,
    /// Each with its distance from the top.
    children: Vec<(f64, Child)>,
}

enum Child {
    Line(Line),
    Block(Block),
}

/// A block whose contents are being gathered.
struct Flow {
    block: Block,
    strut: Rc<Look>,
    paragraph: Paragraph,
    /// The width that lines may have.
    room: f64,
    /// The margin below the last child, which overlaps that above the next.
    margin: f64,
    /// The property that colours letters.
    paint: &'static str,
}

/// Whether the element after a `foreignObject` in a `switch` is the better one to draw.
pub(super) fn gives_way(html: Node, fallback: Node) -> bool {
    let places_itself = html
        .first_element_child()
        .and_then(|first| first.attribute("style"))
        .is_some_and(|style| style.contains("display"));
    let has_embeds = html.descendants().any(|inner| EMBEDS.contains(&inner.tag_name().name()));
    !places_itself || (has_embeds && fallback.has_tag_name("image"))
}

fn defaults<'a>(node: Node<'a, 'a>) -> Vec<Declaration<'a>> {
    const SIZES: [&str; 7] = ["x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"];
    let tag = node.tag_name().name();
    let rules = DEFAULTS.iter().filter(|(tags, _)| tags.split(' ').any(|other| other == tag));
    let size = node
        .attribute("size")
        .filter(|_| tag == "font")
        .and_then(|size| SIZES.get(size.parse::<usize>().ok()?.checked_sub(1)?));
    let attributes = [
        ("font-size", size.copied()),
        ("font-family", node.attribute("face")),
        ("text-align", node.attribute("align")),
        ("background-color", node.attribute("bgcolor")),
    ];
    let from_attributes = attributes
        .into_iter()
        .filter_map(|(name, value)| Some(Declaration { name, value: value?, is_important: false }));
    rules.flat_map(|(_, block)| declarations(block)).chain(from_attributes).collect()
}

/// The share of the spare room that lies before what is aligned so.
fn share(alignment: Option<&str>) -> f64 {
    match alignment.unwrap_or_default() {
        word if word.ends_with("center") => 0.5,
        word if word.ends_with("end") || word.ends_with("right") => 1.0,
        _ => 0.0,
    }
}

fn background(own: &Computed) -> Option<String> {
    own.get("background-color").filter(|colour| colour.starts_with('#') && *colour != TRANSPARENT).map(Into::into)
}

fn border(own: &Computed) -> Option<(f64, String)> {
    let parts = words(own.get("border").filter(|border| border.contains("solid"))?);
    let width = parts.iter().find_map(|part| own.basis.length(part, 0.0)).filter(|&width| width > 0.0)?;
    Some((
        width,
        parts.into_iter().find_map(hex).or_else(|| hex(own.typography.get("color"))).unwrap_or("black".into()),
    ))
}

impl Block {
    /// Its size with its paddings and its margins.
    fn outer_size(&self) -> DVec2 {
        self.size + self.paddings[0] + self.paddings[1] + self.margins[0] + self.margins[1]
    }

    fn blocks(&mut self) -> impl Iterator<Item = &mut Self> {
        self.children
            .iter_mut()
            .filter_map(|(_, child)| if let Child::Block(block) = child { Some(block) } else { None })
    }

    /// Gives the cells of each column of a table one width, and all of them at least the table's own.
    fn align_columns(&mut self) {
        let mut widths = Vec::<f64>::new();
        for (column, cell) in self.blocks().flat_map(|row| row.blocks().enumerate()) {
            widths.resize(widths.len().max(column + 1), 1.0);
            widths[column] = widths[column].max(cell.outer_size().x);
        }
        let needed: f64 = widths.iter().sum();
        self.size.x = self.size.x.max(needed);
        let growth = self.size.x / needed;
        for (column, cell) in self.blocks().flat_map(|row| row.blocks().enumerate()) {
            cell.size.x += widths[column] * growth - cell.outer_size().x;
        }
    }
}

impl Flow {
    fn push(&mut self, child: Child) {
        let (size, [above, below]) = match &child {
            Child::Line(line) => (line.size, [0.0; 2]),
            Child::Block(block) => (block.outer_size(), block.margins.map(|margin| margin.y)),
        };
        let whole = &mut self.block.size;
        if self.block.is_row {
            *whole = DVec2::new(whole.x + size.x, whole.y.max(size.y));
            return self.block.children.push((0.0, child));
        }
        let top = whole.y - self.margin.min(above).max(0.0);
        // The two margins of an empty block overlap too.
        let height = if size.y == above + below { above.max(below) } else { size.y };
        (*whole, self.margin) = (DVec2::new(whole.x.max(size.x), top + height), below);
        self.block.children.push((top, child));
    }

    /// Ends the line, even if it is empty.
    fn break_line(&mut self) {
        let lines = self.paragraph.take_lines(&self.strut, self.room);
        if lines.len() > 1 && !self.block.is_row {
            self.block.size.x = self.block.size.x.max(self.room);
        }
        lines.into_iter().for_each(|line| self.push(Child::Line(line)));
    }

    fn end_paragraph(&mut self) {
        if !self.paragraph.is_empty() {
            self.break_line();
        }
    }
}

impl<'a> Simplifier<'a, '_, '_> {
    /// Writes the contents of a `foreignObject`.
    pub(super) fn html_label(&mut self, node: Node<'a, 'a>, own: &Computed<'a>) -> Result<(), SourceError> {
        let [corner, size] = frame(|name| own.get(name), own);
        let is_cut = !matches!(own.get("overflow"), Some("visible" | "auto"));
        if self.notes.is_muted || (is_cut && size.min_element() <= 0.0) {
            return Ok(());
        }
        self.out += &format!("<g {PLACED} stroke='none' fill-opacity='1'>");
        self.write_flow(node, own, "color", corner, size.x)
    }

    /// Writes the contents of a `flowRoot`.
    pub(super) fn flowed_text(&mut self, node: Node<'a, 'a>, own: &Computed<'a>) -> Result<(), SourceError> {
        let has_words =
            node.descendants().any(|inner| inner.is_text() && inner.text().is_some_and(|it| !it.trim().is_empty()));
        if self.notes.is_muted || !has_words {
            return Ok(());
        }
        let region =
            node.children().find(|child| child.has_tag_name("flowRegion")).and_then(|it| it.first_element_child());
        let region =
            region.map(|shape| link(shape).strip_prefix('#').and_then(|id| self.ids.get(id)).copied().unwrap_or(shape));
        let Some(region) = region.filter(|shape| shape.has_tag_name("rect")) else {
            self.notes.add(node, "is not drawn, since its frame is no rectangle: convert it to text");
            return Ok(());
        };
        let [corner, size] = frame(|name| region.attribute(name), own);
        self.out += &format!("<g {PLACED}");
        self.attribute("transform", region.attribute("transform").unwrap_or_default());
        self.out.push('>');
        self.write_flow(node, own, "fill", corner, size.x)
    }

    /// Lays out a node's contents, and writes them into the open group, which it closes.
    fn write_flow(
        &mut self,
        node: Node<'a, 'a>,
        own: &Computed<'a>,
        paint: &'static str,
        corner: DVec2,
        width: f64,
    ) -> Result<(), SourceError> {
        let block = Block {
            stretches: true,
            align: DVec2::X * share(Some(own.typography.get("text-align"))),
            ..Block::default()
        };
        let block = self.fill(block, node, own, paint, width)?;
        self.write_block(&block, corner, width)?;
        self.out += "</g>";
        Ok(())
    }

    /// Lays out an element as a block, within a width.
    fn block(
        &mut self,
        node: Node<'a, 'a>,
        own: &Computed<'a>,
        paint: &'static str,
        available: f64,
    ) -> Result<Block, SourceError> {
        let length = |name: &str| own.basis.length(own.get(name)?, available);
        let [margins, paddings] = [MARGINS, PADDINGS].map(|names| {
            let [top, right, bottom, left] = names.map(|name| length(name).unwrap_or(0.0));
            [DVec2::new(left, top), DVec2::new(right, bottom)]
        });
        let border = border(own);
        let paddings = paddings.map(|padding| padding + border.as_ref().map_or(0.0, |border| border.0));
        let padding = paddings[0] + paddings[1];
        let inset = if own.get("box-sizing") == Some("border-box") { padding } else { DVec2::ZERO };
        let fixed = |name: &str| length(name).filter(|_| own.get(name).is_some_and(|it| !it.ends_with('%')));
        let (width, height) = (length("width").map(|it| it - inset.x), fixed("height").map(|it| it - inset.y));
        let widest = length("max-width").unwrap_or(f64::INFINITY);
        let room = width.unwrap_or(available - padding.x - margins[0].x - margins[1].x).min(widest);
        let display = own.get("display").unwrap_or_default();
        let align = match display.ends_with("flex") {
            true => DVec2::new(share(own.get("justify-content")), share(own.get("align-items"))),
            false if node.has_tag_name("tr") => DVec2::new(0.0, 0.5),
            false => DVec2::X * share(Some(own.typography.get("text-align"))),
        };
        let block = Block {
            margins,
            paddings,
            stretches: width.is_none() && matches!(display, "block" | "flex" | "list-item"),
            is_row: display.ends_with("flex") || node.has_tag_name("tr"),
            align,
            is_inline: display.starts_with("inline"),
            background: background(own),
            border,
            ..Block::default()
        };
        let mut block = self.fill(block, node, own, paint, room)?;
        let needed = block.size.y;
        let height = height.unwrap_or(needed).min(fixed("max-height").unwrap_or(f64::INFINITY));
        block.size = DVec2::new(width.map_or(block.size.x, |_| room), height);
        block.clips = own.get("overflow") == Some("hidden") && height < needed;
        if node.has_tag_name("table") {
            self.notes.add(node, "is laid out only roughly, and without its borders");
            block.align_columns();
        }
        Ok(block)
    }

    fn fill(
        &mut self,
        block: Block,
        node: Node<'a, 'a>,
        own: &Computed<'a>,
        paint: &'static str,
        room: f64,
    ) -> Result<Block, SourceError> {
        let strut = Rc::new(Look::new(own, paint, &mut self.context.fonts)?);
        let cells = if node.has_tag_name("tr") { node.children().filter(Node::is_element).count().max(1) } else { 1 };
        let room = room / cells as f64;
        let mut flow = Flow { block, strut: strut.clone(), paragraph: Paragraph::default(), room, margin: 0.0, paint };
        if node.has_tag_name("li") {
            self.add_bullet(node, own, &mut flow)?;
        }
        self.gather(node, own, &strut, &mut flow)?;
        flow.end_paragraph();
        if node.has_tag_name("flowPara") && flow.block.children.is_empty() {
            flow.break_line();
        }
        Ok(flow.block)
    }

    /// Hangs a bullet or a number to the left of a list's item.
    fn add_bullet(&mut self, item: Node, own: &Computed, flow: &mut Flow) -> Result<(), SourceError> {
        let bullet = match own.typography.get("list-style-type") {
            "none" => return Ok(()),
            "decimal" => format!("{}.\u{a0}", item.prev_siblings().filter(Node::is_element).count()),
            _ => "•\u{a0}\u{a0}".into(),
        };
        let mut paragraph = Paragraph::default();
        paragraph.add(&bullet, &flow.strut, &mut self.context.fonts)?;
        for line in paragraph.take_lines(&flow.strut, f64::INFINITY) {
            let margins = [DVec2::NEG_X * line.size.x, DVec2::ZERO];
            let hanging =
                Block { margins, size: line.size, children: vec![(0.0, Child::Line(line))], ..Block::default() };
            flow.block.children.push((0.0, Child::Block(hanging)));
        }
        Ok(())
    }

    /// Adds what stands within an element to the block that it lies in.
    fn gather(
        &mut self,
        node: Node<'a, 'a>,
        own: &Computed<'a>,
        look: &Rc<Look>,
        flow: &mut Flow,
    ) -> Result<(), SourceError> {
        let is_blank =
            |child: &Node| !child.is_element() && child.text().is_none_or(|text| text.trim_ascii().is_empty());
        let has_one_child = node.children().filter(|child| !is_blank(child)).count() == 1;
        let keeps_breaks = own.typography.keeps_spaces() || own.typography.get("white-space") == "pre-line";
        for child in node.children() {
            if child.is_text() && !((flow.block.is_row || node.has_tag_name("flowRoot")) && is_blank(&child)) {
                for (number, line) in
                    child.text().unwrap_or_default().split(|it| it == '\n' && keeps_breaks).enumerate()
                {
                    if number > 0 {
                        flow.break_line();
                    }
                    flow.paragraph.add(line, look, &mut self.context.fonts)?;
                }
            } else if child.has_tag_name("br") {
                flow.break_line();
            } else if EMBEDS.contains(&child.tag_name().name()) {
                self.notes.add(child, "is not drawn within a label");
            } else if child.is_element() {
                let inner = own.child(child, &defaults(child), self.rules, &mut self.notes);
                kinora_base::with_stack(|| self.gather_element(child, &inner, has_one_child, look, flow))?;
            }
        }
        Ok(())
    }

    fn gather_element(
        &mut self,
        node: Node<'a, 'a>,
        own: &Computed<'a>,
        is_alone: bool,
        outer: &Look,
        flow: &mut Flow,
    ) -> Result<(), SourceError> {
        for (name, usual) in
            [("transform", "none"), ("opacity", "1"), ("filter", "none"), ("writing-mode", "horizontal-tb")]
        {
            if flow.paint == "color" && own.get(name).is_some_and(|value| value != usual) {
                self.notes.add(node, format!("has a `{name}`, which is not read within a label"));
            }
        }
        match own.get("display").unwrap_or("inline") {
            "none" => {}
            display if !flow.block.is_row && (display == "inline" || (display.starts_with("inline") && !is_alone)) => {
                let mut look = Look::new(own, flow.paint, &mut self.context.fonts)?;
                look.background = background(own).or_else(|| outer.background.clone());
                look.rise = outer.rise
                    + match own.get("vertical-align").or(own.get("baseline-shift")) {
                        Some("super") => outer.size / 3.0 + 1.0,
                        Some("sub") => -outer.size / 5.0 - 1.0,
                        _ => 0.0,
                    };
                self.gather(node, own, &look.into(), flow)?;
            }
            _ => {
                flow.end_paragraph();
                let block = self.block(node, own, flow.paint, flow.room)?;
                flow.push(Child::Block(block));
            }
        }
        Ok(())
    }

    /// Writes a block, with the top left of its margins at a corner.
    fn write_block(&mut self, block: &Block, corner: DVec2, given_width: f64) -> Result<(), SourceError> {
        let spare = if block.stretches { given_width - block.outer_size().x } else { 0.0 };
        let (edge, size) = (corner + block.margins[0], block.size + DVec2::X * spare);
        let (corner, padded) = (edge + block.paddings[0], size + block.paddings[0] + block.paddings[1]);
        if let Some(background) = &block.background {
            write_rectangle(edge, padded, background, &mut self.out);
        }
        if let Some((width, colour)) = &block.border {
            let (DVec2 { x, y }, size) = (edge + width / 2.0, padded - *width);
            self.out += &format!(
                "<path d='M{x} {y}h{}v{}H{x}z' fill='none' stroke='{colour}' stroke-width='{width}'/>",
                size.x, size.y
            );
        }
        if block.clips {
            let id = format!("kinora-clip-{}", self.out.len());
            self.out += &format!("<clipPath id='{id}'>");
            write_rectangle(edge, padded, "black", &mut self.out);
            self.out += &format!("</clipPath><g clip-path='url(#{id})'>");
        }
        let size_of = |child: &Child| match child {
            Child::Line(line) => line.size,
            Child::Block(block) => block.outer_size(),
        };
        let mut along =
            (size.x - block.children.iter().map(|(_, child)| size_of(child).x).sum::<f64>()) * block.align.x;
        for (top, child) in &block.children {
            let own = size_of(child);
            let (place, width) = match child {
                _ if block.is_row => (DVec2::new(along, (size.y - own.y) * block.align.y), own.x),
                Child::Block(inner) if !inner.is_inline => (DVec2::Y * *top, size.x),
                _ => (DVec2::new((size.x - own.x).max(0.0) * block.align.x, *top), own.x),
            };
            along += own.x;
            match child {
                Child::Line(line) => line.write(corner + place, &mut self.context.fonts, &mut self.out)?,
                Child::Block(inner) => kinora_base::with_stack(|| self.write_block(inner, corner + place, width))?,
            }
        }
        if block.clips {
            self.out += "</g>";
        }
        Ok(())
    }
}

/// The top left and the size of a box, from its `x`, `y`, `width` and `height`.
fn frame<'v>(value: impl Fn(&str) -> Option<&'v str>, own: &Computed) -> [DVec2; 2] {
    let length = |name, whole| value(name).and_then(|text| own.basis.length(text, whole)).unwrap_or(0.0);
    [["x", "y"], ["width", "height"]]
        .map(|[x, y]| DVec2::new(length(x, own.basis.viewport.x), length(y, own.basis.viewport.y)))
}
