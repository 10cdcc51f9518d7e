//! A drawing as one sheet of a frame.

use crate::{Drawing, Figure, Moment};
use kinora_base::{Content, Shared};

/// Its digest is of what is drawn, not of how that came about, so it changes only when the picture does.
#[derive(Clone, Debug, Default, Content)]
pub struct Cel {
    /// The drawing, without text that lies far above or below the picture.
    pub drawing: Shared<Drawing>,
    /// Whether it lies between the background and the 3D picture, rather than over both.
    pub is_under: bool,
    /// What the drawing was made from, if the evaluator made it.
    #[content(skip)]
    pub recipe: Option<Recipe>,
}

/// What a cel's drawing was made from, for editors.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The figure that was drawn.
    pub figure: Shared<Figure>,
    /// The moment at which it was drawn.
    pub moment: Moment,
    /// The evaluator's number for its place in the source.
    pub origin: u32,
}

impl Cel {
    /// All that the cels hold, in sight or not.
    pub fn as_one(cels: &[Self]) -> Drawing {
        let mut whole = Drawing::default();
        for cel in
            [true, false].into_iter().flat_map(|is_under| cels.iter().filter(move |cel| cel.is_under == is_under))
        {
            let redrawn = cel.recipe.as_ref().and_then(|recipe| recipe.figure.draw(&recipe.moment).ok());
            whole.add_in_front(redrawn.map_or_else(|| cel.drawing.parts.clone(), |drawing| drawing.parts));
        }
        Drawing::new(whole.parts)
    }

    /// The drawings that lie under the 3D picture, and those that lie over it.
    pub fn levels(cels: &[Self]) -> [Vec<&Drawing>; 2] {
        [true, false]
            .map(|is_under| cels.iter().filter(|cel| cel.is_under == is_under).map(|cel| &*cel.drawing).collect())
    }
}
