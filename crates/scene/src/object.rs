//! Objects as the language describes them. Cloning one shares its shape, children and textures.

use crate::{Interior, Light, Placed, Texture};
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec3, Shared, rotation};
use kinora_shape::{Primitive, RayKinds};
use std::sync::{Arc, LazyLock};

/// A shape, CSG or light with its modifiers.
#[derive(Clone, Debug, Content)]
pub struct Object {
    /// The shape, CSG or light.
    pub body: Body,
    /// The transform from the body's space to the space that the object is written in.
    pub placement: Option<Arc<DAffine3>>,
    /// The object's own texture. Without one it inherits its parent's.
    pub texture: Option<Placed<Texture>>,
    /// The modifiers that are on or off.
    pub flags: Flags,
    /// Whether its texture reaches faces of a model that have no colour of their own.
    pub has_bare_model: bool,
    extras: Option<Arc<Extras>>,
    /// The extent of bodies whose box POV-Ray transforms anew at each step. It can crop the object: see `crop_box`.
    pub(crate) running_extent: Option<Arc<Aabb>>,
    /// Whether it is a sphere that has had only even movements.
    pub(crate) is_round: bool,
    #[content(skip)]
    body_count: u32,
    #[content(skip)]
    body_depth: u16,
    /// Where the object was written.
    #[content(skip)]
    pub origin: Origin,
}

/// The evaluator's number for the place in the source that made an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(pub u32);

/// What an object is, apart from its modifiers.
#[derive(Clone, Debug, Content)]
pub enum Body {
    /// A single shape.
    Primitive(Primitive),
    /// A combination of objects.
    Csg(Shared<Csg>),
    /// A light source.
    Light(Shared<Light>),
}

/// Objects that are combined into one.
#[derive(Clone, Debug, Content)]
pub struct Csg {
    /// How the children are combined.
    pub combination: Combination,
    /// The children, in the order written.
    pub children: Vec<Object>,
}

/// How a [`Csg`] combines its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Combination {
    /// A `union`, which keeps the surfaces within it.
    Union,
    /// A `merge`, which drops the surfaces within it.
    Merge,
    /// An `intersection`.
    Intersection,
    /// A `difference`: the first child less all the others.
    Difference,
    /// A `light_group`: a union whose lights shine only on it.
    LightGroup {
        /// Whether the scene's lights shine on it too.
        global_lights: bool,
    },
}

/// An object's modifiers that are on or off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Flags {
    /// Whether inside and outside are swapped.
    pub inverse: bool,
    /// Whether fog and media can be inside, if that was said.
    pub hollow: Option<bool>,
    /// The rays that `no_image`, `no_reflection`, `no_shadow` and `no_radiosity` hide it from.
    pub hidden_from: RayKinds,
    /// Whether light on either side lights both.
    pub double_illuminate: bool,
    /// Whether textures lie in uv space.
    pub uv_mapping: bool,
    /// Whether cut faces show the textures of what was cut.
    pub cutaway_textures: bool,
    /// Whether it has `split_union off`.
    pub keep_whole: bool,
    /// Whether a light group with lights of its own also gets those of the group around it. It does only if it was
    /// declared.
    pub inherits_lights: bool,
}

/// The modifiers that few objects have.
#[derive(Clone, Debug, Default, Content)]
pub struct Extras {
    /// The object's own interior.
    pub interior: Option<Placed<Interior>>,
    /// The texture that is seen from inside.
    pub interior_texture: Option<Placed<Texture>>,
    /// The textures that a mesh's faces or a blob's components name by number, in the body's own space. They may
    /// be tinted, but have no frames.
    pub part_textures: Option<Shared<Vec<Placed<Texture>>>>,
    /// The objects outside which the surface is cut away.
    pub clipped_by: Vec<Object>,
    /// The objects that a ray must meet to see this one.
    pub bounded_by: Vec<Object>,
    /// The object's `photons` block.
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
    /// The multiplier of the photons' spacing, if the object is a target.
    pub target: Option<f32>,
    /// Whether photons are refracted.
    pub refraction: Option<bool>,
    /// Whether photons are reflected.
    pub reflection: Option<bool>,
    /// Whether photons are stored on the object.
    pub collect: Option<bool>,
    /// Whether photons pass through it on their way to a target.
    pub pass_through: Option<bool>,
}

impl PhotonFlags {
    /// Returns these flags, with `inherited` filling in what is not said.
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
    /// The transform.
    pub matrix: DAffine3,
    /// Whether it is a `translate`, `rotate` or even `scale`, under which POV-Ray keeps a sphere's extent tight.
    is_even: bool,
}

impl Movement {
    /// Makes a `translate`.
    pub fn translate(by: DVec3) -> Self {
        Self { matrix: DAffine3::from_translation(by), is_even: true }
    }

    /// Makes a `rotate` about x, then y, then z.
    pub fn rotate(degrees: DVec3) -> Self {
        Self { matrix: DAffine3::from_mat3(rotation(degrees)), is_even: true }
    }

    /// Makes a `scale`.
    pub fn scale(by: DVec3) -> Self {
        Self { matrix: DAffine3::from_scale(by), is_even: by.x == by.y && by.y == by.z }
    }

    /// Makes a `matrix` or a `transform` block.
    pub fn matrix(matrix: DAffine3) -> Self {
        Self { matrix, is_even: false }
    }
}

impl Object {
    /// Makes an object with no modifiers.
    #[inline]
    pub fn new(body: Body) -> Self {
        let (body_count, body_depth) = match &body {
            Body::Csg(csg) => (Self::count_all(&csg.children).saturating_add(1), Self::depth_around(&csg.children)),
            Body::Light(light) => {
                let objects = light.looks_like.iter().chain(&light.projected_through);
                (Self::count_all(objects.clone()).saturating_add(1), Self::depth_around(objects))
            }
            Body::Primitive(_) => (1, 0),
        };
        let is_bare = |child: &Self| child.has_bare_model && child.texture.is_none();
        Self {
            has_bare_model: matches!(&body, Body::Csg(csg) if csg.children.iter().any(is_bare)),
            running_extent: crate::extent::starting_extent(&body).map(Arc::new),
            is_round: matches!(body, Body::Primitive(Primitive::Sphere { .. })),
            body_count,
            body_depth,
            body,
            placement: None,
            texture: None,
            flags: Flags::default(),
            extras: None,
            origin: Origin::default(),
        }
    }

    /// Returns how many objects this one becomes once every shared part is copied out. A few declarations that each use
    /// the last twice can make it huge.
    #[inline]
    pub fn count(&self) -> u32 {
        self.body_count.saturating_add(self.extras.as_ref().map_or(0, |extras| Self::count_all(extras.limits())))
    }

    /// Returns how many objects lie inside one another in this one. A declaration that wraps itself in a loop can make
    /// it huge.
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

    /// Returns the object's B-spline surface, if it is one.
    pub fn as_bspline(&self) -> Option<&kinora_shape::bspline::BSpline> {
        if let Body::Primitive(primitive) = &self.body { primitive.as_bspline() } else { None }
    }

    /// Returns the rarer modifiers, which are empty by default.
    pub fn extras(&self) -> &Extras {
        static NONE: LazyLock<Extras> = LazyLock::new(Extras::default);
        self.extras.as_deref().unwrap_or(&NONE)
    }

    /// Returns the rarer modifiers for editing, after parting them from any copies.
    pub fn extras_mut(&mut self) -> &mut Extras {
        Arc::make_mut(self.extras.get_or_insert_default())
    }

    /// Frees what only further modifiers would need, as the object joins the scene or a CSG.
    #[inline]
    pub fn settle(&mut self) {
        if let Some(texture) = &mut self.texture {
            texture.settle();
        }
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
        if let (Some(texture), false) = (&mut self.texture, self.flags.uv_mapping) {
            texture.transform(by);
        }
        if let Some(extras) = self.extras.as_mut().map(Arc::make_mut) {
            if let (Some(texture), false) = (&mut extras.interior_texture, self.flags.uv_mapping) {
                texture.transform(by);
            }
            if let Some(interior) = &mut extras.interior {
                interior.transform(by);
            }
            extras.clipped_by.iter_mut().chain(&mut extras.bounded_by).for_each(|limit| limit.transform(movement));
        }
    }
}
