//! Splits a sparse transition table into a dense block of wide rows and short lists for the rest.

use crate::dense::tables::matrix::{Matrix, padded};
use crate::dense::tables::rows::Rows;
use crate::dense::tables::weights::Weights;
use crate::score::IMPOSSIBLE;

/// A row of the block costs about what one entry in this many of it would cost in a list.
pub(crate) const BLOCK_GAIN: usize = 8;

pub(crate) const NARROW: u16 = u16::MAX;

pub(crate) struct Layout {
    /// Where each state's arrival score is kept. The targets of the wide rows come first.
    pub slot_of: Vec<u16>,
    /// How many slots there are, counting a spare one that takes the padding.
    pub slots: usize,
    /// The wide rows, over the first slots.
    pub block: Matrix,
    /// Each state's row in the block, or [`NARROW`].
    pub block_row: Vec<u16>,
    /// The other rows as `(slot, weight)`s, two at a time, so that most take one turn of a loop.
    pub narrow: Rows<[(u16, f64); 2]>,
}

impl Layout {
    pub fn new(weights: &Weights) -> Self {
        let states = weights.state_count();
        let moves: Vec<_> =
            weights.moves_above_floor().map(|(from, to, weight)| (from, (to, weight))).collect();
        let moves = Rows::grouped(states, moves.iter().copied());
        let (wide, in_block) = wide_rows(&moves);

        let width = padded(in_block.iter().filter(|&&inside| inside).count());
        let mut next_slot = [width as u16, 0];
        let mut take_slot = |inside: bool| {
            next_slot[usize::from(inside)] += 1;
            next_slot[usize::from(inside)] - 1
        };
        let slot_of: Vec<u16> = in_block.iter().map(|&inside| take_slot(inside)).collect();
        let spare = take_slot(false);

        let mut block = Matrix::filled(wide.len(), width, IMPOSSIBLE);
        let mut block_row = vec![NARROW; states];
        for (row, &from) in wide.iter().enumerate() {
            block_row[from] = row as u16;
            for &(to, weight) in moves.row(from) {
                block.set(row, slot_of[to].into(), weight);
            }
        }
        let mut narrow = Rows::default();
        for (row, &block_row) in moves.iter().zip(&block_row) {
            let row = if block_row == NARROW { row } else { &[] };
            let entry = |at| row.get(at).map_or((spare, IMPOSSIBLE), |&(to, w)| (slot_of[to], w));
            narrow.push((0..row.len().max(1)).step_by(2).map(|at| [entry(at), entry(at + 1)]));
        }
        Self { slot_of, slots: usize::from(spare) + 1, block, block_row, narrow }
    }
}

/// The rows that are worth a place in the block, and whether each state is a target of one.
fn wide_rows(moves: &Rows<(usize, f64)>) -> (Vec<usize>, Vec<bool>) {
    let targets_of = |rows: &[usize]| {
        let mut is_target = vec![false; moves.len()];
        rows.iter().flat_map(|&from| moves.row(from)).for_each(|&(to, _)| is_target[to] = true);
        is_target
    };
    let mut wide: Vec<usize> = (0..moves.len()).filter(|&from| moves.row(from).len() > 2).collect();
    let width = targets_of(&wide).iter().filter(|&&is_target| is_target).count();
    wide.retain(|&from| moves.row(from).len() * BLOCK_GAIN >= width);
    let in_block = targets_of(&wide);
    (wide, in_block)
}
