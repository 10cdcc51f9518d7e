//! The window's state: which scene is open, which dialog is up, and what commands do.

use crate::action::{Action, Destination};
use crate::commands::{self, Command};
use crate::document::Document;
use crate::examples;
use crate::preview::Preview;
use crate::session::Session;
use crate::store::{self, Recovery, Store};
use crate::ui::dialogs::{self, Answer};
use crate::ui::export::ExportDialog;
use crate::ui::files::FileDialog;
use crate::ui::menus;
use crate::ui::welcome::Welcome;
use crate::ui::workspace::Workspace;
use crate::widgets::theme;
use eframe::egui::{Context, Ui, ViewportCommand};
use kinora_lang::Setup;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const DISK_INTERVAL: Duration = Duration::from_millis(500);

/// What the editor is started with.
#[derive(Clone)]
pub struct Settings {
    /// The library paths, declarations and limits that scenes are evaluated with.
    pub setup: Setup,
    /// The folder for the list of recent scenes, and for unsaved work.
    pub state_folder: PathBuf,
}

impl Default for Settings {
    fn default() -> Self {
        Self { setup: Setup::default(), state_folder: store::default_folder() }
    }
}

enum Dialog {
    Open(FileDialog),
    SaveAs(FileDialog, Option<Destination>),
    Unsaved(Destination),
    Recover(Recovery),
    Export(Box<ExportDialog>),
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
    disk_checked: Instant,
    /// The revision whose edits would survive a crash.
    autosaved: u64,
    may_close: bool,
    title: String,
}

impl App {
    /// Starts with a document open, or else on the welcome screen.
    pub fn new(context: &Context, settings: Settings, document: Option<Document>) -> Self {
        theme::install(context);
        let mut app = Self {
            context: context.clone(),
            store: Store::new(settings.state_folder.clone()),
            settings,
            workspace: None,
            welcome: None,
            dialog: None,
            disk_checked: Instant::now(),
            autosaved: 0,
            may_close: false,
            title: String::new(),
        };
        document.into_iter().for_each(|document| app.enter(document));
        app
    }

    /// Returns the open scene.
    pub fn session(&self) -> Option<&Session> {
        self.workspace.as_ref().map(|workspace| &workspace.session)
    }

    fn enter(&mut self, document: Document) {
        let scene = &document.source(0).path;
        if document.has_file() {
            self.store.note_recent(scene);
        }
        self.dialog = self.store.recovery_of(scene).filter(|_| document.revision() == 0).map(Dialog::Recover);
        let context = self.context.clone();
        let preview = Preview::new(self.settings.setup.clone(), move || context.request_repaint());
        (self.workspace, self.welcome, self.autosaved) =
            (Some(Workspace::new(Session::new(document, preview))), None, 0);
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
            Destination::Quit => {
                self.may_close = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
                Ok(None)
            }
            Destination::New => {
                let path = self.store.untitled_path("untitled.pov");
                Ok(Some(Document::untitled(&path, examples::NEW_SCENE, Default::default())))
            }
            Destination::Example(example) => Ok(Some(example.open(&self.store.untitled_path(example.file_name)))),
            Destination::File(path) => Document::open(&path).map(Some),
            Destination::Recovery(recovery) => recovery.restore().map(Some),
        };
        let document = match document {
            Ok(document) => document,
            Err(error) => return self.dialog = Some(Dialog::Error(error)),
        };
        if let Some(left) = self.workspace.take().filter(|left| left.session.document.revision() > 0) {
            self.store.forget(&left.session.document.source(0).path);
        }
        document.into_iter().for_each(|document| self.enter(document));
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
        let old = session.document.source(0).path.clone();
        let result = match path {
            Some(path) => {
                session.document.save_as(path, &session.snapshot().map_or(Vec::new(), |it| it.files_beside(&old)))
            }
            None if session.document.has_file() => session.document.save(),
            None => return self.ask_where_to_save(then),
        };
        if let Err(error) = result {
            return self.dialog = Some(Dialog::Error(error));
        }
        session.notify(format!("Saved {}", session.document.source(0).path.display()));
        self.store.forget(&old);
        self.store.note_recent(&session.document.source(0).path);
        self.store.write_recent();
        then.into_iter().for_each(|destination| self.go(destination));
    }

    fn execute(&mut self, action: Action) {
        match action {
            Action::Go(destination) => self.ask_to_go(destination),
            Action::Forget(recovery) => self.store.forget(&recovery.scene),
            Action::Do(Command::New) => self.ask_to_go(Destination::New),
            Action::Do(Command::Close) => self.ask_to_go(Destination::Welcome),
            Action::Do(Command::Quit) => self.ask_to_go(Destination::Quit),
            Action::Do(Command::Open) => self.dialog = Some(Dialog::Open(FileDialog::opening(&self.folder()))),
            Action::Do(Command::Save) => self.save(None, None),
            Action::Do(Command::SaveAs) => self.ask_where_to_save(None),
            Action::Do(Command::Shortcuts) => self.dialog = Some(Dialog::Shortcuts),
            Action::Do(Command::Export) => {
                let folder = self.folder();
                if let Some(Workspace { session, .. }) = &mut self.workspace {
                    session.playback = None;
                    self.dialog = Some(Dialog::Export(Box::new(ExportDialog::new(session, &folder))));
                }
            }
            Action::Do(command) => self.workspace.iter_mut().for_each(|workspace| workspace.execute(command)),
        }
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
            Dialog::Export(export) => {
                return export.show(context, self.session()?, &self.settings.setup).then_some(dialog);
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
        session.check_disk();
        if std::mem::replace(&mut self.autosaved, session.document.revision()) != self.autosaved {
            self.store
                .keep(&session.document)
                .unwrap_or_else(|error| session.notify(format!("No recovery copy: {error}")));
        }
    }

    fn actions_of_input(&self) -> Vec<Action> {
        let is_typing = self.context.text_edit_focused();
        let is_busy = self.dialog.is_some() || self.workspace.as_ref().is_some_and(Workspace::holds_keyboard);
        self.context.input_mut(|input| {
            let dropped = input.raw.dropped_files.first().map(|file| Action::Go(Destination::File(file.path().into())));
            let usable =
                commands::ALL.iter().filter(|(_, _, modifiers, _)| !is_busy && (modifiers.command || !is_typing));
            let pressed = usable.filter(|(_, _, modifiers, key)| input.consume_key(*modifiers, *key));
            pressed.map(|entry| Action::Do(entry.0)).chain(dropped.filter(|_| !is_busy)).collect()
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
        if ui.input(|input| input.viewport().close_requested()) && !self.may_close && self.has_unsaved_work() {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.ask_to_go(Destination::Quit);
        }
        self.check_disk();
        self.actions_of_input().into_iter().for_each(|action| self.execute(action));
        let mut actions = Vec::new();
        menus::show(ui, self.workspace.as_mut(), &self.store.recent, &mut actions);
        match &mut self.workspace {
            Some(workspace) => workspace.show(ui, self.dialog.is_none(), &mut actions),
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
