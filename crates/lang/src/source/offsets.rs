//! Where each token starts in its file, in little more than a byte.

#[derive(Default)]
pub struct Offsets {
    low_bytes: Vec<u8>,
    /// The token from which the other bytes hold, and the offset that they make.
    pages: Vec<(u32, u32)>,
}

impl Offsets {
    pub fn reserve(&mut self, tokens: usize) {
        self.low_bytes.reserve(tokens);
    }

    #[inline(always)]
    pub fn push(&mut self, offset: u32) {
        if self.pages.last().is_none_or(|&(_, page)| page != offset & !0xff) {
            self.pages.push((self.low_bytes.len() as u32, offset & !0xff));
        }
        self.low_bytes.push(offset as u8);
    }

    /// Removes the last offset. Another has to follow, which takes over its page or starts a later one.
    #[inline(always)]
    pub fn pop(&mut self) {
        self.low_bytes.pop();
    }

    /// Returns a token's offset, or 0 if there is no such token.
    pub fn get(&self, token: u32) -> u32 {
        let page = || self.pages[self.pages.partition_point(|&(first, _)| first <= token) - 1].1;
        self.low_bytes.get(token as usize).map_or(0, |&low| page() | u32::from(low))
    }
}
