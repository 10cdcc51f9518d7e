//! Typed views of the tree. Each is read from the tokens on demand, and is absent where the text does not have its form.

mod block;
mod cursor;
mod declaration;
mod effect;
mod expected;
mod expr;
mod field;
mod highlight;
mod item;
mod names;
mod outline;
mod properties;
mod rig;
mod shot;
mod subject;
mod track;
mod transform;

pub(crate) use block::MAX_NAME_COMMENT;
pub use cursor::Call;
pub use declaration::{Declaration, Macro};
pub use effect::EffectCall;
pub use expected::Expected;
pub use expr::Expr;
pub(crate) use expr::to_vector;
pub use field::{Field, TRANSPARENCY};
pub use highlight::Highlight;
pub use item::{Item, ItemValue};
pub use names::{Definition, DefinitionKind, Names};
pub use outline::{Outline, OutlinePoint};
pub use properties::{Properties, Property, PropertyPath};
pub(crate) use properties::{initial_text, place_among};
pub use rig::Reach;
pub use shot::WrittenShot;
pub use subject::TrackSubject;
pub use track::{Keyframe, Track};
pub use transform::{Transform, TransformKind};
