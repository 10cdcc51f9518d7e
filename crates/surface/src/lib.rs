//! B-spline nets: evaluation, refinement, blending and Fourier filters.

mod axis;
mod blend;
mod error;
mod evaluate;
mod fit;
mod fourier;
mod net;
mod oslo;
mod survey;

pub use axis::{Axis, Direction, MAX_ORDER};
pub use error::SurfaceError;
pub use evaluate::{Grid, Tangents};
pub use fourier::low_pass;
pub use net::{MAX_POINTS, Net};
pub use survey::{Enclosure, Stretch};
