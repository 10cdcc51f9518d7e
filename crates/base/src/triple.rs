//! A vector of three values of any type, so that one formula serves single numbers and SIMD lanes alike.

use crate::{DAffine3, DMat3, DVec3, Rgb};
use std::ops::{Add, Mul, Neg, Sub};

/// Three components of any type: numbers, SIMD vectors or whole columns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Triple<T> {
    /// The first component, or red.
    pub x: T,
    /// The second component, or green.
    pub y: T,
    /// The third component, or blue.
    pub z: T,
}

impl<T> Triple<T> {
    /// Takes the components in order.
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }

    /// Returns three copies of the value.
    #[inline(always)]
    pub fn splat(value: T) -> Self
    where
        T: Clone,
    {
        Self::new(value.clone(), value.clone(), value)
    }

    /// Applies the function to each component.
    #[inline(always)]
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Triple<U> {
        Triple::new(change(self.x), change(self.y), change(self.z))
    }

    /// Combines each component with its counterpart in `other`.
    #[inline(always)]
    pub fn zip<U, V>(self, other: Triple<U>, mut join: impl FnMut(T, U) -> V) -> Triple<V> {
        Triple::new(join(self.x, other.x), join(self.y, other.y), join(self.z, other.z))
    }

    /// Borrows each component.
    #[inline(always)]
    pub fn as_ref(&self) -> Triple<&T> {
        Triple::new(&self.x, &self.y, &self.z)
    }

    /// Borrows each component for writing.
    #[inline(always)]
    pub fn as_mut(&mut self) -> Triple<&mut T> {
        Triple::new(&mut self.x, &mut self.y, &mut self.z)
    }

    /// Returns the components in order.
    #[inline(always)]
    pub fn into_array(self) -> [T; 3] {
        [self.x, self.y, self.z]
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Triple<T> {
    /// Returns the dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// Returns the cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }
}

impl<T: Copy + Add<Output = T> + Add<f64, Output = T> + Mul<f64, Output = T>> Triple<T> {
    /// Returns the product of the matrix and this column vector.
    #[inline(always)]
    pub fn times_matrix(self, m: &DMat3) -> Self {
        Self::new(
            self.x * m.x_axis.x + self.y * m.y_axis.x + self.z * m.z_axis.x,
            self.x * m.x_axis.y + self.y * m.y_axis.y + self.z * m.z_axis.y,
            self.x * m.x_axis.z + self.y * m.y_axis.z + self.z * m.z_axis.z,
        )
    }

    /// Transforms the vector as a point.
    #[inline(always)]
    pub fn times_affine(self, m: &DAffine3) -> Self {
        let turned = self.times_matrix(&m.matrix3);
        Self::new(turned.x + m.translation.x, turned.y + m.translation.y, turned.z + m.translation.z)
    }
}

macro_rules! per_component {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: $operator<Output = T>> $operator for Triple<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )*};
}

per_component!(Add add, Sub sub, Mul mul);

/// Scales a vector.
impl<T: Copy + Mul<Output = T>> Mul<T> for Triple<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

/// Lets one plain vector or colour stand on the right of an operator, for all lanes.
macro_rules! with_plain {
    ($vector:ty, $float:ty: $($operator:ident $method:ident),*) => {$(
        impl<T: $operator<$float, Output = T>> $operator<$vector> for Triple<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $vector) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )*};
}

with_plain!(DVec3, f64: Add add, Sub sub);
with_plain!(Rgb, f32: Add add, Sub sub);

impl<T: Neg<Output = T>> Neg for Triple<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
