//! The results of constructs that POV-Ray lacks, as text that it reads.

use crate::numeric::Numeric;
use kinora_base::DAffine3;
use kinora_scene::Object;

/// What stands for one evaluation of a construct in an exported scene.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Baked {
    /// A float or a vector.
    Number(String),
    /// A `transform` block.
    Transform(String),
    /// An object block. The construct's own modifiers and closing brace stay in the source.
    Object(String),
    /// A value that only other constructs use, such as a rig.
    Placeholder,
    /// A statement that is left out.
    Nothing,
}

impl Baked {
    pub(crate) fn number(number: &Numeric) -> Self {
        Self::Number(if number.size == 1 { number.parts[0].to_string() } else { vector(&number.parts[..number.size]) })
    }

    pub(crate) fn transform(matrix: &DAffine3) -> Self {
        Self::Transform(format!("transform {{ matrix {} }}", vector(&matrix.to_cols_array())))
    }

    pub(crate) fn object(_object: &Object) -> Result<Self, &'static str> {
        Err("it is no mesh")
    }
}

fn vector<T: ToString>(parts: &[T]) -> String {
    format!("<{}>", parts.iter().map(T::to_string).collect::<Vec<_>>().join(","))
}
