//! Shapes that are given by functions, so that their surfaces have to be searched for.

mod analysis;
mod bisection;
mod holes;
mod isosurface;
mod julia;
mod julia_formula;
mod parametric;
#[cfg(test)]
mod tests;

pub use isosurface::Isosurface;
pub use julia::JuliaFractal;
pub use julia_formula::JuliaFormula;
pub use kinora_kernel::shape::container::Container;
pub use parametric::Parametric;
