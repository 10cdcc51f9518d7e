//! Rays against B-spline surfaces.
