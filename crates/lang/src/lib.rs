//! POV-Ray's scene language: text in, scenes out.
