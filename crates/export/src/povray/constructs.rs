//! Puts the results of constructs that POV-Ray lacks in their place.
//!
//! A short result that never changes is written where the construct was. Others go into arrays, one entry for each
//! evaluation, in a file for each frame or, where all frames agree, in one for the whole film.

use super::layout::Layout;
use super::outcomes::{Baked, Kind};
use super::sources::{Place, SourceId, Sources};
use super::time;
use crate::destination::Destination;
use kinora_base::{Content, Digest};
use kinora_film::{Result, Timeline};
use kinora_lang::Frame;
use kinora_lang::recording::Recording;
use std::collections::{BTreeMap, BTreeSet};

const COMMON_FILE: &str = "baked/all.inc";
/// The bytes of the longest result that is written where its construct was.
const LONGEST_IN_PLACE: usize = 400;

/// A text, and the byte at which a construct starts in it.
type Start = (SourceId, usize);

/// All constructs of a film. Only one frame's results are held, since a film's meshes may not fit in memory.
#[derive(Default)]
pub struct Constructs(BTreeMap<Start, Site>);

/// One evaluation of a construct.
struct Evaluation {
    place: Place,
    result: Baked,
    /// How often it drew from each random stream. `None` stands for opening new ones.
    calls: BTreeMap<Option<usize>, usize>,
}

/// A construct in the source, over all frames.
#[derive(Default)]
struct Site {
    place: Place,
    /// The evaluations of the first frame that had any.
    first: Vec<Evaluation>,
    digest: Digest,
    varies_by_frame: bool,
    streams: BTreeSet<Option<usize>>,
    /// Whether some results have a pigment (true), and whether some have none (false).
    pigments: BTreeSet<bool>,
}

/// The evaluations of one frame, by construct.
fn evaluations(recording: &Recording, sources: &mut Sources) -> Result<BTreeMap<Start, Vec<Evaluation>>> {
    let mut by_start = BTreeMap::<_, Vec<_>>::new();
    for construct in &recording.constructs {
        let place = sources.place(&construct.extent);
        let result = Baked::of(&construct.outcome).map_err(|why| {
            let word = sources.get(place.source).script.first_word(&place);
            sources.refusal(&place, format_args!("this `{word}` cannot be exported, because {why}"))
        })?;
        let draws = construct.draws.iter().map(|(&stream, &count)| (Some(stream), count));
        let calls = draws.chain((construct.seeds > 0).then_some((None, construct.seeds))).collect();
        by_start.entry((place.source, place.start)).or_default().push(Evaluation { place, result, calls });
    }
    Ok(by_start)
}

impl Evaluation {
    fn digest(&self) -> Digest {
        let calls = Vec::from_iter(self.calls.iter().map(|(&stream, &count)| (stream, count)));
        (&self.result.text, &self.result.pigment, calls).digest()
    }
}

impl Constructs {
    /// Takes in the constructs of one frame.
    pub fn add_frame(&mut self, recording: &Recording, sources: &mut Sources) -> Result<()> {
        for (start, all) in evaluations(recording, sources)? {
            let digest = Vec::from_iter(all.iter().map(Evaluation::digest)).digest();
            let site = self.0.entry(start).or_insert_with(|| Site { place: all[0].place, digest, ..Site::default() });
            let is_alike = |one: &Evaluation| one.result == site.first[0].result && one.calls.is_empty();
            site.varies_by_frame |= digest != site.digest && !(site.is_constant() && all.iter().all(is_alike));
            for one in &all {
                site.place.end = site.place.end.min(one.place.end);
                site.streams.extend(one.calls.keys());
                site.pigments.insert(one.result.pigment.is_some());
            }
            if site.first.is_empty() {
                site.first = all;
            }
        }
        Ok(())
    }

    /// Whether each frame needs a file of its own.
    pub fn vary_by_frame(&self) -> bool {
        self.0.values().any(|site| site.varies_by_frame)
    }

    /// Each construct with the name of its array.
    fn named(&self) -> impl Iterator<Item = (String, &Start, &Site)> {
        (1..).zip(&self.0).map(|(number, (start, site))| (format!("Baked_{number}"), start, site))
    }

    /// Replaces each construct in the scene's texts.
    pub fn replace_in(&self, sources: &mut Sources) {
        for (name, _, site) in self.named() {
            sources.edit(&site.place).replace(&site.place, &site.replacement(&name));
        }
    }

    /// Adds [`COMMON_FILE`] if the scene needs it, and gives the directive that includes it.
    pub fn supply(&self, layout: &mut Layout, timeline: &Timeline) -> Option<String> {
        let mut text = String::new();
        for (name, _, site) in self.named().filter(|(.., site)| !site.is_in_place()) {
            text += &format!("#declare {name}_At = -1;\n");
            if !site.varies_by_frame {
                text += &site.arrays(&name, if site.is_constant() { &site.first[..1] } else { &site.first });
            }
        }
        if self.vary_by_frame() {
            text += &format!("#include concat(\"baked/frame\", {}, \".inc\")\n", time::frame_name_expression(timeline));
        }
        if text.is_empty() {
            return None;
        }
        layout.add(COMMON_FILE, text);
        Some(format!("#include \"{COMMON_FILE}\""))
    }

    /// Writes the file of one frame, if frames have such files.
    pub fn write_frame(&self, frame: &Frame, sources: &mut Sources, destination: &mut Destination) -> Result<()> {
        if !self.vary_by_frame() {
            return Ok(());
        }
        let (number, frame) = (time::frame_name(&frame.clock), evaluations(&frame.recording, sources)?);
        let varying = self.named().filter(|(.., site)| site.varies_by_frame);
        let arrays = varying.filter_map(|(name, start, site)| Some(site.arrays(&name, frame.get(start)?)));
        let text = format!("// Frame {number}\n{}", arrays.collect::<String>());
        destination.put(format!("baked/frame{number}.inc"), text.as_bytes())
    }
}

impl Site {
    fn is_constant(&self) -> bool {
        !self.varies_by_frame
            && self.streams.is_empty()
            && self.first.iter().all(|one| one.result == self.first[0].result)
    }

    /// A result is written in place only if it has a single line, so that the scene's lines keep their numbers.
    fn is_in_place(&self) -> bool {
        let Baked { text, pigment, .. } = &self.first[0].result;
        self.is_constant() && text.len() <= LONGEST_IN_PLACE && !text.contains('\n') && pigment.is_none()
    }

    /// What stands for the construct. Its directives lie within parentheses, where POV-Ray runs them in any context.
    fn replacement(&self, name: &str) -> String {
        let (first, mut steps) = (&self.first[0].result, String::new());
        let index = if self.is_constant() { "0".into() } else { format!("{name}_At") };
        if !self.is_constant() {
            steps = format!("#declare {index} = {index} + 1; ");
            for (column, stream) in self.streams.iter().enumerate() {
                let call = stream.map_or("seed(0)".into(), |stream| format!("rand({stream})"));
                steps += &format!("#for (Baked_Turn, 1, {name}_{column}[{index}]) #declare Baked_Draw = {call}; #end ");
            }
        }
        let value = if self.is_in_place() { first.text.clone() } else { format!("{name}[({steps}{index})]") };
        let pigment = format!("pigment {{ {name}_Pigment[{index}] }}");
        match first.kind {
            Kind::Number => format!("({value})"),
            Kind::Value => value,
            Kind::DeclaredNumber => format!("({value});"),
            Kind::Pattern => format!("pigment_pattern {{ {value} }}"),
            Kind::Transform => format!("transform {{ {value} }}"),
            Kind::Object if !self.pigments.contains(&true) => format!("object {{ {value}"),
            Kind::Object if !self.pigments.contains(&false) => format!("object {{ {value} {pigment}"),
            Kind::Object => format!("object {{ {value} #ifdef ({name}_Pigment[{index}]) {pigment} #end"),
            Kind::Union => format!("union {{ object {{ {value} }}"),
            Kind::Placeholder if steps.is_empty() => first.text.clone(),
            Kind::Placeholder => format!("str(({steps}0), 0, 0)"),
            Kind::Nothing => steps,
        }
    }

    fn arrays(&self, name: &str, all: &[Evaluation]) -> String {
        let array = |name: &str, entries: Vec<String>| {
            format!("#declare {name} = array[{}] {{\n{}\n}}\n", entries.len(), entries.join(",\n"))
        };
        let includes = BTreeSet::from_iter(all.iter().flat_map(|one| &one.result.includes));
        let mut text = String::from_iter(includes.into_iter().map(String::as_str));
        if !matches!(all[0].result.kind, Kind::Placeholder | Kind::Nothing) {
            text += &array(name, all.iter().map(|one| one.result.text.clone()).collect());
        }
        if self.pigments.contains(&true) {
            text += &format!("#declare {name}_Pigment = array[{}]\n", all.len());
            for (index, pigment) in
                (0..).zip(all).filter_map(|(index, one)| Some((index, one.result.pigment.as_ref()?)))
            {
                text += &format!("#declare {name}_Pigment[{index}] = {pigment}\n");
            }
        }
        for (column, stream) in self.streams.iter().enumerate() {
            let count = |one: &Evaluation| one.calls.get(stream).copied().unwrap_or(0).to_string();
            text += &array(&format!("{name}_{column}"), all.iter().map(count).collect());
        }
        text
    }
}
