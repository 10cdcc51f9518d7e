//! Arrays as points, sizes, indices and colours, each with the checks that this use needs.

use crate::array::Array;
use crate::error::{DataError, Result};
use glam::{Vec3, Vec3A};
use kinora_base::{DVec3, Gamma, Rgb};
use rayon::prelude::*;

/// Points that lie this many times their spread from the origin would lose visible detail in single precision.
const FAR_OFF: f32 = 64.0;
const STEP_ADVICE: &str = "if its first axis is time, choose a `step` of it";

impl Array {
    /// Returns the number of rows, if each has one of these widths. `need` completes a [`Self::wrong_shape`].
    pub fn row_count(&self, widths: &[usize], need: &str) -> Result<usize> {
        match *self.shape() {
            [count] if widths.is_empty() || count == 0 => Ok(count),
            [count, 1] if widths.is_empty() => Ok(count),
            [count, width] if widths.contains(&width) => Ok(count),
            [_, _] if widths.is_empty() && self.step.is_none() => {
                Err(self.wrong_shape(need).with_help("choose a `step` or a `column` of it"))
            }
            [_, _, _] if self.step.is_none() => Err(self.wrong_shape(need).with_help(STEP_ADVICE)),
            [width, _] if widths.contains(&width) => {
                Err(self.wrong_shape(need).with_help("if its axes are the other way round, save its transpose"))
            }
            [_, width] if widths.iter().all(|&wanted| wanted < width) => {
                Err(self.wrong_shape(need).with_help("choose its columns by name, or as in `column 0, 1, 2`"))
            }
            _ => Err(self.wrong_shape(need)),
        }
    }

    /// Reads rows of two or three numbers as points, measured from `origin`.
    pub fn points_from(&self, origin: DVec3) -> Result<Vec<Vec3>> {
        self.row_count(&[2, 3], "points need (N, 3) or (N, 2)")?;
        let width = if self.shape().last() == Some(&2) { 2 } else { 3 };
        let numbers = self.read_finite::<f32>(&origin.to_array()[..if origin == DVec3::ZERO { 0 } else { width }])?;
        Ok(match width {
            2 => numbers.as_chunks().0.iter().map(|&[x, y]| Vec3::new(x, y, 0.0)).collect(),
            _ => bytemuck::cast_vec(numbers),
        })
    }

    /// Reads points, and returns the origin that they are measured from. That is 0 unless they lie far off, as map
    /// coordinates do.
    pub fn points(&self) -> Result<(DVec3, Vec<Vec3>)> {
        let points = self.points_from(DVec3::ZERO)?;
        let widen = |(min, max): (Vec3A, Vec3A), &point: &Vec3| (min.min(point.into()), max.max(point.into()));
        let (min, max) = points.iter().fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), widen);
        if points.is_empty() || min.abs().max_element() <= FAR_OFF * (max - min).max_element() {
            return Ok((DVec3::ZERO, points));
        }
        drop(points);
        let origin = Vec3::from(min).as_dvec3();
        Ok((origin, self.points_from(origin)?))
    }

    /// Reads sizes, none of which may be negative.
    pub fn sizes(&self) -> Result<Vec<f32>> {
        let sizes = self.read_finite::<f32>(&[])?;
        match sizes.iter().position(|&size| size < 0.0) {
            Some(place) => Err(self.fault_at(place, format_args!("the negative size {}", sizes[place]))),
            None => Ok(sizes),
        }
    }

    /// Reads numbers that all have to be finite, in C order, and keeps only what a function makes of each.
    pub fn map_finite<T>(&self, function: impl Fn(f64) -> T) -> Result<Vec<T>> {
        const ROWS_AT_A_TIME: usize = 1 << 18;
        if self.count() == 0 {
            return Ok(Vec::new());
        }
        let (rows, mut all) = (self.shape().first().copied().unwrap_or(1), Vec::with_capacity(self.count()));
        for first in (0..rows).step_by(ROWS_AT_A_TIME) {
            let part = self.rows(first..rows.min(first + ROWS_AT_A_TIME));
            let numbers = part.as_ref().unwrap_or(self).to_f64s()?;
            if let Some(place) = numbers.iter().position(|number| !number.is_finite()) {
                return Err(self.not_finite(all.len() + place, numbers[place]));
            }
            all.extend(numbers.into_iter().map(&function));
        }
        Ok(all)
    }

    /// Reads a volume: the number of its samples along each axis, and those samples with z changing fastest.
    pub fn volume(&self) -> Result<([usize; 3], Vec<f32>)> {
        let error = || self.wrong_shape("a volume needs three axes, with at least two samples along each");
        match *self.shape() {
            [x, y, z] if x.min(y).min(z) >= 2 => Ok(([x, y, z], self.read_finite(&[])?)),
            [_, _, _, _] if self.step.is_none() => Err(error().with_help(STEP_ADVICE)),
            _ => Err(error()),
        }
    }

    /// Reads the numbers of rows of another array.
    pub fn indices_into(&self, points: &Self) -> Result<Vec<u32>> {
        let count = points.shape().first().copied().unwrap_or(0);
        let is_index = |number: f64| f64::from(number as u32) == number && number < count as f64;
        let indices = self.map_finite(|number| if is_index(number) { number as u32 } else { u32::MAX })?;
        let Some(place) = indices.iter().position(|&index| index == u32::MAX) else { return Ok(indices) };
        let number = self.to_f64s()?[place];
        let help = match number.fract() {
            0.0 => format!("{} has {count} rows, which are counted from 0", points.name),
            _ => "an index is a whole number, so its `step` has to be whole too".into(),
        };
        Err(self.fault_at(place, format_args!("the index {number}")).with_help(help))
    }

    /// Reads rows of red, green and blue, and the alpha that they share, which is a fourth number or else 1. They run
    /// to 255 if they are bytes or any reaches 2, and else to 1. With a `working` gamma, they are converted from sRGB.
    pub fn colours(&self, working: Option<Gamma>) -> Result<(Vec<Rgb>, f32)> {
        self.row_count(&[3, 4], "colours need (N, 3) or (N, 4)")?;
        let (mut numbers, width) =
            (self.read_finite::<f32>(&[])?, self.shape().last().map_or(3, |&width| width.max(3)));
        // Tables and blended steps hold bytes as floats, and `[1, 0, 0]` is red in any type.
        let may_be_bytes = self.is_integer() || working.is_some();
        let is_bytes = self.is_integer() && self.views[0].dtype.size == 1;
        let full = if is_bytes || (may_be_bytes && numbers.iter().any(|&part| part >= 2.0)) { 255.0 } else { 1.0 };
        let decode = |part: f32| working.map_or(part / full, |working| Gamma::Srgb.convert(working, part / full));
        let mut alphas = numbers.chunks(width).filter_map(|row| row.get(3).copied());
        let alpha = alphas.next().unwrap_or(full);
        if alphas.any(|other| other != alpha) {
            let error = DataError::new(format_args!("{} has several alphas, but a shape has only one", self.name()));
            return Err(error.with_help("make a shape for each alpha, or leave them out with `column 0, 1, 2`"));
        }
        // CSS writes an alpha up to 1 beside colours up to 255.
        let alpha = if is_bytes || alpha >= 2.0 { alpha / 255.0 } else { alpha };
        numbers.par_iter_mut().for_each(|part| *part = decode(*part));
        let without_alpha = |numbers: Vec<f32>| numbers.chunks(width).map(Rgb::from_slice).collect();
        Ok((if width == 3 { bytemuck::cast_vec(numbers) } else { without_alpha(numbers) }, alpha.clamp(0.0, 1.0)))
    }
}

/// Returns a normal for each vertex: the sum of those of its faces, weighted by their areas.
pub fn smooth_normals(vertices: &[Vec3], faces: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![DVec3::ZERO; vertices.len()];
    for face in faces {
        let [a, b, c] = face.map(|vertex| vertices[vertex as usize].as_dvec3());
        let normal = (b - a).cross(c - a);
        face.iter().for_each(|&vertex| sums[vertex as usize] += normal);
    }
    sums.iter().map(|sum| sum.normalize_or_zero().as_vec3()).collect()
}
