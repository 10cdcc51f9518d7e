//! A grid of control points with its two axes.

use crate::{Axis, Direction, SurfaceError};
use glam::DVec4;
use kinora_base::{Content, DVec2, DVec3, Rgb};

/// The most control points that a net may have.
pub const MAX_POINTS: usize = 1 << 20;

/// A B-spline surface. Lists run through u fastest.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Net {
    axes: [Axis; 2],
    points: Vec<DVec3>,
    weights: Option<Vec<f64>>,
    colours: Option<Vec<Rgb>>,
}

/// The number of control points between two axes, if it is allowed.
pub(crate) fn checked_count([u, v]: [&Axis; 2]) -> Result<usize, SurfaceError> {
    let count = u.count().saturating_mul(v.count());
    if count > MAX_POINTS { Err(SurfaceError::TooLarge(count)) } else { Ok(count) }
}

impl Net {
    /// Checks that there is a finite point for each place on the axes.
    pub fn new(axes: [Axis; 2], points: Vec<DVec3>) -> Result<Self, SurfaceError> {
        checked_count(axes.each_ref())?;
        Self { axes, points: Vec::new(), weights: None, colours: None }.with_points(points)
    }

    fn check<T>(&self, [one, many]: [&'static str; 2], list: &[T], sound: fn(&T) -> bool) -> Result<(), SurfaceError> {
        let size = self.size();
        if list.len() != size[0] * size[1] {
            return Err(SurfaceError::Count { what: many, size, found: list.len() });
        }
        let unsound = list.iter().position(|item| !sound(item));
        unsound.map_or(Ok(()), |place| Err(SurfaceError::NotFinite { what: one, place: place + 1 }))
    }

    /// The same net with its control points elsewhere.
    pub fn with_points(self, points: Vec<DVec3>) -> Result<Self, SurfaceError> {
        self.check(["control point", "points"], &points, |point| point.is_finite())?;
        Ok(Self { points, ..self })
    }

    /// Makes the surface rational, with a positive weight for each control point.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self, SurfaceError> {
        self.check(["weight", "weights"], &weights, |weight| weight.is_finite())?;
        match weights.iter().position(|&weight| weight <= 0.0) {
            Some(place) => Err(SurfaceError::Weight { place: place + 1, value: weights[place] }),
            None => Ok(Self { weights: Some(weights), ..self }),
        }
    }

    /// Gives each control point a colour.
    pub fn with_colours(self, colours: Vec<Rgb>) -> Result<Self, SurfaceError> {
        self.check(["colour", "colours"], &colours, |colour| colour.is_finite())?;
        Ok(Self { colours: Some(colours), ..self })
    }

    /// Moves each control point, given its number and position.
    pub fn moved(&self, mut to: impl FnMut(usize, DVec3) -> DVec3) -> Result<Self, SurfaceError> {
        self.clone().with_points(self.points.iter().enumerate().map(|(number, &point)| to(number, point)).collect())
    }

    /// Moves one control point, in place.
    pub fn move_point(&mut self, number: usize, offset: DVec3) -> Result<(), SurfaceError> {
        let point = self.points[number] + offset;
        if !point.is_finite() {
            return Err(SurfaceError::NotFinite { what: "control point", place: number + 1 });
        }
        self.points[number] = point;
        Ok(())
    }

    /// The axes in u and v.
    pub fn axes(&self) -> &[Axis; 2] {
        &self.axes
    }

    /// The axis in one direction.
    pub fn axis(&self, direction: Direction) -> &Axis {
        &self.axes[direction as usize]
    }

    /// The numbers of control points in u and v.
    pub fn size(&self) -> [usize; 2] {
        self.axes.each_ref().map(Axis::count)
    }

    /// The control points, running through u fastest.
    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    /// The weights, which are `None` unless the surface is rational.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The colours of the control points, if they have any.
    pub fn colours(&self) -> Option<&[Rgb]> {
        self.colours.as_deref()
    }

    /// The parameters that a control point belongs to.
    pub fn place(&self, number: usize) -> DVec2 {
        let [u, v] = &self.axes;
        DVec2::new(u.place(number % u.count()), v.place(number / u.count()))
    }

    #[inline]
    pub(crate) fn weight(&self, number: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[number])
    }

    /// A control point times its weight, and the weight.
    #[inline]
    pub fn homogeneous(&self, number: usize) -> DVec4 {
        self.points[number].extend(1.0) * self.weight(number)
    }

    /// The net on other axes, whose weighted points and colours are a linear function of these.
    pub(crate) fn mapped(
        &self,
        axes: [Axis; 2],
        linear: impl Fn(Vec<DVec4>) -> Vec<DVec4>,
    ) -> Result<Self, SurfaceError> {
        checked_count(axes.each_ref())?;
        let numbers = 0..self.points.len();
        let plain = |weighted: &DVec4| weighted.truncate() / if self.weights.is_some() { weighted.w } else { 1.0 };
        let weighted = linear(numbers.clone().map(|number| self.homogeneous(number)).collect());
        let mut net = Self::new(axes, weighted.iter().map(plain).collect())?;
        if self.weights.is_some() {
            net = net.with_weights(weighted.iter().map(|point| point.w).collect())?;
        }
        net.colours = self.colours.as_ref().map(|colours| {
            let weighted = numbers.map(|number| colours[number].as_dvec3().extend(1.0) * self.weight(number));
            linear(weighted.collect()).iter().map(|colour| plain(colour).as_vec3()).collect()
        });
        Ok(net)
    }
}

/// Replaces each line of a grid that runs in `direction` by a line of `length` values.
pub(crate) fn map_lines<T: Copy + Default>(
    grid: &[T],
    width: usize,
    direction: Direction,
    length: usize,
    mut map: impl FnMut(&[T], &mut [T]),
) -> Vec<T> {
    if direction == Direction::U {
        let mut mapped = vec![T::default(); grid.len() / width * length];
        grid.chunks(width).zip(mapped.chunks_mut(length)).for_each(|(old, new)| map(old, new));
        return mapped;
    }
    let (mut mapped, mut old, mut new) = (vec![T::default(); width * length], Vec::new(), vec![T::default(); length]);
    for column in 0..width {
        old.clear();
        old.extend(grid[column..].iter().step_by(width));
        map(&old, &mut new);
        mapped[column..].iter_mut().step_by(width).zip(&new).for_each(|(slot, value)| *slot = *value);
    }
    mapped
}
