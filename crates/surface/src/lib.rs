//! B-spline nets: evaluation, refinement, blending and Fourier filters.

#![deny(missing_docs)]

mod axis;
mod blend;
mod error;
mod evaluate;
mod fit;
mod fourier;
mod net;
mod oslo;
mod sampling;

pub use axis::{Axis, Direction, MAX_ORDER};
pub use error::SurfaceError;
pub use evaluate::{Grid, Tangents};
pub use fourier::low_pass;
pub use net::{MAX_POINTS, Net};
pub use sampling::{Enclosure, SpanCurve};
