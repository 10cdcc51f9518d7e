//! The pseudo-random tables behind POV-Ray's noise, regenerated from their seeds, mostly by the compiler. Every number
//! in the recipes is POV-Ray's or a standard generator's, and `noise.tsv` checks the results against the program.

use fearless_simd::{prelude::*, u16x16, u32x16};
use kinora_base::lanes::Lanes;
use kinora_base::{BLOCK, DVec3};
use std::sync::LazyLock;

/// The linear congruential generator behind `rand`. The tables use fifteen bits of each number.
pub struct Lcg(pub u32);

impl Lcg {
    pub const fn next(&mut self) -> usize {
        self.0 = self.0.wrapping_mul(1_812_433_253).wrapping_add(12_345);
        (self.0 >> 16) as usize & 0x7fff
    }
}

/// POV-Ray's lattice noise repeats after this many cells.
const PERIOD: usize = 4096;
/// The tables of the hash are padded to this length, so that looking up a `u16` needs neither a check nor a mask.
const ANY_INDEX: usize = 1 << u16::BITS;

/// The table that hashes a cell's coordinates.
static PERMUTATION: [u16; ANY_INDEX] = {
    let mut table = [0; ANY_INDEX];
    let mut index = 0;
    while index < PERIOD {
        table[index] = index as u16;
        index += 1;
    }
    let mut lcg = Lcg(0);
    while index > 0 {
        index -= 1;
        table.swap(index, lcg.next() % PERIOD);
    }
    table
};

/// The last step of a corner's hash, of which the lattice uses one byte.
static LOW_BYTES: [u8; ANY_INDEX] = {
    let mut table = [0; ANY_INDEX];
    let mut index = 0;
    while index < PERIOD {
        table[index] = PERMUTATION[index] as u8;
        index += 1;
    }
    table
};

#[inline(always)]
fn hash(cell: [u32; 3]) -> usize {
    cell.iter().fold(0, |state, &coordinate| PERMUTATION[(state ^ coordinate as usize) % PERIOD] as usize) % PERIOD
}

/// The cells of sixteen points.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Cells {
    /// The coordinates within the period, by axis and then by near and far side.
    sides: [[[u16; BLOCK]; 2]; 3],
}

impl Cells {
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, axis: usize, cells: u32x16<S>) {
        let (low, high) = (cells & (PERIOD as u32 - 1)).split();
        let near: u16x16<S> = low.narrow(high);
        self.sides[axis] = [near.to_array(), ((near + 1) & (PERIOD as u16 - 1)).to_array()];
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [u16; 3] {
        [self.sides[0][0][lane], self.sides[1][0][lane], self.sides[2][0][lane]]
    }

    /// Returns the lanes whose cells have the same coefficients as that of `lane`.
    #[inline(always)]
    pub fn shared_with<S: Simd>(&self, simd: S, lane: usize) -> Lanes {
        let [[x, _], [y, _], [z, _]] = &self.sides;
        let across =
            u16x16::load_array_ref(simd, x).simd_eq(x[lane]) & u16x16::load_array_ref(simd, y).simd_eq(y[lane]);
        (across & u16x16::load_array_ref(simd, z).simd_eq(z[lane])).to_bitmask() as Lanes
    }

    /// Returns the numbers of the rows of a cell's corners, with z changing fastest.
    #[inline(always)]
    pub fn corner_rows(&self, lane: usize) -> [u8; 8] {
        let side = |axis: usize, far: usize| usize::from(self.sides[axis][far][lane]);
        let mut rows = [0; 8];
        for (corner, row) in rows.iter_mut().enumerate() {
            let state = usize::from(PERMUTATION[side(0, corner / 4)]);
            let state = usize::from(PERMUTATION[state ^ side(1, corner / 2 % 2)]);
            *row = LOW_BYTES[state ^ side(2, corner % 2)];
        }
        rows
    }
}

/// Returns three numbers in [0, 1) that belong to a cell.
#[inline(always)]
pub fn cell_randoms(cell: [u32; 3]) -> [f32; 3] {
    let first = hash(cell);
    [UNIFORM[first], UNIFORM[first + 1], UNIFORM[first + 2]]
}

/// The first outputs of MT19937 from its default seed.
static UNIFORM: [f32; PERIOD + 2] = {
    const WORDS: usize = 624;
    let mut state = [5489u32; WORDS];
    let mut index = 1;
    while index < WORDS {
        let previous = state[index - 1];
        state[index] = (previous ^ (previous >> 30)).wrapping_mul(1_812_433_253).wrapping_add(index as u32);
        index += 1;
    }
    let mut table = [0.0; PERIOD + 2];
    index = 0;
    while index < table.len() {
        let joined = (state[index % WORDS] & 0x8000_0000) | (state[(index + 1) % WORDS] & 0x7fff_ffff);
        let mut word = state[(index + 397) % WORDS] ^ (joined >> 1) ^ ((joined & 1) * 0x9908_b0df);
        state[index % WORDS] = word;
        word ^= word >> 11;
        word ^= (word << 7) & 0x9d2c_5680;
        word ^= (word << 15) & 0xefc6_0000;
        word ^= word >> 18;
        table[index] = (word as f64 / (1u64 << 32) as f64) as f32;
        index += 1;
    }
    table
};

/// Returns a CRC-16 of three copies of a double, spread over [-1, 1] and rounded to six digits.
const fn gradient_number(index: usize) -> f32 {
    let bytes = (index as f64 * 0.12345).to_be_bytes();
    let mut crc = 0u16;
    let mut bit = 0;
    while bit < 24 * 8 {
        if bit % 8 == 0 {
            crc ^= bytes[bit / 8 % 8] as u16;
        }
        crc = (crc >> 1) ^ ((crc & 1) * 0xa001);
        bit += 1;
    }
    let value = 2.0 * crc as f64 / 65535.0 - 1.0;
    let mut scale = 1e5;
    while value.abs() * scale < 1e5 {
        scale *= 10.0;
    }
    ((value * scale).round() / scale) as f32
}

/// The coefficients of generators 1 and 2. A corner's row is a run of them: for each channel, twice its value and then
/// its gradient.
pub static GRADIENT_NUMBERS: [f32; 256 + 16] = {
    let mut numbers = [0.0; 256 + 16];
    let mut index = 0;
    while index < numbers.len() {
        numbers[index] = gradient_number(index);
        index += 1;
    }
    numbers
};

/// Rows that never straddle a cache line.
#[repr(align(64))]
pub struct Rows<const WIDTH: usize, const COUNT: usize>(pub [[f32; WIDTH]; COUNT]);

/// The rows of vector noise. Their fourth channel only fills the SIMD vector.
pub static VECTOR_ROWS: Rows<16, 256> = {
    let mut rows = [[0.0; 16]; 256];
    let mut index = 0;
    while index < 256 * 16 {
        rows[index / 16][index % 16] = GRADIENT_NUMBERS[index / 16 + index % 16];
        index += 1;
    }
    Rows(rows)
};

/// POV-Ray's Perlin noise repeats after this many cells.
pub const PERLIN_PERIOD: usize = 2048;

/// The tables of generator 3.
pub struct Perlin {
    pub rows: Rows<4, PERLIN_PERIOD>,
    pub permutation: [u16; PERLIN_PERIOD + 1],
}

pub static PERLIN: LazyLock<Perlin> = LazyLock::new(|| {
    let mut lcg = Lcg(1);
    let rows = Rows(std::array::from_fn(|_| {
        loop {
            let candidate = DVec3::from_array([(); 3].map(|()| (lcg.next() % 4096) as f64 / 2048.0 - 1.0));
            if (1e-5..=1.0).contains(&candidate.length_squared()) {
                let gradient = candidate.normalize().as_vec3();
                break [0.0, gradient.x, gradient.y, gradient.z];
            }
        }
    }));
    let mut permutation = std::array::from_fn(|index| (index % PERLIN_PERIOD) as u16);
    for index in (2..=PERLIN_PERIOD).rev().step_by(2) {
        permutation.swap(index, lcg.next() % PERLIN_PERIOD);
    }
    Perlin { rows, permutation }
});

/// What the lattice adds to a cell's coordinates before hashing them.
pub const LATTICE_ORIGIN: u32 = 10_000;

/// Lists the centres of `ripples` and `waves`, each with the frequency that `waves` gives it.
pub fn wave_sources(count: u32) -> impl Iterator<Item = (DVec3, f64)> {
    let mut lcg = Lcg(3_734_115_329);
    (0..count).map(move |index| {
        let row = VECTOR_ROWS.0[hash([index.wrapping_add(LATTICE_ORIGIN), LATTICE_ORIGIN, LATTICE_ORIGIN]) % 256];
        let centre = DVec3::new(row[0].into(), row[4].into(), row[8].into()).normalize();
        (centre, 0.01 + 0.000_030_518_509_476 * lcg.next() as f64)
    })
}
