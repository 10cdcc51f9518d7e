//! An animation studio for POV-Ray scenes.
