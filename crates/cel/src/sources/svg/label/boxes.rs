//! The tree of a label's boxes, with its words measured.

use super::EMBEDS;
use super::conic::{self, conic_gradient};
use super::defaults::defaults;
use super::layout::Edges;
use super::look::Look;
use super::paragraph::Paragraph;
use super::table::Table;
use crate::sources::SourceError;
use crate::sources::svg::cascade::Computed;
use crate::sources::svg::images;
use crate::sources::svg::simplify::Simplifier;
use glam::DVec2;
use std::rc::Rc;
use usvg::roxmltree::Node;

/// The properties that are not read within a label, each with the values at which it changes nothing.
const UNREAD: [(&str, &[&str]); 9] = [
    ("backdrop-filter", &["none", "blur(0px)"]),
    ("clip-path", &["none"]),
    ("column-count", &["auto", "1"]),
    ("flex-wrap", &["nowrap"]),
    ("float", &["none"]),
    ("font-variant", &["normal", "none"]),
    ("list-style-image", &["none"]),
    ("position", &["static", "relative"]),
    ("writing-mode", &["horizontal-tb", "lr", "lr-tb"]),
];
/// The size of a picture that states none.
const USUAL_SIZE: DVec2 = DVec2::new(300.0, 150.0);

/// An element that has a box of its own.
pub(super) struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub style: Computed<'a>,
    /// The look of its own text, which sets the least height of its lines.
    pub strut: Rc<Look>,
    pub content: Content<'a>,
    /// The width of its content with every line broken that can be, and with none.
    pub widths: [f64; 2],
}

pub(super) enum Content<'a> {
    Flow(Vec<Item<'a>>),
    Flex(Vec<Element<'a>>),
    Table(Table<'a>),
    /// SVG of this size, from the origin.
    Picture(String, DVec2),
}

pub(super) enum Item<'a> {
    Paragraph(Paragraph<'a>),
    Block(Box<Element<'a>>),
}

/// The content of a box, as it is being gathered.
#[derive(Default)]
struct Flow<'a> {
    items: Vec<Item<'a>>,
    paragraph: Paragraph<'a>,
    /// Whether every element is a block, as in a flex box.
    has_only_blocks: bool,
}

impl<'a> Flow<'a> {
    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.paragraph);
        if !paragraph.is_empty() {
            self.items.push(Item::Paragraph(paragraph));
        }
    }
}

impl<'a> Element<'a> {
    pub fn new(node: Node<'a, 'a>, style: Computed<'a>, strut: Rc<Look>, content: Content<'a>) -> Self {
        let widest = |all: [f64; 2], own: [f64; 2]| [all[0].max(own[0]), all[1].max(own[1])];
        let of_item = |item: &Item| match item {
            Item::Paragraph(paragraph) => paragraph.widths(&strut),
            Item::Block(block) => block.outer_widths(),
        };
        let widths = match &content {
            Content::Flow(items) => items.iter().map(of_item).fold([0.0; 2], widest),
            Content::Flex(items) if super::flex::is_column(&style) => {
                items.iter().map(Self::outer_widths).fold([0.0; 2], widest)
            }
            Content::Flex(items) => {
                let gaps = super::flex::gap(&style) * items.len().saturating_sub(1) as f64;
                [0, 1].map(|kind| items.iter().map(|item| item.outer_widths()[kind]).sum::<f64>() + gaps)
            }
            Content::Table(table) => table.widths(),
            Content::Picture(_, size) => [size.x; 2],
        };
        Self { node, style, strut, content, widths }
    }
}

impl<'a> Simplifier<'a, '_, '_> {
    /// The style of an element of a label, unless it is not shown.
    pub(super) fn html_style(&mut self, node: Node<'a, 'a>, outer: &Computed<'a>) -> Option<Computed<'a>> {
        let mut own =
            node.is_element().then(|| outer.child(node, &defaults(node, outer), self.rules, &mut self.notes))?;
        if own.get("display") == Some("none") {
            return None;
        }
        for (name, usual) in UNREAD.into_iter().filter(|_| !node.tag_name().name().starts_with("flow")) {
            if let Some(value) = own.get(name).filter(|value| *value != "inherit" && !usual.contains(value)) {
                self.notes.add(node, format!("has `{name}: {value}`, which is not read within a label"));
            }
        }
        if own.get("display").is_some_and(|kind| kind.ends_with("grid") || kind == "table-row") {
            self.notes.add(node, "is a grid, which is laid out as plain blocks within a label");
        }
        if let Some(image) = own.get("background-image").filter(|&image| image != "none") {
            let is_drawn = conic_gradient(image).is_some() && own.get("display").is_some_and(|kind| kind != "inline");
            if is_drawn && self.context.attached < images::MAX_ATTACHED / 4 {
                self.context.attached += conic::BYTES;
            } else {
                self.notes.add(node, "has a background image or gradient, which is not drawn within a label");
                own.remove("background-image");
            }
        }
        if own.get("box-shadow").is_some_and(|shadow| shadow.contains("inset")) {
            self.notes.add(node, "has an inset shadow, which is not drawn");
        }
        Some(own)
    }

    pub(super) fn boxed(&mut self, node: Node<'a, 'a>, style: Computed<'a>) -> Result<Element<'a>, SourceError> {
        let strut = Rc::new(Look::new(node, &style, &mut self.context.fonts)?);
        let content = kinora_base::with_stack(|| match node.tag_name().name() {
            "img" | "svg" => self.picture(node, &style),
            "table" => self.table(node, &style).map(Content::Table),
            _ => self.flow(node, &style, &strut),
        })?;
        Ok(Element::new(node, style, strut, content))
    }

    fn flow(&mut self, node: Node<'a, 'a>, own: &Computed<'a>, strut: &Rc<Look>) -> Result<Content<'a>, SourceError> {
        let has_only_blocks = own.get("display").is_some_and(|kind| kind.ends_with("flex"));
        let mut flow = Flow { has_only_blocks, ..Flow::default() };
        self.gather(node, own, strut, &mut flow)?;
        if node.has_tag_name("flowPara") && flow.paragraph.is_empty() {
            flow.paragraph.add_newline(strut);
        }
        flow.end_paragraph();
        let as_block = |item| match item {
            Item::Block(block) => *block,
            Item::Paragraph(_) => Element::new(node, own.inherited(), strut.clone(), Content::Flow(vec![item])),
        };
        Ok(match has_only_blocks {
            true => Content::Flex(flow.items.into_iter().map(as_block).collect()),
            false => Content::Flow(flow.items),
        })
    }

    /// Adds what stands within an element to the box that it lies in.
    fn gather(
        &mut self,
        node: Node<'a, 'a>,
        own: &Computed<'a>,
        look: &Rc<Look>,
        flow: &mut Flow<'a>,
    ) -> Result<(), SourceError> {
        for child in node.children() {
            if let Some(text) = child.text().filter(|_| child.is_text()) {
                if !((flow.has_only_blocks || node.has_tag_name("flowRoot")) && text.trim_ascii().is_empty()) {
                    flow.paragraph.add_text(text, look, &mut self.context.fonts)?;
                }
                continue;
            }
            let Some(inner) = self.html_style(child, own) else { continue };
            let (tag, display) = (child.tag_name().name(), inner.get("display").unwrap_or("inline"));
            if tag == "br" {
                flow.paragraph.add_newline(look);
            } else if EMBEDS.contains(&tag) {
                self.notes.add(child, "is not drawn within a label");
            } else if flow.has_only_blocks || !(display.starts_with("inline") || display == "contents") {
                flow.end_paragraph();
                flow.items.push(Item::Block(self.boxed(child, inner)?.into()));
            } else if display.starts_with("inline-") || ["img", "svg"].contains(&tag) {
                flow.paragraph.add_box(self.boxed(child, inner)?, look);
            } else {
                let Edges { margins, insets } = Edges::of(&inner, 0.0);
                let span = Rc::new(Look::new(child, &inner, &mut self.context.fonts)?.within(look, &inner));
                if inner.get("filter").is_some_and(|filter| filter != "none") {
                    self.notes.add(child, "has a filter, which is not read within a line of a label");
                }
                flow.paragraph.add_gap(margins[0].x, look);
                flow.paragraph.add_gap(insets[0].x, &span);
                kinora_base::with_stack(|| self.gather(child, &inner, &span, flow))?;
                flow.paragraph.add_gap(insets[1].x, &span);
                flow.paragraph.add_gap(margins[1].x, look);
            }
        }
        Ok(())
    }

    /// An image, or SVG such as MathJax makes of a formula.
    fn picture(&mut self, node: Node<'a, 'a>, own: &Computed<'a>) -> Result<Content<'a>, SourceError> {
        let outer = std::mem::take(&mut self.out);
        let size = if node.has_tag_name("img") {
            self.out += "<image preserveAspectRatio='none'";
            let size = images::attach(self, node, node.attribute("src").unwrap_or_default().trim())?;
            let DVec2 { x, y } = size.unwrap_or_default();
            self.out += &format!(" width='{x}' height='{y}'/>");
            DVec2::new(x, y)
        } else {
            let side = |name| own.basis.length(own.get(name).filter(|side| !side.ends_with('%'))?, 0.0);
            let size = DVec2::new(side("width").unwrap_or(USUAL_SIZE.x), side("height").unwrap_or(USUAL_SIZE.y));
            let mut style = own.clone();
            // Its box takes care of these.
            ["opacity", "transform", "filter"].into_iter().for_each(|name| style.remove(name));
            style.set("width", size.x.to_string());
            style.set("height", size.y.to_string());
            style.set("color", own.typography.colour().to_owned());
            self.write(node, style)?;
            size
        };
        Ok(Content::Picture(std::mem::replace(&mut self.out, outer), size))
    }
}
