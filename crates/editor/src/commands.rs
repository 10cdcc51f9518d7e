//! Everything that a menu or a key can ask for, with its name and its shortcut.

use eframe::egui::{Event, InputState, Key, KeyboardShortcut, Modifiers};
use kinora_syntax::TransformKind;

/// Something that a menu item or a shortcut does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    New,
    Open,
    Save,
    SaveAs,
    Export,
    Close,
    Quit,
    Undo,
    Redo,
    Duplicate,
    Delete,
    Deselect,
    SelectAll,
    BoxSelect,
    Copy,
    Paste,
    Group,
    Rename,
    Hide,
    ShowAll,
    Solo,
    Solid,
    Grab(TransformKind),
    AddKey(TransformKind),
    AutoKey,
    Play,
    Step { forward: bool },
    JumpToKey { forward: bool },
    JumpToEnd { forward: bool },
    JumpToCut { forward: bool },
    AddShot,
    SplitShot,
    AddMarker,
    LookThroughCamera,
    SetCamera,
    FrameSelection,
    Face(usize),
    Find,
    ToggleSource,
    ToggleCurves,
    Shortcuts,
}

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;

/// Each command's name and shortcut. A shortcut also matches with Shift or Alt added, so longer ones come first.
pub const ALL: &[(Command, &str, Modifiers, Key)] = &[
    (Command::New, "New", CTRL, Key::N),
    (Command::Open, "Open…", CTRL, Key::O),
    (Command::SaveAs, "Save as…", CTRL.plus(SHIFT), Key::S),
    (Command::Save, "Save", CTRL, Key::S),
    (Command::Export, "Export…", CTRL, Key::E),
    (Command::Close, "Close", CTRL, Key::W),
    (Command::Quit, "Quit", CTRL, Key::Q),
    (Command::Redo, "Redo", CTRL.plus(SHIFT), Key::Z),
    (Command::Redo, "Redo", CTRL, Key::Y),
    (Command::Undo, "Undo", CTRL, Key::Z),
    (Command::Duplicate, "Duplicate", SHIFT, Key::D),
    (Command::Delete, "Delete", NONE, Key::Delete),
    (Command::Delete, "Delete", NONE, Key::X),
    (Command::Deselect, "Select nothing", ALT, Key::A),
    (Command::SelectAll, "Select all", NONE, Key::A),
    (Command::BoxSelect, "Select with a box", NONE, Key::B),
    (Command::Copy, "Copy", CTRL, Key::C),
    (Command::Paste, "Paste", CTRL, Key::V),
    (Command::Group, "Group", CTRL, Key::G),
    (Command::Rename, "Rename", NONE, Key::F2),
    (Command::ShowAll, "Show all", ALT, Key::H),
    (Command::Hide, "Hide", NONE, Key::H),
    (Command::Solo, "Solo", NONE, Key::Slash),
    (Command::Solid, "Solid view", NONE, Key::Z),
    (Command::AddKey(TransformKind::Translate), "Add translate key", SHIFT, Key::G),
    (Command::AddKey(TransformKind::Translate), "Add translate key", NONE, Key::I),
    (Command::AddKey(TransformKind::Rotate), "Add rotate key", SHIFT, Key::R),
    (Command::AddKey(TransformKind::Scale), "Add scale key", SHIFT, Key::S),
    (Command::Grab(TransformKind::Translate), "Move with the pointer", NONE, Key::G),
    (Command::Grab(TransformKind::Rotate), "Rotate with the pointer", NONE, Key::R),
    (Command::Grab(TransformKind::Scale), "Scale with the pointer", NONE, Key::S),
    (Command::AutoKey, "Auto-key", NONE, Key::K),
    (Command::Play, "Play or pause", NONE, Key::Space),
    (Command::JumpToEnd { forward: false }, "First frame", SHIFT, Key::ArrowLeft),
    (Command::JumpToEnd { forward: true }, "Last frame", SHIFT, Key::ArrowRight),
    (Command::Step { forward: false }, "Previous frame", NONE, Key::ArrowLeft),
    (Command::Step { forward: true }, "Next frame", NONE, Key::ArrowRight),
    (Command::JumpToKey { forward: false }, "Previous key", NONE, Key::ArrowDown),
    (Command::JumpToKey { forward: true }, "Next key", NONE, Key::ArrowUp),
    (Command::JumpToCut { forward: false }, "Previous cut or marker", NONE, Key::PageUp),
    (Command::JumpToCut { forward: true }, "Next cut or marker", NONE, Key::PageDown),
    (Command::AddShot, "Add shot", SHIFT, Key::N),
    (Command::SplitShot, "Split shot", CTRL, Key::K),
    (Command::AddMarker, "Add marker", NONE, Key::M),
    (Command::SetCamera, "Set camera from view", CTRL.plus(ALT), Key::Num0),
    (Command::LookThroughCamera, "Look through camera", NONE, Key::Num0),
    (Command::FrameSelection, "Frame selection", NONE, Key::Period),
    (Command::Face(0), "Front", NONE, Key::Num1),
    (Command::Face(1), "Side", NONE, Key::Num3),
    (Command::Face(2), "Top", NONE, Key::Num7),
    (Command::Find, "Find in the source…", CTRL, Key::F),
    (Command::ToggleSource, "Source pane", NONE, Key::T),
    (Command::ToggleCurves, "Keys or curves", CTRL, Key::Tab),
    (Command::Shortcuts, "Shortcuts", NONE, Key::F1),
];

/// Takes the commands whose shortcuts have been pressed. While text is being typed, only those with Ctrl count.
pub fn pressed(input: &mut InputState, is_typing: bool) -> Vec<Command> {
    // The window reports the clipboard's shortcuts as events of their own.
    let of_clipboard = input.events.iter().filter(|_| !is_typing).find_map(|event| match event {
        Event::Copy => Some(Command::Copy),
        Event::Paste(_) => Some(Command::Paste),
        _ => None,
    });
    let mut pressed = Vec::from_iter(of_clipboard);
    // In a slow frame the X of "G X 2" arrives with the G, and must not delete anything.
    let is_grab = |command| matches!(command, Command::Grab(_));
    let grabs = input.modifiers.is_none() && ALL.iter().any(|entry| is_grab(entry.0) && input.key_pressed(entry.3));
    for &(command, _, modifiers, key) in ALL {
        let is_usable = !is_typing || (modifiers.command && !matches!(command, Command::Copy | Command::Paste));
        let is_amount = grabs && !is_grab(command) && modifiers.is_none();
        if is_usable && !is_amount && input.consume_key(modifiers, key) && !pressed.contains(&command) {
            pressed.push(command);
        }
    }
    pressed
}

impl Command {
    /// Returns the command's name and its first shortcut.
    pub fn describe(self) -> (&'static str, KeyboardShortcut) {
        let &(_, name, modifiers, key) = ALL.iter().find(|entry| entry.0 == self).expect("every command is listed");
        (name, KeyboardShortcut::new(modifiers, key))
    }
}
