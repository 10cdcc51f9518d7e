//! Points, normals and colours of the surface, singly or over a grid.

use crate::Net;
use glam::DVec4;
use kinora_base::{DVec2, DVec3, Rgb};

/// A point of the surface with its derivatives.
#[derive(Clone, Copy, Debug)]
pub struct Tangents {
    /// The point on the surface.
    pub point: DVec3,
    /// The partial derivative by u.
    pub along_u: DVec3,
    /// The partial derivative by v.
    pub along_v: DVec3,
}

impl Tangents {
    #[inline]
    fn of_homogeneous([value, along_u, along_v]: [DVec4; 3]) -> Self {
        let scale = 1.0 / value.w;
        let point = value.truncate() * scale;
        let slope = |along: DVec4| (along.truncate() - point * along.w) * scale;
        Self { point, along_u: slope(along_u), along_v: slope(along_v) }
    }

    /// `None` at a pole, where the tangents span no plane. `spread` is the size of the range of parameters.
    #[inline]
    fn normal(&self, spread: DVec2) -> Option<DVec3> {
        let (along_u, along_v) = (self.along_u * spread.x, self.along_v * spread.y);
        let normal = along_u.cross(along_v);
        let scale = along_u.length_squared() + along_v.length_squared();
        (normal.length_squared() > 1e-20 * scale * scale).then(|| normal.normalize())
    }
}

/// Samples of a surface, u fastest.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// The values of u and of v that were sampled.
    pub parameters: [Vec<f64>; 2],
    /// The samples, running through u fastest.
    pub points: Vec<DVec3>,
    /// The unit normals, or none if they were not asked for.
    pub normals: Vec<DVec3>,
}

impl Net {
    /// The sum of `value` over the control points, and its two derivatives.
    fn sum(&self, at: DVec2, value: impl Fn(usize) -> DVec4) -> [DVec4; 3] {
        let [u, v] = self.axes();
        let (across, down) = (u.basis(at.x), v.basis(at.y));
        let mut sums = [DVec4::ZERO; 3];
        for row in 0..v.order() {
            let start = v.control(down.first + row) * u.count();
            let (mut line, mut slope) = (DVec4::ZERO, DVec4::ZERO);
            for column in 0..u.order() {
                let value = value(start + u.control(across.first + column));
                line += value * across.values[column];
                slope += value * across.slopes[column];
            }
            sums[0] += line * down.values[row];
            sums[1] += slope * down.values[row];
            sums[2] += line * down.slopes[row];
        }
        sums
    }

    /// The point and its partial derivatives at some parameters.
    pub fn tangents(&self, at: DVec2) -> Tangents {
        Tangents::of_homogeneous(self.sum(at, |number| self.homogeneous(number)))
    }

    /// The point at some parameters.
    pub fn point(&self, at: DVec2) -> DVec3 {
        self.tangents(at).point
    }

    /// The parameters at shares of the two ranges.
    pub fn at_share(&self, share: DVec2) -> DVec2 {
        DVec2::new(self.axes()[0].at_share(share.x), self.axes()[1].at_share(share.y))
    }

    /// The parameters as shares of their ranges.
    pub fn share_of(&self, at: DVec2) -> DVec2 {
        DVec2::new(self.axes()[0].share_of(at.x), self.axes()[1].share_of(at.y))
    }

    fn spread(&self) -> DVec2 {
        self.at_share(DVec2::ONE) - self.at_share(DVec2::ZERO)
    }

    /// The cross product of the tangents in u and v, of unit length. At a pole it is the limit from within.
    pub fn normal(&self, at: DVec2) -> DVec3 {
        let middle = self.at_share(DVec2::new(0.49, 0.52));
        let nearby = [0.0, 1e-8, 1e-5, 1e-3].into_iter().map(|share| at + (middle - at) * share);
        nearby.filter_map(|at| self.tangents(at).normal(self.spread())).next().unwrap_or(DVec3::Y)
    }

    /// The colour at some parameters, if the control points have colours.
    pub fn colour(&self, at: DVec2) -> Option<Rgb> {
        let colours = self.colours()?;
        let [sum, ..] = self.sum(at, |number| colours[number].as_dvec3().extend(1.0) * self.weight(number));
        Some((sum.truncate() / sum.w).as_vec3())
    }

    /// The colours at so many even steps from edge to edge.
    pub fn colour_grid(&self, size: [usize; 2]) -> Option<Vec<Rgb>> {
        let palette = self.clone().with_points(self.colours()?.iter().map(|rgb| rgb.as_dvec3()).collect()).ok()?;
        let steps = |way: usize| (0..size[way]).map(move |step| step as f64 / (size[way] - 1) as f64);
        let parameters = [0, 1].map(|way| steps(way).map(|share| self.axes()[way].at_share(share)).collect());
        Some(palette.grid(parameters, false).points.iter().map(|rgb| rgb.as_vec3()).collect())
    }

    /// The surface at every pair of a u and a v. Each v is reduced to a curve first, so a sample costs one short sum.
    pub fn grid(&self, parameters: [Vec<f64>; 2], with_normals: bool) -> Grid {
        let ([u, v], spread) = (self.axes(), self.spread());
        let (mut firsts, mut terms) = (Vec::new(), Vec::new());
        for basis in parameters[0].iter().map(|&at| u.basis(at)) {
            firsts.push(basis.first);
            terms.extend(basis.values.into_iter().zip(basis.slopes).take(u.order()));
        }
        let count = parameters[0].len() * parameters[1].len();
        let (mut points, mut normals) = (Vec::with_capacity(count), Vec::new());
        let mut curve = vec![[DVec4::ZERO; 2]; u.unrolled().len() - u.order()];
        for &at_v in &parameters[1] {
            let down = v.basis(at_v);
            curve.fill([DVec4::ZERO; 2]);
            for row in 0..v.order() {
                let start = v.control(down.first + row) * u.count();
                for (function, [value, slope]) in curve.iter_mut().enumerate() {
                    let point = self.homogeneous(start + u.control(function));
                    *value += point * down.values[row];
                    *slope += point * down.slopes[row];
                }
            }
            for ((&first, terms), &at_u) in firsts.iter().zip(terms.chunks(u.order())).zip(&parameters[0]) {
                let terms = curve[first..].iter().zip(terms);
                if !with_normals {
                    let sum: DVec4 = terms.map(|([point, _], &(value, _))| *point * value).sum();
                    points.push(sum.truncate() / sum.w);
                    continue;
                }
                let sums = terms.fold([DVec4::ZERO; 3], |sums, (&[point, along_v], &(value, slope))| {
                    [sums[0] + point * value, sums[1] + point * slope, sums[2] + along_v * value]
                });
                let tangents = Tangents::of_homogeneous(sums);
                points.push(tangents.point);
                normals.push(tangents.normal(spread).unwrap_or_else(|| self.normal(DVec2::new(at_u, at_v))));
            }
        }
        Grid { parameters, points, normals }
    }
}
