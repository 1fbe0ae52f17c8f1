//! The scaled backward pass, and the transition counts that can be gathered along it.

use fearless_simd::{Level, Simd, dispatch, f64x4, prelude::*};

use crate::dense::input::bound::BoundInput;
use crate::dense::query::hmm::Hmm;
use crate::dense::scaled::column::{Forward, Workspace, with_columns};
use crate::dense::tables::index::State;
use crate::dense::tables::matrix::{Matrix, SumProduct, Sweep, quad, set_quad};

/// Takes the results of a backward pass, from the last position to the first.
pub(crate) trait Visitor {
    /// `alpha` times `beta` is the state posteriors at `position`.
    fn states(&mut self, position: usize, alpha: &[f64], beta: &[f64]);

    /// `before[i]` times the scaled transition times `onward[j]` is the posterior of moving from
    /// `i` into `j` at `position`.
    fn moves<S: Simd>(&mut self, simd: S, position: usize, before: &[f64], onward: &[f64]);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Backward {
    workspace: Workspace,
    spare: Vec<f64>,
}

impl Backward {
    /// Follows a successful [`Forward::fill_table`] over the same input.
    pub fn run(
        &mut self,
        level: Level,
        input: &BoundInput,
        forward: &Forward,
        visitor: &mut impl Visitor,
    ) {
        let Self { workspace, spare } = self;
        dispatch!(level, simd => with_columns!(input.hmm.scaled_width(), spare, |beta, onward| {
            walk(simd, workspace, input, forward, visitor, beta, onward)
        }));
    }
}

#[inline(always)]
fn walk<S: Simd>(
    simd: S,
    workspace: &mut Workspace,
    input: &BoundInput,
    forward: &Forward,
    visitor: &mut impl Visitor,
    beta: &mut [f64],
    onward: &mut [f64],
) {
    let (layout, width) = (input.hmm.scaled(), beta.len());
    let end = layout.end(input.hmm, input.end);
    let mass = forward.ending_mass(&end);
    beta.iter_mut().zip(&end.weights[..width]).for_each(|(beta, end)| *beta = end / mass);
    let zero = f64x4::splat(simd, 0.0);
    for position in (0..input.len()).rev() {
        let alpha = &forward.table[position * width..][..width];
        visitor.states(position, alpha, beta);
        if position == 0 {
            break;
        }
        let (emissions, _) = workspace.emissions(layout, input, position, width);
        for at in 0..width / 4 {
            // A state that no path reaches has no bound on its beta, so it is left out.
            let weights = quad(simd, emissions, at) * forward.factors[position];
            let weights = quad(simd, alpha, at).simd_gt(zero).select(weights, zero);
            set_quad(onward, at, weights * quad(simd, beta, at));
        }
        visitor.moves(simd, position, &forward.table[(position - 1) * width..][..width], onward);
        workspace.multiply(simd, input, Sweep::at(position), onward, &layout.incoming, beta);
    }
}

/// The positions that are multiplied out at a time.
const BATCH: usize = 64;

/// Sums the transition posteriors over positions, as a matrix product for each batch of them.
pub(crate) struct MoveCounts {
    states: usize,
    before: Vec<f64>,
    onward: Matrix,
    batched: usize,
    products: Vec<f64>,
    totals: Vec<f64>,
}

impl MoveCounts {
    pub fn new(hmm: &Hmm) -> Self {
        let (states, width) = (hmm.state_count(), hmm.scaled_width());
        Self {
            states,
            before: vec![0.0; BATCH * width],
            onward: Matrix::filled(BATCH, width, 0.0),
            batched: 0,
            products: vec![0.0; width],
            totals: vec![0.0; states * width],
        }
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, before: &[f64], onward: &[f64]) {
        self.before[self.batched * onward.len()..][..onward.len()].copy_from_slice(before);
        self.onward.set_row(self.batched, onward);
        self.batched += 1;
        if self.batched == BATCH {
            self.flush(simd.level());
        }
    }

    #[inline(never)]
    fn flush(&mut self, level: Level) {
        let width = self.products.len();
        let before = self.before[..self.batched * width].chunks_exact(width);
        dispatch!(level, simd => {
            for (from, totals) in self.totals.chunks_exact_mut(width).enumerate() {
                let weights = before.clone().map(|column| column[from]).enumerate();
                if weights.clone().any(|(_, weight)| weight > 0.0) {
                    self.onward.combine::<SumProduct, _>(simd, Sweep::at(from), weights, &mut self.products);
                    totals.iter_mut().zip(&self.products).for_each(|(total, more)| *total += more);
                }
            }
        });
        self.batched = 0;
    }

    /// Calls `each(from, to, expected count)` for the transitions that were taken.
    pub fn finish(mut self, level: Level, hmm: &Hmm, mut each: impl FnMut(State, State, f64)) {
        self.flush(level);
        for (from, totals) in hmm.states().zip(self.totals.chunks_exact(self.products.len())) {
            for (to, &total) in
                hmm.states().zip(&totals[..self.states]).filter(|entry| *entry.1 > 0.0)
            {
                each(from, to, total * hmm.scaled_move(from, to));
            }
        }
    }
}
