//! Writers of small WAV files. The tests of the language, the editor and the program use them too.
#![allow(dead_code, reason = "each test binary uses only some")]

pub fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

pub fn format(tag: u16, channels: u16, rate: u32, bits: u16) -> Vec<u8> {
    let block = channels * bits.div_ceil(8);
    let [rate, byte_rate] = [rate, rate * u32::from(block)].map(u32::to_le_bytes);
    let [tag, channels, block, bits] = [tag, channels, block, bits].map(u16::to_le_bytes);
    [&tag[..], &channels, &rate, &byte_rate, &block, &bits].concat()
}

pub fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[&b"WAVE"[..], &chunks.concat()].concat())
}

pub fn wav(format: &[u8], data: &[u8]) -> Vec<u8> {
    riff(&[&chunk(b"fmt ", format), &chunk(b"data", data)])
}

/// Returns a file of 16-bit mono.
pub fn mono_wav(rate: u32, samples: &[i16]) -> Vec<u8> {
    wav(&format(1, 1, rate, 16), &Vec::from_iter(samples.iter().flat_map(|sample| sample.to_le_bytes())))
}
