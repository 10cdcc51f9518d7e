//! The ways to draw a surface, and where they put their fibres and points.

use super::CurveVertex;
use crate::error::{ShapeError, require};
use kinora_base::{Content, DAffine3, DVec2, DVec3, Vec3s, random};
use kinora_field::{Function, NoiseSettings};
use kinora_kernel::shape::sphere::Sphere;
use kinora_surface::Net;
use rayon::prelude::*;

/// The most fibres along either direction.
const MAX_CURVES: usize = 2048;
/// The most hairs or points.
const MAX_SITES: usize = 1 << 21;
/// The steps of the R2 sequence, which fills a square evenly however early it is cut: powers of the plastic number.
const R2_STEPS: DVec2 = DVec2::new(0.754_877_666_246_693, 0.569_840_290_998_053);
/// The number of straight pieces in a hair that bends.
const HAIR_PIECES: usize = 5;
/// A hair loses this share of its radius from root to tip. It is a choice of appearance, as is [`SITE_JITTER`].
const HAIR_TAPER: f64 = 0.85;
/// Sites move off their lattice by up to this share of its spacing.
const SITE_JITTER: f64 = 0.6;

/// How a surface is drawn.
#[derive(Clone, Debug, Default, Content)]
pub enum Look {
    /// The true surface.
    #[default]
    Solid,
    /// Tubes along curves of constant u and of constant v.
    Fibres {
        /// The number of curves of constant u, and of constant v.
        counts: [usize; 2],
        /// The tubes' radius.
        radius: f64,
    },
    /// A hair at each site.
    Hair(Scatter, Hair),
    /// A ball at each site.
    Points(Scatter),
}

/// Sites on a surface. They keep their parameters as it deforms.
#[derive(Clone, Debug, Content)]
pub struct Scatter {
    /// The number of sites if the density is 1 throughout.
    pub count: usize,
    /// The radius of a point, or of a hair at its root.
    pub radius: f64,
    /// The share of sites that is kept.
    pub density: Option<Field>,
    /// Whether sites are thinned where the parameters crowd, so that equal areas get as many.
    pub even: bool,
}

/// The shape of each hair.
#[derive(Clone, Debug, Content)]
pub struct Hair {
    /// The length of a hair before jitter.
    pub length: f64,
    /// The direction in which a hair grows, if not along the normal.
    pub direction: Option<DVec3>,
    /// How far its tip is carried.
    pub bend: DVec3,
    /// How much hairs differ in direction and length, from 0 to 1.
    pub jitter: f64,
}

/// A function of place on a surface: of x, y and z, or of u and v from 0 to 1.
#[derive(Clone, Debug, Content)]
pub struct Field {
    /// The function.
    pub function: Function,
    /// The transform from the surface's space to the function's, unless that is uv space.
    pub to_function: Option<DAffine3>,
    /// The settings of any noise in the function.
    pub noise: NoiseSettings,
}

impl Field {
    /// Evaluates the field at `count` places, of which it asks either the point or the uv.
    pub fn values(&self, count: usize, point: impl Fn(usize) -> DVec3, uv: impl Fn(usize) -> DVec2) -> Vec<f64> {
        let place = |at| self.to_function.map_or_else(|| uv(at).extend(0.0), |to| to.transform_point3(point(at)));
        self.function.values(&Vec3s::from_fn(count, place), self.noise).to_vec()
    }
}

struct Site {
    number: u32,
    uv: DVec2,
    point: DVec3,
    /// The normal, which is as long as the area that a unit of parameters covers.
    normal: DVec3,
}

impl Scatter {
    fn sites(&self, net: &Net) -> Vec<Site> {
        let site = |number: u32| {
            // A little jitter hides the lattice.
            let jitter = DVec2::new(random::unit(number, 0).into(), random::unit(number, 1).into());
            let uv = (R2_STEPS * f64::from(number + 1) + jitter * SITE_JITTER / f64::from(number + 1).sqrt()).fract();
            let tangents = net.tangents(net.at_share(uv));
            Site { number, uv, point: tangents.point, normal: tangents.along_u.cross(tangents.along_v) }
        };
        let mut sites: Vec<Site> = (0..self.count as u32).into_par_iter().with_min_len(1024).map(site).collect();
        let densities =
            self.density.as_ref().map(|field| field.values(sites.len(), |at| sites[at].point, |at| sites[at].uv));
        let widest = self.even.then(|| sites.iter().map(|site| site.normal.length()).fold(0.0, f64::max));
        sites.retain(|site| {
            let density = densities.as_ref().map_or(1.0, |densities| densities[site.number as usize].clamp(0.0, 1.0));
            f64::from(site.number)
                < self.count as f64 * density * widest.map_or(1.0, |area| site.normal.length() / area)
        });
        sites
    }

    fn transform(&mut self, by: &DAffine3, scale: f64) {
        self.radius *= scale;
        if let Some(Field { to_function: Some(to_function), .. }) = &mut self.density {
            *to_function *= by.inverse();
        }
    }
}

impl Hair {
    fn grow(&self, site: &Site, radius: f64, side: f64) -> impl Iterator<Item = CurveVertex> {
        let draw = |salt| f64::from(random::unit(site.number, salt));
        let way = self.direction.unwrap_or(site.normal * side).normalize_or_zero();
        let way = (way + (DVec3::new(draw(2), draw(3), draw(4)) * 2.0 - 1.0) * self.jitter).normalize_or_zero();
        let (growth, pieces) = (1.0 - self.jitter * draw(5), if self.bend == DVec3::ZERO { 1 } else { HAIR_PIECES });
        (0..=pieces).map(move |piece| {
            let along = piece as f64 / pieces as f64;
            let centre = site.point + (way * self.length + self.bend * along) * (along * growth);
            CurveVertex {
                ball: Sphere { centre, radius: radius * (1.0 - HAIR_TAPER * along) },
                uv: site.uv,
                is_joined: piece < pieces,
            }
        })
    }
}

fn fibres(net: &Net, counts: [usize; 2], radius: f64) -> Vec<CurveVertex> {
    let (along, mut vertices) = (net.spaced(|stretch| (8.0 * stretch.bow / radius).sqrt()), Vec::new());
    for (way, axis) in net.axes().iter().enumerate() {
        let gaps = counts[way].saturating_sub(usize::from(!axis.is_closed()));
        let share = |curve: usize| if gaps == 0 { 0.5 } else { curve as f64 / gaps as f64 };
        let mut parameters = along.clone();
        parameters[way] = (0..counts[way]).map(|curve| axis.at_share(share(curve))).collect();
        let (grid, length) = (net.grid(parameters, false), along[1 - way].len());
        for (curve, step) in (0..counts[way]).flat_map(|curve| (0..length).map(move |step| (curve, step))) {
            let [column, row] = if way == 0 { [curve, step] } else { [step, curve] };
            let ([us, vs], [u, v]) = (&grid.parameters, net.axes());
            let uv = DVec2::new(u.share_of(us[column]), v.share_of(vs[row]));
            let ball = Sphere { centre: grid.points[row * us.len() + column], radius };
            vertices.push(CurveVertex { ball, uv, is_joined: step + 1 < length });
        }
    }
    vertices
}

impl Look {
    pub(super) fn check(&self) -> Result<(), ShapeError> {
        let (count, most, radius) = match self {
            Self::Solid => return Ok(()),
            Self::Fibres { counts, radius } => (counts[0].max(counts[1]), MAX_CURVES, *radius),
            Self::Hair(scatter, _) | Self::Points(scatter) => (scatter.count, MAX_SITES, scatter.radius),
        };
        require(count <= most, || format!("the count is {count}, but the limit is {most}"))?;
        require(radius >= 0.0 || radius.is_nan(), || format!("the radius is {radius}, but it must be at least 0"))?;
        require(self.margin().is_finite(), || "a number in this look is infinite or undefined".into())
    }

    /// Returns how far from the surface the look draws.
    pub(super) fn margin(&self) -> f64 {
        match self {
            Self::Solid => 0.0,
            Self::Fibres { radius, .. } | Self::Points(Scatter { radius, .. }) => *radius,
            Self::Hair(scatter, hair) => scatter.radius + hair.length.abs() + hair.bend.length(),
        }
    }

    /// Follows a transform of the control points. Lengths take its mean scale.
    pub fn transform(&mut self, by: &DAffine3) {
        let scale = kinora_base::math::cbrt(by.matrix3.determinant().abs());
        match self {
            Self::Solid => {}
            Self::Fibres { radius, .. } => *radius *= scale,
            Self::Points(scatter) => scatter.transform(by, scale),
            Self::Hair(scatter, hair) => {
                scatter.transform(by, scale);
                hair.length *= scale;
                hair.bend = by.transform_vector3(hair.bend);
                hair.direction = hair.direction.map(|direction| by.transform_vector3(direction));
            }
        }
    }

    pub(super) fn vertices(&self, net: &Net, side: f64) -> Vec<CurveVertex> {
        match *self {
            Self::Fibres { counts, radius } if radius > 0.0 => fibres(net, counts, radius),
            Self::Hair(ref scatter @ Scatter { radius, .. }, ref hair) if radius > 0.0 => {
                scatter.sites(net).iter().flat_map(|site| hair.grow(site, radius, side)).collect()
            }
            Self::Points(ref scatter @ Scatter { radius, .. }) if radius > 0.0 => {
                let vertex = |site: &Site| CurveVertex {
                    ball: Sphere { centre: site.point, radius },
                    uv: site.uv,
                    is_joined: false,
                };
                scatter.sites(net).iter().map(vertex).collect()
            }
            _ => Vec::new(),
        }
    }
}
