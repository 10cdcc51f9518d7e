//! Shapes that are given by functions, so that their surfaces have to be searched for.

mod bisection;
mod container;
mod isosurface;
mod julia;
mod julia_formula;
mod parametric;
mod survey;
#[cfg(test)]
mod tests;
mod trial;

pub use container::Container;
pub use isosurface::Isosurface;
pub use julia::JuliaFractal;
pub use julia_formula::JuliaFormula;
pub use parametric::Parametric;
