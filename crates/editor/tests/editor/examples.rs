//! POV-Ray's example scenes keep every byte when they are saved, and when a key is undone.

use kinora_editor::document::Document;
use kinora_editor::{Preview, Session};
use kinora_syntax::TransformKind;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

fn scenes_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).expect("a folder of scenes").flatten().map(|entry| entry.path());
    let all = paths.flat_map(|path| if path.is_dir() { scenes_in(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|kind| kind == "pov")).collect()
}

/// Returns whether the text as it is now has no error.
fn evaluate(session: &mut Session) -> bool {
    loop {
        session.update_preview(false);
        session.poll();
        let is_current = session.snapshot().is_some_and(|snapshot| snapshot.revision == session.document.revision());
        if is_current || session.status.error.is_some() {
            session.preview.stop();
            return is_current;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
#[ignore = "needs povray-examples"]
fn saving_changes_no_byte_and_undo_takes_back_any_key() {
    let (folder, mut keyed) = (tempfile::tempdir().unwrap(), 0);
    let scenes = scenes_in(Path::new("/usr/share/doc/povray/examples"));
    for (number, original) in scenes.iter().enumerate() {
        let (bytes, copy) = (fs::read(original).unwrap(), folder.path().join(format!("{number}.pov")));
        let mut document = Document::open(original).unwrap();
        document.save_as(&copy, &[]).unwrap();
        assert!(fs::read(&copy).unwrap() == bytes, "saving changed {}", original.display());

        let setup = kinora_lang::Setup { library_paths: vec![original.with_file_name("")], ..Default::default() };
        let mut session = Session::new(document, Preview::new(setup, || {}));
        session.size = [1, 1];
        if !evaluate(&mut session) {
            continue;
        }
        // Includes stay where they are, so only the copy is edited.
        let is_in_copy = |id: &_| session.document.find(*id).is_some_and(|place| place.file == 0);
        let ids: Vec<_> = session.snapshot().unwrap().nodes.iter().map(|node| node.id).filter(is_in_copy).collect();
        for (&id, kind) in ids.iter().take(3).chain(ids.last()).zip(TransformKind::ALL.into_iter().cycle()) {
            session.select(Some(id));
            session.add_key(kind);
        }
        if session.document.is_modified(0) {
            keyed += 1;
            assert!(evaluate(&mut session), "keys broke {}: {:?}", original.display(), session.status.error);
            session.document.save().unwrap();
            session.document.undo();
            session.document.save().unwrap();
            assert!(fs::read(&copy).unwrap() == bytes, "undo did not restore {}", original.display());
        }
    }
    assert!(keyed > scenes.len() / 2, "only {keyed} scenes were keyed");
}
