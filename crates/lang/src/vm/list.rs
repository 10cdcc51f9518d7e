//! Lists of objects: the scene itself, and the children of CSG.

use super::directives::{self, macros};
use super::{Grammar, Parser, monitor, record, reuse, tokens};
use crate::diagnostic::Result;
use crate::output::recording::Extension;
use crate::source::token::{Span, Token};
use kinora_base::Shared;
use kinora_scene::Object;

/// Cutting a huge scene into runs saves copying it each time that it outgrows its memory.
const LONGEST_RUN: usize = 4096;

type ReadItem = fn(&mut Parser) -> Result<Option<Object>>;

pub struct List {
    pub read_item: ReadItem,
    pub is_top_level: bool,
    /// Only the top level is cut into runs.
    pub runs: Vec<Shared<Vec<Object>>>,
    /// The objects since the last cut.
    pub loose: Vec<Object>,
    /// The sum of [`Object::count`].
    pub count: u64,
}

impl List {
    pub fn top_level() -> Self {
        Self { is_top_level: true, ..Self::of(Parser::statement) }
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
pub fn objects(p: &mut Parser, object: ReadItem) -> Result<Vec<Object>> {
    // Most hold one or two, for which the usual room for four would be a waste.
    let mut list = List { loose: Vec::with_capacity(2), ..List::of(object) };
    read_list(p, &mut list)?;
    Ok(list.loose)
}

/// Runs the directives and macro calls between items itself, so that each can be recorded or replayed.
pub fn read_list(p: &mut Parser, list: &mut List) -> Result<()> {
    let outer_stretches = p.frame.regions.open.len();
    let has_stretches = list.is_top_level || p.job.setup.reuse;
    loop {
        if list.count > p.job.setup.limits.objects {
            return Err(p.past_limit(p.cursor.span, "the number of objects", "objects"));
        }
        if has_stretches && reuse::between_items(p, list, outer_stretches) {
            continue;
        }
        if let Some(end) = p.other_times.skip(p.cursor.at).filter(|_| list.is_top_level) {
            p.jump(end);
            continue;
        }
        let token = p.cursor.token;
        match token {
            Token::Directive(directive, link) => {
                directives::run(p, directive, link)?;
                continue;
            }
            Token::Semicolon => {
                record::extension(p, Span(p.cursor.at), Extension::Superfluous);
                p.skip();
                continue;
            }
            Token::EndOfFile if macros::leave_finished_call(p) => continue,
            Token::EndOfFile => break,
            Token::Word(symbol) => {
                let serial = p.cursor.serial;
                tokens::look_up(p, symbol)?;
                if p.cursor.serial != serial {
                    continue;
                }
            }
            _ => {}
        }
        record::listed_object(p);
        match (list.read_item)(p)? {
            Some(object) => {
                if u64::from(object.depth()) > p.job.setup.limits.nesting {
                    return Err(p.past_limit(p.cursor.span, "the depth of objects inside one another", "nesting"));
                }
                list.count += u64::from(object.count());
                list.loose.push(object);
                if list.loose.len() == LONGEST_RUN && list.is_top_level && !p.job.setup.reuse {
                    list.cut();
                    list.loose.reserve_exact(LONGEST_RUN);
                }
                monitor::tick(p)?;
            }
            None if list.is_top_level => {}
            None => break,
        }
    }
    reuse::abandon_stretches(p, list, outer_stretches);
    Ok(())
}
