//! Choosing the resolution at which pictures come in time.

use kinora_base::math;

/// Each level has this share of the width of the one before.
const STEP: f64 = 0.8;
const COARSEST: i32 = 13;
/// A change of level aims at this load, which leaves room for frames that are heavier than the last.
const TARGET_LOAD: f64 = 0.75;
/// Two loads in a row above this make the pictures smaller.
const HIGH_LOAD: f64 = 0.95;
/// The first picture of a size has no tiles to reuse, so it counts only above this load, and then at half.
const HIGH_FIRST_LOAD: f64 = 6.0;
/// So many loads are remembered.
const HISTORY: usize = 8;

/// Chooses the size of drafts. A change costs the renderer the tiles that it kept, so it needs good evidence.
pub(super) struct DynamicResolution {
    level: i32,
    /// The loads of the pictures since the level changed: their times as shares of the time allowed.
    loads: Vec<f64>,
}

impl Default for DynamicResolution {
    fn default() -> Self {
        Self { level: 4, loads: Vec::new() }
    }
}

impl DynamicResolution {
    /// Returns a draft's width as a share of the full width.
    pub fn scale(&self) -> f64 {
        STEP.powi(self.level)
    }

    /// Takes in a picture's time as a share of the time allowed, and returns whether the level changed.
    pub fn note(&mut self, load: f64) -> bool {
        self.loads.push(load);
        let steps_for = |load: f64| (math::ln(load / TARGET_LOAD) / -math::ln(STEP * STEP)).ceil() as i32;
        let steps = match self.loads[..] {
            [only] if only > HIGH_FIRST_LOAD => steps_for(only / 2.0),
            [_, .., a, b] if a.min(b) > HIGH_LOAD => steps_for(a.min(b)),
            [_, .., a, b, c, d, e] if a + b + c + d + e > 5.0 => 1,
            [_, .., a, b, c, d, e] => steps_for(a.max(b).max(c).max(d).max(e)).clamp(-2, 0),
            _ => 0,
        };
        let level = (self.level + steps).clamp(0, COARSEST);
        let keep = if level == self.level { HISTORY } else { 0 };
        self.loads.drain(..self.loads.len().saturating_sub(keep));
        std::mem::replace(&mut self.level, level) != level
    }
}

#[cfg(test)]
mod tests {
    use super::DynamicResolution;

    #[test]
    fn it_settles_at_a_size_that_just_fits() {
        for full_load in [0.2, 1.5, 8.0, 100.0] {
            let mut resolution = DynamicResolution::default();
            let changes: Vec<_> = (0..60).map(|_| resolution.note(full_load * resolution.scale().powi(2))).collect();
            let load = full_load * resolution.scale().powi(2);
            assert!(load <= 0.95 && (load > 0.45 || resolution.scale() == 1.0), "{full_load}: {load}");
            assert!(!changes[30..].contains(&true));
        }
    }
}
