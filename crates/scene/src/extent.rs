//! Works out `min_extent` and `max_extent`. Scenes place objects by these, so they are POV-Ray's loose boxes, not tight
//! ones.

use crate::{Body, Combination, Csg, Object};
use kinora_base::{Aabb, DAffine3, DVec3, with_stack};
use kinora_shape::Primitive;

/// A CSG with a longer side than this counts as unbounded.
const LONGEST_SIDE: f64 = 1e6;
/// Inverting these shapes does nothing.
const FLAT_PATCHES: &[&str] = &["triangle", "smooth_triangle", "polygon"];

/// Returns the first box of a body whose box is transformed anew at each step, and so grows with each rotation.
pub(crate) fn starting_extent(body: &Body) -> Option<Aabb> {
    match body {
        Body::Csg(csg) => Some(single_precision(csg_extent(csg))),
        Body::Primitive(primitive) if body.is_shape(&["mesh", "text"]) => {
            Some(single_precision(primitive.extent(&DAffine3::IDENTITY)))
        }
        _ => None,
    }
}

pub(crate) fn moved(extent: Aabb, by: &DAffine3) -> Aabb {
    single_precision(extent.transformed(by))
}

/// Rounds a box as POV-Ray does, which stores a corner and a size in single precision.
fn single_precision(exact: Aabb) -> Aabb {
    let within = if exact.is_empty() { Aabb::EVERYTHING } else { exact.intersection(Aabb::EVERYTHING) };
    let (corner, size) = (within.min.as_vec3(), within.size().as_vec3());
    Aabb { min: corner.as_dvec3(), max: (corner + size).as_dvec3() }
}

fn csg_extent(Csg { combination, children }: &Csg) -> Aabb {
    let extent = match combination {
        Combination::Union | Combination::Merge | Combination::LightGroup { .. } => {
            children.iter().fold(Aabb::EMPTY, |extent, child| extent.union(child.extent()))
        }
        Combination::Intersection | Combination::Difference => {
            overlap(children.iter().enumerate().map(|(index, child)| {
                child.inside_extent(child.flags.inverse != (*combination == Combination::Difference && index > 0))
            }))
        }
    };
    if extent.size().max_element() > LONGEST_SIDE { Aabb::EVERYTHING } else { extent }
}

fn overlap(boxes: impl Iterator<Item = Aabb>) -> Aabb {
    boxes.fold(Aabb::EVERYTHING, Aabb::intersection)
}

impl Object {
    /// Returns what `min_extent` and `max_extent` report.
    pub fn extent(&self) -> Aabb {
        let mut extent = self.own_extent();
        for limits in [&self.extras().bounded_by, &self.extras().clipped_by] {
            if !limits.is_empty() {
                let limit = overlap(limits.iter().map(|limit| limit.inside_extent(limit.flags.inverse)));
                if !limit.is_empty() && limit.size().element_product() < extent.size().element_product() {
                    extent = self.quadric_bounds().map_or(limit, |bounds| bounds.intersection(limit));
                }
            }
        }
        single_precision(extent)
    }

    /// Returns the object's box, if that may be too small for it. POV-Ray shows such an object only to the rays that
    /// meet the box.
    pub(crate) fn crop_box(&self) -> Option<Aabb> {
        let is_too_narrow = matches!(self.body, Body::Primitive(Primitive::Cone { radii: [a, b], .. })
            if a.min(b).abs() > a.max(b).abs());
        let is_too_narrow = is_too_narrow || (matches!(self.body, Body::Csg(_)) && self.cuts_past_its_box(false));
        let is_too_narrow = is_too_narrow || self.is_inverted_past_its_box();
        let is_bounded = matches!(self.body, Body::Primitive(_))
            && !self.extras().bounded_by.is_empty()
            && self.extras().clipped_by.is_empty();
        let extent = (is_too_narrow || is_bounded).then(|| self.extent())?;
        (is_too_narrow || extent != single_precision(self.own_extent())).then_some(extent)
    }

    /// An inverted intersection keeps its box, though a patch or a clipped operand then no longer hides what lies beyond.
    fn is_inverted_past_its_box(&self) -> bool {
        let Body::Csg(csg) = &self.body else { return false };
        let is_patch = |body: &Body| body.is_shape(FLAT_PATCHES) || body.is_shape(&["mesh"]);
        let is_open = |child: &Object| !child.extras().clipped_by.is_empty() || is_patch(&child.body);
        self.flags.inverse
            && matches!(csg.combination, Combination::Intersection | Combination::Difference)
            && csg.children.iter().any(is_open)
    }

    /// Tells whether a solid whose inside may reach past its box, as a disc's does, bounds an intersection in this.
    fn cuts_past_its_box(&self, is_operand: bool) -> bool {
        if is_operand && !self.extras().bounded_by.is_empty() {
            return true;
        }
        let Body::Csg(csg) = &self.body else {
            return is_operand && self.body.is_shape(&["disc"]);
        };
        let (operands, is_operand) = match csg.combination {
            Combination::Intersection => (&csg.children[..], true),
            Combination::Difference => (&csg.children[..csg.children.len().min(1)], true),
            _ => (&csg.children[..], is_operand),
        };

        // Only a union takes account of the boxes of inverted objects and height fields.
        let is_union = !matches!(csg.combination, Combination::Intersection | Combination::Difference);
        operands.iter().any(|child| {
            (is_operand && is_union && (child.flags.inverse || child.body.is_shape(&["height_field"])))
                || with_stack(|| child.cuts_past_its_box(is_operand))
        })
    }

    fn own_extent(&self) -> Aabb {
        match (&self.running_extent, &self.body) {
            (Some(extent), _) => **extent,
            _ if self.is_round => self.round_extent(),
            (None, Body::Primitive(primitive)) => primitive.extent(&self.to_parent()),
            (None, _) => Aabb::EVERYTHING,
        }
    }

    pub(crate) fn round_extent(&self) -> Aabb {
        let Body::Primitive(Primitive::Sphere { centre, radius }) = self.body else { return Aabb::EVERYTHING };
        let to_parent = self.to_parent();
        Aabb::around(to_parent.transform_point3(centre), DVec3::splat(radius * to_parent.matrix3.x_axis.length()))
    }

    /// Returns how far the inside goes, for cutting other boxes.
    fn inside_extent(&self, inverted: bool) -> Aabb {
        match &self.body {
            Body::Primitive(Primitive::Plane { normal, distance }) => {
                let to_parent = self.to_parent();
                let outward = (to_parent.matrix3.inverse().transpose() * *normal).normalize();
                half_space(to_parent.transform_point3(*normal * *distance), if inverted { -outward } else { outward })
            }
            body if body.is_shape(&["height_field"]) => Aabb::EVERYTHING,
            body if body.is_shape(FLAT_PATCHES) => self.extent(),
            _ if inverted => Aabb::EVERYTHING,
            _ => self.quadric_bounds().unwrap_or(Aabb::EVERYTHING).intersection(self.extent()),
        }
    }

    /// Returns a quadric's own bounds. A cylinder reports an infinite box alone, but its radius once its length is cut.
    fn quadric_bounds(&self) -> Option<Aabb> {
        match &self.body {
            Body::Primitive(Primitive::Shape(shape)) if shape.0.name() == "quadric" => {
                Some(shape.0.bounds().transformed(&self.to_parent()))
            }
            _ => None,
        }
    }

    /// Returns the transform from the object's own space to that of the object or scene that holds it.
    pub fn to_parent(&self) -> DAffine3 {
        self.placement.as_deref().copied().unwrap_or(DAffine3::IDENTITY)
    }
}

impl Body {
    /// Tells whether the body is a shape with one of these keywords.
    fn is_shape(&self, names: &[&str]) -> bool {
        matches!(self, Self::Primitive(primitive) if names.contains(&primitive.name()))
    }
}

/// Returns the box behind a plane. Only a plane that faces along an axis cuts a box.
fn half_space(point: DVec3, outward: DVec3) -> Aabb {
    let mut space = Aabb::EVERYTHING;
    for axis in 0..3 {
        if (outward[axis] - 1.0).abs() < 1e-10 {
            space.max[axis] = point[axis];
        } else if (outward[axis] + 1.0).abs() < 1e-10 {
            space.min[axis] = point[axis];
        }
    }
    space
}
