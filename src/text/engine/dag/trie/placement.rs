//! Finding a base for each row of a double array, by Tarjan and Yao's first fit decreasing.

use std::cmp::Reverse;

/// How far behind the last row of its size the search for a base starts. Further back packs more
/// tightly, and takes longer.
const LOOK_BACK: usize = 1 << 10;

/// A distinct base above 0 for each row of labels, such that no two labels share a slot. An empty
/// row gets 0.
pub(super) fn bases(rows: &[&[u32]]) -> Vec<u32> {
    let mut order: Vec<usize> = (0..rows.len()).filter(|&row| !rows[row].is_empty()).collect();
    // The largest rows are hardest to place, and the rest fill the gaps that they leave.
    order.sort_by_key(|&row| Reverse(size_class(rows[row])));
    let mut bases = vec![0; rows.len()];
    let mut taken_slots = Bits::default();
    let mut taken_bases = Bits::default();
    for alike in order.chunk_by(|&a, &b| size_class(rows[a]) == size_class(rows[b])) {
        let mut first_slot: usize = 0;
        for &row in alike {
            let Some(&least) = rows[row].iter().min() else { continue };
            let mut base = first_slot.saturating_sub(least as usize).max(1);
            // Sixty-four bases are tried at once.
            loop {
                let mut free = !taken_bases.window(base);
                let mut labels = rows[row];
                while let ([label, rest @ ..], 1..) = (labels, free) {
                    free &= !taken_slots.window(base + *label as usize);
                    labels = rest;
                }
                if free != 0 {
                    base += free.trailing_zeros() as usize;
                    break;
                }
                base += 64;
            }
            bases[row] = base as u32;
            taken_bases.insert(base);
            rows[row].iter().for_each(|&label| taken_slots.insert(base + label as usize));
            // It never moves back, so all the searches together take linear time.
            let look_back = LOOK_BACK.min(128 * rows[row].len().pow(2));
            first_slot = first_slot.max((base + least as usize).saturating_sub(look_back));
        }
    }
    bases
}

fn size_class(row: &[u32]) -> usize {
    if row.len() <= 8 { row.len() } else { row.len().next_power_of_two() }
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
