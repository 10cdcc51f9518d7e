//! Lists of objects: the scene itself, and the children of CSG.

use super::directives::{self, macros};
use super::{Grammar, Vm, monitor, record, reuse, tokens};
use crate::diagnostic::Result;
use crate::output::recording::Extension;
use crate::source::{Span, Token};
use kinora_base::Shared;
use kinora_scene::Object;

/// The most objects in a run. Cutting a huge scene into runs saves copying it each time that it outgrows its memory.
const MAX_RUN_LENGTH: usize = 4096;

type ReadItem = fn(&mut Vm) -> Result<Option<Object>>;

/// The objects of a scene or a CSG that have been read so far.
pub struct List {
    pub read_item: ReadItem,
    pub is_top_level: bool,
    /// The objects that have been cut off in runs, which happens only at the top level.
    pub runs: Vec<Shared<Vec<Object>>>,
    /// The objects since the last cut.
    pub loose: Vec<Object>,
    /// The sum of [`Object::count`].
    pub count: u64,
}

impl List {
    pub fn top_level() -> Self {
        Self { is_top_level: true, ..Self::of(Vm::statement) }
    }

    fn of(read_item: ReadItem) -> Self {
        Self { read_item, is_top_level: false, runs: Vec::new(), loose: Vec::new(), count: 0 }
    }

    pub fn cut(&mut self) {
        if !self.loose.is_empty() {
            self.loose.shrink_to_fit();
            self.runs.push(std::mem::take(&mut self.loose).into());
        }
    }

    pub fn into_runs(mut self) -> Vec<Shared<Vec<Object>>> {
        self.cut();
        self.runs
    }
}

/// Calls `object` until it gives `None`, having consumed nothing.
pub fn objects(vm: &mut Vm, object: ReadItem) -> Result<Vec<Object>> {
    // Most hold one or two, for which the usual room for four would be a waste.
    let mut list = List { loose: Vec::with_capacity(2), ..List::of(object) };
    read_list(vm, &mut list)?;
    Ok(list.loose)
}

/// Runs the directives and macro calls between items itself, so that each can be recorded or replayed.
pub fn read_list(vm: &mut Vm, list: &mut List) -> Result<()> {
    let outer_regions = vm.frame.regions.open.len();
    let has_regions = list.is_top_level || vm.job.setup.reuse;
    loop {
        if list.count > vm.job.setup.limits.objects {
            return Err(vm.past_limit(vm.cursor.span, "the number of objects", "objects"));
        }
        if has_regions && reuse::between_items(vm, list, outer_regions) {
            continue;
        }
        if let Some(end) = vm.other_times.skip(vm.cursor.at).filter(|_| list.is_top_level) {
            vm.jump(end);
            continue;
        }
        let token = vm.cursor.token;
        match token {
            Token::Directive(directive, link) => {
                directives::run(vm, directive, link)?;
                continue;
            }
            Token::Semicolon => {
                record::extension(vm, Span(vm.cursor.at), Extension::Superfluous);
                vm.skip();
                continue;
            }
            Token::EndOfFile if macros::leave_finished_call(vm) => continue,
            Token::EndOfFile => break,
            Token::Word(symbol) => {
                let serial = vm.cursor.serial;
                tokens::look_up(vm, symbol)?;
                if vm.cursor.serial != serial {
                    continue;
                }
            }
            _ => {}
        }
        record::listed_object(vm);
        match (list.read_item)(vm)? {
            Some(object) => {
                if u64::from(object.depth()) > vm.job.setup.limits.nesting {
                    return Err(vm.past_limit(vm.cursor.span, "the depth of objects inside one another", "nesting"));
                }
                list.count += u64::from(object.count());
                list.loose.push(object);
                if list.loose.len() == MAX_RUN_LENGTH && list.is_top_level && !vm.job.setup.reuse {
                    list.cut();
                    list.loose.reserve_exact(MAX_RUN_LENGTH);
                }
                monitor::tick(vm)?;
            }
            None if list.is_top_level => {}
            None => break,
        }
    }
    reuse::abandon_regions(vm, list, outer_regions);
    Ok(())
}
