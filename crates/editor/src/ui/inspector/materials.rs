//! The picker of an object's material.

use super::fields::{self, HEIGHT};
use super::gallery::{self, Gallery};
use crate::session::Session;
use crate::studio::{self, Material};
use crate::thumbnails;
use eframe::egui::{Button, Id, Popup, PopupCloseBehavior, RectAlign, ScrollArea, Ui, vec2};
use kinora_syntax::Properties;

/// The thumbnails, which are made when the picker is first opened.
#[derive(Default)]
pub struct MaterialPicker {
    studio: Option<Gallery>,
    own: Option<(Vec<Material>, Gallery)>,
}

/// Returns the name of the declared material or texture that an object has.
fn current(properties: &Properties) -> Option<&str> {
    let inner = properties.written("material").or(properties.written("texture"))?.inner.as_ref()?;
    Some(inner.written("base")?.fields.first()?.text_at(0.0))
}

impl MaterialPicker {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, properties: &Properties) {
        let current = current(properties);
        let text = current.map_or("Choose…".into(), studio::shown_name);
        let (_, button) = fields::row(ui, Id::unique("material picker"), "Material", current.is_some(), |ui| {
            ui.add(Button::new(text).truncate().min_size(vec2(fields::room(ui), HEIGHT)))
                .accessible_name("Choose a material")
        });
        if button.clicked() {
            self.render(ui, session);
        }
        // It stays open, so that one material after another can be tried in the picture.
        let popup =
            Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).align(RectAlign::BOTTOM_END);
        popup.show(|ui| {
            ui.set_width(gallery::WIDTH);
            ScrollArea::vertical().max_height(330.0).min_scrolled_height(330.0).show(ui, |ui| {
                let current = current.unwrap_or_default();
                if let Some((materials, gallery)) = &self.own
                    && let Some(chosen) = gallery.show(ui, "In this scene", current)
                {
                    session.choose_material(&materials[chosen], false);
                }
                let chosen = self.studio.as_ref().and_then(|gallery| gallery.show(ui, "From the studio", current));
                if let Some(material) = chosen.and_then(|chosen| studio::materials().nth(chosen)) {
                    session.choose_material(&material, true);
                }
            });
        });
    }

    fn render(&mut self, ui: &Ui, session: &mut Session) {
        let materials = session.own_materials();
        let (theirs, version, setup) =
            (materials.clone(), session.document.version().clone(), session.preview.setup.clone());
        let clock = session.shots().timeline.clock(session.frame_number(), 0.0);
        let gallery = Gallery::new(ui.ctx(), materials.iter().map(|it| it.name.clone()), move |cancel| {
            let has_any = !theirs.is_empty();
            has_any
                .then(|| thumbnails::of_own_materials(&theirs, (&version, &setup, &clock), &cancel))
                .flatten()
                .into_iter()
                .flatten()
        });
        self.own = Some((materials, gallery));
        self.studio.get_or_insert_with(|| {
            Gallery::new(ui.ctx(), studio::materials().map(|material| material.name), |cancel| {
                studio::materials().map(move |material| thumbnails::of_studio_material(&material, &cancel))
            })
        });
    }
}
