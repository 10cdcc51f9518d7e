//! Puts the results of constructs that POV-Ray lacks in their place.
//!
//! A result that never changes is written where the construct was. Others go into arrays, one entry for each evaluation,
//! in a file for each frame or, where all frames agree, in one for the whole film.

use super::bundle::{Bundle, Folder};
use crate::engine::Source;
use crate::{Job, Result, refuse};
use kinora_base::{Content, Digest};
use kinora_lang::{Baked, BakedUse, Evaluator, Hint, HintedPlace, Setup};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

const COMMON_FILE: &str = "baked/all.inc";
const LONGEST_IN_PLACE: usize = 400;

/// A file, and where a construct starts in it.
type Place = (PathBuf, usize);

/// A construct in the source, over all frames.
struct Site {
    bytes: Range<usize>,
    /// In the first frame that had any.
    uses: Vec<BakedUse>,
    digest: Digest,
    varies_by_frame: bool,
    /// Those that it draws from. `None` stands for opening new ones.
    streams: BTreeSet<Option<usize>>,
}

pub struct Baking {
    sites: BTreeMap<Place, Site>,
    hints: BTreeSet<HintedPlace>,
}

/// Gives each frame's uses, by site. Returns the hints of all frames.
fn each_frame(
    source: &Source,
    job: &Job,
    mut take: impl FnMut(u32, BTreeMap<Place, Vec<BakedUse>>) -> Result<()>,
) -> Result<BTreeSet<HintedPlace>> {
    let setup = Setup { bake: true, reuse: false, dry_run: true, sink: Arc::new(|_| {}), ..source.setup.clone() };
    let (mut evaluator, mut hints) = (Evaluator::new(&source.path, setup), BTreeSet::new());
    for &number in &job.frames {
        let frame = evaluator.evaluate(&job.timeline.clock(number, job.offset))?;
        let may_vary = frame.may_vary();
        let mut by_site = BTreeMap::<_, Vec<_>>::new();
        for used in frame.baked {
            by_site.entry((used.file.clone(), used.bytes.start)).or_default().push(used);
        }
        hints.extend(frame.hints);
        take(number, by_site)?;
        if !may_vary {
            break;
        }
    }
    Ok(hints)
}

fn calls(used: &BakedUse, stream: Option<usize>) -> usize {
    stream.map_or(used.seeds, |stream| used.draws.get(&stream).copied().unwrap_or(0))
}

impl Baking {
    /// Only one frame's results are held at a time, since a film's meshes may not fit in memory.
    pub fn survey(source: &Source, job: &Job) -> Result<Self> {
        let mut sites = BTreeMap::<Place, Site>::new();
        let hints = each_frame(source, job, |_, frame| {
            for (place, uses) in frame {
                let counts =
                    |used: &BakedUse| used.draws.iter().map(|(&stream, &count)| (stream, count)).collect::<Vec<_>>();
                let digest =
                    uses.iter().map(|used| (used.result.text(), used.seeds, counts(used))).collect::<Vec<_>>().digest();
                let site = sites.entry(place).or_insert_with(|| Site {
                    bytes: uses[0].bytes.clone(),
                    uses: uses.clone(),
                    digest,
                    varies_by_frame: false,
                    streams: BTreeSet::new(),
                });
                let is_alike =
                    |used: &BakedUse| used.result == site.uses[0].result && used.seeds + used.draws.len() == 0;
                site.varies_by_frame |= digest != site.digest && !(site.is_constant() && uses.iter().all(is_alike));
                for used in &uses {
                    site.bytes.end = site.bytes.end.min(used.bytes.end);
                    site.streams.extend(used.draws.keys().copied().map(Some).chain((used.seeds > 0).then_some(None)));
                }
            }
            Ok(())
        })?;
        Ok(Self { sites, hints })
    }

    pub fn has_keyed_scales(&self) -> bool {
        self.hints.iter().any(|(.., hint)| *hint == Hint::KeyedScale)
    }

    fn numbered(&self) -> impl Iterator<Item = (String, &Place, &Site)> {
        (1..).zip(&self.sites).map(|(number, (place, site))| (format!("Baked_{number}"), place, site))
    }

    pub fn rewrite(&self, bundle: &mut Bundle) -> Result<()> {
        let real = |file: &PathBuf| fs::canonicalize(file).unwrap_or_else(|_| file.clone());
        let mut by_file = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
        for (name, (file, _), site) in self.numbered() {
            by_file.entry(real(file)).or_default().0.push((site.bytes.clone(), site.replacement(&name)));
        }
        for (file, offset, hint) in &self.hints {
            by_file.entry(real(file)).or_default().1.push((*offset, *hint));
        }
        let mut left: BTreeSet<&PathBuf> = by_file.keys().collect();
        for (script, original) in bundle.scripts() {
            if let Some((file, (constructs, hints))) = by_file.get_key_value(original) {
                left.remove(file);
                script.replace(constructs.iter().cloned());
                if let Err(line) = script.spell_out(hints) {
                    refuse!(
                        "{}:{line}: a `scale` that is keyed to 0 cannot be exported with a directive in its value: put the value in parentheses",
                        file.display()
                    );
                }
            }
        }
        if let Some(file) = left.first() {
            refuse!(
                "{} holds words or values that POV-Ray cannot take, but is not copied by the export: move them",
                file.display()
            );
        }
        Ok(())
    }

    /// Adds [`COMMON_FILE`] if the scene needs it, and gives the directive that includes it.
    pub fn supply(&self, bundle: &mut Bundle) -> Result<Option<String>> {
        let mut text = String::new();
        for (name, _, site) in self.numbered().filter(|(.., site)| !site.is_in_place()) {
            text += &format!("#declare {name}_At = -1;\n");
            if !site.varies_by_frame {
                text += &site.arrays(&name, if site.is_constant() { &site.uses[..1] } else { &site.uses });
            }
        }
        if self.sites.values().any(|site| site.varies_by_frame) {
            text += "#include concat(\"baked/frame\", str(frame_number, 0, 0), \".inc\")\n";
        }
        if text.is_empty() {
            return Ok(None);
        }
        bundle.reserve("baked")?;
        bundle.add(COMMON_FILE, text);
        Ok(Some(format!("#include \"{COMMON_FILE}\"")))
    }

    /// Evaluates the film again, and writes each frame's file.
    pub fn write_frames(&self, source: &Source, job: &Job, folder: &mut Folder) -> Result<()> {
        if !self.sites.values().any(|site| site.varies_by_frame) {
            return Ok(());
        }
        each_frame(source, job, |number, frame| {
            let varying = self.numbered().filter(|(.., site)| site.varies_by_frame);
            let arrays = varying.filter_map(|(name, place, site)| Some(site.arrays(&name, frame.get(place)?)));
            let text = format!("// Frame {number}\n{}", arrays.collect::<String>());
            folder.put(&format!("baked/frame{number}.inc"), text.as_bytes())
        })
        .map(drop)
    }
}

impl Site {
    fn is_constant(&self) -> bool {
        !self.varies_by_frame
            && self.streams.is_empty()
            && self.uses.iter().all(|used| used.result == self.uses[0].result)
    }

    fn is_in_place(&self) -> bool {
        self.is_constant() && self.uses[0].result.text().len() <= LONGEST_IN_PLACE
    }

    fn replacement(&self, name: &str) -> String {
        let (first, mut steps) = (&self.uses[0].result, String::new());
        let value = if self.is_in_place() {
            first.text().to_owned()
        } else if self.is_constant() {
            format!("{name}[0]")
        } else {
            steps = format!("#declare {name}_At = {name}_At + 1; ");
            for (column, stream) in self.streams.iter().enumerate() {
                let call = stream.map_or("seed(0)".into(), |stream| format!("rand({stream})"));
                steps +=
                    &format!("#for (Baked_Turn, 1, {name}_{column}[{name}_At]) #declare Baked_Draw = {call}; #end ");
            }
            format!("{name}[{name}_At]")
        };
        match first {
            Baked::Number(_) => format!("({steps}{value})"),
            Baked::Transform(_) => format!("transform {{ {steps}{value} }}"),
            Baked::Object(_) => format!("object {{ {steps}{value}"),
            Baked::Placeholder | Baked::Nothing => steps + first.text(),
        }
    }

    fn arrays(&self, name: &str, uses: &[BakedUse]) -> String {
        let array = |name: &str, entries: Vec<String>| {
            format!("#declare {name} = array[{}] {{\n{}\n}}\n", entries.len(), entries.join(",\n"))
        };
        let mut text = match uses[0].result {
            Baked::Placeholder | Baked::Nothing => String::new(),
            _ => array(name, uses.iter().map(|used| used.result.text().to_owned()).collect()),
        };
        for (column, &stream) in self.streams.iter().enumerate() {
            text +=
                &array(&format!("{name}_{column}"), uses.iter().map(|used| calls(used, stream).to_string()).collect());
        }
        text
    }
}
