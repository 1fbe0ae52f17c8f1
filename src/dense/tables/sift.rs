//! Picking some items of a list where a branch on each would be a coin toss.

/// Calls `each` with every index below `len` that `passes`, in order. `passes` sees every index, a
/// batch before `each` does.
#[inline(always)]
pub(crate) fn sift(len: usize, mut passes: impl FnMut(usize) -> bool, mut each: impl FnMut(usize)) {
    const BATCH: usize = u64::BITS as usize;
    let mut first = 0;
    while first < len {
        let batch = (first..len.min(first + BATCH)).rev();
        let mut passing = batch.fold(0u64, |bits, at| 2 * bits + u64::from(passes(at)));
        while passing != 0 {
            each(first + passing.trailing_zeros() as usize);
            passing &= passing - 1;
        }
        first += BATCH;
    }
}
