//! Randomness without state: every draw is a hash of where it is needed, so no pixel depends on order or threads.

/// Makes a new seed from a seed and a number that tells this use from others. A loop of these vectorises.
#[inline(always)]
pub fn mix(seed: u32, salt: u32) -> u32 {
    let mut bits = seed.wrapping_add(salt.wrapping_add(1).wrapping_mul(0x9e37_79b9));
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// Returns a uniform draw in [0, 1).
#[inline(always)]
pub fn unit(seed: u32, salt: u32) -> f32 {
    (mix(seed, salt) >> 8) as i32 as f32 / (1 << 24) as f32
}
