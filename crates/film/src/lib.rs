//! A job over time: frames, resume, estimates, encoders and export.
