//! Easing curves and key tracks.
