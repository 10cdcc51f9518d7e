//! Cuts a film into runs of neighbouring frames that take equally long.

use std::ops::Range;

/// Returns a frame's cost, on straight lines between samples that are sorted by frame.
pub fn interpolate(samples: &[(u32, f64)], number: u32) -> f64 {
    let after = samples.partition_point(|&(sampled, _)| sampled < number);
    match (samples[..after].last(), samples.get(after)) {
        (Some(&(from, low)), Some(&(to, high))) => low + (high - low) * f64::from(number - from) / f64::from(to - from),
        (Some(&(_, cost)), None) | (None, Some(&(_, cost))) => cost,
        (None, None) => 0.0,
    }
}

/// Returns `count` runs of about equal cost, or one for each cost if there are fewer. No run is empty.
pub fn runs(costs: &[f64], count: usize) -> Vec<Range<usize>> {
    // Frames too quick to time still count.
    let costs: Vec<f64> = costs.iter().map(|cost| cost.max(1e-6)).collect();
    let (mut runs, mut start, mut left) = (Vec::new(), 0, costs.iter().sum::<f64>());
    for later in (0..count.max(1).min(costs.len())).rev() {
        let share = left / (later + 1) as f64;
        let (mut end, mut sum) = (start + 1, costs[start]);
        while end < costs.len() - later && (later == 0 || sum + costs[end] / 2.0 <= share) {
            sum += costs[end];
            end += 1;
        }
        runs.push(start..end);
        (start, left) = (end, left - sum);
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_run_straight_between_samples_and_level_beyond_them() {
        assert_eq!([1, 10, 15, 20, 99].map(|frame| interpolate(&[(10, 1.0), (20, 3.0)], frame)), [1., 1., 2., 3., 3.]);
    }

    #[test]
    fn costly_stretches_get_shorter_runs() {
        assert_eq!(runs(&[1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 4.0], 3), [0..4, 4..6, 6..7]);
        assert_eq!(runs(&[0.0; 4], 2), [0..2, 2..4]);
    }

    #[test]
    fn runs_cover_every_frame_once() {
        let mut random = fastrand::Rng::with_seed(10);
        for _ in 0..500 {
            let costs: Vec<f64> = (0..random.usize(..40)).map(|_| 1.0 / random.f64() - 1.0).collect();
            let count = random.usize(1..50);
            let runs = runs(&costs, count);
            assert!(runs.len() == count.min(costs.len()) && runs.iter().all(|run| !run.is_empty()));
            assert!(runs.into_iter().flatten().eq(0..costs.len()));
        }
    }
}
