//! The `julia_fractal` object.

use super::JuliaFormula;
use crate::prelude::*;
use glam::DVec4;
use kinora_base::math;
use kinora_field::Function;
use kinora_kernel::shape::julia::{ComplexFunction, Julia};

/// A three-dimensional slice of a four-dimensional Julia set, as it was written.
#[derive(Clone, Copy, Debug, Content)]
pub struct JuliaFractal {
    /// The constant that each iteration adds.
    pub parameter: DVec4,
    /// Whether the numbers are hypercomplex, and not quaternions.
    pub hypercomplex: bool,
    /// The function that is iterated.
    pub formula: JuliaFormula,
    /// The most iterations of an orbit.
    pub max_iteration: u32,
    /// Rays look for the set this many times in each unit of length.
    pub precision: f64,
    /// The slice's normal, of unit length and with a fourth component that is not 0.
    pub slice: DVec4,
    /// The slice's distance from the origin.
    pub slice_distance: f64,
}

impl JuliaFractal {
    /// Starts with POV-Ray's defaults.
    pub fn new(parameter: DVec4) -> Self {
        let (formula, slice) = (JuliaFormula::Square, DVec4::W);
        Self { parameter, hypercomplex: false, formula, max_iteration: 20, precision: 20.0, slice, slice_distance: 0.0 }
    }

    /// Makes the shape.
    pub fn build(self) -> Primitive {
        let Self { parameter, hypercomplex, formula, max_iteration, precision, slice, slice_distance } = self;
        let radius = if hypercomplex { 4.0 } else { (1.0 + parameter.length()).min(2.0) };
        let julia = Julia {
            parameter: parameter.into(),
            hypercomplex,
            // POV-Ray squares where it is asked for a hypercomplex cube.
            cube: formula == JuliaFormula::Cube && !hypercomplex,
            function: formula.function().map(Interpreted),
            max_iteration,
            precision,
            slice: slice.into(),
            slice_distance,
            radius,
            ln_radius: math::ln(radius),
        };
        Primitive::shape(JuliaShape { source: self, julia })
    }
}

#[derive(Debug, Content)]
struct JuliaShape {
    source: JuliaFractal,
    #[content(skip)]
    julia: Julia<Interpreted>,
}

/// A function from a real and an imaginary part to the same.
#[derive(Debug)]
struct Interpreted(Function);

impl<S: Simd> ComplexFunction<f64x8<S>> for Interpreted {
    #[inline(always)]
    fn apply(&self, [a, b, c, d]: [f64x8<S>; 4]) -> [f64x8<S>; 4] {
        let (inputs, mut re, mut im) = ([[*a, *c], [*b, *d]], [[0.0; 8]; 2], [[0.0; 8]; 2]);
        let (outputs, load) = (&mut [re.as_flattened_mut(), im.as_flattened_mut()], f64x8::load_array);
        self.0.evaluate(&[inputs[0].as_flattened(), inputs[1].as_flattened()], outputs, NoiseSettings::default());
        [load(a.simd, re[0]), load(a.simd, im[0]), load(a.simd, re[1]), load(a.simd, im[1])]
    }
}

impl Shape for JuliaShape {
    fn name(&self) -> &'static str {
        "julia_fractal"
    }

    fn bounds(&self) -> Aabb {
        Aabb::around(DVec3::ZERO, DVec3::splat(self.julia.radius))
    }

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        let mut hit_lanes = 0;
        vectorized!(simd => for half in halves(simd, rays.active) {
            let ray = rays.load(half, rays.active, None);
            let t = self.julia.intersect(&ray);
            half.store(&mut hits.distance, t);
            hit_lanes |= half.lanes(ray.in_range(t));
        });
        hit_lanes
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        let mut inside = 0;
        vectorized!(simd => for half in halves(simd, active) {
            inside |= half.lanes(self.julia.contains(half.mask(active), half.load_vectors(points)));
        });
        inside & active
    }

    fn normals(&self, points: &Points, _: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        let mut normals = Points::default();
        vectorized!(simd => for half in halves(simd, active) {
            half.store_vectors(&mut normals, self.julia.normal(half.mask(active), half.load_vectors(points)));
        });
        normals
    }
}
