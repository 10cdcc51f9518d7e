//! Tools that edit a kind of block with handles over the picture. Each is a file here and an entry in [`all`].

mod bones;
mod drawings;
mod effects;
mod surface;
mod tool;

pub use tool::Tool;

/// Makes one of each tool.
pub fn all() -> Vec<Box<dyn Tool>> {
    vec![
        Box::<surface::SurfaceTool>::default(),
        Box::new(bones::RigTool),
        Box::<drawings::DrawingTool>::default(),
        Box::new(effects::EffectTool),
    ]
}
