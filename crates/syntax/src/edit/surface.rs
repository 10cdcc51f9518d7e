//! The steps that sculpt a B-spline surface.

use super::{Edit, POSITION_PRECISION, Playhead, format_numbers};
use crate::schema::{OBJECT_MODIFIERS, SURFACE_RESHAPING};
use crate::tree::SyntaxTree;
use crate::views::{Item, to_vector};
use kinora_base::{DVec2, DVec3};

impl SyntaxTree {
    /// Adds `by` to the `move` of the control point in this column and row, or adds such a step.
    pub fn move_control_point(
        &self,
        block: usize,
        point: [usize; 2],
        by: DVec3,
        playhead: Playhead,
    ) -> Option<Vec<Edit>> {
        let moved = |old: DVec3| ((old + by) * POSITION_PRECISION).round() / POSITION_PRECISION;
        let (steps, modifier) = self.surface_steps(block);
        // After a step that reshapes the net, an earlier `move` no longer shifts just its own point by its own vector.
        let mut latest = steps.iter().rev().take_while(|step| !SURFACE_RESHAPING.has(step.name()));
        let offset = latest.find_map(|step| match &step.values[..] {
            [column, row, offset] if step.name() == "move" => {
                let indices = [column, row].map(|index| self.expr(index.tokens.clone()).float());
                (indices == point.map(|index| Some(index as f64))).then(|| offset.tokens.clone())
            }
            _ => None,
        });
        let changed = offset.and_then(|tokens| {
            let written = self.track_at(tokens.start).map_or(tokens, |track| track.tokens.clone());
            let old = to_vector(&self.numbers_at(written.clone(), playhead.clock)?)?;
            self.set_vector(written, [old, moved(old)], playhead)
        });
        changed.or_else(|| {
            let offset = playhead.format_change(DVec3::ZERO, moved(DVec3::ZERO));
            self.add_step(block, modifier, format!("move {}, {}, {offset}", point[0], point[1]))
        })
    }

    /// Adds a step that inserts a knot in u and one in v.
    pub fn refine_surface(&self, block: usize, knots: DVec2) -> Option<Vec<Edit>> {
        let [u, v] = knots.to_array().map(|knot| format_numbers(&[knot]));
        self.add_step(block, self.surface_steps(block).1, format!("refine u {{ {u} }} v {{ {v} }}"))
    }

    /// Returns the items before a block's first object modifier, and that modifier's token.
    fn surface_steps(&self, block: usize) -> (Vec<Item>, Option<usize>) {
        let mut items = self.items(block);
        let count = items.iter().position(|item| OBJECT_MODIFIERS.has(item.name())).unwrap_or(items.len());
        let modifier = items.drain(count..).next().map(|item| item.tokens.start);
        (items, modifier)
    }

    fn add_step(&self, block: usize, modifier: Option<usize>, step: String) -> Option<Vec<Edit>> {
        Some(vec![match modifier {
            Some(modifier) => self.insert_before(modifier, &[step]),
            None => self.append(block, &[step])?,
        }])
    }
}
