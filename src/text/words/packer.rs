//! Packing the rows of a double-array trie, by first fit (Tarjan and Yao).
//!
//! A row is the labels of one node's children. Each row gets a base, and its children lie at the base
//! plus their labels, so rows may interleave as long as no two children share a slot. Rows pack most
//! tightly if the largest are placed first.
//!
//! The build script compiles this file too, so it uses the standard library alone.

/// How far behind the last row of its size the search for a base starts. Further back packs more
/// tightly, and takes longer.
const LOOK_BACK: usize = 1 << 10;

#[derive(Default)]
pub(crate) struct Packer {
    taken_slots: Bits,
    taken_bases: Bits,
    /// By [`size_class`], the slot at which the search starts. None ever moves back, so all the
    /// searches together take linear time.
    cursors: Vec<usize>,
}

impl Packer {
    /// Takes a slot for each of `labels`, and returns their base. Each row gets a different base above
    /// 0, except that an empty one gets 0.
    pub fn place(&mut self, labels: &[u32]) -> u32 {
        let Some(&least) = labels.iter().min() else { return 0 };
        let size = size_class(labels);
        self.cursors.resize(self.cursors.len().max(size + 1), 0);
        let mut base = self.cursors[size].saturating_sub(least as usize).max(1);
        // Sixty-four bases are tried at once.
        loop {
            let mut free = !self.taken_bases.window(base);
            let mut untried = labels;
            while let ([label, rest @ ..], 1..) = (untried, free) {
                free &= !self.taken_slots.window(base + *label as usize);
                untried = rest;
            }
            if free != 0 {
                base += free.trailing_zeros() as usize;
                break;
            }
            base += 64;
        }
        self.taken_bases.insert(base);
        labels.iter().for_each(|&label| self.taken_slots.insert(base + label as usize));
        let look_back = LOOK_BACK.min(128 * labels.len().min(8).pow(2));
        let cursor = (base + least as usize).saturating_sub(look_back);
        self.cursors[size] = self.cursors[size].max(cursor);
        base as u32
    }
}

/// Rows of one class are about equally hard to place. Above eight labels, a class is a power of two.
pub(crate) fn size_class(row: &[u32]) -> usize {
    if row.len() <= 8 { row.len() } else { 5 + row.len().next_power_of_two().ilog2() as usize }
}

#[derive(Default)]
struct Bits(Vec<u64>);

impl Bits {
    fn insert(&mut self, bit: usize) {
        if self.0.len() < bit / 64 + 2 {
            self.0.resize(bit / 64 + 2, 0);
        }
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// The 64 bits from `first`.
    #[inline(always)]
    fn window(&self, first: usize) -> u64 {
        let words = &*self.0;
        if first / 64 + 1 >= words.len() {
            return 0;
        }
        (((words[first / 64 + 1] as u128) << 64 | words[first / 64] as u128) >> (first % 64)) as u64
    }
}
