//! Why a description makes no shape.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    /// A whole sentence on what is wrong with the numbers or the font of a curved shape.
    #[error("{0}")]
    Invalid(String),
    #[error("the normal of this {0} has no length")]
    NoNormal(&'static str),
    #[error("the two ends of this {0} are the same point")]
    NoLength(&'static str),
    #[error("this mesh has no triangles")]
    EmptyMesh,
    #[error("{list} entry {face} names {item} {index}, but the mesh has only {count} (they are counted from 0)")]
    MeshIndex { list: &'static str, face: usize, item: &'static str, index: u32, count: usize },
    #[error("this mesh has {faces} faces but {count} {list}")]
    MeshCount { list: &'static str, faces: usize, count: usize },
    #[error("this mesh needs {list}, because it has {count} {items} for {vertices} vertices")]
    MeshNeeds { list: &'static str, items: &'static str, count: usize, vertices: usize },
    #[error("a height field needs an image of at least 2 by 2 pixels, but this one is {0} by {1}")]
    SmallHeightField(usize, usize),
}
