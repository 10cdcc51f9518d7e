//! Making a camera follow an object, in plain POV-Ray.
//!
//! The object gets a name, its centre is declared from its bounds, and the camera comes after that in the text.

use super::Edit;
use crate::directive::Directive;
use crate::keyword::Keyword;
use crate::tree::{SyntaxTree, TokenKind};
use crate::views::TransformKind;
use std::ops::Range;

/// What follows an object's name in the name of its centre.
pub const CENTRE_SUFFIX: &str = "_Centre";

/// How a camera comes to stand after the centre that it follows.
#[derive(Debug)]
pub struct Reordering {
    /// The edits, which may be none.
    pub edits: Vec<Edit>,
    /// How many `camera` blocks come before the one that is to follow, once the edits are made.
    pub earlier_cameras: usize,
}

fn centre_declaration(name: &str) -> String {
    format!("#declare {name}{CENTRE_SUFFIX} = (min_extent({name}) + max_extent({name}))/2;")
}

impl SyntaxTree {
    /// Declares an outermost object and its centre, unless that has been done. Returns the centre's name.
    pub fn name_centre(&self, block: usize, label: &str) -> Option<(String, Vec<Edit>)> {
        let (keyword, close) = (self.blocks()[block].keyword, self.blocks()[block].close?);
        if self.blocks()[block].parent.is_some() || !self.is_played_once(keyword) {
            return None;
        }
        let indentation = self.margin(keyword);
        if let Some(name) = self.declared_name(keyword) {
            let (centre, end) = (format!("{name}{CENTRE_SUFFIX}"), self.directive_end(keyword - 3));
            let indentation = self.margin(keyword - 3);
            let line = (!self.defines(&centre)).then(|| indentation + &centre_declaration(name));
            return Some((centre, Vec::from_iter(line.map(|line| self.insert_line_after(end - 1, &line)))));
        }
        let name = self.free_name(label);
        let lines = format!("{indentation}{}\n{indentation}{name}", centre_declaration(&name));
        let start = Edit::insert(self.bytes(keyword).start, format!("#declare {name} = "));
        Some((format!("{name}{CENTRE_SUFFIX}"), vec![start, self.insert_line_after(close, &lines)]))
    }

    /// Returns a token's indentation if it starts its line, and otherwise one space.
    fn margin(&self, token: usize) -> String {
        self.separator(token).trim_start_matches(['\r', '\n']).to_owned()
    }

    /// Returns the tokens that [`Self::name_centre`] makes of an object: its declaration, its centre's, and its name.
    pub(super) fn followed_tokens(&self, block: usize) -> Option<Range<usize>> {
        let (keyword, end) = (self.blocks()[block].keyword, self.blocks()[block].end);
        let (name, last) = (self.declared_name(keyword)?, self.declaration_at(end)?.tokens.end);
        (self.word(end + 1).strip_suffix(CENTRE_SUFFIX) == Some(name) && self.word(last) == name)
            .then(|| keyword - 3..last + 1)
    }

    /// Takes back [`Self::name_centre`], if nothing else needs the object's name. What followed it gets a fixed point.
    pub fn unname_centre(&self, block: usize, point: &str) -> Option<Vec<Edit>> {
        let (tokens, keyword, end) =
            (self.followed_tokens(block)?, self.blocks()[block].keyword, self.blocks()[block].end);
        self.names().uses(self.word(keyword - 2)).iter().all(|at| tokens.contains(at)).then_some(())?;
        let uses = self.names().uses(self.word(end + 1)).iter().map(|&at| Edit::replace(self.bytes(at), point));
        let declaration = Edit::replace(self.bytes(tokens.start).start..self.bytes(keyword).start, "");
        Some(uses.chain([declaration, self.remove(end..tokens.end)]).collect())
    }

    /// Makes a name of a label, which the file does not use.
    pub(super) fn free_name(&self, label: &str) -> String {
        let words = label.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let words = Vec::from_iter(words.map(|word| word[..1].to_uppercase() + &word[1..])).join("_");
        let stem = if words.starts_with(char::is_alphabetic) { words } else { format!("Subject{words}") };
        let is_used = |name: &str| !self.names().definitions(name).is_empty() || !self.names().uses(name).is_empty();
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let is_free = |name: &String| !is_used(name) && !is_used(&format!("{name}{CENTRE_SUFFIX}"));
        std::iter::once(stem.clone()).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Whether a token lies in no loop, macro or conditional, though perhaps in a shot.
    fn is_played_once(&self, token: usize) -> bool {
        self.constructs_around(token).all(|start| self.directive(start) == Some(Directive::Shot))
    }

    /// Whether some tokens would mean the same on the other side of those `crossed`.
    fn can_cross(&self, moved: Range<usize>, crossed: Range<usize>) -> bool {
        let is_redefined = |at| self.names().definitions(self.word(at)).iter().any(|it| crossed.contains(&it.token));
        !moved.into_iter().any(|at| self.kind(at) == TokenKind::Name && is_redefined(at))
    }

    /// Lists the `camera` blocks that stand in no other block.
    pub fn cameras(&self) -> impl Iterator<Item = usize> {
        let is_camera = |&block: &usize| self.kind(self.blocks()[block].keyword) == TokenKind::Keyword(Keyword::Camera);
        (0..self.blocks().len()).filter(move |block| self.blocks()[*block].parent.is_none() && is_camera(block))
    }

    /// Brings a camera after the declaration of a centre. A shot's object gives that shot a camera of its own.
    pub fn order_for_following(&self, camera: usize, object: usize, centre: &str) -> Option<Reordering> {
        let own = self.blocks()[camera].keyword..self.blocks()[camera].close? + 1;
        let declaration = self.names().definitions(centre).first()?.token - 1;
        let mut subject = self.blocks()[object].keyword.checked_sub(3)?..self.directive_end(declaration);
        // The name that puts the object into the scene goes along.
        subject.end += usize::from(self.word(subject.end) == self.word(subject.start + 1));
        let cameras_before = |token| self.cameras().take_while(|&other| self.blocks()[other].keyword < token).count();
        let [camera_scope, subject_scope] =
            [own.start, subject.start].map(|at| Vec::from_iter(self.constructs_around(at)));
        let in_place = |edits| Reordering { edits, earlier_cameras: cameras_before(own.start) };
        let is_declared = self.declared_name(own.start).is_some();
        if subject.end <= own.start {
            return camera_scope.starts_with(&subject_scope).then(|| in_place(Vec::new()));
        }
        let (between, earlier_cameras) = (own.end..subject.end, cameras_before(subject.end));
        let below_subject = |text: &str| {
            let indentation = self.margin(subject.start);
            let deeper = if camera_scope == subject_scope { "\n".into() } else { format!("\n{indentation}") };
            let text = text.replace("\r\n", "\n").replace(['\r', '\n'], &deeper);
            self.insert_line_after(subject.end - 1, &format!("\n{indentation}{text}"))
        };
        let is_movable = !is_declared && self.can_cross(own.clone(), between);
        if camera_scope == subject_scope && is_movable && earlier_cameras == cameras_before(own.end) {
            let edits = vec![self.cut(own.clone()), below_subject(self.text_of(own.clone()))];
            return Some(Reordering { edits, earlier_cameras: earlier_cameras - 1 });
        }
        if camera_scope.starts_with(&subject_scope) {
            let first = camera_scope.get(subject_scope.len()).copied();
            let first = first.unwrap_or(own.start - if is_declared { 3 } else { 0 });
            let is_setting = |at| matches!(self.directive(at), Some(Directive::Include | Directive::Default));
            if !self.can_cross(subject.clone(), first..subject.start) || (first..subject.start).any(is_setting) {
                return None;
            }
            let text = [self.text_of(subject.clone()), self.line_end(), &self.separator(first)].concat();
            return Some(in_place(vec![Edit::insert(self.bytes(first).start, text), self.cut(subject)]));
        }
        if !camera_scope.is_empty() || is_declared {
            return None;
        }
        // A shot has a clock of its own, so a camera that may move is worked out where it stands.
        let may_move = |at| self.kind(at) == TokenKind::Name && !self.word(at).starts_with("image_");
        if !own.clone().any(|at| may_move(at) || self.word(at) == "clock") {
            return Some(Reordering { edits: vec![below_subject(self.text_of(own.clone()))], earlier_cameras });
        }
        let name = self.free_name("Main camera");
        let copy = format!("camera {{ {name} }}");
        let declared = Edit::insert(self.bytes(own.start).start, format!("#declare {name} = "));
        let edits = vec![declared, self.insert_line_after(own.end - 1, &copy), below_subject(&copy)];
        Some(Reordering { edits, earlier_cameras: earlier_cameras + 1 })
    }

    /// Works a camera's transforms into its points, since they would act after it has been aimed and turn it away again.
    pub fn fold_camera_transforms(&self, camera: usize) -> Option<Vec<Edit>> {
        let (items, transforms) = (self.items(camera), Vec::from_iter(self.transforms(camera)));
        if items.iter().any(|item| matches!(item.name(), "matrix" | "transform")) {
            return None;
        } else if transforms.is_empty() {
            return Some(Vec::new());
        }
        let value = |name| Some(items.iter().rfind(|item| item.name() == name)?.values.first()?.tokens.clone());
        let mut edits = Vec::from_iter(transforms.iter().map(|transform| self.remove(transform.tokens.clone())));
        for tokens in [value("location")?].into_iter().chain(value("look_at")).chain(value("focal_point")) {
            let folded = transforms.iter().fold(self.text_of(tokens.clone()).to_owned(), |point, transform| {
                let by = &self.text()[transform.value.bytes.clone()];
                match transform.kind {
                    TransformKind::Translate => format!("{point} + {by}"),
                    TransformKind::Rotate => format!("vrotate({point}, {by})"),
                    TransformKind::Scale => format!("({point})*({by})"),
                }
            });
            edits.push(Edit::replace(self.bytes_of(tokens), folded));
        }
        Some(edits)
    }
}
