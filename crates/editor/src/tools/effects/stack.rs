//! The `fx` blocks of a cel or drawing as they are written, and edits to them.

use kinora_cel::effects::{self, Kind, Role, Sort};
use kinora_lang::edit::{Edit, Script, Track, spell};
use std::ops::Range;

/// One `fx name { .. }`.
pub struct Written {
    pub kind: &'static Kind,
    block: usize,
    tokens: Range<usize>,
    /// The tokens of each parameter's value, which are none for a bare switch. `None` if they cannot be told apart.
    values: Option<Vec<Option<Range<usize>>>>,
}

/// In the order that they apply.
pub fn stack(script: &Script, owner: usize) -> Vec<Written> {
    let inner = script.blocks().iter().enumerate().skip(owner).filter(|(_, block)| block.parent == Some(owner));
    let written = inner.filter(|(_, block)| script.word(block.keyword - 1) == "fx").filter_map(|(number, block)| {
        let (kind, close) = (effects::find(script.word(block.keyword))?, block.close?);
        let values = values(script, kind, block.keyword + 2..close);
        Some(Written { kind, block: number, tokens: block.keyword - 1..close + 1, values })
    });
    written.collect()
}

fn values(
    script: &Script,
    kind: &Kind,
    Range { start: mut at, end }: Range<usize>,
) -> Option<Vec<Option<Range<usize>>>> {
    let (mut values, mut unnamed) = (vec![None; kind.parameters.len()], 0..);
    let is_boundary = |at| at == end || script.word(at) == "," || kind.position(script.word(at)).is_some();
    while at < end {
        if script.word(at) == "," {
            at += 1;
            continue;
        }
        let index = kind.position(script.word(at)).inspect(|_| at += 1).or_else(|| unnamed.next())?;
        let after = match kind.parameters.get(index)?.sort {
            Sort::Switch if is_boundary(at) => at,
            Sort::Numbers | Sort::Figures => script.after_brackets(at)?,
            Sort::Figure if script.word(at + 1) == "{" => script.after_brackets(at + 1)?,
            Sort::Choice(_) | Sort::Figure | Sort::Sound => at + 1,
            _ => script.expression_end(at + usize::from(script.word(at).contains("rgb")))?,
        };
        (values[index], at) = (Some(at..after), after);
    }
    Some(values)
}

impl Written {
    pub fn is_editable(&self) -> bool {
        self.values.is_some()
    }

    fn value(&self, parameter: usize) -> Option<Range<usize>> {
        self.values.as_ref()?[parameter].clone()
    }

    /// `None` if the parameter is left out.
    pub fn text<'a>(&self, script: &'a Script, parameter: usize) -> Option<&'a str> {
        self.value(parameter)
            .map(|tokens| if tokens.is_empty() { "on" } else { &script.text()[script.bytes_of(tokens)] })
    }

    pub fn track<'a>(&self, script: &'a Script, parameter: usize) -> Option<&'a Track> {
        let tokens = self.value(parameter)?;
        script.tracks().iter().find(|track| track.tokens == tokens)
    }

    /// `None` unless it is a float or vector made of plain numbers.
    pub fn numbers(&self, script: &Script, parameter: usize, clock: f64) -> Option<Vec<f64>> {
        let row = &self.kind.parameters[parameter];
        let size = match row.sort {
            Sort::Number => 1,
            Sort::Vector(size) => size,
            _ => return None,
        };
        let mut numbers = match (self.value(parameter), self.track(script, parameter)) {
            (_, Some(track)) => track.value_at(clock)?,
            (Some(tokens), _) => script.field(tokens).parts(size)?,
            _ => row.default?.into(),
        };
        numbers.resize(size, numbers[0]);
        Some(numbers)
    }

    pub fn set(&self, script: &Script, parameter: usize, text: &str) -> Option<Vec<Edit>> {
        Some(vec![match self.value(parameter) {
            Some(tokens) if tokens.is_empty() => Edit::insert(script.bytes(tokens.start - 1).end, format!(" {text}")),
            Some(tokens) => Edit::replace(script.bytes_of(tokens), text),
            None => script.append(self.block, &[format!("{} {text}", self.kind.parameters[parameter].name)])?,
        }])
    }

    /// A track gets a key at `clock`, or one within `nearness` of it changes.
    pub fn set_numbers(
        &self,
        script: &Script,
        parameter: usize,
        numbers: &[f64],
        [clock, nearness]: [f64; 2],
    ) -> Option<Vec<Edit>> {
        let [least, most] = self.kind.parameters[parameter].range;
        let numbers: Vec<f64> = numbers.iter().map(|number| number.clamp(least, most)).collect();
        match self.track(script, parameter) {
            Some(track) => script.set_stop(track, clock, nearness, &numbers),
            None => self.set(script, parameter, &spell(&numbers)),
        }
    }

    /// Makes a plain value into a track that gets to it from the default by `clock`, or by the end if that is 0.
    pub fn key(&self, script: &Script, parameter: usize, clock: f64) -> Option<Vec<Edit>> {
        let to = self.numbers(script, parameter, clock)?;
        let from = self.kind.parameters[parameter].default.map_or(to.clone(), |default| default[..to.len()].into());
        let end = spell(&[if clock > 0.0 { clock } else { 1.0 }]);
        self.set(script, parameter, &format!("From (0, {}) To ({end}, {})", spell(&from), spell(&to)))
    }

    pub fn remove(&self, script: &Script) -> Vec<Edit> {
        vec![script.remove(self.tokens.clone())]
    }

    pub fn swap(&self, script: &Script, other: &Self) -> Vec<Edit> {
        let [mine, theirs] = [self, other].map(|written| script.bytes_of(written.tokens.clone()));
        vec![Edit::replace(mine.clone(), &script.text()[theirs.clone()]), Edit::replace(theirs, &script.text()[mine])]
    }
}

/// The names of the drawings that are declared before a block.
pub fn drawings_before(script: &Script, block: usize) -> Vec<&str> {
    let start = script.blocks()[block].keyword;
    let earlier = script.blocks()[..block].iter().filter(|other| other.close.is_some_and(|close| close < start));
    earlier
        .filter(|other| script.word(other.keyword) == "drawing")
        .filter_map(|other| script.declared_name(other.keyword))
        .collect()
}

/// A new effect that can be seen at once. `None` if it needs a drawing and there is none.
pub fn new_effect(kind: &Kind, drawing: Option<&str>) -> Option<String> {
    let mut is_possible = true;
    let call = kind.call(|parameter| match (parameter.role, parameter.sort) {
        (Role::Optional, _) => String::new(),
        (_, sort @ (Sort::Figure | Sort::Figures)) => {
            is_possible &= drawing.is_some();
            let name = drawing.unwrap_or_default();
            if sort == Sort::Figure { name.into() } else { format!("{{ {name}, {name} }}") }
        }
        (Role::Required, Sort::Vector(_)) => "<500, 500>".into(),
        _ => parameter.showcase.into(),
    });
    is_possible.then_some(call)
}

#[cfg(test)]
mod tests {
    use super::*;
    use kinora_lang::edit::apply;

    const CEL: &str = "cel { A fx wave { 0.1, From (0, 1) To (1, 3) pin axis 2*B } fx spin { 90 } fill rgb 1 }";

    fn edited(edit: impl Fn(&Script, &[Written]) -> Option<Vec<Edit>>) -> String {
        let script = Script::new(CEL.into());
        apply(CEL, edit(&script, &stack(&script, 0)).unwrap())
    }

    #[test]
    fn values_are_found_by_position_and_by_name() {
        let script = Script::new(CEL.into());
        let wave = &stack(&script, 0)[0];
        assert_eq!(
            [0, 1, 2, 4].map(|index| wave.numbers(&script, index, 0.5)),
            [Some(vec![0.1]), Some(vec![2.0]), Some(vec![0.0]), None]
        );
        assert_eq!([3, 4].map(|index| wave.text(&script, index)), [Some("on"), Some("2*B")]);
    }

    #[test]
    fn effects_are_set_keyed_reordered_and_removed() {
        assert!(
            edited(|script, stack| stack[1].set_numbers(script, 1, &[0.0, 1.0], [0.0; 2]))
                .contains("{ 90 pivot <0, 1> }")
        );
        assert!(
            edited(|script, stack| stack[0].set_numbers(script, 1, &[7.0], [0.5, 0.01]))
                .contains("To (0.5, 7) To (1, 3)")
        );
        assert!(edited(|script, stack| stack[0].set(script, 3, "off")).contains("pin off axis"));
        assert!(edited(|script, stack| stack[1].key(script, 0, 0.25)).contains("spin { From (0, 0) To (0.25, 90) }"));
        assert!(
            edited(|script, stack| Some(stack[1].swap(script, &stack[0])))
                .starts_with("cel { A fx spin { 90 } fx wave {")
        );
        assert_eq!(edited(|script, stack| Some(stack[0].remove(script))), "cel { A fx spin { 90 } fill rgb 1 }");
    }

    #[test]
    fn every_new_effect_can_be_edited() {
        for kind in effects::all() {
            let script = Script::new(format!("cel {{ A {} }}", new_effect(kind, Some("B")).unwrap()));
            assert!(stack(&script, 0)[0].text(&script, 0).is_some(), "{}", script.text());
        }
    }
}
