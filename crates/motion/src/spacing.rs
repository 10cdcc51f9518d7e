//! A timing curve through an animator's own marks, which never overshoots between them.

use crate::number::Number;
use kinora_base::Content;

const MAX_MARKS: usize = 12;

/// Marks of time and progress, from (0, 0) to (1, 1).
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub(crate) struct Spacing {
    marks: [[f64; 2]; MAX_MARKS],
    count: usize,
}

impl Spacing {
    /// From the times and progresses of the marks between the ends.
    pub fn new(numbers: &[f64]) -> Option<Self> {
        let (inner @ [_, ..], []) = numbers.as_chunks::<2>() else { return None };
        let given = [&[[0.0, 0.0]], inner, &[[1.0, 1.0]]].concat();
        let mut marks = [[0.0; 2]; MAX_MARKS];
        marks.get_mut(..given.len())?.copy_from_slice(&given);
        given.is_sorted_by(|a, b| a[0] < b[0]).then_some(Self { marks, count: given.len() })
    }

    pub fn at<N: Number>(&self, u: N) -> N {
        (0..self.count - 1).fold(u.constant(0.0), |earlier, mark| {
            let ([start, from], [end, to]) = (self.marks[mark], self.marks[mark + 1]);
            let (leaving, arriving) = (self.speed(mark) * (end - start), self.speed(mark + 1) * (end - start));
            let (t, rise) = (((u - start) / (end - start)).kept(), to - from);
            let curve = (t * (leaving + arriving - 2.0 * rise) + (3.0 * rise - 2.0 * leaving - arriving)) * t + leaving;
            t.choose(earlier, curve * t + from).kept()
        })
    }

    /// The harmonic mean of the speeds on either side, which is what keeps each piece monotone.
    fn speed(&self, mark: usize) -> f64 {
        let mean_speed = |first: usize| {
            let ([start, from], [end, to]) = (self.marks[first], self.marks[first + 1]);
            (to - from) / (end - start)
        };
        let (before, after) = (mean_speed(mark.saturating_sub(1)), mean_speed(mark.min(self.count - 2)));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::Spacing;

    #[test]
    fn rising_marks_never_turn_back() {
        let spacing = Spacing::new(&[0.1, 0.6, 0.7, 0.62, 0.75, 0.99]).unwrap();
        let values: Vec<f64> = (0..=500).map(|step| spacing.at(step as f64 / 500.0)).collect();
        assert!(values.is_sorted() && values[0] == 0.0 && (values[500] - 1.0).abs() < 1e-12);
    }
}
