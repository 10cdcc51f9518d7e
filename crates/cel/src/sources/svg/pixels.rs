//! What outlines cannot hold: filters, patterns, blend modes and diamond gradients. Such a piece of an SVG file becomes
//! an image.

use super::reader::{affine, place};
use crate::sources::picture;
use crate::{Bitmap, Part, Rect};
use glam::{DAffine2, DVec2};
use kinora_base::Gamma;
use resvg::tiny_skia::{Pixmap, PremultipliedColorU8, Transform};
use usvg::filtra_types::Primitive;
use usvg::{BlendMode, Group, ImageKind, Node, Paint, ShapeRendering, Tree};

/// Pixels to a unit of the plane: sharp at 2160 lines, unless that would cost too much, and never a blur.
const FINEST: f64 = 2.16;
const COARSEST: f64 = 0.2;
/// The library panics on shapes of a billion pixels.
const LONGEST: f64 = 1e6;
/// Clear room around an image, in units of the plane, for its edge to spread into in a small picture.
const MARGIN: f64 = 10.0;
/// For all images of one file: the pixels that are kept, at 16 bytes each, and those that are worked on.
const MAX_PIXELS: f64 = 6e6;
const MAX_WORK: f64 = 6e7;
/// The library decodes an embedded image each time that it draws it, at any resolution.
const MAX_DECODED: f64 = 1e9;
/// The work of filling a pixel, beside that of one step of a filter.
const FILLING: f64 = 1.0 / 32.0;

#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    Whole(&'a Tree),
    Node(&'a Node),
}

/// What a file's images would take at one pixel to a unit.
#[derive(Default)]
pub(super) struct Cost {
    pixels: f64,
    work: f64,
    decoded: f64,
}

pub(super) fn needs_pixels(node: &Node) -> bool {
    let is_intricate = |paint: &Paint| match paint {
        Paint::Pattern(_) => true,
        Paint::RadialGradient(disc) => disc.fr().get() > 0.0,
        _ => false,
    };
    // Simplified SVG has crisp edges only on the quarters of a diamond gradient.
    let is_crisp =
        |node: &Node| matches!(node, Node::Path(path) if path.rendering_mode() == ShapeRendering::CrispEdges);
    match node {
        Node::Group(group) => {
            !group.filters().is_empty() || has_blending(group) || group.children().iter().any(is_crisp)
        }
        Node::Path(path) => paints(path).any(is_intricate),
        Node::Image(image) if let ImageKind::SVG(tree) = image.kind() => has_blending(tree.root()),
        Node::Image(image) => matches!(image.kind(), ImageKind::WEBP(_)),
        Node::Text(_) => false,
    }
}

fn paints(path: &usvg::Path) -> impl Iterator<Item = &Paint> {
    path.fill().map(usvg::Fill::paint).into_iter().chain(path.stroke().map(usvg::Stroke::paint))
}

/// Whether something in a group is blended with what lies under it there.
pub(super) fn has_blending(group: &Group) -> bool {
    group.children().iter().any(|child| match child {
        Node::Group(inner) if inner.should_isolate() => inner.blend_mode() != BlendMode::Normal,
        Node::Group(inner) => kinora_base::with_stack(|| has_blending(inner)),
        _ => false,
    })
}

pub(super) fn mapped(rect: usvg::Rect, by: DAffine2) -> Rect {
    Rect::around([place(rect.left(), rect.top()), place(rect.right(), rect.bottom())]).transformed(&by)
}

fn area(rect: Rect) -> f64 {
    rect.size().element_product()
}

impl Cost {
    pub fn add(&mut self, piece: Piece, to_plane: DAffine2, window: Rect) {
        let pixels = area(piece.frame(to_plane, window));
        self.pixels += pixels;
        match piece {
            Piece::Whole(tree) => self.add_group(tree.root(), to_plane, pixels),
            Piece::Node(node) => self.add_node(node, to_plane, pixels),
        }
    }

    fn add_group(&mut self, group: &Group, to_plane: DAffine2, pixels: f64) {
        let to_plane = to_plane * affine(group.transform());
        // The library works on up to five times the image's width and height.
        let region = |rect: usvg::NonZeroRect| area(mapped(rect.to_rect(), to_plane)).min(25.0 * pixels);
        if group.should_isolate() {
            self.work += group.layer_bounding_box().map_or(0.0, region);
        }
        for filter in group.filters() {
            let passes = filter.nodes().iter().map(|step| match &step.primitive {
                Primitive::Turbulence(noise) => 4.0 * f64::from(noise.num_octaves.max(1)),
                Primitive::ConvolveMatrix(matrix) => matrix.kernel.len() as f64,
                _ => 1.0,
            });
            self.work += region(filter.rect()) * passes.sum::<f64>();
        }
        kinora_base::with_stack(|| group.children().iter().for_each(|child| self.add_node(child, to_plane, pixels)));
    }

    fn add_node(&mut self, node: &Node, to_plane: DAffine2, pixels: f64) {
        match node {
            Node::Group(group) => self.add_group(group, to_plane, pixels),
            Node::Path(path) => {
                let bounds = path.stroke_bounding_box().map_or_else(Rect::default, |rect| mapped(rect, to_plane));
                self.work += FILLING * area(bounds).min(pixels);
                if bounds.size().max_element() > LONGEST {
                    self.work = f64::INFINITY;
                }
                for paint in paints(path) {
                    let Paint::Pattern(pattern) = paint else { continue };
                    let to_plane = to_plane * affine(pattern.transform());
                    self.work += area(mapped(pattern.rect().to_rect(), to_plane));
                    let contents = pattern.root().layer_bounding_box().map(|rect| mapped(rect.to_rect(), to_plane));
                    if contents.unwrap_or_default().size().max_element() > LONGEST {
                        self.work = f64::INFINITY;
                    }
                }
            }
            Node::Image(image) if !matches!(image.kind(), ImageKind::SVG(_)) => {
                let size = place(image.size().width(), image.size().height()).element_product();
                self.decoded += if size > picture::MAX_PIXELS as f64 { f64::INFINITY } else { size };
            }
            _ => {}
        }
        node.subroots(|root| self.add_group(root, to_plane, pixels));
    }

    pub fn is_nothing(&self) -> bool {
        self.pixels == 0.0
    }

    /// The finest that can be afforded, if that is of any use.
    pub fn resolution(&self) -> Option<f64> {
        let afforded = (MAX_PIXELS / self.pixels).min(MAX_WORK / self.work).sqrt();
        (afforded >= COARSEST && self.decoded <= MAX_DECODED).then_some(afforded.min(FINEST))
    }
}

impl Piece<'_> {
    /// The part of the window that it can reach.
    fn frame(self, to_plane: DAffine2, window: Rect) -> Rect {
        let bounds = match self {
            Self::Whole(_) => Some(window),
            Self::Node(Node::Group(group)) => {
                group.layer_bounding_box().map(|rect| mapped(rect.to_rect(), to_plane * affine(group.transform())))
            }
            Self::Node(Node::Path(path)) => path.stroke_bounding_box().map(|rect| mapped(rect, to_plane)),
            Self::Node(Node::Image(image)) => Some(mapped(image.bounding_box(), to_plane)),
            Self::Node(Node::Text(_)) => None,
        };
        let bounds = bounds.unwrap_or_default();
        Rect { min: (bounds.min - MARGIN).max(window.min), max: (bounds.max + MARGIN).min(window.max) }
    }

    /// An error if the library cannot draw it, and `None` if it is out of sight.
    pub fn image(self, to_plane: DAffine2, window: Rect, resolution: f64, working: Gamma) -> Result<Option<Part>, ()> {
        let frame = self.frame(to_plane, window);
        let size = (frame.size() * resolution).ceil();
        let Some(mut pixmap) = Pixmap::new(size.x as u32, size.y as u32) else { return Ok(None) };
        let to_pixels = DAffine2::from_scale(size / frame.size() * DVec2::new(1.0, -1.0))
            * DAffine2::from_translation(-frame.corners()[3])
            * to_plane;
        let [a, b, c, d, e, f] = to_pixels.to_cols_array().map(|part| part as f32);
        let transform = Transform::from_row(a, b, c, d, e, f);
        match self {
            Self::Whole(tree) => resvg::render(tree, transform, &mut pixmap.as_mut()),
            Self::Node(node) => {
                // The library moves the node's box to the origin.
                let shift = node.abs_layer_bounding_box().ok_or(())?;
                resvg::render_node(node, transform.pre_translate(shift.x(), shift.y()), &mut pixmap.as_mut());
            }
        }
        let level = |code: u8| Gamma::Srgb.convert(working, f32::from(code) / 255.0);
        let levels: Vec<f32> = (0..=255).map(level).collect();
        let converted = |pixel: &PremultipliedColorU8| {
            let (colour, alpha) = (pixel.demultiply(), f32::from(pixel.alpha()) / 255.0);
            let [red, green, blue] =
                [colour.red(), colour.green(), colour.blue()].map(|code| levels[usize::from(code)] * alpha);
            [red, green, blue, alpha]
        };
        let pixels = pixmap.pixels().iter().map(converted).collect();
        Ok(Some(Part::image(Bitmap { width: pixmap.width(), height: pixmap.height(), pixels }.into(), frame)))
    }
}
