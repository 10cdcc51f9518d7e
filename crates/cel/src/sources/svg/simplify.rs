//! Rewrites a file as the plain SVG that the SVG library reads as a browser would: with no style sheets, no HTML, no
//! links to other files, and every property as an attribute.

use super::cascade::{Computed, is_property};
use super::notes::Notes;
use super::sheets::{Rules, Sheets, bracketed, declarations};
use super::spans::{PLACINGS, Spans};
use super::typography::{USUAL_FAMILIES, styled};
use super::values::{self, unquoted, words};
use super::xml::{at, escaped, link};
use super::{bulk, images, label, text};
use crate::Rect;
use crate::sources::SourceError;
use crate::sources::fonts::{FontStyle, Fonts};
use glam::{DAffine2, DVec2};
use std::collections::HashMap;
use std::sync::Arc;
use usvg::roxmltree::{Document, Node};

const SVG: &str = "http://www.w3.org/2000/svg";
const XHTML: &str = "http://www.w3.org/1999/xhtml";
/// The SVG library panics if the product of two lengths overflows.
const LONGEST: f64 = 1e12;
const SHAPES: [&str; 7] = ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];

/// What a file and those within it share.
pub(super) struct Context<'h> {
    pub fonts: Fonts<'h>,
    /// How many files lie around the one at hand.
    pub depth: usize,
    /// The bytes of all linked and embedded files so far.
    pub attached: usize,
}

pub(super) struct Simplified {
    pub text: String,
    /// The cost of reading the text, by [`bulk::estimate`].
    pub bulk: f64,
    pub warnings: Vec<String>,
    /// The page's size in pixels.
    pub size: DVec2,
}

pub(super) struct Simplifier<'a, 'c, 'h> {
    pub context: &'c mut Context<'h>,
    pub rules: &'a Rules<'a>,
    pub notes: Notes,
    pub out: String,
    /// The first element with each id.
    pub ids: HashMap<&'a str, Node<'a, 'a>>,
    /// The boxes of the elements that are transformed about their own box, by id. A first pass only lists them.
    boxes: HashMap<String, Rect>,
    /// Set within a `text` whose letters are placed here and not by the SVG library.
    pub spans: Option<Spans>,
    /// The size of the outermost element.
    size: DVec2,
}

pub(super) fn simplified(document: &Document, context: &mut Context) -> Result<Simplified, SourceError> {
    let (root, mut notes) = (document.root_element(), Notes::default());
    if root.tag_name().name() != "svg" {
        return Err(at(root, "is not <svg>, so this is no SVG file"));
    }
    if document
        .root()
        .children()
        .any(|node| node.pi().is_some_and(|instruction| instruction.target == "xml-stylesheet"))
    {
        notes.add(root, "has a style sheet in another file, which is not read");
    }
    let sheets = Sheets::new(document, &mut notes);
    for face in &sheets.font_faces {
        if embed_font(face, &mut context.fonts).is_none() && face.contains("data:") {
            notes.add(root, "holds a font that is not read, since it is neither TrueType nor OpenType");
        }
    }
    let ids = document.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let rules = Rules::new(&sheets);
    let (out, boxes, spans, size) = Default::default();
    let mut simplifier = Simplifier { context, rules: &rules, notes, out, ids, boxes, spans, size };
    simplifier.element(root, &Computed::initial())?;
    let bulk = bulk::estimate(&simplifier.out, document)?;
    if !simplifier.boxes.is_empty() {
        let tree = super::tree(&std::mem::take(&mut simplifier.out), &mut simplifier.context.fonts)?;
        super::find_boxes(tree.root(), &mut simplifier.boxes);
        simplifier.element(root, &Computed::initial())?;
    }
    Ok(Simplified { text: simplifier.out, bulk, warnings: simplifier.notes.messages, size: simplifier.size })
}

/// A font that cannot be read is left out, and so is reported as not installed wherever it is used.
fn embed_font(face: &str, fonts: &mut Fonts) -> Option<()> {
    let value = |name| declarations(face).filter(|it| it.name == name).last().map(|it| it.value);
    let style = styled(FontStyle::default(), value("font-weight"), value("font-style"));
    words(value("src")?).into_iter().find_map(|source| {
        let url = unquoted(bracketed(source.strip_prefix("url")?)?.0);
        let (bytes, _) = data_url::DataUrl::process(url).ok()?.decode_to_vec().ok()?;
        fonts.embed(unquoted(value("font-family")?), style, Arc::new(bytes)).ok()
    })
}

/// Whether a browser that speaks English would draw an element. It no longer looks at `requiredFeatures`.
fn meets_conditions(node: Node) -> bool {
    let is_english = |tag: &str| tag.trim().split('-').next() == Some("en");
    node.attribute("requiredExtensions").is_none_or(|wanted| wanted.trim() == XHTML)
        && node.attribute("systemLanguage").is_none_or(|tags| tags.split(',').any(is_english))
}

fn is_svg(node: Node) -> bool {
    let space = node.tag_name().namespace();
    node.is_element()
        && (space.is_none_or(|it| it == SVG) || space == node.document().root_element().tag_name().namespace())
}

/// The child that a `switch` draws. HTML gives way to a plain label unless it is of a kind that is laid out well.
fn chosen<'a>(switch: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    let is_drawn = |child: &Node| is_svg(*child) && !["title", "desc", "metadata"].contains(&child.tag_name().name());
    let mut choices = switch.children().filter(is_drawn).filter(|&child| meets_conditions(child));
    let first = choices.next()?;
    let fallback = choices.next().filter(|&next| first.has_tag_name("foreignObject") && label::gives_way(first, next));
    fallback.or(Some(first))
}

/// The id in a value such as `url(#id)`.
fn target(value: &str) -> Option<&str> {
    Some(unquoted(bracketed(value.strip_prefix("url")?)?.0)).map(|url| url.strip_prefix('#').unwrap_or(url))
}

impl<'a> Simplifier<'a, '_, '_> {
    pub fn element(&mut self, node: Node<'a, 'a>, parent: &Computed<'a>) -> Result<(), SourceError> {
        if !is_svg(node) || !meets_conditions(node) {
            return Ok(());
        }
        match node.tag_name().name() {
            "script" if node.has_children() || !link(node).is_empty() => self.notes.add(node, "is not run"),
            "metadata" | "title" | "desc" | "style" | "script" | "font" => {}
            "animate" | "animateTransform" | "animateMotion" | "animateColor" | "set" => {
                self.notes.add(node, "is not played: key the drawing in the scene");
            }
            _ => {
                let own = parent.child(node, &[], self.rules, &mut self.notes);
                let was_muted = self.notes.is_muted;
                self.notes.is_muted |= own.get("display") == Some("none");
                kinora_base::with_stack(|| self.write(node, own))?;
                self.notes.is_muted = was_muted;
            }
        }
        Ok(())
    }

    pub fn write(&mut self, node: Node<'a, 'a>, mut own: Computed<'a>) -> Result<(), SourceError> {
        let name = node.tag_name().name();
        let is_group = ["switch", "foreignObject", "flowRoot"].contains(&name);
        let tag = if is_group { "g" } else { name };
        self.check(node, &mut own)?;
        let id = self.settle_transform(node, &mut own).or_else(|| self.id(node).map(Into::into));
        if name == "svg" {
            let size = settle_viewport(node, &mut own);
            self.size = if node.parent_element().is_none() { size } else { self.size };
        } else if name == "text" {
            self.spans = self.placed_spans(node, &own);
        }
        if self.spans.is_some() {
            PLACINGS.iter().for_each(|name| own.remove(name));
        }
        self.out.extend(["<", tag]);
        if node.parent_element().is_none() {
            self.attribute("xmlns", SVG);
        }
        self.attribute(bulk::ORIGIN, &node.id().get().to_string());
        if let Some(id) = id {
            self.attribute("id", &id);
        }
        own.attributes().for_each(|(name, value)| self.attribute(name, value));
        self.write_other_attributes(node, &own)?;
        self.out.push('>');
        match name {
            "switch" => {
                // Only the choice is drawn, but the rest may hold what others refer to.
                let choice = chosen(node);
                for child in node.children().filter(|&child| Some(child) == choice || child.has_tag_name("defs")) {
                    self.element(child, &own)?;
                }
            }
            "foreignObject" => self.html_label(node, &own)?,
            "flowRoot" => self.flowed_text(node, &own)?,
            "text" | "tspan" | "textPath" | "a" => text::write_contents(self, node, &own)?,
            _ => node.children().try_for_each(|child| self.element(child, &own))?,
        }
        self.spans.take_if(|_| name == "text");
        self.out.extend(["</", tag, ">"]);
        Ok(())
    }

    pub fn attribute(&mut self, name: &str, value: &str) {
        self.out.extend([" ", name, "=\"", &escaped(value), "\""]);
    }

    fn write_other_attributes(&mut self, node: Node<'a, 'a>, own: &Computed<'a>) -> Result<(), SourceError> {
        /// Outlines are always smooth, which leaves `shape-rendering` free to mark shapes for the reader.
        const LEFT_OUT: [&str; 12] = [
            "id",
            "class",
            "style",
            "href",
            "content",
            "requiredFeatures",
            "requiredExtensions",
            "systemLanguage",
            "shape-rendering",
            "text-rendering",
            bulk::ORIGIN,
            bulk::EMBEDDED,
        ];
        let name = node.tag_name().name();
        for attribute in node.attributes().filter(|it| it.namespace().is_none()) {
            let is_settled = self.spans.is_some() && PLACINGS.contains(&attribute.name());
            if !is_property(attribute.name()) && !LEFT_OUT.contains(&attribute.name()) && !is_settled {
                self.attribute(attribute.name(), attribute.value());
            }
        }
        if SHAPES.contains(&name) && own.get("vector-effect") == Some("non-scaling-stroke") {
            self.attribute("shape-rendering", "optimizeSpeed");
        } else if name == "rect" && node.ancestors().take(3).any(|outer| outer.has_attribute("data-figma-skip-parse")) {
            // Figma writes a diamond gradient as four rectangles, which would show seams if their edges were smooth.
            self.attribute("shape-rendering", "crispEdges");
        }
        if ["text", "tspan", "textPath"].contains(&name) {
            let keeps_spaces = self.spans.is_some() || own.typography.keeps_spaces();
            self.attribute("xml:space", if keeps_spaces { "preserve" } else { "default" });
        }
        // The SVG library reads these only as CSS.
        let styles = ["mix-blend-mode", "isolation", "font-kerning"].into_iter();
        let style: String = styles.filter_map(|name| Some(format!("{name}:{};", own.get(name)?))).collect();
        if !style.is_empty() {
            self.attribute("style", &style);
        }
        match (name, link(node)) {
            (_, "") | ("a", _) => {}
            ("image" | "feImage", link) if !link.starts_with('#') => {
                images::attach(self, node, link)?;
            }
            (_, link) if link.strip_prefix('#').is_some_and(|id| self.ids.contains_key(id)) => {
                self.attribute("href", link)
            }
            (_, link) if name == "use" || !link.starts_with('#') => {
                self.notes.add(node, format!("uses `{link}`, which is not in this file"));
            }
            _ => {}
        }
        Ok(())
    }

    /// References go to the first element with an id. Shapes keep a repeated one, since it names their part.
    fn id(&self, node: Node<'a, 'a>) -> Option<&'a str> {
        let is_shape = |node: Node| SHAPES.contains(&node.tag_name().name());
        node.attribute("id")
            .filter(|id| self.ids.get(id).is_some_and(|&first| first == node || is_shape(first) && is_shape(node)))
    }

    /// Drops the references that a browser passes over, and notes what will not be drawn.
    fn check(&mut self, node: Node, own: &mut Computed) -> Result<(), SourceError> {
        let is_vast =
            |length: &str| length.parse::<svgtypes::Length>().is_ok_and(|length| length.number.abs() > LONGEST);
        if let Some(name) = ["x", "y", "width", "height"].into_iter().find(|name| own.get(name).is_some_and(is_vast)) {
            return Err(at(node, format_args!("has a `{name}` past the limit of {LONGEST:e}")));
        }
        let kind = |value: &str| Some(self.ids.get(target(value)?)?.tag_name().name());
        for (property, wanted) in [("clip-path", "clipPath"), ("mask", "mask"), ("filter", "filter")] {
            match own.get(property) {
                Some(value) if value.starts_with("url") && kind(value) != Some(wanted) => own.remove(property),
                Some(value) if property != "filter" && !value.starts_with("url") && value.contains('(') => {
                    self.notes.add(node, format!("has the {property} `{value}`, which is not read"));
                }
                _ => {}
            }
        }
        for server in ["fill", "stroke"].into_iter().filter_map(|paint| kind(own.get(paint)?)) {
            if !["linearGradient", "radialGradient", "pattern"].contains(&server) {
                self.notes.add(node, format!("is painted with a <{server}>, which is not drawn"));
            }
        }
        if ["animation", "animation-name"].into_iter().any(|name| own.get(name).is_some_and(|value| value != "none")) {
            self.notes.add(node, "has an animation, which is not played: key the drawing in the scene");
        }
        let is_label = node.has_tag_name("foreignObject");
        for name in ["mask-image", "offset-path"].into_iter().chain((!is_label).then_some("text-shadow")) {
            if own.get(name).is_some_and(|value| value != "none") {
                self.notes.add(node, format!("has CSS's `{name}`, which is not read"));
            }
        }
        let data = own.get("d").filter(|&data| data != "none").unwrap_or_default();
        if let Some(cause) = svgtypes::PathParser::from(data).find_map(Result::err) {
            self.notes.add(node, format!("is drawn only up to a fault in its path data: {cause}"));
        }
        Ok(())
    }

    /// Makes one SVG transform of CSS's four properties. Gives the id by which its box is found, if that counts.
    fn settle_transform(&mut self, node: Node<'a, 'a>, own: &mut Computed) -> Option<String> {
        let (list, singles) =
            (own.get("transform"), ["translate", "rotate", "scale"].map(|name| (name, own.get(name))));
        let has_singles = singles.iter().any(|(_, value)| value.is_some());
        let has_own_box =
            own.get("transform-box").is_some_and(|kind| kind != "view-box") && (list.is_some() || has_singles);
        let plain = list.and_then(|list| list.parse::<svgtypes::Transform>().ok());
        if !has_own_box && !has_singles && list.is_some() == plain.is_some() {
            return None;
        }
        let id = has_own_box.then(|| self.id(node).map_or_else(|| format!("box-{}", node.id().get()), Into::into));
        let own_box = id.clone().map(|id| *self.boxes.entry(id).or_default()).filter(|found| !found.is_empty());
        let size = own_box.map_or(own.basis.viewport, |found| found.size());
        let single = |(name, value): (&str, Option<&str>)| own.basis.transform_function(name, &words(value?), size);
        let listed = match plain {
            Some(svgtypes::Transform { a, b, c, d, e, f }) => Some(DAffine2::from_cols_array(&[a, b, c, d, e, f])),
            None => list.and_then(|list| own.basis.transform(list, size)),
        };
        let whole =
            singles.into_iter().filter_map(single).chain(listed).fold(DAffine2::IDENTITY, |all, next| all * next);
        if let Some(own_box) = own_box {
            let stated = own.get("transform-origin").and_then(|text| values::origin(text, size));
            let origin = own_box.min + stated.unwrap_or_default();
            own.set("transform-origin", format!("{} {}", origin.x, origin.y));
        }
        own.set("transform", values::matrix(whole));
        id
    }
}

/// Sets what percentages within an `svg` element are of, and the defaults of the outermost. Gives its size.
fn settle_viewport(node: Node, own: &mut Computed) -> DVec2 {
    let view = node.attribute("viewBox").and_then(|view| view.parse::<svgtypes::ViewBox>().ok());
    let outer = own.basis.viewport;
    let side = |name, whole| own.get(name).and_then(|length| own.basis.length(length, whole)).unwrap_or(whole);
    let size = DVec2::new(side("width", outer.x), side("height", outer.y));
    own.basis.viewport = view.map_or(size, |view| DVec2::new(view.w, view.h));
    if node.parent_element().is_some() {
        return size;
    }
    own.basis.rem = own.basis.em;
    if own.get("font-family").is_none() {
        own.set("font-family", USUAL_FAMILIES);
    }
    if own.get("background-color") == Some(values::TRANSPARENT) {
        own.remove("background-color");
    }
    // A page with no size, or one that fills whatever holds it, has the shape of its view.
    let is_relative = ["width", "height"].into_iter().any(|name| own.get(name).is_some_and(|side| side.ends_with('%')));
    if size.min_element() <= 0.0 || (is_relative && view.is_some()) {
        own.remove("width");
        own.remove("height");
    }
    if own.get("width").and(own.get("height")).is_some() { size } else { own.basis.viewport }
}
