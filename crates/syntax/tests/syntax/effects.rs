//! Reading and editing `fx` entries.

use crate::{edited, parse, playhead};
use kinora_cel::effects;
use kinora_syntax::{Edit, EffectCall, new_effect};

const CEL: &str = "cel { A fx wave { 0.1, From (0, 1) To (1, 3) pin axis 2*B } fx spin { 90 } fill rgb 1 }";

#[test]
fn values_are_found_by_position_and_by_name() {
    let tree = parse(CEL);
    let wave = &tree.effects(0)[0];
    let numbers = [Some(vec![0.1]), Some(vec![2.0]), Some(vec![0.0]), None];
    assert_eq!([0, 1, 2, 4].map(|index| wave.field(index).unwrap().numbers_at(0.5)), numbers);
    assert_eq!([3, 4].map(|index| wave.text(index)), [Some("on"), Some("2*B")]);
}

#[test]
fn effects_are_set_keyed_reordered_and_removed() {
    let after = |edit: &dyn Fn(&[EffectCall]) -> Option<Vec<Edit>>| edited(CEL, |tree| edit(&tree.effects(0)).unwrap());
    let set = |parameter, text| {
        edited(CEL, |tree| {
            tree.set_field(&tree.effects(0)[0].field(parameter).unwrap(), text, playhead(0.5, false)).unwrap()
        })
    };
    assert!(after(&|stack| stack[1].write(1)).contains("{ 90 pivot <0.5, 0.5> }"));
    assert!(set(1, "7").contains("To (0.5, 7) To (1, 3)") && set(4, "-90").contains("pin axis -90 }"));
    assert!(after(&|stack| stack[0].set(3, "off")).contains("pin off axis"));

    assert!(after(&|stack| Some(stack[1].swap(&stack[0]))).starts_with("cel { A fx spin { 90 } fx wave {"));
    assert_eq!(after(&|stack| Some(stack[0].remove())), "cel { A fx spin { 90 } fill rgb 1 }");
}

#[test]
fn every_new_effect_can_be_edited() {
    for kind in effects::all() {
        let tree = parse(&format!("cel {{ A {} }}", new_effect(kind, Some("B")).unwrap()));
        assert!(tree.effects(0)[0].text(0).is_some(), "{}", tree.text());
    }
}
