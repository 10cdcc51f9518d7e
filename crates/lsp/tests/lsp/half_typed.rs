//! Text that is cut short or damaged is answered like any other.

use crate::sandbox::setup;
use kinora_lang::{Evaluator, Setup};
use kinora_lsp::analysis::{Project, Workspace};
use rayon::prelude::*;
use std::path::Path;
use xtask::feature_scene::FeatureScene;

const OWN_WORDS: &str =
    "#include \"colors.inc\" // é😀\r\n#declare D = dictionary { .Key: rgb 1 }; #declare leading = 2;\r
#macro M(A, optional B) #local C = function(P) { sum(I, 1, P, I) } From (0, A) To_Using (1, D.Key, \"smooth\") #end
#shot (\"a\", 1, fade 0.5) cel { text \"é\" leading leading fill Red fx taper { axis M(1, 2).x } } #end /* end */";

/// Asks all that an editor asks at a cursor.
fn ask_at(project: &Project, offset: usize) {
    let text = project.file().tree.text();
    assert!(text.get(project.completions(offset).bytes).is_some());
    assert!(project.hover(offset).is_none_or(|hover| text.get(hover.bytes).is_some()));
    assert!(project.signature(offset).is_none_or(|it| it.parameters.iter().all(|bytes| bytes.end <= it.label.len())));
    assert!(project.definition(offset).is_none_or(|place| place.file.tree.text().get(place.bytes).is_some()));
    assert!(project.occurrences(offset).iter().all(|it| text.get(it.place.bytes.clone()).is_some()));
    assert_eq!(
        project.file().lines().offset(text, project.file().lines().position(offset)),
        offset - usize::from(text[..offset].ends_with('\r') && text[offset..].starts_with('\n'))
    );
}

/// Asks all that an editor asks of a whole file.
fn ask_of_file(project: &Project) {
    let (file, length) = (project.file(), project.file().tree.text().len());
    assert!(file.outline().iter().all(|it| it.bytes.start <= it.head.start && it.head.end <= it.bytes.end));
    assert!(file.folds().is_sorted());
    assert!(project.classes(0..length).is_sorted_by(|one, next| one.0.end <= next.0.start));
    assert!(project.swatches().iter().all(|it| it.rgba.iter().all(|part| (0.0..=1.0).contains(part))));
}

fn scenes() -> Vec<(std::path::PathBuf, String)> {
    let read = |scene: FeatureScene| (String::from_utf8_lossy(&std::fs::read(&scene.path).unwrap()).into(), scene.path);
    let features = FeatureScene::all().unwrap().into_iter().map(read).map(|(text, path)| (path, text));
    features.chain([(Path::new(env!("CARGO_MANIFEST_DIR")).join("own.pov"), OWN_WORDS.into())]).collect()
}

/// The cursor is at the prefix's end. The checker would hide a panic, so the evaluator is called directly.
#[test]
fn every_prefix_of_the_feature_scenes_is_answered() {
    scenes().par_iter().for_each(|(path, text)| {
        let mut workspace = Workspace::new(setup());
        let working_folder = path.parent().unwrap().into();
        let mut evaluator = Evaluator::new(path, Setup { dry_run: true, working_folder, ..setup() });
        for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
            workspace.open(path, text[..end].into());
            let project = workspace.project(path).unwrap();
            ask_at(&project, end);
            ask_of_file(&project);
            evaluator.revise([(path.clone(), text.as_bytes()[..end].into())].into(), Default::default());
            evaluator.inspect(&Default::default(), false);
        }
    });
}

#[test]
fn every_place_of_a_scene_is_answered() {
    let (mut workspace, path) = (Workspace::new(setup()), Path::new("own.pov"));
    workspace.open(path, OWN_WORDS.into());
    let project = workspace.project(path).unwrap();
    for (offset, _) in OWN_WORDS.char_indices() {
        ask_at(&project, offset);
    }
}

#[test]
fn mutated_scenes_are_answered() {
    let (scenes, mut workspace) = (scenes(), Workspace::new(setup()));
    kinora_fuzz::run(300, |random| {
        let (path, sample) = &scenes[if random.bool() { scenes.len() - 1 } else { random.usize(..scenes.len()) }];
        let text =
            kinora_fuzz::mutate(random, sample, &["#macro", "#end", "fx", "{", "}", "(", "[", "<", "\"", ".", "#"]);
        workspace.open(path, text.clone());
        let project = workspace.project(path).unwrap();
        ask_of_file(&project);
        for _ in 0..8 {
            ask_at(&project, text.floor_char_boundary(random.usize(..=text.len())));
        }
        let (cancel, working_folder) = (kinora_base::Cancel::default(), path.parent().unwrap().into());
        let setup = Setup { dry_run: true, text: Some(text.into()), cancel: cancel.clone(), working_folder, ..setup() };
        let inspect = || Evaluator::new(path, setup).inspect(&Default::default(), false);
        kinora_fuzz::meanwhile(std::time::Duration::from_millis(100), || cancel.set(), inspect);
        workspace.close(path);
    });
}
