//! What the tree and its views find in a text.

use crate::parse;
use kinora_syntax::{DefinitionKind, Highlight, SyntaxTree};

/// Writes the tokens, with marks around each block, pair of brackets and construct.
fn shape(tree: &SyntaxTree) -> String {
    let mut words = Vec::from_iter((0..tree.token_count()).map(|at| tree.token_text(at).to_owned()));
    let blocks = tree.blocks().iter().map(|block| (block.keyword, block.end, ['‹', '›']));
    let opening = (0..words.len()).filter(|&at| tree.block_at(at).is_none());
    let brackets = opening.filter_map(|at| Some((at, tree.after_brackets(at)?, ['‹', '›'])));
    let constructs = tree.constructs().iter().filter_map(|it| Some((it.start, it.close? + 1, ['«', '»'])));
    for (start, end, [open, close]) in blocks.chain(brackets).chain(constructs) {
        words[start].insert(0, open);
        words[end - 1].push(close);
    }
    words.join(" ")
}

#[test]
fn blocks_brackets_and_constructs_are_paired_even_where_they_cross() {
    for (text, expected) in [
        ("#if (A) box { <1, 2> } #end", "«#if ‹( A )› ‹box { <1, 2> }› #end»"),
        ("#macro M() union { #end a }", "«#macro M ‹( )› ‹union { #end» a }›"),
        ("#if (A) union { #else merge { #end }", "«#if ‹( A )› ‹union {› #else ‹merge { #end» }›"),
        ("box { f( } g(1))", "‹box { f ( }› g ‹( 1 )› )"),
        ("} union { box { 1 }", "} ‹union { ‹box { 1 }››"),
        ("A <1, 2> # // c\n declare", "A < 1 , 2 > # // c\n declare"),
    ] {
        assert_eq!(shape(&parse(text)), expected);
    }
}

#[test]
fn the_block_at_a_cursor_is_found_while_it_is_still_open() {
    let text = "box { pigment { rgb 1 } finish { pho";
    let tree = parse(text);
    let name = |offset| Some(tree.spec_of(tree.enclosing_block(offset)?)?.name);
    let expected = [None, Some("box"), Some("box"), Some("pigment"), Some("box"), Some("finish")];
    assert_eq!([2, 5, 9, 16, 23, text.len()].map(name), expected);
}

#[test]
fn a_block_is_what_its_surroundings_make_it() {
    let tree = parse(
        "global_settings { photons { } } blob { sphere { } photons { } } #declare R = rig { joint \"a\" { } } \
         #default { } cel { fx circle { } }",
    );
    let takes = |block, word| tree.spec_of(block).unwrap().has(word);
    assert!(takes(1, "spacing") && !takes(1, "target") && takes(4, "target"));
    assert!(takes(3, "pigment") && !takes(3, "hollow") && takes(6, "hinge") && takes(7, "finish"));
    assert!(tree.spec_of(9).is_none());
}

#[test]
fn items_are_cut_as_the_table_says() {
    let items = |text| {
        let tree = parse(text);
        Vec::from_iter(
            tree.items(0).iter().map(|item| format!("{}: {}", item.name(), tree.text_of(item.tokens.clone()))),
        )
    };
    assert_eq!(
        items("cone { P + x, R 0 .5 open #if (A) Shiny(2) #end scale 2*y hollow off }"),
        [
            "base: P + x",
            "base radius: R",
            "cap: 0",
            "cap radius: .5",
            "open: open",
            ": #if (A)",
            ": Shiny(2)",
            ": #end"
        ]
        .into_iter()
        .chain(["scale: scale 2*y", "hollow: hollow off"])
        .collect::<Vec<_>>()
    );
    assert_eq!(
        items("finish { Base metallic phong albedo 1 ambient Red filter 1 reflection { 1 } diffuse }"),
        ["base: Base", "metallic: metallic", "phong: phong albedo 1", "ambient: ambient Red filter 1"]
            .into_iter()
            .chain(["reflection: reflection { 1 }", "diffuse: diffuse"])
            .collect::<Vec<_>>()
    );
    let meaning = |text| parse(text).items(0)[1].word.unwrap().meaning;
    assert_ne!(meaning("pigment { crackle form 1 }"), meaning("pigment { pavement form 1 }"));
}

#[test]
fn declarations_and_macros_have_their_parts() {
    for (text, names, value) in [
        ("#declare A = 1 + f(2); box", "A", "1 + f(2)"),
        ("#local C = colour Red filter 0.5; box", "C", "colour Red filter 0.5"),
        ("#declare deprecated once \"old\" T = texture { } texture { } box", "T", "texture { } texture { }"),
        ("#declare (A, , optional B) = (1, 2, 3); box", "A B", "(1, 2, 3)"),
        ("declare L[I].k = array[2] { 1, 2 } box", "L", "array[2] { 1, 2 }"),
        ("#declare F = function(a) { a } box", "F", "function(a) { a }"),
    ] {
        let tree = parse(text);
        let declaration = tree.declaration_at(0).unwrap();
        assert_eq!(Vec::from_iter(declaration.names.iter().map(|&name| tree.word(name))).join(" "), names);
        assert_eq!((tree.text_of(declaration.value), tree.word(declaration.tokens.end)), (value, "box"));
    }
    let tree = parse("#macro M(A, optional B) #if (A) B #end #end");
    let found = tree.macro_at(0).unwrap();
    assert_eq!(Vec::from_iter(found.parameters.iter().map(|&name| tree.word(name))), ["A", "B"]);
    assert_eq!((tree.word(found.name), tree.text_of(found.body)), ("M", "#if (A) B #end"));
}

#[test]
fn a_name_refers_to_the_nearest_definition_in_scope() {
    use DefinitionKind::{Global, Local, LoopCounter, Macro, Parameter};
    let tree = parse(
        "#declare A = 1; #macro M(A) A #local B = Late; B #end A M(D.A) B #for (I, 0, 1) I #end \
         #declare Late = function(A) { A } #declare A[0] = 2; // A",
    );
    let kinds = |name| Vec::from_iter(tree.names().uses(name).iter().map(|&at| Some(tree.definition_of(at)?.kind)));
    assert_eq!(kinds("A"), [Parameter, Global, Parameter, Global].map(Some));
    assert_eq!(kinds("B"), [Some(Local), None]);
    assert_eq!([kinds("M"), kinds("I"), kinds("Late")], [Macro, LoopCounter, Global].map(|kind| [Some(kind)]));
    assert_eq!(tree.names().defined().count(), 5);
    assert!(tree.defines("M") && !tree.defines("D"));
}

#[test]
fn each_piece_of_text_has_a_class() {
    use Highlight::*;
    let tree = parse("#local A=box{From x<\"\"1}//");
    let expected = [
        Directive, Whitespace, Name, Punct, Block, Punct, Track, Whitespace, Keyword, Punct, String, Number, Punct,
        Comment,
    ];
    assert_eq!(Vec::from_iter(tree.highlights().map(|(_, class)| class)), expected);
}

#[test]
fn a_curve_holds_before_and_after_its_keys_and_steps_where_they_meet() {
    let tree = parse("From (0.25, 1) To (0.5, 3) To (0.5, 7) To_Using (1, <9, 7>, \"T\")");
    let values = tree.tracks()[0].values_at(&[0.0, 0.375, 0.5, 0.625, 0.75, 1.0, 2.0]).unwrap();
    assert_eq!(Vec::from_iter(values.iter().map(|value| value[0])), [1.0, 2.0, 7.0, 8.0, 9.0, 7.0, 7.0]);
}

#[test]
fn the_opening_comment_ends_at_a_blank_line() {
    let lines = kinora_syntax::header::opening_comments("// A ball.\r\n// ANIMATION 400\r\n\r\n// Its size.\nbox");
    assert_eq!(Vec::from_iter(lines), ["A ball.", "ANIMATION 400"]);
}
