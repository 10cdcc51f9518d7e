//! The window's state: which scene is open, which dialog is up, and what commands do.

use crate::action::{Action, Destination};
use crate::commands::{self, Command};
use crate::document::Document;
use crate::examples;
use crate::preview::{Display, Preview};
use crate::relocation;
use crate::session::Session;
use crate::session::additions::Media;
use crate::store::{self, Recovery, Store};
use crate::ui::dialogs::{self, Answer};
use crate::ui::export::{ExportDialog, Form, PixelDialog, Request};
use crate::ui::files::FileDialog;
use crate::ui::menus;
use crate::ui::tasks::TaskBar;
use crate::ui::welcome::Welcome;
use crate::ui::workspace::Workspace;
use crate::widgets::theme;
use eframe::egui::{Context, Ui, ViewportCommand};
use kinora_film::ini::IniFilm;
use kinora_lang::{Setup, is_same_file};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const DISK_INTERVAL: Duration = Duration::from_millis(500);

/// What the editor is started with.
#[derive(Clone)]
pub struct Settings {
    /// The library paths, declarations and limits that scenes are evaluated with.
    pub setup: Setup,
    /// The folder for the list of recent scenes, their aspect ratios, and unsaved work.
    pub state_folder: PathBuf,
    /// What installs POV-Ray's include files, when the user asks for them.
    pub installer: kinora_film::includes::Installer,
}

impl Default for Settings {
    fn default() -> Self {
        Self { setup: Setup::default(), state_folder: store::default_folder(), installer: Default::default() }
    }
}

/// A scene's text, and the INI file that it was opened by.
pub struct Opened {
    document: Document,
    ini: Option<IniFilm>,
}

impl Opened {
    /// Opens a scene, or an INI file and the scene that it names.
    pub fn file(path: &Path, setup: &Setup) -> Result<Self, String> {
        let ini = IniFilm::read(path, &setup.limits).map_err(|error| error.to_string())?;
        Ok(Self { document: Document::open(ini.as_ref().map_or(path, |ini| &ini.scene))?, ini })
    }
}

impl From<Document> for Opened {
    fn from(document: Document) -> Self {
        Self { document, ini: None }
    }
}

enum Dialog {
    Open(FileDialog),
    AddMedia(FileDialog),
    SaveAs(FileDialog, Option<Destination>),
    Unsaved(Destination),
    Recover(Recovery),
    OfferIni(Box<IniFilm>),
    Export(Box<ExportDialog>),
    Pixel(Box<PixelDialog>),
    Unfinished,
    Error(String),
    Shortcuts,
}

/// The whole application, as eframe runs it.
pub struct App {
    context: Context,
    settings: Settings,
    store: Store,
    workspace: Option<Workspace>,
    welcome: Option<Welcome>,
    dialog: Option<Dialog>,
    /// The export dialog's fields as they were last left.
    export: Option<Form>,
    tasks: TaskBar,
    disk_checked: Instant,
    /// The revision whose edits would survive a crash.
    autosaved: u64,
    /// The open scene's path and image size, as the store has them.
    stored_size: (PathBuf, [u32; 2]),
    may_close: bool,
    is_audible: bool,
    title: String,
}

impl App {
    /// Starts with a scene open, or else on the welcome screen.
    pub fn new(context: &Context, settings: Settings, opened: Option<Opened>) -> Self {
        theme::install(context);
        crate::ui::diagnostics::set_installer(context, settings.installer.clone());
        let mut app = Self {
            context: context.clone(),
            store: Store::new(settings.state_folder.clone()),
            settings,
            workspace: None,
            welcome: None,
            dialog: None,
            export: None,
            tasks: TaskBar::default(),
            disk_checked: Instant::now(),
            autosaved: 0,
            stored_size: Default::default(),
            may_close: false,
            is_audible: false,
            title: String::new(),
        };
        if let Some(opened) = opened {
            app.enter(opened);
        }
        app
    }

    /// Lets films be heard through the system's audio device. Without this, the editor is silent.
    pub fn audible(mut self) -> Self {
        self.is_audible = true;
        if let Some(workspace) = &mut self.workspace {
            workspace.session.set_audible(true);
        }
        self
    }

    /// Returns the open scene.
    pub fn session(&self) -> Option<&Session> {
        self.workspace.as_ref().map(|workspace| &workspace.session)
    }

    fn enter(&mut self, Opened { document, ini }: Opened) {
        let scene = &document.source(0).path;
        if document.has_file() {
            self.store.note_recent(scene);
        }
        self.dialog = self.store.recovery_of(scene).filter(|_| document.revision() == 0).map(Dialog::Recover);
        if ini.is_none()
            && self.dialog.is_none()
            && document.has_file()
            && document.tree(0).animation().milliseconds.is_none()
            && document.tree(0).shots().is_empty()
        {
            let beside = IniFilm::beside(scene, &self.settings.setup.limits).filter(|ini| ini.timing.frames.is_some());
            self.dialog = beside.map(|ini| Dialog::OfferIni(ini.into()));
        }
        let image_size = self.store.image_size_of(scene).unwrap_or(Display::default().image_size);
        self.stored_size = (scene.clone(), image_size);
        let mut session = Session::new(document, self.preview(ini.as_ref()));
        session.display.image_size = image_size;
        session.ini = ini;
        session.set_audible(self.is_audible);
        (self.workspace, self.welcome, self.autosaved) = (Some(Workspace::new(session)), None, 0);
    }

    /// Returns what a scene is evaluated with, under its INI file.
    fn setup(&self, ini: Option<&IniFilm>) -> Setup {
        let mut setup = self.settings.setup.clone();
        if let Some(ini) = ini {
            ini.add_to(&mut setup);
        }
        setup
    }

    fn preview(&self, ini: Option<&IniFilm>) -> Preview {
        let context = self.context.clone();
        Preview::new(self.setup(ini), move || context.request_repaint())
    }

    fn has_unsaved_work(&self) -> bool {
        self.session().is_some_and(|session| session.document.modified().next().is_some())
    }

    fn ask_to_go(&mut self, destination: Destination) {
        if self.has_unsaved_work() { self.dialog = Some(Dialog::Unsaved(destination)) } else { self.go(destination) }
    }

    /// Leaves the open scene, and drops any edits to it.
    fn go(&mut self, destination: Destination) {
        let document = match destination {
            Destination::Welcome => Ok(None),
            Destination::Quit if self.tasks.unfinished().is_some() => return self.dialog = Some(Dialog::Unfinished),
            Destination::Quit => {
                self.may_close = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
                Ok(None)
            }
            Destination::New => {
                let path = self.store.untitled_path("untitled.pov");
                Ok(Some(Document::untitled(&path, examples::NEW_SCENE, Default::default()).into()))
            }
            Destination::Example(example) => {
                Ok(Some(example.open(&self.store.untitled_path(example.file_name)).into()))
            }
            Destination::File(path) => Opened::file(&path, &self.settings.setup).map(Some),
            Destination::Recovery(recovery) => {
                let ini = self
                    .session()
                    .and_then(|session| session.ini.clone())
                    .filter(|ini| is_same_file(&ini.scene, &recovery.scene));
                recovery.restore().map(|document| Some(Opened { document, ini }))
            }
        };
        let document = match document {
            Ok(document) => document,
            Err(error) => return self.dialog = Some(Dialog::Error(error)),
        };
        self.tasks.stop_watching();
        if let Some(left) = self.workspace.take().filter(|left| left.session.document.revision() > 0) {
            self.store.forget(&left.session.document.source(0).path);
        }
        if let Some(opened) = document {
            self.enter(opened);
        }
    }

    /// Returns the folder in which file dialogs start.
    fn folder(&self) -> PathBuf {
        let scene = self.session().map(|session| &session.document).filter(|document| document.has_file());
        let own = scene.and_then(|document| document.source(0).path.parent());
        own.map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned)
    }

    fn ask_where_to_save(&mut self, then: Option<Destination>) {
        let name = self.session().map(|session| session.document.source(0).name());
        self.dialog = name.map(|name| Dialog::SaveAs(FileDialog::saving(&self.folder(), &name), then));
    }

    fn save(&mut self, path: Option<&Path>, then: Option<Destination>) {
        let Some(Workspace { session, .. }) = &mut self.workspace else { return };
        let (old, is_first) = (session.document.source(0).path.clone(), !session.document.has_file());
        let result = match path {
            Some(path) => {
                // What this frame reads goes at once. Finding the rest takes an evaluation of the whole film.
                let (version, read) =
                    (session.document.version().clone(), session.snapshot().map(|it| it.files_beside(&old)));
                session.document.save_as(path, &read.unwrap_or_default()).map(|moved| {
                    if old.parent() != path.parent() {
                        let work =
                            relocation::copy_files(version, &session.preview.setup, session.timing(), path, moved);
                        self.tasks.start("Copying the scene's files".into(), work);
                    }
                })
            }
            None if is_first => return self.ask_where_to_save(then),
            None => Ok(()),
        };
        let result = result.and_then(|()| {
            if is_first {
                session.shorten_file_names();
            }
            session.document.save()
        });
        if let Err(error) = result {
            return self.dialog = Some(Dialog::Error(error));
        }
        session.confirm(format!("Saved {}", session.document.source(0).path.display()));
        self.tasks.note_save();
        self.store.forget(&old);
        self.store.note_recent(&session.document.source(0).path);
        self.store.write_recent();
        self.keep_image_size();
        if let Some(destination) = then {
            self.go(destination);
        }
    }

    fn execute(&mut self, action: Action) {
        match action {
            Action::Go(destination) => self.ask_to_go(destination),
            Action::Forget(recovery) => self.store.forget(&recovery.scene),
            Action::PickMedia(kind) => {
                self.dialog = Some(Dialog::AddMedia(FileDialog::adding(&self.folder(), kind.extensions())));
            }
            Action::AddMedia(path) => {
                if let Some(workspace) = &mut self.workspace {
                    workspace.session.add_media(&path);
                }
            }
            Action::Do(Command::New) => self.ask_to_go(Destination::New),
            Action::Do(Command::Close) => self.ask_to_go(Destination::Welcome),
            Action::Do(Command::Quit) => self.ask_to_go(Destination::Quit),
            Action::Do(Command::Open) => self.dialog = Some(Dialog::Open(FileDialog::opening(&self.folder()))),
            Action::Do(Command::Save) => self.save(None, None),
            Action::Do(Command::SaveAs) => self.ask_where_to_save(None),
            Action::Do(Command::Shortcuts) => self.dialog = Some(Dialog::Shortcuts),
            Action::Do(Command::Export) => self.dialog = self.export_form().map(|_| Dialog::Export(Box::default())),
            Action::ListRays(place) => {
                let dialog = self.export_form().map(|form| PixelDialog::new(form.as_in_viewport(), place));
                self.dialog = dialog.map(|dialog| Dialog::Pixel(dialog.into()));
            }
            Action::Do(command) => {
                if let Some(workspace) = &mut self.workspace {
                    workspace.execute(command);
                }
            }
        }
    }

    /// Pauses the film, and returns the export dialog's fields for the open scene.
    fn export_form(&mut self) -> Option<&Form> {
        let folder = self.folder();
        let session = &mut self.workspace.as_mut()?.session;
        session.playback = None;
        let mut form = Form::new(session, &folder, self.export.take());
        form.complete_settings(session);
        Some(self.export.insert(form))
    }

    /// Returns the dialog if it is to stay up.
    fn show_dialog(&mut self, mut dialog: Dialog) -> Option<Dialog> {
        let context = &self.context.clone();
        let name = self.session().map(|session| session.document.source(0).name()).unwrap_or_default();
        match &mut dialog {
            Dialog::Open(files) => match files.show(context) {
                Answer::Pending => return Some(dialog),
                Answer::Given(path) => self.ask_to_go(Destination::File(path)),
                Answer::Dismissed => {}
            },
            Dialog::AddMedia(files) => match files.show(context) {
                Answer::Pending => return Some(dialog),
                Answer::Given(path) => self.execute(Action::AddMedia(path)),
                Answer::Dismissed => {}
            },
            Dialog::SaveAs(files, then) => match files.show(context) {
                Answer::Pending => return Some(dialog),
                Answer::Given(path) => self.save(Some(&path), then.take()),
                Answer::Dismissed => {}
            },
            Dialog::Unsaved(destination) => {
                let choices = ["Save changes", "Discard changes", "Cancel"];
                match dialogs::ask(
                    context,
                    "Unsaved changes",
                    &format!("{name} has changes that are not saved."),
                    &choices,
                ) {
                    Answer::Pending => return Some(dialog),
                    Answer::Given(0) => self.save(None, Some(destination.clone())),
                    Answer::Given(1) => self.go(destination.clone()),
                    _ => {}
                }
            }
            Dialog::Recover(recovery) => {
                let question = format!("kinora last closed without saving changes to {name}.");
                match dialogs::ask(context, "Unsaved work found", &question, &["Recover changes", "Discard changes"]) {
                    Answer::Given(0) => self.go(Destination::Recovery(recovery.clone())),
                    Answer::Given(_) => self.store.forget(&recovery.scene),
                    _ => return Some(dialog),
                }
            }
            Dialog::OfferIni(ini) => {
                let file = ini.files[0].file_name().unwrap_or_default().display().to_string();
                let frames = ini.timing.frames.clone().map_or(0, Iterator::count);
                let question = format!(
                    "{file} makes a film of {frames} frames of {name}. Play it with that file's frames and clock?"
                );
                match dialogs::ask(context, "INI file found", &question, &["Use the INI file", "Leave it"]) {
                    Answer::Pending => return Some(dialog),
                    Answer::Given(0) => {
                        let preview = self.preview(Some(ini));
                        let session = &mut self.workspace.as_mut()?.session;
                        (session.ini, session.preview) = (Some(IniFilm::clone(ini)), preview);
                    }
                    _ => {}
                }
            }
            Dialog::Export(export) => {
                let (session, form) = (&self.workspace.as_ref()?.session, self.export.as_mut()?);
                match export.show(context, form, session, &self.tasks) {
                    Answer::Pending => return Some(dialog),
                    Answer::Given(Request::Export) => self.tasks.queue_export(form.clone(), session),
                    Answer::Given(Request::ListRays) => {
                        return Some(Dialog::Pixel(PixelDialog::new(form.settings.clone(), [0.5; 2]).into()));
                    }
                    Answer::Dismissed => {}
                }
            }
            Dialog::Pixel(pixel) => return pixel.show(context, self.session()?).then_some(dialog),
            Dialog::Unfinished => {
                let question =
                    self.tasks.unfinished().map(|title| format!("{title} is not done. kinora quits when it is."));
                match question
                    .map(|question| dialogs::ask(context, "Still at work", &question, &["Stay", "Stop it and quit"]))
                {
                    Some(Answer::Pending) => return Some(dialog),
                    None | Some(Answer::Given(1)) => {
                        self.tasks = TaskBar::default();
                        self.go(Destination::Quit);
                    }
                    _ => {}
                }
            }
            Dialog::Error(error) => {
                return matches!(dialogs::ask(context, "That did not work", error, &["OK"]), Answer::Pending)
                    .then_some(dialog);
            }
            Dialog::Shortcuts => return dialogs::shortcuts(context).then_some(dialog),
        }
        None
    }

    fn check_disk(&mut self) {
        let Some(Workspace { session, .. }) = &mut self.workspace else { return };
        self.context.request_repaint_after(DISK_INTERVAL);
        if self.disk_checked.elapsed() < DISK_INTERVAL || self.context.input(|input| input.pointer.any_down()) {
            return;
        }
        // Until the user has answered, the copy on disk is the only one of that work.
        if matches!(self.dialog, Some(Dialog::Recover(_))) {
            return;
        }
        self.disk_checked = Instant::now();
        self.tasks.check_disk(session);
        if std::mem::replace(&mut self.autosaved, session.document.revision()) != self.autosaved {
            self.store
                .keep(&session.document)
                .unwrap_or_else(|error| session.notify(format!("No recovery copy: {error}")));
        }
    }

    /// Stores the image size once it has changed, or the scene has been saved under a new name.
    fn keep_image_size(&mut self) {
        let Some(session) = self.session().filter(|session| session.document.has_file()) else { return };
        let (path, size) = (&session.document.source(0).path, session.display.image_size);
        if (path, size) != (&self.stored_size.0, self.stored_size.1) {
            self.stored_size = (path.clone(), size);
            self.store
                .keep_image_size(&self.stored_size.0, Some(size).filter(|&it| it != Display::default().image_size));
        }
    }

    fn actions_of_input(&self) -> Vec<Action> {
        let is_typing = self.context.text_edit_focused();
        let is_busy = self.dialog.is_some() || self.workspace.as_ref().is_some_and(Workspace::holds_keyboard);
        if is_busy {
            return Vec::new();
        }
        let dropped = |path: &Path| match Media::of(path) {
            Some(_) if self.workspace.is_some() => Action::AddMedia(path.into()),
            _ => Action::Go(Destination::File(path.into())),
        };
        self.context.input_mut(|input| {
            let drops = Vec::from_iter(input.raw.dropped_files.iter().map(|file| dropped(file.path())));
            commands::pressed(input, is_typing).into_iter().map(Action::Do).chain(drops).collect()
        })
    }

    fn set_title(&mut self) {
        let mark = if self.has_unsaved_work() { "*" } else { "" };
        let title =
            self.session().map_or("kinora".into(), |it| format!("{mark}{} - kinora", it.document.source(0).name()));
        if std::mem::replace(&mut self.title, title) != self.title {
            self.context.send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let would_lose_work = self.has_unsaved_work() || self.tasks.unfinished().is_some();
        if ui.input(|input| input.viewport().close_requested()) && !self.may_close && would_lose_work {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.ask_to_go(Destination::Quit);
        }
        self.check_disk();
        self.actions_of_input().into_iter().for_each(|action| self.execute(action));
        let mut actions = Vec::new();
        menus::show(ui, self.workspace.as_mut(), &self.store.recent, &mut actions);
        self.tasks.show(ui);
        let is_idle = self.dialog.is_none() && self.tasks.unfinished().is_none();
        match &mut self.workspace {
            Some(workspace) => workspace.show(ui, is_idle, &mut actions),
            None if self.may_close => {}
            None => {
                let welcome = self.welcome.get_or_insert_with(|| Welcome::new(&self.context, self.store.recoveries()));
                welcome.show(ui, &self.store.recent, &mut actions);
            }
        }
        if let Some(dialog) = self.dialog.take() {
            self.dialog = self.show_dialog(dialog).or(self.dialog.take());
        } else if let Some(workspace) = &mut self.workspace {
            dialogs::conflict(&self.context, &mut workspace.session.document);
        }
        self.keep_image_size();
        if !actions.is_empty() {
            self.context.request_repaint();
        }
        actions.into_iter().for_each(|action| self.execute(action));
        self.set_title();
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.store.write_recent();
        if let Some(session) = self.session().filter(|session| session.document.revision() > 0) {
            drop(self.store.keep(&session.document));
        }
    }
}
