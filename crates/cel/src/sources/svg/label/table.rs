//! HTML's tables, whose columns are as wide as their content asks.

use super::boxes::Element;
use super::decoration::Decoration;
use super::layout::{Fragment, Room};
use super::share;
use crate::Rect;
use crate::sources::SourceError;
use crate::sources::fonts::Fonts;
use crate::sources::svg::cascade::Computed;
use crate::sources::svg::simplify::Simplifier;
use crate::sources::svg::values::{number, words};
use glam::DVec2;
use std::ops::Range;
use usvg::roxmltree::Node;

/// Cells beyond this many columns lie in the last.
const MAX_COLUMNS: usize = 1000;

#[derive(Default)]
pub(super) struct Table<'a> {
    rows: Vec<Computed<'a>>,
    cells: Vec<Cell<'a>>,
    /// The least width of each column, and then the width at which none of its lines breaks.
    columns: [Vec<f64>; 2],
    /// The room between two cells, and that around all. Collapsed borders overlap, so they make these negative.
    spacing: DVec2,
    rim: DVec2,
}

struct Cell<'a> {
    element: Element<'a>,
    columns: Range<usize>,
    rows: Range<usize>,
}

/// The length of some rows or columns together.
fn spanned(sizes: &[f64], spacing: f64) -> f64 {
    sizes.iter().sum::<f64>() + spacing * sizes.len().saturating_sub(1) as f64
}

/// Enlarges some rows or columns in proportion, until they come to a length.
fn grow(sizes: &mut [f64], spacing: f64, length: f64) {
    let (extra, total, count) = ((length - spanned(sizes, spacing)).max(0.0), sizes.iter().sum::<f64>(), sizes.len());
    sizes.iter_mut().for_each(|size| *size += extra * if total > 0.0 { *size / total } else { 1.0 / count as f64 });
}

/// Where each row or column starts.
fn starts(sizes: &[f64], spacing: f64, rim: f64) -> Vec<f64> {
    sizes.iter().scan(rim, |next, size| Some(std::mem::replace(next, *next + size + spacing))).collect()
}

impl<'a> Simplifier<'a, '_, '_> {
    pub(super) fn table(&mut self, node: Node<'a, 'a>, own: &Computed<'a>) -> Result<Table<'a>, SourceError> {
        let (mut table, mut ends) = (Table::default(), Vec::new());
        self.add_rows(node, own, &mut table, &mut ends)?;
        for cell in &mut table.cells {
            cell.rows.end = cell.rows.end.min(table.rows.len());
            if cell.element.node.has_tag_name("caption") {
                cell.columns = 0..ends.len();
            }
        }
        if own.get("border-collapse") == Some("collapse") {
            let widest = |style| Decoration::border_widths(style).into_iter().fold(0.0, f64::max);
            let line = table.cells.iter().map(|cell| widest(&cell.element.style)).fold(0.0, f64::max);
            (table.spacing, table.rim) = (DVec2::splat(-line), DVec2::splat(-line.min(widest(own))));
        } else {
            let lengths = words(own.get("border-spacing").unwrap_or_default());
            let length = |text: Option<&&str>| text.and_then(|text| own.basis.length(text, 0.0)).unwrap_or(0.0);
            table.spacing = DVec2::new(length(lengths.first()), length(lengths.last()));
            table.rim = table.spacing;
        }
        let mut cells: Vec<_> = table.cells.iter().collect();
        cells.sort_by_key(|cell| cell.columns.len());
        for (kind, columns) in table.columns.iter_mut().enumerate() {
            columns.resize(ends.len(), 0.0);
            for cell in &cells {
                grow(&mut columns[cell.columns.clone()], table.spacing.x, cell.element.outer_widths()[kind]);
            }
        }
        Ok(table)
    }

    /// `ends` holds the first free row of each column.
    fn add_rows(
        &mut self,
        node: Node<'a, 'a>,
        own: &Computed<'a>,
        table: &mut Table<'a>,
        ends: &mut Vec<usize>,
    ) -> Result<(), SourceError> {
        let mut column = 0;
        for child in node.children() {
            let Some(mut style) = self.html_style(child, own) else { continue };
            let tag = child.tag_name().name();
            // A group of rows hands these down to its rows, and a row its alignment to its cells.
            let handed = if tag == "tr" { &["vertical-align", "background-color"][..] } else { &["vertical-align"] };
            for &name in handed.iter().filter(|_| !node.has_tag_name("table")) {
                if let (None, Some(value)) = (style.get(name), own.get(name)) {
                    style.set(name, value.to_owned());
                }
            }
            if tag == "tr" {
                table.rows.push(style.clone());
            }
            if ["tr", "thead", "tbody", "tfoot"].contains(&tag) {
                kinora_base::with_stack(|| self.add_rows(child, &style, table, ends))?;
                continue;
            } else if !node.has_tag_name("tr") {
                table.rows.push(own.inherited());
                column = 0;
            }
            let span = |name| child.attribute(name).and_then(|count| count.parse().ok()).unwrap_or(1_u16).max(1);
            let row = table.rows.len() - 1;
            let first = (column..MAX_COLUMNS).find(|&column| ends.get(column).is_none_or(|&end| end <= row));
            let first = first.unwrap_or(MAX_COLUMNS - 1);
            column = (first + usize::from(span("colspan"))).min(MAX_COLUMNS);
            let rows = row..row + usize::from(span("rowspan"));
            ends.resize(ends.len().max(column), 0);
            ends[first..column].fill(rows.end);
            table.cells.push(Cell { element: self.boxed(child, style)?, columns: first..column, rows });
        }
        Ok(())
    }
}

impl Table<'_> {
    pub fn widths(&self) -> [f64; 2] {
        self.columns.each_ref().map(|columns| spanned(columns, self.spacing.x) + 2.0 * self.rim.x)
    }

    /// Columns with a stated width get that first. The others share what is left, as their content asks.
    fn column_widths(&self, room: f64) -> Vec<f64> {
        let [least, most] = &self.columns;
        let room = room - 2.0 * self.rim.x - self.spacing.x * least.len().saturating_sub(1) as f64;
        let mut stated = vec![None; least.len()];
        for Cell { element, columns, .. } in self.cells.iter().filter(|cell| cell.columns.len() == 1) {
            if let Some(width) = element.style.get("width") {
                let share = number(width).filter(|_| width.ends_with('%'));
                stated[columns.start] = Some(share.map_or(most[columns.start], |share| share * room));
            }
        }
        let mut widths = least.clone();
        let mut approach = |wanted: &dyn Fn(usize) -> f64| {
            let lacks: Vec<_> = widths.iter().enumerate().map(|(i, width)| (wanted(i) - width).max(0.0)).collect();
            let share = ((room - widths.iter().sum::<f64>()).max(0.0) / lacks.iter().sum::<f64>()).min(1.0);
            widths.iter_mut().zip(lacks).for_each(|(width, lack)| *width += lack * share);
        };
        approach(&|i| stated[i].unwrap_or(0.0));
        approach(&|i| stated[i].unwrap_or(most[i]));
        // These aims are out of reach, so the spare room goes by the columns' content.
        approach(&|i| stated[i].unwrap_or(most[i] * 1e6));
        grow(&mut widths, 0.0, room);
        widths
    }

    pub fn laid_out(&self, room: Room, fonts: &mut Fonts) -> Result<Fragment, SourceError> {
        let widths = self.column_widths(room.width);
        let height = |row: &Computed| row.get("height").and_then(|height| row.basis.length(height, 0.0));
        let (mut heights, mut fragments) =
            (self.rows.iter().map(|row| height(row).unwrap_or(0.0)).collect::<Vec<_>>(), Vec::new());
        for cell in &self.cells {
            let width = spanned(&widths[cell.columns.clone()], self.spacing.x);
            fragments.push(cell.element.bare(width, Room { width, height: None, is_in_flow: false }, fonts)?);
        }
        let mut order: Vec<_> = self.cells.iter().zip(&fragments).collect();
        order.sort_by_key(|(cell, _)| cell.rows.len());
        for (cell, fragment) in order {
            let height = fragment.size.y.max(cell.element.stated_size(1, None).unwrap_or(0.0));
            grow(&mut heights[cell.rows.clone()], self.spacing.y, height);
        }
        grow(&mut heights, self.spacing.y, room.height.unwrap_or(0.0) - 2.0 * self.rim.y);

        let size = DVec2::new(room.width, spanned(&heights, self.spacing.y) + 2.0 * self.rim.y);
        let (lefts, tops) = (starts(&widths, self.spacing.x, self.rim.x), starts(&heights, self.spacing.y, self.rim.y));
        let mut whole = Fragment { size, ..Fragment::default() };
        for ((row, &top), height) in self.rows.iter().zip(&tops).zip(&heights) {
            let frame = Rect::around([DVec2::new(self.rim.x, top), DVec2::new(size.x - self.rim.x, top + height)]);
            whole.svg += &Decoration::of(row).svg(frame, [true; 2]);
        }
        for (Cell { element, columns, rows }, content) in self.cells.iter().zip(fragments) {
            let size = DVec2::new(content.size.x, spanned(&heights[rows.clone()], self.spacing.y));
            let above = element.style.get("vertical-align").map_or(0.5, share) * (size.y - content.size.y);
            let mut fragment = Fragment { size, ..Fragment::default() };
            fragment.add(content, DVec2::Y * above);
            whole.add(element.decorated(fragment), DVec2::new(lefts[columns.start], tops[rows.start]));
        }
        Ok(whole)
    }
}
