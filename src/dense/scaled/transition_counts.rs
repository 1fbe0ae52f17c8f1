//! The transition counts that can be gathered along a backward pass.

use fearless_simd::{Level, Simd};

use super::layout::Layout;
use crate::dense::tables::index::State;
use crate::dense::tables::matrix::{Matrix, SumProduct, Sweep, dispatch, padded, quad, set_quad};

/// The positions that are multiplied out at a time.
const BATCH: usize = 64;

/// Sums the transition posteriors over positions, as a matrix product for each batch of them.
pub(crate) struct TransitionCounts {
    states: usize,
    before: Vec<f64>,
    onward: Matrix,
    /// For up to four states, the product of `before` and `onward` so far, which are then unused.
    narrow: [[f64; 4]; 4],
    batched: usize,
    products: Vec<f64>,
    totals: Vec<f64>,
}

impl TransitionCounts {
    pub fn new(states: usize) -> Self {
        let width = padded(states);
        Self {
            states,
            before: vec![0.0; BATCH * width],
            onward: Matrix::filled(BATCH, width, 0.0),
            narrow: [[0.0; 4]; 4],
            batched: 0,
            products: vec![0.0; width],
            totals: vec![0.0; states * width],
        }
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, before: &[f64], onward: &[f64]) {
        if onward.len() == 4 {
            // So narrow a product is quicker summed at once. The order of the sums is the same.
            for (sums, &weight) in self.narrow.iter_mut().zip(before) {
                let sum = quad(simd, sums, 0) + quad(simd, onward, 0) * weight;
                set_quad(sums, 0, sum);
            }
        } else {
            self.before[self.batched * onward.len()..][..onward.len()].copy_from_slice(before);
            self.onward.set_row(self.batched, onward);
        }
        self.batched += 1;
        if self.batched == BATCH {
            self.flush(simd.level());
        }
    }

    #[inline(never)]
    fn flush(&mut self, level: Level) {
        let width = self.products.len();
        let batched = std::mem::take(&mut self.batched);
        if width == 4 {
            let products = std::mem::take(&mut self.narrow);
            return self
                .totals
                .iter_mut()
                .zip(products.as_flattened())
                .for_each(|(total, more)| *total += more);
        }
        let before = self.before[..batched * width].chunks_exact(width);
        dispatch!(level, simd => {
            for (from, totals) in self.totals.chunks_exact_mut(width).enumerate() {
                let weights = before.clone().map(|column| column[from]).enumerate();
                if weights.clone().any(|(_, weight)| weight > 0.0) {
                    self.onward.combine::<SumProduct, _>(simd, Sweep::at(from), weights, &mut self.products);
                    totals.iter_mut().zip(&self.products).for_each(|(total, more)| *total += more);
                }
            }
        });
    }

    /// Calls `each(from, to, expected count)` for the transitions that were taken.
    pub fn finish(
        mut self,
        level: Level,
        layout: &Layout,
        mut each: impl FnMut(State, State, f64),
    ) {
        self.flush(level);
        for (from, totals) in self.totals.chunks_exact(self.products.len()).enumerate() {
            for (to, &total) in totals[..self.states].iter().enumerate() {
                if total > 0.0 {
                    each(State::new(from), State::new(to), total * layout.outgoing.get(from, to));
                }
            }
        }
    }
}
