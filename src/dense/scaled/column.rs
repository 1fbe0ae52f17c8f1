//! Forward and backward on plain probabilities, rescaled now and then.
//!
//! Like the Viterbi kernels, these passes treat the floor as impossible. They also refuse to lose
//! mass to underflow. Whatever is positive is kept at [`SMALLEST`] or more, so a zero always means
//! "no path", and the forward pass gives up when a state's arriving mass falls under
//! [`TRUSTED`], where that rounding up could show. The caller then works in logs.

use fearless_simd::Simd;

use crate::dense::input::bound::BoundInput;
use crate::dense::query::hmm::Hmm;
pub(crate) use crate::dense::scaled::backward::{Backward, MoveCounts, Visitor};
pub(crate) use crate::dense::scaled::forward::Forward;
pub(crate) use crate::dense::scaled::layout::Layout;
use crate::dense::tables::candidates::Scratch;
use crate::dense::tables::index::State;
use crate::dense::tables::matrix::{Matrix, SumProduct, Sweep, padded};
use crate::score::{MIN_FLOAT, Score};
use crate::search::options::SearchOptions;

/// The product of two of these is still a normal `f64`.
pub(crate) const SMALLEST: f64 = 1e-150;
pub(crate) const TRUSTED: f64 = 1e-125;
/// A column is scaled up when all of it is below this.
pub(crate) const RESCALE_BELOW: f64 = 1e-20;

impl Hmm {
    pub(crate) fn scaled(&self) -> &Layout {
        self.layouts.scaled.get_or_init(|| Layout::new(self))
    }

    /// How many numbers a column of the scaled passes holds.
    pub(crate) fn scaled_width(&self) -> usize {
        padded(self.state_count())
    }

    /// A transition's weight in the units of the scaled passes.
    pub(crate) fn scaled_move(&self, from: State, to: State) -> f64 {
        match self.transition(from, to) {
            Score { hits: 0, finite } if finite > MIN_FLOAT => {
                super::layout::probability(finite - self.scaled().move_scale)
            }
            _ => 0.0,
        }
    }

    /// Whether the scaled passes apply, and `tables` of them for `len` positions fit the limit.
    pub(crate) fn suits_scaled(&self, options: &SearchOptions, len: usize, tables: usize) -> bool {
        let column_bytes = (tables * self.scaled_width() * size_of::<f64>()) as u64;
        self.suits_matrices()
            && !options.prunes(self.state_count())
            && len as u64 * column_bytes <= options.max_trellis_bytes
    }
}

/// Runs `$body` with `$columns` bound to two zeroed columns. Narrow ones are arrays on the stack,
/// whose known length lets the compiler unroll the loops and keep them in registers.
macro_rules! with_columns {
    ($width:expr, $spare:expr, |$a:ident, $b:ident| $body:expr) => {
        match $width {
            4 => with_columns!(@array 4, $a, $b, $body),
            8 => with_columns!(@array 8, $a, $b, $body),
            16 => with_columns!(@array 16, $a, $b, $body),
            width => {
                $spare.clear();
                $spare.resize(2 * width, 0.0);
                let ($a, $b) = $spare.split_at_mut(width);
                $body
            }
        }
    };
    (@array $width:literal, $a:ident, $b:ident, $body:expr) => {{
        let ($a, $b) = (&mut [0.0; $width][..], &mut [0.0; $width][..]);
        $body
    }};
}
pub(crate) use with_columns;

/// What both passes need to read emissions and multiply by a matrix.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workspace {
    scratch: Scratch,
    nonzero: Vec<(usize, f64)>,
}

impl Workspace {
    /// The scaled emissions at `position`, and the log of their scale.
    #[inline(always)]
    pub(crate) fn emissions<'s>(
        &'s mut self,
        layout: &'s Layout,
        input: &BoundInput<'s>,
        position: usize,
        width: usize,
    ) -> (&'s [f64], f64) {
        let (row, log_scale) = match (&layout.emissions, input.extras) {
            (Some((table, log_scales)), None) => {
                let row = input.table_row(position);
                (&table[row * width..], log_scales[row])
            }
            _ => self.scale_candidates(input, position),
        };
        (&row[..width], log_scale)
    }

    #[inline(never)]
    pub(crate) fn scale_candidates(
        &mut self,
        input: &BoundInput,
        position: usize,
    ) -> (&[f64], f64) {
        let Scratch { list, row } = &mut self.scratch;
        row.clear();
        row.resize(input.hmm.scaled_width(), 0.0);
        let log_scale = super::layout::scale_into(input.candidates(position, list), row);
        (row, log_scale)
    }

    /// Sets `out` to `column` times `matrix`. Zeros are worth skipping in wide, sparse columns.
    #[inline(always)]
    pub(crate) fn multiply<S: Simd>(
        &mut self,
        simd: S,
        input: &BoundInput,
        sweep: Sweep,
        column: &[f64],
        matrix: &Matrix,
        out: &mut [f64],
    ) {
        let states = input.hmm.state_count();
        if column.len() == states && states <= 16 {
            // Spelt out so that the loop over an array has a known length.
            return matrix.combine::<SumProduct, S>(
                simd,
                sweep,
                column.iter().copied().enumerate(),
                out,
            );
        }
        let weights = column.iter().copied().take(states).enumerate();
        if column.len() <= 16 || input.extras.is_none() && input.hmm.has_dense_emissions() {
            return matrix.combine::<SumProduct, S>(simd, sweep, weights, out);
        }
        self.nonzero.clear();
        self.nonzero.extend(weights.filter(|&(_, weight)| weight > 0.0));
        matrix.combine::<SumProduct, S>(simd, sweep, self.nonzero.iter().copied(), out);
    }
}
