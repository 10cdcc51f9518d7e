//! Whether a morph breaks, judged from its polygons alone. It shares no code with the morphs, so it can judge any tool.

use kinora_cel::inbetween::{Match, Matching};
use kinora_cel::sources::{Lettering, text};
use kinora_cel::{DVec2, Drawing};

/// Polygons that are filled together, by the non-zero rule.
pub type Fill = Vec<Vec<[f64; 2]>>;
/// The fills of one moment.
pub type Frame = Vec<Fill>;

/// A morph is judged at its ends, and between them at this many steps.
pub const STEPS: u32 = 20;
/// The square from 0 to 1000 is sampled at this many places along each side.
const SIDE: usize = 250;
/// A blot, a hole or a crossing of fewer samples than this is too small to see.
const SPECK: usize = 4;

/// Returns seeded pairs of different letters and digits.
pub fn random_pairs(seed: u64, count: usize) -> Vec<[char; 2]> {
    let mut random = fastrand::Rng::with_seed(seed);
    let pairs = std::iter::repeat_with(|| [random.alphanumeric(), random.alphanumeric()]);
    pairs.filter(|[a, b]| a != b).take(count).collect()
}

/// Returns text that is 800 to the em, in the middle of the square.
pub fn lettered(font: &'static [u8], string: &str) -> Drawing {
    let lettering = Lettering { size: 800.0, at: DVec2::new(500.0, 550.0), ..Lettering::default() };
    text(font, string, &lettering).expect("the font has the letters").drawing()
}

pub fn polygons(drawing: &Drawing) -> Frame {
    let mut flat = drawing.clone();
    flat.flatten(0.2);
    let fills = flat.parts.iter().map(|part| part.outlines.iter());
    fills
        .map(|outlines| outlines.map(|outline| outline.points.iter().map(DVec2::to_array).collect()).collect())
        .collect()
}

/// Returns kinora's frames between the ends.
pub fn inbetweens(ends: [&Drawing; 2], matching: &Matching) -> Vec<Frame> {
    let found = Match::new(ends, matching, false);
    (1..STEPS).map(|step| polygons(&found.blend(ends, f64::from(step) / f64::from(STEPS), 0.2))).collect()
}

/// Returns the runs of samples in each row that a polygon winds round, with how often.
fn windings(polygon: &[[f64; 2]]) -> Vec<(std::ops::Range<usize>, i32)> {
    let cell = |at: f64| (at * SIDE as f64 / 1000.0 - 0.5).ceil().clamp(0.0, SIDE as f64) as usize;
    let mut crossings = Vec::new();
    for (&[x0, y0], &[x1, y1]) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        for row in cell(y0.min(y1))..cell(y0.max(y1)) {
            let y = (row as f64 + 0.5) * 1000.0 / SIDE as f64;
            crossings.push((row * SIDE + cell(x0 + (x1 - x0) * (y - y0) / (y1 - y0)), if y1 < y0 { 1 } else { -1 }));
        }
    }
    crossings.sort_unstable();
    let mut winding = 0;
    let runs = crossings.array_windows().map(|[from, to]| {
        winding += from.1;
        (from.0..to.0, winding)
    });
    runs.filter(|run| run.1 != 0).collect()
}

/// Returns the sizes of the regions whose samples have this value. Samples join at their corners only for ink.
fn regions(samples: &[bool], is_ink: bool) -> Vec<usize> {
    let mut runs: Vec<(usize, std::ops::Range<usize>)> = Vec::new();
    for (row, samples) in samples.chunks(SIDE).enumerate() {
        let mut start = 0;
        for run in samples.chunk_by(|a, b| a == b) {
            if run[0] == is_ink {
                runs.push((row, start..start + run.len()));
            }
            start += run.len();
        }
    }
    let (mut labels, slack) = ((0..runs.len()).collect::<Vec<_>>(), usize::from(is_ink));
    let root = |labels: &[usize], mut run: usize| {
        while labels[run] != run {
            run = labels[run];
        }
        run
    };
    for (number, (row, run)) in runs.iter().enumerate() {
        for (other, (above_row, above)) in
            runs[..number].iter().enumerate().rev().take_while(|(_, (above, _))| above + 1 >= *row)
        {
            if above_row < row && above.start < run.end + slack && run.start < above.end + slack {
                let [a, b] = [number, other].map(|run| root(&labels, run));
                labels[a.max(b)] = a.min(b);
            }
        }
    }
    let mut sizes = vec![0; runs.len()];
    runs.iter().enumerate().for_each(|(number, (_, run))| sizes[root(&labels, number)] += run.len());
    sizes.retain(|&size| size > 0);
    sizes
}

/// What can be seen of a frame.
pub struct Look {
    /// The sizes of the blots of ink, and of the holes in them.
    pub blots: Vec<usize>,
    pub holes: Vec<usize>,
    /// How many samples some polygon winds round twice, or against its main sense.
    crossed: usize,
}

impl Look {
    pub fn of(frame: &Frame) -> Self {
        let (mut ink, mut crossed) = (vec![false; SIDE * SIDE], 0);
        for fill in frame {
            let mut sums = vec![0; SIDE * SIDE];
            for runs in fill.iter().map(|polygon| windings(polygon)) {
                let count = |is_counted: fn(i32) -> bool| {
                    runs.iter().filter(|run| is_counted(run.1)).map(|run| run.0.len()).sum::<usize>()
                };
                crossed += count(|_| true) - count(|winding| winding == 1).max(count(|winding| winding == -1));
                for (run, winding) in runs {
                    sums[run].iter_mut().for_each(|sum| *sum += winding);
                }
            }
            ink.iter_mut().zip(sums).for_each(|(ink, sum)| *ink |= sum != 0);
        }
        // The first clear region is the ground.
        Self { blots: regions(&ink, true), holes: regions(&ink, false).into_iter().skip(1).collect(), crossed }
    }
}

/// Returns the first way in which the frames between two ends break, if they do. They may have no more blots or holes
/// than either end has, and no fewer than both have. No outline may cross itself, unless one does at an end.
pub fn fault(ends: [&Frame; 2], frames: &[Frame]) -> Option<&'static str> {
    let (ends, seen) = (ends.map(Look::of), |sizes: &[usize]| sizes.iter().filter(|&&size| size >= SPECK).count());
    let range = |sizes: fn(&Look) -> &[usize]| {
        let [a, b] = ends.each_ref().map(|end| seen(sizes(end)));
        [a.min(b), a.max(b)]
    };
    let (blots, holes) = (range(|look| &look.blots), range(|look| &look.holes));
    frames.iter().map(Look::of).find_map(|look| match () {
        () if seen(&look.blots) > blots[1] => Some("falls apart"),
        () if seen(&look.blots) < blots[0] => Some("runs together"),
        () if seen(&look.holes) > holes[1] => Some("gains a hole"),
        () if seen(&look.holes) < holes[0] => Some("loses a hole"),
        () if look.crossed >= SPECK + ends[0].crossed.max(ends[1].crossed) => Some("crosses itself"),
        () => None,
    })
}
