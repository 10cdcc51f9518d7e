//! What `studio.inc` offers: materials, lighting rigs and backdrops.

use kinora_base::DVec3;
use kinora_syntax::{Directive, SyntaxTree, format_numbers};
use std::sync::LazyLock;

/// The name of the built-in include file.
pub const FILE: &str = "studio.inc";
const PREFIX: &str = "Studio_";

/// A declared texture or material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Material {
    /// `texture` or `material`.
    pub keyword: &'static str,
    /// The name that it is declared with.
    pub name: String,
}

/// What a macro puts into a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetKind {
    /// Lights.
    Lighting,
    /// A floor and a sky.
    Backdrop,
}

/// A macro that lights a scene or gives it surroundings.
pub struct Set {
    /// What it puts into the scene.
    pub kind: SetKind,
    /// The macro's name.
    pub name: String,
    /// The names of its parameters.
    pub parameters: Vec<String>,
}

/// What a set is fitted to.
#[derive(Clone, Copy)]
pub struct Framing {
    /// The middle of the subject.
    pub target: DVec3,
    /// About how far the subject reaches from there.
    pub radius: f64,
    /// How many degrees about y the camera stands from -z.
    pub turn: f64,
}

static TREE: LazyLock<SyntaxTree> =
    LazyLock::new(|| SyntaxTree::new(kinora_lang::embedded_include(FILE).unwrap_or_default().into()));

/// Lists the textures and materials that a file declares for all frames, each with the token that ends it.
pub fn declared_materials(tree: &SyntaxTree) -> impl Iterator<Item = (Material, usize)> {
    tree.blocks().iter().filter(|block| block.parent.is_none()).filter_map(|block| {
        let keyword = ["texture", "material"].into_iter().find(|&word| word == tree.word(block.keyword))?;
        let name = tree.declared_name(block.keyword)?;
        let is_global = tree.directive(block.keyword - 3) == Some(Directive::Declare);
        is_global.then(|| (Material { keyword, name: name.into() }, block.end))
    })
}

/// Lists the studio's materials.
pub fn materials() -> impl Iterator<Item = Material> {
    declared_materials(&TREE).map(|(material, _)| material)
}

/// Lists the studio's lighting rigs and backdrops. Their parameters tell them from the macros that they are made of.
pub fn sets() -> &'static [Set] {
    static SETS: LazyLock<Vec<Set>> = LazyLock::new(|| {
        let macros = TREE.directives().filter_map(|(at, _)| TREE.macro_at(at));
        let set = |found: kinora_syntax::Macro| {
            let parameters = Vec::from_iter(found.parameters.iter().map(|&at| TREE.word(at)));
            let kind = match parameters[..] {
                ["Power", "Turn"] | ["Power", "Target", "Radius"] => SetKind::Lighting,
                ["Radius"] | ["Colour", "Radius"] => SetKind::Backdrop,
                _ => return None,
            };
            Some(Set {
                kind,
                name: TREE.word(found.name).into(),
                parameters: parameters.into_iter().map(String::from).collect(),
            })
        };
        macros.filter_map(set).collect()
    });
    &SETS
}

/// Returns a declared name as it is shown.
pub fn shown_name(name: &str) -> String {
    name.strip_prefix(PREFIX).map_or(name.into(), |rest| rest.replace('_', " "))
}

impl Set {
    /// Writes a call of the macro.
    pub fn call(&self, Framing { target, radius, turn }: Framing) -> String {
        let argument = |parameter: &String| match (&**parameter, self.kind) {
            ("Turn", _) => format_numbers(&[turn]),
            ("Target", _) => format_numbers(&target.to_array()),
            ("Radius", SetKind::Lighting) => format_numbers(&[radius]),
            ("Radius", SetKind::Backdrop) => format_numbers(&[4.0 * radius]),
            ("Colour", _) => "rgb <0.6, 0.62, 0.66>".into(),
            _ => "1".to_owned(),
        };
        format!("{}({})", self.name, Vec::from_iter(self.parameters.iter().map(argument)).join(", "))
    }
}
