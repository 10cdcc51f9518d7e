//! Lists of objects: the scene itself, and the children of CSG.

use super::{Parser, record};
use crate::diagnostic::Result;
use crate::grammar::blocks;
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
        Self { is_top_level: true, ..Self::of(blocks::statement) }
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

impl Parser {
    /// Calls `object` until it gives `None`, having consumed nothing.
    pub fn objects(&mut self, object: ReadItem) -> Result<Vec<Object>> {
        // Most hold one or two, for which the usual room for four would be a waste.
        let mut list = List { loose: Vec::with_capacity(2), ..List::of(object) };
        self.read_list(&mut list)?;
        Ok(list.loose)
    }

    /// Runs the directives and macro calls between items itself, so that each can be recorded or replayed.
    pub fn read_list(&mut self, list: &mut List) -> Result<()> {
        let outer_stretches = self.reuse.depth();
        let has_stretches = list.is_top_level || self.setup.reuse;
        loop {
            if list.count > self.setup.limits.objects {
                return Err(self.past_limit(self.span, "the number of objects", "objects"));
            }
            if has_stretches && self.between_items(list, outer_stretches) {
                continue;
            }
            if let Some(end) = self.other_times.skip(self.at).filter(|_| list.is_top_level) {
                self.jump(end);
                continue;
            }
            let token = self.token;
            match token {
                Token::Directive(directive, link) => {
                    self.run(directive, link)?;
                    continue;
                }
                Token::Semicolon => {
                    record::extension(self, Span(self.at), Extension::Superfluous);
                    self.skip();
                    continue;
                }
                Token::EndOfFile if self.leave_finished_call() => continue,
                Token::EndOfFile => break,
                Token::Word(symbol) => {
                    let serial = self.serial;
                    self.look_up(symbol)?;
                    if self.serial != serial {
                        continue;
                    }
                }
                _ => {}
            }
            record::listed_object(self);
            match (list.read_item)(self)? {
                Some(object) => {
                    if u64::from(object.depth()) > self.setup.limits.nesting {
                        return Err(self.past_limit(self.span, "the depth of objects inside one another", "nesting"));
                    }
                    list.count += u64::from(object.count());
                    list.loose.push(object);
                    if list.loose.len() == LONGEST_RUN && list.is_top_level && !self.setup.reuse {
                        list.cut();
                        list.loose.reserve_exact(LONGEST_RUN);
                    }
                    self.tick()?;
                }
                None if list.is_top_level => {}
                None => break,
            }
        }
        self.abandon_stretches(list, outer_stretches);
        Ok(())
    }
}
