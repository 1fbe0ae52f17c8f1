//! Picking some items of a list where a branch on each would be a coin toss.

use crate::bits::bits;

/// Calls `each` with every index below `len` that `passes`, in order. `passes` sees every index, a
/// batch before `each` does.
#[inline(always)]
pub(crate) fn sift(len: usize, mut passes: impl FnMut(usize) -> bool, mut each: impl FnMut(usize)) {
    const BATCH: usize = u64::BITS as usize;
    let mut first = 0;
    while first < len {
        let batch = (first..len.min(first + BATCH)).rev();
        let passing = batch.fold(0u64, |word, at| 2 * word + u64::from(passes(at)));
        for at in bits(passing) {
            each(first + at);
        }
        first += BATCH;
    }
}
