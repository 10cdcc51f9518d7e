//! Edits to text. Most are tested through the editor.

use kinora_lang::edit::{Script, apply};

#[test]
fn a_variable_is_renamed_unless_an_include_file_of_the_users_might_know_it() {
    let renamed = |file: &str| {
        let script = Script::new(format!("#include \"{file}\" #declare To = To;"));
        Some(apply(script.text(), script.rename_variable("To")?.1))
    };
    for file in ["colors.inc", "Stones.inc"] {
        assert_eq!(renamed(file), Some(format!("#include \"{file}\" #declare To_ = To_;")));
    }
    assert_eq!(renamed("mine.inc"), None);
}

#[test]
fn titles_and_layout_are_found_with_any_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let text = |added: &str| format!("\u{feff}union {{ // Cart\n\n\tbox {{ 0, 1 }}\n{added}}}").replace('\n', end);
        let script = Script::new(text(""));
        assert_eq!(script.title(0), Some("Cart"));
        assert_eq!(apply(script.text(), Vec::from_iter(script.append(0, &["scale 2".into()]))), text("\tscale 2\n"));
    }
}
