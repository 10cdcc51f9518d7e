//! The editor, through its window.

mod additions;
mod assistance;
mod clocks;
mod delivery;
mod drawings;
mod examples;
mod following;
mod includes;
mod inspector;
mod keys;
mod looks;
mod mistakes;
mod pointer;
mod safety;
mod selection;
mod shared;
mod shots;
mod sound;
mod story;
mod surfaces;
mod viewport;
mod window;

const SCENE: &str = "\
// My first scene
#version 3.7;
camera { location <0, 0, -8> look_at 0 }
light_source { <3, 2, -1> rgb 1 } // the key light
sphere {
\t0, 1   /* keep me */
\tpigment { rgb <1, 0, 0> } finish { ambient 1 }
}
";
