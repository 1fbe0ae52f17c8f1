//! The column operations of the forward and backward passes: emissions, and products with a matrix.

use fearless_simd::{Simd, f64x4, prelude::*};

use super::layout::{Layout, scale_into};
use crate::dense::input::bound::{BoundInput, EmissionBuffer};
use crate::dense::tables::matrix::{Matrix, SumProduct, Sweep, padded, set_quad};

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
    scratch: EmissionBuffer,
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
        let EmissionBuffer { list, row } = &mut self.scratch;
        row.clear();
        row.resize(padded(input.weights.state_count()), 0.0);
        let log_scale = scale_into(input.candidates(position, list), row);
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
        let states = input.weights.state_count();
        if let (Some(rows), &[a, b, c, d]) = (matrix.four_by_four(), column) {
            // Each step waits for this sum, so it does not start from zero.
            let term = |weight: f64, row: usize| f64x4::load_array_ref(simd, &rows[row]) * weight;
            return set_quad(out, 0, term(a, 0) + term(b, 1) + term(c, 2) + term(d, 3));
        }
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
        if column.len() <= 16 || input.extras.is_none() && input.weights.candidates().are_dense {
            return matrix.combine::<SumProduct, S>(simd, sweep, weights, out);
        }
        self.nonzero.clear();
        self.nonzero.extend(weights.filter(|&(_, weight)| weight > 0.0));
        matrix.combine::<SumProduct, S>(simd, sweep, self.nonzero.iter().copied(), out);
    }
}
