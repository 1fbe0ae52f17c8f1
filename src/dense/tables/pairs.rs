//! Finding the listed transitions that join two columns.

use super::index::{Entry, State, lookup};
use super::rows::Rows;

#[derive(Clone, Debug, Default)]
pub(crate) struct ListedPairs {
    /// Each state's index in the later column, during a visit.
    index_of: Vec<Option<u16>>,
}

impl ListedPairs {
    /// Calls `each(index of source, index in targets, weight)`, in order of source and then of target.
    /// `rows` are by source, and `targets` in state order.
    #[inline]
    pub fn visit<T>(
        &mut self,
        rows: &Rows<Entry>,
        sources: impl Iterator<Item = (usize, State)>,
        targets: &[T],
        state_of: impl Fn(&T) -> State,
        mut each: impl FnMut(usize, usize, f64),
    ) {
        self.index_of.resize(rows.len(), None);
        for (index, target) in targets.iter().enumerate() {
            self.index_of[state_of(target).index()] = Some(index as u16);
        }
        for (source, state) in sources {
            let row = rows.row(state.index());
            // Walk whichever side is much shorter.
            if targets.len() * 8 < row.len() {
                for (index, target) in targets.iter().enumerate() {
                    if let Some(weight) = lookup(row, state_of(target)) {
                        each(source, index, weight);
                    }
                }
            } else {
                for &(target, weight) in row {
                    if let Some(index) = self.index_of[target.index()] {
                        each(source, index.into(), weight);
                    }
                }
            }
        }
        targets.iter().for_each(|target| self.index_of[state_of(target).index()] = None);
    }
}
