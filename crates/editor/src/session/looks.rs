//! Giving objects materials, and the scene its lighting and backdrop.

use super::Session;
use crate::rounding::{round_number, rounded};
use crate::studio::{self, Framing, Material, Set, SetKind};
use crate::viewpoint::Viewpoint;
use kinora_base::math;
use kinora_syntax::{Edit, SyntaxTree};
use rustc_hash::FxHashSet;

impl Session {
    /// Lists the textures and materials that the scene's own files declare, but for those after the active block.
    pub fn own_materials(&mut self) -> Vec<Material> {
        let read = self.snapshot().into_iter().flat_map(|snapshot| snapshot.files_read());
        let is_own = |path: &&std::path::PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            name.ends_with(".inc") && !kinora_lang::is_standard_include(&name)
        };
        for path in Vec::from_iter(read.filter(is_own).cloned()) {
            drop(self.document.include(&path));
        }
        let (place, mut names, mut found) = (self.selected_block(), FxHashSet::default(), Vec::new());
        for (file, source) in self.document.sources().enumerate().filter(|(_, source)| !source.is_library) {
            let start = place.filter(|place| place.file == file).map(|place| source.tree.blocks()[place.block].keyword);
            let earlier =
                studio::declared_materials(&source.tree).filter(|(_, end)| start.is_none_or(|start| *end <= start));
            found.extend(earlier.map(|(material, _)| material).filter(|material| names.insert(material.name.clone())));
        }
        found
    }

    /// Gives a material to the selected objects. One of the studio's brings its include file.
    pub fn choose_material(&mut self, material: &Material, is_from_studio: bool) {
        const LABEL: &str = "Choose material";
        let (places, mut is_changed) =
            (Vec::from_iter(self.selected_blocks().into_iter().map(|(_, place)| place)), false);
        for places in places.chunk_by(|a, b| a.file == b.file) {
            is_changed |= self.edit(LABEL, places[0].file, |tree| {
                let edits =
                    places.iter().filter_map(|place| tree.set_material(place.block, material.keyword, &material.name));
                Some(edits.flatten().collect())
            });
        }
        if is_changed && is_from_studio {
            self.edit(LABEL, 0, |tree| Some(Vec::from_iter(tree.include_once(studio::FILE))));
        }
    }

    /// Finds the scene's call of a lighting rig or backdrop, as its token and its macro.
    pub fn set_in_use(&self, kind: SetKind) -> Option<(usize, &'static Set)> {
        let tree = self.document.tree(0);
        let calls = |set: &'static Set| tree.names().uses(&set.name).iter().map(move |&token| (token, set));
        studio::sets()
            .iter()
            .filter(|set| set.kind == kind)
            .flat_map(calls)
            .find(|(token, _)| tree.is_outermost(*token))
    }

    /// Puts a lighting rig or backdrop in place of the last one. With `clears`, the scene's own lights, or its floor and
    /// sky, go too.
    pub fn choose_set(&mut self, set: &Set, clears: bool) {
        let Some(snapshot) = self.snapshot() else { return };
        let (viewpoint, target) = (Viewpoint::of(&snapshot.scene.camera), snapshot.middle());
        let radius = round_number(viewpoint.height_at(target).abs().max(1e-3) / 2.0);
        let turn = (math::atan2(viewpoint.direction.x, viewpoint.direction.z).to_degrees() / 5.0).round() * 5.0;
        let call = set.call(Framing { target: rounded(target, 100.0 * radius), radius, turn });
        let (label, old) = (["Choose lighting", "Choose backdrop"][set.kind as usize], self.set_in_use(set.kind));
        self.edit(label, 0, |tree| {
            Some(vec![match old {
                Some((token, _)) => Edit::replace(tree.bytes_of(token..tree.after_brackets(token + 1)?), call),
                None => tree.insert_before_shots(&call),
            }])
        });
        while clears
            && let Some(tokens) = replaced_by(self.document.tree(0), set.kind)
            && self.edit(label, 0, |tree| Some(vec![tree.cut(tokens)]))
        {}
        self.edit(label, 0, |tree| Some(Vec::from_iter(tree.include_once(studio::FILE))));
    }
}

/// Finds the tokens of a block that would be there twice with a set.
fn replaced_by(tree: &SyntaxTree, kind: SetKind) -> Option<std::ops::Range<usize>> {
    let is_floor = |block: usize| {
        let numbers = |item: &kinora_syntax::Item| tree.expr(item.tokens.clone()).numbers;
        let arguments = Vec::from_iter(tree.items(block).iter().take(2).filter_map(numbers).flatten());
        arguments == [0.0, 1.0, 0.0, 0.0] && tree.transforms(block).next().is_none()
    };
    let is_doubled = |block: usize| match (kind, tree.keyword(block)) {
        (SetKind::Lighting, "light_source") | (SetKind::Backdrop, "background" | "sky_sphere") => true,
        (SetKind::Backdrop, "plane") => is_floor(block),
        _ => false,
    };
    let is_free = |keyword| tree.is_outermost(keyword) && tree.declared_name(keyword).is_none();
    let mut blocks = tree.blocks().iter().enumerate().filter(|(_, block)| block.close.is_some());
    blocks
        .find(|(index, block)| is_doubled(*index) && is_free(block.keyword))
        .map(|(_, block)| block.keyword..block.end)
}
