//! Rigs that come from files: motion captures, and the skeletons and animations of models.

use super::finite_float;
use crate::diagnostic::Result;
use crate::grammar::models::{self, Fitting};
use crate::vm::load::{self, FileName};
use crate::vm::{self, Vm};
use kinora_base::Shared;
use kinora_model::{Animation, Model};
use kinora_motion::rig::{Capture, Placement, Pose};

/// Reads a file's name, and the words that choose a pose from it.
pub fn pose(vm: &mut Vm) -> Result<Pose> {
    let file = vm.file_name()?;
    let extension = file.name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_model = kinora_model::EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    if is_model { of_model(vm, &file) } else { captured(vm, &file) }
}

/// The words `time SECONDS [loop]`.
#[derive(Clone, Copy, Default)]
struct Time {
    seconds: f64,
    loops: bool,
}

impl Time {
    /// The cursor is on `time`.
    fn read(vm: &mut Vm) -> Result<Self> {
        let (seconds, loops) = (finite_float(vm.past())?, &*vm.word()? == "loop");
        if loops {
            vm.skip();
        }
        Ok(Self { seconds, loops })
    }

    /// Returns the second within a movement of this length.
    fn within(self, length: f64) -> f64 {
        if self.loops && length > 0.0 { self.seconds.rem_euclid(length) } else { self.seconds }
    }
}

fn captured(vm: &mut Vm, file: &FileName) -> Result<Pose> {
    let capture = load::asset(vm, file, &["bvh"], &0_u8, |bytes| {
        Capture::read(&encoding_rs::UTF_8.decode(bytes).0).map(Shared::new).map_err(|error| error.to_string())
    })?;
    if let Some([stated, read]) = capture.miscount() {
        let text = format!("`{}` says that it has {stated} frames, but has {read}, and those are used", file.name);
        vm.warn_with_text(file.span, &text);
    }
    if &*vm.word()? != "time" {
        return Ok(Pose::rest(capture.rig().clone()));
    }
    Ok(capture.pose(Time::read(vm)?.within(capture.seconds())))
}

fn of_model(vm: &mut Vm, file: &FileName) -> Result<Pose> {
    let loaded = vm::models::load(vm, file)?;
    let (model, mut fitting, mut chosen, mut time) = (&loaded.model, Fitting::default(), None, Time::default());
    loop {
        let (word, span) = (vm.word()?, vm.span());
        match &*word {
            "fit" => fitting.read_size(vm)?,
            "up" => fitting.read_axis(vm)?,
            "animation" => chosen = Some(animation(vm.past(), model)?),
            "time" => {
                let first = model.animations.first().ok_or_else(|| vm.error(span, "the model has no animations"))?;
                (chosen, time) = (chosen.or(Some(first)), Time::read(vm)?);
            }
            _ => break,
        }
    }
    let pose = model.pose(chosen.map(|animation| (animation, time.within(animation.seconds()))));
    let mut pose = pose.map_err(|why| vm.error(file.span, format_args!("`{}` gives no rig: {why}", file.name)))?;
    if let Some(matrix) = fitting.matrix(vm, file.span, &loaded, &[])? {
        pose.fitting = Placement::of(&matrix).ok_or_else(|| vm.error(file.span, "this model is too large to fit"))?;
        pose.placement = pose.fitting;
    }
    Ok(pose)
}

/// Reads an animation's name or number.
fn animation<'a>(vm: &mut Vm, model: &'a Model) -> Result<&'a Animation> {
    let (span, all) = (vm.next_span()?, &model.animations);
    if vm.at_number()? {
        let number = vm.int()?;
        let problem = format!("animation {number}, but the model has {}, numbered from 0", all.len());
        return usize::try_from(number).ok().and_then(|number| all.get(number)).ok_or_else(|| vm.error(span, problem));
    }
    let (name, names) = (vm.string()?, all.iter().map(|animation| &*animation.name));
    let found = all.iter().find(|animation| *animation.name == *name);
    found.ok_or_else(|| models::unknown(vm, span, "the model has no animation", &name, names))
}
