//! Objects as the language describes them. Cloning one shares its shape, children and textures.

use crate::{Interior, Light, Placed, Texture};
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec3, Shared, rotation};
use kinora_shape::{Primitive, RayKinds};
use std::sync::{Arc, LazyLock};

#[derive(Clone, Debug, Content)]
pub struct Object {
    pub body: Body,
    /// From the body's space to the space that the object is written in.
    pub placement: Option<Arc<DAffine3>>,
    pub texture: Option<Placed<Texture>>,
    pub flags: Flags,
    extras: Option<Arc<Extras>>,
    /// The extent of bodies whose box POV-Ray transforms anew at each step. It can crop the object: see `window`.
    pub(crate) running_extent: Option<Arc<Aabb>>,
    /// A sphere that has had only even movements.
    pub(crate) is_round: bool,
    #[content(skip)]
    body_count: u32,
    #[content(skip)]
    body_depth: u16,
    #[content(skip)]
    pub origin: Origin,
}

/// The evaluator's number for the place in the source that made an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(pub u32);

#[derive(Clone, Debug, Content)]
pub enum Body {
    Primitive(Primitive),
    Csg(Shared<Csg>),
    Light(Shared<Light>),
}

#[derive(Clone, Debug, Content)]
pub struct Csg {
    pub combination: Combination,
    pub children: Vec<Object>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Combination {
    Union,
    Merge,
    Intersection,
    Difference,
    LightGroup { global_lights: bool },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Flags {
    pub inverse: bool,
    pub hollow: Option<bool>,
    /// `no_image`, `no_reflection`, `no_shadow` and `no_radiosity`.
    pub hidden_from: RayKinds,
    pub double_illuminate: bool,
    pub uv_mapping: bool,
    pub cutaway_textures: bool,
    /// `split_union off`.
    pub keep_whole: bool,
    /// A light group with lights of its own gets those of the group around it only if it was declared.
    pub inherits_lights: bool,
}

/// What few objects have.
#[derive(Clone, Debug, Default, Content)]
pub struct Extras {
    pub interior: Option<Placed<Interior>>,
    pub interior_texture: Option<Placed<Texture>>,
    /// The textures that a mesh's faces or a blob's components name by number, in the body's own space. They may
    /// be tinted, but have no frames.
    pub part_textures: Option<Shared<Vec<Placed<Texture>>>>,
    pub clipped_by: Vec<Object>,
    pub bounded_by: Vec<Object>,
    pub photons: PhotonFlags,
}

impl Extras {
    fn limits(&self) -> impl Iterator<Item = &Object> {
        self.clipped_by.iter().chain(&self.bounded_by)
    }
}

/// A `photons` block of an object or light. `None` is "not said".
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct PhotonFlags {
    /// The spacing multiplier.
    pub target: Option<f32>,
    pub refraction: Option<bool>,
    pub reflection: Option<bool>,
    pub collect: Option<bool>,
    pub pass_through: Option<bool>,
}

impl PhotonFlags {
    /// These, with `inherited` filling in what is not said.
    pub fn or(self, inherited: Self) -> Self {
        Self {
            target: self.target.or(inherited.target),
            refraction: self.refraction.or(inherited.refraction),
            reflection: self.reflection.or(inherited.reflection),
            collect: self.collect.or(inherited.collect),
            pass_through: self.pass_through.or(inherited.pass_through),
        }
    }
}

/// One transform statement.
#[derive(Clone, Copy, Debug)]
pub struct Movement {
    pub matrix: DAffine3,
    /// A `translate`, `rotate` or even `scale`, under which POV-Ray keeps a sphere's extent tight.
    is_even: bool,
}

impl Movement {
    pub fn translate(by: DVec3) -> Self {
        Self { matrix: DAffine3::from_translation(by), is_even: true }
    }

    pub fn rotate(degrees: DVec3) -> Self {
        Self { matrix: DAffine3::from_mat3(rotation(degrees)), is_even: true }
    }

    pub fn scale(by: DVec3) -> Self {
        Self { matrix: DAffine3::from_scale(by), is_even: by.x == by.y && by.y == by.z }
    }

    /// A `matrix` or a `transform` block.
    pub fn matrix(matrix: DAffine3) -> Self {
        Self { matrix, is_even: false }
    }
}

impl Object {
    #[inline]
    pub fn new(body: Body) -> Self {
        Self {
            running_extent: crate::extent::starting_extent(&body).map(Arc::new),
            is_round: matches!(body, Body::Primitive(Primitive::Sphere { .. })),
            body_count: match &body {
                Body::Csg(csg) => Self::count_all(&csg.children).saturating_add(1),
                Body::Light(light) => {
                    Self::count_all(light.looks_like.iter().chain(&light.projected_through)).saturating_add(1)
                }
                Body::Primitive(_) => 1,
            },
            body_depth: match &body {
                Body::Csg(csg) => Self::depth_around(&csg.children),
                Body::Light(light) => Self::depth_around(light.looks_like.iter().chain(&light.projected_through)),
                Body::Primitive(_) => 0,
            },
            body,
            placement: None,
            texture: None,
            flags: Flags::default(),
            extras: None,
            origin: Origin::default(),
        }
    }

    /// How many objects this one becomes once every shared part is copied out. A few declarations that each use the
    /// last twice can make it huge.
    #[inline]
    pub fn count(&self) -> u32 {
        self.body_count.saturating_add(self.extras.as_ref().map_or(0, |extras| Self::count_all(extras.limits())))
    }

    /// How many objects lie inside one another in this one. A declaration that wraps itself in a loop can make it huge.
    #[inline]
    pub fn depth(&self) -> u16 {
        self.body_depth.max(self.extras.as_ref().map_or(0, |extras| Self::depth_around(extras.limits())))
    }

    fn depth_around<'a>(objects: impl IntoIterator<Item = &'a Self>) -> u16 {
        objects.into_iter().map(|object| object.depth().saturating_add(1)).max().unwrap_or(0)
    }

    fn count_all<'a>(objects: impl IntoIterator<Item = &'a Self>) -> u32 {
        objects.into_iter().map(Self::count).fold(0, u32::saturating_add)
    }

    pub fn as_bspline(&self) -> Option<&kinora_shape::bspline::BSpline> {
        if let Body::Primitive(primitive) = &self.body { primitive.as_bspline() } else { None }
    }

    pub fn extras(&self) -> &Extras {
        static NONE: LazyLock<Extras> = LazyLock::new(Extras::default);
        self.extras.as_deref().unwrap_or(&NONE)
    }

    pub fn extras_mut(&mut self) -> &mut Extras {
        Arc::make_mut(self.extras.get_or_insert_default())
    }

    /// Frees what only further modifiers would need, as the object joins the scene or a CSG.
    #[inline]
    pub fn settle(&mut self) {
        self.texture.iter_mut().for_each(Placed::settle);
    }

    /// Moves all that the object has so far.
    pub fn transform(&mut self, movement: &Movement) {
        let by = &movement.matrix;
        if self.is_round && !movement.is_even {
            self.running_extent = self.placement.is_some().then(|| Arc::new(self.round_extent()));
            self.is_round = false;
        }
        let factor = by.matrix3.x_axis.x;
        match &mut self.body {
            Body::Light(light) => light.make_mut().transform(movement),
            // A turn cannot be worked in like this, because it shows in the uv mapping.
            Body::Primitive(Primitive::Sphere { centre, radius })
                if self.is_round && self.placement.is_none() && by.matrix3 == DMat3::IDENTITY * factor.abs() =>
            {
                *centre = by.transform_point3(*centre);
                *radius *= factor;
            }
            _ => match &mut self.placement {
                Some(placement) => *Arc::make_mut(placement) = *by * **placement,
                none => *none = Some(Arc::new(*by)),
            },
        }
        if let Some(extent) = &mut self.running_extent {
            *Arc::make_mut(extent) = crate::extent::moved(**extent, by);
        }
        let moves_textures = !self.flags.uv_mapping;
        self.texture.iter_mut().filter(|_| moves_textures).for_each(|texture| texture.transform(by));
        if let Some(extras) = self.extras.as_mut().map(Arc::make_mut) {
            extras.interior_texture.iter_mut().filter(|_| moves_textures).for_each(|texture| texture.transform(by));
            extras.interior.iter_mut().for_each(|interior| interior.transform(by));
            extras.clipped_by.iter_mut().chain(&mut extras.bounded_by).for_each(|limit| limit.transform(movement));
        }
    }
}
