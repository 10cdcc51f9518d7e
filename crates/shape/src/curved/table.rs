//! The shapes that a few numbers and words describe, a row each. The scene language reads this table.

use super::lemon::lemon;
use super::torus::{Overlap, spindle_torus};
use super::{BuiltShape, ShapeError, ovus, superellipsoid, torus};
use kinora_base::DVec3;
use smallvec::SmallVec;

/// How a shape is written: `name { numbers words.. modifiers }`.
pub struct Signature {
    name: &'static str,
    /// How many components each of the leading floats and vectors has, 1 to 3.
    pub sizes: &'static [u8],
    /// The words that may follow alone.
    pub flags: &'static [&'static str],
    /// The words that may follow, each with a float.
    pub options: &'static [&'static str],
    /// The constructor.
    pub make: fn(&Arguments) -> Result<BuiltShape, ShapeError>,
}

/// What a scene has written for a signature.
#[derive(Default)]
pub struct Arguments {
    /// The components of all leading floats and vectors, one after another.
    pub components: SmallVec<[f64; 12]>,
    /// The flags and options in the order written. A flag has the value 1.
    pub words: SmallVec<[(&'static str, f64); 2]>,
}

static SIGNATURES: &[Signature] = &[
    Signature {
        name: "lemon",
        sizes: &[3, 1, 3, 1, 1],
        flags: &["open"],
        options: &[],
        make: |arguments| {
            let (ends, radii) =
                ([arguments.vector(0), arguments.vector(4)], [arguments.components[3], arguments.components[7]]);
            lemon(ends, radii, arguments.components[8], arguments.word("open").is_some())
        },
    },
    Signature {
        name: "ovus",
        sizes: &[1, 1],
        flags: &[],
        // `precision` steers POV-Ray's solver, and is ignored here.
        options: &["distance", "radius", "precision"],
        make: |arguments| {
            ovus(
                [arguments.components[0], arguments.components[1]],
                arguments.word("distance"),
                arguments.word("radius"),
            )
        },
    },
    Signature {
        name: "superellipsoid",
        sizes: &[2],
        flags: &[],
        options: &[],
        make: |arguments| superellipsoid(arguments.components[0], arguments.components[1]),
    },
    Signature {
        name: "torus",
        sizes: &[1, 1],
        flags: &["difference", "intersection", "merge", "union"],
        options: &[],
        make: |arguments| {
            let overlap = match arguments.words.last() {
                Some(("difference", _)) => Overlap::Difference,
                Some(("intersection", _)) => Overlap::Intersection,
                Some(("merge", _)) => Overlap::Merge,
                Some(_) => Overlap::Union,
                None => return torus(arguments.components[0], arguments.components[1]),
            };
            spindle_torus(arguments.components[0], arguments.components[1], overlap)
        },
    },
];

impl Signature {
    /// Returns the signature of the shape that has this keyword, if the table has it.
    pub fn named(word: &str) -> Option<&'static Self> {
        SIGNATURES.iter().find(|signature| signature.name == word)
    }
}

impl Arguments {
    /// Returns the vector whose x is the component at `first`.
    fn vector(&self, first: usize) -> DVec3 {
        DVec3::from_slice(&self.components[first..])
    }

    fn word(&self, wanted: &str) -> Option<f64> {
        self.words.iter().rfind(|(word, _)| *word == wanted).map(|&(_, value)| value)
    }
}
