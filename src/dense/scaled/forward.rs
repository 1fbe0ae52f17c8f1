//! The scaled forward pass. It can be fed a sequence piece by piece.

use std::array;

use fearless_simd::{Level, Simd, f64x4, prelude::*};

use super::column::{Workspace, with_columns};
use super::layout::{Layout, RESCALE_BELOW, Row, SMALLEST, TRUSTED};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::matrix::{Sweep, dispatch, quad, set_quad};
use crate::dense::tables::weights::Weights;
use crate::score::{Score, larger, smaller};

#[derive(Clone, Debug, Default)]
pub(crate) struct Forward {
    /// The newest column, empty before the first position.
    latest: Vec<f64>,
    /// What `latest` must be multiplied by, or `None` once the pass has given up.
    scale: Option<Score>,
    keeps_table: bool,
    /// Every column, if they are kept.
    pub table: Vec<f64>,
    /// What each kept column was scaled up by.
    pub(crate) factors: Vec<f64>,
    workspace: Workspace,
    spare: Vec<f64>,
}

impl Forward {
    /// Starts a sequence of which only the likelihood is wanted.
    pub fn reset(&mut self) {
        self.latest.clear();
        self.table.clear();
        self.factors.clear();
        (self.scale, self.keeps_table) = (Some(Score::CERTAIN), false);
    }

    /// Runs over a whole sequence and keeps every column. `None` means that it gave up.
    pub fn fill_table(
        &mut self,
        level: Level,
        layout: &Layout,
        input: &BoundInput,
    ) -> Option<Score> {
        self.reset();
        self.keeps_table = true;
        self.table.reserve(input.len() * layout.width());
        self.feed(level, layout, input);
        self.likelihood(layout, input.weights, input.end)
    }

    pub fn feed(&mut self, level: Level, layout: &Layout, input: &BoundInput) {
        let Some(scale) = self.scale.filter(|_| input.len() > 0) else { return };
        let mut spare = std::mem::take(&mut self.spare);
        let gain = dispatch!(level, simd => {
            with_columns!(layout.width(), spare, |alpha, arrivals| {
                self.run(simd, layout, input, alpha, arrivals)
            })
        });
        self.spare = spare;
        self.scale = gain.map(|finite| scale + Score { hits: input.certain_hits(), finite });
    }

    /// The likelihood of all that was fed, unless the pass gave up.
    pub fn likelihood(&self, layout: &Layout, weights: &Weights, end: &[f64]) -> Option<Score> {
        if self.latest.is_empty() {
            return self.scale;
        }
        let end = layout.end(weights, end);
        let mass = self.ending_mass(&end);
        let log_mass = (mass >= TRUSTED).then(|| mass.ln() + end.log_scale)?;
        Some(self.scale?.shifted(log_mass))
    }

    pub(crate) fn ending_mass(&self, end: &Row) -> f64 {
        self.latest.iter().zip(&end.weights).map(|(alpha, end)| alpha * end).sum()
    }

    /// Returns the log of what the column's scale grew by.
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        input: &BoundInput,
        alpha: &mut [f64],
        arrivals: &mut [f64],
    ) -> Option<f64> {
        let width = alpha.len();
        let is_resumed = !self.latest.is_empty();
        if is_resumed {
            alpha.copy_from_slice(&self.latest);
        }
        let mut log_scale = 0.0;
        let mut position = 0;
        while position < input.len() {
            let mut factor = 1.0;
            if position > 0 || is_resumed {
                self.workspace.multiply(
                    simd,
                    input,
                    Sweep::at(position),
                    alpha,
                    &layout.outgoing,
                    arrivals,
                );
                if let Some(largest) = maximum_if_tiny(simd, arrivals)? {
                    factor = largest.recip();
                    arrivals.iter_mut().for_each(|mass| *mass *= factor);
                    log_scale -= factor.ln();
                }
                log_scale += layout.transition_scale;
            } else {
                arrivals.copy_from_slice(&layout.start.weights);
                log_scale += layout.start.log_scale;
            }

            let (emissions, emission_scale) =
                self.workspace.emissions(layout, input, position, width);
            log_scale += emission_scale;
            let mut underflows = f64x4::splat(simd, 0.0).simd_gt(0.0);
            for at in 0..width / 4 {
                let mass = quad(simd, arrivals, at) * quad(simd, emissions, at);
                underflows |= mass.simd_gt(0.0) & mass.simd_lt(SMALLEST);
                set_quad(alpha, at, mass);
            }
            // A branch, which the next step does not have to wait for.
            if underflows.any_true() {
                std::hint::black_box(());
                for at in 0..width / 4 {
                    let mass = quad(simd, alpha, at);
                    set_quad(alpha, at, mass.simd_gt(0.0).select(mass.max(SMALLEST), mass));
                }
            }
            if self.keeps_table {
                self.table.extend_from_slice(alpha);
                self.factors.push(factor);
            }
            position += 1;
            if let Ok(alpha) = <&mut [f64; 4]>::try_from(&mut *alpha) {
                let mut column = *alpha;
                position = self
                    .run_four_state_steps(layout, input, position, &mut column, &mut log_scale)
                    .unwrap_or(position);
                *alpha = column;
            }
        }
        self.latest.resize(width, 0.0);
        self.latest.copy_from_slice(alpha);
        Some(log_scale)
    }

    /// Takes forward steps for four states, from `start` until one risks underflow. Returns its
    /// position.
    ///
    /// Out of line it is compiled for narrow vectors, which are quicker here: each step waits for
    /// the last, and a number is slow to cross between the halves of a wide one.
    #[inline(never)]
    fn run_four_state_steps(
        &mut self,
        layout: &Layout,
        input: &BoundInput,
        start: usize,
        column: &mut [f64; 4],
        total: &mut f64,
    ) -> Option<usize> {
        let (table, scales) = layout.emissions.as_ref().filter(|_| input.extras.is_none())?;
        let rows = *layout.outgoing.four_by_four()?;
        let table = table.as_chunks::<4>().0;
        let mut alpha = *column;
        let mut log_scale = *total;
        let mut position = start;
        let unknown = table.len() - 1;
        for row in input.symbols[start..].iter().map(|symbol| symbol.index().min(unknown)) {
            let mut arrivals: [f64; 4] = array::from_fn(|to| {
                rows[0][to] * alpha[0]
                    + rows[1][to] * alpha[1]
                    + rows[2][to] * alpha[2]
                    + rows[3][to] * alpha[3]
            });
            let mut next: [f64; 4] = array::from_fn(|to| arrivals[to] * table[row][to]);
            if smaller(smaller(next[0], next[2]), smaller(next[1], next[3])) < TRUSTED {
                break;
            }
            let largest =
                larger(larger(arrivals[0], arrivals[2]), larger(arrivals[1], arrivals[3]));
            if largest < RESCALE_BELOW {
                let factor = largest.recip();
                arrivals = arrivals.map(|mass| mass * factor);
                next = array::from_fn(|to| arrivals[to] * table[row][to]);
                log_scale -= factor.ln();
                if self.keeps_table {
                    self.factors.resize(self.table.len() / 4, 1.0);
                    self.factors.push(factor);
                }
            }
            (alpha, log_scale, position) =
                (next, log_scale + layout.transition_scale + scales[row], position + 1);
            if self.keeps_table {
                self.table.extend_from_slice(&next);
            }
        }
        self.factors.resize(self.table.len() / 4, 1.0);
        (*column, *total) = (alpha, log_scale);
        Some(position)
    }
}

/// The column's largest probability, if it is so small that the column must be rescaled. The outer
/// `None` means that the column is empty or cannot be trusted.
#[inline(always)]
fn maximum_if_tiny<S: Simd>(simd: S, arrivals: &[f64]) -> Option<Option<f64>> {
    let mut largest = f64x4::splat(simd, 0.0);
    let mut doubtful = largest.simd_gt(0.0);
    for at in 0..arrivals.len() / 4 {
        let mass = quad(simd, arrivals, at);
        largest = largest.max(mass);
        doubtful |= mass.simd_gt(0.0) & mass.simd_lt(TRUSTED);
    }
    if doubtful.any_true() {
        None
    } else if largest.simd_ge(RESCALE_BELOW).any_true() {
        Some(None)
    } else {
        let largest = largest.reduce_max();
        (largest > 0.0).then_some(Some(largest))
    }
}
