//! Finding which of many boxes hold a place, or meet another box.

use crate::{DVec2, Rect};

/// Boxes sorted into level or upright bands, whichever parts them better. A band is about as broad as a box.
#[derive(Debug)]
pub struct Bands {
    boxes: Vec<Rect>,
    axis: usize,
    start: f64,
    bands_a_unit: f64,
    bands: Vec<Vec<usize>>,
}

impl Bands {
    /// Indexes the boxes by their heights.
    pub fn new(boxes: Vec<Rect>) -> Self {
        let whole = boxes.iter().copied().fold(Rect::default(), Rect::union);
        let fitting = whole.size() * boxes.len() as f64 / boxes.iter().map(Rect::size).sum::<DVec2>();
        let axis = usize::from(fitting.y > fitting.x);
        let count = (fitting[axis] as usize).min(boxes.len()).max(1);
        let (start, bands_a_unit) = (whole.min[axis], count as f64 / whole.size()[axis]);
        let mut sorted = Self { boxes, axis, start, bands_a_unit, bands: vec![Vec::new(); count] };
        for number in 0..sorted.boxes.len() {
            let Rect { min, max } = sorted.boxes[number];
            (sorted.band(min)..=sorted.band(max)).for_each(|band| sorted.bands[band].push(number));
        }
        sorted
    }

    fn band(&self, place: DVec2) -> usize {
        (((place[self.axis] - self.start) * self.bands_a_unit) as usize).min(self.bands.len() - 1)
    }

    /// The numbers of the boxes, in rising order.
    pub fn holding(&self, place: DVec2) -> impl DoubleEndedIterator<Item = usize> {
        let holds = move |Rect { min, max }| place.cmpge(min).all() && place.cmple(max).all();
        self.bands[self.band(place)].iter().copied().filter(move |&number| holds(self.boxes[number]))
    }

    /// The numbers of the boxes, in rising order.
    pub(crate) fn meeting(&self, area: Rect) -> Vec<usize> {
        let near = (self.band(area.min)..=self.band(area.max)).flat_map(|band| &self.bands[band]);
        let mut numbers: Vec<_> = near.copied().filter(|&number| self.boxes[number].meets(area)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_find_what_a_look_at_every_box_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut place = |reach: DVec2| (DVec2::new(random.f64(), random.f64()) * reach).round();
        for (count, reach) in [(0, [9.0, 9.0]), (1, [0.0, 0.0]), (99, [90.0, 3.0]), (99, [0.0, 50.0])] {
            let around = |_| {
                let corner = place(reach.into());
                Rect::around([corner, corner + place(DVec2::splat(4.0))])
            };
            let boxes: Vec<_> = (0..count).map(around).chain([Rect::default()]).collect();
            let bands = Bands::new(boxes.clone());
            for at in (0..200).map(|_| place(DVec2::from(reach) + 8.0) - 2.0) {
                let holds = |&number: &usize| boxes[number].union(Rect::around([at])) == boxes[number];
                assert!(bands.holding(at).eq((0..boxes.len()).filter(holds)), "{at}");
                let area = Rect::around([at, at + 7.0]);
                let meeting = (0..boxes.len()).filter(|&number| boxes[number].meets(area));
                assert!(meeting.eq(bands.meeting(area)), "{at}");
            }
        }
    }
}
