//! Reading rows before they are needed, which is as near as safe Rust comes to a prefetch.

/// How many positions have their rows fetched at once.
pub(crate) const AHEAD: usize = 16;

/// Reads the first cache lines of each row, of items of 16 bytes. Here the misses overlap, and in
/// the steps of a search they would come one by one.
#[inline(never)]
pub(crate) fn prefetch<'a, T: 'a>(rows: impl Iterator<Item = &'a [T]>, read: impl Fn(&T) -> usize) {
    let mut sum = 0;
    for row in rows.filter(|row| !row.is_empty()) {
        (0..9).for_each(|line| sum ^= read(&row[(4 * line).min(row.len() - 1)]));
    }
    std::hint::black_box(sum);
}
