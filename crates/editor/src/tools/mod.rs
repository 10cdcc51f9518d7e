//! Tools that edit a kind of block with handles over the picture. Each is a file here and an entry in [`all`].

mod bones;
mod drawings;

mod surface;
mod tool;
mod walks;

pub use drawings::placing::frame_id as cel_frame_id;
pub use drawings::plane::to_screen;
pub use tool::Tool;

/// Makes one of each tool.
pub fn all() -> Vec<Box<dyn Tool>> {
    vec![
        Box::<walks::WalkTool>::default(),
        Box::<surface::SurfaceTool>::default(),
        Box::new(bones::RigTool),
        Box::<drawings::DrawingTool>::default(),
    ]
}
