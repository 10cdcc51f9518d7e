//! Any text has a tree that holds all of it, and no view or edit panics on it.

use crate::{parse, playhead};
use kinora_base::{Aabb, DVec2, DVec3};
use kinora_syntax::{Highlight, SyntaxTree, TransformDelta, TransformKind, apply};
use std::path::Path;

const EXTRAS: [&str; 18] = [
    "{",
    "}",
    "(",
    ")",
    "[",
    "<",
    "\"",
    "/*",
    "#",
    "é",
    "\\",
    "\x1a",
    "\u{a0}",
    " #else ",
    " #end ",
    " #if (A) ",
    " #declare ",
    " fx wave {",
];

/// Returns the examples, the feature scenes and the built-in includes.
fn scenes() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut paths = ["../../examples", "../kinora/tests/scenes", "../lang/includes"].map(|it| root.join(it)).to_vec();
    let mut scenes = Vec::new();
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
        if path.extension().is_some_and(|extension| extension == "pov" || extension == "inc") {
            scenes.push(std::fs::read_to_string(path).expect("a scene in UTF-8"));
        }
    }
    assert!(scenes.len() > 50);
    scenes.sort();
    scenes
}

/// Checks that the tokens and what lies between them spell the text, and that each block lies within its parent.
fn assert_lossless(text: &str) {
    let (tree, mut spelt, mut tokens) = (parse(text), String::new(), 0);
    for (bytes, class) in tree.highlights() {
        let piece = &text[bytes.clone()];
        match class {
            Highlight::Comment => assert!(piece.starts_with(['/', '\x1a']), "{piece:?}"),
            Highlight::Whitespace => assert!(!piece.contains(|letter: char| letter.is_ascii_graphic()), "{piece:?}"),
            _ => {
                assert_eq!(bytes, tree.bytes(tokens), "{text:?}");
                tokens += 1;
            }
        }
        spelt.push_str(piece);
    }
    assert_eq!((&*spelt, tokens), (text, tree.token_count()));
    for block in tree.blocks() {
        let (start, end) = block.parent.map(|at| &tree.blocks()[at]).map_or((0, tokens), |it| (it.keyword + 1, it.end));
        assert!(start <= block.keyword && block.keyword + 1 < block.end && block.end <= end, "{block:?} in {text:?}");
    }
}

/// Asks for every view and many edits, of the last `most` blocks.
fn use_everything(tree: &SyntaxTree, most: usize) {
    let text = tree.text();
    assert_eq!(String::from_iter(tree.highlights().map(|(bytes, _)| &text[bytes])), text);
    let mut edits = vec![vec![tree.append_lines("a")], vec![tree.set_frame_rate(1.0)]];
    edits.push(Vec::from_iter(tree.include_key_macros()));
    for (at, _) in tree.directives().take(most) {
        assert!((at + 1..=tree.token_count()).contains(&tree.directive_end(at)), "{text:?}");
        _ = (tree.macro_at(at), tree.definition_of(at + 1));
    }
    for track in tree.tracks().iter().take(most) {
        _ = (track.value_at(0.5), tree.property(track));
        edits
            .extend([tree.remove_keyframes(track, |keyframe| keyframe == 1), tree.set_easing(track, 1, "smooth", 2.0)]);
        edits.extend(tree.set_keyframe(track, playhead(0.3, true), &[1.0]));
    }
    for block in (0..tree.blocks().len()).rev().take(most) {
        let items = tree.items(block);
        assert!(items.iter().all(|item| !item.tokens.is_empty() && item.tokens.end <= tree.blocks()[block].end));
        assert!(items.is_sorted_by(|item, next| item.tokens.end <= next.tokens.start));
        _ = (tree.block_label(block), tree.block_to_parent(block, 0.5), tree.enclosing_block(text.len() / 2));
        let pivot = tree.pivot(block, Aabb::new(DVec3::ONE, DVec3::ONE), 0.5);
        let (delta, now) = (TransformDelta { kind: TransformKind::Rotate, by: DVec3::Y, pivot }, playhead(0.5, true));
        edits.extend(tree.transform_by(block, &delta, now));
        edits.extend(tree.set_item(block, "location", [DVec3::X, DVec3::Y], now));
        edits.extend(tree.reaches(block).iter().filter_map(|reach| tree.move_reach(reach, DVec3::Y, 0.25, now)));
        edits.extend([tree.follow_image_size(block), tree.group_blocks(&[block], "Group")].into_iter().flatten());
        edits.push(Vec::from_iter(tree.rename_block(block, "Name")));
        _ = (tree.walk_points(block), tree.pose_used_by(block), tree.copy_block(block));
        edits.extend(tree.move_control_point(block, [1, 1], DVec3::Y, now));
        edits.extend(tree.effects(block).iter().filter_map(|effect| effect.field(0).and(effect.write(0))));
        for outline in tree.outlines(block).iter().filter(|outline| !outline.points.is_empty()) {
            edits.push(Vec::from_iter(tree.remove_point(outline, 0)));
            edits.push(vec![tree.insert_point(&outline.points[0], DVec2::ONE)]);
        }
        edits.extend([tree.duplicate_block(block), tree.remove_block(block)].map(Vec::from_iter));
    }
    for edits in edits {
        assert!(edits.iter().all(|edit| text.get(edit.range.clone()).is_some()), "{edits:?} in {text:?}");
    }
}

#[test]
fn every_prefix_of_our_scenes_is_kept_whole() {
    // A cut changes only what is near it, so a long scene is taken in parts, which also start at odd places.
    const PART: usize = 400;
    for scene in scenes() {
        for (cut, _) in scene.char_indices() {
            assert_lossless(&scene[scene.floor_char_boundary(cut / PART * PART)..cut]);
        }
        assert_lossless(&scene);
    }
}

#[test]
fn mutated_and_half_typed_scenes_are_kept_whole_and_can_be_edited() {
    let scenes = scenes();
    kinora_fuzz::run(2000, |random| {
        let text = String::from_utf8_lossy(&kinora_fuzz::damage(random, &scenes, &EXTRAS)).into_owned();
        let text = if random.bool() { &text } else { &text[..text.floor_char_boundary(random.usize(..=text.len()))] };
        assert_lossless(text);
        use_everything(&parse(text), 12);
    });
}

#[test]
fn every_cut_of_an_awkward_text_can_be_edited() {
    let whole = "\u{feff}#version 3.7; é box { <1,2> #if (A) rotate From (0, <a,1>) Using (\"A\",1,1,\"\") \
        To_Using (1, 2, \"\") #end /* \" */ } # /**/ local (A.b, C[1]) = 1.5.2 #fopen F \"\\\\\" read\0 \
        #macro M(optional P) cel { fx wave { amount } outline { <0, 0> via <1, 1> } } #end \x1a }";
    for (cut, _) in whole.char_indices() {
        for text in [&whole[..cut], &whole[cut..]] {
            assert_lossless(text);
            let tree = parse(text);
            use_everything(&tree, usize::MAX);
            assert!(apply(text, vec![tree.set_frame_rate(1.0)]).contains("FRAME_RATE 1"));
        }
    }
}

#[test]
fn very_deep_nesting_needs_no_stack() {
    const DEPTH: usize = 20_000;
    let pairs = [("union {", "}"), ("(", ")"), ("#if (1) ", "#end "), ("#macro M() ", "#end "), ("/*", "*/")];
    let work = move || {
        for (open, close) in
            pairs.into_iter().chain([("From (0, ", ") To (1, 1)"), ("-", "1"), ("box { scale <", ">}")])
        {
            for text in [open.repeat(DEPTH), open.repeat(DEPTH) + &close.repeat(DEPTH)] {
                assert_lossless(&text);
                use_everything(&parse(&text), 1);
            }
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}
