//! SVG files as drawings.
//!
//! A file is first rewritten as plain SVG by [`simplify`]. The SVG library makes a tree of paths of that, and [`reader`]
//! makes parts of the tree.

mod bulk;
mod cascade;
mod images;
mod label;
mod notes;
mod pixels;
mod reader;
mod sheets;
mod shorthands;
mod simplify;
mod spans;
mod text;
mod typography;
mod values;
mod xml;

pub(super) use text::colour_glyph;
pub use values::css_colour;
pub(super) use xml::decoded;

use super::fonts::Fonts;
use super::{Host, SourceError};
use crate::{Drawing, Rect};
use glam::DAffine2;
use kinora_base::Gamma;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use usvg::{FontResolver, Group, Node, Tree};

pub(super) fn read(host: &mut dyn Host, text: &str, working: Gamma) -> Result<Drawing, SourceError> {
    let mut context = simplify::Context { fonts: Fonts::new(host), depth: 0, attached: 0 };
    context.fonts.base_level = Some(unicode_bidi::Level::ltr());
    xml::with_document(text, |document| {
        let simplify::Simplified { text, warnings, .. } = simplify::simplified(document, &mut context)?;
        warnings.into_iter().for_each(|warning| context.fonts.host.warn(warning));
        let tree = tree(&text, &mut context.fonts)?;
        drop(text);
        text::check(&tree, &mut context.fonts);
        reader::drawing(&tree, document, &mut context.fonts, working)
    })
}

fn tree(simplified: &str, fonts: &mut Fonts) -> Result<Tree, SourceError> {
    convert(simplified, &text::Resolver(fonts.into()))
}

fn convert(simplified: &str, fonts: &dyn FontResolver) -> Result<Tree, SourceError> {
    let options = usvg::Options { font_size: values::MEDIUM as f32, ..usvg::Options::default() };
    let mut resolvers = usvg::Resolvers { font: fonts, ..usvg::Resolvers::default() };
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    // The library can lose count of the glyphs where the fonts of one line join letters differently.
    let tree = catch_unwind(AssertUnwindSafe(|| Tree::from_str(simplified, &options, &resolvers)));
    tree.map_err(|_| SourceError::Layout)?.map_err(SourceError::Svg)
}

/// Fills in the box of each element that is listed by its id, in the element's own space.
fn find_boxes(group: &Group, boxes: &mut HashMap<String, Rect>) {
    for child in group.children() {
        if let Some(found) = boxes.get_mut(child.id()) {
            *found = child.bounding_box().map_or(*found, |bounds| pixels::mapped(bounds, DAffine2::IDENTITY));
        }
        if let Node::Group(inner) = child {
            kinora_base::with_stack(|| find_boxes(inner, boxes));
        }
    }
}
