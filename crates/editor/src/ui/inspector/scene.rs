//! What the inspector shows while nothing is selected: the lighting, the backdrop and the scene's own settings.

use super::fields::{self, Control, HEIGHT};
use super::gallery::{self, Gallery};
use super::properties::{Panel, control, label, section};
use crate::document::{BlockId, BlockRef};
use crate::memo::Memo;
use crate::session::{Evaluated, Session};
use crate::studio::{self, SetKind};
use crate::thumbnails;
use eframe::egui::{Button, Id, Popup, PopupCloseBehavior, RectAlign, Ui, vec2};
use kinora_syntax::Properties;

/// The blocks that are part of no object.
const SETTINGS: [&str; 7] = ["background", "sky_sphere", "fog", "rainbow", "media", "global_settings", "sound"];
/// Further such blocks are left to the source pane.
const MAX_SECTIONS: usize = 40;
/// What can be added, each with its keyword.
const ADDITIONS: [(&str, &str); 2] =
    [("background", "background { rgb <0.1, 0.12, 0.16> }"), ("fog", "fog { rgb 0.6 distance 40 }")];

/// A block of settings, with its title.
type Setting = (BlockId, String, Properties);

#[derive(Default)]
pub struct ScenePanel {
    galleries: [Option<Gallery>; 2],
    /// Whether a set leaves the scene's own lights, floor and sky in place.
    keeps_own: bool,
    /// The settings that hold, by the text's revision and the shot that is playing.
    blocks: Memo<(u64, Option<usize>), [Setting]>,
}

impl ScenePanel {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.weak(
            "Select a shape, a light or the camera, in the picture or the list above, to change it or give it keys.",
        );
        section(ui, Id::unique("studio"), "Studio", true, |ui| {
            [SetKind::Lighting, SetKind::Backdrop].into_iter().for_each(|kind| self.set(ui, session, kind));
        });
        let source = session.document.source(0).clone();
        let tree = &source.tree;
        let playing = session.playing_shot();
        let blocks = self.blocks.get((session.document.revision(), playing), || {
            let holds_now =
                |&block: &usize| session.shot_of(BlockRef { file: 0, block }).is_none_or(|shot| Some(shot) == playing);
            let is_setting =
                |&block: &usize| tree.blocks()[block].parent.is_none() && SETTINGS.contains(&tree.keyword(block));
            let read = |block| {
                let subject = tree.block_name(block).or(tree.string(tree.blocks()[block].keyword + 2));
                let title =
                    label(tree.keyword(block)) + &subject.map_or(String::new(), |subject| format!(": {subject}"));
                Some((source.ids[block], title, tree.properties(block)?))
            };
            (0..tree.blocks().len()).filter(is_setting).filter(holds_now).take(MAX_SECTIONS).filter_map(read).collect()
        });
        for (id, title, properties) in blocks.iter() {
            let playhead = session.playhead_in(BlockRef { file: 0, block: properties.block.unwrap_or_default() });
            let mut panel = Panel { playhead, session, id: *id, source: &source, evaluated: &Evaluated::default() };
            let is_open = properties.spec.name != "global_settings";
            let header = section(ui, Id::unique(id), title, is_open, |ui| panel.list(ui, properties, &Vec::new()));
            header.context_menu(|ui| {
                if let Some(block) = properties.block.filter(|_| ui.button("Remove").clicked()) {
                    session.edit("Delete", 0, |tree| Some(vec![tree.remove_block(block)?]));
                }
            });
        }
        ui.horizontal(|ui| {
            for (keyword, text) in
                ADDITIONS.iter().filter(|(word, _)| blocks.iter().all(|block| block.2.spec.name != *word))
            {
                if ui.button(format!("Add {keyword}")).clicked() {
                    session.insert_lines("Add setting", text);
                }
            }
        });
    }

    fn set(&mut self, ui: &mut Ui, session: &mut Session, kind: SetKind) {
        let (title, own) = [("Lighting", "lights"), ("Backdrop", "floor and sky")][kind as usize];
        let (in_use, sets) =
            (session.set_in_use(kind), move || studio::sets().iter().filter(move |set| set.kind == kind));
        let current = in_use.map_or("", |(_, set)| &set.name);
        let text = if in_use.is_some() { studio::shown_name(current) } else { "Choose…".into() };
        let (_, button) = fields::row(ui, Id::unique(title), title, in_use.is_some(), |ui| {
            let button = Button::new(text).truncate().min_size(vec2(fields::room(ui), HEIGHT));
            ui.add(button).accessible_name(format!("Choose the {}", title.to_lowercase()))
        });
        let source = session.document.source(0).clone();
        if let Some((call, set)) = in_use {
            for (index, (field, parameter)) in source.tree.argument_fields(call).iter().zip(&set.parameters).enumerate()
            {
                let speed = if parameter == "Turn" { 0.5 } else { 0.01 };
                let control = Control {
                    speed,
                    ..control(
                        session,
                        session.playhead_on(session.film()),
                        &source,
                        field,
                        format!("{title} {parameter}"),
                    )
                };
                if let (_, Some(entry)) =
                    fields::row(ui, Id::unique((title, index)), parameter, true, |ui| control.show(ui))
                {
                    let find = |now: &Session| {
                        now.document.tree(0).argument_fields(now.set_in_use(kind)?.0).into_iter().nth(index)
                    };
                    session.change_field(0, find, &entry.change);
                }
            }
        }
        let popup =
            Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).align(RectAlign::BOTTOM_END);
        popup.show(|ui| {
            ui.set_width(gallery::WIDTH);
            let gallery = self.galleries[kind as usize].get_or_insert_with(|| {
                Gallery::new(ui.ctx(), sets().map(|set| set.name.clone()), move |cancel| {
                    sets().map(move |set| thumbnails::of_set(set, &cancel))
                })
            });
            if let Some(set) = gallery.show(ui, "From the studio", current).and_then(|chosen| sets().nth(chosen)) {
                session.choose_set(set, !self.keeps_own);
            }
            ui.checkbox(&mut self.keeps_own, format!("Keep the scene's own {own} too"));
        });
    }
}
