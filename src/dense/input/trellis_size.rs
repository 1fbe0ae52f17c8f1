//! Refusing an input before the search, if its trellis would not fit in memory.

use super::bound::BoundInput;
use crate::memory;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

impl BoundInput<'_> {
    /// Refuses an input whose trellis could pass the limit, at `cell_bytes` for each of `cells`.
    #[inline]
    pub fn check_memory(
        &self,
        options: &SearchOptions,
        cell_bytes: usize,
        cells: Cells,
    ) -> Result<(), SearchFailure> {
        let at_most = self.len() as u64 * (self.weights.state_count() * cell_bytes) as u64;
        if at_most <= options.max_trellis_bytes.min(memory::SMALL / 2) {
            return Ok(());
        }
        self.check_memory_by_position(options, cell_bytes, cells)
    }

    #[cold]
    fn check_memory_by_position(
        &self,
        options: &SearchOptions,
        cell_bytes: usize,
        cells: Cells,
    ) -> Result<(), SearchFailure> {
        let mut bytes = 0;
        for position in 0..self.len() {
            let of_symbol = || match cells {
                Cells::Live => {
                    self.allowed(position).map_or(self.weights.state_count(), <[_]>::len)
                }
                Cells::Survivors => self.weights.candidates().of(self.symbols[position]).len(),
            };
            let count = self.scores(position).map_or_else(of_symbol, <[_]>::len);
            let kept = options.top_k.filter(|_| cells == Cells::Survivors).unwrap_or(count);
            bytes += (count.min(kept) * cell_bytes) as u64;
            if bytes > options.max_trellis_bytes {
                return Err(SearchFailure::TooLong(position));
            }
        }
        options.allows_trellis(bytes).then_some(()).ok_or(SearchFailure::TooLong(self.len() / 2))
    }
}

/// The states of a position for which a trellis keeps a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cells {
    /// All that could be live, at the floor too.
    Live,
    /// The candidates that top-K leaves.
    Survivors,
}
