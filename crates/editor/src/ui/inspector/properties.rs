//! The rows and sections of a block's properties, as the table of words describes them.

use super::fields::{self, Control, HEIGHT};
use crate::document::{BlockId, Source};
use crate::session::{Change, Entry, Evaluated, Session, kind_of, transform_rows};
use crate::widgets::numbers::UNBOUNDED;
use crate::widgets::theme;
use eframe::egui::{Button, CollapsingHeader, Id, Popup, Response, RichText, ScrollArea, Ui};
use kinora_base::Gamma;
use kinora_syntax::schema::{BlockSpec, Place, Value};
use kinora_syntax::{Field, Playhead, Properties, Property, PropertyPath, TransformKind};
use std::path::Path;

/// What gives an object its look.
const SURFACE: [&str; 6] = ["material", "texture", "pigment", "normal", "finish", "interior"];

/// Shows one block, and makes the changes that the user asks for.
pub struct Panel<'a> {
    pub session: &'a mut Session,
    pub id: BlockId,
    /// The playhead, on the block's clock.
    pub playhead: Playhead,
    /// The text that the properties were read from.
    pub source: &'a Source,
    pub evaluated: &'a Evaluated,
}

/// Turns a word of the language into a label.
pub fn label(word: &str) -> String {
    let words = match word {
        "ior" => "refraction".into(),
        "look_at" => "target".into(),
        "interior" => "interior and glass".into(),
        "base" => "starts from".into(),
        "string" => "text".into(),
        _ => word.replace('_', " ").replace("color", "colour"),
    };
    words.chars().take(1).flat_map(char::to_uppercase).chain(words.chars().skip(1)).collect()
}

/// Shows a section that can be folded, and returns its header's response.
pub fn section(ui: &mut Ui, id: Id, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) -> Response {
    let header = CollapsingHeader::new(RichText::new(title).strong()).id_salt(id).default_open(is_open);
    ui.scope(|ui| {
        ui.visuals_mut().collapsing_header_frame = true;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::HEADER;
        let shown = header.show_unindented(ui, |ui| {
            ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::RAISED;
            ui.spacing_mut().item_spacing.y = fields::GAP;
            contents(ui);
        });
        shown.header_response
    })
    .inner
}

/// Makes the control of a field that has no range or speed of its own.
pub fn control<'a>(
    session: &Session,
    playhead: Playhead,
    source: &'a Source,
    field: &'a Field,
    name: String,
) -> Control<'a> {
    Control {
        field,
        name,
        word: "",
        evaluated: None,
        is_written: true,
        range: UNBOUNDED,
        speed: 0.01,
        playhead,
        gamma: session.snapshot().and_then(|snapshot| snapshot.scene.settings.gamma).unwrap_or(Gamma::Srgb),
        folder: source.path.parent().unwrap_or(Path::new("")),
    }
}

impl Panel<'_> {
    /// Shows a block's own rows, its transforms and the blocks within it. `extra` adds to the first section, and
    /// `picker` comes before those of the surface.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        properties: &Properties,
        extra: impl FnOnce(&mut Ui, &mut Session),
        picker: impl FnOnce(&mut Ui, &mut Session),
    ) {
        let spec = properties.spec;
        let is_placed = |property: &&Property| kind_of(property).is_some() && spec.name != "rig";
        let (transforms, others): (Vec<_>, Vec<_>) = properties.list.iter().partition(is_placed);
        let (mut blocks, rows): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|it| it.inner.is_some() && it.fields.is_empty());
        section(ui, Id::unique(("own", spec.name)), &format!("{} settings", label(spec.name)), true, |ui| {
            extra(ui, self.session);
            rows.iter().for_each(|property| self.property(ui, spec, property));
            self.add_menu(ui, properties, &Vec::new());
        });
        if !transforms.is_empty() {
            section(ui, Id::unique("transform"), "Transform", true, |ui| self.transforms(ui, properties));
        }
        picker(ui, self.session);
        let is_barred = |property: &Property| property.tokens.is_none() && SURFACE[2..5].contains(&property.word.name);
        blocks.sort_by_key(|property| SURFACE.iter().position(|&word| word == property.word.name));
        for property in blocks {
            if !(self.evaluated.is_patterned && is_barred(property)) {
                self.property(ui, spec, property);
            }
        }
    }

    /// Shows all of a block's properties, one after another.
    pub fn list(&mut self, ui: &mut Ui, properties: &Properties, path: &PropertyPath) {
        properties.list.iter().for_each(|property| self.property(ui, properties.spec, property));
        self.add_menu(ui, properties, path);
    }

    fn property(&mut self, ui: &mut Ui, spec: &BlockSpec, property: &Property) {
        let (word, id) = (property.word, Id::unique((self.id, &property.path)));
        let title = if word.name == "base" && !matches!(word.values, [Value::Optional(_) | Value::Declared(_)]) {
            "Base".into()
        } else {
            label(word.name)
        };
        let is_own_colour = matches!(property.path[..], [.., ("pigment", _), ("colour", _)]);
        if is_own_colour && property.tokens.is_none() && self.evaluated.has_many_colours {
            return self.many_colours(ui, id, property);
        }
        self.rows(ui, spec, property, &title, &format!("{} {}", spec.name, word.name));
        match &property.inner {
            Some(inner) => {
                let says_more = inner.list.iter().any(|it| it.tokens.is_some() && it.word.name != "base");
                let header =
                    section(ui, Id::unique(&property.path), &title, says_more || word.name == "pigment", |ui| {
                        self.list(ui, inner, &property.path);
                    });
                self.describe(header, property);
            }
            None if property.fields.is_empty() => {
                let (label, _) = fields::row(ui, id, &title, true, |ui| ui.weak("In the source"));
                self.describe(label, property);
            }
            None => {}
        }
        if word.name == "opacity" {
            self.fades(ui, property);
        }
    }

    /// Shows the row of a colour that is inherited from a pattern or a model's file, and so has no numbers.
    fn many_colours(&mut self, ui: &mut Ui, id: Id, colour: &Property) {
        let (_, button) = fields::row(ui, id, "Colour", false, |ui| {
            ui.add_sized([fields::room(ui), HEIGHT], Button::new("Make it one colour"))
        });
        if let Some(field) = colour.fields.first().filter(|_| button.clicked()) {
            let grey = control(self.session, self.playhead, self.source, field, String::new())
                .entry(Change::Set("0.7".into()));
            self.session.change_property(self.id, &colour.path, (0, field), &grey);
        }
    }

    /// Shows a row for each of a property's fields.
    pub fn rows(&mut self, ui: &mut Ui, spec: &BlockSpec, property: &Property, title: &str, name: &str) {
        let word = property.word;
        let is_on_plane =
            matches!(spec.name, "cel" | "drawing" | "circle") && !matches!(word.name, "scale" | "leading");
        let range = spec.initial(word).map(|initial| initial.range);
        for (index, field) in property.fields.iter().enumerate() {
            let (title, name) = match (field.component, index) {
                ("", 0) => (title.to_owned(), name.to_owned()),
                ("", _) => (String::new(), format!("{name} {}", index + 1)),
                (component, _) => (label(component), format!("{} {component}", spec.name)),
            };
            let is_written = property.tokens.is_some() && (field.is_written() || field.component.is_empty());
            let mut control = Control {
                word: word.name,
                is_written,
                ..control(self.session, self.playhead, self.source, field, name)
            };
            control.range = if field.component.is_empty() { range.unwrap_or(control.range) } else { [0.0, 1.0] };
            control.evaluated = if index == 0 { self.evaluated.numbers(&property.path) } else { None };
            control.speed = match control.range {
                [least, most] if most - least <= 2.0 => 0.004,
                _ if word.meaning.contains("degrees") => 0.5,
                _ if word.meaning.contains("decibels") => 0.1,
                _ if is_on_plane => 1.0,
                _ => 0.01,
            };
            let id = Id::unique((self.id, &property.path, index));
            let (label, mut entry) = fields::row(ui, id, &title, is_written, |ui| control.show(ui));
            if self.describe(label, property) {
                entry = Some(control.entry(Change::Set(control.value())));
            }
            match entry {
                Some(Entry { change: Change::Set(text), .. }) if text.is_empty() => {
                    self.session.remove_property(self.id, &property.path);
                }
                Some(entry) => self.session.change_property(self.id, &property.path, (index, field), &entry),
                None => {}
            }
        }
    }

    /// Gives a label or header its word's meaning as a tip, and a menu. Returns whether the user has asked there for the
    /// value to go to all selected objects.
    fn describe(&mut self, label: Response, property: &Property) -> bool {
        let is_removable = property.tokens.is_some() && property.word.place != Place::Argument;
        let has_value = property.inner.is_none() && property.fields.iter().any(|field| !field.text_at(0.0).is_empty());
        let (may_copy, mut copies) = (has_value && self.session.selected().len() > 1, false);
        if is_removable || may_copy {
            label.context_menu(|ui| {
                if may_copy {
                    let is_shared = self.session.is_shared(self.id, &property.path);
                    copies = ui.add_enabled(is_shared, Button::new("Copy to all selected")).clicked();
                }
                if is_removable && ui.button(format!("Remove {}", property.word.name)).clicked() {
                    self.session.remove_property(self.id, &property.path);
                }
            });
        }
        let hint = if is_removable { "\nRight-click to remove it." } else { "" };
        label.on_hover_text(format!("{}: {}{hint}", property.word.name, property.word.meaning));
        copies
    }

    fn fades(&mut self, ui: &mut Ui, opacity: &Property) {
        fields::row(ui, Id::unique((self.id, "fades")), "", true, |ui| {
            let width = (fields::room(ui) - fields::GAP) / 2.0;
            for (name, fades_in) in [("Fade in", true), ("Fade out", false)] {
                let button = ui.add_sized([width, HEIGHT], Button::new(name));
                if button.on_hover_text("Over a second, from the playhead").clicked() {
                    self.session.fade(self.id, &opacity.path, fades_in);
                }
            }
        });
    }

    fn transforms(&mut self, ui: &mut Ui, properties: &Properties) {
        let (tree, Some(block)) = (&self.source.tree, properties.block) else { return };
        let mut transforms = transform_rows(tree, properties);
        let count = |kind| transforms.iter().filter(|property| kind_of(property) == kind).count();
        let counts = Vec::from_iter(TransformKind::ALL.map(|kind| count(Some(kind))));
        // Several of a kind are listed in the order in which they act.
        if counts.iter().all(|&count| count <= 1) {
            transforms.sort_by_key(|property| kind_of(property).map(|kind| kind as usize));
        }
        let mut seen = [0; 3];
        for (property, kind) in transforms.iter().filter_map(|it| Some((it, kind_of(it)? as usize))) {
            seen[kind] += 1;
            let number = if seen[kind] > 1 { format!(" {}", seen[kind]) } else { String::new() };
            let title = format!("{}{number}", ["Position", "Rotation", "Scaling"][kind]);
            self.rows(ui, properties.spec, property, &title, &title);
        }
        let is_flat = matches!(properties.spec.name, "cel" | "drawing");
        if properties.spec.is_solid() || is_flat {
            self.pivot(ui, is_flat, !tree.pivot_moves(block).is_empty());
        }
    }

    fn pivot(&mut self, ui: &mut Ui, is_flat: bool, is_written: bool) {
        let kind = if is_flat { &Value::Uv } else { &Value::Vector };
        let Some(field) = self.session.pivot_field(self.id, kind) else { return };
        let speed = if is_flat { 1.0 } else { 0.01 };
        let control = Control { speed, ..control(self.session, self.playhead, self.source, &field, "Pivot".into()) };
        let (label, entry) =
            fields::row(ui, Id::unique((self.id, "pivot")), "Pivot", is_written, |ui| control.show(ui));
        label.on_hover_text("The point that it rotates and scales about, before it is moved to its position.");
        if let Some(entry) = entry {
            self.session.change_pivots(self.id, kind, &entry);
        }
    }

    fn add_menu(&mut self, ui: &mut Ui, properties: &Properties, path: &PropertyPath) {
        if properties.offered.is_empty() {
            return;
        }
        let (_, button) = fields::row(ui, Id::unique((self.id, path, "add")), "", false, |ui| {
            ui.add(Button::new(RichText::new("+ Add a setting").small().weak()).frame_when_inactive(false))
        });
        Popup::menu(&button.accessible_name(format!("Add to {}", properties.spec.name))).show(|ui| {
            ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                for word in &properties.offered {
                    let value = properties.spec.initial(word).map_or("", |initial| initial.text);
                    let value = if value.starts_with('{') { "" } else { value };
                    let entry = Button::new(label(word.name)).shortcut_text(value);
                    if ui.add(entry).accessible_name(format!("Add {}", word.name)).on_hover_text(word.meaning).clicked()
                    {
                        self.session.add_property(self.id, &[&path[..], &[(word.name, 0)]].concat());
                    }
                }
            });
        });
    }
}
