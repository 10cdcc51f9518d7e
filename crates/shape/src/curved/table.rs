//! The shapes that a few numbers and words describe, a row each. The scene language reads this table.

use super::lemon::lemon;
use super::spindle::{Overlap, spindle_torus};
use super::{BuiltShape, ShapeError, ovus, superellipsoid, torus};
use kinora_base::DVec3;
use smallvec::SmallVec;

/// How a shape is written: `name { numbers words.. modifiers }`.
pub struct Signature {
    name: &'static str,
    /// How many components each of the leading floats and vectors has, 1 to 3.
    pub numbers: &'static [u8],
    /// Words that may follow, alone.
    pub flags: &'static [&'static str],
    /// Words that may follow, each with a float.
    pub options: &'static [&'static str],
    pub make: fn(&Arguments) -> Result<BuiltShape, ShapeError>,
}

/// What a scene has written for a recipe.
#[derive(Default)]
pub struct Arguments {
    /// The components of all leading numbers.
    pub numbers: SmallVec<[f64; 12]>,
    /// In the order written. A flag has the value 1.
    pub words: SmallVec<[(&'static str, f64); 2]>,
}

static RECIPES: &[Signature] = &[
    Signature {
        name: "lemon",
        numbers: &[3, 1, 3, 1, 1],
        flags: &["open"],
        options: &[],
        make: |given| {
            let (ends, radii) = ([given.vector(0), given.vector(4)], [given.numbers[3], given.numbers[7]]);
            lemon(ends, radii, given.numbers[8], given.word("open").is_some())
        },
    },
    Signature {
        name: "ovus",
        numbers: &[1, 1],
        flags: &[],
        // `precision` steers POV-Ray's solver.
        options: &["distance", "radius", "precision"],
        make: |given| ovus([given.numbers[0], given.numbers[1]], given.word("distance"), given.word("radius")),
    },
    Signature {
        name: "superellipsoid",
        numbers: &[2],
        flags: &[],
        options: &[],
        make: |given| superellipsoid(given.numbers[0], given.numbers[1]),
    },
    Signature {
        name: "torus",
        numbers: &[1, 1],
        flags: &["difference", "intersection", "merge", "union"],
        options: &[],
        make: |given| {
            let overlap = match given.words.last() {
                Some(("difference", _)) => Overlap::Difference,
                Some(("intersection", _)) => Overlap::Intersection,
                Some(("merge", _)) => Overlap::Merge,
                Some(_) => Overlap::Union,
                None => return torus(given.numbers[0], given.numbers[1]),
            };
            spindle_torus(given.numbers[0], given.numbers[1], overlap)
        },
    },
];

impl Signature {
    pub fn named(word: &str) -> Option<&'static Self> {
        RECIPES.iter().find(|recipe| recipe.name == word)
    }
}

impl Arguments {
    fn vector(&self, first: usize) -> DVec3 {
        DVec3::from_slice(&self.numbers[first..])
    }

    fn word(&self, wanted: &str) -> Option<f64> {
        self.words.iter().rfind(|(word, _)| *word == wanted).map(|&(_, value)| value)
    }
}
