//! Limits on blocks that hold others by name, which a loop can deepen or double without any nesting in the text.

use crate::diagnostic::Result;
use crate::source::Span;
use crate::vm::Vm;
use kinora_field::{Normal, NormalMap, Pattern, PatternKind, Pigment, PigmentMap};
use kinora_scene::{Body, Object, Texture};
use smallvec::{SmallVec, smallvec};

/// The most parts that one block may hold, counting each use of a shared part.
const MAX_PARTS: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) enum Part<'a> {
    Pigment(&'a Pigment),
    Normal(&'a Normal),
    Texture(&'a Texture),
    /// An object counts only its clips, its bounds and what it holds as a light. The children of CSG are counted
    /// elsewhere.
    Object(&'a Object),
}

impl<'a> Part<'a> {
    fn each_child(self, mut visit: impl FnMut(Self)) {
        let pattern: &Pattern = match self {
            Self::Pigment(pigment) => {
                if let Some(PigmentMap::Pigments(map)) = &pigment.map {
                    map.entries.iter().for_each(|(_, entry)| visit(Self::Pigment(entry)));
                }
                &pigment.pattern
            }
            Self::Normal(normal) => {
                if let Some(NormalMap::Normals(map)) = &normal.map {
                    map.entries.iter().for_each(|(_, entry)| visit(Self::Normal(entry)));
                }
                &normal.pattern
            }
            Self::Texture(Texture::Patterned { pattern, map }) => {
                map.entries.iter().for_each(|(_, entry)| visit(Self::Texture(entry)));
                pattern
            }
            Self::Texture(Texture::Layers(_)) => return,
            Self::Object(object) => {
                if let Body::Light(light) = &object.body {
                    light.looks_like.iter().chain(&light.projected_through).map(Self::Object).for_each(&mut visit);
                }
                let extras = object.extras();
                return extras.clipped_by.iter().chain(&extras.bounded_by).map(Self::Object).for_each(visit);
            }
        };
        if let PatternKind::Pigment(pigment) = &pattern.kind {
            visit(Self::Pigment(pigment));
        }
    }

    pub(super) fn check(self, vm: &Vm, span: Span) -> Result<()> {
        let mut waiting: SmallVec<[_; 8]> = smallvec![(self, 0)];
        for _ in 0..MAX_PARTS {
            let Some((part, depth)) = waiting.pop() else { return Ok(()) };
            if depth > vm.job.limits().nesting {
                return Err(vm.past_limit(span, "the depth of the blocks within this one", "nesting"));
            }
            part.each_child(|child| waiting.push((child, depth + 1)));
        }
        Err(vm.error(span, format_args!("this block holds more than {MAX_PARTS} others, counting every use")))
    }
}
